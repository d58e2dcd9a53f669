/* The nested odd cycles of a matching, with their duals (Edmonds 1965).
 *
 * Blossoms are numbered after the nodes, and a node counts as a blossom with no children. Only
 * the outermost ones know their matched edges: the rest follow when a blossom is opened.
 *
 * Duals change with time, at the rate of their `sign`, and are kept as their values at time 0. */
#ifndef WF_GRAPH_BLOSSOMS_H
#define WF_GRAPH_BLOSSOMS_H

#include "base/arena.h"
#include "model/problem.h"

enum { WF_NO_BLOSSOM = -1 };

/* A blossom's level in an alternating tree, whose root is even. */
enum { WF_ODD = -1, WF_IDLE = 0, WF_EVEN = 1 };

/* All that the scan of an edge needs to know about its ends. */
typedef struct {
    double potential; /* the node's dual, with those of all blossoms around it */
    int32_t group;    /* the same for all nodes of an outermost blossom */
    int32_t sign;     /* that blossom's */
} wf_matching_node;

/* Every edge here leads from a node within the blossom to one outside. */
typedef struct {
    double dual;
    int32_t sign;  /* WF_IDLE within another blossom */
    int32_t group; /* a node of its own, that of its largest child */
    int32_t first_node, last_node, size;
    wf_leg match; /* to WF_NO_BLOSSOM where it is exposed */
    wf_leg entry; /* of an odd blossom: to its parent in the tree */
    int32_t tree, tree_next, tree_previous;
    uint32_t mark;
    int32_t parent, child; /* any one child */
    int32_t sibling;       /* the next around the parent's cycle */
    wf_leg to_sibling;
} wf_blossom;

typedef struct {
    int32_t count; /* of nodes */
    wf_matching_node *nodes;
    wf_blossom *blossoms;
    int32_t *owners;     /* of each group: its outermost blossom */
    int32_t *next_nodes; /* a list, in which each blossom's nodes are a run */
    int32_t unused;      /* the first of a list of blossoms, by `sibling` */
} wf_blossoms;

/* How many nodes and blossoms there can be at once. */
static inline int32_t wf_blossom_room(int32_t count) {
    return count + count / 2 + 1;
}

static inline int32_t wf_outermost(const wf_blossoms *self, int32_t node) {
    return self->owners[self->nodes[node].group];
}

static inline wf_leg wf_reversed(wf_leg edge) {
    return (wf_leg){edge.to, edge.from};
}

/* Each node by itself: exposed, idle and with no potential. */
bool wf_blossoms_create(wf_blossoms *self, int32_t count, wf_arena *arena);

/* Returns a new blossom, with the match of `base`, around the cycle of its siblings. */
int32_t wf_close_blossom(wf_blossoms *self, int32_t base);

/* Makes the children of a matched blossom outermost, and matches them. Returns the base: the one
 * that is matched outside. They still know their siblings. */
int32_t wf_open_blossom(wf_blossoms *self, int32_t blossom);

/* Writes each node's partner, once every outermost blossom is matched. */
bool wf_list_mates(wf_blossoms *self, int32_t *mates, wf_arena *scratch);

#endif
