#include "tour/local_search.h"

enum { POLL_INTERVAL = 64, MAX_KICK_CUTS = 32 };

/* Milder kicks are mostly undone by the descent that follows. */
enum { KICK_CUTS = 20, NEIGHBOUR_STEPS = 14, MOST_TOUR_STEPS = 64 };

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

void wf_search_tour(wf_local_search *search, wf_tour *tour, wf_reach reach) {
    search->tour = tour;
    search->k_opt.tour = tour;
    search->k_opt.reach = reach;
    memcpy(search->proven, tour->links, (size_t)tour->count * sizeof *tour->links);
    for (int32_t node = 0; node < tour->count; node++)
        for (int side = 0; side < 2; side++)
            search->savings[node].of[side] = price_link(search, node, tour->links[node].to[side]);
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

/* Settles the edit, and has its nodes looked at again. */
static void keep_changes(wf_local_search *search) {
    wf_settle(&search->editor);
    for (int32_t i = 0; i < search->editor.journal_size; i++) {
        wf_change change = search->editor.journal[i];
        const wf_links *links = &search->tour->links[change.node];
        int side = links->to[0] != change.new_link;
        search->savings[change.node].of[side] = price_link(search, change.node, links->to[side]);
        enqueue(search, change.node);
    }
}

static void improve_node(wf_local_search *search, int32_t node) {
    for (int side = 0; side < 2; side++) {
        wf_move move;
        if (search->savings[node].of[side] == -WF_NO_EDGE ||
            wf_linked(&search->proven[node], search->tour->links[node].to[side]) ||
            !wf_find_move(&search->k_opt, node, side, &move))
            continue;
        wf_edit(&search->editor, search->tour);
        wf_exchange(&search->editor, move.nodes, move.size);
        if (move.splits) {
            move.gain -= wf_patch(&search->patcher, &search->editor, move.gain);
            if (move.gain <= 0) {
                wf_undo(&search->editor, 0);
                continue;
            }
        }
        search->tour->length -= move.gain;
        keep_changes(search);
        return;
    }
}

static void work_off_queue(wf_local_search *search, wf_cost goal) {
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
    work_off_queue(search, goal);
}

/* Some steps between neighbours, and then some along the tour. */
static int32_t roam(const wf_local_search *search, int32_t node, wf_random *random) {
    const wf_neighbours *neighbours = &search->candidates->neighbours;
    const wf_tour *tour = search->tour;
    for (int32_t step = 0; step < NEIGHBOUR_STEPS; step++)
        node = wf_neighbours_of(neighbours, node)[wf_random_below(random, neighbours->width)];
    int32_t position = tour->positions[node] + 1 + wf_random_below(random, MOST_TOUR_STEPS);
    return tour->order[position % tour->count];
}

/* Picks edges along a random walk, each by its first node, and sorts them into tour order. */
static int32_t choose_cuts(const wf_local_search *search, int32_t centre, wf_random *random,
                           wf_keyed *cuts) {
    const wf_tour *tour = search->tour;
    const wf_graph *graph = search->candidates->graph;
    int32_t wanted = WF_MIN(KICK_CUTS, 3 + tour->count / 8);
    int32_t count = 0;
    for (int32_t tries = 0; count < wanted && tries < 2 * wanted; tries++) {
        int32_t node = centre;
        if (wf_is_fixed(graph, node, wf_next_node(tour, node)))
            node = wf_next_node(tour, node);
        bool usable = !wf_is_fixed(graph, node, wf_next_node(tour, node));
        for (int32_t i = 0; i < count; i++) {
            int32_t other = wf_index_of(cuts[i]);
            usable &= other != node && !wf_linked(&tour->links[other], node);
        }
        if (usable)
            cuts[count++] = wf_key((uint32_t)tour->positions[node], node);
        centre = roam(search, centre, random);
    }
    wf_sort(cuts, NULL, count);
    return count;
}

/* Reverses the order of the pieces between the cuts, but no piece itself, so directed tours can
 * take it too. With four cuts this is the double bridge. */
void wf_kick(wf_local_search *search, int32_t centre, wf_random *random) {
    wf_tour *tour = search->tour;
    const wf_graph *graph = search->candidates->graph;
    wf_keyed cuts[MAX_KICK_CUTS];
    int32_t count = choose_cuts(search, centre, random, cuts);
    if (count < 3)
        return;
    int32_t heads[MAX_KICK_CUTS];
    for (int32_t i = 0; i < count; i++)
        heads[i] = wf_next_node(tour, wf_index_of(cuts[i]));
    wf_edit(&search->editor, tour);
    for (int32_t i = 0; i < count; i++) {
        int32_t tail = wf_index_of(cuts[i]);
        int32_t taken = (i + count - 2) % count;
        wf_relink(&search->editor, tail, heads[i], heads[taken]);
        wf_relink(&search->editor, heads[taken], wf_index_of(cuts[taken]), tail);
        tour->length +=
            wf_edge_cost(graph, tail, heads[taken]) - wf_edge_cost(graph, tail, heads[i]);
    }
    keep_changes(search);
    work_off_queue(search, -1);
}
