/* Reads the rows of a sparse problem: in place, or from a copy where the view changes them. */
#include "assign/view.h"
#include "base/sort.h"

#include <math.h>

typedef struct {
    int64_t *starts;
    int32_t *columns;
    double *costs;
} pairs;

/* Counts each row's pairs, and then with `place` set puts them after those counted before. Pairs
 * that do not beat the threshold are of no use. */
static void deal(const wf_costs *costs, const wf_view *view, bool place, pairs *self) {
    bool turned = view->rows == WF_COLUMNS;
    int64_t *ends = self->starts + (place ? 1 : 2);
    for (int32_t line = 0; line < costs->array.rows; line++)
        for (int64_t i = costs->starts[line]; i < costs->starts[line + 1]; i++) {
            double cost = view->factor * costs->values[i];
            if (cost >= view->ceiling)
                continue;
            int64_t to = ends[turned ? costs->columns[i] : line]++;
            if (place) {
                self->columns[to] = turned ? line : costs->columns[i];
                self->costs[to] = cost;
            }
        }
    for (int32_t row = 0; view->ceiling < INFINITY && row < view->table.rows; row++) {
        int64_t to = ends[row]++;
        if (place) {
            self->columns[to] = view->table.columns + row;
            self->costs[to] = view->ceiling;
        }
    }
}

static bool copy_pairs(const wf_costs *costs, wf_arena *arena, wf_view *view, pairs *self) {
    int32_t rows = view->table.rows;
    self->starts = WF_ZEROED(arena, int64_t, rows + 2);
    if (!self->starts)
        return false;
    deal(costs, view, false, self);
    for (int32_t row = 0; row < rows; row++)
        self->starts[row + 2] += self->starts[row + 1];
    self->columns = WF_ZEROED(arena, int32_t, self->starts[rows + 1] + WF_SPARE_PAIRS);
    self->costs = WF_ZEROED(arena, double, self->starts[rows + 1] + WF_SPARE_PAIRS);
    if (arena->failed)
        return false;
    deal(costs, view, true, self);
    view->table.columns += view->ceiling < INFINITY ? rows : 0;
    return true;
}

bool wf_view_pairs(const wf_costs *costs, wf_arena *arena, wf_view *view) {
    pairs listed = {costs->starts, costs->columns, costs->values};
    bool unchanged = view->rows == WF_ROWS && view->factor == 1 && view->ceiling == INFINITY;
    if (!unchanged && !copy_pairs(costs, arena, view, &listed))
        return false;
    view->table.starts = listed.starts;
    view->table.cell_columns = listed.columns;
    view->table.cells = listed.costs;
    return true;
}
