/* A layer of long short-term memory (Hochreiter and Schmidhuber 1997), run on a batch of sequences.
 * Step t reads input t and state t, and writes state t + 1. */
#ifndef WF_NN_LSTM_H
#define WF_NN_LSTM_H

#include "nn/layers.h"
#include "nn/workspace.h"

typedef struct {
    wf_linear input, recurrent;
} wf_lstm_layer;

wf_lstm_layer wf_add_lstm(wf_layout_of_weights *layout, int32_t inputs, int32_t width);

/* Each matrix holds one time's rows after another's. */
typedef struct {
    wf_net net;
    wf_lstm_layer layer;
    int32_t rows;   /* in use. One that does not learn may lower them at any time */
    int32_t stride; /* from one time's rows to the next's */
    int32_t times;  /* that there is room for; later ones take the places of earlier ones */
    wf_matrix inputs, gates, cells, hidden;
    wf_matrix d_hidden, d_cells; /* only where it learns; the second holds a single time */
    wf_matrix turned; /* likewise: the recurrent weights transposed, once for all steps */
} wf_lstm;

/* One that learns must keep all of its steps. */
wf_lstm wf_take_lstm(wf_workspace *workspace, wf_net net, wf_lstm_layer layer, int32_t rows,
                     int32_t kept_steps, bool learns);

static inline wf_matrix wf_at_time(const wf_lstm *lstm, wf_matrix all, int32_t time) {
    return wf_rows(all, time % lstm->times * lstm->stride, lstm->rows);
}

void wf_lstm_step(const wf_lstm *lstm, int32_t time);

void wf_lstm_clear_gradients(const wf_lstm *lstm);

/* Takes the gradients of state `time` + 1 to the step's gates, and on to state `time`. */
void wf_lstm_step_backward(const wf_lstm *lstm, int32_t time);

/* Once the first `steps` have all gone backward. */
void wf_lstm_learn(const wf_lstm *lstm, int32_t steps);

#endif
