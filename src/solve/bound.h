/* When a single-vehicle problem gets its lower bound, and how much of the budget that may take. */
#ifndef WF_SOLVE_BOUND_H
#define WF_SOLVE_BOUND_H

#include "exact/held_karp.h"
#include "solve/request.h"
#include "tour/engine.h"

typedef struct {
    wf_job *job;
    wf_allowance allowance;
    double reserved; /* seconds that the search may not use while the bound is due */
    bool due;
    const wf_cost *penalties; /* of the best 1-tree; NULL until there is one */
} wf_bounding;

/* Comes before the search, and keeps time back from it. A `quick` bound suits a method that does
 * not search. */
wf_bounding wf_plan_bound(wf_job *job, bool quick);

/* Raises the job's bound if that is still due, from what the `search` knows, which may be NULL. It
 * works in the time kept back even where the search has reached its limit, but not after a proof, a
 * target or a cancelling. Fails only for want of memory. */
bool wf_find_bound(wf_bounding *bounding, const wf_search *search);

/* Sets the request's bound quickly, for a method that does not use the tour engine. */
wf_status wf_bound_problem(wf_request *request, const wf_problem *problem, wf_error *error);

#endif
