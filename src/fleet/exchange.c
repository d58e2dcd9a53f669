#include "fleet/exchange.h"

/* A child takes up to this share of the donor's routes, or up to this many where that is more. */
#define MOST_SHARE 0.18
#define MOST_OF_FEW 3.0
/* Added at random to the share of a route that is covered, so that choices vary. */
#define NOISE 0.1
/* The share of the donor's stops that count as seams. */
#define SEAM_SHARE 0.3
/* How often a stop that both parents would bring stays with the donor. */
#define DONOR_SHARE 0.2

static wf_parent create_parent(int32_t count, wf_arena *arena) {
    return (wf_parent){.starts = WF_NEW(arena, int32_t, count),
                       .route_of = WF_NEW(arena, int32_t, count),
                       .covered = WF_NEW(arena, int32_t, count),
                       .chosen = WF_NEW(arena, bool, count)};
}

bool wf_exchange_create(int32_t count, wf_arena *arena, wf_exchange *out) {
    *out = (wf_exchange){.base = create_parent(count, arena),
                         .donor = create_parent(count, arena),
                         .links = WF_NEW(arena, wf_links, count),
                         .child = wf_routes_create(count, arena),
                         .missing = WF_NEW(arena, int32_t, count),
                         .seams = WF_NEW(arena, int32_t, count)};
    return !arena->failed;
}

int32_t wf_count_differences(wf_exchange *exchange, const wf_routes *routes,
                             const wf_routes *other) {
    for (int32_t i = 0; i + 1 < other->size; i++)
        exchange->links[other->nodes[i]] =
            (wf_links){{i > 0 ? other->nodes[i - 1] : WF_BACK, other->nodes[i + 1]}};
    int32_t count = 0;
    for (int32_t i = 0; i + 1 < routes->size; i++) {
        int32_t node = exchange->seams[count] = routes->nodes[i];
        count += (node != WF_BACK) & !wf_linked(&exchange->links[node], routes->nodes[i + 1]);
    }
    return exchange->seam_count = count;
}

static void index_parent(wf_parent *parent, const wf_routes *routes) {
    int32_t count = parent->starts[0] = 0;
    for (int32_t i = 0; i < routes->size; i++) {
        parent->route_of[routes->nodes[i]] = count;
        parent->starts[count + 1] = i + 1;
        count += routes->nodes[i] == WF_BACK;
    }
    parent->routes = routes;
    parent->route_count = count;
    memset(parent->covered, 0, (size_t)count * sizeof *parent->covered);
    memset(parent->chosen, 0, (size_t)count * sizeof *parent->chosen);
}

static int32_t stops_in(const wf_parent *parent, int32_t route) {
    return parent->starts[route + 1] - parent->starts[route] - 1;
}

/* Returns the change in the number of stops that are chosen on one side only. */
static int32_t choose(wf_parent *parent, wf_parent *other, int32_t route) {
    const int32_t *stops = parent->routes->nodes + parent->starts[route];
    parent->chosen[route] = true;
    for (int32_t i = 0; i < stops_in(parent, route); i++)
        other->covered[other->route_of[stops[i]]]++;
    return stops_in(parent, route) - 2 * parent->covered[route];
}

/* Of the routes that are not chosen; -1 where none is covered at all. */
static int32_t most_covered(const wf_parent *parent, wf_random *random) {
    int32_t best = -1;
    double most = 0;
    for (int32_t route = 0; route < parent->route_count; route++) {
        if (parent->chosen[route] || parent->covered[route] == 0)
            continue;
        double share = (double)parent->covered[route] / stops_in(parent, route) +
                       NOISE * wf_random_unit(random);
        best = share > most ? route : best;
        most = WF_MAX(most, share);
    }
    return best;
}

/* The parents take turns, each with the route that matches the other's choice best. */
static void choose_routes(wf_parent *base, wf_parent *donor, int32_t centre, wf_random *random) {
    double most = WF_MAX(MOST_SHARE * donor->route_count, MOST_OF_FEW);
    int32_t wanted = 2 * (1 + (int32_t)(most * wf_random_unit(random)));
    int32_t unmatched = choose(donor, base, donor->route_of[centre]);
    /* Now and then one side gets a route more, which changes the number of vehicles. */
    int32_t turns = wanted + wf_random_below(random, 2) * 2;
    for (int32_t turn = 1; turn < turns && unmatched > 0; turn++) {
        wf_parent *parent = turn % 2 ? base : donor;
        int32_t route = most_covered(parent, random);
        if (route >= 0 && (turn < wanted || 2 * parent->covered[route] > stops_in(parent, route)))
            unmatched += choose(parent, turn % 2 ? donor : base, route);
    }
}

static bool is_chosen(const wf_parent *parent, int32_t stop) {
    return parent->chosen[parent->route_of[stop]];
}

/* Adds a parent's routes to the child, with the stops that are its to bring. */
static void inherit(wf_exchange *self, const wf_parent *parent, bool donor_wins) {
    wf_routes *child = &self->child;
    for (int32_t i = 0, first = child->size; i < parent->routes->size; i++) {
        int32_t node = child->nodes[child->size] = parent->routes->nodes[i];
        if (node == WF_BACK) {
            first = child->size += child->size > first;
            continue;
        }
        bool stays = !is_chosen(&self->base, node);
        bool moves = is_chosen(&self->donor, node) && (donor_wins || !stays);
        child->size += parent == &self->donor ? moves : stays && !moves;
    }
}

bool wf_exchange_routes(wf_exchange *exchange, const wf_routes *base, const wf_routes *donor,
                        wf_random *random) {
    int32_t differences = wf_count_differences(exchange, donor, base);
    if (differences == 0)
        return false;
    int32_t centre = exchange->seams[wf_random_below(random, differences)];
    index_parent(&exchange->base, base);
    index_parent(&exchange->donor, donor);
    choose_routes(&exchange->base, &exchange->donor, centre, random);
    bool donor_wins = wf_random_unit(random) < DONOR_SHARE;
    exchange->child.size = exchange->missing_count = 0;
    inherit(exchange, &exchange->base, donor_wins);
    inherit(exchange, &exchange->donor, donor_wins);

    exchange->seams[0] = centre;
    exchange->seam_count = 1;
    for (int32_t i = 0; i < base->size; i++) {
        int32_t node = base->nodes[i];
        bool dropped = node != WF_BACK && is_chosen(&exchange->base, node);
        bool brought = node != WF_BACK && is_chosen(&exchange->donor, node);
        if (dropped && !brought)
            exchange->missing[exchange->missing_count++] = node;
        if (dropped != brought || (brought && wf_random_unit(random) < SEAM_SHARE))
            exchange->seams[exchange->seam_count++] = node;
    }
    return true;
}
