/* Ordering points along a Hilbert curve, so that neighbours in space are neighbours in memory. */
#ifndef WF_GRAPH_HILBERT_H
#define WF_GRAPH_HILBERT_H

#include "graph/graph.h"

/* Writes the points' numbers to `order`. Equal points end up next to each other. */
bool wf_hilbert_order(const wf_point *points, int32_t count, int32_t *order, wf_arena *scratch);

#endif
