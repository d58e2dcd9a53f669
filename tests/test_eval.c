/* Comparisons of methods, with solvers whose results are known beforehand. */
#include "oracles.h"

/* Squares of side 1, 2 and 3, whose corners are listed in a crossing order. */
static void make_squares(wf_problem *squares[3]) {
    for (int32_t i = 0; i < 3; i++) {
        double side = i + 1;
        double corners[] = {0, 0, side, side, side, 0, 0, side};
        assert_int_equal(wf_problem_from_points(corners, 4, &squares[i], NULL), WF_OK);
    }
}

/* Visits the first `*user` stops as listed, and gives up on the largest square. */
static wf_status as_listed(const wf_problem *problem, const wf_options *options, void *user,
                           wf_plan **out, wf_error *error) {
    (void)options;
    if (wf_problem_cost(problem, 0, 2) == 3)
        return WF_ERR_NO_PLAN;
    return wf_plan_from_stops((int32_t[]){0, 1, 2, 3}, *(int32_t *)user, out, error);
}

static wf_status compare_on_squares(int32_t listed, wf_evaluation **out, wf_error *error) {
    wf_problem *squares[3];
    make_squares(squares);
    wf_entrant entrants[] = {{.name = "auto", .options = wf_options_default()},
                             {"<as & listed>", wf_options_default(), as_listed, &listed}};
    wf_comparison comparison = wf_comparison_default();
    comparison.set = (wf_test_set){.problems = (const wf_problem *const *)squares, .count = 3};
    comparison.entrants = entrants;
    comparison.entrant_count = 2;
    wf_status status = wf_evaluate(&comparison, out, error);
    for (int32_t i = 0; i < 3; i++)
        wf_problem_free(squares[i]);
    return status;
}

static void gaps_are_paired_over_the_instances_solved(void **state) {
    (void)state;
    wf_evaluation *result = NULL;
    assert_int_equal(compare_on_squares(4, &result, NULL), WF_OK);
    assert_true(result->compared == 3 && result->answered == 3 && result->proven == 3);
    wf_score best = result->methods[0];
    wf_score crossing = result->methods[1];
    assert_near(best.cost.mean, 8, 1e-12);
    assert_near(best.cost.error, 4 / sqrt(3), 1e-12);
    assert_true(crossing.solved == 2 && crossing.optimal == 0 && isnan(crossing.outcomes[2].cost));
    assert_near(crossing.gap.mean, (sqrt(2) - 1) / 2, 1e-12);
    assert_near(crossing.gap.error, 0, 1e-12);

    wf_output picture = {0};
    assert_int_equal(wf_evaluation_write(result, WF_FORMAT_SVG, &picture, NULL), WF_OK);
    assert_non_null(strstr(picture.text, "&lt;as &amp; listed"));
    free(picture.text);
    assert_int_equal(wf_evaluation_write(result, WF_FORMAT_TOUR, &picture, NULL), WF_ERR_INPUT);
    wf_evaluation_free(result);
}

static void a_plan_that_skips_a_stop_fails_the_comparison(void **state) {
    (void)state;
    wf_evaluation *result = NULL;
    wf_error error;
    assert_int_equal(compare_on_squares(3, &result, &error), WF_ERR_INFEASIBLE);
    assert_true(!result && strstr(error.message, "<as & listed>: "));
}

static int stop_after_five(const wf_progress *progress, void *user) {
    (void)user;
    return progress->iterations >= 5;
}

static void cancelling_keeps_the_instances_that_are_finished(void **state) {
    (void)state;
    wf_entrant greedy = {.name = "greedy", .options = wf_options_default()};
    greedy.options.method = WF_METHOD_GREEDY;
    wf_comparison comparison = wf_comparison_default();
    wf_evaluation *result = NULL;
    assert_int_equal(wf_evaluate(&comparison, &result, NULL), WF_ERR_INPUT);
    comparison.entrants = &greedy;
    comparison.entrant_count = comparison.threads = 1;
    comparison.on_progress = stop_after_five;
    assert_int_equal(wf_evaluate(&comparison, &result, NULL), WF_OK);
    assert_true(result->compared == 5 && result->methods[0].solved == 5);
    assert_true(result->references[4] > 0 && isnan(result->references[5]));
    wf_evaluation_free(result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gaps_are_paired_over_the_instances_solved),
        cmocka_unit_test(a_plan_that_skips_a_stop_fails_the_comparison),
        cmocka_unit_test(cancelling_keeps_the_instances_that_are_finished),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
