#include "policy/sketch.h"

#include "base/sort.h"
#include "base/status.h"
#include "model/plan.h"

#include <stdlib.h>

_Static_assert(WF_MAX_POLICY_STOPS == WF_MOST_NODES, "the kernels keep rows on their stacks");

/* Whole capacities up to this are seen exactly, and others in this many steps. */
enum { MOST_LOAD_STEPS = 256 };

static bool on_sphere(const wf_problem *problem) {
    return problem->metric == WF_METRIC_GEO || problem->metric == WF_METRIC_GREAT_CIRCLE;
}

static const char *obstacle(const wf_problem *problem) {
    const wf_fleet *fleet = &problem->fleet;
    if (problem->metric == WF_METRIC_MATRIX)
        return "costs from a matrix: it reads the distances between coordinates";
    if (problem->metric == WF_METRIC_MANHATTAN || problem->metric == WF_METRIC_MAXIMUM)
        return "this metric: it is trained on straight-line distances";
    if (problem->dimensions != 2)
        return "three dimensions";
    if (fleet->latest)
        return "time windows";
    if (wf_limits_time(fleet))
        return "a limit on duration";
    if (fleet->vehicles > 0)
        return "a limit on the number of vehicles";
    if (fleet->durations_forbid)
        return "forbidden legs";
    if (problem->fixed_count > 0)
        return "fixed legs";
    return problem->open ? "open paths: it is trained on loops" : NULL;
}

wf_status wf_check_sketchable(const wf_problem *problem, wf_error *error) {
    if (obstacle(problem))
        return wf_fail(error, WF_ERR_INPUT, "a policy cannot handle %s; use the auto method",
                       obstacle(problem));
    if (problem->count > WF_MAX_POLICY_STOPS)
        return wf_fail(error, WF_ERR_INPUT,
                       "a policy takes at most %d stops, and this problem has %d; use the auto "
                       "method",
                       WF_MAX_POLICY_STOPS, problem->count);
    return WF_OK;
}

/* The azimuthal equidistant projection about the stops' centre, which no pole or date line tears.
 */
static void project(const wf_sketch *sketch) {
    double centre[3] = {0}, latitude = 0, longitude = 0;
    for (int32_t stop = 0; stop < sketch->nodes; stop++) {
        wf_problem_radians(sketch->problem, stop, &latitude, &longitude);
        centre[0] += cos(latitude) * cos(longitude);
        centre[1] += cos(latitude) * sin(longitude);
        centre[2] += sin(latitude);
    }
    double meridian = atan2(centre[1], centre[0]);
    double parallel = atan2(centre[2], hypot(centre[0], centre[1]));
    double radius =
        sketch->problem->metric == WF_METRIC_GEO ? WF_TSPLIB_EARTH_RADIUS : WF_EARTH_RADIUS;
    for (int32_t node = 0; node < sketch->nodes; node++) {
        wf_problem_radians(sketch->problem, wf_stop_of(sketch, node), &latitude, &longitude);
        double along = cos(latitude) * cos(longitude - meridian);
        double east = cos(latitude) * sin(longitude - meridian);
        double north = cos(parallel) * sin(latitude) - sin(parallel) * along;
        double up = sin(parallel) * sin(latitude) + cos(parallel) * along;
        double reach = radius * atan2(hypot(east, north), up), bearing = atan2(north, east);
        sketch->points[2 * node] = reach * cos(bearing);
        sketch->points[2 * node + 1] = reach * sin(bearing);
    }
}

/* Returns the greater extent, by which both axes are divided. */
static double fit_to_square(double *points, int32_t nodes) {
    double least[2] = {INFINITY, INFINITY}, extent = 0;
    for (int32_t i = 0; i < 2 * nodes; i++)
        least[i % 2] = WF_MIN(least[i % 2], points[i]);
    for (int32_t i = 0; i < 2 * nodes; i++)
        extent = WF_MAX(extent, points[i] - least[i % 2]);
    extent = extent > 0 ? extent : 1;
    for (int32_t i = 0; i < 2 * nodes; i++)
        points[i] = (points[i] - least[i % 2]) / extent;
    return extent;
}

static wf_sketch sketch_from(const wf_problem *problem, int32_t depot, wf_arena *arena) {
    wf_sketch sketch = {problem, problem->count, depot, WF_NEW(arena, double, 2 * problem->count),
                        1};
    if (!sketch.points)
        return sketch;
    if (on_sphere(problem))
        project(&sketch);
    else
        for (int32_t node = 0; node < sketch.nodes; node++)
            memcpy(sketch.points + 2 * node, wf_position(problem, wf_stop_of(&sketch, node)),
                   2 * sizeof(double));
    sketch.unit = fit_to_square(sketch.points, sketch.nodes);
    if (problem->metric == WF_METRIC_ATT)
        sketch.unit /= sqrt(10);
    /* Rounding can make a leg cost 1 however small the square is. */
    if (problem->rounding == WF_ROUND_UP)
        sketch.unit = fmax(sketch.unit, 1);
    return sketch;
}

wf_sketch wf_sketch_of(const wf_problem *problem, wf_arena *arena) {
    return sketch_from(problem, wf_depot(problem), arena);
}

wf_sketch wf_sketch_in_order(const wf_problem *problem, wf_arena *arena) {
    return sketch_from(problem, 0, arena);
}

static void fill_costs(wf_matrix costs, const wf_sketch *sketch) {
    const wf_problem *problem = sketch->problem;
    const double *points = sketch->points;
    bool exact = problem->metric == WF_METRIC_EUCLIDEAN && problem->rounding == WF_ROUND_NONE;
    for (int32_t from = 0; from < sketch->nodes; from++) {
        wf_real *row = wf_row(costs, from);
        if (exact)
            for (int32_t to = 0; to < sketch->nodes; to++) {
                double x = points[2 * to] - points[2 * from];
                double y = points[2 * to + 1] - points[2 * from + 1];
                row[to] = (wf_real)sqrt(x * x + y * y);
            }
        else
            for (int32_t to = 0; to <= from; to++)
                row[to] = wf_row(costs, to)[from] =
                    (wf_real)(wf_problem_cost(problem, wf_stop_of(sketch, from),
                                              wf_stop_of(sketch, to)) /
                              sketch->unit);
    }
}

static void take_demands(wf_workspace *workspace, wf_instances *instances,
                         const wf_sketch *sketches) {
    size_t count = (size_t)instances->count * (size_t)instances->nodes;
    double *demands = WF_NEW(&workspace->host, double, count);
    for (size_t i = 0; demands && i < count; i++) {
        const wf_sketch *sketch = &sketches[i / (size_t)instances->nodes];
        demands[i] = wf_demand(&sketch->problem->fleet,
                               wf_stop_of(sketch, (int32_t)(i % (size_t)instances->nodes)));
        instances->largest_demand = WF_MAX(instances->largest_demand, demands[i]);
    }
    instances->demands = wf_take_copy(workspace, demands, count, sizeof *demands);
    double capacity = sketches->problem->fleet.capacity;
    bool countable = capacity == floor(capacity) && capacity >= 16 && capacity <= MOST_LOAD_STEPS;
    instances->load_levels = 1 + (countable ? (int32_t)capacity : MOST_LOAD_STEPS);
    /* Half of the checker's tolerance, so that what fits here fits there. */
    instances->capacity = fmax((capacity + wf_load_limit(capacity)) / 2, instances->largest_demand);
}

wf_instances wf_take_instances(wf_workspace *workspace, const wf_sketch *sketches, int32_t count) {
    int32_t nodes = sketches->nodes;
    wf_instances instances = {.count = count, .nodes = nodes};
    wf_matrix costs = wf_matrix_of(NULL, count * nodes, wf_padded(nodes));
    costs.values = WF_NEW(&workspace->host, wf_real, wf_cells(costs));
    for (int32_t i = 0; costs.values && i < count; i++)
        fill_costs(wf_band(costs, i, count), &sketches[i]);
    instances.costs = costs;
    instances.costs.values =
        wf_take_copy(workspace, costs.values, wf_cells(costs), sizeof(wf_real));
    if (sketches->problem->fleet.demands)
        take_demands(workspace, &instances, sketches);
    return instances;
}

wf_matrix wf_take_points(wf_workspace *workspace, const wf_sketch *sketches, const int32_t *images,
                         int32_t count) {
    int32_t nodes = sketches->nodes;
    wf_real *points = WF_NEW(&workspace->host, wf_real, 2 * count * nodes);
    for (int32_t i = 0; points && i < count; i++)
        for (int32_t node = 0; node < nodes; node++)
            for (int32_t axis = 0; axis < 2; axis++) {
                double value = sketches[i].points[2 * node + axis];
                points[2 * (i * nodes + node) + (axis ^ images[i] >> 2)] =
                    (wf_real)(images[i] >> axis & 1 ? 1 - value : value);
            }
    return wf_matrix_of(wf_take_copy(workspace, points, 2 * (size_t)count * nodes, sizeof *points),
                        count * nodes, 2);
}

wf_plan *wf_plan_of_path(const wf_sketch *sketch, const int16_t *path, int32_t count) {
    int32_t stop_count = WF_MAX(count - 1, 1), first = 0, routes = 0;
    int32_t *stops = calloc(2 * (size_t)stop_count, sizeof *stops), *sizes = stops + stop_count;
    if (!stops)
        return NULL;
    while (path[first] != 0)
        first++;
    for (int32_t i = 0; i < stop_count; i++) {
        int32_t node = path[(first + i) % stop_count];
        stops[i] = wf_stop_of(sketch, node);
        routes += node == 0;
        sizes[routes - 1]++;
    }
    wf_plan *plan = NULL;
    (void)wf_plan_from_routes(stops, sizes, routes, &plan, NULL);
    free(stops);
    return plan;
}
