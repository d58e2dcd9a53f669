/* The public calls for spanning trees and perfect matchings. */
#include "solve/trees.h"

#include <inttypes.h>

#include "base/status.h"
#include "base/union_find.h"
#include "graph/kruskal.h"
#include "graph/matching.h"
#include "graph/matching_stops.h"
#include "graph/spanning_tree.h"
#include "model/plan.h"
#include "model/triangles.h"

/* Duals are sums of many costs. Where one is above this, all are scaled by a power of two. */
#define LARGE_COST 0x1p960
#define LARGE_COST_SCALE 0x1p-64

bool wf_span_reduction(const wf_reduction *reduction, wf_budget *budget, wf_team *team,
                       wf_arena *arena, wf_edges *out) {
    const wf_graph *graph = &reduction->graph;
    out->items = WF_NEW(arena, wf_edge, 2 * graph->count);
    const wf_block *mark = arena->newest;
    wf_spanning task = {graph, graph->points ? wf_kd_tree_create(graph, budget, team, arena) : NULL,
                        NULL, WF_NO_NODE};
    bool fits = !arena->failed && wf_minimum_spanning_tree(&task, budget, arena, out);
    wf_arena_release(arena, mark);
    return fits;
}

void wf_list_tree_links(const wf_reduction *reduction, const wf_edges *tree, wf_link *links) {
    for (int32_t i = 0; i < tree->count; i++)
        *links++ = wf_link_of_edge(reduction, tree->items[i]);
    for (int32_t stop = 0; reduction->twins && stop < reduction->problem->count; stop++) {
        int32_t twin = reduction->twins[stop];
        if (twin != WF_NO_STOP)
            *links++ = (wf_link){stop, twin, wf_problem_cost(reduction->problem, stop, twin)};
    }
}

/* ---- One call ---- */

typedef struct {
    wf_options options;
    wf_budget budget; /* never over */
    wf_arena arena;
    wf_problem stops; /* the caller's problem, without its ends and fixed legs */
    wf_reduction reduction;
} call;

static void begin_call(call *self) {
    *self = (call){.options = {.iterations = INT64_MAX}};
    wf_budget_begin(&self->budget, &self->options);
}

static wf_status end_call(call *self, wf_status status) {
    wf_arena_free(&self->arena);
    return status;
}

static wf_status take_stops(call *self, const wf_problem *problem, const char *purpose,
                            wf_error *error) {
    WF_TRY(wf_require_symmetry(problem, purpose, error));
    self->stops = *problem;
    self->stops.open = false;
    self->stops.start = self->stops.end = WF_NO_STOP;
    self->stops.fixed_count = 0;
    return wf_reduce(&self->stops, &self->arena, &self->reduction, error);
}

static wf_status check_links(const wf_link_graph *graph, wf_error *error) {
    if (graph->count < 0 || graph->count > WF_MAX_STOPS)
        return wf_fail(error, WF_ERR_INPUT, "count must be from 0 to %d", WF_MAX_STOPS);
    if (graph->link_count < 0 || graph->link_count > INT32_MAX)
        return wf_fail(error, WF_ERR_INPUT, "link_count must be from 0 to %d", INT32_MAX);
    if (!graph->links && graph->link_count > 0)
        return wf_fail(error, WF_ERR_INPUT, "links must not be NULL");
    for (int64_t i = 0; i < graph->link_count; i++) {
        wf_link link = graph->links[i];
        if (WF_MIN(link.from, link.to) < 0 || WF_MAX(link.from, link.to) >= graph->count)
            return wf_fail(error, WF_ERR_INPUT,
                           "links[%" PRId64 "] joins %d to %d, but the nodes are 0 to %d", i,
                           link.from, link.to, graph->count - 1);
        if (!isfinite(link.cost))
            return wf_fail(error, WF_ERR_INPUT, "links[%" PRId64 "] costs %g; costs must be finite",
                           i, link.cost);
    }
    return WF_OK;
}

/* ---- Trees ---- */

static wf_status span_links(call *self, const wf_link_graph *graph, wf_link *tree,
                            wf_error *error) {
    int32_t *parents = WF_NEW(&self->arena, int32_t, graph->count);
    if (!parents || !wf_kruskal(graph->links, (int32_t)graph->link_count, graph->count,
                                &self->arena, tree, parents))
        return wf_out_of_memory(error);
    for (int32_t node = 1; node < graph->count; node++)
        if (wf_find_root(parents, node) != wf_find_root(parents, 0))
            return wf_fail(error, WF_ERR_INFEASIBLE,
                           "no spanning tree exists (proven): no links lead from node 0 to node %d",
                           node);
    return WF_OK;
}

/* The edges that matter are found first, and Kruskal's algorithm puts them in order. */
static wf_status span_stops(call *self, const wf_problem *problem, wf_link *tree, wf_error *error) {
    WF_TRY(take_stops(self, problem, "a spanning tree", error));
    wf_edges edges;
    wf_link *links = WF_NEW(&self->arena, wf_link, problem->count);
    if (!links || !wf_span_reduction(&self->reduction, &self->budget, NULL, &self->arena, &edges))
        return wf_out_of_memory(error);
    wf_list_tree_links(&self->reduction, &edges, links);
    for (int32_t i = 0; i < problem->count - 1; i++)
        if (isinf(links[i].cost))
            return wf_fail(error, WF_ERR_INFEASIBLE,
                           "no spanning tree exists (proven): no allowed legs lead from %s to %s",
                           wf_name_stop(problem, links[i].from).text,
                           wf_name_stop(problem, links[i].to).text);
    return span_links(self, &(wf_link_graph){links, problem->count - 1, problem->count}, tree,
                      error);
}

wf_status wf_spanning_tree(const wf_problem *problem, wf_link *tree, wf_error *error) {
    if (!problem || (!tree && problem->count > 1))
        return wf_fail(error, WF_ERR_INPUT, "problem and tree must not be NULL");
    call self;
    begin_call(&self);
    return end_call(&self, span_stops(&self, problem, tree, error));
}

wf_status wf_graph_spanning_tree(const wf_link *links, int64_t link_count, int32_t count,
                                 wf_link *tree, wf_error *error) {
    wf_link_graph graph = {links, link_count, count};
    WF_TRY(check_links(&graph, error));
    if (!tree && count > 1)
        return wf_fail(error, WF_ERR_INPUT, "tree must not be NULL");
    call self;
    begin_call(&self);
    return end_call(&self, span_links(&self, &graph, tree, error));
}

/* ---- Matchings ---- */

/* The reduction's graph, with a node for each twin too. */
static bool graph_of_all_stops(call *self, wf_graph *out) {
    const wf_reduction *reduction = &self->reduction;
    int32_t count = self->stops.count;
    int32_t *nodes = WF_NEW(&self->arena, int32_t, count);
    int32_t *sites = WF_NEW(&self->arena, int32_t, count);
    if (self->arena.failed)
        return false;
    for (int32_t node = 0, size = 0; node < reduction->graph.count; node++)
        for (int32_t stop = reduction->graph.sites[node] / 2; stop != WF_NO_STOP;
             stop = reduction->twins ? reduction->twins[stop] : WF_NO_STOP) {
            nodes[size] = node;
            sites[size++] = 2 * stop;
        }
    bool fits = wf_subgraph(&reduction->graph, nodes, count, &self->arena, out);
    out->sites = sites;
    return fits;
}

static wf_status match_stops(call *self, const wf_problem *problem, int32_t *mates, double *cost,
                             wf_error *error) {
    WF_TRY(take_stops(self, problem, "a perfect matching", error));
    wf_graph graph;
    wf_pairing task = {problem, &graph, 0};
    int32_t *partners = WF_NEW(&self->arena, int32_t, problem->count);
    bool finished = false;
    if (!partners || !graph_of_all_stops(self, &graph) ||
        !wf_match_stops(&task, &self->budget, NULL, &self->arena, partners, &finished))
        return wf_out_of_memory(error);
    wf_sum sum = {0};
    double total = 0;
    for (int32_t node = 0; node < graph.count; node++) {
        mates[graph.sites[node] / 2] = graph.sites[partners[node]] / 2;
        double leg = node < partners[node] ? wf_pair_cost(&task, node, partners[node]) : 0;
        if (isinf(leg))
            return wf_fail(error, WF_ERR_INFEASIBLE,
                           "no perfect matching exists (proven): every one takes a forbidden leg");
        total = wf_sum_add(&sum, leg);
    }
    *cost = total;
    return WF_OK;
}

/* Returns the factor that it applies to a copy of the links; 1 where it needs none. */
static double tame_costs(call *self, wf_link_graph *graph) {
    bool large = false;
    for (int64_t i = 0; i < graph->link_count; i++)
        large |= fabs(graph->links[i].cost) > LARGE_COST;
    wf_link *copy = large ? WF_NEW(&self->arena, wf_link, graph->link_count) : NULL;
    if (!copy)
        return 1;
    for (int64_t i = 0; i < graph->link_count; i++) {
        copy[i] = graph->links[i];
        copy[i].cost *= LARGE_COST_SCALE;
    }
    graph->links = copy;
    return LARGE_COST_SCALE;
}

static wf_status match_links(call *self, wf_link_graph graph, int32_t *mates, double *cost,
                             wf_error *error) {
    double scale = tame_costs(self, &graph);
    double *costs = WF_NEW(&self->arena, double, graph.count);
    wf_blossoms nest;
    bool perfect = false;
    if (!costs || !wf_match_links(&graph, &self->budget, &self->arena, &nest, &perfect) ||
        (perfect && !wf_list_mates(&nest, mates, &self->arena)))
        return wf_out_of_memory(error);
    if (!perfect)
        return wf_fail(error, WF_ERR_INFEASIBLE, "no perfect matching exists (proven): %s",
                       graph.count % 2 ? "the number of nodes is odd"
                                       : "the links cannot pair up all the nodes");
    /* Of parallel links, a pair uses the cheapest. */
    for (int32_t node = 0; node < graph.count; node++)
        costs[node] = node < mates[node] ? INFINITY : 0;
    for (int64_t i = 0; i < graph.link_count; i++) {
        wf_link link = graph.links[i];
        int32_t lower = WF_MIN(link.from, link.to);
        if (mates[link.from] == link.to)
            costs[lower] = WF_MIN(costs[lower], link.cost);
    }
    wf_sum sum = {0};
    *cost = 0;
    for (int32_t node = 0; node < graph.count; node++)
        *cost = wf_sum_add(&sum, costs[node]) / scale;
    return WF_OK;
}

wf_status wf_perfect_matching(const wf_problem *problem, int32_t *mates, double *cost,
                              wf_error *error) {
    if (!problem || !mates)
        return wf_fail(error, WF_ERR_INPUT, "problem and mates must not be NULL");
    if (problem->count % 2)
        return wf_fail(error, WF_ERR_INFEASIBLE,
                       "no perfect matching exists (proven): the number of stops, %d, is odd",
                       problem->count);
    double unwanted = 0;
    call self;
    begin_call(&self);
    return end_call(&self, match_stops(&self, problem, mates, cost ? cost : &unwanted, error));
}

wf_status wf_graph_perfect_matching(const wf_link *links, int64_t link_count, int32_t count,
                                    int32_t *mates, double *cost, wf_error *error) {
    wf_link_graph graph = {links, link_count, count};
    WF_TRY(check_links(&graph, error));
    if (!mates)
        return wf_fail(error, WF_ERR_INPUT, "mates must not be NULL");
    double unwanted = 0;
    call self;
    begin_call(&self);
    return end_call(&self, match_links(&self, graph, mates, cost ? cost : &unwanted, error));
}
