/* Active search (Bello et al. 2017): a private copy of all the weights learns from each attempt on
 * this one instance, against a moving mean of the lengths. */
#include "nn/optimiser.h"
#include "policy/search.h"

#define USUAL_RATE 2e-4
#define BASELINE_DECAY 0.99

/* A crew has an encoding of its own, since that holds gradients. */
typedef struct {
    wf_workspace workspace;
    wf_policy policy;
    wf_decoder *set_aside;
} learner;

typedef struct {
    wf_policy_search *search;
    learner *learners;
    wf_attempt attempt;
    double baseline;
    wf_trainee trainee;
} active_search;

static wf_decoder **decoder_of(const active_search *self, int32_t crew) {
    return &self->search->crews[crew].decoders[self->attempt.image];
}

static void encode_crew(void *context, int32_t index, int32_t worker) {
    (void)worker;
    active_search *self = context;
    learner *own = &self->learners[index];
    const wf_policy_kind *kind = own->policy.kind;
    wf_workspace_reset(&own->workspace);
    wf_encoding *encoding = kind->encode(
        &own->policy, &self->search->instances[self->attempt.image], WF_LEARN_ALL, &own->workspace);
    own->set_aside = *decoder_of(self, index);
    *decoder_of(self, index) =
        encoding ? kind->create_decoder(encoding, self->search->crews[index].count, &own->workspace)
                 : NULL;
}

static void replay_crew(void *context, int32_t index, int32_t worker) {
    (void)worker;
    active_search *self = context;
    wf_policy_search *search = self->search;
    wf_squad *squad = &search->crews[index].squad;
    wf_decoder *decoder = *decoder_of(self, index);
    for (wf_walker *walker = squad->walkers; walker < squad->walkers + squad->rollouts.count;
         walker++)
        walker->weight = (wf_real)((self->baseline - walker->length) / search->options.starts);
    if (!wf_replay(squad, decoder, self->attempt.temperature, NULL, NULL, search->budget))
        return;
    search->policy.kind->decoder_backward(decoder);
    search->policy.kind->encoder_backward(decoder->encoding);
}

static void learn(active_search *self) {
    wf_policy_search *search = self->search;
    const wf_backend *backend = search->policy.net.backend;
    size_t size = search->weight_count;
    double mean = wf_mean_length(search);
    if (search->budget->iterations == 0)
        self->baseline = mean;
    wf_parallel_for(search->team, search->crew_count, replay_crew, self);
    wf_real *sum = self->learners->policy.net.gradient;
    for (int32_t i = 1; i < search->crew_count; i++)
        backend->blend(sum, 1, sum, 1, self->learners[i].policy.net.gradient, size);
    wf_adam_step(backend, self->trainee,
                 (wf_update){.number = 1 + search->budget->iterations,
                             .rate = search->options.rate > 0 ? search->options.rate : USUAL_RATE,
                             .square_decay = 0.999,
                             .gradient_scale = 1});
    for (int32_t i = 0; i < search->crew_count; i++)
        backend->clear(self->learners[i].policy.net.gradient, size * sizeof *sum);
    self->baseline += (1 - BASELINE_DECAY) * (mean - self->baseline);
}

/* Sets `*going` unless the budget ran out. Fails for want of memory. */
static bool take_step(active_search *self, bool *going) {
    wf_policy_search *search = self->search;
    self->attempt = wf_next_attempt(search);
    wf_parallel_for(search->team, search->crew_count, encode_crew, self);
    bool encoded = true;
    for (int32_t i = 0; i < search->crew_count; i++)
        encoded &= *decoder_of(self, i) != NULL;
    *going = encoded && wf_make_attempt(search, &self->attempt);
    if (*going) {
        learn(self);
        wf_budget_spend(search->budget, 1);
    }
    for (int32_t i = 0; i < search->crew_count; i++)
        *decoder_of(self, i) = self->learners[i].set_aside;
    return encoded;
}

bool wf_search_actively(wf_policy_search *search) {
    wf_workspace *workspace = search->workspaces;
    size_t size = search->weight_count;
    active_search self = {search,
                          .learners = WF_ZEROED(&workspace->host, learner, search->crew_count)};
    wf_real *weights = wf_take_copy(workspace, search->policy.net.weights, size, sizeof(wf_real));
    for (int32_t i = 0; self.learners && i < search->crew_count; i++) {
        self.learners[i] =
            (learner){.workspace.backend = workspace->backend, .policy = search->policy};
        self.learners[i].policy.net.weights = weights;
        self.learners[i].policy.net.gradient = wf_take_zeroed(workspace, size, sizeof(wf_real));
    }
    self.trainee.weights = wf_matrix_of(weights, 1, (int32_t)size);
    self.trainee.means = wf_take_zeroed(workspace, size, sizeof(wf_real));
    self.trainee.squares = wf_take_zeroed(workspace, size, sizeof(wf_real));
    if (!self.learners || workspace->host.failed)
        return false;
    self.trainee.gradient = self.learners->policy.net.gradient;
    bool worked = true;
    for (bool going = true; going && !wf_budget_over(search->budget);)
        worked = take_step(&self, &going);
    for (int32_t i = 0; i < search->crew_count; i++)
        wf_workspace_free(&self.learners[i].workspace);
    return worked;
}
