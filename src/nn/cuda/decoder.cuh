/* The attention decoder's step, from tables and over the feasible nodes alone. A warp takes one
 * rollout and one slab. The gradients of the nodes' vectors are gathered by a warp for each node,
 * where scattering them would take an atomic addition for every channel. */
#pragma once

#include "nn/cuda/attention.cuh"
#include "nn/cuda/multiply.cuh"

constexpr int QUADS = WF_SLAB_CHANNELS; /* in a slab's row; half a warp */

INLINE quad *slab_row(const float *slabs, int32_t slab, int32_t rows, int32_t row) {
    return (quad *)slabs + ((ptrdiff_t)slab * rows + row) * QUADS;
}

static __global__ void exchange_kernel(float *slabs, wf_matrix values, int32_t heads,
                                       bool packing) {
    cell own = own_cell(WF_SLAB);
    int32_t slab = own.row / values.rows, width = values.columns / heads;
    if (slab >= wf_slabs(values.columns, heads))
        return;
    int32_t group_slabs = wf_padded(width) / WF_SLAB_CHANNELS;
    int32_t head = slab / group_slabs * WF_SLAB_HEADS + own.column % WF_SLAB_HEADS;
    int32_t channel = slab % group_slabs * WF_SLAB_CHANNELS + own.column / WF_SLAB_HEADS;
    float *plain = wf_row(values, own.row % values.rows) + head * width + channel;
    bool real = head < heads && channel < width;
    if (packing)
        slabs[thread_number()] = real ? *plain : 0;
    else if (real)
        *plain += slabs[thread_number()];
}

static size_t packed_size(wf_matrix values, int32_t heads) {
    return (size_t)wf_slabs(values.columns, heads) * WF_SLAB * values.rows;
}

static void pack(float *slabs, wf_matrix values, int32_t heads) {
    launch(exchange_kernel, packed_size(values, heads), slabs, values, heads, true);
}

static void add_unpacked(wf_matrix values, const float *slabs, int32_t heads) {
    launch(exchange_kernel, packed_size(values, heads), (float *)slabs, values, heads, false);
}

struct term {
    quad weight;
    int32_t offset; /* of a slab's row, in quads */
};

/* Σ weight × row over the terms that `find` gives, passing over those of weight 0. The lanes find
 * a term each, and then each half of the warp adds every other row. Lane i gets channel i % 16. */
template <class finder> INLINE quad weighted_sum(const quad *rows, int32_t count, finder find) {
    __shared__ quad all_weights[WARPS][WARP];
    __shared__ int32_t all_offsets[WARPS][WARP];
    quad *weights = all_weights[threadIdx.x / WARP], sum = {};
    int32_t *offsets = all_offsets[threadIdx.x / WARP], lane = lane_number();
    for (int32_t first = 0; first < count; first += WARP) {
        term own = first + lane < count ? find(first + lane) : term{};
        bool counts =
            own.weight.x != 0 || own.weight.y != 0 || own.weight.z != 0 || own.weight.w != 0;
        unsigned counting = __ballot_sync(ALL_LANES, counts);
        int32_t place = __popc(counting & ((1U << lane) - 1)), found = __popc(counting);
        if (counts)
            weights[place] = own.weight, offsets[place] = own.offset;
        __syncwarp();
#pragma unroll 4
        for (int32_t i = lane / QUADS; i < found; i += WARP / QUADS)
            sum = sum + weights[i] * rows[offsets[i] + lane % QUADS];
        __syncwarp();
    }
    return sum + across(sum, QUADS);
}

/* One rollout's rows in one slab of the tables, or of their gradients. */
struct standpoint {
    int32_t index, slab, group, count, nodes, all_nodes;
    int32_t first_node, current, context; /* numbered through the batch */
    const int32_t *open;
};

INLINE standpoint stand(const wf_tables &tables, const wf_rollouts *rollouts, int32_t index,
                        int32_t slab, int32_t slabs) {
    const wf_walker *walker = &rollouts->walkers[index];
    const wf_attention &context = tables.context.attention;
    int32_t instance = instance_of(rollouts, index), nodes = rollouts->instances->nodes;
    int32_t contexts = tables.latents ? tables.latents : context.instances;
    int32_t share = tables.latents ? index / (rollouts->count / contexts) : instance;
    return {.index = index,
            .slab = slab,
            .group = slab * wf_head_groups(context.heads) / slabs,
            .count = walker->choices,
            .nodes = nodes,
            .all_nodes = tables.current.attention.keys.rows,
            .first_node = instance * nodes,
            .current = instance * nodes + walker->current,
            .context = walker->context + share * (context.queries.rows / contexts),
            .open = list_of(rollouts, index).open};
}

INLINE quad *node_rows(const float *slabs, const standpoint &at) {
    return slab_row(slabs, at.slab, at.all_nodes, at.first_node);
}

INLINE quad *shortcut(const wf_query_part &part, int32_t slab, int32_t query) {
    return slab_row(part.shortcuts, slab, part.attention.queries.rows, query);
}

INLINE quad *glimpse_row(wf_matrix glimpses, int32_t index, int32_t slab) {
    return (quad *)wf_row(glimpses, index) + slab * QUADS;
}

INLINE float exact_score(const wf_tables &tables, const standpoint &at, int32_t node, int member) {
    const wf_attention &attention = tables.current.attention;
    int32_t head = WF_MIN(at.group * WF_SLAB_HEADS + member, attention.heads - 1);
    int32_t width = attention.keys.columns / attention.heads;
    float score = 0;
#pragma unroll 1
    for (int32_t i = head * width; i < (head + 1) * width; i++)
        score += (wf_row(attention.queries, at.current)[i] +
                  wf_row(tables.context.attention.queries, at.context)[i]) *
                 wf_row(attention.keys, at.first_node + node)[i];
    score /= sqrtf((float)width);
    if (attention.distances.values)
        score -= expf(attention.log_slopes[head]) * wf_row(attention.distances, at.current)[node];
    return score;
}

/* The glimpse's weights: products of two table rows or, where those underflow, from the scores. */
struct weigher {
    const wf_tables &tables;
    const standpoint &at;
    const quad *one, *other;
    bool exact = false;
    quad greatest = four(-INFINITY), share = four(1);

    METHOD weigher(const wf_tables &from, const standpoint &where)
        : tables(from), at(where), one(table_row(from.current, at.nodes, at.group, at.current)),
          other(table_row(from.context, at.nodes, at.group, at.context)) {
        quad total = sum();
        if (fminf(fminf(total.x, total.y), fminf(total.z, total.w)) <= LEAST_TOTAL) {
            FOR_LANES(slot, at.count) {
                quad some = scores(at.open[slot]);
                greatest = {fmaxf(greatest.x, some.x), fmaxf(greatest.y, some.y),
                            fmaxf(greatest.z, some.z), fmaxf(greatest.w, some.w)};
            }
            greatest = {warp_greatest(greatest.x), warp_greatest(greatest.y),
                        warp_greatest(greatest.z), warp_greatest(greatest.w)};
            exact = true;
            total = sum();
        }
        share = {1 / total.x, 1 / total.y, 1 / total.z, 1 / total.w};
    }

    METHOD quad scores(int32_t node) const {
        return {exact_score(tables, at, node, 0), exact_score(tables, at, node, 1),
                exact_score(tables, at, node, 2), exact_score(tables, at, node, 3)};
    }

    METHOD quad of(int32_t node) const {
        if (!exact)
            return one[node] * other[node] * share;
        quad below = scores(node) - greatest;
        return quad{expf(below.x), expf(below.y), expf(below.z), expf(below.w)} * share;
    }

    METHOD quad sum() const {
        quad total = {};
        FOR_LANES(slot, at.count)
        total = total + of(at.open[slot]);
        return warp_sum(total);
    }
};

static size_t slab_threads(int32_t rows, wf_matrix glimpses) {
    return (size_t)rows * (glimpses.columns / WF_SLAB) * WARP;
}

/* The bound keeps the rare exact scores from taking the registers that more warps could use. */
static __global__ __launch_bounds__(BLOCK, 8) void glimpse_kernel(wf_matrix out, wf_tables tables,
                                                                  crowd all) {
    view rollouts(all);
    int32_t slabs = out.columns / WF_SLAB, index = warp_number() / slabs, lane = lane_number();
    if (!choices_of(rollouts, index))
        return;
    standpoint at = stand(tables, rollouts, index, warp_number() % slabs, slabs);
    weigher weights(tables, at);
    quad mean = weighted_sum(node_rows(tables.values, at), at.count, [&](int32_t slot) {
        return term{weights.of(at.open[slot]), at.open[slot] * QUADS};
    });
    if (lane >= QUADS)
        return;
    if (tables.current.shortcuts)
        mean = mean + shortcut(tables.current, at.slab, at.current)[lane];
    if (tables.context.shortcuts)
        mean = mean + shortcut(tables.context, at.slab, at.context)[lane];
    glimpse_row(out, index, at.slab)[lane] = mean;
}

static void glimpse(wf_matrix out, const wf_tables *tables, const wf_rollouts *rollouts) {
    launch(glimpse_kernel, slab_threads(rollouts->count, out), out, *tables, crowd(rollouts));
}

/* Adds to each node's row the rollouts' rows of `from`, with the weights that these left in the
 * node's slot: in `weights` for each slab or, where that is NULL, in their scores. */
static __global__ void gather_kernel(float *sums, wf_matrix from, const quad *weights, crowd all) {
    view rollouts(all);
    int32_t slabs = from.columns / WF_SLAB, slab = warp_number() % slabs,
            row = warp_number() / slabs;
    int32_t nodes = all.instances.nodes, rows = all.instances.count * nodes;
    if (row >= rows)
        return;
    int32_t each = rollouts->count / all.instances.count, first = row / nodes * each;
    quad sum = weighted_sum(glimpse_row(from, first, slab), each, [&](int32_t i) {
        int32_t index = first + i, slot = list_of(rollouts, index).places[row % nodes];
        if (slot >= rollouts->walkers[index].choices)
            return term{};
        return term{weights ? weights[padded_row(rollouts, index * slabs + slab) + slot]
                            : four(rollouts->scores[padded_row(rollouts, index) + slot]),
                    i * slabs * QUADS};
    });
    if (quad *own = slab_row(sums, slab, rows, row) + lane_number(); lane_number() < QUADS)
        *own = *own + sum;
}

static void gather(float *sums, wf_matrix from, const quad *weights, const wf_rollouts *rollouts) {
    int32_t rows = rollouts->instances->count * rollouts->instances->nodes;
    launch(gather_kernel, slab_threads(rows, from), sums, from, weights, crowd(rollouts));
}

/* Each slot's product of `d_mean` with its node's values, head by head. Four lanes share a node. */
INLINE void match_values(quad *products, const quad *d_mean, const quad *values,
                         const standpoint &at) {
    constexpr int TEAM = 4, EACH = QUADS / TEAM;
    int32_t member = lane_number() % TEAM;
    quad own[EACH];
#pragma unroll
    for (int i = 0; i < EACH; i++)
        own[i] = d_mean[i * TEAM + member];
    for (int32_t first = 0; first < at.count; first += WARP / TEAM) {
        int32_t slot = first + lane_number() / TEAM; /* those beyond the last hold nodes too */
        const quad *value = values + at.open[slot] * QUADS + member;
        quad sum = {};
#pragma unroll
        for (int i = 0; i < EACH; i++)
            sum = sum + own[i] * value[i * TEAM];
        sum = warp_sum<TEAM>(sum);
        if (member == 0)
            products[slot] = sum;
    }
    __syncwarp();
}

static __global__ void glimpse_backward_kernel(wf_tables gradient, quad *weights, quad *d_weights,
                                               wf_tables tables, crowd all, wf_matrix d_out) {
    view rollouts(all);
    int32_t slabs = d_out.columns / WF_SLAB, index = warp_number() / slabs, lane = lane_number();
    if (!choices_of(rollouts, index))
        return;
    standpoint at = stand(tables, rollouts, index, warp_number() % slabs, slabs);
    weights += padded_row(rollouts, warp_number());
    d_weights += padded_row(rollouts, warp_number());
    const quad *d_mean = glimpse_row(d_out, index, at.slab);
    match_values(d_weights, d_mean, node_rows(tables.values, at), at);
    weigher weight(tables, at);
    quad expected = {};
    FOR_LANES(slot, at.count) {
        weights[slot] = weight.of(at.open[slot]);
        expected = expected + weights[slot] * d_weights[slot];
    }
    expected = warp_sum(expected);
    quad *d_current = table_row(gradient.current, at.nodes, at.group, at.current);
    quad *d_context = table_row(gradient.context, at.nodes, at.group, at.context);
    FOR_LANES(slot, at.count) {
        quad d_scores = weights[slot] * (d_weights[slot] - expected);
        add_atomically(d_current + at.open[slot], d_scores);
        add_atomically(d_context + at.open[slot], d_scores);
    }
    if (lane < QUADS && tables.current.shortcuts)
        add_atomically(shortcut(gradient.current, at.slab, at.current) + lane, d_mean[lane]);
    if (lane < QUADS && tables.context.shortcuts)
        add_atomically(shortcut(gradient.context, at.slab, at.context) + lane, d_mean[lane]);
}

static void glimpse_backward(const wf_tables *gradient, const wf_tables *tables,
                             const wf_rollouts *rollouts, wf_matrix d_out) {
    size_t threads = slab_threads(rollouts->count, d_out);
    size_t slots = threads / WARP * wf_padded(rollouts->instances->nodes);
    temporary<quad> weights(2 * slots);
    launch(glimpse_backward_kernel, threads, *gradient, weights.items, weights.items + slots,
           *tables, crowd(rollouts), d_out);
    gather(gradient->values, d_out, weights.items, rollouts);
}

INLINE float *bias_row(wf_matrix biases, const standpoint &at) {
    return wf_row(biases, biases.rows == at.all_nodes ? at.current : at.first_node / at.nodes);
}

/* A warp for each rollout. Eight lanes share a node, and keep two slabs of the glimpse at a time.
 */
static __global__ void point_kernel(crowd all, wf_tables tables, wf_matrix glimpses) {
    constexpr int TEAM = 8, HELD = 2 * QUADS / TEAM;
    view rollouts(all);
    int32_t slabs = glimpses.columns / WF_SLAB, index = warp_number();
    if (!choices_of(rollouts, index))
        return;
    standpoint at = stand(tables, rollouts, index, 0, slabs);
    int32_t member = lane_number() % TEAM;
    float *scores = rollouts->scores + padded_row(rollouts, index);
    const float *biases = bias_row(tables.biases, at);
    for (; at.slab < slabs; at.slab += 2) {
        int32_t held = at.slab + 1 < slabs ? HELD : HELD / 2;
        const quad *pointers = node_rows(tables.pointers, at) + member;
        quad own[HELD];
#pragma unroll
        for (int i = 0; i < HELD; i++)
            own[i] = i < held ? glimpse_row(glimpses, index, at.slab)[i * TEAM + member] : quad{};
#pragma unroll 2
        for (int32_t first = 0; first < at.count; first += WARP / TEAM) {
            int32_t slot = first + lane_number() / TEAM, node = at.open[slot];
            quad sum = {};
#pragma unroll
            for (int i = 0; i < HELD; i++)
                if (i < held)
                    sum = sum +
                          own[i] * pointers[(i / 2 * at.all_nodes + node) * QUADS + i % 2 * TEAM];
            float score = warp_sum<TEAM>(sum.x + sum.y + sum.z + sum.w);
            if (member == 0)
                scores[slot] = score + (at.slab ? scores[slot] : biases[node]);
        }
    }
}

static void point(const wf_rollouts *rollouts, const wf_tables *tables, wf_matrix glimpses) {
    launch(point_kernel, (size_t)rollouts->count * WARP, crowd(rollouts), *tables, glimpses);
}

static __global__ void point_backward_kernel(wf_matrix d_glimpses, wf_matrix d_biases,
                                             wf_tables tables, crowd all) {
    view rollouts(all);
    int32_t slabs = d_glimpses.columns / WF_SLAB, index = warp_number() / slabs;
    if (index >= rollouts->count)
        return;
    standpoint at = stand(tables, rollouts, index, warp_number() % slabs, slabs);
    const float *d_scores = rollouts->scores + padded_row(rollouts, index);
    quad sum = weighted_sum(node_rows(tables.pointers, at), at.count, [&](int32_t slot) {
        if (at.slab == 0 && d_scores[slot] != 0)
            atomicAdd(bias_row(d_biases, at) + at.open[slot], d_scores[slot]);
        return term{four(d_scores[slot]), at.open[slot] * QUADS};
    });
    if (lane_number() < QUADS)
        glimpse_row(d_glimpses, index, at.slab)[lane_number()] = sum;
}

static void point_backward(wf_matrix d_glimpses, const wf_tables *gradient, const wf_tables *tables,
                           const wf_rollouts *rollouts, wf_matrix glimpses) {
    launch(point_backward_kernel, slab_threads(rollouts->count, glimpses), d_glimpses,
           gradient->biases, *tables, crowd(rollouts));
    gather(gradient->pointers, glimpses, nullptr, rollouts);
}
