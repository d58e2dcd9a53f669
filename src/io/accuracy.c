/* Models' accuracy on figures, as a table, as JSON or as charts. */
#include "io/chart.h"
#include "io/evaluation_files.h"
#include "io/figure_files.h"
#include "io/json.h"

#include <errno.h>
#include <stdlib.h>

static const char *heading(const wf_accuracy_table *table) {
    return table->task == WF_TASK_HULL ? "Convex hulls" : "Delaunay triangulations";
}

static const char *covered(const wf_accuracy_table *table) {
    return table->task == WF_TASK_HULL ? "Area" : "Triangles";
}

static wf_phrase describe_test(const wf_accuracy_table *table) {
    wf_phrase phrase;
    (void)snprintf(phrase.text, sizeof phrase.text, "%s points from seed %llu, with a beam of %d",
                   table->clustered ? "clustered" : "uniform", (unsigned long long)table->seed,
                   table->beam);
    return phrase;
}

static const wf_accuracy *end_of(const wf_accuracy_table *table) {
    return table->rows + table->model_count * table->size_count;
}

static void write_report(wf_writer *out, const void *subject) {
    const wf_accuracy_table *table = subject;
    bool hull = table->task == WF_TASK_HULL;
    wf_print(out, "%s of %s\n\n%6s %9s %9s %9s %10s%s %10s  Model\n", heading(table),
             describe_test(table).text, "Points", "Instances", "Exact", "Error", covered(table),
             hull ? " Not simple" : "", "Time");
    for (const wf_accuracy *row = table->rows; row < end_of(table); row++) {
        wf_print(out, "%6d %9d %9s %9s %10s", row->stops, row->count,
                 wf_describe_share(row->exact.mean).text, wf_describe_share(row->exact.error).text,
                 wf_describe_share(row->coverage.mean).text);
        if (hull)
            wf_print(out, " %10s", wf_describe_share(row->not_simple).text);
        wf_phrase time = wf_describe_seconds(row->seconds);
        wf_print(out, " %*s  %s\n", strstr(time.text, "\u00b5") ? 11 : 10, time.text,
                 wf_label_excerpt(row->model).text);
    }
    wf_print(out, "\nError is the standard error of Exact.%s\n",
             hull ? " Area is a share of the true hull's, over the simple polygons." : "");
}

static void write_json(wf_writer *out, const void *subject) {
    const wf_accuracy_table *table = subject;
    wf_print(out, "{\"task\": \"%s\", \"beam\": %d, \"seed\": %llu, \"results\": [",
             wf_task_name(table->task), table->beam, (unsigned long long)table->seed);
    for (const wf_accuracy *row = table->rows; row < end_of(table); row++) {
        wf_put(out, row > table->rows ? ", {\"model\": " : "{\"model\": ");
        wf_put_json_string(out, wf_is_utf8(row->model) ? row->model : "");
        wf_print(out, ", \"stops\": %d, \"count\": %d", row->stops, row->count);
        wf_put_json_member(out, "exact", row->exact.mean, 8);
        wf_put_json_member(out, "exact_error", row->exact.error, 4);
        wf_put_json_member(out, "coverage", row->coverage.mean, 8);
        wf_put_json_member(out, "coverage_error", row->coverage.error, 4);
        wf_put_json_member(out, "not_simple", row->not_simple, 8);
        wf_put_json_member(out, "seconds", row->seconds, 3);
        wf_put_char(out, '}');
    }
    wf_put(out, "]}\n");
}

static void write_svg(wf_writer *out, const void *subject) {
    const wf_accuracy_table *table = subject;
    int32_t models = table->model_count, sizes = table->size_count;
    wf_chart_point *points = calloc(2 * (size_t)models * (size_t)sizes, sizeof *points);
    wf_series *series = calloc(2 * (size_t)models, sizeof *series);
    for (int32_t i = 0; points && series && i < 2 * models; i++) {
        const wf_accuracy *rows = table->rows + i % models * sizes;
        series[i] = (wf_series){rows->model, i % models, points + i * sizes, sizes};
        for (int32_t size = 0; size < sizes; size++) {
            wf_estimate shown = i < models ? rows[size].exact : rows[size].coverage;
            points[i * sizes + size] = (wf_chart_point){rows[size].stops, shown.mean, shown.error};
        }
    }
    if (points && series) {
        wf_axis across = {"Points", WF_UNIT_COUNT, true};
        wf_chart charts[] = {{{"Exactly right"},
                              across,
                              {"Instances", WF_UNIT_SHARE, false},
                              series,
                              models,
                              NULL,
                              0},
                             {{"Coverage"},
                              across,
                              {covered(table), WF_UNIT_SHARE, false},
                              series + models,
                              models,
                              NULL,
                              0}};
        wf_put_charts(out, heading(table), describe_test(table).text, charts, WF_COUNT(charts));
    } else {
        out->failure = ENOMEM;
    }
    free(points);
    free(series);
}

wf_status wf_accuracy_write(const wf_accuracy_table *table, wf_format format, wf_output *output,
                            wf_error *error) {
    WF_TRY(wf_format_holds_prediction(format, error));
    return wf_write_output(output,
                           format == WF_FORMAT_REPORT ? write_report
                           : format == WF_FORMAT_SVG  ? write_svg
                                                      : write_json,
                           table, error);
}
