/* The primal-dual method as Dinitz, Im, Lavastida, Moseley and Vassilvitskii (2021) state it: match
 * as many rows as the tight pairs allow, take a set of rows with too few tight columns, raise its
 * duals and lower those of its columns until another pair is tight, and repeat.
 *
 * The set is a forest of alternating paths from the free rows. Updates add up to a `level`, and
 * each column keeps the level at which it turns tight, so no sum is ever tested for equality. The
 * duals are written once the forest has found a path, and then it is grown anew.
 *
 * Where columns outnumber rows, a warm start can leave some of them with duals below 0. The
 * same search then mends that, from a virtual row that may take any number of columns at cost 0. */
#include "assign/hungarian.h"

#include "base/heap.h"
#include "base/sort.h"

#include <math.h>

/* A step this small beside the duals is their rounding, and is taken without being counted. */
#define ROUNDING 0x1p-46

enum { VIRTUAL_ROW = WF_UNMATCHED, ROWS_BETWEEN_POLLS = 256 };

typedef struct {
    const wf_table *table;
    wf_budget *budget;
    wf_solution *solution;
    bool mending;   /* the second stage, with the virtual row */
    int32_t wanted; /* paths that the stage has yet to find */
    int32_t *roots, root_count;

    double level;
    bool augmented;
    double *row_levels;    /* at which each row joined the forest */
    int32_t *root_of;      /* each row in the forest */
    bool *spent;           /* of each root, once its tree has given a path */
    double *column_levels; /* at which each column turns tight */
    int32_t *parents;      /* the row that it turns tight to */
    wf_heap frontier;
    int64_t rows_read;
    bool stopped;
} forest;

static bool is_free(const forest *self, int32_t column) {
    return self->solution->row_of[column] == WF_UNMATCHED;
}

/* Flips the path from a free column back to its root. */
static void augment(forest *self, int32_t column) {
    wf_solution *solution = self->solution;
    self->spent[self->root_of[self->parents[column]]] = true;
    self->augmented = true;
    self->wanted--;
    while (column != WF_UNMATCHED) {
        int32_t row = self->parents[column];
        solution->row_of[column] = row;
        if (row == VIRTUAL_ROW)
            break;
        int32_t given_up = solution->column_of[row];
        solution->column_of[row] = column;
        column = given_up;
    }
}

/* True where the pair completes a path. Taking that at once leaves the row's other tight columns to
 * other trees, so that ties give many paths in one forest. */
static inline bool offer(forest *self, int32_t row, int32_t column, double slack) {
    double tight_at = self->level + (slack < 0 ? 0 : slack);
    if (!(tight_at < self->column_levels[column]))
        return false;
    if (self->column_levels[column] == INFINITY)
        wf_heap_push(&self->frontier, column, tight_at);
    else
        wf_heap_lower(&self->frontier, column, tight_at);
    self->column_levels[column] = tight_at;
    self->parents[column] = row;
    if (tight_at > self->level || !is_free(self, column))
        return false;
    augment(self, column);
    return true;
}

static void add_row(forest *self, int32_t row, int32_t root) {
    const double *column_duals = self->solution->column_duals;
    double dual = self->solution->row_duals[row];
    self->row_levels[row] = self->level;
    self->root_of[row] = root;
    if (++self->rows_read % ROWS_BETWEEN_POLLS == 0)
        self->stopped = wf_budget_over(self->budget);
    wf_row pairs = wf_table_row(self->table, row);
    for (int32_t k = 0; k < pairs.count; k++) {
        int32_t column = pairs.columns ? pairs.columns[k] : k;
        if (offer(self, row, column, pairs.costs[k] - column_duals[column] - dual))
            return;
    }
}

static void add_column(forest *self, int32_t column) {
    int32_t parent = self->parents[column];
    if (parent == VIRTUAL_ROW) {
        int32_t row = self->solution->row_of[column];
        if (row == WF_UNMATCHED)
            self->wanted--; /* its dual has risen to 0 */
        else
            add_row(self, row, row);
    } else if (!self->spent[self->root_of[parent]]) {
        if (is_free(self, column))
            augment(self, column);
        else
            add_row(self, self->solution->row_of[column], self->root_of[parent]);
    }
}

static void clear(forest *self) {
    int32_t kept = 0;
    for (int32_t i = 0; i < self->root_count; i++)
        if (!self->spent[self->roots[i]])
            self->roots[kept++] = self->roots[i];
    self->root_count = kept;
    self->level = 0;
    self->augmented = false;
    self->frontier.count = 0;
    for (int32_t row = 0; row < self->table->rows; row++) {
        self->row_levels[row] = INFINITY;
        self->spent[row] = false;
    }
    for (int32_t column = 0; column < self->table->columns; column++)
        self->column_levels[column] = INFINITY;
}

/* It holds the free columns whose duals are 0, so the free columns left to find are the others. */
static void add_virtual_row(forest *self) {
    self->wanted = 0;
    for (int32_t column = 0; column < self->table->columns; column++) {
        double slack = -self->solution->column_duals[column];
        self->column_levels[column] = slack;
        self->parents[column] = VIRTUAL_ROW;
        if (slack > 0 || !is_free(self, column))
            wf_heap_push(&self->frontier, column, slack);
        self->wanted += slack > 0 && is_free(self, column);
    }
}

/* The forest's rows violate Hall's condition: their duals rise until `column` is tight. */
static void update_duals(forest *self, int32_t column) {
    wf_solution *solution = self->solution;
    int32_t row = self->parents[column];
    double size = self->level + (row == VIRTUAL_ROW ? 0 : fabs(solution->row_duals[row])) +
                  fabs(solution->column_duals[column]);
    solution->iterations += self->column_levels[column] - self->level > ROUNDING * size;
    self->level = self->column_levels[column];
}

/* In mending, all duals then shift by the level, which keeps the virtual row's at 0. */
static void write_duals(const forest *self) {
    double top = self->mending ? 0 : self->level;
    for (int32_t row = 0; row < self->table->rows; row++)
        self->solution->row_duals[row] += top - WF_MIN(self->row_levels[row], self->level);
    for (int32_t column = 0; column < self->table->columns; column++)
        self->solution->column_duals[column] -=
            top - WF_MIN(self->column_levels[column], self->level);
}

/* Grows one forest, until it has found paths and used up its tight pairs. */
static void grow(forest *self) {
    clear(self);
    if (self->mending)
        add_virtual_row(self);
    for (int32_t i = 0; i < self->root_count && !self->stopped; i++)
        add_row(self, self->roots[i], self->roots[i]);
    while (self->wanted > 0 && self->frontier.count > 0 && !self->stopped) {
        int32_t column = wf_heap_pop(&self->frontier);
        if (self->column_levels[column] > self->level) {
            if (self->augmented)
                break;
            update_duals(self, column);
        }
        add_column(self, column);
    }
    write_duals(self);
}

static wf_outcome run_stage(forest *self) {
    do
        grow(self);
    while (self->wanted > 0 && self->augmented && !self->stopped);
    return self->stopped ? WF_STOPPED : self->wanted > 0 ? WF_STUCK : WF_SOLVED;
}

static wf_outcome solve(forest *self) {
    wf_solution *solution = self->solution;
    bool wide = self->table->columns > self->table->rows;
    solution->iterations = 0;
    self->wanted = self->root_count = self->table->rows;
    for (int32_t row = 0; row < self->table->rows; row++) {
        solution->column_of[row] = WF_UNMATCHED;
        self->roots[row] = row;
        solution->largest_dual = fmax(solution->largest_dual, fabs(solution->row_duals[row]));
    }
    for (int32_t column = 0; column < self->table->columns; column++) {
        solution->row_of[column] = WF_UNMATCHED;
        if (wide && solution->column_duals[column] > 0)
            solution->column_duals[column] = 0;
    }
    wf_outcome outcome = run_stage(self);
    if (outcome == WF_STUCK)
        solution->stuck = self->roots[0];
    self->mending = true;
    return outcome == WF_SOLVED && wide ? run_stage(self) : outcome;
}

wf_outcome wf_hungarian(const wf_table *table, wf_budget *budget, wf_arena *scratch,
                        wf_solution *solution) {
    const wf_block *mark = scratch->newest;
    int32_t rows = table->rows + 1;
    int32_t columns = table->columns + 1;
    forest self = {.table = table,
                   .budget = budget,
                   .solution = solution,
                   .roots = WF_NEW(scratch, int32_t, rows),
                   .row_levels = WF_NEW(scratch, double, rows),
                   .root_of = WF_NEW(scratch, int32_t, rows),
                   .spent = WF_ZEROED(scratch, bool, rows),
                   .column_levels = WF_NEW(scratch, double, columns),
                   .parents = WF_NEW(scratch, int32_t, columns),
                   .frontier = {.keys = WF_NEW(scratch, double, columns + 4),
                                .items = WF_NEW(scratch, int32_t, columns),
                                .places = WF_NEW(scratch, int32_t, columns)}};
    wf_outcome outcome = scratch->failed ? WF_NO_MEMORY : solve(&self);
    wf_arena_release(scratch, mark);
    return outcome;
}
