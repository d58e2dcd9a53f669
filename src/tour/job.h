/* One tour being shortened, with the limits and the threads that all stages of the engine share. */
#ifndef WF_TOUR_JOB_H
#define WF_TOUR_JOB_H

#include "base/budget.h"
#include "base/parallel.h"
#include "base/random.h"
#include "tour/tour.h"

typedef struct {
    const wf_graph *graph;
    wf_budget *budget;
    wf_team *team;
    wf_arena *arena;
    wf_random random;
    double scale, offset; /* a tour costs its length / scale + offset */
    wf_cost goal;         /* the length that meets the target */
    wf_cost bound;        /* a tour of this length is optimal */
    wf_tour best;
} wf_job;

/* The length at which there is nothing more to do. */
static inline wf_cost wf_job_goal(const wf_job *job) {
    return WF_MAX(job->goal, job->bound);
}

/* Keeps a copy of the tour where it is the shortest so far, and says whether it is. */
bool wf_job_offer(wf_job *job, const wf_tour *tour);

/* Takes note that no tour of allowed legs is shorter than `length`. */
void wf_job_raise_bound(wf_job *job, wf_cost length);

/* Tells the budget of the best tour and of iterations done, and says whether the job is over. */
bool wf_job_over(wf_job *job, int64_t iterations);

#endif
