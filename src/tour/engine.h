/* The tour engine: decides which stage runs when. */
#ifndef WF_TOUR_ENGINE_H
#define WF_TOUR_ENGINE_H

#include "tour/start.h"

/* Both leave a whole tour in the job, however early the budget ends, and fail only for want of
 * memory. */
bool wf_build_tour(wf_job *job, wf_initial initial);
bool wf_search_tours(wf_job *job, wf_initial initial);

#endif
