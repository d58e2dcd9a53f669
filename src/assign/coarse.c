/* Duals from a coarser problem, as in multiscale optimal transport (Mérigot 2011).
 *
 * Where costs come from some geometry, rows with like costs to a few landmark columns are alike in
 * all of them, and so are columns. One row stands for each small group of like rows, and one column
 * for each group of columns. Their problem has the same imbalances at large, which are what takes
 * an auction or a search longest to work out. */
#include "assign/engine.h"
#include "assign/solver.h"
#include "base/select.h"

enum { GROUP = 4, LANDMARKS = 4, CELLS_COPIED = 1 << 16 };

typedef struct {
    float to[LANDMARKS];
} profile;

typedef struct {
    const wf_table *whole;
    int32_t *rows, *columns;
    double *buffer;
} sample;

static int widest_landmark(const profile *profiles, const wf_keyed *items, int32_t count) {
    wf_float_quad least = *(const wf_float_quad *)profiles[wf_index_of(items[0])].to;
    wf_float_quad negated_most = -least;
    for (int32_t i = 1; i < count; i++) {
        wf_float_quad own = *(const wf_float_quad *)profiles[wf_index_of(items[i])].to;
        least = wf_lesser(own, least);
        negated_most = wf_lesser(-own, negated_most);
    }
    wf_float_quad negated_width = least + negated_most;
    int widest = 0;
    for (int landmark = 1; landmark < LANDMARKS; landmark++)
        widest = negated_width[landmark] < negated_width[widest] ? landmark : widest;
    return widest;
}

static int32_t most_central(const profile *profiles, const wf_keyed *items, int32_t count) {
    wf_float_quad sum = {0};
    for (int32_t i = 0; i < count; i++)
        sum += *(const wf_float_quad *)profiles[wf_index_of(items[i])].to;
    wf_keyed best = UINT64_MAX;
    for (int32_t i = 0; i < count; i++) {
        int32_t index = wf_index_of(items[i]);
        wf_float_quad away = *(const wf_float_quad *)profiles[index].to * (float)count - sum;
        away *= away;
        best = WF_MIN(best, wf_float_key((away[0] + away[1]) + (away[2] + away[3]), index));
    }
    return wf_index_of(best);
}

/* Splits the items, as a k-d tree does, into groups of equal size, and picks one from each. */
static void pick(const profile *profiles, wf_keyed *items, int32_t count, int32_t groups,
                 int32_t *picked) {
    if (groups == 1) {
        *picked = most_central(profiles, items, count);
        return;
    }
    int landmark = widest_landmark(profiles, items, count);
    for (int32_t i = 0; i < count; i++)
        items[i] =
            wf_float_key(profiles[wf_index_of(items[i])].to[landmark], wf_index_of(items[i]));
    int32_t half = groups / 2;
    int32_t left = (int32_t)((int64_t)count * half / groups);
    wf_select(items, count, left);
    pick(profiles, items, left, half, picked);
    pick(profiles, items + left, count - left, groups - half, picked + half);
}

static void pick_side(wf_solver *self, wf_side side, profile *profiles, int32_t groups,
                      int32_t *picked) {
    int32_t count = side == WF_ROWS ? self->rows : self->columns;
    int32_t others = side == WF_ROWS ? self->columns : self->rows;
    for (int32_t i = 0; i < count; i++) {
        self->keyed[i] = wf_key(0, i);
        for (int landmark = 0; landmark < LANDMARKS; landmark++) {
            int32_t other = wf_spread(landmark, LANDMARKS, others);
            double cost = side == WF_ROWS ? wf_table_cell(self->table, i, other)
                                          : wf_table_cell(self->table, other, i);
            profiles[i].to[landmark] = (float)WF_MAX(WF_MIN(cost, 1e15), -1e15);
        }
    }
    pick(profiles, self->keyed, count, groups, picked);
}

static void copy_row(const wf_table *table, int32_t row, double *to) {
    const sample *self = table->source;
    const double *costs = wf_table_row(self->whole, self->rows[row]).costs;
    for (int32_t column = 0; column < table->columns; column++)
        to[column] = costs[self->columns[column]];
}

static wf_row read_row(const wf_table *table, int32_t row) {
    const sample *self = table->source;
    copy_row(table, row, self->buffer);
    return (wf_row){self->buffer, NULL, table->columns};
}

static double read_cell(const wf_table *table, int32_t row, int32_t column) {
    const sample *self = table->source;
    return wf_table_cell(self->whole, self->rows[row], self->columns[column]);
}

/* A small sample is copied, and a large one read through the whole table. */
static bool take_sample(wf_solver *self, sample *chosen, wf_table *table) {
    wf_arena *arena = self->arena;
    int32_t rows = self->rows / GROUP;
    int32_t columns = self->columns / GROUP;
    int32_t copied = (int64_t)rows * columns <= CELLS_COPIED ? rows : 0;
    size_t cells = (size_t)WF_MAX(copied, 1) * (size_t)columns;
    *chosen = (sample){self->table, WF_NEW(arena, int32_t, rows), WF_NEW(arena, int32_t, columns),
                       WF_NEW(arena, double, cells + WF_PADDING)};
    profile *profiles = WF_NEW(arena, profile, self->columns);
    if (arena->failed)
        return false;
    *table = (wf_table){.rows = rows,
                        .columns = columns,
                        .rows_stay = copied > 0,
                        .in_place = copied,
                        .cells = chosen->buffer,
                        .read = read_row,
                        .cell = read_cell,
                        .source = chosen};
    pick_side(self, WF_ROWS, profiles, rows, chosen->rows);
    pick_side(self, WF_COLUMNS, profiles, columns, chosen->columns);
    memset(chosen->buffer + cells, 0, WF_PADDING * sizeof *chosen->buffer);
    for (int32_t row = 0; row < copied; row++)
        copy_row(table, row, chosen->buffer + (size_t)row * (size_t)columns);
    return true;
}

static bool solve_sample(wf_solver *self) {
    wf_arena *arena = self->arena;
    sample chosen;
    wf_table table;
    if (!take_sample(self, &chosen, &table))
        return false;
    wf_solution solution;
    wf_assign_hints hints = {.kernels = self->kernels};
    if (!wf_solution_create(&table, arena, &solution) ||
        wf_match_table(&table, hints, self->budget, arena, &solution) != WF_SOLVED)
        return false;
    wf_reduce_columns(self, chosen.rows, solution.row_duals, table.rows);
    for (int32_t column = 0; self->rows < self->columns && column < self->columns; column++)
        self->duals[column] = WF_MIN(self->duals[column], 0);
    return true;
}

bool wf_start_coarsely(wf_solver *self) {
    const wf_block *mark = self->arena->newest;
    self->coarsened = true;
    bool solved = solve_sample(self);
    wf_arena_release(self->arena, mark);
    return solved;
}
