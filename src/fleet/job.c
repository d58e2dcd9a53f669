#include "fleet/job.h"

#include "base/select.h"

#include <float.h>

/* Iterations in a second on one core, which only serve to divide the work. */
#define PACE 2e6
#define TIMED_PACE 8e5

bool wf_fleet_offer(wf_fleet_job *job, const wf_routes *routes) {
    if (!wf_routes_beat(routes, &job->best))
        return false;
    wf_copy_routes(&job->best, routes);
    return true;
}

bool wf_fleet_over(wf_fleet_job *job, double cost, int64_t iterations) {
    wf_budget *budget = job->budget;
    budget->best_cost = WF_MIN(budget->best_cost, wf_problem_cost_of(job->network, cost));
    double rounding = FLT_EPSILON / sqrt(job->network->count) * fabs(budget->best_cost);
    if (budget->best_cost - rounding <= budget->options->target)
        wf_budget_stop(budget, WF_STOP_TARGET);
    wf_budget_spend(budget, iterations);
    return wf_budget_over(budget) || (job->until_feasible && cost < INFINITY) ||
           (double)(budget->iterations - job->iterations_before) >= job->stint;
}

double wf_fleet_progress(const wf_fleet_job *job) {
    double used =
        (wf_budget_used(job->budget) - job->used_before) / WF_MAX(1 - job->used_before, 1e-9);
    return WF_MAX(used, (double)(job->budget->iterations - job->iterations_before) / job->stint);
}

double wf_fleet_iterations(const wf_fleet_job *job) {
    const wf_options *options = job->budget->options;
    double pace = (job->network->rules.timed ? TIMED_PACE : PACE) * wf_team_size(job->team);
    double limit = options->iterations > 0 ? (double)options->iterations
                   : options->time > 0     ? pace * options->time
                                           : INFINITY;
    return WF_MIN(limit, job->stint);
}

bool wf_fleet_gauge(wf_fleet_job *job, const wf_routes *routes) {
    const wf_network *network = job->network;
    wf_arena *arena = job->arena;
    const wf_block *mark = arena->newest;
    float *legs = WF_NEW(arena, float, routes->size);
    float *inner_legs = WF_NEW(arena, float, routes->size);
    if (arena->failed)
        return false;
    int32_t inner_count = 0;
    double load = 0;
    double time = 0;
    for (int32_t i = 0, from = WF_OUT; i < routes->size; i++) {
        int32_t to = routes->nodes[i];
        wf_trip trip = wf_trip_between(network, from, to);
        legs[i] = inner_legs[inner_count] = trip.cost < network->rules.forbidden ? trip.cost : 0;
        inner_count += from != WF_OUT && to != WF_BACK;
        load += network->demands[to];
        time += trip.time + (network->spans ? network->spans[to].busy : 0);
        from = to == WF_BACK ? WF_OUT : to;
    }
    double leg = wf_typical_size(legs, routes->size, arena);
    double inner_leg = wf_typical_size(inner_legs, inner_count, arena);
    wf_arena_release(arena, mark);
    leg = leg > 0 ? leg : 1;
    job->unit = inner_leg > 0 ? pow(inner_leg, 0.5) * pow(leg, 1 - 0.5) : leg;
    double cost = leg * routes->size;
    job->prices = (wf_prices){4.0 * cost / WF_MAX(load, 1), 4.0 * cost / (time > 0 ? time : 1)};
    return !arena->failed;
}
