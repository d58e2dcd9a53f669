#include "eval/evaluation.h"

#include "model/plan.h"
#include "model/problem.h"

#include <stdlib.h>
#include <string.h>

static const char *copy_text(wf_arena *arena, const char *text) {
    char *copy = text ? WF_NEW(arena, char, strlen(text) + 1) : NULL;
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

static void copy_names(wf_evaluation_store *store, const wf_comparison *comparison) {
    wf_evaluation *result = &store->result;
    for (int32_t method = 0; method < result->method_count; method++)
        result->methods[method] =
            (wf_score){.name = copy_text(&store->arena, comparison->entrants[method].name),
                       .outcomes = wf_outcome_of(store, method, 0)};
    for (int32_t index = 0; comparison->set.problems && index < result->set.count; index++)
        result->files[index] = copy_text(&store->arena, comparison->set.problems[index]->source);
}

wf_evaluation_store *wf_evaluation_create(const wf_comparison *comparison) {
    wf_evaluation_store *store = calloc(1, sizeof *store);
    if (!store)
        return NULL;
    wf_arena *arena = &store->arena;
    size_t count = (size_t)comparison->set.count;
    store->result = (wf_evaluation){
        .set = comparison->set,
        .files = comparison->set.problems ? WF_NEW(arena, const char *, count) : NULL,
        .references = WF_NEW(arena, double, count),
        .methods = WF_NEW(arena, wf_score, comparison->entrant_count),
        .method_count = comparison->entrant_count};
    store->result.set.problems = NULL;
    store->outcomes = WF_NEW(arena, wf_eval_outcome, count * (size_t)comparison->entrant_count);
    store->finished = WF_ZEROED(arena, bool, count);
    if (!arena->failed)
        copy_names(store, comparison);
    if (arena->failed) {
        wf_evaluation_free(&store->result);
        return NULL;
    }
    for (size_t i = 0; i < count * (size_t)comparison->entrant_count; i++)
        store->outcomes[i] = (wf_eval_outcome){NAN, NAN, false};
    return store;
}

void wf_evaluation_free(wf_evaluation *evaluation) {
    wf_evaluation_store *store = (wf_evaluation_store *)evaluation;
    if (store)
        wf_arena_free(&store->arena);
    free(store);
}

/* ---- Statistics ---- */

/* A running mean and sum of squared deviations (Welford 1962). */
typedef struct {
    int32_t count;
    double mean, squares;
} sample;

static void observe(sample *self, double value) {
    if (isnan(value))
        return;
    double deviation = value - self->mean;
    self->mean += deviation / ++self->count;
    self->squares += deviation * (value - self->mean);
}

static wf_estimate estimate(sample self) {
    return (wf_estimate){self.count > 0 ? self.mean : NAN,
                         self.count > 1 ? sqrt(self.squares / (self.count - 1) / self.count) : NAN};
}

static void find_reference(wf_evaluation_store *store, int32_t index) {
    wf_evaluation *result = &store->result;
    double best = NAN;
    bool proven = false;
    for (int32_t method = 0; method < result->method_count; method++) {
        wf_eval_outcome *outcome = wf_outcome_of(store, method, index);
        if (!store->finished[index])
            *outcome = (wf_eval_outcome){NAN, NAN, false};
        best = fmin(best, outcome->cost);
        proven |= outcome->optimal;
    }
    result->references[index] = best;
    result->compared += store->finished[index];
    result->answered += !isnan(best);
    result->proven += proven;
}

static void score_method(const wf_evaluation *result, wf_score *score) {
    /* Equal tours, added up in another order, differ in their last digits. */
    const double same = 1e-12;
    sample costs = {0};
    sample gaps = {0};
    sample times = {0};
    for (int32_t index = 0; index < result->set.count; index++) {
        wf_eval_outcome outcome = score->outcomes[index];
        double gap = wf_gap(outcome.cost, result->references[index]);
        observe(&costs, outcome.cost);
        observe(&gaps, gap < same ? 0 : gap);
        observe(&times, outcome.seconds);
        score->optimal += outcome.optimal;
    }
    score->solved = costs.count;
    score->cost = estimate(costs);
    score->gap = estimate(gaps);
    score->seconds = estimate(times);
}

void wf_score_evaluation(wf_evaluation_store *store) {
    wf_evaluation *result = &store->result;
    for (int32_t index = 0; index < result->set.count; index++)
        find_reference(store, index);
    for (int32_t method = 0; method < result->method_count; method++)
        score_method(result, &result->methods[method]);
}
