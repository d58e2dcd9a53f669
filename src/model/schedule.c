#include "model/schedule.h"

#include "base/status.h"
#include "model/problem.h"

static double travel_time(const wf_problem *problem, int32_t from, int32_t to, double cost) {
    const wf_fleet *fleet = &problem->fleet;
    if (fleet->durations && cost != INFINITY)
        return fleet->durations[from * problem->count + to];
    return fleet->speed > 0 ? cost * 60 / (fleet->speed * 1000) : cost;
}

double wf_problem_duration(const wf_problem *problem, int32_t from, int32_t to) {
    double cost = wf_problem_cost(problem, from, to);
    return isnan(cost) ? NAN : travel_time(problem, from, to, cost);
}

bool wf_drive_on(wf_drive *drive) {
    if (drive->position >= drive->last)
        return false;
    const wf_problem *problem = drive->problem;
    const wf_fleet *fleet = &problem->fleet;
    int32_t position = ++drive->position;
    int32_t before = drive->stop;
    int32_t stop = drive->stop = drive->stops[wf_is_back(drive) ? 0 : position];
    int32_t next = position + 1 < drive->count ? position + 1 : 0;
    drive->leg = drive->onward;
    drive->onward = position < drive->last ? wf_problem_cost(problem, stop, drive->stops[next]) : 0;
    drive->travel = position ? travel_time(problem, before, stop, drive->leg) : 0;
    drive->so_far.cost = wf_sum_add(&drive->cost, drive->leg);
    drive->leaving = drive->visit.start = drive->visit.arrival = drive->leaving + drive->travel;
    if (!wf_is_back(drive)) {
        if (fleet->earliest)
            drive->visit.start = fmax(drive->visit.arrival, fleet->earliest[stop]);
        if (fleet->demands)
            drive->so_far.load = drive->visit.load = wf_sum_add(&drive->load, fleet->demands[stop]);
        drive->leaving = drive->visit.start + wf_service(fleet, stop);
    }
    drive->so_far.duration = drive->leaving - drive->so_far.departure;
    return true;
}

/* Given the drive that sets out as the depot opens. A later start moves a visit only once it has
 * used up the waiting before it (Savelsbergh 1992). */
static double choose_departure(wf_drive drive) {
    const wf_fleet *fleet = &drive.problem->fleet;
    double opening = drive.so_far.departure;
    double busy = 0; /* travel and service so far */
    double last_chance = INFINITY;
    double wanted = opening;
    while (wf_drive_on(&drive)) {
        busy += drive.travel;
        last_chance = fmin(last_chance, fleet->latest[drive.stop] - busy);
        if (drive.position == 1 && drive.visit.start > drive.visit.arrival)
            wanted = drive.visit.start - busy;
        busy += wf_is_back(&drive) ? 0 : wf_service(fleet, drive.stop);
    }
    if (drive.so_far.duration > fleet->max_duration)
        wanted = fmax(wanted, drive.leaving - fmax(busy, fleet->max_duration));
    return fmax(opening, fmin(wanted, last_chance));
}

wf_drive wf_drive_route(const wf_problem *problem, const wf_plan *plan, int32_t route) {
    wf_drive drive = {.problem = problem, .position = -1};
    drive.stops = wf_plan_route(plan, route, &drive.count);
    drive.last = problem->open || drive.count < 2 ? drive.count - 1 : drive.count;
    if (problem->fleet.earliest && drive.count > 0) {
        drive.leaving = drive.so_far.departure = problem->fleet.earliest[drive.stops[0]];
        drive.leaving = drive.so_far.departure = choose_departure(drive);
    }
    return drive;
}

wf_route_summary wf_summarise_route(const wf_problem *problem, const wf_plan *plan, int32_t route) {
    wf_drive drive = wf_drive_route(problem, plan, route);
    while (wf_drive_on(&drive))
        continue;
    return drive.so_far;
}

wf_status wf_plan_schedule(const wf_problem *problem, const wf_plan *plan, int32_t route,
                           wf_route_summary *summary, wf_visit *visits, wf_error *error) {
    int32_t count = 0;
    const int32_t *stops = wf_plan_route(plan, route, &count);
    if (!stops)
        return wf_fail(error, WF_ERR_INPUT, "there is no route %d; routes run from 0 to %d", route,
                       plan->route_count - 1);
    for (int32_t i = 0; i < count; i++)
        if (stops[i] < 0 || stops[i] >= problem->count)
            return wf_fail(error, WF_ERR_INPUT, "the route holds %d, but stops run from 0 to %d",
                           stops[i], problem->count - 1);
    bool timed = wf_knows_travel_times(problem);
    wf_drive drive = wf_drive_route(problem, plan, route);
    while (wf_drive_on(&drive))
        if (visits && !wf_is_back(&drive))
            visits[drive.position] =
                timed ? drive.visit
                      : (wf_visit){.arrival = NAN, .start = NAN, .load = drive.visit.load};
    if (!timed)
        drive.so_far.departure = drive.so_far.duration = NAN;
    if (summary)
        *summary = drive.so_far;
    return WF_OK;
}

static void append_part(wf_digits *out, int64_t part) {
    wf_digits digits = wf_format_integer(part);
    if (out->length)
        out->text[out->length++] = ':';
    if (part < 10)
        out->text[out->length++] = '0';
    for (int32_t i = 0; i < digits.length; i++)
        out->text[out->length++] = digits.text[i];
}

wf_digits wf_format_clock(double minutes, bool with_seconds) {
    if (!(minutes >= 0 && minutes < 1e12))
        return wf_format_number(minutes, 15);
    wf_digits out = {0};
    int64_t seconds = with_seconds ? llround(minutes * 60) : 60 * llround(minutes);
    append_part(&out, seconds / 3600);
    append_part(&out, seconds / 60 % 60);
    if (with_seconds)
        append_part(&out, seconds % 60);
    return out;
}

wf_digits wf_format_time(const wf_problem *problem, double time) {
    return problem->fleet.clock ? wf_format_clock(time, fabs(time - round(time)) > 1e-9)
                                : wf_format_number(time, 12);
}
