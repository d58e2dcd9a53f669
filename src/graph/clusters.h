/* Groups of nodes with a moat around them, as single linkage finds them.
 *
 * The best penalties of such a group differ from its neighbours' by about the moat's width, and a
 * subgradient moves only the node or two by which the tree enters it. So the ascent moves it whole.
 */
#ifndef WF_GRAPH_CLUSTERS_H
#define WF_GRAPH_CLUSTERS_H

#include "graph/ascent.h"

typedef struct {
    int32_t parent; /* an earlier cluster; the first holds every node, and never moves */
    int32_t excess;
    double moat, direction, shift;
} wf_cluster;

typedef struct {
    wf_cluster *items;
    int32_t count;
    int32_t *smallest; /* of each node: among the clusters that hold it */
} wf_clusters;

/* `edges` should contain a minimum spanning tree. */
bool wf_find_clusters(wf_clusters *clusters, const wf_graph *graph, const wf_edges *edges,
                      const double *penalties, wf_arena *arena);

/* Shifts each cluster's penalties by the excess of all its nodes together, in units of its moat. */
void wf_shift_clusters(wf_clusters *clusters, wf_climber *climber, double stride);

#endif
