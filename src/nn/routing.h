/* What the fused operations of decoding work on: instances, rollouts in step with each other, the
 * decoder's tables and MEMENTO's memory. All arrays are the back end's. */
#ifndef WF_NN_ROUTING_H
#define WF_NN_ROUTING_H

#include "base/random.h"
#include "nn/operands.h"

#include <math.h>

enum { WF_MOST_NODES = 2048 };

/* A network sees distances times this, so that neighbours are as far apart at any size. It stops
 * growing at 200 stops and a depot: a policy copes with closer neighbours than it was trained on,
 * but is lost among greater distances. */
static inline double wf_distance_scale(int32_t nodes) {
    return sqrt(nodes < 201 ? nodes : 201.0);
}

/* Instances of one size. With vehicles, node 0 is the depot and all have one capacity. */
typedef struct {
    int32_t count, nodes;
    wf_matrix points; /* x and y, in the unit square */
    wf_matrix costs;  /* a padded row for each node; the problem's own, at the same scale */
    double *demands;  /* NULL without vehicles */
    double capacity, largest_demand;
    int32_t load_levels; /* a network sees the room left as one of these, from empty to full */
} wf_instances;

/* A node reached, with what was known on choosing it. */
typedef struct {
    int32_t node;
    wf_real log_probability;
    wf_real room;                  /* as a share of the capacity */
    wf_real correction, log_total; /* MEMENTO's δ for the node, and log Σ exp(δ / T) over all */
} wf_move;

/* One rollout. The caller sets the first part, and `begin` the rest. */
typedef struct {
    int32_t given;  /* entries of its trace to follow, before it chooses for itself */
    int32_t rank;   /* of its first choice, when greedy; without so many its length is INFINITY */
    wf_real weight; /* in a replay, the loss is −weight × Σ log probability */
    wf_random random;

    int32_t step; /* where in the trace it stands */
    int32_t current;
    int32_t context;             /* the first node, or with vehicles the load level */
    int32_t unvisited, feasible; /* how many of its open nodes */
    int32_t choices;             /* `feasible` where this step needs scores, else 0 */
    bool finished;
    double room, length;
} wf_walker;

/* Each instance has an equal share of the rollouts. A trace begins and ends at the first node or
 * the depot. The arrays from `open` on have a padded row for each rollout. */
typedef struct {
    const wf_instances *instances;
    int32_t count, longest;
    wf_real clip;        /* a logit is clip × tanh(score / clip) */
    wf_real temperature; /* 0 is greedy */
    bool replay;         /* follows the traces to learn from them */
    const bool *ends;    /* in a replay, the nodes that are all right after the depot; or NULL */
    wf_walker *walkers;
    wf_move *traces;      /* `longest` for each rollout */
    int32_t *open;        /* nodes to visit, the feasible ones first */
    int32_t *places;      /* of each node in `open` */
    wf_real *scores;      /* in the order of `open`; `judge` turns them into their gradients */
    wf_real *corrections; /* in the same order; NULL while there is no memory to read */
    int32_t *sure_steps;  /* on the host: those that a device may take before it is asked again */
} wf_rollouts;

/* The decoder's vectors are packed in slabs: 16 channels of 4 heads, with the head innermost. One
 * node's weights for those heads then multiply a whole vector register. Whether a row's slabs
 * lie apart or side by side is the back end's own affair. */
enum { WF_SLAB_HEADS = 4, WF_SLAB_CHANNELS = 16, WF_SLAB = WF_SLAB_HEADS * WF_SLAB_CHANNELS };

static inline int32_t wf_head_groups(int32_t heads) {
    return (heads + WF_SLAB_HEADS - 1) / WF_SLAB_HEADS;
}

static inline int32_t wf_slabs(int32_t width, int32_t heads) {
    return wf_head_groups(heads) * wf_padded(width / heads) / WF_SLAB_CHANNELS;
}

/* The glimpse's query is a sum of two parts, so its weights are a product of two table rows. */
typedef struct {
    wf_attention attention; /* without values */
    wf_real *table;     /* exp(score − row maximum): head group × query × padded node × head */
    wf_real *shortcuts; /* added to the glimpse: slab × query; may be NULL */
} wf_query_part;

/* The same type holds the gradients; those of the tables are with respect to the scores. */
typedef struct {
    wf_query_part current, context;
    wf_real *values, *pointers; /* slab × node */
    wf_matrix biases;           /* of the scores: a row for each current node, or each instance */
    /* Only with `batch_rollouts`: the contexts of one instance are repeated for this many latents,
     * each with an equal share of the rollouts. 0 stands for 1. */
    int32_t latents;
} wf_tables;

/* MEMENTO (Chalumeau et al. 2025): a ring of earlier moves for each rollout and node, and the
 * small network that weighs them. */
enum {
    WF_FIELD_ACTION,
    WF_FIELD_LOG_PROBABILITY,
    WF_FIELD_RETURN,
    WF_FIELD_AGE,
    WF_FIELD_MEMORY,
    WF_FIELD_TRAJECTORY,
    WF_FIELD_TAIL,
    WF_FIELD_ROOM, /* with vehicles only */
    WF_FIELDS
};
enum { WF_MEMORY_WIDTH = 8, WF_RING = 40, WF_CORRECTION_GAIN = 10 };

/* Matrices have a row for each input. The budget left takes the action's place among those. */
typedef struct {
    wf_real first[WF_FIELDS][WF_MEMORY_WIDTH], first_bias[WF_MEMORY_WIDTH];
    wf_real second[WF_MEMORY_WIDTH][WF_MEMORY_WIDTH], second_bias[WF_MEMORY_WIDTH];
    wf_real last[WF_MEMORY_WIDTH], last_bias;
} wf_memory_network;

typedef struct {
    const wf_memory_network *network;
    int32_t fields;
    wf_real budget_left; /* from 1 down to 0 */
    wf_real *rings;      /* rollout × node × field × entry, and WF_PADDING more */
    int32_t *written;    /* rollout × node */
    int32_t owners;      /* of rings. With `batch_rollouts`, further rollouts read them in turn */
} wf_memory;

#endif
