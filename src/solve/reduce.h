/* Turning any single-vehicle problem into a closed tour of an integer graph, and back. */
#ifndef WF_SOLVE_REDUCE_H
#define WF_SOLVE_REDUCE_H

#include "graph/graph.h"
#include "model/problem.h"

typedef struct {
    const wf_problem *problem;
    wf_graph graph;
    int32_t *nodes; /* of each stop, then of the hub: its (entry) node; WF_NO_NODE for a twin */
    int32_t *twins; /* of each stop: the next at the same place that has no node; may be NULL */
    bool whole;     /* costs are rounded, or are whole numbers as they stand */
    bool exact;     /* and the graph has them to the last digit */
    double scale, offset; /* a plan costs its tour's length / scale + offset */
} wf_reduction;

/* Fails where the fixed legs and ends contradict each other. */
wf_status wf_reduce(const wf_problem *problem, wf_arena *arena, wf_reduction *out, wf_error *error);

/* The same, but such that a proof always carries over. */
wf_status wf_reduce_for_proof(const wf_problem *problem, wf_arena *arena, wf_reduction *out,
                              wf_error *error);

/* Chooses the integer scale again, for a matrix whose entries above `most` are not needed. */
void wf_scale_costs(wf_reduction *reduction, double most);

/* Whether the legs of a short tour could have fewer than `units` each, because some entry
 * outweighs a whole tour. */
bool wf_scale_may_be_coarse(const wf_reduction *reduction, double units);

/* The longest tour that costs no more than `cost`, up to the rounding of its edges. */
wf_cost wf_length_of_cost(const wf_reduction *reduction, double cost);

/* What no plan costs less than, if no tour is shorter than `length`. */
double wf_cost_of_bound(const wf_reduction *reduction, wf_cost length);

/* Whether the graph's shortest tour is sure to be the problem's. */
bool wf_proof_carries_over(const wf_reduction *reduction);

/* Writes the nodes of a stop, or of the hub, and returns how many: none for a twin. */
int32_t wf_nodes_of_stop(const wf_reduction *reduction, int32_t stop, int32_t *nodes);

/* Writes every stop in visiting order, given the order of the graph's nodes. */
void wf_restore_stops(const wf_reduction *reduction, const int32_t *order, int32_t *stops);

#endif
