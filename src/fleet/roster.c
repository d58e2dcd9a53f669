#include "fleet/roster.h"

/* The most nodes in a route: those of the lightest stops that overload it by half. */
static int32_t longest_route(const wf_district *district, const wf_routes *routes) {
    double loads[WF_RANKS] = {0};
    int32_t counts[WF_RANKS] = {0};
    for (int32_t node = WF_FIRST_STOP; node < district->count; node++) {
        loads[district->ranks[WF_LARGEST_FIRST][node]] += district->demands[node];
        counts[district->ranks[WF_LARGEST_FIRST][node]]++;
    }
    double room = 1.5 * district->rules.capacity;
    int32_t longest = 2;
    /* The stops of one rank are either equal, or no more than this. */
    int32_t unequal = district->count / WF_RANKS + 1;
    for (int rank = WF_RANKS - 1; rank >= 0 && room >= 0; rank--) {
        longest += loads[rank] <= room ? counts[rank]
                                       : (int32_t)(counts[rank] * room / loads[rank]) + unequal;
        room -= loads[rank];
    }
    for (int32_t first = 0, end = 0; first < routes->size; first = end + 1) {
        end = wf_route_end(routes, first);
        longest = WF_MAX(longest, end - first + 2);
    }
    return longest + 1;
}

bool wf_roster_create(const wf_district *district, const wf_routes *routes, int32_t spare,
                      wf_arena *arena, wf_roster *out) {
    int32_t vehicles = wf_count_routes(routes) + spare;
    int32_t longest = longest_route(district, routes);
    size_t room = (size_t)(longest + WF_ROUTE_SPARE + 15) / 16 * 16 | 16;
    size_t cells = room * (size_t)(vehicles + WF_MAX_DRAFTS);
    *out = (wf_roster){.district = district,
                       .routes = WF_NEW(arena, wf_route, vehicles),
                       .route_count = vehicles,
                       .longest = longest,
                       .position_bits = 32 - __builtin_clz((unsigned)(longest + WF_LANES)),
                       .room = WF_NEW(arena, double, vehicles),
                       .places = WF_NEW(arena, wf_place, district->count),
                       .idle = WF_NEW(arena, int32_t, vehicles),
                       .kept = WF_NEW(arena, int32_t, (size_t)vehicles * (size_t)longest),
                       .changed = WF_NEW(arena, int32_t, vehicles + 1),
                       .has_changed = WF_ZEROED(arena, bool, vehicles)};
    int32_t *nodes = WF_ZEROED(arena, int32_t, cells);
    float *legs = WF_ZEROED(arena, float, cells);
    wf_tally *tallies = WF_NEW(arena, wf_tally, cells);
    wf_span *spans = district->rules.timed ? WF_NEW(arena, wf_span, 2 * cells) : NULL;
    if (arena->failed)
        return false;
    for (int32_t i = 0; i < vehicles + WF_MAX_DRAFTS; i++) {
        size_t offset = room * (size_t)i;
        *(i < vehicles ? &out->routes[i] : &out->drafts[i - vehicles]) =
            (wf_route){.number = i,
                       .nodes = nodes + offset,
                       .legs = legs + offset,
                       .tallies = tallies + offset,
                       .heads = spans ? spans + 2 * offset : NULL,
                       .tails = spans ? spans + 2 * offset + room : NULL};
    }
    return true;
}

static void count_route(wf_roster *self, const wf_route *route, int32_t sign) {
    const wf_rules *rules = &self->district->rules;
    self->cost += sign * route->cost;
    self->overloaded += sign * (route->load > rules->capacity);
    self->late += sign * (route->overtime > 0);
    self->barred += sign * (route->cost > rules->forbidden / 2);
}

/* Shuts the stops at either end of a tied leg out of the runs that can be removed. */
static void mark_free_runs(wf_roster *self, const wf_route *route) {
    for (int32_t first = 1, end = 1; first < route->size - 1; first = ++end) {
        while (end < route->size - 1 && route->legs[end] != WF_TIED &&
               route->legs[end - 1] != WF_TIED)
            end++;
        for (int32_t i = first; i < end; i++) {
            self->places[route->nodes[i]].first = (int16_t)first;
            self->places[route->nodes[i]].end = (int16_t)end;
        }
        if (end < route->size - 1)
            self->places[route->nodes[end]].end = 0;
    }
}

static void enter_route(wf_roster *self, wf_route *route) {
    const double *demands = self->district->demands;
    wf_tally tally = route->tallies[0] = (wf_tally){0};
    bool tied = false;
    for (int32_t i = 1; i < route->size; i++) {
        int32_t node = route->nodes[i];
        float leg = route->legs[i - 1];
        tied |= leg == WF_TIED;
        tally.cost += leg == WF_TIED ? 0 : leg;
        tally.load += demands[node];
        route->tallies[i] = tally;
        self->places[node] =
            (wf_place){(int16_t)route->number, (int16_t)i, 1, (int16_t)(route->size - 1)};
    }
    if (tied)
        mark_free_runs(self, route);
    if (self->district->rules.timed) {
        wf_tail(self->district, route, 1);
        wf_time_route(self->district, route, route->size - 2);
    }
    route->cost = tally.cost;
    route->load = tally.load;
    self->room[route->number] = self->district->rules.capacity - tally.load;
    count_route(self, route, 1);
    if (route->size == 2)
        self->idle[self->idle_count++] = route->number;
    self->changed[self->changed_count] = route->number;
    self->changed_count += !self->has_changed[route->number];
    self->has_changed[route->number] = true;
}

/* Takes stops up to WF_BACK, and returns the place after it. */
static const int32_t *fill_route(wf_roster *self, wf_route *route, const int32_t *stops) {
    const wf_district *district = self->district;
    route->nodes[0] = WF_OUT;
    route->size = 1;
    for (int32_t from = WF_OUT; from != WF_BACK; from = *stops++) {
        route->legs[route->size - 1] = wf_leg_cost(district, from, *stops);
        route->nodes[route->size++] = *stops;
    }
    if (district->rules.timed) {
        route->heads[0] = district->spans[WF_OUT];
        route->tails[0] = district->spans[WF_BACK];
        route->heads_known = route->tails_known = 1;
    }
    enter_route(self, route);
    return stops;
}

void wf_roster_load(wf_roster *roster, const wf_routes *routes) {
    static const int32_t NO_STOPS[] = {WF_BACK};
    roster->cost = 0;
    roster->overloaded = roster->late = roster->barred = roster->idle_count = roster->withheld = 0;
    const int32_t *next = routes->nodes;
    for (wf_route *route = roster->routes; route < roster->routes + roster->route_count; route++) {
        if (next < routes->nodes + routes->size)
            next = fill_route(roster, route, next);
        else
            fill_route(roster, route, NO_STOPS);
    }
    wf_roster_keep(roster);
}

static int32_t *kept_stops(const wf_roster *self, int32_t number) {
    return self->kept + (size_t)number * (size_t)self->longest;
}

void wf_roster_commit(wf_roster *roster) {
    roster->idle_count -= roster->idle_drafted;
    for (int32_t i = 0; i < roster->draft_count; i++) {
        wf_route *route = &roster->routes[roster->drafts[i].number];
        wf_route old = *route;
        count_route(roster, route, -1);
        *route = roster->drafts[i];
        roster->drafts[i] = old;
        enter_route(roster, route);
    }
    roster->draft_count = roster->idle_drafted = 0;
}

void wf_roster_discard(wf_roster *roster) {
    for (int32_t i = 0; i < roster->draft_count; i++) {
        int32_t number = roster->drafts[i].number;
        roster->room[number] = roster->district->rules.capacity - roster->routes[number].load;
    }
    roster->draft_count = roster->idle_drafted = 0;
}

void wf_roster_keep(wf_roster *roster) {
    while (roster->changed_count > 0) {
        const wf_route *route = &roster->routes[roster->changed[--roster->changed_count]];
        memcpy(kept_stops(roster, route->number), route->nodes + 1,
               (size_t)(route->size - 1) * sizeof *route->nodes);
        roster->has_changed[route->number] = false;
    }
    /* A huge leg that has come and gone leaves its rounding in the running sum. */
    roster->cost = 0;
    for (int32_t number = 0; number < roster->route_count; number++)
        roster->cost += roster->routes[number].cost;
    roster->kept_cost = roster->cost;
    roster->kept_feasible = wf_roster_feasible(roster);
}

void wf_roster_result(wf_roster *roster, wf_routes *out) {
    if (!roster->kept_feasible)
        wf_roster_keep(roster);
    *out = (wf_routes){out->nodes, 0, roster->kept_cost, roster->kept_feasible};
    for (int32_t number = 0; number < roster->route_count; number++) {
        const int32_t *node = kept_stops(roster, number);
        for (bool more = *node != WF_BACK; more; node++) {
            out->nodes[out->size++] = *node;
            more = *node != WF_BACK;
        }
    }
}
