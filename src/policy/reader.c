#include "policy/reader.h"

#include <stdio.h>

/* Gives a uniform coordinate a variance of 1. */
#define SPREAD ((wf_real)3.4641016151377544)

wf_reader_weights wf_add_reader(wf_layout_of_weights *layout, const char *name, int32_t width) {
    snprintf(layout->prefix, sizeof layout->prefix, "%s", name);
    wf_lstm_layer lstm = wf_add_lstm(layout, WF_POINT_FEATURES, width);
    return (wf_reader_weights){
        lstm, wf_add_tensor(layout, "first_state", "", 1, width, (wf_start){.spread = 0.5})};
}

static wf_matrix take_features(wf_workspace *workspace, const wf_instances *instances) {
    int32_t nodes = instances->nodes;
    wf_matrix features = wf_matrix_of(NULL, instances->count * (nodes + 1), WF_POINT_FEATURES);
    wf_real *points = WF_NEW(&workspace->host, wf_real, wf_cells(instances->points));
    features.values = WF_ZEROED(&workspace->host, wf_real, wf_cells(features));
    if (workspace->host.failed)
        return features;
    workspace->backend->copy(points, instances->points.values,
                             wf_cells(instances->points) * sizeof *points);
    for (int32_t row = 0; row < features.rows; row++) {
        wf_real *own = wf_row(features, row);
        own[2] = row % (nodes + 1) == 0;
        for (int axis = 0; own[2] == 0 && axis < 2; axis++)
            own[axis] = SPREAD * (*points++ - (wf_real)0.5);
    }
    features.values = wf_take_copy(workspace, features.values, wf_cells(features), sizeof(wf_real));
    return features;
}

/* The LSTM has its rows by time, and the states go by instance. */
static wf_picks by_instance(const wf_reader *reader) {
    return (wf_picks){.group = reader->classes, .inner = reader->lstm.rows, .outer = 1};
}

bool wf_reader_forward(wf_reader *reader, wf_net net, wf_reader_weights weights,
                       const wf_instances *instances, bool learns, wf_workspace *workspace) {
    int32_t count = instances->count, nodes = instances->nodes, width = weights.first_state.columns;
    *reader = (wf_reader){.first_state = weights.first_state, .classes = nodes + 1};
    const wf_lstm *lstm = &reader->lstm;
    reader->lstm = wf_take_lstm(workspace, net, weights.lstm, count, nodes, learns);
    reader->features = take_features(workspace, instances);
    reader->states = wf_take_matrix(workspace, count * reader->classes, width);
    if (learns)
        reader->d_states = wf_take_zeros(workspace, count * reader->classes, width);
    if (workspace->host.failed)
        return false;
    net.backend->gather(wf_rows(lstm->inputs, 0, nodes * count), wf_rows(reader->features, 1, 1),
                        (wf_picks){.group = count, .inner = reader->classes, .outer = 1});
    net.backend->gather(wf_at_time(lstm, lstm->hidden, 0),
                        wf_weights_at(net.weights, weights.first_state), (wf_picks){.group = 1});
    net.backend->clear(lstm->cells.values, (size_t)count * (size_t)width * sizeof(wf_real));
    for (int32_t time = 0; time < nodes; time++)
        wf_lstm_step(lstm, time);
    net.backend->gather(reader->states, lstm->hidden, by_instance(reader));
    if (learns)
        wf_lstm_clear_gradients(lstm);
    return true;
}

void wf_reader_backward(const wf_reader *reader) {
    const wf_lstm *lstm = &reader->lstm;
    lstm->net.backend->gather_backward(lstm->d_hidden, reader->d_states, by_instance(reader));
    for (int32_t time = reader->classes - 2; time >= 0; time--)
        wf_lstm_step_backward(lstm, time);
    wf_lstm_learn(lstm, reader->classes - 1);
    lstm->net.backend->add_rows(lstm->net.gradient + reader->first_state.offset,
                                wf_at_time(lstm, lstm->d_hidden, 0));
}
