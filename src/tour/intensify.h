/* The search for the last fraction of a percent. */
#ifndef WF_TOUR_INTENSIFY_H
#define WF_TOUR_INTENSIFY_H

#include "tour/candidates.h"
#include "tour/job.h"

/* Takes turns at kicks and at ever larger populations, until the budget is over or, in an
 * open-ended run, progress stalls. */
bool wf_intensify(wf_job *job, wf_candidates *candidates);

#endif
