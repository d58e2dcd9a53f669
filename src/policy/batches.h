/* Many attempts at once, for a device that asks for `batch_rollouts`. They are counted in their
 * order, so the result is that of one attempt after another. */
#ifndef WF_POLICY_BATCHES_H
#define WF_POLICY_BATCHES_H

#include "policy/search.h"

/* The search that samples without a memory. Fails only for want of memory. */
bool wf_sample_in_batches(wf_policy_search *search);

/* Room for a number of attempts, each with its own latent, on any one image. */
typedef struct {
    wf_policy_search *search;
    int32_t attempts;
    wf_squad squad;
    wf_decoder *decoders[WF_IMAGES];
} wf_batch;

wf_batch wf_take_batch(wf_policy_search *search, int32_t attempts);

/* Makes attempts like `first`, whose latent is followed by the others', and spends them. They read
 * the memory as it stood before. Fails where the budget ran out; else gives each one's least
 * length. */
bool wf_make_batch(wf_batch *batch, const wf_attempt *first, double *lengths);

#endif
