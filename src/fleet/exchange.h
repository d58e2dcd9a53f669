/* Crossover by the exchange of routes (after Nagata and Kobayashi 2010). */
#ifndef WF_FLEET_EXCHANGE_H
#define WF_FLEET_EXCHANGE_H

#include "fleet/job.h"

typedef struct {
    const wf_routes *routes;
    int32_t route_count;
    int32_t *starts;   /* of each route, and of one more */
    int32_t *route_of; /* of each stop */
    int32_t *covered;  /* of each route: its stops that the other parent's chosen routes have */
    bool *chosen;
} wf_parent;

typedef struct {
    wf_parent base, donor;
    wf_links *links;
    wf_routes child;  /* not assessed */
    int32_t *missing; /* the stops that the child lacks */
    int32_t missing_count;
    int32_t *seams; /* stops near which the child may need mending */
    int32_t seam_count;
} wf_exchange;

bool wf_exchange_create(int32_t count, wf_arena *arena, wf_exchange *out);

/* How many of `routes`' legs that leave a stop the `other` has in neither direction. Lists those
 * stops as the seams. */
int32_t wf_count_differences(wf_exchange *exchange, const wf_routes *routes,
                             const wf_routes *other);

/* Makes a child of `base`, with some neighbouring routes of `donor` in place of those that cover
 * much the same stops. False where the two are alike. */
bool wf_exchange_routes(wf_exchange *exchange, const wf_routes *base, const wf_routes *donor,
                        wf_random *random);

#endif
