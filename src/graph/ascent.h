/* Node penalties that make the minimum 1-tree resemble a tour (Held and Karp 1971). They change
 * every tour's length alike, so the shortest stays the shortest, while its edges stand out. */
#ifndef WF_GRAPH_ASCENT_H
#define WF_GRAPH_ASCENT_H

#include "base/budget.h"
#include "graph/graph.h"

/* Improves `penalties` by `steps` of subgradient ascent. `edges`, with the graph's fixed ones,
 * must contain a tour. */
bool wf_ascend(const wf_graph *graph, const wf_edges *edges, int32_t steps, wf_budget *budget,
               wf_arena *scratch, wf_cost *penalties);

#endif
