/* wayfare solve. */
#include "base/clock.h"
#include "base/parallel.h"
#include "commands.h"
#include "io/text.h"
#include "model/problem.h"
#include "outputs.h"
#include "policy/default_model.h"
#include "progress.h"

#include <math.h>

/* A batch reads each model once: the user's at the start, a shipped one when a file needs it. */
typedef struct {
    wf_model *given;
    wf_model_cache shipped;
} models;

/* Everything that solving one file holds. */
typedef struct {
    const batch_file *file;
    models *shared;
    progress_line line;
    wf_problem *problem;
    wf_plan *initial, *plan;
} job;

wf_options options_for(const request *asked) {
    wf_options options = wf_options_default();
    options.time = asked->time;
    options.iterations = asked->iterations;
    options.target = asked->target;
    options.exact = asked->exact;
    bool samples = asked->method == WF_METHOD_POLICY && !isnan(asked->temperature);
    options.policy = (wf_policy_options){.search = (wf_search_kind)asked->search,
                                         .attempts = asked->attempts,
                                         .temperature = samples ? asked->temperature : 0,
                                         .starts = narrowed(asked->starts),
                                         .augment = asked->augment,
                                         .beam = narrowed(asked->beam),
                                         .expansion = narrowed(asked->expansion),
                                         .rate = asked->rate,
                                         .memory_from = asked->memory_from,
                                         .device = (wf_device)asked->device};
    options.annealing = (wf_annealing){.temperature = samples ? NAN : asked->temperature,
                                       .cooling = asked->cooling,
                                       .flips = asked->flips,
                                       .mutation = (wf_mutation)asked->mutation};
    options.seed = asked->seed;
    options.threads = asked->threads < WF_MAX_THREADS ? (int32_t)asked->threads : WF_MAX_THREADS;
    if (asked->method != NOT_GIVEN)
        options.method = (wf_method)asked->method;
    return options;
}

static int show_in_turn(const wf_progress *progress, void *user) {
    job *held = user;
    return has_turn(held->file) ? show_progress(progress, &held->line) : was_interrupted();
}

static wf_status solve_file(const request *asked, job *held, wf_error *error) {
    const char *path = held->file->path;
    destinations *to = held->file->to;
    if (was_interrupted())
        return wf_blame(input_name(path), wf_fail(error, WF_ERR_IO, "interrupted before its turn"),
                        error);
    /* Each round of a batch gets an equal share of the time that is left. */
    double now = wf_now();
    double deadline = now + (asked->began + asked->time - now) / held->file->rounds_left;
    WF_TRY(load_problem(asked, input_for(asked, path), &held->problem, error));
    WF_TRY(check_formats(to, held->problem, error));
    wf_input initial = plan_input_for(asked, asked->initial);
    if (asked->initial)
        WF_TRY(wf_plan_read(held->problem, &initial, WF_MATCH_LENIENT, &held->initial, error));
    held->line = begin_progress(held->problem);
    wf_options options = options_for(asked);
    options.initial = held->initial;
    options.policy.model = held->shared->given;
    options.policy.model = wf_model_for(&held->shared->shipped, &options, held->problem);
    options.threads = held->file->threads;
    options.on_progress = show_in_turn;
    options.user = held;
    if (asked->time > 0) {
        deadline -= seconds_to_deliver(to, held->problem);
        options.time = fmax(1e-6, deadline - wf_now());
    }
    wf_status status = wf_solve(held->problem, &options, &held->plan, error);
    end_progress(&held->line);
    WF_TRY(wf_blame(input_name(path), status, error));
    return deliver(to, send_plan, held->problem, held->plan, error);
}

static wf_status answer(const request *asked, const batch_file *file, void *user, wf_error *error) {
    job held = {.file = file, .shared = user};
    wf_status status = solve_file(asked, &held, error);
    wf_plan_free(held.plan);
    wf_plan_free(held.initial);
    wf_problem_free(held.problem);
    return status;
}

int run_solve(const request *asked) {
    wf_error error;
    models shared = {0};
    wf_input weights = input_for(asked, asked->model);
    wf_status status = check_standard_input(asked, &error);
    if (status == WF_OK && asked->model)
        status = wf_model_read(&weights, &shared.given, &error);
    int outcome = status == WF_OK ? run_batch(asked, answer, &shared) : conclude(status, &error);
    wf_model_free(shared.given);
    wf_model_cache_free(&shared.shipped);
    return outcome;
}
