/* Spanning trees weigh what a plain Prim's algorithm finds on the table of all edges. */
#include "graph/spanning_tree.h"

#include "base/union_find.h"
#include "oracles.h"
#include "solve/reduce.h"
#include "unlimited.h"

typedef long double weigh_fn(const void *context, int32_t a, int32_t b);

/* The weights of a minimum spanning forest's edges, which are the same in all of them. */
static long double weight_by_prim(weigh_fn *weigh, const void *context, int32_t count) {
    long double *nearest = test_calloc((size_t)count, sizeof *nearest);
    bool *joined = test_calloc((size_t)count, sizeof *joined);
    for (int32_t node = 0; node < count; node++)
        nearest[node] = INFINITY;
    long double total = 0;
    for (int32_t node = 0, next = -1; node >= 0; node = next, next = -1) {
        joined[node] = true;
        total += isfinite(nearest[node]) ? nearest[node] : 0;
        for (int32_t other = 0; other < count; other++) {
            if (joined[other])
                continue;
            nearest[other] = fminl(nearest[other], weigh(context, node, other));
            next = next < 0 || nearest[other] < nearest[next] ? other : next;
        }
    }
    test_free(nearest);
    test_free(joined);
    return total;
}

static bool is_left_out(const wf_spanning *task, int32_t node) {
    const wf_graph *graph = task->graph;
    return node == task->left_out || (node == graph->hub && graph->space != WF_SPACE_DIRECTED);
}

/* A fixed edge is taken before all others, but then counts as free: see weight_by_prim. */
static long double weigh_with_penalties(const void *context, int32_t a, int32_t b) {
    const wf_spanning *task = context;
    const wf_links *fixed = task->graph->fixed;
    if (is_left_out(task, a) || is_left_out(task, b))
        return INFINITY;
    if (wf_is_fixed(task->graph, a, b))
        return -INFINITY;
    if (fixed && !(wf_linked(&fixed[a], WF_NO_NODE) && wf_linked(&fixed[b], WF_NO_NODE)))
        return INFINITY;
    return (long double)(wf_edge_cost(task->graph, a, b) +
                         (task->penalties ? task->penalties[a] + task->penalties[b] : 0));
}

static const wf_cost *draw_penalties(trial *self, const wf_graph *graph, wf_arena *arena) {
    wf_cost *penalties = WF_NEW(arena, wf_cost, graph->count);
    double size = fmin(0x1p44, (double)wf_edge_cost(graph, 0, graph->count - 1)) * fraction(self);
    for (int32_t node = 0; node < graph->count; node++)
        penalties[node] = (wf_cost)(size * (fraction(self) - 0.5));
    return penalties;
}

static void test_penalties_and_fixed_edges(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 400; seed++) {
        trial self = any_trial(seed, 4 + seed * 7 % 150, true);
        fix_share(&self, below(&self, 2) * fraction(&self) / 2);
        means with;
        begin_means(&with);
        wf_reduction reduction;
        assert_int_equal(wf_reduce(self.problem, &with.arena, &reduction, NULL), WF_OK);
        const wf_graph *graph = &reduction.graph;
        wf_spanning task = {
            graph, graph->points ? wf_kd_tree_create(graph, &with.budget, NULL, &with.arena) : NULL,
            below(&self, 4) ? draw_penalties(&self, graph, &with.arena) : NULL,
            below(&self, 2) ? below(&self, graph->count) : WF_NO_NODE};
        wf_edges tree = {WF_NEW(&with.arena, wf_edge, graph->count), 0};
        assert_true(wf_minimum_spanning_tree(&task, &with.budget, &with.arena, &tree));

        int32_t *parents = WF_NEW(&with.arena, int32_t, graph->count);
        wf_separate_all(parents, graph->count);
        long double total = 0;
        for (int32_t i = 0; i < tree.count; i++) {
            wf_edge edge = tree.items[i];
            assert_true(wf_unite(parents, edge.from, edge.to));
            assert_int_equal(edge.cost, wf_edge_cost(graph, edge.from, edge.to));
            total += weigh_with_penalties(&task, edge.from, edge.to);
        }
        long double least = weight_by_prim(weigh_with_penalties, &task, graph->count);
        REQUIRE(&self, total == least, "the tree weighs %Lg, not %Lg", total, least);
        wf_arena_free(&with.arena);
        end_trial(&self);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_penalties_and_fixed_edges)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
