/* The routing environment, with a thread for each rollout. */
#pragma once

#include "nn/cuda/multiply.cuh"

/* Idle steps cost less than asking the device again. */
constexpr int FEWEST_STEPS_UNASKED = 4;

static __global__ void follow_kernel(wf_rollouts rollouts, const int16_t *orders, int32_t count) {
    int32_t index = (int32_t)thread_number();
    for (int32_t i = 0; index < count && i < orders[index]; i++)
        trace_of(&rollouts, index)[i] = {.node = orders[(ptrdiff_t)(i + 1) * count + index],
                                         .log_probability = -INFINITY};
}

static void follow(const wf_rollouts *rollouts, const int16_t *orders, int32_t count) {
    launch(follow_kernel, count, *rollouts, orders, count);
}

static __global__ void list_kernel(wf_rollouts rollouts, int32_t nodes) {
    auto [index, slot] = own_cell(wf_padded(nodes));
    if (index < rollouts.count)
        rollouts.open[thread_number()] = rollouts.places[thread_number()] = WF_MIN(slot, nodes - 1);
}

static __global__ void begin_kernel(crowd all) {
    if (int32_t index = (int32_t)thread_number(); index < all.rollouts.count)
        begin_rollout(view(all), index);
}

/* A whole rollout takes a step for each node, and one with vehicles more. */
static bool begin(const wf_rollouts *rollouts, bool *needs_scores) {
    int32_t nodes = rollouts->instances->nodes;
    launch(list_kernel, (size_t)rollouts->count * wf_padded(nodes), *rollouts, nodes);
    launch(begin_kernel, rollouts->count, crowd(rollouts));
    *rollouts->sure_steps = nodes;
    return *needs_scores = true;
}

static __global__ void advance_kernel(crowd all) {
    int32_t index = (int32_t)thread_number();
    if (index < all.rollouts.count && !all.rollouts.walkers[index].finished)
        advance_rollout(view(all), index);
}

static __global__ void steps_left_kernel(int32_t *most, const wf_walker *walkers, int32_t count) {
    int32_t index = (int32_t)thread_number();
    int32_t own =
        warp_greatest(index < count && !walkers[index].finished ? walkers[index].unvisited : 0);
    if (lane_number() == 0)
        atomicMax(most, own);
}

/* Waits for the device to say how many steps are certain to follow. */
static int32_t steps_left(const wf_rollouts *rollouts) {
    temporary<int32_t> most(1);
    int32_t steps = 0;
    clear(most.items, sizeof steps);
    launch(steps_left_kernel, rollouts->count, most.items, rollouts->walkers, rollouts->count);
    copy(&steps, most.items, sizeof steps);
    return steps;
}

static bool advance(const wf_rollouts *rollouts, bool *needs_scores) {
    launch(advance_kernel, rollouts->count, crowd(rollouts));
    int32_t *sure = rollouts->sure_steps;
    if (--*sure == 0 && rollouts->instances->demands && (*sure = steps_left(rollouts)) > 0)
        *sure = WF_MAX(*sure, FEWEST_STEPS_UNASKED);
    return *needs_scores = *sure > 0;
}
