/* The exact method for vehicle routes, against trying every plan. */
#include "exact/routes.h"
#include "fleet_oracles.h"
#include "unlimited.h"

static wf_status solve_exactly(const wf_problem *problem, int64_t effort, wf_plan **plan,
                               wf_error *error) {
    means with;
    begin_means(&with);
    wf_status status =
        wf_solve_routes_exactly(problem, effort, &with.budget, &with.arena, plan, error);
    assert_null(with.arena.newest);
    return status;
}

static void small_problems_match_trying_every_plan(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 100 * FAMILIES; seed++) {
        fleet_trial *self = small_fleet(seed);
        wf_plan *plan = NULL;
        wf_error error = {""};
        wf_status status = solve_exactly(self->base.problem, WF_ROUTES_QUICK, &plan, &error);
        verify_answer(self, status, plan, &error);
        if (vehicles_called_for(&error))
            EXPECT(self, vehicles_called_for(&error) >= try_all_plans(self, LENIENT).fewest,
                   "more are needed than: %s", error.message);
        end_fleet(self);
    }
}

/* An effort that runs out at any point must not be mistaken for an answer. */
static void a_small_effort_gives_the_optimum_or_nothing(void **state) {
    (void)state;
    int32_t given_up = 0;
    for (int32_t seed = 0; seed < 40 * FAMILIES; seed++) {
        fleet_trial *self = small_fleet(seed);
        wf_plan *plan = NULL;
        wf_error error = {""};
        wf_status status =
            solve_exactly(self->base.problem, below(&self->base, 2000), &plan, &error);
        given_up += status == WF_ERR_NO_PLAN;
        if (status != WF_ERR_NO_PLAN)
            verify_answer(self, status, plan, &error);
        end_fleet(self);
    }
    assert_true(given_up > 0);
}

static bool beats_the_planted_plan(const fleet_trial *self, int64_t effort) {
    wf_plan *plan = NULL;
    wf_error error = {""};
    wf_status status = solve_exactly(self->base.problem, effort, &plan, &error);
    EXPECT(self, status == WF_OK || status == WF_ERR_NO_PLAN, "%s", error.message);
    if (plan)
        expect_at_most(self, verify_routes(self, plan), price_routes(self, &self->planted, STRICT));
    wf_plan_free(plan);
    return status == WF_OK;
}

static void eleven_customers_with_loads_take_the_quick_effort(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 3 * FAMILIES; seed++) {
        fleet_trial *self = plant_fleet(seed, 12, 1 + seed % 6, LOADS | FEW_VEHICLES);
        EXPECT(self, beats_the_planted_plan(self, WF_ROUTES_QUICK), "given up");
        end_fleet(self);
    }
}

/* Windows leave few paths, so sizes far beyond any table of all sets are within reach. */
static void one_vehicle_with_windows_is_solved_for_dozens_of_stops(void **state) {
    (void)state;
    int32_t solved = 0;
    for (int32_t seed = 0; seed < FAMILIES; seed++) {
        fleet_trial *self = plant_fleet(seed, 19 + 3 * seed, 1, WINDOWS | FEW_VEHICLES);
        assert_false(beats_the_planted_plan(self, WF_ROUTES_QUICK));
        solved += beats_the_planted_plan(self, WF_ROUTES_THOROUGH / 4);
        end_fleet(self);
    }
    assert_true(solved >= FAMILIES / 4);
}

static void require_proof(const double *costs, const double *demands, const char *words) {
    wf_problem *problem = NULL;
    assert_int_equal(wf_problem_from_matrix(costs, 4, &problem, NULL), WF_OK);
    assert_int_equal(wf_problem_set_demands(problem, demands, NULL), WF_OK);
    assert_int_equal(wf_problem_set_capacity(problem, 10, NULL), WF_OK);
    assert_int_equal(wf_problem_set_vehicles(problem, 1, NULL), WF_OK);
    wf_plan *plan = NULL;
    wf_error error;
    assert_int_equal(solve_exactly(problem, WF_ROUTES_QUICK, &plan, &error), WF_ERR_INFEASIBLE);
    assert_says(&error, words);
    wf_problem_free(problem);
}

/* In the second matrix, stops 3 and 4 are reached only through stop 2. */
static void a_proof_gives_its_cause(void **state) {
    (void)state;
    const double no = INFINITY;
    const double open[] = {0, 1, 1, 1, 1, 0, 1, 1, 1, 1, 0, 1, 1, 1, 1, 0};
    const double gated[] = {0, 1, no, no, 1, 0, 1, 1, 1, no, 0, no, 1, no, no, 0};
    require_proof(open, (double[]){0, 6, 6, 6}, "at least 3 vehicles");
    require_proof(gated, (double[]){0, 6, 1, 6}, "every route that visits stop 4");
    require_proof(gated, (double[]){0, 1, 1, 1}, "are; relax the capacity or the forbidden legs");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_problems_match_trying_every_plan),
        cmocka_unit_test(a_small_effort_gives_the_optimum_or_nothing),
        cmocka_unit_test(eleven_customers_with_loads_take_the_quick_effort),
        cmocka_unit_test(one_vehicle_with_windows_is_solved_for_dozens_of_stops),
        cmocka_unit_test(a_proof_gives_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
