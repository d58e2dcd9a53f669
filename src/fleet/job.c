#include "fleet/job.h"

#include "base/select.h"

#include <float.h>

/* Plain iterations in a second on one core, which only serve to divide the work. */
#define PACE 2e6

/* In costs for each unit of load or time that the first routes have. */
#define USUAL_PRICE 4.0

void wf_fleet_offer(wf_fleet_job *job, const wf_routes *routes) {
    if (wf_routes_beat(routes, &job->best))
        wf_copy_routes(&job->best, routes);
}

bool wf_fleet_over(wf_fleet_job *job, double cost, int64_t iterations) {
    wf_budget *budget = job->budget;
    budget->best_cost = WF_MIN(budget->best_cost, wf_problem_cost_of(job->network, cost));
    double rounding = FLT_EPSILON / sqrt(job->network->count) * fabs(budget->best_cost);
    if (budget->best_cost - rounding <= budget->options->target)
        wf_budget_stop(budget, WF_STOP_TARGET);
    wf_budget_spend(budget, iterations);
    /* In this order, a stint that ends with the time leaves that as the budget's reason. */
    bool ended = wf_fleet_progress(job) >= 1 || (job->stint.until_feasible && cost < INFINITY);
    return wf_budget_over(budget) || ended;
}

double wf_fleet_progress(const wf_fleet_job *job) {
    const wf_stint *stint = &job->stint;
    double used = wf_budget_used(job->budget) - stint->used_before;
    double done = (double)(job->budget->iterations - stint->iterations_before);
    return WF_MAX(used / WF_MAX(stint->used_after - stint->used_before, 1e-9),
                  done / stint->iterations);
}

double wf_fleet_iterations(const wf_fleet_job *job) {
    const wf_options *options = job->budget->options;
    double pace = PACE / job->stint.weight * wf_team_size(job->team);
    double by_count = options->iterations > 0 ? (double)options->iterations : INFINITY;
    double by_time = options->time > 0 ? pace * options->time : INFINITY;
    return WF_MIN(WF_MIN(by_count, by_time), job->stint.iterations);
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
    job->unit = inner_leg > 0 ? sqrt(inner_leg * leg) : leg;
    double price = USUAL_PRICE * leg * routes->size;
    job->prices = (wf_prices){price / WF_MAX(load, 1), price / (time > 0 ? time : 1)};
    return !arena->failed;
}
