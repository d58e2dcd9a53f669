/* Writing generated points as a problem. */
#include "base/status.h"
#include "io/formats.h"

typedef struct {
    const wf_problem *problem;
    double scale;
    bool tsplib;
} points;

static void write_points(wf_writer *out, const void *subject) {
    const points *given = subject;
    int32_t count = given->problem->count;
    if (given->tsplib)
        wf_print(out,
                 "NAME : points%d\nTYPE : TSP\nDIMENSION : %d\nEDGE_WEIGHT_TYPE : EUC_2D\n"
                 "NODE_COORD_SECTION\n",
                 count, count);
    else
        wf_put(out, "x,y\n");
    for (int32_t stop = 0; stop < count; stop++) {
        if (given->tsplib) {
            wf_put_integer(out, stop + 1);
            wf_put_char(out, ' ');
        }
        for (int32_t axis = 0; axis < 2; axis++) {
            /* Fifteen digits hide the error of the product. */
            wf_put_digits(out,
                          wf_format_number(wf_position(given->problem, stop)[axis] * given->scale,
                                           given->scale == 1 ? WF_EXACT : 15));
            wf_put(out, axis ? "\n" : given->tsplib ? " " : ",");
        }
    }
    wf_put(out, given->tsplib ? "EOF\n" : "");
}

wf_status wf_points_write(const wf_problem *problem, double scale, wf_format format,
                          wf_output *output, wf_error *error) {
    if (problem->metric != WF_METRIC_EUCLIDEAN || problem->dimensions != 2)
        return wf_fail(error, WF_ERR_INPUT, "only points in the plane can be written as a problem");
    if (format != WF_FORMAT_CSV && format != WF_FORMAT_TSPLIB)
        return wf_fail(error, WF_ERR_INPUT, "a problem is written as .csv or .tsp");
    if (!(scale > 0 && scale <= WF_MAX_MAGNITUDE))
        return wf_fail(error, WF_ERR_INPUT, "the scale must be above 0 and at most 1e100");
    points given = {problem, scale, format == WF_FORMAT_TSPLIB};
    return wf_write_output(output, write_points, &given, error);
}
