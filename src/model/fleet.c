#include "base/number.h"
#include "base/status.h"
#include "model/problem.h"

#include <stdlib.h>
#include <string.h>

int32_t wf_depot(const wf_problem *problem) {
    return problem->start == WF_NO_STOP ? 0 : problem->start;
}

double *wf_filled(size_t count, double value) {
    double *values = malloc(count * sizeof *values);
    for (size_t i = 0; values && i < count; i++)
        values[i] = value;
    return values;
}

void wf_fleet_free(wf_fleet *fleet) {
    free(fleet->demands);
    free(fleet->earliest);
    free(fleet->latest);
    free(fleet->service);
    free(fleet->durations);
}

static bool is_amount(double value, bool may_be_infinite) {
    return value >= 0 && (value <= WF_MAX_MAGNITUDE || (may_be_infinite && value == INFINITY));
}

static wf_status check_amounts(const wf_problem *problem, const double *values, const char *name,
                               bool may_be_infinite, wf_error *error) {
    for (int32_t stop = 0; values && stop < problem->count; stop++)
        if (!is_amount(values[stop], may_be_infinite))
            return wf_fail(error, WF_ERR_INPUT,
                           "the %s at index %d is %s; it must be from 0 to 1e100%s", name, stop,
                           wf_format_number(values[stop], 15).text,
                           may_be_infinite ? ", or infinity for no limit" : "");
    return WF_OK;
}

/* NULL without memory. */
static double *copy_of(const double *values, size_t count) {
    double *copy = malloc(count * sizeof *copy);
    return copy ? memcpy(copy, values, count * sizeof *copy) : NULL;
}

static wf_status set_amounts(wf_problem *problem, double **field, const double *values,
                             const char *name, wf_error *error) {
    WF_TRY(check_amounts(problem, values, name, false, error));
    double *copy = values ? copy_of(values, (size_t)problem->count) : NULL;
    if (values && !copy)
        return wf_out_of_memory(error);
    free(*field);
    *field = copy;
    return WF_OK;
}

wf_status wf_problem_set_demands(wf_problem *problem, const double *demands, wf_error *error) {
    return set_amounts(problem, &problem->fleet.demands, demands, "demand", error);
}

wf_status wf_problem_set_service(wf_problem *problem, const double *service, wf_error *error) {
    return set_amounts(problem, &problem->fleet.service, service, "service time", error);
}

static wf_status set_limit(double *field, double limit, const char *name, wf_error *error) {
    if (!is_amount(limit, true) || limit == 0)
        return wf_fail(error, WF_ERR_INPUT,
                       "the %s is %s; it must be above 0 and at most 1e100, or infinity for no "
                       "limit",
                       name, wf_format_number(limit, 15).text);
    *field = limit;
    return WF_OK;
}

wf_status wf_problem_set_capacity(wf_problem *problem, double capacity, wf_error *error) {
    return set_limit(&problem->fleet.capacity, capacity, "capacity", error);
}

wf_status wf_problem_set_max_duration(wf_problem *problem, double duration, wf_error *error) {
    return set_limit(&problem->fleet.max_duration, duration, "limit on duration", error);
}

wf_status wf_problem_set_vehicles(wf_problem *problem, int32_t vehicles, wf_error *error) {
    if (vehicles < 0)
        return wf_fail(error, WF_ERR_INPUT,
                       "there cannot be %d vehicles; give 0 for as many as needed", vehicles);
    problem->fleet.vehicles = vehicles;
    return WF_OK;
}

wf_status wf_problem_set_speed(wf_problem *problem, double kilometres_per_hour, wf_error *error) {
    if (kilometres_per_hour != 0 && !(kilometres_per_hour >= 1e-9 && kilometres_per_hour <= 1e9))
        return wf_fail(error, WF_ERR_INPUT, "the speed is %s; it must be from 1e-9 to 1e9 km/h",
                       wf_format_number(kilometres_per_hour, 15).text);
    problem->fleet.speed = kilometres_per_hour;
    return WF_OK;
}

void wf_problem_set_clock(wf_problem *problem, bool clock) {
    problem->fleet.clock = clock;
}

wf_status wf_problem_set_windows(wf_problem *problem, const double *earliest, const double *latest,
                                 wf_error *error) {
    size_t count = (size_t)problem->count;
    WF_TRY(check_amounts(problem, earliest, "earliest time", false, error));
    WF_TRY(check_amounts(problem, latest, "latest time", true, error));
    for (int32_t stop = 0; earliest && latest && stop < problem->count; stop++)
        WF_TRY(wf_check_window(problem, stop, earliest[stop], latest[stop], error));
    double *opens = NULL;
    double *closes = NULL;
    if (earliest || latest) {
        opens = earliest ? copy_of(earliest, count) : wf_filled(count, 0);
        closes = latest ? copy_of(latest, count) : wf_filled(count, INFINITY);
        if (!opens || !closes) {
            free(opens);
            free(closes);
            return wf_out_of_memory(error);
        }
    }
    free(problem->fleet.earliest);
    free(problem->fleet.latest);
    problem->fleet.earliest = opens;
    problem->fleet.latest = closes;
    return WF_OK;
}

void wf_problem_adopt_durations(wf_problem *problem, double *durations) {
    size_t count = (size_t)problem->count;
    bool forbids = false;
    for (size_t stop = 0; durations && stop < count; stop++)
        durations[stop * count + stop] = 0;
    for (size_t leg = 0; durations && leg < count * count && !forbids; leg++)
        forbids = isinf(durations[leg]) && !(problem->matrix && isinf(problem->matrix[leg]));
    free(problem->fleet.durations);
    problem->fleet.durations = durations;
    problem->fleet.durations_forbid = forbids;
}

wf_status wf_problem_set_durations(wf_problem *problem, const double *durations, wf_error *error) {
    int32_t count = durations ? problem->count : 0;
    if (durations)
        WF_TRY(wf_check_size(count, true, error));
    for (int32_t from = 0; from < count; from++)
        for (int32_t to = 0; to < count; to++)
            if (from != to && !is_amount(durations[from * count + to], true))
                return wf_fail(error, WF_ERR_INPUT,
                               "the duration at [%d, %d] is %s; it must be from 0 to 1e100, or "
                               "infinity to forbid the leg",
                               from, to, wf_format_number(durations[from * count + to], 15).text);
    double *copy = durations ? copy_of(durations, (size_t)count * (size_t)count) : NULL;
    if (durations && !copy)
        return wf_out_of_memory(error);
    wf_problem_adopt_durations(problem, copy);
    return WF_OK;
}
