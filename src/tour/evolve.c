#include "tour/evolve.h"

#include "tour/greedy.h"
#include "tour/workspace.h"

/* An iteration is about the work of one kick. */
enum { NODES_PER_FOUNDING_ITERATION = 40, NODES_PER_CROSSING_ITERATION = 4000 };

enum { IDLE_GENERATIONS = 2 };

/* Many quick tours do more than a few good ones. */
static const wf_reach FOUNDING_REACH = {.k = 12, .breadth = 3};

typedef struct {
    wf_job *job;
    const wf_candidates *candidates;
    int32_t size, bundle;
    wf_tour *tours;
    int32_t *pairing;
    wf_census census;
    uint64_t seed; /* of the current loop, whose tasks each draw their own numbers */
    wf_workspace *workspaces;
    atomic_bool failed;
} population;

static void found_member(void *context, int32_t index, int32_t worker) {
    population *self = context;
    wf_budget *budget = self->job->budget;
    if (wf_budget_over(budget))
        return;
    wf_local_search *search = &self->workspaces[worker].search;
    wf_random random = wf_random_seeded(self->seed + (uint64_t)index);
    wf_arena scratch = {0};
    wf_tour tour = self->tours[index];
    wf_paths paths;
    if (wf_paths_create(&paths, self->job->graph, &scratch) &&
        wf_join_cheapest(&paths, &self->candidates->edges, self->candidates->penalties, &random,
                         budget, &scratch) &&
        wf_join_nearest(&paths, 1, budget, NULL, &scratch)) {
        wf_close_paths(&paths, &tour);
        wf_search_tour(search, &tour, FOUNDING_REACH);
        wf_descend(search, -1, &random);
        self->tours[index].length = tour.length;
    } else {
        self->failed = true;
    }
    wf_arena_free(&scratch);
}

static void cross_pair(void *context, int32_t pair, int32_t worker) {
    population *self = context;
    wf_random random = wf_random_seeded(self->seed + (uint64_t)pair);
    if (!wf_budget_over(self->job->budget))
        wf_cross(&self->workspaces[worker].crossover, &self->tours[self->pairing[2 * pair]],
                 &self->tours[self->pairing[2 * pair + 1]], self->bundle, &self->census, &random);
}

/* Returns the iterations to charge. */
static int64_t run_loop(population *self, int32_t count, wf_task_fn *task, int64_t nominal) {
    wf_job *job = self->job;
    int64_t work = wf_team_work(job, self->workspaces);
    self->seed = wf_random_next(&job->random);
    wf_parallel_for(job->team, count, task, self);
    return wf_iterations_for(job, nominal, wf_team_work(job, self->workspaces) - work);
}

static wf_tour *shortest(const population *self) {
    wf_tour *best = self->tours;
    for (int32_t i = 1; i < self->size; i++)
        best = self->tours[i].length < best->length ? &self->tours[i] : best;
    return best;
}

static uint64_t total_length(const population *self) {
    uint64_t total = 0; /* only compared for equality, so it may wrap */
    for (int32_t i = 0; i < self->size; i++)
        total += (uint64_t)self->tours[i].length;
    return total;
}

/* Runs generations until a few in a row improve no tour. */
static bool converge(population *self, int32_t bundle) {
    wf_job *job = self->job;
    const wf_block *mark = job->arena->newest;
    if (!wf_census_create(&self->census, self->tours, self->size, job->arena))
        return false;
    self->bundle = bundle;
    int32_t per_pair = 1 + job->graph->count / NODES_PER_CROSSING_ITERATION;
    for (int64_t idle = 0, spent = 0; !wf_job_over(job, spent) && idle < IDLE_GENERATIONS;) {
        uint64_t before = total_length(self);
        int32_t allowed = (int32_t)wf_budget_allow(job->budget, self->size / 2 * per_pair);
        wf_random_permutation(&job->random, self->pairing, self->size);
        spent = run_loop(self, (allowed + per_pair - 1) / per_pair, cross_pair, allowed);
        wf_census_update(&self->census);
        idle = total_length(self) == before ? idle + 1 : 0;
        wf_job_offer(job, shortest(self));
    }
    wf_arena_release(job->arena, mark);
    return true;
}

static bool breed(population *self) {
    wf_job *job = self->job;
    int64_t founding = (int64_t)self->size * job->graph->count / NODES_PER_FOUNDING_ITERATION;
    if (wf_job_over(job, run_loop(self, self->size, found_member, founding)) || self->failed)
        return !self->failed;
    /* Single cycles keep the most variety; bundles then move what they could not. */
    if (!converge(self, 1) || !converge(self, WF_MAX_BUNDLE))
        return false;
    if (shortest(self)->length == job->best.length)
        return true;
    wf_tour_copy(&self->tours[shortest(self) == self->tours], &job->best);
    return converge(self, WF_MAX_BUNDLE);
}

bool wf_evolve(wf_job *job, const wf_candidates *candidates, int32_t size) {
    if (wf_job_over(job, 0))
        return true;
    wf_arena *arena = job->arena;
    const wf_block *mark = arena->newest;
    population self = {.job = job,
                       .candidates = candidates,
                       .size = size,
                       .tours = WF_NEW(arena, wf_tour, size),
                       .pairing = WF_NEW(arena, int32_t, size),
                       .workspaces = wf_workspaces_create(job, candidates)};
    for (int32_t i = 0; i < size && !arena->failed; i++)
        wf_tour_create(&self.tours[i], job->graph->count, arena);
    bool done = self.workspaces && !arena->failed && breed(&self);
    wf_arena_release(arena, mark);
    return done;
}
