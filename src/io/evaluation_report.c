/* A comparison of methods as a table, and the choice of its writer. */
#include "base/status.h"
#include "io/evaluation_files.h"

wf_phrase wf_describe_test_set(const wf_evaluation *evaluation, bool all) {
    wf_phrase out;
    const wf_test_set *set = &evaluation->set;
    const char *plural = set->count == 1 ? "" : "s";
    char range[24] = "";
    for (const wf_evaluation *later = evaluation->next; all && later; later = later->next)
        (void)snprintf(range, sizeof range, " to %d", later->set.stops);
    if (evaluation->files)
        (void)snprintf(out.text, sizeof out.text, "%d file%s", set->count, plural);
    else
        (void)snprintf(out.text, sizeof out.text, "%d %s %s instance%s of %d%s %s, seed %llu",
                       set->count, set->layout == WF_LAYOUT_CLUSTERED ? "clustered" : "uniform",
                       set->vehicles ? "cvrp" : "tsp", plural, set->stops, range,
                       set->vehicles ? "customers" : "stops", (unsigned long long)set->seed);
    return out;
}

wf_phrase wf_describe_reference(const wf_evaluation *evaluation) {
    wf_phrase out = {"Gaps are to each instance's proven optimum"};
    if (evaluation->reference)
        (void)snprintf(
            out.text, sizeof out.text, "Gaps are to the costs of %.70s",
            wf_excerpt_of(evaluation->reference, strnlen(evaluation->reference, 66)).text);
    else if (!wf_is_against_optimum(evaluation))
        (void)snprintf(
            out.text, sizeof out.text,
            "Gaps are to the best cost found for each instance; %d of %d are proven optimal",
            evaluation->proven, evaluation->answered);
    return out;
}

static wf_phrase describe(double value, wf_digits digits, const char *unit) {
    wf_phrase out = {"-"};
    if (isfinite(value))
        (void)snprintf(out.text, sizeof out.text, "%s%s", digits.text, unit);
    return out;
}

wf_phrase wf_describe_share(double share) {
    return describe(share, wf_format_fixed(100 * share, 3), "%");
}

wf_phrase wf_describe_seconds(double seconds) {
    return seconds < 1 ? describe(seconds, wf_format_number(1000 * seconds, 3), " ms")
                       : describe(seconds, wf_format_number(seconds, 3), " s");
}

/* The columns that only some tables have. */
typedef struct {
    int32_t decimals;
    bool differences, attempts;
} layout;

static void write_row(wf_writer *out, const wf_score *score, layout table) {
    wf_estimate cost = score->cost;
    wf_print(out, "%12s %10s %9s %9s",
             describe(cost.mean, wf_format_fixed(cost.mean, table.decimals), "").text,
             describe(cost.error, wf_format_fixed(cost.error, table.decimals), "").text,
             wf_describe_share(score->gap.mean).text, wf_describe_share(score->gap.error).text);
    if (table.differences)
        wf_print(out, " %11s %9s", wf_describe_share(score->difference.mean).text,
                 wf_describe_share(score->difference.error).text);
    if (table.attempts)
        wf_print(out, " %9s",
                 describe(score->attempts.mean, wf_format_fixed(score->attempts.mean, 0), "").text);
    wf_print(out, " %10s %7d %7d  %s\n", wf_describe_seconds(score->seconds.mean).text,
             score->solved, score->optimal, wf_label_excerpt(score->name).text);
}

static void write_table(wf_writer *out, const wf_evaluation *evaluation) {
    double largest = 0;
    layout table = {.differences = evaluation->baseline != NULL};
    for (int32_t method = 0; method < evaluation->method_count; method++) {
        largest = fmax(largest, fabs(evaluation->methods[method].cost.mean));
        table.attempts |= evaluation->methods[method].search != NULL;
    }
    table.decimals = largest < 1e3 ? 4 : largest < 1e7 ? 1 : 0;
    wf_print(out, "%s\n%s.\n", wf_describe_test_set(evaluation, false).text,
             wf_describe_reference(evaluation).text);
    if (table.differences)
        wf_print(out, "Differences are from the gaps of %s, instance by instance.\n",
                 wf_label_excerpt(evaluation->baseline).text);
    if (evaluation->compared < evaluation->set.count)
        wf_print(out, "Interrupted: these figures cover %d of the instances.\n",
                 evaluation->compared);
    wf_print(out, "\n%12s %10s %9s %9s%s%s %10s %7s %7s  Method\n", "Mean cost", "Std error", "Gap",
             "Std error", table.differences ? "  Difference Std error" : "",
             table.attempts ? "  Attempts" : "", "Mean time", "Solved", "Proven");
    for (int32_t method = 0; method < evaluation->method_count; method++)
        write_row(out, &evaluation->methods[method], table);
}

static void write_overview(wf_writer *out, const wf_evaluation *first) {
    wf_put(out, "\nGaps and their standard errors, by size\n\n");
    for (const wf_evaluation *size = first; size; size = size->next)
        wf_print(out, "%10d %7s", size->set.stops, "");
    wf_put(out, "  Method\n");
    for (int32_t method = 0; method < first->method_count; method++) {
        for (const wf_evaluation *size = first; size; size = size->next) {
            wf_estimate gap = size->methods[method].gap;
            wf_print(out, "%10s %7s", wf_describe_share(gap.mean).text,
                     wf_describe_share(gap.error).text);
        }
        wf_print(out, "  %s\n", wf_label_excerpt(first->methods[method].name).text);
    }
}

void wf_write_evaluation_report(wf_writer *out, const void *subject) {
    const wf_evaluation *first = subject;
    write_table(out, first);
    for (const wf_evaluation *size = first->next; size; size = size->next) {
        wf_put_char(out, '\n');
        write_table(out, size);
    }
    if (first->next)
        write_overview(out, first);
}

static wf_write_fn *writer_for(wf_format format) {
    return format == WF_FORMAT_REPORT                                  ? wf_write_evaluation_report
           : format == WF_FORMAT_JSON || format == WF_FORMAT_JSON_LINE ? wf_write_evaluation_json
           : format == WF_FORMAT_SVG                                   ? wf_write_evaluation_svg
                                                                       : NULL;
}

wf_status wf_format_holds_evaluation(wf_format format, wf_error *error) {
    return writer_for(format)
               ? WF_OK
               : wf_fail(error, WF_ERR_INPUT, "a comparison is written as .json, .svg or .txt");
}

wf_status wf_evaluation_write(const wf_evaluation *evaluation, wf_format format, wf_output *output,
                              wf_error *error) {
    WF_TRY(wf_format_holds_evaluation(format, error));
    return wf_write_output(output, writer_for(format), evaluation, error);
}
