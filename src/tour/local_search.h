/* Descent to a tour that no k-opt move improves. */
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

/* The rest serve kicks. */

/* Settles an edit made with the search's editor, and queues the nodes that it touched. */
void wf_keep_edit(wf_local_search *search, wf_cost gain);

/* Descends from the queued nodes alone. */
void wf_descend_from_queue(wf_local_search *search, wf_cost goal);

/* Moves leave a held edge in the tour, as they do a fixed one, until its nodes are released. */
void wf_hold_edge(wf_local_search *search, int32_t a, int32_t b);
bool wf_is_held(const wf_local_search *search, int32_t a, int32_t b);
void wf_release_node(wf_local_search *search, int32_t node);

#endif
