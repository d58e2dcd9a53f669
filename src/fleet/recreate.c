/* Greedy insertion with blinks (Christiaens and Vanden Berghe 2020), into the routes that are
 * drafted already and those of the nearest stops. */
#include "fleet/recreate.h"

enum { NEAREST = 12, BLINK_ONE_IN = 160 };
/* A key for sorting holds a stop's rank, then some chance, and last its number. */
enum { NODE_BITS = 12, RANK_SHIFT = 22 };

/* More than any insertion costs, but less than one into a tied leg. */
#define ANY_COST 1e29

/* The search is compiled once for each. */
typedef enum { SYMMETRIC, DIRECTED, TIMED } kind;

/* Between the node at `position` of a route or draft, and the next. */
typedef struct {
    float cost;
    int32_t position;
    wf_route *route;
} gap;

typedef struct {
    int32_t node;
    double demand;
    const float *arrivals, *departures; /* from and to each node */
} visit;

/* Each order's part of 16 draws, without and with a limit on time. */
static wf_order draw_order(bool timed, uint32_t draw) {
    if (timed)
        return (wf_order)((draw >= 3) + (draw >= 4) + (draw >= 5) + (draw >= 6) + (draw >= 13));
    return (wf_order)((draw >= 3) + (draw >= 10) + (draw >= 15));
}

/* Leaves the removed stops as sorted keys. */
static void order_removed(wf_roster *self) {
    const wf_district *district = self->district;
    uint64_t bits = wf_random_next(&self->random);
    const uint8_t *ranks = district->ranks[draw_order(district->rules.timed, bits >> 60)];
    int32_t keys[WF_MAX_REMOVED + 2 * WF_LANES];
    for (int32_t i = 0, count = self->removed_count; i < count; i++) {
        int32_t node = self->removed[i];
        uint32_t chance = ((uint32_t)node + (uint32_t)(bits >> 32)) * (uint32_t)bits;
        chance = (chance ^ chance >> 15) * 0x9e3779b1U >> (32 - RANK_SHIFT + NODE_BITS);
        keys[i] = ranks[node] << RANK_SHIFT | (int32_t)chance << NODE_BITS | node;
    }
    wf_sort_few(keys, self->removed_count, self->removed);
}

/* ---- The cheapest gap ---- */

/* The price of the part of a stop's demand that a route has no room for. */
static float load_fee(const wf_roster *self, const visit *stop, const wf_route *route) {
    double room = wf_excess(self->district->rules.capacity, route->load);
    return (float)(self->prices.load * (stop->demand - WF_MIN(room, stop->demand)));
}

static wf_float_quad gather(const float *row, const int32_t *nodes) {
    return (wf_float_quad){row[nodes[0]], row[nodes[1]], row[nodes[2]], row[nodes[3]]};
}

/* Each gap's cost carries a label in its last bits, so that one minimum finds both. */
static wf_float_quad scan_costs(const wf_roster *self, const visit *stop, const wf_route *route,
                                int32_t first_label, wf_float_quad least, bool symmetric) {
    float fee = load_fee(self, stop, route);
    int32_t gaps = route->size - 1;
    int32_t cost_bits = -(WF_MAX_DRAFTS << self->position_bits);
    wf_int_quad labels = (wf_int_quad){0, 1, 2, 3} + first_label;
    wf_float_quad behind = {0, 0, 0, stop->arrivals[WF_OUT]};
    int32_t i = 0;
    do {
        wf_float_quad out = gather(stop->departures, route->nodes + i + 1);
        wf_float_quad in =
            symmetric ? wf_shift_in(behind, out) : gather(stop->arrivals, route->nodes + i);
        wf_float_quad cost = out + (fee - *(const wf_float_quad *)(route->legs + i)) + in;
        /* Past the end all bits are set, which is not a number and so never the lesser. */
        wf_int_quad tags = labels | (labels >= first_label + gaps);
        least = wf_lesser((wf_float_quad)(((wf_int_quad)cost & cost_bits) | tags), least);
        behind = out;
        labels += 4;
    } while ((i += 4) < gaps);
    return least;
}

/* Looks only at the gaps where the windows leave a chance to beat the best. */
static void scan_times(const wf_roster *self, const visit *stop, wf_route *route, gap *best) {
    const wf_district *district = self->district;
    float fee = load_fee(self, stop, route);
    if (fee >= best->cost)
        return;
    const int32_t *nodes = route->nodes;
    wf_span own = district->spans[stop->node];
    double affordable = (best->cost - fee) / self->prices.time + route->overtime;
    double too_late = own.latest_start + affordable;
    int32_t last = route->size - 2;
    int32_t i = WF_MIN(route->heads_known - 1, last);
    while (i < last && route->heads[i].earliest_end <= too_late)
        wf_head(district, route, ++i);
    while (i > 0 && route->heads[i].earliest_end > too_late)
        i--;
    for (; i >= 0; i--) {
        const wf_span *tail = wf_tail(district, route, i + 1);
        if (tail->latest_start < own.earliest_end - affordable)
            return;
        float cost =
            stop->arrivals[nodes[i]] + stop->departures[nodes[i + 1]] - route->legs[i] + fee;
        if (cost >= best->cost)
            continue;
        wf_span head =
            wf_join_spans(route->heads[i], wf_leg_time(district, nodes[i], stop->node), own);
        wf_span whole = wf_join_spans(head, wf_leg_time(district, stop->node, nodes[i + 1]), *tail);
        double delay = wf_overtime(whole, district->rules.max_duration) - route->overtime;
        cost += (float)(self->prices.time * delay);
        if (cost < best->cost)
            *best = (gap){cost, i, route};
    }
}

static inline void scan(const wf_roster *self, const visit *stop, wf_route *routes, int32_t count,
                        gap *best, kind costs) {
    if (costs == TIMED) {
        for (int32_t i = 0; i < count; i++)
            scan_times(self, stop, &routes[i], best);
        return;
    }
    int bits = self->position_bits;
    wf_float_quad least = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (int32_t i = 0; i < count; i++)
        least = scan_costs(self, stop, &routes[i], i << bits, least, costs == SYMMETRIC);
    least = wf_least_everywhere(least);
    int32_t label = ((wf_int_quad)least)[0];
    if (least[0] < best->cost)
        *best = (gap){least[0], label & ((1 << bits) - 1),
                      routes + (label >> bits & (WF_MAX_DRAFTS - 1))};
}

static inline void scan_nearby(wf_roster *self, const visit *stop, gap *best, kind costs) {
    const uint16_t *nearby = wf_nearby(self->district, stop->node);
    double needed = stop->demand - best->cost / self->prices.load;
    uint32_t roomy = 0;
    for (int32_t i = 1; i <= NEAREST; i++)
        roomy |= (uint32_t)(self->room[self->places[nearby[i]].route] > needed) << i;
    for (uint64_t seen = 0; roomy; roomy &= roomy - 1) {
        wf_route *route = &self->routes[self->places[nearby[__builtin_ctz(roomy)]].route];
        uint64_t bit = (uint64_t)1 << (route->number & 63);
        /* A neighbour that has no route yet may point to an empty one. */
        if (!(seen & bit) && route->size > 2)
            scan(self, stop, route, 1, best, costs);
        seen |= bit;
    }
}

static inline gap find_gap(wf_roster *self, const visit *stop, float limit, kind costs) {
    const uint16_t *nearby = wf_nearby(self->district, stop->node);
    double rooms[2] = {-INFINITY, -INFINITY};
    for (int32_t i = 1; i <= NEAREST; i++)
        rooms[i % 2] = WF_MAX(self->room[self->places[nearby[i]].route], rooms[i % 2]);
    gap best = {.cost = limit};
    scan(self, stop, self->drafts, self->draft_count, &best, costs);
    if (self->draft_count == WF_MAX_DRAFTS)
        return best;
    /* Most of the time, every other route nearby is too full. */
    if ((stop->demand - WF_MAX(rooms[0], rooms[1])) * self->prices.load < best.cost)
        scan_nearby(self, stop, &best, costs);
    int32_t idle = self->idle_count - self->idle_drafted;
    if (stop->arrivals[WF_OUT] + stop->departures[WF_BACK] < best.cost && idle > self->withheld)
        scan(self, stop, &self->routes[self->idle[idle - 1]], 1, &best, costs);
    return best;
}

/* ---- Inserting ---- */

static wf_route *draft_of(wf_roster *self, wf_route *route) {
    if (route != &self->routes[route->number])
        return route;
    wf_route *draft = wf_open_draft(self, route->number);
    wf_copy_head(draft, route, route->size);
    self->idle_drafted += route->size == 2;
    if (self->district->rules.timed) {
        wf_share_heads(draft, route, route->size - 1);
        wf_share_tails(draft, route, route->size - 1);
    }
    return draft;
}

/* Moves at least `count` words up by one. */
static void make_room(void *words, int32_t count) {
    size_t bytes = (size_t)count * sizeof(int32_t);
    if (bytes > 2 * sizeof(wf_int_lanes)) {
        memmove((int32_t *)words + 1, words, bytes);
        return;
    }
    wf_int_lanes low = ((wf_int_lanes *)words)[0];
    wf_int_lanes high = ((wf_int_lanes *)words)[1];
    wf_int_lanes *target = (wf_int_lanes *)((int32_t *)words + 1);
    target[0] = low;
    target[1] = high;
}

static void insert(const wf_district *district, const visit *stop, wf_route *draft,
                   int32_t position) {
    float in = stop->arrivals[draft->nodes[position]];
    float out = stop->departures[draft->nodes[position + 1]];
    draft->cost += (double)in + out - draft->legs[position];
    draft->load += stop->demand;
    make_room(draft->nodes + position + 1, draft->size - position - 1);
    make_room(draft->legs + position + 1, draft->size - position - 1);
    draft->nodes[position + 1] = stop->node;
    draft->legs[position] = in;
    draft->legs[position + 1] = out;
    draft->size++;
    if (district->rules.timed) {
        draft->heads_known = position + 1;
        draft->tails_known = draft->size - position - 2;
        wf_time_route(district, draft, position);
    }
}

static inline bool insert_removed(wf_roster *self, double allowance, kind costs) {
    const wf_district *district = self->district;
    order_removed(self);
    /* To overlook a gap matters only if it is the best one. */
    int32_t blinking = wf_random_below(&self->random, BLINK_ONE_IN);
    /* Where a detour can be a saving, a later stop may make up for anything. */
    float limit = (float)(district->rules.metric ? WF_MIN(allowance, ANY_COST) : ANY_COST);
    for (int32_t i = 0; i < self->removed_count; i++) {
        int32_t node = self->removed[i] & ((1 << NODE_BITS) - 1);
        visit stop = {node, district->demands[node], district->arrivals + node * district->stride,
                      district->costs + node * district->stride};
        gap best = find_gap(self, &stop, limit, costs);
        if (i == blinking && best.route && allowance < INFINITY) {
            float *leg = &best.route->legs[best.position];
            float cost = *leg;
            *leg = WF_TIED;
            best = find_gap(self, &stop, limit, costs);
            *leg = cost;
        }
        if (!best.route || best.route->size == self->longest)
            return false;
        insert(district, &stop, draft_of(self, best.route), best.position);
        limit -= best.cost;
    }
    return true;
}

WF_FOR_EACH_CPU static bool recreate(wf_roster *self, double allowance) {
    const wf_rules *rules = &self->district->rules;
    return rules->timed       ? insert_removed(self, allowance, TIMED)
           : rules->symmetric ? insert_removed(self, allowance, SYMMETRIC)
                              : insert_removed(self, allowance, DIRECTED);
}

bool wf_recreate(wf_roster *roster, double allowance) {
    return recreate(roster, allowance);
}

bool wf_insert_stops(wf_roster *roster, const int32_t *stops, int32_t count) {
    for (int32_t done = 0; done < count; done += roster->removed_count) {
        roster->removed_count = WF_MIN(WF_MAX_DRAFTS, count - done);
        memcpy(roster->removed, stops + done, (size_t)roster->removed_count * sizeof *stops);
        if (!recreate(roster, INFINITY)) {
            wf_roster_discard(roster);
            return false;
        }
        wf_roster_commit(roster);
    }
    return true;
}
