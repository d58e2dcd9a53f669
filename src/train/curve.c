/* A run's learning curve. */
#include "base/status.h"
#include "io/chart.h"
#include "train/run.h"

#include <stdlib.h>

static void write_table(wf_writer *out, const void *subject) {
    const wf_run *run = subject;
    wf_put(out, "stage,step,instances,seconds,loss,gap\n");
    for (const wf_measurement *row = run->history; row < run->history + run->history_count; row++) {
        const double cells[] = {row->stage,   row->step, row->instances,
                                row->seconds, row->loss, row->gap};
        for (size_t i = 0; i < sizeof cells / sizeof *cells; i++) {
            wf_put_digits(out, wf_format_number(cells[i], 6));
            wf_put_char(out, i + 1 < sizeof cells / sizeof *cells ? ',' : '\n');
        }
    }
}

typedef struct {
    const wf_run *run;
    wf_chart_point *losses, *gaps; /* one for each measurement */
} curves;

/* Each stage is a line of its own, since one loss does not continue another. */
static void write_picture(wf_writer *out, const void *subject) {
    const curves *points = subject;
    const wf_run *run = points->run;
    wf_series losses[WF_MOST_STAGES];
    wf_series gaps[WF_MOST_STAGES];
    wf_phrase names[WF_MOST_STAGES];
    double marks[WF_MOST_STAGES];
    int32_t count = 0;
    size_t next = 0;
    for (int32_t stage = 0; stage < run->configuration.stage_count; stage++) {
        size_t first = next;
        for (; next < run->history_count && run->history[next].stage == stage + 1; next++) {
            const wf_measurement *row = &run->history[next];
            points->losses[next] = (wf_chart_point){row->instances, row->loss, 0};
            points->gaps[next] = (wf_chart_point){row->instances, row->gap, 0};
        }
        if (next == first)
            continue;
        (void)snprintf(names[count].text, sizeof names->text, "Stage %d: %s", stage + 1,
                       WF_LOSS_NAMES[run->configuration.stages[stage].loss]);
        losses[count] = gaps[count] =
            (wf_series){names[count].text, stage, points->losses + first, (int32_t)(next - first)};
        gaps[count].points = points->gaps + first;
        marks[count++] = run->history[next - 1].instances;
    }
    wf_axis seen = {"Instances seen", WF_UNIT_COUNT, false};
    wf_chart charts[] = {
        {{"Loss"}, seen, {"Mean loss", WF_UNIT_COUNT, false}, losses, count, marks, count - 1},
        {{"Held-out gap"},
         seen,
         {"Gap to the classical solver", WF_UNIT_SHARE, true},
         gaps,
         count,
         marks,
         count - 1}};
    wf_put_charts(out, "Learning curve",
                  "Each stage has its own loss, and measures the gap with its own search", charts,
                  2);
}

wf_status wf_write_curve(const wf_run *run, wf_error *error) {
    wf_file_path path = wf_path_in(run->configuration.output.text, "curve.csv");
    WF_TRY(wf_write_output(&(wf_output){.path = path.text}, write_table, run, error));
    wf_chart_point *points = calloc(2 * run->history_count + 1, sizeof *points);
    if (!points)
        return wf_out_of_memory(error);
    path = wf_path_in(run->configuration.output.text, "curve.svg");
    wf_status status = wf_write_output(&(wf_output){.path = path.text}, write_picture,
                                       &(curves){run, points, points + run->history_count}, error);
    free(points);
    return status;
}
