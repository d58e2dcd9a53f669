/* Problems large enough to be searched region by region. */
#include "oracles.h"

/* The optimum of n uniform points in an area A is near 0.7124 sqrt(n A), and a little more at
 * this size; a greedy tour is over 14% above that. */
static void uniform_points_come_near_their_expected_optimum(void **state) {
    (void)state;
    trial self = begin_trial(0, 25000);
    make_points(&self, UNIFORM, WF_METRIC_EUCLIDEAN, 2);
    set_shape(&self, PATH_BETWEEN);
    wf_options options = options_for(&self, 2000);
    options.threads = 5;
    require_at_most(&self, summary_of(&self, &options).cost, 1.06 * 0.7124 * 120 * sqrt(25000));
    end_trial(&self);
}

/* Where rounding makes most legs tie, a short search may only draw level with a greedy tour. */
static void awkward_places_keep_their_ends_and_legs(void **state) {
    (void)state;
    for (int32_t seed = CLUSTERS; seed < WHOLE_COSTS; seed++) {
        trial self = any_trial(seed, 6000, true);
        fix_share(&self, seed % 2 ? 0.005 : 0);
        wf_options options = options_for(&self, 500);
        options.method = WF_METHOD_GREEDY;
        double greedy = summary_of(&self, &options).cost;
        options.method = WF_METHOD_AUTO;
        options.threads = seed % 3 ? 2 : 5;
        require_at_most(&self, summary_of(&self, &options).cost, 1.05 * greedy);
        end_trial(&self);
    }
}

/* Half of a first plan's legs are then fixed, so that chains run across the regions' borders. */
static void a_large_run_repeats_and_builds_on_its_start(void **state) {
    (void)state;
    for (int32_t threads = 2; threads <= 5; threads += 3) {
        trial self = begin_trial(threads, threads == 2 ? 21000 : 7000);
        make_points(&self, CLUSTERS, WF_METRIC_EUCLIDEAN, 2);
        set_shape(&self, threads == 2 ? PATH_TO : LOOP_FROM);
        wf_options options = options_for(&self, 1000);
        options.threads = threads;
        wf_plan *first = must_solve(&self, &options);
        wf_plan *second = must_solve(&self, &options);
        require_same_plans(&self, first, second);

        int32_t count = 0;
        memcpy(self.witness, wf_plan_route(first, 0, &count), (size_t)self.count * sizeof(int32_t));
        fix_share(&self, 0.5);
        options.initial = first;
        require_at_most(&self, summary_of(&self, &options).cost, wf_plan_summary(first).cost);
        wf_plan_free(first);
        wf_plan_free(second);
        end_trial(&self);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uniform_points_come_near_their_expected_optimum),
        cmocka_unit_test(awkward_places_keep_their_ends_and_legs),
        cmocka_unit_test(a_large_run_repeats_and_builds_on_its_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
