/* Where MEMENTO's entries lie, and how a rollout writes them. Every back end compiles this, after
 * it has defined INLINE and scalar_logarithm. */
#ifndef WF_NN_RINGS_H
#define WF_NN_RINGS_H

#include "nn/moves.h"

/* GELU in its tanh form is x times the logistic function of x × (LINEAR + CUBIC × x²). */
#define GELU_LINEAR ((wf_real)(2 * M_2_SQRTPI * M_SQRT1_2))
#define GELU_CUBIC ((wf_real)0.044715 * GELU_LINEAR)

INLINE ptrdiff_t ring_number(const wf_rollouts *rollouts, int32_t index, int32_t node) {
    return (ptrdiff_t)index * rollouts->instances->nodes + node;
}

INLINE wf_real *ring_at(const wf_memory *memory, ptrdiff_t number) {
    return memory->rings + number * memory->fields * WF_RING;
}

INLINE void remember_rollout(const wf_memory *memory, const wf_rollouts *rollouts, int32_t index) {
    const wf_walker *walker = &rollouts->walkers[index];
    const wf_move *trace = trace_of(rollouts, index);
    bool vehicles = rollouts->instances->demands, left_depot = false;
    int32_t nodes = rollouts->instances->nodes, horizon = vehicles ? 2 * (nodes - 1) : nodes;
    wf_real uniform = scalar_logarithm((wf_real)nodes);
    double total = 0;
    for (int32_t step = 1; step <= walker->step; step++)
        total += trace[step].log_probability;
    double tail = total;
    for (int32_t step = vehicles ? 2 : 1; step <= walker->step; step++) {
        const wf_move *move = &trace[step];
        tail -= move->log_probability;
        if (vehicles && move[-1].node == 0 && left_depot)
            continue;
        left_depot |= move[-1].node == 0;
        wf_real entry[WF_FIELDS];
        entry[WF_FIELD_ACTION] = (wf_real)move->node;
        entry[WF_FIELD_LOG_PROBABILITY] = move->log_probability;
        entry[WF_FIELD_RETURN] = (wf_real)-walker->length;
        entry[WF_FIELD_AGE] = memory->budget_left;
        entry[WF_FIELD_MEMORY] = isnan(move->log_total)
                                     ? -uniform
                                     : move->correction / rollouts->temperature - move->log_total;
        entry[WF_FIELD_TRAJECTORY] = (wf_real)(total - move->log_probability);
        entry[WF_FIELD_TAIL] = (wf_real)(tail / (horizon - step + 1));
        entry[WF_FIELD_ROOM] = move->room;
        ptrdiff_t number = ring_number(rollouts, index, move[-1].node);
        int32_t written = memory->written[number];
        wf_real *slot = ring_at(memory, number) + written % WF_RING;
        memory->written[number] = written + 1 < 2 * WF_RING ? written + 1 : WF_RING;
        for (int32_t field = 0; field < memory->fields; field++)
            slot[field * WF_RING] = entry[field];
    }
}

#endif
