#include "train/losses.h"

#include "base/sort.h"
#include "train/corpus.h"

/* Rollouts whose lengths differ by less than this share are one solution. */
#define TIE 1e-7

typedef struct {
    wf_lesson *lesson;
    int32_t starts, rollouts; /* of each instance, and of all */
    wf_squad squad;
    wf_decoder *decoder;
    int32_t *order; /* room for the nodes in any order */
    int16_t *path;  /* room for one */
} pass;

/* A tour from a random stop, in a random direction. */
static void vary_tour(pass *self, const int16_t *label, int32_t size) {
    int32_t nodes = size - 1, first = wf_random_below(&self->lesson->random, nodes);
    int32_t step = wf_random_below(&self->lesson->random, 2) ? 1 : nodes - 1;
    for (int32_t i = 0; i < size; i++)
        self->path[i] = label[(first + i * step) % nodes];
}

/* Routes in a random order, each in a random direction. */
static void vary_routes(pass *self, const int16_t *label, int32_t size) {
    wf_random *random = &self->lesson->random;
    int32_t routes = 0, filled = 1;
    for (int32_t i = 0; i < size - 1; i++)
        if (label[i] == 0)
            self->order[routes++] = i;
    self->path[0] = 0;
    while (routes > 0) {
        int32_t *drawn = &self->order[wf_random_below(random, routes)], at = *drawn + 1, step = 1;
        *drawn = self->order[--routes];
        if (wf_random_below(random, 2)) {
            while (label[at + 1] != 0)
                at++;
            step = -1;
        }
        for (; label[at] != 0; at += step)
            self->path[filled++] = label[at];
        self->path[filled++] = 0;
    }
}

/* At the depot, either end of any route that is left is as right as the label's own. */
static const bool *take_route_ends(const pass *self) {
    const wf_lesson *lesson = self->lesson;
    int32_t nodes = lesson->instances.nodes;
    size_t count = (size_t)lesson->instances.count * (size_t)nodes;
    bool *ends = WF_ZEROED(&lesson->workspace->host, bool, count);
    for (int32_t instance = 0; ends && instance < lesson->instances.count; instance++)
        for (const int16_t *node = lesson->labels[instance] + 1; node[1] >= 0; node++)
            ends[instance * nodes + *node] = node[-1] == 0 || node[1] == 0;
    return wf_take_copy(lesson->workspace, ends, count, sizeof *ends);
}

static bool imitate(pass *self) {
    wf_lesson *lesson = self->lesson;
    if (lesson->instances.demands && !(self->squad.rollouts.ends = take_route_ends(self)))
        return false;
    double weight = 1 / ((double)self->starts * lesson->instances.nodes);
    for (int32_t i = 0; i < self->rollouts; i++) {
        const int16_t *label = lesson->labels[i / self->starts];
        int32_t size = wf_label_size(label);
        (lesson->instances.demands ? vary_routes : vary_tour)(self, label, size);
        wf_squad_follow(&self->squad, i, self->path, size);
        self->squad.walkers[i].weight = (wf_real)weight;
        self->squad.walkers[i].step = size - 1;
    }
    wf_replay(&self->squad, self->decoder, 1, NULL, NULL, NULL);
    for (int32_t i = 0; i < self->rollouts; i++)
        for (int32_t move = wf_squad_read(&self->squad, i, NULL) - 1; move > 0; move--)
            lesson->loss -= weight * self->squad.moves[move].log_probability;
    return true;
}

static void draw_starts(pass *self) {
    wf_lesson *lesson = self->lesson;
    int32_t first = wf_first_start(&lesson->instances);
    for (int32_t i = 0; i < self->rollouts; i++) {
        if (i % self->starts == 0)
            wf_random_permutation(&lesson->random, self->order, lesson->instances.nodes - first);
        wf_squad_start(&self->squad, i, first + self->order[i % self->starts]);
        self->squad.walkers[i].random = wf_random_seeded(wf_random_next(&lesson->random));
    }
}

/* Takes the mean over an instance's starts from each of its values. */
static void centre(const pass *self, double *values) {
    for (double *own = values; own < values + self->rollouts; own += self->starts) {
        double mean = 0;
        for (int32_t i = 0; i < self->starts; i++)
            mean += own[i] / self->starts;
        for (int32_t i = 0; i < self->starts; i++)
            own[i] -= mean;
    }
}

/* Says whether any weight is not 0. */
static bool weigh(pass *self, const double *advantages, double scale) {
    bool any = false;
    for (int32_t i = 0; i < self->rollouts; i++) {
        self->squad.walkers[i].weight = (wf_real)(advantages[i] * scale / self->starts);
        any |= advantages[i] != 0;
    }
    return any;
}

static double *take_figures(const pass *self, int32_t sets) {
    return WF_NEW(&self->lesson->workspace->host, double, (size_t)sets *(size_t)self->rollouts);
}

/* Kwon et al. 2020: a rollout's baseline is the mean of those from the other starts. */
static bool reinforce(pass *self) {
    double *returns = take_figures(self, 1), temperature = self->lesson->stage->temperature;
    if (!returns)
        return false;
    draw_starts(self);
    wf_roll_out(&self->squad, self->decoder, temperature, NULL, NULL);
    for (int32_t i = 0; i < self->rollouts; i++) {
        returns[i] = -self->squad.walkers[i].length;
        self->lesson->loss -= returns[i] / self->starts;
    }
    centre(self, returns);
    weigh(self, returns, 1);
    return wf_replay(&self->squad, self->decoder, temperature, NULL, NULL, NULL);
}

/* Bello et al. 2017: a rollout's baseline is the length that a critic expects for its instance. */
static bool beat_critic(pass *self) {
    wf_lesson *lesson = self->lesson;
    double *advantages = take_figures(self, 1), temperature = lesson->stage->temperature;
    double *means = WF_ZEROED(&lesson->workspace->host, double, lesson->instances.count);
    wf_critic critic;
    if (!advantages || !means ||
        !wf_criticise(&critic, &lesson->model->critic, self->decoder->encoding->policy.net,
                      &lesson->instances, lesson->workspace))
        return false;
    draw_starts(self);
    wf_roll_out(&self->squad, self->decoder, temperature, NULL, NULL);
    for (int32_t i = 0; i < self->rollouts; i++) {
        double length = self->squad.walkers[i].length;
        advantages[i] = critic.expected[i / self->starts] - length;
        means[i / self->starts] += length / self->starts;
        lesson->loss += length / self->starts;
    }
    wf_critic_backward(&critic, means);
    weigh(self, advantages, 1);
    return wf_replay(&self->squad, self->decoder, temperature, NULL, NULL, NULL);
}

/* Chalumeau et al. 2025: a rollout gains by as much as it beats the best from its start, and later
 * gains count for more. */
static bool train_memory(pass *self) {
    wf_lesson *lesson = self->lesson;
    const wf_model *model = lesson->model;
    int32_t attempts = lesson->stage->attempts;
    double temperature = lesson->stage->temperature, emphasis = lgamma_r(attempts + 1, &(int){0});
    double *gains = take_figures(self, 1), *best = take_figures(self, 1);
    wf_memory memory = wf_take_memory(lesson->workspace, &self->squad,
                                      wf_memory_network_in(model, model->weights));
    if (lesson->workspace->host.failed)
        return false;
    draw_starts(self);
    for (int32_t attempt = 0; attempt < attempts; attempt++) {
        memory.budget_left = 1 - (wf_real)attempt / (wf_real)attempts;
        wf_roll_out(&self->squad, self->decoder, temperature, &memory, NULL);
        for (int32_t i = 0; i < self->rollouts; i++) {
            double length = self->squad.walkers[i].length;
            gains[i] = attempt > 0 && length < best[i] * (1 - TIE) ? best[i] - length : 0;
            best[i] = attempt > 0 ? fmin(best[i], length) : length;
        }
        centre(self, gains);
        if (weigh(self, gains, log(attempt + 1) / emphasis))
            wf_replay(&self->squad, self->decoder, temperature, &memory,
                      wf_memory_network_in(model, lesson->gradient), NULL);
        wf_squad_remember(&self->squad, &memory);
    }
    for (int32_t i = 0; i < self->rollouts; i++)
        lesson->loss += best[i] / self->starts;
    return true;
}

typedef struct {
    int32_t latent; /* -1 after a tie */
    int32_t size;
    double length;
} winner;

static void note_winners(pass *self, int32_t latent, winner *winners, int16_t *paths) {
    for (int32_t i = 0; i < self->rollouts; i++) {
        double length = self->squad.walkers[i].length;
        int16_t *path = paths + (size_t)i * (size_t)self->squad.rollouts.longest;
        if (latent == 0 || length < winners[i].length * (1 - TIE))
            winners[i] = (winner){latent, wf_squad_read(&self->squad, i, path), length};
        else if (length <= winners[i].length * (1 + TIE))
            winners[i].latent = -1;
    }
}

/* Chalumeau et al. 2023: from each start, only the latent that did strictly best is trained. */
static bool specialise(pass *self) {
    wf_lesson *lesson = self->lesson;
    const wf_policy_kind *kind = self->decoder->encoding->policy.kind;
    wf_arena *host = &lesson->workspace->host;
    int32_t count = lesson->stage->latents, longest = self->squad.rollouts.longest;
    wf_real *latents = WF_NEW(host, wf_real, count * WF_LATENT);
    double *returns = take_figures(self, count), temperature = lesson->stage->temperature;
    winner *winners = WF_ZEROED(host, winner, self->rollouts);
    int16_t *paths = WF_NEW(host, int16_t, (size_t)self->rollouts * (size_t)longest);
    if (host->failed)
        return false;
    draw_starts(self);
    for (int32_t i = 0; i < count * WF_LATENT; i++)
        latents[i] = (wf_real)(2 * wf_random_unit(&lesson->random) - 1);
    for (int32_t latent = 0; latent < count; latent++) {
        kind->condition(self->decoder, latents + latent * WF_LATENT);
        wf_roll_out(&self->squad, self->decoder, temperature, NULL, NULL);
        note_winners(self, latent, winners, paths);
        for (int32_t i = 0; i < self->rollouts; i++)
            returns[latent * self->rollouts + i] = -self->squad.walkers[i].length;
    }
    for (int32_t i = 0; i < self->rollouts; i++) {
        wf_squad_follow(&self->squad, i, paths + (size_t)i * (size_t)longest, winners[i].size);
        lesson->loss += winners[i].length / self->starts;
    }
    for (int32_t latent = 0; latent < count; latent++) {
        double *advantages = returns + latent * self->rollouts;
        centre(self, advantages);
        for (int32_t i = 0; i < self->rollouts; i++)
            advantages[i] *= winners[i].latent == latent;
        if (!weigh(self, advantages, 1))
            continue;
        kind->condition(self->decoder, latents + latent * WF_LATENT);
        wf_replay(&self->squad, self->decoder, temperature, NULL, NULL, NULL);
        kind->decoder_backward(self->decoder);
    }
    return true;
}

static wf_learning learning_of(const wf_stage *stage) {
    bool adds_on = stage->loss == WF_LOSS_MEMENTO || stage->loss == WF_LOSS_COMPASS;
    if (!adds_on || stage->network_rate > 0)
        return WF_LEARN_ALL;
    return stage->loss == WF_LOSS_COMPASS ? WF_LEARN_DECODER : WF_LEARN_NOTHING;
}

bool wf_take_lesson(wf_lesson *lesson) {
    static bool (*const LOSSES[])(pass *) = {imitate, reinforce, train_memory, specialise,
                                             beat_critic};
    const wf_instances *instances = &lesson->instances;
    const wf_stage *stage = lesson->stage;
    if (stage->loss == WF_LOSS_SUPERVISED)
        return wf_supervise(lesson);
    wf_workspace *workspace = lesson->workspace;
    wf_learning learning = learning_of(stage);
    wf_policy policy =
        wf_model_policy(lesson->model, stage->loss == WF_LOSS_COMPASS, lesson->gradient);
    policy.net.backend = workspace->backend;
    wf_encoding *encoding = policy.kind->encode(&policy, instances, learning, workspace);
    if (!encoding)
        return false;
    pass self = {.lesson = lesson,
                 .starts = WF_MIN(stage->starts, instances->nodes - wf_first_start(instances))};
    self.rollouts = self.starts * instances->count;
    self.squad = wf_take_squad(workspace, instances, self.rollouts);
    self.decoder = policy.kind->create_decoder(encoding, self.rollouts, workspace);
    self.order = WF_NEW(&workspace->host, int32_t, instances->nodes);
    self.path = WF_NEW(&workspace->host, int16_t, wf_longest_path(instances));
    if (workspace->host.failed || !LOSSES[stage->loss](&self))
        return false;
    if (learning != WF_LEARN_NOTHING && stage->loss != WF_LOSS_COMPASS)
        policy.kind->decoder_backward(self.decoder);
    if (learning == WF_LEARN_ALL)
        policy.kind->encoder_backward(encoding);
    return true;
}
