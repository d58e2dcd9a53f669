#include "policy/squad.h"

#include <math.h>

wf_squad wf_take_squad(wf_workspace *workspace, const wf_instances *instances, int32_t count) {
    size_t slots = (size_t)count * (size_t)wf_padded(instances->nodes);
    int32_t longest = wf_longest_path(instances);
    wf_squad squad = {.backend = workspace->backend,
                      .rollouts = {.instances = instances, .count = count, .longest = longest}};
    squad.rollouts.walkers = WF_TAKE(workspace, wf_walker, count);
    squad.rollouts.traces = WF_TAKE(workspace, wf_move, (size_t)count * (size_t)longest);
    squad.rollouts.open = WF_TAKE(workspace, int32_t, slots);
    squad.rollouts.places = WF_TAKE(workspace, int32_t, slots);
    squad.rollouts.scores = wf_take_zeroed(workspace, slots, sizeof(wf_real));
    squad.corrections = WF_TAKE(workspace, wf_real, slots);
    squad.walkers = WF_ZEROED(&workspace->host, wf_walker, count);
    squad.moves = WF_NEW(&workspace->host, wf_move, longest);
    return squad;
}

static wf_move *trace_of(const wf_squad *squad, int32_t index) {
    return squad->rollouts.traces + (size_t)index * (size_t)squad->rollouts.longest;
}

void wf_squad_follow(wf_squad *squad, int32_t index, const int16_t *path, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        squad->moves[i] = (wf_move){.node = path[i], .log_probability = -INFINITY};
    squad->backend->copy(trace_of(squad, index), squad->moves, (size_t)count * sizeof(wf_move));
    squad->walkers[index].given = count;
}

void wf_squad_start(wf_squad *squad, int32_t index, int32_t node) {
    int16_t from_depot[] = {0, (int16_t)node};
    int32_t count = 1 + wf_first_start(squad->rollouts.instances);
    wf_squad_follow(squad, index, from_depot + 2 - count, count);
}

int32_t wf_squad_read(wf_squad *squad, int32_t index, int16_t *path) {
    int32_t count = squad->walkers[index].step + 1;
    squad->backend->copy(squad->moves, trace_of(squad, index), (size_t)count * sizeof(wf_move));
    for (int32_t i = 0; path && i < count; i++)
        path[i] = (int16_t)squad->moves[i].node;
    return count;
}

wf_memory wf_take_memory(wf_workspace *workspace, const wf_squad *squad,
                         const wf_memory_network *network) {
    const wf_instances *instances = squad->rollouts.instances;
    size_t rings = (size_t)squad->rollouts.count * (size_t)instances->nodes;
    wf_memory memory = {.network = network,

                        .fields = instances->demands ? WF_FIELDS : WF_FIELDS - 1,
                        .budget_left = 1};
    memory.rings = WF_TAKE(workspace, wf_real, rings * memory.fields * WF_RING + WF_PADDING);
    memory.written = wf_take_zeroed(workspace, rings, sizeof *memory.written);
    return memory;
}

static size_t walker_bytes(const wf_squad *squad) {
    return (size_t)squad->rollouts.count * sizeof(wf_walker);
}

void wf_squad_remember(wf_squad *squad, const wf_memory *memory) {
    squad->backend->copy(squad->rollouts.walkers, squad->walkers, walker_bytes(squad));
    squad->backend->remember(memory, &squad->rollouts);
}

static void score(wf_squad *squad, wf_decoder *decoder, const wf_memory *memory) {
    decoder->encoding->policy.kind->score(decoder, &squad->rollouts);
    if (memory)
        squad->backend->recall(&squad->rollouts, memory);
}

static void learn(wf_squad *squad, wf_decoder *decoder, const wf_memory *memory,
                  wf_memory_network *d_memory) {
    squad->backend->judge(&squad->rollouts);
    if (d_memory)
        squad->backend->recall_backward(d_memory, &squad->rollouts, memory);
    if (decoder->encoding->learning != WF_LEARN_NOTHING)
        decoder->encoding->policy.kind->score_backward(decoder, &squad->rollouts);
}

static bool walk(wf_squad *squad, wf_decoder *decoder, double temperature, const wf_memory *memory,
                 wf_memory_network *d_memory, wf_budget *budget) {
    const wf_backend *backend = squad->backend;
    wf_rollouts *rollouts = &squad->rollouts;
    rollouts->clip = decoder->encoding->policy.clip;
    rollouts->temperature = (wf_real)temperature;
    rollouts->corrections = memory ? squad->corrections : NULL;
    backend->copy(rollouts->walkers, squad->walkers, walker_bytes(squad));
    bool needs_scores = false;
    for (bool going = backend->begin(rollouts, &needs_scores); going;
         going = backend->advance(rollouts, &needs_scores)) {
        if (!needs_scores)
            continue;
        if (budget && wf_budget_over(budget))
            return false;
        score(squad, decoder, memory);
        if (rollouts->replay)
            learn(squad, decoder, memory, d_memory);
        else
            backend->choose(rollouts);
    }
    if (!rollouts->replay)
        backend->copy(squad->walkers, rollouts->walkers, walker_bytes(squad));
    return true;
}

bool wf_roll_out(wf_squad *squad, wf_decoder *decoder, double temperature, const wf_memory *memory,
                 wf_budget *budget) {
    squad->rollouts.replay = false;
    return walk(squad, decoder, temperature, memory, NULL, budget);
}

bool wf_replay(wf_squad *squad, wf_decoder *decoder, double temperature, const wf_memory *memory,
               wf_memory_network *d_memory, wf_budget *budget) {
    squad->rollouts.replay = true;
    return walk(squad, decoder, temperature, memory, d_memory, budget);
}
