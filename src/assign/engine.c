#include "assign/engine.h"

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
    CARVE(path_costs, width);
    CARVE(heap.keys, width + rows + 4);
    CARVE(heap.items, width + rows);
    CARVE(heap.places, width + rows);
    CARVE(keyed, width);
    CARVE(gathered, width);
    CARVE(lists, rows);
#undef CARVE
    return used;
}

static bool allocate(wf_solver *self) {
    char *block = WF_NEW(self->arena, char, lay_out(self, NULL) + CACHE_LINE);
    if (!block)
        return false;
    lay_out(self, block + -(uintptr_t)block % CACHE_LINE);
    int32_t width = self->width;
    int32_t rows = self->rows + 1;
    fill(self->zeros, width, 0);
    memset(self->found, 0, WF_PADDING * sizeof *self->found);
    fill(self->duals, self->columns, 0);
    fill(self->duals + self->columns, width - self->columns, -INFINITY);
    fill(self->bounds, rows, -INFINITY);
    fill(self->distances, width, INFINITY);
    memset(self->column_of, WF_FREE, (size_t)rows * sizeof(int32_t));
    memset(self->row_of, WF_FREE, (size_t)width * sizeof(int32_t));
    return true;
}

static void reduce_columns(wf_solver *self) {
    double *least = self->reached;
    for (int32_t row = 0; row < self->rows;) {
        wf_batch batch = {.first = row == 0};
        do
            batch.costs[batch.count++] = wf_table_row(self->table, row++).costs;
        while (!batch.first && batch.count < WF_BATCH && row < self->table->in_place);
        self->kernels->relax(&batch, self->zeros, self->width, least, self->values.minima);
    }
    for (int32_t column = 0; column < self->columns; column++)
        self->duals[column] = isfinite(least[column]) ? least[column] : 0;
}

/* How many different columns a sample of rows list, as a share of what chance would give. */
static double spread(wf_solver *self) {
    int32_t sample = WF_MAX(16, self->rows / 32);
    int32_t listed = 0, distinct = 0;
    memset(self->touched, 0, self->width * 4);
    for (int32_t i = 0; i < sample; i++) {
        int32_t row = (int32_t)((int64_t)(2 * i + 1) * self->rows / (2 * sample));
        double least = wf_sweep_row(self, row);
        if (!(least > -INFINITY))
            return 1;
        wf_shortlist_row(self, row, least);
        self->bounds[row] = -INFINITY;
        for (int j = 0; j < WF_SHORTLIST; j++)
            if (self->lists[row].costs[j] < INFINITY) {
                listed++;
                distinct += !self->touched[self->lists[row].columns[j]]++;
            }
    }
    return distinct / (self->columns * -expm1(-(double)listed / self->columns));
}

static void take_tight_column(wf_solver *self, int32_t row, double least) {
    int32_t *found = self->found;
    const int32_t *columns = self->row.columns;
    wf_values values = self->values;
    if (!columns)
        values.duals = self->free_duals;
    int32_t count = self->kernels->list_equal(&values, least, 0, columns ? values.width : 1, found);
    for (int32_t i = 0; i < count; i++) {
        int32_t column = columns ? columns[found[i]] : found[i];
        if (self->row_of[column] == WF_FREE) {
            wf_pair_up(self, row, column, self->row.costs[found[i]]);
            self->free_duals[column] = -INFINITY;
            return;
        }
    }
    self->free_rows[self->free_count++] = row;
}

static wf_outcome match_greedily(wf_solver *self, bool small, int32_t *stuck) {
    memcpy(self->free_duals, self->duals, (size_t)self->width * sizeof(double));
    for (int32_t row = 0; row < self->rows; row++) {
        double least = wf_sweep_row(self, row);
        if (!(least > -INFINITY))
            return WF_BAD_COST;
        if (least == INFINITY) {
            *stuck = row;
            return WF_STUCK;
        }
        if (!small &&
            (self->table->sparse || (4.0 * self->free_count * self->columns > (double)row * row &&
                                     4 * self->rows > 3 * self->columns))) {
            wf_shortlist_row(self, row, least);
            wf_two_best choice = self->kernels->two_best(&self->lists[row], self->duals);
            if (choice.best == least && choice.second > least && self->bounds[row] > least) {
                int32_t column = self->lists[row].columns[choice.place];
                if (self->row_of[column] == WF_FREE) {
                    wf_pair_up(self, row, column, self->lists[row].costs[choice.place]);
                    self->free_duals[column] = -INFINITY;
                } else
                    self->free_rows[self->free_count++] = row;
                continue;
            }
        }
        take_tight_column(self, row, least);
        if (wf_solver_stopped(self))
            return WF_STOPPED;
    }
    return WF_SOLVED;
}

static bool whole_numbers(const wf_solver *self) {
    for (int32_t row = 0; row < self->rows; row += 1 + self->rows / 16)
        for (int32_t i = 0; self->bounds[row] > -INFINITY && i < WF_SHORTLIST; i++)
            if (self->lists[row].costs[i] != floor(self->lists[row].costs[i]))
                return false;
    return true;
}

static void keep_tight_pairs(wf_solver *self) {
    self->free_count = 0;
    for (int32_t row = 0; row < self->rows; row++) {
        int32_t column = self->column_of[row];
        if (column != WF_FREE) {
            double own = wf_own_value(self, row);
            double best = self->kernels->two_best(&self->lists[row], self->duals).best;
            own -= 0x1p-52 * (fabs(own) + fabs(self->duals[column]));
            if (own <= best && (own <= self->bounds[row] || own <= wf_refresh_row(self, row)))
                continue;
            self->row_of[column] = self->column_of[row] = WF_FREE;
        }
        self->free_rows[self->free_count++] = row;
    }
}

static void count_spare(wf_solver *self) {
    wf_set_level(self);
    for (int32_t column = 0; column < self->width; column++)
        self->free_duals[column] =
            self->row_of[column] == WF_FREE ? self->duals[column] : -INFINITY;
}

/* Searches from each free row, and leaves those free that would take more work than allowed. */
static wf_outcome augment_all(wf_solver *self, bool dense, int64_t max_work, int32_t *stuck) {
    int32_t left = 0;
    for (int32_t i = 0; i < self->free_count; i++) {
        int32_t row = self->free_rows[i];
        wf_level_pool(self);
        self->searches++;
        wf_path path =
            dense ? wf_search_densely(self, row) : wf_search_shortlists(self, row, max_work);
        if (path == WF_PATH_NONE) {
            *stuck = row;
            return WF_STUCK;
        }
        if (path == WF_PATH_ABANDONED)
            self->free_rows[left++] = row;
        if (wf_solver_stopped(self))
            return WF_STOPPED;
    }
    self->free_count = left;
    return WF_SOLVED;
}

static void note_largest(const wf_solver *self, wf_solution *solution) {
    for (int32_t column = 0; column < self->columns; column++)
        if (!(fabs(self->duals[column]) <= solution->largest_dual))
            solution->largest_dual =
                isnan(self->duals[column]) ? INFINITY : fabs(self->duals[column]);
}

static wf_outcome solve(wf_solver *self, wf_assign_hints hints, wf_solution *solution) {
    bool square = self->rows == self->columns;
    bool small = !self->table->sparse && self->columns <= 160;
    if (hints.prediction) {
        memcpy(self->duals, hints.prediction, (size_t)self->columns * sizeof(double));
        solution->warm = true;
    } else if (!hints.careful && square && !self->table->sparse && (small || spread(self) < 0.8)) {
        reduce_columns(self);
    }
    if (hints.prediction)
        wf_set_level(self);
    note_largest(self, solution);
    wf_outcome outcome = match_greedily(self, small, &solution->stuck);
    if (outcome != WF_SOLVED)
        return outcome;
    if (!small && !hints.careful && square && self->free_count > 0.1 * self->rows) {
        wf_hold_auction(self);
        if (whole_numbers(self))
            for (int32_t column = 0; column < self->columns; column++)
                self->duals[column] = floor(self->duals[column]);
        keep_tight_pairs(self);
    }
    count_spare(self);
    outcome = augment_all(self, small || 0, INT64_MAX / 2, &solution->stuck);
    return outcome;
}

static void hand_over(const wf_solver *self, wf_solution *solution) {
    double top = -INFINITY;
    for (int32_t column = 0; column < self->columns; column++)
        top = WF_MAX(top, self->duals[column]);
    top = self->rows < self->columns ? top : 0;
    note_largest(self, solution);
    for (int32_t column = 0; column < self->columns; column++) {
        int32_t row = self->row_of[column] == self->rows ? WF_FREE : self->row_of[column];
        solution->row_of[column] = row;
        solution->column_duals[column] = row == WF_FREE ? 0 : self->duals[column] - top;
        if (row != WF_FREE)
            solution->row_duals[row] = self->paid[row] - solution->column_duals[column];
    }
    memcpy(solution->column_of, self->column_of, (size_t)self->rows * sizeof(int32_t));
    solution->iterations = self->searches;
}

wf_outcome wf_match_table(const wf_table *table, wf_assign_hints hints, wf_budget *budget,
                          wf_arena *scratch, wf_solution *solution) {
    const wf_kernels *usable[3];
    wf_usable_kernels(usable);
    const wf_block *mark = scratch->newest;
    wf_solver self = {.table = table,
                      .kernels = hints.kernels ? hints.kernels : usable[0],
                      .budget = budget,
                      .arena = scratch,
                      .rows = table->rows,
                      .columns = table->columns,
                      .width = wf_padded(table->columns),
                      .rank = 9 * 8,
                      .next_poll = 1 << 20};
    wf_outcome outcome = allocate(&self) ? solve(&self, hints, solution) : WF_NO_MEMORY;
    if (outcome != WF_NO_MEMORY)
        hand_over(&self, solution);
    wf_arena_release(scratch, mark);
    return outcome;
}
