/* Each move gives a city a leg to another, which is mostly one of its neighbours, since at a useful
 * temperature nearly all other moves would be refused (Johnson and McGeoch 1997). */
#include "tour/metropolis.h"

#include <string.h>

enum { NEAREST = 6, FAR_MOVE_IN = 32 };
/* A move that rewrites, or must add up, more cities than this is tried less often in proportion. So
 * is the move that undoes it, and the mean time of a move stays constant at any size. */
enum { FREE_SPAN = 512, FREE_DIRECTED_SPAN = 16 };
/* Copying the best tour takes about as long as one move for this many cities. */
enum { CITIES_PER_MOVE = 64 };

#define INLINE static inline __attribute__((always_inline))

/* The loop is compiled for each kind of costs, as the commonest then needs no calls or tests. */
typedef enum { PLAIN, SYMMETRIC, DIRECTED } kind;

static bool is_directed(const wf_ring *ring) {
    return ring->graph->space == WF_SPACE_DIRECTED;
}

INLINE wf_cost leg(const wf_ring *ring, kind costs, int32_t from, int32_t to) {
    const wf_graph *graph = ring->graph;
    if (costs == PLAIN)
        return wf_cost_of_distance(
            graph, sqrt(wf_squared_distance(&graph->points[from], &graph->points[to])));
    return costs == DIRECTED ? wf_any_edge_cost(graph, 2 * from + 1, 2 * to)
                             : wf_any_edge_cost(graph, from, to);
}

INLINE bool is_tied(const wf_ring *ring, kind costs, int32_t from, int32_t to) {
    return costs == DIRECTED ? wf_is_fixed(ring->graph, 2 * from + 1, 2 * to)
                             : costs == SYMMETRIC && wf_is_fixed(ring->graph, from, to);
}

INLINE int32_t after(const wf_ring *ring, int32_t position) {
    return position + 1 < ring->count ? position + 1 : 0;
}

INLINE int32_t before(const wf_ring *ring, int32_t position) {
    return (position > 0 ? position : ring->count) - 1;
}

/* How many positions there are from `first` onward to `last`, with both. */
INLINE int32_t span_of(const wf_ring *ring, int32_t first, int32_t last) {
    return last - first + 1 + (last < first ? ring->count : 0);
}

INLINE void place(wf_ring *ring, int32_t city, int32_t position) {
    ring->order[position] = city;
    ring->positions[city] = position;
}

void wf_ring_note_best(wf_ring *ring) {
    if (ring->length >= ring->best_length)
        return;
    memcpy(ring->best_order, ring->order, (size_t)ring->count * sizeof *ring->order);
    ring->best_length = ring->length;
    ring->moves_at_best = ring->moves;
}

/* ---- Judging ---- */

INLINE bool is_worth_trying(wf_ring *ring, int32_t span, int32_t free_span) {
    return span <= free_span || wf_random_below(&ring->random, span) < free_span;
}

/* True with probability exp(-change / temperature), and then books the change. */
INLINE bool accepts(wf_ring *ring, wf_cost change, double coldness) {
    double x = change > 0 ? (double)change * coldness : 0;
    double chance = wf_random_unit(&ring->random);
    ring->judged++;
    /* The start of the series for exp(x) settles nearly every refusal. */
    if (!(chance * (1 + x * (1 + x * (0.5 + x * (1.0 / 6)))) < 1) || (x > 0 && chance >= exp(-x)))
        return false;
    if (change > 0 && (ring->moves - ring->moves_at_best) * CITIES_PER_MOVE >= ring->count)
        wf_ring_note_best(ring);
    ring->accepted++;
    ring->length += change;
    return true;
}

/* ---- Reversing a segment ---- */

static void reverse(wf_ring *ring, int32_t first, int32_t last) {
    for (int32_t swaps = span_of(ring, first, last) / 2; swaps > 0; swaps--) {
        int32_t city = ring->order[first];
        place(ring, ring->order[last], first);
        place(ring, city, last);
        first = after(ring, first);
        last = before(ring, last);
    }
}

/* Adds what it costs to drive the segment's own legs the other way; false where one is fixed. */
static bool add_turning(const wf_ring *ring, int32_t first, int32_t last, wf_cost *change) {
    for (int32_t at = first; at != last; at = after(ring, at)) {
        int32_t from = ring->order[at];
        int32_t to = ring->order[after(ring, at)];
        if (is_tied(ring, DIRECTED, from, to))
            return false;
        *change += leg(ring, DIRECTED, to, from) - leg(ring, DIRECTED, from, to);
    }
    return true;
}

INLINE void try_reversal(wf_ring *ring, kind costs, int32_t first, int32_t last, double coldness) {
    int32_t span = span_of(ring, first, last);
    /* With symmetric costs, reversing the rest of the ring gives the same tour. */
    int32_t work = costs == DIRECTED ? span : WF_MIN(span, ring->count - span);
    if (work < 2 ||
        !is_worth_trying(ring, work, costs == DIRECTED ? FREE_DIRECTED_SPAN : FREE_SPAN))
        return;
    int32_t a = ring->order[before(ring, first)];
    int32_t b = ring->order[first];
    int32_t c = ring->order[last];
    int32_t d = ring->order[after(ring, last)];
    if (is_tied(ring, costs, a, b) || is_tied(ring, costs, c, d))
        return;
    wf_cost change = leg(ring, costs, a, c) + leg(ring, costs, b, d) - leg(ring, costs, a, b) -
                     leg(ring, costs, c, d);
    if ((costs == DIRECTED && !add_turning(ring, first, last, &change)) ||
        !accepts(ring, change, coldness))
        return;
    if (work == span)
        reverse(ring, first, last);
    else
        reverse(ring, after(ring, last), before(ring, first));
}

/* ---- Moving one city ---- */

/* Takes the city at `from` to `to`; those on the way each step toward its old place. */
static void carry(wf_ring *ring, int32_t from, int32_t to, bool forward) {
    int32_t city = ring->order[from];
    while (from != to) {
        int32_t next = forward ? after(ring, from) : before(ring, from);
        place(ring, ring->order[next], from);
        from = next;
    }
    place(ring, city, to);
}

/* Into the leg that leaves the position `gap`. */
INLINE void try_relocation(wf_ring *ring, kind costs, int32_t from, int32_t gap, double coldness) {
    int32_t span = span_of(ring, from, gap);
    int32_t work = WF_MIN(span - 1, ring->count - span);
    if (work < 1 || !is_worth_trying(ring, work, FREE_SPAN))
        return;
    int32_t city = ring->order[from];
    int32_t a = ring->order[before(ring, from)];
    int32_t b = ring->order[after(ring, from)];
    int32_t c = ring->order[gap];
    int32_t d = ring->order[after(ring, gap)];
    if (is_tied(ring, costs, a, city) || is_tied(ring, costs, city, b) ||
        is_tied(ring, costs, c, d))
        return;
    wf_cost saved = leg(ring, costs, a, city) + leg(ring, costs, city, b) - leg(ring, costs, a, b);
    wf_cost added = leg(ring, costs, c, city) + leg(ring, costs, city, d) - leg(ring, costs, c, d);
    bool forward = work == span - 1;
    if (accepts(ring, added - saved, coldness))
        carry(ring, from, forward ? gap : after(ring, gap), forward);
}

/* ---- The loop ---- */

/* A city for `city` to lead to, or to follow; now and then, the city itself. */
INLINE int32_t pick_partner(wf_ring *ring, kind costs, int32_t city, bool leading, uint32_t bits) {
    int32_t node = costs == DIRECTED ? 2 * city + leading : city;
    const int32_t *row = wf_neighbours_of(&ring->neighbours, node);
    int32_t slot = (int32_t)((bits >> 16) * (uint32_t)ring->neighbours.width >> 16);
    /* The slots of empty directions go to the nearest. */
    int32_t other = row[slot >= NEAREST && row[slot] == node ? slot - NEAREST : slot];
    if (other == node || bits % FAR_MOVE_IN == 0)
        return wf_random_below(&ring->random, ring->count);
    return costs == DIRECTED ? other / 2 : other;
}

INLINE void try_moves(wf_ring *ring, kind costs, int64_t moves, double coldness,
                      wf_mutation mutation) {
    for (; moves > 0; moves--, ring->moves++) {
        /* Cities take turns, as those with near numbers are near in memory too. */
        int32_t city = ring->turn = after(ring, ring->turn);
        uint64_t bits = wf_random_next(&ring->random);
        bool leading = bits >> 63;
        int32_t here = ring->positions[city];
        int32_t there = ring->positions[pick_partner(ring, costs, city, leading, (uint32_t)bits)];
        if (here == there)
            continue;
        if (mutation == WF_MUTATION_BOTH ? bits >> 62 & 1 : mutation == WF_MUTATION_MOVE)
            try_relocation(ring, costs, here, leading ? before(ring, there) : there, coldness);
        else
            try_reversal(ring, costs, leading ? after(ring, here) : there,
                         leading ? there : before(ring, here), coldness);
    }
}

bool wf_ring_can_change(const wf_ring *ring) {
    return ring->count > (is_directed(ring) ? 2 : 3);
}

void wf_ring_try_moves(wf_ring *ring, int64_t moves, double temperature, wf_mutation mutation) {
    const wf_graph *graph = ring->graph;
    double coldness = temperature > 0 ? 1 / temperature : INFINITY;
    if (!wf_ring_can_change(ring))
        return;
    if (is_directed(ring))
        try_moves(ring, DIRECTED, moves, coldness, mutation);
    else if (graph->space != WF_SPACE_EUCLIDEAN || graph->hub != WF_NO_NODE || graph->fixed)
        try_moves(ring, SYMMETRIC, moves, coldness, mutation);
    else
        try_moves(ring, PLAIN, moves, coldness, mutation);
}

/* ---- Setting up, and reading ---- */

static void follow_tour(wf_ring *ring, const wf_tour *tour) {
    bool directed = is_directed(ring);
    /* A directed tour may be stored against the way that it is driven. */
    bool backward = directed && wf_next_node(tour, 0) != 1;
    for (int32_t i = 0, size = 0; i < tour->count; i++) {
        int32_t node = tour->order[backward ? tour->count - 1 - i : i];
        if (!wf_is_exit(ring->graph, node))
            place(ring, node >> directed, size++);
    }
    ring->length = tour->length;
    wf_ring_note_best(ring);
}

bool wf_ring_create(wf_ring *ring, wf_job *job) {
    *ring = (wf_ring){.graph = job->graph, .random = job->random, .best_length = INT64_MAX};
    ring->count = job->graph->count >> is_directed(ring);
    ring->order = WF_NEW(job->arena, int32_t, ring->count);
    ring->positions = WF_NEW(job->arena, int32_t, ring->count);
    ring->best_order = WF_NEW(job->arena, int32_t, ring->count);
    wf_neighbourhood shape = {.nearest = NEAREST, .per_quadrant = 1};
    if (job->arena->failed || !wf_find_neighbours(job->graph, shape, job->budget, job->team,
                                                  job->arena, &ring->neighbours))
        return false;
    follow_tour(ring, &job->best);
    return true;
}

/* A geometric mean, which neither a remote stop nor a huge entry of a matrix can sway. */
double wf_ring_roughness(const wf_ring *ring) {
    enum { SAMPLE = 2000 };
    const wf_graph *graph = ring->graph;
    double logarithms = 0;
    int32_t found = 0;
    for (int32_t node = 0; node < graph->count; node += graph->count / SAMPLE + 1) {
        const int32_t *row = wf_neighbours_of(&ring->neighbours, node);
        wf_cost least = WF_NO_EDGE;
        wf_cost most = 0;
        for (int32_t slot = 0; slot < NEAREST && row[slot] != node; slot++) {
            wf_cost cost = wf_edge_cost(graph, node, row[slot]);
            least = WF_MIN(least, cost);
            most = cost < graph->forbidden ? WF_MAX(most, cost) : most;
        }
        /* Where all are equally far, the distance itself has to do. */
        logarithms += most > 0 ? log((double)(most > least ? most - least : most)) : 0;
        found += most > 0;
    }
    return found ? exp(logarithms / found) : 0;
}

void wf_ring_list_nodes(const wf_ring *ring, bool best, int32_t *nodes) {
    const int32_t *order = best ? ring->best_order : ring->order;
    bool directed = is_directed(ring);
    for (int32_t i = 0; i < ring->graph->count; i++)
        nodes[i] = directed ? 2 * order[i / 2] + i % 2 : order[i];
}
