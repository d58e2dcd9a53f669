/* A predicted figure beside the exact one, as a report or as JSON. */
#include "io/evaluation_files.h"
#include "io/figure_files.h"
#include "io/json.h"

#include <math.h>

wf_phrase wf_describe_figure(const wf_predicted *subject) {
    wf_phrase phrase;
    (void)snprintf(phrase.text, sizeof phrase.text, "%s of %d points",
                   subject->prediction->task == WF_TASK_HULL ? "Convex hull"
                                                             : "Delaunay triangulation",
                   subject->problem->count);
    return phrase;
}

wf_phrase wf_describe_verdict(const wf_prediction *prediction) {
    if (prediction->correct)
        return (wf_phrase){"The network is exactly right"};
    if (isnan(prediction->coverage))
        return (wf_phrase){"The network's answer is not a simple polygon"};
    wf_phrase phrase;
    (void)snprintf(phrase.text, sizeof phrase.text,
                   "The network is not exact, and has %.20s of the %s",
                   wf_describe_share(prediction->coverage).text,
                   prediction->task == WF_TASK_HULL ? "area" : "triangles");
    return phrase;
}

static void list_figure(wf_writer *out, const wf_predicted *subject, const char *name,
                        wf_figure figure) {
    bool hull = subject->prediction->task == WF_TASK_HULL;
    int32_t corners = hull ? 1 : 3, count = figure.count / corners;
    wf_print(out, "\n%s, %d %s%s:\n", name, count, hull ? "corner" : "triangle",
             count == 1 ? "" : "s");
    for (int32_t item = 0; item < count; item++) {
        if (!wf_is_listed(out, 4, item, count, hull ? "corners" : "triangles"))
            continue;
        wf_print(out, "%4d", item + 1);
        for (int32_t i = 0; i < corners; i++) {
            wf_id_buffer buffer;
            const char *title =
                wf_stop_title(subject->problem, figure.stops[item * corners + i], &buffer);
            wf_print(out, "%s%s", i ? ", " : "  ", wf_label_excerpt(title).text);
        }
        wf_put_char(out, '\n');
    }
}

static void write_report(wf_writer *out, const void *given) {
    const wf_predicted *subject = given;
    wf_print(out, "%s\n%s.\n", wf_describe_figure(subject).text,
             wf_describe_verdict(subject->prediction).text);
    list_figure(out, subject, "Predicted", subject->prediction->predicted);
    if (!subject->prediction->correct)
        list_figure(out, subject, "Exact", subject->prediction->exact);
}

/* A hull is a list of ids, and a triangulation a list of triples. */
static void put_figure(wf_writer *out, const wf_predicted *subject, const char *name,
                       wf_figure figure) {
    bool triples = subject->prediction->task == WF_TASK_DELAUNAY;
    wf_print(out, ", \"%s\": [", name);
    for (int32_t i = 0; i < figure.count; i++) {
        wf_id_buffer buffer;
        wf_print(out, "%s%s", i ? ", " : "", triples && i % 3 == 0 ? "[" : "");
        wf_put_json_string(out, wf_problem_id(subject->problem, figure.stops[i], &buffer));
        wf_put(out, triples && i % 3 == 2 ? "]" : "");
    }
    wf_put_char(out, ']');
}

static void write_json(wf_writer *out, const void *given) {
    const wf_predicted *subject = given;
    const wf_prediction *prediction = subject->prediction;
    wf_print(out, "{\"task\": \"%s\", \"correct\": %s", wf_task_name(prediction->task),
             prediction->correct ? "true" : "false");
    wf_put_json_member(out, "coverage", prediction->coverage, 12);
    wf_put_json_member(out, "seconds", prediction->seconds, 3);
    wf_put_json_file(out, subject->problem->source);
    put_figure(out, subject, "predicted", prediction->predicted);
    put_figure(out, subject, "exact", prediction->exact);
    wf_put(out, "}\n");
}

static wf_write_fn *const WRITERS[] = {[WF_FORMAT_REPORT] = write_report,
                                       [WF_FORMAT_JSON_LINE] = write_json,
                                       [WF_FORMAT_JSON] = write_json,
                                       [WF_FORMAT_SVG] = wf_write_prediction_svg};

wf_status wf_format_holds_prediction(wf_format format, wf_error *error) {
    if ((unsigned)format < WF_COUNT(WRITERS) && WRITERS[format])
        return WF_OK;
    return wf_fail(error, WF_ERR_INPUT, "figures are written as .json, .svg or .txt");
}

static bool fits(const wf_problem *problem, wf_task task, wf_figure figure) {
    for (int32_t i = 0; i < figure.count; i++)
        if (figure.stops[i] < 0 || figure.stops[i] >= problem->count)
            return false;
    return task == WF_TASK_HULL || (task == WF_TASK_DELAUNAY && figure.count % 3 == 0);
}

wf_status wf_prediction_write(const wf_problem *problem, const wf_prediction *prediction,
                              wf_format format, wf_output *output, wf_error *error) {
    WF_TRY(wf_format_holds_prediction(format, error));
    if (!problem->coordinates || !fits(problem, prediction->task, prediction->predicted) ||
        !fits(problem, prediction->task, prediction->exact))
        return wf_fail(error, WF_ERR_INPUT, "the prediction is not for this problem");
    return wf_write_output(output, WRITERS[format], &(wf_predicted){problem, prediction}, error);
}
