/* The search for the last fraction of a percent. */
#ifndef WF_TOUR_INTENSIFY_H
#define WF_TOUR_INTENSIFY_H

#include "tour/candidates.h"
#include "tour/job.h"

/* Rounds of kicks and of ever larger populations. */
typedef struct {
    wf_job *job;
    wf_candidates *candidates;
    wf_candidates broad; /* found after the first quiet round */
    int32_t quiet_rounds;
    double fewest_members, wanted_members;
    double member_iterations; /* what each member of the last population cost */
    bool stalled;             /* an open-ended run has nothing more to try */
} wf_rounds;

wf_rounds wf_plan_rounds(wf_job *job, wf_candidates *candidates);

/* One round. */
bool wf_intensify(wf_rounds *rounds);

#endif
