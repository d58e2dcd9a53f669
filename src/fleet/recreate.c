/* Greedy insertion with blinks (Christiaens and Vanden Berghe 2020), into the routes that are
 * drafted already and those of the nearest stops. */
#include "fleet/recreate.h"

#define STEP 4
#ifndef NEAR
#define NEAR 12
#endif
enum { NODE_BITS = 12, RANK_SHIFT = 22 };

/* Between the node at `position` of a route or draft, and the next. */
typedef struct {
    float cost;
    int32_t position;
    wf_route *route;
} gap;

typedef struct {
    int32_t node;
    double demand;
    const float *arrivals, *departures;
} visit;

/* Each order as often as it should be drawn, without and with time windows. */
static const uint8_t ORDERS[2][16] = {{0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3},
                                      {0, 0, 0, 1, 2, 3, 4, 4, 4, 4, 4, 4, 4, 5, 5, 5}};

static void order_removed(wf_roster *self, int32_t *sorted) {
    const wf_district *district = self->district;
    uint64_t bits = wf_random_next(&self->random);
    const uint8_t *ranks = district->ranks[ORDERS[district->rules.timed][bits >> 60]];
    int32_t *keys = self->removed;
    for (int32_t i = 0; i < self->removed_count; i++) {
        uint32_t chance = ((uint32_t)keys[i] + (uint32_t)(bits >> 32)) * (uint32_t)bits;
        chance = (chance ^ chance >> 15) * 0x9e3779b1U >> (32 - RANK_SHIFT + NODE_BITS);
        keys[i] |= ranks[keys[i]] << RANK_SHIFT | (int32_t)chance << NODE_BITS;
    }
    wf_sort_few(keys, self->removed_count, sorted);
}

static float load_fee(double price, double room, double demand) {
    return (float)(price * (demand - WF_MIN(WF_MAX(room, 0.0), demand)));
}

static wf_float_quad gather(const float *row, const int32_t *nodes) {
    return (wf_float_quad){row[nodes[0]], row[nodes[1]], row[nodes[2]], row[nodes[3]]};
}

/* Each gap's cost carries its label in its last bits, so that one minimum finds both. */
static inline wf_float_quad scan_costs(const wf_roster *self, const visit *stop,
                                       const wf_route *route, int32_t label, wf_float_quad least,
                                       bool symmetric) {
    float fee =
        load_fee(self->prices.load, self->district->rules.capacity - route->load, stop->demand);
    wf_int_quad labels = (wf_int_quad){0, 1, 2, 3} + label;
    int32_t gaps = route->size - 1;
    int32_t i = 0;
    wf_float_quad behind = stop->arrivals[WF_OUT] - (wf_float_quad){0};
    do {
        for (int32_t end = i + STEP; i < end; i += 4, labels += 4) {
            const int32_t *nodes = route->nodes + i;
            wf_float_quad out = gather(stop->departures, nodes + 1);
            wf_float_quad in = symmetric ? (wf_float_quad){behind[3], out[0], out[1], out[2]}
                                         : gather(stop->arrivals, nodes);
            behind = out;
            wf_float_quad cost = out + (fee - *(const wf_float_quad *)(route->legs + i)) + in;
            /* All bits set is not a number, which is never the lesser. */
            wf_int_quad tags = labels | (labels >= label + gaps);
            least = wf_lesser(
                (wf_float_quad)(((wf_int_quad)cost & -(WF_MAX_DRAFTS << self->position_bits)) |
                                tags),
                least);
        }
    } while (i < gaps);
    return least;
}

static void scan_times(const wf_roster *self, const visit *stop, wf_route *route, float fee,
                       gap *best) {
    const wf_district *district = self->district;
    const int32_t *nodes = route->nodes;
    wf_span own = district->spans[stop->node];
    double price = self->prices.time;
    double affordable = (best->cost - fee) / price;
    int32_t gaps = route->size - 1;
    int32_t i = 0;
    while (i < gaps - 1 && route->tails[gaps - 1 - i].latest_start < own.earliest_end - affordable)
        i++;
    for (; i < gaps; i++) {
        wf_span head = route->heads[i];
        if (head.earliest_end > own.latest_start + affordable)
            break;
        float cost =
            stop->arrivals[nodes[i]] + stop->departures[nodes[i + 1]] - route->legs[i] + fee;
        if (cost >= best->cost)
            continue;
        wf_span whole = wf_join_spans(
            wf_join_spans(head, wf_leg_time(district, nodes[i], stop->node), own),
            wf_leg_time(district, stop->node, nodes[i + 1]), route->tails[gaps - 1 - i]);
        cost +=
            (float)(price * (wf_overtime(whole, district->rules.max_duration) - route->overtime));
        if (cost < best->cost)
            *best = (gap){cost, i, route};
    }
}

static inline void scan(const wf_roster *self, const visit *stop, wf_route *routes, int32_t count,
                        gap *best, int kind) {
    if (kind == 2) {
        for (wf_route *route = routes; route < routes + count; route++) {
            float fee = load_fee(self->prices.load, self->district->rules.capacity - route->load,
                                 stop->demand);
            if (fee < best->cost)
                scan_times(self, stop, route, fee, best);
        }
        return;
    }
    wf_float_quad least = (wf_float_quad){0} + INFINITY;
    int bits = self->position_bits;
    for (int32_t i = 0; i < count; i++) {
#ifdef SKIP
        if (load_fee(self, self->district->rules.capacity - routes[i].load, stop->demand) <
            best->cost)
#endif
            least = scan_costs(self, stop, &routes[i], i << bits, least, kind == 0);
    }
    least = wf_lesser(least, __builtin_shufflevector(least, least, 2, 3, 0, 1));
    least = wf_lesser(least, __builtin_shufflevector(least, least, 1, 0, 3, 2));
    float cost = least[0];
    int32_t label = ((wf_int_quad)least)[0];
    if (cost < best->cost)
        *best =
            (gap){cost, label & ((1 << bits) - 1), routes + (label >> bits & (WF_MAX_DRAFTS - 1))};
}

static inline gap find_gap(wf_roster *self, const visit *stop, float allowance, int kind) {
    const uint16_t *nearby = wf_nearby(self->district, stop->node);
    double most_room[2] = {-INFINITY, -INFINITY};
    for (int32_t i = 1; i <= 12; i++)
        most_room[i % 2] = WF_MAX(self->room[self->places[nearby[i]].route], most_room[i % 2]);
    gap best = {.cost = allowance};
    scan(self, stop, self->drafts, self->draft_count, &best, kind);
    if (self->draft_count == WF_MAX_DRAFTS)
        return best;
    if ((stop->demand - WF_MAX(most_room[0], most_room[1])) * self->prices.load < best.cost) {
        double needed = stop->demand - best.cost / self->prices.load;
        uint32_t roomy = 0;
        for (int32_t i = 1; i <= 12; i++)
            roomy |= (uint32_t)(self->room[self->places[nearby[i]].route] > needed) << i;
        for (uint64_t seen = 0; roomy; roomy &= roomy - 1) {
            int32_t number = self->places[nearby[__builtin_ctz(roomy)]].route;
            if (!(seen >> number % 64 & 1) && self->routes[number].size > 2)
                scan(self, stop, &self->routes[number], 1, &best, kind);
            seen |= (uint64_t)1 << number % 64;
        }
    }
    if (stop->arrivals[WF_OUT] + stop->departures[WF_BACK] + self->fee < best.cost &&
        self->idle_drafted < self->idle_count)
        scan(self, stop, &self->routes[self->idle[self->idle_count - 1 - self->idle_drafted]], 1,
             &best, kind);
    return best;
}

static wf_route *draft_of(wf_roster *self, wf_route *route) {
    if (route != &self->routes[route->number])
        return route;
    wf_route *draft = wf_open_draft(self, route->number);
    wf_append(self->district, draft, route, 0, route->size);
    self->idle_drafted += route->size == 2;
    if (self->district->rules.timed) {
        draft->overtime = route->overtime;
        memcpy(draft->heads, route->heads, (size_t)route->size * sizeof *draft->heads);
        memcpy(draft->tails, route->tails, (size_t)route->size * sizeof *draft->tails);
    }
    return draft;
}

/* Moves `count` words up by one. */
static void make_room(void *words, int32_t count) {
    if (count > 2 * WF_LANES) {
        memmove((int32_t *)words + 1, words, (size_t)count * sizeof(int32_t));
        return;
    }
    wf_int_lanes low = ((wf_int_lanes *)words)[0];
    wf_int_lanes high = ((wf_int_lanes *)words)[1];
    wf_int_lanes *target = (wf_int_lanes *)((int32_t *)words + 1);
    target[0] = low;
    target[1] = high;
}

static void insert(wf_roster *self, const visit *stop, wf_route *draft, int32_t position) {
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
    if (self->district->rules.timed)
        wf_time_draft(self->district, draft, position + 1, position + 2);
}

static inline bool recreate(wf_roster *roster, double allowance, int kind) {
    const wf_district *district = roster->district;
    int32_t sorted[WF_MAX_REMOVED];
    order_removed(roster, sorted);
    int32_t blinking = wf_random_below(&roster->random, 1000 / 6);
    float limit = district->rules.metric ? (float)WF_MIN(allowance, 1e29) : 1e29F;
    for (int32_t i = 0; i < roster->removed_count; i++) {
        int32_t node = sorted[i] & ((1 << NODE_BITS) - 1);
        visit stop = {node, district->demands[node], district->arrivals + node * district->stride,
                      district->costs + node * district->stride};
        gap best = find_gap(roster, &stop, limit, kind);
        if (i == blinking && best.route) {
            float *leg = &best.route->legs[best.position];
            float cost = *leg;
            *leg = WF_TIED;
            best = find_gap(roster, &stop, limit, kind);
            *leg = cost;
        }
        if (!best.route || best.route->size == roster->longest)
            return false;
        insert(roster, &stop, draft_of(roster, best.route), best.position);
        limit -= best.cost;
    }
    return true;
}

WF_FOR_EACH_CPU static bool recreate_by_kind(wf_roster *roster, double allowance) {
    const wf_rules *rules = &roster->district->rules;
    return rules->timed       ? recreate(roster, allowance, 2)
           : rules->symmetric ? recreate(roster, allowance, 0)
                              : recreate(roster, allowance, 1);
}

bool wf_recreate(wf_roster *roster, double allowance) {
    return recreate_by_kind(roster, allowance);
}
