/* The recurrent networks: sequence-to-sequence, with or without attention, the Pointer Network
 * (Vinyals et al. 2015) and the actor of Bello et al. 2017. A second LSTM goes on from the reader's
 * last state, and spells an answer. It reads class 0 first, and then each class that was chosen. */
#ifndef WF_POLICY_SPELLER_H
#define WF_POLICY_SPELLER_H

#include "nn/pointer.h"
#include "policy/policy.h"
#include "policy/reader.h"
#include "policy/shape.h"

/* A variant has only some of the last four. */
typedef struct {
    wf_shape shape;
    wf_reader_weights reader;
    wf_lstm_layer lstm;
    wf_pointer_layer glimpse, pointer;
    wf_linear output, glimpse_output;
} wf_recurrent_network;

/* Sets the layout's part to `encoder`, and then to `decoder`. */
wf_recurrent_network wf_add_recurrent(wf_layout_of_weights *layout, wf_shape shape, int32_t encoder,
                                      int32_t decoder);

/* Threads may share it unless it learns weights. It must not move. */
typedef struct {
    const wf_recurrent_network *network;
    wf_learning learning; /* what is tunable is the pointer's keys */
    wf_reader reader;
    wf_keys glimpse_keys, pointer_keys;
} wf_reading;

/* Fails where the workspace does. */
bool wf_read_instances(wf_reading *reading, const wf_recurrent_network *network, wf_net net,
                       const wf_instances *instances, wf_learning learning,
                       wf_workspace *workspace);

/* Each instance has an equal share of the rows. */
typedef struct {
    const wf_reading *reading;
    wf_lstm lstm;
    wf_pointer glimpse, pointer;
    wf_matrix glimpses, d_glimpses;
} wf_speller;

wf_speller wf_take_speller(wf_workspace *workspace, const wf_reading *reading, int32_t most_rows,
                           int32_t most_steps);

/* Begins afresh, and takes step 0. */
void wf_speller_begin(wf_speller *speller, int32_t rows);

/* Each row reads a node, or with -1 class 0. A row's is `node_step` after the last row's. */
void wf_speller_step(wf_speller *speller, int32_t time, const int32_t *nodes, int32_t node_step);

/* Takes the place of a step, after which each row is as its parent was. */
void wf_speller_inherit(wf_speller *speller, int32_t time, const int32_t *parents);

/* Of what follows step `time`: each class, or after wf_pointer_follow each rollout's choices. */
void wf_speller_score(wf_speller *speller, int32_t time, wf_matrix scores);

/* Straight after those scores. With attention, step `time` + 1 must have gone backward, unless this
 * is the `last`. */
void wf_speller_score_backward(wf_speller *speller, int32_t time, wf_matrix d_scores, bool last);

/* Once each of the steps has been through wf_lstm_step_backward. */
void wf_speller_learn(wf_speller *speller, int32_t steps);

/* Hands the keys' gradients on, after which only wf_reader_backward is left. */
void wf_speller_finish(wf_speller *speller);

#endif
