/* Dijkstra's method (1959) on the complete graph. Coordinates make do with the direct leg. */
#include "solve/timing.h"

#include "base/sort.h"

/* Rounded coordinates are searched up to this many stops, which takes some milliseconds. */
enum { MOST_SEARCHED = 1200 };

static double loss_of_a_leg(const wf_problem *problem) {
    if (problem->matrix || problem->fleet.durations)
        return INFINITY;
    double loss = problem->rounding == WF_ROUND_NEAREST     ? 0.5
                  : problem->rounding == WF_ROUND_TRUNCATE1 ? 0.1
                                                            : 0;
    if (problem->metric == WF_METRIC_GEO) /* an arc cosine has few digits near 0 */
        loss += 1e-3;
    return problem->fleet.speed > 0 ? loss * 60 / (problem->fleet.speed * 1000) : loss;
}

bool wf_survey_roads(wf_roads *roads, const wf_problem *problem, wf_budget *budget,
                     wf_arena *arena) {
    const wf_fleet *fleet = &problem->fleet;
    double loss = loss_of_a_leg(problem);
    *roads = (wf_roads){.problem = problem,
                        .fleet = fleet,
                        .depot = wf_depot(problem),
                        .budget = budget,
                        .leg_loss = loss,
                        .saving = 2 * loss,

                        .waiting = WF_NEW(arena, int32_t, problem->count)};
    double least_service = INFINITY;
    for (int32_t stop = 0; stop < problem->count; stop++) {
        roads->noise = WF_MAX(roads->noise, WF_SURELY * wf_earliest(fleet, stop));
        if (stop == roads->depot)
            continue;
        least_service = WF_MIN(least_service, wf_service(fleet, stop));
        roads->saving += WF_MAX(0, loss - wf_service(fleet, stop));
    }
    /* A stop on the way wins at most the rounding of its two legs and of the direct one. */
    bool detours_pay = least_service < 3 * loss;
    roads->searches = detours_pay && (isinf(loss) || problem->count <= MOST_SEARCHED);
    if (roads->searches || !detours_pay)
        roads->saving = 0;
    return roads->waiting != NULL;
}

static bool is_past(double time, double limit) {
    return time > limit * (1 + WF_SURELY);
}

double wf_least_duration(const wf_roads *roads, wf_timing timing) {
    return WF_MAX(timing.out, timing.start - wf_latest(roads->fleet, roads->depot)) + timing.back;
}

wf_timeliness wf_judge_timing(const wf_roads *roads, int32_t stop, wf_timing timing) {
    const wf_fleet *fleet = roads->fleet;
    if (isinf(timing.start) || is_past(timing.start, wf_latest(fleet, stop)))
        return WF_LATE_THERE;
    if (!roads->problem->open &&
        is_past(timing.start + timing.back, wf_latest(fleet, roads->depot)))
        return WF_LATE_BACK;
    return is_past(wf_least_duration(roads, timing), fleet->max_duration + roads->noise)
               ? WF_TOO_LONG
               : WF_IN_TIME;
}

double wf_direct_span(const wf_roads *roads, int32_t from, int32_t to) {
    double travel = wf_problem_duration(roads->problem, from, to) - roads->saving;
    return wf_service(roads->fleet, from) + WF_MAX(0, travel);
}

wf_timing *wf_time_directly(const wf_roads *roads, wf_arena *arena) {
    const wf_fleet *fleet = roads->fleet;
    wf_timing *timings = WF_NEW(arena, wf_timing, roads->problem->count);
    for (int32_t stop = 0; timings && stop < roads->problem->count; stop++) {
        double out = wf_direct_span(roads, roads->depot, stop);
        double start = WF_MAX(wf_earliest(fleet, roads->depot) + out, wf_earliest(fleet, stop));
        double back = roads->problem->open ? wf_service(fleet, stop)
                                           : wf_direct_span(roads, stop, roads->depot);
        timings[stop] = (wf_timing){start, out, back};
    }
    return timings;
}

typedef enum { FORWARD, BACKWARD, BY_THE_CLOCK } manner;

static double onward(const wf_roads *roads, manner way, int32_t from, int32_t to, double time) {
    time += way == BACKWARD ? wf_direct_span(roads, to, from) : wf_direct_span(roads, from, to);
    return way == BY_THE_CLOCK ? WF_MAX(time, wf_earliest(roads->fleet, to)) : time;
}

/* No chain passes the depot, or a stop that has closed. Where the budget ends, the stops that are
 * left get the time reached so far. */
static void spread(const wf_roads *roads, int32_t root, manner way, double *times) {
    int32_t *waiting = roads->waiting;
    int32_t count = 0;
    for (int32_t stop = 0; stop < roads->problem->count; stop++) {
        times[stop] = INFINITY;
        if (stop != root && stop != roads->depot)
            waiting[count++] = stop;
    }
    times[root] = way == BY_THE_CLOCK ? wf_earliest(roads->fleet, root) : 0;
    for (int32_t from = root; count > 0 && times[from] < INFINITY;) {
        bool closed = way == BY_THE_CLOCK && is_past(times[from], wf_latest(roads->fleet, from));
        bool cut_short = count % 64 == 0 && wf_budget_over(roads->budget);
        int32_t nearest = 0;
        for (int32_t i = 0; i < count; i++) {
            int32_t to = waiting[i];
            double time = cut_short ? times[from]
                          : closed  ? INFINITY
                                    : onward(roads, way, from, to, times[from]);
            times[to] = WF_MIN(times[to], time);
            nearest = times[to] < times[waiting[nearest]] ? i : nearest;
        }
        from = waiting[nearest];
        waiting[nearest] = waiting[count - 1];
        count = cut_short ? 0 : count - 1;
    }
}

void wf_least_spans(const wf_roads *roads, int32_t root, double *spans) {
    spread(roads, root, FORWARD, spans);
}

bool wf_take_detours(const wf_roads *roads, wf_arena *scratch, wf_timing *timings) {
    int32_t count = roads->problem->count;
    if (!roads->searches)
        return true;
    double *times = WF_NEW(scratch, double, count);
    if (!times)
        return false;
    spread(roads, roads->depot, BY_THE_CLOCK, times);
    for (int32_t stop = 0; stop < count; stop++)
        timings[stop].start = times[stop];
    if (roads->fleet->max_duration < INFINITY) {
        spread(roads, roads->depot, FORWARD, times);
        for (int32_t stop = 0; stop < count; stop++)
            timings[stop].out = times[stop];
    }
    if (!roads->problem->open) {
        spread(roads, roads->depot, BACKWARD, times);
        for (int32_t stop = 0; stop < count; stop++)
            timings[stop].back = times[stop];
    }
    return true;
}
