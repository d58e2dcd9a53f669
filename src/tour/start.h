/* The job's first tour. */
#ifndef WF_TOUR_START_H
#define WF_TOUR_START_H

#include "graph/neighbours.h"
#include "tour/job.h"

/* Nodes in visiting order. Any may be missing, and fixed edges need not be respected. */
typedef struct {
    const int32_t *nodes;
    int32_t count;
} wf_initial;

/* Keeps what it can of the initial order, which may be empty, and goes on greedily until `enough`
 * paths are left. `edges` are those to the neighbours, and may be NULL. */
bool wf_start_tour(wf_job *job, wf_initial initial, const wf_neighbours *neighbours,
                   const wf_edges *edges, int32_t enough);

#endif
