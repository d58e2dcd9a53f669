/* Minimum 1-trees of a sparse graph: a spanning tree of all nodes but one, and that node's two
 * lightest edges (Held and Karp 1971). Every tour is one. Fixed edges are always taken. */
#ifndef WF_GRAPH_ONE_TREE_H
#define WF_GRAPH_ONE_TREE_H

#include "graph/graph.h"

typedef struct wf_one_tree wf_one_tree;

/* `edges`, with the graph's fixed ones, must contain a 1-tree, and none twice. `special` is the
 * node outside the spanning tree. NULL without memory. */
wf_one_tree *wf_one_tree_create(const wf_graph *graph, const wf_edges *edges, int32_t special,
                                wf_arena *arena);

/* Weighs each edge with the penalties of its ends. Writes each node's degree less 2, and returns
 * a bound on the sparse graph's tours, exact to about eight digits. */
double wf_minimum_one_tree(wf_one_tree *tree, const double *penalties, int32_t *excess);

#endif
