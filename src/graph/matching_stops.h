/* Minimum-weight perfect matching of a problem's stops, every pair of which is an edge. */
#ifndef WF_GRAPH_MATCHING_STOPS_H
#define WF_GRAPH_MATCHING_STOPS_H

#include "base/budget.h"
#include "base/parallel.h"
#include "graph/graph.h"
#include "model/problem.h"

typedef struct {
    const wf_problem *problem; /* with symmetric costs */
    const wf_graph *graph;     /* its nodes are the stops to match; it has no hub */
    int32_t spare;             /* how many of them stay single, whichever cost the most */
} wf_pairing;

static inline double wf_pair_cost(const wf_pairing *task, int32_t a, int32_t b) {
    return wf_problem_cost(task->problem, task->graph->sites[a] / 2, task->graph->sites[b] / 2);
}

/* Writes each node's partner, or WF_NO_NODE, unless the budget ends first. A forbidden leg is
 * taken only where every matching has one. */
bool wf_match_stops(const wf_pairing *task, wf_budget *budget, wf_team *team, wf_arena *scratch,
                    int32_t *mates, bool *finished);

#endif
