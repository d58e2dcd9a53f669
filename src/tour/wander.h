/* Iterated local search. A copy of the best tour takes kicks whatever they cost, and after every
 * few the two take over each other's improvements. One lucky part of a kick is thus kept without
 * the rest. Each thread does this in a zone of its own, and their results are merged in rounds. */
#ifndef WF_TOUR_WANDER_H
#define WF_TOUR_WANDER_H

#include "tour/candidates.h"
#include "tour/job.h"

/* Goes on until `patience` iterations in a row bring next to nothing, or the job is over. */
bool wf_wander(wf_job *job, const wf_candidates *candidates, int64_t patience);

#endif
