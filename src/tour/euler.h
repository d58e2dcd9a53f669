/* From a spanning tree to a tour: mend the degrees, walk every edge, and skip the repeats. Each
 * stage stands by itself, so that it can be shown. */
#ifndef WF_TOUR_EULER_H
#define WF_TOUR_EULER_H

#include "base/budget.h"
#include "base/parallel.h"
#include "graph/graph.h"
#include "model/problem.h"

typedef struct {
    const wf_graph *graph; /* undirected; the tour is a path where it has a hub */
    int32_t first, last;   /* a path's fixed ends, or WF_NO_NODE; a single one is `first` */
} wf_course;

/* Each of these two adds to a spanning tree's edges, with room for as many again, until a walk can
 * take them all once and end where it must. */

/* Doubles each edge, but for those between two fixed ends. */
bool wf_double_edges(const wf_course *course, wf_arena *scratch, wf_edges *edges);

/* Adds a least matching of the nodes of the wrong degree (Christofides 1976), in which one stays
 * single for each free end of a path (Hoogeveen 1991). Adds nothing where the budget ends. */
bool wf_match_degrees(const wf_course *course, const wf_problem *problem, wf_budget *budget,
                      wf_team *team, wf_arena *scratch, wf_edges *edges, bool *finished);

/* Writes such a walk, which has one node more than there are edges (Hierholzer 1873). */
bool wf_euler_walk(const wf_course *course, const wf_edges *edges, wf_arena *scratch,
                   int32_t *walk);

/* Keeps one of the walk's visits to each node, that whose detour is least, and writes them to
 * `order` with the hub. */
bool wf_shortcut(const wf_course *course, const int32_t *walk, int32_t length, wf_arena *scratch,
                 int32_t *order);

#endif
