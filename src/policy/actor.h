/* A recurrent network that points, as a policy for tours. */
#ifndef WF_POLICY_ACTOR_H
#define WF_POLICY_ACTOR_H

#include "policy/speller.h"

wf_policy wf_actor_policy(const wf_recurrent_network *network, wf_net net);

#endif
