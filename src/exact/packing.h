/* Bin packing: whether loads fit a fleet, wherever its vehicles go. A bin holds up to
 * capacity * (1 + WF_LOAD_TOLERANCE). Demands are finite and not negative. */
#ifndef WF_EXACT_PACKING_H
#define WF_EXACT_PACKING_H

#include "base/arena.h"
#include "base/budget.h"
#include "base/random.h"

typedef enum {
    WF_PACKED,
    WF_UNPACKABLE,     /* proven */
    WF_PACKING_UNKNOWN /* the effort, the budget or, with `scratch->failed`, memory ran out */
} wf_packing;

/* No packing has fewer bins. INT32_MAX where an item fits no bin, and 0 without memory. */
int32_t wf_fewest_bins(const double *demands, int32_t count, double capacity, wf_arena *scratch);

/* `bin_of` comes in as a hint, which may overload bins and has -1 (or any number that is no bin)
 * for an item without a place. WF_PACKED leaves a packing in it, close to the hint if one was
 * found there; otherwise it is unchanged. A step of `effort` takes about 7 ns. */
wf_packing wf_pack(const double *demands, int32_t count, double capacity, int32_t bins,
                   int32_t *bin_of, int64_t effort, wf_random *random, wf_budget *budget,
                   wf_arena *scratch);

#endif
