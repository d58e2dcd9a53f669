/* Improving a large tour one region at a time.
 *
 * A region owns the edge that leaves each of its nodes. The stretches of the tour outside it
 * shrink to fixed edges, which leaves a small problem that fits in the cache. Regions solved at
 * the same time may close subtours between them, and those are patched. */
#ifndef WF_TOUR_REGIONS_H
#define WF_TOUR_REGIONS_H

#include "graph/neighbours.h"
#include "tour/job.h"

typedef struct {
    int32_t region_size;
    double iterations_per_node;
    /* Improves the best tour of a region's job, which has one thread, and gives the penalties that
     * it found on the way. */
    bool (*improve)(wf_job *region, const void *context, const wf_cost **penalties);
    const void *context;
    wf_cost *penalties; /* of the whole graph, where the regions' are gathered */
} wf_pass;

/* Improves every region once. */
bool wf_pass_over_regions(wf_job *job, const wf_neighbours *neighbours, const wf_pass *pass);

#endif
