#include "eval/evaluation.h"

#include "eval/sample.h"
#include "model/plan.h"
#include "model/problem.h"

#include <stdlib.h>
#include <string.h>

enum { TRACE_POINTS = 50 };

static const char *copy_text(wf_arena *arena, const char *text) {
    char *copy = text ? WF_NEW(arena, char, strlen(text) + 1) : NULL;
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

static const wf_eval_outcome NO_OUTCOME = {.cost = NAN, .seconds = NAN};

static void copy_names(wf_evaluation_store *store, const wf_comparison *comparison,
                       const wf_lineup *lineup) {
    wf_evaluation *result = &store->result;
    result->reference = copy_text(&store->arena, comparison->reference);
    result->baseline = copy_text(&store->arena, comparison->baseline);
    for (int32_t method = 0; method < result->method_count; method++) {
        const wf_runner *runner = &lineup->runners[method];
        const wf_policy_options *policy = &runner->options.policy;
        bool learned = runner->options.method == WF_METHOD_POLICY;
        result->methods[method] =
            (wf_score){.name = copy_text(&store->arena, runner->name),
                       .entrant = copy_text(&store->arena, runner->family),
                       .search = learned ? wf_search_name(policy->search) : NULL,
                       .attempt_limit = policy->attempts,
                       .start_limit = policy->starts,
                       .parameters = runner->parameters,
                       .outcomes = wf_outcome_of(store, method, 0)};
    }
    for (int32_t index = 0; comparison->set.problems && index < result->set.count; index++)
        result->files[index] = copy_text(&store->arena, comparison->set.problems[index]->source);
}

wf_evaluation_store *wf_evaluation_create(const wf_comparison *comparison,
                                          const wf_lineup *lineup) {
    wf_evaluation_store *store = calloc(1, sizeof *store);
    if (!store)
        return NULL;
    wf_arena *arena = &store->arena;
    size_t count = (size_t)comparison->set.count;
    store->result = (wf_evaluation){
        .set = comparison->set,
        .files = comparison->set.problems ? WF_NEW(arena, const char *, count) : NULL,
        .references = WF_NEW(arena, double, count),
        .methods = WF_NEW(arena, wf_score, lineup->count),
        .method_count = lineup->count};
    store->result.set.problems = NULL;
    store->outcomes = WF_NEW(arena, wf_eval_outcome, count * (size_t)lineup->count);
    store->finished = WF_ZEROED(arena, bool, count);
    if (comparison->trace) {
        store->traces = WF_NEW(arena, wf_trace_point, TRACE_POINTS * (size_t)lineup->count);
        store->histories = WF_ZEROED(arena, wf_history, count * (size_t)lineup->count);
    }
    if (!arena->failed)
        copy_names(store, comparison, lineup);
    if (arena->failed) {
        wf_evaluation_free(&store->result);
        return NULL;
    }
    for (size_t i = 0; i < count * (size_t)lineup->count; i++)
        store->outcomes[i] = NO_OUTCOME;
    return store;
}

void wf_evaluation_free(wf_evaluation *evaluation) {
    while (evaluation) {
        wf_evaluation_store *store = (wf_evaluation_store *)evaluation;
        size_t runs = (size_t)evaluation->set.count * (size_t)evaluation->method_count;
        for (size_t i = 0; store->histories && i < runs; i++)
            free(store->histories[i].gains);
        evaluation = evaluation->next;
        wf_arena_free(&store->arena);
        free(store);
    }
}

/* ---- Statistics ---- */

/* Equal tours, added up in another order, differ in their last digits. */
static double gap_of(double cost, double reference) {
    double gap = wf_gap(cost, reference);
    return fabs(gap) < 1e-12 ? 0 : gap;
}

static void find_reference(wf_evaluation_store *store, int32_t named, int32_t index) {
    wf_evaluation *result = &store->result;
    double best = NAN;
    bool proven = false;
    for (int32_t method = 0; method < result->method_count; method++) {
        wf_eval_outcome *outcome = wf_outcome_of(store, method, index);
        if (!store->finished[index])
            *outcome = NO_OUTCOME;
        best = fmin(best, outcome->cost);
        proven |= outcome->optimal;
    }
    double reference = named == WF_NO_RUNNER ? best : wf_outcome_of(store, named, index)->cost;
    result->references[index] = reference;
    result->compared += store->finished[index];
    result->answered += !isnan(reference);
    result->proven += proven && gap_of(reference, best) == 0;
}

static void score_method(const wf_evaluation *result, wf_score *score, const wf_score *baseline) {
    struct {
        wf_sample cost, gap, seconds, difference, attempts, rollouts, attempt_seconds;
    } seen = {0};
    for (int32_t index = 0; index < result->set.count; index++) {
        wf_eval_outcome outcome = score->outcomes[index];
        double reference = result->references[index];
        double gap = gap_of(outcome.cost, reference);
        wf_observe(&seen.cost, outcome.cost);
        wf_observe(&seen.gap, gap);
        wf_observe(&seen.seconds, outcome.seconds);
        if (baseline)
            wf_observe(&seen.difference, gap - gap_of(baseline->outcomes[index].cost, reference));
        if (outcome.rollouts > 0) {
            wf_observe(&seen.attempts, (double)outcome.attempts);
            wf_observe(&seen.rollouts, (double)outcome.rollouts);
        }
        if (outcome.attempts > 0)
            wf_observe(&seen.attempt_seconds, outcome.seconds / (double)outcome.attempts);
        score->optimal += outcome.optimal;
    }
    score->solved = seen.cost.count;
    score->cost = wf_estimate_of(seen.cost);
    score->gap = wf_estimate_of(seen.gap);
    score->seconds = wf_estimate_of(seen.seconds);
    score->difference = wf_estimate_of(seen.difference);
    score->attempts = wf_estimate_of(seen.attempts);
    score->rollouts = wf_estimate_of(seen.rollouts);
    score->attempt_seconds = wf_estimate_of(seen.attempt_seconds);
}

static void trace_method(wf_evaluation_store *store, int32_t method) {
    const wf_evaluation *result = &store->result;
    wf_score *score = &result->methods[method];
    const wf_history *histories = store->histories + (score->outcomes - store->outcomes);
    int64_t fewest = 0;
    for (int32_t index = 0; index < result->set.count; index++) {
        int64_t made = score->outcomes[index].attempts;
        fewest = made > 0 && (fewest == 0 || made < fewest) ? made : fewest;
    }
    wf_trace_point *trace = store->traces + (size_t)method * TRACE_POINTS;
    score->trace = trace;
    score->trace_count = fewest < TRACE_POINTS ? (int32_t)fewest : TRACE_POINTS;
    for (int32_t point = 0; point < score->trace_count; point++) {
        int64_t attempts = fewest * (point + 1) / score->trace_count;
        wf_sample gaps = {0};
        for (int32_t index = 0; index < result->set.count; index++)
            if (score->outcomes[index].attempts > 0)
                wf_observe(&gaps, gap_of(wf_cost_after(&histories[index], attempts),
                                         result->references[index]));
        trace[point] = (wf_trace_point){attempts, wf_estimate_of(gaps)};
    }
}

void wf_score_evaluation(wf_evaluation_store *store, const wf_lineup *lineup) {
    wf_evaluation *result = &store->result;
    for (int32_t index = 0; index < result->set.count; index++)
        find_reference(store, lineup->reference, index);
    for (int32_t method = 0; method < result->method_count; method++) {
        int32_t baseline = lineup->runners[method].baseline;
        score_method(result, &result->methods[method],
                     baseline == WF_NO_RUNNER ? NULL : &result->methods[baseline]);
        if (store->histories)
            trace_method(store, method);
    }
}
