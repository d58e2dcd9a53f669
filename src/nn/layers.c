#include "nn/layers.h"

#include <math.h>

wf_linear wf_add_linear(wf_layout_of_weights *layout, const char *name, int32_t inputs,
                        int32_t outputs, bool biased) {
    wf_start start = {.spread = 1 / sqrt(inputs)};
    wf_linear layer = {.weight = wf_add_tensor(layout, name, ".weight", inputs, outputs, start)};
    if (biased)
        layer.bias = wf_add_tensor(layout, name, ".bias", 1, outputs, start);
    return layer;
}

void wf_linear_forward(wf_net net, wf_linear layer, wf_matrix out, wf_matrix in, wf_finish finish) {
    finish.bias = wf_weights_at(net.weights, layer.bias).values;
    net.backend->multiply(out, 1, in, wf_weights_at(net.weights, layer.weight), finish);
}

void wf_linear_backward(wf_net net, wf_linear layer, wf_matrix d_in, wf_matrix in, wf_matrix d_out,
                        wf_finish finish) {
    wf_matrix d_weight = wf_weights_at(net.gradient, layer.weight);
    if (d_weight.values)
        net.backend->multiply(d_weight, 1, wf_transposed(in), d_out,
                              (wf_finish){.addend = d_weight.values});
    if (d_weight.values && layer.bias.rows)
        net.backend->add_rows(net.gradient + layer.bias.offset, d_out);
    if (d_in.values)
        net.backend->multiply(d_in, 1, d_out,
                              wf_transposed(wf_weights_at(net.weights, layer.weight)), finish);
}

wf_feed_forward wf_add_feed_forward(wf_layout_of_weights *layout, int32_t width, int32_t hidden) {
    wf_linear expand = wf_add_linear(layout, "expand", width, hidden, true);
    return (wf_feed_forward){expand, wf_add_linear(layout, "contract", hidden, width, true)};
}

void wf_feed_forward_forward(wf_net net, wf_feed_forward layer, wf_matrix out, wf_matrix hidden,
                             wf_matrix in, const wf_real *addend) {
    wf_linear_forward(net, layer.expand, hidden, in, (wf_finish){.rectify = true});
    wf_linear_forward(net, layer.contract, out, hidden, (wf_finish){.addend = addend});
}

void wf_feed_forward_backward(wf_net net, wf_feed_forward layer, wf_matrix d_in, wf_matrix d_hidden,
                              wf_matrix hidden, wf_matrix in, wf_matrix d_out,
                              const wf_real *addend) {
    wf_linear_backward(net, layer.contract, d_hidden, hidden, d_out,
                       (wf_finish){.gate = hidden.values});
    wf_linear_backward(net, layer.expand, d_in, in, d_hidden, (wf_finish){.addend = addend});
}

wf_norm_layer wf_add_norm(wf_layout_of_weights *layout, const char *name, int32_t width) {
    wf_parameter scale = wf_add_tensor(layout, name, ".scale", 1, width, (wf_start){.centre = 1});
    return (wf_norm_layer){scale, wf_add_tensor(layout, name, ".shift", 1, width, (wf_start){0})};
}
