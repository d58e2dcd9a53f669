#include "fleet/engine.h"

#include "fleet/breed.h"
#include "fleet/sweep.h"

static bool search(wf_fleet_job *job, double stint, bool until_feasible) {
    job->stint = stint;
    job->until_feasible = until_feasible;
    job->used_before = wf_budget_used(job->budget);
    job->iterations_before = job->budget->iterations;
    if (wf_fleet_over(job, job->best.feasible ? job->best.cost : INFINITY, 0))
        return true;
    const wf_block *mark = job->arena->newest;
    double length = (double)job->best.size / wf_count_routes(&job->best);
    double heat =
        (job->network->rules.timed ? 1.5 : 1) * WF_MAX(0.8, WF_MIN(sqrt(length / 14), 2.8));
    double hot = heat * 0.75 * (job->warm ? 0.3 : 1);
    bool done = job->network->count <= 400 ? wf_breed_routes(job, hot, sqrt(heat) * 0.037)
                                           : wf_anneal_by_regions(job, hot, sqrt(heat) * 0.037);
    wf_arena_release(job->arena, mark);
    return done;
}

bool wf_seek_feasible_routes(wf_fleet_job *job, int64_t effort) {
    return search(job, (double)effort * (10000 + 100.0 * job->network->count), true);
}

bool wf_search_routes(wf_fleet_job *job) {
    if (!wf_budget_open_ended(job->budget))
        return search(job, INFINITY, false);
    double count = job->network->count;
    double each = WF_MIN(WF_MAX(2000 * count, 15 * count * count), 4e7) *
                  (job->network->rules.timed ? 0.4 : 1);
    return search(job, each * wf_team_size(job->team), false);
}
