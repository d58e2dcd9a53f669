#include "graph/exact_one_tree.h"

static void attach_special(const wf_spanning *task, wf_edges *out) {
    const wf_graph *graph = task->graph;
    int32_t special = task->left_out;
    int32_t taken = WF_NO_NODE;
    for (int end = 0; end < wf_free_ends(graph, special); end++) {
        wf_cost least = INT64_MAX;
        wf_edge *lightest = &out->items[out->count++];
        for (int32_t node = 0; node < graph->count; node++) {
            if (node == taken || !wf_takes_free_edges(task, node) ||
                wf_is_fixed(graph, special, node))
                continue;
            wf_edge edge = {special, node, wf_edge_cost(graph, special, node)};
            if (wf_edge_weight(&edge, task->penalties) < least) {
                least = wf_edge_weight(&edge, task->penalties);
                *lightest = edge;
            }
        }
        taken = lightest->to;
    }
}

bool wf_exact_one_tree(const wf_graph *graph, const wf_kd_tree *cells, const wf_cost *penalties,
                       wf_budget *budget, wf_arena *scratch, wf_edges *out, wf_cost *bound) {
    wf_spanning task = {graph, cells, penalties, wf_special_node(graph)};
    *bound = -WF_NO_EDGE;
    if (!wf_minimum_spanning_tree(&task, budget, scratch, out))
        return false;
    if (wf_budget_over(budget))
        return true;
    attach_special(&task, out);
    *bound = 0;
    for (int32_t i = 0; i < out->count; i++)
        *bound += wf_edge_weight(&out->items[i], penalties);
    for (int32_t node = 0; node < graph->count; node++)
        *bound -= wf_free_ends(graph, node) * penalties[node];
    return true;
}
