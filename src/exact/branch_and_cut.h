/* Proving a tour the shortest, or that there is none (Padberg and Rinaldi 1991). */
#ifndef WF_EXACT_BRANCH_AND_CUT_H
#define WF_EXACT_BRANCH_AND_CUT_H

#include "tour/job.h"

enum { WF_MOST_PROOF_NODES = 10001 };

/* The budget is charged an iteration for this much work. */
#define WF_PROOF_WORK_PER_ITERATION 1e5

/* A proof under way. The job's tour may be improved between its steps. */
typedef struct wf_proof wf_proof;

/* `penalties` are those of a good 1-tree, or NULL. `*out` is NULL where no proof can be tried:
 * there is no solver of linear programs, or the tour is too far above the tree to rule out enough
 * edges. These fail only for want of memory. */
bool wf_begin_proof(wf_job *job, const wf_cost *penalties, wf_proof **out);

/* Goes on for about so much work, in nanoseconds of a typical core, or until the job is over. It
 * raises the job's bound, and may shorten its tour. */
bool wf_prove_on(wf_proof *proof, double work);

void wf_proof_free(wf_proof *proof);

#endif
