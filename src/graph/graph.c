#include "graph/graph.h"

#include "model/problem.h"

static wf_cost matrix_cost(const wf_graph *graph, int32_t from, int32_t to) {
    if (from == graph->stop_count || to == graph->stop_count)
        return 0;
    double entry = graph->matrix[(size_t)from * (size_t)graph->stop_count + (size_t)to];
    if (entry > graph->most)
        return graph->forbidden;
    if (graph->rounding != WF_ROUND_NONE)
        entry = wf_round(entry, graph->rounding);
    return wf_cost_of_distance(graph, entry - graph->least);
}

static inline wf_cost edge_cost(const wf_graph *graph, int32_t a, int32_t b) {
    if (graph->points) {
        if (a == graph->hub || b == graph->hub)
            return 0;
        return wf_cost_of_distance(
            graph, wf_point_distance(graph->space, &graph->points[a], &graph->points[b]));
    }
    int32_t from = graph->sites[a] >> 1;
    int32_t to = graph->sites[b] >> 1;
    if (graph->space == WF_SPACE_MATRIX)
        return matrix_cost(graph, from, to);
    bool leaving = wf_is_exit(graph, a);
    if ((leaving == wf_is_exit(graph, b)) | (from == to))
        return WF_NO_EDGE;
    return matrix_cost(graph, leaving ? from : to, leaving ? to : from);
}

wf_cost wf_any_edge_cost(const wf_graph *graph, int32_t a, int32_t b) {
    return edge_cost(graph, a, b);
}

void wf_edge_costs(const wf_graph *graph, int32_t node, const int32_t *others, int32_t count,
                   wf_cost *costs) {
    /* On a copy, the compiler knows that writing a cost changes nothing that it reads. */
    const wf_graph copy = *graph;
    for (int32_t i = 0; i < count; i++)
        costs[i] = edge_cost(&copy, node, others ? others[i] : i);
}

wf_links *wf_links_create(wf_arena *arena, int32_t count) {
    wf_links *links = WF_NEW(arena, wf_links, count);
    for (int32_t node = 0; links && node < count; node++)
        links[node] = (wf_links){{WF_NO_NODE, WF_NO_NODE}};
    return links;
}

bool wf_subgraph(const wf_graph *graph, const int32_t *nodes, int32_t count, wf_arena *arena,
                 wf_graph *out) {
    *out = *graph;
    out->count = count;
    out->fixed = NULL;
    out->hub = WF_NO_NODE;
    out->sites = WF_NEW(arena, int32_t, count);
    out->points = graph->points ? WF_NEW(arena, wf_point, count) : NULL;
    if (arena->failed)
        return false;
    for (int32_t i = 0; i < count; i++) {
        out->sites[i] = graph->sites[nodes[i]];
        if (out->points)
            out->points[i] = graph->points[nodes[i]];
        if (nodes[i] == graph->hub)
            out->hub = i;
    }
    return true;
}
