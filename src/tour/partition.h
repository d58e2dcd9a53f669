/* Dividing the nodes into compact regions of equal size, differently each time. */
#ifndef WF_TOUR_PARTITION_H
#define WF_TOUR_PARTITION_H

#include "base/parallel.h"
#include "base/random.h"
#include "graph/graph.h"

/* Orders `nodes`, which has room for all, so that each region is a range of it, and regions with
 * near numbers lie near each other. */
void wf_partition(const wf_graph *graph, int32_t regions, wf_team *team, wf_random *random,
                  wf_keyed *nodes);

static inline int32_t wf_region_start(const wf_graph *graph, int32_t regions, int32_t region) {
    return (int32_t)((int64_t)graph->count * region / regions);
}

#endif
