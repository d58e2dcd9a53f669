#include "graph/ascent.h"

#include "graph/one_tree.h"

/* Strides are in units of a node's spacing, and shrink geometrically. */
#define FIRST_STRIDE 0.75
#define LAST_STRIDE 0.01
/* The share of a spacing that is the mean of all, which lets a dense cluster move as one. */
#define COMMON_SPACING 0.3

typedef struct {
    double least, sum_of_roots;
    int32_t degree;
} surroundings;

/* How much dearer a node's edges are than its cheapest, so that strides suit town and country
 * alike. Averaging roots keeps a few long edges from deciding it. */
static bool find_spacings(const wf_graph *graph, const wf_edges *edges, const wf_cost *penalties,
                          wf_arena *scratch, double *spacings) {
    surroundings *nodes = WF_NEW(scratch, surroundings, graph->count);
    if (!nodes)
        return false;
    for (int32_t node = 0; node < graph->count; node++)
        nodes[node] = (surroundings){.least = INFINITY};
    for (int summing = 0; summing < 2; summing++)
        for (const wf_edge *edge = edges->items; edge < edges->items + edges->count; edge++) {
            if (edge->from == graph->hub || edge->to == graph->hub ||
                edge->cost >= graph->forbidden)
                continue;
            double weight = (double)wf_edge_weight(edge, penalties);
            for (int side = 0; side < 2; side++) {
                surroundings *end = &nodes[side ? edge->to : edge->from];
                end->least = WF_MIN(end->least, weight);
                end->sum_of_roots += summing ? sqrt(weight - end->least) : 0;
                end->degree += summing;
            }
        }
    double mean = 0;
    for (int32_t node = 0; node < graph->count; node++) {
        double root = nodes[node].sum_of_roots / WF_MAX(nodes[node].degree, 1);
        spacings[node] = root * root;
        mean += spacings[node] / graph->count;
    }
    for (int32_t node = 0; node < graph->count; node++)
        spacings[node] = node == graph->hub
                             ? 2 * mean
                             : (1 - COMMON_SPACING) * spacings[node] + COMMON_SPACING * mean;
    return true;
}

bool wf_climber_create(wf_climber *climber, const wf_graph *graph, const wf_edges *edges,
                       const wf_cost *penalties, wf_arena *arena) {
    int32_t count = graph->count;
    *climber = (wf_climber){.count = count,
                            .penalties = WF_NEW(arena, double, count),
                            .spacings = WF_NEW(arena, double, count),
                            .direction = WF_ZEROED(arena, double, count),
                            .excess = WF_NEW(arena, int32_t, count)};
    const wf_block *mark = arena->newest;
    if (arena->failed || !find_spacings(graph, edges, penalties, arena, climber->spacings))
        return false;
    wf_arena_release(arena, mark);
    for (int32_t node = 0; node < count; node++)
        climber->penalties[node] = (double)penalties[node];
    return true;
}

void wf_climb(wf_climber *climber, double stride) {
    double *direction = climber->direction;
    for (int32_t node = 0, count = climber->count; node < count; node++) {
        direction[node] = wf_steer(direction[node], climber->excess[node]);
        climber->penalties[node] += stride * climber->spacings[node] * direction[node];
    }
}

bool wf_ascend(const wf_graph *graph, const wf_edges *edges, int32_t steps, wf_budget *budget,
               wf_arena *scratch, wf_cost *penalties) {
    const wf_block *mark = scratch->newest;
    wf_one_tree *tree = wf_one_tree_create(graph, edges, graph->hub == 0, scratch);
    wf_climber climber;
    if (!tree || !wf_climber_create(&climber, graph, edges, penalties, scratch))
        return false;
    double best = -INFINITY;
    double stride = FIRST_STRIDE;
    double decay = pow(LAST_STRIDE / FIRST_STRIDE, 1.0 / steps);
    for (int32_t step = 0; step < steps && !wf_budget_over(budget); step++) {
        double bound = wf_minimum_one_tree(tree, climber.penalties, climber.excess);
        if (bound > best) {
            best = bound;
            for (int32_t node = 0; node < graph->count; node++)
                penalties[node] = (wf_cost)climber.penalties[node];
        }
        wf_climb(&climber, stride);
        stride *= decay;
    }
    wf_arena_release(scratch, mark);
    return true;
}
