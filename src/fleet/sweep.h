/* Annealing a large network, a few regions at a time. */
#ifndef WF_FLEET_SWEEP_H
#define WF_FLEET_SWEEP_H

#include "fleet/job.h"

/* Goes on from the job's best routes until its stint is over. */
bool wf_anneal_by_regions(wf_fleet_job *job);

#endif
