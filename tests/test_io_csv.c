/* Sheets and matrices as spreadsheets and data frames export them. */
#include "reading.h"

static void assert_points(const char *const *texts, int32_t count, const double expected[6]) {
    for (int32_t i = 0; i < count; i++) {
        wf_problem *problem = must_read(texts[i]);
        const double *found = wf_problem_coordinates(problem, NULL);
        bool right = wf_problem_size(problem) == 3 && found;
        for (int32_t k = 0; k < 6 && right; k++)
            right = fabs(found[k] - expected[k]) < 1e-12;
        wf_problem_free(problem);
        if (!right)
            fail_msg("misread:\n%s", texts[i]);
    }
}

static void every_layout_of_a_sheet_gives_the_same_points(void **state) {
    (void)state;
    static const char *const TEXTS[] = {
        "x,y\n1.5,-2\n1234.25,0\n7,8\n",
        "\xef\xbb\xbfY,X\r\n-2,1.5\r\n0,1234.25\r\n8,7",
        "x,y\r1.5,-2\r1234.25,0\r7,8\r",
        "x\ty\n1,5\t-2\n1234,25\t0\n7\t8\n",
        "sep=;\nx;y\n1,5;-2\n1.234,25;0\n7;8\n",
        "x;y\n1,5;\u22122\n1\u00a0234,25;0\n7;8\n",
        "x;y\n1.5;(2)\n1'234.25;0\n7;8\n",
        "x|y\n1.5|2-\n1234.25|0\n\uff17|8\n",
        "\"x\",\"y\"\n\"1,5\",\"-2\"\n\"1234,25\",\"0\"\n\"7\",\"8\"\n",
        "x,y\n1.5,'-2\n\"1,234.25\",0\n=\"7\",8\n",
        "Round 2, north\nExported:,2027\n,,\n,X (m), Y (m) ,\n,m,m\n,1.5,-2\n,1234.25,0\n,7,8\n",
        "x,y,\n 1.5 ,-2,\n\n1234.25,0\n7\u00a0,8\n,,,\n",
        ",x,y\n0,1.5,-2\n1,1234.25,0\n2,7,8\n",
        "name,x,y\n\"a, \"\"b\"\";\nc\",1.5,-2\n\"Old\" Mill,1234.25,0\n6\" pipe,7,8\n",
        "name;x;y\na, b, c;1,5;-2\nd, e, f;1234,25;0\ng;7;8\nTotal;1242,75;6\n",
        "name,x,y\na,1.5,-2\nb,1234.25,0\nTotal,7,8\n",
        "Easting,Northing\n1.5 km,-2 km\n1234.25 km,0\n7 km,8 km\n",
        "pos_x,posY,max x error\n1.5,-2,9\n1234.25,0,9\n7,8,9\n",
        "x,y,Service\n1.5,-2,Express\n1234.25,0,\n7,8,Standard\n",
        "# x y\n1.5 -2\n1234.25 0\n7 8\n",
        "1.5,-2\n1234.25,0\n7,8\n",
        "3\n1.5 -2\n1234.25 0\n7 8\n",
        "1,5;-2;\n1234,25;0;\n7;8;\n",
        "  1.5e0   -2\n  1234.25 0\n7\t8\n",
        "Tuesday\nStops:,3\n,1.5,,-2\n,1234.25,,0\n,7,,8\n",
        "0,1\n1.5,-2.0\n1234.25,0.0\n7.0,8.0\n",
        "0;1\r\n1,5;-2,0\r\n1234,25;0,0\r\n7,0;8,0\r\n",
        ",0,1\n0,1.5,-2\n1,1234.25,0\n2,7,8\n",
    };
    assert_points(TEXTS, COUNT(TEXTS), (double[]){1.5, -2, 1234.25, 0, 7, 8});
}

static void degrees_are_read_in_every_notation(void **state) {
    (void)state;
    static const char *const TEXTS[] = {
        "lat,lon\n52.125,-1.5\n-33.75,151.255\n0,0\n",
        "Long;Latitude\n-1,500;52,125\n151,255;-33,750\n0;0\n",
        "stop_lat,stop_lon,long name\n52.125,-1.5,a\n-33.75,151.255,b\n0,0,c\n",
        "X,Y,Lat,Long\n1,2,52.125,-1.5\n3,4,-33.75,151.255\n5,6,0,0\n",
        "lat,lng\n52.125° N,1.5° W\nS33.75,E151.255\n0°,0°\n",
        "lat,lng\n\"52°7'30\"\"N\",1°30'W\n33°45\u2032S,151°15'18\"E\n0,0\n",
    };
    assert_points(TEXTS, COUNT(TEXTS), (double[]){52.125, -1.5, -33.75, 151.255, 0, 0});
}

static void three_digits_after_a_mark_are_settled_by_the_rest(void **state) {
    (void)state;
    static const char *const DECIMALS[] = {"x,y\n1.234,5\n6,7\n8,9\n", "x;y\n1,234;5\n6;7\n8;9\n",
                                           "x;y\n1.234;5\n6;7\n8;9.0\n",
                                           "x,y\n\"1,234\",5\n6,7\n8,\"9,0\"\n"};
    static const char *const THOUSANDS[] = {"x,y\n\"1,234\",5\n6,7\n8,9\n",
                                            "x;y\n1.234;5\n6;7\n8;9,0\n",
                                            "x\ty\n1,234\t5\n6\t7\n8\t9.0\n"};
    assert_points(DECIMALS, COUNT(DECIMALS), (double[]){1.234, 5, 6, 7, 8, 9});
    assert_points(THOUSANDS, COUNT(THOUSANDS), (double[]){1234, 5, 6, 7, 8, 9});
    for (int32_t comma = 0; comma < 2; comma++) {
        wf_input input = input_of("x;y\n1.234;5\n0;5\n");
        wf_problem *problem = NULL;
        input.decimal_mark = ".,"[comma];
        assert_int_equal(wf_problem_read(&input, &problem, NULL), WF_OK);
        assert_near(wf_problem_cost(problem, 0, 1), comma ? 1234 : 1.234, 0);
        wf_problem_free(problem);
    }
}

static void assert_matrix(const wf_problem *problem, const char *text) {
    static const double EXPECTED[3][3] = {{0, 1.5, INFINITY}, {3, 0, 4}, {5, 0, 0}};
    bool right = wf_problem_size(problem) == 3;
    for (int32_t i = 0; i < 9 && right; i++)
        right = wf_problem_cost(problem, i / 3, i % 3) == EXPECTED[i / 3][i % 3];
    if (!right)
        fail_msg("misread:\n%s", text);
}

static void every_layout_of_a_matrix_gives_the_same_costs(void **state) {
    (void)state;
    static const struct {
        const char *text, *second_id;
    } CASES[] = {
        {"0,1.5,\n3,0,4\n5,0,0\n", "2"},
        {",1.5,\n3,,4\n5,0,\n", "2"},
        {"3\n0 1.5 inf\n3 0 4\n5 0 0\n", "2"},
        {"inf 1.5 inf\n3 inf 4\n5 0 inf\n", "2"},
        {"-;1,5;Inf\n3;-;4\n5;0;-\n", "2"},
        {"Costs\n\n,0,$1.50,\n,$3,0,$4\n,$5,$0,0\n", "2"},
        {",a,b,c\na,0,1.5,\nb,3,x,4\nc,5,0,NaN\n", "b"},
        {"Roads,,,\nfrom,A,B,C\n\na,0,1.5,\n\nb,3,0,4\nc,5,0,0\n", "b"},
        {",c,a,b\na,,0,1.5\nb,4,3,0\nc,0,5,0\n", "b"},
        {",X,Y,Z\nX,0,1.5,\nY,3,0,4\nZ,5,0,0\n", "Y"},
        {"name,X,Y,Z\nX,0,1.5,\nY,3,0,4\nZ,5,0,0\n", "Y"},
        {",10,20,30\n10,,1.5,\n20,3,,4\n30,5,0,\n", "20"},
        {",7.0,8.0,9.0\n7,0,1.5,\n8,3,0,4\n9,5,0,0\n", "8"},
        {"id,0,1,2\n0,0,1.5,\n1,3,0,4\n2,5,0,0\n", "1"},
        {"0,1,2\n0,1.5,\n3,0,4\n5,0,0\n", "1"},
        {",a,b,c\n0,0,1.5,\n1,3,0,4\n2,5,0,0\n", "b"},
        {"a,b,c\n0,1.5,\n3,0,4\n5,0,0\n", "b"},
        {"a,b,c\na,0,1.5,\nb,3,0,4\nc,5,0,0\n", "b"},
        {"a,0,1.5,\nb,3,0,4\nc,5,0,0\n", "b"},
        {",a,a,c\na,0,1.5,\na,3,0,4\nc,5,0,0\n", "a"},
    };
    for (int32_t i = 0; i < COUNT(CASES); i++) {
        wf_problem *problem = must_read(CASES[i].text);
        assert_matrix(problem, CASES[i].text);
        assert_id(problem, 1, CASES[i].second_id);
        wf_problem_free(problem);
    }
}

/* Each is told by the number of its stops, the second's id, and the cost from the first to it. */
static void a_first_row_of_numbers_is_judged_by_the_rest(void **state) {
    (void)state;
    static const struct {
        const char *text;
        int32_t count;
        const char *second_id;
        double cost;
    } CASES[] = {
        {",2.5,4,3\n2.5,,2,5\n4,2,,6\n3,5,6,\n", 4, "2", 2.5},
        {",5,,7\n5,,3,2\n,3,,1\n7,2,1,\n", 4, "2", 5},
        {",5,5,7\n5,,3,2\n5,3,,4\n7,2,4,\n", 4, "2", 5},
        {",1,2,3\n4,,5,6\n7,8,,9\n10,11,12,\n", 4, "2", 1},
        {"Km\n\n;30;50;40\n30;;40;50\n50;40;;30\n40;50;30;\n", 4, "2", 30},
        {",0,1,2\n0,,3,4\n1,3,,5\n2,4,5,\n", 3, "1", 3},
        {",1,2,3\n1,,3,4\n2,3,,5\n3,4,5,\n", 3, "2", 3},
        {",1,2\n1,,3\n2,3,\n", 2, "2", 3},
        {",41,42,43\n41,,30,40\n42,30,,50\n43,40,50,\n", 3, "42", 30},
        {",10437,10115,12043\n10437,,3,4\n10115,3,,5\n12043,4,5,\n", 3, "10115", 3},
        {",05,03,04\n05,,3,4\n03,3,,5\n04,4,5,\n", 3, "03", 3},
        {",4,5,3\n5,4,,3\n3,5,3,\n4,,4,5\n", 3, "3", 3},
        {",5,3,4\n5,,3.1,4.2\n3,3.1,,5.3\n4,4.2,5.3,\n", 3, "3", 3.1},
        {",5,3,4\n5,0,3,4\n3,3,0,5\n4,4,5,0\n", 3, "3", 3},
        {"id,5,3,4\n5,,3,4\n3,3,,5\n4,4,5,\n", 3, "3", 3},
        {"0,1\n2,3\n5,1\n4,4\n", 4, "2", 2.8284271247461903},
        {"0,1\n0,3.5\n2.5,1\n4,4.5\n", 4, "2", 2.5},
        {"0.0,1.0\n0.0,3.5\n2.5,1.0\n4.0,4.5\n", 4, "2", 2.5},
    };
    for (int32_t i = 0; i < COUNT(CASES); i++) {
        wf_problem *problem = must_read(CASES[i].text);
        if (wf_problem_size(problem) != CASES[i].count)
            fail_msg("misread:\n%s", CASES[i].text);
        assert_id(problem, 1, CASES[i].second_id);
        assert_near(wf_problem_cost(problem, 0, 1), CASES[i].cost, 1e-15);
        wf_problem_free(problem);
    }
}

static void a_sheet_settles_a_doubtful_corner(void **state) {
    (void)state;
    static const char *const SHEETS[] = {"id\n10\n15\n20\n", "name\na\nb\nc\nd\n"};
    for (int32_t i = 0; i < COUNT(SHEETS); i++) {
        wf_input stops = input_of(SHEETS[i]);
        wf_input matrix = input_of(",10,15,20\n10,,35,25\n15,35,,30\n20,25,30,\n");
        wf_problem *problem = NULL;
        assert_int_equal(wf_problem_read_with_matrix(&stops, &matrix, &problem, NULL), WF_OK);
        assert_near(wf_problem_cost(problem, 0, 1), i ? 10 : 35, 0);
        wf_problem_free(problem);
    }
}

static void two_by_two_is_points_unless_labelled(void **state) {
    (void)state;
    wf_problem *points = must_read("0,3\n4,0\n");
    wf_problem *matrix = must_read(",0,1\n0,0,3\n1,4,0\n");
    wf_problem *single = must_read(",Yard\nYard,0\n");
    assert_near(wf_problem_cost(points, 0, 1), 5, 0);
    assert_near(wf_problem_cost(matrix, 0, 1), 3, 0);
    assert_id(single, 0, "Yard");
    wf_problem_free(points);
    wf_problem_free(matrix);
    wf_problem_free(single);
}

static void a_row_of_closed_legs_is_not_a_title(void **state) {
    (void)state;
    wf_problem *problem = must_read(",a,b,c\na,,,\nb,2,,1\nc,3,4,\n");
    assert_true(isinf(wf_problem_cost(problem, 0, 1)));
    assert_near(wf_problem_cost(problem, 2, 0), 3, 0);
    wf_problem_free(problem);
}

static void a_matrix_is_aligned_with_its_sheet(void **state) {
    (void)state;
    static const char BY_NAME[] = ",c,z,a,b\nc,0,9,5,0\nz,9,0,9,9\na,,9,0,1.5\nb,4,9,3,0\n";
    static const char BARE[] = "0,1.5,\n3,0,4\n5,0,0\n";
    static const char *const PAIRS[][3] = {
        {"name,address\na,1 High St\nb,2 Low Rd\nc,3 Mill Ln\n", BY_NAME},
        {"id,name,lat,lon\n7,a,1,1\n8,b,,\n9,c,3,3\n", BY_NAME},
        {"Customer;Street\na;High\nb;Low\nc;Mill\n", BY_NAME},
        {"name\na\nb\nc\n", BARE},
        {"1,1\n2,2\n3,3\n", BARE},
        {"id,x,y\n1,0,0\n2,0,0\n3,0,0\n", ",0,1,2\n0,0,1.5,\n1,3,0,4\n2,5,0,0\n"},
        {"name\na\nq\nc\n", BY_NAME, "'q'"},
        {"name\na\nc\n", ",a,a,c\na,0,1,2\na,3,0,4\nc,5,6,0\n", "'a'"},
        {"id\n3\n1\n9\n", ",1,2,3\n1,0,1.5,\n2,3,0,4\n3,5,0,0\n", "'9'"},
        {"name\na\nb\n", BARE, "for 3 stops but the sheet has 2"},
    };
    for (int32_t i = 0; i < COUNT(PAIRS); i++) {
        wf_input stops = input_of(PAIRS[i][0]);
        wf_input matrix = input_of(PAIRS[i][1]);
        wf_problem *problem = NULL;
        wf_error error = {""};
        wf_status status = wf_problem_read_with_matrix(&stops, &matrix, &problem, &error);
        if (status != (PAIRS[i][2] ? WF_ERR_INPUT : WF_OK))
            fail_msg("%s\nfor:\n%s", error.message, PAIRS[i][0]);
        if (PAIRS[i][2])
            assert_says(&error, PAIRS[i][2]);
        else
            assert_matrix(problem, PAIRS[i][0]);
        wf_problem_free(problem);
    }
}

static void faults_are_named(void **state) {
    (void)state;
    static const refusal CASES[] = {
        {" \n", "empty"},
        {"PK\3\4data", "workbook"},
        {"name,x,y\nM\xfchle,1,2\n", "line 2: these bytes are not UTF-8"},
        {"name,x,y\n", "no stops"},
        {"name,address\nAl,1 High St\n", "does not look up addresses"},
        {"id,street,zip\n1,High St,10115\n2,Low Rd,10117\n3,Mill Ln,10119\n4,Dock,10178\n",
         "lat and lon"},
        {"east,north\n1,2\n3,4\n5,6\n", "lat and lon"},
        {"id,east,north\n1,5,6\n2,7,8\n", "lat and lon"},
        {"id,east,north\n1,5,6\n2,7,8\n3,9,4\n", "lat and lon"},
        {"x,y\n1,2\n3,4O\n", "line 3: '4O' is not a number"},
        {"1,abc\n3,4\n5,6\n", "line 1: 'abc' is not a number"},
        {"NaN,NaN\n3,4\n5,6\n", "line 1: 'NaN'"},
        {",2\n3,4\n5,6\n", "line 1: stop 1 has no x"},
        {"x,y\n1,5,2,5\n", "line 2: this row has 4 cells"},
        {"x;y\n1.234;5\n", "line 2: '1.234' could hold decimals or thousands"},
        {"x;y\n1.5;2,5\n", "'2,5' does not fit"},
        {"x,y\n1 km,2 km\n500 m,3 km\n", "line 3: '500 m' is not in the unit"},
        {"x,y\n1 km,2 km\n500,3 km\n", "line 3: '500' is not in the unit"},
        {"name,lat,lon\n\"a\nb\",1,2\nc,,2\n", "line 4: 'c' has no latitude"},
        {"lat,lon\n135.2,35\n", "swapped"},
        {"lat,lon\n35E,35N\n", "not a latitude"},
        {"id,x,y\n1,0,0\n2,0,0\n1,0,0\n", "line 4: the id '1' is repeated from line 2"},
        {"from lat,from lon,to lat,to lon\n1,2,3,4\n", "could each be the latitude"},
        {",a,b\na,0,NaN\nb,1,0\n", "line 2: the cost from 'a' to 'b' is 'NaN'"},
        {",a,b\na,0,-inf\nb,1,0\n", "'-inf'"},
        {",a,b\na,0,1\nc,1,0\n", "'b' has no row"},
        {"0,1,2\n3,0\n5,6,0\n", "line 2: this row has 2 costs"},
        {",a,b\na,0,1\n,1,0\n", "'b' has no row"},
        {",10,15,20\n10,,35,25\n15,35,,30\n20,25,30,\n", "line 1: the first row and column could"},
        {",5,7\n5,,3\n7,3,\n", "a word such as id if they are labels, or 0 if"},
        {",9001,9002,9003\n9001,,3,4\n9002,3,,5\n9030,4,5,\n", "could be labels or costs"},
        {"0,1\n4510,5200\n4620,5100\n4480,5050\n", "line 1: 0 and 1 are unlike the points"},
        {"0;1\n0,5;2\n1,5;3\n2,5;1\n", "the line 'x;y'"},
        {"Mill,52.2,0.1\nHall,52.3,0.2\n", "line 1: these stops have no headings"},
        {"Monday\nMill;52,2;0,1\nA;52;0\nB;53;1\nC;54;2\n", "add the line 'name;lat;lon'"},
        {"1,52.1,0.1\n2,52.2,0.3\n3,52.3,0.2\n", "'id,lat,lon'"},
        {"A,0,0\nB,3,4\nC,5,1\n", "'name,x,y'"},
        {"1,2\n3,4,5\n6,7\n8,9\n", "line 2: this row has 3 cells"},
        {"Name,Place\nA,\"52.1, -0.1\"\n", "line 2: '52.1, -0.1' has both coordinates"},
        {"WKT,name,note\nPOINT (0.1 52.1),A,\n", "split the column"},
        {"from,to,km\nA,B,1\nB,A,2\n", "pivot it into a square matrix"},
        {",a,b,c,d\na,0,,,\nb,1,0,,\nc,2,3,0,\nd,4,5,6,0\n", "no costs above its diagonal"},
        {"0,1,2,3\n0,0,4,5\n0,0,0,6\n0,0,0,0\n", "no costs below its diagonal"},
        {"1,5,6\n2,7,8\n3,9,4\n4,2,2\n", "'id,x,y'"},
        {"7,Al,High St,Leeds,53.8,-1.5,2\n", "'id,name,column3,column4,lat,lon,column7'"},
        {"0,1,2,3\n4,0,5,6\n7,8,0,9\n", "3 rows and 4 columns"},
    };
    assert_refusals(CASES, COUNT(CASES));
}

static void a_named_character_set_becomes_utf8(void **state) {
    (void)state;
    static const char WIDE[] = "\xff\xfen\0a\0m\0e\0\t\0x\0\t\0y\0\n\0\xfc\0\t\0001\0\t\0002\0";
    wf_input input = {.data = WIDE, .length = sizeof WIDE - 1};
    wf_problem *problem = NULL;
    wf_error error;
    assert_int_equal(wf_problem_read(&input, &problem, &error), WF_ERR_INPUT);
    assert_says(&error, "--encoding");
    input.encoding = "klingon";
    assert_int_equal(wf_problem_read(&input, &problem, &error), WF_ERR_INPUT);
    assert_says(&error, "klingon");
    input.encoding = "utf-16";
    assert_int_equal(wf_problem_read(&input, &problem, &error), WF_OK);
    assert_id(problem, 0, "\u00fc");
    wf_problem_free(problem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_of_a_sheet_gives_the_same_points),
        cmocka_unit_test(degrees_are_read_in_every_notation),
        cmocka_unit_test(three_digits_after_a_mark_are_settled_by_the_rest),
        cmocka_unit_test(every_layout_of_a_matrix_gives_the_same_costs),
        cmocka_unit_test(a_first_row_of_numbers_is_judged_by_the_rest),
        cmocka_unit_test(a_sheet_settles_a_doubtful_corner),
        cmocka_unit_test(two_by_two_is_points_unless_labelled),
        cmocka_unit_test(a_row_of_closed_legs_is_not_a_title),
        cmocka_unit_test(a_matrix_is_aligned_with_its_sheet),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(a_named_character_set_becomes_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
