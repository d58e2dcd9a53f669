/* Adjacent string removal (Christiaens and Vanden Berghe 2020). The cut routes may also be joined
 * up crosswise, and a long one may be cut twice with the part between turned round. */
#include "fleet/ruin.h"

enum { MOST_CUTS = 8, LONGEST_STRING = 12 };

/* The nodes from `first` up to `end` go, but for those from `spared` up to `spared_end`. */
typedef struct {
    const wf_route *route;
    int32_t first, spared, spared_end, end;
} cut;

/* Takes a fraction's worth of bits from a random word. */
static int32_t draw(uint64_t *bits, int32_t limit) {
    int32_t value = (int32_t)((*bits & 0xfff) * (uint64_t)limit >> 12);
    *bits >>= 12;
    return value;
}

static cut choose_cut(wf_roster *self, wf_place place, int32_t longest) {
    uint64_t bits = wf_random_next(&self->random);
    int32_t run = place.end - place.first;
    int32_t length = 1 + draw(&bits, WF_MIN(run, longest));
    int32_t most_spared = (draw(&bits, 100) < 60) & (length > 1) ? WF_MIN(run - length, 16) : 0;
    int32_t spared = (most_spared > 0) + draw(&bits, most_spared);
    int32_t width = length + spared;
    int32_t lowest = WF_MAX(place.first, place.position - width + 1);
    int32_t highest = WF_MIN(place.position, place.end - width);
    int32_t first = lowest + draw(&bits, highest - lowest + 1);
    int32_t ahead = 1 + draw(&bits, length - 1);
    return (cut){&self->routes[place.route], first, first + ahead, first + ahead + spared,
                 first + width};
}

static void list_removed(wf_roster *self, const cut *taken) {
    const int32_t *nodes = taken->route->nodes;
    int32_t ahead = taken->spared - taken->first;
    int32_t behind = taken->end - taken->spared_end;
    wf_copy_words(self->removed + self->removed_count, nodes + taken->first, 0);
    wf_copy_words(self->removed + self->removed_count + ahead, nodes + taken->spared_end, 0);
    self->removed_count += ahead + behind;
}

/* Adds the stops from `first` up to `end` backward. */
static void append_reversed(const wf_district *district, wf_route *draft, const wf_route *route,
                            int32_t first, int32_t end) {
    for (int32_t i = end - 1; i >= first; i--) {
        int32_t node = route->nodes[i];
        float leg = wf_leg_cost(district, draft->nodes[draft->size - 1], node);
        draft->legs[draft->size - 1] = leg;
        draft->nodes[draft->size++] = node;
        draft->cost += leg == WF_TIED ? 0 : leg;
        draft->load += district->demands[node];
    }
}

static void append_spared(const wf_district *district, wf_route *draft, const cut *taken) {
    if (taken->spared < taken->spared_end)
        wf_append(district, draft, taken->route, taken->spared, taken->spared_end);
}

static wf_route *draft_head(wf_roster *self, const cut *taken) {
    wf_route *draft = wf_open_draft(self, taken->route->number);
    wf_append(self->district, draft, taken->route, 0, taken->first);
    append_spared(self->district, draft, taken);
    return draft;
}

static void append_tail(const wf_district *district, wf_route *draft, const cut *taken) {
    wf_append(district, draft, taken->route, taken->end, taken->route->size);
}

/* One draft gets both heads and the other both tails. */
static void join_head_to_head(wf_roster *self, const cut *a, const cut *b) {
    const wf_district *district = self->district;
    wf_route *heads = draft_head(self, a);
    append_reversed(district, heads, b->route, 1, b->first);
    wf_append(district, heads, b->route, b->route->size - 1, b->route->size);
    wf_route *tails = wf_open_draft(self, b->route->number);
    wf_append(district, tails, a->route, 0, 1);
    append_reversed(district, tails, a->route, a->end, a->route->size - 1);
    append_spared(district, tails, b);
    append_tail(district, tails, b);
}

static double head_load(const cut *taken) {
    return taken->route->tallies[taken->first - 1].load;
}

static double spared_load(const cut *taken) {
    const wf_tally *tallies = taken->route->tallies;
    return tallies[taken->spared_end - 1].load - tallies[taken->spared - 1].load;
}

static double tail_load(const cut *taken) {
    return taken->route->load - taken->route->tallies[taken->end - 1].load;
}

/* Joins two cut routes up crosswise, where the loads allow it. */
static bool cross(wf_roster *self, const cut *a, const cut *b, bool reversed) {
    double to_a = reversed ? head_load(b) : tail_load(b);
    double to_b = reversed ? tail_load(b) : head_load(b);
    int32_t head = b->first, tail = b->route->size - b->end;
    int32_t size_a = a->first + a->spared_end - a->spared + (reversed ? head : tail);
    int32_t size_b = a->route->size - a->end + b->spared_end - b->spared + (reversed ? tail : head);
    double load =
        WF_MAX(head_load(a) + spared_load(a) + to_a, tail_load(a) + spared_load(b) + to_b);
    if (load > self->district->rules.capacity * 1.0 || WF_MAX(size_a, size_b) > self->longest)
        return false;
    if (reversed) {
        join_head_to_head(self, a, b);
    } else {
        append_tail(self->district, draft_head(self, a), b);
        append_tail(self->district, draft_head(self, b), a);
    }
    return true;
}

static void join_twice_cut(wf_roster *self, const cut *a, const cut *b, bool reversed) {
    const cut *early = a->first < b->first ? a : b;
    const cut *late = a->first < b->first ? b : a;
    wf_route *draft = draft_head(self, early);
    (reversed ? append_reversed : wf_append)(self->district, draft, a->route, early->end,
                                             late->first);
    append_spared(self->district, draft, late);
    append_tail(self->district, draft, late);
}

/* The part of a stop's run that lies clear of a cut in the same route. */
static wf_place clear_of(wf_place place, const cut *taken) {
    if (place.position < taken->first)
        place.end = (int16_t)WF_MIN(place.end, taken->first - 1);
    else
        place.first = (int16_t)WF_MAX(place.first, taken->end + 1);
    return place;
}

static int32_t choose_cuts(wf_roster *self, int32_t centre, bool twice, cut *cuts) {
    const wf_district *district = self->district;
    int32_t busy = self->route_count - self->idle_count;
    float longest = WF_MIN((float)(district->count - WF_FIRST_STOP) / (float)busy, 7.5F);
    float most = 4 * 6.0F / (1 + longest) - 1;
    int32_t wanted = (int32_t)(2.2F + (float)wf_random_unit(&self->random) * most);
    wanted = WF_MIN(wanted, MOST_CUTS);
    const uint16_t *nearby = wf_nearby(district, centre);
    int32_t count = 0;
    for (int32_t i = 0; i < district->width && count < wanted; i++) {
        wf_place place = self->places[nearby[i]];
        if (self->room[place.route] == -INFINITY) {
            if (!twice || count > 1)
                continue;
            place = clear_of(place, &cuts[0]);
        }
        if (place.position < place.first || place.position >= place.end)
            continue;
        self->room[place.route] = -INFINITY;
        cuts[count] = choose_cut(self, place, (int32_t)longest);
        list_removed(self, &cuts[count++]);
    }
    return count;
}

WF_FOR_EACH_CPU static double ruin(wf_roster *roster, int32_t centre) {
    const wf_district *district = roster->district;
    uint64_t bits = wf_random_next(&roster->random);
    bool twice = draw(&bits, 100) < 15;
    bool crosswise = draw(&bits, 100) < 65;
    bool reversed = draw(&bits, 2) && district->rules.symmetric && !district->rules.timed;
    cut cuts[MOST_CUTS];
    roster->removed_count = 0;
    int32_t count = choose_cuts(roster, centre, twice, cuts);

    int32_t joined = 0;
    if (count > 1 && cuts[0].route == cuts[1].route) {
        join_twice_cut(roster, &cuts[0], &cuts[1], reversed);
        joined = 2;
    } else if (count > 1 && crosswise && cross(roster, &cuts[0], &cuts[1], reversed)) {
        joined = 2;
    }
    for (; joined < count; joined++)
        append_tail(district, draft_head(roster, &cuts[joined]), &cuts[joined]);

    for (int32_t i = 0; district->rules.timed && i < roster->draft_count; i++)
        wf_time_draft(district, &roster->drafts[i], 0, roster->drafts[i].size);
    return wf_drafted_change(roster);
}

double wf_ruin(wf_roster *roster, int32_t centre) {
    return ruin(roster, centre);
}
