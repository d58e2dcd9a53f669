/* Joining the subtours that an edit left, smallest first, each by its cheapest exchange of two
 * edges (Karp 1979). */
#ifndef WF_TOUR_PATCH_H
#define WF_TOUR_PATCH_H

#include "graph/neighbours.h"
#include "tour/tour.h"

typedef struct {
    const wf_graph *graph;
    const wf_neighbours *neighbours;
    int32_t *cycle_sizes;
    uint32_t *stamps; /* of each node: equal to `stamp` inside the subtour being joined */
    uint32_t stamp;
    int64_t work; /* nodes looked at so far */
} wf_patcher;

bool wf_patcher_create(wf_patcher *patcher, const wf_graph *graph, const wf_neighbours *neighbours,
                       wf_arena *arena);

/* Makes one cycle of the editor's unsettled links, and returns the length that this added. Gives
 * up, returning WF_NO_EDGE, once that reaches `limit`. */
wf_cost wf_patch(wf_patcher *patcher, wf_editor *editor, wf_cost limit);

/* After wf_patch gave up: whether a node is in the subtour that it could not join. */
static inline bool wf_in_last_subtour(const wf_patcher *patcher, int32_t node) {
    return patcher->stamps[node] == patcher->stamp;
}

#endif
