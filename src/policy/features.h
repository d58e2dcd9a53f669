/* What the attention policy is told of an instance. */
#ifndef WF_POLICY_FEATURES_H
#define WF_POLICY_FEATURES_H

#include "policy/attention.h"

/* Each has a row for every node but `loads`, which has one for every load level of each instance.
 * The last three are absent from the published network. */
typedef struct {
    wf_matrix nodes, loads;
    wf_matrix distances, nearness, turns;
} wf_features;

int32_t wf_node_feature_count(wf_shape shape);
int32_t wf_load_feature_count(wf_shape shape);

wf_features wf_take_features(wf_workspace *workspace, wf_shape shape,
                             const wf_instances *instances);

#endif
