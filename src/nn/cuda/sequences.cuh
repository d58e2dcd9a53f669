/* LSTM steps and additive attention. A thread has a channel of a row, or a warp a row of scores. */
#pragma once

#include "nn/cuda/multiply.cuh"

static __global__ void rearrange_kernel(wf_matrix out, wf_matrix in) {
    auto [row, column] = own_cell(out.columns);
    if (row < out.rows)
        wf_row(out, row)[column] = wf_row(in, row)[column * in.column_step];
}

static void rearrange(wf_matrix out, wf_matrix in) {
    launch(rearrange_kernel, wf_cells(out), out, in);
}

static __global__ void gather_rows_kernel(wf_matrix out, wf_matrix in, wf_picks picks) {
    auto [row, column] = own_cell(out.columns);
    if (row < out.rows)
        wf_row(out, row)[column] = wf_row(in, wf_picked(picks, row))[column];
}

static void gather(wf_matrix out, wf_matrix in, wf_picks picks) {
    launch(gather_rows_kernel, wf_cells(out), out, in, picks);
}

static __global__ void scatter_rows_kernel(wf_matrix d_in, wf_matrix d_out, wf_picks picks) {
    auto [row, column] = own_cell(d_out.columns);
    if (row < d_out.rows)
        atomicAdd(wf_row(d_in, wf_picked(picks, row)) + column, wf_row(d_out, row)[column]);
}

static void gather_backward(wf_matrix d_in, wf_matrix d_out, wf_picks picks) {
    launch(scatter_rows_kernel, wf_cells(d_out), d_in, d_out, picks);
}

INLINE float logistic_of(float x) {
    return 1 / (1 + expf(-x));
}

static __global__ void step_cells_kernel(wf_cells_step step) {
    int32_t width = step.cells.columns;
    auto [row, column] = own_cell(width);
    if (row >= step.cells.rows)
        return;
    float *gates = wf_row(step.gates, row) + column;
    float input = gates[0] = logistic_of(gates[0]);
    float forget = gates[width] = logistic_of(gates[width]);
    float output = gates[2 * width] = logistic_of(gates[2 * width]);
    float candidate = gates[3 * width] = tanhf(gates[3 * width]);
    float kept = forget * wf_row(step.cells_before, row)[column] + input * candidate;
    wf_row(step.cells, row)[column] = kept;
    wf_row(step.hidden, row)[column] = output * tanhf(kept);
}

static void step_cells(wf_cells_step step) {
    launch(step_cells_kernel, wf_cells(step.cells), step);
}

static __global__ void step_cells_backward_kernel(wf_cells_step step, wf_matrix d_hidden,
                                                  wf_matrix d_cells) {
    int32_t width = step.cells.columns;
    auto [row, column] = own_cell(width);
    if (row >= step.cells.rows)
        return;
    float *gates = wf_row(step.gates, row) + column, *d_before = wf_row(d_cells, row) + column;
    float input = gates[0], forget = gates[width], output = gates[2 * width];
    float candidate = gates[3 * width], squashed = tanhf(wf_row(step.cells, row)[column]);
    float d_output = wf_row(d_hidden, row)[column] * output;
    float d_cell = *d_before + d_output * (1 - squashed * squashed);
    gates[0] = d_cell * candidate * input * (1 - input);
    gates[width] = d_cell * wf_row(step.cells_before, row)[column] * forget * (1 - forget);
    gates[2 * width] = d_output * squashed * (1 - output);
    gates[3 * width] = d_cell * input * (1 - candidate * candidate);
    *d_before = d_cell * forget;
}

static void step_cells_backward(wf_cells_step step, wf_matrix d_hidden, wf_matrix d_cells) {
    launch(step_cells_backward_kernel, wf_cells(step.cells), step, d_hidden, d_cells);
}

INLINE float doubled_exponential(float x) {
    return expf(2 * fminf(fmaxf(x, -WF_GREATEST_KEY), WF_GREATEST_KEY));
}

static __global__ void exponentiate_kernel(wf_matrix out, wf_matrix keys) {
    auto [row, column] = own_cell(out.columns);
    if (row < out.rows)
        wf_row(out, row)[column] = doubled_exponential(wf_row(keys, row)[column]);
}

static void exponentiate(wf_matrix out, wf_matrix keys) {
    launch(exponentiate_kernel, wf_cells(out), out, keys);
}

/* A warp has one score. */
static __global__ void match_kernel(wf_pointing pointing, wf_matrix powers) {
    int32_t row = warp_number() / pointing.classes, slot = warp_number() % pointing.classes;
    if (row >= powers.rows || slot >= wf_scored_count(&pointing, row))
        return;
    const float *key = wf_row(pointing.keys, wf_scored_row(&pointing, row, slot));
    float sum = 0;
    FOR_LANES (at, powers.columns)
        sum += pointing.weights[at] * (1 - 2 / (1 + key[at] * wf_row(powers, row)[at]));
    sum = warp_sum(sum);
    if (lane_number() == 0)
        wf_row(pointing.scores, row)[slot] = pointing.scale * sum;
}

static void match(const wf_pointing *pointing) {
    temporary<float> room(wf_cells(pointing->queries));
    wf_matrix powers = wf_matrix_of(room.items, pointing->queries.rows, pointing->queries.columns);
    exponentiate(powers, pointing->queries);
    launch(match_kernel, (size_t)powers.rows * pointing->classes * WARP, *pointing, powers);
}

static __global__ void match_backward_kernel(wf_pointing gradient, wf_pointing pointing) {
    auto [row, column] = own_cell(pointing.queries.columns);
    if (row >= pointing.queries.rows)
        return;
    float power = doubled_exponential(wf_row(pointing.queries, row)[column]);
    float d_query = 0, d_weight = 0;
    for (int32_t slot = 0; slot < wf_scored_count(&pointing, row); slot++) {
        float factor = pointing.scale * wf_row(gradient.scores, row)[slot];
        if (factor == 0)
            continue;
        ptrdiff_t key = wf_scored_row(&pointing, row, slot);
        float tangent = 1 - 2 / (1 + wf_row(pointing.keys, key)[column] * power);
        float slope = factor * pointing.weights[column] * (1 - tangent * tangent);
        atomicAdd(wf_row(gradient.keys, key) + column, slope);
        d_query += slope;
        d_weight += factor * tangent;
    }
    wf_row(gradient.queries, row)[column] = d_query;
    if (gradient.weights)
        atomicAdd(gradient.weights + column, d_weight);
}

static void match_backward(const wf_pointing *gradient, const wf_pointing *pointing) {
    launch(match_backward_kernel, wf_cells(pointing->queries), *gradient, *pointing);
}

/* Softmax in place, with negligible shares as 0. Returns the log of the sum of the exponentials. */
INLINE float share_out(float *scores, int32_t count) {
    float greatest = -INFINITY, total = 0;
    FOR_LANES (slot, count)
        greatest = fmaxf(greatest, scores[slot]);
    greatest = warp_greatest(greatest);
    FOR_LANES (slot, count)
        total += scores[slot] = expf(scores[slot] - greatest);
    total = warp_sum(total);
    FOR_LANES (slot, count)
        scores[slot] = scores[slot] / total > NEGLIGIBLE ? scores[slot] / total : 0;
    __syncwarp();
    return greatest + logf(total);
}

static __global__ void average_kernel(wf_matrix out, wf_pointing pointing) {
    int32_t row = warp_number();
    if (row >= out.rows)
        return;
    int32_t count = wf_scored_count(&pointing, row);
    float *shares = wf_row(pointing.scores, row);
    share_out(shares, count);
    FOR_LANES (at, out.columns) {
        float sum = 0;
        for (int32_t slot = 0; slot < count; slot++)
            if (shares[slot] != 0)
                sum +=
                    shares[slot] * wf_row(pointing.states, wf_scored_row(&pointing, row, slot))[at];
        wf_row(out, row)[at] = sum;
    }
}

static void average(wf_matrix out, const wf_pointing *pointing) {
    launch(average_kernel, (size_t)out.rows * WARP, out, *pointing);
}

static __global__ void average_backward_kernel(wf_pointing gradient, wf_pointing pointing,
                                               wf_matrix d_out) {
    int32_t row = warp_number();
    if (row >= d_out.rows)
        return;
    int32_t count = wf_scored_count(&pointing, row);
    const float *shares = wf_row(pointing.scores, row), *slopes = wf_row(d_out, row);
    float *d_scores = wf_row(gradient.scores, row), mean = 0;
    for (int32_t slot = 0; slot < count; slot++) {
        ptrdiff_t state = wf_scored_row(&pointing, row, slot);
        float product = 0;
        FOR_LANES (at, shares[slot] != 0 ? d_out.columns : 0) {
            product += slopes[at] * wf_row(pointing.states, state)[at];
            atomicAdd(wf_row(gradient.states, state) + at, shares[slot] * slopes[at]);
        }
        product = shares[slot] * warp_sum(product);
        mean += product;
        if (slot % WARP == lane_number())
            d_scores[slot] = product;
    }
    FOR_LANES (slot, count)
        d_scores[slot] -= shares[slot] * mean;
}

static void average_backward(const wf_pointing *gradient, const wf_pointing *pointing,
                             wf_matrix d_out) {
    launch(average_backward_kernel, (size_t)d_out.rows * WARP, *gradient, *pointing, d_out);
}

static __global__ void cross_entropy_kernel(float *losses, wf_matrix scores,
                                            const int32_t *targets) {
    int32_t row = warp_number();
    if (row >= scores.rows)
        return;
    int32_t target = targets[row];
    float *own = wf_row(scores, row), wanted = own[WF_MAX(target, 0)];
    float log_total = share_out(own, scores.columns);
    FOR_LANES (slot, scores.columns)
        own[slot] = target < 0 ? 0 : own[slot] - (slot == target);
    if (target >= 0 && lane_number() == 0)
        losses[row] += log_total - wanted;
}

static void cross_entropy(float *losses, wf_matrix scores, const int32_t *targets) {
    launch(cross_entropy_kernel, (size_t)scores.rows * WARP, losses, scores, targets);
}
