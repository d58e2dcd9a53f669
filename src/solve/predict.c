/* The front door to hulls and triangulations. */
#include "base/clock.h"
#include "base/status.h"
#include "nn/device.h"
#include "policy/beam.h"
#include "policy/model.h"
#include "solve/answers.h"

#include <stdlib.h>

static wf_status check_request(const wf_problem *problem, wf_task task, int32_t beam,
                               wf_error *error) {
    if (!wf_task_name(task))
        return wf_fail(error, WF_ERR_INPUT, "the task must be hull or delaunay");
    if ((unsigned)beam > WF_WIDEST_BEAM)
        return wf_fail(error, WF_ERR_INPUT, "beam must be from 1 to %d", WF_WIDEST_BEAM);
    if (!problem->coordinates || problem->dimensions != 2)
        return wf_fail(error, WF_ERR_INPUT, "a figure needs points with two coordinates");
    if (problem->count < 3 || problem->count > WF_MAX_POLICY_STOPS)
        return wf_fail(error, WF_ERR_INPUT, "a figure needs from 3 to %d points, and there are %d",
                       WF_MAX_POLICY_STOPS, problem->count);
    return WF_OK;
}

/* A hull's closing corner is left out, and so is a triangle that was left unfinished. */
static wf_figure as_figure(wf_task task, const int32_t *nodes, int32_t count) {
    bool closed = count > 1 && nodes[0] == nodes[count - 1];
    return (wf_figure){nodes, count - (task == WF_TASK_HULL ? closed : count % 3)};
}

static wf_status predict(const wf_sketch *sketch, const wf_model *model, int32_t beam,
                         wf_workspace *workspace, wf_prediction **out, wf_error *error) {
    wf_task task = model->settings.shape.task;
    wf_answer exact;
    WF_TRY(wf_find_answer(sketch, task, 0, &exact, &workspace->host, error));
    double began = wf_now();
    wf_instances instance = {.count = 1, .nodes = sketch->nodes};
    instance.points = wf_take_points(workspace, sketch, &(int32_t){0}, 1);
    wf_net net = wf_take_net(workspace, model);
    wf_spelled spelled = {0};
    bool found = !workspace->host.failed &&
                 wf_search_beam(&spelled, &model->recurrent, net, &instance, beam, NULL, workspace);
    WF_TRY(wf_check_device(workspace->backend, error));
    size_t total = (size_t)spelled.length + (size_t)exact.count;
    wf_prediction *prediction = found ? calloc(1, sizeof **out + total * sizeof(int32_t)) : NULL;
    if (!prediction)
        return wf_out_of_memory(error);
    int32_t *stops = (int32_t *)(prediction + 1);
    for (int32_t i = 0; i < (int32_t)total; i++)
        stops[i] = i < spelled.length ? spelled.nodes[i] : exact.nodes[i - spelled.length];
    *prediction = (wf_prediction){task, as_figure(task, stops, spelled.length),
                                  as_figure(task, stops + spelled.length, exact.count),
                                  .seconds = wf_now() - began};
    if (wf_mark_prediction(prediction, sketch->points, &workspace->host)) {
        *out = prediction;
        return WF_OK;
    }
    free(prediction);
    return wf_out_of_memory(error);
}

static wf_status predict_with(const wf_problem *problem, wf_task task, wf_predict_options options,
                              wf_prediction **out, wf_error *error) {
    wf_shape shape = options.model->settings.shape;
    if (shape.task != task)
        return wf_fail(error, WF_ERR_INPUT, "the model is trained for %s, and not for %s",
                       WF_PROBLEM_NAMES[wf_problem_number(shape)], wf_task_name(task));
    WF_TRY(wf_check_stops(shape, problem->count, error));
    wf_backend backend;
    WF_TRY(wf_open_device(options.device, WF_ROUND_TO_TF32, &backend, error));
    wf_workspace workspace = {.backend = &backend};
    wf_sketch sketch = wf_sketch_in_order(problem, &workspace.host);
    wf_status status =
        sketch.points ? predict(&sketch, options.model, options.beam ? options.beam : WF_USUAL_BEAM,
                                &workspace, out, error)
                      : wf_out_of_memory(error);
    wf_workspace_free(&workspace);
    return status;
}

wf_status wf_predict(const wf_problem *problem, wf_task task, const wf_predict_options *options,
                     wf_prediction **out, wf_error *error) {
    wf_predict_options settled = options ? *options : (wf_predict_options){0};
    wf_model *shipped = NULL;
    *out = NULL;
    WF_TRY(check_request(problem, task, settled.beam, error));
    if (!settled.model) {
        WF_TRY(wf_model_shipped(wf_task_name(task), &shipped, error));
        settled.model = shipped;
    }
    wf_status status = predict_with(problem, task, settled, out, error);
    wf_model_free(shipped);
    return status;
}

void wf_prediction_free(wf_prediction *prediction) {
    free(prediction);
}
