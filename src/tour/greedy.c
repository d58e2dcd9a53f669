#include "tour/greedy.h"

enum { NEAREST_ENDS = 5 };

/* Random tours differ in how random they are: some are short, and some bring rare edges. */
#define LEAST_NOISE 0.3F
#define NOISE_RANGE 10.0F

static bool is_end(const wf_paths *paths, int32_t node) {
    return wf_linked(&paths->links[node], WF_NO_NODE);
}

bool wf_join_paths(wf_paths *paths, int32_t a, int32_t b) {
    if (!(is_end(paths, a) & is_end(paths, b) & (paths->far_ends[a] != b) & (a != b)))
        return false;
    wf_replace_link(&paths->links[a], WF_NO_NODE, b);
    wf_replace_link(&paths->links[b], WF_NO_NODE, a);
    int32_t far_a = paths->far_ends[a];
    int32_t far_b = paths->far_ends[b];
    paths->far_ends[far_a] = far_b;
    paths->far_ends[far_b] = far_a;
    paths->count--;
    return true;
}

bool wf_paths_create(wf_paths *paths, const wf_graph *graph, wf_arena *arena) {
    *paths = (wf_paths){.graph = graph,
                        .links = wf_links_create(arena, graph->count),
                        .far_ends = WF_NEW(arena, int32_t, graph->count),
                        .count = graph->count};
    if (arena->failed)
        return false;
    for (int32_t node = 0; node < graph->count; node++)
        paths->far_ends[node] = node;
    for (int32_t node = 0; graph->fixed && node < graph->count; node++)
        for (int side = 0; side < 2; side++)
            if (graph->fixed[node].to[side] > node)
                wf_join_paths(paths, node, graph->fixed[node].to[side]);
    return true;
}

bool wf_join_cheapest(wf_paths *paths, const wf_edges *edges, const wf_cost *penalties,
                      wf_random *random, wf_budget *budget, wf_arena *scratch) {
    if (wf_budget_over(budget))
        return true;
    const wf_block *mark = scratch->newest;
    wf_keyed *order = WF_NEW(scratch, wf_keyed, edges->count);
    wf_keyed *spare = WF_NEW(scratch, wf_keyed, edges->count);
    if (scratch->failed)
        return false;
    float noise = random ? LEAST_NOISE * powf(NOISE_RANGE, (float)wf_random_unit(random)) : 0;
    for (int32_t i = 0; i < edges->count; i++) {
        float share = random ? noise * (float)wf_random_unit(random) : 0;
        const wf_edge *edge = &edges->items[i];
        wf_cost penalty = penalties ? penalties[edge->from] + penalties[edge->to] : 0;
        order[i] = wf_float_key((float)edge->cost * (1 + share) + (float)penalty, i);
    }
    wf_sort(order, spare, edges->count);
    for (int32_t i = 0; i < edges->count && !wf_budget_over_at(budget, i); i++) {
        const wf_edge *edge = &edges->items[wf_index_of(order[i])];
        wf_join_paths(paths, edge->from, edge->to);
    }
    wf_arena_release(scratch, mark);
    return true;
}

bool wf_join_neighbours(wf_paths *paths, const wf_graph *part, const int32_t *nodes,
                        const wf_neighbours *neighbours, wf_budget *budget, wf_arena *scratch) {
    const wf_block *mark = scratch->newest;
    wf_edges edges;
    if (!wf_neighbour_edges(part, neighbours, 0, budget, scratch, &edges))
        return false;
    for (int32_t i = 0; nodes && i < edges.count; i++) {
        edges.items[i].from = nodes[edges.items[i].from];
        edges.items[i].to = nodes[edges.items[i].to];
    }
    bool done = wf_join_cheapest(paths, &edges, NULL, NULL, budget, scratch);
    wf_arena_release(scratch, mark);
    return done;
}

/* One round of the greedy rule on the graph of the paths' ends. */
static bool join_nearest_ends(wf_paths *paths, wf_budget *budget, wf_team *team,
                              wf_arena *scratch) {
    const wf_graph *graph = paths->graph;
    const wf_block *mark = scratch->newest;
    int32_t *ends = WF_NEW(scratch, int32_t, WF_MIN(graph->count, 2 * paths->count));
    if (!ends)
        return false;
    int32_t count = 0;
    for (int32_t node = 0; node < graph->count; node++)
        if (is_end(paths, node))
            ends[count++] = node;

    wf_graph loose;
    wf_neighbours neighbours;
    wf_neighbourhood shape = {.nearest = NEAREST_ENDS};
    bool done = wf_subgraph(graph, ends, count, scratch, &loose) &&
                wf_find_neighbours(&loose, shape, budget, team, scratch, &neighbours) &&
                wf_join_neighbours(paths, &loose, ends, &neighbours, budget, scratch);
    wf_arena_release(scratch, mark);
    return done;
}

bool wf_join_nearest(wf_paths *paths, int32_t enough, wf_budget *budget, wf_team *team,
                     wf_arena *scratch) {
    /* A hub is nobody's neighbour, so its path may be left over. */
    for (int32_t before = 0;
         paths->count > enough && paths->count != before && !wf_budget_over(budget);) {
        before = paths->count;
        if (!join_nearest_ends(paths, budget, team, scratch))
            return false;
    }
    return true;
}

bool wf_begins_path(const wf_paths *paths, int32_t node) {
    return is_end(paths, node) &&
           (paths->graph->space == WF_SPACE_DIRECTED ? !wf_is_exit(paths->graph, node)
                                                     : node <= paths->far_ends[node]);
}

/* Pairs ends as they come along the space-filling curve that numbers the nodes. Two wait at once
 * only where they belong to one path. */
static void join_along_curve(wf_paths *paths) {
    int32_t waiting[2];
    int32_t count = 0;
    for (int32_t node = 0; node < paths->graph->count; node++) {
        if (node == paths->graph->hub)
            continue;
        for (int32_t i = count - 1; i >= 0; i--)
            if (wf_join_paths(paths, node, waiting[i]) && !is_end(paths, waiting[i]))
                waiting[i] = waiting[--count];
        if (is_end(paths, node) && count < 2)
            waiting[count++] = node;
    }
}

void wf_close_paths(wf_paths *paths, wf_tour *tour) {
    const wf_graph *graph = paths->graph;
    if (graph->points)
        join_along_curve(paths);
    int32_t size = 0;
    for (int32_t start = 0; start < graph->count; start++) {
        if (!wf_begins_path(paths, start))
            continue;
        for (int32_t node = start, previous = WF_NO_NODE; node != WF_NO_NODE;) {
            int32_t next = wf_other_link(&paths->links[node], previous);
            previous = tour->order[size++] = node;
            node = next;
        }
    }
    wf_tour_follow_order(tour, graph);
}
