/* Duals to start from, and the first pass over the rows. */
#include "assign/solver.h"

bool wf_is_crowded(wf_solver *self) {
    int32_t sample = WF_MAX(12, self->rows / 64);
    int32_t listed = 0;
    int32_t distinct = 0;
    memset(self->touched, 0, (size_t)self->width * sizeof *self->touched);
    for (int32_t i = 0; i < sample; i++) {
        int32_t row = wf_spread(i, sample, self->rows);
        if (!isfinite(wf_refresh_row(self, row)))
            return false;
        const wf_shortlist *list = &self->lists[row];
        for (int32_t place = 0; place < WF_SHORTLIST; place++) {
            /* A column at the bound may be one of any number of ties. */
            if (!(list->costs[place] - self->duals[list->columns[place]] < self->bounds[row]))
                continue;
            listed++;
            distinct += !self->touched[list->columns[place]]++;
        }
    }
    double by_chance = self->columns * -expm1(-(double)listed / self->columns);
    return distinct < 0.75 * by_chance;
}

double wf_find_ceiling(wf_solver *self) {
    enum { SAMPLE = 32 };
    double highest = -INFINITY;
    int32_t count = 0;
    for (int32_t i = 0; !self->table->starts && i < SAMPLE; i++) {
        double cost = wf_table_cell(self->table, wf_spread(i, SAMPLE, self->rows),
                                    wf_random_below(&self->random, self->columns));
        if (cost < highest || cost == INFINITY)
            continue;
        count = cost == highest ? count + 1 : 1;
        highest = cost;
    }
    return count >= SAMPLE / 3 ? highest : INFINITY;
}

void wf_reduce_columns(wf_solver *self, const int32_t *rows, const double *row_duals,
                       int32_t count) {
    double *highest = self->reached;
    for (int32_t i = 0; i < count;) {
        wf_batch batch = {.first = i == 0};
        int32_t row = 0;
        do {
            row = rows ? rows[i] : i;
            batch.offsets[batch.count] = rows ? -row_duals[i] : 0;
            batch.costs[batch.count++] = wf_table_row(self->table, row).costs;
        } while (++i < count && !batch.first && batch.count < WF_BATCH &&
                 wf_row_stays(self->table, row));
        self->kernels->relax(&batch, self->zeros, self->width, highest, self->values.minima);
    }
    for (int32_t column = 0; column < self->columns; column++)
        self->duals[column] = isfinite(highest[column]) ? highest[column] : 0;
    self->flat = false;
}

static void take_if_free(wf_solver *self, int32_t row, int32_t column, double cost) {
    if (self->row_of[column] == WF_FREE && self->column_of[row] == WF_FREE) {
        wf_pair_up(self, row, column, cost);
        wf_take_free_column(self, column);
    }
}

/* Returns the row's least value. */
static double take_listed_column(wf_solver *self, int32_t row) {
    bool own_list = self->bounds[row] == INFINITY;
    double least = own_list ? 0 : wf_refresh_row(self, row);
    wf_row listed = wf_listed(self, row);
    wf_two_best choice = wf_choose(self, listed);
    least = own_list ? choice.best : least;
    if (choice.best != least || !isfinite(least))
        return least;
    take_if_free(self, row, listed.columns[choice.place], listed.costs[choice.place]);
    for (int32_t i = 0; choice.second == least && i < listed.count; i++)
        if (listed.costs[i] - self->duals[listed.columns[i]] == least)
            take_if_free(self, row, listed.columns[i], listed.costs[i]);
    return least;
}

/* Among many ties, a free one is likeliest near the one that was taken last. */
static void take_swept_column(wf_solver *self, int32_t row, double least, int32_t *last) {
    wf_values free = {self->values.costs, self->free_duals, self->width, self->values.minima};
    if (self->kernels->list_equal(&free, least, *last, 1, self->found)) {
        *last = self->found[0];
        take_if_free(self, row, *last, self->row.costs[*last]);
    }
}

/* Shortlists are cheapest while the row is at hand, but of no use where most rows get the column
 * that they want. By chance alone, row * row / (2 * columns) would be left free by now. */
static bool lists_pay(const wf_solver *self, int32_t row) {
    if (self->table->starts || self->table->slow_rows)
        return true;
    return !self->small && 4 * (int64_t)self->rows > 3 * (int64_t)self->columns &&
           3.5 * (self->free_count + 1) * self->columns > (double)row * row;
}

wf_outcome wf_match_greedily(wf_solver *self) {
    wf_solver_reset(self);
    wf_set_level(self);
    memcpy(self->free_duals, self->duals, (size_t)self->width * sizeof *self->duals);
    double bound = self->rows * self->level;
    if (!self->flat) {
        self->highest_dual = WF_MAX(self->highest_dual, wf_top_dual(self));
        for (int32_t column = 0; column < self->columns; column++)
            bound += self->duals[column] - self->level;
    }
    self->flat = false;
    for (int32_t row = 0, last = 0; row < self->rows; row++) {
        wf_guard_pool(self);
        double least =
            lists_pay(self, row) ? take_listed_column(self, row) : wf_sweep_row(self, row);
        if (!isfinite(least)) {
            self->stuck = row;
            return least == INFINITY ? WF_STUCK : WF_BAD_COST;
        }
        if (!self->table->starts && self->bounds[row] <= least && self->column_of[row] == WF_FREE)
            take_swept_column(self, row, least, &last);
        self->free_rows[self->free_count] = row;
        self->free_count += self->column_of[row] == WF_FREE;
        bound += least;
        if (wf_solver_stopped(self))
            return WF_STOPPED;
    }
    self->first_bound = bound;
    return WF_SOLVED;
}
