/* Minimum spanning trees of a list of links (Kruskal 1956). */
#ifndef WF_GRAPH_KRUSKAL_H
#define WF_GRAPH_KRUSKAL_H

#include "base/arena.h"
#include "wayfare.h"

/* Writes a minimum spanning forest, cheapest link first, and leaves its trees in `parents` as
 * disjoint sets. */
bool wf_kruskal(const wf_link *links, int32_t link_count, int32_t count, wf_arena *scratch,
                wf_link *forest, int32_t *parents);

#endif
