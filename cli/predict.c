/* wayfare predict, and eval for the same figures. */
#include "commands.h"
#include "eval/accuracy.h"
#include "io/text.h"
#include "policy/beam.h"

wf_task figure_asked_for(const request *asked) {
    for (wf_task task = WF_TASK_HULL; task <= WF_TASK_DELAUNAY; task++)
        if (generates(asked, wf_task_name(task)))
            return task;
    return WF_TASK_ROUTES;
}

typedef struct {
    wf_model *model;
    wf_problem *problem;
    wf_prediction *prediction;
    wf_team *team;
    wf_accuracy rows[MOST_OUTPUTS * MOST_COUNTS];
} job;

static wf_predict_options predict_options(const request *asked, const job *self) {
    return (wf_predict_options){self->model, asked->beam ? narrowed(asked->beam) : WF_USUAL_BEAM,
                                (wf_device)asked->device};
}

static wf_status send_prediction(destination *to, const void *problem, const void *prediction,
                                 wf_error *error) {
    return wf_prediction_write(problem, prediction, to->format, &to->output, error);
}

static wf_status predict(const request *asked, job *self, destinations *to, wf_error *error) {
    wf_task task = figure_asked_for(asked);
    if (task == WF_TASK_ROUTES || asked->operand_count != 2)
        return wf_fail(
            error, WF_ERR_INPUT,
            "predict needs hull or delaunay and one file, as in: wayfare predict hull points.csv");
    wf_input weights = input_for(asked, asked->model),
             points = input_for(asked, asked->operands[1]);
    WF_TRY(check_standard_input(asked, error));
    if (asked->model)
        WF_TRY(wf_model_read(&weights, &self->model, error));
    WF_TRY(wf_problem_read(&points, &self->problem, error));
    wf_predict_options options = predict_options(asked, self);
    WF_TRY(wf_blame(points.path,
                    wf_predict(self->problem, task, &options, &self->prediction, error), error));
    return deliver(to, send_prediction, self->problem, self->prediction, error);
}

static wf_status send_accuracy(destination *to, const void *problem, const void *table,
                               wf_error *error) {
    (void)problem;
    return wf_accuracy_write(table, to->format, &to->output, error);
}

static wf_status measure_model(const request *asked, job *self, const char *path,
                               wf_accuracy_table *table, wf_error *error) {
    wf_model_free(self->model);
    WF_TRY(wf_model_read(&(wf_input){.path = path}, &self->model, error));
    wf_predict_options options = predict_options(asked, self);
    wf_test_set set = wf_comparison_default().set;
    set.count = asked->count ? narrowed(asked->count) : set.count;
    set.layout = asked->clustered ? WF_LAYOUT_CLUSTERED : WF_LAYOUT_UNIFORM;
    set.seed = asked->seed;
    wf_accuracy *row = table->rows + table->model_count++ * table->size_count;
    for (int i = 0; i < table->size_count; i++) {
        set.stops = asked->sizes.count ? narrowed(asked->sizes.values[i]) : set.stops;
        row[i].model = path;
        WF_TRY(wf_blame(
            path, wf_measure_accuracy(table->task, &options, &set, self->team, &row[i], error),
            error));
    }
    return WF_OK;
}

static wf_status evaluate(const request *asked, job *self, destinations *to, wf_error *error) {
    wf_accuracy_table table = {figure_asked_for(asked),
                               predict_options(asked, self).beam,
                               asked->seed,
                               asked->clustered,
                               self->rows,
                               .size_count = asked->sizes.count ? asked->sizes.count : 1};
    if (asked->for_methods)
        return wf_fail(error, WF_ERR_INPUT, "--%s does not go with eval %s, which compares models",
                       asked->for_methods, wf_task_name(table.task));
    if (asked->operand_count > 1)
        return wf_fail(error, WF_ERR_INPUT, "eval %s generates its points; for a file, use predict",
                       wf_task_name(table.task));
    self->team = wf_team_create(asked->threads ? options_for(asked).threads : wf_core_count());
    char shipped[32];
    (void)snprintf(shipped, sizeof shipped, "shipped:%s", wf_task_name(table.task));
    name_list models = asked->models.count ? asked->models : (name_list){{shipped}, 1};
    for (int i = 0; i < models.count; i++)
        WF_TRY(measure_model(asked, self, models.names[i], &table, error));
    return deliver(to, send_accuracy, NULL, &table, error);
}

int run_figures(const request *asked) {
    wf_error error;
    job self = {0};
    destinations to;
    wf_status status = choose_destinations(asked, &to, &error);
    if (status == WF_OK)
        status = check_each_format(&to, wf_format_holds_prediction, &error);
    if (status == WF_OK)
        status = (asked->command == EVAL ? evaluate : predict)(asked, &self, &to, &error);
    wf_team_free(self.team);
    wf_prediction_free(self.prediction);
    wf_problem_free(self.problem);
    wf_model_free(self.model);
    return conclude(status, &error);
}
