#include "fleet/exchange.h"

bool wf_exchange_create(int32_t count, wf_arena *arena, wf_exchange *out) {
    *out = (wf_exchange){.count = count,
                         .child = wf_routes_create(count, arena),
                         .missing = WF_NEW(arena, int32_t, count),
                         .changed = WF_NEW(arena, int32_t, 2 * count)};
    for (int side = 0; side < 2; side++)
        out->parents[side] = (wf_parent){.starts = WF_NEW(arena, int32_t, count),
                                         .route_of = WF_NEW(arena, int32_t, count),
                                         .covered = WF_NEW(arena, int32_t, count),
                                         .chosen = WF_NEW(arena, bool, count)};
    return !arena->failed;
}

static void index_parent(wf_parent *parent, const wf_routes *routes) {
    parent->routes = routes;
    int32_t count = parent->starts[0] = 0;
    for (int32_t i = 0; i < routes->size; i++) {
        parent->route_of[routes->nodes[i]] = count;
        count += routes->nodes[i] == WF_BACK;
        if (routes->nodes[i] == WF_BACK)
            parent->starts[count] = i + 1;
    }
    parent->count = count;
    memset(parent->covered, 0, count * sizeof *parent->covered);
    memset(parent->chosen, 0, count);
}

static int32_t stops_in(const wf_parent *parent, int32_t route) {
    return parent->starts[route + 1] - parent->starts[route] - 1;
}

/* Returns the change in the number of stops that are chosen on one side only. */
static int32_t choose(wf_parent *parent, wf_parent *other, int32_t route) {
    parent->chosen[route] = true;
    for (int32_t i = parent->starts[route]; i < parent->starts[route + 1] - 1; i++)
        other->covered[other->route_of[parent->routes->nodes[i]]]++;
    return stops_in(parent, route) - 2 * parent->covered[route];
}

static int32_t most_covered(const wf_parent *parent, wf_random *random) {
    int32_t best = -1;
    double most = 0;
    for (int32_t route = 0; route < parent->count; route++) {
        if (parent->chosen[route] || !parent->covered[route])
            continue;
        double share =
            (double)parent->covered[route] / stops_in(parent, route) + 0.1 * wf_random_unit(random);
        if (share > most) {
            most = share;
            best = route;
        }
    }
    return best;
}

bool wf_exchange_routes(wf_exchange *self, const wf_routes *base, const wf_routes *donor,
                        wf_random *random) {
    wf_parent *a = &self->parents[0], *b = &self->parents[1];
    index_parent(a, base);
    index_parent(b, donor);
    int32_t na[5000], pa[5000], diff[5000];
    for (int32_t i = 0; i < base->size; i++) {
        na[base->nodes[i]] = i + 1 < base->size ? base->nodes[i + 1] : WF_BACK;
        pa[base->nodes[i]] = i ? base->nodes[i - 1] : WF_BACK;
    }
    int32_t differing = 0;
    for (int32_t i = 0; i + 1 < donor->size; i++) {
        int32_t n = donor->nodes[i], m = donor->nodes[i + 1];
        if (n != WF_BACK && na[n] != m && pa[n] != m)
            diff[differing++] = n;
    }
    if (!differing)
        return false;
    int32_t centre = diff[wf_random_below(random, differing)];
    double top = WF_MIN(b->count * 0.3, 20.0);
    int32_t wanted = (int32_t)(1 + top * pow(wf_random_unit(random), 1.0));
    int32_t mismatch = choose(b, a, b->route_of[centre]);
    for (int32_t taken = 1;; taken++) {
        int32_t route = most_covered(a, random);
        if (route < 0)
            break;
        mismatch += choose(a, b, route);
        if (mismatch == 0 || taken >= wanted || (route = most_covered(b, random)) < 0)
            break;
        mismatch += choose(b, a, route);
    }
    if (wf_random_below(random, 100) < 50)
        for (int side = 0; side < 2; side++) {
            wf_parent *p = &self->parents[side], *o = &self->parents[!side];
            int32_t route = most_covered(p, random);
            if (route >= 0 && 2 * p->covered[route] > stops_in(p, route))
                choose(p, o, route);
        }
    bool donor_wins = wf_random_below(random, 100) < 20;
    wf_routes *child = &self->child;
    child->size = self->missing_count = self->changed_count = 0;
    for (int side = 0; side < 2; side++) {
        const wf_parent *parent = &self->parents[side];
        for (int32_t route = 0; route < parent->count; route++) {
            int32_t size = child->size;
            for (int32_t i = parent->starts[route]; i < parent->starts[route + 1] - 1; i++) {
                int32_t node = parent->routes->nodes[i];
                bool in_base = !a->chosen[a->route_of[node]],
                     in_donor = b->chosen[b->route_of[node]];
                bool from_donor = in_donor && (donor_wins || !in_base);
                if (side ? from_donor : in_base && !from_donor)
                    child->nodes[child->size++] = node;
                if (!side && !in_base && !in_donor)
                    self->missing[self->missing_count++] = node;
                if (!side &&
                    (in_base == in_donor || (in_donor && wf_random_below(random, 100) < 30)))
                    self->changed[self->changed_count++] = node;
            }
            if (child->size > size)
                child->nodes[child->size++] = WF_BACK;
        }
    }
    if (!self->changed_count)
        self->changed[self->changed_count++] = centre;
    return true;
}

/* ---- edge assembly ---- */
static void link_up(const wf_routes *routes, wf_links *links) {
    for (int32_t i = 0, from = WF_BACK; i < routes->size; i++) {
        int32_t node = routes->nodes[i];
        if (node != WF_BACK)
            links[node] = (wf_links){{from, routes->nodes[i + 1]}};
        from = node;
    }
}

/* A side of `own` that `other` lacks, or -1. */
static int odd_side(wf_links own, wf_links other, bool directed, int prefer) {
    if (directed)
        return own.to[prefer] != other.to[prefer]     ? prefer
               : own.to[!prefer] != other.to[!prefer] ? !prefer
                                                      : -1;
    int32_t a = own.to[prefer], b = own.to[!prefer];
    if (a != WF_NO_NODE && !wf_linked(&other, a))
        return prefer;
    if (b != WF_NO_NODE && (!wf_linked(&other, b) || (a == b && other.to[0] != other.to[1])))
        return !prefer;
    return -1;
}

static void extend(wf_exchange *self, wf_links *child, const wf_links *donor, int32_t v,
                   bool directed, wf_random *random) {
    while (v != WF_BACK && wf_linked(&child[v], WF_NO_NODE)) {
        self->changed[self->changed_count] = v;
        self->changed_count += self->changed_count < 2 * self->count - 2;
        uint64_t bits = wf_random_next(random);
        int hole = child[v].to[0] != WF_NO_NODE;
        int32_t w = donor[v].to[directed ? hole : odd_side(donor[v], child[v], false, bits & 1)];
        child[v].to[hole] = w;
        if (w == WF_BACK)
            return;
        self->changed[self->changed_count] = w;
        self->changed_count += self->changed_count < 2 * self->count - 2;
        int side = directed ? !hole
                   : wf_linked(&child[w], WF_NO_NODE)
                       ? child[w].to[0] != WF_NO_NODE
                       : odd_side(child[w], donor[w], false, bits >> 1 & 1);
        int32_t x = child[w].to[side];
        child[w].to[side] = v;
        if (x == WF_NO_NODE || x == WF_BACK)
            return;
        child[x].to[directed ? hole : child[x].to[0] != w] = WF_NO_NODE;
        v = x;
    }
}

static bool apply_trail(wf_exchange *self, wf_links *child, const wf_links *donor, int32_t u,
                        bool directed, wf_random *random) {
    int side = odd_side(child[u], donor[u], directed, wf_random_below(random, 2));
    if (side < 0)
        return false;
    int32_t v = child[u].to[side];
    child[u].to[side] = WF_NO_NODE;
    if (v != WF_BACK)
        child[v].to[directed ? !side : child[v].to[0] != u] = WF_NO_NODE;
    extend(self, child, donor, v, directed, random);
    extend(self, child, donor, u, directed, random);
    return true;
}

/* Lists the child's routes and the stops in loops; `trouble` gets the stops of loops and overloaded
 * routes. */
static double trace(wf_exchange *self, const wf_district *d, const wf_links *child, bool directed,
                    double price, double unit, int32_t *trouble, int32_t *trouble_count) {
    bool seen[5000];
    memset(seen, 0, self->count);
    int32_t starts[5000], n = 0;
    for (int32_t i = WF_FIRST_STOP; i < self->count; i++) {
        starts[n] = i;
        n += (child[i].to[0] == WF_BACK) | (!directed & (child[i].to[1] == WF_BACK));
    }
    wf_routes *out = &self->child;
    out->size = 0;
    double cost = 0;
    *trouble_count = self->missing_count = 0;
    int32_t routes = 0;
    for (int32_t k = 0; k < n; k++) {
        if (seen[starts[k]])
            continue;
        int32_t first = out->size;
        double load = 0;
        cost += wf_leg_cost(d, WF_OUT, starts[k]);
        routes++;
        for (int32_t node = starts[k], behind = WF_BACK; node != WF_BACK;) {
            seen[out->nodes[out->size++] = node] = true;
            load += d->demands[node];
            int32_t ahead = child[node].to[0] ^ child[node].to[1] ^ behind;
            cost += wf_leg_cost(d, node, ahead);
            behind = node;
            node = ahead;
        }
        if (load > d->rules.capacity) {
            cost += price * (load - d->rules.capacity);
            for (int32_t i = first; i < out->size; i++)
                trouble[(*trouble_count)++] = out->nodes[i];
        }
        out->nodes[out->size++] = WF_BACK;
    }
    if (out->size - routes < self->count - WF_FIRST_STOP) {
        *trouble_count = 0;
        cost += 3.0 * unit;
        for (int32_t i = WF_FIRST_STOP; i < self->count; i++)
            if (!seen[i]) {
                trouble[(*trouble_count)++] = self->missing[self->missing_count++] = i;
                cost +=
                    0.5 * (wf_leg_cost(d, i, child[i].to[0]) + wf_leg_cost(d, i, child[i].to[1])) +
                    price * d->demands[i];
            }
    }
    return cost;
}

bool wf_assemble_edges(wf_exchange *self, const wf_district *d, const wf_routes *base,
                       const wf_routes *donor, double price, double unit, wf_random *random,
                       int32_t *work) {
    wf_links a[2000], b[2000], child[2000], best[2000];
    int32_t diff[2000], trouble[2000], kept[4000], kept_count = 0, differing = 0, trouble_count;
    bool directed = d->rules.timed || !d->rules.symmetric;
    link_up(base, a);
    link_up(donor, b);
    for (int32_t i = WF_FIRST_STOP; i < self->count; i++)
        if (odd_side(a[i], b[i], directed, 0) >= 0)
            diff[differing++] = i;
    if (!differing)
        return false;
    double least = INFINITY;
    for (int32_t c = 0; c < 3; c++) {
        memcpy(child, a, self->count * sizeof *a);
        self->changed_count = 0;
        apply_trail(self, child, b, diff[wf_random_below(random, differing)], directed, random);
        for (int32_t depth = 0;; depth++) {
            double cost = trace(self, d, child, directed, price, unit, trouble, &trouble_count) -
                          0.02 * unit * WF_MIN(self->changed_count, differing / 2);
            *work += self->count / 100 + 1;
            if (cost < least) {
                least = cost;
                memcpy(best, child, self->count * sizeof *a);
                memcpy(kept, self->changed, 4 * (kept_count = self->changed_count));
            }
            if (depth >= 3)
                break;
            bool done = false;
            for (int32_t k = 0; k < 20 && !done; k++)
                done = apply_trail(
                    self, child, b,
                    trouble_count
                        ? trouble[wf_random_below(random, trouble_count)]
                        : wf_nearby(d,
                                    self->changed[wf_random_below(
                                        random, self->changed_count)])[wf_random_below(random, 8)],
                    directed, random);
            if (!done)
                break;
        }
    }
    trace(self, d, best, directed, price, unit, trouble, &trouble_count);
    memcpy(self->changed, kept, 4 * (self->changed_count = kept_count));
    for (int32_t i = 0; i < trouble_count && self->changed_count < 2 * self->count; i++)
        if (wf_random_below(random, 100) < 50)
            self->changed[self->changed_count++] = trouble[i];
    return true;
}
