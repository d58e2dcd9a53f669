#include "fleet/savings.h"

#include "graph/kd_tree.h"

/* Later rounds look for new neighbours among the ends of the routes that still have room. */
enum { MOST_ROUNDS = 8 };
enum { LONG_ROUTE = 100 };

/* A join counts its own leg this much more, so that fewer routes run in arcs around the depot. */
#define ROUNDNESS 0.4F

/* What both ends of a route know of it. */
typedef struct {
    int32_t other_end;
    double load;
    float out, back; /* this stop's own trips from and to the depot */
} route_end;

typedef struct {
    wf_fleet_job *job;
    const wf_network *network;
    bool reversible;
    wf_links *links; /* the stop before and the stop after, unless reversible; or WF_NO_NODE */
    route_end *ends;
    wf_span *spans; /* of the route that begins with each stop, without the depot */
} builder;

static bool has_free_side(const builder *self, int32_t node, int side) {
    const wf_links *links = &self->links[node];
    return self->reversible ? wf_linked(links, WF_NO_NODE) : links->to[side] == WF_NO_NODE;
}

static bool in_time(const wf_network *network, int32_t first, wf_span stops, int32_t last) {
    wf_journey route = {.last = last,
                        .span = wf_join_spans(network->spans[WF_OUT],
                                              wf_trip_between(network, WF_OUT, first).time, stops)};
    return wf_overtime(wf_drive_to(network, route, WF_BACK).span, network->rules.max_duration) == 0;
}

static bool try_joining(builder *self, int32_t from, int32_t to) {
    const wf_network *network = self->network;
    if (!has_free_side(self, from, 1) || !has_free_side(self, to, 0))
        return false;
    int32_t first = self->ends[from].other_end;
    int32_t last = self->ends[to].other_end;
    double load = self->ends[from].load + self->ends[to].load;
    if (first == to || load > network->rules.capacity)
        return false;
    if (self->spans) {
        wf_span span = wf_join_spans(self->spans[first], wf_trip_between(network, from, to).time,
                                     self->spans[to]);
        if (!in_time(network, first, span, last))
            return false;
        self->spans[first] = span;
    }
    self->links[from].to[self->links[from].to[1] == WF_NO_NODE] = to;
    self->links[to].to[self->links[to].to[0] != WF_NO_NODE] = from;
    self->ends[first].other_end = last;
    self->ends[last].other_end = first;
    self->ends[first].load = self->ends[last].load = load;
    return true;
}

/* Keys each pair by what joining it saves. `nodes` names the rows and entries of `near`. */
static int32_t list_savings(const builder *self, const int32_t *nodes, int32_t count,
                            const wf_neighbours *near, wf_keyed *pairs) {
    int32_t size = 0;
    for (int32_t i = 0; i < count && !wf_budget_over_at(self->job->budget, i); i++) {
        const int32_t *row = wf_neighbours_of(near, i);
        int32_t others[WF_MAX_NEAREST];
        float costs[WF_MAX_NEAREST];
        for (int32_t j = 0; j < near->width; j++)
            others[j] = nodes[row[j]];
        wf_trips_from(self->network, nodes[i], others, near->width, costs, NULL);
        for (int32_t j = 0; j < near->width; j++) {
            float saving = self->ends[nodes[i]].back + self->ends[others[j]].out - costs[j];
            bool seen = self->reversible && row[j] < i && wf_is_neighbour(near, row[j], i);
            pairs[size] = wf_float_key(ROUNDNESS * costs[j] - saving, i * near->width + j);
            size +=
                (saving >= 0) & !seen & (row[j] != i) & (costs[j] < self->network->rules.forbidden);
        }
    }
    return size;
}

/* Returns how many joins it made. */
static int32_t join_near_ends(builder *self, const int32_t *nodes, int32_t count,
                              const wf_neighbours *near) {
    wf_arena *arena = self->job->arena;
    wf_keyed *pairs = WF_NEW(arena, wf_keyed, (size_t)count * (size_t)near->width + 1);
    int32_t size = pairs ? list_savings(self, nodes, count, near, pairs) : 0;
    wf_keyed *spare = WF_NEW(arena, wf_keyed, size);
    if (arena->failed)
        return 0;
    wf_sort(pairs, spare, size);
    int32_t joins = 0;
    for (int32_t i = 0; i < size && !wf_budget_over_at(self->job->budget, i); i++) {
        int32_t entry = wf_index_of(pairs[i]);
        joins += try_joining(self, nodes[entry / near->width], nodes[near->nodes[entry]]);
    }
    return joins;
}

static int32_t list_roomy_ends(const builder *self, int32_t *nodes) {
    const wf_network *network = self->network;
    int32_t count = 0;
    double lightest = INFINITY;
    for (int32_t node = WF_FIRST_STOP; node < network->count; node++)
        if (wf_linked(&self->links[node], WF_NO_NODE)) {
            nodes[count++] = node;
            lightest = WF_MIN(lightest, self->ends[node].load);
        }
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++)
        if (self->ends[nodes[i]].load + lightest <= network->rules.capacity)
            nodes[kept++] = nodes[i];
    return kept;
}

/* Where the budget ends first, the order of the nodes gives routes that are at least compact. */
static void join_along_curve(builder *self) {
    const wf_network *network = self->network;
    for (int32_t to = WF_FIRST_STOP + 1; to < network->count; to++)
        if (wf_trip_between(network, to - 1, to).cost <
            WF_MIN(self->ends[to - 1].back + self->ends[to].out, network->rules.forbidden))
            try_joining(self, to - 1, to);
}

static void trace_routes(builder *self, wf_routes *out) {
    out->size = 0;
    for (int32_t first = WF_FIRST_STOP; first < self->network->count; first++) {
        if (!has_free_side(self, first, 0) ||
            (self->reversible && self->ends[first].other_end < first))
            continue;
        for (int32_t node = first, behind = WF_NO_NODE; node != WF_NO_NODE;) {
            out->nodes[out->size++] = node;
            int32_t ahead = wf_other_link(&self->links[node], behind);
            behind = node;
            node = ahead;
        }
        out->nodes[out->size++] = WF_BACK;
    }
}

/* An open route runs outward if it is short. A long one is better built as a loop. */
static bool routes_are_long(const wf_network *network) {
    return LONG_ROUTE * network->load < network->count * network->rules.capacity;
}

bool wf_build_by_savings(wf_fleet_job *job, wf_routes *out) {
    const wf_network *network = job->network;
    const wf_rules *rules = &network->rules;
    wf_arena *arena = job->arena;
    const wf_block *mark = arena->newest;
    builder self = {.job = job,
                    .network = network,
                    .reversible = rules->symmetric && !rules->timed &&
                                  (!network->problem->open || routes_are_long(network)),
                    .links = wf_links_create(arena, network->count),
                    .ends = WF_ZEROED(arena, route_end, network->count),
                    .spans = rules->timed ? WF_NEW(arena, wf_span, network->count) : NULL};
    int32_t *nodes = WF_NEW(arena, int32_t, network->count);
    if (arena->failed)
        return false;
    for (int32_t node = 0; node < network->count; node++) {
        nodes[node] = node;
        self.ends[node] =
            (route_end){node, network->demands[node], wf_trip_between(network, WF_OUT, node).cost,
                        wf_trip_between(network, node, self.reversible ? WF_OUT : WF_BACK).cost};
        if (self.spans)
            self.spans[node] = network->spans[node];
    }
    wf_neighbours near = network->neighbours;
    int32_t count = network->count;
    for (int32_t round = 1; !wf_budget_over(job->budget); round++) {
        const wf_block *round_mark = arena->newest;
        if (round > 1 &&
            !wf_neighbours_among(network, nodes, count, job->budget, job->team, arena, &near))
            return false;
        int32_t joins = join_near_ends(&self, nodes, count, &near);
        wf_arena_release(arena, round_mark);
        count = list_roomy_ends(&self, nodes);
        if (joins == 0 || count < 2 || round == MOST_ROUNDS)
            break;
    }
    if (wf_budget_over(job->budget))
        join_along_curve(&self);
    trace_routes(&self, out);
    wf_arena_release(arena, mark);
    return !arena->failed;
}
