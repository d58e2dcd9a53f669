/* The critic of Bello et al. 2017, which expects a length for an instance: a reader of its own,
 * three glimpses from its last state, and two layers. */
#ifndef WF_POLICY_CRITIC_H
#define WF_POLICY_CRITIC_H

#include "nn/pointer.h"
#include "policy/reader.h"

enum { WF_CRITIC_GLIMPSES = 3 };

typedef struct {
    wf_reader_weights reader;
    wf_pointer_layer glimpse;
    wf_feed_forward head;
} wf_critic_weights;

wf_critic_weights wf_add_critic(wf_layout_of_weights *layout, int32_t width);

/* It must not move. */
typedef struct {
    const wf_critic_weights *weights;
    wf_reader reader;
    wf_keys keys;
    wf_pointer pointer;
    wf_matrix queries[WF_CRITIC_GLIMPSES + 1], d_queries[WF_CRITIC_GLIMPSES + 1];
    wf_matrix hidden, d_hidden, out;
    wf_real *expected; /* on the host, for each instance */
} wf_critic;

/* Fails where the workspace does. */
bool wf_criticise(wf_critic *critic, const wf_critic_weights *weights, wf_net net,
                  const wf_instances *instances, wf_workspace *workspace);

/* The loss is the sum of the squared differences from these lengths. It spoils `expected`. */
void wf_critic_backward(wf_critic *critic, const double *lengths);

#endif
