#include "policy/batches.h"

#include "base/sort.h"

/* Of all the rollouts at once. This keeps a large instance's to about 1 GB. */
enum { MOST_VISITS = 1 << 24 };

typedef struct {
    wf_policy_search *search;
    wf_squad squads[WF_IMAGES];
    wf_decoder *decoders[WF_IMAGES];
} sampler;

/* `attempt` counts from the next. */
static void add_attempt(const wf_policy_search *search, wf_squad *squad, int32_t attempt) {
    for (int32_t i = 0; i < search->options.starts; i++)
        wf_order_rollout(search, squad, squad->rollouts.count++,
                         search->budget->iterations + attempt, search->starts[i]);
}

/* The next attempts take turns on the images, from the first. Fails where the budget runs out. */
static bool make_attempts(sampler *self, int32_t attempts) {
    wf_policy_search *search = self->search;
    for (int32_t image = 0; image < WF_MIN(search->images, attempts); image++) {
        wf_squad *squad = &self->squads[image];
        squad->rollouts.count = 0;
        for (int32_t attempt = image; attempt < attempts; attempt += search->images)
            add_attempt(search, squad, attempt);
        if (!wf_roll_out(squad, self->decoders[image], search->options.temperature, NULL,
                         search->budget))
            return false;
    }
    return true;
}

/* Attempts took turns on `squad_count` squads. `lengths` may be NULL. Says whether the budget had
 * room for all. */
static bool spend_attempts(wf_policy_search *search, wf_squad *squads, int32_t squad_count,
                           int32_t attempts, double *lengths) {
    wf_budget *budget = search->budget;
    wf_squad *holder = NULL;
    int32_t starts = search->options.starts, best = -1, spent = 0;
    for (; spent < attempts && wf_budget_allow(budget, 1) && budget->stop != WF_STOP_TARGET;
         spent++) {
        wf_squad *squad = &squads[spent % squad_count];
        double least = INFINITY;
        int32_t better =
            wf_tally_rollouts(search, squad, spent / squad_count * starts, starts, &least);
        if (better >= 0)
            holder = squad, best = better;
        if (lengths)
            lengths[spent] = least;
        wf_budget_spend(budget, 1);
    }
    if (holder)
        search->best.count = wf_squad_read(holder, best, search->best.nodes);
    return spent == attempts;
}

bool wf_sample_in_batches(wf_policy_search *search) {
    wf_workspace *workspace = search->workspaces;
    wf_budget *budget = search->budget;
    int32_t images = search->images, starts = search->options.starts;
    int32_t rollouts =
        WF_MIN(workspace->backend->batch_rollouts, MOST_VISITS / images / search->sketch.nodes);
    int64_t most = wf_budget_allow(budget, (int64_t)WF_MAX(rollouts / starts, 1) * images);
    int32_t most_rounds = (int32_t)((most + images - 1) / images);
    sampler self = {.search = search};
    for (int32_t image = 0; image < images; image++) {
        self.squads[image] = wf_take_squad(workspace, search->instances, most_rounds * starts);
        self.decoders[image] = search->policy.kind->create_decoder(search->encodings[image],
                                                                   most_rounds * starts, workspace);
    }
    if (workspace->host.failed)
        return false;
    /* A batch that the clock cuts short is lost, so under a time limit they begin small. */
    int32_t rounds = budget->options->time > 0 ? 1 : most_rounds;
    for (; !wf_budget_over(budget); rounds = WF_MIN(2 * rounds, most_rounds)) {
        int32_t attempts = (int32_t)wf_budget_allow(budget, (int64_t)rounds * images);
        if (make_attempts(&self, attempts))
            spend_attempts(search, self.squads, images, attempts, NULL);
    }
    return true;
}

wf_batch wf_take_batch(wf_policy_search *search, int32_t attempts) {
    wf_workspace *workspace = search->workspaces;
    int32_t rollouts = attempts * search->options.starts;
    wf_batch batch = {
        search, attempts, wf_take_squad(workspace, search->instances, rollouts), {NULL}};
    for (int32_t image = 0; image < search->images; image++) {
        batch.decoders[image] =
            search->policy.kind->create_decoder(search->encodings[image], rollouts, workspace);
        if (batch.decoders[image])
            search->policy.kind->widen(batch.decoders[image], attempts, workspace);
    }
    return batch;
}

bool wf_make_batch(wf_batch *batch, const wf_attempt *first, double *lengths) {
    wf_policy_search *search = batch->search;
    wf_decoder *decoder = batch->decoders[first->image];
    const wf_memory *memory = &search->crews->memory;
    if (wf_budget_over(search->budget))
        return false;
    batch->squad.rollouts.count = 0;
    for (int32_t attempt = 0; attempt < batch->attempts; attempt++)
        add_attempt(search, &batch->squad, attempt);
    search->policy.kind->condition(decoder, first->latent);
    if (!wf_roll_out(&batch->squad, decoder, first->temperature, first->recall ? memory : NULL,
                     search->budget))
        return false;
    if (!spend_attempts(search, &batch->squad, 1, batch->attempts, lengths))
        return false;
    wf_rollouts some = batch->squad.rollouts;
    some.count = search->options.starts;
    for (int32_t attempt = 0; first->remember && attempt < batch->attempts; attempt++) {
        batch->squad.backend->remember(memory, &some);
        some.walkers += some.count;
        some.traces += (ptrdiff_t)some.count * some.longest;
    }
    return true;
}
