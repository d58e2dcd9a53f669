/* Matrix products. A network's matrices are too small to repay the copying that a BLAS begins
 * with, so this reads them where they lie, and finishes each tile while it is in registers. */
#ifndef WF_NN_CPU_MULTIPLY_H
#define WF_NN_CPU_MULTIPLY_H

#include "nn/cpu/lanes.h"
#include "nn/operands.h"

#ifndef ADD_PRODUCT
#define ADD_PRODUCT(sum, left, right) ((sum) + (left) * (right))
#endif

/* A tile of 6 rows then takes three quarters of the registers. */
enum { TILE_VECTORS = LANES == 16 ? 4 : 2, PANEL = TILE_VECTORS * LANES, PANEL_DEPTH = 256 };
enum { FEWEST_TILE_ROWS = 6, MOST_TILE_ROWS = 8, WIDEST_ROW = 4096, DEPTHS_TOGETHER = 4 };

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
    if (count == LANES)
        return load(from);
    wf_real some[LANES] = {0};
    memcpy(some, from, sizeof(wf_real) * (size_t)count);
    return load(some);
}

INLINE void store_some(wf_real *to, lanes values, int32_t count) {
    wf_real some[LANES];
    store(count == LANES ? to : some, values);
    if (count < LANES)
        memcpy(to, some, sizeof(wf_real) * (size_t)count);
}

#define FOR_EACH_IN_TILE(i, v, shape)                                                              \
    UNROLLED for (int i = 0; i < (shape).rows; i++)                                                \
        UNROLLED for (int v = 0; v < (shape).vectors; v++)

/* Constants where it matters, so that a tile stays in registers. */
typedef struct {
    int rows, vectors, used_lanes;
} tile_shape;

/* All is read before any is written, so a row may come twice. */
INLINE void finish_tile(const product *job, lanes sums[][TILE_VECTORS], const ptrdiff_t *places,
                        tile_shape shape) {
    wf_finish finish = job->finish;
    if (job->scale != 1) {
        FOR_EACH_IN_TILE(i, v, shape)
        sums[i][v] *= job->scale;
    }
    if (finish.bias) {
        FOR_EACH_IN_TILE(i, v, shape)
        sums[i][v] += load_some(finish.bias + v * LANES, shape.used_lanes);
    }
    if (finish.addend) {
        FOR_EACH_IN_TILE(i, v, shape)
        sums[i][v] += load_some(finish.addend + places[i] + v * LANES, shape.used_lanes);
    }
    if (finish.rectify) {
        FOR_EACH_IN_TILE(i, v, shape)
        sums[i][v] = greater(sums[i][v], everywhere(0));
    }
    if (finish.gate) {
        FOR_EACH_IN_TILE(i, v, shape) {
            lanes gate = load_some(finish.gate + places[i] + v * LANES, shape.used_lanes);
            sums[i][v] = pick(gate != 0, sums[i][v], everywhere(0));
        }
    }
    wf_real *out = job->out.values;
    FOR_EACH_IN_TILE(i, v, shape)
    store_some(out + places[i] + v * LANES, sums[i][v], shape.used_lanes);
}

/* The last tile repeats its last row. */
INLINE void multiply_rows(const product *job, tile_shape shape, int32_t first, int32_t end) {
    for (int32_t top = first; top < end; top += shape.rows) {
        const wf_real *lefts[MOST_TILE_ROWS], *right = job->right.values;
        ptrdiff_t places[MOST_TILE_ROWS], along = 0;
        lanes sums[MOST_TILE_ROWS][TILE_VECTORS];
        FOR_EACH_IN_TILE(i, v, shape) {
            int32_t row = WF_MIN(top + i, end - 1);
            lefts[i] = wf_row(job->left, row);
            places[i] = row * job->out.row_step;
            sums[i][v] = everywhere(0);
        }
        for (int32_t depth = job->left.columns; depth > 0; depth--) {
            FOR_EACH_IN_TILE(i, v, shape)
            sums[i][v] = ADD_PRODUCT(sums[i][v], lefts[i][along], load(right + v * LANES));
            along += job->left.column_step;
            right += job->right.row_step;
        }
        finish_tile(job, sums, places, shape);
    }
}

INLINE void multiply_tiles(const product *job, tile_shape shape) {
    multiply_rows(job, shape, 0, job->out.rows);
}

/* The last rows go in one or two tiles of four, where that repeats fewer of them. */
static void multiply_whole_panel(const product *job) {
    static const int32_t IN_FOURS[FEWEST_TILE_ROWS] = {0, 7, 8, 3, 4, 0};
    int32_t rows = job->out.rows, first = WF_MAX(rows - IN_FOURS[rows % FEWEST_TILE_ROWS], 0);
    multiply_rows(job, (tile_shape){FEWEST_TILE_ROWS, TILE_VECTORS, LANES}, 0, first);
    multiply_rows(job, (tile_shape){4, TILE_VECTORS, LANES}, first, rows);
}

static void multiply_panel(const product *job) {
    if (job->out.columns == PANEL)
        multiply_whole_panel(job);
    else if (job->out.columns == LANES)
        multiply_tiles(job, (tile_shape){MOST_TILE_ROWS, 1, LANES});
    else if (job->out.columns < LANES)
        multiply_tiles(job, (tile_shape){FEWEST_TILE_ROWS, 1, job->out.columns});
    else if (TILE_VECTORS > 3 && job->out.columns == 3 * LANES)
        multiply_tiles(job, (tile_shape){MOST_TILE_ROWS, 3, LANES});
    else if (TILE_VECTORS > 2)
        multiply_tiles(job, (tile_shape){MOST_TILE_ROWS, 2, LANES});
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

INLINE product part_of(const product *whole, int32_t column, int32_t width) {
    wf_finish finish = whole->finish;
    return (product){wf_columns(whole->out, column, width),
                     whole->left,
                     wf_columns(whole->right, column, width),
                     whole->scale,
                     {moved(finish.bias, column), moved(finish.addend, column), finish.rectify,
                      moved(finish.gate, column)}};
}

/* A single row has no use for tiles, and is as fast as the right side can be read. That is in its
 * own order, a few rows at a time. The sums are those of a tile, bit for bit. */
static void multiply_row(const product *job) {
    _Alignas(64) wf_real sums[WIDEST_ROW];
    int32_t columns = job->out.columns;
    memset(sums, 0, (size_t)columns * sizeof *sums);
    for (int32_t depth = 0; depth < job->left.columns; depth += DEPTHS_TOGETHER) {
        wf_real lefts[DEPTHS_TOGETHER];
        const wf_real *rights[DEPTHS_TOGETHER];
        UNROLLED
        for (int i = 0; i < DEPTHS_TOGETHER; i++) {
            lefts[i] = job->left.values[(depth + i) * job->left.column_step];
            rights[i] = wf_row(job->right, depth + i);
        }
        for (int32_t at = 0; at < columns; at += LANES) {
            lanes sum = load(sums + at);
            UNROLLED
            for (int i = 0; i < DEPTHS_TOGETHER; i++)
                sum = ADD_PRODUCT(sum, lefts[i], load(rights[i] + at));
            store(sums + at, sum);
        }
    }
    for (int32_t at = 0; at < columns; at += LANES) {
        product part = part_of(job, at, LANES);
        finish_tile(&part, (lanes[1][TILE_VECTORS]){{load(sums + at)}}, &(ptrdiff_t){0},
                    (tile_shape){1, 1, LANES});
    }
}

static void multiply(wf_matrix out, wf_real scale, wf_matrix left, wf_matrix right,
                     wf_finish finish) {
    const product whole = {out, left, right, scale, finish};
    if (out.rows == 1 && right.column_step == 1 && out.columns % LANES == 0 &&
        out.columns <= WIDEST_ROW && left.columns % DEPTHS_TOGETHER == 0) {
        multiply_row(&whole);
        return;
    }
    for (int32_t column = 0, width = PANEL; column < out.columns; column += width) {
        while (width > out.columns - column)
            width = width > LANES ? width - LANES : out.columns - column;
        product job = part_of(&whole, column, width);
        if (right.column_step == 1 && width >= LANES)
            multiply_panel(&job);
        else
            multiply_copied_panel(&job);
    }
}

#endif
