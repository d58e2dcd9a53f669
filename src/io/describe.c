/* Words and figures that several writers use. */
#include "io/formats.h"
#include "io/json.h"

#include <math.h>

wf_phrase wf_describe_shape(const wf_result *result) {
    wf_phrase out;
    const wf_problem *problem = result->problem;
    bool vehicles = wf_has_vehicles(&problem->fleet);
    int32_t count = problem->count - vehicles;
    int32_t routes = wf_vehicles_used(result->plan);
    if (vehicles)
        (void)snprintf(out.text, sizeof out.text, "%d %sroute%s to %d stop%s", routes,
                       problem->open ? "open " : "", routes == 1 ? "" : "s", count,
                       count == 1 ? "" : "s");
    else
        (void)snprintf(out.text, sizeof out.text, "%s through %d stop%s",
                       problem->open ? "Path" : "Loop", count, count == 1 ? "" : "s");
    return out;
}

wf_phrase wf_describe_cost(const wf_result *result) {
    wf_phrase out;
    double cost = result->cost;
    if (!wf_problem_unit(result->problem))
        (void)snprintf(out.text, sizeof out.text, "%s", wf_format_number(cost, 12).text);
    else if (cost < 1000)
        (void)snprintf(out.text, sizeof out.text, "%s m", wf_format_fixed(cost, 1).text);
    else
        (void)snprintf(out.text, sizeof out.text, "%s m (%s km)", wf_format_fixed(cost, 1).text,
                       wf_format_fixed(cost / 1000, 1).text);
    return out;
}

wf_digits wf_describe_time(const wf_problem *problem, double time) {
    return problem->fleet.clock ? wf_format_clock(time, false)
                                : wf_format_number(round(time * 100) / 100, 12);
}

int32_t wf_leg_decimals(const wf_result *result) {
    enum { SAMPLE = 200, MOST = 9 };
    int32_t count = result->plan->stop_count;
    double mean = fabs(result->cost) / count;
    double enough = wf_problem_unit(result->problem) ? 100 : result->problem->matrix ? 1e6 : 1e3;
    int32_t decimals = 0;
    double scale = 1;
    for (int32_t route = 0, seen = 0; route < result->plan->route_count && seen < SAMPLE; route++) {
        wf_drive drive = wf_drive_route(result->problem, result->plan, route);
        for (; seen < SAMPLE && wf_drive_on(&drive); seen++)
            while (decimals < MOST && mean * scale < enough &&
                   fabs(drive.leg * scale - round(drive.leg * scale)) >
                       1e-9 * fabs(drive.leg * scale)) {
                decimals++;
                scale *= 10;
            }
    }
    return decimals;
}

const char *wf_describe_metric(const wf_problem *problem) {
    static const char *const WORDS[] = {
        [WF_METRIC_EUCLIDEAN] = "Straight-line distances in the unit of the coordinates",
        [WF_METRIC_MANHATTAN] = "Manhattan distances in the unit of the coordinates",
        [WF_METRIC_MAXIMUM] = "Distances along the longer axis, in the unit of the coordinates",
        [WF_METRIC_ATT] = "TSPLIB's ATT distances",
        [WF_METRIC_GEO] = "TSPLIB's great-circle kilometres, not road distances",
        [WF_METRIC_GREAT_CIRCLE] = "Great-circle metres, not road distances",
        [WF_METRIC_MATRIX] = "Costs in the unit of the matrix"};
    return WORDS[problem->metric];
}

const char *wf_rounding_name(wf_rounding rounding) {
    static const char *const NAMES[] = {[WF_ROUND_NONE] = "none",
                                        [WF_ROUND_NEAREST] = "nearest",
                                        [WF_ROUND_TRUNCATE1] = "truncate1",
                                        [WF_ROUND_UP] = "up"};
    return NAMES[rounding];
}

const char *wf_stop_title(const wf_problem *problem, int32_t stop, wf_id_buffer *buffer) {
    const char *name = wf_label(&problem->names, stop);
    return *name ? name : wf_problem_id(problem, stop, buffer);
}

const char *wf_source_name(const char *source) {
    source = source ? source : "";
    const char *slash = strrchr(source, '/');
    source = slash ? slash + 1 : source;
    /* A path is bytes, and need not be the UTF-8 that outputs are. */
    return wf_is_utf8(source) ? source : "";
}

void wf_map_position(const wf_problem *problem, int32_t stop, double place[2]) {
    const double *position = wf_position(problem, stop);
    bool globe = wf_is_on_globe(problem);
    place[0] = position[globe];
    place[1] = position[!globe];
    if (problem->metric == WF_METRIC_GEO) {
        wf_problem_radians(problem, stop, &place[1], &place[0]);
        for (int32_t axis = 0; axis < 2; axis++)
            place[axis] = round(place[axis] * (180e4 / M_PI)) / 1e4;
    }
    if (globe && fabs(place[0]) > 180)
        place[0] = remainder(place[0], 360);
}
