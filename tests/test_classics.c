/* The classic tours keep their guarantees against brute-force optima, and refuse by name. */
#include "solve/classics.h"

#include "oracles.h"

static const wf_method METHODS[] = {WF_METHOD_DOUBLE_TREE, WF_METHOD_CHRISTOFIDES};

typedef struct {
    wf_status status;
    wf_error error;
    double cost, bound, guarantee;
} outcome;

/* With `cancelled`, the budget is over from the start. */
static outcome solve_with(const trial *self, const wf_options *options, bool cancelled) {
    wf_request request = {.options = options, .bound = NAN};
    wf_budget_begin(&request.budget, options);
    if (cancelled)
        wf_budget_stop(&request.budget, WF_STOP_CANCELLED);
    outcome result = {.cost = NAN};
    result.status = wf_solve_classically(&request, self->problem, &result.error);
    result.bound = request.bound;
    result.guarantee = request.guarantee;
    if (result.status == WF_OK) {
        REQUIRE(self, wf_check(self->problem, request.plan, &result.cost, &result.error) == WF_OK,
                "%s", result.error.message);
    }
    wf_plan_free(request.plan);
    wf_arena_free(&request.arena);
    return result;
}

static outcome solve_by(const trial *self, wf_method method, bool cancelled) {
    wf_options options = wf_options_default();
    options.method = method;
    return solve_with(self, &options, cancelled);
}

static bool is_metric(const trial *self) {
    for (int32_t a = 0; a < self->count; a++)
        for (int32_t b = 0; b < self->count; b++)
            for (int32_t via = 0; via < self->count; via++) {
                double direct = wf_problem_cost(self->problem, a, b);
                double around =
                    wf_problem_cost(self->problem, a, via) + wf_problem_cost(self->problem, via, b);
                if (isinf(direct) || direct > around + 1e-12 * fabs(around))
                    return false;
            }
    return true;
}

static void require_true_claims(const trial *self) {
    /* With fewer than three stops, all orders that keep the ends cost the same. */
    double optimum = self->count < 3 ? price(self, self->witness) : optimum_by_subsets(self);
    bool two_ends = self->start != WF_NO_STOP && self->end != WF_NO_STOP && self->count > 1;
    const double ratios[] = {2, two_ends ? 5.0 / 3 : 1.5};
    for (int i = 0; i < 2; i++) {
        outcome result = solve_by(self, METHODS[i], false);
        if (result.status != WF_OK) {
            REQUIRE(self, !is_metric(self) && (result.status == WF_ERR_NO_PLAN || isinf(optimum)),
                    "%s", result.error.message);
            continue;
        }
        require_at_most(self, result.bound, optimum);
        /* TSPLIB's formula for the sphere is too coarse for the test of triangles. */
        if (self->problem->metric != WF_METRIC_GEO)
            REQUIRE(self, result.guarantee == (is_metric(self) ? ratios[i] : 0), "guarantee %g",
                    result.guarantee);
        if (result.guarantee > 0)
            require_at_most(self, result.cost, ratios[i] * optimum);
    }
}

static void test_any_problem(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 1200; seed++) {
        trial self = any_trial(seed, 1 + seed % 9, false);
        if (self.symmetric)
            require_true_claims(&self);
        end_trial(&self);
    }
}

/* Shortest paths in a sparse graph are metric, and come much nearer the worst case than points. */
static void test_shortest_path_metrics(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 400; seed++) {
        int32_t count = 4 + seed % 7;
        trial self = begin_trial(seed, count);
        double *costs = test_calloc((size_t)count * (size_t)count, sizeof *costs);
        for (int32_t a = 0; a < count; a++)
            for (int32_t b = 0; b < a; b++)
                costs[a * count + b] = costs[b * count + a] =
                    below(&self, 3) ? 50 : 1 + fraction(&self) / 100;
        plant_loop(&self, costs, 1.01, true);
        for (int32_t via = 0; via < count; via++)
            for (int32_t i = 0; i < count * count; i++)
                costs[i] =
                    fmin(costs[i], costs[i / count * count + via] + costs[via * count + i % count]);
        adopt_costs(&self, costs, true);
        set_shape(&self, (shape)below(&self, SHAPES));
        assert_true(is_metric(&self));
        require_true_claims(&self);
        end_trial(&self);
    }
}

/* The tree is about 10% below the optimum on such points, and the tours 9% and 38% above. */
static void test_uniform_points(void **state) {
    (void)state;
    trial self = begin_trial(0, 3000);
    make_points(&self, UNIFORM, WF_METRIC_EUCLIDEAN, 2);
    outcome doubled = solve_by(&self, WF_METHOD_DOUBLE_TREE, false);
    outcome matched = solve_by(&self, WF_METHOD_CHRISTOFIDES, false);
    assert_true(matched.cost < 1.25 * matched.bound && matched.cost < doubled.cost);
    assert_true(doubled.cost < 1.6 * doubled.bound);
    end_trial(&self);
}

static void test_cancelled_runs_give_plans(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 200; seed++) {
        trial self = any_trial(seed, 40, true);
        if (self.symmetric && seed % FAMILIES != FORBIDDEN_LEGS && seed % FAMILIES != ONE_PLACE) {
            outcome result = solve_by(&self, METHODS[below(&self, 2)], true);
            REQUIRE(&self, result.status == WF_OK && result.guarantee == 0, "%s",
                    result.error.message);
        }
        end_trial(&self);
    }
}

static void require_refusal(outcome result, wf_status status, const char *words) {
    assert_int_equal(result.status, status);
    if (!strstr(result.error.message, words))
        fail_msg("no '%s' in: %s", words, result.error.message);
}

static void test_refusals(void **state) {
    (void)state;
    trial self = begin_trial(0, 3);
    const double costs[] = {0, 1, 2, 1, 0, 3, 2, 4, 0};
    assert_int_equal(wf_problem_from_matrix(costs, 3, &self.problem, NULL), WF_OK);
    require_refusal(solve_by(&self, WF_METHOD_CHRISTOFIDES, false), WF_ERR_INPUT,
                    "asymmetric: from stop 2 to stop 3 costs 3, and back 4");

    wf_options options = wf_options_default();
    wf_plan *initial = plan_in_order(self.witness, 3);
    options.method = WF_METHOD_DOUBLE_TREE;
    options.initial = initial;
    require_refusal(solve_with(&self, &options, false), WF_ERR_INPUT, "initial plan");
    wf_plan_free(initial);

    fix_leg(&self, 0, 1);
    require_refusal(solve_by(&self, WF_METHOD_DOUBLE_TREE, false), WF_ERR_INPUT, "fixed legs");
    wf_problem_free(self.problem);

    assert_int_equal(wf_generate_cvrp(5, WF_LAYOUT_UNIFORM, 30, 1, &self.problem, NULL), WF_OK);
    require_refusal(solve_by(&self, WF_METHOD_CHRISTOFIDES, false), WF_ERR_INPUT, "vehicles");
    end_trial(&self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_any_problem), cmocka_unit_test(test_shortest_path_metrics),
        cmocka_unit_test(test_uniform_points), cmocka_unit_test(test_cancelled_runs_give_plans),
        cmocka_unit_test(test_refusals)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
