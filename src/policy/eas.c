/* Efficient active search on the embeddings, EAS-Emb (Hottung, Kwon and Tierney 2022): a private
 * copy of them learns from each attempt, and from the best solution so far. */
#include "nn/optimiser.h"
#include "policy/search.h"

typedef struct {
    double rate, imitation;
} tuning;

/* The authors' values. */
static const tuning FOR_TOURS = {0.0032, 0.0058}, FOR_VEHICLES = {0.0049, 0.0063};

typedef struct {
    wf_policy_search *search;
    tuning tuning;
    wf_attempt attempt;
    wf_squad incumbent;
    wf_trainee trainees[WF_IMAGES];
} active_search;

/* POMO's loss: each rollout is weighed by how far it beat the attempt's mean. */
static void weigh_rollouts(const wf_policy_search *search) {
    double starts = search->options.starts, mean = wf_mean_length(search);
    for (wf_crew *crew = search->crews; crew < search->crews + search->crew_count; crew++)
        for (int32_t i = 0; i < crew->count; i++)
            crew->squad.walkers[i].weight =
                (wf_real)((mean - crew->squad.walkers[i].length) / starts);
}

static void replay_crew(void *context, int32_t index, int32_t worker) {
    (void)worker;
    active_search *self = context;
    wf_policy_search *search = self->search;
    wf_decoder *decoder = search->crews[index].decoders[self->attempt.image];
    double temperature = self->attempt.temperature;
    wf_replay(&search->crews[index].squad, decoder, temperature, NULL, NULL, search->budget);
    if (index == 0)
        wf_replay(&self->incumbent, decoder, temperature, NULL, NULL, search->budget);
    search->policy.kind->decoder_backward(decoder);
}

static void learn(active_search *self) {
    wf_policy_search *search = self->search;
    const wf_backend *backend = search->policy.net.backend;
    int32_t image = self->attempt.image;
    weigh_rollouts(search);
    wf_squad_follow(&self->incumbent, 0, search->best.nodes, search->best.count);
    self->incumbent.walkers[0].weight = (wf_real)self->tuning.imitation;
    wf_parallel_for(search->team, search->crew_count, replay_crew, self);
    search->rollouts++;
    wf_matrix sum = search->crews->decoders[image]->d_tunable;
    for (int32_t i = 1; i < search->crew_count; i++)
        backend->blend(sum.values, 1, sum.values, 1,
                       search->crews[i].decoders[image]->d_tunable.values, wf_cells(sum));
    wf_adam_step(backend, self->trainees[image],
                 (wf_update){.number = 1 + search->budget->iterations / search->images,
                             .rate = self->tuning.rate,
                             .square_decay = 0.999,
                             .gradient_scale = 1});
    search->policy.kind->retune(search->encodings[image]);
}

bool wf_search_eas(wf_policy_search *search) {
    wf_workspace *workspace = search->workspaces;
    active_search self = {.search = search,
                          .tuning = search->instances->demands ? FOR_VEHICLES : FOR_TOURS,
                          .incumbent = wf_take_squad(workspace, search->instances, 1)};
    if (search->options.rate > 0)
        self.tuning.rate = search->options.rate;
    for (int32_t image = 0; image < search->images; image++) {
        wf_trainee *trainee = &self.trainees[image];
        trainee->weights = search->encodings[image]->tunable;
        trainee->gradient = search->crews->decoders[image]->d_tunable.values;
        trainee->means = wf_take_zeroed(workspace, wf_cells(trainee->weights), sizeof(wf_real));
        trainee->squares = wf_take_zeroed(workspace, wf_cells(trainee->weights), sizeof(wf_real));
    }
    if (workspace->host.failed)
        return false;
    while (self.attempt = wf_next_attempt(search), wf_make_attempt(search, &self.attempt)) {
        learn(&self);
        wf_budget_spend(search->budget, 1);
    }
    return true;
}
