/* Taking strings of stops out of routes that pass near each other. */
#ifndef WF_FLEET_RUIN_H
#define WF_FLEET_RUIN_H

#include "fleet/roster.h"

/* Drafts the cut routes and lists the removed stops. Returns the change in the priced cost. */
double wf_ruin(wf_roster *roster, int32_t centre);

#endif
