/* What a network is for, and how it is built. */
#ifndef WF_POLICY_SHAPE_H
#define WF_POLICY_SHAPE_H

#include "wayfare.h"

enum { WF_MOST_LAYERS = 32 };

/* The first is the attention policy, and the others read their points with an LSTM. */
typedef enum {
    WF_NOT_RECURRENT,
    WF_SEQ2SEQ,
    WF_SEQ2SEQ_ATTENTION,
    WF_POINTER, /* these three are those of Vinyals et al. 2015 */
    WF_ACTOR    /* of Bello et al. 2017 */
} wf_recurrent_kind;

typedef struct {
    bool vehicles, published;
    int32_t width, heads, layers, hidden;
    int32_t decoder_hidden; /* of a feed-forward layer after the glimpse; 0 means none */
    wf_recurrent_kind recurrent;
    bool shortcut; /* the actor's state joins its glimpse */
    wf_task task;
    int32_t stops; /* the only size that a network with fixed outputs takes; else 0 */
} wf_shape;

static inline bool wf_has_fixed_outputs(wf_shape shape) {
    return shape.recurrent == WF_SEQ2SEQ || shape.recurrent == WF_SEQ2SEQ_ATTENTION;
}

/* Whether it can score a rollout's choices, as the searches other than the beam need. */
static inline bool wf_is_policy(wf_shape shape) {
    return shape.task == WF_TASK_ROUTES && !wf_has_fixed_outputs(shape);
}

/* Whether it spells out whole answers, and can be taught those. */
static inline bool wf_is_speller(wf_shape shape) {
    return shape.recurrent != WF_NOT_RECURRENT && shape.recurrent != WF_ACTOR;
}

/* As settings name them. Both lists end with NULL. */
extern const char *const WF_PROBLEM_NAMES[], *const WF_VARIANT_NAMES[];

static inline int32_t wf_problem_number(wf_shape shape) {
    return shape.task == WF_TASK_ROUTES ? shape.vehicles : 1 + (int32_t)shape.task;
}

static inline int32_t wf_variant_number(wf_shape shape) {
    return shape.recurrent == WF_NOT_RECURRENT ? shape.published : 1 + (int32_t)shape.recurrent;
}

wf_status wf_check_shape(wf_shape shape, wf_error *error);

/* Refuses, with the reason, a number of stops that the network cannot take. */
wf_status wf_check_stops(wf_shape shape, int32_t stops, wf_error *error);

#endif
