#include "tour/polish.h"

#include "tour/local_search.h"

typedef struct {
    int32_t nearest_points, nearest_in_matrix, per_quadrant; /* of the sparse graph */
    int32_t ascent_steps, width;                             /* of the candidates */
    wf_reach reach;                                          /* of a descent */
} settings;

static const settings EFFORTS[] = {
    [WF_EFFORT_QUICK] = {7, 10, 1, 8, 8, {.k = 40, .breadth = 6}},
    [WF_EFFORT_THOROUGH] = {7, 10, 1, 28, 7, {.k = 50, .breadth = 12}},
    [WF_EFFORT_BROAD] = {12, 16, 3, 28, WF_MAX_CANDIDATES, {.k = 50, .breadth = 12}}};

bool wf_survey(wf_job *job, wf_effort effort, const wf_cost *penalties, wf_candidates *candidates) {
    const settings *chosen = &EFFORTS[effort];
    wf_neighbourhood shape = {job->graph->points ? chosen->nearest_points
                                                 : chosen->nearest_in_matrix,
                              chosen->per_quadrant, penalties};
    return wf_candidates_create(candidates, job->graph, shape, job->budget, job->team, job->arena);
}

bool wf_sharpen(wf_job *job, wf_effort effort, wf_candidates *candidates) {
    return wf_job_over(job, 0) ||
           (wf_candidates_add_tour(candidates, &job->best, job->arena) &&
            wf_choose_candidates(candidates, EFFORTS[effort].ascent_steps, EFFORTS[effort].width,
                                 job->budget, job->arena));
}

bool wf_polish(wf_job *job, wf_effort effort, wf_candidates *candidates) {
    if (!wf_sharpen(job, effort, candidates))
        return false;
    if (wf_job_over(job, 0))
        return true;
    const wf_block *mark = job->arena->newest;
    wf_local_search search;
    if (!wf_local_search_create(&search, candidates, job->budget, job->arena))
        return false;
    wf_search_tour(&search, &job->best, EFFORTS[effort].reach);
    wf_descend(&search, wf_job_goal(job), &job->random);
    int64_t work = job->graph->count / WF_NODES_PER_POLISHING_ITERATION;
    wf_budget_spend(job->budget, wf_budget_allow(job->budget, work));
    wf_arena_release(job->arena, mark);
    return true;
}
