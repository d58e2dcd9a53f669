/* A comparison of methods as a table, and the choice of its writer. */
#include "base/status.h"
#include "io/evaluation_files.h"

wf_phrase wf_describe_test_set(const wf_evaluation *evaluation) {
    wf_phrase out;
    const wf_test_set *set = &evaluation->set;
    const char *plural = set->count == 1 ? "" : "s";
    if (evaluation->files)
        (void)snprintf(out.text, sizeof out.text, "%d file%s", set->count, plural);
    else
        (void)snprintf(out.text, sizeof out.text, "%d %s %s instance%s of %d %s, seed %llu",
                       set->count, set->layout == WF_LAYOUT_CLUSTERED ? "clustered" : "uniform",
                       set->vehicles ? "cvrp" : "tsp", plural, set->stops,
                       set->vehicles ? "customers" : "stops", (unsigned long long)set->seed);
    return out;
}

wf_phrase wf_describe_reference(const wf_evaluation *evaluation) {
    wf_phrase out = {"Gaps are to each instance's proven optimum"};
    if (!wf_is_against_optimum(evaluation))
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

static void write_row(wf_writer *out, const wf_score *score, int32_t decimals) {
    wf_estimate cost = score->cost;
    wf_print(out, "%12s %10s %9s %9s %10s %7d %7d  %s\n",
             describe(cost.mean, wf_format_fixed(cost.mean, decimals), "").text,
             describe(cost.error, wf_format_fixed(cost.error, decimals), "").text,
             wf_describe_share(score->gap.mean).text, wf_describe_share(score->gap.error).text,
             wf_describe_seconds(score->seconds.mean).text, score->solved, score->optimal,
             wf_label_excerpt(score->name).text);
}

void wf_write_evaluation_report(wf_writer *out, const void *subject) {
    const wf_evaluation *evaluation = subject;
    double largest = 0;
    for (int32_t method = 0; method < evaluation->method_count; method++)
        largest = fmax(largest, fabs(evaluation->methods[method].cost.mean));
    wf_print(out, "%s\n%s.\n", wf_describe_test_set(evaluation).text,
             wf_describe_reference(evaluation).text);
    if (evaluation->compared < evaluation->set.count)
        wf_print(out, "Interrupted: these figures cover %d of the instances.\n",
                 evaluation->compared);
    wf_print(out, "\n%12s %10s %9s %9s %10s %7s %7s  Method\n", "Mean cost", "Std error", "Gap",
             "Std error", "Mean time", "Solved", "Proven");
    for (int32_t method = 0; method < evaluation->method_count; method++)
        write_row(out, &evaluation->methods[method], largest < 1e3 ? 4 : largest < 1e7 ? 1 : 0);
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
