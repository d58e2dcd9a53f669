/* Runs every method on every instance of a test set. */
#include "base/clock.h"
#include "base/parallel.h"
#include "base/status.h"
#include "eval/evaluation.h"
#include "io/text.h"
#include "model/problem.h"
#include "solve/options.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    const wf_comparison *asked;
    wf_lineup lineup;
    wf_test_set set; /* of the size in hand */
    wf_evaluation_store *store;
    pthread_t caller;
    double began;
    atomic_int finished; /* instances */
    atomic_bool cancelled;

    /* The earliest instance that failed is the one reported, whichever thread came to it first. */
    pthread_mutex_t lock;
    atomic_int first_failed;
    wf_status status;
    wf_error error;
} contest;

wf_comparison wf_comparison_default(void) {
    return (wf_comparison){.size = sizeof(wf_comparison),
                           .set = {.count = 1000, .stops = 100, .seed = 1}};
}

wf_status wf_test_instance(const wf_test_set *set, int32_t index, wf_problem **out,
                           wf_error *error) {
    uint64_t seed = set->seed + (uint64_t)index;
    return set->vehicles
               ? wf_generate_cvrp(set->stops, set->layout, set->capacity, seed, out, error)
               : wf_generate_tsp(set->stops, set->layout, seed, out, error);
}

static bool should_stop(contest *self) {
    const wf_comparison *asked = self->asked;
    if (asked->on_progress && pthread_equal(pthread_self(), self->caller)) {
        wf_progress progress = {wf_now() - self->began, INFINITY, atomic_load(&self->finished)};
        if (asked->on_progress(&progress, asked->user))
            atomic_store(&self->cancelled, true);
    }
    return atomic_load(&self->cancelled);
}

typedef struct {
    contest *whole;
    wf_history *history; /* may be NULL */
    bool out_of_memory;
} watched_run;

static int watch_run(const wf_progress *progress, void *context) {
    watched_run *run = context;
    run->out_of_memory |= run->history && !wf_note_progress(run->history, progress);
    return run->out_of_memory || should_stop(run->whole);
}

/* A method that finds no plan has a result too: its cost stays NAN. */
static wf_status run_method(contest *self, const wf_runner *runner, const wf_problem *problem,
                            wf_eval_outcome *outcome, wf_error *error) {
    const wf_entrant *entrant = runner->entrant;
    wf_options options = runner->options;
    options.policy.model = wf_model_for(&self->lineup.shipped, &options, problem);
    options.threads = options.threads ? options.threads : 1;
    watched_run run = {.whole = self};
    if (self->asked->trace && options.method == WF_METHOD_POLICY)
        run.history = self->store->histories + (outcome - self->store->outcomes);
    options.report_attempts = run.history != NULL;
    options.on_progress = watch_run;
    options.user = &run;
    wf_plan *plan = NULL;
    double began = wf_now();
    wf_status status = entrant->solve
                           ? entrant->solve(problem, &options, entrant->user, &plan, error)
                           : wf_solve(problem, &options, &plan, error);
    outcome->seconds = wf_now() - began;
    if (run.out_of_memory)
        status = wf_out_of_memory(error);
    if (status == WF_ERR_NO_PLAN || status == WF_ERR_INFEASIBLE)
        return WF_OK;
    if (status == WF_OK)
        status = wf_check(problem, plan, &outcome->cost, error);
    if (status == WF_OK) {
        wf_summary summary = wf_plan_summary(plan);
        outcome->optimal = summary.stop == WF_STOP_OPTIMAL;
        outcome->attempts = summary.rollouts > 0 ? summary.iterations : 0;
        outcome->rollouts = summary.rollouts;
    }
    wf_plan_free(plan);
    return wf_blame(runner->name, status, error);
}

static wf_status run_methods(contest *self, int32_t index, const wf_problem *problem,
                             wf_error *error) {
    for (int32_t method = 0; method < self->lineup.count; method++) {
        wf_eval_outcome *outcome = wf_outcome_of(self->store, method, index);
        wf_status status = run_method(self, &self->lineup.runners[method], problem, outcome, error);
        WF_TRY(wf_blame(problem->source, status, error));
        if (atomic_load(&self->cancelled))
            return WF_OK;
    }
    self->store->finished[index] = true;
    atomic_fetch_add(&self->finished, 1);
    return WF_OK;
}

static void run_instance(void *context, int32_t index, int32_t worker) {
    (void)worker;
    contest *self = context;
    const wf_test_set *set = &self->set;
    if (index > atomic_load(&self->first_failed) || should_stop(self))
        return;
    wf_error error = {0};
    wf_problem *generated = NULL;
    wf_status status = set->problems ? WF_OK : wf_test_instance(set, index, &generated, &error);
    if (generated && index == 0 && set->vehicles)
        self->store->result.set.capacity = generated->fleet.capacity;
    const wf_problem *problem = set->problems ? set->problems[index] : generated;
    if (problem)
        status = run_methods(self, index, problem, &error);
    wf_problem_free(generated);
    pthread_mutex_lock(&self->lock);
    if (status != WF_OK && index < atomic_load(&self->first_failed)) {
        atomic_store(&self->first_failed, index);
        self->status = status;
        self->error = error;
    }
    pthread_mutex_unlock(&self->lock);
}

static wf_status check_sizes(const wf_comparison *asked, wf_error *error) {
    if (asked->size_count < 0 || (asked->size_count > 0 && (!asked->sizes || asked->set.problems)))
        return wf_fail(error, WF_ERR_INPUT, "sizes are a list, and go with a generated test set");
    for (int32_t i = 0; i < asked->size_count; i++) {
        WF_TRY(wf_check_size(asked->sizes[i], false, error));
        if (i > 0 && asked->sizes[i] <= asked->sizes[i - 1])
            return wf_fail(error, WF_ERR_INPUT, "the numbers of stops must rise, as in 100,200");
    }
    return WF_OK;
}

static wf_status check_comparison(const wf_comparison *asked, wf_error *error) {
    if (asked->size != sizeof *asked)
        return wf_fail(error, WF_ERR_INPUT, "a comparison must come from wf_comparison_default()");
    if (asked->set.count < 1 || asked->set.count > WF_MAX_INSTANCES)
        return wf_fail(error, WF_ERR_INPUT, "a test set has from 1 to %d instances",
                       WF_MAX_INSTANCES);
    if (!asked->entrants || asked->entrant_count < 1 || asked->threads < 0)
        return wf_fail(error, WF_ERR_INPUT, "a comparison needs a method, and threads from 0");
    for (int32_t index = 0; asked->set.problems && index < asked->set.count; index++)
        if (!asked->set.problems[index])
            return wf_fail(error, WF_ERR_INPUT, "the test set's problem %d is NULL", index);
    for (int32_t method = 0; method < asked->entrant_count; method++) {
        const wf_entrant *entrant = &asked->entrants[method];
        if (!entrant->name)
            return wf_fail(error, WF_ERR_INPUT, "method %d has no name", method);
        WF_TRY(wf_blame(entrant->name, wf_check_options(&entrant->options, error), error));
    }
    return check_sizes(asked, error);
}

/* One test set after another, each linked to the one before it. */
static wf_status run_sets(contest *self, wf_team *team, wf_evaluation **link, wf_error *error) {
    wf_comparison each = *self->asked;
    for (int32_t i = 0; i == 0 || (i < each.size_count && !atomic_load(&self->cancelled)); i++) {
        each.set.stops = each.size_count ? each.sizes[i] : each.set.stops;
        self->set = each.set;
        self->store = wf_evaluation_create(&each, &self->lineup);
        if (!self->store)
            return wf_out_of_memory(error);
        *link = &self->store->result;
        link = &self->store->result.next;
        wf_parallel_for(team, each.set.count, run_instance, self);
        if (self->status != WF_OK)
            return wf_fail(error, self->status, "%s", self->error.message);
        wf_score_evaluation(self->store, &self->lineup);
    }
    return WF_OK;
}

wf_status wf_evaluate(const wf_comparison *comparison, wf_evaluation **out, wf_error *error) {
    if (out)
        *out = NULL;
    if (!comparison || !out)
        return wf_fail(error, WF_ERR_INPUT, "comparison and out must not be NULL");
    WF_TRY(check_comparison(comparison, error));
    contest self = {.asked = comparison,
                    .caller = pthread_self(),
                    .began = wf_now(),
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .first_failed = INT32_MAX};
    int32_t threads = comparison->threads ? comparison->threads : wf_core_count();
    int32_t count = comparison->set.count;
    wf_team *team = wf_team_create(threads < count ? threads : count);
    wf_status status = wf_line_up(&self.lineup, comparison, error);
    if (status == WF_OK)
        status = run_sets(&self, team, out, error);
    wf_lineup_free(&self.lineup);
    wf_team_free(team);
    pthread_mutex_destroy(&self.lock);
    if (status != WF_OK) {
        wf_evaluation_free(*out);
        *out = NULL;
    }
    return status;
}
