/* The linear-time repair of Dinitz, Im, Lavastida, Moseley and Vassilvitskii (2021).
 *
 * A pair is violated by as much as its duals exceed its cost. The paper peels vertices off along a
 * walk, charging each its heaviest remaining violation. That walk reads columns, which a table
 * cannot, so here only rows are peeled, in order, and both ends of the heaviest pair are charged
 * (the local-ratio rule of Bar-Yehuda and Even). The factor is the same. Take the charged pairs
 * into a matching, each column keeping its last: that pair's violation is the sum of the column's
 * charges. Any repair pays for a whole matching, and this one pays each charge twice. */
#include "assign/repair.h"

#include "base/sort.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The column that leaves the row's dual least room, having lowered `dual` to fit it; or
 * WF_UNMATCHED where the dual fits as it is. */
static int32_t fit_row(wf_row row, const double *column_duals, double *dual) {
    int32_t tightest = WF_UNMATCHED;
    double room = *dual;
    for (int32_t k = 0; k < row.count; k++) {
        int32_t column = row.columns ? row.columns[k] : k;
        if (row.costs[k] - column_duals[column] < room) {
            room = row.costs[k] - column_duals[column];
            tightest = column;
        }
    }
    *dual = WF_MAX(room, -DBL_MAX);
    return tightest;
}

static void charge_columns(const wf_table *table, const double *row_duals, double *charged) {
    for (int32_t row = 0; row < table->rows; row++) {
        double dual = row_duals[row];
        int32_t column = fit_row(wf_table_row(table, row), charged, &dual);
        if (column != WF_UNMATCHED)
            charged[column] = WF_MAX(charged[column] - (row_duals[row] - dual), -DBL_MAX);
    }
}

/* Charging both ends overpays. Each row gives up only what the charged columns leave to cover, and
 * then each column only what those rows leave. Neither is more than it was charged. */
static void cover(const wf_table *table, const double *charged, double *row_duals,
                  double *column_duals) {
    for (int32_t row = 0; row < table->rows; row++) {
        wf_row pairs = wf_table_row(table, row);
        fit_row(pairs, charged, &row_duals[row]);
        for (int32_t k = 0; k < pairs.count; k++) {
            int32_t column = pairs.columns ? pairs.columns[k] : k;
            double room = WF_MAX(pairs.costs[k] - row_duals[row], charged[column]);
            column_duals[column] = WF_MIN(room, column_duals[column]);
        }
    }
}

bool wf_peel_duals(const wf_table *table, wf_arena *scratch, double *row_duals,
                   double *column_duals) {
    const wf_block *mark = scratch->newest;
    double *charged = WF_NEW(scratch, double, table->columns + 1);
    if (!charged)
        return false;
    memcpy(charged, column_duals, (size_t)table->columns * sizeof *charged);
    charge_columns(table, row_duals, charged);
    cover(table, charged, row_duals, column_duals);
    wf_arena_release(scratch, mark);
    return true;
}
