#include "tour/intensify.h"

#include "tour/evolve.h"
#include "tour/polish.h"
#include "tour/wander.h"

#define GROWTH 1.5     /* of the population, from round to round */
#define SAFE_SHARE 0.8 /* of the budget that a population is planned to take */
#define MOST_MEMBERS 400.0
#define MOST_MEMBER_NODES 12e6 /* at 16 bytes each */
/* A round is quiet where it gains less than this share of the length for each node, so that large
 * graphs must earn their time while small ones make sure. */
#define QUIET_GAIN 2e-8

/* Where the usual candidates have run dry, a round gets broader ones. NULL without memory. */
static wf_candidates *round_candidates(wf_rounds *self) {
    if (self->quiet_rounds == 0)
        return self->candidates;
    bool ready = (self->broad.graph || wf_survey(self->job, WF_EFFORT_BROAD,
                                                 self->candidates->penalties, &self->broad)) &&
                 (self->quiet_rounds > 1 || wf_sharpen(self->job, WF_EFFORT_BROAD, &self->broad));
    return ready ? &self->broad : NULL;
}

/* A population that is cut off yields nothing, so the last one is sized to the budget. Returns 0
 * where none fits. */
static int32_t next_population(const wf_rounds *self) {
    const wf_job *job = self->job;
    double affordable = SAFE_SHARE * wf_budget_outlook(job->budget) / self->member_iterations;
    double most = WF_MIN(MOST_MEMBERS, MOST_MEMBER_NODES / job->graph->count);
    double size = WF_MIN(self->wanted_members, most);
    if (affordable < size ||
        (affordable < (1 + GROWTH) * size && !wf_budget_open_ended(job->budget)))
        size = WF_MIN(affordable, most);
    return size < self->fewest_members ? 0 : (int32_t)size / 2 * 2;
}

static bool breed(wf_rounds *self, const wf_candidates *candidates, int32_t size) {
    wf_job *job = self->job;
    int64_t before = job->budget->iterations;
    /* The kicks have found long edges that the founders should know of. */
    if ((self->quiet_rounds == 0 && !wf_sharpen(job, WF_EFFORT_THOROUGH, self->candidates)) ||
        !wf_evolve(job, candidates, size))
        return false;
    self->member_iterations = (double)(job->budget->iterations - before + 1) / size;
    self->wanted_members = WF_MIN(GROWTH * self->wanted_members, MOST_MEMBERS);
    return true;
}

static bool stalled(const wf_rounds *self) {
    const wf_job *job = self->job;
    int32_t count = job->graph->count;
    /* A tour with a forbidden leg is no answer, so that search goes on for longer. */
    if (job->best.length >= job->graph->forbidden)
        return self->quiet_rounds >= 8;
    return self->quiet_rounds >= (count <= 500 ? 4 : 2);
}

wf_rounds wf_plan_rounds(wf_job *job, wf_candidates *candidates) {
    int32_t count = job->graph->count;
    /* A larger graph needs more members before they beat the kicks. */
    double first_members = WF_MIN(10 + count / 200.0, 40);
    return (wf_rounds){.job = job,
                       .candidates = candidates,
                       .fewest_members = 0.6 * first_members,
                       .wanted_members = first_members,
                       .member_iterations = 20 + count / 20.0};
}

bool wf_intensify(wf_rounds *rounds) {
    wf_job *job = rounds->job;
    int32_t count = job->graph->count;
    int64_t patience = (int64_t)(count * 0.18 + 55);
    wf_cost before = job->best.length;
    const wf_candidates *chosen = round_candidates(rounds);
    if (!chosen || !wf_wander(job, chosen, patience))
        return false;
    int32_t size = next_population(rounds);
    if (size > 0 && !breed(rounds, chosen, size))
        return false;
    bool quiet = (double)(before - job->best.length) <= QUIET_GAIN * count * (double)before;
    rounds->quiet_rounds = quiet ? rounds->quiet_rounds + 1 : 0;
    rounds->stalled = wf_budget_open_ended(job->budget) && (size == 0 || stalled(rounds));
    return true;
}
