/* The few edges at each node that the local search may add. */
#ifndef WF_TOUR_CANDIDATES_H
#define WF_TOUR_CANDIDATES_H

#include "graph/neighbours.h"
#include "tour/tour.h"

enum { WF_MAX_CANDIDATES = 15, WF_ROW_SIZE = WF_MAX_CANDIDATES + 1 };

typedef struct {
    wf_cost cost; /* with both penalties; WF_NO_EDGE ends a row */
    int32_t node;
} wf_candidate;

/* What the engine knows of one graph. */
typedef struct {
    const wf_graph *graph;
    wf_neighbours neighbours;
    wf_edges edges; /* to the neighbours, to the hub, and along some tours */
    int32_t first_from_tours;
    wf_cost *penalties;
    wf_candidate *rows; /* cheapest first */
} wf_candidates;

/* Finds the sparse graph. The penalties start from the shape's, or from zero. */
bool wf_candidates_create(wf_candidates *candidates, const wf_graph *graph, wf_neighbourhood shape,
                          wf_budget *budget, wf_team *team, wf_arena *arena);

/* Adds a tour's edges to the sparse graph, which needs those of at least one. */
bool wf_candidates_add_tour(wf_candidates *candidates, const wf_tour *tour, wf_arena *scratch);

/* Improves the penalties by `steps` of ascent, then gives each node its `width` alpha-nearest
 * edges. Once the budget is over, the rows are not to be used. */
bool wf_choose_candidates(wf_candidates *candidates, int32_t steps, int32_t width,
                          wf_budget *budget, wf_arena *scratch);

static inline wf_candidate *wf_candidates_of(const wf_candidates *candidates, int32_t node) {
    return candidates->rows + (size_t)node * WF_ROW_SIZE;
}

static inline wf_cost wf_penalised_cost(const wf_candidates *candidates, int32_t a, int32_t b) {
    return wf_edge_cost(candidates->graph, a, b) + candidates->penalties[a] +
           candidates->penalties[b];
}

#endif
