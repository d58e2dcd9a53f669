/* The attention policy's encoder: an embedding for each node. */
#ifndef WF_POLICY_ENCODER_H
#define WF_POLICY_ENCODER_H

#include "policy/features.h"

/* What a layer computes on the way. The last two are the sum after each half, and its normal form.
 */
typedef struct {
    wf_matrix projected, attended, hidden;
    wf_real *log_totals;
    wf_matrix sums[2], normal[2];
} wf_layer_trail;

typedef struct {
    const wf_attention_network *network;
    wf_net net;
    const wf_instances *instances;
    wf_features features;
    wf_real *scratch; /* for attention */
    wf_matrix embedded;
    wf_layer_trail trails[WF_MOST_LAYERS]; /* all the same memory, unless the encoder learns */
    wf_matrix out;
    wf_matrix d_out; /* zeroed, for the decoder to add to */
    wf_layer_trail d_trail;
} wf_encoder;

/* Set the first three fields. Fails where the workspace does. */
bool wf_encoder_forward(wf_encoder *encoder, bool learning, wf_workspace *workspace);
void wf_encoder_backward(wf_encoder *encoder);

/* Does nothing in the published network. */
void wf_turn(const wf_encoder *encoder, wf_matrix values, wf_real direction);

/* Heads begin with slopes from 2 down to 0.1; the published network has none. */
wf_parameter wf_add_slopes(wf_layout_of_weights *layout, wf_shape shape);

#endif
