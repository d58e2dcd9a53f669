/* Nearest points in space, by a k-d tree (Bentley 1990). */
#ifndef WF_GRAPH_KD_TREE_H
#define WF_GRAPH_KD_TREE_H

#include "base/budget.h"
#include "base/parallel.h"
#include "graph/graph.h"

enum { WF_MAX_NEAREST = 16, WF_QUADRANTS = 4 };

typedef struct wf_kd_tree wf_kd_tree;

/* Holds every node of the graph but its hub. NULL without memory; not to be asked once the budget
 * is over. */
wf_kd_tree *wf_kd_tree_create(const wf_graph *graph, wf_budget *budget, wf_team *team,
                              wf_arena *arena);

int32_t wf_kd_size(const wf_kd_tree *tree);

/* Points have ranks from 0 to the tree's size; queries are fastest in that order. */
int32_t wf_kd_node(const wf_kd_tree *tree, int32_t rank);

/* Writes up to `wanted` nearest nodes, nearest first, and then up to `per_quadrant`
 * in each quadrant that those leave empty. Returns how many it wrote. */
int32_t wf_kd_nearest(const wf_kd_tree *tree, int32_t rank, int32_t wanted, int32_t per_quadrant,
                      int32_t *found);

#endif
