/* Minimum-weight perfect matching of a sparse graph, by the blossom algorithm. */
#ifndef WF_GRAPH_MATCHING_H
#define WF_GRAPH_MATCHING_H

#include "base/budget.h"
#include "graph/blossoms.h"

typedef struct {
    const wf_link *links; /* loops are ignored */
    int64_t link_count;
    int32_t count; /* of nodes */
} wf_link_graph;

/* Sets `perfect` unless there is no such matching, or the budget ends. Then `out` has it, with
 * duals that prove it least. Sums of costs must stay finite. */
bool wf_match_links(const wf_link_graph *graph, wf_budget *budget, wf_arena *arena,
                    wf_blossoms *out, bool *perfect);

#endif
