#include "policy/critic.h"

#include <math.h>
#include <stdio.h>

wf_critic_weights wf_add_critic(wf_layout_of_weights *layout, int32_t width) {
    wf_critic_weights weights = {.reader = wf_add_reader(layout, "critic.encoder.", width)};
    weights.glimpse = wf_add_pointer(layout, "critic.glimpse.", width);
    snprintf(layout->prefix, sizeof layout->prefix, "critic.");
    weights.head.expand = wf_add_linear(layout, "expand", width, width, true);
    weights.head.contract = wf_add_linear(layout, "contract", width, 1, true);
    return weights;
}

/* The output adds to a rough length of good tours, so that a new critic does not upset a trained
 * actor, and one critic serves several sizes. */
static wf_real usual_length(int32_t nodes) {
    return (wf_real)(0.72 * sqrt(nodes) + 0.75);
}

bool wf_criticise(wf_critic *critic, const wf_critic_weights *weights, wf_net net,
                  const wf_instances *instances, wf_workspace *workspace) {
    const wf_reader *reader = &critic->reader;
    int32_t count = instances->count, width = weights->reader.first_state.columns;
    critic->weights = weights;
    if (!wf_reader_forward(&critic->reader, net, weights->reader, instances, true, workspace))
        return false;
    critic->keys = wf_take_keys(workspace, net, weights->glimpse, reader->states, reader->classes);
    critic->pointer = wf_take_pointer(workspace, &critic->keys, count, true, reader->d_states);
    critic->queries[0] = wf_after_reading(reader, reader->lstm.hidden);
    critic->d_queries[0] = wf_after_reading(reader, reader->lstm.d_hidden);
    for (int i = 1; i <= WF_CRITIC_GLIMPSES; i++) {
        critic->queries[i] = wf_take_matrix(workspace, count, width);
        critic->d_queries[i] = wf_take_zeros(workspace, count, width);
    }
    critic->hidden = wf_take_matrix(workspace, count, width);
    critic->d_hidden = wf_take_matrix(workspace, count, width);
    critic->out = wf_take_matrix(workspace, count, 1);
    critic->expected = WF_NEW(&workspace->host, wf_real, count);
    if (workspace->host.failed)
        return false;
    for (int i = 0; i < WF_CRITIC_GLIMPSES; i++)
        wf_glimpse(&critic->pointer, critic->queries[i + 1], critic->queries[i]);
    wf_feed_forward_forward(net, weights->head, critic->out, critic->hidden,
                            critic->queries[WF_CRITIC_GLIMPSES], NULL);
    net.backend->copy(critic->expected, critic->out.values, (size_t)count * sizeof(wf_real));
    for (int32_t i = 0; i < count; i++)
        critic->expected[i] += usual_length(instances->nodes);
    return true;
}

void wf_critic_backward(wf_critic *critic, const double *lengths) {
    wf_net net = critic->keys.net;
    wf_matrix *queries = critic->queries, *d_queries = critic->d_queries;
    for (int32_t i = 0; i < critic->out.rows; i++)
        critic->expected[i] = (wf_real)(2 * (critic->expected[i] - lengths[i]));
    net.backend->copy(critic->out.values, critic->expected,
                      wf_cells(critic->out) * sizeof(wf_real));
    wf_feed_forward_backward(net, critic->weights->head, d_queries[WF_CRITIC_GLIMPSES],
                             critic->d_hidden, critic->hidden, queries[WF_CRITIC_GLIMPSES],
                             critic->out, NULL);
    /* The pointer holds one glimpse's shares, so each is taken again. */
    for (int i = WF_CRITIC_GLIMPSES - 1; i >= 0; i--) {
        wf_glimpse(&critic->pointer, queries[i + 1], queries[i]);
        wf_glimpse_backward(&critic->pointer, d_queries[i], queries[i], d_queries[i + 1]);
    }
    wf_keys_backward(&critic->pointer);
    wf_reader_backward(&critic->reader);
}
