/* Dijkstra's algorithm over whole rows (Jonker and Volgenant 1987). Rows at the same distance are
 * relaxed together, in one vector pass. */
#include "assign/solver.h"

typedef struct {
    wf_solver *solver;
    int32_t scanned, settled;
    int32_t next; /* of the settled columns, the first whose row is not scanned */
    double reach; /* the distance of the last settled column */
    bool pool_scanned;
} search;

static inline void add_to_batch(search *path, wf_batch *batch, int32_t row, double offset) {
    wf_solver *self = path->solver;
    self->scanned[path->scanned] = row;
    self->offsets[path->scanned++] = offset;
    batch->costs[batch->count] =
        row == self->rows ? self->zeros : wf_table_row(self->table, row).costs;
    batch->offsets[batch->count++] = offset;
}

/* A row that had to be read ends the batch, since reading another would overwrite it. */
static void next_batch(search *path, wf_batch *batch) {
    wf_solver *self = path->solver;
    int32_t earlier = batch->count;
    batch->count = 0;
    batch->first = false;
    while (path->next < path->settled && batch->count < WF_BATCH) {
        int32_t column = self->settled[path->next++];
        int32_t row = self->row_of[column];
        if (row == self->rows) {
            if (path->pool_scanned)
                continue;
            path->pool_scanned = true;
            self->column_of[row] = column;
        }
        add_to_batch(path, batch, row,
                     self->lengths[column] - (self->paid[row] - self->remembered[column]));
        if (!wf_row_stays(self->table, row))
            break;
    }
    /* Where only the pool's columns were waiting, the same pass again finds the next nearest. */
    if (batch->count == 0)
        batch->count = earlier;
}

/* Settles the columns at the least distance, and hides them. Returns any free one instead. */
static int32_t settle_nearest(search *path) {
    wf_solver *self = path->solver;
    int32_t *nearest = self->found;
    int32_t count = self->kernels->list_nearest(self->reached, self->values.minima, self->width,
                                                path->reach, nearest);
    for (int32_t i = 0; i < count; i++) {
        int32_t column = nearest[i];
        self->lengths[column] = path->reach;
        self->previous[column] = path->scanned;
        if (self->row_of[column] == WF_FREE)
            return column;
        self->settled[path->settled++] = column;
        self->remembered[column] = self->duals[column];
        self->duals[column] = -INFINITY;
        self->reached[column] = INFINITY;
    }
    return WF_FREE;
}

/* The passes keep no predecessors. Going back through the scanned rows, the same sum comes out to
 * the last bit for the row that gave a column its distance. */
static void augment(wf_solver *self, int32_t column) {
    wf_take_free_column(self, column);
    while (column != WF_FREE) {
        int32_t step = self->previous[column];
        double cost = 0;
        do {
            int32_t row = self->scanned[--step];
            cost = row == self->rows ? 0 : wf_table_cell(self->table, row, column);
        } while (step > 0 &&
                 cost + self->offsets[step] - self->duals[column] != self->lengths[column]);
        int32_t freed = self->column_of[self->scanned[step]];
        wf_pair_up(self, self->scanned[step], column, cost);
        column = freed;
    }
}

wf_path wf_search_densely(wf_solver *self, int32_t root) {
    search path = {.solver = self, .reach = -INFINITY};
    wf_batch batch = {.first = true};
    add_to_batch(&path, &batch, root, 0);
    int32_t end = WF_FREE;
    for (;; next_batch(&path, &batch)) {
        double least = self->kernels->relax(&batch, self->duals, self->width, self->reached,
                                            self->values.minima);
        if (path.next < path.settled && least > path.reach)
            continue;
        if (!(least < INFINITY))
            break;
        path.reach = least;
        end = settle_nearest(&path);
        if (end != WF_FREE)
            break;
    }
    self->work += (int64_t)path.scanned * self->width;
    self->scans += path.scanned;
    for (int32_t i = 0; i < path.settled; i++)
        self->duals[self->settled[i]] = self->remembered[self->settled[i]];
    if (end == WF_FREE)
        return WF_PATH_NONE;
    augment(self, end);
    for (int32_t i = 0; i < path.settled; i++)
        self->duals[self->settled[i]] += WF_MIN(self->lengths[self->settled[i]] - path.reach, 0);
    return WF_PATH_FOUND;
}
