/* Vehicle routes: proves what is quick to prove, and has the fleet engine search for the rest. */
#include "base/status.h"
#include "exact/route_sets.h"
#include "exact/routes.h"
#include "fleet/engine.h"
#include "fleet/repack.h"
#include "fleet/start.h"
#include "model/proof.h"
#include "solve/fleet_obstacles.h"
#include "solve/request.h"

/* A packing takes few steps; only a failure takes them all, in under a second for a small fleet. */
enum { PACKING_STEPS = 70000000, PACKING_STEPS_PER_STOP = 10000 };
/* Of searches for a first feasible plan: without limits, and with. */
enum { TRIES = 3, MOST_TRIES = 20 };
/* Up to this size a proof takes a few hundredths of a second. */
enum { FEW_STOPS = 16 };
#define SECONDS_FOR_PROOF 0.2
/* What a request for a proof may take, a few seconds at most, and how far that usually reaches. */
enum { EXACT_EFFORT = 3 * WF_ROUTES_THOROUGH, PROVABLE_CUSTOMERS = 16 };
/* From this mean number of stops, the tour engine is worth so many iterations for each. */
enum { LONG_ROUTE = 130 };
#define POLISHING_PER_STOP 150.0
/* For assessing and listing the routes after the budget has ended. */
#define FINISHING_SECONDS_PER_STOP 1.5e-7

/* Where distances obey the triangle inequality, two loops are no shorter than one through all their
 * stops, so a vehicle that can carry everything does best alone. */
static bool is_one_tour(const wf_problem *problem) {
    const wf_fleet *fleet = &problem->fleet;
    if (wf_limits_time(fleet) || fleet->durations_forbid)
        return false;
    wf_sum sum = {0};
    double load = 0;
    for (int32_t stop = 0; stop < problem->count; stop++)
        load = wf_sum_add(&sum, wf_demand(fleet, stop));
    bool exact_metric = problem->metric != WF_METRIC_MATRIX && problem->rounding == WF_ROUND_NONE;
    return load <= fleet->capacity && (fleet->vehicles == 1 || (exact_metric && !problem->open));
}

static wf_status solve_as_tour(wf_request *request, const wf_problem *problem, wf_error *error) {
    wf_problem from_depot = *problem;
    from_depot.start = wf_depot(problem);
    return wf_solve_tour(request, &from_depot, error);
}

static bool list_initial_routes(const wf_network *network, const wf_plan *plan, wf_arena *arena,
                                wf_routes *out) {
    *out = wf_routes_create(network->count, arena);
    int32_t *nodes = WF_NEW(arena, int32_t, network->problem->count);
    if (arena->failed)
        return false;
    for (int32_t node = WF_BACK; node < network->count; node++)
        nodes[network->stops[node]] = node;
    for (int32_t route = 0; route < plan->route_count; route++)
        for (int32_t i = plan->route_starts[route]; i <= plan->route_starts[route + 1]; i++) {
            int32_t node = i < plan->route_starts[route + 1] ? nodes[plan->stops[i]] : WF_BACK;
            if (node != WF_BACK || (out->size > 0 && out->nodes[out->size - 1] != WF_BACK))
                out->nodes[out->size++] = node;
        }
    return true;
}

static wf_status make_plan(wf_request *request, const wf_fleet_job *job, wf_error *error) {
    const wf_routes *routes = &job->best;
    int32_t *stops = WF_NEW(job->arena, int32_t, routes->size);
    int32_t *sizes = WF_NEW(job->arena, int32_t, routes->size);
    if (job->arena->failed)
        return wf_out_of_memory(error);
    int32_t count = 0;
    for (int32_t first = 0; first < routes->size; first += sizes[count++])
        sizes[count] = wf_route_end(routes, first) + 1 - first;
    for (int32_t i = 0; i < routes->size; i++)
        stops[i] = job->network->stops[i == 0 ? WF_OUT : routes->nodes[i - 1]];
    return wf_plan_from_routes(stops, sizes, count, &request->plan, error);
}

/* WF_OK also where the problem is too large for the effort; there is no plan then. */
static wf_status try_every_plan(wf_request *request, const wf_problem *problem, int64_t effort,
                                wf_error *error) {
    wf_status status = wf_solve_routes_exactly(problem, effort, &request->budget, &request->arena,
                                               &request->plan, error);
    request->proven = status == WF_OK;
    return status == WF_ERR_NO_PLAN ? WF_OK : status;
}

static wf_status repack(wf_fleet_job *job, wf_error *error) {
    const wf_problem *problem = job->network->problem;
    int64_t steps = PACKING_STEPS + PACKING_STEPS_PER_STOP * (int64_t)problem->count;
    if (job->best.feasible || !problem->fleet.demands || !problem->fleet.vehicles)
        return WF_OK;
    if (wf_repack_routes(job, job->network->vehicles, steps, &job->best) == WF_UNPACKABLE)
        return wf_too_small_a_fleet(problem, problem->fleet.vehicles + 1, error,
                                    "whole orders do not pack so tightly");
    return job->arena->failed ? wf_out_of_memory(error) : WF_OK;
}

/* Ends with feasible routes in the job, an optimal plan in the request, or neither. */
static wf_status seek_feasible(wf_request *request, wf_fleet_job *job, wf_error *error) {
    int32_t most_tries = wf_budget_open_ended(job->budget) ? TRIES : MOST_TRIES;
    for (int32_t tries = 0; tries < most_tries && !request->plan; tries++) {
        if (job->best.feasible || wf_budget_over(job->budget))
            break;
        if (!wf_seek_feasible_routes(job, tries))
            return wf_out_of_memory(error);
        if (!job->best.feasible && tries == 0)
            WF_TRY(try_every_plan(request, job->network->problem, WF_ROUTES_THOROUGH, error));
    }
    return WF_OK;
}

static bool has_long_routes(const wf_fleet_job *job) {
    const wf_network *network = job->network;
    return !network->rules.timed && !network->problem->fleet.durations_forbid &&
           job->best.size >= LONG_ROUTE * wf_count_routes(&job->best);
}

static wf_status improve(wf_request *request, wf_fleet_job *job, wf_error *error) {
    bool polishing = has_long_routes(job);
    if (!wf_search_routes(job, polishing ? POLISHING_PER_STOP * job->network->count : 0))
        return wf_out_of_memory(error);
    WF_TRY(make_plan(request, job, error));
    return polishing ? wf_polish_long_routes(request, job->network->problem, error) : WF_OK;
}

static wf_status search(wf_request *request, wf_fleet_job *job, wf_error *error) {
    const wf_options *options = request->options;
    wf_routes initial;
    if ((options->initial &&
         !list_initial_routes(job->network, options->initial, job->arena, &initial)) ||
        !wf_start_routes(job, options->initial ? &initial : NULL))
        return wf_out_of_memory(error);
    bool greedy = options->method == WF_METHOD_GREEDY;
    WF_TRY(repack(job, error));
    if (!greedy)
        WF_TRY(seek_feasible(request, job, error));
    if (request->plan)
        return WF_OK;
    if (job->best.feasible)
        return greedy ? make_plan(request, job, error) : improve(request, job, error);
    return wf_fail(
        error, WF_ERR_NO_PLAN,
        "no plan that keeps every rule was found within the limits, though one may exist; %s",
        greedy                                  ? "the auto method searches for one"
        : job->network->problem->fleet.vehicles ? "allow more time or more vehicles"
                                                : "allow more time");
}

static int64_t effort_for_proof(const wf_options *options, const wf_problem *problem) {
    if (options->exact && !is_one_tour(problem))
        return EXACT_EFFORT;
    bool patient = options->time == 0 || options->time >= SECONDS_FOR_PROOF;
    return problem->count <= FEW_STOPS && patient ? WF_ROUTES_THOROUGH / 4 : WF_ROUTES_QUICK;
}

/* No search would lead to a proof where trying every plan has failed. A run that a limit cut short
 * still gets a plan, unless no amount of time would have been enough. */
static wf_status check_provable(wf_request *request, const wf_problem *problem, wf_error *error) {
    if (problem->count - 1 <= WF_MOST_CUSTOMERS && wf_budget_over(&request->budget))
        return WF_OK;
    return wf_fail(error, WF_ERR_INPUT,
                   "exact cannot prove vehicle routes for these %d customers: it reaches about %d, "
                   "and at most %d where routes are very short; without exact, the search gives "
                   "the best plan that it finds",
                   problem->count - 1, PROVABLE_CUSTOMERS, WF_MOST_CUSTOMERS);
}

wf_status wf_solve_vehicles(wf_request *request, const wf_problem *problem, wf_error *error) {
    WF_TRY(wf_find_fleet_obstacle(problem, &request->budget, &request->arena, error));
    const wf_options *options = request->options;
    if (options->method != WF_METHOD_GREEDY)
        WF_TRY(try_every_plan(request, problem, effort_for_proof(options, problem), error));
    if (request->plan)
        return WF_OK;
    if (problem->count == 1 || is_one_tour(problem))
        return solve_as_tour(request, problem, error);
    if (options->exact)
        WF_TRY(check_provable(request, problem, error));
    wf_budget_reserve(&request->budget, FINISHING_SECONDS_PER_STOP * problem->count);
    wf_network network;
    if (!wf_network_create(problem, &request->budget, request->team, &request->arena, &network))
        return wf_out_of_memory(error);
    wf_fleet_job job = {.network = &network,
                        .budget = &request->budget,
                        .team = request->team,
                        .arena = &request->arena,
                        .random = wf_random_seeded(request->options->seed),
                        .best = wf_routes_create(network.count, &request->arena)};
    return job.best.nodes ? search(request, &job, error) : wf_out_of_memory(error);
}
