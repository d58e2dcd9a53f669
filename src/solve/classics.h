/* The double tree and Christofides' algorithm, whose tours come with guarantees. */
#ifndef WF_SOLVE_CLASSICS_H
#define WF_SOLVE_CLASSICS_H

#include "solve/request.h"

/* Runs whichever the options name, and refuses the problems that they cannot solve. */
wf_status wf_solve_classically(wf_request *request, const wf_problem *problem, wf_error *error);

#endif
