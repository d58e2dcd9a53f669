/* Reading and writing an assignment's costs, matchings and duals. */
#include "reading.h"

#include "base/random.h"
#include "model/duals.h"

#include <float.h>

static const wf_objective CHEAPEST = {false, NAN};

static wf_costs *read_costs(const char *text, wf_labelling labels) {
    wf_input input = input_of(text);
    input.labels = labels;
    wf_costs *costs = NULL;
    wf_error error;
    if (wf_costs_read(&input, &costs, &error) != WF_OK)
        fail_msg("%s\nin:\n%s", error.message, text);
    return costs;
}

/* `expected` is what the costs are written as. */
static void assert_costs(const char *text, wf_labelling labels, const char *expected) {
    wf_costs *costs = read_costs(text, labels);
    wf_output output = {0};
    assert_int_equal(wf_costs_write(costs, &output, NULL), WF_OK);
    if (strcmp(output.text, expected) != 0)
        fail_msg("read\n%sfrom:\n%s", output.text, text);
    free(output.text);
    wf_costs_free(costs);
}

#define LABELLED "id,A,B,C\nAnn,1.5,inf,3\nBob,4,5,inf\n"
#define BARE "1.5,inf,3\n4,5,inf\n"
#define LIST "row,col,cost\nAnn,B,1.5\nAnn,A,3\nBob,A,4\n"

static void awkward_files_read_as_the_clean_one(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {",A,B,C\nAnn,1.5,,3\nBob,4,5,", LABELLED},
        {"\xef\xbb\xbfWho;A;B;C\r\nAnn;1,5;Inf;3\r\n\r\n;;;\r\nBob;4;5;\r\n;;;\r\n", LABELLED},
        {"Costs,,,\nWeek:,12,,\n,,,\n,A,B,C\nAnn,1.5,,3\nBob,4,5,\n", LABELLED},
        {",,A,,B,C,\n,Ann,1.5,,,3,\n,Bob,4,,5,,\n", LABELLED},
        {"\"A\",\"B\",\"C\"\n\"Ann\",1.5,Inf,3\n\"Bob\",4,5,Inf\n", LABELLED},
        {"\"\",\"A\",\"B\",\"C\"\n\"Ann\",\"1,5\",\"\",\"3\"\n\"Bob\", 4 , 5 ,\n", LABELLED},
        {"\tA\tB\tC\nAnn\t$1.50\t\t$3\nBob\t$4\t$5\t\n", LABELLED},
        {"1.5,,3\n\n4,5,\n\n", BARE},
        {"1.5,,3,\n4,5,,\n", BARE},
        {"Costs\n# by hand\n  1.5  inf 3 \n4 5   inf\n", BARE},
        {"2\n1.5 inf 3\n4 5 inf\n", BARE},
        {"sep=;\n1,5;;3\n4;5;\n", BARE},
        {"Cost;ROW;Col\n1,5;Ann;B\n\n4;Bob;A\n3;Ann;A\n;Bob;B\n", LIST},
        {"Pairs\n\n,row,column,cost,note\n0,Ann,B,1.5,\n1,\"Ann\",A,3,far\n2,Bob,A,4,\n", LIST},
        {"# row col cost\nAnn B 1.5\nAnn A 3\nBob A 4\n", LIST},
        {"# A,B,C\n1.5,inf,3\n4,5,inf\n", "id,A,B,C\n1,1.5,inf,3\n2,4,5,inf\n"},
        {",A,B\nAnn,,\nBob,,\n", "id,A,B\nAnn,inf,inf\nBob,inf,inf\n"},
        {"Track,A\nAnn,\n", "id,A\nAnn,inf\n"},
        {"# row,col,cost\nAnn,B,1.5\nAnn,A,3\nBob,A,4\n", LIST}};
    for (int32_t i = 0; i < COUNT(CASES); i++)
        assert_costs(CASES[i][0], WF_LABELS_AUTO, CASES[i][1]);
}

static void labels_are_told_from_costs(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"7", "7\n"},
        {"4,7\n5,2\n", "4,7\n5,2\n"},
        {"4\n7\n\n", "4\n7\n"},
        {"4,7\n5,2\n3,3\n,\n", "4,7\n5,2\n3,3\n"},
        {"0,1,2\n3,4,5\n6,7,8\n", "0.0,1,2\n3,4,5\n6,7,8\n"},
        {",2.5,\n1.5,3,4\n,5,6\n", "inf,2.5,inf\n1.5,3,4\ninf,5,6\n"},
        {",2.5,7\n1.5,,4\n8,5,\n", "inf,2.5,7\n1.5,inf,4\n8,5,inf\n"},
        {"Ann,1,2\nBob,3,4\n", "id,1,2\nAnn,1,2\nBob,3,4\n"},
        {"Ann,5,2\n", "id,1,2\nAnn,5,2\n"},
        {"Ann,5\nBob,2\n", "id,1\nAnn,5\nBob,2\n"},
        {"A,B\n1,2\n2,4\n3,6\n", "id,A,B\n1,1,2\n2,2,4\n3,3,6\n"},
        {"Early,Late\n6,2\n4,7\n", "id,Early,Late\n1,6,2\n2,4,7\n"},
        {"Price\n6\n4\n", "id,Price\n1,6\n2,4\n"},
        {",Late\nAnn,6\nBob,4\n", "id,Late\nAnn,6\nBob,4\n"},
        {",A,B\nAnn,,\nBob,4,\n", "id,A,B\nAnn,inf,inf\nBob,4,inf\n"},
        {"Van,Early,Late\n205,6,2\n101,4,7\n", "id,Early,Late\n205,6,2\n101,4,7\n"},
        {",0,1,2\n0,6,2,3\n1,4,7,3\n", "id,0,1,2\n0,6,2,3\n1,4,7,3\n"},
        {"van,30,10\n7,6,2\n3,4,7\n", "id,30,10\n7,6,2\n3,4,7\n"},
        {"Worker,1,2\nAnn,6,2\n", "id,1,2\nAnn,6,2\n"},
        {"0,1,2\n6.0,2.5,3.0\n1.0,,4.5\n", "id,0,1,2\n1,6,2.5,3\n2,1,inf,4.5\n"},
        {"0,6.0,2.5\n1,1e-05,4.5\n", "id,1,2\n0,6,2.5\n1,0.00001,4.5\n"},
        {"0,1,2\n4,1,3\n2,0,5\n3,2,2\n", "0.0,1,2\n4,1,3\n2,0,5\n3,2,2\n"},
        {"1,5\n2,7\n3,0\n4,4\n", "1.0,5\n2,7\n3,0\n4,4\n"},
        {"0,1,2\n1,1.4,2.2\n2,2.2,2.8\n", "0.0,1,2\n1,1.4,2.2\n2,2.2,2.8\n"},
        {"0;0,3;0,6\n1;1,3;1,6\n", "0.0,0.3,0.6\n1,1.3,1.6\n"},
        {"04,07\n02,13\n", "4,7\n2,13\n"},
        {"007,4,7\n012,2,13\n", "id,1,2\n007,4,7\n012,2,13\n"},
        {",08:00,09:00\nAnn,6,2\n", "id,08:00,09:00\nAnn,6,2\n"},
        {",A,B\nAnn,0:25,-inf\n", "id,A,B\nAnn,25,-inf\n"},
        {"row,col,cost\n2,007,1e300\n1,7,inf\n",
         "row,col,cost\n2,007,1e+300\n1,007,inf\n2,7,inf\n"}};
    for (int32_t i = 0; i < COUNT(CASES); i++)
        assert_costs(CASES[i][0], WF_LABELS_AUTO, CASES[i][1]);
    const char *square = ",9,8\n7,6,5\n";
    assert_costs(square, WF_LABELS_NONE, "inf,9,8\n7,6,5\n");
    assert_costs(square, WF_LABELS_BOTH, "id,9,8\n7,6,5\n");
    assert_costs("9,8\n7,6\n", WF_LABELS_ROWS, "id,1\n9,8\n7,6\n");
    assert_costs("9,8\n7,6\n", WF_LABELS_COLUMNS, "id,9,8\n1,7,6\n");
}

/* Small numbers often count up by chance. */
static void tables_of_whole_numbers_are_costs(void **state) {
    (void)state;
    static const char *const FORMATS[] = {"%d%c", "%02d%c", "%3d%c"};
    wf_random random = wf_random_seeded(3);
    for (int32_t trial = 0; trial < 36 * 3 * 2 * 20; trial++) {
        int32_t rows = 1 + trial % 6;
        int32_t columns = 1 + trial / 6 % 6;
        int32_t counting = wf_random_below(&random, 4); /* a bit for each side */
        int32_t first = wf_random_below(&random, 2);
        char text[200];
        char *at = text;
        for (int32_t row = 0; row < rows; row++)
            for (int32_t column = 0; column < columns; column++) {
                bool counts = (counting & 1 && row == 0) || (counting & 2 && column == 0);
                at += sprintf(at, FORMATS[trial / 36 % 3],
                              counts ? first + row + column : wf_random_below(&random, 12),
                              column == columns - 1 ? '\n' : ", "[trial / 108 % 2]);
            }
        wf_costs *costs = read_costs(text, WF_LABELS_AUTO);
        if (wf_costs_size(costs, WF_ROWS) != rows || wf_costs_size(costs, WF_COLUMNS) != columns)
            fail_msg("found labels in:\n%s", text);
        wf_costs_free(costs);
    }
}

static void faults_and_doubts_are_refused_by_place(void **state) {
    (void)state;
    static const refusal CASES[] = {
        {" \n", "there are no costs"},
        {",A,B\n", "found no costs"},
        {"{\"costs\": [[1]]}", "not read from JSON"},
        {",A,B\nAnn,1,2\nBob,3,NaN\n", "line 3: the cost of row 'Bob' and column 'B' is 'NaN'"},
        {"1,2,3\n4,5x,6\n", "line 2: the cost of row 2 and column 2 is '5x'"},
        {"1,2\n3,4\n5O,6\n7,8\n", "line 3: the cost of row 3 and column 1"},
        {",A,B\nAnn,x,y\nBob,1,2\n", "line 2: the cost of row 'Ann' and column 'A'"},
        {"1,2,3\n1,1e999,3\n", "line 2: 1e999 is beyond"},
        {",A,B\nAnn,1,2\nBob,3\n", "line 3: row 'Bob' has 1 cell of costs, but the headings"},
        {",A,B\nAnn,1,2\nBob,3,4,5\n", "line 3: row 'Bob' has 3 cells"},
        {"1,2\n3,4,\n", "line 2: row 2 has 3 cells of costs, but the first row has 2"},
        {"1 2 3\n4 5 \n", "line 2: row 2 has 2 cells"},
        {"1,2,3\n4,5,6 km\n", "one unit"},
        {",A,A\nAnn,1,2\n", "line 1: columns 1 and 2 are both labelled 'A'"},
        {",A,B\nAnn,1,2\nBob,1,2\nAnn,3,4\n", "line 4: rows 1 and 3 are both labelled 'Ann'"},
        {",A,B\nAnn,1,2\n,1,2\nBob,3,4\n", "line 3: this row has no label"},
        {",A,,B\nAnn,1,2,3\n", "'2' is in a column that has no label"},
        {",A,B\nAnn,1,2\nTotal,1,2\n", "line 3: the last row, 'Total'"},
        {"1,2\n,\n3,4\n", "line 2: this row is empty"},
        {",\n1,2\n3,4\n", "line 1: this row is empty"},
        {"1,2,3\n4,5,6\n,,\n", "line 3: this row is empty"},
        {"1\n\n2\n", "line 2: this row is empty"},
        {"1,2,\n3,4,\n5,6,\n", "the last column is empty"},
        {",1.5,,2\n,3,4,5\n", "the first column is empty"},
        {"Ann,,\nBob,1,2\nCy,3,4\n", "'Ann' could be a title"},
        {",1.5,2\n3,4,5\n", "--labels both for labels, or --labels none for costs"},
        {"Early,Late,Night\n7,4,3\n2,6,8\n", "the first column could be labels or costs"},
        {"Van,Early\n80,6\n50,40\n70,9\n", "--labels both for labels, or --labels columns"},
        {"from,to,cost\n1,2,5\n2,1,4\n", "needs the headings row,col,cost"},
        {"row,col,price\n1,2,5\n", "the heading cost"},
        {"row,col,cost\na,b,1\na,c,nan\n", "line 3: the cost of row 'a' and column 'c'"},
        {"row,col,cost\na,b,1\nc,b,1\n\na,b,2\n", "line 5: the pair of row 'a' and column 'b' is "
                                                  "also on line 2"},
        {"row,col,cost\na,b,1,5\n", "line 2: this line has 4 cells"},
        {"row,col,cost\na,b\n", "line 2: this line has 2 cells"},
        {"row,col,cost\na,,1\n", "line 2: this pair has no column"}};
    for (int32_t i = 0; i < COUNT(CASES); i++) {
        wf_input input = input_of(CASES[i].text);
        wf_costs *costs = NULL;
        wf_error error;
        if (wf_costs_read(&input, &costs, &error) != WF_ERR_INPUT)
            fail_msg("not refused:\n%s", CASES[i].text);
        assert_null(costs);
        assert_says(&error, CASES[i].words);
    }
}

/* The C library rounds correctly, and the reader takes up to eight digits at a time. */
static void numbers_of_every_length_match_strtod(void **state) {
    (void)state;
    enum { CELLS = 20000, LONGEST = 40 };
    static char text[CELLS * LONGEST];
    static double expected[CELLS];
    wf_random random = wf_random_seeded(1);
    char *at = text;
    for (int32_t i = 0; i < CELLS; i++) {
        char *cell = at;
        int32_t digits = 1 + wf_random_below(&random, 24);
        int32_t point = wf_random_below(&random, digits + 1);
        *at++ = i % 3 ? '+' : '-';
        for (int32_t place = 0; place < digits; place++)
            at += sprintf(at, place == point ? ".%d" : "%d", wf_random_below(&random, 10));
        if (i % 4 == 0)
            at += sprintf(at, "e%d", wf_random_below(&random, 60) - 30);
        expected[i] = strtod(cell, NULL);
        *at++ = i % 100 == 99 ? '\n' : ',';
    }
    wf_costs *costs = read_costs(text, WF_LABELS_NONE);
    for (int32_t i = 0; i < CELLS; i++)
        assert_near(wf_costs_at(costs, i / 100, i % 100), expected[i], 0);
    wf_costs_free(costs);
}

static void assert_written_costs_return(const wf_cost_recipe *recipe) {
    wf_costs *costs = NULL;
    wf_output output = {0};
    wf_id_buffer buffer;
    assert_int_equal(wf_generate_assignment(recipe, &costs, NULL), WF_OK);
    assert_int_equal(wf_costs_write(costs, &output, NULL), WF_OK);
    wf_costs *read = read_costs(output.text, WF_LABELS_AUTO);
    assert_int_equal(wf_costs_size(read, WF_ROWS), recipe->rows);
    assert_int_equal(wf_costs_size(read, WF_COLUMNS), recipe->columns);
    for (int32_t column = 0; column < recipe->columns; column++) {
        int32_t own = (int32_t)strtol(wf_costs_id(read, WF_COLUMNS, column, &buffer), NULL, 10) - 1;
        for (int32_t row = 0; row < recipe->rows; row++)
            assert_near(wf_costs_at(read, row, column), wf_costs_at(costs, row, own), 0);
    }
    wf_matching *matching = NULL;
    assert_int_equal(wf_assign(read, NULL, &matching, NULL), WF_OK);
    wf_matching_free(matching);
    free(output.text);
    wf_costs_free(read);
    wf_costs_free(costs);
}

static void generated_costs_read_back_and_can_be_matched(void **state) {
    (void)state;
    for (int32_t i = 0; i < 6 * 6 * 4 * 2; i++)
        assert_written_costs_return(&(wf_cost_recipe){.rows = 1 + i % 6,
                                                      .columns = 1 + i / 6 % 6,
                                                      .family = (wf_cost_family)(i / 36 % 4),
                                                      .seed = (uint64_t)i,
                                                      .pairs_per_row = i / 144,
                                                      .noise = i % 5 ? 0 : 0.5});
}

static wf_status check_text(const wf_costs *costs, const char *text, wf_verdict *verdict,
                            wf_error *error) {
    wf_input input = input_of(text);
    wf_matching *matching = NULL;
    wf_status status = wf_matching_read(costs, &input, CHEAPEST, &matching, error);
    if (status == WF_OK)
        status = wf_check_matching(costs, matching, verdict, error);
    wf_matching_free(matching);
    return status;
}

/* The second file is the first with its rows and columns in another order. */
static void stored_matchings_follow_their_labels(void **state) {
    (void)state;
    wf_costs *costs =
        read_costs(";=A1;\"x;\"\"y\"\"\";Zoë\n-Ann;1,5;7;9\n007;8;6;2", WF_LABELS_AUTO);
    wf_costs *sorted =
        read_costs(";Zoë;=A1;\"x;\"\"y\"\"\"\n007;2;8;6\n-Ann;9;1,5;7", WF_LABELS_AUTO);
    wf_matching *matching = NULL;
    assert_int_equal(wf_assign(costs, NULL, &matching, NULL), WF_OK);
    for (wf_format format = WF_FORMAT_JSON_LINE; format <= WF_FORMAT_CSV; format++) {
        wf_output output = {0};
        wf_verdict verdict = {0};
        assert_int_equal(wf_matching_write(costs, matching, format, &output, NULL), WF_OK);
        const wf_costs *against = format == WF_FORMAT_JSON_LINE ? costs : sorted;
        assert_int_equal(check_text(against, output.text, &verdict, NULL), WF_OK);
        assert_near(verdict.cost, 3.5, 0);
        assert_int_equal(verdict.optimal, format != WF_FORMAT_CSV);
        if (format == WF_FORMAT_CSV)
            assert_string_equal(output.text,
                                "row;col;cost\n'-Ann;'=A1;1,5\n007;Zoë;2\n;\"x;\"\"y\"\"\";\n");
        free(output.text);
    }
    wf_matching_free(matching);
    wf_costs_free(sorted);
    wf_costs_free(costs);
}

#define PAIRS "\"pairs\": [[1, 2], [\"2\", \"1\"]]"

static void broken_matchings_are_named(void **state) {
    (void)state;
    static const struct {
        const char *text;
        wf_status status;
        const char *words;
    } CASES[] = {
        {"1 2\n2 1\n", WF_OK, ""},
        {"[[1, 2], [2, 1]]", WF_OK, ""},
        {"col,row\n2,1\n1,2\n", WF_OK, ""},
        {"0,1\n1,0\n", WF_ERR_INFEASIBLE, "line 1: the costs have no row '0'"},
        {"1,2\n1,1\n", WF_ERR_INFEASIBLE, "line 2: row 1 is matched twice"},
        {"row,col,cost\n1,2,7\n2,1,6\n", WF_ERR_INFEASIBLE, "said to cost 6, but costs 5"},
        {"{\"cost\": 11, " PAIRS "}", WF_ERR_INFEASIBLE, "said to cost 11, but its pairs cost 12"},
        {"{\"cost\": 12, \"pairs\": [[1, 2]]}", WF_ERR_INFEASIBLE, "row 2 is unmatched"},
        {"{" PAIRS ", \"row_duals\": [7, 5]}", WF_ERR_INFEASIBLE, "duals for 0 columns"},
        {"{" PAIRS ", \"row_duals\": [7, 5], \"col_duals\": [0, 0]}", WF_ERR_INFEASIBLE,
         "not prove"},
        {"{" PAIRS ", \"row_duals\": [7, 5], \"col_duals\": [0, 0], \"maximize\": true}", WF_OK,
         ""},
        {"{" PAIRS ", \"row_duals\": [7, \"5\"]}", WF_ERR_INPUT, "item 2 of \"row_duals\""},
        {"{" PAIRS ", \"format_version\": 2}", WF_ERR_INPUT, "format version 2"},
        {"{\"pairs\": [[1, 2, 7]]}", WF_ERR_INPUT, "pair 1 is not two ids"},
        {"1 2 1\n", WF_ERR_INPUT, "not a matching"}};
    wf_costs *costs = read_costs("4,7\n5,2\n", WF_LABELS_AUTO);
    for (int32_t i = 0; i < COUNT(CASES); i++) {
        wf_error error = {""};
        wf_status status = check_text(costs, CASES[i].text, NULL, &error);
        assert_says(&error, CASES[i].words);
        assert_int_equal(status, CASES[i].status);
    }
    wf_costs_free(costs);
}

static void stored_duals_keep_every_bit(void **state) {
    (void)state;
    enum { VALUES = 2000 };
    double values[VALUES] = {NAN, DBL_MAX, -DBL_TRUE_MIN, 0x1p63, 0.1, 999999999999999872.0};
    wf_random random = wf_random_seeded(2);
    for (int32_t i = 6; i < VALUES; i++)
        values[i] = ldexp(wf_random_unit(&random) - 0.5, i % 2 ? i - VALUES / 2 : i % 90 - 25);
    wf_duals *duals = NULL;
    wf_duals *read = NULL;
    wf_output output = {0};
    assert_int_equal(wf_duals_from_values(values, VALUES, values, 0, true, &duals, NULL), WF_OK);
    assert_int_equal(wf_duals_write(duals, &output, NULL), WF_OK);
    wf_input input = input_of(output.text);
    assert_int_equal(wf_duals_read(&input, &read, NULL), WF_OK);
    assert_true(read->maximize);
    assert_int_equal(read->sides[WF_ROWS].count, VALUES);
    assert_true(isnan(read->sides[WF_ROWS].values[0]));
    for (int32_t i = 1; i < VALUES; i++)
        assert_near(read->sides[WF_ROWS].values[i], values[i], 0);
    free(output.text);
    wf_duals_free(read);
    wf_duals_free(duals);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(awkward_files_read_as_the_clean_one),
        cmocka_unit_test(labels_are_told_from_costs),
        cmocka_unit_test(tables_of_whole_numbers_are_costs),
        cmocka_unit_test(faults_and_doubts_are_refused_by_place),
        cmocka_unit_test(numbers_of_every_length_match_strtod),
        cmocka_unit_test(generated_costs_read_back_and_can_be_matched),
        cmocka_unit_test(stored_matchings_follow_their_labels),
        cmocka_unit_test(broken_matchings_are_named),
        cmocka_unit_test(stored_duals_keep_every_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
