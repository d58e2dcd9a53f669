/* The steps of an LSTM, and the rows that they read. */
#ifndef WF_NN_CPU_CELLS_H
#define WF_NN_CPU_CELLS_H

#include "nn/cpu/functions.h"
#include "nn/cpu/rows.h"
#include "nn/sequences.h"

static void gather(wf_matrix out, wf_matrix in, wf_picks picks) {
    for (int32_t row = 0; row < out.rows; row++)
        memcpy(wf_row(out, row), wf_row(in, wf_picked(picks, row)),
               (size_t)out.columns * sizeof(wf_real));
}

static void gather_backward(wf_matrix d_in, wf_matrix d_out, wf_picks picks) {
    for (int32_t row = 0; row < d_out.rows; row++) {
        wf_real *sum = wf_row(d_in, wf_picked(picks, row));
        blend(sum, 1, sum, 1, wf_row(d_out, row), (size_t)d_out.columns);
    }
}

INLINE lanes logistic(lanes x) {
    return 1 / (1 + exponential(-x));
}

INLINE lanes hyperbolic_tangent(lanes x) {
    return 2 * logistic(2 * x) - 1;
}

static void step_cells(wf_cells_step step) {
    FLUSH_UNDERFLOW;
    int32_t width = step.cells.columns;
    for (int32_t row = 0; row < step.cells.rows; row++) {
        wf_real *gates = wf_row(step.gates, row), *cells = wf_row(step.cells, row);
        for (int32_t at = 0; at < 3 * width; at += LANES)
            store(gates + at, logistic(load(gates + at)));
        for (int32_t at = 0; at < width; at += LANES) {
            lanes candidate = hyperbolic_tangent(load(gates + 3 * width + at));
            lanes kept = load(gates + width + at) * load(wf_row(step.cells_before, row) + at);
            store(gates + 3 * width + at, candidate);
            store(cells + at, kept + load(gates + at) * candidate);
        }
        for (int32_t at = 0; at < width; at += LANES)
            store(wf_row(step.hidden, row) + at,
                  load(gates + 2 * width + at) * hyperbolic_tangent(load(cells + at)));
    }
}

static void step_cells_backward(wf_cells_step step, wf_matrix d_hidden, wf_matrix d_cells) {
    FLUSH_UNDERFLOW;
    int32_t width = step.cells.columns;
    for (int32_t row = 0; row < step.cells.rows; row++)
        for (int32_t at = 0; at < width; at += LANES) {
            wf_real *gates = wf_row(step.gates, row) + at;
            lanes input = load(gates), forget = load(gates + width);
            lanes output = load(gates + 2 * width), candidate = load(gates + 3 * width);
            lanes squashed = hyperbolic_tangent(load(wf_row(step.cells, row) + at));
            lanes d_output = load(wf_row(d_hidden, row) + at) * output;
            lanes d_cell = load(wf_row(d_cells, row) + at) + d_output * (1 - squashed * squashed);
            lanes before = load(wf_row(step.cells_before, row) + at);
            store(gates, d_cell * candidate * input * (1 - input));
            store(gates + width, d_cell * before * forget * (1 - forget));
            store(gates + 2 * width, d_output * squashed * (1 - output));
            store(gates + 3 * width, d_cell * input * (1 - candidate * candidate));
            store(wf_row(d_cells, row) + at, d_cell * forget);
        }
}

#endif
