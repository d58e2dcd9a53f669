/* The sparse graph of each node's nearest nodes. */
#ifndef WF_GRAPH_NEIGHBOURS_H
#define WF_GRAPH_NEIGHBOURS_H

#include "base/budget.h"
#include "base/parallel.h"
#include "graph/graph.h"

/* A row of `width` nodes for each node, best first and filled up with the node itself. */
typedef struct {
    int32_t width;
    int32_t *nodes;
} wf_neighbours;

typedef struct {
    int32_t nearest;
    int32_t per_quadrant; /* more in each direction that has none, which tie clusters together */
    const wf_cost *penalties; /* of each node, added to a matrix's costs; may be NULL */
} wf_neighbourhood;

static inline int32_t *wf_neighbours_of(const wf_neighbours *neighbours, int32_t node) {
    return neighbours->nodes + (size_t)node * (size_t)neighbours->width;
}

/* The hub of an undirected graph is left out, being equally near to all. Rows stay empty once
 * the budget is over. */
bool wf_find_neighbours(const wf_graph *graph, wf_neighbourhood shape, wf_budget *budget,
                        wf_team *team, wf_arena *arena, wf_neighbours *out);

/* Each edge to a neighbour once, but no fixed one, with room for `spare` more. The list is cut
 * short where the budget ends. */
bool wf_neighbour_edges(const wf_graph *graph, const wf_neighbours *neighbours, int32_t spare,
                        wf_budget *budget, wf_arena *arena, wf_edges *out);

/* Adds those of `offered` that the list lacks, until it has `room` edges. */
bool wf_add_new_edges(wf_edges *edges, int32_t room, const wf_edges *offered, wf_arena *scratch);

static inline bool wf_is_neighbour(const wf_neighbours *neighbours, int32_t node, int32_t other) {
    const int32_t *row = wf_neighbours_of(neighbours, node);
    bool found = false;
    for (int32_t i = 0; i < neighbours->width; i++)
        found |= row[i] == other;
    return found;
}

#endif
