/* COMPASS (Chalumeau et al. 2023): evolution strategies take turns to look for the latents that
 * suit this instance. With a memory, MEMENTO joins in part of the way through. */
#include "policy/batches.h"
#include "policy/evolution.h"

#include <string.h>

enum { MOST_STRATEGIES = 3, MOST_FOR_THREE = 150, BOX_POINTS = 10000 };

/* The k-means centres of uniform points in the latents' box, by MacQueen's single pass. */
static void begin_strategies(wf_evolution *strategies, int32_t count, wf_random *random) {
    double centres[MOST_STRATEGIES][WF_LATENT] = {{0}}, members[MOST_STRATEGIES] = {0};
    for (int32_t drawn = 0; drawn < BOX_POINTS; drawn++) {
        double point[WF_LATENT], least = INFINITY;
        for (int i = 0; i < WF_LATENT; i++)
            point[i] = 2 * wf_random_unit(random) - 1;
        int32_t nearest = drawn;
        for (int32_t centre = 0; drawn >= count && centre < count; centre++) {
            double square = 0;
            for (int i = 0; i < WF_LATENT; i++)
                square += (point[i] - centres[centre][i]) * (point[i] - centres[centre][i]);
            if (square < least)
                least = square, nearest = centre;
        }
        double share = 1 / ++members[nearest];
        for (int i = 0; i < WF_LATENT; i++)
            centres[nearest][i] += share * (point[i] - centres[nearest][i]);
    }
    for (int32_t i = 0; i < count; i++)
        wf_evolution_begin(&strategies[i], centres[i]);
}

/* A generation reads the memory as it stood at its beginning, so its rollouts wait in `pending`,
 * which has a squad for each crew and latent. A device runs it as one `batch` instead. */
typedef struct {
    wf_policy_search *search;
    wf_squad *pending;
    wf_batch batch;
} compass;

static void set_aside(const compass *self, int32_t latent) {
    for (int32_t i = 0; self->pending && i < self->search->crew_count; i++) {
        wf_squad *waiting = &self->pending[i * WF_GENERATION + latent], spare = *waiting;
        *waiting = self->search->crews[i].squad;
        self->search->crews[i].squad = spare;
    }
}

static void remember_generation(void *context, int32_t index, int32_t worker) {
    (void)worker;
    const compass *self = context;
    wf_squad *squads = self->pending + index * WF_GENERATION;
    for (int32_t latent = 0; latent < WF_GENERATION; latent++)
        wf_squad_remember(&squads[latent], &self->search->crews[index].memory);
}

static bool attempt_in_turn(compass *self, wf_attempt attempt, double *costs) {
    wf_policy_search *search = self->search;
    attempt.remember = false;
    for (int32_t i = 0; i < WF_GENERATION; i++, attempt.latent += WF_LATENT) {
        if (!wf_make_attempt(search, &attempt))
            return false;
        wf_budget_spend(search->budget, 1);
        costs[i] = attempt.best_length;
        set_aside(self, i);
    }
    if (self->pending)
        wf_parallel_for(search->team, search->crew_count, remember_generation, self);
    return true;
}

/* Fails where the budget runs out. */
static bool run_generation(compass *self, wf_evolution *strategy, int32_t image,
                           wf_random *random) {
    wf_policy_search *search = self->search;
    wf_real latents[WF_GENERATION][WF_LATENT];
    double costs[WF_GENERATION], used = wf_budget_used(search->budget);
    wf_evolution_draw(strategy, random, latents);
    for (int32_t i = 0; i < search->crew_count; i++)
        search->crews[i].memory.budget_left = (wf_real)(1 - used);
    wf_attempt first = {.image = image,
                        .temperature = search->options.temperature,
                        .latent = (const wf_real *)latents,
                        .recall = search->memory_network && used >= search->options.memory_from,
                        .remember = search->memory_network};
    if (self->batch.attempts ? !wf_make_batch(&self->batch, &first, costs)
                             : !attempt_in_turn(self, first, costs))
        return false;
    wf_evolution_learn(strategy, costs);
    return true;
}

bool wf_search_compass(wf_policy_search *search) {
    wf_workspace *workspace = search->workspaces;
    compass self = {.search = search};
    if (workspace->backend->batch_rollouts)
        self.batch = wf_take_batch(search, WF_GENERATION);
    int32_t squads =
        search->memory_network && !self.batch.attempts ? search->crew_count * WF_GENERATION : 0;
    self.pending = squads ? WF_NEW(&workspace->host, wf_squad, squads) : NULL;
    for (int32_t i = 0; self.pending && i < squads; i++)
        self.pending[i] =
            wf_take_squad(workspace, search->instances, search->crews[i / WF_GENERATION].count);
    wf_evolution *strategies = WF_NEW(&workspace->host, wf_evolution, MOST_STRATEGIES);
    if (workspace->host.failed)
        return false;
    int32_t count = !search->instances->demands && search->sketch.nodes <= MOST_FOR_THREE ? 3 : 2;
    wf_random random = wf_random_seeded(wf_hash(search->seed));
    begin_strategies(strategies, count, &random);
    int64_t turn = 0;
    while (
        run_generation(&self, &strategies[turn % count], (int32_t)(turn % search->images), &random))
        turn++;
    return true;
}
