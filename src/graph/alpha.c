/* Kruskal's algorithm. An edge inside a component is measured against the edge that first
 * connected its ends, which a union-find forest without path compression remembers. */
#include "graph/alpha.h"

enum { NEVER = INT32_MAX };

typedef struct {
    int32_t parent, size;
    int32_t joined; /* when it got its parent */
    float weight;   /* of the edge that did that */
} member;

/* Connects two nodes, and returns the weight of the heaviest tree edge between them. */
static float unite(member *forest, int32_t a, int32_t b, float weight, int32_t now) {
    float heaviest = weight;
    while (a != b && (forest[a].joined != NEVER || forest[b].joined != NEVER)) {
        int32_t earlier = forest[a].joined < forest[b].joined ? a : b;
        b ^= a ^ earlier;
        a = forest[earlier].parent;
        heaviest = forest[earlier].weight;
    }
    if (a == b)
        return heaviest;
    int32_t small = forest[a].size < forest[b].size ? a : b;
    int32_t large = a ^ b ^ small;
    forest[large].size += forest[small].size;
    forest[small] = (member){.parent = large, .joined = now, .weight = weight};
    return weight;
}

bool wf_order_by_alpha(const wf_graph *graph, const wf_edges *edges, const wf_cost *penalties,
                       wf_arena *scratch, wf_keyed *order) {
    const wf_block *mark = scratch->newest;
    wf_keyed *spare = WF_NEW(scratch, wf_keyed, edges->count);
    member *forest = WF_NEW(scratch, member, graph->count);
    if (scratch->failed)
        return false;
    for (int32_t node = 0; node < graph->count; node++)
        forest[node] = (member){.size = 1, .joined = NEVER};
    int32_t now = 0;
    for (int32_t node = 0; graph->fixed && node < graph->count; node++)
        for (int side = 0; side < 2; side++)
            if (graph->fixed[node].to[side] > node)
                unite(forest, node, graph->fixed[node].to[side], -INFINITY, now++);

    for (int32_t i = 0; i < edges->count; i++)
        order[i] = wf_float_key((float)wf_edge_weight(&edges->items[i], penalties), i);
    wf_sort(order, spare, edges->count);
    for (int32_t i = 0; i < edges->count; i++) {
        const wf_edge *edge = &edges->items[wf_index_of(order[i])];
        float weight = (float)wf_edge_weight(edge, penalties);
        float alpha = weight - unite(forest, edge->from, edge->to, weight, now++);
        order[i] = wf_float_key(alpha, wf_index_of(order[i]));
    }
    wf_sort(order, spare, edges->count);
    wf_arena_release(scratch, mark);
    return true;
}
