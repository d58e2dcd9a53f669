/* An LSTM that reads the points of some instances in their order, and leaves a state for each. The
 * state that it starts from is learned, and stands for class 0: the end of an answer. */
#ifndef WF_POLICY_READER_H
#define WF_POLICY_READER_H

#include "nn/lstm.h"

/* What is read of a class: x, y, and whether it is class 0. */
enum { WF_POINT_FEATURES = 3 };

typedef struct {
    wf_lstm_layer lstm;
    wf_parameter first_state;
} wf_reader_weights;

/* `name` ends with a full stop. */
wf_reader_weights wf_add_reader(wf_layout_of_weights *layout, const char *name, int32_t width);

typedef struct {
    wf_lstm lstm;
    wf_parameter first_state;
    int32_t classes;
    wf_matrix features, states, d_states; /* a row for each class of each instance */
} wf_reader;

/* Fails where the workspace does. */
bool wf_reader_forward(wf_reader *reader, wf_net net, wf_reader_weights weights,
                       const wf_instances *instances, bool learns, wf_workspace *workspace);

/* Of `all`, which is one of its LSTM's matrices: the rows that follow the last point. */
static inline wf_matrix wf_after_reading(const wf_reader *reader, wf_matrix all) {
    return wf_at_time(&reader->lstm, all, reader->classes - 1);
}

/* From `d_states`, and what was added to the gradients of the LSTM's last state. */
void wf_reader_backward(const wf_reader *reader);

#endif
