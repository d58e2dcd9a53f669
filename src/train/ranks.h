/* The processes that share a run. All must make these calls in the same order, and each call first
 * asks whether any has failed. So a rank that fails may return from any depth, as long as it then
 * calls wf_leave: the others hear of it in their next call, and none is left waiting. */
#ifndef WF_TRAIN_RANKS_H
#define WF_TRAIN_RANKS_H

#include "wayfare.h"

enum { WF_MOST_RANKS = 1024 };

typedef struct {
    wf_communicator world;
    bool parted; /* all know of a failure, and make no more calls */
} wf_ranks;

/* Rank r's part of something runs from at[r] to at[r + 1]. */
typedef struct {
    size_t at[WF_MOST_RANKS + 1];
} wf_parts;

/* `world` is NULL for a process that is alone. */
wf_status wf_join(wf_ranks *ranks, const wf_communicator *world, wf_error *error);

/* Returns `status`, or another rank's failure. */
wf_status wf_leave(wf_ranks *ranks, wf_status status, wf_error *error);

/* The first rank alone touches the run's folder. */
static inline bool wf_is_first(const wf_ranks *ranks) {
    return ranks->world.rank == 0;
}

void wf_split_evenly(const wf_ranks *ranks, size_t count, wf_parts *parts);

/* Each of these replaces its argument with the same result on every rank. */
wf_status wf_add_up(wf_ranks *ranks, double *figure, wf_error *error);
wf_status wf_any(wf_ranks *ranks, bool *flag, wf_error *error);

/* Refuses a `print` that is not the first rank's. */
wf_status wf_check_same(wf_ranks *ranks, uint64_t print, const char *what, wf_error *error);

/* Each rank's part of `items`, which have `size` bytes each, goes to all the others. */
wf_status wf_share(wf_ranks *ranks, void *items, size_t size, const wf_parts *parts,
                   wf_error *error);

/* Leaves in each rank's own part the sum of that part over all ranks, and anything in the rest. */
wf_status wf_sum_parts(wf_ranks *ranks, float *values, const wf_parts *parts, wf_error *error);

/* Gives the others a copy, for free(), of the first rank's bytes, or leaves NULL where it has. */
wf_status wf_broadcast(wf_ranks *ranks, char **bytes, size_t *length, wf_error *error);

#endif
