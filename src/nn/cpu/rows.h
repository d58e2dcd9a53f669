/* Operations that take one pass or two over their rows. */
#ifndef WF_NN_CPU_ROWS_H
#define WF_NN_CPU_ROWS_H

#include "nn/cpu/functions.h"
#include "nn/routing.h"

static void blend(wf_real *out, wf_real a, const wf_real *x, wf_real b, const wf_real *y,
                  size_t count) {
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        store(out + i, a * load(x + i) + b * load(y + i));
    for (; i < count; i++)
        out[i] = a * x[i] + b * y[i];
}

static void add_dot(wf_real *sum, const wf_real *x, const wf_real *y, size_t count) {
    lanes sums = {0};
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        sums += load(x + i) * load(y + i);
    for (; i < count; i++)
        sums[0] += x[i] * y[i];
    *sum += sum_of(sums);
}

static void add_rows(wf_real *sum, wf_matrix rows) {
    int32_t column = 0;
    for (; column + LANES <= rows.columns; column += LANES) {
        lanes sums = {0};
        for (int32_t row = 0; row < rows.rows; row++)
            sums += load(wf_row(rows, row) + column);
        add_to(sum + column, sums);
    }
    for (; column < rows.columns; column++)
        for (int32_t row = 0; row < rows.rows; row++)
            sum[column] += wf_row(rows, row)[column];
}

/* `count` is padded. */
static void adam(wf_real *weights, const wf_real *gradient, wf_real *means, wf_real *squares,
                 size_t count, wf_adam step) {
    FLUSH_UNDERFLOW;
    for (size_t i = 0; i < count; i += LANES) {
        lanes slope = step.gradient_scale * load(gradient + i);
        lanes mean = step.mean_decay * load(means + i) + (1 - step.mean_decay) * slope;
        lanes square =
            step.square_decay * load(squares + i) + (1 - step.square_decay) * slope * slope;
        store(means + i, mean);
        store(squares + i, square);
        store(weights + i, step.shrink * load(weights + i) -
                               step.rate * mean / (square_root(square) + step.epsilon));
    }
}

/* The vectors that are standardised together: a row's, whose lanes share their statistics, or one
 * from each node of an instance, whose lanes do not. */
typedef struct {
    bool across_nodes;
    int32_t count;
    ptrdiff_t first, step;           /* in the matrix, which has no gaps */
    ptrdiff_t channel, channel_step; /* in the scale and the shift */
} norm_group;

INLINE norm_group group_of(wf_norm norm, wf_matrix in, int32_t index) {
    int32_t vectors = in.columns / LANES;
    if (!norm.nodes)
        return (norm_group){false, vectors, index * in.row_step, LANES, 0, LANES};
    ptrdiff_t channel = index % vectors * LANES;
    return (norm_group){
        true,        norm.nodes, index / vectors * norm.nodes * in.row_step + channel,
        in.row_step, channel,    0};
}

INLINE int32_t group_count(wf_norm norm, wf_matrix in) {
    return norm.nodes ? in.rows / norm.nodes * (in.columns / LANES) : in.rows;
}

INLINE lanes group_mean(norm_group group, lanes sums) {
    wf_real share = 1 / (wf_real)group.count;
    if (group.across_nodes)
        return sums * share;
    return everywhere(sum_of(sums) * (share / LANES));
}

typedef struct {
    lanes mean, inverse_deviation;
} moments;

INLINE moments moments_of(norm_group group, const wf_real *values) {
    lanes sums = {0}, squares = {0};
    for (int32_t i = 0; i < group.count; i++)
        sums += load(values + group.first + i * group.step);
    lanes mean = group_mean(group, sums);
    for (int32_t i = 0; i < group.count; i++) {
        lanes centred = load(values + group.first + i * group.step) - mean;
        squares += centred * centred;
    }
    lanes variance = group_mean(group, squares) + (wf_real)1e-5;
    return (moments){mean, 1 / square_root(variance)};
}

static void normalise(wf_matrix out, wf_norm norm, wf_matrix in) {
    for (int32_t index = 0, count = group_count(norm, in); index < count; index++) {
        norm_group group = group_of(norm, in, index);
        moments known = moments_of(group, in.values);
        for (int32_t i = 0; i < group.count; i++) {
            ptrdiff_t at = group.first + i * group.step;
            ptrdiff_t channel = group.channel + i * group.channel_step;
            lanes standard = (load(in.values + at) - known.mean) * known.inverse_deviation;
            store(out.values + at,
                  standard * load(norm.scale + channel) + load(norm.shift + channel));
        }
    }
}

static void normalise_backward(wf_matrix d_in, wf_norm d_norm, wf_norm norm, wf_matrix in,
                               wf_matrix d_out, const wf_real *addend) {
    for (int32_t index = 0, count = group_count(norm, in); index < count; index++) {
        norm_group group = group_of(norm, in, index);
        moments known = moments_of(group, in.values);
        lanes sums = {0}, products = {0};
        for (int32_t i = 0; i < group.count; i++) {
            ptrdiff_t at = group.first + i * group.step;
            ptrdiff_t channel = group.channel + i * group.channel_step;
            lanes standard = (load(in.values + at) - known.mean) * known.inverse_deviation;
            lanes slope = load(d_out.values + at), scaled = slope * load(norm.scale + channel);
            add_to(d_norm.scale + channel, slope * standard);
            add_to(d_norm.shift + channel, slope);
            sums += scaled;
            products += scaled * standard;
        }
        lanes mean = group_mean(group, sums), mean_product = group_mean(group, products);
        for (int32_t i = 0; i < group.count; i++) {
            ptrdiff_t at = group.first + i * group.step;
            lanes standard = (load(in.values + at) - known.mean) * known.inverse_deviation;
            lanes scaled =
                load(d_out.values + at) * load(norm.scale + group.channel + i * group.channel_step);
            lanes slope = (scaled - mean - standard * mean_product) * known.inverse_deviation;
            if (addend)
                slope += load(addend + at);
            store(d_in.values + at, slope);
        }
    }
}

static void rotate(wf_matrix values, wf_matrix turns, wf_real direction) {
    int32_t width = turns.columns / 2;
    for (int32_t row = 0; row < values.rows; row++)
        for (int32_t channel = 0; channel < width; channel += LANES) {
            lanes cosines = load(wf_row(turns, row) + channel);
            lanes sines = load(wf_row(turns, row) + width + channel) * direction;
            for (int32_t column = channel; column < values.columns; column += width) {
                lanes pairs = load(wf_row(values, row) + column);
                store(wf_row(values, row) + column,
                      pairs * cosines + swap_neighbours(pairs) * sines);
            }
        }
}

static void measure(wf_matrix distances, wf_matrix nearness, wf_matrix points, int32_t nodes) {
    wf_real x[WF_MOST_NODES], y[WF_MOST_NODES], scale = (wf_real)wf_distance_scale(nodes);
    for (int32_t first = 0; first < points.rows; first += nodes) {
        for (int32_t node = 0; node < distances.columns; node++) {
            const wf_real *point = wf_row(points, first + WF_MIN(node, nodes - 1));
            x[node] = scale * point[0];
            y[node] = scale * point[1];
        }
        for (int32_t from = 0; from < nodes; from++)
            for (int32_t to = 0; to < distances.columns; to += LANES) {
                lanes across = load(x + to) - x[from], up = load(y + to) - y[from];
                lanes square = across * across + up * up, distance = square_root(square);
                lanes softened = distance + (wf_real)0.001;
                store(wf_row(distances, first + from) + to, distance);
                store(wf_row(nearness, first + from) + to, -4 * logarithm(softened));
            }
    }
}

#endif
