/* The solver's memory: one block, so that a small problem costs one allocation. */
#include "assign/solver.h"

enum { CACHE_LINE = 64 };

static void fill(double *values, int32_t count, double value) {
    for (int32_t i = 0; i < count; i++)
        values[i] = value;
}

/* Hands out the next part of a block, on a cache line's boundary. With no block it only counts. */
static void *carve(char *block, size_t *used, int32_t count, size_t size) {
    size_t start = *used;
    *used += ((size_t)count * size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return block ? block + start : NULL;
}

static inline size_t lay_out(wf_solver *self, char *block) {
    size_t used = 0;
    int32_t width = self->width;
    int32_t rows = self->rows + 1;
#define CARVE(field, count) self->field = carve(block, &used, count, sizeof *self->field)
    CARVE(duals, width);
    CARVE(free_duals, width);
    CARVE(reached, width);
    CARVE(distances, width);
    CARVE(zeros, width);
    CARVE(values.minima, width / 4);
    CARVE(row_of, width);
    CARVE(column_of, rows);
    CARVE(paid, rows);
    CARVE(free_rows, rows);
    CARVE(bounds, rows);
    CARVE(found, width + WF_PADDING);
    CARVE(lengths, width);
    CARVE(previous, width);
    CARVE(settled, width);
    CARVE(touched, width);
    CARVE(scanned, rows);
    CARVE(offsets, rows);
    CARVE(remembered, width);
    CARVE(heap.keys, width + rows + 4);
    CARVE(heap.items, width + rows);
    CARVE(heap.places, width + rows);
    CARVE(keyed, width);
    CARVE(gathered, width);
    CARVE(lists, self->small ? 0 : rows);
#undef CARVE
    return used;
}

bool wf_solver_allocate(wf_solver *self) {
    char *block = WF_NEW(self->arena, char, lay_out(self, NULL) + CACHE_LINE);
    if (!block)
        return false;
    lay_out(self, block + -(uintptr_t)block % CACHE_LINE);
    int32_t width = self->width;
    fill(self->zeros, width, 0);
    fill(self->duals, self->columns, 0);
    fill(self->duals + self->columns, width - self->columns, -INFINITY);
    fill(self->distances, width, INFINITY);
    memset(self->found, 0, WF_PADDING * sizeof *self->found);
    self->flat = true;
    /* With columns to spare, a row seldom gets past its first few. */
    self->highest_rank = 3 * (int64_t)self->rows <= self->columns ? 4 : WF_CLASSES - 1;
    self->rank_eighths = 8 * WF_MIN(self->highest_rank, 10);
    self->next_poll = 1 << 20;
    return true;
}

void wf_solver_reset(wf_solver *self) {
    fill(self->bounds, self->rows, -INFINITY);
    for (int32_t row = 0; self->table->starts && row < self->rows; row++)
        if (wf_is_own_list(self, row))
            self->bounds[row] = INFINITY;
    memset(self->column_of, WF_FREE, (size_t)(self->rows + 1) * sizeof *self->column_of);
    memset(self->row_of, WF_FREE, (size_t)self->width * sizeof *self->row_of);
    self->free_count = 0;
}
