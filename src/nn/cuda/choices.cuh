/* From scores to moves, and from moves to the scores' gradients. A warp takes one rollout, and each
 * lane keeps to its own slots unless the warp has met in between. */
#pragma once

#include "nn/cuda/runtime.cuh"

/* The slot of the greatest score; among equals, that of the lowest node. */
INLINE int32_t best_slot(const float *scores, node_list list, int32_t count) {
    float most = -INFINITY;
    FOR_LANES (slot, count)
        most = fmaxf(most, scores[slot]);
    most = warp_greatest(most);
    int32_t lowest = WF_MOST_NODES;
    FOR_LANES (slot, count)
        if (scores[slot] == most)
            lowest = WF_MIN(lowest, list.open[slot]);
    lowest = -warp_greatest(-lowest);
    return lowest < WF_MOST_NODES ? list.places[lowest] : 0;
}

static __global__ void choose_greedily_kernel(crowd all) {
    view rollouts(all);
    int32_t index = warp_number(), count = choices_of(rollouts, index);
    if (!count)
        return;
    const wf_walker *walker = &rollouts->walkers[index];
    float *scores = rollouts->scores + padded_row(rollouts, index);
    node_list list = list_of(rollouts, index);
    int32_t slot = best_slot(scores, list, count);
    for (int32_t rank = walker->step + 1 == walker->given ? walker->rank : 0; rank > 0; rank--) {
        if (lane_number() == slot % WARP)
            scores[slot] = -INFINITY;
        slot = best_slot(scores, list, count);
    }
    if (lane_number() == 0)
        next_move(rollouts, index)->node = list.open[slot];
}

/* With tanh x = 1 − 2 / (1 + exp 2x), a logit is a constant less 2 × clip times the fraction. This
 * takes the scores to minus that, in place, and gives weights whose greatest is 1. */
struct softmax {
    float *clipped;
    float steepness, greatest = -INFINITY, total = 0;

    METHOD softmax(const wf_rollouts *rollouts, int32_t index, int32_t count)
        : clipped(rollouts->scores + padded_row(rollouts, index)),
          steepness(2 * rollouts->clip / rollouts->temperature) {
        float gain = 2 * LOG2_E / rollouts->clip;
        FOR_LANES (slot, count) {
            clipped[slot] = -1 / (1 + exp2f(gain * clipped[slot]));
            greatest = fmaxf(greatest, clipped[slot]);
        }
        greatest = warp_greatest(greatest);
        FOR_LANES (slot, count)
            total += weight(slot, greatest);
        total = warp_sum(total);
        __syncwarp();
    }

    METHOD float weight(int32_t slot, float origin) const {
        return exp2f(LOG2_E * steepness * (clipped[slot] - origin));
    }
};

/* As on the CPU, the likeliest node comes first and the others follow in the order of the list. */
INLINE int32_t draw_slot(const softmax &policy, int32_t count, float drawn) {
    int32_t lane = lane_number(), best = count - 1;
    FOR_LANES (slot, count)
        if (policy.clipped[slot] == policy.greatest)
            best = WF_MIN(best, slot);
    best = -warp_greatest(-best);
    drawn -= 1;
    for (int32_t first = 0; drawn >= 0 && first < count; first += WARP) {
        bool candidate = first + lane < count && first + lane != best;
        float sum = candidate ? policy.weight(first + lane, policy.greatest) : 0;
        candidate &= sum > 0;
#pragma unroll
        for (int distance = 1; distance < WARP; distance *= 2) {
            float before = __shfl_up_sync(ALL_LANES, sum, distance);
            sum += lane >= distance ? before : 0;
        }
        if (unsigned reached = __ballot_sync(ALL_LANES, candidate && sum > drawn))
            return first + __ffs((int)reached) - 1;
        drawn -= __shfl_sync(ALL_LANES, sum, WARP - 1);
    }
    return best;
}

static __global__ void sample_kernel(crowd all) {
    view rollouts(all);
    int32_t index = warp_number(), count = choices_of(rollouts, index);
    if (!count)
        return;
    wf_random random = rollouts->walkers[index].random;
    softmax policy(rollouts, index, count);
    int32_t slot = draw_slot(policy, count, (float)wf_random_unit(&random) * policy.total);
    if (lane_number() > 0)
        return;
    rollouts->walkers[index].random = random;
    wf_move *next = next_move(rollouts, index);
    next->node = list_of(rollouts, index).open[slot];
    next->log_probability = logf(policy.weight(slot, policy.greatest) / policy.total);
    if (rollouts->corrections)
        next->correction = rollouts->corrections[padded_row(rollouts, index) + slot];
}

static void choose(const wf_rollouts *rollouts) {
    launch(rollouts->temperature == 0 ? choose_greedily_kernel : sample_kernel,
           (size_t)rollouts->count * WARP, crowd(rollouts));
}

/* The right moves are the trace's own or, at the depot, any of the `ends`. */
static __global__ void judge_kernel(crowd all) {
    view rollouts(all);
    int32_t index = warp_number(), count = choices_of(rollouts, index);
    if (!count)
        return;
    wf_walker *walker = &rollouts->walkers[index];
    wf_move *next = next_move(rollouts, index);
    const int32_t *open = list_of(rollouts, index).open;
    const bool *ends = walker->current == 0 ? rollouts->ends : nullptr;
    int32_t first_node = instance_of(rollouts, index) * all.instances.nodes, given = next->node;
    auto right = [&](int32_t slot) {
        return ends ? ends[first_node + open[slot]] : open[slot] == given;
    };
    softmax policy(rollouts, index, count);
    float best = -INFINITY, right_total = 0, factor = walker->weight / rollouts->temperature;
    FOR_LANES (slot, count)
        best = right(slot) ? fmaxf(best, policy.clipped[slot]) : best;
    best = warp_greatest(best);
    FOR_LANES (slot, count)
        right_total += right(slot) ? policy.weight(slot, best) : 0;
    right_total = warp_sum(right_total);
    FOR_LANES (slot, count) {
        float error = policy.weight(slot, policy.greatest) / policy.total;
        error = error > NEGLIGIBLE ? error : 0;
        if (right(slot))
            error -= policy.weight(slot, best) / right_total;
        float clipped = policy.clipped[slot];
        policy.clipped[slot] = factor * error * (-4 * clipped * (1 + clipped)); /* 1 − tanh² */
    }
    if (lane_number() > 0)
        return;
    next->log_probability =
        policy.steepness * (best - policy.greatest) + logf(right_total) - logf(policy.total);
    if (next->log_probability >= CERTAIN)
        walker->choices = 0;
}

static void judge(const wf_rollouts *rollouts) {
    launch(judge_kernel, (size_t)rollouts->count * WARP, crowd(rollouts));
}
