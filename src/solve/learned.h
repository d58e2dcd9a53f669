/* Solving with a learned policy. */
#ifndef WF_SOLVE_LEARNED_H
#define WF_SOLVE_LEARNED_H

#include "solve/request.h"

/* Whatever the method. */
wf_status wf_check_policy_options(const wf_options *options, wf_error *error);

/* The options with their attempts as iterations, and with the starts filled in. */
wf_options wf_settle_policy_limits(const wf_problem *problem, const wf_options *given);

/* The request has such options. */
wf_status wf_solve_by_policy(wf_request *request, const wf_problem *problem, wf_error *error);

#endif
