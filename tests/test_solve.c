/* The solver's answers, against exhaustive search and planted optima. */
#include "oracles.h"

/* Without limits, the answer is the optimum, or a proof that there is none. */
static wf_summary require_optimum(trial *self, double optimum) {
    wf_options options = options_for(self, 0);
    if (optimum == INFINITY) {
        wf_plan *plan = NULL;
        wf_status status = wf_solve(self->problem, &options, &plan, NULL);
        REQUIRE(self, status == WF_ERR_INFEASIBLE && !plan, "status %d without a plan", status);
        return (wf_summary){.stop = WF_STOP_OPTIMAL};
    }
    wf_summary summary = summary_of(self, &options);
    REQUIRE(self, fabs(summary.cost - optimum) <= slack(self, optimum),
            "%.17g (stop %d) is not the optimum, %.17g", summary.cost, summary.stop, optimum);
    return summary;
}

/* None, some or nearly all of the witness's legs, and at times others that may clash. */
static void fix_any_legs(trial *self) {
    static const double SHARES[] = {0, 0, 0, 0.15, 0.5, 0.9};
    fix_share(self, SHARES[below(self, COUNT(SHARES))]);
    for (int32_t more = below(self, 4) ? 0 : 1 + below(self, 3); more > 0; more--)
        fix_leg(self, below(self, self->count), below(self, self->count));
}

static void a_few_stops_match_trying_every_order(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 100 * FAMILIES; seed++) {
        int32_t count = seed < 3 * FAMILIES ? MOST_FOR_ORDERS : 1 + seed / FAMILIES % 7;
        trial self = any_trial(seed, count, false);
        fix_any_legs(&self);
        double optimum = optimum_by_orders(&self);
        wf_summary summary = require_optimum(&self, optimum);
        REQUIRE(&self, summary.stop == WF_STOP_OPTIMAL || self.problem->rounding != WF_ROUND_NONE,
                "no proof");
        if (count >= 3) /* the two oracles vouch for each other */
            assert_near(optimum_by_subsets(&self), optimum,
                        optimum < INFINITY ? slack(&self, optimum) : 0);
        end_trial(&self);
    }
}

/* These sizes lie on both sides of the change from the exact method to the search. */
static void a_dozen_stops_match_dynamic_programming(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 14 * FAMILIES; seed++) {
        trial self = any_trial(seed, MOST_FOR_SUBSETS - seed / FAMILIES % 6, false);
        if (seed % 3 == 0)
            fix_any_legs(&self);
        require_optimum(&self, optimum_by_subsets(&self));
        end_trial(&self);
    }
}

/* A search cut short may find nothing or something poor, but what it claims must hold. */
static void a_short_search_claims_no_false_proof(void **state) {
    (void)state;
    static const family KINDS[] = {FORBIDDEN_LEGS, FORBIDDEN_LEGS, STAND_INS, FEW_PLACES};
    for (int32_t i = 0; i < 80; i++) {
        trial self = any_trial(FAMILIES * i + (int32_t)KINDS[i % COUNT(KINDS)], 12, false);
        fix_share(&self, i % 3 ? 0 : 0.1);
        double optimum = optimum_by_subsets(&self);
        for (int32_t way = 0; way < 3; way++) {
            wf_options options = options_for(&self, way == 0);
            options.time = way == 1 ? 1e-9 : 0;
            options.method = way == 2 ? WF_METHOD_GREEDY : WF_METHOD_AUTO;
            wf_plan *plan = NULL;
            wf_status status = wf_solve(self.problem, &options, &plan, NULL);
            REQUIRE(&self,
                    status == WF_OK || status == WF_ERR_NO_PLAN ||
                        (status == WF_ERR_INFEASIBLE && optimum == INFINITY),
                    "status %d, way %d", status, way);
            if (plan && verify(&self, plan).stop == WF_STOP_OPTIMAL)
                require_at_most(&self, wf_plan_summary(plan).cost, optimum);
            if (plan && !isnan(wf_plan_summary(plan).bound))
                require_at_most(&self, wf_plan_summary(plan).bound, optimum);
            wf_plan_free(plan);
        }
        end_trial(&self);
    }
}

/* At even steps around a circle, no leg is shorter than those of the witness. */
static void stops_on_a_circle_are_taken_in_turn(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 4 * SHAPES; seed++) {
        trial self = begin_trial(seed, 16 + 3 * seed);
        make_points(&self, UNIFORM, seed % 4 ? WF_METRIC_EUCLIDEAN : WF_METRIC_GREAT_CIRCLE, 2);
        for (int32_t i = 0; i < self.count; i++) {
            double turn = (double)i / self.count;
            double *place = wf_position(self.problem, self.witness[i]);
            place[0] = seed % 4 ? 1e6 + cos(2 * M_PI * turn) : 80;
            place[1] = seed % 4 ? sin(2 * M_PI * turn) : 360 * turn - 180;
        }
        set_shape(&self, (shape)(seed / 4));
        fix_share(&self, seed % 3 * 0.3);
        require_optimum(&self, price(&self, self.witness));
        end_trial(&self);
    }
}

/* A grid with an even side has a loop of unit legs, and no leg is shorter. */
static void a_grid_is_walked_in_unit_steps(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 9; seed++) {
        int32_t side = 4 + 2 * (seed / 3);
        trial self = begin_trial(seed, side * (side + 1));
        make_points(&self, UNIFORM, (wf_metric)(seed % 3), 2);
        for (int32_t i = 0; i < self.count; i++) {
            div_t cell = div(i, side);
            wf_position(self.problem, self.witness[i])[0] = cell.quot;
            wf_position(self.problem, self.witness[i])[1] = cell.rem;
        }
        set_shape(&self, seed % 2 ? FREE_PATH : LOOP_FROM);
        require_optimum(&self, self.count - self.open);
        end_trial(&self);
    }
}

/* No other leg costs as little as those of the planted loop. */
static void a_cheap_loop_is_found_in_a_matrix(void **state) {
    (void)state;
    static const family KINDS[] = {DECIMAL_COSTS, STAND_INS, FORBIDDEN_LEGS};
    for (int32_t seed = 0; seed < 6 * SHAPES; seed++) {
        trial self = begin_trial(seed, 20 + seed);
        bool mirror = seed % 2;
        double *costs = draw_costs(&self, KINDS[seed % 3], 0.9);
        plant_loop(&self, costs, -0.25, mirror);
        adopt_costs(&self, costs, mirror);
        set_shape(&self, (shape)(seed / 6));
        fix_share(&self, below(&self, 3) * 0.2);
        require_optimum(&self, -0.25 * (self.count - self.open));
        end_trial(&self);
    }
}

/* About three legs a stop are open, and the planted loop's are the dearest. */
static void a_loop_is_found_among_few_open_legs(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 2 * SHAPES; seed++) {
        trial self = begin_trial(seed, 25 + 2 * seed);
        double *costs = draw_costs(&self, FORBIDDEN_LEGS, 1 - 2.0 / self.count);
        plant_loop(&self, costs, 25, seed % 2);
        adopt_costs(&self, costs, seed % 2);
        set_shape(&self, (shape)(seed / 2));
        wf_options options = options_for(&self, 0);
        require_at_most(&self, summary_of(&self, &options).cost, price(&self, self.witness));
        end_trial(&self);
    }
}

static void chains_of_fixed_legs_are_kept(void **state) {
    (void)state;
    static const double SHARES[] = {0.05, 0.5, 0.9, 0.97, 1};
    for (int32_t seed = 0; seed < FAMILIES * COUNT(SHARES); seed++) {
        trial self = any_trial(seed, 40 + 2 * seed, true);
        fix_share(&self, SHARES[seed % COUNT(SHARES)]);
        wf_options options = options_for(&self, 200);
        require_at_most(&self, summary_of(&self, &options).cost, price(&self, self.witness));
        end_trial(&self);
    }
}

/* Three legs at one stop, a loop that leaves stops out, and ends that meet too soon. */
static void fixed_legs_that_clash_are_proven_to(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 3 * FAMILIES; seed++) {
        trial self = any_trial(seed, 60, true);
        const int32_t *order = self.witness;
        for (int32_t i = 0; i < 30; i++)
            fix_leg(&self, order[i], order[i + 1]);
        if (seed % 3 == 2)
            set_shape(&self, PATH_BETWEEN);
        fix_leg(&self, order[seed % 3 ? 30 : 10], order[seed % 3 == 1 ? 0 : 59]);
        require_optimum(&self, INFINITY);
        end_trial(&self);
    }
}

static void costs_too_large_to_add_are_refused(void **state) {
    (void)state;
    wf_problem *problem = NULL;
    wf_error error;
    assert_int_equal(wf_problem_from_matrix((double[]){0, 1e200, 1, 0}, 2, &problem, &error),
                     WF_ERR_INPUT);
    assert_says(&error, "within 1e100");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_few_stops_match_trying_every_order),
        cmocka_unit_test(a_dozen_stops_match_dynamic_programming),
        cmocka_unit_test(a_short_search_claims_no_false_proof),
        cmocka_unit_test(stops_on_a_circle_are_taken_in_turn),
        cmocka_unit_test(a_grid_is_walked_in_unit_steps),
        cmocka_unit_test(a_cheap_loop_is_found_in_a_matrix),
        cmocka_unit_test(a_loop_is_found_among_few_open_legs),
        cmocka_unit_test(chains_of_fixed_legs_are_kept),
        cmocka_unit_test(fixed_legs_that_clash_are_proven_to),
        cmocka_unit_test(costs_too_large_to_add_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
