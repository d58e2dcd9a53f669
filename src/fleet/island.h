/* A few sets of routes that breed among themselves, on one thread. */
#ifndef WF_FLEET_ISLAND_H
#define WF_FLEET_ISLAND_H

#include "fleet/exchange.h"
#include "fleet/roster.h"

typedef struct {
    wf_roster roster;
    wf_exchange exchange;
    wf_routes child;
    wf_budget budget;   /* a share */
    wf_routes *members; /* at least two */
    int32_t member_count;
} wf_island;

/* Makes children until the island's budget is spent. A child that beats the parent which it
 * resembles takes that one's place, so the members stay unlike each other. */
void wf_breed_island(const wf_fleet_job *job, wf_island *island);

#endif
