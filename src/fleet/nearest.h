/* The cheapest entries of a row of costs, in order. */
#ifndef WF_FLEET_NEAREST_H
#define WF_FLEET_NEAREST_H

#include "base/arena.h"
#include "base/sort.h"

typedef struct {
    wf_keyed *items, *spare;
    float reach; /* rows that follow each other are alike, so the last one's is a good guess */
} wf_shortlist;

bool wf_shortlist_create(wf_shortlist *shortlist, int32_t longest_row, wf_arena *arena);

/* Writes up to `wanted` columns from `first` up to `end`, but not `own`, and returns how many.
 * Ties go to the columns that follow `own`, so that they do not draw all rows to the same few. */
int32_t wf_find_nearest(wf_shortlist *shortlist, const float *costs, int32_t first, int32_t end,
                        int32_t own, int32_t wanted, int32_t *found);

#endif
