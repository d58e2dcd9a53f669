/* Views of numbers that a back end holds. */
#ifndef WF_NN_MATRIX_H
#define WF_NN_MATRIX_H

#include <float.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Finite differences need more digits than a float has, so their test compiles all in doubles. */
#ifdef WF_NN_DOUBLES
typedef double wf_real;
#define WF_EPSILON DBL_EPSILON
#else
typedef float wf_real;
#define WF_EPSILON FLT_EPSILON
#endif

/* Widths, and rows with an item for each node, are multiples of the widest vector. */
enum { WF_PADDING = 16 };

static inline int32_t wf_padded(int32_t count) {
    return (count + WF_PADDING - 1) / WF_PADDING * WF_PADDING;
}

/* A matrix that is written to has a `column_step` of 1. One without values is absent. */
typedef struct {
    wf_real *values;
    int32_t rows, columns;
    ptrdiff_t row_step, column_step;
} wf_matrix;

static inline wf_matrix wf_matrix_of(wf_real *values, int32_t rows, int32_t columns) {
    return (wf_matrix){values, rows, columns, columns, 1};
}

static inline wf_real *wf_row(wf_matrix matrix, ptrdiff_t row) {
    return matrix.values + row * matrix.row_step;
}

static inline size_t wf_cells(wf_matrix matrix) {
    return (size_t)matrix.rows * (size_t)matrix.columns;
}

static inline wf_matrix wf_transposed(wf_matrix matrix) {
    return (wf_matrix){matrix.values, matrix.columns, matrix.rows, matrix.column_step,
                       matrix.row_step};
}

static inline wf_matrix wf_rows(wf_matrix matrix, int32_t first, int32_t count) {
    matrix.values = wf_row(matrix, first);
    matrix.rows = count;
    return matrix;
}

static inline wf_matrix wf_columns(wf_matrix matrix, int32_t first, int32_t count) {
    return wf_transposed(wf_rows(wf_transposed(matrix), first, count));
}

/* Part `index` of `count` equal ones, from the top or from the left. */
static inline wf_matrix wf_band(wf_matrix matrix, int32_t index, int32_t count) {
    return wf_rows(matrix, matrix.rows / count * index, matrix.rows / count);
}

static inline wf_matrix wf_stripe(wf_matrix matrix, int32_t index, int32_t count) {
    return wf_transposed(wf_band(wf_transposed(matrix), index, count));
}

#endif
