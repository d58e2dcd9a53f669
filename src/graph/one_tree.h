/* Minimum 1-trees of a sparse graph, and the node penalties that make them resemble tours
 * (Held and Karp 1971). Penalties change every tour's length alike, so the shortest stays the
 * shortest, while its edges stand out from the rest. */
#ifndef WF_GRAPH_ONE_TREE_H
#define WF_GRAPH_ONE_TREE_H

#include "base/budget.h"
#include "graph/graph.h"

/* Improves `penalties` by `steps` of subgradient ascent. `edges`, with the graph's fixed ones,
 * must contain a tour. */
bool wf_ascend(const wf_graph *graph, const wf_edges *edges, int32_t steps, wf_budget *budget,
               wf_arena *scratch, wf_cost *penalties);

/* For each edge, how much longer the minimum spanning tree gets where it must contain that
 * edge: Helsgaun's (2000) alpha-nearness. */
bool wf_alpha_nearness(const wf_graph *graph, const wf_edges *edges, const wf_cost *penalties,
                       wf_arena *scratch, float *alphas);

#endif
