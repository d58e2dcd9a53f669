#include "nn/pointer.h"

#include <math.h>
#include <stdio.h>

/* Where the tanh is straight, a query adds the same to every score, and so cannot learn. */
#define KEY_GAIN 6

wf_pointer_layer wf_add_pointer(wf_layout_of_weights *layout, const char *name, int32_t width) {
    snprintf(layout->prefix, sizeof layout->prefix, "%s", name);
    wf_start wide = {.spread = KEY_GAIN / sqrt(width)};
    wf_pointer_layer layer = {.keys.weight =
                                  wf_add_tensor(layout, "keys", ".weight", width, width, wide)};
    layer.query.weight = wf_add_tensor(layout, "query", ".weight", width, width, wide);
    layer.weights =
        wf_add_tensor(layout, "weights", "", 1, width, (wf_start){.spread = 1 / sqrt(width)});
    return layer;
}

wf_keys wf_take_keys(wf_workspace *workspace, wf_net net, wf_pointer_layer layer, wf_matrix states,
                     int32_t classes) {
    wf_keys keys = {.net = net, .layer = layer, .classes = classes, .states = states};
    keys.keys = wf_take_matrix(workspace, states.rows, states.columns);
    keys.powers = wf_take_matrix(workspace, states.rows, states.columns);
    if (!workspace->host.failed) {
        wf_linear_forward(net, layer.keys, keys.keys, states, (wf_finish){0});
        net.backend->exponentiate(keys.powers, keys.keys);
    }
    return keys;
}

wf_pointer wf_take_pointer(wf_workspace *workspace, const wf_keys *keys, int32_t rows, bool learns,
                           wf_matrix d_states) {
    wf_pointer pointer = {.keys = keys};
    int32_t width = keys->states.columns;
    pointer.forward =
        (wf_pointing){.classes = keys->classes,
                      .keys = keys->powers,
                      .states = keys->states,
                      .weights = wf_weights_at(keys->net.weights, keys->layer.weights).values,
                      .scale = 1};
    pointer.forward.queries = wf_take_matrix(workspace, rows, width);
    pointer.forward.scores = wf_take_padded(workspace, rows, keys->classes);
    if (!learns)
        return pointer;
    pointer.backward =
        (wf_pointing){.states = d_states,
                      .weights = wf_weights_at(keys->net.gradient, keys->layer.weights).values};
    pointer.backward.keys = wf_take_zeros(workspace, keys->states.rows, width);
    pointer.backward.queries = wf_take_matrix(workspace, rows, width);
    pointer.backward.scores = wf_take_padded(workspace, rows, keys->classes);
    return pointer;
}

void wf_pointer_follow(wf_pointer *pointer, const wf_rollouts *rollouts) {
    pointer->forward.walkers = rollouts->walkers;
    pointer->forward.open = rollouts->open;
    pointer->forward.scores.row_step = wf_padded(rollouts->instances->nodes);
}

void wf_point(wf_pointer *pointer, wf_matrix scores, wf_matrix in) {
    const wf_keys *keys = pointer->keys;
    pointer->forward.queries.rows = pointer->backward.queries.rows = in.rows;
    pointer->forward.group = in.rows / (keys->states.rows / keys->classes);
    wf_pointing pointing = pointer->forward;
    pointing.scores = scores;
    wf_linear_forward(keys->net, keys->layer.query, pointing.queries, in, (wf_finish){0});
    keys->net.backend->match(&pointing);
}

void wf_point_backward(wf_pointer *pointer, wf_matrix d_in, wf_matrix in, wf_matrix d_scores) {
    const wf_keys *keys = pointer->keys;
    wf_pointing gradient = pointer->backward;
    gradient.scores = d_scores;
    keys->net.backend->match_backward(&gradient, &pointer->forward);
    wf_linear_backward(keys->net, keys->layer.query, d_in, in, gradient.queries,
                       (wf_finish){.addend = d_in.values});
}

void wf_glimpse(wf_pointer *pointer, wf_matrix out, wf_matrix in) {
    wf_point(pointer, pointer->forward.scores, in);
    pointer->keys->net.backend->average(out, &pointer->forward);
}

void wf_glimpse_backward(wf_pointer *pointer, wf_matrix d_in, wf_matrix in, wf_matrix d_out) {
    pointer->keys->net.backend->average_backward(&pointer->backward, &pointer->forward, d_out);
    wf_point_backward(pointer, d_in, in, pointer->backward.scores);
}

void wf_keys_backward(const wf_pointer *pointer) {
    const wf_keys *keys = pointer->keys;
    wf_matrix d_states = pointer->backward.states, d_keys = pointer->backward.keys;
    wf_linear_backward(keys->net, keys->layer.keys, d_states, keys->states, d_keys,
                       (wf_finish){.addend = d_states.values});
    keys->net.backend->clear(d_keys.values, wf_cells(d_keys) * sizeof(wf_real));
}
