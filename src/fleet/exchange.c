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
            (double)parent->covered[route] / stops_in(parent, route) + 0.2 * wf_random_unit(random);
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
    double top = WF_MIN(b->count * 0.5, 20.0);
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
    bool donor_wins = wf_random_below(random, 100) < 50;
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
