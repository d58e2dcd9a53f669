/* The plain report, for a person. Names come last in each line, so any script lines up. */
#include "io/formats.h"

#include <math.h>

enum { LISTED_IN_FULL = 200, HEAD = 15, TAIL = 5 };

typedef struct {
    wf_writer *out;
    const wf_result *result;
    int32_t decimals, position_width, cost_width;
} table;

static void write_summary(wf_writer *out, const wf_result *result) {
    static const char *const ROUNDINGS[] = {[WF_ROUND_NONE] = "",
                                            [WF_ROUND_NEAREST] = " whole number for each leg",
                                            [WF_ROUND_TRUNCATE1] = ", each leg cut to one decimal",
                                            [WF_ROUND_UP] = " to a whole number for each leg"};
    static const char *const ENDINGS[] = {
        [WF_STOP_FINISHED] = "The best found, not proven optimal",
        [WF_STOP_OPTIMAL] = "Proven optimal",
        [WF_STOP_TIME] = "The best found in the time given",
        [WF_STOP_ITERATIONS] = "The best found in the iterations given",
        [WF_STOP_TARGET] = "The target is met",
        [WF_STOP_CANCELLED] = "Interrupted: the best found so far"};
    const wf_problem *problem = result->problem;
    wf_summary summary = result->plan->summary;
    const char *source = wf_source_name(problem);
    wf_print(out, "%s%s%s\nTotal: %s\n%s", wf_describe_shape(result).text, *source ? " of " : "",
             wf_label_excerpt(source).text, wf_describe_cost(result).text,
             isnan(summary.cost) ? "The plan is feasible" : ENDINGS[summary.stop]);
    if (summary.stop != WF_STOP_OPTIMAL && summary.bound > 0)
        wf_print(out, "; at most %s%% above the optimum",
                 wf_format_fixed(ceil(1e4 * (result->cost / summary.bound - 1)) / 100, 2).text);
    wf_print(out, ".\n%s. Rounding: %s%s.\n\n", wf_describe_metric(problem),
             wf_rounding_name(problem->rounding), ROUNDINGS[problem->rounding]);
}

static void write_cells(const table *rows, const char *position, const char *leg,
                        const char *total) {
    const char *cells[] = {position, leg, total};
    for (int32_t i = 0; i < 3; i++) {
        int32_t width = i ? rows->cost_width : rows->position_width;
        for (int32_t length = (int32_t)strlen(cells[i]); length < width; length++)
            wf_put_char(rows->out, ' ');
        wf_put(rows->out, cells[i]);
        wf_put(rows->out, "  ");
    }
}

/* The position after the last is a loop's return. */
static void write_row(const table *rows, int32_t position, double leg, double total) {
    const wf_problem *problem = rows->result->problem;
    const wf_plan *plan = rows->result->plan;
    bool returning = position == plan->stop_count;
    int32_t stop = plan->stops[returning ? 0 : position];
    wf_id_buffer buffers[2];
    const char *title = wf_stop_title(problem, stop, &buffers[0]);
    const char *id = wf_problem_id(problem, stop, &buffers[1]);
    write_cells(rows, returning ? "" : wf_format_integer(position + 1).text,
                position ? wf_format_fixed(leg, rows->decimals).text : "",
                wf_format_fixed(total, rows->decimals).text);
    wf_put(rows->out, returning ? "back to " : "");
    wf_put(rows->out, wf_label_excerpt(title).text);
    if (*wf_label(&problem->ids, stop) && strcmp(id, title) != 0)
        wf_print(rows->out, " (%s)", wf_label_excerpt(id).text);
    wf_put_char(rows->out, '\n');
}

void wf_write_report(wf_writer *out, const void *subject) {
    const wf_result *result = subject;
    int32_t count = result->plan->stop_count;
    bool metres = wf_problem_unit(result->problem) != NULL;
    table rows = {out, result, wf_leg_decimals(result), wf_format_integer(count).length + 1, 9};
    int32_t widest = wf_format_fixed(result->cost, rows.decimals).length;
    rows.cost_width = widest > rows.cost_width ? widest : rows.cost_width;
    write_summary(out, result);
    write_cells(&rows, "#", metres ? "Leg (m)" : "Leg", metres ? "Total (m)" : "Total");
    wf_put(out, "Stop\n");
    wf_sum sum = {0};
    int32_t last = result->problem->open || count == 1 ? count - 1 : count;
    for (int32_t position = 0; position <= last; position++) {
        double leg = position ? wf_onward_cost(result->problem, result->plan, position - 1) : 0;
        double total = wf_sum_add(&sum, leg);
        if (count <= LISTED_IN_FULL || position < HEAD || position >= count - TAIL)
            write_row(&rows, position, leg, total);
        else if (position == HEAD)
            wf_print(out, "%*s  %d more stops; -o FILE.csv lists them all\n", rows.position_width,
                     "...", count - HEAD - TAIL);
    }
}
