#include "policy/speller.h"

#include <stdio.h>

static bool glimpses(wf_shape shape) {
    return shape.recurrent == WF_SEQ2SEQ_ATTENTION || shape.recurrent == WF_ACTOR;
}

/* With attention, the last glimpse comes before the features in a step's input. */
static int32_t fed_width(wf_shape shape) {
    return shape.recurrent == WF_SEQ2SEQ_ATTENTION ? shape.width : 0;
}

wf_recurrent_network wf_add_recurrent(wf_layout_of_weights *layout, wf_shape shape, int32_t encoder,
                                      int32_t decoder) {
    wf_recurrent_network network = {.shape = shape};
    int32_t width = shape.width;
    layout->part = encoder;
    network.reader = wf_add_reader(layout, "encoder.", width);
    layout->part = decoder;
    snprintf(layout->prefix, sizeof layout->prefix, "decoder.");
    network.lstm = wf_add_lstm(layout, fed_width(shape) + WF_POINT_FEATURES, width);
    if (wf_has_fixed_outputs(shape))
        network.output = wf_add_linear(layout, "output", width, shape.stops + 1, true);
    if (fed_width(shape))
        network.glimpse_output =
            wf_add_linear(layout, "glimpse_output", width, shape.stops + 1, false);
    if (glimpses(shape))
        network.glimpse = wf_add_pointer(layout, "glimpse.", width);
    if (!wf_has_fixed_outputs(shape))
        network.pointer = wf_add_pointer(layout, "pointer.", width);
    return network;
}

bool wf_read_instances(wf_reading *reading, const wf_recurrent_network *network, wf_net net,
                       const wf_instances *instances, wf_learning learning,
                       wf_workspace *workspace) {
    *reading = (wf_reading){.network = network, .learning = learning};
    const wf_reader *reader = &reading->reader;
    if (!wf_reader_forward(&reading->reader, net, network->reader, instances,
                           learning == WF_LEARN_ALL, workspace))
        return false;
    if (glimpses(network->shape))
        reading->glimpse_keys =
            wf_take_keys(workspace, net, network->glimpse, reader->states, reader->classes);
    if (!wf_has_fixed_outputs(network->shape))
        reading->pointer_keys =
            wf_take_keys(workspace, net, network->pointer, reader->states, reader->classes);
    return !workspace->host.failed;
}

wf_speller wf_take_speller(wf_workspace *workspace, const wf_reading *reading, int32_t most_rows,
                           int32_t most_steps) {
    const wf_reader *reader = &reading->reader;
    wf_shape shape = reading->network->shape;
    bool learns = reading->learning == WF_LEARN_ALL;
    wf_speller speller = {.reading = reading};
    speller.lstm = wf_take_lstm(workspace, reader->lstm.net, reading->network->lstm, most_rows,
                                learns ? most_steps : 1, learns);
    if (glimpses(shape)) {
        speller.glimpse =
            wf_take_pointer(workspace, &reading->glimpse_keys, most_rows, learns, reader->d_states);
        speller.glimpses = wf_take_matrix(workspace, most_rows, shape.width);
    }
    if (glimpses(shape) && learns)
        speller.d_glimpses = wf_take_matrix(workspace, most_rows, shape.width);
    if (!wf_has_fixed_outputs(shape))
        speller.pointer = wf_take_pointer(workspace, &reading->pointer_keys, most_rows,
                                          reading->learning != WF_LEARN_NOTHING, reader->d_states);
    return speller;
}

static const wf_recurrent_network *network_of(const wf_speller *speller) {
    return speller->reading->network;
}

/* For rows that read their instance's part of a source, which has `outer` rows for each. */
static wf_picks by_instance(const wf_speller *speller, int32_t outer) {
    return (wf_picks){.group = speller->lstm.rows / speller->reading->reader.lstm.rows,
                      .outer = outer};
}

static wf_matrix fed_at(const wf_speller *speller, int32_t time) {
    return wf_columns(wf_at_time(&speller->lstm, speller->lstm.inputs, time), 0,
                      fed_width(network_of(speller)->shape));
}

static wf_matrix hidden_after(const wf_speller *speller, int32_t time) {
    return wf_at_time(&speller->lstm, speller->lstm.hidden, time + 1);
}

static void step_on(wf_speller *speller, int32_t time, wf_matrix features, wf_picks picks) {
    const wf_lstm *lstm = &speller->lstm;
    wf_matrix inputs = wf_at_time(lstm, lstm->inputs, time);
    lstm->net.backend->gather(
        wf_columns(inputs, inputs.columns - WF_POINT_FEATURES, WF_POINT_FEATURES), features, picks);
    wf_lstm_step(lstm, time);
    if (fed_width(network_of(speller)->shape))
        wf_glimpse(&speller->glimpse, fed_at(speller, time + 1), hidden_after(speller, time));
}

void wf_speller_begin(wf_speller *speller, int32_t rows) {
    const wf_reader *reader = &speller->reading->reader;
    wf_lstm *lstm = &speller->lstm;
    const wf_backend *backend = lstm->net.backend;
    lstm->rows = lstm->stride = speller->glimpses.rows = speller->d_glimpses.rows = rows;
    backend->gather(wf_at_time(lstm, lstm->hidden, 0),
                    wf_after_reading(reader, reader->lstm.hidden), by_instance(speller, 1));
    backend->gather(wf_at_time(lstm, lstm->cells, 0), wf_after_reading(reader, reader->lstm.cells),
                    by_instance(speller, 1));
    backend->clear(lstm->inputs.values,
                   wf_cells(wf_at_time(lstm, lstm->inputs, 0)) * sizeof(wf_real));
    if (lstm->d_hidden.values)
        wf_lstm_clear_gradients(lstm);
    step_on(speller, 0, reader->features, by_instance(speller, reader->classes));
}

void wf_speller_step(wf_speller *speller, int32_t time, const int32_t *nodes, int32_t node_step) {
    const wf_reader *reader = &speller->reading->reader;
    wf_picks picks = by_instance(speller, reader->classes);
    picks.items = nodes;
    picks.item_step = node_step;
    picks.inner = 1;
    step_on(speller, time, wf_rows(reader->features, 1, reader->features.rows - 1), picks);
}

void wf_speller_inherit(wf_speller *speller, int32_t time, const int32_t *parents) {
    const wf_lstm *lstm = &speller->lstm;
    const wf_matrix carried[] = {lstm->inputs, lstm->cells, lstm->hidden};
    for (int i = 0; i < 3; i++)
        lstm->net.backend->gather(wf_at_time(lstm, carried[i], time + 1),
                                  wf_at_time(lstm, carried[i], time),
                                  (wf_picks){parents, .item_step = 1, .group = 1, .inner = 1});
}

/* As published, the actor's pointer sees where it stands only through the glimpse, which makes it
 * much slower to learn. */
static void add_shortcut(const wf_speller *speller, wf_matrix sum, wf_matrix addend) {
    if (network_of(speller)->shape.shortcut)
        speller->lstm.net.backend->blend(sum.values, 1, sum.values, 1, addend.values,
                                         wf_cells(sum));
}

void wf_speller_score(wf_speller *speller, int32_t time, wf_matrix scores) {
    const wf_recurrent_network *network = network_of(speller);
    wf_net net = speller->lstm.net;
    wf_matrix hidden = hidden_after(speller, time);
    switch (network->shape.recurrent) {
    case WF_ACTOR:
        wf_glimpse(&speller->glimpse, speller->glimpses, hidden);
        add_shortcut(speller, speller->glimpses, hidden);
        wf_point(&speller->pointer, scores, speller->glimpses);
        break;
    case WF_POINTER:
        wf_point(&speller->pointer, scores, hidden);
        break;
    default:
        wf_linear_forward(net, network->output, scores, hidden, (wf_finish){0});
        if (fed_width(network->shape))
            wf_linear_forward(net, network->glimpse_output, scores, fed_at(speller, time + 1),
                              (wf_finish){.addend = scores.values});
    }
}

/* The glimpse went to the output and to the next step. It is taken again, for its shares. */
static void attention_backward(wf_speller *speller, int32_t time, wf_matrix d_scores, bool last) {
    const wf_lstm *lstm = &speller->lstm;
    wf_matrix hidden = hidden_after(speller, time), d_glimpses = speller->d_glimpses;
    wf_matrix feed = wf_weights_at(lstm->net.weights, lstm->layer.input.weight);
    wf_glimpse(&speller->glimpse, speller->glimpses, hidden);
    wf_linear_backward(lstm->net, network_of(speller)->glimpse_output, d_glimpses,
                       speller->glimpses, d_scores, (wf_finish){0});
    if (!last)
        lstm->net.backend->multiply(d_glimpses, 1, wf_at_time(lstm, lstm->gates, time + 1),
                                    wf_transposed(wf_rows(feed, 0, hidden.columns)),
                                    (wf_finish){.addend = d_glimpses.values});
    wf_glimpse_backward(&speller->glimpse, wf_at_time(lstm, lstm->d_hidden, time + 1), hidden,
                        d_glimpses);
}

void wf_speller_score_backward(wf_speller *speller, int32_t time, wf_matrix d_scores, bool last) {
    const wf_recurrent_network *network = network_of(speller);
    const wf_lstm *lstm = &speller->lstm;
    wf_matrix hidden = hidden_after(speller, time), d_glimpses = speller->d_glimpses;
    if (speller->reading->learning == WF_LEARN_TUNABLE) {
        wf_point_backward(&speller->pointer, (wf_matrix){0}, hidden, d_scores);
        return;
    }
    wf_matrix d_hidden = wf_at_time(lstm, lstm->d_hidden, time + 1);
    switch (network->shape.recurrent) {
    case WF_ACTOR:
        lstm->net.backend->clear(d_glimpses.values, wf_cells(d_glimpses) * sizeof(wf_real));
        wf_point_backward(&speller->pointer, d_glimpses, speller->glimpses, d_scores);
        add_shortcut(speller, d_hidden, d_glimpses);
        wf_glimpse_backward(&speller->glimpse, d_hidden, hidden, d_glimpses);
        break;
    case WF_POINTER:
        wf_point_backward(&speller->pointer, d_hidden, hidden, d_scores);
        break;
    default:
        wf_linear_backward(lstm->net, network->output, d_hidden, hidden, d_scores,
                           (wf_finish){.addend = d_hidden.values});
        if (fed_width(network->shape))
            attention_backward(speller, time, d_scores, last);
    }
}

void wf_speller_learn(wf_speller *speller, int32_t steps) {
    const wf_reader *reader = &speller->reading->reader;
    const wf_lstm *lstm = &speller->lstm;
    const wf_backend *backend = lstm->net.backend;
    wf_lstm_learn(lstm, steps);
    backend->gather_backward(wf_after_reading(reader, reader->lstm.d_hidden),
                             wf_at_time(lstm, lstm->d_hidden, 0), by_instance(speller, 1));
    backend->gather_backward(reader->lstm.d_cells, wf_at_time(lstm, lstm->d_cells, 0),
                             by_instance(speller, 1));
}

void wf_speller_finish(wf_speller *speller) {
    if (speller->glimpse.keys)
        wf_keys_backward(&speller->glimpse);
    if (speller->pointer.keys)
        wf_keys_backward(&speller->pointer);
}
