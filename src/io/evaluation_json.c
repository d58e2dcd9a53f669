/* A comparison of methods as JSON, with every instance's figures. */
#include "io/evaluation_files.h"
#include "io/json.h"

enum { TIME_DIGITS = 4 };

static void put_set(wf_writer *out, const wf_evaluation *evaluation) {
    const wf_test_set *set = &evaluation->set;
    wf_print(out, "{\"kind\": \"%s\", \"count\": %d",
             evaluation->files ? "files"
             : set->vehicles   ? "cvrp"
                               : "tsp",
             set->count);
    if (!evaluation->files) {
        wf_print(out, ", \"stops\": %d, \"seed\": %llu, \"layout\": \"%s\"", set->stops,
                 (unsigned long long)set->seed,
                 set->layout == WF_LAYOUT_CLUSTERED ? "clustered" : "uniform");
        wf_put_json_member(out, "capacity", set->vehicles ? set->capacity : NAN, WF_EXACT);
        wf_put_char(out, '}');
        return;
    }
    wf_put(out, ", \"files\": [");
    for (int32_t index = 0; index < set->count; index++) {
        wf_put(out, index ? ", " : "");
        wf_put_json_string(out, evaluation->files[index] ? evaluation->files[index] : "");
    }
    wf_put(out, "]}");
}

static void put_item(wf_writer *out, int32_t index, double value, int32_t significant) {
    wf_put(out, index ? ", " : "");
    wf_put_json_number(out, value, significant);
}

static void put_name(wf_writer *out, const char *member, const char *name) {
    wf_print(out, ", \"%s\": %s", member, name ? "" : "null");
    if (name)
        wf_put_json_string(out, name);
}

static void put_trace(wf_writer *out, const wf_score *score) {
    wf_put(out, ", \"trace\": [");
    for (int32_t i = 0; i < score->trace_count; i++) {
        const wf_trace_point *point = &score->trace[i];
        wf_print(out, "%s{\"attempts\": %lld", i ? ", " : "", (long long)point->attempts);
        wf_put_json_member(out, "gap", point->gap.mean, 15);
        wf_put_json_member(out, "gap_error", point->gap.error, 15);
        wf_put_char(out, '}');
    }
    wf_put_char(out, ']');
}

static void put_policy(wf_writer *out, const wf_score *score) {
    put_name(out, "search", score->search);
    wf_put_json_member(out, "parameters", score->parameters ? (double)score->parameters : NAN, 15);
    wf_put_json_member(out, "attempt_limit",
                       score->attempt_limit ? (double)score->attempt_limit : NAN, 15);
    wf_put_json_member(out, "start_limit", score->start_limit ? (double)score->start_limit : NAN,
                       15);
    wf_put_json_member(out, "attempts", score->attempts.mean, 15);
    wf_put_json_member(out, "rollouts", score->rollouts.mean, 15);
    wf_put_json_member(out, "attempt_seconds", score->attempt_seconds.mean, TIME_DIGITS);
    if (score->trace)
        put_trace(out, score);
}

static void put_method(wf_writer *out, const wf_score *score, int32_t count) {
    wf_put(out, "{\"name\": ");
    wf_put_json_string(out, score->name);
    put_name(out, "method", score->entrant);
    wf_print(out, ", \"solved\": %d, \"optimal\": %d", score->solved, score->optimal);
    wf_put_json_member(out, "cost", score->cost.mean, 15);
    wf_put_json_member(out, "cost_error", score->cost.error, 15);
    wf_put_json_member(out, "gap", score->gap.mean, 15);
    wf_put_json_member(out, "gap_error", score->gap.error, 15);
    wf_put_json_member(out, "difference", score->difference.mean, 15);
    wf_put_json_member(out, "difference_error", score->difference.error, 15);
    wf_put_json_member(out, "seconds", score->seconds.mean, TIME_DIGITS);
    put_policy(out, score);
    wf_put(out, ", \"costs\": [");
    for (int32_t index = 0; index < count; index++)
        put_item(out, index, score->outcomes[index].cost, WF_EXACT);
    wf_put(out, "], \"times\": [");
    for (int32_t index = 0; index < count; index++)
        put_item(out, index, score->outcomes[index].seconds, TIME_DIGITS);
    wf_put(out, "]}");
}

static void put_evaluation(wf_writer *out, const wf_evaluation *evaluation) {
    wf_put(out, "{\"set\": ");
    put_set(out, evaluation);
    put_name(out, "reference_method", evaluation->reference);
    put_name(out, "baseline", evaluation->baseline);
    wf_print(out,
             ", \"reference\": \"%s\", \"proven\": %d, \"compared\": %d, \"format_version\": %d, "
             "\"references\": [",
             evaluation->reference               ? "method"
             : wf_is_against_optimum(evaluation) ? "optimum"
                                                 : "best",
             evaluation->proven, evaluation->compared, WF_FORMAT_VERSION);
    for (int32_t index = 0; index < evaluation->set.count; index++)
        put_item(out, index, evaluation->references[index], WF_EXACT);
    wf_put(out, "], \"methods\": [");
    for (int32_t method = 0; method < evaluation->method_count; method++) {
        wf_put(out, method ? ", " : "");
        put_method(out, &evaluation->methods[method], evaluation->set.count);
    }
    wf_put(out, "]}");
}

void wf_write_evaluation_json(wf_writer *out, const void *subject) {
    const wf_evaluation *first = subject;
    if (first->next)
        wf_print(out, "{\"format_version\": %d, \"sizes\": [", WF_FORMAT_VERSION);
    for (const wf_evaluation *size = first; size; size = size->next) {
        wf_put(out, size == first ? "" : ", ");
        put_evaluation(out, size);
    }
    wf_put(out, first->next ? "]}\n" : "\n");
}
