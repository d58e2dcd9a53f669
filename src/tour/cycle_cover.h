/* The assignment relaxation of a directed tour: each stop gets a successor, subtours allowed. */
#ifndef WF_TOUR_CYCLE_COVER_H
#define WF_TOUR_CYCLE_COVER_H

#include "graph/neighbours.h"
#include "tour/job.h"

/* Both are NULL where the budget ran out, or where every cover takes a forbidden leg. */
typedef struct {
    wf_cost *penalties;  /* the duals, negated */
    int32_t *successors; /* of each exit node, or WF_NO_NODE */
} wf_cycle_cover;

/* Also raises the job's bound. */
bool wf_find_cycle_cover(wf_job *job, wf_cycle_cover *cover);

/* Patches the cover into a tour, which replaces the job's where it is shorter. */
bool wf_patch_cycle_cover(wf_job *job, const wf_cycle_cover *cover,
                          const wf_neighbours *neighbours);

#endif
