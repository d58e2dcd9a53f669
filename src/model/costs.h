/* The costs of an assignment problem: a matrix, or each row's list of allowed columns. */
#ifndef WF_MODEL_COSTS_H
#define WF_MODEL_COSTS_H

#include "model/labels.h"
#include "wayfare.h"

struct wf_costs {
    /* Always gives the numbers of rows and columns. Its data are the matrix, if there is one. */
    wf_array array;
    double *owned; /* the matrix, where it is not borrowed */

    /* NULL for a matrix. Row i has the pairs from starts[i] up to starts[i + 1], by rising column.
     * Their values are finite. */
    int64_t *starts;
    int32_t *columns;
    double *values;

    wf_labels labels[2]; /* of each wf_side; empty where it has none */
};

#endif
