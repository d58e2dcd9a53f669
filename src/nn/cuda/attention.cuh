/* Attention and the decoder's tables, without a matrix of scores. A thread keeps 16 channels of one
 * query or key in registers, while the other side passes through shared memory a tile at a time.
 * Scores are in bits. */
#pragma once

#include "nn/cuda/runtime.cuh"

constexpr int CHUNK = 16, TILE = 64;

struct alignas(16) chunk {
    float at[CHUNK];

    METHOD void add(float factor, const chunk &other) {
#pragma unroll
        for (int i = 0; i < CHUNK; i++)
            at[i] += factor * other.at[i];
    }
};

static size_t seats(const wf_attention *attention, wf_matrix side, int32_t heads) {
    return parts(side.rows / attention->instances, BLOCK) * BLOCK *
           parts(side.columns / attention->heads, CHUNK) * heads * attention->instances;
}

/* A thread's row of one side, and its block's instance, head and chunk. Threads beyond the last row
 * repeat it, so that all reach the barriers, but write nothing. */
struct seat {
    int32_t instances, instance, table_head, head, width, first_channel, row;
    bool real;
    float scale, slope;
    wf_matrix distances;

    /* `heads` may be more than there are, and the extra ones repeat the last. */
    METHOD seat(const wf_attention &attention, wf_matrix side, int32_t heads) {
        instances = attention.instances;
        width = side.columns / attention.heads;
        int32_t rows = side.rows / instances, blocks = (rows + BLOCK - 1) / BLOCK;
        int32_t chunks = (width + CHUNK - 1) / CHUNK, rest = (int32_t)blockIdx.x / blocks;
        row = (int32_t)(blockIdx.x % blocks * BLOCK + threadIdx.x);
        real = row < rows;
        row = WF_MIN(row, rows - 1);
        first_channel = rest % chunks * CHUNK;
        table_head = rest / chunks % heads;
        head = WF_MIN(table_head, attention.heads - 1);
        instance = rest / chunks / heads;
        scale = 1 / sqrtf((float)width);
        distances = attention.distances;
        slope = distances.values ? expf(attention.log_slopes[head]) : 0;
        if (distances.values)
            distances = wf_band(distances, instance, instances);
    }

    /* This head's share of this instance's rows. */
    METHOD wf_matrix share(wf_matrix matrix) const {
        return wf_columns(wf_band(matrix, instance, instances), head * width, width);
    }

    METHOD float channel(wf_matrix share, int32_t of, int32_t i) const {
        return first_channel + i < width ? wf_row(share, of)[first_channel + i] : 0;
    }

    METHOD chunk load(wf_matrix share) const {
        chunk own;
#pragma unroll
        for (int i = 0; i < CHUNK; i++)
            own.at[i] = channel(share, row, i);
        return own;
    }

    METHOD void store(wf_matrix share, float factor, const chunk &own, bool add = false) const {
        float *to = wf_row(share, row) + first_channel;
#pragma unroll
        for (int i = 0; i < CHUNK; i++)
            if (real && first_channel + i < width)
                to[i] = factor * own.at[i] + (add ? to[i] : 0);
    }

    /* Of two rows whose chunks are at hand. A wider head's other channels come from memory. */
    METHOD float dot(wf_matrix ours, const chunk &own, wf_matrix theirs, int32_t other,
                     const chunk &passing) const {
        float sum = 0;
#pragma unroll
        for (int i = 0; i < CHUNK; i++)
            sum += own.at[i] * passing.at[i];
#pragma unroll 1
        for (int32_t i = 0; width > CHUNK && i < width; i++)
            if (i / CHUNK * CHUNK != first_channel)
                sum += wf_row(ours, row)[i] * wf_row(theirs, other)[i];
        return sum;
    }

    /* Read from the other's row, where neighbouring threads find neighbours. */
    METHOD float distance(int32_t other) const {
        return distances.values ? wf_row(distances, other)[row] : 0;
    }

    METHOD float score(float product, int32_t other) const {
        return LOG2_E * (scale * product - slope * distance(other));
    }

    /* Where a query's numbers lie among those of every head. */
    METHOD ptrdiff_t place(const wf_attention &attention, int32_t query) const {
        ptrdiff_t queries = attention.queries.rows / instances;
        return (instance * attention.heads + head) * queries + query;
    }

    /* Takes this thread's sum of the scores' gradients times their distances. */
    METHOD void add_slope_gradient(float *d_log_slopes, float sum) const {
        sum = warp_sum(real && first_channel == 0 ? sum : 0);
        if (distances.values && lane_number() == 0)
            atomicAdd(d_log_slopes + head, -slope * sum);
    }

    /* Gives `visit` the number and the chunks of each row of two shares. */
    template <class visitor> METHOD void sweep(wf_matrix one, wf_matrix two, visitor visit) const {
        __shared__ chunk ones[TILE], twos[TILE];
        for (int32_t first = 0; first < one.rows; first += TILE) {
            int32_t count = WF_MIN(TILE, one.rows - first);
            __syncthreads();
            for (int32_t i = (int32_t)threadIdx.x; i < count * CHUNK; i += BLOCK) {
                ones[i / CHUNK].at[i % CHUNK] = channel(one, first + i / CHUNK, i % CHUNK);
                twos[i / CHUNK].at[i % CHUNK] = channel(two, first + i / CHUNK, i % CHUNK);
            }
            __syncthreads();
#pragma unroll 2
            for (int32_t i = 0; i < count; i++)
                visit(first + i, ones[i], twos[i]);
        }
    }
};

/* The softmax keeps a running maximum, and scales its sums down when that rises. */
static __global__ void attend_kernel(wf_matrix out, float *log_totals, wf_attention attention) {
    seat at(attention, attention.queries, attention.heads);
    wf_matrix queries = at.share(attention.queries), keys = at.share(attention.keys);
    chunk query = at.load(queries), sum = {};
    float greatest = -INFINITY, total = 0;
    at.sweep(keys, at.share(attention.values),
             [&](int32_t j, const chunk &key, const chunk &value) {
                 float score = at.score(at.dot(queries, query, keys, j, key), j);
                 if (score > greatest) {
                     float fall = exp2f(greatest - score);
                     chunk before = sum;
                     sum = {};
                     sum.add(fall, before);
                     total *= fall;
                     greatest = score;
                 }
                 float weight = exp2f(score - greatest);
                 total += weight;
                 sum.add(weight, value);
             });
    at.store(at.share(out), 1 / total, sum);
    if (at.real && at.first_channel == 0)
        log_totals[at.place(attention, at.row)] = greatest + log2f(total);
}

static void attend(wf_matrix out, float *log_totals, const wf_attention *attention, float *) {
    launch(attend_kernel, seats(attention, attention->queries, attention->heads), out, log_totals,
           *attention);
}

/* Also leaves in `means` each query's weighted mean of its weights' gradients. */
static __global__ void attend_queries_kernel(wf_attention gradient, float *means,
                                             wf_attention attention, const float *log_totals,
                                             wf_matrix d_out) {
    seat at(attention, attention.queries, attention.heads);
    wf_matrix queries = at.share(attention.queries), keys = at.share(attention.keys);
    wf_matrix values = at.share(attention.values), d_means = at.share(d_out);
    chunk query = at.load(queries), d_mean = at.load(d_means), d_query = {};
    float log_total = log_totals[at.place(attention, at.row)], mean = 0, d_slope = 0;
    auto weight = [&](int32_t j, const chunk &key) {
        return exp2f(at.score(at.dot(queries, query, keys, j, key), j) - log_total);
    };
    at.sweep(keys, values, [&](int32_t j, const chunk &key, const chunk &value) {
        mean += weight(j, key) * at.dot(d_means, d_mean, values, j, value);
    });
    at.sweep(keys, values, [&](int32_t j, const chunk &key, const chunk &value) {
        float d_score = weight(j, key) * (at.dot(d_means, d_mean, values, j, value) - mean);
        d_query.add(d_score, key);
        d_slope += d_score * at.distance(j);
    });
    at.store(at.share(gradient.queries), at.scale, d_query);
    at.add_slope_gradient(gradient.log_slopes, d_slope);
    if (at.real && at.first_channel == 0)
        means[at.place(attention, at.row)] = mean;
}

static __global__ void attend_keys_kernel(wf_attention gradient, const float *means,
                                          wf_attention attention, const float *log_totals,
                                          wf_matrix d_out) {
    seat at(attention, attention.keys, attention.heads);
    wf_matrix queries = at.share(attention.queries), keys = at.share(attention.keys);
    wf_matrix values = at.share(attention.values), d_means = at.share(d_out);
    chunk key = at.load(keys), value = at.load(values), d_key = {}, d_value = {};
    ptrdiff_t first = at.place(attention, 0);
    at.sweep(queries, d_means, [&](int32_t i, const chunk &query, const chunk &d_mean) {
        float score = at.score(at.dot(keys, key, queries, i, query), i);
        float weight = exp2f(score - log_totals[first + i]);
        d_value.add(weight, d_mean);
        d_key.add(weight * (at.dot(values, value, d_means, i, d_mean) - means[first + i]), query);
    });
    at.store(at.share(gradient.keys), at.scale, d_key);
    at.store(at.share(gradient.values), 1, d_value);
}

static void attend_backward(const wf_attention *gradient, const wf_attention *attention,
                            const float *log_totals, wf_matrix d_out, float *) {
    temporary<float> means((size_t)attention->queries.rows * attention->heads);
    launch(attend_queries_kernel, seats(attention, attention->queries, attention->heads), *gradient,
           means.items, *attention, log_totals, d_out);
    launch(attend_keys_kernel, seats(attention, attention->keys, attention->heads), *gradient,
           means.items, *attention, log_totals, d_out);
}

/* Where a query's row of a table begins. Queries are numbered through the batch. */
INLINE quad *table_row(const wf_query_part &part, int32_t nodes, int32_t group, int32_t query) {
    ptrdiff_t row = (ptrdiff_t)group * part.attention.queries.rows + query;
    return (quad *)part.table + row * wf_padded(nodes);
}

/* One head's share of one instance's table. */
INLINE wf_matrix table_share(const wf_query_part &part, const seat &at, int32_t nodes) {
    int32_t queries = part.attention.queries.rows / at.instances;
    quad *corner = table_row(part, nodes, at.table_head / WF_SLAB_HEADS, at.instance * queries);
    return {(float *)corner + at.table_head % WF_SLAB_HEADS, queries, wf_padded(nodes),
            wf_padded(nodes) * WF_SLAB_HEADS, WF_SLAB_HEADS};
}

static __global__ void tabulate_kernel(wf_query_part part, int32_t heads) {
    seat at(part.attention, part.attention.queries, heads);
    if (at.first_channel > 0)
        return;
    wf_matrix queries = at.share(part.attention.queries), keys = at.share(part.attention.keys);
    chunk query = at.load(queries);
    float greatest = -INFINITY, *row = wf_row(table_share(part, at, keys.rows), at.row);
    at.sweep(keys, keys, [&](int32_t j, const chunk &key, const chunk &) {
        greatest = fmaxf(greatest, at.score(at.dot(queries, query, keys, j, key), j));
    });
    at.sweep(keys, keys, [&](int32_t j, const chunk &key, const chunk &) {
        float score = at.score(at.dot(queries, query, keys, j, key), j);
        if (at.real)
            row[j * WF_SLAB_HEADS] = exp2f(score - greatest);
    });
    for (int32_t j = keys.rows; at.real && j < wf_padded(keys.rows); j++)
        row[j * WF_SLAB_HEADS] = 0;
}

static void tabulate(const wf_query_part *part, float *) {
    int32_t heads = wf_head_groups(part->attention.heads) * WF_SLAB_HEADS;
    launch(tabulate_kernel, seats(&part->attention, part->attention.queries, heads), *part, heads);
}

/* For the queries' gradients or for the keys', which mirror each other. */
static __global__ void tabulate_backward_kernel(wf_query_part gradient, wf_attention attention,
                                                bool of_queries) {
    seat at(attention, of_queries ? attention.queries : attention.keys, attention.heads);
    wf_matrix others = at.share(of_queries ? attention.keys : attention.queries);
    wf_matrix d_scores = table_share(gradient, at, attention.keys.rows / at.instances);
    if (!of_queries)
        d_scores = wf_transposed(d_scores);
    chunk sum = {};
    float d_slope = 0;
    at.sweep(others, others, [&](int32_t j, const chunk &other, const chunk &) {
        float d_score = wf_row(d_scores, at.row)[j * d_scores.column_step];
        sum.add(d_score, other);
        d_slope += d_score * at.distance(j);
    });
    at.store(at.share(of_queries ? gradient.attention.queries : gradient.attention.keys), at.scale,
             sum, true);
    if (of_queries)
        at.add_slope_gradient(gradient.attention.log_slopes, d_slope);
}

static void tabulate_backward(const wf_query_part *gradient, const wf_query_part *part) {
    const wf_attention *attention = &part->attention;
    launch(tabulate_backward_kernel, seats(attention, attention->queries, attention->heads),
           *gradient, *attention, true);
    launch(tabulate_backward_kernel, seats(attention, attention->keys, attention->heads), *gradient,
           *attention, false);
}
