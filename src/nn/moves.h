/* The routing environment, for one rollout: which nodes it may visit next, and what a move changes.
 * Every back end compiles this, after it has defined INLINE. */
#ifndef WF_NN_MOVES_H
#define WF_NN_MOVES_H

#include "nn/routing.h"

#include <math.h>

/* Probabilities below this are left out of gradients. */
#define NEGLIGIBLE (128 * WF_EPSILON)

/* Below this, a head's weights have lost digits to underflow. */
#define LEAST_TOTAL ((wf_real)1e-30)

/* A replay passes over moves that were this close to certain: they have no gradient to speak of. */
#define CERTAIN (-8192 * WF_EPSILON)

INLINE int32_t instance_of(const wf_rollouts *rollouts, int32_t index) {
    int32_t instances = rollouts->instances->count;
    return instances == 1 ? 0 : index / (rollouts->count / instances);
}

INLINE ptrdiff_t padded_row(const wf_rollouts *rollouts, int32_t index) {
    return (ptrdiff_t)index * wf_padded(rollouts->instances->nodes);
}

INLINE wf_move *trace_of(const wf_rollouts *rollouts, int32_t index) {
    return rollouts->traces + (ptrdiff_t)index * rollouts->longest;
}

INLINE wf_move *next_move(const wf_rollouts *rollouts, int32_t index) {
    return trace_of(rollouts, index) + rollouts->walkers[index].step + 1;
}

/* A rollout's nodes, always in some order of all: feasible, too heavy, then visited. */
typedef struct {
    int32_t *open, *places;
} node_list;

INLINE node_list list_of(const wf_rollouts *rollouts, int32_t index) {
    ptrdiff_t row = padded_row(rollouts, index);
    return (node_list){rollouts->open + row, rollouts->places + row};
}

INLINE void put_at(node_list list, int32_t node, int32_t slot) {
    int32_t displaced = list.open[slot], left = list.places[node];
    list.open[left] = displaced;
    list.places[displaced] = left;
    list.open[slot] = node;
    list.places[node] = slot;
}

INLINE void close_node(node_list list, wf_walker *walker, int32_t node) {
    put_at(list, node, --walker->feasible);
    if (--walker->unvisited > walker->feasible)
        put_at(list, node, walker->unvisited);
}

INLINE void reopen_node(node_list list, wf_walker *walker, int32_t node) {
    put_at(list, node, walker->unvisited++);
    put_at(list, node, walker->feasible++);
}

INLINE void serve(node_list list, wf_walker *walker, const wf_instances *instances,
                  const double *demands, int32_t node) {
    if (node == 0) {
        walker->room = instances->capacity;
        walker->feasible = walker->unvisited;
    } else {
        if (walker->current == 0)
            reopen_node(list, walker, 0);
        walker->room -= demands[node];
        if (walker->room < instances->largest_demand)
            for (int32_t slot = walker->feasible - 1; slot >= 0; slot--)
                if (demands[list.open[slot]] > walker->room)
                    put_at(list, list.open[slot], --walker->feasible);
    }
    walker->context =
        (int32_t)(walker->room / instances->capacity * (instances->load_levels - 1) + 0.5);
}

/* Says whether the next step needs scores, and fills in what does not depend on them. */
INLINE void look_ahead(const wf_rollouts *rollouts, int32_t index) {
    wf_walker *walker = &rollouts->walkers[index];
    walker->choices = 0;
    if (walker->finished)
        return;
    wf_move *next = next_move(rollouts, index);
    bool given = rollouts->replay || walker->step + 1 < walker->given;
    bool start = walker->step == 0 && rollouts->instances->demands;
    if (rollouts->replay ? next->log_probability < CERTAIN && !start : !given)
        walker->choices = walker->feasible > 1 ? walker->feasible : 0;
    if (rollouts->replay && walker->feasible > 1 && !start)
        return;
    *next =
        (wf_move){.node = given ? next->node : list_of(rollouts, index).open[0], .log_total = NAN};
    if (rollouts->instances->demands)
        next->room = (wf_real)(walker->room / rollouts->instances->capacity);
    if (!given && walker->step + 1 == walker->given && walker->rank >= walker->feasible) {
        walker->finished = true;
        walker->choices = 0;
        walker->length = INFINITY;
    }
}

/* Its list holds the nodes in order, and then the last again. */
INLINE void begin_rollout(const wf_rollouts *rollouts, int32_t index) {
    const wf_instances *instances = rollouts->instances;
    wf_walker *walker = &rollouts->walkers[index];
    walker->step = 0;
    walker->current = trace_of(rollouts, index)->node;
    walker->context = instances->demands ? instances->load_levels - 1 : walker->current;
    walker->unvisited = walker->feasible = instances->nodes;
    walker->room = instances->capacity;
    walker->length = 0;
    close_node(list_of(rollouts, index), walker, walker->current);
    walker->finished = walker->unvisited == 0 || (rollouts->replay && walker->weight == 0);
    look_ahead(rollouts, index);
}

/* For one that is unfinished. */
INLINE void advance_rollout(const wf_rollouts *rollouts, int32_t index) {
    const wf_instances *instances = rollouts->instances;
    wf_walker *walker = &rollouts->walkers[index];
    node_list list = list_of(rollouts, index);
    int32_t node = next_move(rollouts, index)->node, home = trace_of(rollouts, index)->node;
    int32_t first_node = instance_of(rollouts, index) * instances->nodes;
    walker->length += wf_row(instances->costs, first_node + walker->current)[node];
    close_node(list, walker, node);
    if (instances->demands)
        serve(list, walker, instances, instances->demands + first_node, node);
    walker->current = node;
    walker->step++;
    if (walker->unvisited == 0 && node != home)
        reopen_node(list, walker, home);
    walker->finished = walker->unvisited == 0;
    look_ahead(rollouts, index);
}

#endif
