/* First what keeps one stop from being served at all, then what calls for more vehicles. */
#include "solve/fleet_obstacles.h"

#include "base/sort.h"
#include "exact/packing.h"
#include "model/proof.h"
#include "model/schedule.h"
#include "solve/fleet_size.h"
#include "solve/obstacles.h"

typedef struct {
    char text[48];
} aside;

static aside others_too(int32_t others) {
    aside out = {""};
    if (others > 0)
        (void)snprintf(out.text, sizeof out.text, " (%d more %s the same fault)", others,
                       others == 1 ? "stop has" : "stops have");
    return out;
}

static wf_status check_orders(const wf_problem *problem, wf_error *error) {
    const wf_fleet *fleet = &problem->fleet;
    int32_t largest = 0;
    int32_t count = 0;
    for (int32_t stop = 0; fleet->demands && stop < problem->count; stop++) {
        count += fleet->demands[stop] > wf_load_limit(fleet->capacity);
        largest = fleet->demands[stop] > fleet->demands[largest] ? stop : largest;
    }
    if (count == 0)
        return WF_OK;
    return wf_disprove(error,
                       "%s has a demand of %s, but the capacity is %s%s; split the order over "
                       "several rows, or raise --capacity",
                       wf_name_stop(problem, largest).text,
                       wf_format_number(fleet->demands[largest], 15).text,
                       wf_format_number(fleet->capacity, 15).text, others_too(count - 1).text);
}

static wf_status report(const wf_roads *roads, int32_t stop, wf_timing best, int32_t others,
                        wf_error *error) {
    const wf_problem *problem = roads->problem;
    const wf_fleet *fleet = roads->fleet;
    wf_stop_name name = wf_name_stop(problem, stop);
    switch (wf_judge_timing(roads, stop, best)) {
    case WF_LATE_THERE:
        if (isinf(best.start))
            return wf_disprove(error,
                               "every way to %s leads through a stop that has closed by then%s; "
                               "allow more legs, or take the stop out",
                               name.text, others_too(others).text);
        return wf_disprove(error,
                           "no vehicle can reach %s before %s, but its latest time is %s%s; widen "
                           "its window, open the depot earlier, or take the stop out",
                           name.text, wf_format_time(problem, best.start).text,
                           wf_format_time(problem, fleet->latest[stop]).text,
                           others_too(others).text);
    case WF_LATE_BACK:
        return wf_disprove(error,
                           "no vehicle that serves %s can be back before %s, but the depot closes "
                           "at %s%s; close it later, let routes end elsewhere with --open, or take "
                           "the stop out",
                           name.text, wf_format_time(problem, best.start + best.back).text,
                           wf_format_time(problem, fleet->latest[roads->depot]).text,
                           others_too(others).text);
    default:
        return wf_disprove(error,
                           "a route that serves %s takes at least %s, but the limit on duration is "
                           "%s%s; raise --max-duration, or take the stop out",
                           name.text, wf_format_time(problem, wf_least_duration(roads, best)).text,
                           wf_format_time(problem, fleet->max_duration).text,
                           others_too(others).text);
    }
}

static wf_status report_first_fault(const wf_roads *roads, const wf_timing *best, wf_error *error) {
    int32_t faults[WF_TOO_LONG + 1] = {0};
    int32_t firsts[WF_TOO_LONG + 1] = {0};
    for (int32_t stop = roads->problem->count - 1; stop >= 0; stop--) {
        wf_timeliness verdict =
            stop == roads->depot ? WF_IN_TIME : wf_judge_timing(roads, stop, best[stop]);
        faults[verdict]++;
        firsts[verdict] = stop;
    }
    for (int32_t kind = WF_LATE_THERE; kind <= WF_TOO_LONG; kind++)
        if (faults[kind] > 0)
            return report(roads, firsts[kind], best[firsts[kind]], faults[kind] - 1, error);
    return WF_OK;
}

/* Detours are sought only where some stop cannot be served alone. */
static wf_status check_times(const wf_roads *roads, wf_arena *scratch, wf_error *error) {
    wf_timing *best = wf_time_directly(roads, scratch);
    if (best && report_first_fault(roads, best, NULL) == WF_OK)
        return WF_OK;
    if (!best || !wf_take_detours(roads, scratch, best))
        return wf_out_of_memory(error);
    return report_first_fault(roads, best, error);
}

static bool need_for_loads(const wf_problem *problem, wf_arena *scratch, wf_need *need) {
    const wf_fleet *fleet = &problem->fleet;
    wf_sum sum = {0};
    double total = 0;
    double largest = 0;
    for (int32_t stop = 0; stop < problem->count; stop++) {
        total = wf_sum_add(&sum, fleet->demands[stop]);
        largest = WF_MAX(largest, fleet->demands[stop]);
    }
    /* With room to spare for the largest order in every vehicle, any way of loading works. */
    if (total <= fleet->vehicles * (fleet->capacity - largest))
        return true;
    int32_t fewest = wf_fewest_bins(fleet->demands, problem->count, fleet->capacity, scratch);
    if (fewest <= need->vehicles)
        return !scratch->failed;
    need->vehicles = fewest;
    double room = fleet->vehicles * fleet->capacity;
    wf_describe(&need->reason, "the total demand is %s and the fleet holds %s%s",
                wf_format_number(total, 13).text, wf_format_number(room, 13).text,
                total > wf_load_limit(room) ? "" : ", but whole orders do not pack so tightly");
    return true;
}

static wf_status check_fleet_size(const wf_roads *roads, wf_arena *scratch, wf_error *error) {
    const wf_problem *problem = roads->problem;
    const wf_fleet *fleet = roads->fleet;
    wf_need need = {.vehicles = fleet->vehicles};
    if (fleet->vehicles == 0 || fleet->vehicles >= problem->count - 1)
        return WF_OK;
    if (fleet->demands && !need_for_loads(problem, scratch, &need))
        return wf_out_of_memory(error);
    int32_t for_loads = need.vehicles;
    if (wf_limits_time(fleet) &&
        !(wf_need_for_clashes(roads, scratch, &need) && wf_need_for_work(roads, scratch, &need)))
        return wf_out_of_memory(error);
    if (need.vehicles == fleet->vehicles)
        return WF_OK;
    if (need.vehicles == for_loads)
        return wf_too_small_a_fleet(problem, need.vehicles, error, need.reason.message);
    return wf_too_few_vehicles(problem, need.vehicles, error, "%s", need.reason.message);
}

static wf_status find(const wf_problem *problem, wf_budget *budget, wf_arena *scratch,
                      wf_error *error) {
    WF_TRY(check_orders(problem, error));
    WF_TRY(wf_find_leg_obstacle(problem, scratch, error));
    wf_roads roads;
    if (!wf_survey_roads(&roads, problem, budget, scratch))
        return wf_out_of_memory(error);
    if (wf_limits_time(&problem->fleet))
        WF_TRY(check_times(&roads, scratch, error));
    return check_fleet_size(&roads, scratch, error);
}

wf_status wf_find_fleet_obstacle(const wf_problem *problem, wf_budget *budget, wf_arena *scratch,
                                 wf_error *error) {
    const wf_block *mark = scratch->newest;
    wf_status status = find(problem, budget, scratch, error);
    wf_arena_release(scratch, mark);
    return status;
}
