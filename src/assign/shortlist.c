/* Choosing a row's best columns, with a bound on the rest. */
#include "assign/solver.h"
#include "base/random.h"
#include "base/select.h"

enum { RANK_STEP = 8 };

double wf_sweep_row(wf_solver *self, int32_t row, bool for_shortlist) {
    wf_row read = wf_table_row(self->table, row);
    self->row = read;
    wf_values *values = &self->values;
    values->width = wf_padded(read.count);
    values->costs = read.columns ? self->gathered : read.costs;
    values->duals = read.columns ? self->zeros : self->duals;
    if (read.columns) {
        for (int32_t i = WF_MAX(values->width - WF_PADDING, 0), end = i + WF_PADDING; i < end; i++)
            self->gathered[i] = INFINITY;
        for (int32_t i = 0; i < read.count; i++)
            self->gathered[i] = read.costs[i] - self->duals[read.columns[i]];
    }
    self->work += values->width;
    return self->kernels->sweep(values, for_shortlist ? self->classes : NULL);
}

static double value_at(const wf_solver *self, int32_t place) {
    return self->values.costs[place] - self->values.duals[place];
}

/* Moves the best of the found places to the front, and returns the least value of the others. The
 * keys are coarse, so a near tie may go either way. */
static double keep_best(wf_solver *self, int32_t count, double least) {
    int32_t *found = self->found;
    for (int32_t i = 0; i < count; i++)
        self->keyed[i] =
            wf_key((uint32_t)(wf_wide_key(value_at(self, found[i]) - least) >> 31), found[i]);
    wf_select(self->keyed, count, WF_SHORTLIST);
    double bound = INFINITY;
    for (int32_t i = 0; i < WF_SHORTLIST; i++)
        found[i] = wf_index_of(self->keyed[i]);
    for (int32_t i = WF_SHORTLIST; i < count; i++)
        bound = WF_MIN(bound, value_at(self, wf_index_of(self->keyed[i])));
    return bound;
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

/* Lists the columns below the least value of one of the worse classes, which are about as many as
 * a shortlist holds. Which class that takes depends on the costs, and is learned on the way. */
static int32_t list_best(wf_solver *self, int32_t row, double least, double *bound) {
    const wf_kernels *kernels = self->kernels;
    int32_t rank = self->rank / RANK_STEP;
    *bound = kernels->class_at_rank(self->classes, rank);
    int32_t count = kernels->list_below(&self->values, *bound, self->found);
    if (count > WF_SHORTLIST) {
        self->rank -= self->rank > 6 * RANK_STEP ? 4 : 0;
        while (count > WF_SHORTLIST && rank > 4) {
            rank -= 1 + (count > WF_SHORTLIST + 2);
            *bound = kernels->class_at_rank(self->classes, rank);
            count = keep_below(self, count, *bound);
        }
    }
    if (count > WF_SHORTLIST) {
        *bound = keep_best(self, count, least);
        return WF_SHORTLIST;
    }
    if (*bound == INFINITY)
        return count;
    if (count >= rank) {
        self->rank += self->rank < (WF_CLASSES - 1) * RANK_STEP;
        return count;
    }
    /* Rows begin at different places, so that they list different ones of many ties. */
    int32_t start = (int32_t)((wf_hash((uint64_t)row) >> 32) * (uint64_t)self->row.count >> 32);
    start -= start % WF_PADDING;
    count += kernels->list_equal(&self->values, *bound, start, WF_SHORTLIST - count,
                                 self->found + count);
    wf_values before = {self->values.costs, self->values.duals, start, self->values.minima};
    if (count < WF_SHORTLIST)
        count += kernels->list_equal(&before, *bound, 0, WF_SHORTLIST - count, self->found + count);
    return count;
}

void wf_shortlist_row(wf_solver *self, int32_t row, double least) {
    wf_shortlist *list = &self->lists[row];
    int32_t count = list_best(self, row, least, &self->bounds[row]);
    const double *costs = self->row.costs;
    const int32_t *found = self->found;
    /* Without a branch on the count: the spare places repeat the first column. */
    static const double extra[2] = {INFINITY, 0};
    for (int32_t i = 0; i < WF_SHORTLIST; i++) {
        int32_t place = found[i] & -(i < count);
        list->costs[i] = costs[place] + extra[i < count];
        list->columns[i] = place;
    }
    for (int32_t i = 0; self->row.columns && i < WF_SHORTLIST; i++)
        list->columns[i] = self->row.columns[list->columns[i]];
}
