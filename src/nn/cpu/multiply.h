/* Matrix products. A network's matrices are too small to repay the copying that a BLAS begins
 * with, so this reads them where they lie, and finishes each tile while it is in registers. */
#ifndef WF_NN_CPU_MULTIPLY_H
#define WF_NN_CPU_MULTIPLY_H

#include "nn/cpu/lanes.h"
#include "nn/operands.h"

/* A tile of 6 rows then takes three quarters of the registers. */
enum { TILE_VECTORS = LANES == 16 ? 4 : 2, PANEL = TILE_VECTORS * LANES, PANEL_DEPTH = 256 };
enum { FEWEST_TILE_ROWS = 6, MOST_TILE_ROWS = 8 };

/* Copies `in`, with any steps, to the corner of `out`, whose other columns become 0. */
static void copy_padded(wf_matrix out, wf_matrix in) {
    int32_t rows_done = 0, columns_done = 0;
    if (in.row_step == 1) {
        rows_done = in.rows / LANES * LANES;
        columns_done = in.columns / 4 * 4;
    }
    for (int32_t row = 0; row < rows_done; row += LANES)
        for (int32_t column = 0; column < columns_done; column += 4) {
            lanes four[4];
            UNROLLED
            for (int i = 0; i < 4; i++)
                four[i] = load(in.values + row + (column + i) * in.column_step);
            store_transposed(wf_row(out, row) + column, out.row_step, four);
        }
    for (int32_t row = columns_done == out.columns ? rows_done : 0; row < in.rows; row++)
        for (int32_t column = row < rows_done ? columns_done : 0; column < out.columns; column++)
            wf_row(out, row)[column] =
                column < in.columns ? wf_row(in, row)[column * in.column_step] : 0;
}

typedef struct {
    wf_matrix out, left, right; /* the last has whole vectors in its rows */
    wf_real scale;
    wf_finish finish;
} product;

INLINE lanes load_some(const wf_real *from, int32_t count) {
    lanes values = {0};
    memcpy(&values, from, sizeof(wf_real) * (size_t)count);
    return values;
}

INLINE void finish_cells(const product *job, int32_t row, int32_t column, int32_t count,
                         lanes sums) {
    ptrdiff_t at = row * job->out.row_step + column;
    sums *= job->scale;
    if (job->finish.bias)
        sums += load_some(job->finish.bias + column, count);
    if (job->finish.addend)
        sums += load_some(job->finish.addend + at, count);
    if (job->finish.rectify)
        sums = greater(sums, everywhere(0));
    if (job->finish.gate)
        sums = pick(load_some(job->finish.gate + at, count) != 0, sums, everywhere(0));
    memcpy(job->out.values + at, &sums, sizeof(wf_real) * (size_t)count);
}

static __attribute__((noinline)) void finish_ragged(product job, int32_t row, int32_t column,
                                                    const lanes *sums) {
    finish_cells(&job, row, column, job.out.columns - column, *sums);
}

/* The last three arguments are constants, so that the sums stay in registers. */
INLINE void multiply_tiles(product job, int rows, int vectors, bool ragged) {
    for (int32_t top = 0; top < job.out.rows; top += rows) {
        const wf_real *lefts[MOST_TILE_ROWS], *right = job.right.values;
        lanes sums[MOST_TILE_ROWS][TILE_VECTORS];
        UNROLLED
        for (int i = 0; i < rows; i++) {
            lefts[i] = wf_row(job.left, WF_MIN(top + i, job.out.rows - 1));
            UNROLLED
            for (int v = 0; v < vectors; v++)
                sums[i][v] = everywhere(0);
        }
        ptrdiff_t along = 0;
        for (int32_t depth = job.left.columns; depth > 0; depth--) {
            UNROLLED
            for (int i = 0; i < rows; i++) {
                UNROLLED
                for (int v = 0; v < vectors; v++)
                    sums[i][v] += lefts[i][along] * load(right + v * LANES);
            }
            along += job.left.column_step;
            right += job.right.row_step;
        }
        UNROLLED
        for (int i = 0; i < rows; i++) {
            UNROLLED
            for (int v = 0; v < vectors; v++) {
                lanes sum = sums[i][v];
                if (top + i < job.out.rows && ragged)
                    finish_ragged(job, top + i, v * LANES, &sum);
                else if (top + i < job.out.rows)
                    finish_cells(&job, top + i, v * LANES, LANES, sum);
            }
        }
    }
}

static void multiply_panel(const product *job) {
    if (job->out.columns == PANEL)
        multiply_tiles(*job, FEWEST_TILE_ROWS, TILE_VECTORS, false);
    else if (job->out.columns == LANES)
        multiply_tiles(*job, MOST_TILE_ROWS, 1, false);
    else if (job->out.columns < LANES)
        multiply_tiles(*job, MOST_TILE_ROWS, 1, true);
    else
        multiply_tiles(*job, FEWEST_TILE_ROWS, TILE_VECTORS / 2, false);
}

/* For a right side that is transposed or narrower than a vector. */
static void multiply_copied_panel(const product *job) {
    _Alignas(64) wf_real copy[PANEL_DEPTH * PANEL];
    for (int32_t done = 0; done < job->right.rows; done += PANEL_DEPTH) {
        int32_t depth = WF_MIN(PANEL_DEPTH, job->right.rows - done);
        product part = *job;
        part.left = wf_columns(job->left, done, depth);
        part.right = wf_matrix_of(copy, depth, WF_MAX(job->out.columns, LANES));
        copy_padded(part.right, wf_rows(job->right, done, depth));
        if (done > 0)
            part.finish.bias = NULL, part.finish.addend = job->out.values;
        if (done + depth < job->right.rows)
            part.finish.rectify = false, part.finish.gate = NULL;
        multiply_panel(&part);
    }
}

INLINE const wf_real *moved(const wf_real *values, int32_t by) {
    return values ? values + by : NULL;
}

static void multiply(wf_matrix out, wf_real scale, wf_matrix left, wf_matrix right,
                     wf_finish finish) {
    for (int32_t column = 0, width = PANEL; column < out.columns; column += width) {
        while (width > out.columns - column)
            width = width > LANES ? width / 2 : out.columns - column;
        product job = {wf_columns(out, column, width),
                       left,
                       wf_columns(right, column, width),
                       scale,
                       {moved(finish.bias, column), moved(finish.addend, column), finish.rectify,
                        moved(finish.gate, column)}};
        if (right.column_step == 1 && width >= LANES)
            multiply_panel(&job);
        else
            multiply_copied_panel(&job);
    }
}

#endif
