/* Choosing a row's best columns, with a bound on the rest. */
#include "assign/solver.h"
#include "base/select.h"

static double sweep(wf_solver *self, int32_t row, double *classes) {
    wf_row read = wf_table_row(self->table, row);
    self->row = read;
    wf_values *values = &self->values;
    values->width = wf_padded(read.count);
    values->costs = read.columns ? self->gathered : read.costs;
    values->duals = read.columns ? self->zeros : self->duals;
    if (read.columns) {
        for (int32_t i = 0; i < read.count; i++)
            self->gathered[i] = read.costs[i] - self->duals[read.columns[i]];
        for (int32_t i = read.count; i < values->width; i++)
            self->gathered[i] = INFINITY;
    }
    self->work += values->width;
    return self->kernels->sweep(values, classes);
}

double wf_sweep_row(wf_solver *self, int32_t row) {
    return sweep(self, row, NULL);
}

static double value_at(const wf_solver *self, int32_t place) {
    return self->values.costs[place] - self->values.duals[place];
}

static int32_t keep_below(wf_solver *self, int32_t count, double limit) {
    int32_t *found = self->found;
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t place = found[kept] = found[i];
        kept += value_at(self, place) < limit;
    }
    return kept;
}

/* Moves the best of the found places to the front, and returns the least value of the others. The
 * keys are coarse, so a near tie may go either way. */
static double keep_best(wf_solver *self, int32_t count, double least) {
    for (int32_t i = 0; i < count; i++)
        self->keyed[i] = wf_coarse_key(value_at(self, self->found[i]) - least, self->found[i]);
    wf_select(self->keyed, count, WF_SHORTLIST);
    for (int32_t i = 0; i < WF_SHORTLIST; i++)
        self->found[i] = wf_index_of(self->keyed[i]);
    double bound = INFINITY;
    for (int32_t i = WF_SHORTLIST; i < count; i++)
        bound = WF_MIN(bound, value_at(self, wf_index_of(self->keyed[i])));
    return bound;
}

/* Sorting would cost more than the sweep. Instead, the least value of one of the worse classes is a
 * limit that about a list's worth of columns are below. Which class it takes is learned on the way.
 */
static int32_t list_best(wf_solver *self, int32_t row, double least, double *bound) {
    const wf_kernels *kernels = self->kernels;
    int32_t rank = self->rank_eighths / 8;
    *bound = kernels->class_at_rank(self->classes, rank);
    int32_t count = kernels->list_below(&self->values, *bound, self->found);
    if (count > WF_SHORTLIST)
        self->rank_eighths -= rank > 6 ? 2 : 0;
    else if (count >= rank)
        self->rank_eighths += rank < self->highest_rank;
    while (count > WF_SHORTLIST && rank > 4) {
        rank -= count > WF_SHORTLIST + 2 ? 2 : 1;
        *bound = kernels->class_at_rank(self->classes, rank);
        count = keep_below(self, count, *bound);
    }
    if (count > WF_SHORTLIST) {
        *bound = keep_best(self, count, least);
        return WF_SHORTLIST;
    }
    if (count >= rank || *bound == INFINITY)
        return count;
    /* Rows begin at different places, so that they list different ones of many ties. */
    wf_random random = {(uint64_t)row};
    return count + kernels->list_equal(&self->values, *bound,
                                       wf_random_below(&random, self->row.count),
                                       WF_SHORTLIST - count, self->found + count);
}

double wf_refresh_row(wf_solver *self, int32_t row) {
    double least = sweep(self, row, self->classes);
    self->bounds[row] = INFINITY;
    int32_t count = least > -INFINITY ? list_best(self, row, least, &self->bounds[row]) : 0;
    /* There is no branch on the count: spare places get the first column, at an infinite cost. */
    static const double surcharge[2] = {INFINITY, 0};
    wf_shortlist *list = &self->lists[row];
    const double *costs = self->row.costs;
    for (int32_t i = 0; i < WF_SHORTLIST; i++) {
        int32_t place = self->found[i] & -(i < count);
        list->costs[i] = costs[place] + surcharge[i < count];
        list->columns[i] = place;
    }
    for (int32_t i = 0; self->row.columns && i < WF_SHORTLIST; i++)
        list->columns[i] = self->row.columns[list->columns[i]];
    return least;
}
