/* Each half of a layer adds its branch to what is carried, and normalises the sum. The published
 * network carries the normal form, taken across the nodes. The other carries the sum itself, which
 * trains faster, and normalises each node by itself. */
#include "policy/encoder.h"

#include <math.h>
#include <stdio.h>

wf_parameter wf_add_slopes(wf_layout_of_weights *layout, wf_shape shape) {
    wf_start start = {.centre = log(2), .drift = log(0.1 / 2)};
    return shape.published ? (wf_parameter){0}
                           : wf_add_tensor(layout, "log_slopes", "", 1, shape.heads, start);
}

wf_encoder_weights wf_add_encoder(wf_layout_of_weights *layout, const char *prefix,
                                  wf_shape shape) {
    snprintf(layout->prefix, sizeof layout->prefix, "%sencoder.", prefix);
    wf_encoder_weights encoder = {
        .embedding =
            wf_add_linear(layout, "embedding", wf_node_feature_count(shape), shape.width, false)};
    for (int32_t i = 0; i < shape.layers; i++) {
        wf_encoder_layer *layer = &encoder.layers[i];
        snprintf(layout->prefix, sizeof layout->prefix, "%sencoder.%d.", prefix, i);
        layer->project = wf_add_linear(layout, "project", shape.width, 3 * shape.width, false);
        layer->log_slopes = wf_add_slopes(layout, shape);
        layer->combine = wf_add_linear(layout, "combine", shape.width, shape.width, true);
        layer->norms[0] = wf_add_norm(layout, "first_norm", shape.width);
        layer->feed = wf_add_feed_forward(layout, shape.width, shape.hidden);
        layer->norms[1] = wf_add_norm(layout, "second_norm", shape.width);
    }
    return encoder;
}

void wf_turn(const wf_encoder *encoder, wf_matrix values, wf_real direction) {
    if (encoder->features.turns.values)
        encoder->net.backend->rotate(values, encoder->features.turns, direction);
}

static wf_layer_trail take_trail(const wf_encoder *encoder, wf_workspace *workspace) {
    wf_shape shape = encoder->network->shape;
    int32_t rows = encoder->features.nodes.rows;
    wf_layer_trail trail = {.projected = wf_take_matrix(workspace, rows, 3 * shape.width)};
    trail.attended = wf_take_matrix(workspace, rows, shape.width);
    trail.hidden = wf_take_matrix(workspace, rows, shape.hidden);
    trail.log_totals = WF_TAKE(workspace, wf_real, rows * shape.heads);
    for (int half = 0; half < 2; half++) {
        trail.sums[half] = wf_take_matrix(workspace, rows, shape.width);
        trail.normal[half] = wf_take_matrix(workspace, rows, shape.width);
    }
    return trail;
}

static wf_attention attention_in(const wf_encoder *encoder, wf_matrix projected, wf_real *block,
                                 const wf_encoder_layer *layer) {
    return (wf_attention){.instances = encoder->instances->count,
                          .heads = encoder->network->shape.heads,
                          .queries = wf_stripe(projected, 0, 3),
                          .keys = wf_stripe(projected, 1, 3),
                          .values = wf_stripe(projected, 2, 3),
                          .distances = encoder->features.distances,
                          .log_slopes = wf_weights_at(block, layer->log_slopes).values};
}

static wf_norm norm_in(const wf_encoder *encoder, wf_real *block, wf_norm_layer layer) {
    return wf_norm_at(block, layer,
                      encoder->network->shape.published ? encoder->instances->nodes : 0);
}

static wf_matrix input_of(const wf_encoder *encoder, int32_t layer) {
    return layer ? encoder->trails[layer - 1].normal[1] : encoder->embedded;
}

static void layer_forward(wf_encoder *encoder, int32_t number) {
    wf_net net = encoder->net;
    const wf_encoder_layer *layer = &encoder->network->encoder.layers[number];
    const wf_layer_trail *trail = &encoder->trails[number];
    bool published = encoder->network->shape.published;
    wf_matrix in = input_of(encoder, number);
    wf_matrix carried = published || number == 0 ? in : trail[-1].sums[1];

    wf_linear_forward(net, layer->project, trail->projected, in, (wf_finish){0});
    wf_turn(encoder, trail->projected, 1);
    wf_attention attention = attention_in(encoder, trail->projected, net.weights, layer);
    net.backend->attend(trail->attended, trail->log_totals, &attention, encoder->scratch);
    wf_turn(encoder, trail->attended, -1);
    wf_linear_forward(net, layer->combine, trail->sums[0], trail->attended,
                      (wf_finish){.addend = carried.values});
    net.backend->normalise(trail->normal[0], norm_in(encoder, net.weights, layer->norms[0]),
                           trail->sums[0]);

    carried = published ? trail->normal[0] : trail->sums[0];
    wf_feed_forward_forward(net, layer->feed, trail->sums[1], trail->hidden, trail->normal[0],
                            carried.values);
    net.backend->normalise(trail->normal[1], norm_in(encoder, net.weights, layer->norms[1]),
                           trail->sums[1]);
}

bool wf_encoder_forward(wf_encoder *encoder, bool learning, wf_workspace *workspace) {
    wf_shape shape = encoder->network->shape;
    int32_t nodes = encoder->instances->nodes, rows = encoder->instances->count * nodes;
    encoder->features = wf_take_features(workspace, shape, encoder->instances);
    encoder->scratch =
        WF_TAKE(workspace, wf_real, wf_attention_scratch(nodes, shape.width / shape.heads));
    encoder->embedded = wf_take_matrix(workspace, rows, shape.width);
    for (int32_t i = 0; i < shape.layers; i++)
        encoder->trails[i] =
            learning || i == 0 ? take_trail(encoder, workspace) : encoder->trails[0];
    if (learning) {
        encoder->d_trail = take_trail(encoder, workspace);
        encoder->d_out = encoder->d_trail.normal[1];
    }
    if (workspace->host.failed)
        return false;
    if (learning)
        encoder->net.backend->clear(encoder->d_out.values,
                                    wf_cells(encoder->d_out) * sizeof(wf_real));
    wf_linear_forward(encoder->net, encoder->network->encoder.embedding, encoder->embedded,
                      encoder->features.nodes, (wf_finish){0});
    for (int32_t i = 0; i < shape.layers; i++)
        layer_forward(encoder, i);
    encoder->out = input_of(encoder, shape.layers);
    return true;
}

/* `d_out` holds the gradient of the layer's normal form, and then of the one before. `d_sum` does
 * the same for the sums, where those are carried. */
static void layer_backward(wf_encoder *encoder, int32_t number) {
    wf_net net = encoder->net;
    const wf_encoder_layer *layer = &encoder->network->encoder.layers[number];
    const wf_layer_trail *trail = &encoder->trails[number], *d = &encoder->d_trail;
    wf_matrix d_normal = encoder->d_out, d_sum = d->sums[0];
    bool published = encoder->network->shape.published;
    bool last = number == encoder->network->shape.layers - 1;
    const wf_real *past_norm = published ? NULL : d_sum.values;
    const wf_real *past_branch = published ? d_sum.values : NULL;

    net.backend->normalise_backward(d_sum, norm_in(encoder, net.gradient, layer->norms[1]),
                                    norm_in(encoder, net.weights, layer->norms[1]), trail->sums[1],
                                    d_normal, last ? NULL : past_norm);
    wf_feed_forward_backward(net, layer->feed, d_normal, d->hidden, trail->hidden, trail->normal[0],
                             d_sum, past_branch);

    net.backend->normalise_backward(d_sum, norm_in(encoder, net.gradient, layer->norms[0]),
                                    norm_in(encoder, net.weights, layer->norms[0]), trail->sums[0],
                                    d_normal, past_norm);
    wf_linear_backward(net, layer->combine, d->attended, trail->attended, d_sum, (wf_finish){0});
    wf_turn(encoder, d->attended, 1);
    wf_attention attention = attention_in(encoder, trail->projected, net.weights, layer);
    wf_attention d_attention = attention_in(encoder, d->projected, net.gradient, layer);
    net.backend->attend_backward(&d_attention, &attention, trail->log_totals, d->attended,
                                 encoder->scratch);
    wf_turn(encoder, d->projected, -1);
    wf_linear_backward(net, layer->project, d_normal, input_of(encoder, number), d->projected,
                       (wf_finish){.addend = number == 0 ? d_sum.values : past_branch});
}

void wf_encoder_backward(wf_encoder *encoder) {
    for (int32_t i = encoder->network->shape.layers - 1; i >= 0; i--)
        layer_backward(encoder, i);
    wf_linear_backward(encoder->net, encoder->network->encoder.embedding, (wf_matrix){0},
                       encoder->features.nodes, encoder->d_out, (wf_finish){0});
}
