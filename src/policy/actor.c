/* The first stop is given, as it is to every policy. The speller reads it at time 1, so a rollout's
 * step is one less than the speller's time. */
#include "policy/actor.h"

/* The actor's logit is 10 tanh(score). A Pointer Network has no clip, for which a wide one stands.
 */
enum { ACTOR_CLIP = 10, WIDE_CLIP = 200 };

typedef struct {
    wf_encoding base;
    wf_reading reading;
} encoding;

typedef struct {
    wf_decoder base;
    wf_speller speller;
    int32_t time;
} decoder;

static wf_encoding *encode(const wf_policy *policy, const wf_instances *instances,
                           wf_learning learning, wf_workspace *workspace) {
    encoding *self = WF_NEW(&workspace->host, encoding, 1);
    if (!self || !wf_read_instances(&self->reading, policy->network, policy->net, instances,
                                    learning, workspace))
        return NULL;
    self->base = (wf_encoding){*policy, instances, learning, self->reading.pointer_keys.keys};
    return &self->base;
}

static wf_decoder *create_decoder(wf_encoding *base, int32_t rollouts, wf_workspace *workspace) {
    const wf_reading *reading = &((encoding *)base)->reading;
    decoder *self = WF_NEW(&workspace->host, decoder, 1);
    if (!self)
        return NULL;
    *self =
        (decoder){.base.encoding = base,
                  .speller = wf_take_speller(workspace, reading, rollouts, base->instances->nodes)};
    if (reading->network->shape.recurrent == WF_ACTOR)
        self->speller.pointer.forward.scale = ACTOR_CLIP;
    if (base->learning == WF_LEARN_TUNABLE)
        self->base.d_tunable = wf_take_matrix(workspace, base->tunable.rows, base->tunable.columns);
    return workspace->host.failed ? NULL : &self->base;
}

static void retune(wf_encoding *base) {
    const wf_keys *keys = &((encoding *)base)->reading.pointer_keys;
    keys->net.backend->exponentiate(keys->powers, keys->keys);
}

static void follow(wf_decoder *base, const wf_rollouts *rollouts, int32_t step) {
    decoder *self = (decoder *)base;
    if (step == 0) {
        self->time = 0;
        wf_speller_begin(&self->speller, rollouts->count);
        wf_pointer_follow(&self->speller.glimpse, rollouts);
        wf_pointer_follow(&self->speller.pointer, rollouts);
    }
    /* The last stop and the way home leave no choice. */
    if (step + 2 < rollouts->instances->nodes)
        wf_speller_step(&self->speller, ++self->time, &rollouts->walkers->current,
                        sizeof(wf_walker) / sizeof(int32_t));
}

static wf_matrix scores_of(const wf_rollouts *rollouts) {
    return wf_matrix_of(rollouts->scores, rollouts->count, wf_padded(rollouts->instances->nodes));
}

static void score(wf_decoder *base, const wf_rollouts *rollouts) {
    decoder *self = (decoder *)base;
    wf_speller_score(&self->speller, self->time, scores_of(rollouts));
}

static void score_backward(wf_decoder *base, const wf_rollouts *rollouts) {
    decoder *self = (decoder *)base;
    wf_speller_score_backward(&self->speller, self->time, scores_of(rollouts), false);
}

static void unwind(wf_decoder *base) {
    decoder *self = (decoder *)base;
    if (base->encoding->learning != WF_LEARN_ALL)
        return;
    for (int32_t time = self->time; time >= 0; time--)
        wf_lstm_step_backward(&self->speller.lstm, time);
    wf_speller_learn(&self->speller, self->time + 1);
}

static void decoder_backward(wf_decoder *base) {
    decoder *self = (decoder *)base;
    if (base->encoding->learning == WF_LEARN_ALL) {
        wf_speller_finish(&self->speller);
        return;
    }
    const wf_backend *backend = base->encoding->policy.net.backend;
    wf_matrix d_keys = self->speller.pointer.backward.keys;
    backend->copy(base->d_tunable.values, d_keys.values, wf_cells(d_keys) * sizeof(wf_real));
    backend->clear(d_keys.values, wf_cells(d_keys) * sizeof(wf_real));
}

static void encoder_backward(wf_encoding *base) {
    wf_reader_backward(&((encoding *)base)->reading.reader);
}

wf_policy wf_actor_policy(const wf_recurrent_network *network, wf_net net) {
    static const wf_policy_kind KIND = {.encode = encode,
                                        .create_decoder = create_decoder,
                                        .retune = retune,
                                        .follow = follow,
                                        .unwind = unwind,
                                        .score = score,
                                        .score_backward = score_backward,
                                        .decoder_backward = decoder_backward,
                                        .encoder_backward = encoder_backward};
    return (wf_policy){&KIND, network, net,
                       network->shape.recurrent == WF_ACTOR ? ACTOR_CLIP : WIDE_CLIP};
}
