#include "solve/obstacles.h"

#include <math.h>
#include <string.h>

#include "model/proof.h"

typedef enum { FORWARD, BACKWARD, EITHER_WAY } direction;

/* No leg leads into the start of a path, or out of its end. */
static bool usable(const wf_problem *problem, int32_t from, int32_t to) {
    size_t leg = (size_t)from * (size_t)problem->count + (size_t)to;
    return from != to && !(problem->matrix && isinf(problem->matrix[leg])) &&
           !(problem->fleet.durations_forbid && isinf(problem->fleet.durations[leg])) &&
           !(problem->open && (to == problem->start || from == problem->end));
}

static bool leads(const wf_problem *problem, int32_t stop, int32_t other, direction way) {
    return (way != BACKWARD && usable(problem, stop, other)) ||
           (way != FORWARD && usable(problem, other, stop));
}

/* Counts no further than two. */
static int count_legs(const wf_problem *problem, int32_t stop, direction way) {
    int count = 0;
    for (int32_t other = 0; other < problem->count && count < 2; other++)
        count += leads(problem, stop, other, way);
    return count;
}

/* Only the ends of a path can do with fewer than `needed` legs. */
static wf_status check_legs(const wf_problem *problem, direction way, int needed, const char *lack,
                            wf_error *error) {
    bool excuses_start = problem->open && way != FORWARD;
    bool excuses_end = problem->open && way != BACKWARD;
    int free_ends = (excuses_start && problem->start == WF_NO_STOP) +
                    (excuses_end && problem->end == WF_NO_STOP);
    for (int32_t stop = 0, first = WF_NO_STOP; stop < problem->count; stop++) {
        if ((excuses_start && stop == problem->start) || (excuses_end && stop == problem->end) ||
            count_legs(problem, stop, way) >= needed)
            continue;
        if (free_ends-- > 0) {
            first = stop;
        } else if (first == WF_NO_STOP) {
            return wf_fail(error, WF_ERR_INFEASIBLE, "no tour exists (proven): %s %s", lack,
                           wf_name_stop(problem, stop).text);
        } else {
            return wf_fail(error, WF_ERR_INFEASIBLE,
                           "no tour exists (proven): %s %s, and the same holds for %s; a path "
                           "has too few ends for them",
                           lack, wf_name_stop(problem, first).text,
                           wf_name_stop(problem, stop).text);
        }
    }
    return WF_OK;
}

/* `waiting` has room for every stop. */
static wf_status check_reach(const wf_problem *problem, int32_t root, direction way,
                             int32_t *waiting, wf_error *error) {
    for (int32_t stop = 0; stop < problem->count; stop++)
        waiting[stop] = stop;
    waiting[root] = 0;
    waiting[0] = root;
    /* The stops before `reached` have been reached, so a dense matrix takes a few rows. */
    int32_t reached = 1;
    for (int32_t scanned = 0; scanned < reached; scanned++)
        for (int32_t i = reached; i < problem->count; i++) {
            int32_t stop = waiting[i];
            if (leads(problem, waiting[scanned], stop, way)) {
                waiting[i] = waiting[reached];
                waiting[reached++] = stop;
            }
        }
    if (reached == problem->count)
        return WF_OK;
    int32_t lost = waiting[reached];
    return wf_fail(error, WF_ERR_INFEASIBLE,
                   "no %s exists (proven): no chain of allowed legs leads from %s to %s; allow "
                   "more legs, or take %s out",
                   wf_has_vehicles(&problem->fleet) ? "plan" : "tour",
                   wf_name_stop(problem, way == BACKWARD ? lost : root).text,
                   wf_name_stop(problem, way == BACKWARD ? root : lost).text,
                   wf_name_stop(problem, lost).text);
}

wf_status wf_find_obstacle(const wf_problem *problem, wf_arena *scratch, wf_error *error) {
    if (problem->metric != WF_METRIC_MATRIX || problem->count < 2)
        return WF_OK;
    WF_TRY(check_legs(problem, BACKWARD, 1, "no allowed leg leads into", error));
    WF_TRY(check_legs(problem, FORWARD, 1, "no allowed leg leads out of", error));
    if (problem->count > 2)
        WF_TRY(
            check_legs(problem, EITHER_WAY, 2, "allowed legs join only one other stop to", error));

    int32_t *waiting = WF_NEW(scratch, int32_t, problem->count);
    if (!waiting)
        return wf_out_of_memory(error);
    if (!problem->open || problem->start != WF_NO_STOP)
        WF_TRY(check_reach(problem, problem->open ? problem->start : 0, FORWARD, waiting, error));
    if (!problem->open || problem->end != WF_NO_STOP)
        WF_TRY(check_reach(problem, problem->open ? problem->end : 0, BACKWARD, waiting, error));
    return check_reach(problem, 0, EITHER_WAY, waiting, error);
}

/* A stop that no other customer leads to begins a route, and one that leads to none ends one. */
static wf_status check_route_ends(const wf_problem *problem, direction way, wf_error *error) {
    int32_t depot = wf_depot(problem);
    int32_t count = 0;
    int32_t example = WF_NO_STOP;
    for (int32_t stop = problem->count - 1; stop >= 0; stop--) {
        if (stop == depot || count_legs(problem, stop, way) > leads(problem, stop, depot, way))
            continue;
        count++;
        example = stop;
    }
    if (count <= problem->fleet.vehicles)
        return WF_OK;
    return wf_too_few_vehicles(problem, count, error,
                               "%s and %d more must each %s a route, since no allowed leg leads %s "
                               "another order",
                               wf_name_stop(problem, example).text, count - 1,
                               way == FORWARD ? "end" : "begin",
                               way == FORWARD ? "from them to" : "to them from");
}

wf_status wf_find_leg_obstacle(const wf_problem *problem, wf_arena *scratch, wf_error *error) {
    if (!problem->matrix && !problem->fleet.durations_forbid)
        return WF_OK;
    int32_t depot = wf_depot(problem);
    int32_t *waiting = WF_NEW(scratch, int32_t, problem->count);
    if (!waiting)
        return wf_out_of_memory(error);
    WF_TRY(check_reach(problem, depot, FORWARD, waiting, error));
    if (!problem->open)
        WF_TRY(check_reach(problem, depot, BACKWARD, waiting, error));
    for (int32_t stop = 0; stop < problem->count && !problem->open; stop++)
        if (stop != depot && !usable(problem, depot, stop) &&
            count_legs(problem, stop, EITHER_WAY) < 2)
            return wf_disprove(error,
                               "allowed legs join only one other stop to %s, and no route visits "
                               "that twice; allow more legs, or take the stop out",
                               wf_name_stop(problem, stop).text);
    if (problem->fleet.vehicles == 0)
        return WF_OK;
    WF_TRY(check_route_ends(problem, BACKWARD, error));
    return check_route_ends(problem, FORWARD, error);
}
