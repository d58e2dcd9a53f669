#include "tour/kick.h"

/* Milder kicks are mostly undone by the descent that follows. */
enum { MOST_CUTS = 20, NODES_PER_CUT = 8, NEIGHBOUR_STEPS = 14, MOST_TOUR_STEPS = 40 };
enum { EDGES_COMPARED = 6, FORCED_EDGES = 5, FORCED_CANDIDATES = 7 };

/* Some steps between neighbours, and then some along the tour. */
static int32_t roam(const wf_local_search *search, int32_t node, wf_random *random) {
    const wf_neighbours *neighbours = &search->candidates->neighbours;
    const wf_tour *tour = search->tour;
    for (int32_t step = 0; step < NEIGHBOUR_STEPS; step++)
        node = wf_neighbours_of(neighbours, node)[wf_random_below(random, neighbours->width)];
    int32_t position = tour->positions[node] + 1 + wf_random_below(random, MOST_TOUR_STEPS);
    return tour->order[position % tour->count];
}

/* Long edges decide the shape of a tour, and a random choice would seldom cut one. */
static int32_t longest_edge_ahead(const wf_local_search *search, int32_t node) {
    int32_t longest = node;
    wf_cost most = -1;
    for (int32_t step = 0; step < EDGES_COMPARED; step++) {
        int32_t next = wf_next_node(search->tour, node);
        wf_cost cost = wf_is_held(search, node, next)
                           ? -1
                           : wf_edge_cost(search->candidates->graph, node, next);
        longest = cost > most ? node : longest;
        most = WF_MAX(most, cost);
        node = next;
    }
    return longest;
}

/* Picks edges along a random walk, each by its first node, and sorts them into tour order. */
static int32_t choose_cuts(const wf_local_search *search, int32_t node, wf_random *random,
                           wf_keyed *cuts) {
    const wf_tour *tour = search->tour;
    int32_t wanted = WF_MIN(MOST_CUTS, 3 + tour->count / NODES_PER_CUT);
    int32_t count = 0;
    for (int32_t tries = 0; count < wanted && tries < 2 * wanted; tries++) {
        node = longest_edge_ahead(search, node);
        bool usable = !wf_is_held(search, node, wf_next_node(tour, node));
        for (int32_t i = 0; i < count; i++) {
            int32_t other = wf_index_of(cuts[i]);
            usable &= other != node && !wf_linked(&tour->links[other], node);
        }
        if (usable)
            cuts[count++] = wf_key((uint32_t)tour->positions[node], node);
        node = roam(search, node, random);
    }
    wf_keyed spare[MOST_CUTS];
    wf_sort(cuts, spare, count);
    return count;
}

/* Reverses the order of the pieces between the cuts, but no piece itself, so directed tours can
 * take it too. With four cuts this is the double bridge. */
static void bridge(wf_local_search *search, int32_t centre, wf_random *random) {
    const wf_graph *graph = search->candidates->graph;
    wf_keyed cuts[MOST_CUTS];
    int32_t count = choose_cuts(search, centre, random, cuts);
    if (count < 3)
        return;
    wf_cost gain = 0;
    wf_edit(&search->editor, search->tour);
    for (int32_t i = 0; i < count; i++) {
        int32_t tail = wf_index_of(cuts[i]);
        int32_t head = wf_next_node(search->tour, tail);
        int32_t other_tail = wf_index_of(cuts[(i + count - 2) % count]);
        int32_t other_head = wf_next_node(search->tour, other_tail);
        wf_relink(&search->editor, tail, head, other_head);
        wf_relink(&search->editor, other_head, other_tail, tail);
        gain += wf_edge_cost(graph, tail, head) - wf_edge_cost(graph, tail, other_head);
    }
    wf_keep_edit(search, gain);
    wf_descend_from_queue(search, -1);
}

/* Brings the edge from `a` to `b` into the tour by a reversal, and holds it there. */
static bool force_edge(wf_local_search *search, int32_t a, int32_t b, bool backward) {
    const wf_graph *graph = search->candidates->graph;
    const wf_tour *tour = search->tour;
    int32_t after_a = wf_next_node(tour, a);
    int32_t after_b = wf_next_node(tour, b);
    if (backward) {
        after_a = wf_other_link(&tour->links[a], after_a);
        after_b = wf_other_link(&tour->links[b], after_b);
    }
    if (a == b || wf_linked(&tour->links[a], b) || wf_is_held(search, a, after_a) ||
        wf_is_held(search, b, after_b))
        return false;
    wf_edit(&search->editor, search->tour);
    wf_exchange(&search->editor, (int32_t[]){a, after_a, after_b, b}, 4);
    wf_keep_edit(search, wf_edge_cost(graph, a, after_a) + wf_edge_cost(graph, b, after_b) -
                             wf_edge_cost(graph, a, b) - wf_edge_cost(graph, after_a, after_b));
    wf_hold_edge(search, a, b);
    return true;
}

/* Descends with a few likely edges held in the tour, and then without. This reaches optima that
 * every free descent is drawn away from. */
static void force(wf_local_search *search, int32_t node, wf_random *random) {
    int32_t held[2 * FORCED_EDGES];
    int32_t count = 0;
    for (int32_t tries = 0; count < 2 * FORCED_EDGES && tries < 4 * FORCED_EDGES; tries++) {
        const wf_candidate *row = wf_candidates_of(search->candidates, node);
        int32_t other = row[wf_random_below(random, FORCED_CANDIDATES)].node;
        if (force_edge(search, node, other, wf_random_below(random, 2))) {
            held[count++] = node;
            held[count++] = other;
        }
        node = roam(search, node, random);
    }
    wf_descend_from_queue(search, -1);
    for (int32_t i = 0; i < count; i++)
        wf_release_node(search, held[i]);
    wf_descend_from_queue(search, -1);
}

void wf_kick(wf_local_search *search, int32_t centre, wf_random *random) {
    const wf_graph *graph = search->candidates->graph;
    /* Forcing pays on small graphs, where bridges soon have nothing new to find. */
    double forcing = graph->space == WF_SPACE_DIRECTED ? 0 : 150.0 / (graph->count + 150);
    if (wf_random_unit(random) < forcing)
        force(search, centre, random);
    else
        bridge(search, centre, random);
}
