/* Finding cuts that the relaxation's shares violate. */
#ifndef WF_EXACT_SEPARATION_H
#define WF_EXACT_SEPARATION_H

#include "exact/relaxation.h"

/* Makes rows of known cuts and of new ones, and says how many. Where the shares are a tour, it
 * offers that to the job instead. False without memory. */
bool wf_separate(wf_relaxation *relaxation, wf_random *random, int32_t *count);

#endif
