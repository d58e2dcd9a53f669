/* The spanning tree of a reduced problem. */
#ifndef WF_SOLVE_TREES_H
#define WF_SOLVE_TREES_H

#include "base/budget.h"
#include "base/parallel.h"
#include "solve/reduce.h"

/* Lists a minimum spanning tree of the nodes but the hub, with room for as many edges again. It is
 * cut short where the budget ends. No leg may be fixed. */
bool wf_span_reduction(const wf_reduction *reduction, wf_budget *budget, wf_team *team,
                       wf_arena *arena, wf_edges *out);

/* The leg of an edge, with the problem's own cost. */
static inline wf_link wf_link_of_edge(const wf_reduction *reduction, wf_edge edge) {
    int32_t from = reduction->graph.sites[edge.from] / 2;
    int32_t to = reduction->graph.sites[edge.to] / 2;
    return (wf_link){from, to, wf_problem_cost(reduction->problem, from, to)};
}

/* Writes the links that make that a tree of all the stops, twins included. */
void wf_list_tree_links(const wf_reduction *reduction, const wf_edges *tree, wf_link *links);

#endif
