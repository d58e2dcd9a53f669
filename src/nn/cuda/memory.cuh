/* MEMENTO's memory. A warp reads one rollout's ring, with a lane for each entry. */
#pragma once

#include "nn/cuda/runtime.cuh"

constexpr int UNITS = WF_MEMORY_WIDTH;
static_assert(WF_FIELDS == UNITS, "the layers are taken to be of one width");

INLINE float gelu_gate(float x) {
    return 1 / (1 + expf(-x * (GELU_LINEAR + GELU_CUBIC * x * x)));
}

INLINE float gelu_slope(float x) {
    float gate = gelu_gate(x);
    return gate * (1 + x * (1 - gate) * (GELU_LINEAR + 3 * GELU_CUBIC * x * x));
}

/* A ring, with what standardises its fields. They are measured from the first entry, so that equal
 * entries give exactly 0. */
struct recollection {
    ptrdiff_t number;
    const float *ring;
    int32_t filled, fields;
    float room, budget_left, origins[WF_FIELDS], means[WF_FIELDS], scales[WF_FIELDS];

    METHOD recollection(const wf_rollouts *rollouts, const wf_memory &memory, int32_t index)
        : number(ring_number(rollouts, index % memory.owners, rollouts->walkers[index].current)),
          ring(ring_at(&memory, number)), filled(WF_MIN(memory.written[number], WF_RING)),
          fields(memory.fields), room(next_move(rollouts, index)->room),
          budget_left(memory.budget_left) {
        float share = 1 / (float)WF_MAX(filled, 1);
#pragma unroll
        for (int field = 1; field < WF_FIELDS; field++) {
            float sum = 0, square = 0;
            origins[field] = filled ? raw(field, 0) : 0;
            FOR_LANES (entry, filled) {
                float value = raw(field, entry) - origins[field];
                sum += value;
                square += value * value;
            }
            means[field] = warp_sum(sum) * share;
            float variance = warp_sum(square) * share - means[field] * means[field];
            scales[field] = 1 / (sqrtf(fmaxf(variance, 0)) + 1e-5F);
        }
    }

    METHOD float raw(int field, int32_t entry) const {
        float value = field < fields ? ring[field * WF_RING + entry] : room;
        return field == WF_FIELD_ROOM ? fabsf(value - room) : value;
    }

    METHOD int32_t action(int32_t entry) const {
        return (int32_t)ring[(int)WF_FIELD_ACTION * WF_RING + entry];
    }

    METHOD void describe(float *features, int32_t entry) const {
        features[0] = budget_left;
#pragma unroll
        for (int field = 1; field < WF_FIELDS; field++)
            features[field] = (raw(field, entry) - origins[field] - means[field]) * scales[field];
    }
};

/* One entry's way through the network. */
struct activations {
    float features[UNITS], first[UNITS], after_first[UNITS], second[UNITS], after_second[UNITS];
};

INLINE void apply_layer(float *before, float *after, const float *in, const float (*weights)[UNITS],
                        const float *biases) {
#pragma unroll
    for (int unit = 0; unit < UNITS; unit++) {
        float sum = biases[unit];
#pragma unroll
        for (int input = 0; input < UNITS; input++)
            sum += weights[input][unit] * in[input];
        before[unit] = sum;
        after[unit] = sum * gelu_gate(sum);
    }
}

INLINE float weigh_entry(activations &way, const wf_memory_network *network) {
    apply_layer(way.first, way.after_first, way.features, network->first, network->first_bias);
    apply_layer(way.second, way.after_second, way.after_first, network->second,
                network->second_bias);
    float sum = network->last_bias;
#pragma unroll
    for (int unit = 0; unit < UNITS; unit++)
        sum += network->last[unit] * way.after_second[unit];
    return sum;
}

/* The corrections are summed in the slots of all nodes, though only the feasible ones are  */
static __global__ void recall_kernel(crowd all, wf_memory memory) {
    __shared__ float all_weights[WARPS][WF_RING];
    view rollouts(all);
    int32_t index = warp_number(), nodes = all.instances.nodes;
    if (!choices_of(rollouts, index))
        return;
    recollection ring(rollouts, memory, index);
    float *weights = all_weights[threadIdx.x / WARP];
    float *corrections = rollouts->corrections + padded_row(rollouts, index);
    FOR_LANES (slot, nodes)
        corrections[slot] = 0;
    FOR_LANES (entry, ring.filled) {
        activations way;
        ring.describe(way.features, entry);
        weights[entry] = weigh_entry(way, memory.network);
    }
    __syncwarp();
    FOR_LANES (entry, ring.filled) {
        int32_t action = ring.action(entry), last = entry;
        float sum = 0;
        for (int32_t other = 0; other < ring.filled; other++)
            if (ring.action(other) == action)
                sum += weights[other], last = other;
        if (last == entry)
            corrections[list_of(rollouts, index).places[action]] = sum / (float)WF_RING;
    }
    __syncwarp();
    float *scores = rollouts->scores + padded_row(rollouts, index), most = -INFINITY, total = 0;
    FOR_LANES (slot, nodes) {
        scores[slot] += (float)WF_CORRECTION_GAIN * corrections[slot];
        most = fmaxf(most, corrections[slot]);
    }
    most = warp_greatest(most);
    FOR_LANES (slot, nodes)
        total += expf((corrections[slot] - most) / rollouts->temperature);
    total = warp_sum(total);
    if (lane_number() == 0)
        next_move(rollouts, index)->log_total = most / rollouts->temperature + logf(total);
}

static void recall(const wf_rollouts *rollouts, const wf_memory *memory) {
    launch(recall_kernel, (size_t)rollouts->count * WARP, crowd(rollouts), *memory);
}

/* What an entry gives to the gradient: each layer's inputs, and its outputs' gradients. The odd
 * size keeps the entries in different banks. */
struct lesson {
    float inputs[3][UNITS], d_outputs[2 * UNITS + 1];
};

INLINE void learn_entry(lesson &out, const activations &way, const wf_memory_network *network,
                        float d_weight) {
    float d_second[UNITS];
    out.d_outputs[2 * UNITS] = d_weight;
#pragma unroll
    for (int unit = 0; unit < UNITS; unit++) {
        out.inputs[0][unit] = way.features[unit];
        out.inputs[1][unit] = way.after_first[unit];
        out.inputs[2][unit] = way.after_second[unit];
        out.d_outputs[UNITS + unit] = d_second[unit] =
            d_weight * network->last[unit] * gelu_slope(way.second[unit]);
    }
#pragma unroll
    for (int unit = 0; unit < UNITS; unit++) {
        float sum = 0;
#pragma unroll
        for (int next = 0; next < UNITS; next++)
            sum += d_second[next] * network->second[unit][next];
        out.d_outputs[unit] = sum * gelu_slope(way.first[unit]);
    }
}

/* Each layer of the network is a row of weights for each input, and then a row of biases. */
static __global__ void recall_backward_kernel(float *gradient, crowd all, wf_memory memory) {
    constexpr int LAYER = (UNITS + 1) * UNITS, NUMBERS = sizeof(wf_memory_network) / sizeof(float);
    __shared__ lesson all_lessons[WARPS][WF_RING];
    view rollouts(all);
    int32_t index = warp_number(), count = choices_of(rollouts, index);
    if (!count)
        return;
    recollection ring(rollouts, memory, index);
    lesson *lessons = all_lessons[threadIdx.x / WARP];
    FOR_LANES (entry, ring.filled) {
        int32_t slot = list_of(rollouts, index).places[ring.action(entry)];
        float d_score = slot < count ? rollouts->scores[padded_row(rollouts, index) + slot] : 0;
        activations way;
        ring.describe(way.features, entry);
        weigh_entry(way, memory.network);
        learn_entry(lessons[entry], way, memory.network,
                    d_score * (float)WF_CORRECTION_GAIN / (float)WF_RING);
    }
    __syncwarp();
    FOR_LANES (number, NUMBERS) {
        int32_t layer = number / LAYER, outputs = layer < 2 ? UNITS : 1;
        int32_t input = number % LAYER / outputs, output = layer * UNITS + number % LAYER % outputs;
        float sum = 0;
        for (const lesson *one = lessons; one < lessons + ring.filled; one++)
            sum += (input < UNITS ? one->inputs[layer][input] : 1) * one->d_outputs[output];
        atomicAdd(gradient + number, sum);
    }
}

static void recall_backward(wf_memory_network *gradient, const wf_rollouts *rollouts,
                            const wf_memory *memory) {
    launch(recall_backward_kernel, (size_t)rollouts->count * WARP, (float *)gradient,
           crowd(rollouts), *memory);
}

static __global__ void remember_kernel(wf_memory memory, crowd all) {
    if (int32_t index = (int32_t)thread_number(); index < all.rollouts.count)
        remember_rollout(&memory, view(all), index);
}

static void remember(const wf_memory *memory, const wf_rollouts *rollouts) {
    launch(remember_kernel, rollouts->count, *memory, crowd(rollouts));
}
