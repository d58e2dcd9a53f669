/* The front door: checks the options, reduces the problem, runs a method and checks its plan. */
#include "base/clock.h"
#include "base/status.h"
#include "exact/subsets.h"
#include "model/plan.h"
#include "solve/obstacles.h"
#include "solve/reduce.h"
#include "tour/engine.h"

/* Costs are fine enough where a tour's length has this many units for each edge. */
#define FINE_UNITS 0x1p20
/* The same legs, added in another order, differ in their last digits. */
#define TARGET_TOLERANCE 1e-10
/* For winding the search up and checking its plan. */
#define FINISHING_SECONDS_PER_STOP 7e-8

/* With fewer, a thread spends more time waiting than working. */
enum { STOPS_PER_THREAD = 64 };
enum { TRIAL_ITERATIONS = 100 };

typedef struct {
    const wf_options *options;
    wf_arena arena;
    wf_budget budget;
    wf_reduction reduction;
    wf_initial initial;
    wf_job job;
} solver;

wf_options wf_options_default(void) {
    return (wf_options){.size = sizeof(wf_options), .target = -INFINITY, .seed = 1};
}

static wf_status check_options(const wf_options *options, wf_error *error) {
    const char *fault = options->size != sizeof *options
                            ? "options must come from wf_options_default()"
                        : !(options->time >= 0 && options->time < INFINITY)
                            ? "time must be a number of seconds, or 0 for no limit"
                        : options->iterations < 0 ? "iterations must not be negative"
                        : isnan(options->target)  ? "target must be a number"
                        : options->threads < 0    ? "threads must not be negative"
                        : options->method != WF_METHOD_AUTO && options->method != WF_METHOD_GREEDY
                            ? "method is not one that this version has"
                            : NULL;
    return fault ? wf_fail(error, WF_ERR_INPUT, "%s", fault) : WF_OK;
}

static wf_status list_initial_nodes(solver *self, wf_error *error) {
    const wf_plan *plan = self->options->initial;
    const wf_reduction *reduction = &self->reduction;
    const wf_problem *problem = reduction->problem;
    int32_t *nodes = WF_NEW(&self->arena, int32_t, reduction->graph.count);
    bool *seen = WF_ZEROED(&self->arena, bool, problem->count);
    if (self->arena.failed)
        return wf_out_of_memory(error);
    int32_t count = 0;
    for (int32_t i = 0; i < plan->stop_count; i++) {
        int32_t stop = plan->stops[i];
        if (stop < 0 || stop >= problem->count || seen[stop])
            return wf_fail(
                error, WF_ERR_INPUT, "the initial plan's entry %d (stop number %d) %s", i, stop,
                stop < 0 || stop >= problem->count ? "is not in the problem" : "is a repeat");
        seen[stop] = true;
        count += wf_nodes_of_stop(reduction, stop, nodes + count);
    }
    if (problem->open)
        count += wf_nodes_of_stop(reduction, problem->count, nodes + count);
    self->initial = (wf_initial){nodes, count};
    return WF_OK;
}

static bool run_method(solver *self, wf_job *job) {
    if (self->options->method == WF_METHOD_GREEDY)
        return wf_build_tour(job, self->initial);
    if (wf_free_edge_count(job->graph) <= WF_SUBSETS_QUICK)
        return wf_solve_by_subsets(job);
    return wf_search_tours(job, self->initial);
}

static void aim_job(solver *self) {
    wf_job *job = &self->job;
    job->scale = self->reduction.scale;
    job->offset = self->reduction.offset;
    job->bound = 0;
    job->goal = wf_length_of_cost(&self->reduction, self->options->target);
}

/* People write 1e15 for "forbidden", and a scale that holds that has no digits left for the real
 * costs. No entry above a known tour's cost is needed, so a quick tour gives a finer scale. */
static bool refine_scale(solver *self) {
    wf_reduction *reduction = &self->reduction;
    const wf_graph *graph = &reduction->graph;
    while (wf_scale_may_be_coarse(reduction, FINE_UNITS)) {
        const wf_block *mark = self->arena.newest;
        wf_budget share;
        wf_budget_share(&share, &self->budget, TRIAL_ITERATIONS + graph->count / 10);
        aim_job(self);
        wf_job trial = self->job;
        trial.budget = &share;
        if (!run_method(self, &trial))
            return false;
        wf_arena_release(&self->arena, mark);
        /* The search goes on from this tour, or ends with it if the budget is over. */
        int32_t *nodes = WF_NEW(&self->arena, int32_t, graph->count);
        if (!nodes)
            return false;
        memcpy(nodes, trial.best.order, (size_t)graph->count * sizeof *nodes);
        self->initial = (wf_initial){nodes, graph->count};
        double most = graph->least + (double)(trial.best.length + graph->count) / reduction->scale;
        if (!(most - graph->least < (graph->most - graph->least) / 4))
            break;
        wf_scale_costs(reduction, most);
    }
    return true;
}

static bool has_forbidden_leg(const wf_job *job) {
    return job->graph->matrix && job->best.length >= job->graph->forbidden;
}

static wf_status search(solver *self, wf_error *error) {
    wf_job *job = &self->job;
    const wf_graph *graph = job->graph = &self->reduction.graph;
    if (!wf_tour_create(&job->best, graph->count, &self->arena) || !refine_scale(self))
        return wf_out_of_memory(error);
    aim_job(self);
    if (!run_method(self, job))
        return wf_out_of_memory(error);
    bool settled = job->bound >= job->best.length || self->options->method == WF_METHOD_GREEDY;
    if (has_forbidden_leg(job) && !settled && wf_free_edge_count(graph) <= WF_SUBSETS_MOST &&
        !wf_solve_by_subsets(job))
        return wf_out_of_memory(error);
    if (!has_forbidden_leg(job))
        return WF_OK;
    if (job->bound >= graph->forbidden)
        return wf_fail(error, WF_ERR_INFEASIBLE,
                       "no tour exists (proven): every order of the stops takes a forbidden leg");
    return wf_fail(error, WF_ERR_NO_PLAN,
                   "no tour without a forbidden leg was found within the limits, though one may "
                   "exist; %s",
                   self->options->method == WF_METHOD_GREEDY ? "the auto method searches for one"
                                                             : "allow more time or more legs");
}

/* The engine goes by its integer lengths; the answer goes by the checked cost. */
static wf_stop reason_to_stop(const solver *self, double cost) {
    double target = self->options->target;
    wf_stop stop = (wf_stop)self->budget.stop;
    if (isfinite(target) ? cost <= target + TARGET_TOLERANCE * fabs(target) : target > 0)
        return WF_STOP_TARGET;
    return stop == WF_STOP_OPTIMAL || stop == WF_STOP_TARGET ? WF_STOP_FINISHED : stop;
}

static wf_status make_plan(solver *self, wf_plan **out, wf_error *error) {
    const wf_problem *problem = self->reduction.problem;
    const wf_job *job = &self->job;
    int32_t *stops = WF_NEW(&self->arena, int32_t, problem->count);
    if (!stops)
        return wf_out_of_memory(error);
    wf_restore_stops(&self->reduction, job->best.order, stops);
    wf_plan *plan = NULL;
    WF_TRY(wf_plan_from_stops(stops, problem->count, &plan, error));
    double cost = 0;
    wf_error fault;
    wf_status checked = wf_check(problem, plan, &cost, &fault);
    if (checked != WF_OK) {
        wf_plan_free(plan);
        return checked == WF_ERR_MEMORY
                   ? wf_out_of_memory(error)
                   : wf_fail(error, WF_ERR_INTERNAL, "the solver's plan failed its check: %.400s",
                             fault.message);
    }
    bool proven = job->best.length <= job->bound && wf_proof_carries_over(&self->reduction);
    plan->summary = (wf_summary){.cost = cost,
                                 .bound = proven ? cost : NAN,
                                 .seconds = wf_now() - self->budget.began,
                                 .iterations = self->budget.iterations,
                                 .stop = proven ? WF_STOP_OPTIMAL : reason_to_stop(self, cost)};
    *out = plan;
    return WF_OK;
}

static wf_status run(solver *self, const wf_problem *problem, wf_plan **out, wf_error *error) {
    WF_TRY(wf_find_obstacle(problem, &self->arena, error));
    WF_TRY(wf_reduce(problem, &self->arena, &self->reduction, error));
    if (self->options->initial)
        WF_TRY(list_initial_nodes(self, error));
    WF_TRY(search(self, error));
    return make_plan(self, out, error);
}

wf_status wf_solve(const wf_problem *problem, const wf_options *options, wf_plan **out,
                   wf_error *error) {
    if (out)
        *out = NULL;
    if (!problem || !out)
        return wf_fail(error, WF_ERR_INPUT, "problem and out must not be NULL");
    wf_options defaults = wf_options_default();
    solver self = {.options = options ? options : &defaults};
    WF_TRY(check_options(self.options, error));
    wf_budget_begin(&self.budget, self.options);
    wf_budget_reserve(&self.budget, FINISHING_SECONDS_PER_STOP * problem->count);
    int32_t threads = self.options->threads ? self.options->threads : wf_core_count();
    self.job =
        (wf_job){.budget = &self.budget,
                 .team = wf_team_create(WF_MIN(threads, 1 + problem->count / STOPS_PER_THREAD)),
                 .arena = &self.arena,
                 .random = wf_random_seeded(self.options->seed)};
    wf_status status = run(&self, problem, out, error);
    wf_team_free(self.job.team);
    wf_arena_free(&self.arena);
    return status;
}
