/* The plain report, for a person. Names come last in each line, so any script lines up. */
#include "io/formats.h"

#include <math.h>

enum { LISTED_IN_FULL = 200, HEAD = 15, TAIL = 5, NARROWEST = 9 };

typedef struct {
    wf_writer *out;
    const wf_result *result;
    int32_t decimals, position_width, cost_width;
    bool metres, loads, times, waits;
} table;

/* The power of ten that leaves `digits` of a number before the point. */
static double scale_for(double value, int32_t digits) {
    return pow(10, digits - 1 - floor(log10(fabs(value))));
}

/* A gap is rounded up and a bound down, so that neither claims more than is proven. */
static wf_digits describe_gap(double gap) {
    int32_t digits = gap < 0.1 ? 2 : 3;
    double scale = scale_for(gap, digits);
    return wf_format_number(100 * ceil(gap * scale) / scale, digits);
}

static wf_digits describe_bound(double bound) {
    enum { DIGITS = 7 };
    double scale = fabs(bound) > 1e-290 ? fmax(1, scale_for(bound, DIGITS)) : 1;
    return wf_format_number(floor(bound * scale) / scale, DIGITS + 8);
}

static void write_bound(wf_writer *out, const wf_result *result) {
    double bound = result->plan->summary.bound;
    double gap = wf_gap(result->cost, bound);
    const char *unit = wf_problem_unit(result->problem) ? " m" : "";
    if (gap > 0 && isfinite(gap))
        wf_print(out, "; at most %s%% above the best possible (bound %s%s)", describe_gap(gap).text,
                 describe_bound(bound).text, unit);
    else if (isfinite(bound))
        wf_print(out, "; no plan costs less than %s%s", describe_bound(bound).text, unit);
}

static void write_quality(wf_writer *out, const wf_result *result) {
    static const char *const ENDINGS[] = {
        [WF_STOP_FINISHED] = "The best found, not proven optimal",
        [WF_STOP_OPTIMAL] = "Proven optimal",
        [WF_STOP_TIME] = "The best found in the time given",
        [WF_STOP_ITERATIONS] = "The best found in the iterations given",
        [WF_STOP_TARGET] = "The target is met",
        [WF_STOP_CANCELLED] = "Interrupted: the best found so far"};
    wf_summary summary = result->plan->summary;
    wf_put(out, isnan(summary.cost) ? "The plan is feasible" : ENDINGS[summary.stop]);
    if (summary.stop != WF_STOP_OPTIMAL)
        write_bound(out, result);
    wf_put(out, ".\n");
    if (summary.exact && summary.stop != WF_STOP_OPTIMAL)
        wf_put(out, "The proof that --exact asks for was not finished.\n");
    if (summary.rollouts > 0)
        wf_print(out, "The policy made %s attempt%s, with %s rollout%s in all.\n",
                 wf_format_integer(summary.iterations).text, summary.iterations == 1 ? "" : "s",
                 wf_format_integer(summary.rollouts).text, summary.rollouts == 1 ? "" : "s");
    if (summary.guarantee > 0)
        wf_print(out, "The method guarantees at most %s times the best possible.\n",
                 wf_format_number(summary.guarantee, 6).text);
}

static void write_summary(wf_writer *out, const wf_result *result) {
    static const char *const ROUNDINGS[] = {[WF_ROUND_NONE] = "",
                                            [WF_ROUND_NEAREST] = " whole number for each leg",
                                            [WF_ROUND_TRUNCATE1] = ", each leg cut to one decimal",
                                            [WF_ROUND_UP] = " to a whole number for each leg"};
    const wf_problem *problem = result->problem;
    const char *source = wf_source_name(problem->source);
    wf_print(out, "%s%s%s\nTotal: %s\n", wf_describe_shape(result).text, *source ? " of " : "",
             wf_label_excerpt(source).text, wf_describe_cost(result).text);
    write_quality(out, result);
    wf_print(out, "%s. Rounding: %s%s.\n\n", wf_describe_metric(problem),
             wf_rounding_name(problem->rounding), ROUNDINGS[problem->rounding]);
}

static void put_padded(const table *rows, const char *text, int32_t width) {
    for (int32_t length = (int32_t)strlen(text); length < width; length++)
        wf_put_char(rows->out, ' ');
    wf_put(rows->out, text);
}

static void put_position(const table *rows, const char *text) {
    put_padded(rows, text, rows->position_width);
}

static void put_cell(const table *rows, bool shown, const char *text) {
    if (!shown)
        return;
    wf_put(rows->out, "  ");
    put_padded(rows, text, rows->cost_width);
}

static void put_cost(const table *rows, double cost) {
    put_cell(rows, true, wf_format_fixed(cost, rows->decimals).text);
}

static void put_load(const table *rows, double load) {
    put_cell(rows, rows->loads, wf_format_number(load, 8).text);
}

bool wf_is_listed(wf_writer *out, int32_t width, int32_t index, int32_t count, const char *things) {
    if (count <= LISTED_IN_FULL || index < HEAD || index >= count - TAIL)
        return true;
    if (index == HEAD)
        wf_print(out, "%*s  %d more %s; -o FILE.csv lists them all\n", width, "...",
                 count - HEAD - TAIL, things);
    return false;
}

static void write_stop(const table *rows, const wf_drive *drive) {
    const wf_problem *problem = rows->result->problem;
    wf_visit visit = drive->visit;
    wf_id_buffer buffers[2];
    const char *title = wf_stop_title(problem, drive->stop, &buffers[0]);
    const char *id = wf_problem_id(problem, drive->stop, &buffers[1]);
    put_position(rows, wf_is_back(drive) ? "" : wf_format_integer(drive->position + 1).text);
    put_cell(rows, true, drive->position ? wf_format_fixed(drive->leg, rows->decimals).text : "");
    put_cost(rows, drive->so_far.cost);
    put_load(rows, visit.load);
    wf_digits arrival = wf_describe_time(problem, visit.arrival);
    wf_digits start = wf_describe_time(problem, visit.start);
    put_cell(rows, rows->times, arrival.text);
    put_cell(rows, rows->waits, strcmp(start.text, arrival.text) != 0 ? start.text : "");
    wf_put(rows->out, wf_is_back(drive) ? "  back to " : "  ");
    wf_put(rows->out, wf_label_excerpt(title).text);
    if (*wf_label(&problem->ids, drive->stop) && strcmp(id, title) != 0)
        wf_print(rows->out, " (%s)", wf_label_excerpt(id).text);
    wf_put_char(rows->out, '\n');
}

static void write_stops(const table *rows, int32_t route) {
    put_position(rows, "#");
    put_cell(rows, true, rows->metres ? "Leg (m)" : "Leg");
    put_cell(rows, true, rows->metres ? "Total (m)" : "Total");
    put_cell(rows, rows->loads, "Load");
    put_cell(rows, rows->times, "Arrival");
    put_cell(rows, rows->waits, "Waits to");
    wf_put(rows->out, "  Stop\n");
    wf_drive drive = wf_drive_route(rows->result->problem, rows->result->plan, route);
    while (wf_drive_on(&drive))
        if (wf_is_listed(rows->out, rows->position_width, drive.position, drive.count, "stops"))
            write_stop(rows, &drive);
}

static void write_routes(table rows) {
    const wf_plan *plan = rows.result->plan;
    rows.position_width = NARROWEST - 2;
    put_position(&rows, "Route");
    put_cell(&rows, true, "Stops");
    put_cell(&rows, true, rows.metres ? "Cost (m)" : "Cost");
    put_cell(&rows, rows.loads, "Load");
    put_cell(&rows, rows.times, "Departure");
    put_cell(&rows, rows.times, "Duration");
    wf_put_char(rows.out, '\n');
    for (int32_t route = 0; route < plan->route_count; route++) {
        if (!wf_is_listed(rows.out, rows.position_width, route, plan->route_count, "routes"))
            continue;
        wf_route_summary whole = wf_summarise_route(rows.result->problem, plan, route);
        int32_t count = 0;
        wf_plan_route(plan, route, &count);
        put_position(&rows, wf_format_integer(route + 1).text);
        put_cell(&rows, true, wf_format_integer(count - 1).text);
        put_cost(&rows, whole.cost);
        put_load(&rows, whole.load);
        put_cell(&rows, rows.times, wf_describe_time(rows.result->problem, whole.departure).text);
        put_cell(&rows, rows.times, wf_describe_time(rows.result->problem, whole.duration).text);
        wf_put_char(rows.out, '\n');
    }
}

void wf_write_report(wf_writer *out, const void *subject) {
    const wf_result *result = subject;
    const wf_problem *problem = result->problem;
    table rows = {.out = out,
                  .result = result,
                  .decimals = wf_leg_decimals(result),
                  .position_width = wf_format_integer(problem->count).length + 1,
                  .metres = wf_problem_unit(problem) != NULL,
                  .loads = problem->fleet.demands != NULL,
                  .times = wf_has_times(problem),
                  .waits = problem->fleet.earliest != NULL};
    int32_t widest = wf_format_fixed(result->cost, rows.decimals).length;
    rows.cost_width = widest > NARROWEST ? widest : NARROWEST;
    write_summary(out, result);
    if (!wf_has_vehicles(&problem->fleet)) {
        write_stops(&rows, 0);
        return;
    }
    write_routes(rows);
    if (problem->count > LISTED_IN_FULL + 1) {
        wf_put(out, "\n-o FILE.csv lists the stops of each route.\n");
        return;
    }
    for (int32_t route = 0; route < result->plan->route_count; route++) {
        wf_print(out, "\nRoute %d\n", route + 1);
        write_stops(&rows, route);
    }
}
