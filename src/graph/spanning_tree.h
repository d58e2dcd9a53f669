/* Minimum spanning trees of the complete graph, with no table of its edges. */
#ifndef WF_GRAPH_SPANNING_TREE_H
#define WF_GRAPH_SPANNING_TREE_H

#include "graph/kd_tree.h"

/* The tree spans every node but `left_out` and an undirected hub. It has all fixed edges between
 * those nodes, and no other edge at a node with two fixed ones. */
typedef struct {
    const wf_graph *graph;
    const wf_kd_tree *cells;  /* of the graph's points; NULL for a matrix */
    const wf_cost *penalties; /* of each node, added to its edges; may be NULL */
    int32_t left_out;         /* may be WF_NO_NODE */
} wf_spanning;

/* Lists the tree's edges that are not fixed, with their plain costs, in `out`, which has room for
 * one a node. Without penalties the tree is also least by the costs before they were scaled and
 * rounded. The list is cut short where the budget ends. */
bool wf_minimum_spanning_tree(const wf_spanning *task, wf_budget *budget, wf_arena *scratch,
                              wf_edges *out);

/* Its method for points. */
bool wf_span_points(const wf_spanning *task, wf_budget *budget, wf_arena *scratch, wf_edges *out);

static inline bool wf_is_spanned(const wf_spanning *task, int32_t node) {
    return node != WF_NO_NODE && node != task->left_out && node != wf_undirected_hub(task->graph);
}

static inline bool wf_takes_free_edges(const wf_spanning *task, int32_t node) {
    return wf_is_spanned(task, node) && wf_free_ends(task->graph, node) > 0;
}

#endif
