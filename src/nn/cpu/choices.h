/* From scores to moves, and from moves to the scores' gradients. */
#ifndef WF_NN_CPU_CHOICES_H
#define WF_NN_CPU_CHOICES_H

#include "nn/cpu/functions.h"
#include "nn/cpu/moves.h"

/* The slot of the greatest score; among equals, that of the lowest node. */
INLINE int32_t best_slot(const wf_real *scores, const int32_t *open, int32_t count) {
    lanes most = everywhere(-INFINITY);
    for (int32_t slot = 0; slot < count; slot += LANES)
        most = greater(leading(load(scores + slot), count - slot, -INFINITY), most);
    wf_real greatest = greatest_of(most);
    int32_t best = -1;
    for (int32_t first = 0; first < count; first += 64) {
        uint64_t equal = 0;
        for (int32_t slot = first; slot < WF_MIN(count, first + 64); slot += LANES)
            equal |= (uint64_t)lanes_equal(load(scores + slot), greatest) << (slot - first);
        if (count - first < 64)
            equal &= ((uint64_t)1 << (count - first)) - 1;
        for (; equal; equal &= equal - 1) {
            int32_t slot = first + __builtin_ctzll(equal);
            if (best < 0 || open[slot] < open[best])
                best = slot;
        }
    }
    return WF_MAX(best, 0);
}

/* With tanh x = 1 − 2 / (1 + exp 2x), a logit is a constant less 2 × clip times the fraction.
 * These two take scores to minus that, and then to weights whose greatest is 1. */
INLINE wf_real clip_scores(const wf_rollouts *rollouts, wf_real *scores, int32_t count) {
    lanes most = everywhere(-INFINITY);
    wf_real steepness = 2 * LOG2_E / rollouts->clip;
    for (int32_t slot = 0; slot < count; slot += LANES) {
        lanes power = steepness * load(scores + slot);
        lanes clipped = leading(-1 / (1 + power_of_two(power)), count - slot, -INFINITY);
        store(scores + slot, clipped);
        most = greater(clipped, most);
    }
    return greatest_of(most);
}

INLINE wf_real weigh_scores(const wf_rollouts *rollouts, wf_real *weights, const wf_real *clipped,
                            wf_real greatest, int32_t count) {
    lanes sums = {0};
    wf_real steepness = 2 * LOG2_E * rollouts->clip / rollouts->temperature;
    for (int32_t slot = 0; slot < count; slot += LANES) {
        lanes power = steepness * (load(clipped + slot) - greatest), some = power_of_two(power);
        store(weights + slot, some);
        sums += some;
    }
    return sum_of(sums);
}

/* The likeliest node is tried first, since a trained policy mostly takes it. */
INLINE int32_t draw_slot(wf_real *weights, int32_t count, wf_real drawn) {
    int32_t best = 0;
    for (int32_t slot = 0; slot < count; slot += LANES) {
        uint32_t ones = lanes_equal(load(weights + slot), 1);
        best = ones ? slot + __builtin_ctz(ones | 1U << 31) : best;
    }
    if (drawn < 1)
        return best;
    drawn -= 1;
    for (int32_t slot = 0; slot < count; slot++)
        if (slot != best && (drawn -= weights[slot]) < 0)
            return slot;
    return best;
}

static void choose_greedily(const wf_rollouts *rollouts) {
    for (int32_t index = 0; index < rollouts->count; index++) {
        const wf_walker *walker = &rollouts->walkers[index];
        if (!walker->choices)
            continue;
        wf_real *scores = rollouts->scores + padded_row(rollouts, index);
        const int32_t *open = list_of(rollouts, index).open;
        for (int32_t rank = walker->step + 1 == walker->given ? walker->rank : 0; rank > 0; rank--)
            scores[best_slot(scores, open, walker->choices)] = -INFINITY;
        next_move(rollouts, index)->node = open[best_slot(scores, open, walker->choices)];
    }
}

/* Each stage is a long chain, so a few rollouts go through it before any begins the next. */
enum { SAMPLED_TOGETHER = 16 };

static void sample_some(const wf_rollouts *rollouts, int32_t first, int32_t count) {
    wf_real greatest[SAMPLED_TOGETHER], totals[SAMPLED_TOGETHER], chances[SAMPLED_TOGETHER] = {0};
    wf_walker *walkers = rollouts->walkers + first;
    for (int32_t i = 0; i < count; i++)
        greatest[i] = clip_scores(rollouts, rollouts->scores + padded_row(rollouts, first + i),
                                  walkers[i].choices);
    for (int32_t i = 0; i < count; i++) {
        wf_real *scores = rollouts->scores + padded_row(rollouts, first + i);
        totals[i] = weigh_scores(rollouts, scores, scores, greatest[i], walkers[i].choices);
    }
    for (int32_t i = 0; i < count; i++) {
        if (!walkers[i].choices)
            continue;
        ptrdiff_t row = padded_row(rollouts, first + i);
        wf_real drawn = (wf_real)wf_random_unit(&walkers[i].random) * totals[i];
        int32_t slot = draw_slot(rollouts->scores + row, walkers[i].choices, drawn);
        wf_move *next = next_move(rollouts, first + i);
        next->node = rollouts->open[row + slot];
        chances[i] = rollouts->scores[row + slot] / totals[i];
        if (rollouts->corrections)
            next->correction = rollouts->corrections[row + slot];
    }
    for (int32_t i = 0; i < count; i += LANES)
        store(chances + i, logarithm(load(chances + i)));
    for (int32_t i = 0; i < count; i++)
        if (walkers[i].choices)
            next_move(rollouts, first + i)->log_probability = chances[i];
}

static void choose(const wf_rollouts *rollouts) {
    if (rollouts->temperature == 0) {
        choose_greedily(rollouts);
        return;
    }
    FLUSH_UNDERFLOW;
    for (int32_t first = 0; first < rollouts->count; first += SAMPLED_TOGETHER)
        sample_some(rollouts, first, WF_MIN(SAMPLED_TOGETHER, rollouts->count - first));
}

/* Takes the probabilities of the right moves, as shares of their sum, away from `errors`. Returns
 * the log of that sum, were the greatest of all weights 1. */
static wf_real subtract_targets(const wf_rollouts *rollouts, int32_t index, wf_real *errors,
                                const wf_real *clipped, wf_real greatest) {
    const wf_walker *walker = &rollouts->walkers[index];
    node_list list = list_of(rollouts, index);
    wf_real steepness = 2 * rollouts->clip / rollouts->temperature;
    if (!rollouts->ends || walker->current != 0) {
        int32_t slot = list.places[next_move(rollouts, index)->node];
        errors[slot] -= 1;
        return steepness * (clipped[slot] - greatest);
    }
    const bool *ends = rollouts->ends + instance_of(rollouts, index) * rollouts->instances->nodes;
    wf_real targets[WF_MOST_NODES], best = -INFINITY;
    for (int32_t slot = 0; slot < wf_padded(walker->choices); slot++) {
        targets[slot] = slot < walker->choices && ends[list.open[slot]] ? clipped[slot] : -INFINITY;
        best = WF_MAX(best, targets[slot]);
    }
    wf_real total = weigh_scores(rollouts, targets, targets, best, walker->choices);
    for (int32_t slot = 0; slot < walker->choices; slot++)
        errors[slot] -= targets[slot] / total;
    return steepness * (best - greatest) + scalar_logarithm(total);
}

static void judge(const wf_rollouts *rollouts) {
    FLUSH_UNDERFLOW;
    wf_real errors[WF_MOST_NODES];
    for (int32_t index = 0; index < rollouts->count; index++) {
        wf_walker *walker = &rollouts->walkers[index];
        int32_t count = walker->choices;
        if (!count)
            continue;
        wf_real *scores = rollouts->scores + padded_row(rollouts, index);
        wf_real greatest = clip_scores(rollouts, scores, count);
        wf_real total = weigh_scores(rollouts, errors, scores, greatest, count);
        for (int32_t slot = 0; slot < count; slot += LANES) {
            lanes probabilities = load(errors + slot) * (1 / total);
            store(errors + slot, pick(probabilities > NEGLIGIBLE, probabilities, everywhere(0)));
        }
        wf_move *next = next_move(rollouts, index);
        next->log_probability =
            subtract_targets(rollouts, index, errors, scores, greatest) - scalar_logarithm(total);
        /* 1 − tanh², from the clipped score. */
        for (int32_t slot = 0; slot < count; slot += LANES) {
            lanes clipped = load(scores + slot), slope = -4 * clipped * (1 + clipped);
            lanes d_scores = walker->weight / rollouts->temperature * load(errors + slot) * slope;
            store(scores + slot, leading(d_scores, count - slot, 0));
        }
        if (next->log_probability >= CERTAIN)
            walker->choices = 0;
    }
}

#endif
