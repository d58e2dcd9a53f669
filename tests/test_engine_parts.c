/* The engine's building blocks, each against a plain slow version. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/select.h"
#include "graph/one_tree.h"
#include "solve/reduce.h"
#include "tour/kick.h"
#include "tour/polish.h"

typedef struct {
    wf_options options;
    wf_budget budget;
    wf_arena arena;
    wf_problem *problem;
    wf_reduction reduction;
    wf_job job;
} bench;

/* Points on a coarse grid, so that distances tie, with the nodes' own order as the tour. */
static void set_up(bench *self, int32_t count, uint64_t seed) {
    *self = (bench){.options = wf_options_default()};
    wf_budget_begin(&self->budget, &self->options);
    wf_random random = wf_random_seeded(seed);
    double *xy = WF_NEW(&self->arena, double, 2 * count);
    for (int32_t i = 0; i < 2 * count; i++)
        xy[i] = wf_random_below(&random, 100);
    assert_int_equal(wf_problem_from_points(xy, count, &self->problem, NULL), WF_OK);
    assert_int_equal(wf_reduce(self->problem, &self->arena, &self->reduction, NULL), WF_OK);
    const wf_graph *graph = &self->reduction.graph;
    self->job =
        (wf_job){.graph = graph, .budget = &self->budget, .arena = &self->arena, .random = random};
    assert_true(wf_tour_create(&self->job.best, graph->count, &self->arena));
    for (int32_t node = 0; node < graph->count; node++)
        self->job.best.order[node] = node;
    wf_tour_follow_order(&self->job.best, graph);
}

static void tear_down(bench *self) {
    wf_problem_free(self->problem);
    wf_arena_free(&self->arena);
}

static int compare_keyed(const void *a, const void *b) {
    wf_keyed left = *(const wf_keyed *)a;
    wf_keyed right = *(const wf_keyed *)b;
    return (left > right) - (left < right);
}

/* With rising indices, a stable sort by key orders whole words, as qsort does. */
static void sorting_and_selecting_agree_with_qsort(void **state) {
    (void)state;
    wf_random random = wf_random_seeded(1);
    for (int32_t count = 1; count < 600; count += 7) {
        wf_keyed sorted[600];
        wf_keyed selected[600];
        wf_keyed expected[600];
        wf_keyed spare[600];
        for (int32_t i = 0; i < count; i++)
            sorted[i] = selected[i] = expected[i] =
                wf_float_key((float)(wf_random_below(&random, 200) - 100) / 7, i);
        qsort(expected, (size_t)count, sizeof *expected, compare_keyed);
        wf_sort(sorted, spare, count);
        assert_memory_equal(sorted, expected, (size_t)count * sizeof *sorted);
        int32_t rank = wf_random_below(&random, count);
        wf_select(selected, count, rank);
        for (int32_t i = 0; i < count; i++)
            assert_int_equal(selected[i] < expected[rank], i < rank);
    }
}

/* The neighbour in each slot has at most that many nodes nearer than it. */
static void neighbours_are_the_nearest(void **state) {
    (void)state;
    bench self;
    set_up(&self, 700, 2);
    const wf_graph *graph = self.job.graph;
    wf_neighbours neighbours;
    wf_neighbourhood shape = {.nearest = 9};
    assert_true(wf_find_neighbours(graph, shape, &self.budget, NULL, &self.arena, &neighbours));
    for (int32_t node = 0; node < graph->count; node++)
        for (int32_t slot = 0; slot < shape.nearest; slot++) {
            int32_t neighbour = wf_neighbours_of(&neighbours, node)[slot];
            int32_t nearer = 0;
            for (int32_t other = 0; other < graph->count; other++)
                nearer += other != node &&
                          wf_edge_cost(graph, node, other) < wf_edge_cost(graph, node, neighbour);
            assert_int_not_equal(neighbour, node);
            assert_in_range(nearer, 0, slot);
        }
    tear_down(&self);
}

enum { TREE_NODES = 60 };

/* Prim's algorithm without node 0, which then takes its two lightest edges. */
static double plain_one_tree(const wf_graph *graph, const double *penalties) {
    double reach[TREE_NODES];
    double lightest[2] = {INFINITY, INFINITY};
    double total = 0;
    bool inside[TREE_NODES] = {true};
    for (int32_t node = 0; node < TREE_NODES; node++)
        reach[node] = node == 1 ? 0 : INFINITY;
    for (int32_t added = 1; added < graph->count; added++) {
        int32_t next = 0;
        for (int32_t node = 1; node < graph->count; node++)
            next = !inside[node] && reach[node] < reach[next] ? node : next;
        inside[next] = true;
        total += reach[next] - 2 * penalties[next];
        for (int32_t node = 0; node < graph->count; node++) {
            double weight =
                (double)wf_edge_cost(graph, next, node) + penalties[next] + penalties[node];
            if (node > 0) {
                reach[node] = fmin(reach[node], weight);
            } else {
                lightest[1] = fmin(lightest[1], fmax(lightest[0], weight));
                lightest[0] = fmin(lightest[0], weight);
            }
        }
    }
    return total + lightest[0] + lightest[1] - 2 * penalties[0];
}

static void one_trees_agree_with_prim(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        bench self;
        set_up(&self, TREE_NODES, seed);
        const wf_graph *graph = self.job.graph;
        wf_edges edges = {.items = WF_NEW(&self.arena, wf_edge, TREE_NODES * TREE_NODES)};
        double penalties[TREE_NODES] = {0};
        for (int32_t a = 0; a < graph->count; a++) {
            penalties[a] = (wf_random_unit(&self.job.random) - 0.5) * 20 * self.reduction.scale;
            for (int32_t b = 0; b < a; b++)
                edges.items[edges.count++] = (wf_edge){a, b, wf_edge_cost(graph, a, b)};
        }
        int32_t excess[TREE_NODES];
        wf_one_tree *tree = wf_one_tree_create(graph, &edges, 0, &self.arena);
        double bound = wf_minimum_one_tree(tree, penalties, excess);
        assert_true(fabs(bound / plain_one_tree(graph, penalties) - 1) < 1e-9);
        tear_down(&self);
    }
}

/* Links, order, positions and length are kept by increments, and must equal a recount. */
static void kicks_keep_a_tour_consistent(void **state) {
    (void)state;
    bench self;
    set_up(&self, 150, 3);
    wf_job *job = &self.job;
    wf_candidates candidates;
    wf_local_search search;
    wf_tour recount;
    assert_true(wf_survey(job, WF_EFFORT_QUICK, NULL, &candidates));
    assert_true(wf_polish(job, WF_EFFORT_QUICK, &candidates));
    assert_true(wf_local_search_create(&search, &candidates, &self.budget, &self.arena));
    assert_true(wf_tour_create(&recount, job->graph->count, &self.arena));
    wf_search_tour(&search, &job->best, (wf_reach){WF_MAX_K, WF_MAX_BREADTH});
    for (int32_t centre = 0; centre < job->graph->count; centre++) {
        wf_kick(&search, centre, &job->random);
        wf_tour_copy(&recount, &job->best);
        wf_tour_follow_order(&recount, job->graph);
        assert_int_equal(job->best.length, recount.length);
        for (int32_t node = 0; node < recount.count; node++) {
            assert_int_equal(job->best.order[job->best.positions[node]], node);
            assert_true(wf_linked(&job->best.links[node], recount.links[node].to[0]));
            assert_true(wf_linked(&job->best.links[node], recount.links[node].to[1]));
        }
    }
    tear_down(&self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorting_and_selecting_agree_with_qsort),
        cmocka_unit_test(neighbours_are_the_nearest),
        cmocka_unit_test(one_trees_agree_with_prim),
        cmocka_unit_test(kicks_keep_a_tour_consistent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
