#include "policy/squad.h"

#include "base/sort.h"

#include <math.h>
#include <string.h>

/* Takes traces to and from a device in bulk, since each copy keeps the host waiting. */
struct wf_courier {
    int32_t room;                /* for rollouts */
    int16_t *orders, *delivered; /* as `follow` takes them: on the host, and on the device */
    int32_t deepest;             /* of the orders that wait */
    wf_move *traces;             /* on the host, once a second is read after a run */
    int32_t reads;
};

static void take_courier(wf_squad *squad, wf_workspace *workspace) {
    size_t count = (size_t)squad->rollouts.count, longest = (size_t)squad->rollouts.longest;
    wf_courier *courier = squad->courier = WF_ZEROED(&workspace->host, wf_courier, 1);
    if (!courier)
        return;
    courier->room = squad->rollouts.count;
    courier->orders = WF_NEW(&workspace->host, int16_t, count * (longest + 1));
    courier->delivered = WF_TAKE(workspace, int16_t, count * (longest + 1));
    courier->traces = WF_NEW(&workspace->host, wf_move, count * longest);
    squad->rollouts.sure_steps = WF_ZEROED(&workspace->host, int32_t, 1);
    if (courier->orders)
        memset(courier->orders, 0, count * sizeof *courier->orders);
}

static void place_order(wf_courier *courier, int32_t index, const int16_t *path, int32_t count) {
    courier->orders[index] = (int16_t)count;
    for (int32_t i = 0; i < count; i++)
        courier->orders[(size_t)(i + 1) * (size_t)courier->room + (size_t)index] = path[i];
    courier->deepest = WF_MAX(courier->deepest, count);
}

static void deliver_orders(wf_squad *squad) {
    wf_courier *courier = squad->courier;
    size_t row = (size_t)courier->room * sizeof *courier->orders;
    if (courier->deepest > 0) {
        squad->backend->copy(courier->delivered, courier->orders,
                             row * (size_t)(courier->deepest + 1));
        squad->backend->follow(&squad->rollouts, courier->delivered, courier->room);
        memset(courier->orders, 0, row);
    }
    courier->deepest = courier->reads = 0;
}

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
    if (squad.backend->batch_rollouts)
        take_courier(&squad, workspace);
    return squad;
}

static wf_move *trace_of(const wf_squad *squad, int32_t index) {
    return squad->rollouts.traces + (size_t)index * (size_t)squad->rollouts.longest;
}

void wf_squad_follow(wf_squad *squad, int32_t index, const int16_t *path, int32_t count) {
    squad->walkers[index].given = count;
    if (squad->courier) {
        place_order(squad->courier, index, path, count);
        return;
    }
    for (int32_t i = 0; i < count; i++)
        squad->moves[i] = (wf_move){.node = path[i], .log_probability = -INFINITY};
    squad->backend->copy(trace_of(squad, index), squad->moves, (size_t)count * sizeof(wf_move));
}

void wf_squad_start(wf_squad *squad, int32_t index, int32_t node) {
    int16_t from_depot[] = {0, (int16_t)node};
    int32_t count = 1 + wf_first_start(squad->rollouts.instances);
    wf_squad_follow(squad, index, from_depot + 2 - count, count);
}

int32_t wf_squad_read(wf_squad *squad, int32_t index, int16_t *path) {
    int32_t count = squad->walkers[index].step + 1;
    size_t longest = (size_t)squad->rollouts.longest, bytes = (size_t)count * sizeof(wf_move);
    wf_courier *courier = squad->courier;
    if (courier && ++courier->reads == 2)
        squad->backend->copy(courier->traces, squad->rollouts.traces,
                             (size_t)squad->rollouts.count * longest * sizeof(wf_move));
    if (courier && courier->reads >= 2)
        memcpy(squad->moves, courier->traces + (size_t)index * longest, bytes);
    else
        squad->backend->copy(squad->moves, trace_of(squad, index), bytes);
    for (int32_t i = 0; path && i < count; i++)
        path[i] = (int16_t)squad->moves[i].node;
    return count;
}

wf_memory wf_take_memory(wf_workspace *workspace, const wf_squad *squad,
                         const wf_memory_network *network) {
    const wf_instances *instances = squad->rollouts.instances;
    size_t rings = (size_t)squad->rollouts.count * (size_t)instances->nodes;
    wf_memory memory = {.network = network,
                        .owners = squad->rollouts.count,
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
    if (squad->courier)
        deliver_orders(squad);
    const wf_policy_kind *kind = decoder->encoding->policy.kind;
    bool needs_scores = false;
    int32_t step = 0;
    for (bool going = backend->begin(rollouts, &needs_scores); going;
         going = backend->advance(rollouts, &needs_scores), step++) {
        if (kind->follow)
            kind->follow(decoder, rollouts, step);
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
    else if (kind->unwind && step > 0)
        kind->unwind(decoder);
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
