/* Shortest augmenting paths give the exact answer. All else is there to make those paths short, by
 * starting them from nearly optimal duals. */
#include "assign/engine.h"

#include "assign/solver.h"

enum { FEWEST_FOR_COARSE = 24 };

static wf_outcome start(wf_solver *self) {
    if (!self->flat)
        self->largest_dual = WF_MAX(self->largest_dual, wf_top_dual(self));
    return wf_match_greedily(self);
}

static bool adopt(wf_solver *self, const double *prediction) {
    double top = -INFINITY;
    for (int32_t column = 0; column < self->columns; column++)
        top = WF_MAX(top, prediction[column]);
    for (int32_t column = 0; column < self->columns; column++)
        self->duals[column] = prediction[column] - top;
    self->flat = wf_duals_mislead(self);
    if (!self->flat)
        return true;
    memset(self->duals, 0, (size_t)self->columns * sizeof *self->duals);
    return false;
}

static bool can_coarsen(const wf_solver *self) {
    return !self->table->sparse && !self->coarsened && self->rows >= FEWEST_FOR_COARSE;
}

static void choose_cold_duals(wf_solver *self) {
    bool square = self->rows == self->columns;
    if (self->table->sparse || (!self->small && !wf_is_crowded(self)))
        return;
    if (square)
        wf_reduce_columns(self, NULL, NULL, self->rows);
    if (!self->small && can_coarsen(self) && (!square || wf_is_crowded(self))) {
        self->coarsened = true;
        wf_start_coarsely(self);
    }
}

/* Goes back to the present duals unless the coarse ones give a better bound. */
static wf_outcome restart_coarsely(wf_solver *self) {
    self->coarsened = true;
    double *earlier = WF_NEW(self->arena, double, self->columns);
    if (!earlier)
        return WF_NO_MEMORY;
    memcpy(earlier, self->duals, (size_t)self->columns * sizeof *earlier);
    double bound = self->dual_sum;
    if (!wf_start_coarsely(self))
        return start(self);
    wf_outcome outcome = start(self);
    if (outcome != WF_SOLVED || self->dual_sum >= bound || 0)
        return outcome;
    memcpy(self->duals, earlier, (size_t)self->columns * sizeof *earlier);
    return start(self);
}

static wf_outcome improve_duals(wf_solver *self) {
    wf_outcome outcome = WF_SOLVED;
    if (can_coarsen(self) && self->free_count > 0.65 * self->rows)
        outcome = restart_coarsely(self);
    if (outcome != WF_SOLVED || self->small)
        return outcome;
    if (self->free_count < (self->rows < self->columns ? 0.36 : 0.3) * self->rows)
        outcome = wf_take_short_paths(self);
    if (outcome != WF_SOLVED || self->free_count <= 8.0 + 0.03 * self->rows)
        return outcome;
    if (wf_hold_auction(self, !can_coarsen(self)))
        return WF_SOLVED;
    outcome = restart_coarsely(self);
    if (outcome == WF_SOLVED && !0)
        wf_hold_auction(self, true);
    return outcome;
}

static wf_outcome solve(wf_solver *self, wf_assign_hints hints, bool *warm) {
    *warm = hints.prediction && adopt(self, hints.prediction);
    if (!*warm && !hints.careful)
        choose_cold_duals(self);
    wf_outcome outcome = start(self);
    if (outcome == WF_SOLVED && !hints.careful)
        outcome = improve_duals(self);
    if (outcome != WF_SOLVED)
        return outcome;
    return wf_take_all_paths(self);
}

static void hand_over(wf_solver *self, wf_solution *solution) {
    double top = self->rows < self->columns ? wf_top_dual(self) : 0;
    double largest = WF_MAX(self->largest_dual, fabs(top));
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
                      .small = !table->sparse && !table->slow_rows && table->rows <= 160,
                      .flat = true,
                      .rank = 9 * 8,
                      .next_poll = 1 << 20};
    if (!wf_solver_allocate(&self))
        return WF_NO_MEMORY;
    wf_outcome outcome = solve(&self, hints, &solution->warm);
    hand_over(&self, solution);
    wf_arena_release(scratch, mark);
    return outcome;
}
