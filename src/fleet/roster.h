/* The routes of a district while they are searched. A change is made on drafts of the routes that
 * it touches, so that giving it up costs nothing. Routes may be overloaded or late, at a price. */
#ifndef WF_FLEET_ROSTER_H
#define WF_FLEET_ROSTER_H

#include "fleet/job.h"
#include "fleet/route.h"

enum { WF_MAX_DRAFTS = 16, WF_MAX_REMOVED = 64 };

/* A stop lies in a run of stops, from `first` up to `end`, that have no tied leg. */
typedef struct {
    int16_t route, position, first, end;
} wf_place;

typedef struct {
    const wf_district *district;
    wf_random random;
    wf_prices prices;

    wf_route *routes;
    int32_t route_count;   /* with the empty ones */
    int32_t longest;       /* the most nodes that a route has room for */
    int32_t position_bits; /* that hold any position in a route */
    double *room;          /* for more load in each route; -INFINITY while it has a draft */
    wf_place *places;      /* of each stop, leaving drafts aside */
    int32_t *idle;         /* the empty routes */
    int32_t idle_count;
    int32_t withheld; /* of the empty routes, so many stay so */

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

#endif
