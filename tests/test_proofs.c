/* Branch and cut: its proofs agree with dynamic programming, and its cuts hold for every tour. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "bare_job.h"
#include "exact/branch_and_cut.h"
#include "exact/separation.h"
#include "exact/subsets.h"
#include "graph/space.h"
#include "oracles.h"
#include "tour/engine.h"

/* The job begins with the greedy tour, so that the proof must find the best one itself. */
static void set_up(bench *self, const trial *problem) {
    set_up_with(self, problem, wf_reduce_for_proof);
    assert_true(wf_tour_create(&self->job.best, self->job.graph->count, self->job.arena));
    assert_true(wf_build_tour(&self->job, (wf_initial){0}));
}

/* Returns the length of the shortest tour, or `forbidden` where there is none. */
static wf_cost prove(wf_job *job, wf_cost most) {
    wf_proof *proof = NULL;
    assert_true(wf_begin_proof(job, NULL, &proof));
    while (!wf_job_over(job, 0)) {
        assert_non_null(proof);
        assert_true(wf_prove_on(proof, 1));
        assert_true(job->bound <= most);
    }
    wf_proof_free(proof);
    assert_int_equal(job->bound, WF_MIN(job->best.length, job->graph->forbidden));
    return job->bound;
}

static void every_step_keeps_below_the_optimum_and_the_last_meets_it(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 40 * FAMILIES; seed++) {
        trial problem = any_trial(seed, 8 + seed % 7, false);
        if (seed % FAMILIES != FORBIDDEN_LEGS && below(&problem, 3) == 0)
            fix_share(&problem, 0.4 * fraction(&problem));
        bench self;
        set_up(&self, &problem);
        const wf_graph *graph = self.job.graph;
        wf_job oracle = self.job;
        if (wf_free_edge_count(graph) >= 4) {
            assert_true(wf_tour_create(&oracle.best, graph->count, oracle.arena));
            assert_true(wf_solve_by_subsets(&oracle));
            wf_cost optimum = WF_MIN(oracle.best.length, graph->forbidden);
            wf_cost most = optimum + (wf_cost)(1e-10 * (double)optimum);
            assert_in_range(prove(&self.job, most), optimum, most);
        }
        tear_down(&self, &problem);
    }
}

static void exact_solves_match_dynamic_programming(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 8 * FAMILIES; seed++) {
        trial self = any_trial(seed, 13, false);
        wf_options options = options_for(&self, 0);
        options.exact = true;
        double optimum = optimum_by_subsets(&self);
        if (isinf(optimum)) {
            wf_plan *plan = NULL;
            assert_int_equal(wf_solve(self.problem, &options, &plan, NULL), WF_ERR_INFEASIBLE);
        } else {
            wf_summary summary = summary_of(&self, &options);
            assert_int_equal(summary.stop, WF_STOP_OPTIMAL);
            require_at_most(&self, summary.cost, optimum);
        }
        end_trial(&self);
    }
}

/* Beyond any oracle, no search may beat a proof, and a proof from a poor start must come to the
 * same cost as one from a good start. */
static void larger_proofs_agree_with_each_other_and_with_the_search(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 2 * FAMILIES; seed++) {
        trial problem = any_trial(seed, 40 + seed % 20, true);
        wf_options options = options_for(&problem, 60);
        double searched = summary_of(&problem, &options).cost;
        options.iterations = 0;
        options.exact = true;
        wf_summary summary = summary_of(&problem, &options);
        assert_int_equal(summary.stop, WF_STOP_OPTIMAL);
        require_at_most(&problem, summary.cost, searched);

        bench self;
        set_up(&self, &problem);
        wf_job good = self.job;
        wf_budget budget = self.means.budget;
        good.budget = &budget;
        wf_search search;
        assert_true(wf_tour_create(&good.best, good.graph->count, good.arena));
        assert_true(wf_begin_search(&search, &good, (wf_initial){0}));
        double from_good = (double)prove(&good, WF_NO_EDGE);
        assert_true(fabs((double)prove(&self.job, WF_NO_EDGE) - from_good) <= 1e-10 * from_good);
        tear_down(&self, &problem);
    }
}

/* Counts the cuts that the tour meets with nothing to spare. */
static int32_t require_cuts_hold(const wf_relaxation *relaxation, const wf_tour *tour) {
    int32_t tight = 0;
    for (size_t i = 0; i < relaxation->cuts.count; i++) {
        const wf_cut *cut = relaxation->cuts.items[i];
        int32_t sum = 0;
        for (int32_t k = 0; k < cut->count; k++) {
            const wf_edge *edge = &relaxation->graph.edges[cut->terms[k].edge];
            sum += wf_linked(&tour->links[edge->from], edge->to) ? cut->terms[k].factor : 0;
        }
        assert_true(sum >= cut->least);
        tight += sum == cut->least;
    }
    return tight;
}

/* Tours near a good one are the likeliest to show a cut that is too strong. */
static void cuts_hold_for_all_tours(void **state) {
    (void)state;
    int32_t tight = 0;
    for (int32_t seed = 0; seed < 6; seed++) {
        trial problem = begin_trial(seed, 90);
        make_points(&problem, UNIFORM, WF_METRIC_EUCLIDEAN, 2);
        bench self;
        set_up(&self, &problem);
        const wf_graph *graph = self.job.graph;
        wf_job poor = self.job;
        assert_true(wf_tour_create(&poor.best, graph->count, poor.arena));
        wf_random_permutation(&problem.random, poor.best.order, graph->count);
        wf_tour_follow_order(&poor.best, graph);
        wf_relaxation relaxation;
        assert_true(wf_relaxation_create(&relaxation, &poor, NULL));
        assert_int_equal(relaxation.graph.count, graph->count * (graph->count - 1) / 2);
        for (int32_t round = 0, added = 1; round < 15 && added > 0; round++)
            assert_true(wf_solve_relaxation(&relaxation) &&
                        wf_separate(&relaxation, &problem.random, &added));
        prove(&self.job, WF_NO_EDGE);
        for (int32_t i = 0; i < 30; i++) {
            wf_tour_copy(&poor.best, &self.job.best);
            int32_t *order = poor.best.order;
            for (int32_t a = below(&problem, graph->count), b = below(&problem, graph->count);
                 i > 0 && a < b; a++, b--) {
                int32_t node = order[a];
                order[a] = order[b];
                order[b] = node;
            }
            wf_tour_follow_order(&poor.best, graph);
            tight += require_cuts_hold(&relaxation, &poor.best);
        }
        wf_relaxation_free(&relaxation);
        tear_down(&self, &problem);
    }
    assert_true(tight > 1000);
}

/* A generalised Petersen graph GP(n, 2) has a tour unless n is 5 modulo 6 (Alspach 1983). Every
 * node has three legs, and two thirds of each obey all subtour cuts, so only branching can tell. */
static void petersen_graphs_are_told_apart(void **state) {
    (void)state;
    for (int32_t ring = 10; ring <= 18; ring++) {
        int32_t count = 2 * ring;
        double *costs = test_malloc((size_t)count * (size_t)count * sizeof *costs);
        for (int32_t i = 0; i < count * count; i++)
            costs[i] = INFINITY;
        for (int32_t i = 0; i < ring; i++) {
            int32_t legs[][2] = {
                {i, (i + 1) % ring}, {i, ring + i}, {ring + i, ring + (i + 2) % ring}};
            for (int32_t k = 0; k < 3; k++)
                costs[legs[k][0] * count + legs[k][1]] = costs[legs[k][1] * count + legs[k][0]] =
                    1 + (i + k) % 3;
        }
        wf_problem *problem = NULL;
        assert_int_equal(wf_problem_from_matrix(costs, count, &problem, NULL), WF_OK);
        wf_options options = wf_options_default();
        options.exact = true;
        wf_plan *plan = NULL;
        assert_int_equal(wf_solve(problem, &options, &plan, NULL),
                         ring % 6 == 5 ? WF_ERR_INFEASIBLE : WF_OK);
        assert_true(!plan || wf_plan_summary(plan).stop == WF_STOP_OPTIMAL);
        wf_plan_free(plan);
        wf_problem_free(problem);
        test_free(costs);
    }
}

/* Differences of tenths fall just below or above a tenth, and tiny legs just above nothing. */
static void edges_follow_the_rounding_of_their_legs(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 6 * FAMILIES; seed++) {
        trial problem = any_trial(seed, 12, true);
        for (int32_t i = 0; problem.problem->coordinates && i < 12 * problem.problem->dimensions;
             i++)
            problem.problem->coordinates[i] = below(&problem, 30) / 10.0;
        bool up = seed / FAMILIES % 2;
        wf_problem_set_rounding(problem.problem, up ? WF_ROUND_UP : WF_ROUND_TRUNCATE1, NULL);
        bench self;
        set_up(&self, &problem);
        const wf_graph *graph = self.job.graph;
        for (int32_t a = 0; self.reduction.exact && a < graph->count; a++)
            for (int32_t b = 0; b < graph->count; b++) {
                int32_t from = graph->sites[a] / 2;
                int32_t to = graph->sites[b] / 2;
                wf_cost edge = wf_edge_cost(graph, a, b);
                if (from == to || WF_MAX(from, to) == 12 || edge >= graph->forbidden ||
                    (graph->space == WF_SPACE_DIRECTED && !wf_is_exit(graph, a)))
                    continue;
                double excess = (double)edge / self.reduction.scale + graph->least -
                                wf_problem_cost(problem.problem, from, to);
                bool may_be_less =
                    (up && !graph->matrix) || wf_stretch_of(problem.problem->metric) != 1;
                REQUIRE(&problem, excess < 0.01 && (excess > -0.01 || may_be_less), "%g", excess);
            }
        tear_down(&self, &problem);
    }
}

static double proven_cost(const double *costs, int32_t count) {
    wf_problem *problem = NULL;
    assert_int_equal(wf_problem_from_matrix(costs, count, &problem, NULL), WF_OK);
    wf_options options = wf_options_default();
    options.exact = true;
    wf_plan *plan = NULL;
    assert_int_equal(wf_solve(problem, &options, &plan, NULL), WF_OK);
    wf_summary summary = wf_plan_summary(plan);
    assert_int_equal(summary.stop, WF_STOP_OPTIMAL);
    wf_plan_free(plan);
    wf_problem_free(problem);
    return summary.cost;
}

/* People force a leg with a very negative cost, which makes every other edge long. */
static void a_very_negative_leg_does_not_blunt_a_proof(void **state) {
    (void)state;
    enum { COUNT = 90 };
    static double costs[COUNT * COUNT];
    for (uint64_t seed = 0; seed < 8; seed++) {
        wf_problem *points = NULL;
        assert_int_equal(wf_generate_tsp(COUNT, WF_LAYOUT_UNIFORM, seed, &points, NULL), WF_OK);
        for (int32_t i = 0; i < COUNT * COUNT; i++)
            costs[i] = round(1000 * wf_problem_cost(points, i / COUNT, i % COUNT));
        wf_problem_free(points);
        costs[1] = costs[COUNT] = -1e4;
        double rest = proven_cost(costs, COUNT) + 1e4;
        costs[1] = costs[COUNT] = -9e9;
        assert_int_equal((int64_t)(proven_cost(costs, COUNT) + 9e9), (int64_t)rest);
        costs[1] = costs[COUNT] = -1e12;
        assert_in_range((int64_t)(proven_cost(costs, COUNT) + 1e12), rest, rest + 100);
    }
}

static void a_tooth_of_all_nodes_gives_no_cut(void **state) {
    (void)state;
    wf_arena arena = {0};
    wf_survivors ring = {4, 4, (wf_edge[]){{0, 1, 1}, {1, 2, 1}, {2, 3, 1}, {3, 0, 1}},
                         (int32_t[5]){0}, (int32_t[8]){0}};
    wf_index_survivors(&ring);
    wf_cuts cuts;
    assert_true(wf_cuts_create(&cuts, &ring, &arena));
    for (int32_t size = 4; size >= 2; size -= 2) {
        wf_write_tooth(&cuts, (int32_t[]){0, 1, 2, 3}, size);
        wf_finish_parity_cut(&cuts);
        assert_int_equal(cuts.count, size < 4);
    }
    wf_cuts_free(&cuts);
    wf_arena_free(&arena);
}

static void a_limit_leaves_the_best_tour_and_bound(void **state) {
    (void)state;
    trial self = begin_trial(1, 300);
    make_points(&self, UNIFORM, WF_METRIC_EUCLIDEAN, 2);
    wf_options options = options_for(&self, 0);
    options.exact = true;
    wf_summary whole = summary_of(&self, &options);
    assert_int_equal(whole.stop, WF_STOP_OPTIMAL);
    options.iterations = whole.iterations * 2 / 3;
    wf_summary part = summary_of(&self, &options);
    assert_int_equal(part.stop, WF_STOP_ITERATIONS);
    assert_true(part.bound <= whole.cost && part.bound > 0.97 * whole.cost);
    assert_true(summary_of(&self, &options).bound == part.bound);
    end_trial(&self);
}

static void too_many_stops_for_a_proof_need_a_limit(void **state) {
    (void)state;
    wf_problem *problem = NULL;
    assert_int_equal(wf_generate_tsp(10100, WF_LAYOUT_UNIFORM, 1, &problem, NULL), WF_OK);
    wf_options options = wf_options_default();
    options.exact = true;
    wf_plan *plan = NULL;
    wf_error error;
    assert_int_equal(wf_solve(problem, &options, &plan, &error), WF_ERR_INPUT);
    assert_non_null(strstr(error.message, "10000 stops"));
    options.iterations = 1;
    assert_int_equal(wf_solve(problem, &options, &plan, &error), WF_OK);
    wf_plan_free(plan);
    wf_problem_free(problem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_step_keeps_below_the_optimum_and_the_last_meets_it),
        cmocka_unit_test(exact_solves_match_dynamic_programming),
        cmocka_unit_test(larger_proofs_agree_with_each_other_and_with_the_search),
        cmocka_unit_test(cuts_hold_for_all_tours),
        cmocka_unit_test(petersen_graphs_are_told_apart),
        cmocka_unit_test(edges_follow_the_rounding_of_their_legs),
        cmocka_unit_test(a_very_negative_leg_does_not_blunt_a_proof),
        cmocka_unit_test(a_tooth_of_all_nodes_gives_no_cut),
        cmocka_unit_test(a_limit_leaves_the_best_tour_and_bound),
        cmocka_unit_test(too_many_stops_for_a_proof_need_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
