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

/* Fills `values` with the prediction for each row, or each column, of `costs`: NAN where there is
 * none. False without memory. */
bool wf_duals_align(const wf_duals *duals, const wf_costs *costs, wf_side side, double *values);

#endif
