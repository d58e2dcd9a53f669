/* The Held-Karp bound on the length of every tour. */
#ifndef WF_EXACT_HELD_KARP_H
#define WF_EXACT_HELD_KARP_H

#include "tour/job.h"

/* What the bound may take. It ends with whichever is used up first. Work repeats from run to run;
 * its unit is the time that one edge takes in one step of the ascent. */
typedef struct {
    double work, seconds;
} wf_allowance;

/* What is known already. Either may be NULL. */
typedef struct {
    const wf_edges *edges; /* a sparse graph */
    const wf_cost *penalties;
} wf_foothold;

typedef struct {
    wf_cost *penalties; /* of the best tree, in the job's arena; NULL where there was none */
    double work;        /* that was done */
} wf_held_karp;

/* The work of one 1-tree of the complete graph, and the most that an ascent can put to use. */
double wf_work_for_one_tree(const wf_graph *graph);
double wf_work_for_full_ascent(const wf_graph *graph);

/* Raises the job's bound, and stops where that meets its best tour. Fails only for want of memory.
 */
bool wf_raise_held_karp(wf_job *job, wf_foothold start, wf_allowance allowance, wf_held_karp *out);

#endif
