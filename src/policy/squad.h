/* Rollouts that a policy takes step by step together, and the host's view of them. A path is the
 * nodes of a trace. */
#ifndef WF_POLICY_SQUAD_H
#define WF_POLICY_SQUAD_H

#include "base/budget.h"
#include "policy/policy.h"

typedef struct wf_courier wf_courier;

typedef struct {
    const wf_backend *backend;
    wf_rollouts rollouts; /* its `count` may be lowered, and raised again */
    wf_walker *walkers;   /* the orders for the next run, and the results of the last */
    wf_move *moves;       /* room for one trace */
    wf_real *corrections;
    wf_courier *courier; /* NULL on the host's own processor */
} wf_squad;

static inline int32_t wf_longest_path(const wf_instances *instances) {
    return instances->demands ? 2 * instances->nodes : instances->nodes + 1;
}

/* The nodes that a rollout can start from: all, or all but the depot. */
static inline int32_t wf_first_start(const wf_instances *instances) {
    return instances->demands ? 1 : 0;
}

wf_squad wf_take_squad(wf_workspace *workspace, const wf_instances *instances, int32_t count);

/* Makes a rollout begin with these nodes, or from this start, until it is told otherwise. */
void wf_squad_follow(wf_squad *squad, int32_t index, const int16_t *path, int32_t count);
void wf_squad_start(wf_squad *squad, int32_t index, int32_t node);

/* Copies a finished rollout's trace to `moves`, and its nodes to `path` unless that is NULL.
 * Returns how many there are. */
int32_t wf_squad_read(wf_squad *squad, int32_t index, int16_t *path);

/* Empty rings for each rollout of a squad. */
wf_memory wf_take_memory(wf_workspace *workspace, const wf_squad *squad,
                         const wf_memory_network *network);

/* Adds the last run's rollouts to it. */
void wf_squad_remember(wf_squad *squad, const wf_memory *memory);

/* Finishes every rollout, unless the budget runs out first. `memory` and `budget` may be NULL. */
bool wf_roll_out(wf_squad *squad, wf_decoder *decoder, double temperature, const wf_memory *memory,
                 wf_budget *budget);

/* Follows the traces again, and gives the decoder and `d_memory` the gradient of the loss that the
 * walkers' weights define. The last three may be NULL. */
bool wf_replay(wf_squad *squad, wf_decoder *decoder, double temperature, const wf_memory *memory,
               wf_memory_network *d_memory, wf_budget *budget);

#endif
