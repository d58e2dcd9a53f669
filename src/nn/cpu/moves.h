/* The routing environment, one rollout after another. */
#ifndef WF_NN_CPU_MOVES_H
#define WF_NN_CPU_MOVES_H

#include "nn/cpu/lanes.h"
#include "nn/moves.h"

static bool begin(const wf_rollouts *rollouts, bool *needs_scores) {
    int32_t nodes = rollouts->instances->nodes;
    bool unfinished = *needs_scores = false;
    for (int32_t index = 0; index < rollouts->count; index++) {
        node_list list = list_of(rollouts, index);
        for (int32_t node = 0; node < wf_padded(nodes); node++)
            list.open[node] = list.places[node] = WF_MIN(node, nodes - 1);
        begin_rollout(rollouts, index);
        unfinished |= !rollouts->walkers[index].finished;
        *needs_scores |= rollouts->walkers[index].choices > 0;
    }
    return unfinished;
}

static bool advance(const wf_rollouts *rollouts, bool *needs_scores) {
    bool unfinished = false, scored = false;
    for (int32_t index = 0; index < rollouts->count; index++) {
        const wf_walker *walker = &rollouts->walkers[index];
        if (walker->finished)
            continue;
        advance_rollout(rollouts, index);
        unfinished |= !walker->finished;
        scored |= walker->choices > 0;
    }
    *needs_scores = scored;
    return unfinished;
}

#endif
