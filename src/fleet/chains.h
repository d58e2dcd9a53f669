/* The routes of a whole network as linked lists, for stages that change a few at a time. */
#ifndef WF_FLEET_CHAINS_H
#define WF_FLEET_CHAINS_H

#include "fleet/routes.h"

typedef struct {
    int32_t count;            /* of nodes */
    int32_t *next, *previous; /* of each stop; WF_BACK and WF_OUT at a route's ends */
    int32_t *route;           /* of each stop: its route's first, or WF_NO_NODE */
} wf_chains;

bool wf_chains_create(const wf_routes *routes, int32_t count, wf_arena *arena, wf_chains *out);

/* Lists the routes, but does not assess them. */
void wf_list_chains(const wf_chains *chains, wf_routes *out);

/* Writes nothing for the depot, so threads may link different routes at once. */
static inline void wf_chain(wf_chains *chains, int32_t from, int32_t to) {
    if (from != WF_OUT)
        chains->next[from] = to;
    if (to != WF_BACK)
        chains->previous[to] = from;
}

/* Tells a route's stops which is their first. */
static inline void wf_name_route(wf_chains *chains, int32_t first) {
    for (int32_t node = first; node != WF_BACK; node = chains->next[node])
        chains->route[node] = first;
}

#endif
