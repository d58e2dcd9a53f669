/* Layers with weights of their own, each forward and backward. */
#ifndef WF_NN_LAYERS_H
#define WF_NN_LAYERS_H

#include "nn/backend.h"
#include "nn/weights.h"

/* A model's weights on a device, and where their gradient is summed while it learns. */
typedef struct {
    const wf_backend *backend;
    wf_real *weights, *gradient;
} wf_net;

typedef struct {
    wf_parameter weight, bias;
} wf_linear;

wf_linear wf_add_linear(wf_layout_of_weights *layout, const char *name, int32_t inputs,
                        int32_t outputs, bool biased);
void wf_linear_forward(wf_net net, wf_linear layer, wf_matrix out, wf_matrix in, wf_finish finish);

/* `d_in` may be absent, and `finish` applies to it. */
void wf_linear_backward(wf_net net, wf_linear layer, wf_matrix d_in, wf_matrix in, wf_matrix d_out,
                        wf_finish finish);

/* Two linear layers with a rectifier between them. */
typedef struct {
    wf_linear expand, contract;
} wf_feed_forward;

wf_feed_forward wf_add_feed_forward(wf_layout_of_weights *layout, int32_t width, int32_t hidden);

/* `addend` may be NULL. */
void wf_feed_forward_forward(wf_net net, wf_feed_forward layer, wf_matrix out, wf_matrix hidden,
                             wf_matrix in, const wf_real *addend);
void wf_feed_forward_backward(wf_net net, wf_feed_forward layer, wf_matrix d_in, wf_matrix d_hidden,
                              wf_matrix hidden, wf_matrix in, wf_matrix d_out,
                              const wf_real *addend);

typedef struct {
    wf_parameter scale, shift;
} wf_norm_layer;

wf_norm_layer wf_add_norm(wf_layout_of_weights *layout, const char *name, int32_t width);

static inline wf_norm wf_norm_at(wf_real *block, wf_norm_layer layer, int32_t nodes) {
    return (wf_norm){nodes, block + layer.scale.offset, block + layer.shift.offset};
}

#endif
