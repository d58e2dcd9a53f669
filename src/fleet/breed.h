/* The search for networks that fit into one district: several anneals, and then their offspring. */
#ifndef WF_FLEET_BREED_H
#define WF_FLEET_BREED_H

#include "fleet/job.h"

/* Goes on from the job's best routes until its stint is over. */
bool wf_breed_routes(wf_fleet_job *job);

#endif
