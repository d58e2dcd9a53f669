/* What the parts of the fast assignment solver share.
 *
 * Only the columns have duals. A pair's value is its cost less its column's dual, and a row's dual
 * is its least value, so any duals are feasible. A pair that has that value is tight. Once rows
 * have been read, duals only fall and values only rise. */
#ifndef WF_ASSIGN_SOLVER_H
#define WF_ASSIGN_SOLVER_H

#include "assign/table.h"
#include "base/heap.h"
#include "base/random.h"
#include "base/sort.h"

enum { WF_FREE = WF_UNMATCHED };

typedef struct {
    const wf_table *table;
    const wf_kernels *kernels;
    wf_budget *budget;
    wf_arena *arena;
    wf_random random;
    int32_t rows, columns, width; /* the last is the columns with their padding */
    double ceiling;               /* see wf_find_ceiling */
    bool small;                   /* too few rows for shortlists to pay */

    double *duals;      /* padded with -INFINITY */
    double *free_duals; /* the same, but -INFINITY where the column is taken */
    bool flat;          /* the duals are all 0, and nothing is matched */
    bool coarsened;     /* a coarse start has been tried */
    double first_bound; /* on the cost, from the duals that the last start had */
    double highest_dual;

    /* Columns that stay unmatched must end with the highest dual, `level`. Once no more free ones
     * are at that level than must stay, they go to the pool: a row of zeros, numbered after the
     * others, that holds many columns. */
    double level;
    int32_t spare; /* free columns at the level beyond those; -1 where there is nothing to count */

    int32_t *column_of, *row_of;
    double *paid; /* the cost of each row's pair */
    int32_t *free_rows;
    int32_t free_count;
    int32_t stuck; /* the row that could not be matched, after WF_STUCK */

    /* No column off a row's shortlist has a value below the row's bound. That is -INFINITY while
     * the row has no list, and INFINITY for a short sparse row, which is its own list. */
    wf_shortlist *lists;
    double *bounds;
    int32_t highest_rank;
    int32_t rank_eighths; /* of the class whose least value limits a list */

    /* The row that was swept last. */
    wf_row row;
    wf_values values;
    double classes[WF_CLASSES];
    double *gathered; /* a sparse row's values */

    /* The searches for a path. Between searches, all but `distances` serve others as scratch. */
    double *distances;  /* over shortlists; INFINITY outside a search */
    double *reached;    /* the distances over whole rows */
    double *lengths;    /* of the path to each settled column */
    double *remembered; /* for each column: the cost of the path's last pair, or its hidden dual */
    double *offsets;    /* what each scanned row adds to its values */
    int32_t *previous, *settled, *touched, *scanned;
    wf_heap heap;

    double *zeros;
    int32_t *found;          /* the places that a kernel lists */
    wf_keyed *keyed;         /* for selecting among columns */
    int64_t searches, scans; /* of paths, and the rows that they read */
    int64_t work, next_poll; /* in values looked at */
} wf_solver;

/* Whether the budget says to stop, which is asked only after a fair amount of work. */
static inline bool wf_solver_stopped(wf_solver *self) {
    if (self->work < self->next_poll)
        return false;
    if (wf_budget_over(self->budget))
        return true;
    self->next_poll = self->work + (1 << 20);
    return false;
}

/* The `index`th of `count` numbers that are spread evenly below `limit`. */
static inline int32_t wf_spread(int32_t index, int32_t count, int32_t limit) {
    return (int32_t)((int64_t)(2 * index + 1) * limit / (2 * count));
}

static inline void wf_pair_up(wf_solver *self, int32_t row, int32_t column, double cost) {
    self->column_of[row] = column;
    self->row_of[column] = row;
    self->paid[row] = cost;
}

static inline void wf_release(wf_solver *self, int32_t row) {
    self->row_of[self->column_of[row]] = WF_FREE;
    self->column_of[row] = WF_FREE;
    self->free_rows[self->free_count++] = row;
}

/* A matched row's dual. */
static inline double wf_own_value(const wf_solver *self, int32_t row) {
    return self->paid[row] - self->duals[self->column_of[row]];
}

static inline double wf_top_dual(const wf_solver *self) {
    wf_values negated = {self->zeros, self->duals, self->width, self->values.minima};
    return -self->kernels->sweep(&negated, NULL);
}

/* So few rows, with so many columns to spare, that a solve is little more than one pass. */
static inline bool wf_is_roomy(const wf_solver *self) {
    return self->small && 2 * self->rows <= self->columns;
}

static inline bool wf_is_own_list(const wf_solver *self, int32_t row) {
    return self->table->starts && wf_sparse_row(self->table, row).count <= WF_LONGEST_LIST;
}

/* ---- solver.c ---- */

/* The duals begin at zero. False without memory. */
bool wf_solver_allocate(wf_solver *self);

/* Forgets the matching and the shortlists, so that the duals may have been set at will. */
void wf_solver_reset(wf_solver *self);

/* ---- shortlist.c ---- */

/* Reads a row, and returns its least value: NAN or -INFINITY where a cost is bad. */
double wf_sweep_row(wf_solver *self, int32_t row);

/* The same, and renews its shortlist. */
double wf_refresh_row(wf_solver *self, int32_t row);

/* What is known of a row without reading it. */
static inline wf_row wf_listed(const wf_solver *self, int32_t row) {
    if (wf_is_own_list(self, row))
        return wf_sparse_row(self->table, row);
    return (wf_row){self->lists[row].costs, self->lists[row].columns, WF_SHORTLIST};
}

static inline wf_two_best wf_choose(const wf_solver *self, wf_row listed) {
    return self->kernels->two_best(listed.costs, listed.columns, listed.count, self->duals);
}

/* ---- pool.c ---- */

/* Empties the pool and chooses the level anew. Rows are released from columns that are above it,
 * or that are needed at it. */
void wf_set_level(wf_solver *self);

void wf_fill_pool(wf_solver *self);

/* To be called before a row looks for a free column. */
static inline void wf_guard_pool(wf_solver *self) {
    if (self->spare == 0)
        wf_fill_pool(self);
}

static inline void wf_take_free_column(wf_solver *self, int32_t column) {
    self->free_duals[column] = -INFINITY;
    self->spare -= self->spare > 0 && self->duals[column] == self->level;
}

/* ---- screen.c ---- */

/* Makes the first pass from the prediction. False, with duals to start cold from, where that looks
 * no better than a cold start. */
bool wf_start_warm(wf_solver *self, const double *prediction, wf_outcome *outcome);

/* ---- start.c ---- */

/* Whether many rows want the same few columns. */
bool wf_is_crowded(wf_solver *self);

/* The highest cost, where much of a matrix has it, as under a threshold or a gate; else INFINITY.
 * Rows that reach it like all columns equally and would outbid each other for long, while their
 * paths end at once. */
double wf_find_ceiling(wf_solver *self);

static inline bool wf_has_ceiling(const wf_solver *self) {
    return self->ceiling < INFINITY;
}

/* Gives each column the highest dual that these rows allow, where their own are `row_duals`. NULL
 * means all rows, and zeros. */
void wf_reduce_columns(wf_solver *self, const int32_t *rows, const double *row_duals,
                       int32_t count);

/* Starts anew from the duals: reads every row, and gives it a tight column if one is free. */
wf_outcome wf_match_greedily(wf_solver *self);

/* ---- coarse.c ---- */

/* Sets the duals from those of a smaller problem. False, with no change, where that has none. */
bool wf_start_coarsely(wf_solver *self);

/* ---- auction.c ---- */

/* Moves the duals close to optimal ones, and leaves a tight matching of most rows. Unless it is
 * `patient`, it returns false as soon as the duals prove to be far off: start anew then. */
bool wf_hold_auction(wf_solver *self, bool patient);

/* ---- dense_search.c and list_search.c: a shortest augmenting path from a free row ---- */

typedef enum { WF_PATH_FOUND, WF_PATH_NONE, WF_PATH_ABANDONED } wf_path;

wf_path wf_search_densely(wf_solver *self, int32_t root);

/* Gives up on a matrix, with no dual or pair changed, where many lists prove too short. */
wf_path wf_search_shortlists(wf_solver *self, int32_t root);

/* ---- paths.c ---- */

/* Matches free rows for as long as their paths are short. */
wf_outcome wf_take_short_paths(wf_solver *self);

/* Matches them all, unless many are left that look like taking over `most_ahead` scans of a row. */
wf_outcome wf_take_paths(wf_solver *self, int64_t most_ahead);

#endif
