#include "tour/start.h"

#include "tour/greedy.h"

enum { NOT_PRESENT = -1 };

/* Marks the place where a missing node fits best beside one of its neighbours. */
static void make_room(const wf_graph *graph, wf_initial initial, const int32_t *places,
                      const wf_neighbours *neighbours, int32_t node, bool *broken) {
    /* A directed stop is entered at this node and left at the next. */
    int32_t leaving = node + (graph->space == WF_SPACE_DIRECTED);
    wf_cost least = WF_NO_EDGE / 2;
    int32_t best = NOT_PRESENT;
    for (int32_t slot = 0; slot < neighbours->width; slot++) {
        int32_t place = places[wf_neighbours_of(neighbours, node)[slot]];
        for (int back = 0; place != NOT_PRESENT && back < 2; back++) {
            int32_t before = (place + initial.count - back) % initial.count;
            int32_t from = initial.nodes[before];
            int32_t to = initial.nodes[(before + 1) % initial.count];
            if (wf_is_fixed(graph, from, to))
                continue;
            wf_cost added = wf_edge_cost(graph, from, node) + wf_edge_cost(graph, leaving, to) -
                            wf_edge_cost(graph, from, to);
            if (added < least) {
                least = added;
                best = before;
            }
        }
    }
    if (best != NOT_PRESENT)
        broken[best] = true;
}

static bool keep_initial_edges(wf_paths *paths, wf_initial initial, const wf_neighbours *neighbours,
                               wf_arena *scratch) {
    const wf_graph *graph = paths->graph;
    int32_t *places = WF_NEW(scratch, int32_t, graph->count);
    bool *broken = WF_ZEROED(scratch, bool, initial.count);
    if (scratch->failed)
        return false;
    for (int32_t node = 0; node < graph->count; node++)
        places[node] = NOT_PRESENT;
    for (int32_t place = 0; place < initial.count; place++)
        places[initial.nodes[place]] = place;
    for (int32_t node = 0; node < graph->count; node++)
        if (places[node] == NOT_PRESENT && !wf_is_exit(graph, node))
            make_room(graph, initial, places, neighbours, node, broken);
    for (int32_t place = 0; place < initial.count; place++) {
        int32_t from = initial.nodes[place];
        int32_t to = initial.nodes[(place + 1) % initial.count];
        if (!broken[place] && wf_edge_cost(graph, from, to) < graph->forbidden)
            wf_join_paths(paths, from, to);
    }
    return true;
}

bool wf_start_tour(wf_job *job, wf_initial initial, const wf_neighbours *neighbours,
                   const wf_edges *edges, int32_t enough) {
    wf_arena *arena = job->arena;
    const wf_block *mark = arena->newest;
    wf_paths paths;
    bool done =
        wf_paths_create(&paths, job->graph, arena) &&
        (initial.count == 0 || keep_initial_edges(&paths, initial, neighbours, arena)) &&
        (edges ? wf_join_cheapest(&paths, edges, NULL, NULL, job->budget, arena)
               : wf_join_neighbours(&paths, job->graph, NULL, neighbours, job->budget, arena)) &&
        wf_join_nearest(&paths, enough, job->budget, job->team, arena);
    if (done)
        wf_close_paths(&paths, &job->best);
    wf_arena_release(arena, mark);
    return done;
}
