#include "fleet/insertion.h"

#include "fleet/chains.h"

/* Breaking a rule costs this many times its usual price. */
#define STRICTNESS 1000.0

/* Where the routes nearby have no good place, this many others are tried. */
enum { OTHER_ROUTES = 32 };

typedef struct {
    double cost;
    int32_t from, to;
    bool clean; /* it breaks no rule further */
} gap;

typedef struct {
    wf_fleet_job *job;
    wf_chains chains;
    int32_t *members; /* a stop of each route */
    int32_t route_count;
    int32_t *tried;  /* for each route's first stop, the last stop that it was tried for */
    wf_trip *onward; /* from each stop to the next */
    int32_t *nodes;  /* of the route being tried, with the tails of its timing */
    wf_span *tails;
} inserter;

/* Lists a route, which is empty where `first` is WF_BACK, and returns its load. */
static double unfold(inserter *self, int32_t first, int32_t *size) {
    const wf_network *network = self->job->network;
    double load = 0;
    int32_t count = 0;
    self->nodes[count++] = WF_OUT;
    for (int32_t node = first; node != WF_BACK; node = self->chains.next[node]) {
        self->nodes[count++] = node;
        load += network->demands[node];
    }
    self->nodes[count] = WF_BACK;
    *size = count + 1;
    self->onward[WF_OUT] = wf_trip_between(network, WF_OUT, first);
    if (!network->spans)
        return load;
    self->tails[count] = network->spans[WF_BACK];
    for (int32_t i = count - 1; i >= 0; i--)
        self->tails[i] = wf_join_spans(network->spans[self->nodes[i]],
                                       self->onward[self->nodes[i]].time, self->tails[i + 1]);
    return load;
}

static void try_route(inserter *self, int32_t stop, int32_t first, gap *best) {
    const wf_network *network = self->job->network;
    const wf_rules *rules = &network->rules;
    if (self->tried[first] == stop)
        return;
    self->tried[first] = stop;
    int32_t size = 0;
    double load = unfold(self, first, &size);
    double overload = wf_excess(load + network->demands[stop], rules->capacity) -
                      wf_excess(load, rules->capacity);
    double load_fee = STRICTNESS * self->job->prices.load * overload;
    double overtime =
        rules->timed && size > 2 ? wf_overtime(self->tails[0], rules->max_duration) : 0;
    wf_span head = wf_set_out(network).span;
    for (int32_t i = 0; i + 1 < size && (load_fee < best->cost || i == 0); i++) {
        int32_t from = self->nodes[i];
        int32_t to = self->nodes[i + 1];
        wf_trip in = wf_trip_between(network, from, stop);
        wf_trip out = wf_trip_between(network, stop, to);
        double cost = (double)in.cost + out.cost - self->onward[from].cost + load_fee;
        double delay = 0;
        if (rules->timed) {
            wf_span whole = wf_join_spans(wf_join_spans(head, in.time, network->spans[stop]),
                                          out.time, self->tails[i + 1]);
            delay = wf_overtime(whole, rules->max_duration) - overtime;
            head = wf_join_spans(head, self->onward[from].time, network->spans[to]);
        }
        bool clean = overload == 0 && delay <= 0 && cost < rules->forbidden / 2;
        cost += STRICTNESS * self->job->prices.time * delay;
        if (clean != best->clean ? clean : cost < best->cost)
            *best = (gap){cost, from, to, clean};
    }
}

static gap find_gap(inserter *self, int32_t stop) {
    wf_fleet_job *job = self->job;
    const wf_network *network = job->network;
    const int32_t *route = self->chains.route;
    gap best = {.cost = INFINITY};
    if (self->route_count < network->vehicles)
        try_route(self, stop, WF_BACK, &best);
    /* With the budget over, the first place will do. */
    if (wf_budget_over(job->budget))
        return best.cost < INFINITY
                   ? best
                   : (gap){.from = self->members[0], .to = self->chains.next[self->members[0]]};
    const int32_t *nearby = wf_neighbours_of(&network->neighbours, stop);
    for (int32_t i = 0; i < network->neighbours.width; i++)
        if (route[nearby[i]] != WF_NO_NODE)
            try_route(self, stop, route[nearby[i]], &best);
    if (best.clean && best.from + best.to != WF_OUT + WF_BACK)
        return best;
    int32_t offset = wf_random_below(&job->random, self->route_count);
    for (int32_t i = 0; i < WF_MIN(self->route_count, OTHER_ROUTES); i++)
        try_route(self, stop, route[self->members[(offset + i) % self->route_count]], &best);
    return best;
}

static void insert(inserter *self, int32_t stop, gap place) {
    const wf_network *network = self->job->network;
    wf_chains *chains = &self->chains;
    wf_link(chains, place.from, stop);
    wf_link(chains, stop, place.to);
    self->onward[place.from] = wf_trip_between(network, place.from, stop);
    self->onward[stop] = wf_trip_between(network, stop, place.to);
    if (place.from != WF_OUT) {
        chains->route[stop] = chains->route[place.from];
        return;
    }
    wf_name_route(chains, stop);
    if (place.to == WF_BACK)
        self->members[self->route_count++] = stop;
}

/* The hardest to place come first: those that close first, or else the largest. */
static int32_t list_missing(const inserter *self, wf_keyed *missing, wf_keyed *spare) {
    const wf_network *network = self->job->network;
    int32_t count = 0;
    for (int32_t node = WF_FIRST_STOP; node < network->count; node++) {
        double key = network->problem->fleet.latest
                         ? WF_MIN(network->spans[node].latest_start, 1e38)
                         : -network->demands[node];
        if (self->chains.route[node] == WF_NO_NODE)
            missing[count++] = wf_float_key((float)key, node);
    }
    wf_sort(missing, spare, count);
    return count;
}

bool wf_insert_missing(wf_fleet_job *job, wf_routes *routes) {
    const wf_network *network = job->network;
    wf_arena *arena = job->arena;
    const wf_block *mark = arena->newest;
    int32_t count = network->count;
    inserter self = {.job = job,
                     .members = WF_NEW(arena, int32_t, count),
                     .tried = WF_ZEROED(arena, int32_t, count),
                     .onward = WF_NEW(arena, wf_trip, count),
                     .nodes = WF_NEW(arena, int32_t, count),
                     .tails = network->spans ? WF_NEW(arena, wf_span, count) : NULL};
    wf_keyed *missing = WF_NEW(arena, wf_keyed, 2 * count);
    if (!wf_chains_create(routes, count, arena, &self.chains))
        return false;
    for (int32_t i = 0; i < routes->size; i++) {
        int32_t node = routes->nodes[i];
        if (node == WF_BACK)
            self.members[self.route_count++] = routes->nodes[i - 1];
        else
            self.onward[node] = wf_trip_between(network, node, routes->nodes[i + 1]);
    }
    int32_t missing_count = list_missing(&self, missing, missing + count);
    for (int32_t i = 0; i < missing_count; i++)
        insert(&self, wf_index_of(missing[i]), find_gap(&self, wf_index_of(missing[i])));
    wf_list_chains(&self.chains, routes);
    wf_arena_release(arena, mark);
    return true;
}
