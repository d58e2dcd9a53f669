#include "fleet/district.h"

enum { CACHE_LINE = 16 /* floats */, TILE = 16 };

/* For nearness, being late counts as this share of travelling as long. */
#define LATENESS_WEIGHT 0.7

/* An odd number of cache lines, so that the rows do not all compete for the same few. */
static int32_t stride_for(int32_t count) {
    return ((count + CACHE_LINE - 1) / CACHE_LINE | 1) * CACHE_LINE;
}

bool wf_district_create(const wf_network *network, int32_t most, wf_arena *arena,
                        wf_district *out) {
    wf_rules rules = network->rules;
    size_t cells = (size_t)most * (size_t)stride_for(most);
    *out = (wf_district){.rules = rules,
                         .sources = WF_NEW(arena, int32_t, most),
                         .demands = WF_NEW(arena, double, most),
                         .spacings = WF_NEW(arena, float, most),
                         .spans = rules.timed ? WF_NEW(arena, wf_span, most) : NULL,
                         .costs = WF_NEW(arena, float, cells),
                         .times = rules.timed ? WF_NEW(arena, double, cells) : NULL,
                         .neighbours = WF_NEW(arena, uint16_t, most * WF_DISTRICT_NEIGHBOURS)};
    out->arrivals = rules.symmetric ? out->costs : WF_NEW(arena, float, cells);
    for (int order = 0; order < WF_ORDER_COUNT; order++)
        out->ranks[order] = WF_ZEROED(arena, uint8_t, most);
    if (!wf_shortlist_create(&out->shortlist, most, arena))
        return false;
    wf_district_add(out, network, WF_OUT);
    wf_district_add(out, network, WF_BACK);
    return true;
}

int32_t wf_district_add(wf_district *district, const wf_network *network, int32_t source) {
    int32_t node = district->count++;
    district->sources[node] = source;
    district->demands[node] = network->demands[source];
    district->spacings[node] = network->spacings[source];
    if (district->spans)
        district->spans[node] = network->spans[source];
    return node;
}

static void transpose_costs(wf_district *self) {
    for (int32_t first = 0; first < self->count; first += TILE)
        for (int32_t to = 0; to < self->count; to++)
            for (int32_t from = first; from < WF_MIN(first + TILE, self->count); from++)
                self->arrivals[to * self->stride + from] = wf_leg_cost(self, from, to);
}

/* Two stops are near where one could follow the other cheaply and in time. */
static void list_neighbours(wf_district *self, int32_t node, double lateness_cost) {
    const float *costs = self->costs + node * self->stride;
    const float *arrivals = self->arrivals + node * self->stride;
    float either_way[WF_MAX_DISTRICT];
    if (self->times) {
        wf_span own = self->spans[node];
        for (int32_t other = 0; other < self->count; other++) {
            double travel = wf_leg_time(self, node, other);
            double after = wf_excess(own.earliest_end + travel, self->spans[other].latest_start);
            double before = wf_excess(self->spans[other].earliest_end + travel, own.latest_start);
            either_way[other] = WF_MIN(costs[other] + (float)(lateness_cost * after),
                                       arrivals[other] + (float)(lateness_cost * before));
        }
        costs = either_way;
    } else if (!self->rules.symmetric) {
        for (int32_t other = 0; other < self->count; other++)
            either_way[other] = WF_MIN(costs[other], arrivals[other]);
        costs = either_way;
    }
    int32_t found[WF_DISTRICT_NEIGHBOURS] = {node};
    self->width = 1 + wf_find_nearest(&self->shortlist, costs, WF_FIRST_STOP, self->count, node,
                                      WF_DISTRICT_NEIGHBOURS - 1, found + 1);
    for (int32_t i = 0; i < WF_DISTRICT_NEIGHBOURS; i++)
        self->neighbours[node * WF_DISTRICT_NEIGHBOURS + i] =
            (uint16_t)(i < self->width ? found[i] : node);
}

static double urgency(const wf_district *self, wf_order order, int32_t node) {
    double round_trip = (double)wf_leg_cost(self, WF_OUT, node) + wf_leg_cost(self, node, WF_BACK);
    switch (order) {
    case WF_LARGEST_FIRST:
        return self->demands[node];
    case WF_FARTHEST_FIRST:
        return round_trip;
    case WF_NEAREST_FIRST:
        return -round_trip;
    case WF_NARROWEST_FIRST:
        return self->spans[node].earliest_end - self->spans[node].latest_start;
    default:
        return self->spans[node].latest_start;
    }
}

/* Equals get the same rank, and chance decides among them. */
static void rank_stops(wf_district *self, wf_order order) {
    wf_keyed *items = self->shortlist.items;
    int32_t count = self->count - WF_FIRST_STOP;
    for (int32_t i = 0; i < count; i++) {
        double value = -urgency(self, order, WF_FIRST_STOP + i);
        items[i] = wf_float_key((float)WF_MAX(WF_MIN(value, 1e38), -1e38), WF_FIRST_STOP + i);
    }
    wf_sort(items, self->shortlist.spare, count);
    for (int32_t i = 0, rank = 0; i < count; i++) {
        rank =
            i > 0 && wf_key_of(items[i]) == wf_key_of(items[i - 1]) ? rank : i * WF_RANKS / count;
        self->ranks[order][wf_index_of(items[i])] = (uint8_t)rank;
    }
}

void wf_district_measure(wf_district *district, const wf_network *network) {
    int32_t stride = district->stride = stride_for(district->count);
    for (int32_t node = 0; node < district->count; node++)
        wf_trips_from(network, district->sources[node], district->sources, district->count,
                      district->costs + node * stride,
                      district->times ? district->times + node * stride : NULL);
    district->costs[WF_OUT * stride + WF_BACK] = 0;
    if (!district->rules.symmetric)
        transpose_costs(district);
    district->shortlist.reach = INFINITY;
    for (int32_t node = WF_FIRST_STOP; node < district->count; node++)
        list_neighbours(district, node, LATENESS_WEIGHT * network->cost_of_time);
    wf_order end = district->rules.timed ? WF_ORDER_COUNT : WF_NARROWEST_FIRST;
    for (wf_order order = WF_LARGEST_FIRST; order < end; order++)
        rank_stops(district, order);
}

void wf_district_tie(wf_district *district, int32_t from, int32_t to) {
    district->costs[from * district->stride + to] = WF_TIED;
    district->arrivals[to * district->stride + from] = WF_TIED;
    if (district->times)
        district->times[from * district->stride + to] = 0;
}
