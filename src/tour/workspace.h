/* What one thread needs to improve and to cross tours. */
#ifndef WF_TOUR_WORKSPACE_H
#define WF_TOUR_WORKSPACE_H

#include "tour/crossover.h"
#include "tour/job.h"
#include "tour/local_search.h"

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

#endif
