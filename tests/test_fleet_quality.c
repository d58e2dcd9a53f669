/* How good vehicle routes are, on shapes whose best cost is known or can be bounded. */
#include "base/random.h"
#include "wayfare.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { MOST = 2401 };

typedef struct {
    double xy[2 * MOST], demands[MOST];
} orders;

/* Stop 0 is the depot. The others lie in the unit square, with demands from 1 to `most`. */
static wf_problem *scattered(orders *self, int32_t count, double depot_x, int32_t most,
                             double capacity) {
    wf_random random = wf_random_seeded((uint64_t)count);
    for (int32_t stop = 0; stop < count; stop++) {
        self->xy[2 * stop] = stop == 0 ? depot_x : wf_random_unit(&random);
        self->xy[2 * stop + 1] = stop == 0 ? 0.5 : wf_random_unit(&random);
        self->demands[stop] = stop == 0 ? 0 : 1 + wf_random_below(&random, most);
    }
    wf_problem *problem = NULL;
    assert_int_equal(wf_problem_from_points(self->xy, count, &problem, NULL), WF_OK);
    assert_int_equal(wf_problem_set_demands(problem, self->demands, NULL), WF_OK);
    assert_int_equal(wf_problem_set_capacity(problem, capacity, NULL), WF_OK);
    return problem;
}

static wf_plan *solved(const wf_problem *problem, int64_t iterations, double time) {
    wf_options options = wf_options_default();
    options.iterations = iterations;
    options.time = time;
    options.threads = 2;
    wf_plan *plan = NULL;
    assert_int_equal(wf_solve(problem, &options, &plan, NULL), WF_OK);
    return plan;
}

static double cost_of(const wf_problem *problem, int64_t iterations, double time) {
    wf_plan *plan = solved(problem, iterations, time);
    double cost = wf_plan_summary(plan).cost;
    wf_plan_free(plan);
    return cost;
}

/* A vehicle for each stop would cost about ten times as much. */
static void routes_are_compact_when_time_ends_at_once(void **state) {
    (void)state;
    orders self;
    wf_problem *problem = scattered(&self, MOST, 0.5, 9, 100);
    assert_true(cost_of(problem, 0, 1e-9) < 1.5 * cost_of(problem, 1, 0));
    wf_problem_free(problem);
}

/* One trip to the depot costs more than any detours that a tighter packing needs. */
static void a_far_depot_gets_hardly_more_vehicles_than_the_load_needs(void **state) {
    (void)state;
    orders self;
    wf_problem *problem = scattered(&self, MOST, 1000, 9, 50);
    double load = 0;
    for (int32_t stop = 0; stop < MOST; stop++)
        load += self.demands[stop];
    wf_plan *plan = solved(problem, 1, 0);
    assert_true(wf_plan_route_count(plan) <= ceil(load / 50) + 1);
    wf_plan_free(plan);
    wf_problem_free(problem);
}

static void long_routes_are_nearly_the_best_tours_of_their_stops(void **state) {
    (void)state;
    orders self;
    wf_problem *problem = scattered(&self, 601, 0.5, 1, 210);
    wf_plan *plan = solved(problem, 20000, 0);
    double tours = 0;
    for (int32_t route = 0, count = 0; route < wf_plan_route_count(plan); route++) {
        const int32_t *stops = wf_plan_route(plan, route, &count);
        double xy[2 * MOST];
        for (int32_t i = 0; i < 2 * count; i++)
            xy[i] = self.xy[2 * stops[i / 2] + i % 2];
        wf_problem *alone = NULL;
        assert_int_equal(wf_problem_from_points(xy, count, &alone, NULL), WF_OK);
        tours += cost_of(alone, 200, 0);
        wf_problem_free(alone);
    }
    assert_true(wf_plan_summary(plan).cost < 1.003 * tours);
    wf_plan_free(plan);
    wf_problem_free(problem);
}

/* Every route goes out to its farthest stop and back, so on a line the farthest stops are best
 * served together, a vehicleful at a time. */
static void equal_orders_on_a_line_are_served_from_the_far_end(void **state) {
    (void)state;
    enum { STOPS = 83, EACH = 7 };
    orders self = {0};
    double best = 0;
    for (int32_t stop = 1; stop <= STOPS; stop++) {
        self.xy[2 * stop] = stop * stop;
        self.demands[stop] = 1;
        best += (STOPS - stop) % EACH == 0 ? 2 * stop * stop : 0;
    }
    wf_problem *problem = NULL;
    assert_int_equal(wf_problem_from_points(self.xy, STOPS + 1, &problem, NULL), WF_OK);
    assert_int_equal(wf_problem_set_demands(problem, self.demands, NULL), WF_OK);
    assert_int_equal(wf_problem_set_capacity(problem, EACH, NULL), WF_OK);
    assert_true(cost_of(problem, 100000, 0) == best);
    wf_problem_free(problem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(routes_are_compact_when_time_ends_at_once),
        cmocka_unit_test(a_far_depot_gets_hardly_more_vehicles_than_the_load_needs),
        cmocka_unit_test(long_routes_are_nearly_the_best_tours_of_their_stops),
        cmocka_unit_test(equal_orders_on_a_line_are_served_from_the_far_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
