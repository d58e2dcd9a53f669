/* The linear-time repair of Dinitz, Im, Lavastida, Moseley and Vassilvitskii (2021).
 *
 * A pair is violated by as much as its duals exceed its cost. A walk lowers a row's or column's
 * dual by its heaviest remaining violation, peels it off with all its pairs, and goes on from that
 * pair's other end. The pairs walked make paths, and so two matchings. Any repair pays for each of
 * those in full, so this one pays at most twice the least. */
#include "assign/repair.h"

#include "base/sort.h"

#include <float.h>
#include <math.h>

typedef struct {
    const wf_table *table;
    double *duals[2];     /* of each wf_side */
    double *remaining[2]; /* the same, but -INFINITY once peeled, which violates nothing */
    /* A sparse table's violated pairs, column by column; or for a dense one, room for a column. */
    int64_t *starts;
    int32_t *rows;
    double *costs;
} peeling;

static bool is_violated(const peeling *self, int32_t row, wf_row pairs, int32_t k) {
    return pairs.costs[k] - self->duals[WF_ROWS][row] < self->duals[WF_COLUMNS][pairs.columns[k]];
}

static bool list_by_column(peeling *self, wf_arena *scratch) {
    const wf_table *table = self->table;
    int64_t *starts = self->starts = WF_ZEROED(scratch, int64_t, table->columns + 1);
    if (!starts)
        return false;
    for (int32_t row = 0; row < table->rows; row++) {
        wf_row pairs = wf_sparse_row(table, row);
        for (int32_t k = 0; k < pairs.count; k++)
            starts[pairs.columns[k]] += is_violated(self, row, pairs, k);
    }
    for (int32_t column = 0; column < table->columns; column++)
        starts[column + 1] += starts[column];
    self->rows = WF_NEW(scratch, int32_t, starts[table->columns] + 1);
    self->costs = WF_NEW(scratch, double, starts[table->columns] + 1);
    if (!self->rows || !self->costs)
        return false;
    for (int32_t row = table->rows - 1; row >= 0; row--) {
        wf_row pairs = wf_sparse_row(table, row);
        for (int32_t k = 0; k < pairs.count; k++)
            if (is_violated(self, row, pairs, k)) {
                int64_t place = --starts[pairs.columns[k]];
                self->rows[place] = row;
                self->costs[place] = pairs.costs[k];
            }
    }
    return true;
}

/* A column in the form of a row. It may leave out pairs that are not violated. */
static wf_row read_column(const peeling *self, int32_t column) {
    if (self->starts) {
        int64_t start = self->starts[column];
        return (wf_row){self->costs + start, self->rows + start,
                        (int32_t)(self->starts[column + 1] - start)};
    }
    for (int32_t row = 0; row < self->table->rows; row++)
        self->costs[row] = self->remaining[WF_ROWS][row] == -INFINITY
                               ? INFINITY
                               : wf_table_cell(self->table, row, column);
    return (wf_row){self->costs, NULL, self->table->rows};
}

/* Gives the other end of the heaviest violated pair, or WF_UNMATCHED where none was left. */
static int32_t peel(peeling *self, wf_side side, int32_t index) {
    wf_row pairs = side == WF_ROWS ? wf_table_row(self->table, index) : read_column(self, index);
    const double *others = self->remaining[!side];
    double dual = self->duals[side][index];
    int32_t heaviest = WF_UNMATCHED;
    for (int32_t k = 0; k < pairs.count; k++) {
        int32_t other = pairs.columns ? pairs.columns[k] : k;
        if (pairs.costs[k] - others[other] < dual) {
            dual = pairs.costs[k] - others[other];
            heaviest = other;
        }
    }
    self->duals[side][index] = WF_MAX(dual, -DBL_MAX);
    self->remaining[side][index] = -INFINITY;
    return heaviest;
}

static bool prepare(peeling *self, wf_arena *scratch) {
    for (wf_side side = WF_ROWS; side <= WF_COLUMNS; side++) {
        int32_t count = side == WF_ROWS ? self->table->rows : self->table->columns;
        if (!(self->remaining[side] = WF_NEW(scratch, double, count + 1)))
            return false;
        memcpy(self->remaining[side], self->duals[side], (size_t)count * sizeof(double));
    }
    if (self->table->starts)
        return list_by_column(self, scratch);
    self->costs = WF_NEW(scratch, double, self->table->rows + 1);
    return self->costs != NULL;
}

bool wf_peel_duals(const wf_table *table, wf_arena *scratch, double *row_duals,
                   double *column_duals) {
    const wf_block *mark = scratch->newest;
    peeling self = {.table = table};
    self.duals[WF_ROWS] = row_duals;
    self.duals[WF_COLUMNS] = column_duals;
    bool ready = prepare(&self, scratch);
    /* Every pair has a row, so none remains once the rows are peeled. */
    for (int32_t start = 0; ready && start < table->rows; start++) {
        int32_t at = self.remaining[WF_ROWS][start] == -INFINITY ? WF_UNMATCHED : start;
        for (wf_side side = WF_ROWS; at != WF_UNMATCHED; side = (wf_side)!side)
            at = peel(&self, side, at);
    }
    wf_arena_release(scratch, mark);
    return ready;
}
