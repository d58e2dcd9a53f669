/* What each of the solver's options promises for vehicle routes. */
#include "fleet_oracles.h"
#include "watcher.h"

static wf_plan *plan_of_routes(const route_list *list) {
    wf_plan *plan = NULL;
    assert_int_equal(wf_plan_from_routes(list->stops, list->sizes, list->count, &plan, NULL),
                     WF_OK);
    return plan;
}

/* Where each stop can have a vehicle to itself, a plan takes no search. */
static fleet_trial *easy_fleet(int32_t seed, int32_t count) {
    for (;; seed += 1001) {
        fleet_trial *self = plant_fleet(seed, count, count / 8, 1 + seed % (FEW_VEHICLES - 1));
        bool easy = true;
        for (int32_t stop = 0; stop < count; stop++)
            easy &= stop == self->depot ||
                    price_route(self, (int32_t[]){self->depot, stop}, 2, STRICT) < INFINITY;
        if (easy)
            return self;
        end_fleet(self);
    }
}

static void a_feasible_initial_plan_is_never_made_worse(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 9 * FAMILIES; seed++) {
        fleet_trial *self = plant_fleet(seed, 5 + seed % 70, 1 + seed % 11, 0);
        wf_plan *initial = plan_of_routes(&self->planted);
        wf_options options = options_for(&self->base, seed % 3 == 0);
        options.time = seed % 3 == 1 ? 1e-9 : 0;
        options.method = seed % 3 == 2 ? WF_METHOD_GREEDY : WF_METHOD_AUTO;
        options.initial = initial;
        expect_at_most(self, routed(self, &options).cost,
                       price_routes(self, &self->planted, STRICT));
        wf_plan_free(initial);
        end_fleet(self);
    }
}

typedef enum { NONE_LEFT, SOME_ADDED, JOINED, SPLIT, REVERSED, EMPTY_ROUTES, CHANGES } change;

static void begin_route(route_list *list, int32_t **next, int32_t depot) {
    *(*next)++ = depot;
    list->sizes[list->count++] = 1;
}

/* Yesterday's plan: it lacks today's new stops, or its routes are now too full, late or many. */
static route_list outdate(fleet_trial *self, change how) {
    route_list old = {0};
    int32_t *next = old.stops;
    const int32_t *stops = self->planted.stops;
    for (int32_t route = 0; route < self->planted.count && how != NONE_LEFT; route++) {
        int32_t size = self->planted.sizes[route];
        if (how == EMPTY_ROUTES)
            begin_route(&old, &next, self->depot);
        if (how != JOINED || route % 2 == 0)
            begin_route(&old, &next, self->depot);
        for (int32_t i = 1; i < size; i++) {
            if (how == SOME_ADDED && below(&self->base, 5) == 0)
                continue;
            if (how == SPLIT && i % 2 == 0)
                begin_route(&old, &next, self->depot);
            *next++ = stops[how == REVERSED ? size - i : i];
            old.sizes[old.count - 1]++;
        }
        stops += size;
    }
    return old;
}

static void an_outdated_initial_plan_is_completed_and_mended(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < CHANGES * FAMILIES; seed++) {
        fleet_trial *self = plant_fleet(seed, 10 + seed % 21, 1 + seed % 5, 0);
        route_list old = outdate(self, (change)(seed / FAMILIES));
        wf_plan *initial = plan_of_routes(&old);
        wf_options options = options_for(&self->base, 0);
        options.initial = initial;
        options.target = INFINITY;
        assert_true(routed(self, &options).cost < INFINITY);
        wf_plan_free(initial);
        end_fleet(self);
    }
}

/* A stop that was dropped from the problem, a negative one, and a repeat. */
static void an_initial_plan_with_strange_stops_is_refused(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 6; seed++) {
        fleet_trial *self = plant_fleet(seed, seed % 2 ? 6 : 30, 2, LOADS);
        route_list old = self->planted;
        old.stops[1] = seed / 2 == 0 ? self->count : seed / 2 == 1 ? -1 : old.stops[self->count];
        wf_plan *initial = plan_of_routes(&old);
        wf_options options = options_for(&self->base, 10);
        options.initial = initial;
        wf_plan *plan = NULL;
        wf_error error;
        assert_int_equal(wf_solve(self->base.problem, &options, &plan, &error), WF_ERR_INPUT);
        assert_says(&error, "initial plan");
        wf_plan_free(initial);
        end_fleet(self);
    }
}

static void a_run_repeats_on_any_number_of_threads(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 9; seed++) {
        fleet_trial *self = easy_fleet(seed, seed < 6 ? 300 : 16);
        wf_options options = options_for(&self->base, seed < 6 ? 200 : 0);
        options.threads = 1 + seed % 3;
        route_list lists[2];
        int64_t iterations[2];
        for (int32_t run = 0; run < 2; run++) {
            wf_plan *plan = must_route(self, &options);
            lists[run] = routes_of(plan);
            iterations[run] = wf_plan_summary(plan).iterations;
            wf_plan_free(plan);
        }
        EXPECT(self, memcmp(lists, lists + 1, sizeof *lists) == 0, "two runs differ");
        assert_int_equal(iterations[0], iterations[1]);
        assert_true(options.iterations == 0 || iterations[0] <= options.iterations);
        end_fleet(self);
    }
}

/* The targets are a cost that can be reached, and one just below it, which may be out of reach. */
static void a_target_is_reported_only_when_met(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < FAMILIES; seed++) {
        fleet_trial *self = easy_fleet(seed, 20 + 2 * seed);
        wf_options options = options_for(&self->base, 30);
        double known = routed(self, &options).cost;
        options.target = known + 1e3 * slack(&self->base, known); /* the search rounds its costs */
        wf_summary summary = routed(self, &options);
        expect_at_most(self, summary.cost, options.target);
        EXPECT(self, summary.stop == WF_STOP_TARGET || summary.stop == WF_STOP_OPTIMAL,
               "stop %d with the target met", summary.stop);
        options.target = known - 1e-6 * fabs(known);
        summary = routed(self, &options);
        if (summary.stop == WF_STOP_TARGET)
            expect_at_most(self, summary.cost, options.target);
        end_fleet(self);
    }
}

static void the_callback_cancels_and_the_best_plan_is_kept(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 6; seed++) {
        fleet_trial *self = easy_fleet(seed * FAMILIES, seed % 2 ? 60 : 300);
        watcher seen = {pthread_self(), 0, 1 + 2 * seed, {.cost = INFINITY}, true};
        wf_options options = options_for(&self->base, INT64_MAX);
        options.threads = 1 + seed % 3;
        options.on_progress = watch;
        options.user = &seen;
        wf_summary summary = routed(self, &options);
        assert_int_equal(summary.stop, WF_STOP_CANCELLED);
        assert_int_equal(seen.calls, seen.last_call);
        assert_true(seen.orderly);
        /* Progress is told the search's own costs, which have single precision. */
        expect_at_most(self, summary.cost, seen.latest.cost + 1e-6 * fabs(seen.latest.cost));
        end_fleet(self);
    }
}

static void the_least_search_still_gives_a_plan(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 3 * FAMILIES; seed++) {
        fleet_trial *self = easy_fleet(seed, 8 + 2 * seed);
        wf_options options = options_for(&self->base, seed % 3 == 0);
        options.time = seed % 3 == 1 ? 1e-9 : 0;
        options.method = seed % 3 == 2 ? WF_METHOD_GREEDY : WF_METHOD_AUTO;
        assert_true(routed(self, &options).iterations <= 1 || options.time > 0);
        end_fleet(self);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_feasible_initial_plan_is_never_made_worse),
        cmocka_unit_test(an_outdated_initial_plan_is_completed_and_mended),
        cmocka_unit_test(an_initial_plan_with_strange_stops_is_refused),
        cmocka_unit_test(a_run_repeats_on_any_number_of_threads),
        cmocka_unit_test(a_target_is_reported_only_when_met),
        cmocka_unit_test(the_callback_cancels_and_the_best_plan_is_kept),
        cmocka_unit_test(the_least_search_still_gives_a_plan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
