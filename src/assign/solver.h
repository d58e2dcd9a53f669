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
    int32_t rows, columns, width;

    double *duals;      /* padded with -INFINITY */
    double *free_duals; /* the same, but -INFINITY where the column is taken */
    /* Columns that stay unmatched must end with the highest dual, `level`. Once no more of them
     * are at that level than must stay, they belong to the pool: a row of zeros, numbered after
     * the others, that holds many columns. */
    double level;
    int32_t spare; /* free columns at the level, beyond those that must stay */

    int32_t *column_of, *row_of;
    double *paid; /* the cost of each row's pair */
    int32_t *free_rows;
    int32_t free_count;

    wf_shortlist *lists;
    double *bounds; /* no column off a row's shortlist has a lower value; -INFINITY without one */
    int32_t rank;   /* of the class that sets the limit for a shortlist */

    /* The row that was swept last. */
    wf_row row;
    wf_values values;
    double classes[WF_CLASSES];
    int32_t *found;
    wf_keyed *keyed;
    double *gathered; /* a sparse row's values */
    double *zeros;

    /* The search for a path. */
    double *distances; /* INFINITY outside a search */
    double *lengths;   /* of the path to each settled column */
    int32_t *previous, *settled, *touched, *scanned;
    double *offsets, *path_costs, *reached;
    wf_heap heap;

    int64_t work, next_poll; /* in values looked at */
    int64_t searches, scans;
    int32_t stuck;
    wf_random random;
    bool small, coarsened, flat;
    double dual_sum, largest_dual, leeway;
} wf_solver;

/* Whether the budget says to stop; asked only after a fair amount of work. */
static inline bool wf_solver_stopped(wf_solver *self) {
    if (self->work < self->next_poll)
        return false;
    if (wf_budget_over(self->budget))
        return true;
    self->next_poll = self->work + (1 << 20);
    return false;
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

/* The `index`th of `count` rows that are spread evenly. */
static inline int32_t wf_sample_row(const wf_solver *self, int32_t index, int32_t count) {
    return (int32_t)((int64_t)(2 * index + 1) * self->rows / (2 * count));
}

static inline double wf_top_dual(wf_solver *self) {
    wf_values negated = {self->zeros, self->duals, self->width, self->values.minima};
    return -self->kernels->sweep(&negated, NULL);
}

/* ---- solver.c ---- */

/* The duals begin at zero. False without memory. */
bool wf_solver_allocate(wf_solver *self);

/* Forgets the matching and the shortlists, after which the duals may be set at will. */
void wf_solver_reset(wf_solver *self);

/* ---- start.c ---- */

/* Whether the duals draw rows to the columns with the highest, as no good prediction does. */
bool wf_duals_mislead(wf_solver *self);

/* Whether many rows want the same few columns. */
bool wf_is_crowded(wf_solver *self);

/* Gives each column the highest dual that these rows allow, where their own are `row_duals`. NULL
 * means all rows, and zeros. */
void wf_reduce_columns(wf_solver *self, const int32_t *rows, const double *row_duals,
                       int32_t count);

/* Starts anew from the duals: reads every row, and gives it a tight column if one is free. */
wf_outcome wf_match_greedily(wf_solver *self);

/* ---- coarse.c ---- */

/* Sets the duals from those of a smaller problem. False, with no change, where that has none. */
bool wf_start_coarsely(wf_solver *self);

/* ---- shortlist.c ---- */

/* Reads a row, and returns its least value: NAN or -INFINITY where a cost is bad. */
double wf_sweep_row(wf_solver *self, int32_t row, bool for_shortlist);

/* Renews the shortlist of the row that was just swept. */
void wf_shortlist_row(wf_solver *self, int32_t row, double least);

static inline double wf_refresh_row(wf_solver *self, int32_t row) {
    double least = wf_sweep_row(self, row, true);
    wf_shortlist_row(self, row, least);
    return least;
}

/* ---- auction.c ---- */

/* Moves the duals close to optimal ones, and leaves a tight matching of most rows. Unless it is
 * `patient`, it returns false as soon as the duals prove to be far off. */
bool wf_hold_auction(wf_solver *self, bool patient);

/* ---- The two searches for a shortest augmenting path from a free row ---- */

typedef enum { WF_PATH_FOUND, WF_PATH_NONE, WF_PATH_ABANDONED } wf_path;

/* Reads whole rows. */
wf_path wf_search_densely(wf_solver *self, int32_t root);

/* Reads shortlists. It gives up, with no dual or pair changed, where too many prove too short. */
wf_path wf_search_shortlists(wf_solver *self, int32_t root);

/* ---- paths.c ---- */

/* Searches from free rows for as long as the paths are short. */
wf_outcome wf_take_short_paths(wf_solver *self);
wf_outcome wf_take_all_paths(wf_solver *self);
void wf_prepare_paths(wf_solver *self);

/* ---- pool.c ---- */

void wf_set_level(wf_solver *self);
void wf_fill_pool(wf_solver *self);

static inline void wf_take_free_column(wf_solver *self, int32_t column) {
    self->free_duals[column] = -INFINITY;
    self->spare -= self->spare > 0 && self->duals[column] == self->level;
}

static inline void wf_level_pool(wf_solver *self) {
    if (self->spare == 0)
        wf_fill_pool(self);
}

#endif
