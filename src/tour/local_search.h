/* Descent to a tour that no k-opt move improves, and kicks to leave it (Martin, Otto and Felten
 * 1991). */
#ifndef WF_TOUR_LOCAL_SEARCH_H
#define WF_TOUR_LOCAL_SEARCH_H

#include "base/random.h"
#include "tour/k_opt.h"
#include "tour/patch.h"

typedef struct {
    const wf_candidates *candidates;
    wf_budget *budget;
    wf_tour *tour;
    wf_editor editor;
    wf_patcher patcher;
    wf_k_opt k_opt;
    wf_savings *savings;
    wf_links *proven; /* the links as the tour was taken up, from which no search needs to start */
    int32_t *queue, queue_start, queue_size;
    bool *queued;
} wf_local_search;

bool wf_local_search_create(wf_local_search *search, const wf_candidates *candidates,
                            wf_budget *budget, wf_arena *arena);

/* Takes up a tour. Call it again after anything else changes the tour or the candidates. */
void wf_search_tour(wf_local_search *search, wf_tour *tour, wf_reach reach);

/* Improves the tour until no move helps, or it is as short as `goal`. */
void wf_descend(wf_local_search *search, wf_cost goal, wf_random *random);

/* Disturbs the tour around a node and descends again, to a tour that may be longer. */
void wf_kick(wf_local_search *search, int32_t centre, wf_random *random);

#endif
