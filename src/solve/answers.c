#include "solve/answers.h"

#include "base/sort.h"
#include "base/status.h"
#include "graph/figures.h"
#include "model/plan.h"

#include <stdlib.h>

enum { MOST_PROVEN_STOPS = 20 };

void wf_fix_tour(const int32_t *tour, int32_t count, int32_t *out) {
    int32_t first = 0;
    while (tour[first] != 0)
        first++;
    bool forward = tour[(first + 1) % count] < tour[(first + count - 1) % count];
    for (int32_t i = 0; i < count; i++)
        out[i] = tour[(first + (forward ? i : count - i)) % count];
}

static wf_status find_tour(const wf_sketch *sketch, int64_t iterations, wf_answer *out,
                           wf_error *error) {
    wf_options options = wf_options_default();
    options.threads = 1;
    options.exact = sketch->nodes <= MOST_PROVEN_STOPS;
    options.iterations = options.exact ? 0 : iterations;
    wf_plan *plan = NULL;
    WF_TRY(wf_solve(sketch->problem, &options, &plan, error));
    out->count = sketch->nodes;
    for (int32_t i = 0; i < out->count; i++)
        plan->stops[i] = wf_stop_of(sketch, plan->stops[i]);
    wf_fix_tour(plan->stops, out->count, out->nodes);
    wf_plan_free(plan);
    return WF_OK;
}

wf_status wf_find_answer(const wf_sketch *sketch, wf_task task, int64_t iterations, wf_answer *out,
                         wf_arena *arena, wf_error *error) {
    *out = (wf_answer){WF_NEW(arena, int32_t, 6 * sketch->nodes), 0};
    if (!out->nodes)
        return wf_out_of_memory(error);
    if (task == WF_TASK_ROUTES)
        return find_tour(sketch, iterations, out, error);
    if (task == WF_TASK_DELAUNAY)
        return wf_delaunay(sketch->points, sketch->nodes, out->nodes, &out->count, error);
    WF_TRY(wf_convex_hull(sketch->points, sketch->nodes, out->nodes, &out->count, error));
    out->nodes[out->count++] = out->nodes[0];
    return WF_OK;
}

/* ---- Hulls ---- */

static const double *corner(wf_figure polygon, const double *points, int32_t place) {
    return points + 2 * polygon.stops[place % polygon.count];
}

/* Twice the area of the triangle, above 0 where it turns left. */
static double turn(const double *a, const double *b, const double *c) {
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

static double area(wf_figure polygon, const double *points) {
    double sum = 0;
    for (int32_t i = 1; i + 1 < polygon.count; i++)
        sum += turn(corner(polygon, points, 0), corner(polygon, points, i),
                    corner(polygon, points, i + 1));
    return fabs(sum) / 2;
}

/* No corner comes twice, and no two sides cross. */
static bool is_simple(wf_figure polygon, const double *points) {
    for (int32_t i = 0; i < polygon.count; i++)
        for (int32_t j = 0; j < i; j++) {
            const double *a = corner(polygon, points, i), *b = corner(polygon, points, i + 1);
            const double *c = corner(polygon, points, j), *d = corner(polygon, points, j + 1);
            if (a == c || (turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0))
                return false;
        }
    return polygon.count >= 3;
}

/* From any corner, in either direction. Of points that coincide, any will do. */
static bool is_same_polygon(wf_figure one, wf_figure other, const double *points) {
    int32_t count = one.count;
    for (int32_t way = 0; count == other.count && way < 2 * count; way++) {
        int32_t same = 0;
        for (; same < count; same++) {
            const double *a = corner(one, points, same);
            const double *b = corner(other, points, way / 2 + (way % 2 ? count - same : same));
            if (a[0] != b[0] || a[1] != b[1])
                break;
        }
        if (same == count)
            return true;
    }
    return false;
}

/* ---- Triangulations ---- */

static int by_value(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

/* A number for each triangle, whatever the order of its corners, in rising order. */
static int64_t *number_triangles(wf_figure triangles, wf_arena *arena) {
    int64_t *numbers = WF_NEW(arena, int64_t, triangles.count / 3 + 1);
    for (int32_t i = 0; numbers && i < triangles.count / 3; i++) {
        const int32_t *own = triangles.stops + 3 * i;
        int64_t least = WF_MIN(WF_MIN(own[0], own[1]), own[2]);
        int64_t greatest = WF_MAX(WF_MAX(own[0], own[1]), own[2]);
        numbers[i] = least << 40 | greatest << 20 | (own[0] + own[1] + own[2]);
    }
    if (numbers)
        qsort(numbers, (size_t)triangles.count / 3, sizeof *numbers, by_value);
    return numbers;
}

bool wf_mark_prediction(wf_prediction *prediction, const double *points, wf_arena *arena) {
    wf_figure predicted = prediction->predicted, exact = prediction->exact;
    if (prediction->task == WF_TASK_HULL) {
        prediction->correct = is_same_polygon(predicted, exact, points);
        prediction->coverage = prediction->correct ? 1
                               : is_simple(predicted, points)
                                   ? area(predicted, points) / area(exact, points)
                                   : NAN;
        return true;
    }
    const int64_t *spelled = number_triangles(predicted, arena);
    const int64_t *wanted = number_triangles(exact, arena);
    if (!spelled || !wanted)
        return false;
    int32_t found = 0, distinct = 0, count = exact.count / 3;
    for (int32_t i = 0; i < predicted.count / 3; i++) {
        if (i > 0 && spelled[i] == spelled[i - 1])
            continue;
        distinct++;
        found += bsearch(&spelled[i], wanted, (size_t)count, sizeof *wanted, by_value) != NULL;
    }
    prediction->correct = found == count && distinct == count;
    prediction->coverage = (double)found / count;
    return true;
}
