/* How a model stands against the classical solver, on instances that it does not learn from. */
#include "base/status.h"
#include "model/plan.h"
#include "nn/device.h"
#include "train/run.h"

typedef struct {
    const wf_corpus *corpus;
    wf_options options;
    double *gaps;  /* NAN for want of memory */
    int32_t first; /* of this rank's instances */
} measuring;

static double tour_gap(const measuring *self, const wf_problem *problem, const int16_t *label) {
    wf_plan *plan = NULL;
    if (wf_solve(problem, &self->options, &plan, NULL) != WF_OK)
        return NAN;
    wf_sketch names = {.depot = wf_depot(problem)};
    double reference = 0, cost = plan->summary.cost;
    for (; label[1] >= 0; label++)
        reference +=
            wf_problem_cost(problem, wf_stop_of(&names, label[0]), wf_stop_of(&names, label[1]));
    wf_plan_free(plan);
    return reference > 0 ? cost / reference - 1 : 0;
}

/* 1 for a figure that is not exact. */
static double figure_gap(const measuring *self, const wf_problem *problem) {
    wf_predict_options options = {self->options.policy.model,
                                  .device = self->options.policy.device};
    wf_prediction *prediction = NULL;
    if (wf_predict(problem, options.model->settings.shape.task, &options, &prediction, NULL) !=
        WF_OK)
        return NAN;
    bool correct = prediction->correct;
    wf_prediction_free(prediction);
    return !correct;
}

static void measure_one(void *context, int32_t index, int32_t worker) {
    (void)worker;
    const measuring *self = context;
    wf_problem *made = NULL;
    const wf_problem *problem = wf_corpus_problem(self->corpus, self->first + index, &made);
    self->gaps[index] =
        !problem ? NAN
        : self->corpus->labels
            ? tour_gap(self, problem, wf_label_of(self->corpus, self->first + index))
            : figure_gap(self, problem);
    wf_problem_free(made);
}

/* A recurrent policy is judged by a single rollout, as it was published. */
static wf_policy_options search_for(const wf_stage *stage, wf_shape shape) {
    bool memento = stage->loss == WF_LOSS_MEMENTO;
    if (stage->loss == WF_LOSS_SUPERVISED)
        return (wf_policy_options){.search = WF_SEARCH_BEAM};
    if (!memento && stage->loss != WF_LOSS_COMPASS)
        return (wf_policy_options){.search = WF_SEARCH_GREEDY,
                                   .starts = shape.recurrent != WF_NOT_RECURRENT};
    return (wf_policy_options){.search = memento ? WF_SEARCH_MEMENTO : WF_SEARCH_COMPASS,
                               .attempts = memento ? stage->attempts : stage->latents,
                               .temperature = stage->temperature,
                               .starts = stage->starts};
}

wf_status wf_measure_gap(wf_run *run, double *gap, wf_error *error) {
    int32_t count = run->held_out.count;
    wf_parts parts;
    wf_split_evenly(&run->ranks, (size_t)count, &parts);
    int32_t first = (int32_t)parts.at[run->ranks.world.rank];
    int32_t own = (int32_t)parts.at[run->ranks.world.rank + 1] - first;
    measuring self = {&run->held_out, wf_options_default(), calloc((size_t)count, sizeof(double)),
                      first};
    if (!self.gaps)
        return wf_out_of_memory(error);
    self.options.method = WF_METHOD_POLICY;
    self.options.threads = 1;
    self.options.policy = search_for(wf_stage_of(run), run->model->settings.shape);
    self.options.policy.model = run->model;
    self.options.policy.device = run->training.device;
    wf_parallel_for(run->team, own, measure_one, &self);
    *gap = 0;
    for (int32_t i = 0; i < own; i++)
        *gap += self.gaps[i] / count;
    free(self.gaps);
    WF_TRY(wf_check_device(&run->backend, error));
    return isnan(*gap) ? wf_out_of_memory(error) : wf_add_up(&run->ranks, gap, error);
}
