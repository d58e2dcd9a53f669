#include "tour/wander.h"

#include "tour/workspace.h"

typedef struct {
    wf_job *job;
    wf_workspace *workspaces;
    wf_tour *walkers;
    int32_t walker_count;
    int64_t kicks; /* of this round */
    uint64_t seed;
} party;

static void walk(void *context, int32_t index, int32_t worker) {
    (void)worker;
    const party *self = context;
    const wf_job *job = self->job;
    wf_workspace *space = &self->workspaces[index];
    wf_tour tour = self->walkers[index];
    wf_random random = wf_random_seeded(self->seed + (uint64_t)index);
    wf_absorb(&space->crossover, &tour, &job->best, &random);
    if (tour.length > job->best.length * 1.01)
        wf_tour_copy(&tour, &job->best);
    wf_search_tour(&space->search, &tour, (wf_reach){60, 10});
    for (int64_t kick = index;
         kick < self->kicks && tour.length > wf_job_goal(job) && !wf_budget_over(job->budget);
         kick += self->walker_count)
        wf_kick(&space->search, wf_random_below(&random, tour.count), &random);
    self->walkers[index].length = tour.length;
}

static void run_rounds(party *self, int64_t patience) {
    wf_job *job = self->job;
    int64_t round = (int64_t)(job->graph->count * 0.017 + 2) * self->walker_count;
    wf_cost marked = job->best.length;
    for (int64_t made = 0, last_gain = 0;
         !wf_job_over(job, self->kicks) && made - last_gain < patience;) {
        self->kicks = wf_budget_allow(job->budget, round);
        self->seed = wf_random_next(&job->random);
        wf_parallel_for(job->team, self->walker_count, walk, self);
        made += self->kicks;

        for (int32_t i = 0; i < self->walker_count; i++) {
            wf_absorb(&self->workspaces->crossover, &job->best, &self->walkers[i], &job->random);
            wf_job_offer(job, &self->walkers[i]);
        }
        if ((double)(marked - job->best.length) > 5e-5 * (double)marked) {
            marked = job->best.length;
            last_gain = made;
        }
    }
}

bool wf_wander(wf_job *job, const wf_candidates *candidates, int64_t patience) {
    if (wf_job_over(job, 0))
        return true;
    const wf_block *mark = job->arena->newest;
    party self = {.job = job, .walker_count = wf_team_size(job->team)};
    self.workspaces = wf_workspaces_create(job, candidates);
    self.walkers = WF_NEW(job->arena, wf_tour, self.walker_count);
    for (int32_t i = 0; i < self.walker_count && !job->arena->failed; i++)
        if (wf_tour_create(&self.walkers[i], job->graph->count, job->arena))
            wf_tour_copy(&self.walkers[i], &job->best);
    if (job->arena->failed)
        return false;
    run_rounds(&self, patience);
    wf_arena_release(job->arena, mark);
    return true;
}
