#include "assign/shortest_path.h"

enum { FREE = -1 };

typedef struct {
    const wf_assignment_problem *problem;
    wf_assignment *out;
    wf_budget *budget;
    int64_t reads;
    wf_cost *costs, *distances;
    int32_t *rows;     /* of each column */
    int32_t *previous; /* the row from which the shortest path reaches a column */
    int32_t *waiting;  /* the columns: first those that the search has not scanned */
} solver;

static bool read_row(solver *self, int32_t row) {
    self->problem->read_row(self->problem->context, row, self->costs);
    return ++self->reads % 64 != 0 || !wf_budget_over(self->budget);
}

/* Each column's dual is its least cost, which makes that pair tight. */
static bool reduce_columns(solver *self) {
    int32_t size = self->problem->size;
    wf_cost *duals = self->out->column_duals;
    for (int32_t i = 0; i < size; i++) {
        duals[i] = INT64_MAX;
        self->rows[i] = self->out->columns[i] = FREE;
    }
    for (int32_t row = 0; row < size; row++) {
        if (!read_row(self, row))
            return false;
        for (int32_t column = 0; column < size; column++)
            duals[column] = WF_MIN(duals[column], self->costs[column]);
    }
    return true;
}

/* Relaxes the waiting columns through the row just read, which a column reaches at `offset` plus
 * its reduced cost. Returns the place of the nearest, and among equals that of a free one. */
static int32_t relax(solver *self, int32_t row, wf_cost offset, int32_t waiting) {
    const wf_cost *duals = self->out->column_duals;
    wf_cost least = INT64_MAX;
    int32_t nearest = 0;
    for (int32_t place = 0; place < waiting; place++) {
        int32_t column = self->waiting[place];
        wf_cost through = offset + self->costs[column] - duals[column];
        bool shorter = through < self->distances[column];
        self->previous[column] = shorter ? row : self->previous[column];
        self->distances[column] = shorter ? through : self->distances[column];
        wf_cost rank = 2 * self->distances[column] + (self->rows[column] != FREE);
        if (rank < least) {
            least = rank;
            nearest = place;
        }
    }
    return nearest;
}

/* Dijkstra's algorithm from a free row to a free column. */
static bool augment(solver *self, int32_t start) {
    int32_t size = self->problem->size;
    wf_cost *duals = self->out->column_duals;
    for (int32_t column = 0; column < size; column++) {
        self->waiting[column] = column;
        self->distances[column] = 2 * WF_NO_EDGE;
    }
    int32_t waiting = size;
    int32_t column = FREE;
    for (int32_t row = start; row != FREE; row = self->rows[column]) {
        if (!read_row(self, row))
            return false;
        wf_cost offset =
            column == FREE ? 0 : self->distances[column] - (self->costs[column] - duals[column]);
        int32_t nearest = relax(self, row, offset, waiting);
        column = self->waiting[nearest];
        self->waiting[nearest] = self->waiting[--waiting];
        self->waiting[waiting] = column;
    }
    for (int32_t place = waiting; place < size; place++)
        duals[self->waiting[place]] +=
            self->distances[self->waiting[place]] - self->distances[column];
    while (column != FREE) {
        int32_t row = self->rows[column] = self->previous[column];
        int32_t freed = self->out->columns[row];
        self->out->columns[row] = column;
        column = freed;
    }
    return true;
}

static bool reduce_rows(solver *self) {
    for (int32_t row = 0; row < self->problem->size; row++) {
        if (!read_row(self, row))
            return false;
        wf_cost least = INT64_MAX;
        for (int32_t column = 0; column < self->problem->size; column++)
            least = WF_MIN(least, self->costs[column] - self->out->column_duals[column]);
        self->out->row_duals[row] = least;
    }
    return true;
}

bool wf_assign_by_paths(const wf_assignment_problem *problem, wf_budget *budget, wf_arena *arena,
                        wf_assignment *out) {
    int32_t size = problem->size;
    *out = (wf_assignment){.columns = WF_NEW(arena, int32_t, size),
                           .row_duals = WF_NEW(arena, wf_cost, size),
                           .column_duals = WF_NEW(arena, wf_cost, size)};
    const wf_block *mark = arena->newest;
    solver self = {.problem = problem,
                   .out = out,
                   .budget = budget,
                   .costs = WF_NEW(arena, wf_cost, size),
                   .distances = WF_NEW(arena, wf_cost, size),
                   .rows = WF_NEW(arena, int32_t, size),
                   .previous = WF_ZEROED(arena, int32_t, size),
                   .waiting = WF_NEW(arena, int32_t, size)};
    if (arena->failed)
        return false;
    bool in_time = reduce_columns(&self);
    int32_t row = 0;
    for (; in_time && row < size && self.reads < problem->max_reads; row++)
        in_time = augment(&self, row);
    if (in_time && reduce_rows(&self))
        out->complete = row == size;
    else
        out->row_duals = out->column_duals = NULL;
    wf_arena_release(arena, mark);
    return true;
}
