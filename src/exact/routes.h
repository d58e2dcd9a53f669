/* Proven cheapest vehicle routes for small problems, with every constraint. */
#ifndef WF_EXACT_ROUTES_H
#define WF_EXACT_ROUTES_H

#include "base/arena.h"
#include "base/budget.h"
#include "model/problem.h"

/* Efforts that take about 2 ms and 0.3 s. */
enum { WF_ROUTES_QUICK = 400000, WF_ROUTES_THOROUGH = 40000000 };

/* WF_OK with an optimal plan, whose summary is the caller's to fill; WF_ERR_INFEASIBLE with a
 * proof; WF_ERR_NO_PLAN where the problem is too large for the effort or the budget. */
wf_status wf_solve_routes_exactly(const wf_problem *problem, int64_t effort, wf_budget *budget,
                                  wf_arena *scratch, wf_plan **out, wf_error *error);

#endif
