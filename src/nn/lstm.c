#include "nn/lstm.h"

#include "base/sort.h"

enum { GATES = 4 };

wf_lstm_layer wf_add_lstm(wf_layout_of_weights *layout, int32_t inputs, int32_t width) {
    wf_linear input = wf_add_linear(layout, "input", inputs, GATES * width, true);
    return (wf_lstm_layer){input, wf_add_linear(layout, "recurrent", width, GATES * width, false)};
}

/* Rows a power of two apart would compete for the same few lines of the cache. */
static wf_matrix take_staggered(wf_workspace *workspace, int32_t rows, int32_t columns) {
    return wf_columns(wf_take_matrix(workspace, rows, columns + WF_PADDING), 0, columns);
}

wf_lstm wf_take_lstm(wf_workspace *workspace, wf_net net, wf_lstm_layer layer, int32_t rows,
                     int32_t kept_steps, bool learns) {
    wf_lstm lstm = {
        .net = net, .layer = layer, .rows = rows, .stride = rows, .times = kept_steps + 1};
    int32_t all = lstm.times * rows, width = layer.recurrent.weight.rows;
    lstm.inputs = wf_take_zeros(workspace, all, layer.input.weight.rows);
    lstm.gates = take_staggered(workspace, learns ? all : rows, GATES * width);
    lstm.cells = wf_take_matrix(workspace, all, width);
    lstm.hidden = wf_take_matrix(workspace, all, width);
    if (learns) {
        lstm.d_hidden = wf_take_matrix(workspace, all, width);
        lstm.d_cells = wf_take_matrix(workspace, rows, width);
        lstm.turned = take_staggered(workspace, GATES * width, width);
    }
    if (learns && !workspace->host.failed)
        net.backend->rearrange(lstm.turned,
                               wf_transposed(wf_weights_at(net.weights, layer.recurrent.weight)));
    return lstm;
}

static wf_cells_step cells_at(const wf_lstm *lstm, int32_t time) {
    return (wf_cells_step){wf_at_time(lstm, lstm->gates, lstm->d_hidden.values ? time : 0),
                           wf_at_time(lstm, lstm->cells, time),
                           wf_at_time(lstm, lstm->cells, time + 1),
                           wf_at_time(lstm, lstm->hidden, time + 1)};
}

void wf_lstm_step(const wf_lstm *lstm, int32_t time) {
    wf_cells_step step = cells_at(lstm, time);
    wf_linear_forward(lstm->net, lstm->layer.input, step.gates,
                      wf_at_time(lstm, lstm->inputs, time), (wf_finish){0});
    wf_linear_forward(lstm->net, lstm->layer.recurrent, step.gates,
                      wf_at_time(lstm, lstm->hidden, time),
                      (wf_finish){.addend = step.gates.values});
    lstm->net.backend->step_cells(step);
}

void wf_lstm_clear_gradients(const wf_lstm *lstm) {
    lstm->net.backend->clear(lstm->d_hidden.values, wf_cells(lstm->d_hidden) * sizeof(wf_real));
    lstm->net.backend->clear(lstm->d_cells.values, wf_cells(lstm->d_cells) * sizeof(wf_real));
}

void wf_lstm_step_backward(const wf_lstm *lstm, int32_t time) {
    wf_net net = lstm->net;
    wf_cells_step step = cells_at(lstm, time);
    wf_matrix d_before = wf_at_time(lstm, lstm->d_hidden, time);
    net.backend->step_cells_backward(step, wf_at_time(lstm, lstm->d_hidden, time + 1),
                                     wf_at_time(lstm, lstm->d_cells, 0));
    net.backend->multiply(d_before, 1, step.gates, lstm->turned,
                          (wf_finish){.addend = d_before.values});
}

void wf_lstm_learn(const wf_lstm *lstm, int32_t steps) {
    int32_t all = steps * lstm->rows, together = lstm->net.backend->pass_nodes;
    for (int32_t first = 0; first < all; first += together) {
        int32_t count = WF_MIN(together, all - first);
        wf_matrix d_gates = wf_rows(lstm->gates, first, count), none = {0};
        wf_linear_backward(lstm->net, lstm->layer.input, none, wf_rows(lstm->inputs, first, count),
                           d_gates, (wf_finish){0});
        wf_linear_backward(lstm->net, lstm->layer.recurrent, none,
                           wf_rows(lstm->hidden, first, count), d_gates, (wf_finish){0});
    }
}
