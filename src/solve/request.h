/* One call of wf_solve, and the two kinds of problem that it hands on. */
#ifndef WF_SOLVE_REQUEST_H
#define WF_SOLVE_REQUEST_H

#include "base/arena.h"
#include "base/budget.h"
#include "base/parallel.h"
#include "model/plan.h"

typedef struct {
    const wf_options *options; /* checked, with their initial plan */
    wf_arena arena;
    wf_budget budget;
    wf_team *team;
    wf_plan *plan; /* the answer, not checked yet */
    bool proven;   /* to be optimal */
    double bound;  /* on the cost of any plan; NAN where none is known */
    double guarantee;
    int64_t rollouts;
} wf_request;

wf_status wf_solve_tour(wf_request *request, const wf_problem *problem, wf_error *error);
wf_status wf_solve_vehicles(wf_request *request, const wf_problem *problem, wf_error *error);

/* Shortens the request's plan route by route, with what is left of the budget. Time must not limit
 * the routes. */
wf_status wf_polish_long_routes(wf_request *request, const wf_problem *problem, wf_error *error);

#endif
