/* One route of a district, laid out for scanning, and how a draft is put together from pieces. */
#ifndef WF_FLEET_ROUTE_H
#define WF_FLEET_ROUTE_H

#include "base/cpu.h"
#include "fleet/district.h"

/* Vectors may read and write this far past a route's end. */
enum { WF_ROUTE_SPARE = 3 * WF_LANES };

typedef struct {
    double cost, load;
} wf_tally;

typedef struct {
    int32_t number; /* its place in the roster */
    int32_t size;   /* of `nodes`, which begin with WF_OUT and end with WF_BACK */
    double cost, load, overtime;
    int32_t *nodes;
    float *legs;       /* from each node to the next */
    wf_tally *tallies; /* up to and with each node; not in a draft */

    /* The timing up to and with each node, and from each on, counted from the last. A draft works
     * them out only as far as they are asked for. */
    wf_span *heads, *tails;
    int32_t heads_known, tails_known;
} wf_route;

/* Copies whole vectors, so both arrays must have that much to spare. */
static inline void wf_copy_words(void *to, const void *from, int32_t count) {
    wf_int_lanes *target = to;
    const wf_int_lanes *source = from;
    target[0] = source[0];
    target[1] = source[1];
    for (int32_t i = 2; i * WF_LANES < count; i++)
        target[i] = source[i];
}

/* Begins a draft with a route's nodes up to `end`. */
static inline void wf_copy_head(wf_route *draft, const wf_route *route, int32_t end) {
    wf_copy_words(draft->nodes, route->nodes, end);
    wf_copy_words(draft->legs, route->legs, end);
    draft->size = end;
    draft->cost = route->tallies[end - 1].cost;
    draft->load = route->tallies[end - 1].load;
}

/* Adds a route's nodes from `first` up to `end` to a draft. They are none too often, and too
 * unpredictably, for a branch. */
static inline void wf_append(const wf_district *district, wf_route *draft, const wf_route *route,
                             int32_t first, int32_t end) {
    int32_t size = draft->size;
    float leg = wf_leg_cost(district, draft->nodes[size - 1], route->nodes[first]);
    draft->legs[size - 1] = leg;
    wf_copy_words(draft->nodes + size, route->nodes + first, end - first);
    wf_copy_words(draft->legs + size, route->legs + first, end - first);
    draft->size = size + end - first;
    static const double ANY[] = {0, 1};
    draft->cost +=
        ANY[end > first] * (leg + (route->tallies[end - 1].cost - route->tallies[first].cost));
    draft->load += route->tallies[end - 1].load - route->tallies[first - 1].load;
}

/* ---- Timing ---- */

static inline const wf_span *wf_head(const wf_district *district, wf_route *route,
                                     int32_t position) {
    for (const int32_t *nodes = route->nodes; route->heads_known <= position;
         route->heads_known++) {
        int32_t i = route->heads_known;
        route->heads[i] =
            wf_join_spans(route->heads[i - 1], wf_leg_time(district, nodes[i - 1], nodes[i]),
                          district->spans[nodes[i]]);
    }
    return &route->heads[position];
}

static inline const wf_span *wf_tail(const wf_district *district, wf_route *route,
                                     int32_t position) {
    int32_t last = route->size - 1;
    for (const int32_t *nodes = route->nodes; route->tails_known <= last - position;
         route->tails_known++) {
        int32_t i = last - route->tails_known;
        route->tails[last - i] =
            wf_join_spans(district->spans[nodes[i]], wf_leg_time(district, nodes[i], nodes[i + 1]),
                          route->tails[last - i - 1]);
    }
    return &route->tails[last - position];
}

/* Takes over the timing of a route's first or last `count` nodes, which a draft has too. */
static inline void wf_share_heads(wf_route *draft, const wf_route *route, int32_t count) {
    memcpy(draft->heads, route->heads, (size_t)count * sizeof *draft->heads);
    draft->heads_known = count;
}

static inline void wf_share_tails(wf_route *draft, const wf_route *route, int32_t count) {
    memcpy(draft->tails, route->tails, (size_t)count * sizeof *draft->tails);
    draft->tails_known = count;
}

/* Works the overtime out, from the two sides of the leg that leaves `position`. */
static inline void wf_time_route(const wf_district *district, wf_route *route, int32_t position) {
    double travel = wf_leg_time(district, route->nodes[position], route->nodes[position + 1]);
    wf_span whole = wf_join_spans(*wf_head(district, route, position), travel,
                                  *wf_tail(district, route, position + 1));
    route->overtime = route->size > 2 ? wf_overtime(whole, district->rules.max_duration) : 0;
}

#endif
