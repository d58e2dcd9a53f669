/* Adding stops to the routes of a whole network, each where it costs least. */
#ifndef WF_FLEET_INSERTION_H
#define WF_FLEET_INSERTION_H

#include "fleet/job.h"

/* Adds every stop that the routes lack, within a number of vehicles. It breaks a rule only where
 * it finds no other way. The routes are not assessed. */
bool wf_insert_missing(wf_fleet_job *job, int32_t vehicles, wf_routes *routes);

#endif
