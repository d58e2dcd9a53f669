/* Dijkstra's algorithm over whole rows, one vector pass for each (Jonker and Volgenant 1987). */
#include "assign/solver.h"

/* The passes keep no predecessors. Going back through the scanned rows, the same sum comes out to
 * the last bit for the row that gave a column its distance. */
static void augment(wf_solver *self, int32_t column) {
    wf_take_free_column(self, column);
    while (column != WF_FREE) {
        int32_t step = self->previous[column] + 1;
        double cost = 0;
        do {
            step--;
            int32_t row = self->scanned[step];
            cost = row == self->rows ? 0 : wf_table_cell(self->table, row, column);
        } while (step > 0 &&
                 cost - self->duals[column] + self->offsets[step] != self->lengths[column]);
        int32_t freed = self->column_of[self->scanned[step]];
        wf_pair_up(self, self->scanned[step], column, cost);
        column = freed;
    }
}

/* Settles the columns at the least distance. Returns a free one of them, if there is one. */
static int32_t settle_nearest(wf_solver *self, double least, int32_t step, int32_t *settled) {
    wf_values distances = {self->distances, self->zeros, self->width, self->values.minima};
    int32_t *nearest = self->settled + *settled;
    int32_t count = self->kernels->list_equal(&distances, least, 0, self->width, nearest);
    for (int32_t i = 0; i < count; i++) {
        int32_t column = nearest[i];
        self->lengths[column] = least;
        self->previous[column] = step;
        if (self->row_of[column] == WF_FREE)
            return column;
        self->distances[column] = INFINITY;
        self->hidden_duals[column] = -INFINITY;
    }
    *settled += count;
    return WF_FREE;
}

wf_path wf_search_densely(wf_solver *self, int32_t root) {
    memcpy(self->hidden_duals, self->duals, (size_t)self->width * sizeof *self->duals);
    wf_values values = {NULL, self->hidden_duals, self->width, self->values.minima};
    int32_t settled = 0;
    int32_t next = 0; /* of the settled columns, the first whose row is not scanned */
    int32_t end = WF_FREE;
    int32_t row = root;
    double offset = 0;
    double reach = -INFINITY;
    bool pool_scanned = false;
    for (int32_t step = 0;; step++) {
        self->scanned[step] = row;
        self->offsets[step] = offset;
        values.costs = row == self->rows ? self->zeros : wf_table_row(self->table, row).costs;
        double least = self->kernels->relax(&values, offset, self->distances);
        self->work += self->width;
        pool_scanned |= row == self->rows;
        while (pool_scanned && next < settled && self->row_of[self->settled[next]] == self->rows)
            next++;
        if (next == settled || least <= reach) {
            if (least == INFINITY)
                break;
            reach = least;
            end = settle_nearest(self, least, step, &settled);
            if (end != WF_FREE)
                break;
        }
        int32_t column = self->settled[next++];
        row = self->row_of[column];
        self->column_of[row] = column;
        offset = self->lengths[column] - wf_own_value(self, row);
    }
    for (int32_t column = 0; column < self->width; column++)
        self->distances[column] = INFINITY;
    if (end == WF_FREE)
        return WF_PATH_NONE;
    augment(self, end);
    for (int32_t i = 0; i < settled; i++)
        self->duals[self->settled[i]] += WF_MIN(self->lengths[self->settled[i]] - reach, 0);
    return WF_PATH_FOUND;
}
