/* Solves a batch of problems, so that one call from Python is spread over all of them. It is handed
 * the library's functions, since one process races several builds of the same name. */
#include "wayfare.h"

#include <string.h>

/* library.py mirrors these three types. */
typedef struct {
    __typeof__(wf_costs_from_array) *costs_from_array;
    __typeof__(wf_costs_from_pairs) *costs_from_pairs;
    __typeof__(wf_costs_free) *costs_free;
    __typeof__(wf_assign_options_default) *assign_options_default;
    __typeof__(wf_assign) *assign;
    __typeof__(wf_matching_free) *matching_free;
    __typeof__(wf_duals_from_matching) *duals_from_matching;
    __typeof__(wf_duals_free) *duals_free;
    __typeof__(wf_learner_add) *learner_add;
} bench_library;

typedef struct {
    wf_array array;
    int64_t pair_count; /* where it is not 0, the array's data are pairs */
    wf_objective objective;
    const wf_duals *prediction;
    int32_t *column_of;
    double *row_duals, *column_duals;
    int64_t iterations;
} bench_job;

typedef struct {
    bench_job *jobs;
    int32_t count;
    wf_assign_method method;
    wf_repair repair;
    bool stream;         /* each job after the first starts from the duals of the one before */
    wf_learner *learner; /* may be NULL */
} bench_batch;

static wf_status open_costs(const bench_library *library, const bench_job *job, wf_costs **out,
                            wf_error *error) {
    const wf_array *array = &job->array;
    if (job->pair_count == 0)
        return library->costs_from_array(array, out, error);
    return library->costs_from_pairs(array->data, job->pair_count, array->rows, array->columns, out,
                                     error);
}

static void copy_answer(const wf_matching *matching, bench_job *job) {
    memcpy(job->column_of, matching->column_of, (size_t)matching->rows * sizeof(int32_t));
    memcpy(job->row_duals, matching->row_duals, (size_t)matching->rows * sizeof(double));
    memcpy(job->column_duals, matching->column_duals, (size_t)matching->columns * sizeof(double));
    job->iterations = matching->iterations;
}

wf_status bench_solve(const bench_library *library, const bench_batch *batch, wf_error *error) {
    wf_status status = WF_OK;
    wf_duals *streamed = NULL;
    for (int32_t index = 0; index < batch->count && !status; index++) {
        bench_job *job = &batch->jobs[index];
        wf_assign_options options = library->assign_options_default();
        options.objective = job->objective;
        options.duals = streamed ? streamed : job->prediction;
        options.method = batch->method;
        options.repair = batch->repair;
        wf_costs *costs = NULL;
        wf_matching *matching = NULL;
        status = open_costs(library, job, &costs, error);
        if (!status)
            status = library->assign(costs, &options, &matching, error);
        if (!status)
            copy_answer(matching, job);
        if (!status && batch->learner)
            status = library->learner_add(batch->learner, costs, matching, error);
        if (!status && batch->stream) {
            library->duals_free(streamed);
            status = library->duals_from_matching(costs, matching, &streamed, error);
        }
        library->matching_free(matching);
        library->costs_free(costs);
    }
    library->duals_free(streamed);
    return status;
}
