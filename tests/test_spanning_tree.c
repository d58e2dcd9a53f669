/* Spanning trees weigh what a plain Prim's algorithm finds on the table of all edges. */
#include "graph/spanning_tree.h"

#include "base/union_find.h"
#include "oracles.h"
#include "solve/reduce.h"
#include "unlimited.h"

typedef long double weigh_fn(const void *context, int32_t a, int32_t b);

/* Of a minimum spanning forest. An edge of -INFINITY is taken first, and counts as free. */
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

static long double weigh_with_penalties(const void *context, int32_t a, int32_t b) {
    const wf_spanning *task = context;
    const wf_links *fixed = task->graph->fixed;
    if (is_left_out(task, a) || is_left_out(task, b))
        return INFINITY;
    if (wf_is_fixed(task->graph, a, b))
        return -INFINITY;
    if (fixed && !(wf_linked(&fixed[a], WF_NO_NODE) && wf_linked(&fixed[b], WF_NO_NODE)))
        return INFINITY;
    return (long double)(wf_any_edge_cost(task->graph, a, b) +
                         (task->penalties ? task->penalties[a] + task->penalties[b] : 0));
}

static const wf_cost *draw_penalties(trial *self, const wf_graph *graph, wf_arena *arena) {
    wf_cost *penalties = WF_NEW(arena, wf_cost, graph->count);
    double size =
        fmin(0x1p44, (double)wf_any_edge_cost(graph, 0, graph->count - 1)) * fraction(self);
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
            assert_int_equal(edge.cost, wf_any_edge_cost(graph, edge.from, edge.to));
            total += weigh_with_penalties(&task, edge.from, edge.to);
        }
        long double least = weight_by_prim(weigh_with_penalties, &task, graph->count);
        REQUIRE(&self, total == least, "the tree weighs %Lg, not %Lg", total, least);
        wf_arena_free(&with.arena);
        end_trial(&self);
    }
}

/* Links must be in order, close no cycle, be what `weigh` says, and add up to Prim's weight. */
static void require_least_tree(const trial *self, weigh_fn *weigh, const void *context,
                               wf_status status, const wf_link *tree) {
    int32_t *parents = self->witness;
    int32_t parts = self->count;
    wf_separate_all(parents, self->count);
    for (int32_t a = 0; a < self->count; a++)
        for (int32_t b = 0; b < a; b++)
            parts -= isfinite(weigh(context, a, b)) && wf_unite(parents, a, b);
    assert_int_equal(status, parts == 1 ? WF_OK : WF_ERR_INFEASIBLE);
    if (status != WF_OK)
        return;
    wf_separate_all(parents, self->count);
    long double total = 0;
    for (int32_t i = 0; i < self->count - 1; i++) {
        assert_true(wf_unite(parents, tree[i].from, tree[i].to));
        assert_true(tree[i].cost == weigh(context, tree[i].from, tree[i].to));
        assert_true(i == 0 || tree[i - 1].cost <= tree[i].cost);
        total += tree[i].cost;
    }
    long double least = weight_by_prim(weigh, context, self->count);
    /* TSPLIB's formula for the sphere has few digits between near stops. */
    bool coarse = self->problem && self->problem->metric == WF_METRIC_GEO;
    if (!(fabsl(total - least) <= slack(self, (double)least) * (coarse ? 100 : 1e-3)))
        fail_msg("seed %d: the tree weighs %.17Lg, not %.17Lg", self->seed, total, least);
}

static long double weigh_leg(const void *problem, int32_t a, int32_t b) {
    return wf_problem_cost(problem, a, b);
}

static void test_problems(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 400; seed++) {
        trial self = any_trial(seed, 1 + seed * 7 % (seed % 3 ? 11 : 250), false);
        wf_link *tree = test_calloc((size_t)self.count, sizeof *tree);
        wf_status status = wf_spanning_tree(self.problem, tree, NULL);
        if (self.symmetric)
            require_least_tree(&self, weigh_leg, self.problem, status, tree);
        else
            assert_int_equal(status, WF_ERR_INPUT);
        test_free(tree);
        end_trial(&self);
    }
}

enum { LINKS = 90 };

static long double weigh_links(const void *context, int32_t a, int32_t b) {
    const wf_link *links = context;
    double least = INFINITY;
    for (int32_t i = 0; i < LINKS; i++)
        if ((links[i].from == a && links[i].to == b) || (links[i].from == b && links[i].to == a))
            least = fmin(least, links[i].cost);
    return least;
}

static void test_lists_of_links(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 300; seed++) {
        trial self = begin_trial(seed, 1 + seed % 47);
        family kind = seed % FAMILIES == FORBIDDEN_LEGS ? WHOLE_COSTS : (family)(seed % FAMILIES);
        wf_link links[LINKS];
        wf_link tree[LINKS];
        for (int32_t i = 0; i < LINKS; i++) {
            links[i].from = below(&self, self.count);
            links[i].to = below(&self, self.count);
            links[i].cost = draw_cost(&self, kind, 0.5);
        }
        wf_status status = wf_graph_spanning_tree(links, LINKS, self.count, tree, NULL);
        require_least_tree(&self, weigh_links, links, status, tree);
        end_trial(&self);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_penalties_and_fixed_edges),
                                       cmocka_unit_test(test_problems),
                                       cmocka_unit_test(test_lists_of_links)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
