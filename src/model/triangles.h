/* The properties of costs that the classic methods rest on. */
#ifndef WF_MODEL_TRIANGLES_H
#define WF_MODEL_TRIANGLES_H

#include "base/arena.h"
#include "base/budget.h"
#include "model/problem.h"

/* Refuses costs that depend on the direction, naming a pair and what needs them not to. */
wf_status wf_require_symmetry(const wf_problem *problem, const char *user, wf_error *error);

/* Whether symmetric costs are known to keep the triangle inequality. Exact and rounded-up distances
 * do; other costs are tested, where the stops are few and the budget and memory last. */
bool wf_known_metric(const wf_problem *problem, wf_budget *budget, wf_arena *scratch);

#endif
