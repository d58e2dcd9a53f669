/* Bounding boxes of points. */
#ifndef WF_GRAPH_BOX_H
#define WF_GRAPH_BOX_H

#include "graph/graph.h"

typedef struct {
    wf_point low, high;
} wf_box;

static inline wf_box wf_empty_box(void) {
    return (wf_box){{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}};
}

static inline void wf_box_include(wf_box *box, const wf_point *point) {
    for (int axis = 0; axis < 3; axis++) {
        box->low.at[axis] = WF_MIN(box->low.at[axis], point->at[axis]);
        box->high.at[axis] = WF_MAX(box->high.at[axis], point->at[axis]);
    }
}

static inline double wf_box_width(const wf_box *box, int axis) {
    return box->high.at[axis] - box->low.at[axis];
}

/* The box's nearest point to `from`, in every metric. */
static inline wf_point wf_box_nearest(const wf_box *box, const wf_point *from) {
    wf_point nearest;
    for (int axis = 0; axis < 3; axis++) {
        double inside = WF_MAX(from->at[axis], box->low.at[axis]);
        nearest.at[axis] = WF_MIN(inside, box->high.at[axis]);
    }
    return nearest;
}

/* The widest axis apart from `except`, which may be -1. */
static inline int wf_widest_axis(const wf_box *box, int except) {
    int widest = except == 0;
    for (int axis = widest + 1; axis < 3; axis++)
        if (axis != except && wf_box_width(box, axis) > wf_box_width(box, widest))
            widest = axis;
    return widest;
}

#endif
