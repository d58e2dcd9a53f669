/* Problems, their costs, and the checker. */
#include "reading.h"

static const double RECTANGLE[] = {0, 0, 3, 0, 3, 4, 0, 4};

static wf_problem *rectangle(void) {
    wf_problem *problem = NULL;
    assert_int_equal(wf_problem_from_points(RECTANGLE, 4, &problem, NULL), WF_OK);
    return problem;
}

/* The cost of the plan whose stops are these digits; NAN, with a message, where it is infeasible.
 */
static double cost_of(const wf_problem *problem, const char *digits, wf_error *error) {
    int32_t stops[8];
    int32_t count = 0;
    for (; digits[count]; count++)
        stops[count] = digits[count] - '0';
    wf_plan *plan = NULL;
    double cost = 0;
    assert_int_equal(wf_plan_from_stops(stops, count, &plan, NULL), WF_OK);
    wf_status status = wf_check(problem, plan, &cost, error);
    assert_int_equal(status, isnan(cost) ? WF_ERR_INFEASIBLE : WF_OK);
    wf_plan_free(plan);
    return cost;
}

static void assert_infeasible(const wf_problem *problem, const char *digits, const char *words) {
    wf_error error;
    assert_true(isnan(cost_of(problem, digits, &error)));
    assert_says(&error, words);
}

static void a_loop_pays_for_its_return_and_a_path_does_not(void **state) {
    (void)state;
    wf_problem *problem = rectangle();
    assert_near(cost_of(problem, "0123", NULL), 14, 0);
    assert_near(cost_of(problem, "2013", NULL), 16, 0);
    assert_int_equal(wf_problem_set_ends(problem, true, WF_NO_STOP, WF_NO_STOP, NULL), WF_OK);
    assert_near(cost_of(problem, "0123", NULL), 10, 0);
    assert_int_equal(wf_problem_set_ends(problem, true, 1, 1, NULL), WF_OK);
    assert_near(cost_of(problem, "1230", NULL), 14, 0);
    wf_problem_free(problem);
}

static void the_checker_names_each_broken_rule(void **state) {
    (void)state;
    wf_problem *problem = rectangle();
    assert_infeasible(problem, "", "misses stop 1");
    assert_infeasible(problem, "013", "misses stop 3");
    assert_infeasible(problem, "0121", "stop 2 twice");
    assert_infeasible(problem, "0124", "holds 4");
    assert_int_equal(wf_problem_fix_leg(problem, 0, 3, NULL), WF_OK);
    assert_near(cost_of(problem, "0123", NULL), 14, 0);
    assert_infeasible(problem, "0132", "fixed leg from stop 1 to stop 4");
    assert_int_equal(wf_problem_set_ends(problem, true, 0, 3, NULL), WF_OK);
    assert_infeasible(problem, "1023", "start at stop 1");
    assert_infeasible(problem, "0321", "end at stop 4");
    assert_infeasible(problem, "0123", "fixed leg"); /* a path has no closing leg */
    wf_problem_free(problem);
}

static void direction_matters_in_an_asymmetric_matrix(void **state) {
    (void)state;
    const double costs[] = {NAN, 1, 10, 20, 7, 2, 3, INFINITY, 7};
    wf_problem *problem = NULL;
    assert_int_equal(wf_problem_from_matrix(costs, 3, &problem, NULL), WF_OK);
    assert_near(cost_of(problem, "012", NULL), 6, 0);
    assert_infeasible(problem, "021", "forbidden leg from stop 3 to stop 2");
    assert_int_equal(wf_problem_fix_leg(problem, 1, 0, NULL), WF_OK);
    assert_infeasible(problem, "012", "fixed leg");
    wf_problem_free(problem);
}

static void great_circles_are_shares_of_the_circumference(void **state) {
    (void)state;
    const double places[] = {0, 179.5, 0, -179.5, 90, 12, 0, -0.5};
    const double degree = 6371008.8 * M_PI / 180;
    wf_problem *problem = NULL;
    assert_int_equal(wf_problem_from_latlon(places, 4, &problem, NULL), WF_OK);
    assert_near(wf_problem_cost(problem, 0, 1), degree, 1e-6);
    assert_near(wf_problem_cost(problem, 0, 2), 90 * degree, 1e-6);
    assert_near(wf_problem_cost(problem, 0, 3), 180 * degree, 1e-6);
    assert_string_equal(wf_problem_unit(problem), "m");
    wf_problem_free(problem);
}

static void each_rounding_rule_applies_to_a_leg(void **state) {
    (void)state;
    const double points[] = {0, 0, 2.5, 0, 0, 2.39};
    const double expected[][2] = {[WF_ROUND_NONE] = {2.5, 2.39},
                                  [WF_ROUND_NEAREST] = {3, 2},
                                  [WF_ROUND_TRUNCATE1] = {2.5, 2.3},
                                  [WF_ROUND_UP] = {3, 3}};
    wf_problem *problem = NULL;
    assert_int_equal(wf_problem_from_points(points, 3, &problem, NULL), WF_OK);
    for (int32_t rule = 0; rule < COUNT(expected); rule++) {
        assert_int_equal(wf_problem_set_rounding(problem, (wf_rounding)rule, NULL), WF_OK);
        for (int32_t to = 1; to <= 2; to++)
            assert_near(wf_problem_cost(problem, 0, to), expected[rule][to - 1], 0);
    }
    wf_problem_free(problem);
}

static void small_legs_survive_beside_a_huge_one(void **state) {
    (void)state;
    const double costs[] = {0, 1e16, 9, 9, 0, 1, 1, 9, 0};
    wf_problem *problem = NULL;
    assert_int_equal(wf_problem_from_matrix(costs, 3, &problem, NULL), WF_OK);
    assert_near(cost_of(problem, "012", NULL), 1e16 + 2, 0);
    wf_problem_free(problem);
}

static void bad_arguments_are_refused(void **state) {
    (void)state;
    wf_error error;
    wf_problem *problem = NULL;
    assert_int_equal(wf_problem_from_points((double[]){0, 0, 1, NAN}, 2, &problem, &error),
                     WF_ERR_INPUT);
    assert_says(&error, "y at index 1");
    assert_int_equal(wf_problem_from_latlon((double[]){91, 0}, 1, &problem, &error), WF_ERR_INPUT);
    assert_says(&error, "latitude");
    assert_int_equal(wf_problem_from_matrix((double[]){0, -INFINITY, 1, 0}, 2, &problem, &error),
                     WF_ERR_INPUT);
    assert_says(&error, "[0, 1]");
    assert_int_equal(wf_problem_from_points(RECTANGLE, 0, &problem, NULL), WF_ERR_INPUT);
    assert_int_equal(wf_problem_from_matrix(RECTANGLE, WF_MAX_MATRIX_STOPS + 1, &problem, NULL),
                     WF_ERR_INPUT);
    assert_null(problem);
    problem = rectangle();
    assert_int_equal(wf_problem_set_ends(problem, true, 4, WF_NO_STOP, NULL), WF_ERR_INPUT);
    assert_int_equal(wf_problem_set_ends(problem, false, 0, 1, NULL), WF_ERR_INPUT);
    assert_int_equal(wf_problem_fix_leg(problem, 2, 2, NULL), WF_ERR_INPUT);
    assert_int_equal(wf_problem_fix_leg(problem, WF_NO_STOP, 2, NULL), WF_ERR_INPUT);
    assert_true(isnan(wf_problem_cost(problem, 0, 4)));
    wf_problem_free(problem);
}

static void stops_are_found_by_id_and_then_by_name(void **state) {
    (void)state;
    wf_problem *problem =
        must_read("id,name,x,y\nA,Shop,0,0\nB,Shop,1,0\nC,A,2,0\n,Mill,3,0\n,,4,0\nF,Farm,5,0");
    const char *const keys[] = {"A", "B", "C", "Mill", "5", "Farm"};
    int32_t stop = 0;
    wf_error error;
    for (int32_t i = 0; i < COUNT(keys); i++) {
        assert_int_equal(wf_problem_find(problem, keys[i], &stop, NULL), WF_OK);
        assert_int_equal(stop, i);
    }
    assert_int_equal(wf_problem_find(problem, "Shop", &stop, &error), WF_ERR_INPUT);
    assert_says(&error, "stops 1 and 2");
    assert_int_equal(wf_problem_find(problem, "sho", &stop, &error), WF_ERR_INPUT);
    assert_says(&error, "there is 'Shop'");
    assert_int_equal(wf_problem_find(problem, "", &stop, NULL), WF_ERR_INPUT);
    wf_problem_free(problem);
}

/* The variance of the counts in a 10 x 10 grid, over their mean: 1 for uniform points. */
static double dispersion(wf_layout layout, uint64_t seed) {
    enum { STOPS = 2000 };
    wf_problem *problem = NULL;
    assert_int_equal(wf_generate_tsp(STOPS, layout, seed, &problem, NULL), WF_OK);
    const double *xy = wf_problem_coordinates(problem, NULL);
    double cells[10][10] = {{0}};
    double sum = 0;
    for (int32_t i = 0; i < 2 * STOPS; i += 2) {
        assert_true(xy[i] >= 0 && xy[i] < 1 && xy[i + 1] >= 0 && xy[i + 1] < 1);
        cells[(int)(10 * xy[i])][(int)(10 * xy[i + 1])]++;
    }
    for (int32_t i = 0; i < 100; i++)
        sum += pow(cells[i / 10][i % 10] - STOPS / 100.0, 2);
    wf_problem_free(problem);
    return sum / STOPS;
}

static void generated_points_follow_their_layout_and_seed(void **state) {
    (void)state;
    assert_near(dispersion(WF_LAYOUT_UNIFORM, 1), 1, 0.5);
    assert_true(dispersion(WF_LAYOUT_CLUSTERED, 1) > 10);
    assert_near(dispersion(WF_LAYOUT_CLUSTERED, 5), dispersion(WF_LAYOUT_CLUSTERED, 5), 0);
    assert_true(dispersion(WF_LAYOUT_CLUSTERED, 5) != dispersion(WF_LAYOUT_CLUSTERED, 6));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_pays_for_its_return_and_a_path_does_not),
        cmocka_unit_test(the_checker_names_each_broken_rule),
        cmocka_unit_test(direction_matters_in_an_asymmetric_matrix),
        cmocka_unit_test(great_circles_are_shares_of_the_circumference),
        cmocka_unit_test(each_rounding_rule_applies_to_a_leg),
        cmocka_unit_test(small_legs_survive_beside_a_huge_one),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(stops_are_found_by_id_and_then_by_name),
        cmocka_unit_test(generated_points_follow_their_layout_and_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
