/* The attention decoder's step. For a glimpse, a warp takes one rollout and one slab, and reads the
 * feasible nodes alone. The scores of all nodes are one product for each instance, on cuBLAS.
 * Here a row's slabs lie side by side, as a glimpse's do, so that packed rows make a matrix. */
#pragma once

#include "nn/cuda/attention.cuh"
#include "nn/cuda/multiply.cuh"

constexpr int QUADS = WF_SLAB_CHANNELS; /* in a slab; half a warp */

INLINE quad *slab_of(const float *packed, int32_t row, int32_t slab, int32_t slabs) {
    return (quad *)packed + ((ptrdiff_t)row * slabs + slab) * QUADS;
}

static __global__ void exchange_kernel(float *slabs, wf_matrix values, int32_t heads,
                                       bool packing) {
    auto [row, column] = own_cell(wf_slabs(values.columns, heads) * WF_SLAB);
    int32_t slab = column / WF_SLAB, width = values.columns / heads;
    if (row >= values.rows)
        return;
    int32_t group_slabs = wf_padded(width) / WF_SLAB_CHANNELS;
    int32_t head = slab / group_slabs * WF_SLAB_HEADS + column % WF_SLAB_HEADS;
    int32_t channel = slab % group_slabs * WF_SLAB_CHANNELS + column % WF_SLAB / WF_SLAB_HEADS;
    float *plain = wf_row(values, row) + head * width + channel;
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

/* This warp's rollout and slab, and their rows in the tables or in their gradients. */
struct standpoint {
    int32_t index, slab, slabs, group, count, nodes;
    int32_t first_node, current, context; /* numbered through the batch */
    const int32_t *open;

    METHOD quad *in(const float *packed, int32_t row) const {
        return slab_of(packed, row, slab, slabs);
    }
};

INLINE standpoint stand(const wf_tables &tables, const wf_rollouts *rollouts, int32_t slabs) {
    int32_t index = warp_number() / slabs, slab = warp_number() % slabs;
    const wf_walker *walker = &rollouts->walkers[index];
    const wf_attention &context = tables.context.attention;
    int32_t instance = instance_of(rollouts, index), nodes = rollouts->instances->nodes;
    int32_t contexts = tables.latents ? tables.latents : context.instances;
    int32_t share = tables.latents ? index / (rollouts->count / contexts) : instance;
    return {.index = index,
            .slab = slab,
            .slabs = slabs,
            .group = slab * wf_head_groups(context.heads) / slabs,
            .count = walker->choices,
            .nodes = nodes,
            .first_node = instance * nodes,
            .current = instance * nodes + walker->current,
            .context = walker->context + share * (context.queries.rows / contexts),
            .open = list_of(rollouts, index).open};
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
    const quad *one = table_row(tables.current, at.nodes, at.group, at.current);
    const quad *other = table_row(tables.context, at.nodes, at.group, at.context);
    bool exact = false;
    quad greatest = four(-INFINITY), total = {};

    METHOD quad scores(int32_t node) const {
        return {exact_score(tables, at, node, 0), exact_score(tables, at, node, 1),
                exact_score(tables, at, node, 2), exact_score(tables, at, node, 3)};
    }

    METHOD quad take(int32_t node) {
        quad weight = one[node] * other[node];
        if (exact) {
            quad below = scores(node) - greatest;
            weight = {expf(below.x), expf(below.y), expf(below.z), expf(below.w)};
        }
        total = total + weight;
        return weight;
    }

    /* Once each feasible node's weight has been taken: whether all must be taken again. If not,
     * `total` is theirs. */
    METHOD bool underflowed() {
        total = warp_sum(total);
        bool low = fminf(fminf(total.x, total.y), fminf(total.z, total.w)) <= LEAST_TOTAL;
        if (exact || !__ballot_sync(ALL_LANES, low))
            return false;
        FOR_LANES (slot, at.count) {
            quad some = scores(at.open[slot]);
            greatest = {fmaxf(greatest.x, some.x), fmaxf(greatest.y, some.y),
                        fmaxf(greatest.z, some.z), fmaxf(greatest.w, some.w)};
        }
        greatest = {warp_greatest(greatest.x), warp_greatest(greatest.y), warp_greatest(greatest.z),
                    warp_greatest(greatest.w)};
        total = {};
        return exact = true;
    }

    METHOD quad share() const {
        return {1 / total.x, 1 / total.y, 1 / total.z, 1 / total.w};
    }
};

static size_t slab_threads(int32_t rows, wf_matrix glimpses) {
    return (size_t)rows * (glimpses.columns / WF_SLAB) * WARP;
}

/* The bound keeps the rare exact scores from taking the registers that more warps could use. */
static __global__ __launch_bounds__(BLOCK, 8) void glimpse_kernel(wf_matrix out, wf_tables tables,
                                                                  crowd all) {
    view rollouts(all);
    int32_t slabs = out.columns / WF_SLAB, lane = lane_number();
    if (!choices_of(rollouts, warp_number() / slabs))
        return;
    standpoint at = stand(tables, rollouts, slabs);
    weigher weights = {tables, at};
    quad mean;
    do
        mean = weighted_sum(at.in(tables.values, at.first_node), at.count, [&](int32_t slot) {
            return term{weights.take(at.open[slot]), at.open[slot] * slabs * QUADS};
        });
    while (weights.underflowed());
    if (lane >= QUADS)
        return;
    mean = mean * weights.share();
    if (tables.current.shortcuts)
        mean = mean + at.in(tables.current.shortcuts, at.current)[lane];
    if (tables.context.shortcuts)
        mean = mean + at.in(tables.context.shortcuts, at.context)[lane];
    at.in(out.values, at.index)[lane] = mean;
}

static void glimpse(wf_matrix out, const wf_tables *tables, const wf_rollouts *rollouts) {
    launch(glimpse_kernel, slab_threads(rollouts->count, out), out, *tables, crowd(rollouts));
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
        const quad *value = values + at.open[slot] * at.slabs * QUADS + member;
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

/* Also leaves each warp's weights in a row of `weights`, by node. */
static __global__ void glimpse_backward_kernel(wf_tables gradient, quad *weights, quad *d_weights,
                                               wf_tables tables, crowd all, wf_matrix d_out) {
    view rollouts(all);
    int32_t slabs = d_out.columns / WF_SLAB, lane = lane_number();
    if (warp_number() / slabs >= rollouts->count)
        return;
    standpoint at = stand(tables, rollouts, slabs);
    weights += padded_row(rollouts, warp_number());
    d_weights += padded_row(rollouts, warp_number());
    FOR_LANES (node, at.nodes)
        weights[node] = {};
    if (!at.count)
        return;
    const quad *d_mean = at.in(d_out.values, at.index);
    match_values(d_weights, d_mean, at.in(tables.values, at.first_node), at);
    weigher weighing = {tables, at};
    quad expected;
    do {
        expected = {};
        FOR_LANES (slot, at.count)
            expected = expected + weighing.take(at.open[slot]) * d_weights[slot];
    } while (weighing.underflowed());
    quad share = weighing.share();
    expected = warp_sum(expected) * share;
    quad *d_current = table_row(gradient.current, at.nodes, at.group, at.current);
    quad *d_context = table_row(gradient.context, at.nodes, at.group, at.context);
    FOR_LANES (slot, at.count) {
        int32_t node = at.open[slot];
        quad weight = weights[node] = weighing.take(node) * share;
        add_atomically(d_current + node, weight * (d_weights[slot] - expected));
        add_atomically(d_context + node, weight * (d_weights[slot] - expected));
    }
    if (lane < QUADS && tables.current.shortcuts)
        add_atomically(at.in(gradient.current.shortcuts, at.current) + lane, d_mean[lane]);
    if (lane < QUADS && tables.context.shortcuts)
        add_atomically(at.in(gradient.context.shortcuts, at.context) + lane, d_mean[lane]);
}

/* A warp gathers the gradient of one node's slab from its instance's rollouts, where scattering it
 * would take an atomic addition for every channel. */
static __global__ void gather_kernel(float *d_values, wf_matrix d_out, const quad *weights,
                                     crowd all) {
    view rollouts(all);
    int32_t slabs = d_out.columns / WF_SLAB, slab = warp_number() % slabs,
            row = warp_number() / slabs;
    int32_t nodes = all.instances.nodes, each = rollouts->count / all.instances.count,
            first = row / nodes * each;
    if (row >= all.instances.count * nodes)
        return;
    quad sum = weighted_sum(slab_of(d_out.values, first, slab, slabs), each, [&](int32_t i) {
        return term{weights[padded_row(rollouts, (first + i) * slabs + slab) + row % nodes],
                    i * slabs * QUADS};
    });
    if (quad *own = slab_of(d_values, row, slab, slabs) + lane_number(); lane_number() < QUADS)
        *own = *own + sum;
}

static void glimpse_backward(const wf_tables *gradient, const wf_tables *tables,
                             const wf_rollouts *rollouts, wf_matrix d_out) {
    size_t threads = slab_threads(rollouts->count, d_out);
    size_t slots = threads / WARP * wf_padded(rollouts->instances->nodes);
    temporary<quad> weights(2 * slots);
    launch(glimpse_backward_kernel, threads, *gradient, weights.items, weights.items + slots,
           *tables, crowd(rollouts), d_out);
    launch(gather_kernel, slab_threads(tables->current.attention.keys.rows, d_out),
           gradient->values, d_out, weights.items, crowd(rollouts));
}

INLINE float *bias_row(wf_matrix biases, const wf_rollouts *rollouts, int32_t index) {
    int32_t instance = instance_of(rollouts, index), nodes = rollouts->instances->nodes;
    bool each_node = biases.rows == rollouts->instances->count * nodes;
    return wf_row(biases,
                  each_node ? instance * nodes + rollouts->walkers[index].current : instance);
}

/* The first instance's share of each operand of the scores' product. Rows of `scores` are padded.
 */
struct pointing {
    int32_t instances;
    temporary<float> room;
    wf_matrix scores, glimpses, pointers;

    pointing(const wf_rollouts *rollouts, const wf_tables *tables, wf_matrix all_glimpses)
        : instances(rollouts->instances->count),
          room((size_t)rollouts->count * tables->biases.columns), scores{room.items,
                                                                         rollouts->count /
                                                                             instances,
                                                                         rollouts->instances->nodes,
                                                                         tables->biases.columns, 1},
          glimpses(wf_rows(all_glimpses, 0, scores.rows)),
          pointers(wf_matrix_of(tables->pointers, scores.columns, glimpses.columns)) {
    }
};

static __global__ void list_scores_kernel(crowd all, const float *products, wf_matrix biases) {
    view rollouts(all);
    auto [index, slot] = own_cell(biases.columns);
    if (slot >= choices_of(rollouts, index))
        return;
    int32_t node = rollouts->open[thread_number()];
    rollouts->scores[thread_number()] =
        products[padded_row(rollouts, index) + node] + bias_row(biases, rollouts, index)[node];
}

template <cublasComputeType_t precision>
static void point(const wf_rollouts *rollouts, const wf_tables *tables, wf_matrix glimpses) {
    pointing first(rollouts, tables, glimpses);
    multiply_instances(first.scores, first.glimpses, wf_transposed(first.pointers), first.instances,
                       0, precision);
    launch(list_scores_kernel, (size_t)rollouts->count * tables->biases.columns, crowd(rollouts),
           first.room.items, tables->biases);
}

static __global__ void spread_gradients_kernel(float *d_products, wf_matrix d_biases, crowd all) {
    view rollouts(all);
    auto [index, node] = own_cell(d_biases.columns);
    if (index >= rollouts->count || node >= all.instances.nodes)
        return;
    int32_t slot = rollouts->places[thread_number()];
    float d_score = slot < choices_of(rollouts, index)
                        ? rollouts->scores[padded_row(rollouts, index) + slot]
                        : 0;
    d_products[thread_number()] = d_score;
    if (d_score != 0)
        atomicAdd(bias_row(d_biases, rollouts, index) + node, d_score);
}

template <cublasComputeType_t precision>
static void point_backward(wf_matrix d_glimpses, const wf_tables *gradient, const wf_tables *tables,
                           const wf_rollouts *rollouts, wf_matrix glimpses) {
    pointing first(rollouts, tables, glimpses);
    launch(spread_gradients_kernel, (size_t)rollouts->count * tables->biases.columns,
           first.room.items, gradient->biases, crowd(rollouts));
    multiply_instances(wf_rows(d_glimpses, 0, first.scores.rows), first.scores, first.pointers,
                       first.instances, 0, precision);
    wf_matrix d_pointers = wf_matrix_of(gradient->pointers, first.pointers.rows, glimpses.columns);
    multiply_instances(d_pointers, wf_transposed(first.scores), first.glimpses, first.instances, 1,
                       precision);
}
