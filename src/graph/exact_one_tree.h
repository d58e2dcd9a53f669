/* Minimum 1-trees of the complete graph, in integers. Every tour is a 1-tree, and penalties add the
 * same to every tour, so any penalties give a lower bound (Held and Karp 1970). */
#ifndef WF_GRAPH_EXACT_ONE_TREE_H
#define WF_GRAPH_EXACT_ONE_TREE_H

#include "graph/spanning_tree.h"

/* The node outside the spanning tree. */
static inline int32_t wf_special_node(const wf_graph *graph) {
    return graph->hub == WF_NO_NODE ? 0 : graph->hub;
}

/* While every penalty is within this of zero, no sum overflows, and an edge between points has a
 * weight that is exact as a double. */
static inline wf_cost wf_most_penalty(const wf_graph *graph) {
    wf_cost most = WF_NO_EDGE / 4 / (graph->count + 4);
    return graph->points ? WF_MIN(most, (wf_cost)1 << 51) : most;
}

/* Lists the tree's edges that are not fixed in `out`, which has room for one a node, with those of
 * the special node last. `cells` hold the graph's points, if it has any, and a tour must have three
 * free edges. The bound is -WF_NO_EDGE where the budget ends first. */
bool wf_exact_one_tree(const wf_graph *graph, const wf_kd_tree *cells, const wf_cost *penalties,
                       wf_budget *budget, wf_arena *scratch, wf_edges *out, wf_cost *bound);

#endif
