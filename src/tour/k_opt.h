/* The search for one improving sequential exchange, of any depth (Lin and Kernighan 1973). */
#ifndef WF_TOUR_K_OPT_H
#define WF_TOUR_K_OPT_H

#include "tour/candidates.h"

enum { WF_MAX_K = 64, WF_MAX_BREADTH = 16 };

/* What removing each of a node's links saves, with penalties; -WF_NO_EDGE where it must stay. */
typedef struct {
    wf_cost of[2];
} wf_savings;

typedef struct {
    int32_t nodes[2 * WF_MAX_K]; /* an alternating cycle, for wf_exchange */
    int32_t size;
    wf_cost gain;
    bool splits; /* it leaves two subtours, so it gains only if a patch costs less */
} wf_move;

typedef struct {
    int32_t k;       /* the most edges that a move exchanges */
    int32_t breadth; /* the paths followed at each depth */
} wf_reach;

typedef struct wf_k_opt_memory wf_k_opt_memory;

typedef struct {
    const wf_candidates *candidates;
    const wf_tour *tour;
    const wf_savings *savings; /* of each node */
    wf_reach reach;
    wf_k_opt_memory *memory;
    int64_t work; /* steps looked at so far */
} wf_k_opt;

bool wf_k_opt_create(wf_k_opt *search, wf_arena *arena);

/* Looks for an improving move that removes the link on one side of `anchor`: one of as few edges
 * as it can find, or else one that splits the tour. */
bool wf_find_move(wf_k_opt *search, int32_t anchor, int side, wf_move *move);

#endif
