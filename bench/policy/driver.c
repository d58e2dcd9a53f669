/* What the policies' speed suites call. It is linked with the library's archive, since the matrix
 * product is not public. */
#include "base/status.h"
#include "policy/model.h"
#include "policy/settings.h"

#include <string.h>

/* POMO's weights, and a MEMENTO network that costs what a trained one does. */
wf_status bench_import(const wf_tensor *tensors, int32_t count, int32_t heads, wf_model **out,
                       wf_error *error) {
    wf_model *imported = NULL;
    WF_TRY(wf_model_from_pomo(tensors, count, heads, &imported, error));
    wf_model_settings settings = imported->settings;
    settings.memento = true;
    wf_status status = wf_model_create(&settings, out, error);
    if (status == WF_OK)
        wf_model_start(*out, imported, 1);
    wf_model_free(imported);
    return status;
}

/* From settings in JSON, and every tensor under Wayfare's own name. */
wf_status bench_assemble(const char *text, const wf_tensor *tensors, int32_t count, wf_model **out,
                         wf_error *error) {
    wf_model_settings settings;
    json_t *object = json_loads(text, 0, NULL);
    wf_status status = wf_model_settings_from_json(object, &settings, error);
    json_decref(object);
    WF_TRY(status);
    WF_TRY(wf_model_create(&settings, out, error));
    bool fits = (*out)->layout.count == count;
    for (const wf_tensor *given = tensors; fits && given < tensors + count; given++) {
        const wf_tensor_entry *own = wf_find_tensor(&(*out)->layout, given->name);
        fits = own && own->place.rows == given->rows && own->place.columns == given->columns;
        if (fits)
            memcpy((*out)->weights + own->place.offset, given->values,
                   sizeof(float) * (size_t)given->rows * (size_t)given->columns);
    }
    if (fits)
        return WF_OK;
    wf_model_free(*out);
    return wf_fail(error, WF_ERR_INPUT, "the tensors do not fit the settings");
}

wf_status bench_save(const wf_model *model, const char *path, wf_error *error) {
    return wf_model_write(model, &(wf_output){.path = path}, error);
}

/* library.py mirrors this. */
typedef struct {
    const double *points, *demands; /* the second is NULL for a tour */
    double capacity;
    int32_t nodes, threads;
    const char *search;
    int64_t attempts;
    int32_t *path; /* the routes, one after another */
    int32_t path_size;
    double cost;
    wf_device device;
    int32_t starts;
} bench_search;

static wf_status search_in(wf_problem *problem, const wf_model *model, bench_search *job,
                           wf_error *error) {
    if (job->demands) {
        WF_TRY(wf_problem_set_demands(problem, job->demands, error));
        WF_TRY(wf_problem_set_capacity(problem, job->capacity, error));
    }
    wf_options options = wf_options_default();
    options.method = WF_METHOD_POLICY;
    options.threads = job->threads;
    options.policy = (wf_policy_options){
        .model = model, .attempts = job->attempts, .starts = job->starts, .device = job->device};
    while (strcmp(wf_search_name(options.policy.search), job->search) != 0)
        options.policy.search++;
    wf_plan *plan = NULL;
    WF_TRY(wf_solve(problem, &options, &plan, error));
    job->path_size = 0;
    for (int32_t route = 0, count = 0; route < wf_plan_route_count(plan); route++) {
        const int32_t *stops = wf_plan_route(plan, route, &count);
        memcpy(job->path + job->path_size, stops, (size_t)count * sizeof *stops);
        job->path_size += count;
    }
    job->cost = wf_plan_summary(plan).cost;
    wf_plan_free(plan);
    return WF_OK;
}

wf_status bench_solve(const wf_model *model, bench_search *job, wf_error *error) {
    wf_problem *problem = NULL;
    WF_TRY(wf_problem_from_points(job->points, job->nodes, &problem, error));
    wf_status status = search_in(problem, model, job, error);
    wf_problem_free(problem);
    return status;
}

/* The corners take the place of the job's path. */
wf_status bench_predict_hull(const wf_model *model, bench_search *job, int32_t beam,
                             double *seconds, wf_error *error) {
    wf_problem *problem = NULL;
    wf_prediction *prediction = NULL;
    WF_TRY(wf_problem_from_points(job->points, job->nodes, &problem, error));
    wf_predict_options options = {.model = model, .beam = beam};
    wf_status status = wf_predict(problem, WF_TASK_HULL, &options, &prediction, error);
    wf_problem_free(problem);
    WF_TRY(status);
    job->path_size = prediction->predicted.count;
    memcpy(job->path, prediction->predicted.stops, (size_t)job->path_size * sizeof *job->path);
    *seconds = prediction->seconds;
    wf_prediction_free(prediction);
    return WF_OK;
}

/* Gives the seconds that the steps took, and the loss that they report. */
wf_status bench_train(const char *configuration, int32_t threads, wf_device device,
                      double figures[2], wf_error *error) {
    wf_training_progress last;
    WF_TRY(wf_train(&(wf_input){.path = configuration},
                    &(wf_training){.threads = threads, .device = device}, &last, NULL, error));
    figures[0] = last.seconds;
    figures[1] = last.loss;
    return WF_OK;
}

/* CBLAS's sgemm with sizes of 64 bits, as NumPy's wheels have it. */
enum { ROW_MAJOR = 101, AS_IT_IS = 111, TRANSPOSED = 112 };
typedef void sgemm_fn(int order, int left_form, int right_form, int64_t rows, int64_t columns,
                      int64_t depth, float scale, const float *left, int64_t left_step,
                      const float *right, int64_t right_step, float kept, float *out,
                      int64_t out_step);

static int form_of(const wf_matrix *matrix) {
    return matrix->column_step == 1 ? AS_IT_IS : TRANSPOSED;
}

/* Without `sgemm`, Wayfare's own product. */
void bench_multiply(sgemm_fn *sgemm, const wf_matrix *out, const wf_matrix *left,
                    const wf_matrix *right, bool add, int32_t repeats) {
    const wf_backend *backend = wf_cpu_backend();
    for (int32_t i = 0; i < repeats; i++)
        if (sgemm)
            sgemm(ROW_MAJOR, form_of(left), form_of(right), out->rows, out->columns, left->columns,
                  1, left->values, left->row_step * left->column_step, right->values,
                  right->row_step * right->column_step, add, out->values, out->row_step);
        else
            backend->multiply(*out, 1, *left, *right,
                              (wf_finish){.addend = add ? out->values : NULL});
}
