/* A run's learning curve. */
#include "io/writer.h"
#include "train/run.h"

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

wf_status wf_write_curve(const wf_run *run, wf_error *error) {
    wf_file_path path = wf_path_in(run->configuration.output.text, "curve.csv");
    return wf_write_output(&(wf_output){.path = path.text}, write_table, run, error);
}
