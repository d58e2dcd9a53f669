/* Saying why an assignment problem has no answer. */
#ifndef WF_SOLVE_CROWDING_H
#define WF_SOLVE_CROWDING_H

#include "assign/view.h"

/* WF_ERR_INFEASIBLE, naming the rows that a stuck row competes with and their too few columns. */
wf_status wf_name_crowd(const wf_costs *costs, const wf_view *view, const wf_solution *solution,
                        wf_arena *scratch, wf_error *error);

#endif
