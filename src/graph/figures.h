/* Convex hulls and Delaunay triangulations of points in the plane, by Qhull. Each is in one fixed
 * form, since a network cannot learn from answers that come in any order. */
#ifndef WF_GRAPH_FIGURES_H
#define WF_GRAPH_FIGURES_H

#include "wayfare.h"

/* The corners, counter-clockwise from the lowest index. `out` has room for `count`. */
wf_status wf_convex_hull(const double *points, int32_t count, int32_t *out, int32_t *size,
                         wf_error *error);

/* Three rising indices for each triangle, in the order of their incentres' x and then y. `out` has
 * room for 6 × `count`. */
wf_status wf_delaunay(const double *points, int32_t count, int32_t *out, int32_t *size,
                      wf_error *error);

#endif
