/* What the methods of bin packing share. */
#ifndef WF_EXACT_BINS_H
#define WF_EXACT_BINS_H

#include "exact/packing.h"
#include "exact/steps.h"

/* Demands in whole units, largest first, without those of no size. Items of one size are a kind. */
typedef struct {
    int64_t capacity, total; /* at most 2^57 */
    int32_t count, kinds;
    int64_t *sizes;
    int32_t *origins; /* each item's place among the demands */
    int32_t *firsts;  /* each kind's first item, and then `count` */
} wf_items;

/* No demand is above `limit`, which is the capacity with its tolerance. False without memory. */
bool wf_measure_items(const double *demands, int32_t count, double limit, wf_arena *arena,
                      wf_items *out);

int32_t wf_bound_bins(const wf_items *items);

typedef struct {
    const wf_items *items;
    int32_t bins;
    int64_t slack;   /* the room that a packing leaves, in all */
    int32_t *bin_of; /* of each item: the hint, with -1 for no bin, and then the packing */
    wf_steps steps;
    wf_random *random;
    wf_arena *arena;
} wf_bins;

/* Each method may spoil `bin_of` where it fails, and leaves its memory in the arena. */

/* Mends the hint by local search. */
wf_packing wf_pack_by_exchanges(wf_bins *job);

/* Tries every packing, and alone can prove that there is none. */
wf_packing wf_pack_by_completion(wf_bins *job);

/* For sizes with so many digits that few sets of items fill a bin. Where it fails, it leaves a
 * hint. */
wf_packing wf_pack_by_cover(wf_bins *job);

#endif
