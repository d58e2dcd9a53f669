/* Candidates for the job's graph, and descents of its best tour, at a few levels of effort. */
#ifndef WF_TOUR_POLISH_H
#define WF_TOUR_POLISH_H

#include "tour/candidates.h"
#include "tour/job.h"

/* An iteration is about the work of one kick. */
enum { WF_NODES_PER_POLISHING_ITERATION = 25 };

typedef enum {
    WF_EFFORT_QUICK,
    WF_EFFORT_THOROUGH,
    WF_EFFORT_BROAD /* for the long, unlikely edges between clusters */
} wf_effort;

/* Finds the sparse graph. `penalties` to start from may be NULL. */
bool wf_survey(wf_job *job, wf_effort effort, const wf_cost *penalties, wf_candidates *candidates);

/* Adds the best tour's edges to the sparse graph, and chooses the candidates anew. */
bool wf_sharpen(wf_job *job, wf_effort effort, wf_candidates *candidates);

/* Sharpens the candidates, and then improves the best tour by a descent. */
bool wf_polish(wf_job *job, wf_effort effort, wf_candidates *candidates);

#endif
