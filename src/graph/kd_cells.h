/* The inside of a k-d tree, for files that walk it in their own way. */
#ifndef WF_GRAPH_KD_CELLS_H
#define WF_GRAPH_KD_CELLS_H

#include "graph/box.h"
#include "graph/kd_tree.h"

/* Cells are numbered as in a binary heap, from 1. All leaves have the same depth, and each
 * level divides the ranks evenly. */
struct wf_kd_tree {
    int32_t size, depth;
    int across, up;   /* the axes that quadrants are taken on */
    wf_point *points; /* by rank */
    wf_keyed *nodes;  /* by rank */
    wf_box *boxes;    /* by cell */
};

/* Where the ranks of the cell `(1 << depth) + place` begin. They end where the next place's do. */
static inline int32_t wf_kd_first_rank(const wf_kd_tree *tree, int depth, int32_t place) {
    return (int32_t)(((int64_t)tree->size * place) >> depth);
}

/* The place of the leaf that holds a rank. */
static inline int32_t wf_kd_leaf_of(const wf_kd_tree *tree, int32_t rank) {
    return (int32_t)(((((int64_t)rank + 1) << tree->depth) - 1) / tree->size);
}

#endif
