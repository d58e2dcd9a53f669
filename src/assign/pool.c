/* The columns of a wide table that stay unmatched. */
#include "assign/solver.h"

static int descending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x < y) - (x > y);
}

static void fill_pool(wf_solver *self) {
    for (int32_t column = 0; column < self->columns; column++)
        if (self->free_duals[column] == self->level) {
            wf_pair_up(self, self->rows, column, 0);
            self->free_duals[column] = -INFINITY;
        }
    self->spare = -1;
}

/* Lowers the highest duals until enough columns share the top. */
void wf_set_level(wf_solver *self) {
    int32_t staying = self->columns - self->rows;
    self->spare = -1;
    if (staying == 0)
        return;
    int32_t count = 0;
    for (int32_t column = 0; column < self->columns; column++)
        if (self->row_of[column] == WF_FREE)
            self->lengths[count++] = self->duals[column];
    qsort(self->lengths, count, sizeof(double), descending);
    self->level = self->lengths[staying - 1];
    for (int32_t column = 0; column < self->columns; column++)
        self->duals[column] = WF_MIN(self->duals[column], self->level);
}

void wf_take_free_column(wf_solver *self, int32_t column) {
    self->free_duals[column] = -INFINITY;
    self->spare -= self->duals[column] == self->level;
}

void wf_level_pool(wf_solver *self) {
    if (self->spare == 0)
        fill_pool(self);
}
