#include "fleet/engine.h"

#include "fleet/breed.h"
#include "fleet/region.h"
#include "fleet/sweep.h"

/* Temperatures in a job's units, for routes of this many stops. */
#define HOT 0.75
#define COLD 0.037
#define USUAL_STOPS 14.0
#define SEEKING_HEAT 6.0

/* Up to the first size a network is always one district, and up to the second where the search is
 * long enough to gain by breeding. */
enum { ALWAYS_WHOLE = 300, MOST_WHOLE = 2000 };

static double stops_per_route(const wf_fleet_job *job) {
    return (double)job->best.size / wf_count_routes(&job->best);
}

/* The share of the usual heat for a good first plan: a short search could not make up for melting
 * it. */
static double warmth(const wf_fleet_job *job) {
    double per_stop = wf_fleet_iterations(job) / job->network->count;
    return WF_MAX(0.2, WF_MIN(sqrt(per_stop / 1000.0), 1));
}

/* Long routes, and routes bound by time, take more heat to get out of their first shape. */
static void set_temperatures(wf_fleet_job *job) {
    double heat = WF_MAX(0.8, WF_MIN(sqrt(stops_per_route(job) / USUAL_STOPS), 2.8));
    heat *= job->network->rules.timed ? 1.9 : 1;
    job->stint.hot = job->unit * HOT * heat * (job->warm ? warmth(job) : 1);
    job->stint.cold = job->unit * COLD * sqrt(heat);
    /* While only the rules matter, the rising prices do the cooling. */
    if (job->stint.until_feasible)
        job->stint.cold = (job->stint.hot *= 6.0) / 2;
}

/* A trial scans its routes and, where time counts, times them again after each insertion. */
static double weigh_iteration(const wf_fleet_job *job) {
    double stops =
        WF_MIN(stops_per_route(job), job->network->count > MOST_WHOLE ? WF_REGION_SIZE : INFINITY);
    return job->network->rules.timed ? WF_MAX(3, stops / 10) : WF_MAX(1, stops / 50);
}

static bool search(wf_fleet_job *job, double iterations, double spare, bool until_feasible) {
    job->stint = (wf_stint){.used_before = wf_budget_used(job->budget),
                            .iterations_before = job->budget->iterations,
                            .iterations = iterations,
                            .weight = weigh_iteration(job),
                            .until_feasible = until_feasible};
    double expected = wf_fleet_iterations(job);
    job->stint.used_after = 1 - (1 - job->stint.used_before) * WF_MIN(spare / expected, 0.25);
    if (wf_fleet_over(job, job->best.feasible ? job->best.cost : INFINITY, 0))
        return true;
    set_temperatures(job);
    double count = job->network->count;
    double enough =
        count * count * wf_team_size(job->team) * (job->network->rules.timed ? 0.15 : 3.0);
    bool whole = count <= ALWAYS_WHOLE || (count <= MOST_WHOLE && expected >= enough &&
                                           stops_per_route(job) < 2 * WF_REGION_SIZE);
    const wf_block *mark = job->arena->newest;
    bool done = whole ? wf_breed_routes(job) : wf_anneal_by_regions(job);
    wf_arena_release(job->arena, mark);
    return done;
}

bool wf_seek_feasible_routes(wf_fleet_job *job, int64_t effort) {
    return search(job,
                  (double)effort * (30000 + 150.0 * job->network->count) /
                      WF_MAX(weigh_iteration(job), 3),
                  0, true);
}

bool wf_search_routes(wf_fleet_job *job, double spare) {
    if (!wf_budget_open_ended(job->budget))
        return search(job, INFINITY, spare, false);
    /* Gains become rare after this many plain ones on each thread. */
    double count = job->network->count;
    double iterations = WF_MIN(WF_MAX(4000 * count, 15 * count * count), 4e7);
    return search(job, iterations * wf_team_size(job->team) / weigh_iteration(job), spare, false);
}
