/* A layer of additive attention, whose scores point at a state, or weigh the states for a glimpse.
 */
#ifndef WF_NN_POINTER_H
#define WF_NN_POINTER_H

#include "nn/layers.h"
#include "nn/workspace.h"

typedef struct {
    wf_linear keys, query;
    wf_parameter weights;
} wf_pointer_layer;

/* `name` ends with a full stop. */
wf_pointer_layer wf_add_pointer(wf_layout_of_weights *layout, const char *name, int32_t width);

/* What the layer makes of some instances' states, once for all queries. Threads may share it. */
typedef struct {
    wf_net net;
    wf_pointer_layer layer;
    int32_t classes;
    wf_matrix states, keys, powers;
} wf_keys;

/* Computes nothing where the workspace fails. */
wf_keys wf_take_keys(wf_workspace *workspace, wf_net net, wf_pointer_layer layer, wf_matrix states,
                     int32_t classes);

/* One thread's queries. */
typedef struct {
    const wf_keys *keys;
    wf_pointing forward, backward;
} wf_pointer;

/* `d_states` is absent unless the weights learn, and `learns` is for the keys too. */
wf_pointer wf_take_pointer(wf_workspace *workspace, const wf_keys *keys, int32_t rows, bool learns,
                           wf_matrix d_states);

/* Confines it to the choices of these rollouts. */
void wf_pointer_follow(wf_pointer *pointer, const wf_rollouts *rollouts);

void wf_point(wf_pointer *pointer, wf_matrix scores, wf_matrix in);

/* A backward pass comes straight after its forward one, and adds to `d_in` unless that is absent.
 */
void wf_point_backward(wf_pointer *pointer, wf_matrix d_in, wf_matrix in, wf_matrix d_scores);

void wf_glimpse(wf_pointer *pointer, wf_matrix out, wf_matrix in);
void wf_glimpse_backward(wf_pointer *pointer, wf_matrix d_in, wf_matrix in, wf_matrix d_out);

/* Hands the keys' gradient on to their weights and the states, and clears it. */
void wf_keys_backward(const wf_pointer *pointer);

#endif
