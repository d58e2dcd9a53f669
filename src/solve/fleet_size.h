/* Lower bounds on the vehicles that a problem needs. */
#ifndef WF_SOLVE_FLEET_SIZE_H
#define WF_SOLVE_FLEET_SIZE_H

#include "solve/timing.h"

/* The strongest bound so far. It begins as the number of vehicles, without a reason. */
typedef struct {
    int32_t vehicles;
    wf_error reason;
} wf_need;

/* These raise a need where they can, and return false only for want of memory. */

/* From stops of which no two can share a route. */
bool wf_need_for_clashes(const wf_roads *roads, wf_arena *scratch, wf_need *need);

/* From the time that service and travel take in all. */
bool wf_need_for_work(const wf_roads *roads, wf_arena *scratch, wf_need *need);

#endif
