#include "eval/accuracy.h"

#include "base/status.h"
#include "eval/sample.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    bool correct;
    double coverage, seconds;
} outcome;

typedef struct {
    wf_task task;
    const wf_predict_options *options;
    const wf_test_set *set;
    outcome *outcomes;
    _Atomic wf_status status;
    wf_error *error; /* of the first to fail */
} trial;

static void predict_one(void *context, int32_t index, int32_t worker) {
    (void)worker;
    trial *self = context;
    if (self->status != WF_OK)
        return;
    wf_problem *problem = NULL;
    wf_prediction *prediction = NULL;
    wf_error error;
    wf_status status = wf_test_instance(self->set, index, &problem, &error);
    if (status == WF_OK)
        status = wf_predict(problem, self->task, self->options, &prediction, &error);
    if (status == WF_OK)
        self->outcomes[index] =
            (outcome){prediction->correct, prediction->coverage, prediction->seconds};
    else if (atomic_compare_exchange_strong(&self->status, &(wf_status){WF_OK}, status) &&
             self->error)
        *self->error = error;
    wf_prediction_free(prediction);
    wf_problem_free(problem);
}

wf_status wf_measure_accuracy(wf_task task, const wf_predict_options *options,
                              const wf_test_set *set, wf_team *team, wf_accuracy *out,
                              wf_error *error) {
    if (set->count > WF_MAX_INSTANCES)
        return wf_fail(error, WF_ERR_INPUT, "a test set has at most %d instances",
                       WF_MAX_INSTANCES);
    int32_t only_size = wf_model_describe(options->model).stops;
    int32_t count = only_size && only_size != set->stops ? 0 : set->count;
    trial self = {task, options, set, calloc((size_t)count + 1, sizeof(outcome)), .error = error};
    if (!self.outcomes)
        return wf_out_of_memory(error);
    wf_parallel_for(team, count, predict_one, &self);
    wf_sample exact = {0}, coverage = {0}, not_simple = {0}, seconds = {0};
    for (const outcome *next = self.outcomes; next < self.outcomes + count; next++) {
        wf_observe(&exact, next->correct);
        wf_observe(&coverage, next->coverage);
        wf_observe(&not_simple, isnan(next->coverage) != 0);
        wf_observe(&seconds, next->seconds);
    }
    free(self.outcomes);
    *out = (wf_accuracy){out->model,
                         set->stops,
                         count,
                         wf_estimate_of(exact),
                         wf_estimate_of(coverage),
                         wf_estimate_of(not_simple).mean,
                         wf_estimate_of(seconds).mean};
    return self.status;
}
