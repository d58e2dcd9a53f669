#include "assign/prediction.h"

#include "base/sort.h"

#include <math.h>

/* Beyond this, sums of duals could overflow. */
#define LARGEST_DUAL 1e300

/* Returns how many are not known, which are left as INFINITY; -1 without memory. */
static int32_t align(const wf_duals *duals, const wf_costs *costs, wf_side side, double factor,
                     double *values) {
    if (!wf_duals_align(duals, costs, side, values))
        return -1;
    int32_t unknown = 0;
    for (int32_t i = 0, count = wf_costs_size(costs, side); i < count; i++) {
        values[i] = fabs(values[i]) <= LARGEST_DUAL ? factor * values[i] : INFINITY;
        unknown += values[i] == INFINITY;
    }
    return unknown;
}

/* A new column gets the highest dual that the known rows allow. */
static void price_new_columns(const wf_table *table, const int32_t *unknown, int32_t count,
                              const double *row_duals, double *highest) {
    bool sparse = table->starts != NULL;
    for (int32_t row = 0; row < table->rows; row++) {
        if (row_duals[row] == INFINITY)
            continue;
        wf_row read = sparse ? wf_sparse_row(table, row) : (wf_row){NULL, unknown, count};
        for (int32_t i = 0; i < read.count; i++) {
            int32_t column = read.columns[i];
            double cost = sparse ? read.costs[i] : wf_table_cell(table, row, column);
            highest[column] = WF_MIN(cost - row_duals[row], highest[column]);
        }
    }
}

static bool complete_columns(const wf_table *table, int32_t count, wf_arena *scratch,
                             wf_solution *solution) {
    double *duals = solution->column_duals;
    int32_t *unknown = WF_NEW(scratch, int32_t, count);
    double *highest = WF_NEW(scratch, double, table->columns);
    if (scratch->failed)
        return false;
    double top = -INFINITY;
    for (int32_t column = 0, listed = 0; column < table->columns; column++) {
        highest[column] = INFINITY;
        if (duals[column] == INFINITY)
            unknown[listed++] = column;
        else
            top = WF_MAX(top, duals[column]);
    }
    price_new_columns(table, unknown, count, solution->row_duals, highest);
    for (int32_t i = 0; i < count; i++) {
        double price = highest[unknown[i]];
        duals[unknown[i]] = fabs(price) <= LARGEST_DUAL ? WF_MIN(price, top) : top;
    }
    return true;
}

bool wf_predict_duals(const wf_duals *duals, const wf_costs *costs, const wf_view *view,
                      wf_arena *scratch, wf_solution *solution) {
    const wf_table *table = &view->table;
    if (duals->maximize != (view->factor < 0))
        return false;
    int32_t columns = wf_costs_size(costs, view->columns);
    int32_t unknown = align(duals, costs, view->columns, view->factor, solution->column_duals);
    if (unknown < 0 || 2 * unknown >= columns ||
        align(duals, costs, view->rows, view->factor, solution->row_duals) < 0)
        return false;
    /* A row with a dual at the threshold is on the point of taking its own column. */
    for (int32_t column = columns; column < table->columns; column++)
        solution->column_duals[column] = 0;
    return unknown == 0 || complete_columns(table, unknown, scratch, solution);
}

void wf_reduce_rows(const wf_table *table, bool all, wf_solution *solution) {
    for (int32_t row = 0; row < table->rows; row++) {
        if (!all && solution->row_duals[row] < INFINITY)
            continue;
        wf_row read = wf_table_row(table, row);
        double least = INFINITY;
        for (int32_t i = 0; i < read.count; i++)
            least = WF_MIN(
                read.costs[i] - solution->column_duals[read.columns ? read.columns[i] : i], least);
        solution->row_duals[row] = isfinite(least) ? least : 0;
    }
}
