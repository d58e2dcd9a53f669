/* Vehicle routes through too many stops for one district, on too short a search to breed. Regions
 * are then cut out of the routes, and the rest of a long route is tied into single legs. */
#include "fleet_oracles.h"

enum { STOPS = MOST_STOPS, ITERATIONS = 1500 };

static wf_options short_search(fleet_trial *self, int32_t threads) {
    wf_options options = options_for(&self->base, 0);
    options.iterations = ITERATIONS;
    options.threads = threads;
    return options;
}

static wf_plan *plan_from(const route_list *list) {
    wf_plan *plan = NULL;
    assert_int_equal(wf_plan_from_routes(list->stops, list->sizes, list->count, &plan, NULL),
                     WF_OK);
    return plan;
}

static double cost_from(fleet_trial *self, const route_list *initial, int32_t threads) {
    wf_options options = short_search(self, threads);
    wf_plan *plan = plan_from(initial);
    options.initial = plan;
    double cost = routed(self, &options).cost;
    wf_plan_free(plan);
    return cost;
}

/* The families bring symmetric and asymmetric costs, and a third of the trials are open. */
static void a_feasible_initial_plan_gets_no_worse(void **state) {
    (void)state;
    static const int32_t LIMITS[] = {LOADS, WINDOWS, LOADS | SHIFTS};
    static const int32_t ROUTES[] = {2, 3, 5, 40};
    int32_t trials = 0;
    int32_t improved = 0;
    for (int32_t limits = 0; limits < COUNT(LIMITS); limits++)
        for (int32_t kind = 0; kind < FAMILIES; kind++, trials++) {
            fleet_trial *self = plant_fleet(trials, STOPS, ROUTES[(kind + limits) % COUNT(ROUTES)],
                                            LIMITS[limits] | (trials % 5 < 2 ? FEW_VEHICLES : 0));
            double planted = price_routes(self, &self->planted, STRICT);
            double cost = cost_from(self, &self->planted, 1 + trials % 3);
            expect_at_most(self, cost, planted);
            improved += cost < planted - slack(&self->base, planted);
            end_fleet(self);
        }
    assert_true(improved > trials / 2);
}

/* Every leg is allowed, so any packing is a plan. */
static fleet_trial *loaded_points(int32_t seed, int32_t routes, int32_t limits) {
    fleet_trial *self =
        plant_fleet(seed * FAMILIES + seed % WHOLE_COSTS, STOPS, routes, LOADS | limits);
    for (int32_t leg = 0; self->durations && leg < STOPS * STOPS; leg++)
        self->durations[leg] = 1;
    apply_limits(self);
    return self;
}

static void threads_repeat_their_plan(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 6; seed++) {
        fleet_trial *self = loaded_points(seed, seed % 2 ? 4 : 50, 0);
        wf_options options = short_search(self, 1 + seed % 3);
        route_list lists[2];
        for (int32_t run = 0; run < 2; run++) {
            wf_plan *plan = must_route(self, &options);
            lists[run] = routes_of(plan);
            wf_plan_free(plan);
        }
        assert_memory_equal(&lists[0], &lists[1], sizeof lists[0]);
        end_fleet(self);
    }
}

static void full_vehicles_stay_within_the_fleet(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 6; seed++) {
        int32_t routes = 3 + 12 * seed;
        fleet_trial *self = loaded_points(seed, routes, FEW_VEHICLES);
        draw_loads(self, 1);
        apply_limits(self);
        wf_options options = short_search(self, 1 + seed % 3);
        wf_plan *plan = must_route(self, &options);
        assert_int_equal(wf_plan_route_count(plan), routes);
        wf_plan_free(plan);
        end_fleet(self);
    }
}

/* It lacks every tenth stop, and has the others all in one vehicle. */
static void an_unfit_initial_plan_is_repaired(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 4; seed++) {
        fleet_trial *self = loaded_points(seed, 3 + 10 * seed, 0);
        route_list initial = {.count = 1};
        for (int32_t i = 0; i < STOPS; i++)
            if (i % 10 != 9)
                initial.stops[initial.sizes[0]++] = self->base.witness[i];
        assert_true(price_routes(self, &initial, LENIENT) == INFINITY);
        assert_true(cost_from(self, &initial, 1 + seed % 2) < INFINITY);
        end_fleet(self);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_feasible_initial_plan_gets_no_worse),
        cmocka_unit_test(threads_repeat_their_plan),
        cmocka_unit_test(full_vehicles_stay_within_the_fleet),
        cmocka_unit_test(an_unfit_initial_plan_is_repaired),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
