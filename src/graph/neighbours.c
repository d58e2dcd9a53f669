#include "graph/neighbours.h"

#include "base/random.h"
#include "graph/kd_tree.h"

#define PRESENT ((wf_keyed)1 << 63)

enum { POINTS_PER_TASK = 1024, ROWS_PER_TASK = 64 };

/* Each has room for every node. */
typedef struct {
    wf_cost *costs, *rival_costs;
    int32_t *lit; /* the nodes in no neighbour's shadow */
} row_buffers;

typedef struct {
    const wf_graph *graph;
    wf_neighbourhood shape;
    wf_budget *budget;
    const wf_kd_tree *tree;
    row_buffers *buffers; /* for each worker */
    wf_neighbours *out;
} finder;

static void find_for_points(void *context, int32_t task, int32_t worker) {
    (void)worker;
    const finder *self = context;
    if (wf_budget_over(self->budget))
        return;
    int32_t end = WF_MIN((task + 1) * POINTS_PER_TASK, wf_kd_size(self->tree));
    for (int32_t rank = task * POINTS_PER_TASK; rank < end; rank++)
        wf_kd_nearest(self->tree, rank, self->shape.nearest, self->shape.per_quadrant,
                      wf_neighbours_of(self->out, wf_kd_node(self->tree, rank)));
}

/* Ties go to the nodes that follow `node`, so that equal costs do not draw all rows to the same
 * few nodes. Returns how many it found. */
static int32_t take_cheapest(const wf_cost *costs, int32_t count, int32_t node, int32_t wanted,
                             int32_t *found) {
    int32_t size = 0;
    wf_cost limit = WF_NO_EDGE / 2;
    for (int32_t step = 1, other = node; step < count; step++) {
        other = other + 1 < count ? other + 1 : 0;
        if (costs[other] >= limit)
            continue;
        size += size < wanted;
        int32_t slot = size - 1;
        for (; slot > 0 && costs[found[slot - 1]] > costs[other]; slot--)
            found[slot] = found[slot - 1];
        found[slot] = other;
        if (size == wanted)
            limit = costs[found[size - 1]];
    }
    return size;
}

/* A matrix has no directions. In their place: the nearest nodes that are nearer to this node
 * than to any of its neighbours so far. */
static void add_unshadowed(const wf_graph *graph, int32_t node, const row_buffers *buffers,
                           int32_t *row, int32_t size, int32_t width) {
    const wf_cost *costs = buffers->costs;
    int32_t *lit = buffers->lit;
    int32_t count = 0;
    for (int32_t step = 1, other = node; step < graph->count; step++) {
        other = other + 1 < graph->count ? other + 1 : 0;
        lit[count] = other;
        count += costs[other] < WF_NO_EDGE / 2;
    }
    for (int32_t applied = 0; size < width; size++) {
        for (; applied < size; applied++) {
            wf_edge_costs(graph, row[applied], lit, count, buffers->rival_costs);
            int32_t kept = 0;
            for (int32_t i = 0; i < count; i++) {
                int32_t other = lit[kept] = lit[i];
                kept += (other != row[applied]) & (buffers->rival_costs[i] >= costs[other]);
            }
            count = kept;
        }
        if (count == 0)
            return;
        int32_t nearest = lit[0];
        for (int32_t i = 1; i < count; i++)
            nearest = costs[lit[i]] < costs[nearest] ? lit[i] : nearest;
        row[size] = nearest;
    }
}

static void find_for_rows(void *context, int32_t task, int32_t worker) {
    const finder *self = context;
    const wf_graph *graph = self->graph;
    const wf_cost *penalties = self->shape.penalties;
    bool directed = graph->space == WF_SPACE_DIRECTED;
    int32_t left_out = wf_undirected_hub(graph);
    wf_cost *costs = self->buffers[worker].costs;
    int32_t end = WF_MIN((task + 1) * ROWS_PER_TASK, graph->count);
    for (int32_t node = task * ROWS_PER_TASK; node < end && !wf_budget_over(self->budget); node++) {
        if (node == left_out)
            continue;
        wf_edge_costs(graph, node, NULL, graph->count, costs);
        for (int32_t other = 0; penalties && other < graph->count; other++)
            costs[other] += penalties[other];
        if (left_out != WF_NO_NODE)
            costs[left_out] = WF_NO_EDGE;
        int32_t *row = wf_neighbours_of(self->out, node);
        int32_t size = take_cheapest(costs, graph->count, node, self->shape.nearest, row);
        if (!directed && self->shape.per_quadrant > 0)
            add_unshadowed(graph, node, &self->buffers[worker], row, size, self->out->width);
    }
}

bool wf_find_neighbours(const wf_graph *graph, wf_neighbourhood shape, wf_budget *budget,
                        wf_team *team, wf_arena *arena, wf_neighbours *out) {
    out->width = shape.nearest + WF_QUADRANTS * shape.per_quadrant;
    out->nodes = WF_NEW(arena, int32_t, (size_t)graph->count * (size_t)out->width);
    if (!out->nodes)
        return false;
    for (int32_t node = 0; node < graph->count; node++)
        for (int32_t i = 0; i < out->width; i++)
            wf_neighbours_of(out, node)[i] = node;
    if (wf_budget_over(budget))
        return true;

    const wf_block *mark = arena->newest;
    finder self = {.graph = graph, .shape = shape, .budget = budget, .out = out};
    if (graph->points) {
        self.tree = wf_kd_tree_create(graph, budget, team, arena);
        if (!self.tree)
            return false;
        wf_parallel_for(team, graph->count / POINTS_PER_TASK + 1, find_for_points, &self);
    } else {
        self.buffers = WF_NEW(arena, row_buffers, wf_team_size(team));
        for (int32_t i = 0; self.buffers && i < wf_team_size(team); i++)
            self.buffers[i] = (row_buffers){WF_NEW(arena, wf_cost, graph->count),
                                            WF_NEW(arena, wf_cost, graph->count),
                                            WF_NEW(arena, int32_t, graph->count)};
        if (!self.buffers || arena->failed)
            return false;
        wf_parallel_for(team, graph->count / ROWS_PER_TASK + 1, find_for_rows, &self);
    }
    wf_arena_release(arena, mark);
    return true;
}

bool wf_neighbour_edges(const wf_graph *graph, const wf_neighbours *neighbours, int32_t spare,
                        wf_budget *budget, wf_arena *arena, wf_edges *out) {
    size_t room = (size_t)graph->count * (size_t)neighbours->width + (size_t)spare;
    *out = (wf_edges){.items = WF_NEW(arena, wf_edge, room)};
    if (!out->items)
        return false;
    for (int32_t node = 0; node < graph->count && !wf_budget_over_at(budget, node); node++) {
        const int32_t *row = wf_neighbours_of(neighbours, node);
        for (int32_t i = 0; i < neighbours->width && row[i] != node; i++) {
            bool seen = (row[i] < node) & wf_is_neighbour(neighbours, row[i], node);
            out->items[out->count] = (wf_edge){node, row[i], wf_edge_cost(graph, node, row[i])};
            out->count += !seen & !wf_is_fixed(graph, node, row[i]);
        }
    }
    return true;
}

/* The slot of a hash table that has the edge's ends, or else the empty one where they belong. */
static wf_keyed *slot_of(wf_keyed *table, size_t mask, wf_edge edge, wf_keyed *ends) {
    *ends = wf_key((uint32_t)WF_MAX(edge.from, edge.to), WF_MIN(edge.from, edge.to));
    size_t slot = wf_hash(*ends) & mask;
    while (table[slot] && (table[slot] & ~PRESENT) != *ends)
        slot = (slot + 1) & mask;
    return &table[slot];
}

bool wf_add_new_edges(wf_edges *edges, int32_t room, const wf_edges *offered, wf_arena *scratch) {
    const wf_block *mark = scratch->newest;
    size_t size = 1;
    while (size <= 2 * (size_t)offered->count)
        size *= 2;
    wf_keyed *table = WF_ZEROED(scratch, wf_keyed, size);
    if (!table)
        return false;
    wf_keyed ends = 0;
    for (int32_t i = 0; i < offered->count; i++) {
        wf_keyed *slot = slot_of(table, size - 1, offered->items[i], &ends);
        *slot = ends;
    }
    for (int32_t i = 0; i < edges->count; i++) {
        wf_keyed *slot = slot_of(table, size - 1, edges->items[i], &ends);
        *slot |= *slot ? PRESENT : 0;
    }
    for (int32_t i = 0; i < offered->count && edges->count < room; i++)
        if (!(*slot_of(table, size - 1, offered->items[i], &ends) & PRESENT))
            edges->items[edges->count++] = offered->items[i];
    wf_arena_release(scratch, mark);
    return true;
}
