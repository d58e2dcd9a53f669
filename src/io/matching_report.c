/* The plain report of a matching. As in a plan's, names come last in each line. */
#include "base/sort.h"
#include "io/formats.h"
#include "io/matching_files.h"

#include <math.h>

enum { SHOWN_DIGITS = 8, MOST_UNMATCHED = 20 };

static const char *plural(int32_t count) {
    return count == 1 ? "" : "s";
}

static wf_excerpt name_of(const wf_assignment *result, wf_side side, int32_t index) {
    wf_id_buffer buffer;
    return wf_label_excerpt(wf_costs_id(result->costs, side, index, &buffer));
}

static int32_t count_unmatched(const wf_assignment *result, wf_side side) {
    int32_t count = 0;
    for (int32_t i = 0; i < wf_costs_size(result->costs, side); i++)
        count += wf_partners(result->matching, side)[i] == WF_UNMATCHED;
    return count;
}

static void write_summary(wf_writer *out, const wf_assignment *result, int32_t pairs) {
    const wf_matching *matching = result->matching;
    wf_objective objective = matching->objective;
    const char *source = wf_source_name(result->costs->source);
    wf_print(out, "%d pair%s from %d row%s and %d column%s%s%s\nTotal: %s\n", pairs, plural(pairs),
             matching->rows, plural(matching->rows), matching->columns, plural(matching->columns),
             *source ? " of " : "", wf_label_excerpt(source).text,
             wf_format_number(result->verdict.cost, 12).text);
    if (!result->verdict.optimal) {
        wf_put(out, "The matching is feasible. It has no duals, so it is not proven optimal.\n");
        return;
    }
    wf_print(out, "Proven optimal by its duals: the %s total",
             objective.maximize ? "greatest" : "least");
    if (!isnan(objective.threshold))
        wf_print(out, ", where each pair counts by how far it is %s %s",
                 objective.maximize ? "above" : "below",
                 wf_format_number(objective.threshold, WF_SUM_DIGITS).text);
    wf_put(out, ".\n");
}

static wf_digits cost_of(const wf_assignment *result, int32_t row) {
    double cost = wf_costs_at(result->costs, row, result->matching->column_of[row]);
    return wf_format_number(cost, SHOWN_DIGITS);
}

static void write_pairs(wf_writer *out, const wf_assignment *result, int32_t pairs) {
    const wf_matching *matching = result->matching;
    const char *heading = matching->objective.maximize ? "Value" : "Cost";
    int32_t width = (int32_t)strlen(heading);
    for (int32_t row = 0; row < matching->rows; row++)
        if (matching->column_of[row] != WF_UNMATCHED) {
            int32_t length = cost_of(result, row).length;
            width = WF_MAX(width, length);
        }
    wf_print(out, "\n%*s  Row -> column\n", width, heading);
    for (int32_t row = 0, pair = 0; row < matching->rows; row++) {
        int32_t column = matching->column_of[row];
        if (column != WF_UNMATCHED && wf_is_listed(out, width, pair++, pairs, "pairs"))
            wf_print(out, "%*s  %s -> %s\n", width, cost_of(result, row).text,
                     name_of(result, WF_ROWS, row).text, name_of(result, WF_COLUMNS, column).text);
    }
}

static void write_unmatched(wf_writer *out, const wf_assignment *result, wf_side side) {
    int32_t count = count_unmatched(result, side);
    if (count == 0)
        return;
    wf_print(out, "\nUnmatched %s%s", wf_side_word(side), plural(count));
    for (int32_t i = 0, listed = 0; listed < WF_MIN(count, MOST_UNMATCHED); i++)
        if (wf_partners(result->matching, side)[i] == WF_UNMATCHED)
            wf_print(out, "%s %s", listed++ ? "," : ":", name_of(result, side, i).text);
    if (count > MOST_UNMATCHED)
        wf_print(out, " and %d more", count - MOST_UNMATCHED);
    wf_put_char(out, '\n');
}

void wf_write_matching_report(wf_writer *out, const void *subject) {
    const wf_assignment *result = subject;
    int32_t pairs = result->matching->rows - count_unmatched(result, WF_ROWS);
    write_summary(out, result, pairs);
    if (pairs > 0)
        write_pairs(out, result, pairs);
    write_unmatched(out, result, WF_ROWS);
    write_unmatched(out, result, WF_COLUMNS);
}
