/* Proven shortest tours of small graphs, by dynamic programming over subsets (Bellman 1962; Held
 * and Karp 1962). */
#ifndef WF_EXACT_SUBSETS_H
#define WF_EXACT_SUBSETS_H

#include "tour/job.h"

/* Time and memory double with each free edge. */
enum { WF_SUBSETS_QUICK = 11, WF_SUBSETS_MOST = 18 };

/* The edges of a tour that are not fixed. */
int32_t wf_free_edge_count(const wf_graph *graph);

/* Sets the job's best tour and its bound. Fails only for want of memory. */
bool wf_solve_by_subsets(wf_job *job);

#endif
