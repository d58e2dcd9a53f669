/* The cost of a leg, straight from each definition: the reference that engines are held to. */
#include "model/problem.h"

#include <math.h>

/* TSPLIB writes degrees.minutes. Its published optima need this short pi, and degrees that are
 * cut toward zero. */
static double tsplib_radians(double angle) {
    double degrees = trunc(angle);
    return 3.141592 * (degrees + 5.0 * (angle - degrees) / 3.0) / 180.0;
}

void wf_problem_radians(const wf_problem *problem, int32_t stop, double *latitude,
                        double *longitude) {
    const double *angles = wf_position(problem, stop);
    bool tsplib = problem->metric == WF_METRIC_GEO;
    *latitude = tsplib ? tsplib_radians(angles[0]) : angles[0] * (M_PI / 180);
    *longitude = tsplib ? tsplib_radians(angles[1]) : angles[1] * (M_PI / 180);
}

static double sphere_distance(const wf_problem *problem, int32_t from, int32_t to) {
    double latitude[2];
    double longitude[2];
    wf_problem_radians(problem, from, &latitude[0], &longitude[0]);
    wf_problem_radians(problem, to, &latitude[1], &longitude[1]);
    if (problem->metric == WF_METRIC_GEO) {
        double q1 = cos(longitude[0] - longitude[1]);
        double q2 = cos(latitude[0] - latitude[1]);
        double q3 = cos(latitude[0] + latitude[1]);
        double cosine = 0.5 * ((1.0 + q1) * q2 - (1.0 - q1) * q3);
        return WF_TSPLIB_EARTH_RADIUS * acos(fmax(-1, fmin(1, cosine)));
    }
    double north = sin((latitude[0] - latitude[1]) / 2);
    double east = sin((longitude[0] - longitude[1]) / 2);
    double haversine = north * north + cos(latitude[0]) * cos(latitude[1]) * east * east;
    return 2 * WF_EARTH_RADIUS * asin(sqrt(fmin(1, haversine)));
}

static double flat_distance(const wf_problem *problem, int32_t from, int32_t to) {
    const double *a = wf_position(problem, from);
    const double *b = wf_position(problem, to);
    double x = fabs(a[0] - b[0]);
    double y = fabs(a[1] - b[1]);
    double z = problem->dimensions == 3 ? fabs(a[2] - b[2]) : 0;
    switch (problem->metric) {
    case WF_METRIC_MANHATTAN:
        return x + y + z;
    case WF_METRIC_MAXIMUM:
        return fmax(fmax(x, y), z);
    case WF_METRIC_ATT:
        return sqrt((x * x + y * y) / 10.0);
    default:
        return sqrt(x * x + y * y + z * z);
    }
}

double wf_problem_cost(const wf_problem *problem, int32_t from, int32_t to) {
    if (from < 0 || from >= problem->count || to < 0 || to >= problem->count)
        return NAN;
    if (from == to)
        return 0;
    switch (problem->metric) {
    case WF_METRIC_MATRIX:
        return wf_round(problem->matrix[from * problem->count + to], problem->rounding);
    case WF_METRIC_GEO:
        if (problem->rounding == WF_ROUND_UP)
            return floor(sphere_distance(problem, from, to) + 1.0);
        /* fall through */
    case WF_METRIC_GREAT_CIRCLE:
        return wf_round(sphere_distance(problem, from, to), problem->rounding);
    default:
        return wf_round(flat_distance(problem, from, to), problem->rounding);
    }
}
