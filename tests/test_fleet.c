/* The solver's vehicle routes, against exhaustive search and planted plans. */
#include "fleet_oracles.h"

static void a_few_stops_match_trying_every_plan(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 60 * FAMILIES; seed++) {
        fleet_trial *self = small_fleet(seed);
        wf_options options = options_for(&self->base, 0);
        wf_plan *plan = NULL;
        wf_error error = {""};
        wf_status status = wf_solve(self->base.problem, &options, &plan, &error);
        EXPECT(self, !plan || wf_plan_summary(plan).stop == WF_STOP_OPTIMAL, "no proof");
        verify_answer(self, status, plan, &error);
        end_fleet(self);
    }
}

/* A search cut short may find nothing or something poor, but what it claims must hold. */
static void a_short_search_claims_nothing_false(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 15 * FAMILIES; seed++) {
        int32_t count = 2 + seed % 41;
        fleet_trial *self = plant_fleet(seed, count, 1 + seed % 7, 0);
        wf_options options = options_for(&self->base, seed % 3 == 0);
        options.time = seed % 3 == 1 ? 1e-9 : 0;
        options.method = seed % 3 == 2 ? WF_METHOD_GREEDY : WF_METHOD_AUTO;
        wf_plan *plan = NULL;
        wf_error error = {""};
        wf_status status = wf_solve(self->base.problem, &options, &plan, &error);
        EXPECT(self, status == WF_OK || status == WF_ERR_NO_PLAN, "%s", error.message);
        if (plan) {
            double cost = verify_routes(self, plan);
            if (wf_plan_summary(plan).stop == WF_STOP_OPTIMAL)
                expect_at_most(self, cost, price_routes(self, &self->planted, STRICT));
        }
        wf_plan_free(plan);
        end_fleet(self);
    }
}

/* The search ends as soon as it has matched the planted plan. */
static void match_the_planted_plan(fleet_trial *self) {
    double planted = price_routes(self, &self->planted, STRICT);
    wf_options options = options_for(&self->base, 0);
    options.target = planted + slack(&self->base, planted) / 2;
    expect_at_most(self, routed(self, &options).cost, planted);
    end_fleet(self);
}

static void every_mix_of_limits_is_met(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < (MIXES - 1) * FAMILIES; seed++) {
        int32_t count = 13 + seed % 17;
        match_the_planted_plan(plant_fleet(seed, count, 2 + seed % 7, 1 + seed / FAMILIES));
    }
}

static void larger_problems_are_met(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 2 * FAMILIES; seed++) {
        int32_t count = seed % 7 ? 40 + 2 * seed : 300;
        match_the_planted_plan(plant_fleet(seed, count, count / (4 + seed % 11), 0));
    }
}

/* Packing does not heed forbidden legs, so with both a plan may be missed. */
static void every_vehicle_is_filled_to_the_last_unit(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 2 * FAMILIES; seed++) {
        if (seed % FAMILIES == FORBIDDEN_LEGS)
            continue;
        int32_t routes = 5 + seed;
        fleet_trial *self =
            plant_fleet(seed, 1 + routes * (2 + seed % 5), routes, LOADS | FEW_VEHICLES);
        for (int32_t leg = 0; self->durations && leg < self->count * self->count; leg++)
            self->durations[leg] = 1;
        draw_loads(self, 1);
        apply_limits(self);
        wf_options options = options_for(&self->base, 0);
        options.target = INFINITY;
        wf_plan *plan = must_route(self, &options);
        assert_int_equal(wf_plan_route_count(plan), routes);
        wf_plan_free(plan);
        end_fleet(self);
    }
}

static void one_vehicle_keeps_its_windows(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 2 * FAMILIES; seed++)
        match_the_planted_plan(
            plant_fleet(seed, 15 + 2 * seed, 1, WINDOWS | FEW_VEHICLES | (seed % 3 ? 0 : SHIFTS)));
}

/* These may have no plan, and are too large to tell; a plan that comes back must be sound. */
static void limits_that_may_be_too_tight_give_no_faulty_plan(void **state) {
    (void)state;
    int32_t plans = 0;
    for (int32_t seed = 0; seed < 3 * FAMILIES; seed++) {
        fleet_trial *self = plant_fleet(seed, 15 + seed % 23, 1 + seed % 5, 0);
        squeeze(self);
        wf_options options = options_for(&self->base, 100);
        wf_plan *plan = NULL;
        wf_error error = {""};
        wf_status status = wf_solve(self->base.problem, &options, &plan, &error);
        EXPECT(self, status == WF_OK || status == WF_ERR_NO_PLAN || status == WF_ERR_INFEASIBLE,
               "%s", error.message);
        if (status == WF_ERR_INFEASIBLE)
            assert_says(&error, "(proven)");
        plans += plan && verify_routes(self, plan) < INFINITY;
        wf_plan_free(plan);
        end_fleet(self);
    }
    assert_true(plans > FAMILIES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_few_stops_match_trying_every_plan),
        cmocka_unit_test(a_short_search_claims_nothing_false),
        cmocka_unit_test(every_mix_of_limits_is_met),
        cmocka_unit_test(larger_problems_are_met),
        cmocka_unit_test(every_vehicle_is_filled_to_the_last_unit),
        cmocka_unit_test(one_vehicle_keeps_its_windows),
        cmocka_unit_test(limits_that_may_be_too_tight_give_no_faulty_plan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
