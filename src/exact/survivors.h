/* The edges that a tour shorter than the best known could have. */
#ifndef WF_EXACT_SURVIVORS_H
#define WF_EXACT_SURVIVORS_H

#include "tour/job.h"

typedef struct {
    int32_t node_count, count;
    wf_edge *edges; /* a fixed one costs nothing */
    /* Node v has the edges incident[starts[v]] up to incident[starts[v + 1]]. */
    int32_t *starts, *incident;
} wf_survivors;

static inline int32_t wf_far_end(const wf_edge *edge, int32_t node) {
    return edge->from ^ edge->to ^ node;
}

/* Leaves out each edge with which the least 1-tree under `penalties` is no shorter than the best
 * tour, unless that tour has it. `promise` is by how much each edge lengthens the tree. There are
 * no edges where the budget ends, or more than `most` would survive. False without memory. */
bool wf_find_survivors(wf_job *job, const wf_cost *penalties, int32_t most, wf_arena *arena,
                       wf_survivors *out, wf_cost **promise);

/* Fills the lists of incident edges, which have room, from the edges. */
void wf_index_survivors(wf_survivors *self);

#endif
