/* A vehicle problem as the fleet engine sees it, in memory linear in its stops.
 *
 * The depot is two nodes, one to leave and one to come back to, so that an open route is one that
 * comes back for nothing. Stops follow along a Hilbert curve. */
#ifndef WF_FLEET_NETWORK_H
#define WF_FLEET_NETWORK_H

#include "fleet/span.h"
#include "graph/neighbours.h"
#include "model/problem.h"

enum { WF_OUT, WF_BACK, WF_FIRST_STOP };

typedef struct {
    double capacity, max_duration;
    float forbidden; /* the cost of a forbidden leg: more than any plan without one */
    bool timed;      /* time can rule a route out */
    bool symmetric;  /* between stops, in cost */
    bool metric;     /* a detour is hardly ever a saving */
} wf_rules;

typedef struct {
    const wf_problem *problem;
    wf_rules rules;
    int32_t count;    /* of nodes */
    int32_t vehicles; /* never more than the stops */
    int32_t *stops;   /* of each node */
    double *demands;  /* in units that add up exactly */
    double load;      /* of all stops */
    wf_span *spans;   /* NULL unless timed */
    float *spacings;  /* a weight, about 1, that grows with the distance between stops there */
    wf_graph graph;   /* has the nodes' points, unless costs come from a matrix */
    wf_neighbours neighbours;
    double longest_trip; /* no rule tells a longer one from this, so none is given a longer time */
    double cost_of_time; /* of a unit of it, on a short trip */
    double scale, least; /* a leg to a stop costs (the problem's cost - least) * scale */
} wf_network;

typedef struct {
    float cost;
    double time;
} wf_trip;

bool wf_network_create(const wf_problem *problem, wf_budget *budget, wf_team *team, wf_arena *arena,
                       wf_network *out);

/* The trips from `node` to each of `others`. `times` may be NULL. */
void wf_trips_from(const wf_network *network, int32_t node, const int32_t *others, int32_t count,
                   float *costs, double *times);

static inline wf_trip wf_trip_between(const wf_network *network, int32_t from, int32_t to) {
    wf_trip trip = {0};
    wf_trips_from(network, from, &to, 1, &trip.cost, network->rules.timed ? &trip.time : NULL);
    return trip;
}

/* For each of `nodes`, the places in that list of its nearest others. */
bool wf_neighbours_among(const wf_network *network, const int32_t *nodes, int32_t count,
                         wf_budget *budget, wf_team *team, wf_arena *arena, wf_neighbours *out);

/* What a plan of this cost in the network costs in the problem. */
static inline double wf_problem_cost_of(const wf_network *network, double cost) {
    return cost / network->scale + network->least * (network->count - WF_FIRST_STOP);
}

#endif
