#include "graph/space.h"

#include "graph/box.h"

wf_space wf_space_of(const wf_problem *problem) {
    switch (problem->metric) {
    case WF_METRIC_MANHATTAN:
        return WF_SPACE_MANHATTAN;
    case WF_METRIC_MAXIMUM:
        return WF_SPACE_MAXIMUM;
    case WF_METRIC_GEO:
    case WF_METRIC_GREAT_CIRCLE:
        return WF_SPACE_SPHERE;
    case WF_METRIC_MATRIX:
        return problem->symmetric ? WF_SPACE_MATRIX : WF_SPACE_DIRECTED;
    default:
        return WF_SPACE_EUCLIDEAN;
    }
}

double wf_stretch_of(wf_metric metric) {
    return metric == WF_METRIC_ATT            ? 1 / sqrt(10)
           : metric == WF_METRIC_GEO          ? WF_TSPLIB_EARTH_RADIUS
           : metric == WF_METRIC_GREAT_CIRCLE ? WF_EARTH_RADIUS
                                              : 1;
}

wf_point wf_point_of(const wf_problem *problem, int32_t stop) {
    if (wf_space_of(problem) == WF_SPACE_SPHERE) {
        double latitude = 0;
        double longitude = 0;
        wf_problem_radians(problem, stop, &latitude, &longitude);
        return (wf_point){
            {cos(latitude) * cos(longitude), cos(latitude) * sin(longitude), sin(latitude)}};
    }
    const double *at = problem->coordinates + (size_t)stop * (size_t)problem->dimensions;
    return (wf_point){{at[0], at[1], problem->dimensions > 2 ? at[2] : 0}};
}

double wf_measure_costs(const wf_problem *problem, wf_graph *graph) {
    if (graph->points) {
        wf_box box = wf_empty_box();
        for (int32_t node = 0; node < graph->count; node++)
            if (node != graph->hub)
                wf_box_include(&box, &graph->points[node]);
        /* Twice the sum of the widths also covers an arc. */
        return 2 * (wf_box_width(&box, 0) + wf_box_width(&box, 1) + wf_box_width(&box, 2));
    }
    double least = 0;
    double most = 0;
    for (size_t i = 0; i < (size_t)problem->count * (size_t)problem->count; i++) {
        double entry = problem->matrix[i] < INFINITY ? problem->matrix[i] : 0;
        least = WF_MIN(least, entry);
        most = WF_MAX(most, entry);
    }
    /* A whole shift leaves rounding as it is. */
    graph->least = problem->rounding == WF_ROUND_NONE ? least : floor(least);
    return most;
}
