#include "solve/bound.h"

#include "base/clock.h"
#include "base/status.h"
#include "solve/reduce.h"
#include "tour/cycle_cover.h"

#define SHARE 0.1
/* Less would go on setting up, out of a search that needs it. */
#define LEAST_SECONDS 2e-4
/* What is kept back from a search for a target is lost to it, so that is less. */
#define SHARE_BESIDE_TARGET 0.03
/* The ascent's work, in the time of one iteration of the search, and in a second. */
#define WORK_PER_ITERATION 9000.0
#define WORK_PER_SECOND 6e7
/* A quick bound gets the lesser of these, but at least one tree. */
#define QUICK_WORK 1e6
#define QUICK_SHARE 0.4 /* of a full ascent */

/* A run without limits has at least about this many iterations, or all that it may have. */
static double iterations_ahead(const wf_job *job) {
    const wf_budget *budget = job->budget;
    if (wf_budget_open_ended(budget))
        return fmin(1000 + 4.0 * job->graph->count, wf_budget_outlook(budget));
    return budget->options->iterations > 0 ? wf_budget_outlook(budget) : INFINITY;
}

wf_bounding wf_plan_bound(wf_job *job, bool quick) {
    wf_budget *budget = job->budget;
    /* A part of a larger problem has no use for a bound. */
    if (budget->whole)
        return (wf_bounding){.job = job};
    double tree = wf_work_for_one_tree(job->graph);
    double wanted = wf_work_for_full_ascent(job->graph);
    if (quick)
        wanted = fmax(fmin(QUICK_WORK, QUICK_SHARE * wanted), tree);
    double work = fmin(wanted, SHARE * iterations_ahead(job) * WORK_PER_ITERATION);
    double seconds = budget->options->time > 0 ? SHARE * budget->options->time : INFINITY;
    if (tree > fmin(work, seconds * WORK_PER_SECOND) || seconds < LEAST_SECONDS)
        return (wf_bounding){.job = job};
    /* The ascent has one thread, while all of them get through the iterations. */
    if (budget->options->iterations > 0 && !quick)
        work = fmin(work, fmax(tree, SHARE * iterations_ahead(job) * WORK_PER_ITERATION /
                                         wf_team_size(job->team)));
    if (job->goal >= 0)
        seconds = fmin(seconds,
                       fmax(seconds * (SHARE_BESIDE_TARGET / SHARE), 2 * tree / WORK_PER_SECOND));
    double reserved = isfinite(seconds) ? fmin(seconds, 2 * work / WORK_PER_SECOND) : 0;
    wf_budget_reserve(budget, reserved);
    return (wf_bounding){job, {work, seconds}, reserved, .due = true};
}

static wf_foothold foothold_of(const wf_search *search) {
    if (search && search->candidates.graph)
        return (wf_foothold){&search->candidates.edges, search->candidates.penalties};
    return (wf_foothold){NULL, search ? search->penalties : NULL};
}

static bool raise_bound(wf_bounding *self, wf_foothold start, wf_held_karp *found) {
    wf_job *job = self->job;
    /* The assignment relaxation gives a directed graph a far better start than zeros do. */
    if (!start.penalties && job->graph->space == WF_SPACE_DIRECTED) {
        wf_cycle_cover cover;
        if (!wf_find_cycle_cover(job, &cover))
            return false;
        start.penalties = cover.penalties;
    }
    wf_allowance left = self->allowance;
    if (isfinite(left.seconds))
        left.seconds = job->budget->deadline - wf_now();
    return wf_raise_held_karp(job, start, left, found);
}

bool wf_find_bound(wf_bounding *bounding, const wf_search *search) {
    wf_job *job = bounding->job;
    wf_budget *whole = job->budget;
    if (!bounding->due)
        return true;
    bounding->due = false;
    bool over = wf_job_over(job, 0);
    wf_budget_reserve(whole, -bounding->reserved);
    if (over && whole->stop != WF_STOP_TIME && whole->stop != WF_STOP_ITERATIONS)
        return true;

    /* The bound has a deadline of its own, and reaching that must not end the search. */
    wf_budget own = *whole;
    own.stop = WF_STOP_FINISHED;
    own.deadline = fmin(whole->deadline, wf_now() + bounding->allowance.seconds);
    wf_held_karp found = {0};
    job->budget = &own;
    bool done = raise_bound(bounding, foothold_of(search), &found);
    job->budget = whole;
    bounding->penalties = found.penalties;
    whole->next_report = own.next_report;
    if (own.stop == WF_STOP_CANCELLED)
        wf_budget_stop(whole, WF_STOP_CANCELLED);
    /* The search sizes its rounds by its pace so far, which must not seem to have dropped. */
    if (!over && whole->options->time > 0 && whole->options->iterations == 0)
        wf_budget_spend(whole, (int64_t)(found.work / WORK_PER_ITERATION));
    return done;
}

wf_status wf_bound_problem(wf_request *request, const wf_problem *problem, wf_error *error) {
    wf_arena *arena = &request->arena;
    const wf_block *mark = arena->newest;
    wf_reduction reduction;
    WF_TRY(wf_reduce(problem, arena, &reduction, error));
    wf_job job = {.graph = &reduction.graph,
                  .budget = &request->budget,
                  .team = request->team,
                  .arena = arena,
                  .goal = -1,
                  .best = {.length = WF_NO_EDGE}};
    wf_bounding bounding = wf_plan_bound(&job, true);
    if (!wf_find_bound(&bounding, NULL))
        return wf_out_of_memory(error);
    if ((bounding.penalties || job.bound > 0) && job.bound < job.graph->forbidden)
        request->bound = wf_cost_of_bound(&reduction, job.bound);
    wf_arena_release(arena, mark);
    return WF_OK;
}
