/* Local search for a packing, after Buljubasic and Vasquez (2016). No bin is ever overloaded: the
 * items without one wait in a pool, and a bin trades a subset for one of the pool's, found by
 * meeting in the middle (Horowitz and Sahni 1974). Items gain a claim while they wait, so that the
 * awkward ones get a bin and those that combine easily are left. A few bins are kept empty, which
 * stocks the pool. */
#include "exact/bins.h"

#include <float.h>

#include "base/sort.h"

enum { FEWEST_SUBSETS = 32, MOST_SUBSETS = 1 << 18, MOST_OFFERED = 64 };
enum { OFFERS_TRIED = 3, HITS_PER_CLOSING = 10, MISSES_WHILE_LOOSE = 20 };
/* In trades of equal size, a bin prefers few items, as many small ones combine best in the pool.
 * Waiting for a round makes up for this much of an item, times the item's share of a bin. */
#define CLAIM_OF_WAITING 0.04

typedef struct {
    int64_t size;
    double weight;    /* its items' claims, less 1 for each */
    uint64_t members; /* a bit for each of the side's items */
} subset;

/* One side of a trade: the items of a bin or the pool, and subsets of the first few. */
typedef struct {
    int32_t *items, count;
    subset *subsets;
    int32_t subset_count;
} side;

typedef struct {
    wf_bins *job;
    int32_t *heads, *next; /* the items of each bin, down to -1 */
    int64_t *rooms;
    int32_t *empty, empty_count; /* bins that are kept empty */
    int32_t *loose, loose_count; /* bins that had much room when last looked at */
    bool *is_empty, *is_loose;
    int32_t cursor; /* the bin whose turn it is */
    int64_t waste;  /* the room in the bins that are not kept empty */

    int32_t *kind_of;
    double *claims; /* of each kind to a bin */
    int32_t hits_to_fade;

    side pool, bin;
    int32_t breadth, most_breadth; /* the subsets listed on each side */
    subset *offers;                /* the pool's heaviest subset of each size, smallest first */
    int64_t *offer_sizes;
    wf_keyed *order;
    int32_t offer_count;
    uint64_t gone;  /* the offered items that have left the pool since */
    int32_t hits;   /* since a bin was last emptied */
    int32_t misses; /* tries since the last hit */
} walk;

/* ---- Bins ---- */

static bool has_much_room(const walk *self, int32_t bin) {
    return !self->is_empty[bin] && self->rooms[bin] > 2 * (self->job->slack / self->job->bins);
}

static void note_room(walk *self, int32_t bin) {
    if (self->is_loose[bin] || !has_much_room(self, bin))
        return;
    self->is_loose[bin] = true;
    self->loose[self->loose_count++] = bin;
}

/* A random bin with much room, or -1. */
static int32_t loose_bin(walk *self) {
    while (self->loose_count > 0) {
        int32_t *slot = self->loose + wf_random_below(self->job->random, self->loose_count);
        if (has_much_room(self, *slot))
            return *slot;
        self->is_loose[*slot] = false;
        *slot = self->loose[--self->loose_count];
    }
    return -1;
}

/* A `bin` of -1 is the pool. */
static void put(walk *self, int32_t item, int32_t bin) {
    self->job->bin_of[item] = bin;
    if (bin < 0) {
        self->pool.items[self->pool.count++] = item;
        return;
    }
    self->next[item] = self->heads[bin];
    self->heads[bin] = item;
    self->rooms[bin] -= self->job->items->sizes[item];
    self->waste -= self->job->items->sizes[item];
}

static bool is_member(uint64_t members, int32_t i) {
    return i < MOST_OFFERED && (members >> i & 1);
}

static void tidy_pool(walk *self) {
    for (int32_t i = MOST_OFFERED - 1; i >= 0; i--)
        if (is_member(self->gone, i))
            self->pool.items[i] = self->pool.items[--self->pool.count];
    self->gone = 0;
}

static void gather(walk *self, int32_t bin) {
    self->bin.count = 0;
    for (int32_t item = self->heads[bin]; item >= 0; item = self->next[item])
        self->bin.items[self->bin.count++] = item;
}

static void clear(walk *self, int32_t bin) {
    self->waste += self->job->items->capacity - self->rooms[bin];
    self->rooms[bin] = self->job->items->capacity;
    self->heads[bin] = -1;
}

static void keep_empty(walk *self, int32_t bin) {
    for (int32_t item = self->heads[bin]; item >= 0; item = self->next[item])
        put(self, item, -1);
    clear(self, bin);
    self->waste -= self->rooms[bin];
    self->is_empty[bin] = true;
    self->empty[self->empty_count++] = bin;
}

/* Takes the last empty bin into use, with the pool's items as far as they fit. */
static int32_t fill_empty(walk *self) {
    tidy_pool(self);
    int32_t bin = self->empty[--self->empty_count];
    self->is_empty[bin] = false;
    self->waste += self->rooms[bin];
    int32_t count = self->pool.count;
    self->pool.count = 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t item = self->pool.items[i];
        put(self, item, self->job->items->sizes[item] <= self->rooms[bin] ? bin : -1);
    }
    return bin;
}

/* ---- Trades ---- */

/* Shuffles the side, and lists the subsets that fit a bin, those of few items first. */
static void list_subsets(walk *self, side *from) {
    int32_t offered = WF_MIN(from->count, WF_MIN(self->breadth / 2, MOST_OFFERED));
    subset singles[MOST_OFFERED];
    for (int32_t i = 0; i < offered; i++) {
        int32_t *slot = from->items + i + wf_random_below(self->job->random, from->count - i);
        int32_t item = *slot;
        *slot = from->items[i];
        from->items[i] = item;
        singles[i] = (subset){self->job->items->sizes[item], self->claims[self->kind_of[item]] - 1,
                              (uint64_t)1 << i};
    }
    subset *subsets = from->subsets;
    subsets[0] = (subset){0};
    int32_t count = 1;
    int64_t tried = from->count;
    for (int32_t base = 0; base < count && count < self->breadth; base++) {
        subset old = subsets[base];
        int32_t i = old.members ? 64 - __builtin_clzll(old.members) : 0;
        for (; i < offered && count < self->breadth; i++, tried++) {
            subsets[count] = (subset){old.size + singles[i].size, old.weight + singles[i].weight,
                                      old.members | singles[i].members};
            count += subsets[count].size <= self->job->items->capacity;
        }
    }
    from->subset_count = count;
    self->job->steps.taken += 8 + tried / 3;
}

static void list_offers(walk *self) {
    const wf_items *items = self->job->items;
    tidy_pool(self);
    for (int32_t i = 0; i < WF_MIN(self->pool.count, MOST_OFFERED); i++) {
        int32_t item = self->pool.items[i];
        self->claims[self->kind_of[item]] += CLAIM_OF_WAITING * wf_random_unit(self->job->random) *
                                             (double)items->sizes[item] / (double)items->capacity;
    }
    list_subsets(self, &self->pool);
    int32_t count = self->pool.subset_count;
    for (int32_t i = 0; i < count; i++)
        self->offer_sizes[i] = self->pool.subsets[i].size;
    wf_sort_wide(self->offer_sizes, self->order, self->order + count, count);
    int32_t last = -1;
    for (int32_t i = 0; i < count; i++) {
        const subset *offer = self->pool.subsets + wf_index_of(self->order[i]);
        if (last < 0 || offer->size > self->offers[last].size)
            self->offers[++last] = *offer;
        else if (offer->weight > self->offers[last].weight)
            self->offers[last] = *offer;
        self->offer_sizes[last] = offer->size;
    }
    self->offer_count = last + 1;
    self->job->steps.taken += 40 + 2 * count;
}

static int32_t largest_offer(const walk *self, int64_t most) {
    int32_t at = 0;
    for (int32_t span = self->offer_count; span > 1; span -= span / 2)
        at += self->offer_sizes[at + span / 2] <= most ? span / 2 : 0;
    return at;
}

static void swap_subsets(walk *self, int32_t bin, uint64_t given, uint64_t taken) {
    clear(self, bin);
    self->gone |= taken;
    for (; taken; taken &= taken - 1)
        put(self, self->pool.items[__builtin_ctzll(taken)], bin);
    for (int32_t i = 0; i < self->bin.count; i++)
        put(self, self->bin.items[i], is_member(given, i) ? -1 : bin);
    note_room(self, bin);
}

/* Makes the trade that brings the waste nearest to the slack and then gains most weight, if any
 * does either. */
static bool trade(walk *self, int32_t bin) {
    gather(self, bin);
    list_subsets(self, &self->bin);
    self->job->steps.taken += self->bin.subset_count;
    int64_t excess = self->waste - self->job->slack;
    int64_t best_gain = WF_MIN(0, excess);
    double best_weight = 0;
    uint64_t given = 0;
    uint64_t taken = 0;
    for (int32_t i = 0; i < self->bin.subset_count; i++) {
        const subset *own = self->bin.subsets + i;
        int32_t largest = largest_offer(self, own->size + self->rooms[bin]);
        for (int32_t at = largest; at > 0 && at > largest - OFFERS_TRIED; at--) {
            const subset *offer = self->offers + at;
            int64_t gain = WF_MIN(offer->size - own->size, excess);
            if (gain < best_gain)
                break;
            if (!(offer->members & self->gone) &&
                (gain > best_gain || offer->weight - own->weight > best_weight)) {
                best_gain = gain;
                best_weight = offer->weight - own->weight;
                given = own->members;
                taken = offer->members;
            }
        }
    }
    if (taken)
        swap_subsets(self, bin, given, taken);
    return taken != 0;
}

/* Fills an empty bin from the pool, unless that would add to the excess of waste. */
static bool close_bin(walk *self) {
    int64_t allowed = WF_MAX(self->waste, self->job->slack);
    int32_t bin = fill_empty(self);
    list_offers(self);
    trade(self, bin);
    if (self->waste > allowed)
        keep_empty(self, bin);
    return !self->is_empty[bin];
}

/* ---- The search ---- */

/* The items without a bin go to the first with room, largest first, by a tournament of rooms. */
static void place_by_first_fit(walk *self, int64_t *tree, int32_t leaves) {
    const wf_items *items = self->job->items;
    memcpy(tree + leaves, self->rooms, (size_t)self->job->bins * sizeof *tree);
    for (int32_t node = leaves - 1; node > 0; node--)
        tree[node] = WF_MAX(tree[2 * node], tree[2 * node + 1]);
    for (int32_t item = 0; item < items->count; item++) {
        if (self->job->bin_of[item] >= 0)
            continue;
        int32_t node = 1;
        while (node < leaves)
            node = 2 * node + (tree[2 * node] < items->sizes[item]);
        bool fits = tree[1] >= items->sizes[item];
        put(self, item, fits ? node - leaves : -1);
        tree[node] -= fits ? items->sizes[item] : 0;
        for (node /= 2; node > 0; node /= 2)
            tree[node] = WF_MAX(tree[2 * node], tree[2 * node + 1]);
    }
}

static bool begin(walk *self) {
    wf_bins *job = self->job;
    const wf_items *items = job->items;
    int32_t leaves = 1;
    while (leaves < job->bins)
        leaves *= 2;
    int64_t *tree = WF_ZEROED(job->arena, int64_t, 2 * leaves);
    if (job->arena->failed)
        return false;
    for (int32_t bin = 0; bin < job->bins; bin++)
        clear(self, bin);
    for (int32_t kind = 0, item = 0; item < items->count; item++) {
        kind += item == items->firsts[kind + 1];
        self->kind_of[item] = kind;
        int32_t bin = job->bin_of[item];
        job->bin_of[item] = -1;
        if (bin >= 0 && items->sizes[item] <= self->rooms[bin])
            put(self, item, bin);
    }
    place_by_first_fit(self, tree, leaves);
    for (int32_t bin = 0; bin < job->bins; bin++)
        note_room(self, bin);
    job->steps.taken += 4 * items->count;
    return true;
}

static bool finished(const walk *self) {
    return self->waste <= self->job->slack && self->empty_count <= 1;
}

/* Tries bins on one list of offers, for about as long as the list took. Returns the hits: the
 * trades that left a bin full enough. */
static int32_t make_round(walk *self) {
    wf_bins *job = self->job;
    int64_t began = job->steps.taken;
    list_offers(self);
    int64_t end = 2 * job->steps.taken - began;
    int32_t most_gone = WF_MIN(self->pool.count, MOST_OFFERED) / 3;
    int32_t hits = 0;
    for (int32_t tries = 0; tries < 2 * job->bins && job->steps.taken < end; tries++) {
        int32_t bin = tries % 2 == 0 && self->waste > job->slack ? loose_bin(self) : -1;
        if (bin < 0)
            bin = self->cursor = (self->cursor + 1) % job->bins;
        self->misses++;
        if (self->is_empty[bin] || !trade(self, bin))
            continue;
        hits += !has_much_room(self, bin) || self->waste <= job->slack;
        if (finished(self) || __builtin_popcountll(self->gone) > most_gone)
            break;
    }
    return hits;
}

/* After a round without a hit: more of the pool's subsets or, where all were offered, more items.
 */
static void widen(walk *self) {
    wf_bins *job = self->job;
    int32_t patience = self->waste > job->slack ? MISSES_WHILE_LOOSE : job->bins;
    if (self->pool.subset_count == self->breadth) {
        self->breadth = WF_MIN(2 * self->breadth, self->most_breadth);
    } else if (self->empty_count == 0 || self->misses > patience) {
        int32_t bin = loose_bin(self);
        bin = bin >= 0 ? bin : wf_random_below(job->random, job->bins);
        if (!self->is_empty[bin])
            keep_empty(self, bin);
        self->misses = self->hits = 0;
    }
}

/* Old claims would in the end drown the preference for few items. */
static void fade_claims(walk *self, int32_t hits) {
    wf_bins *job = self->job;
    self->hits_to_fade -= hits;
    if (self->hits_to_fade > 0)
        return;
    self->hits_to_fade = job->bins / 4;
    for (int32_t kind = 0; kind < job->items->kinds; kind++)
        self->claims[kind] = self->claims[kind] > DBL_EPSILON ? self->claims[kind] / 2 : 0;
    job->steps.taken += job->items->kinds / 8;
}

static void narrow(walk *self, int32_t hits) {
    fade_claims(self, hits);
    self->misses = 0;
    self->hits += hits;
    self->breadth = WF_MAX(self->breadth - self->breadth / 4, FEWEST_SUBSETS);
    for (bool closing = self->hits >= HITS_PER_CLOSING; closing && self->empty_count > 1;)
        closing = !wf_steps_over(&self->job->steps) && close_bin(self);
}

wf_packing wf_pack_by_exchanges(wf_bins *job) {
    wf_arena *arena = job->arena;
    int32_t count = job->items->count;
    int32_t most = (int32_t)WF_MIN(MOST_SUBSETS, FEWEST_SUBSETS + job->steps.limit / 32);
    walk self = {
        .job = job,
        .heads = WF_NEW(arena, int32_t, job->bins),
        .next = WF_NEW(arena, int32_t, count),
        .rooms = WF_ZEROED(arena, int64_t, job->bins),
        .empty = WF_NEW(arena, int32_t, job->bins),
        .loose = WF_NEW(arena, int32_t, job->bins),
        .is_empty = WF_ZEROED(arena, bool, job->bins),
        .is_loose = WF_ZEROED(arena, bool, job->bins),
        .kind_of = WF_NEW(arena, int32_t, count),
        .claims = WF_ZEROED(arena, double, job->items->kinds),
        .pool = {WF_NEW(arena, int32_t, count + MOST_OFFERED), 0, WF_NEW(arena, subset, most), 0},
        .bin = {WF_NEW(arena, int32_t, count), 0, WF_NEW(arena, subset, most), 0},
        .breadth = FEWEST_SUBSETS,
        .most_breadth = most,
        .offers = WF_NEW(arena, subset, most),
        .offer_sizes = WF_NEW(arena, int64_t, most),
        .order = WF_NEW(arena, wf_keyed, 2 * most)};
    if (!begin(&self))
        return WF_PACKING_UNKNOWN;
    while (!finished(&self)) {
        if (wf_steps_over(&job->steps))
            return WF_PACKING_UNKNOWN;
        int32_t hits = make_round(&self);
        if (hits > 0)
            narrow(&self, hits);
        else if (!finished(&self))
            widen(&self);
    }
    if (self.empty_count > 0)
        fill_empty(&self);
    return WF_PACKED;
}
