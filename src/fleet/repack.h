/* Making overloaded routes fit their vehicles, by bin packing. */
#ifndef WF_FLEET_REPACK_H
#define WF_FLEET_REPACK_H

#include "exact/packing.h"
#include "fleet/job.h"

/* On WF_PACKED the routes are within capacity and assessed: few stops have moved, each to the
 * cheapest gap of its new route. Otherwise they are as they were. A want of memory shows in the
 * job's arena. */
wf_packing wf_repack_routes(wf_fleet_job *job, int32_t vehicles, int64_t effort, wf_routes *routes);

#endif
