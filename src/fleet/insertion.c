#include "fleet/insertion.h"

#include "fleet/chains.h"

/* Breaking a rule costs this many times its usual price. */
#define STRICTNESS 1000.0

/* Where the routes nearby have no good place, this many others are tried. */
enum { OTHER_ROUTES = 16 };
/* Gaps are tried from a route's end, as far back as these two allow. Stops with windows come in
 * the order of their closing, so theirs is seldom far. */
enum { LEAST_REACH = 60, ALL_REACHES = 1000000 };

typedef struct {
    double cost;
    int32_t route, from, to;
    bool clean; /* it breaks no rule further */
} gap;

typedef struct {
    int32_t first, last;
    int32_t tried_for; /* the last stop */
    double load;
    wf_trip outward; /* to its first stop */
} route_state;

typedef struct {
    wf_fleet_job *job;
    const wf_network *network;
    wf_chains chains; /* their routes are places in `routes`, until the end */
    route_state *routes;
    int32_t route_count, vehicles;
    int32_t reach;
    wf_trip *onward; /* from each stop to the next */
    wf_span *heads;  /* up to and with each stop, and the depot's own */
} inserter;

static wf_trip *trip_from(inserter *self, int32_t route, int32_t node) {
    return node == WF_OUT ? &self->routes[route].outward : &self->onward[node];
}

/* `tail` is the timing from `to` on. */
static void try_gap(inserter *self, int32_t stop, gap place, const wf_span *tail, gap *best) {
    const wf_network *network = self->network;
    const wf_rules *rules = &network->rules;
    double load = self->routes[place.route].load;
    double overload = wf_excess(load + network->demands[stop], rules->capacity) -
                      wf_excess(load, rules->capacity);
    wf_trip old = *trip_from(self, place.route, place.from);
    wf_trip in = wf_trip_between(network, place.from, stop);
    wf_trip out = wf_trip_between(network, stop, place.to);
    double delay = 0;
    if (tail) {
        wf_span head = self->heads[place.from];
        wf_span whole =
            wf_join_spans(wf_join_spans(head, in.time, network->spans[stop]), out.time, *tail);
        delay = wf_overtime(whole, rules->max_duration) -
                wf_overtime(wf_join_spans(head, old.time, *tail), rules->max_duration);
    }
    double detour = (double)in.cost + out.cost - old.cost;
    place.clean = overload == 0 && delay <= 0 && detour < rules->forbidden / 2;
    place.cost =
        detour + STRICTNESS * (self->job->prices.load * overload + self->job->prices.time * delay);
    if (place.clean != best->clean ? place.clean : place.cost < best->cost)
        *best = place;
}

static void try_route(inserter *self, int32_t stop, int32_t route, gap *best) {
    const wf_network *network = self->network;
    route_state *state = &self->routes[route];
    bool full = state->load + network->demands[stop] > network->rules.capacity;
    if (state->tried_for == stop || (full && best->clean))
        return;
    state->tried_for = stop;
    wf_span tail = network->spans ? network->spans[WF_BACK] : (wf_span){0};
    gap place = {.route = route, .from = state->last, .to = WF_BACK};
    for (int32_t tried = 0; tried < self->reach; tried++) {
        try_gap(self, stop, place, network->spans ? &tail : NULL, best);
        if (place.from == WF_OUT)
            return;
        if (network->spans)
            tail = wf_join_spans(network->spans[place.from], self->onward[place.from].time, tail);
        place.to = place.from;
        place.from = self->chains.previous[place.from];
    }
}

/* Without times, the gaps beside a stop can be judged on their own. */
static void try_near(inserter *self, int32_t stop, int32_t other, gap *best) {
    const wf_chains *chains = &self->chains;
    int32_t route = chains->route[other];
    if (route == WF_NO_NODE)
        return;
    if (self->network->spans) {
        try_route(self, stop, route, best);
        return;
    }
    try_gap(self, stop, (gap){.route = route, .from = chains->previous[other], .to = other}, NULL,
            best);
    try_gap(self, stop, (gap){.route = route, .from = other, .to = chains->next[other]}, NULL,
            best);
}

static gap find_gap(inserter *self, int32_t stop, int32_t stop_before) {
    const int32_t *nearby = wf_neighbours_of(&self->network->neighbours, stop);
    gap best = {.cost = INFINITY};
    for (int32_t i = 0; i < self->network->neighbours.width; i++)
        try_near(self, stop, nearby[i], &best);
    try_near(self, stop, stop_before, &best);
    int32_t others = best.clean ? 0 : WF_MIN(self->route_count, OTHER_ROUTES);
    for (int32_t i = 0, offset = wf_random_below(&self->job->random, self->route_count); i < others;
         i++)
        try_route(self, stop, (offset + i) % self->route_count, &best);
    if (self->route_count < self->vehicles) {
        self->routes[self->route_count] = (route_state){.first = WF_BACK, .last = WF_OUT};
        try_route(self, stop, self->route_count, &best);
    }
    return best;
}

static void time_from(inserter *self, int32_t route, int32_t node) {
    for (; self->heads && node != WF_BACK; node = self->chains.next[node]) {
        int32_t before = self->chains.previous[node];
        self->heads[node] = wf_join_spans(self->heads[before], trip_from(self, route, before)->time,
                                          self->network->spans[node]);
    }
}

static void insert(inserter *self, int32_t stop, gap place) {
    route_state *state = &self->routes[place.route];
    wf_chain(&self->chains, place.from, stop);
    wf_chain(&self->chains, stop, place.to);
    self->chains.route[stop] = place.route;
    *trip_from(self, place.route, place.from) = wf_trip_between(self->network, place.from, stop);
    self->onward[stop] = wf_trip_between(self->network, stop, place.to);
    state->first = place.from == WF_OUT ? stop : state->first;
    state->last = place.to == WF_BACK ? stop : state->last;
    state->load += self->network->demands[stop];
    self->route_count += place.route == self->route_count;
    time_from(self, place.route, stop);
}

static void take_routes(inserter *self, const wf_routes *routes) {
    if (self->heads)
        self->heads[WF_OUT] = self->network->spans[WF_OUT];
    for (int32_t i = 0, last = WF_OUT; i < routes->size; i++) {
        int32_t node = routes->nodes[i];
        if (last == WF_OUT)
            self->routes[self->route_count++] = (route_state){0};
        if (node != WF_BACK)
            insert(self, node, (gap){.route = self->route_count - 1, .from = last, .to = WF_BACK});
        last = node == WF_BACK ? WF_OUT : node;
    }
}

/* Those that close first come first, or else the largest. For long routes that matters less than
 * to find neighbours in place, which the nodes' own order gives. */
static int32_t list_missing(const inserter *self, wf_keyed *missing, wf_keyed *spare) {
    const wf_network *network = self->network;
    bool long_routes = network->count / WF_MAX(self->route_count, 1) > LEAST_REACH;
    int32_t count = 0;
    for (int32_t node = WF_FIRST_STOP; node < network->count; node++) {
        double key =
            network->problem->fleet.latest
                ? WF_MIN(network->spans[node].latest_start - network->spans[WF_OUT].earliest_end,
                         1e38)
            : long_routes ? 0
                          : -network->demands[node];
        if (self->chains.route[node] == WF_NO_NODE)
            missing[count++] = wf_float_key((float)key, node);
    }
    wf_sort(missing, spare, count);
    return count;
}

bool wf_insert_missing(wf_fleet_job *job, int32_t vehicles, wf_routes *routes) {
    const wf_network *network = job->network;
    wf_arena *arena = job->arena;
    const wf_block *mark = arena->newest;
    inserter self = {.job = job,
                     .network = network,
                     .routes = WF_NEW(arena, route_state, vehicles),
                     .vehicles = vehicles,
                     .onward = WF_NEW(arena, wf_trip, network->count),
                     .heads = network->spans ? WF_NEW(arena, wf_span, network->count) : NULL};
    wf_keyed *missing = WF_NEW(arena, wf_keyed, 2 * network->count);
    if (!wf_chains_create(&(wf_routes){0}, network->count, arena, &self.chains))
        return false;
    take_routes(&self, routes);
    int32_t count = list_missing(&self, missing, missing + network->count);
    self.reach = LEAST_REACH + ALL_REACHES / (count + 1);
    for (int32_t i = 0; i < count; i++) {
        /* With the budget over, the end of a route will do. */
        if (i % 16 == 0 && wf_budget_over(job->budget))
            self.reach = 1;
        int32_t stop = wf_index_of(missing[i]);
        insert(&self, stop, find_gap(&self, stop, wf_index_of(missing[WF_MAX(i - 1, 0)])));
    }
    for (int32_t route = 0; route < self.route_count; route++)
        wf_name_route(&self.chains, self.routes[route].first);
    wf_list_chains(&self.chains, routes);
    wf_arena_release(arena, mark);
    return true;
}
