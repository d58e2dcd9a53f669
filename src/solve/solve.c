/* The front door: has the options checked and the problem solved, and checks the plan. */
#include "base/clock.h"
#include "base/sort.h"
#include "base/status.h"
#include "model/problem.h"
#include "solve/bound.h"
#include "solve/classics.h"
#include "solve/learned.h"
#include "solve/options.h"
#include "solve/request.h"

/* The same legs, added in another order, differ in their last digits. */
#define TARGET_TOLERANCE 1e-10
/* For winding the search up and checking its plan. */
#define FINISHING_SECONDS_PER_STOP 7e-8

/* With fewer, a thread spends more time waiting than working. */
enum { STOPS_PER_THREAD = 64, STARTS_PER_THREAD = 24 };
enum { MOST_FOR_CLASSIC_ASCENT = 2000 };

/* An engine goes by its own scaled costs; the answer goes by the checked cost. */
static wf_stop reason_to_stop(const wf_request *self, double cost) {
    double target = self->options->target;
    wf_stop stop = (wf_stop)self->budget.stop;
    if (isfinite(target) ? cost <= target + TARGET_TOLERANCE * fabs(target) : target > 0)
        return WF_STOP_TARGET;
    return stop == WF_STOP_OPTIMAL || stop == WF_STOP_TARGET ? WF_STOP_FINISHED : stop;
}

static wf_status summarise(wf_request *self, const wf_problem *problem, wf_error *error) {
    double cost = 0;
    wf_error fault;
    wf_status checked = wf_check(problem, self->plan, &cost, &fault);
    if (checked == WF_ERR_MEMORY)
        return wf_out_of_memory(error);
    if (checked != WF_OK)
        return wf_fail(error, WF_ERR_INTERNAL, "the solver's plan failed its check: %.400s",
                       fault.message);
    self->plan->summary =
        (wf_summary){.cost = cost,
                     .bound = self->proven         ? cost
                              : self->bound > cost ? cost
                                                   : self->bound,
                     .guarantee = self->guarantee,
                     .seconds = wf_now() - self->budget.began,
                     .iterations = self->budget.iterations,
                     .rollouts = self->rollouts,
                     .stop = self->proven ? WF_STOP_OPTIMAL : reason_to_stop(self, cost),
                     .exact = self->options->exact};
    return WF_OK;
}

/* The tree gives a bound for nothing, and on a small problem a better one costs next to nothing. */
static wf_status solve_classically(wf_request *self, const wf_problem *problem, wf_error *error) {
    WF_TRY(wf_solve_classically(self, problem, error));
    if (problem->count > MOST_FOR_CLASSIC_ASCENT)
        return WF_OK;
    double by_tree = self->bound;
    WF_TRY(wf_bound_problem(self, problem, error));
    self->bound = fmax(self->bound, by_tree);
    return WF_OK;
}

static wf_status run(wf_request *self, const wf_problem *problem, wf_error *error) {
    WF_TRY(wf_check_request(problem, self->options, &self->arena, error));
    wf_method method = self->options->method;
    bool classic = method == WF_METHOD_DOUBLE_TREE || method == WF_METHOD_CHRISTOFIDES;
    WF_TRY(method == WF_METHOD_POLICY         ? wf_solve_by_policy(self, problem, error)
           : classic                          ? solve_classically(self, problem, error)
           : wf_has_vehicles(&problem->fleet) ? wf_solve_vehicles(self, problem, error)
                                              : wf_solve_tour(self, problem, error));
    return summarise(self, problem, error);
}

wf_status wf_solve(const wf_problem *problem, const wf_options *options, wf_plan **out,
                   wf_error *error) {
    if (out)
        *out = NULL;
    if (!problem || !out)
        return wf_fail(error, WF_ERR_INPUT, "problem and out must not be NULL");
    wf_options settled = wf_options_default();
    WF_TRY(wf_check_options(options ? options : &settled, error));
    if (options)
        settled = options->method == WF_METHOD_POLICY ? wf_settle_policy_limits(problem, options)
                                                      : *options;
    wf_request self = {.options = &settled, .bound = NAN};
    wf_budget_begin(&self.budget, self.options);
    wf_budget_reserve(&self.budget, FINISHING_SECONDS_PER_STOP * problem->count);
    int32_t threads = self.options->threads ? self.options->threads : wf_core_count();
    int32_t each = settled.method == WF_METHOD_POLICY ? STARTS_PER_THREAD : STOPS_PER_THREAD;
    self.team = wf_team_create(WF_MIN(threads, 1 + problem->count / each));
    wf_status status = run(&self, problem, error);
    if (status == WF_OK)
        *out = self.plan;
    else
        wf_plan_free(self.plan);
    wf_team_free(self.team);
    wf_arena_free(&self.arena);
    return status;
}
