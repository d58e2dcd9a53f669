/* Adjacent string removal (Christiaens and Vanden Berghe 2020). The first two cut routes may also
 * be joined up crosswise, and one route may be cut twice with the part between turned round. */
#include "fleet/ruin.h"

enum { MOST_CUTS = 8, LONGEST_STRING = 7, MOST_SPARED = 16 };
_Static_assert(LONGEST_STRING <= WF_MAX_REMOVED / MOST_CUTS, "every string must have room");

/* A trial makes from the first number of cuts up to as many more as strings of the longest size
 * take to cover the second number of stops. */
#define FEWEST_CUTS 2.2F
#define REACH 24.0F

/* In percent: of strings that spare a middle piece, and of trials that may cut one route twice
 * and that may join two crosswise. */
enum { SPARING = 60, TWICE = 15, CROSSWISE = 65 };

/* The nodes from `first` up to `end` go, but for those from `spared` up to `spared_end`. */
typedef struct {
    const wf_route *route;
    int32_t first, spared, spared_end, end;
} cut;

/* A number below `limit`, for 12 of a random word's bits. */
static int32_t draw(uint64_t *bits, int32_t limit) {
    int32_t value = (int32_t)((*bits & 0xfff) * (uint64_t)limit >> 12);
    *bits >>= 12;
    return value;
}

/* ---- Cutting ---- */

static cut choose_cut(wf_roster *self, wf_place place, int32_t longest) {
    uint64_t bits = wf_random_next(&self->random);
    int32_t run = place.end - place.first;
    int32_t length = 1 + draw(&bits, WF_MIN(run, longest));
    bool sparing = (draw(&bits, 100) < SPARING) & (length > 1);
    int32_t most_spared = sparing * WF_MIN(run - length, MOST_SPARED);
    int32_t spared = (most_spared > 0) + draw(&bits, most_spared);
    int32_t width = length + spared;
    int32_t lowest = WF_MAX(place.first, place.position - width + 1);
    int32_t highest = WF_MIN(place.position, place.end - width);
    int32_t first = lowest + draw(&bits, highest - lowest + 1);
    int32_t middle = first + 1 + draw(&bits, length - 1);
    return (cut){&self->routes[place.route], first, middle, middle + spared, first + width};
}

static void list_removed(wf_roster *self, const cut *taken) {
    int32_t *removed = self->removed + self->removed_count;
    int32_t ahead = taken->spared - taken->first;
    memcpy(removed, taken->route->nodes + taken->first, sizeof(wf_int_lanes));
    memcpy(removed + ahead, taken->route->nodes + taken->spared_end, sizeof(wf_int_lanes));
    self->removed_count += ahead + taken->end - taken->spared_end;
}

/* The part of a stop's run that lies clear of a cut in the same route. */
static wf_place clear_of(wf_place place, const cut *taken) {
    if (place.position < taken->first)
        place.end = (int16_t)WF_MIN(place.end, taken->first - 1);
    else
        place.first = (int16_t)WF_MAX(place.first, taken->end + 1);
    return place;
}

/* Cuts the routes of the stops nearest to the centre: two to four, or more where they are short. */
static int32_t choose_cuts(wf_roster *self, int32_t centre, uint64_t *bits, cut *cuts) {
    const wf_district *district = self->district;
    float stops =
        (float)(district->count - WF_FIRST_STOP) / (float)(self->route_count - self->idle_count);
    float longest = WF_MIN(stops, LONGEST_STRING + 0.5F);
    float more = (REACH / (1 + longest) - 1) * (float)draw(bits, 1000) / 1000;
    int32_t wanted = (int32_t)WF_MIN(FEWEST_CUTS + more, MOST_CUTS);
    bool twice = draw(bits, 100) < TWICE;
    const uint16_t *nearby = wf_nearby(district, centre);
    int32_t count = 0;
    for (int32_t i = 0; i < district->width && count < wanted; i++) {
        wf_place place = self->places[nearby[i]];
        if (self->room[place.route] == -INFINITY) {
            if (!twice || count != 1)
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

/* ---- Joining what is left ---- */

/* Adds the stops from `first` up to `end` backward. */
static void append_reversed(const wf_district *district, wf_route *draft, const wf_route *route,
                            int32_t first, int32_t end) {
    if (first == end)
        return;
    int32_t *nodes = draft->nodes + draft->size;
    float *legs = draft->legs + draft->size;
    legs[-1] = wf_leg_cost(district, nodes[-1], route->nodes[end - 1]);
    for (int32_t i = 0; i < end - first; i++) {
        nodes[i] = route->nodes[end - 1 - i];
        legs[i] = route->legs[end - 2 - i];
    }
    draft->size += end - first;
    draft->cost += legs[-1] + (route->tallies[end - 1].cost - route->tallies[first].cost);
    draft->load += route->tallies[end - 1].load - route->tallies[first - 1].load;
}

static void append_spared(const wf_district *district, wf_route *draft, const cut *taken) {
    wf_append(district, draft, taken->route, taken->spared, taken->spared_end);
}

/* Completes a draft. */
static void append_tail(const wf_district *district, wf_route *draft, const cut *taken) {
    wf_append(district, draft, taken->route, taken->end, taken->route->size);
    if (district->rules.timed) {
        wf_share_tails(draft, taken->route, taken->route->size - taken->end);
        wf_time_route(district, draft, draft->heads_known - 1);
    }
}

static wf_route *draft_head(wf_roster *self, const cut *taken) {
    wf_route *draft = wf_open_draft(self, taken->route->number);
    wf_copy_head(draft, taken->route, taken->first);
    if (self->district->rules.timed)
        wf_share_heads(draft, taken->route, taken->first);
    append_spared(self->district, draft, taken);
    return draft;
}

/* One draft gets both heads and the other both tails. */
static void join_head_to_head(wf_roster *self, const cut *a, const cut *b) {
    const wf_district *district = self->district;
    wf_route *heads = draft_head(self, a);
    append_reversed(district, heads, b->route, 1, b->first);
    wf_append(district, heads, b->route, b->route->size - 1, b->route->size);
    wf_route *tails = wf_open_draft(self, b->route->number);
    wf_copy_head(tails, a->route, 1);
    append_reversed(district, tails, a->route, a->end, a->route->size - 1);
    append_spared(district, tails, b);
    append_tail(district, tails, b);
}

/* A piece of a cut route. */
typedef struct {
    double load;
    int32_t size;
} piece;

static piece piece_of(const wf_route *route, int32_t first, int32_t end) {
    return (piece){route->tallies[end - 1].load - route->tallies[first - 1].load, end - first};
}

static bool fit_together(const wf_roster *self, piece a, piece b, const cut *taken) {
    piece spared = piece_of(taken->route, taken->spared, taken->spared_end);
    return (a.load + b.load + spared.load <= self->district->rules.capacity) &
           (a.size + b.size + spared.size + 2 <= self->longest);
}

/* Joins two cut routes up crosswise, where the loads allow it. */
static bool cross(wf_roster *self, const cut *a, const cut *b, bool reversed) {
    piece others[2] = {piece_of(b->route, 1, b->first),
                       piece_of(b->route, b->end, b->route->size - 1)};
    if (!(fit_together(self, piece_of(a->route, 1, a->first), others[!reversed], a) &
          fit_together(self, piece_of(a->route, a->end, a->route->size - 1), others[reversed], b)))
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
    if (reversed)
        append_reversed(self->district, draft, a->route, early->end, late->first);
    else
        wf_append(self->district, draft, a->route, early->end, late->first);
    append_spared(self->district, draft, late);
    append_tail(self->district, draft, late);
}

WF_FOR_EACH_CPU static double ruin(wf_roster *self, int32_t centre) {
    const wf_district *district = self->district;
    uint64_t bits = wf_random_next(&self->random);
    cut cuts[MOST_CUTS];
    self->removed_count = 0;
    int32_t count = choose_cuts(self, centre, &bits, cuts);

    bool reversed = draw(&bits, 2) & district->rules.symmetric & !district->rules.timed;
    int32_t joined = 0;
    if (count > 1 && cuts[0].route == cuts[1].route) {
        join_twice_cut(self, &cuts[0], &cuts[1], reversed);
        joined = 2;
    } else if (count > 1 && draw(&bits, 100) < CROSSWISE &&
               cross(self, &cuts[0], &cuts[1], reversed)) {
        joined = 2;
    }
    for (; joined < count; joined++)
        append_tail(district, draft_head(self, &cuts[joined]), &cuts[joined]);
    return wf_drafted_change(self);
}

double wf_ruin(wf_roster *roster, int32_t centre) {
    return ruin(roster, centre);
}
