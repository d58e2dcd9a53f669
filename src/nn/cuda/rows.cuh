/* Operations that take one pass or two over their rows. */
#pragma once

#include "nn/cuda/multiply.cuh"

/* A thread sums this many items before it adds to a total that others share. */
constexpr int RUN = 64;

static __global__ void blend_kernel(float *out, float a, const float *x, float b, const float *y,
                                    size_t count) {
    if (size_t i = thread_number(); i < count)
        out[i] = a * x[i] + b * y[i];
}

static void blend(float *out, float a, const float *x, float b, const float *y, size_t count) {
    launch(blend_kernel, count, out, a, x, b, y, count);
}

static __global__ void add_dot_kernel(float *sum, const float *x, const float *y, size_t count) {
    float own = 0;
    for (size_t i = thread_number(); i < count; i += (size_t)gridDim.x * BLOCK)
        own += x[i] * y[i];
    own = warp_sum(own);
    if (lane_number() == 0)
        atomicAdd(sum, own);
}

static void add_dot(float *sum, const float *x, const float *y, size_t count) {
    launch(add_dot_kernel, parts(count, RUN), sum, x, y, count);
}

static __global__ void divide_by_root_kernel(float *x, const float *square, size_t count) {
    if (size_t i = thread_number(); i < count)
        x[i] /= sqrtf(*square) + 1e-12F;
}

static void divide_by_root(float *x, const float *square, size_t count) {
    launch(divide_by_root_kernel, count, x, square, count);
}

static __global__ void add_rows_kernel(float *sum, wf_matrix rows) {
    auto [run, column] = own_cell(rows.columns);
    float own = 0;
    for (int32_t row = run * RUN; row < WF_MIN((run + 1) * RUN, rows.rows); row++)
        own += wf_row(rows, row)[column];
    atomicAdd(sum + column, own);
}

static void add_rows(float *sum, wf_matrix rows) {
    launch(add_rows_kernel, parts(rows.rows, RUN) * rows.columns, sum, rows);
}

static __global__ void adam_kernel(float *weights, const float *gradient, float *means,
                                   float *squares, size_t count, wf_adam step) {
    size_t i = thread_number();
    if (i >= count)
        return;
    float slope = step.gradient_scale * gradient[i];
    float mean = means[i] = step.mean_decay * means[i] + (1 - step.mean_decay) * slope;
    float square = squares[i] =
        step.square_decay * squares[i] + (1 - step.square_decay) * slope * slope;
    weights[i] = step.shrink * weights[i] - step.rate * mean / (sqrtf(square) + step.epsilon);
}

static void adam(float *weights, const float *gradient, float *means, float *squares, size_t count,
                 wf_adam step) {
    launch(adam_kernel, count, weights, gradient, means, squares, count, step);
}

struct moments {
    float mean, inverse_deviation;

    METHOD float standard(float value) const {
        return (value - mean) * inverse_deviation;
    }
};

/* The numbers that are standardised together: a row, which a warp shares, or one channel of an
 * instance, which a thread has to itself. Either way neighbouring lanes read neighbours. */
struct norm_group {
    wf_norm norm;
    wf_matrix in;

    __host__ __device__ int32_t count() const {
        return norm.nodes ? in.rows / norm.nodes * in.columns : in.rows;
    }

    size_t threads() const {
        return (size_t)count() * (norm.nodes ? 1 : WARP);
    }

    METHOD int32_t number() const {
        return norm.nodes ? (int32_t)thread_number() : warp_number();
    }

    /* Gives `visit` the place and the channel of each of this thread's numbers. */
    template <class visitor> METHOD void each(visitor visit) const {
        int32_t channel = number() % in.columns, first = number() / in.columns * norm.nodes;
        for (int32_t node = 0; node < norm.nodes; node++)
            visit((first + node) * in.row_step + channel, channel);
        FOR_LANES (column, norm.nodes ? 0 : in.columns)
            visit(number() * in.row_step + column, column);
    }

    template <class function> METHOD float mean(function term) const {
        float sum = 0;
        each([&](ptrdiff_t at, int32_t channel) { sum += term(at, channel); });
        return norm.nodes ? sum / norm.nodes : warp_sum(sum) / in.columns;
    }

    METHOD moments measure() const {
        float centre = mean([&](ptrdiff_t at, int32_t) { return in.values[at]; });
        float variance = mean([&](ptrdiff_t at, int32_t) {
            return (in.values[at] - centre) * (in.values[at] - centre);
        });
        return {centre, 1 / sqrtf(variance + 1e-5F)};
    }
};

static __global__ void normalise_kernel(float *out, norm_group group) {
    if (group.number() >= group.count())
        return;
    moments known = group.measure();
    group.each([&](ptrdiff_t at, int32_t channel) {
        out[at] = known.standard(group.in.values[at]) * group.norm.scale[channel] +
                  group.norm.shift[channel];
    });
}

static void normalise(wf_matrix out, wf_norm norm, wf_matrix in) {
    norm_group group = {norm, in};
    launch(normalise_kernel, group.threads(), out.values, group);
}

static __global__ void normalise_backward_kernel(float *d_in, moments *all, norm_group group,
                                                 const float *d_out, const float *addend) {
    if (group.number() >= group.count())
        return;
    moments known = group.measure();
    if (group.norm.nodes || lane_number() == 0)
        all[group.number()] = known;
    auto scaled = [&](ptrdiff_t at, int32_t channel) {
        return d_out[at] * group.norm.scale[channel];
    };
    float mean = group.mean(scaled), mean_product = group.mean([&](ptrdiff_t at, int32_t channel) {
        return scaled(at, channel) * known.standard(group.in.values[at]);
    });
    group.each([&](ptrdiff_t at, int32_t channel) {
        float slope =
            scaled(at, channel) - mean - known.standard(group.in.values[at]) * mean_product;
        d_in[at] = slope * known.inverse_deviation + (addend ? addend[at] : 0);
    });
}

static __global__ void norm_gradient_kernel(wf_norm d_norm, const moments *all, norm_group group,
                                            const float *d_out) {
    wf_matrix in = group.in;
    auto [run, column] = own_cell(in.columns);
    float d_scale = 0, d_shift = 0;
    for (int32_t row = run * RUN; row < WF_MIN((run + 1) * RUN, in.rows); row++) {
        moments known = all[group.norm.nodes ? row / group.norm.nodes * in.columns + column : row];
        ptrdiff_t at = row * in.row_step + column;
        d_scale += d_out[at] * known.standard(in.values[at]);
        d_shift += d_out[at];
    }
    atomicAdd(d_norm.scale + column, d_scale);
    atomicAdd(d_norm.shift + column, d_shift);
}

static void normalise_backward(wf_matrix d_in, wf_norm d_norm, wf_norm norm, wf_matrix in,
                               wf_matrix d_out, const float *addend) {
    norm_group group = {norm, in};
    temporary<moments> all(group.count());
    launch(normalise_backward_kernel, group.threads(), d_in.values, all.items, group, d_out.values,
           addend);
    launch(norm_gradient_kernel, parts(in.rows, RUN) * in.columns, d_norm, all.items, group,
           d_out.values);
}

static __global__ void rotate_kernel(wf_matrix values, wf_matrix turns, float direction) {
    auto [row, pair] = own_cell(values.columns / 2);
    if (row >= values.rows)
        return;
    int32_t width = turns.columns / 2;
    const float *cosines = wf_row(turns, row) + 2 * pair % width, *sines = cosines + width;
    float *own = wf_row(values, row) + 2 * pair, x = own[0], y = own[1];
    own[0] = x * cosines[0] + y * sines[0] * direction;
    own[1] = y * cosines[1] + x * sines[1] * direction;
}

static void rotate(wf_matrix values, wf_matrix turns, float direction) {
    launch(rotate_kernel, wf_cells(values) / 2, values, turns, direction);
}

static __global__ void find_turns_kernel(wf_matrix turns, const wf_wave *waves, wf_matrix points) {
    auto [node, pair] = own_cell(turns.columns / 4);
    if (node < turns.rows)
        wf_find_turn(turns, waves[pair], points, node, pair);
}

static void find_turns(wf_matrix turns, const wf_wave *waves, wf_matrix points) {
    launch(find_turns_kernel, wf_cells(turns) / 4, turns, waves, points);
}

static __global__ void measure_kernel(wf_matrix distances, wf_matrix nearness, wf_matrix points,
                                      int32_t nodes, float scale) {
    auto [row, column] = own_cell(distances.columns);
    if (row >= points.rows)
        return;
    const float *from = wf_row(points, row);
    const float *to = wf_row(points, row / nodes * nodes + WF_MIN(column, nodes - 1));
    float x = to[0] - from[0], y = to[1] - from[1], distance = scale * sqrtf(x * x + y * y);
    wf_row(distances, row)[column] = distance;
    wf_row(nearness, row)[column] = -4 * logf(distance + 0.001F);
}

static void measure(wf_matrix distances, wf_matrix nearness, wf_matrix points, int32_t nodes) {
    launch(measure_kernel, wf_cells(distances), distances, nearness, points, nodes,
           (float)wf_distance_scale(nodes));
}
