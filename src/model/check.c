/* The checker that every plan leaves through. It shares no code with the engines. */
#include "base/status.h"
#include "model/problem.h"
#include "model/schedule.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    char text[48];
} phrase;

/* "the plan", or with vehicles "route 3". */
static phrase name_route(const wf_problem *problem, int32_t route) {
    phrase out = {"the plan"};
    if (wf_has_vehicles(&problem->fleet))
        (void)snprintf(out.text, sizeof out.text, "route %d", route + 1);
    return out;
}

static phrase name_place(const wf_problem *problem, const wf_plan *plan, int32_t index) {
    phrase out;
    int32_t route = 0;
    while (plan->route_starts[route + 1] <= index)
        route++;
    (void)snprintf(out.text, sizeof out.text, "position %d of %.20s",
                   index - plan->route_starts[route] + 1, name_route(problem, route).text);
    return out;
}

/* Fills `places`, which starts zeroed, with each stop's index in the plan, from 1. Only `depot`
 * may recur. */
static wf_status check_visits(const wf_problem *problem, const wf_plan *plan, int32_t depot,
                              int32_t *places, wf_error *error) {
    int32_t visited = 0;
    for (int32_t i = 0; i < plan->stop_count; i++) {
        int32_t stop = plan->stops[i];
        if (stop < 0 || stop >= problem->count)
            return wf_fail(error, WF_ERR_INFEASIBLE, "%s holds %d, but stops run from 0 to %d",
                           name_place(problem, plan, i).text, stop, problem->count - 1);
        if (places[stop] && depot == WF_NO_STOP)
            return wf_fail(error, WF_ERR_INFEASIBLE,
                           "the plan visits %s twice, at positions %d and %d",
                           wf_name_stop(problem, stop).text, places[stop], i + 1);
        if (places[stop] && stop != depot)
            return wf_fail(error, WF_ERR_INFEASIBLE, "the plan visits %s twice, at %s and %s",
                           wf_name_stop(problem, stop).text,
                           name_place(problem, plan, places[stop] - 1).text,
                           name_place(problem, plan, i).text);
        visited += !places[stop];
        places[stop] = i + 1;
    }
    for (int32_t stop = 0; stop < problem->count; stop++)
        if (!places[stop])
            return wf_fail(error, WF_ERR_INFEASIBLE, "the plan misses %s; it visits %d of %d stops",
                           wf_name_stop(problem, stop).text, visited, problem->count);
    return WF_OK;
}

static wf_status check_end(const wf_problem *problem, int32_t wanted, int32_t found,
                           const char *verb, wf_error *error) {
    if (!problem->open || wanted == WF_NO_STOP || wanted == found)
        return WF_OK;
    return wf_fail(error, WF_ERR_INFEASIBLE, "the plan must %s at %s, not at %s", verb,
                   wf_name_stop(problem, wanted).text, wf_name_stop(problem, found).text);
}

static bool follows(const wf_problem *problem, int32_t place, int32_t next) {
    return next == place + 1 || (!problem->open && place == problem->count && next == 1);
}

static wf_status check_tour(const wf_problem *problem, const wf_plan *plan, int32_t *places,
                            wf_error *error) {
    if (plan->route_count > 1)
        return wf_fail(error, WF_ERR_INFEASIBLE, WF_SEVERAL_ROUTES);
    WF_TRY(check_visits(problem, plan, WF_NO_STOP, places, error));
    WF_TRY(check_end(problem, problem->start, plan->stops[0], "start", error));
    WF_TRY(check_end(problem, problem->end, plan->stops[plan->stop_count - 1], "end", error));
    for (int32_t i = 0; i < problem->fixed_count; i++) {
        wf_leg leg = problem->fixed[i];
        if (!follows(problem, places[leg.from], places[leg.to]) &&
            !(problem->symmetric && follows(problem, places[leg.to], places[leg.from])))
            return wf_fail(error, WF_ERR_INFEASIBLE, "the plan lacks the fixed leg from %s to %s",
                           wf_name_stop(problem, leg.from).text,
                           wf_name_stop(problem, leg.to).text);
    }
    return WF_OK;
}

static wf_status check_routes(const wf_problem *problem, const wf_plan *plan, int32_t *places,
                              wf_error *error) {
    int32_t depot = wf_depot(problem);
    for (int32_t route = 0; route < plan->route_count; route++) {
        int32_t count = 0;
        const int32_t *stops = wf_plan_route(plan, route, &count);
        if (count == 0 || stops[0] != depot)
            return wf_fail(error, WF_ERR_INFEASIBLE, "route %d must begin at the depot, %s",
                           route + 1, wf_name_stop(problem, depot).text);
        for (int32_t i = 1; i < count; i++)
            if (stops[i] == depot)
                return wf_fail(error, WF_ERR_INFEASIBLE,
                               "route %d visits the depot, %s, again at position %d; a route "
                               "names it only at its beginning",
                               route + 1, wf_name_stop(problem, depot).text, i + 1);
    }
    WF_TRY(check_visits(problem, plan, depot, places, error));
    int32_t vehicles = problem->fleet.vehicles;
    if (vehicles > 0 && wf_vehicles_used(plan) > vehicles)
        return wf_fail(error, WF_ERR_INFEASIBLE, "the plan uses %d vehicles, but the limit is %d",
                       wf_vehicles_used(plan), vehicles);
    return WF_OK;
}

static bool passes(double time, double limit, double clock) {
    return time > limit + WF_TIME_TOLERANCE * clock;
}

static wf_status check_arrival(const wf_drive *drive, int32_t route, wf_error *error) {
    const wf_problem *problem = drive->problem;
    const double *latest = problem->fleet.latest;
    double start = drive->visit.start;
    if (isinf(drive->travel))
        return wf_fail(error, WF_ERR_INFEASIBLE, "%s takes the forbidden leg from %s to %s",
                       name_route(problem, route).text,
                       wf_name_stop(problem, drive->stops[drive->position - 1]).text,
                       wf_name_stop(problem, drive->stop).text);
    if (latest && passes(start, latest[drive->stop], start))
        return wf_fail(error, WF_ERR_INFEASIBLE,
                       "route %d is late: it %s %s at %s, but the latest time there is %s",
                       route + 1, wf_is_back(drive) ? "returns to" : "reaches",
                       wf_name_stop(problem, drive->stop).text, wf_format_time(problem, start).text,
                       wf_format_time(problem, latest[drive->stop]).text);
    return WF_OK;
}

static wf_status check_limits(const wf_problem *problem, const wf_plan *plan, int32_t route,
                              double *cost, wf_error *error) {
    const wf_fleet *fleet = &problem->fleet;
    int32_t overflow = WF_NO_STOP;
    wf_drive drive = wf_drive_route(problem, plan, route);
    while (wf_drive_on(&drive)) {
        WF_TRY(check_arrival(&drive, route, error));
        if (overflow == WF_NO_STOP && drive.visit.load > fleet->capacity * (1 + WF_LOAD_TOLERANCE))
            overflow = drive.stop;
    }
    wf_route_summary whole = drive.so_far;
    if (overflow != WF_NO_STOP)
        return wf_fail(error, WF_ERR_INFEASIBLE,
                       "route %d has a load of %s, but the capacity is %s; it is exceeded at %s",
                       route + 1, wf_format_number(whole.load, 15).text,
                       wf_format_number(fleet->capacity, 15).text,
                       wf_name_stop(problem, overflow).text);
    if (drive.count > 1 &&
        passes(whole.duration, fleet->max_duration, whole.departure + whole.duration))
        return wf_fail(error, WF_ERR_INFEASIBLE,
                       "route %d, whose last stop is %s, has a duration of %s, but the limit is %s",
                       route + 1, wf_name_stop(problem, drive.stops[drive.count - 1]).text,
                       wf_format_time(problem, whole.duration).text,
                       wf_format_time(problem, fleet->max_duration).text);
    *cost = whole.cost;
    return WF_OK;
}

wf_status wf_check(const wf_problem *problem, const wf_plan *plan, double *cost, wf_error *error) {
    if (cost)
        *cost = NAN;
    WF_TRY(wf_check_fleet(problem, error));
    int32_t *places = calloc((size_t)problem->count, sizeof *places);
    if (!places)
        return wf_out_of_memory(error);
    wf_status status = wf_has_vehicles(&problem->fleet) ? check_routes(problem, plan, places, error)
                                                        : check_tour(problem, plan, places, error);
    free(places);
    WF_TRY(status);
    wf_sum sum = {0};
    double total = 0;
    for (int32_t route = 0; route < plan->route_count; route++) {
        double part = 0;
        WF_TRY(check_limits(problem, plan, route, &part, error));
        total = wf_sum_add(&sum, part);
    }
    if (cost)
        *cost = total;
    return WF_OK;
}
