/* The routes of a district while they are searched. A change is made on drafts of the routes that
 * it touches, so that giving it up costs nothing. Routes may be overloaded or late, at a price. */
#ifndef WF_FLEET_ROSTER_H
#define WF_FLEET_ROSTER_H

#include "base/cpu.h"
#include "fleet/district.h"
#include "fleet/job.h"

enum { WF_MAX_DRAFTS = 16, WF_MAX_REMOVED = 64 };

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
    wf_span *heads;    /* up to and with each node */
    wf_span *tails;    /* from each node on, counted from the last */
} wf_route;

/* A stop lies in a run of stops, from `first` up to `end`, that have no tied leg. */
typedef struct {
    int16_t route, position, first, end;
} wf_place;

typedef struct {
    const wf_district *district;
    wf_random random;
    wf_prices prices; /* of a unit of overload and of overtime */

    wf_route *routes;
    int32_t route_count; /* with the empty ones */
    int32_t longest;     /* the most nodes that a route has room for */
    int32_t position_bits;
    double *room;     /* for more load in each route; -INFINITY while it has a draft */
    wf_place *places; /* of each stop, leaving drafts aside */
    int32_t *idle;    /* the empty routes */
    int32_t idle_count;

    double cost;
    int32_t overloaded, late, barred; /* numbers of routes; a barred one takes a forbidden leg */

    wf_route drafts[WF_MAX_DRAFTS];
    int32_t draft_count, idle_drafted;
    int32_t removed[WF_MAX_REMOVED + 2 * WF_LANES];
    int32_t removed_count;

    /* Each route as it was when last kept, and those that have changed since. */
    int32_t *kept, *changed;
    bool *has_changed;
    int32_t changed_count;
    double kept_cost;
    bool kept_feasible;
} wf_roster;

/* With room for these routes of a measured district to change, and for `spare` more. */
bool wf_roster_create(const wf_district *district, const wf_routes *routes, int32_t spare,
                      wf_arena *arena, wf_roster *out);

/* Takes these routes, and keeps them. */
void wf_roster_load(wf_roster *roster, const wf_routes *routes);

/* Remembers the routes as they are. */
void wf_roster_keep(wf_roster *roster);

/* The kept routes where they are feasible, and else the present ones. */
void wf_roster_result(wf_roster *roster, wf_routes *out);

/* Puts the drafts in place of their routes. */
void wf_roster_commit(wf_roster *roster);
void wf_roster_discard(wf_roster *roster);

/* Brings a draft's timing up to date, where its nodes from `first` up to `end` are new. */
void wf_time_draft(const wf_district *district, wf_route *draft, int32_t first, int32_t end);

static inline int32_t wf_any_stop(wf_roster *roster) {
    return WF_FIRST_STOP +
           wf_random_below(&roster->random, roster->district->count - WF_FIRST_STOP);
}

static inline bool wf_roster_feasible(const wf_roster *roster) {
    return roster->overloaded + roster->late + roster->barred == 0;
}

/* A route's cost, with the price of the rules that it breaks. */
static inline double wf_priced_cost(const wf_roster *roster, const wf_route *route) {
    double overload = wf_excess(route->load, roster->district->rules.capacity);
    return route->cost + roster->prices.load * overload + roster->prices.time * route->overtime;
}

/* What the drafts would add to the priced cost. */
static inline double wf_drafted_change(const wf_roster *roster) {
    double change = 0;
    for (int32_t i = 0; i < roster->draft_count; i++)
        change += wf_priced_cost(roster, &roster->drafts[i]) -
                  wf_priced_cost(roster, &roster->routes[roster->drafts[i].number]);
    return change;
}

/* Opens a draft for a route, to be filled. */
static inline wf_route *wf_open_draft(wf_roster *roster, int32_t number) {
    wf_route *draft = &roster->drafts[roster->draft_count++];
    roster->room[number] = -INFINITY;
    draft->number = number;
    draft->overtime = 0;
    return draft;
}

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

#endif
