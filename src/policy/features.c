#include "policy/features.h"

#include <math.h>

/* A feature that is always 1 stands for the bias. The depot has the last three to itself, and so an
 * embedding of its own. */
enum {
    X,
    Y,
    ONE,
    TOUR_FEATURES,
    DEMAND = TOUR_FEATURES,
    DEPOT_X,
    DEPOT_Y,
    DEPOT_ONE,
    FLEET_FEATURES
};
enum { DEPOT_DISTANCE = FLEET_FEATURES };

/* The waves' frequencies, in radians for each unit of scaled distance, fall from the first pair
 * of channels to the last, and their directions turn by the golden angle. */
#define HIGHEST_FREQUENCY 3.0
#define FREQUENCY_RANGE 0.05
#define GOLDEN_ANGLE 2.399963229728653

int32_t wf_node_feature_count(wf_shape shape) {
    return !shape.vehicles ? TOUR_FEATURES : shape.published ? FLEET_FEATURES : DEPOT_DISTANCE + 1;
}

int32_t wf_load_feature_count(wf_shape shape) {
    return shape.published ? 1 : 4;
}

/* With distance terms, positions are measured from their mean or from the depot, and features are
 * stretched to about unit size. */
static void describe_nodes(wf_matrix features, wf_shape shape, const wf_real *points,
                           const double *demands, double capacity) {
    double origin[2] = {0, 0}, stretch = shape.published ? 1 : 3;
    for (int32_t i = 0; !shape.published && i < 2 * features.rows; i++)
        origin[i % 2] += points[i] / (double)features.rows;
    for (int32_t node = 0; node < features.rows; node++) {
        wf_real *row = wf_row(features, node);
        bool depot = shape.vehicles && node == 0;
        double x = points[2 * node] - origin[0], y = points[2 * node + 1] - origin[1];
        row[depot ? DEPOT_X : X] = (wf_real)(stretch * x);
        row[depot ? DEPOT_Y : Y] = (wf_real)(stretch * y);
        row[depot ? DEPOT_ONE : ONE] = 1;
        if (shape.vehicles)
            row[DEMAND] = (wf_real)(demands[node] / capacity * (shape.published ? 1 : 10));
        if (depot && !shape.published)
            origin[0] = points[0], origin[1] = points[1];
        else if (shape.vehicles && !shape.published)
            row[DEPOT_DISTANCE] = (wf_real)(stretch * sqrt(x * x + y * y));
    }
}

/* The share of the capacity that is left, and curves that rise as it runs out. */
static void describe_loads(wf_matrix features, int32_t levels) {
    static const double STEEPNESS[] = {0, 3, 8, 20};
    for (int32_t row = 0; row < features.rows; row++) {
        double room = (double)(row % levels) / (levels - 1);
        for (int32_t i = 0; i < features.columns; i++)
            wf_row(features, row)[i] = (wf_real)(i ? exp(-STEEPNESS[i] * room) : room);
    }
}

/* Rotary positions (Su et al. 2021) in the plane: a pair of channels turns with a wave that crosses
 * it, so that products of channels depend on where two nodes lie from each other. */
static const wf_wave *take_waves(wf_workspace *workspace, wf_shape shape, int32_t nodes) {
    wf_wave *waves = WF_NEW(&workspace->host, wf_wave, shape.width / 2);
    for (int32_t pair = 0; waves && pair < shape.width / 2; pair++) {
        double frequency = HIGHEST_FREQUENCY * pow(FREQUENCY_RANGE, 2.0 * pair / shape.width) *
                           wf_distance_scale(nodes);
        waves[pair] =
            (wf_wave){frequency * cos(GOLDEN_ANGLE * pair), frequency * sin(GOLDEN_ANGLE * pair)};
    }
    return wf_take_copy(workspace, waves, (size_t)shape.width / 2, sizeof *waves);
}

static wf_matrix on_host(wf_workspace *workspace, int32_t rows, int32_t columns) {
    return wf_matrix_of(WF_ZEROED(&workspace->host, wf_real, rows * columns), rows, columns);
}

static void upload(wf_workspace *workspace, wf_matrix *matrix) {
    if (matrix->values)
        matrix->values =
            wf_take_copy(workspace, matrix->values, wf_cells(*matrix), sizeof(wf_real));
}

wf_features wf_take_features(wf_workspace *workspace, wf_shape shape,
                             const wf_instances *instances) {
    const wf_backend *backend = workspace->backend;
    int32_t nodes = instances->nodes, rows = instances->count * nodes;
    wf_features features = {.nodes = on_host(workspace, rows, wf_node_feature_count(shape))};
    wf_matrix points = on_host(workspace, rows, 2);
    double *demands = WF_ZEROED(&workspace->host, double, rows);
    if (shape.vehicles)
        features.loads = on_host(workspace, instances->count * instances->load_levels,
                                 wf_load_feature_count(shape));
    if (!shape.published) {
        features.distances = wf_take_matrix(workspace, rows, wf_padded(nodes));
        features.nearness = wf_take_matrix(workspace, rows, wf_padded(nodes));
        features.turns = wf_take_matrix(workspace, rows, 2 * shape.width);
    }
    const wf_wave *waves = shape.published ? NULL : take_waves(workspace, shape, nodes);
    if (workspace->host.failed)
        return features;
    backend->copy(points.values, instances->points.values, wf_cells(points) * sizeof(wf_real));
    if (shape.vehicles)
        backend->copy(demands, instances->demands, (size_t)rows * sizeof *demands);
    for (int32_t first = 0; first < rows; first += nodes)
        describe_nodes(wf_rows(features.nodes, first, nodes), shape, wf_row(points, first),
                       demands + first, instances->capacity);
    describe_loads(features.loads, instances->load_levels);
    if (!shape.published) {
        backend->find_turns(features.turns, waves, instances->points);
        backend->measure(features.distances, features.nearness, instances->points, nodes);
    }
    upload(workspace, &features.nodes);
    upload(workspace, &features.loads);
    return features;
}
