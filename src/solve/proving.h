/* When a tour's search gives way to a proof, and for how long. */
#ifndef WF_SOLVE_PROVING_H
#define WF_SOLVE_PROVING_H

#include "tour/engine.h"

/* Refuses to look for ever for a proof that cannot be had. */
wf_status wf_check_provable(const wf_graph *graph, const wf_options *options, wf_error *error);

/* With the `exact` option, goes on until there is a proof or a limit is reached. Without, it tries
 * a proof where one is likely within a small part of the limits. `penalties` may be NULL.
 * `lacks_solver` says that a proof was asked for and CLP is not installed. Fails only for want of
 * memory. */
bool wf_try_proof(wf_search *search, const wf_cost *penalties, bool *lacks_solver);

#endif
