#include "tour/candidates.h"

#include "graph/one_tree.h"

bool wf_candidates_create(wf_candidates *candidates, const wf_graph *graph, wf_cost *penalties,
                          wf_budget *budget, wf_team *team, wf_arena *arena) {
    *candidates = (wf_candidates){
        .graph = graph,
        .penalties = penalties ? penalties : WF_ZEROED(arena, wf_cost, graph->count),
        .rows = WF_NEW(arena, wf_candidate, (size_t)graph->count * WF_MAX_CANDIDATES)};
    wf_neighbourhood shape = {
        .nearest = graph->points ? 7 : 10, .all_round = true, .penalties = penalties};
    return !arena->failed &&
           wf_find_neighbours(graph, shape, budget, team, arena, &candidates->neighbours) &&
           wf_neighbour_edges(graph, &candidates->neighbours, 2 * graph->count + 1, arena,
                              &candidates->edges);
}

static void add_edge(wf_candidates *candidates, int32_t a, int32_t b) {
    const wf_graph *graph = candidates->graph;
    if (a != b && !wf_is_fixed(graph, a, b) && !wf_is_neighbour(&candidates->neighbours, a, b) &&
        !wf_is_neighbour(&candidates->neighbours, b, a))
        candidates->edges.items[candidates->edges.count++] =
            (wf_edge){a, b, wf_edge_cost(graph, a, b)};
}

void wf_candidates_add_tour(wf_candidates *candidates, const wf_tour *tour) {
    const wf_graph *graph = candidates->graph;
    int32_t hub = graph->space == WF_SPACE_DIRECTED ? WF_NO_NODE : graph->hub;
    for (int32_t node = 0; node < graph->count; node++) {
        int32_t next = wf_next_node(tour, node);
        if (node != hub && next != hub)
            add_edge(candidates, node, next);
        if (hub != WF_NO_NODE)
            add_edge(candidates, node, hub);
    }
}

/* Rows fill in order of alpha, and then of cost, and stay sorted by cost. */
static void offer(wf_candidates *candidates, uint8_t *sizes, int32_t node, wf_candidate candidate) {
    if (sizes[node] == candidates->width)
        return;
    wf_candidate *row = candidates->rows + (size_t)node * (size_t)candidates->width;
    int32_t slot = sizes[node]++;
    for (; slot > 0 && row[slot - 1].cost > candidate.cost; slot--)
        row[slot] = row[slot - 1];
    row[slot] = candidate;
}

bool wf_choose_candidates(wf_candidates *candidates, int32_t steps, int32_t width,
                          wf_budget *budget, wf_arena *scratch) {
    const wf_graph *graph = candidates->graph;
    const wf_edges *edges = &candidates->edges;
    wf_cost *penalties = candidates->penalties;
    if (steps > 0 && !wf_ascend(graph, edges, steps, budget, scratch, penalties))
        return false;

    const wf_block *mark = scratch->newest;
    float *alphas = WF_NEW(scratch, float, edges->count);
    wf_keyed *order = WF_NEW(scratch, wf_keyed, edges->count);
    wf_keyed *spare = WF_NEW(scratch, wf_keyed, edges->count);
    uint8_t *sizes = WF_ZEROED(scratch, uint8_t, graph->count);
    if (scratch->failed || !wf_alpha_nearness(graph, edges, penalties, scratch, alphas))
        return false;
    for (int32_t i = 0; i < edges->count; i++)
        order[i] = wf_float_key(alphas[i], i);
    wf_sort(order, spare, edges->count);

    candidates->width = width;
    for (int32_t node = 0; node < graph->count; node++)
        for (int32_t slot = 0; slot < width; slot++)
            candidates->rows[(size_t)node * (size_t)width + (size_t)slot] =
                (wf_candidate){WF_NO_EDGE, node};
    for (int32_t i = 0; i < edges->count; i++) {
        wf_edge edge = edges->items[wf_index_of(order[i])];
        wf_cost cost = edge.cost + penalties[edge.from] + penalties[edge.to];
        offer(candidates, sizes, edge.from, (wf_candidate){cost, edge.to});
        offer(candidates, sizes, edge.to, (wf_candidate){cost, edge.from});
    }
    wf_arena_release(scratch, mark);
    return true;
}
