/* Judging the duals to start from, and the first pass over the rows. */
#include "assign/solver.h"

static int32_t column_at(const wf_solver *self, int32_t place) {
    return self->row.columns ? self->row.columns[place] : place;
}

/* Under good duals the rows' best columns are all different, so their duals' ranks are even. */
bool wf_duals_mislead(wf_solver *self) {
    int32_t sample = WF_MIN(WF_MIN(8 + self->rows / 16, 64), self->rows);
    int32_t stride = 1 + self->columns / 128;
    double balance = 0; /* each rank counts from -1 to 1, with a variance of a third */
    for (int32_t i = 0; i < sample; i++) {
        double least = wf_sweep_row(self, wf_sample_row(self, i, sample), false);
        if (!isfinite(least) || !self->kernels->list_equal(&self->values, least, 0, 1, self->found))
            return true;
        double dual = self->duals[column_at(self, self->found[0])];
        int32_t lead = 0;
        int32_t compared = 0;
        for (int32_t column = i % stride; column < self->columns; column += stride, compared++)
            lead += (dual > self->duals[column]) - (dual < self->duals[column]);
        balance += (double)lead / compared;
    }
    return balance > 2.6 * sqrt(sample / 3.0);
}

bool wf_is_crowded(wf_solver *self) {
    int32_t sample = WF_MIN(WF_MAX(12, self->rows / 64), self->rows);
    int32_t listed = 0;
    int32_t distinct = 0;
    memset(self->touched, 0, (size_t)self->width * sizeof *self->touched);
    for (int32_t i = 0; i < sample; i++) {
        int32_t row = wf_sample_row(self, i, sample);
        if (!isfinite(wf_refresh_row(self, row)))
            return false;
        const wf_shortlist *list = &self->lists[row];
        for (int32_t place = 0; place < WF_SHORTLIST && list->costs[place] < INFINITY; place++) {
            listed++;
            distinct += !self->touched[list->columns[place]]++;
        }
    }
    double by_chance = self->columns * -expm1(-(double)listed / self->columns);
    return distinct < 0.8 * by_chance;
}

void wf_reduce_columns(wf_solver *self, const int32_t *rows, const double *row_duals,
                       int32_t count) {
    self->flat = false;
    double *highest = self->reached;
    for (int32_t i = 0; i < count;) {
        wf_batch batch = {.first = i == 0};
        int32_t row = 0;
        do {
            row = rows ? rows[i] : i;
            batch.offsets[batch.count] = rows ? -row_duals[i] : 0;
            batch.costs[batch.count++] = wf_table_row(self->table, row).costs;
        } while (++i < count && !batch.first && batch.count < WF_BATCH &&
                 row < self->table->in_place);
        self->kernels->relax(&batch, self->zeros, self->width, highest, self->values.minima);
    }
    for (int32_t column = 0; column < self->columns; column++)
        self->duals[column] = isfinite(highest[column]) ? highest[column] : 0;
}

static void take_if_free(wf_solver *self, int32_t row, int32_t column, double cost) {
    if (self->row_of[column] == WF_FREE && self->column_of[row] == WF_FREE) {
        wf_pair_up(self, row, column, cost);
        wf_take_free_column(self, column);
    }
}

static void take_tight_column(wf_solver *self, int32_t row, double least) {
    if (self->bounds[row] > least) {
        const wf_shortlist *list = &self->lists[row];
        wf_two_best choice = self->kernels->two_best(list, self->duals);
        if (choice.second > least) {
            take_if_free(self, row, list->columns[choice.place], list->costs[choice.place]);
            return;
        }
    }
    bool sparse = self->table->sparse;
    wf_values values = {self->values.costs, sparse ? self->zeros : self->free_duals,
                        self->values.width, self->values.minima};
    int32_t count =
        self->kernels->list_equal(&values, least, 0, sparse ? values.width : 1, self->found);
    for (int32_t i = 0; i < count; i++)
        take_if_free(self, row, column_at(self, self->found[i]), self->row.costs[self->found[i]]);
}

/* Shortlists are cheapest while the row is at hand, but of no use where most rows get the column
 * that they want. By chance alone, row * row / (2 * columns) would be left free by now. */
static bool expects_contest(const wf_solver *self, int32_t row) {
    return !self->small && 4 * (int64_t)self->rows > 3 * (int64_t)self->columns &&
           3.5 * (self->free_count + 1.0) * self->columns > (double)row * row;
}

wf_outcome wf_match_greedily(wf_solver *self) {
    wf_solver_reset(self);
    wf_set_level(self);
    memcpy(self->free_duals, self->duals, (size_t)self->width * sizeof *self->duals);
    self->dual_sum = 0;
    for (int32_t column = 0; !self->flat && column < self->columns; column++)
        self->dual_sum += self->duals[column] - self->level;
    self->flat = false;
    for (int32_t row = 0; row < self->rows; row++) {
        bool listed = self->table->sparse || self->table->slow_rows || expects_contest(self, row);
        double least = wf_sweep_row(self, row, listed);
        if (!isfinite(least)) {
            self->stuck = row;
            return least == INFINITY ? WF_STUCK : WF_BAD_COST;
        }
        self->dual_sum += least + self->level;
        if (listed)
            wf_shortlist_row(self, row, least);
        wf_level_pool(self);
        take_tight_column(self, row, least);
        self->free_rows[self->free_count] = row;
        self->free_count += self->column_of[row] == WF_FREE;
        if (wf_solver_stopped(self))
            return WF_STOPPED;
    }
    return WF_SOLVED;
}
