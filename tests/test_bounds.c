/* Lower bounds: never above an optimum that was found another way, and not far below it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "bare_job.h"
#include "exact/subsets.h"
#include "graph/exact_one_tree.h"
#include "oracles.h"
#include "solve/bound.h"
#include "tour/cycle_cover.h"

static void set_up(bench *self, const trial *problem) {
    set_up_with(self, problem, wf_reduce);
}

static trial trial_with_fixed_legs(int32_t seed, int32_t count, bool feasible) {
    trial self = any_trial(seed, count, feasible);
    if (seed % FAMILIES != FORBIDDEN_LEGS && below(&self, 2))
        fix_share(&self, 0.6 * fraction(&self));
    return self;
}

enum { MOST_NODES = 90 };

/* A fixed edge weighs less than any other, and a node with two of them takes no more. */
static wf_cost plain_weight(const wf_graph *graph, const wf_cost *penalties, int32_t a, int32_t b) {
    if (wf_is_fixed(graph, a, b))
        return -WF_NO_EDGE;
    if (!wf_free_ends(graph, a) || !wf_free_ends(graph, b))
        return 2 * WF_NO_EDGE;
    return wf_edge_cost(graph, a, b) + penalties[a] + penalties[b];
}

static int compare_costs(const void *a, const void *b) {
    return (*(const wf_cost *)a > *(const wf_cost *)b) -
           (*(const wf_cost *)a < *(const wf_cost *)b);
}

/* Prim's algorithm without the special node, which then takes its two lightest edges. */
static wf_cost plain_one_tree(const wf_graph *graph, const wf_cost *penalties) {
    int32_t special = wf_special_node(graph);
    wf_cost reach[MOST_NODES] = {0};
    wf_cost spokes[MOST_NODES] = {0};
    bool inside[MOST_NODES] = {false};
    wf_cost total = 0;
    for (int32_t node = 0; node < graph->count; node++) {
        inside[node] = node == special;
        reach[node] = node == (special == 0) ? -WF_NO_EDGE : INT64_MAX;
        spokes[node] = inside[node] ? INT64_MAX : plain_weight(graph, penalties, special, node);
        total -= wf_free_ends(graph, node) * penalties[node];
    }
    for (int32_t added = 1; added < graph->count; added++) {
        int32_t next = special;
        for (int32_t node = 0; node < graph->count; node++)
            next = !inside[node] && (next == special || reach[node] < reach[next]) ? node : next;
        inside[next] = true;
        total += reach[next] == -WF_NO_EDGE ? 0 : reach[next];
        for (int32_t node = 0; node < graph->count; node++)
            if (!inside[node])
                reach[node] = WF_MIN(reach[node], plain_weight(graph, penalties, next, node));
    }
    qsort(spokes, (size_t)graph->count, sizeof *spokes, compare_costs);
    for (int end = 0; end < 2; end++)
        total += spokes[end] == -WF_NO_EDGE ? 0 : spokes[end];
    return total;
}

/* Penalties range from a fraction of an edge to the most that is allowed. */
static void exact_one_trees_agree_with_prim(void **state) {
    (void)state;
    int32_t compared = 0;
    for (int32_t seed = 0; seed < 30 * FAMILIES; seed++) {
        trial problem = trial_with_fixed_legs(seed, 8 + seed % 37, true);
        bench self;
        set_up(&self, &problem);
        const wf_graph *graph = self.job.graph;
        double widest = (double)graph->forbidden / graph->count / (1 + below(&problem, 30));
        if (below(&problem, 8) == 0 || widest > (double)wf_most_penalty(graph))
            widest = (double)wf_most_penalty(graph);
        wf_cost penalties[MOST_NODES] = {0};
        for (int32_t node = 0; node < graph->count; node++)
            penalties[node] = (wf_cost)(widest * (2 * fraction(&problem) - 1));
        wf_edge items[MOST_NODES];
        wf_edges edges = {.items = items};
        wf_cost bound = 0;
        if (wf_free_edge_count(graph) >= 3) {
            const wf_kd_tree *cells =
                graph->points ? wf_kd_tree_create(graph, self.job.budget, NULL, self.job.arena)
                              : NULL;
            assert_true(wf_exact_one_tree(graph, cells, penalties, self.job.budget, self.job.arena,
                                          &edges, &bound));
            assert_int_equal(edges.count, wf_free_edge_count(graph));
            REQUIRE(&problem, bound == plain_one_tree(graph, penalties), "the trees differ");
            compared++;
        }
        tear_down(&self, &problem);
    }
    assert_true(compared > 20 * FAMILIES);
}

/* No tolerance here: the bound itself must allow for floating point. The one exception is that a
 * sum of tenths, as the oracle has it, may fall just short of the tenths that it stands for. */
static void require_valid(const trial *self, double bound, double optimum) {
    double tenths = self->problem->rounding == WF_ROUND_TRUNCATE1 ? 1e-9 : 0;
    REQUIRE(self, bound <= optimum + tenths, "the bound %.17g is above %.17g", bound, optimum);
}

/* Such small problems are usually left to dynamic programming, so the bound is called by itself. */
static void bounds_never_exceed_the_optimum(void **state) {
    (void)state;
    int32_t close = 0;
    int32_t count = 48 * FAMILIES;
    for (int32_t seed = 0; seed < count; seed++) {
        trial problem = trial_with_fixed_legs(seed, 3 + seed / FAMILIES % 8, false);
        if (problem.problem->metric < WF_METRIC_GEO) {
            double factor = pow(10, 3 * (below(&problem, 3) ? 0 : below(&problem, 9) - 3));
            for (int32_t i = 0; i < problem.count * problem.problem->dimensions; i++)
                problem.problem->coordinates[i] *= factor;
        }
        bench self;
        set_up(&self, &problem);
        wf_bounding bounding = wf_plan_bound(&self.job, false);
        assert_true(wf_find_bound(&bounding, NULL));
        double optimum = optimum_by_subsets(&problem);
        double bound = self.job.bound < self.job.graph->forbidden
                           ? wf_cost_of_bound(&self.reduction, self.job.bound)
                           : INFINITY;
        require_valid(&problem, bound, optimum);
        close += bound >= optimum - 0.02 * fabs(optimum) || bound == optimum;
        if (seed % FAMILIES == WHOLE_COSTS && problem.problem->rounding == WF_ROUND_NONE)
            assert_true(bound == floor(bound));
        tear_down(&self, &problem);
    }
    assert_true(close > 0.7 * count);
}

/* Five stops lie around nine at one place. Rounded, they are 0 from there and 1 from each other, so
 * the best plan returns there between them, which the few nodes of one place do not allow. */
static void bounds_allow_for_rounded_twins(void **state) {
    (void)state;
    trial problem = begin_trial(0, 14);
    make_points(&problem, ONE_PLACE, WF_METRIC_EUCLIDEAN, 2);
    double *xy = problem.problem->coordinates;
    for (int32_t arm = 0; arm < 5; arm++) {
        xy[2 * (9 + arm)] += 0.49 * cos(2 * M_PI * arm / 5);
        xy[2 * (9 + arm) + 1] += 0.49 * sin(2 * M_PI * arm / 5);
    }
    assert_int_equal(wf_problem_set_rounding(problem.problem, WF_ROUND_NEAREST, NULL), WF_OK);
    wf_options options = options_for(&problem, 1000);
    wf_summary summary = summary_of(&problem, &options);
    assert_true(optimum_by_subsets(&problem) == 0 && summary.cost > 0);
    assert_true(summary.bound == 0);
    end_trial(&problem);
}

static wf_cost cheapest_cover(const wf_graph *graph, int32_t exit, unsigned taken) {
    wf_cost least = exit > graph->count ? 0 : WF_NO_EDGE;
    for (int32_t entry = 0; exit < graph->count && entry < graph->count; entry += 2) {
        wf_cost cost = wf_edge_cost(graph, exit, entry);
        if (!(taken >> entry & 1) && cost < graph->forbidden) {
            wf_cost rest = cheapest_cover(graph, exit + 2, taken | 1U << entry);
            least = WF_MIN(least, cost + rest);
        }
    }
    return least;
}

/* The duals are found in floating point, yet their bound is the cheapest cover to the last unit. */
static void cycle_covers_agree_with_brute_force(void **state) {
    (void)state;
    int32_t stuck = 0;
    for (int32_t seed = 0; seed < 300; seed++) {
        trial problem = begin_trial(seed, 7);
        family kind = (family)(WHOLE_COSTS + seed % (FAMILIES - WHOLE_COSTS));
        double *costs = draw_costs(&problem, kind, fraction(&problem));
        costs[1] = costs[problem.count] == INFINITY ? 1 : INFINITY;
        adopt_costs(&problem, costs, false);
        bench self;
        set_up(&self, &problem);
        wf_cycle_cover cover;
        assert_true(wf_find_cycle_cover(&self.job, &cover));
        wf_cost cheapest = cheapest_cover(self.job.graph, 1, 0);
        assert_int_equal(self.job.bound, WF_MIN(cheapest, self.job.graph->forbidden));
        assert_int_equal(cover.successors == NULL, cheapest == WF_NO_EDGE);
        stuck += cheapest == WF_NO_EDGE;
        tear_down(&self, &problem);
    }
    assert_true(stuck > 0);
}

/* The plan's cost is no less than the optimum, and a search leaves it about there. */
static void every_answer_has_a_bound(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 4 * FAMILIES; seed++) {
        trial problem = trial_with_fixed_legs(seed, 30 + seed, true);
        wf_options options = options_for(&problem, 300);
        wf_summary searched = summary_of(&problem, &options);
        REQUIRE(&problem, !isnan(searched.bound), "the search has no bound");
        wf_request request = {.options = &options, .bound = NAN};
        wf_budget_begin(&request.budget, &options);
        assert_int_equal(wf_bound_problem(&request, problem.problem, NULL), WF_OK);
        require_valid(&problem, request.bound, searched.cost);
        wf_arena_free(&request.arena);
        end_trial(&problem);
    }
}

/* The relaxation is within about 1% on such inputs. Tight clusters are the test of the ascent: with
 * a penalty for each node alone, it ends 10% short and more. */
static void bounds_are_close(void **state) {
    (void)state;
    static const family KINDS[] = {UNIFORM, CLUSTERS, OUTLIER, DECIMAL_COSTS};
    for (int32_t seed = 0; seed < 8; seed++) {
        trial problem = begin_trial(seed, 300);
        family kind = KINDS[seed % 4];
        if (kind < WHOLE_COSTS)
            make_points(&problem, kind, seed < 4 ? WF_METRIC_EUCLIDEAN : WF_METRIC_GREAT_CIRCLE, 2);
        else
            adopt_costs(&problem, draw_costs(&problem, kind, 0), seed < 4);
        set_shape(&problem, (shape)below(&problem, SHAPES));
        wf_options options = options_for(&problem, 1500);
        wf_summary summary = summary_of(&problem, &options);
        REQUIRE(&problem, summary.cost <= 1.02 * summary.bound, "%g for a bound of %g",
                summary.cost, summary.bound);
        end_trial(&problem);
    }
}

/* Climbing costs extra, so a cluster on a hill is far dearer to enter than to leave. The assignment
 * relaxation stays within the clusters, and knows nothing of that. */
static void directed_bounds_are_close_among_hills(void **state) {
    (void)state;
    enum { STOPS = 60 };
    trial problem = begin_trial(3, STOPS);
    double at[STOPS][2];
    for (int32_t i = 0; i < 2 * STOPS; i++)
        at[i / 2][i % 2] = draw_coordinate(&problem, CLUSTERS, i / 2, i % 2);
    double *costs = draw_costs(&problem, DECIMAL_COSTS, 0);
    for (int32_t from = 0; from < STOPS; from++)
        for (int32_t to = 0; to < STOPS; to++) {
            double distance = hypot(at[from][0] - at[to][0], at[from][1] - at[to][1]);
            double *cost = &costs[from * STOPS + to];
            *cost = distance * (1 + *cost / 50) + 30 * fmax(to % 5 - from % 5, 0);
        }
    adopt_costs(&problem, costs, false);
    wf_options options = options_for(&problem, 500);
    wf_summary summary = summary_of(&problem, &options);
    REQUIRE(&problem, summary.cost <= 1.02 * summary.bound, "%g for a bound of %g", summary.cost,
            summary.bound);
    end_trial(&problem);
}

static void bounds_keep_to_the_budget(void **state) {
    (void)state;
    trial problem = begin_trial(1, 1000);
    make_points(&problem, UNIFORM, WF_METRIC_EUCLIDEAN, 2);
    wf_options options = options_for(&problem, 20);
    assert_true(isnan(summary_of(&problem, &options).bound)); /* a tree is more than a tenth */
    options.iterations = 600;
    wf_summary first = summary_of(&problem, &options);
    assert_true(first.bound > 0.97 * first.cost && first.iterations == 600);
    assert_true(summary_of(&problem, &options).bound == first.bound);
    options.target = 1.02 * first.cost;
    assert_true(isnan(summary_of(&problem, &options).bound)); /* it would delay the answer */
    options.target = 0.9 * first.cost;
    wf_summary missed = summary_of(&problem, &options);
    assert_true(missed.bound > 0.97 * first.cost && missed.cost == first.cost);
    options = options_for(&problem, 0);
    options.method = WF_METHOD_GREEDY;
    double quick = summary_of(&problem, &options).bound;
    assert_true(quick > 0.85 * first.cost && quick < first.cost);
    end_trial(&problem);
}

/* The only short tour of points on a circle is a 1-tree, and the search ends on meeting it. */
static void a_tight_bound_ends_the_search(void **state) {
    (void)state;
    trial problem = begin_trial(2, 200);
    make_points(&problem, ONE_PLACE, WF_METRIC_EUCLIDEAN, 2);
    for (int32_t stop = 0; stop < problem.count; stop++) {
        double angle = 2 * M_PI * (stop + 0.5 * fraction(&problem)) / problem.count;
        problem.problem->coordinates[2 * stop] = cos(angle);
        problem.problem->coordinates[2 * stop + 1] = sin(angle);
    }
    wf_options options = options_for(&problem, 100000);
    wf_summary summary = summary_of(&problem, &options);
    assert_int_equal(summary.stop, WF_STOP_OPTIMAL);
    assert_true(summary.iterations < 100);
    end_trial(&problem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_one_trees_agree_with_prim),
        cmocka_unit_test(bounds_never_exceed_the_optimum),
        cmocka_unit_test(bounds_allow_for_rounded_twins),
        cmocka_unit_test(cycle_covers_agree_with_brute_force),
        cmocka_unit_test(every_answer_has_a_bound),
        cmocka_unit_test(bounds_are_close),
        cmocka_unit_test(directed_bounds_are_close_among_hills),
        cmocka_unit_test(bounds_keep_to_the_budget),
        cmocka_unit_test(a_tight_bound_ends_the_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
