/* Right answers as a speller is taught them, and how another answer compares. */
#ifndef WF_SOLVE_ANSWERS_H
#define WF_SOLVE_ANSWERS_H

#include "policy/sketch.h"

/* Nodes, without the end. */
typedef struct {
    int32_t *nodes;
    int32_t count;
} wf_answer;

/* A hull ends with its first corner again. A tour begins at node 0, toward the lower of its
 * neighbours. It is optimal up to 20 stops, and beyond that the best in so many iterations. */
wf_status wf_find_answer(const wf_sketch *sketch, wf_task task, int64_t iterations, wf_answer *out,
                         wf_arena *arena, wf_error *error);

/* Turns any rotation or reversal of a tour into that form. */
void wf_fix_tour(const int32_t *tour, int32_t count, int32_t *out);

/* Sets `correct` and `coverage`, for figures whose stops index `points`. Fails for want of memory.
 */
bool wf_mark_prediction(wf_prediction *prediction, const double *points, wf_arena *arena);

#endif
