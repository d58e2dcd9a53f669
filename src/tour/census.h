/* The variety of a population of tours, as the entropy of its edges. */
#ifndef WF_TOUR_CENSUS_H
#define WF_TOUR_CENSUS_H

#include <stdatomic.h>

#include "tour/tour.h"

/* How many tours of a population have each edge. A node's edges to higher nodes share a few
 * counters by their difference; the rare clash only blurs a preference. */
typedef struct {
    int32_t size;
    uint16_t *counts;        /* as the generation began */
    _Atomic uint16_t *fresh; /* as it goes on; sums do not depend on the threads' timing */
    float *entropy_step;     /* by count: the entropy gained with one more */
} wf_census;

bool wf_census_create(wf_census *census, const wf_tour *tours, int32_t tour_count, wf_arena *arena);

/* Makes the changes of the last generation count. */
void wf_census_update(wf_census *census);

/* What the population loses where one tour exchanges a link of `node`. */
float wf_entropy_loss(const wf_census *census, int32_t node, int32_t old_link, int32_t new_link);

/* Notes an edit of one tour. Threads may do so at the same time. */
void wf_census_record(wf_census *census, const wf_editor *editor);

#endif
