/* Random changes to a tour at one temperature (Metropolis et al. 1953). */
#ifndef WF_TOUR_METROPOLIS_H
#define WF_TOUR_METROPOLIS_H

#include "graph/neighbours.h"
#include "tour/job.h"

/* A tour as a ring of cities. A city is a node, or in a directed graph an entry and its exit. */
typedef struct {
    const wf_graph *graph;
    wf_neighbours neighbours;
    wf_random random;
    int32_t count;
    int32_t *order, *positions;
    int32_t turn; /* the city whose move is next */
    wf_cost length;

    int32_t *best_order;
    wf_cost best_length;
    int64_t moves, moves_at_best;
    int64_t judged, accepted; /* the moves that would have changed the tour, and those that did */
} wf_ring;

/* Starts from the job's tour. */
bool wf_ring_create(wf_ring *ring, wf_job *job);

/* Whether there is more than one way round. */
bool wf_ring_can_change(const wf_ring *ring);

/* The usual difference in cost between a city's legs to its near neighbours; 0 without any. */
double wf_ring_roughness(const wf_ring *ring);

/* `temperature` is in the graph's units. */
void wf_ring_try_moves(wf_ring *ring, int64_t moves, double temperature, wf_mutation mutation);

/* Makes the current tour the best where it is shorter, which moves do only now and then. */
void wf_ring_note_best(wf_ring *ring);

/* Writes the graph's nodes in the order of the current or the best tour. */
void wf_ring_list_nodes(const wf_ring *ring, bool best, int32_t *nodes);

#endif
