/* All that searches and losses know of a network. */
#ifndef WF_POLICY_POLICY_H
#define WF_POLICY_POLICY_H

#include "nn/layers.h"
#include "nn/workspace.h"

/* COMPASS's latents (Chalumeau et al. 2023) have this many numbers, from about -1 to 1. */
enum { WF_LATENT = 16 };

/* How far back gradients go. */
typedef enum {
    WF_LEARN_NOTHING,
    WF_LEARN_TUNABLE, /* to an encoding's `tunable` */
    WF_LEARN_DECODER,
    WF_LEARN_ALL
} wf_learning;

typedef struct wf_policy_kind wf_policy_kind;

typedef struct {
    const wf_policy_kind *kind;
    const void *network; /* the kind's own */
    wf_net net;
    wf_real clip;
} wf_policy;

/* A kind's own types begin with these two. Threads may share an encoding unless it learns weights;
 * each has a decoder of its own. */
typedef struct {
    wf_policy policy;
    const wf_instances *instances;
    wf_learning learning;
    wf_matrix tunable; /* a private copy of what the scores depend on last, for EAS */
} wf_encoding;

typedef struct {
    wf_encoding *encoding;
    wf_matrix d_tunable;
} wf_decoder;

/* The first two return NULL where the workspace fails. */
struct wf_policy_kind {
    wf_encoding *(*encode)(const wf_policy *policy, const wf_instances *instances,
                           wf_learning learning, wf_workspace *workspace);
    wf_decoder *(*create_decoder)(wf_encoding *encoding, int32_t most_rollouts,
                                  wf_workspace *workspace);
    /* Takes a change of `tunable` into account. */
    void (*retune)(wf_encoding *encoding);
    /* For a policy that has latents. */
    void (*condition)(wf_decoder *decoder, const wf_real *latents);
    /* On one instance and with `batch_rollouts`, makes `condition` take this many latents in place
     * of one, each for an equal share of the rollouts. It takes room from the workspace. */
    void (*widen)(wf_decoder *decoder, int32_t latents, wf_workspace *workspace);

    /* For a policy that carries a state from step to step, and else NULL. The first comes at every
     * step, from 0, and the second at the end of a replay. */
    void (*follow)(wf_decoder *decoder, const wf_rollouts *rollouts, int32_t step);
    void (*unwind)(wf_decoder *decoder);

    /* Scores the choices of each rollout's next step, or takes in those scores' gradients. */
    void (*score)(wf_decoder *decoder, const wf_rollouts *rollouts);
    void (*score_backward)(wf_decoder *decoder, const wf_rollouts *rollouts);
    /* Hands on what was taken in since the last call, which must share one latent. */
    void (*decoder_backward)(wf_decoder *decoder);
    /* Once, at the end, where all is learned. */
    void (*encoder_backward)(wf_encoding *encoding);
};

#endif
