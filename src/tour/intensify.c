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

typedef struct {
    wf_job *job;
    wf_candidates *candidates;
    wf_candidates broad; /* found after the first quiet round */
    int32_t quiet_rounds;
    double fewest_members, wanted_members;
    double member_iterations; /* what each member of the last population cost */
} schedule;

/* Where the usual candidates have run dry, a round gets broader ones. NULL without memory. */
static wf_candidates *round_candidates(schedule *self) {
    if (self->quiet_rounds == 0)
        return self->candidates;
    bool ready = (self->broad.graph || wf_survey(self->job, WF_EFFORT_BROAD,
                                                 self->candidates->penalties, &self->broad)) &&
                 (self->quiet_rounds > 1 || wf_sharpen(self->job, WF_EFFORT_BROAD, &self->broad));
    return ready ? &self->broad : NULL;
}

/* A population that is cut off yields nothing, so the last one is sized to the budget. Returns 0
 * where none fits. */
static int32_t next_population(const schedule *self) {
    const wf_job *job = self->job;
    double affordable = SAFE_SHARE * wf_budget_outlook(job->budget) / self->member_iterations;
    double most = WF_MIN(MOST_MEMBERS, MOST_MEMBER_NODES / job->graph->count);
    double size = WF_MIN(self->wanted_members, most);
    if (affordable < size ||
        (affordable < (1 + GROWTH) * size && !wf_budget_open_ended(job->budget)))
        size = WF_MIN(affordable, most);
    return size < self->fewest_members ? 0 : (int32_t)size / 2 * 2;
}

static bool breed(schedule *self, const wf_candidates *candidates, int32_t size) {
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

static bool stalled(const schedule *self) {
    const wf_job *job = self->job;
    int32_t count = job->graph->count;
    /* A tour with a forbidden leg is no answer, so that search goes on for longer. */
    if (job->best.length >= job->graph->forbidden)
        return self->quiet_rounds >= 8;
    return self->quiet_rounds >= (count <= 500 ? 4 : 2);
}

bool wf_intensify(wf_job *job, wf_candidates *candidates) {
    int32_t count = job->graph->count;
    /* A larger graph needs more members before they beat the kicks. */
    double first_members = WF_MIN(10 + count / 200.0, 40);
    schedule self = {.job = job,
                     .candidates = candidates,
                     .fewest_members = 0.6 * first_members,
                     .wanted_members = first_members,
                     .member_iterations = 20 + count / 20.0};
    int64_t patience = (int64_t)(count * 0.18 + 55);
    while (!wf_job_over(job, 0)) {
        wf_cost before = job->best.length;
        const wf_candidates *chosen = round_candidates(&self);
        if (!chosen || !wf_wander(job, chosen, patience))
            return false;
        int32_t size = next_population(&self);
        if (size > 0 && !breed(&self, chosen, size))
            return false;
        bool quiet = (double)(before - job->best.length) <= QUIET_GAIN * count * (double)before;
        self.quiet_rounds = quiet ? self.quiet_rounds + 1 : 0;
        if (wf_budget_open_ended(job->budget) && (size == 0 || stalled(&self)))
            break;
    }
    return true;
}
