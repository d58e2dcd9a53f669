/* Which settings of a fleet go together. */
#include "base/status.h"
#include "model/problem.h"
#include "model/schedule.h"

bool wf_knows_travel_times(const wf_problem *problem) {
    const wf_fleet *fleet = &problem->fleet;
    return fleet->durations ||
           (!problem->negative_costs && (fleet->speed > 0 || !(problem->latlon || fleet->clock)));
}

bool wf_has_times(const wf_problem *problem) {
    const wf_fleet *fleet = &problem->fleet;
    return (wf_limits_time(fleet) || fleet->service || fleet->durations || fleet->speed > 0) &&
           wf_knows_travel_times(problem);
}

wf_status wf_check_window(const wf_problem *problem, int32_t stop, double earliest, double latest,
                          wf_error *error) {
    if (earliest <= latest)
        return WF_OK;
    return wf_fail(error, WF_ERR_INPUT, "%s has its earliest time, %s, after its latest, %s; %s",
                   wf_name_stop(problem, stop).text, wf_format_time(problem, earliest).text,
                   wf_format_time(problem, latest).text,
                   problem->fleet.clock
                       ? "swap them, or for a window past midnight count on, as in 26:00 for 2:00"
                       : "swap or correct them");
}

static wf_status check_loads(const wf_problem *problem, wf_error *error) {
    const wf_fleet *fleet = &problem->fleet;
    int32_t depot = wf_depot(problem);
    if (fleet->demands && fleet->capacity == INFINITY)
        return wf_fail(error, WF_ERR_INPUT,
                       "the stops have demands, but the vehicles have no capacity; give "
                       "--capacity, or take the demands away");
    if (!fleet->demands && fleet->capacity < INFINITY)
        return wf_fail(error, WF_ERR_INPUT,
                       "the vehicles have a capacity, but the stops have no demands; add a column "
                       "named demand, or leave --capacity out");
    if (fleet->demands && fleet->demands[depot] > 0)
        return wf_fail(error, WF_ERR_INPUT,
                       "the depot, %s, has a demand of %s, so it is probably an order; name the "
                       "depot with --start, or make its demand 0",
                       wf_name_stop(problem, depot).text,
                       wf_format_number(fleet->demands[depot], 15).text);
    return WF_OK;
}

static const char *fault_in_times(const wf_problem *problem) {
    const wf_fleet *fleet = &problem->fleet;
    if (fleet->durations && fleet->speed > 0)
        return "--speed and --durations both give travel times; keep one";
    if (fleet->speed > 0 && problem->metric == WF_METRIC_GEO)
        return "--speed needs costs in metres, and GEO costs are kilometres; give --durations";
    if (fleet->durations_forbid && !wf_has_vehicles(fleet))
        return "the durations forbid legs that the costs allow, and a single tour goes by its "
               "costs; forbid them in --matrix too, or give --vehicles 1";
    if (!(wf_limits_time(fleet) || fleet->speed > 0) || wf_knows_travel_times(problem))
        return NULL;
    if (problem->negative_costs)
        return "some costs are negative, so they cannot give travel times; give --durations";
    return "times are in minutes, but the legs have no travel times; give --speed in km/h, or a "
           "matrix of minutes with --durations";
}

wf_status wf_check_fleet(const wf_problem *problem, wf_error *error) {
    bool vehicles = wf_has_vehicles(&problem->fleet);
    if (vehicles && problem->end != WF_NO_STOP)
        return wf_fail(error, WF_ERR_INPUT,
                       "vehicles cannot be given an end; leave --end out, and they return to the "
                       "depot or, with --open, stop at their last order");
    if (vehicles && problem->fixed_count)
        return wf_fail(error, WF_ERR_INPUT,
                       "fixed legs are not supported with vehicles, loads or time limits; take "
                       "one or the other away");
    WF_TRY(check_loads(problem, error));
    const char *fault = fault_in_times(problem);
    return fault ? wf_fail(error, WF_ERR_INPUT, "%s", fault) : WF_OK;
}
