/* Finding, ahead of any search, forbidden legs that plainly rule out every plan. */
#ifndef WF_SOLVE_OBSTACLES_H
#define WF_SOLVE_OBSTACLES_H

#include "base/arena.h"
#include "model/problem.h"

/* WF_ERR_INFEASIBLE, naming the stops, where it finds such an obstacle to a tour. */
wf_status wf_find_obstacle(const wf_problem *problem, wf_arena *scratch, wf_error *error);

/* The same, for vehicle routes. */
wf_status wf_find_leg_obstacle(const wf_problem *problem, wf_arena *scratch, wf_error *error);

#endif
