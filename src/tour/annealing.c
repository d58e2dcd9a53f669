#include "tour/annealing.h"

/* Temperatures, as shares of the ring's roughness. A short run starts cooler, as it would have no
 * time to mend what more heat breaks. */
#define HOTTEST 0.5
#define COLDEST 0.04
#define SWEEPS_FOR_HOTTEST 1000.0

/* A sweep is one move for each city. Without limits, a run is planned for this many. */
#define USUAL_SWEEPS 30000.0
#define MOST_USUAL_MOVES 4e8
/* Only to choose the temperature for a time limit. */
#define MOVES_PER_SECOND 2e7

enum { FEWEST_FLIPS = 100, MOVES_PER_POLL = 16384, STALLED_SWEEPS = 100 };

static double usual_moves(const wf_ring *ring) {
    return fmin(USUAL_SWEEPS * ring->count, MOST_USUAL_MOVES);
}

static int64_t flips_of(wf_annealing settings, const wf_ring *ring) {
    return settings.flips ? settings.flips : WF_MAX(FEWEST_FLIPS, ring->count);
}

/* The temperature at which hardly anything happens any more. */
static double coldest(const wf_ring *ring, double scale) {
    return COLDEST * fmax(wf_ring_roughness(ring), 1) / scale;
}

static wf_annealing plan_run(wf_annealing settings, const wf_ring *ring, double scale,
                             double moves) {
    double cold = coldest(ring, scale);
    double patience = log1p(moves / ring->count) / log1p(SWEEPS_FOR_HOTTEST);
    settings.flips = flips_of(settings, ring);
    if (isnan(settings.temperature))
        settings.temperature = cold * pow(HOTTEST / COLDEST, fmin(patience, 1));
    /* Even a cold start cools a little, so that the run ends in a descent. */
    double fall = settings.temperature > 2 * cold ? cold / settings.temperature : 0.5;
    if (settings.cooling == 0)
        settings.cooling = pow(fall, fmin((double)settings.flips / moves, 1));
    return settings;
}

wf_annealing wf_complete_annealing(wf_annealing settings, const wf_ring *ring, double scale) {
    return plan_run(settings, ring, scale, usual_moves(ring));
}

static void cool(wf_annealing *settings) {
    settings->temperature *= settings->hold ? 1 : settings->cooling;
}

void wf_anneal_generation(wf_ring *ring, wf_annealing *settings, double scale) {
    wf_ring_try_moves(ring, settings->flips, settings->temperature * scale, settings->mutation);
    cool(settings);
}

/* ---- A whole run ---- */

typedef struct {
    wf_job *job;
    wf_ring ring;
    wf_annealing settings;
    double hot, cold;   /* the temperatures that the run starts from, and aims at */
    double moves;       /* that it is planned for */
    double used_before; /* of the budget */
    bool fitted;        /* the temperature follows the budget, and not a rate that was given */
} run;

static double planned_moves(const wf_budget *budget, const wf_ring *ring) {
    const wf_options *options = budget->options;
    if (budget->iteration_limit < INT64_MAX)
        return wf_budget_outlook(budget) * (double)flips_of(options->annealing, ring);
    return options->time > 0 ? options->time * MOVES_PER_SECOND : usual_moves(ring);
}

/* Time cannot be planned in generations, so there the clock sets the temperature. */
static void follow_budget(run *self) {
    wf_budget *budget = self->job->budget;
    if (!self->fitted || budget->whole)
        return;
    double used = (wf_budget_used(budget) - self->used_before) / fmax(1 - self->used_before, 1e-9);
    double by_budget = self->hot * pow(self->cold / self->hot, used);
    bool timed_only = budget->options->time > 0 && budget->options->iterations == 0;
    if (timed_only || by_budget < self->settings.temperature)
        self->settings.temperature = by_budget;
}

static bool is_over(run *self, int64_t generations) {
    if (self->ring.length <= wf_job_goal(self->job))
        wf_ring_note_best(&self->ring);
    self->job->best.length = self->ring.best_length;
    return wf_job_over(self->job, generations);
}

/* Whether a run without limits has had its moves, or is cold and finds nothing new. */
static bool is_frozen(run *self) {
    wf_ring *ring = &self->ring;
    if (self->settings.hold || self->settings.cooling == 1)
        return (double)ring->moves >= self->moves;
    if (self->settings.temperature > self->cold)
        return false;
    wf_ring_note_best(ring);
    return self->fitted ||
           ring->moves - ring->moves_at_best > (int64_t)STALLED_SWEEPS * ring->count;
}

/* A long generation goes in parts, between which the budget is heard. */
static bool run_generation(run *self) {
    wf_annealing part = self->settings;
    for (; part.flips > MOVES_PER_POLL; part.flips -= MOVES_PER_POLL) {
        wf_ring_try_moves(&self->ring, MOVES_PER_POLL,
                          self->settings.temperature * self->job->scale, part.mutation);
        if (is_over(self, 0))
            return false;
        follow_budget(self);
        part.temperature = self->settings.temperature;
    }
    wf_anneal_generation(&self->ring, &part, self->job->scale);
    self->settings.temperature = part.temperature;
    follow_budget(self);
    return !is_over(self, 1);
}

bool wf_anneal_tour(wf_job *job) {
    wf_budget *budget = job->budget;
    wf_annealing asked = budget->options->annealing;
    run self = {.job = job};
    if (wf_job_over(job, 0))
        return true;
    if (!wf_ring_create(&self.ring, job))
        return false;
    self.moves = fmax(planned_moves(budget, &self.ring), 1);
    self.settings = plan_run(asked, &self.ring, job->scale, self.moves);
    self.hot = self.settings.temperature;
    self.cold = fmin(coldest(&self.ring, job->scale), self.hot / 2);
    self.fitted = asked.cooling == 0 && !asked.hold && self.cold > 0;
    self.used_before = budget->whole ? 0 : wf_budget_used(budget);

    bool going = wf_ring_can_change(&self.ring) && !is_over(&self, 0);
    while (going)
        going = run_generation(&self) && !(wf_budget_open_ended(budget) && is_frozen(&self));

    wf_ring_note_best(&self.ring);
    wf_ring_list_nodes(&self.ring, true, job->best.order);
    wf_tour_follow_order(&job->best, job->graph);
    return true;
}
