/* Putting stops into a roster's routes, each where it costs least. */
#ifndef WF_FLEET_RECREATE_H
#define WF_FLEET_RECREATE_H

#include "fleet/roster.h"

/* Inserts the removed stops into drafts. Gives up as soon as that plainly adds more than
 * `allowance` to the priced cost. */
bool wf_recreate(wf_roster *roster, double allowance);

/* Inserts stops that no route has, for good. False where one of them finds no route nearby. */
bool wf_insert_stops(wf_roster *roster, const int32_t *stops, int32_t count);

#endif
