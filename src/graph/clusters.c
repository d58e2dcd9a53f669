#include "graph/clusters.h"

#include "base/union_find.h"

/* A set of nodes that Kruskal's algorithm has at some time. Each node is one, and then each edge
 * makes one. */
typedef struct {
    int32_t parent;
    double weight; /* of the edge that made it */
} branch;

static bool is_hub(const wf_graph *graph, int32_t node) {
    return graph->sites[node] / 2 == graph->stop_count;
}

/* A directed leg weighs the mean of both ways. Its own weight would hide the moat around a cluster
 * that is cheap to leave, or that the penalties make seem so. */
static float weight_of(const wf_graph *graph, const wf_edge *edge, const double *penalties) {
    double weight = (double)edge->cost + penalties[edge->from] + penalties[edge->to];
    if (graph->space != WF_SPACE_DIRECTED)
        return (float)weight;
    wf_cost back = wf_edge_cost(graph, edge->from ^ 1, edge->to ^ 1);
    double weight_back = (double)back + penalties[edge->from ^ 1] + penalties[edge->to ^ 1];
    return (float)(back < graph->forbidden ? (weight + weight_back) / 2 : weight);
}

/* A fixed edge ties its ends from the start, unless it leads to the hub, which is near to all. */
static void tie_chains(const wf_graph *graph, int32_t *sets, branch *branches) {
    wf_separate_all(sets, 2 * graph->count);
    for (int32_t node = 0; graph->fixed && node < graph->count; node++)
        for (int side = 0; side < 2; side++) {
            int32_t other = graph->fixed[node].to[side];
            if (other > node && !is_hub(graph, node) && !is_hub(graph, other))
                wf_unite(sets, node, other);
        }
    for (int32_t node = 0; node < graph->count; node++) {
        int32_t first = wf_find_root(sets, node);
        branches[node] = (branch){first == node ? WF_NO_NODE : first, 0};
    }
}

/* Kruskal's algorithm on the edges in `order`. Returns how many branches there are. */
static int32_t grow_branches(const wf_graph *graph, const wf_edges *edges, const wf_keyed *order,
                             const double *penalties, int32_t *sets, branch *branches) {
    int32_t made = graph->count;
    for (int32_t i = 0; i < edges->count; i++) {
        const wf_edge *edge = &edges->items[wf_index_of(order[i])];
        int32_t a = wf_find_root(sets, edge->from);
        int32_t b = wf_find_root(sets, edge->to);
        if (a == b || edge->cost >= graph->forbidden || is_hub(graph, edge->from) ||
            is_hub(graph, edge->to))
            continue;
        branches[made] = (branch){WF_NO_NODE, weight_of(graph, edge, penalties)};
        sets[a] = sets[b] = branches[a].parent = branches[b].parent = made++;
    }
    /* A node alone counts as made by an ordinary edge, so that an outlier has a moat. */
    for (int32_t node = 0; made > graph->count && node < graph->count; node++)
        branches[node].weight = branches[(graph->count + made) / 2].weight;
    return made;
}

/* A branch is a cluster where a heavier edge than its own joins it to the next. */
static void place(wf_clusters *clusters, const branch *branches, int32_t number) {
    int32_t parent = branches[number].parent;
    int32_t around = parent == WF_NO_NODE ? 0 : clusters->smallest[parent];
    double moat = parent == WF_NO_NODE ? 0 : branches[parent].weight - branches[number].weight;
    clusters->smallest[number] = moat > 0 ? clusters->count : around;
    if (moat > 0)
        clusters->items[clusters->count++] = (wf_cluster){.parent = around, .moat = moat};
}

/* Leaving a cluster may cost far more than entering it, so its exits move apart from its entries.
 */
static void part_exits(wf_clusters *clusters, const wf_graph *graph) {
    int32_t count = clusters->count;
    for (int32_t i = 0; i < count; i++) {
        clusters->items[count + i] = clusters->items[i];
        clusters->items[count + i].parent += i > 0 ? count : 0;
    }
    for (int32_t node = 0; node < graph->count; node++)
        clusters->smallest[node] += wf_is_exit(graph, node) ? count : 0;
    clusters->count *= 2;
}

bool wf_find_clusters(wf_clusters *clusters, const wf_graph *graph, const wf_edges *edges,
                      const double *penalties, wf_arena *arena) {
    int32_t room = 2 * graph->count;
    bool directed = graph->space == WF_SPACE_DIRECTED;
    *clusters = (wf_clusters){.items = WF_NEW(arena, wf_cluster, (1 + directed) * room),
                              .count = 1,
                              .smallest = WF_NEW(arena, int32_t, room)};
    const wf_block *mark = arena->newest;
    branch *branches = WF_NEW(arena, branch, room);
    int32_t *sets = WF_NEW(arena, int32_t, room);
    wf_keyed *order = WF_NEW(arena, wf_keyed, 2 * edges->count);
    if (arena->failed)
        return false;
    for (int32_t i = 0; i < edges->count; i++)
        order[i] = wf_float_key(weight_of(graph, &edges->items[i], penalties), i);
    wf_sort(order, order + edges->count, edges->count);
    tie_chains(graph, sets, branches);
    int32_t total = grow_branches(graph, edges, order, penalties, sets, branches);
    clusters->items[0] = (wf_cluster){0};
    /* Parents come first: the later branches, and the first node of a chain. */
    for (int32_t number = total - 1; number >= graph->count; number--)
        place(clusters, branches, number);
    for (int32_t node = 0; node < graph->count; node++)
        place(clusters, branches, node);
    if (directed)
        part_exits(clusters, graph);
    wf_arena_release(arena, mark);
    return true;
}

void wf_shift_clusters(wf_clusters *clusters, wf_climber *climber, double stride) {
    wf_cluster *items = clusters->items;
    for (int32_t node = 0; node < climber->count; node++)
        items[clusters->smallest[node]].excess += climber->excess[node];
    for (int32_t i = clusters->count - 1; i > 0; i--)
        items[items[i].parent].excess += items[i].excess;
    for (wf_cluster *next = items + 1; next < items + clusters->count; next++) {
        next->direction = wf_steer(next->direction, WF_MAX(next->excess, -WF_MOST_EXCESS));
        next->shift = items[next->parent].shift + stride * next->moat * next->direction;
        next->excess = 0;
    }
    items[0].excess = 0;
    for (int32_t node = 0; node < climber->count; node++)
        climber->penalties[node] += items[clusters->smallest[node]].shift;
}
