/* The attention policy of POMO (Kwon et al. 2020), as published or with distance terms. */
#ifndef WF_POLICY_ATTENTION_H
#define WF_POLICY_ATTENTION_H

#include "policy/policy.h"
#include "policy/shape.h"

/* Each half of a layer is followed by its normalisation. */
typedef struct {
    wf_linear project, combine; /* the first gives queries, keys and values side by side */
    wf_parameter log_slopes;
    wf_feed_forward feed;
    wf_norm_layer norms[2];
} wf_encoder_layer;

typedef struct {
    wf_linear embedding;
    wf_encoder_layer layers[WF_MOST_LAYERS];
} wf_encoder_weights;

typedef struct {
    wf_linear current, context, keys, values;
    wf_linear output; /* from a glimpse to what the nodes' embeddings are matched with */
    wf_parameter log_slopes, pull;
    wf_feed_forward feed; /* on packed glimpses */
    wf_parameter latent_queries, latent_values;
} wf_decoder_weights;

typedef struct {
    wf_shape shape;
    wf_encoder_weights encoder;
    wf_decoder_weights decoder;
} wf_attention_network;

/* `prefix` goes before the tensors' names. */
wf_encoder_weights wf_add_encoder(wf_layout_of_weights *layout, const char *prefix, wf_shape shape);
wf_decoder_weights wf_add_decoder(wf_layout_of_weights *layout, const char *prefix, wf_shape shape,
                                  bool latents);

wf_policy wf_attention_policy(const wf_attention_network *network, wf_net net);

#endif
