/* Choosing the edge on which to split a problem. */
#ifndef WF_EXACT_BRANCHING_H
#define WF_EXACT_BRANCHING_H

#include "exact/relaxation.h"

/* What leaving an edge out, and taking it in, has gained so far for each unit of share moved. */
typedef struct {
    double gains[2];
    int32_t trials;
} wf_track_record;

typedef struct {
    int32_t edge;    /* -1 where none is free */
    double gains[2]; /* in the bound, as estimated without the edge and with it */
} wf_split;

/* `records` has one for each edge. False without memory. */
bool wf_choose_split(wf_relaxation *self, wf_track_record *records, wf_split *split);

#endif
