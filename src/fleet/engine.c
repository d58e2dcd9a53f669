#include "fleet/engine.h"

#include "fleet/breed.h"
#include "fleet/region.h"
#include "fleet/sweep.h"

/* Temperatures in a job's units, for routes of this many stops that time does not bind. */
#define HOT 0.75
#define COLD 0.044
#define USUAL_STOPS 14.0

/* With this many iterations for each stop, a search makes up for melting a good first plan. */
#define MELTING_PER_STOP 1000.0

/* Up to the first size a network is always one district, and up to the second where the search is
 * long enough to gain by breeding. */
enum { ALWAYS_WHOLE = 300, MOST_WHOLE = 2000 };

static double stops_per_route(const wf_fleet_job *job) {
    return (double)job->best.size / wf_count_routes(&job->best);
}

/* Long routes, and routes bound by time, take more heat to get out of their first shape. */
static double heat_of(const wf_fleet_job *job) {
    double heat = WF_MAX(0.8, WF_MIN(sqrt(stops_per_route(job) / USUAL_STOPS), 2.8));
    return job->network->rules.timed ? 1.9 * heat : heat;
}

/* A trial scans its routes, and takes longer over each gap where time counts. */
static double weigh_iteration(const wf_fleet_job *job) {
    double stops = stops_per_route(job);
    stops = job->network->count > MOST_WHOLE ? WF_MIN(stops, WF_REGION_SIZE) : stops;
    return job->network->rules.timed ? WF_MAX(3, stops / 10) : WF_MAX(1, stops / 50);
}

static void begin_stint(wf_fleet_job *job, double iterations) {
    job->stint = (wf_stint){.used_before = wf_budget_used(job->budget),
                            .used_after = 1,
                            .iterations_before = job->budget->iterations,
                            .iterations = iterations,
                            .weight = weigh_iteration(job),
                            .hot = job->unit * HOT * heat_of(job),
                            .cold = job->unit * COLD * sqrt(heat_of(job))};
}

static bool fits_one_district(const wf_fleet_job *job) {
    double count = job->network->count;
    double enough =
        count * count * (job->network->rules.timed ? 0.15 : 3.0) * wf_team_size(job->team);
    return count <= ALWAYS_WHOLE || (count <= MOST_WHOLE && wf_fleet_iterations(job) >= enough &&
                                     stops_per_route(job) < 2 * WF_REGION_SIZE);
}

static bool run_stint(wf_fleet_job *job) {
    if (wf_fleet_over(job, wf_feasible_cost(&job->best), 0))
        return true;
    const wf_block *mark = job->arena->newest;
    bool done = fits_one_district(job) ? wf_breed_routes(job) : wf_anneal_by_regions(job);
    wf_arena_release(job->arena, mark);
    return done;
}

/* The first try mends the routes that there are; later ones melt them. */
bool wf_seek_feasible_routes(wf_fleet_job *job, int32_t tries) {
    static const double HEATS[] = {0.15, 2, 6};
    double iterations = ldexp(30000 + 150.0 * job->network->count, 2 * tries);
    begin_stint(job, iterations / WF_MAX(weigh_iteration(job), 3));
    job->stint.until_feasible = true;
    /* The rising prices do the cooling. */
    job->stint.hot *= HEATS[tries % 3];
    job->stint.cold = job->stint.hot / 2;
    job->warm = true;
    return run_stint(job);
}

/* Without limits: the iterations after which gains become rare. */
static double usual_iterations(const wf_fleet_job *job) {
    double count = job->network->count;
    double plain = WF_MIN(WF_MAX(4000 * count, 15 * count * count), 4e7);
    return plain * wf_team_size(job->team) / weigh_iteration(job);
}

/* A short search cannot make up for melting good routes. */
static void spare_the_heat(wf_fleet_job *job) {
    double melting = wf_fleet_iterations(job) / (MELTING_PER_STOP * job->network->count);
    job->stint.hot *= WF_MAX(0.2, WF_MIN(sqrt(melting), 1));
}

/* One long anneal has nothing to show until late. So a brief one comes first, for whoever ends the
 * run early; and toward a target, a series of them that grow. */
static bool anneal_briefly(wf_fleet_job *job, double iterations) {
    double count = job->network->count;
    bool aiming = job->budget->options->target > -INFINITY;
    if (!aiming && (job->warm || iterations <= 2 * MELTING_PER_STOP * count))
        return true;
    double first = aiming ? 50 * count : iterations / 40;
    for (int32_t round = 0; round == 0 || aiming; round++) {
        if (ldexp(first, round) > iterations / 6 || wf_budget_over(job->budget))
            break;
        begin_stint(job, ldexp(first, round));
        if (job->warm || round > 0)
            spare_the_heat(job);
        if (!run_stint(job))
            return false;
    }
    return true;
}

bool wf_search_routes(wf_fleet_job *job, double spare) {
    double limit = wf_budget_open_ended(job->budget) ? usual_iterations(job) : INFINITY;
    begin_stint(job, limit);
    double iterations = wf_fleet_iterations(job);
    if (!fits_one_district(job) && !anneal_briefly(job, iterations))
        return false;
    begin_stint(job, limit);
    job->stint.used_after -= (1 - job->stint.used_before) * WF_MIN(spare / iterations, 0.25);
    if (job->warm)
        spare_the_heat(job);
    return run_stint(job);
}
