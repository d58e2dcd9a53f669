/* Shortest augmenting paths give the exact answer. All else is there to make those paths short, by
 * starting them from nearly optimal duals: predicted ones, coarse ones, and an auction's. */
#include "assign/engine.h"

#include "assign/solver.h"

enum { MOST_WITHOUT_LISTS = 160, FEWEST_FOR_COARSE = 24 }; /* rows */

enum { SCANS_WORTH_A_RESTART = 8 }; /* for each row */

/* Shares of the rows that the first pass leaves free. Where all choose at random it is 0.37. */
#define CROWDED 0.6
#define EASY 0.28
#define EASY_IF_WIDE 0.36

static bool can_coarsen(const wf_solver *self) {
    return !self->table->starts && !self->coarsened && !wf_has_ceiling(self) &&
           self->rows >= FEWEST_FOR_COARSE;
}

/* Zeros are best unless some columns are cheap for everybody, and they keep a ceiling level. */
static void choose_cold_duals(wf_solver *self) {
    bool square = self->rows == self->columns;
    if (self->table->starts || self->rows == 0 || wf_has_ceiling(self) ||
        (!self->small && !wf_is_crowded(self)))
        return;
    if (square)
        wf_reduce_columns(self, NULL, NULL, self->rows);
    if (!self->small && can_coarsen(self) && (!square || wf_is_crowded(self)))
        wf_start_coarsely(self);
}

/* Comes back to the present duals unless the coarse ones give a better bound. */
static wf_outcome restart_coarsely(wf_solver *self) {
    size_t size = (size_t)self->columns * sizeof *self->duals;
    double *earlier = WF_NEW(self->arena, double, self->columns);
    if (!earlier)
        return WF_NO_MEMORY;
    memcpy(earlier, self->duals, size);
    double bound = self->first_bound;
    if (wf_start_coarsely(self)) {
        wf_outcome outcome = wf_match_greedily(self);
        if (outcome != WF_SOLVED || self->first_bound >= bound)
            return outcome;
        memcpy(self->duals, earlier, size);
    }
    return wf_match_greedily(self);
}

static wf_outcome improve_duals(wf_solver *self) {
    wf_outcome outcome = WF_SOLVED;
    if (can_coarsen(self) && self->free_count > CROWDED * self->rows)
        outcome = restart_coarsely(self);
    if (outcome != WF_SOLVED || self->small || wf_has_ceiling(self))
        return outcome;
    if (self->free_count < (self->rows < self->columns ? EASY_IF_WIDE : EASY) * self->rows)
        outcome = wf_take_short_paths(self);
    /* In a wide table, coarse duals would lower columns that are to stay unmatched. */
    bool patient = !can_coarsen(self) || self->rows < self->columns;
    if (outcome != WF_SOLVED || self->free_count <= 8 + self->rows / 32 ||
        wf_hold_auction(self, patient))
        return outcome;
    outcome = restart_coarsely(self);
    if (outcome == WF_SOLVED)
        wf_hold_auction(self, true);
    return outcome;
}

/* Ties can hide a large imbalance until the paths show it. */
static wf_outcome try_paths(wf_solver *self) {
    if (!can_coarsen(self) || self->rows < self->columns)
        return WF_SOLVED;
    wf_outcome outcome = wf_take_paths(self, SCANS_WORTH_A_RESTART * (int64_t)self->rows);
    return outcome == WF_SOLVED && self->free_count > 0 ? restart_coarsely(self) : outcome;
}

static wf_outcome solve(wf_solver *self, wf_assign_hints hints, bool *warm) {
    /* From zeros, paths never pass through the pool. That takes a look at every column, which in a
     * sparse table is as much as thousands of paths. */
    if (self->table->starts && self->columns - self->rows > self->rows / 100)
        hints = (wf_assign_hints){.careful = true};
    self->ceiling = wf_is_roomy(self) ? INFINITY : wf_find_ceiling(self);
    wf_outcome outcome = WF_SOLVED;
    *warm = hints.prediction && wf_start_warm(self, hints.prediction, &outcome);
    if (self->flat && !hints.careful)
        choose_cold_duals(self);
    if (!*warm)
        outcome = wf_match_greedily(self);
    if (outcome == WF_SOLVED && !hints.careful)
        outcome = improve_duals(self);
    if (outcome == WF_SOLVED && !hints.careful)
        outcome = try_paths(self);
    return outcome == WF_SOLVED ? wf_take_paths(self, INT64_MAX) : outcome;
}

static void hand_over(const wf_solver *self, wf_solution *solution) {
    double top = self->rows < self->columns ? wf_top_dual(self) : 0;
    double largest = WF_MAX(self->highest_dual, fabs(top));
    memset(solution->row_of, WF_FREE, (size_t)self->columns * sizeof *solution->row_of);
    memset(solution->column_duals, 0, (size_t)self->columns * sizeof *solution->column_duals);
    for (int32_t row = 0; row < self->rows; row++) {
        int32_t column = solution->column_of[row] = self->column_of[row];
        if (column == WF_FREE)
            continue;
        double dual = self->duals[column];
        largest = isnan(dual) ? INFINITY : WF_MAX(fabs(dual), largest);
        solution->row_of[column] = row;
        solution->column_duals[column] = dual - top;
        solution->row_duals[row] = self->paid[row] - (dual - top);
    }
    solution->largest_dual = largest;
    solution->iterations = self->searches;
    solution->stuck = self->stuck;
}

/* Where this fails, the general solver finds out why. */
static bool match_tiny(const wf_table *table, const wf_kernels *kernels, bool careful,
                       wf_solution *solution) {
    const double *costs[WF_TINY];
    for (int32_t row = 0; row < table->rows; row++)
        costs[row] = wf_table_row(table, row).costs;
    wf_tiny tiny = {.rows = table->rows,
                    .columns = table->columns,
                    .reduce_columns = !careful && table->rows == table->columns,
                    .costs = costs,
                    .column_of = solution->column_of,
                    .row_of = solution->row_of,
                    .row_duals = solution->row_duals,
                    .column_duals = solution->column_duals};
    if (!kernels->match_tiny(&tiny))
        return false;
    solution->largest_dual = wf_largest_size(solution->column_duals, table->columns, 0);
    solution->iterations = table->rows;
    return true;
}

wf_outcome wf_match_table(const wf_table *table, wf_assign_hints hints, wf_budget *budget,
                          wf_arena *scratch, wf_solution *solution) {
    const wf_kernels *usable[3];
    wf_usable_kernels(usable);
    const wf_kernels *kernels = hints.kernels ? hints.kernels : usable[0];
    if (wf_is_tiny(table) && match_tiny(table, kernels, hints.careful, solution))
        return WF_SOLVED;
    const wf_block *mark = scratch->newest;
    wf_solver self = {.table = table,
                      .kernels = kernels,
                      .budget = budget,
                      .arena = scratch,
                      .rows = table->rows,
                      .columns = table->columns,
                      .width = wf_padded(table->columns),
                      .small =
                          !table->starts && !table->slow_rows && table->rows <= MOST_WITHOUT_LISTS};
    if (!wf_solver_allocate(&self))
        return WF_NO_MEMORY;
    wf_outcome outcome = solve(&self, hints, &solution->warm);
    hand_over(&self, solution);
    wf_arena_release(scratch, mark);
    return outcome;
}
