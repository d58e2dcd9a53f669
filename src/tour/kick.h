/* Leaving a local optimum (Martin, Otto and Felten 1991). */
#ifndef WF_TOUR_KICK_H
#define WF_TOUR_KICK_H

#include "tour/local_search.h"

/* Disturbs the tour around a node and descends again, to a tour that may be longer. */
void wf_kick(wf_local_search *search, int32_t centre, wf_random *random);

#endif
