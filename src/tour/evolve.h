/* The genetic algorithm around edge assembly crossover. */
#ifndef WF_TOUR_EVOLVE_H
#define WF_TOUR_EVOLVE_H

#include "tour/candidates.h"
#include "tour/job.h"

/* Breeds a fresh population of `size` tours, an even number, until it stops improving. The job's
 * best tour joins late, so that it cannot take over. */
bool wf_evolve(wf_job *job, const wf_candidates *candidates, int32_t size);

#endif
