/* Edge assembly crossover (Nagata and Kobayashi 2013): a tour takes one AB-cycle from another
 * and patches the subtours that result. Of the cycles that shorten it, it takes those that cost
 * the population the least entropy for their gain. */
#ifndef WF_TOUR_CROSSOVER_H
#define WF_TOUR_CROSSOVER_H

#include "tour/ab_cycles.h"
#include "tour/census.h"
#include "tour/patch.h"

enum { WF_MAX_BUNDLE = 12 };

typedef struct wf_offer wf_offer;

/* One thread's workspace. */
typedef struct {
    const wf_graph *graph;
    wf_ab_cycles cycles;
    wf_editor editor;
    wf_patcher patcher;
    wf_cost *gains; /* of each cycle, for its first tour */
    wf_offer *offers;
} wf_crossover;

bool wf_crossover_create(wf_crossover *crossover, const wf_graph *graph,
                         const wf_neighbours *neighbours, wf_arena *arena);

/* Improves each tour with parts of the other, taking up to `bundle` cycles at once. */
void wf_cross(wf_crossover *crossover, wf_tour *a, wf_tour *b, int32_t bundle, wf_census *census,
              wf_random *random);

/* Improves the taker with every part of the giver that helps. */
void wf_absorb(wf_crossover *crossover, wf_tour *taker, const wf_tour *giver, wf_random *random);

#endif
