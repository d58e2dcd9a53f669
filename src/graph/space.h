/* Where a problem's stops lie in a graph's space, and how large its costs get. */
#ifndef WF_GRAPH_SPACE_H
#define WF_GRAPH_SPACE_H

#include "graph/graph.h"
#include "model/problem.h"

wf_space wf_space_of(const wf_problem *problem);

/* The problem's cost of a distance of 1 in the graph's space. */
double wf_stretch_of(wf_metric metric);

wf_point wf_point_of(const wf_problem *problem, int32_t stop);

/* Sets the graph's `least`, and returns a distance or entry that no allowed leg exceeds. */
double wf_measure_costs(const wf_problem *problem, wf_graph *graph);

#endif
