/* Writing generated points as a problem. */
#include "base/status.h"
#include "io/formats.h"

typedef struct {
    const wf_problem *problem;
    double scale;
} points;

static void put_position(wf_writer *out, const points *given, int32_t stop, char separator) {
    const double *position = wf_position(given->problem, stop);
    /* Fifteen digits hide the error of the product. */
    int32_t digits = given->scale == 1 ? WF_EXACT : 15;
    wf_put_digits(out, wf_format_number(position[0] * given->scale, digits));
    wf_put_char(out, separator);
    wf_put_digits(out, wf_format_number(position[1] * given->scale, digits));
}

static void write_sheet(wf_writer *out, const void *subject) {
    const points *given = subject;
    const double *demands = given->problem->fleet.demands;
    wf_put(out, demands ? "x,y,demand\n" : "x,y\n");
    for (int32_t stop = 0; stop < given->problem->count; stop++) {
        put_position(out, given, stop, ',');
        if (demands) {
            wf_put_char(out, ',');
            wf_put_exact(out, demands[stop]);
        }
        wf_put_char(out, '\n');
    }
}

static void begin_node(wf_writer *out, int32_t stop) {
    wf_put_char(out, '\n');
    wf_put_integer(out, stop + 1);
    wf_put_char(out, ' ');
}

static void write_tsplib(wf_writer *out, const void *subject) {
    const points *given = subject;
    const wf_fleet *fleet = &given->problem->fleet;
    int32_t count = given->problem->count;
    wf_print(out, "NAME : points%d\nTYPE : %s\nDIMENSION : %d\nEDGE_WEIGHT_TYPE : EUC_2D\n", count,
             fleet->demands ? "CVRP" : "TSP", count);
    if (fleet->capacity < INFINITY)
        wf_print(out, "CAPACITY : %s\n", wf_format_number(fleet->capacity, WF_EXACT).text);
    if (fleet->vehicles)
        wf_print(out, "VEHICLES : %d\n", fleet->vehicles);
    wf_put(out, "NODE_COORD_SECTION");
    for (int32_t stop = 0; stop < count; stop++) {
        begin_node(out, stop);
        put_position(out, given, stop, ' ');
    }
    wf_put(out, fleet->demands ? "\nDEMAND_SECTION" : "");
    for (int32_t stop = 0; fleet->demands && stop < count; stop++) {
        begin_node(out, stop);
        wf_put_exact(out, fleet->demands[stop]);
    }
    if (wf_has_vehicles(fleet))
        wf_print(out, "\nDEPOT_SECTION\n%d\n-1", wf_depot(given->problem) + 1);
    wf_put(out, "\nEOF\n");
}

wf_status wf_points_write(const wf_problem *problem, double scale, wf_format format,
                          wf_output *output, wf_error *error) {
    if (problem->metric != WF_METRIC_EUCLIDEAN || problem->dimensions != 2)
        return wf_fail(error, WF_ERR_INPUT, "only points in the plane can be written as a problem");
    if (wf_has_times(problem) || wf_limits_time(&problem->fleet))
        return wf_fail(error, WF_ERR_INPUT, "only points and demands can be written, not times");
    if (format != WF_FORMAT_CSV && format != WF_FORMAT_TSPLIB)
        return wf_fail(error, WF_ERR_INPUT, "a problem is written as .csv, .tsp or .vrp");
    if (!(scale > 0 && scale <= WF_MAX_MAGNITUDE))
        return wf_fail(error, WF_ERR_INPUT, "the scale must be above 0 and at most 1e100");
    return wf_write_output(output, format == WF_FORMAT_CSV ? write_sheet : write_tsplib,
                           &(points){problem, scale}, error);
}
