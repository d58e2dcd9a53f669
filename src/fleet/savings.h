/* First routes, by the savings method (Clarke and Wright 1964) on near pairs of stops. */
#ifndef WF_FLEET_SAVINGS_H
#define WF_FLEET_SAVINGS_H

#include "fleet/job.h"

/* The routes may be more than the vehicles, and are not assessed. A route breaks a rule only
 * where its stops would break it on their own. */
bool wf_build_by_savings(wf_fleet_job *job, wf_routes *out);

#endif
