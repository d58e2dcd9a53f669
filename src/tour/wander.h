/* Iterated local search. A copy of the best tour for each thread takes kicks whatever they cost,
 * and between rounds the two take over each other's improvements. One lucky part of a kick is
 * thus kept without the rest. */
#ifndef WF_TOUR_WANDER_H
#define WF_TOUR_WANDER_H

#include "tour/candidates.h"
#include "tour/job.h"

/* Makes up to `kicks` kicks, and ends sooner when `patience` of them bring nothing. */
bool wf_wander(wf_job *job, const wf_candidates *candidates, int64_t kicks, int64_t patience);

#endif
