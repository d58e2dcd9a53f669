/* What one thread needs to improve and to cross tours. */
#ifndef WF_TOUR_WORKSPACE_H
#define WF_TOUR_WORKSPACE_H

#include "tour/crossover.h"
#include "tour/job.h"
#include "tour/local_search.h"

enum { WF_WORK_PER_ITERATION = 6000 };

typedef struct {
    wf_local_search search;
    wf_crossover crossover;
    char padding[128]; /* keeps the next thread's counters off this cache line */
} wf_workspace;

/* One for each of the job's threads, in its arena. NULL without memory. */
static inline wf_workspace *wf_workspaces_create(wf_job *job, const wf_candidates *candidates) {
    wf_workspace *all = WF_NEW(job->arena, wf_workspace, wf_team_size(job->team));
    for (int32_t i = 0; all && i < wf_team_size(job->team); i++)
        if (!wf_local_search_create(&all[i].search, candidates, job->budget, job->arena) ||
            !wf_crossover_create(&all[i].crossover, job->graph, &candidates->neighbours,
                                 job->arena))
            return NULL;
    return all;
}

/* A measure of time that repeats from run to run. */
static inline int64_t wf_work_done(const wf_workspace *space) {
    return space->search.k_opt.work + space->search.patcher.work + space->crossover.patcher.work;
}

static inline int64_t wf_team_work(const wf_job *job, const wf_workspace *all) {
    int64_t work = 0;
    for (int32_t i = 0; i < wf_team_size(job->team); i++)
        work += wf_work_done(&all[i]);
    return work;
}

/* The iterations to charge for a loop: `nominal`, or more where its work was unusually much, as
 * it is for costs without geometry. */
static inline int64_t wf_iterations_for(const wf_job *job, int64_t nominal, int64_t work) {
    return wf_budget_allow(job->budget, WF_MAX(nominal, work / WF_WORK_PER_ITERATION));
}

#endif
