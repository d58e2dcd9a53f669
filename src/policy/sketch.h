/* A problem as a policy sees it: points in the unit square, with the depot first. */
#ifndef WF_POLICY_SKETCH_H
#define WF_POLICY_SKETCH_H

#include "model/problem.h"
#include "nn/workspace.h"

enum { WF_IMAGES = 8 };

typedef struct {
    const wf_problem *problem;
    int32_t nodes;
    int32_t depot;  /* the stop that changes places with stop 0 */
    double *points; /* NULL where the arena failed */
    double unit;    /* the cost of the square's side */
} wf_sketch;

/* Refuses, with the reason, a problem that no policy can handle. */
wf_status wf_check_sketchable(const wf_problem *problem, wf_error *error);

wf_sketch wf_sketch_of(const wf_problem *problem, wf_arena *arena);

/* The same, with each stop as the node of its own number. */
wf_sketch wf_sketch_in_order(const wf_problem *problem, wf_arena *arena);

/* Also the node of a stop. */
static inline int32_t wf_stop_of(const wf_sketch *sketch, int32_t node) {
    return node == 0 ? sketch->depot : node == sketch->depot ? 0 : node;
}

/* Sketches of one size and capacity, without their points. */
wf_instances wf_take_instances(wf_workspace *workspace, const wf_sketch *sketches, int32_t count);

/* The points of each, mirrored as the three bits of its entry in `images` say. */
wf_matrix wf_take_points(wf_workspace *workspace, const wf_sketch *sketches, const int32_t *images,
                         int32_t count);

/* The plan that a closed path of nodes stands for; NULL without memory. */
wf_plan *wf_plan_of_path(const wf_sketch *sketch, const int16_t *path, int32_t count);

#endif
