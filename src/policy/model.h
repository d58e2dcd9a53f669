/* A policy's weights, with the parts and settings that its searches use. */
#ifndef WF_POLICY_MODEL_H
#define WF_POLICY_MODEL_H

#include "policy/attention.h"
#include "policy/critic.h"
#include "policy/speller.h"
#include "wayfare.h"

enum { WF_SEARCHES = WF_SEARCH_BEAM + 1 };

static inline bool wf_samples(wf_search_kind search) {
    return search != WF_SEARCH_AUTO && search != WF_SEARCH_GREEDY && search != WF_SEARCH_SGBS &&
           search != WF_SEARCH_BEAM;
}

/* What COMPASS has a copy of, trained with latents. */
typedef enum { WF_COMPASS_NONE, WF_COMPASS_DECODER, WF_COMPASS_WHOLE } wf_compass_part;

/* The bits of a tensor's `part`. */
enum {
    WF_PART_ENCODER = 1,
    WF_PART_DECODER = 2,
    WF_PART_MEMENTO = 4,
    WF_PART_COMPASS = 8,
    WF_PART_CRITIC = 16,
};

typedef struct {
    wf_shape shape;
    bool memento, critic;
    wf_compass_part compass;
    double temperatures[WF_SEARCHES][2]; /* at 100 and at 200 stops; 0 means 1 */
} wf_model_settings;

struct wf_model {
    wf_model_settings settings;
    wf_layout_of_weights layout;
    wf_attention_network plain, with_latents;
    wf_recurrent_network recurrent; /* in place of those two */
    wf_critic_weights critic;
    wf_parameter memory;
    wf_real *weights;
};

/* The weights are zeros. */
wf_status wf_model_create(const wf_model_settings *settings, wf_model **out, wf_error *error);

/* Takes what it can from `source`, which has the same shape or is NULL, and draws the rest. COMPASS
 * begins as a copy of the plain network, and MEMENTO with no corrections. */
void wf_model_start(wf_model *model, const wf_model *source, uint64_t seed);

/* On the CPU, with `gradient` laid out as the weights are, or NULL. */
wf_policy wf_model_policy(const wf_model *model, bool latents, wf_real *gradient);

/* The weights where the workspace's back end can read them; NULL where it fails. */
wf_net wf_take_net(wf_workspace *workspace, const wf_model *model);

static inline wf_memory_network *wf_memory_network_in(const wf_model *model, wf_real *block) {
    return (wf_memory_network *)wf_weights_at(block, model->memory).values;
}

double wf_model_temperature(const wf_model *model, wf_search_kind search, int32_t stops);

#endif
