/* The difference of two tours, as cycles that take edges from each in turn. */
#ifndef WF_TOUR_AB_CYCLES_H
#define WF_TOUR_AB_CYCLES_H

#include "base/random.h"
#include "tour/tour.h"

typedef struct wf_untraced wf_untraced;

typedef struct {
    int32_t count;
    int32_t *starts; /* count + 1 offsets into `nodes` */
    /* Each cycle begins with an edge of the first tour and ends with its first node again, so
     * wf_exchange takes it as it is on the first tour, and from its second node on the other. */
    int32_t *nodes;

    wf_untraced *untraced;
    int32_t *differing, *path;
} wf_ab_cycles;

bool wf_ab_cycles_create(wf_ab_cycles *cycles, int32_t node_count, wf_arena *arena);

/* Where there is a choice of edges, it is made at random. */
void wf_trace_ab_cycles(wf_ab_cycles *cycles, const wf_tour *a, const wf_tour *b,
                        wf_random *random);

#endif
