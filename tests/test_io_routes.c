/* Writing plans of several routes and reading them back, in memory. */
#include "reading.h"

static const wf_format STORED[] = {WF_FORMAT_JSON, WF_FORMAT_CSV, WF_FORMAT_GEOJSON, WF_FORMAT_TOUR,
                                   WF_FORMAT_SOL};
enum { FORMATS_WITH_IDS = 3 };

#define NAMED "name,x,y\nD,0,0\na,1,0\nb,2,0\nc,3,0\ne,4,0\n"
#define NUMBERED                                                                                   \
    "DIMENSION: 5\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 1 0\n3 2 0\n4 3 0\n5 4 " \
    "0\n"

static wf_problem *with_vehicles(const char *text, int32_t depot, bool open) {
    wf_problem *problem = must_read(text);
    assert_int_equal(wf_problem_set_vehicles(problem, 4, NULL), WF_OK);
    assert_int_equal(wf_problem_set_ends(problem, open, depot, WF_NO_STOP, NULL), WF_OK);
    return problem;
}

static char *text_of_routes(const wf_problem *problem, const char *routes, wf_format format) {
    wf_plan *plan = plan_of(routes);
    wf_output output = {0};
    assert_int_equal(wf_plan_write(problem, plan, format, &output, NULL), WF_OK);
    wf_plan_free(plan);
    return output.text;
}

static void assert_round_trips(const wf_problem *problem, const char *routes) {
    for (int32_t i = 0; i < COUNT(STORED); i++) {
        if (wf_format_fits(problem, STORED[i], NULL) != WF_OK)
            continue;
        char *text = text_of_routes(problem, routes, STORED[i]);
        assert_reads_as(problem, text, WF_MATCH_STRICT, routes);
        assert_reads_as(problem, text, WF_MATCH_LENIENT, routes);
        free(text);
    }
}

/* Stops that share the depot's name or place are the hard ones. */
static void every_stored_form_reads_back_route_by_route(void **state) {
    (void)state;
    static const char *const PROBLEMS[] = {
        NAMED,
        NUMBERED,
        "x,y\n0,0\n0,0\n2,0\n2,0\n4,0\n",
        "Name;Lat;Lon;Route;Load\nShop;1,5;179;n;1\nShop;3;-179;n;1\nShop;5;6;s;1\n=1;7;8;s;1\n;9;"
        "9;s;1\n",
        ",a,a,a,b,b\na,0,1,2,3,4\na,4,0,5,6,7\na,7,8,0,9,1\nb,1,2,3,0,4\nb,5,6,7,8,0\n",
        "CUST NO. XCOORD. YCOORD. DEMAND\n0 0 0 0 0 99 0\n1 1 0 0 0 99 0\n2 2 0 0 0 99 0\n"
        "3 3 0 0 0 99 0\n4 4 0 0 0 99 0\n",
    };
    static const char *const PLANS[] = {"041 032", "01 02 03 04", "01324", "230 241", "23 201 24"};
    for (int32_t i = 0; i < COUNT(PROBLEMS); i++)
        for (int32_t k = 0; k < 2 * COUNT(PLANS); k++) {
            wf_problem *problem = with_vehicles(PROBLEMS[i], *PLANS[k / 2] - '0', k % 2);
            if (i == COUNT(PROBLEMS) - 1)
                wf_problem_set_capacity(problem, 1, NULL);
            assert_round_trips(problem, PLANS[k / 2]);
            wf_problem_free(problem);
        }
    wf_problem *alone = with_vehicles("x,y\n1,2\n", 0, false);
    assert_round_trips(alone, "0");
    wf_problem_free(alone);
}

static void routes_outlive_added_and_dropped_orders(void **state) {
    (void)state;
    static const char *const DAYS[][2] = {
        {NAMED, "name,x,y\nD,0,0\nnew,9,9\ne,4,0\nc,3,0\na,1,0\n"},
        {"x,y\n0,0\n1,0\n2,0\n3,0\n4,0\n", "x,y\n0,0\n9,9\n4,0\n3,0\n1,0\n"},
        {NAMED, "name,x,y\nnew depot,5,5\nnew,9,9\ne,4,0\nc,3,0\na,1,0\n"}};
    for (int32_t i = 0; i < COUNT(DAYS); i++) {
        wf_problem *yesterday = with_vehicles(DAYS[i][0], 0, false);
        wf_problem *today = with_vehicles(DAYS[i][1], 0, false);
        for (int32_t k = 0; k < FORMATS_WITH_IDS; k++) {
            char *text = text_of_routes(yesterday, "041 02 03", STORED[k]);
            assert_reads_as(today, text, WF_MATCH_LENIENT, "024 03");
            free(text);
        }
        wf_problem_free(yesterday);
        wf_problem_free(today);
    }
}

static void other_programs_plans_are_split_into_routes(void **state) {
    (void)state;
    static const struct {
        const char *problem;
        int32_t depot;
        const char *text, *routes;
    } CASES[] = {
        {NAMED, 0, "D,a,b,D,c,e,D", "012 034"},
        {NAMED, 0, "D a b D\nD c e D\n", "012 034"},
        {NAMED, 0, "a\nb\nc\nD\ne\n", "04123"},
        {NAMED, 0, "[[\"a\", \"b\", \"D\"], [\"c\", \"e\"]]", "012 034"},
        {NAMED, 0, "name,vehicle\na,Ann\nb,Bo\nc,Ann\ne,Bo\n", "013 024"},
        {NAMED, 0,
         "{\"type\": \"FeatureCollection\", \"features\": ["
         "{\"type\": \"LineString\", \"coordinates\": [[0, 0], [2, 0], [1, 0], [0, 0]]},"
         "{\"type\": \"LineString\", \"coordinates\": [[3, 0], [4, 0]]}]}",
         "021 034"},
        {NUMBERED, 0, "0 2 1 0 3 4 0", "021 034"},
        {NUMBERED, 0, "TOUR_SECTION\n1 3 2 1 4 5 -1\nEOF", "021 034"},
        {NUMBERED, 0, "TOUR_SECTION\n3 2 1 4 5 -1\nEOF", "03421"},
        {NUMBERED, 0, "Route #1: 2 1\nRoute #2:\nRoute #3: 0 3 4 0\nCost: 9", "021 0 034"},
        {NUMBERED, 0, "Instance name : T\nSolution\nRoute  1 : 2 1\nRoute  2 : 3 4\n", "021 034"},
        {NUMBERED, 2, "Route #1: 1 0\nRoute #2: 3 4\n", "210 234"},
        {NUMBERED, 2, "Route #1: 2 1\nRoute #2: 3 4\n", "210 234"},
    };
    for (int32_t i = 0; i < COUNT(CASES); i++) {
        wf_problem *problem = with_vehicles(CASES[i].problem, CASES[i].depot, false);
        assert_reads_as(problem, CASES[i].text, WF_MATCH_STRICT, CASES[i].routes);
        wf_problem_free(problem);
    }
}

static void a_written_sheet_is_the_same_problem(void **state) {
    (void)state;
    wf_problem *problem = with_vehicles("id,x,y,latest\nD,0,0,\na,1,0,9\nb,2,0,9\n", 0, false);
    char *first = text_of_routes(problem, "01 02", WF_FORMAT_CSV);
    wf_problem *again = with_vehicles(first, 0, false);
    char *second = text_of_routes(again, "01 02", WF_FORMAT_CSV);
    assert_string_equal(first, second);
    free(first);
    free(second);
    wf_problem_free(problem);
    wf_problem_free(again);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_stored_form_reads_back_route_by_route),
        cmocka_unit_test(routes_outlive_added_and_dropped_orders),
        cmocka_unit_test(other_programs_plans_are_split_into_routes),
        cmocka_unit_test(a_written_sheet_is_the_same_problem),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
