/* An assignment problem as the solvers see it: minimised, with no more rows than columns. */
#ifndef WF_ASSIGN_TABLE_H
#define WF_ASSIGN_TABLE_H

#include "assign/kernels.h"
#include "base/arena.h"
#include "base/budget.h"

/* A full row may be read on to the next multiple of WF_PADDING, and has costs there too. */
typedef struct {
    const double *costs;    /* INFINITY forbids a pair */
    const int32_t *columns; /* of each cost; NULL where the row has one for every column */
    int32_t count;
} wf_row;

typedef struct wf_table wf_table;

struct wf_table {
    int32_t rows, columns;
    bool sparse;
    bool slow_rows;      /* to read out of order */
    int32_t in_place;    /* the rows before this one need no reading: */
    const double *cells; /* they lie here, one after another */
    wf_row (*read)(const wf_table *table, int32_t row);
    double (*cell)(const wf_table *table, int32_t row, int32_t column); /* where not sparse */
    void *source;
};

/* The row is valid until the next one is read. */
static inline wf_row wf_table_row(const wf_table *table, int32_t row) {
    if (row < table->in_place)
        return (wf_row){table->cells + (size_t)row * (size_t)table->columns, NULL, table->columns};
    wf_row read = table->read(table, row);
    return (wf_row){read.costs, read.columns, read.count};
}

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

typedef enum {
    WF_SOLVED,
    WF_STUCK,    /* infeasible: see `stuck`, and the matching so far */
    WF_BAD_COST, /* NAN or -INFINITY */
    WF_STOPPED,  /* by the budget */
    WF_NO_MEMORY
} wf_outcome;

#endif
