#include "tour/local_search.h"

enum { POLL_INTERVAL = 64 };

bool wf_local_search_create(wf_local_search *search, const wf_candidates *candidates,
                            wf_budget *budget, wf_arena *arena) {
    int32_t count = candidates->graph->count;
    *search = (wf_local_search){.candidates = candidates,
                                .budget = budget,
                                .savings = WF_NEW(arena, wf_savings, count),
                                .proven = WF_NEW(arena, wf_links, count),
                                .queue = WF_NEW(arena, int32_t, count),
                                .queued = WF_ZEROED(arena, bool, count)};
    search->k_opt = (wf_k_opt){.candidates = candidates, .savings = search->savings};
    return wf_patcher_create(&search->patcher, candidates->graph, &candidates->neighbours, arena) &&
           wf_editor_create(&search->editor, count, arena) &&
           wf_k_opt_create(&search->k_opt, arena);
}

static wf_cost price_link(const wf_local_search *search, int32_t node, int32_t other) {
    return wf_is_fixed(search->candidates->graph, node, other)
               ? -WF_NO_EDGE
               : wf_penalised_cost(search->candidates, node, other);
}

static void price_links(wf_local_search *search, int32_t node) {
    for (int side = 0; side < 2; side++)
        search->savings[node].of[side] =
            price_link(search, node, search->tour->links[node].to[side]);
}

void wf_search_tour(wf_local_search *search, wf_tour *tour, wf_reach reach) {
    search->tour = tour;
    search->k_opt.tour = tour;
    search->k_opt.reach = reach;
    memcpy(search->proven, tour->links, (size_t)tour->count * sizeof *tour->links);
    for (int32_t node = 0; node < tour->count; node++)
        price_links(search, node);
}

static void enqueue(wf_local_search *search, int32_t node) {
    if (search->queued[node])
        return;
    int32_t slot = search->queue_start + search->queue_size++;
    search->queue[slot - (slot >= search->tour->count ? search->tour->count : 0)] = node;
    search->queued[node] = true;
}

static int32_t dequeue(wf_local_search *search) {
    int32_t node = search->queue[search->queue_start];
    search->queue_start = wf_position_after(search->tour, search->queue_start);
    search->queue_size--;
    search->queued[node] = false;
    return node;
}

static wf_cost *saving_of(const wf_local_search *search, int32_t node, int32_t other) {
    return &search->savings[node].of[search->tour->links[node].to[0] != other];
}

void wf_keep_edit(wf_local_search *search, wf_cost gain) {
    wf_settle(&search->editor);
    search->tour->length -= gain;
    for (int32_t i = 0; i < search->editor.journal_size; i++) {
        wf_change change = search->editor.journal[i];
        if (wf_linked(&search->tour->links[change.node], change.new_link))
            *saving_of(search, change.node, change.new_link) =
                price_link(search, change.node, change.new_link);
        enqueue(search, change.node);
    }
}

bool wf_is_held(const wf_local_search *search, int32_t a, int32_t b) {
    return *saving_of(search, a, b) == -WF_NO_EDGE;
}

void wf_hold_edge(wf_local_search *search, int32_t a, int32_t b) {
    *saving_of(search, a, b) = *saving_of(search, b, a) = -WF_NO_EDGE;
}

void wf_release_node(wf_local_search *search, int32_t node) {
    price_links(search, node);
    enqueue(search, node);
}

static bool improve_edge(wf_local_search *search, int32_t node, int side) {
    wf_move move;
    if (!wf_find_move(&search->k_opt, node, side, &move))
        return false;
    wf_edit(&search->editor, search->tour);
    wf_exchange(&search->editor, move.nodes, move.size);
    if (move.splits)
        move.gain -= wf_patch(&search->patcher, &search->editor, move.gain);
    if (move.gain > 0)
        wf_keep_edit(search, move.gain);
    else
        wf_undo(&search->editor, 0);
    return move.gain > 0;
}

static void improve_node(wf_local_search *search, int32_t node) {
    for (int side = 0; side < 2; side++)
        if (search->savings[node].of[side] != -WF_NO_EDGE &&
            !wf_linked(&search->proven[node], search->tour->links[node].to[side]) &&
            improve_edge(search, node, side))
            return;
}

void wf_descend_from_queue(wf_local_search *search, wf_cost goal) {
    for (int64_t looked = 1; search->queue_size > 0 && search->tour->length > goal; looked++) {
        if (looked % POLL_INTERVAL == 0 && wf_budget_over(search->budget))
            break;
        improve_node(search, dequeue(search));
    }
    while (search->queue_size > 0)
        dequeue(search);
}

void wf_descend(wf_local_search *search, wf_cost goal, wf_random *random) {
    int32_t count = search->tour->count;
    search->queue_start = 0;
    search->queue_size = count;
    wf_random_permutation(random, search->queue, count);
    for (int32_t node = 0; node < count; node++) {
        search->queued[node] = true;
        search->proven[node] = (wf_links){{WF_NO_NODE, WF_NO_NODE}};
    }
    wf_descend_from_queue(search, goal);
}
