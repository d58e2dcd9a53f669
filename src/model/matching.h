/* The answer to an assignment problem. */
#ifndef WF_MODEL_MATCHING_H
#define WF_MODEL_MATCHING_H

#include "wayfare.h"

/* One block, with room for duals, and with nothing matched. NULL without memory. */
wf_matching *wf_matching_create(int32_t rows, int32_t columns, wf_objective objective);

/* The sum over the matched pairs, which are allowed. It is infinite only where the true sum is
 * beyond the largest double. */
double wf_matching_cost(const wf_costs *costs, const int32_t *column_of);

#endif
