/* First tours, built by joining paths end to end, shortest edge first. */
#ifndef WF_TOUR_GREEDY_H
#define WF_TOUR_GREEDY_H

#include "base/random.h"
#include "graph/neighbours.h"
#include "tour/tour.h"

/* Paths that cover all nodes; at first, the fixed edges alone. */
typedef struct {
    const wf_graph *graph;
    wf_links *links;
    int32_t *far_ends; /* valid at the ends of a path */
    int32_t count;
} wf_paths;

bool wf_paths_create(wf_paths *paths, const wf_graph *graph, wf_arena *arena);

/* Adds the edge where it joins the ends of two paths, and says whether it did. */
bool wf_join_paths(wf_paths *paths, int32_t a, int32_t b);

/* Offers the edges in order of cost, with penalties and raised by a random share where those are
 * given. */
bool wf_join_cheapest(wf_paths *paths, const wf_edges *edges, const wf_cost *penalties,
                      wf_random *random, wf_budget *budget, wf_arena *scratch);

/* Offers the edges to the neighbours in `part`: the subgraph on `nodes`, or the whole graph where
 * that is NULL. */
bool wf_join_neighbours(wf_paths *paths, const wf_graph *part, const int32_t *nodes,
                        const wf_neighbours *neighbours, wf_budget *budget, wf_arena *scratch);

/* Joins nearest ends until `enough` paths are left, or the budget is over. */
bool wf_join_nearest(wf_paths *paths, int32_t enough, wf_budget *budget, wf_team *team,
                     wf_arena *scratch);

/* True for one end of each path: its entry node where the graph is directed. */
bool wf_begins_path(const wf_paths *paths, int32_t node);

/* Makes a tour of the paths that are left, by the numbers of their ends and not by cost. */
void wf_close_paths(wf_paths *paths, wf_tour *tour);

#endif
