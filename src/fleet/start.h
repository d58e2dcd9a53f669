/* The routes that a search begins with. */
#ifndef WF_FLEET_START_H
#define WF_FLEET_START_H

#include "fleet/job.h"

/* Makes the job's first routes, from `initial` where that is not NULL, and gauges the job. They
 * have every stop and no more vehicles than there are, but may break other rules. */
bool wf_start_routes(wf_fleet_job *job, const wf_routes *initial);

#endif
