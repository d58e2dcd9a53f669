/* The columns of a wide table that stay unmatched. */
#include "assign/solver.h"
#include "base/select.h"

/* A dual that at least `wanted` columns reach, and not many more. */
static double dual_at_rank(wf_solver *self, int32_t wanted) {
    const double *duals = self->duals;
    double top = wf_top_dual(self);
    int32_t lower = 0;
    for (int32_t column = 0; column < self->columns; column++) {
        self->keyed[lower] = wf_coarse_key(top - duals[column], column);
        lower += duals[column] < top;
    }
    int32_t lacking = wanted - (self->columns - lower);
    wf_select(self->keyed, lower, lacking);
    for (int32_t i = 0; i < lacking; i++)
        top = WF_MIN(top, duals[wf_index_of(self->keyed[i])]);
    return top;
}

void wf_set_level(wf_solver *self) {
    int32_t staying = self->columns - self->rows;
    self->spare = -1;
    if (staying == 0)
        return;
    if (self->flat) {
        self->spare = self->rows;
        return;
    }
    double level = self->level = dual_at_rank(self, staying);
    self->spare = -staying;
    for (int32_t column = 0; column < self->columns; column++) {
        if (self->row_of[column] == self->rows)
            self->row_of[column] = WF_FREE;
        if (self->duals[column] > level) {
            self->duals[column] = level;
            if (self->row_of[column] != WF_FREE)
                wf_release(self, self->row_of[column]);
        }
        self->spare += (self->duals[column] == level) & (self->row_of[column] == WF_FREE);
    }
    for (int32_t column = 0; self->spare < 0; column++)
        if (self->duals[column] == level && self->row_of[column] != WF_FREE) {
            wf_release(self, self->row_of[column]);
            self->spare++;
        }
}

void wf_fill_pool(wf_solver *self) {
    for (int32_t column = 0; column < self->columns; column++)
        if (self->free_duals[column] == self->level) {
            wf_pair_up(self, self->rows, column, 0);
            self->free_duals[column] = -INFINITY;
        }
    self->spare = -1;
}
