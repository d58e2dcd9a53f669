/* Predicted duals, and finding them again in another instance. */
#ifndef WF_MODEL_DUALS_H
#define WF_MODEL_DUALS_H

#include "model/costs.h"

typedef struct {
    int32_t count;
    double *values;   /* NAN where not known */
    wf_labels labels; /* empty where the duals go by position */
} wf_dual_side;

struct wf_duals {
    wf_dual_side sides[2]; /* of each wf_side */
    bool maximize;
    int32_t instances; /* that they were learned from */
};

/* Copies `values` and `labels` into an empty side. NULL values are not known. False without memory.
 */
bool wf_dual_side_fill(wf_dual_side *side, const double *values, int32_t count,
                       const wf_labels *labels);

/* Refuses a matching that has no duals, or is not of the size of `costs`. */
wf_status wf_require_duals(const wf_costs *costs, const wf_matching *matching, wf_error *error);

/* Fills `values` with the prediction for each row, or each column, of `costs`: NAN where there is
 * none. False without memory. */
bool wf_duals_align(const wf_duals *duals, const wf_costs *costs, wf_side side, double *values);

#endif
