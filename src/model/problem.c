#include "model/problem.h"

#include "base/grow.h"
#include "base/number.h"
#include "base/status.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

wf_problem *wf_problem_create(void) {
    wf_problem *problem = malloc(sizeof *problem);
    if (problem)
        *problem = (wf_problem){.dimensions = 2,
                                .symmetric = true,
                                .start = WF_NO_STOP,
                                .end = WF_NO_STOP,
                                .fleet = {.capacity = INFINITY, .max_duration = INFINITY}};
    return problem;
}

void wf_problem_free(wf_problem *problem) {
    if (!problem)
        return;
    free(problem->coordinates);
    free(problem->matrix);
    free(problem->fixed);
    wf_fleet_free(&problem->fleet);
    wf_labels_free(&problem->ids);
    wf_labels_free(&problem->names);
    free(problem->source);
    free(problem->sheet.text);
    free(problem->sheet.rows);
    free(problem);
}

wf_status wf_check_size(int64_t count, bool matrix, wf_error *error) {
    int32_t limit = matrix ? WF_MAX_MATRIX_STOPS : WF_MAX_STOPS;
    if (count < 1)
        return wf_fail(error, WF_ERR_INPUT, "there are no stops; a problem needs at least one");
    if (count > limit)
        return wf_fail(error, WF_ERR_INPUT, "%" PRId64 " stops are beyond the limit of %d for %s",
                       count, limit, matrix ? "a matrix; give coordinates" : "coordinates");
    return WF_OK;
}

void wf_problem_adopt_matrix(wf_problem *problem, double *matrix) {
    size_t count = (size_t)problem->count;
    bool symmetric = true;
    bool negative = false;
    for (size_t from = 0; from < count; from++) {
        matrix[from * count + from] = 0;
        for (size_t to = 0; to < count; to++)
            negative |= matrix[from * count + to] < 0;
        for (size_t to = 0; symmetric && to < from; to++)
            symmetric = matrix[from * count + to] == matrix[to * count + from];
    }
    problem->metric = WF_METRIC_MATRIX;
    problem->matrix = matrix;
    problem->symmetric = symmetric;
    problem->negative_costs = negative;
}

wf_status wf_check_coordinates(const double *values, int32_t count, bool latlon, wf_error *error) {
    static const char *const NAMES[2][2] = {{"x", "y"}, {"latitude", "longitude"}};
    static const double LIMITS[2][2] = {{WF_MAX_MAGNITUDE, WF_MAX_MAGNITUDE}, {90, 360}};
    for (int32_t i = 0; i < 2 * count; i++) {
        double limit = LIMITS[latlon][i % 2];
        if (!(fabs(values[i]) <= limit))
            return wf_fail(error, WF_ERR_INPUT,
                           "the %s at index %d is %s; it must be within %s of 0",
                           NAMES[latlon][i % 2], i / 2, wf_format_number(values[i], 15).text,
                           wf_format_number(limit, 15).text);
    }
    return WF_OK;
}

static wf_status check_costs(const double *costs, int32_t count, wf_error *error) {
    for (int32_t from = 0; from < count; from++)
        for (int32_t to = 0; to < count; to++) {
            double cost = costs[from * count + to];
            if (from != to && cost != INFINITY && !(fabs(cost) <= WF_MAX_MAGNITUDE))
                return wf_fail(error, WF_ERR_INPUT,
                               "the cost at [%d, %d] is %s; it must be within 1e100 of 0, or "
                               "infinity to forbid the leg",
                               from, to, wf_format_number(cost, 15).text);
        }
    return WF_OK;
}

static wf_status from_array(const double *values, int32_t count, wf_metric metric, wf_problem **out,
                            wf_error *error) {
    bool matrix = metric == WF_METRIC_MATRIX;
    bool latlon = metric == WF_METRIC_GREAT_CIRCLE;
    *out = NULL;
    WF_TRY(wf_check_size(values ? count : 0, matrix, error));
    WF_TRY(matrix ? check_costs(values, count, error)
                  : wf_check_coordinates(values, count, latlon, error));
    size_t bytes = (size_t)count * (size_t)(matrix ? count : 2) * sizeof *values;
    double *copy = malloc(bytes);
    wf_problem *problem = copy ? wf_problem_create() : NULL;
    if (!problem) {
        free(copy);
        return wf_out_of_memory(error);
    }
    memcpy(copy, values, bytes);
    problem->count = count;
    problem->metric = metric;
    problem->latlon = latlon;
    if (matrix)
        wf_problem_adopt_matrix(problem, copy);
    else
        problem->coordinates = copy;
    *out = problem;
    return WF_OK;
}

wf_status wf_problem_from_points(const double *xy, int32_t count, wf_problem **out,
                                 wf_error *error) {
    return from_array(xy, count, WF_METRIC_EUCLIDEAN, out, error);
}

wf_status wf_problem_from_latlon(const double *latlon, int32_t count, wf_problem **out,
                                 wf_error *error) {
    return from_array(latlon, count, WF_METRIC_GREAT_CIRCLE, out, error);
}

wf_status wf_problem_from_matrix(const double *costs, int32_t count, wf_problem **out,
                                 wf_error *error) {
    return from_array(costs, count, WF_METRIC_MATRIX, out, error);
}

static wf_status check_stop(const wf_problem *problem, int32_t stop, int32_t lowest,
                            const char *role, wf_error *error) {
    if (stop < lowest || stop >= problem->count)
        return wf_fail(error, WF_ERR_INPUT, "%s is %d, but stops run from 0 to %d", role, stop,
                       problem->count - 1);
    return WF_OK;
}

wf_status wf_problem_set_ends(wf_problem *problem, bool open, int32_t start, int32_t end,
                              wf_error *error) {
    WF_TRY(check_stop(problem, start, WF_NO_STOP, "the start", error));
    WF_TRY(check_stop(problem, end, WF_NO_STOP, "the end", error));
    if (!open && end != WF_NO_STOP)
        return wf_fail(error, WF_ERR_INPUT, "a loop has no end; ask for an open path");
    bool returns = end != WF_NO_STOP && end == start;
    problem->open = open && !returns;
    problem->start = start;
    problem->end = returns ? WF_NO_STOP : end;
    return WF_OK;
}

wf_status wf_problem_fix_leg(wf_problem *problem, int32_t from, int32_t to, wf_error *error) {
    WF_TRY(check_stop(problem, from, 0, "the start of a fixed leg", error));
    WF_TRY(check_stop(problem, to, 0, "the end of a fixed leg", error));
    if (from == to)
        return wf_fail(error, WF_ERR_INPUT, "a fixed leg joins %s to itself",
                       wf_name_stop(problem, from).text);
    if (!WF_RESERVE(problem->fixed, problem->fixed_room, problem->fixed_count + 1))
        return wf_out_of_memory(error);
    problem->fixed[problem->fixed_count++] = (wf_leg){from, to};
    return WF_OK;
}

wf_status wf_problem_set_rounding(wf_problem *problem, wf_rounding rounding, wf_error *error) {
    if ((unsigned)rounding > WF_ROUND_UP)
        return wf_fail(error, WF_ERR_INPUT, "%d is not a rounding rule", (int)rounding);
    problem->rounding = rounding;
    return WF_OK;
}

int32_t wf_problem_size(const wf_problem *problem) {
    return problem->count;
}

const char *wf_problem_unit(const wf_problem *problem) {
    return problem->metric == WF_METRIC_GREAT_CIRCLE ? "m" : NULL;
}

const double *wf_problem_coordinates(const wf_problem *problem, int32_t *dimensions) {
    if (dimensions)
        *dimensions = problem->dimensions;
    return problem->coordinates;
}
