/* Finding, ahead of any search, what plainly rules out every set of vehicle routes. */
#ifndef WF_SOLVE_FLEET_OBSTACLES_H
#define WF_SOLVE_FLEET_OBSTACLES_H

#include "base/arena.h"
#include "base/budget.h"
#include "model/problem.h"

/* WF_ERR_INFEASIBLE, with the cause and a remedy, where it finds such an obstacle. The problem
 * has passed wf_check_fleet. */
wf_status wf_find_fleet_obstacle(const wf_problem *problem, wf_budget *budget, wf_arena *scratch,
                                 wf_error *error);

#endif
