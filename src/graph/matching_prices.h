/* Finding the pairs of stops that violate the duals of a sparse graph's matching. Where there are
 * none, the matching is least among all pairs (Derigs and Metz 1991). */
#ifndef WF_GRAPH_MATCHING_PRICES_H
#define WF_GRAPH_MATCHING_PRICES_H

#include "graph/blossoms.h"
#include "graph/kd_tree.h"
#include "graph/matching_stops.h"

/* Writes for each node the other end of one of its most violated edges, or WF_NO_NODE; nothing of
 * use where the budget ends. `cells` is NULL for a matrix. */
bool wf_price_pairs(const wf_pairing *task, const wf_kd_tree *cells, const wf_blossoms *nest,
                    wf_budget *budget, wf_arena *scratch, int32_t *rivals);

#endif
