/* An assignment problem as the solvers see it: minimised, with no more rows than columns. */
#ifndef WF_ASSIGN_TABLE_H
#define WF_ASSIGN_TABLE_H

#include "assign/kernels.h"
#include "base/arena.h"
#include "base/budget.h"

#include <math.h>

/* A full row may be read on to the next multiple of WF_PADDING, and has costs there too. */
typedef struct {
    const double *costs;    /* INFINITY forbids a pair */
    const int32_t *columns; /* of each cost; NULL where the row has one for every column */
    int32_t count;
} wf_row;

typedef struct wf_table wf_table;

struct wf_table {
    int32_t rows, columns;

    /* Rows that lie in `cells` need no reading. Those of a sparse table all do, from `starts`; of a
     * matrix, which has no `starts`, the first `in_place` do, one after another. */
    const double *cells;
    const int32_t *cell_columns;
    const int64_t *starts;
    int32_t in_place;

    /* The other rows of a matrix. */
    bool rows_stay; /* valid after others are read */
    bool slow_rows; /* to read out of order */
    wf_row (*read)(const wf_table *table, int32_t row);
    double (*cell)(const wf_table *table, int32_t row, int32_t column);
    void *source;
};

/* Of a sparse table, whose rows always have their columns. */
static inline wf_row wf_sparse_row(const wf_table *table, int32_t row) {
    int64_t start = table->starts[row];
    return (wf_row){table->cells + start, table->cell_columns + start,
                    (int32_t)(table->starts[row + 1] - start)};
}

/* The row is valid until the next one is read. */
static inline wf_row wf_table_row(const wf_table *table, int32_t row) {
    if (row < table->in_place)
        return (wf_row){table->cells + (size_t)row * (size_t)table->columns, NULL, table->columns};
    if (table->starts)
        return wf_sparse_row(table, row);
    wf_row read = table->read(table, row);
    return (wf_row){read.costs, read.columns, read.count};
}

/* Whether the row is valid even after that. */
static inline bool wf_row_stays(const wf_table *table, int32_t row) {
    return row < table->in_place || table->rows_stay;
}

/* Of a matrix. */
static inline double wf_table_cell(const wf_table *table, int32_t row, int32_t column) {
    return row < table->in_place ? wf_table_row(table, row).costs[column]
                                 : table->cell(table, row, column);
}

/* A solver fills these arrays. With more columns than rows, the columns' duals end at most 0, and
 * at 0 where unmatched. */
typedef struct {
    int32_t *column_of, *row_of;
    double *row_duals, *column_duals;
    int64_t iterations;
    double largest_dual; /* in size, at any time: rounding errors are in proportion to it */
    bool warm;           /* a prediction was used */
    int32_t stuck;       /* a row from which no alternating path leads to a free column */
} wf_solution;

/* False without memory. */
static inline bool wf_solution_create(const wf_table *table, wf_arena *arena, wf_solution *out) {
    size_t count = (size_t)table->rows + (size_t)table->columns;
    double *duals = WF_NEW(arena, double, count);
    int32_t *partners = WF_NEW(arena, int32_t, count);
    if (!duals || !partners)
        return false;
    *out = (wf_solution){.column_of = partners,
                         .row_of = partners + table->rows,
                         .row_duals = duals,
                         .column_duals = duals + table->rows};
    return true;
}

/* The largest size among `largest` and the values; INFINITY where one is not a number. */
static inline double wf_largest_size(const double *values, int32_t count, double largest) {
    for (int32_t i = 0; i < count; i++)
        largest = isnan(values[i])            ? INFINITY
                  : fabs(values[i]) > largest ? fabs(values[i])
                                              : largest;
    return largest;
}

typedef enum {
    WF_SOLVED,
    WF_STUCK,    /* infeasible: see `stuck`, and the matching so far */
    WF_BAD_COST, /* NAN or -INFINITY */
    WF_STOPPED,  /* by the budget */
    WF_NO_MEMORY
} wf_outcome;

#endif
