/* Crossover by route exchange. */
#ifndef WF_FLEET_EXCHANGE_H
#define WF_FLEET_EXCHANGE_H

#include "fleet/district.h"
#include "fleet/job.h"

typedef struct {
    const wf_routes *routes;
    int32_t count;
    int32_t *starts;
    int32_t *route_of;
    int32_t *covered; /* of each route: its stops that are in the other parent's chosen routes */
    bool *chosen;
} wf_parent;

typedef struct {
    int32_t count;
    wf_parent parents[2];
    wf_routes child;
    int32_t *missing, *changed;
    int32_t missing_count, changed_count;
} wf_exchange;

bool wf_exchange_create(int32_t count, wf_arena *arena, wf_exchange *out);

bool wf_exchange_routes(wf_exchange *self, const wf_routes *base, const wf_routes *donor,
                        wf_random *random);

bool wf_assemble_edges(wf_exchange *self, const wf_district *d, const wf_routes *base,
                       const wf_routes *donor, double price, double unit, wf_random *random,
                       int32_t *work);
#endif
