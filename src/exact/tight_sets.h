/* The sets of nodes that a fractional tour crosses twice, or a little more, or too seldom. */
#ifndef WF_EXACT_TIGHT_SETS_H
#define WF_EXACT_TIGHT_SETS_H

#include "exact/survivors.h"

/* A share within this of 0 or 1 counts as that. */
#define WF_WHOLE 1e-6

/* The edges that a solution of the linear program uses. */
typedef struct {
    wf_survivors graph;
    double *shares;
    int32_t *numbers; /* among all the survivors */
} wf_support;

typedef struct {
    int32_t node_count, words;
    int32_t count, room;
    uint64_t *members; /* `words` for each set, which has at most half of the nodes */
    int32_t *sizes;
    double *slacks;   /* half of the crossings, less 1 */
    uint64_t *hashes; /* a table, against repeats */
    uint32_t hash_mask;
} wf_tight_sets;

static inline bool wf_has_bit(const uint64_t *bits, int32_t place) {
    return bits[place >> 6] >> (place & 63) & 1;
}

static inline void wf_flip_bit(uint64_t *bits, int32_t place) {
    bits[place >> 6] ^= (uint64_t)1 << (place & 63);
}

static inline const uint64_t *wf_members_of(const wf_tight_sets *sets, int32_t set) {
    return sets->members + (size_t)set * (size_t)sets->words;
}

/* Returns how many there are. */
int32_t wf_list_members(const wf_tight_sets *sets, int32_t set, int32_t *nodes);

/* Unless the budget ends, it finds a set with a negative slack if there is any.
 * False without memory. */
bool wf_find_tight_sets(const wf_support *support, wf_budget *budget, wf_arena *arena,
                        wf_tight_sets *out);

#endif
