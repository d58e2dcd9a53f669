/* The TSPLIB reader, against costs worked out from the format's definitions. */
#include "reading.h"

#define HEAD(count, type) "DIMENSION: " #count "\nEDGE_WEIGHT_TYPE: " type "\n"
#define NODES(count, type) HEAD(count, type) "NODE_COORD_SECTION\n"
#define WEIGHTS(count, format)                                                                     \
    HEAD(count, "EXPLICIT") "EDGE_WEIGHT_FORMAT: " format "\nEDGE_WEIGHT_SECTION\n"

static void each_weight_type_has_its_formula(void **state) {
    (void)state;
    static const struct {
        const char *text;
        double cost;
    } CASES[] = {
        {NODES(2, "EUC_2D") "1 0 0\n2 1.5 2", 3}, /* 2.5 rounds up */
        {NODES(2, "EUC_2D") "1 0 0\n2 1 1", 1},
        {NODES(2, "CEIL_2D") "1 0 0\n2 1 1", 2},
        {NODES(2, "CEIL_2D") "1 0 0\n2 3 4\n-1\nEOF", 5},
        {NODES(2, "MAN_2D") "1 0 0\n2 -3.3 4.3", 8},
        {NODES(2, "MAX_2D") "1 0 0\n2 -3.3 4.3", 4},
        {NODES(2, "EUC_3D") "1 0 0 0\n2 2 3 6", 7},
        {NODES(2, "MAN_3D") "1 0 0 0\n2 2 3 -6", 11},
        {NODES(2, "MAX_3D") "1 0 0 0\n2 2 3 -6", 6},
        {NODES(2, "ATT") "1 0 0\n2 10 0", 4}, /* the root of 10 */
        {NODES(2, "ATT") "1 0 0\n2 30 10", 10},
        {NODES(2, "GEO") "1 0 -0.30\n2 0 0.30", 112}, /* one degree is 111.3 km */
        {NODES(2, "GEO") "1 5 5\n2 5 5", 1},
    };
    for (int32_t i = 0; i < COUNT(CASES); i++) {
        wf_problem *problem = must_read(CASES[i].text);
        assert_near(wf_problem_cost(problem, 1, 0), CASES[i].cost, 0);
        wf_problem_free(problem);
    }
}

/* The weight between nodes a < b is written as the digits ab. */
static void each_matrix_format_gives_the_same_matrix(void **state) {
    (void)state;
    static const char *const TEXTS[] = {
        WEIGHTS(4, "FULL_MATRIX") "9 12 13 14 12 9 23 24\n13 23 9 34 14 24 34 9",
        WEIGHTS(4, "UPPER_ROW") "12 13 14 23 24 34",
        WEIGHTS(4, "LOWER_ROW") "12 13 23 14 24 34",
        WEIGHTS(4, "UPPER_DIAG_ROW") "0 12 13 14 0 23 24 0 34 0",
        WEIGHTS(4, "LOWER_DIAG_ROW") "0 12 0 13 23 0 14 24 34 0",
        WEIGHTS(4, "UPPER_COL") "12 13 23 14 24 34",
        WEIGHTS(4, "LOWER_COL") "12 13 14 23 24 34",
        WEIGHTS(4, "UPPER_DIAG_COL") "0 12 0 13 23 0 14 24 34 0",
        WEIGHTS(4, "LOWER_DIAG_COL") "0 12 13 14 0 23 24 0 34 0\nEOF",
    };
    for (int32_t i = 0; i < COUNT(TEXTS); i++) {
        wf_problem *problem = must_read(TEXTS[i]);
        for (int32_t a = 1; a <= 4; a++)
            for (int32_t b = 1; b <= 4; b++)
                assert_near(wf_problem_cost(problem, a - 1, b - 1),
                            a == b  ? 0
                            : a < b ? 10 * a + b
                                    : 10 * b + a,
                            0);
        wf_problem_free(problem);
    }
}

static void an_atsp_row_holds_the_legs_that_leave_its_node(void **state) {
    (void)state;
    wf_problem *problem = must_read("TYPE: ATSP\r" WEIGHTS(2, "FULL_MATRIX") "9999 7.5\rinf 9999");
    assert_near(wf_problem_cost(problem, 0, 1), 7.5, 0);
    assert_true(isinf(wf_problem_cost(problem, 1, 0)));
    wf_problem_free(problem);
}

static void nodes_keep_their_numbers(void **state) {
    (void)state;
    wf_problem *shuffled = must_read(NODES(3, "EUC_2D") "1 0 0\n3 30 0\n2 20 0");
    assert_near(wf_problem_cost(shuffled, 0, 2), 30, 0);
    assert_id(shuffled, 2, "3");
    wf_problem *gapped = must_read(NODES(3, "EUC_2D") "1 0 0\n7 30 0\n0 20 0");
    assert_id(gapped, 0, "1");
    assert_id(gapped, 1, "7");
    assert_id(gapped, 2, "0");
    wf_problem_free(shuffled);
    wf_problem_free(gapped);
}

static void fixed_edges_bind_the_plan(void **state) {
    (void)state;
    wf_problem *problem =
        must_read(HEAD(4, "EUC_2D") "FIXED_EDGES_SECTION\n1 9\n-1\n"
                                    "NODE_COORD_SECTION\n1 0 0\n2 3 0\n9 3 4\n4 0 4");
    const int32_t orders[2][4] = {{0, 2, 1, 3}, {0, 1, 2, 3}};
    for (int32_t i = 0; i < 2; i++) {
        wf_plan *plan = NULL;
        assert_int_equal(wf_plan_from_stops(orders[i], 4, &plan, NULL), WF_OK);
        assert_int_equal(wf_check(problem, plan, NULL, NULL), i ? WF_ERR_INFEASIBLE : WF_OK);
        wf_plan_free(plan);
    }
    wf_problem_free(problem);
}

static void faults_are_named(void **state) {
    (void)state;
    static const refusal CASES[] = {
        {NODES(3, "EUC_2D") "1 0 0\n2 1 1\nEOF",
         "line 6: NODE_COORD_SECTION ends after 2 of the 3"},
        {NODES(1, "EUC_2D") "1 0 0\n2 1 1", "more than the 1 nodes"},
        {NODES(2, "EUC_2D") "1 0 0\n1 1 1", "node 1 appears twice"},
        {NODES(2, "EUC_2D") "1 0\n2 1 1", "line 4: expected a node number and 2"},
        {NODES(2, "EUC_2D") "1 0 0 0\n2 1 1 1", "line 4: expected a node number and 2"},
        {NODES(1, "EUC_2D") "1 0 1,5", "'1,5' is not a number"},
        {NODES(1, "EUC_2D") "1 0 1e999", "beyond the limit"},
        {NODES(1, "XRAY1") "1 0 0", "XRAY1 is not supported"},
        {NODES(0, "EUC_2D"), "no stops"},
        {NODES(99999999999, "EUC_2D") "1 0 0", "beyond the limit of 50000000"},
        {NODES(50000000, "EUC_2D") "1 0 0", "ends after 1 of"},
        {WEIGHTS(20001, "UPPER_ROW") "1", "beyond the limit of 20000"},
        {WEIGHTS(20000, "UPPER_ROW") "1", "fewer than the 199990000"},
        {WEIGHTS(3, "UPPER_ROW") "1 2 3 4", "more than the 3"},
        {WEIGHTS(3, "UPPER_ROW") "1 nan 3", "'nan' is not a number"},
        {HEAD(2, "EUC_2D"), "without its NODE_COORD_SECTION"},
        {"DIMENSION: 1\nNODE_COORD_SECTION\n1 0 0", "EDGE_WEIGHT_TYPE"},
        {"TYPE: SOP\n" HEAD(2, "EUC_2D"), "TYPE SOP"},
        {NODES(1, "EUC_2D") "1 0 0\nEDGE_DATA_SECTION\n-1", "EDGE_DATA_SECTION"},
        {NODES(2, "EUC_2D") "1 0 0\n2 1 1\nFIXED_EDGES_SECTION\n1 3\n-1",
         "line 7: FIXED_EDGES_SECTION names node 3"},
    };
    assert_refusals(CASES, COUNT(CASES));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_weight_type_has_its_formula),
        cmocka_unit_test(each_matrix_format_gives_the_same_matrix),
        cmocka_unit_test(an_atsp_row_holds_the_legs_that_leave_its_node),
        cmocka_unit_test(nodes_keep_their_numbers),
        cmocka_unit_test(fixed_edges_bind_the_plan),
        cmocka_unit_test(faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
