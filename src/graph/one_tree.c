/* Boruvka's algorithm, which needs no sorting and hardly a branch. */
#include "graph/one_tree.h"

#include "base/union_find.h"

/* An edge between components. Its weight carries the edge's number in its last bits, so that one
 * minimum instruction compares both, and no two weights are equal. */
typedef struct {
    int32_t from, to;
    double weight;
} bridge;

struct wf_one_tree {
    const wf_graph *graph;
    const wf_edge *edges;
    uint64_t number_mask;
    int32_t special;                       /* the node outside the spanning tree */
    int32_t *special_edges, special_count; /* by number */
    int32_t *inner_edges, inner_count;     /* those that the spanning tree may take */
    int8_t *free_ends;            /* of each node: its edges in a tour that are not fixed */
    int32_t *chains, chain_count; /* of each node: the component of its fixed edges */

    bridge *bridges;
    int32_t *components; /* of each node */
    double *lightest;    /* this and the rest are for each component */
    int32_t *parents, *renamed;
};

static double weigh(const wf_one_tree *tree, int32_t number, const double *penalties) {
    const wf_edge *edge = &tree->edges[number];
    double weight = (double)edge->cost + penalties[edge->from] + penalties[edge->to];
    uint64_t bits = 0;
    memcpy(&bits, &weight, sizeof bits);
    bits = (bits & ~tree->number_mask) | (uint32_t)number;
    memcpy(&weight, &bits, sizeof bits);
    return weight;
}

static const wf_edge *edge_of_weight(const wf_one_tree *tree, double weight) {
    uint64_t bits = 0;
    memcpy(&bits, &weight, sizeof bits);
    return &tree->edges[bits & tree->number_mask];
}

static void find_chains(wf_one_tree *tree) {
    const wf_graph *graph = tree->graph;
    for (int32_t node = 0; node < graph->count; node++) {
        tree->parents[node] = node;
        tree->free_ends[node] = (int8_t)wf_free_ends(graph, node);
    }
    for (int32_t node = 0; graph->fixed && node < graph->count; node++)
        for (int side = 0; side < 2; side++) {
            int32_t other = graph->fixed[node].to[side];
            if (other > node && node != tree->special && other != tree->special)
                tree->parents[wf_find_root(tree->parents, other)] =
                    wf_find_root(tree->parents, node);
        }
    tree->chain_count = wf_number_sets(tree->parents, graph->count, tree->chains);
}

wf_one_tree *wf_one_tree_create(const wf_graph *graph, const wf_edges *edges, int32_t special,
                                wf_arena *arena) {
    wf_one_tree *tree = WF_NEW(arena, wf_one_tree, 1);
    if (!tree)
        return NULL;
    *tree = (wf_one_tree){.graph = graph,
                          .edges = edges->items,
                          .number_mask = UINT32_MAX >> __builtin_clz((uint32_t)edges->count | 1),
                          .special = special,
                          .special_edges = WF_NEW(arena, int32_t, graph->count),
                          .inner_edges = WF_NEW(arena, int32_t, edges->count),
                          .free_ends = WF_NEW(arena, int8_t, graph->count),
                          .chains = WF_NEW(arena, int32_t, graph->count),
                          .bridges = WF_NEW(arena, bridge, edges->count),
                          .components = WF_NEW(arena, int32_t, graph->count),
                          .lightest = WF_NEW(arena, double, graph->count),
                          .parents = WF_NEW(arena, int32_t, graph->count),
                          .renamed = WF_NEW(arena, int32_t, graph->count)};
    if (arena->failed)
        return NULL;
    find_chains(tree);
    for (int32_t number = 0; number < edges->count; number++) {
        wf_edge edge = edges->items[number];
        if (!tree->free_ends[edge.from] || !tree->free_ends[edge.to])
            continue;
        if (edge.from == tree->special || edge.to == tree->special)
            tree->special_edges[tree->special_count++] = number;
        else if (tree->chains[edge.from] != tree->chains[edge.to])
            tree->inner_edges[tree->inner_count++] = number;
    }
    return tree;
}

/* Returns the length of the edges that it takes, as does join_components. */
static double attach_special(const wf_one_tree *tree, const double *penalties, int32_t *excess) {
    double lightest[2] = {INFINITY, INFINITY};
    for (int32_t i = 0; i < tree->special_count; i++) {
        double weight = weigh(tree, tree->special_edges[i], penalties);
        lightest[1] = WF_MIN(lightest[1], WF_MAX(lightest[0], weight));
        lightest[0] = WF_MIN(lightest[0], weight);
    }
    double length = 0;
    for (int i = 0; i < 2 && i < tree->free_ends[tree->special]; i++) {
        const wf_edge *edge = edge_of_weight(tree, lightest[i]);
        excess[edge->from]++;
        excess[edge->to]++;
        length += (double)edge->cost;
    }
    return length;
}

/* Each component takes its lightest bridge, and so gets a parent. */
static double join_components(wf_one_tree *tree, int32_t count, int32_t bridge_count,
                              int32_t *excess) {
    double *lightest = tree->lightest;
    for (int32_t component = 0; component < count; component++)
        lightest[component] = INFINITY;
    for (int32_t i = 0; i < bridge_count; i++) {
        bridge next = tree->bridges[i];
        lightest[next.from] = WF_MIN(lightest[next.from], next.weight);
        lightest[next.to] = WF_MIN(lightest[next.to], next.weight);
    }
    double length = 0;
    for (int32_t component = 0; component < count; component++) {
        tree->parents[component] = component;
        if (lightest[component] == INFINITY)
            continue;
        const wf_edge *edge = edge_of_weight(tree, lightest[component]);
        int32_t other = tree->components[edge->from] ^ tree->components[edge->to] ^ component;
        /* Where two components choose each other, the lower one stays a root. */
        bool joins = (lightest[other] != lightest[component]) | (other < component);
        tree->parents[component] += (other - component) * joins;
        excess[edge->from] += joins;
        excess[edge->to] += joins;
        length += (double)(edge->cost * joins);
    }
    return length;
}

/* Carries nodes and bridges over to the joined components. Returns the bridges that are left. */
static int32_t contract(wf_one_tree *tree, int32_t bridge_count) {
    const int32_t *renamed = tree->renamed;
    for (int32_t node = 0, count = tree->graph->count; node < count; node++)
        tree->components[node] = renamed[tree->components[node]];
    bridge *bridges = tree->bridges;
    int32_t kept = 0;
    for (int32_t i = 0; i < bridge_count; i++) {
        bridge next = {renamed[bridges[i].from], renamed[bridges[i].to], bridges[i].weight};
        bridges[kept] = next;
        kept += next.from != next.to;
    }
    return kept;
}

double wf_minimum_one_tree(wf_one_tree *tree, const double *penalties, int32_t *excess) {
    int32_t nodes = tree->graph->count;
    for (int32_t node = 0; node < nodes; node++) {
        excess[node] = -tree->free_ends[node];
        tree->components[node] = tree->chains[node];
    }
    int32_t bridge_count = tree->inner_count;
    for (int32_t i = 0; i < bridge_count; i++) {
        int32_t number = tree->inner_edges[i];
        tree->bridges[i] =
            (bridge){tree->chains[tree->edges[number].from], tree->chains[tree->edges[number].to],
                     weigh(tree, number, penalties)};
    }
    double length = attach_special(tree, penalties, excess);
    for (int32_t count = tree->chain_count; bridge_count > 0;) {
        length += join_components(tree, count, bridge_count, excess);
        count = wf_number_sets(tree->parents, count, tree->renamed);
        bridge_count = contract(tree, bridge_count);
    }
    for (int32_t node = 0; node < nodes; node++)
        length += penalties[node] * excess[node];
    return length;
}
