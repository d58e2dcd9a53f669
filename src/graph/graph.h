/* The complete graph that the tour engine sees: symmetric, with integer costs computed on demand.
 *
 * Every problem is reduced to a closed tour of such a graph. An open path gains a hub, equally
 * near to every stop. An asymmetric stop becomes an entry node and an exit node, tied by a fixed
 * edge (Jonker and Volgenant 1983). */
#ifndef WF_GRAPH_GRAPH_H
#define WF_GRAPH_GRAPH_H

#include <math.h>

#include "base/arena.h"
#include "base/sort.h"
#include "wayfare.h"

typedef int64_t wf_cost;

/* Above the length of any tour, and small enough to add a few times. */
#define WF_NO_EDGE ((wf_cost)1 << 60)
enum { WF_NO_NODE = -1 };

typedef enum {
    WF_SPACE_EUCLIDEAN,
    WF_SPACE_MANHATTAN,
    WF_SPACE_MAXIMUM,
    WF_SPACE_SPHERE, /* the points are unit vectors */
    WF_SPACE_MATRIX,
    WF_SPACE_DIRECTED /* an asymmetric matrix */
} wf_space;

typedef struct {
    double at[3];
} wf_point;

/* A node's two neighbours, in no order. */
typedef struct {
    int32_t to[2];
} wf_links;

typedef struct {
    int32_t count;
    wf_space space;
    int32_t *sites;   /* of each node: twice its stop, plus one for an exit node */
    wf_point *points; /* NULL for a matrix */
    wf_links *fixed;  /* edges that every tour has, and that count as free; may be NULL */
    int32_t hub;      /* WF_NO_NODE where there is none; in a directed graph, its entry node */

    const double *matrix; /* the problem's own */
    int32_t stop_count;   /* the matrix's width, and the hub's stop */
    double least, most;   /* entries count from `least`, and cost `forbidden` above `most` */
    wf_cost forbidden;    /* more than any tour of allowed legs */

    /* A distance d costs floor(d * factor + bias) * unit, which covers every rounding rule. */
    double factor, bias;
    wf_rounding rounding; /* of a matrix's entries, before that */
    wf_cost unit;
} wf_graph;

typedef struct {
    int32_t from, to;
    wf_cost cost;
} wf_edge;

typedef struct {
    wf_edge *items;
    int32_t count;
} wf_edges;

static inline double wf_squared_distance(const wf_point *a, const wf_point *b) {
    double x = a->at[0] - b->at[0];
    double y = a->at[1] - b->at[1];
    double z = a->at[2] - b->at[2];
    return x * x + y * y + z * z;
}

/* The angle between unit vectors that are `chord` apart. */
static inline double wf_arc(double chord) {
    double square = chord * chord;
    /* Within 300 km on Earth, this much of the series is exact to the last digits. */
    if (square < 0.0025)
        return chord * (1 + square * (1.0 / 24 + square * (3.0 / 640 + square * (5.0 / 7168))));
    return 2 * asin(WF_MIN(chord / 2, 1));
}

static inline double wf_point_distance(wf_space space, const wf_point *a, const wf_point *b) {
    if (space == WF_SPACE_EUCLIDEAN)
        return sqrt(wf_squared_distance(a, b));
    if (space == WF_SPACE_SPHERE)
        return wf_arc(sqrt(wf_squared_distance(a, b)));
    double x = fabs(a->at[0] - b->at[0]);
    double y = fabs(a->at[1] - b->at[1]);
    double z = fabs(a->at[2] - b->at[2]);
    return space == WF_SPACE_MANHATTAN ? x + y + z : WF_MAX(x, WF_MAX(y, z));
}

static inline wf_cost wf_cost_of_distance(const wf_graph *graph, double distance) {
    return (wf_cost)(distance * graph->factor + graph->bias) * graph->unit;
}

wf_cost wf_any_edge_cost(const wf_graph *graph, int32_t a, int32_t b);

/* WF_NO_EDGE where a directed graph has no such edge. */
static inline wf_cost wf_edge_cost(const wf_graph *graph, int32_t a, int32_t b) {
    if (graph->space != WF_SPACE_EUCLIDEAN || a == graph->hub || b == graph->hub)
        return wf_any_edge_cost(graph, a, b);
    return wf_cost_of_distance(graph,
                               sqrt(wf_squared_distance(&graph->points[a], &graph->points[b])));
}

/* The costs from `node` to each of `others`, or to the first `count` nodes where that is NULL. */
void wf_edge_costs(const wf_graph *graph, int32_t node, const int32_t *others, int32_t count,
                   wf_cost *costs);

static inline bool wf_linked(const wf_links *links, int32_t node) {
    return (links->to[0] == node) | (links->to[1] == node);
}

/* The neighbour that is not `node`. */
static inline int32_t wf_other_link(const wf_links *links, int32_t node) {
    return links->to[links->to[0] == node];
}

static inline void wf_replace_link(wf_links *links, int32_t old, int32_t node) {
    links->to[links->to[0] != old] = node;
}

static inline bool wf_is_fixed(const wf_graph *graph, int32_t a, int32_t b) {
    return graph->fixed && wf_linked(&graph->fixed[a], b);
}

/* How many of a node's two edges in a tour are not fixed. */
static inline int wf_free_ends(const wf_graph *graph, int32_t node) {
    const wf_links *links = graph->fixed ? &graph->fixed[node] : NULL;
    return links ? (links->to[0] == WF_NO_NODE) + (links->to[1] == WF_NO_NODE) : 2;
}

static inline bool wf_is_exit(const wf_graph *graph, int32_t node) {
    return graph->sites[node] & 1;
}

/* The hub where it is equally near to every node, and so nobody's neighbour; else WF_NO_NODE. */
static inline int32_t wf_undirected_hub(const wf_graph *graph) {
    return graph->space == WF_SPACE_DIRECTED ? WF_NO_NODE : graph->hub;
}

/* An edge's cost with the penalties of its ends. */
static inline wf_cost wf_edge_weight(const wf_edge *edge, const wf_cost *penalties) {
    return edge->cost + penalties[edge->from] + penalties[edge->to];
}

/* Links for `count` nodes, all WF_NO_NODE. */
wf_links *wf_links_create(wf_arena *arena, int32_t count);

/* The graph on some of the nodes, numbered as listed, with no edge fixed. */
bool wf_subgraph(const wf_graph *graph, const int32_t *nodes, int32_t count, wf_arena *arena,
                 wf_graph *out);

#endif
