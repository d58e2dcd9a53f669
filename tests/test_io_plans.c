/* Writing plans and reading them back, in memory. */
#include "reading.h"

static const wf_format STORED[] = {WF_FORMAT_JSON, WF_FORMAT_CSV, WF_FORMAT_GEOJSON, WF_FORMAT_TOUR,
                                   WF_FORMAT_SOL};
enum { FORMATS_WITH_IDS = 3 };

/* Each has four stops, and something that makes them hard to tell apart or to write. */
static const char *const PROBLEMS[] = {
    "name,lat,lon\nYard,-16.8,179.35\n\"a, "
    "\"\"b\"\"\",-16.2,-179.6\n=1+1,-17.9,178.4\n-x,-18.3,181.25\n",
    "Name;X;Y\nShop;1,5;2\nShop;3;-4,25\n;5;6\nShop;7;8\n",
    "id,name,x,y,route,position\n4,a,0,0,n,1\n3,a,0,0,s,1\n2,b,1,1,e,1\n1,c,1,1,w,1\n",
    "x,y\n\"0,1\",2\n3,4\n5,6\n7,8\n",
    "0.1 0.2\n0.30000000000000004 1e-9\n5 6\n7 8\n",
    ",a,a,ID,+1\na,0,1,2,3\na,4,0,5,6\nID,7,8,0,9\n+1,1,2,3,0\n",
    "0,1,2,3\n4,0,5,6\n7,8,0,9\n1,2,3,0\n",
    "DIMENSION: 4\nEDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n0 1.3 2\n5 3 -4.2\n6 5 6\n9 7 8\n",
    "DIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_3D\nNODE_COORD_SECTION\n1 1 1 1\n2 1 1 2\n3 1 1 3\n4 1 1 "
    "4\n",
};

static char *text_of_plan(const wf_problem *problem, const char *digits, wf_format format) {
    wf_plan *plan = plan_of(digits);
    wf_output output = {0};
    assert_int_equal(wf_plan_write(problem, plan, format, &output, NULL), WF_OK);
    assert_int_equal(output.length, strlen(output.text));
    wf_plan_free(plan);
    return output.text;
}

static void every_stored_form_reads_back_in_order(void **state) {
    (void)state;
    static const char *const ORDERS[] = {"0312", "3102"};
    for (int32_t i = 0; i < COUNT(PROBLEMS); i++) {
        wf_problem *problem = must_read(PROBLEMS[i]);
        for (int32_t k = 0; k < 2 * COUNT(STORED); k++) {
            if (wf_format_fits(problem, STORED[k / 2], NULL) != WF_OK)
                continue;
            char *text = text_of_plan(problem, ORDERS[k % 2], STORED[k / 2]);
            assert_reads_as(problem, text, WF_MATCH_STRICT, ORDERS[k % 2]);
            free(text);
        }
        wf_problem_free(problem);
    }
}

/* The second stop has gone since, a new one has come first, and in the first pair one has moved. */
static void an_old_plan_finds_its_stops_in_a_changed_file(void **state) {
    (void)state;
    static const char *const PAIRS[][2] = {
        {"name,x,y\na,0,0\nb,1,0\nc,2,0\nd,3,0\n", "name,x,y\nnew,9,9\nd,3,5\nc,2,0\na,0,0\n"},
        {"x,y\n0,0\n1,0\n2,0\n3,0\n", "x,y\n9,9\n3,0\n2,0\n0,0\n"},
        {"0,0\n1,0\n2,0\n3,0\n", "9,9\n3,0\n2,0\n0,0\n"},
        {"name,lat,lon\ns,0,0\ns,1,0\ns,2,0\ns,3,0\n",
         "name,lat,lon\ns,9,9\ns,3,0\ns,2,0\ns,0,0\n"},
    };
    for (int32_t i = 0; i < COUNT(PAIRS); i++) {
        wf_problem *before = must_read(PAIRS[i][0]);
        wf_problem *after = must_read(PAIRS[i][1]);
        for (int32_t k = 0; k < FORMATS_WITH_IDS; k++) {
            char *text = text_of_plan(before, "0312", STORED[k]);
            wf_input input = input_of(text);
            wf_plan *plan = NULL;
            assert_reads_as(after, text, WF_MATCH_LENIENT, "312");
            assert_int_equal(wf_plan_read(after, &input, WF_MATCH_STRICT, &plan, NULL),
                             WF_ERR_INFEASIBLE);
            free(text);
        }
        wf_problem_free(before);
        wf_problem_free(after);
    }
}

#define NAMED "id,name,x,y\n11,\"Hall, east\",0,0\n12,Old Mill,1,0\n13,ID,2,0\n14,Dock,3,1\n"

static void plans_from_other_programs_are_read(void **state) {
    (void)state;
    static const char *const TEXTS[] = {
        "11\n14\n12\n13\n",
        "11 14 12 13 11",
        "11, 14,\r\n12;13\r\n",
        "Hall, east\nDock\nOld Mill\nID\n",
        "\"Hall, east\",Dock,Old Mill,ID",
        "id\n11\n14\n12\n13\n",
        "y,x\n0,0\n1,3\n0,1\n0,2\n",
        "[11, 14, 12, 13]",
        "{\"routes\": [[\"11\", \"14\", \"12\", \"13\"], []]}",
        "{\"type\": \"LineString\", \"coordinates\": [[0, 0], [3, 1], [1, 0], [2, 0], [0, 0]]}",
        "TOUR_SECTION\n1 4\n2 3\n",
        "Route #1: 3 1 2\nCost 1\n",
    };
    wf_problem *problem = must_read(NAMED);
    for (int32_t i = 0; i < COUNT(TEXTS); i++)
        assert_reads_as(problem, TEXTS[i], WF_MATCH_STRICT, "0312");
    assert_reads_as(problem, "14\n99\n14\n12\n", WF_MATCH_LENIENT, "31");
    assert_reads_as(problem, "Route #1: 3\nRoute #2: 1 2\n", WF_MATCH_LENIENT, "0312");
    wf_problem_free(problem);
}

static void bare_numbers_count_from_0_or_1(void **state) {
    (void)state;
    static const char *const TEXTS[] = {
        "1\n4\n2\n3\n-1\n",
        "0 3 1 2 0",
        "[0, 3, 1, 2]",
        "[0 3\n 1 2]\n",
        "1 -> 4 -> 2 -> 3 -> 1",
        "4\n0 3 1\n2\n",
        "4 1234\n1 4 2 3\n",
        "4 4\n0 3 4\n3 1 0\n1 2 4\n2 0 9\n",
        "TOUR_SECTION\n0\n3\n1\n2\n-1\n",
    };
    wf_problem *problem = must_read("x,y\n0,0\n1,0\n2,0\n3,1\n");
    for (int32_t i = 0; i < COUNT(TEXTS); i++)
        assert_reads_as(problem, TEXTS[i], WF_MATCH_STRICT, "0312");
    assert_reads_as(problem, "3\n1\n4\n2\n", WF_MATCH_STRICT, "2031");
    assert_reads_as(problem, "4\n1\n3\n2\n", WF_MATCH_STRICT, "3021");
    assert_reads_as(problem, "0 4 3 1 2", WF_MATCH_LENIENT, "0312");
    wf_problem_free(problem);
}

static void bad_plans_are_named(void **state) {
    (void)state;
    static const struct {
        const char *text;
        wf_match match;
        wf_status status;
        const char *words;
    } CASES[] = {
        {"11\n99\n", WF_MATCH_STRICT, WF_ERR_INFEASIBLE, "line 2: the plan visits '99'"},
        {"TOUR_SECTION\n1\n5\n", WF_MATCH_STRICT, WF_ERR_INFEASIBLE,
         "line 3: the plan visits stop 5"},
        {"Route #1: 3\nRoute #2: 1 2\n", WF_MATCH_STRICT, WF_ERR_INFEASIBLE, "several routes"},
        {"98\n99\n", WF_MATCH_LENIENT, WF_ERR_INPUT, "none of the plan's stops"},
        {"TOUR_SECTION\n1\n2.5\n", WF_MATCH_STRICT, WF_ERR_INPUT, "line 3: '2.5'"},
        {"{\"routes\": [\n{", WF_MATCH_STRICT, WF_ERR_INPUT, "line 2: this is not valid JSON"},
        {"{\"cost\": 1}", WF_MATCH_STRICT, WF_ERR_INPUT, "not a plan"},
        {"[null]", WF_MATCH_STRICT, WF_ERR_INPUT, "not an id"},
        {"{\"format_version\": 2}", WF_MATCH_LENIENT, WF_ERR_INPUT, "format version 2"},
        {"COMMENT : Wayfare format version 2\nTOUR_SECTION\n1", WF_MATCH_LENIENT, WF_ERR_INPUT,
         "format version 2"},
    };
    wf_problem *problem = must_read(NAMED);
    for (int32_t i = 0; i < COUNT(CASES); i++) {
        wf_input input = input_of(CASES[i].text);
        wf_plan *plan = NULL;
        wf_error error;
        assert_int_equal(wf_plan_read(problem, &input, CASES[i].match, &plan, &error),
                         CASES[i].status);
        assert_null(plan);
        assert_says(&error, CASES[i].words);
    }
    wf_problem_free(problem);
}

static void the_csv_keeps_the_sheets_own_manner(void **state) {
    (void)state;
    wf_problem *problem =
        must_read("Title\nName;X;Y;Route\n=a;0;0;+44 1\nb;-1,5;0\n\"c;d\";-1,5;2;@e\nf;0;2;-\n");
    char *text = text_of_plan(problem, "0123", WF_FORMAT_CSV);
    assert_string_equal(text, "Name;X;Y;Route;wayfare_route;position;leg_to_next;running_total\n"
                              "'=a;0;0;'+44 1;1;1;1,5;1,5\n"
                              "b;-1,5;0;;1;2;2;3,5\n"
                              "\"c;d\";-1,5;2;'@e;1;3;1,5;5\n"
                              "f;0;2;-;1;4;2;7\n");
    wf_problem *again = must_read(text);
    char *second = text_of_plan(again, "0123", WF_FORMAT_CSV);
    assert_string_equal(second, text);
    free(text);
    free(second);
    wf_problem_free(problem);
    wf_problem_free(again);
}

static void an_infeasible_plan_is_not_written(void **state) {
    (void)state;
    wf_problem *problem = must_read(NAMED);
    wf_plan *plan = NULL;
    wf_output output = {0};
    assert_int_equal(wf_plan_from_stops((int32_t[]){0, 1, 2, 40}, 4, &plan, NULL), WF_OK);
    assert_int_equal(wf_plan_write(problem, plan, WF_FORMAT_CSV, &output, NULL), WF_ERR_INFEASIBLE);
    assert_null(output.text);
    wf_plan_free(plan);
    wf_problem_free(problem);
}

/* A download or an export can end at any byte. */
static void read_each_beginning(const wf_problem *problem, const char *text) {
    for (size_t length = 0; text[length]; length++) {
        wf_input input = {.data = text, .length = length};
        wf_problem *read = NULL;
        wf_plan *plan = NULL;
        wf_error error = {""};
        wf_status status = problem ? wf_plan_read(problem, &input, WF_MATCH_STRICT, &plan, &error)
                                   : wf_problem_read(&input, &read, &error);
        assert_true(status == WF_OK ? read || plan : status <= WF_ERR_INFEASIBLE && *error.message);
        wf_problem_free(read);
        wf_plan_free(plan);
    }
}

static void a_file_cut_short_is_read_or_refused(void **state) {
    (void)state;
    for (int32_t i = 0; i < COUNT(PROBLEMS); i++) {
        wf_problem *problem = must_read(PROBLEMS[i]);
        read_each_beginning(NULL, PROBLEMS[i]);
        for (int32_t k = 0; k < COUNT(STORED); k++) {
            char *text = wf_format_fits(problem, STORED[k], NULL) == WF_OK
                             ? text_of_plan(problem, "0312", STORED[k])
                             : NULL;
            read_each_beginning(problem, text ? text : "");
            free(text);
        }
        wf_problem_free(problem);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_stored_form_reads_back_in_order),
        cmocka_unit_test(an_old_plan_finds_its_stops_in_a_changed_file),
        cmocka_unit_test(plans_from_other_programs_are_read),
        cmocka_unit_test(bare_numbers_count_from_0_or_1),
        cmocka_unit_test(bad_plans_are_named),
        cmocka_unit_test(the_csv_keeps_the_sheets_own_manner),
        cmocka_unit_test(an_infeasible_plan_is_not_written),
        cmocka_unit_test(a_file_cut_short_is_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
