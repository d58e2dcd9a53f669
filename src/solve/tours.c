/* One tour or path: reduces the problem, runs a method and lists the stops. */
#include "base/status.h"
#include "exact/subsets.h"
#include "solve/bound.h"
#include "solve/obstacles.h"
#include "solve/proving.h"
#include "solve/reduce.h"
#include "solve/request.h"
#include "tour/annealing.h"
#include "tour/engine.h"

/* Costs are fine enough where a tour's length has this many units for each edge. */
#define FINE_UNITS 0x1p20

enum { TRIAL_ITERATIONS = 100 };

typedef struct {
    const wf_options *options;
    wf_reduction reduction;
    wf_initial initial;
    wf_job job;
    wf_bounding bounding;
    bool lacks_solver;
} solver;

static wf_status list_initial_nodes(solver *self, wf_error *error) {
    const wf_plan *plan = self->options->initial;
    const wf_reduction *reduction = &self->reduction;
    const wf_problem *problem = reduction->problem;
    int32_t *nodes = WF_NEW(self->job.arena, int32_t, reduction->graph.count);
    if (!nodes)
        return wf_out_of_memory(error);
    int32_t count = 0;
    bool has_depot = false;
    for (int32_t i = 0; i < plan->stop_count; i++) {
        bool is_depot = plan->stops[i] == wf_depot(problem);
        if (!(is_depot && has_depot))
            count += wf_nodes_of_stop(reduction, plan->stops[i], nodes + count);
        has_depot |= is_depot;
    }
    if (problem->open)
        count += wf_nodes_of_stop(reduction, problem->count, nodes + count);
    self->initial = (wf_initial){nodes, count};
    return WF_OK;
}

static bool search(solver *self, wf_job *job, wf_bounding *bounding) {
    wf_search search;
    if (!wf_begin_search(&search, job, self->initial))
        return false;
    /* Whoever names a target waits for that, so there the bound comes last. */
    if ((job->goal < 0 || self->options->exact) && !wf_find_bound(bounding, &search))
        return false;
    if (!wf_try_proof(&search, bounding->penalties, &self->lacks_solver))
        return false;
    return self->lacks_solver ||
           (wf_search_on(&search, WF_ALL_ROUNDS) && wf_find_bound(bounding, &search));
}

static bool anneal(wf_job *job, wf_bounding *bounding) {
    return (job->goal >= 0 || wf_find_bound(bounding, NULL)) && wf_anneal_tour(job);
}

static bool run_method(solver *self, wf_job *job, wf_bounding *bounding) {
    bool automatic = self->options->method == WF_METHOD_AUTO;
    if (automatic && wf_free_edge_count(job->graph) <= WF_SUBSETS_QUICK)
        return wf_solve_by_subsets(job);
    *bounding = wf_plan_bound(job, self->options->method == WF_METHOD_GREEDY);
    if (automatic)
        return search(self, job, bounding);
    return wf_build_tour(job, self->initial) &&
           (self->options->method != WF_METHOD_ANNEAL || anneal(job, bounding)) &&
           wf_find_bound(bounding, NULL);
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
        const wf_block *mark = self->job.arena->newest;
        wf_budget share;
        wf_budget_share(&share, self->job.budget, TRIAL_ITERATIONS + graph->count / 10);
        aim_job(self);
        wf_job trial = self->job;
        trial.budget = &share;
        wf_bounding unused;
        if (!run_method(self, &trial, &unused))
            return false;
        wf_arena_release(self->job.arena, mark);
        /* The search goes on from this tour, or ends with it if the budget is over. */
        int32_t *nodes = WF_NEW(self->job.arena, int32_t, graph->count);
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

static wf_status find_tour(solver *self, wf_error *error) {
    wf_job *job = &self->job;
    const wf_graph *graph = job->graph = &self->reduction.graph;
    if (!wf_tour_create(&job->best, graph->count, self->job.arena) || !refine_scale(self))
        return wf_out_of_memory(error);
    aim_job(self);
    if (!run_method(self, job, &self->bounding))
        return wf_out_of_memory(error);
    if (self->lacks_solver)
        return wf_fail(error, WF_ERR_IO,
                       "this proof needs the CLP library, which is not installed; on Debian, "
                       "install coinor-libclp1");
    bool settled = job->bound >= job->best.length || self->options->method != WF_METHOD_AUTO;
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
                   self->options->method != WF_METHOD_AUTO ? "the auto method searches for one"
                                                           : "allow more time or more legs");
}

static bool is_proven(const solver *self, const wf_plan *plan) {
    const wf_reduction *reduction = &self->reduction;
    if (self->job.best.length > self->job.bound || !wf_proof_carries_over(reduction))
        return false;
    if (!reduction->exact || reduction->graph.matrix)
        return true;
    /* A leg at the very point of rounding may cost a step more than its edge. */
    double cost = INFINITY;
    wf_check(reduction->problem, plan, &cost, NULL);
    return cost < (double)self->job.bound / reduction->scale + reduction->offset + 0.05;
}

wf_status wf_solve_tour(wf_request *request, const wf_problem *problem, wf_error *error) {
    solver self = {.options = request->options,
                   .job = {.budget = &request->budget,
                           .team = request->team,
                           .arena = &request->arena,
                           .random = wf_random_seeded(request->options->seed)}};
    WF_TRY(wf_find_obstacle(problem, &request->arena, error));
    WF_TRY((self.options->exact ? wf_reduce_for_proof : wf_reduce)(problem, &request->arena,
                                                                   &self.reduction, error));
    WF_TRY(wf_check_provable(&self.reduction.graph, self.options, error));
    if (self.options->initial)
        WF_TRY(list_initial_nodes(&self, error));
    WF_TRY(find_tour(&self, error));
    request->plan = wf_plan_create(problem->count);
    if (!request->plan)
        return wf_out_of_memory(error);
    wf_restore_stops(&self.reduction, self.job.best.order, request->plan->stops);
    request->proven = is_proven(&self, request->plan);
    if (self.bounding.penalties || self.job.bound > 0 || self.job.best.length == 0)
        request->bound = wf_cost_of_bound(&self.reduction, self.job.bound);
    return WF_OK;
}
