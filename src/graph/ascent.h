/* Node penalties that make the minimum 1-tree resemble a tour (Held and Karp 1971). They change
 * every tour's length alike, so the shortest stays the shortest, while its edges stand out. */
#ifndef WF_GRAPH_ASCENT_H
#define WF_GRAPH_ASCENT_H

#include "base/budget.h"
#include "graph/graph.h"

#define WF_MOMENTUM 0.55
enum { WF_MOST_EXCESS = 3 };

/* A direction remembers its past, which damps the zigzag of plain subgradients. */
static inline double wf_steer(double direction, int32_t excess) {
    return WF_MOMENTUM * direction + (1 - WF_MOMENTUM) * WF_MIN(excess, WF_MOST_EXCESS);
}

/* Penalties on their way up. */
typedef struct {
    int32_t count;
    double *penalties;
    double *spacings; /* of each node: the unit of its strides */
    double *direction;
    int32_t *excess; /* of the last 1-tree: each node's degree less 2 */
} wf_climber;

bool wf_climber_create(wf_climber *climber, const wf_graph *graph, const wf_edges *edges,
                       const wf_cost *penalties, wf_arena *arena);

/* Raises the penalties of nodes with too many edges, and lowers those of the leaves. */
void wf_climb(wf_climber *climber, double stride);

/* Improves `penalties` by `steps` of subgradient ascent. `edges`, with the graph's fixed ones,
 * must contain a tour. */
bool wf_ascend(const wf_graph *graph, const wf_edges *edges, int32_t steps, wf_budget *budget,
               wf_arena *scratch, wf_cost *penalties);

#endif
