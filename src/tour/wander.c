#include "tour/wander.h"

#include "tour/kick.h"
#include "tour/workspace.h"

enum {
    NODES_PER_KICK = 150,  /* in one outing, so that its kicks seldom meet */
    KICKS_PER_ROUND = 120, /* of each of several walkers; enough to outweigh the merging */
    MOST_OUTINGS = 6,      /* in a round */
    BLOCKS_PER_ZONE = 4
};

/* Gains below this share of the length do not renew the patience. */
#define NOTABLE_GAIN 5e-5

static const wf_reach REACH = {.k = 60, .breadth = 10};

typedef struct {
    wf_tour home, away;
    int64_t kicks, most_kicks, most_work; /* in this round */
} walker;

typedef struct {
    wf_job *job;
    wf_workspace *workspaces;
    walker *walkers;
    int32_t walker_count;
    int32_t outing_kicks;
    int64_t kicks;      /* so far */
    uint64_t seed;      /* of this round */
    int32_t first_node; /* of this round's zones */
} party;

/* Nodes with near numbers lie near each other. Zones take blocks of them in turn. */
static int32_t node_in_zone(const party *self, int32_t zone, wf_random *random) {
    int32_t count = self->job->graph->count;
    int32_t block = wf_random_below(random, BLOCKS_PER_ZONE) * self->walker_count + zone;
    int64_t scaled = (int64_t)block * count + wf_random_below(random, count);
    return (int32_t)((self->first_node + scaled / (BLOCKS_PER_ZONE * self->walker_count)) % count);
}

static void make_outing(const party *self, int32_t zone, walker *own, wf_random *random) {
    wf_workspace *space = &self->workspaces[zone];
    int64_t end = WF_MIN(own->kicks + self->outing_kicks, own->most_kicks);
    wf_tour_copy(&own->away, &own->home);
    wf_search_tour(&space->search, &own->away, REACH);
    do {
        wf_kick(&space->search, node_in_zone(self, zone, random), random);
    } while (++own->kicks < end && wf_work_done(space) < own->most_work &&
             !wf_budget_over(self->job->budget));
    wf_absorb(&space->crossover, &own->home, &own->away, random);
    wf_absorb(&space->crossover, &own->away, &own->home, random);
    /* Moving on at equal length crosses the plateaus of gridded points. */
    if (own->away.length <= own->home.length)
        wf_tour_copy(&own->home, &own->away);
}

static void walk(void *context, int32_t zone, int32_t worker) {
    (void)worker;
    const party *self = context;
    const wf_job *job = self->job;
    wf_random random = wf_random_seeded(self->seed + (uint64_t)zone);
    walker own = self->walkers[zone];
    wf_tour_copy(&own.home, &job->best);
    /* The walkers' gains add up, so each needs only its share of the way. */
    wf_cost goal =
        job->best.length - 1 - (job->best.length - wf_job_goal(job) - 1) / self->walker_count;
    while (own.kicks < own.most_kicks && wf_work_done(&self->workspaces[zone]) < own.most_work &&
           own.home.length > goal && !wf_budget_over(job->budget))
        make_outing(self, zone, &own, &random);
    self->walkers[zone] = own;
}

/* Several walkers get equal work rather than equal kicks, so that they finish together. */
static void plan_round(party *self) {
    wf_job *job = self->job;
    int32_t count = self->walker_count;
    int64_t kicks = self->outing_kicks * (int64_t)count;
    int64_t work = wf_budget_allow(job->budget, INT32_MAX) * WF_WORK_PER_ITERATION;
    if (count > 1 && self->kicks > 0) {
        kicks *= WF_MIN(1 + KICKS_PER_ROUND / self->outing_kicks, MOST_OUTINGS);
        work = WF_MIN(work, wf_team_work(job, self->workspaces) / self->kicks * kicks);
        kicks *= 2;
    }
    kicks = wf_budget_allow(job->budget, kicks);
    for (int32_t i = 0; i < count; i++) {
        walker *next = &self->walkers[i];
        next->kicks = 0;
        next->most_kicks = (kicks + i) / count;
        next->most_work = wf_work_done(&self->workspaces[i]) + 1 + work / count;
    }
    self->seed = wf_random_next(&job->random);
    self->first_node = wf_random_below(&job->random, job->graph->count);
}

/* Returns the round's kicks. */
static int64_t merge_round(party *self) {
    wf_job *job = self->job;
    int64_t kicks = self->walkers[0].kicks;
    wf_tour_copy(&job->best, &self->walkers[0].home);
    for (const walker *next = self->walkers + 1; next < self->walkers + self->walker_count;
         next++) {
        wf_absorb(&self->workspaces->crossover, &job->best, &next->home, &job->random);
        wf_job_offer(job, &next->home);
        kicks += next->kicks;
    }
    return kicks;
}

static void run_rounds(party *self, int64_t patience) {
    wf_job *job = self->job;
    wf_cost marked = job->best.length;
    for (int64_t spent = 0, idle = 0; !wf_job_over(job, spent) && idle < patience;) {
        int64_t work = wf_team_work(job, self->workspaces);
        plan_round(self);
        wf_parallel_for(job->team, self->walker_count, walk, self);
        int64_t kicks = merge_round(self);
        self->kicks += kicks;
        spent = wf_iterations_for(job, kicks, wf_team_work(job, self->workspaces) - work);
        idle += spent;
        if ((double)(marked - job->best.length) > NOTABLE_GAIN * (double)marked) {
            marked = job->best.length;
            idle = 0;
        }
    }
}

bool wf_wander(wf_job *job, const wf_candidates *candidates, int64_t patience) {
    if (wf_job_over(job, 0))
        return true;
    wf_arena *arena = job->arena;
    const wf_block *mark = arena->newest;
    int32_t count = job->graph->count;
    party self = {.job = job,
                  .workspaces = wf_workspaces_create(job, candidates),
                  .walkers = WF_NEW(arena, walker, wf_team_size(job->team)),
                  .walker_count = wf_team_size(job->team),
                  .outing_kicks = 1 + count / NODES_PER_KICK};
    for (int32_t i = 0; i < self.walker_count && !arena->failed; i++)
        if (wf_tour_create(&self.walkers[i].home, count, arena))
            wf_tour_create(&self.walkers[i].away, count, arena);
    if (!self.workspaces || arena->failed)
        return false;
    run_rounds(&self, patience);
    wf_arena_release(arena, mark);
    return true;
}
