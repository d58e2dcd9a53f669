/* Alpha-nearness (Helsgaun 2000): how much longer the minimum spanning tree gets where it must
 * contain an edge. It foretells the edges of a shortest tour far better than cost does. */
#ifndef WF_GRAPH_ALPHA_H
#define WF_GRAPH_ALPHA_H

#include "graph/graph.h"

/* Writes the edges' numbers to `order`, by rising alpha under the penalties and then by weight. */
bool wf_order_by_alpha(const wf_graph *graph, const wf_edges *edges, const wf_cost *penalties,
                       wf_arena *scratch, wf_keyed *order);

#endif
