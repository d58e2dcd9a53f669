/* Inequalities that every tour obeys, written out over the surviving edges.
 *
 * A tour has at most |T| - 1 edges inside a set T of nodes; call the shortfall T's slack. That the
 * slack is not negative is a subtour cut. Now take a handle H, and teeth T whose |T| - 1 add up to
 * an odd number. Call an edge odd where the teeth that it lies inside, with H if it crosses that,
 * are odd in number. A tour crosses H an even number of times, so
 *
 *     the slacks of the teeth + the odd edges used >= 1.
 *
 * These are the mod-2 cuts (Caprara, Fischetti and Letchford 2000). With single edges for teeth
 * they are blossoms, and with each tooth also split at the handle they are combs. */
#ifndef WF_EXACT_CUTS_H
#define WF_EXACT_CUTS_H

#include "exact/survivors.h"

typedef struct {
    int32_t edge, factor;
} wf_term;

typedef struct {
    uint64_t hash;
    int32_t least; /* sum of the terms */
    int32_t count;
    int32_t largest; /* no factor is larger in size */
    bool active;     /* a row of the linear program */
    int32_t idle;    /* solves in which it was slack there, or searches that passed it by since */
    wf_term terms[];
} wf_cut;

typedef struct {
    const wf_survivors *graph;
    wf_cut **items;
    size_t count, room;
    size_t term_count;
    bool failed; /* for want of memory; stays set */

    /* The cut that is being written. */
    int32_t *factors; /* of each edge */
    uint8_t *states;
    int32_t *touched, touched_count;
    int32_t least, parity;
    bool spoiled;  /* by a set of no nodes or all, whose slack can be negative */
    bool *members; /* of each node; all false between calls */
} wf_cuts;

bool wf_cuts_create(wf_cuts *cuts, const wf_survivors *graph, wf_arena *arena);
void wf_cuts_free(wf_cuts *cuts);

void wf_add_subtour_cut(wf_cuts *cuts, const int32_t *nodes, int32_t count);

/* The parts of a mod-2 cut, in any order. Teeth of the wrong parity give no cut. */
void wf_write_handle(wf_cuts *cuts, const int32_t *nodes, int32_t count);
void wf_write_tooth(wf_cuts *cuts, const int32_t *nodes, int32_t count);
bool wf_is_odd_edge(const wf_cuts *cuts, int32_t edge);
void wf_finish_parity_cut(wf_cuts *cuts);

/* Where millions of edges survive, a few cuts take much time and memory. */
bool wf_batch_is_full(const wf_cuts *cuts, size_t terms_before, wf_budget *budget);

/* Follows a renumbering of the edges, in which -1 stands for one that is gone. */
void wf_renumber_cuts(wf_cuts *cuts, const int32_t *numbers);

/* Forgets the cuts that are not active and have been idle for longer. */
void wf_forget_cuts(wf_cuts *cuts, int32_t most_idle);

#endif
