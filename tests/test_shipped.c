/* The weights inside the library: a solve finds them unasked, and they are trained. */
#include "reading.h"

enum { INSTANCES = 3, STOPS = 50 };

/* The bounds are loose, but weights that have not been trained miss them. */
static void assert_near_the_classical_solver(bool vehicles, int64_t iterations, double most) {
    wf_entrant entrants[] = {{.name = "classical", .options = wf_options_default()},
                             {.name = "policy", .options = wf_options_default()}};
    entrants[0].options.iterations = iterations;
    entrants[1].options.method = WF_METHOD_POLICY;
    wf_comparison comparison = wf_comparison_default();
    comparison.set =
        (wf_test_set){.count = INSTANCES, .stops = STOPS, .vehicles = vehicles, .seed = 1};
    comparison.entrants = entrants;
    comparison.entrant_count = COUNT(entrants);
    wf_evaluation *result = NULL;
    assert_int_equal(wf_evaluate(&comparison, &result, NULL), WF_OK);
    assert_int_equal(result->methods[1].solved, INSTANCES);
    assert_true(result->methods[1].gap.mean < most);
    wf_evaluation_free(result);
}

static void greedy_tours_are_good(void **state) {
    (void)state;
    assert_near_the_classical_solver(false, 30, 0.01);
}

static void greedy_routes_are_good(void **state) {
    (void)state;
    assert_near_the_classical_solver(true, 20000, 0.06);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(greedy_tours_are_good),
        cmocka_unit_test(greedy_routes_are_good),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
