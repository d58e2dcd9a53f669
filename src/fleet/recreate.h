/* Putting removed stops back, each where it costs least. */
#ifndef WF_FLEET_RECREATE_H
#define WF_FLEET_RECREATE_H

#include "fleet/roster.h"

/* Returns what the insertions add to the priced cost, or INFINITY as soon as that is plainly more
 * than `allowance`. */
bool wf_recreate(wf_roster *roster, double allowance);

#endif
