/* Beam search on the summed log-probabilities of a speller's classes. */
#ifndef WF_POLICY_BEAM_H
#define WF_POLICY_BEAM_H

#include "base/budget.h"
#include "policy/speller.h"

enum { WF_USUAL_BEAM = 8, WF_WIDEST_BEAM = 1024 };

/* Sequences of nodes, the likeliest first, in the workspace's host memory. */
typedef struct {
    int16_t *nodes;
    int32_t count, length;
} wf_spelled;

/* For one instance. A tour has each node once, and comes with the rest of the last beam. Any other
 * answer is the likeliest that ends, whatever it spells. Once the budget, which may be NULL, has
 * run out, the beam narrows to one. Fails where the workspace does. */
bool wf_search_beam(wf_spelled *out, const wf_recurrent_network *network, wf_net net,
                    const wf_instances *instance, int32_t width, wf_budget *budget,
                    wf_workspace *workspace);

#endif
