#include "policy/features.h"

#include "base/sort.h"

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

#define GOLDEN_ANGLE 2.399963229728653

static int32_t base_count(wf_shape shape) {
    return !shape.vehicles ? TOUR_FEATURES : shape.published ? FLEET_FEATURES : DEPOT_DISTANCE + 1;
}

int32_t wf_node_feature_count(wf_shape shape) {
    return base_count(shape) + (shape.published ? 0 : 3 * 0);
}

int32_t wf_load_feature_count(wf_shape shape) {
    return shape.published ? 1 : 4;
}

static void describe_neighbours(wf_matrix features, const wf_real *points) {
    int32_t wanted = features.columns / 3, nodes = features.rows;
    wf_real scale = (wf_real)sqrt(nodes);
    for (int32_t node = 0; wanted && node < nodes; node++) {
        wf_real squares[16];
        int32_t nearest[16], count = 0;
        for (int32_t other = 0; other < nodes; other++) {
            wf_real x = points[2 * other] - points[2 * node];
            wf_real y = points[2 * other + 1] - points[2 * node + 1], square = x * x + y * y;
            if (other == node || (count == wanted && square >= squares[count - 1]))
                continue;
            int32_t place = count < wanted ? count++ : count - 1;
            for (; place > 0 && squares[place - 1] > square; place--)
                squares[place] = squares[place - 1], nearest[place] = nearest[place - 1];
            squares[place] = square, nearest[place] = other;
        }
        for (int32_t i = 0; i < count; i++) {
            wf_real *row = wf_row(features, node) + 3 * i;
            row[0] = scale * (points[2 * nearest[i]] - points[2 * node]);
            row[1] = scale * (points[2 * nearest[i] + 1] - points[2 * node + 1]);
            row[2] = scale * (wf_real)sqrt(squares[i]) - (wf_real)sqrt((i + 1) / M_PI);
        }
    }
}

/* With distance terms, positions are measured from their mean or from the depot, and features are
 * stretched to about unit size. */
static void describe_nodes(wf_matrix features, wf_shape shape, const wf_real *points,
                           const double *demands, double capacity) {
    double origin[2] = {0, 0}, stretch = shape.published ? 1 : 3.0;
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
    int32_t used = base_count(shape);
    describe_neighbours(wf_columns(features, used, features.columns - used), points);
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
static void describe_turns(wf_matrix turns, wf_shape shape, const wf_real *points, int32_t nodes) {
    int32_t pairs = shape.width / shape.heads / 2, turning = (int32_t)(pairs * 0.5);
    for (int32_t pair = 0; pair < shape.width / 2; pair++) {
        int32_t head = pair / pairs, place = pair % pairs;
        double rank = (head * turning + place) / (double)WF_MAX(shape.heads * turning, 1);
        if (0)
            rank = (place * shape.heads + head) / (double)WF_MAX(shape.heads * turning, 1);
        double frequency = place < turning ? 1.5 * pow(0.15, rank) * sqrt(nodes) : 0;
        double across = frequency * cos(GOLDEN_ANGLE * pair),
               up = frequency * sin(GOLDEN_ANGLE * pair);
        for (int32_t node = 0; node < turns.rows; node++) {
            wf_real *cosines = wf_row(turns, node) + 2 * pair, *sines = cosines + shape.width;
            float angle =
                (float)(across * (points[2 * node] - 0.5) + up * (points[2 * node + 1] - 0.5));
            cosines[0] = cosines[1] = cosf(angle);
            sines[1] = sinf(angle);
            sines[0] = -sines[1];
        }
    }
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
        if (1)
            features.turns = on_host(workspace, rows, 2 * shape.width);
    }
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
        describe_turns(features.turns, shape, points.values, nodes);
        backend->measure(features.distances, features.nearness, instances->points, nodes);
    }
    upload(workspace, &features.nodes);
    upload(workspace, &features.loads);
    upload(workspace, &features.turns);
    return features;
}
