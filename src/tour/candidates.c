#include "tour/candidates.h"

#include "graph/alpha.h"
#include "graph/ascent.h"

static void add_edge(wf_candidates *candidates, int32_t a, int32_t b) {
    if (!wf_is_fixed(candidates->graph, a, b))
        candidates->edges.items[candidates->edges.count++] =
            (wf_edge){a, b, wf_edge_cost(candidates->graph, a, b)};
}

bool wf_candidates_create(wf_candidates *candidates, const wf_graph *graph, wf_neighbourhood shape,
                          wf_budget *budget, wf_team *team, wf_arena *arena) {
    *candidates =
        (wf_candidates){.graph = graph,
                        .penalties = WF_ZEROED(arena, wf_cost, graph->count),
                        .rows = WF_NEW(arena, wf_candidate, (size_t)graph->count * WF_ROW_SIZE)};
    /* There is room for the hub's edges, and for two whole tours. */
    if (arena->failed ||
        !wf_find_neighbours(graph, shape, budget, team, arena, &candidates->neighbours) ||
        !wf_neighbour_edges(graph, &candidates->neighbours, 3 * graph->count, budget, arena,
                            &candidates->edges))
        return false;
    if (shape.penalties)
        memcpy(candidates->penalties, shape.penalties, (size_t)graph->count * sizeof(wf_cost));
    int32_t hub = wf_undirected_hub(graph);
    for (int32_t node = 0; hub != WF_NO_NODE && node < graph->count; node++)
        if (node != hub)
            add_edge(candidates, node, hub);
    candidates->first_from_tours = candidates->edges.count;
    return true;
}

bool wf_candidates_add_tour(wf_candidates *candidates, const wf_tour *tour, wf_arena *scratch) {
    const wf_graph *graph = candidates->graph;
    const wf_edges *edges = &candidates->edges;
    const wf_block *mark = scratch->newest;
    bool *known = WF_ZEROED(scratch, bool, graph->count); /* the edge to the next node */
    if (!known)
        return false;
    for (int32_t i = candidates->first_from_tours; i < edges->count; i++) {
        wf_edge edge = edges->items[i];
        known[edge.from] |= wf_next_node(tour, edge.from) == edge.to;
        known[edge.to] |= wf_next_node(tour, edge.to) == edge.from;
    }
    int32_t hub = wf_undirected_hub(graph);
    int32_t end = candidates->first_from_tours + 2 * graph->count;
    for (int32_t node = 0; node < graph->count && edges->count < end; node++) {
        int32_t next = wf_next_node(tour, node);
        if (!known[node] && node != hub && next != hub &&
            !wf_is_neighbour(&candidates->neighbours, node, next) &&
            !wf_is_neighbour(&candidates->neighbours, next, node))
            add_edge(candidates, node, next);
    }
    wf_arena_release(scratch, mark);
    return true;
}

/* Rows fill in order of alpha, and stay sorted by cost. */
static void offer(wf_candidate *row, uint8_t *size, int32_t width, wf_candidate candidate) {
    if (*size == width)
        return;
    int32_t slot = (*size)++;
    for (; slot > 0 && row[slot - 1].cost > candidate.cost; slot--)
        row[slot] = row[slot - 1];
    row[slot] = candidate;
}

bool wf_choose_candidates(wf_candidates *candidates, int32_t steps, int32_t width,
                          wf_budget *budget, wf_arena *scratch) {
    const wf_graph *graph = candidates->graph;
    const wf_edges *edges = &candidates->edges;
    wf_cost *penalties = candidates->penalties;
    if (!wf_ascend(graph, edges, steps, budget, scratch, penalties))
        return false;
    if (wf_budget_over(budget))
        return true;

    const wf_block *mark = scratch->newest;
    wf_keyed *order = WF_NEW(scratch, wf_keyed, edges->count);
    uint8_t *sizes = WF_ZEROED(scratch, uint8_t, graph->count);
    if (scratch->failed || !wf_order_by_alpha(graph, edges, penalties, scratch, order))
        return false;
    for (int32_t node = 0; node < graph->count; node++)
        for (int32_t slot = 0; slot < WF_ROW_SIZE; slot++)
            wf_candidates_of(candidates, node)[slot] = (wf_candidate){WF_NO_EDGE, node};
    for (int32_t i = 0; i < edges->count; i++) {
        wf_edge edge = edges->items[wf_index_of(order[i])];
        wf_cost cost = wf_edge_weight(&edge, penalties);
        offer(wf_candidates_of(candidates, edge.from), &sizes[edge.from], width,
              (wf_candidate){cost, edge.to});
        offer(wf_candidates_of(candidates, edge.to), &sizes[edge.to], width,
              (wf_candidate){cost, edge.from});
    }
    wf_arena_release(scratch, mark);
    return true;
}
