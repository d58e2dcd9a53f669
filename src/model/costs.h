/* The costs of an assignment problem: a matrix, or each row's list of allowed columns. */
#ifndef WF_MODEL_COSTS_H
#define WF_MODEL_COSTS_H

#include "model/labels.h"
#include "wayfare.h"

/* The arrays of a sparse problem end with this many zeros, for vector loads to run into. */
enum { WF_SPARE_PAIRS = 8 };

struct wf_costs {
    /* Always gives the numbers of rows and columns. Its data are the matrix, if there is one. */
    wf_array array;
    double *owned; /* the matrix, where it is not borrowed */

    /* NULL for a matrix. Row i has the pairs from starts[i] up to starts[i + 1], by rising column.
     * Their values are finite. */
    int64_t *starts;
    int32_t *columns;
    double *values;
    wf_pair bottomless; /* a pair that was dropped for costing -INFINITY; else its cost is 0 */

    wf_labels labels[2]; /* of each wf_side; empty where it has none */

    /* Of the file that the costs were read from, else zero. A matching's CSV is written alike. */
    char *source;
    char *doubt; /* for the user, where it took a guess to tell labels from costs */
    char separator;
    bool decimal_comma, byte_order_mark;
};

/* A row of costs: one for each of `columns`, or where that is NULL for every column. */
typedef struct {
    const double *values;
    const int32_t *columns;
    int32_t count;
} wf_cost_row;

/* `buffer` has room for a row, and is used where the matrix does not hold it as doubles in order.
 */
wf_cost_row wf_costs_row(const wf_costs *costs, int32_t row, double *buffer);

wf_status wf_check_sides(int64_t rows, int64_t columns, wf_error *error);

/* As wf_costs_from_matrix, but the costs own `values`, which a failure frees. */
wf_status wf_costs_adopt(double *values, int32_t rows, int32_t columns, wf_costs **out,
                         wf_error *error);

/* As wf_costs_from_pairs. `repeat` gets the places in `pairs` of one listed twice, or -1 twice. */
wf_status wf_costs_sort_pairs(const wf_pair *pairs, int64_t count, const int32_t sizes[2],
                              int64_t repeat[2], wf_costs **out, wf_error *error);

/* "row" or "column". */
static inline const char *wf_side_word(wf_side side) {
    return side == WF_ROWS ? "row" : "column";
}

typedef struct {
    char text[104];
} wf_side_name;

/* "row 3", or with labels "column 'Oslo'". */
wf_side_name wf_name_side(const wf_costs *costs, wf_side side, int32_t index);

/* WF_ERR_INPUT, with the message for a cell that is NAN, or -INFINITY when minimising. */
wf_status wf_refuse_cost(const wf_costs *costs, wf_pair cell, wf_error *error);

/* Refuses an infinite threshold, and minimising over a list that held -INFINITY. */
wf_status wf_check_objective(const wf_costs *costs, wf_objective objective, wf_error *error);

#endif
