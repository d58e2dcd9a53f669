/* Dijkstra's algorithm over the shortlists. A row's bound waits in the queue beside the columns,
 * and the whole row is read only if the search gets that far, so the path is exactly shortest. */
#include "assign/solver.h"

typedef struct {
    wf_solver *solver;
    int32_t touched, settled, whole_rows;
    int32_t end;  /* the nearest free column so far */
    double limit; /* its distance */
    double reach; /* the distance of the last settled column */
    bool pool_scanned;
} search;

/* A column's item in the queue is its number; those of rows come after them. */
static int32_t item_of_row(const wf_solver *self, int32_t row) {
    return self->width + row;
}

static inline void improve(search *path, int32_t row, int32_t column, double cost,
                           double distance) {
    wf_solver *self = path->solver;
    if (distance >= path->limit)
        return;
    self->previous[column] = row;
    self->remembered[column] = cost;
    if (self->row_of[column] == WF_FREE) {
        path->end = column;
        path->limit = distance;
        return;
    }
    if (self->distances[column] == INFINITY) {
        self->touched[path->touched++] = column;
        wf_heap_push(&self->heap, column, distance);
    } else {
        wf_heap_lower(&self->heap, column, distance);
    }
    self->distances[column] = distance;
}

static void scan_pairs(search *path, int32_t row, wf_row read) {
    wf_solver *self = path->solver;
    double offset = self->offsets[row];
    for (int32_t i = 0; i < read.count; i++) {
        int32_t column = read.columns ? read.columns[i] : i;
        double distance = read.costs[i] - self->duals[column] + offset;
        if (distance < path->limit && distance < self->distances[column])
            improve(path, row, column, read.costs[i], distance);
    }
    self->work += 4 * read.count;
}

static void scan_shortlist(search *path, int32_t row) {
    wf_solver *self = path->solver;
    if (self->bounds[row] == -INFINITY)
        wf_refresh_row(self, row);
    wf_row listed = wf_listed(self, row);
    double offset = self->offsets[row];
    double sums[WF_LONGEST_LIST];
    for (uint64_t bits =
             self->kernels->improvements(listed.costs, listed.columns, listed.count, self->duals,
                                         offset, path->limit, self->distances, sums);
         bits; bits &= bits - 1) {
        int32_t place = __builtin_ctzll(bits);
        improve(path, row, listed.columns[place], listed.costs[place], sums[place]);
    }
    double rest = self->bounds[row] + offset;
    if (rest < path->limit)
        wf_heap_push(&self->heap, item_of_row(self, row), rest);
    self->work += WF_SHORTLIST;
}

/* For the row of a matrix that was just swept. */
static void scan_swept_row(search *path, int32_t row) {
    wf_solver *self = path->solver;
    const wf_kernels *kernels = self->kernels;
    const double *costs = self->row.costs;
    double offset = self->offsets[row];
    /* The nearest free column goes first, as it rules most others out. */
    wf_values free = {costs, self->free_duals, self->width, self->reached};
    double least = kernels->sweep(&free, NULL);
    if (least + offset < path->limit && kernels->list_equal(&free, least, 0, 1, self->found))
        improve(path, row, self->found[0], costs[self->found[0]], least + offset);
    int32_t count = kernels->list_below(&self->values, path->limit - offset, self->found);
    for (int32_t i = 0; i < count; i++) {
        int32_t column = self->found[i];
        double distance = costs[column] - self->duals[column] + offset;
        if (distance < self->distances[column])
            improve(path, row, column, costs[column], distance);
    }
}

static void pass_bound(search *path, int32_t row) {
    wf_solver *self = path->solver;
    path->whole_rows++;
    double old_bound = self->bounds[row];
    double least = wf_refresh_row(self, row);
    double bound = self->bounds[row];
    /* Where the list was only out of date, the new one may be enough. */
    if (bound - old_bound > (bound - least) / 2 && bound + self->offsets[row] > path->reach)
        scan_shortlist(path, row);
    else if (self->row.columns)
        scan_pairs(path, row, self->row);
    else
        scan_swept_row(path, row);
}

static void settle(search *path, int32_t column) {
    wf_solver *self = path->solver;
    self->settled[path->settled++] = column;
    self->lengths[column] = path->reach;
    self->distances[column] = -INFINITY;
    int32_t row = self->row_of[column];
    if (row == self->rows) {
        if (path->pool_scanned)
            return;
        path->pool_scanned = true;
        self->column_of[row] = column;
    }
    self->offsets[row] = path->reach - wf_own_value(self, row);
    if (row == self->rows)
        scan_pairs(path, row, (wf_row){self->zeros, NULL, self->columns});
    else
        scan_shortlist(path, row);
}

static void augment(const search *path) {
    wf_solver *self = path->solver;
    wf_take_free_column(self, path->end);
    for (int32_t i = 0; i < path->settled; i++)
        self->duals[self->settled[i]] += WF_MIN(self->lengths[self->settled[i]] - path->limit, 0);
    for (int32_t column = path->end; column != WF_FREE;) {
        int32_t row = self->previous[column];
        int32_t freed = self->column_of[row];
        wf_pair_up(self, row, column, self->remembered[column]);
        column = freed;
    }
}

/* Reading a row for the queue costs many times what it does in a dense search. */
static bool is_worthwhile(const search *path) {
    return path->solver->table->starts || path->whole_rows <= 1 + path->settled / 16;
}

wf_path wf_search_shortlists(wf_solver *self, int32_t root) {
    search path = {.solver = self, .end = WF_FREE, .limit = INFINITY, .reach = -INFINITY};
    wf_heap *heap = &self->heap;
    self->offsets[root] = 0;
    scan_shortlist(&path, root);
    while (heap->count > 0 && heap->keys[0] < path.limit && is_worthwhile(&path)) {
        path.reach = WF_MAX(path.reach, heap->keys[0]);
        int32_t item = wf_heap_pop(heap);
        if (item < self->width)
            settle(&path, item);
        else
            pass_bound(&path, item - self->width);
    }
    bool unfinished = heap->count > 0 && heap->keys[0] < path.limit;
    heap->count = 0;
    self->scans += 1 + path.settled;
    for (int32_t i = 0; i < path.touched; i++)
        self->distances[self->touched[i]] = INFINITY;
    if (unfinished || path.end == WF_FREE)
        return unfinished ? WF_PATH_ABANDONED : WF_PATH_NONE;
    augment(&path);
    return WF_PATH_FOUND;
}
