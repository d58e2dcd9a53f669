#include "model/matching.h"

#include "model/plan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

wf_matching *wf_matching_create(int32_t rows, int32_t columns, wf_objective objective) {
    size_t count = (size_t)rows + (size_t)columns;
    wf_matching *matching = malloc(sizeof *matching + count * (sizeof(double) + sizeof(int32_t)));
    if (!matching)
        return NULL;
    double *duals = (double *)(matching + 1);
    int32_t *partners = (int32_t *)(duals + count);
    memset(duals, 0, count * sizeof *duals);
    memset(partners, WF_UNMATCHED, count * sizeof *partners);
    *matching = (wf_matching){.rows = rows,
                              .columns = columns,
                              .column_of = partners,
                              .row_of = partners + rows,
                              .row_duals = duals,
                              .column_duals = duals + rows,
                              .objective = objective};
    return matching;
}

void wf_matching_free(wf_matching *matching) {
    free(matching);
}

static double scaled_cost(const wf_costs *costs, const int32_t *column_of, double scale) {
    wf_sum sum = {0};
    double total = 0;
    for (int32_t row = 0, rows = wf_costs_size(costs, WF_ROWS); row < rows; row++)
        if (column_of[row] != WF_UNMATCHED)
            total = wf_sum_add(&sum, scale * wf_costs_at(costs, row, column_of[row]));
    return total / scale;
}

double wf_matching_cost(const wf_costs *costs, const int32_t *column_of) {
    double total = scaled_cost(costs, column_of, 1);
    return isfinite(total) ? total : scaled_cost(costs, column_of, 0x1p-32);
}
