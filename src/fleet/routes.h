/* A set of routes in the least room: the form in which the engine's stages hand them on. */
#ifndef WF_FLEET_ROUTES_H
#define WF_FLEET_ROUTES_H

#include "fleet/network.h"

typedef struct {
    int32_t *nodes; /* each route's stops, and then WF_BACK */
    int32_t size;
    double cost;
    bool feasible;
} wf_routes;

/* None yet, with room for the routes of `count` nodes. */
static inline wf_routes wf_routes_create(int32_t count, wf_arena *arena) {
    return (wf_routes){.nodes = WF_NEW(arena, int32_t, 2 * (size_t)count), .cost = INFINITY};
}

static inline void wf_copy_routes(wf_routes *to, const wf_routes *from) {
    memcpy(to->nodes, from->nodes, (size_t)from->size * sizeof *to->nodes);
    *to = (wf_routes){to->nodes, from->size, from->cost, from->feasible};
}

/* Where the route that begins at `first` has its WF_BACK. */
static inline int32_t wf_route_end(const wf_routes *routes, int32_t first) {
    while (routes->nodes[first] != WF_BACK)
        first++;
    return first;
}

static inline int32_t wf_count_routes(const wf_routes *routes) {
    int32_t count = 0;
    for (int32_t i = 0; i < routes->size; i++)
        count += routes->nodes[i] == WF_BACK;
    return count;
}

static inline double wf_feasible_cost(const wf_routes *routes) {
    return routes->feasible ? routes->cost : INFINITY;
}

/* Routes that break a rule give way to any that come later. */
static inline bool wf_routes_beat(const wf_routes *routes, const wf_routes *rival) {
    return !rival->feasible || (routes->feasible && routes->cost < rival->cost);
}

/* One route's totals so far. */
typedef struct {
    int32_t last;
    double cost, load;
    wf_span span;
} wf_journey;

static inline wf_journey wf_set_out(const wf_network *network) {
    return (wf_journey){WF_OUT, .span = network->spans ? network->spans[WF_OUT] : (wf_span){0}};
}

wf_journey wf_drive_to(const wf_network *network, wf_journey route, int32_t node);

/* Whether a route keeps every rule, if it goes back now. */
bool wf_can_go_back(const wf_network *network, wf_journey route);

/* Whether the route that begins at `first` keeps every rule. */
bool wf_is_feasible(const wf_network *network, const wf_routes *routes, int32_t first);

/* Sets the cost of routes through the whole network, and whether they are feasible. */
void wf_assess_routes(const wf_network *network, wf_routes *routes);

#endif
