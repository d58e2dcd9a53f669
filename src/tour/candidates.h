/* The few edges at each node that the local search may add. */
#ifndef WF_TOUR_CANDIDATES_H
#define WF_TOUR_CANDIDATES_H

#include "graph/neighbours.h"
#include "tour/tour.h"

enum { WF_MAX_CANDIDATES = 12 };

typedef struct {
    wf_cost cost; /* with both penalties; WF_NO_EDGE fills up a row */
    int32_t node;
} wf_candidate;

/* What the engine knows of one graph. */
typedef struct {
    const wf_graph *graph;
    wf_neighbours neighbours;
    wf_edges edges; /* to the neighbours, to the hub, and along one tour */
    wf_cost *penalties;
    int32_t width;
    wf_candidate *rows; /* `width` for each node, cheapest first */
} wf_candidates;

/* Finds the sparse graph. `penalties` is kept and changed; NULL starts them at zero. */
bool wf_candidates_create(wf_candidates *candidates, const wf_graph *graph, wf_cost *penalties,
                          wf_budget *budget, wf_team *team, wf_arena *arena);

/* Adds a tour's edges and the hub's to the sparse graph, once, which makes it connected. */
void wf_candidates_add_tour(wf_candidates *candidates, const wf_tour *tour);

/* Improves the penalties by `steps` of ascent, then gives each node its `width` alpha-nearest
 * edges. */
bool wf_choose_candidates(wf_candidates *candidates, int32_t steps, int32_t width,
                          wf_budget *budget, wf_arena *scratch);

static inline wf_cost wf_penalised_cost(const wf_candidates *candidates, int32_t a, int32_t b) {
    return wf_edge_cost(candidates->graph, a, b) + candidates->penalties[a] +
           candidates->penalties[b];
}

#endif
