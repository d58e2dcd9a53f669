/* Bin completion (Korf 2003): a depth-first search that fills one bin at a time, around the largest
 * item left, with sets of items that no other set dominates. */
#include "exact/bins.h"

#include "base/sort.h"

enum { MOST_DEAD_ENDS = 1 << 18, MOST_FOR_PAIRS = 8 };

/* An item put into a bin, with the state before. */
typedef struct {
    int32_t kind, bin;
    int32_t opening; /* the bin's first pick */
    int64_t room, slack;
} pick;

/* Items that are known not to fit the bins from `bin` on. */
typedef struct {
    uint64_t code;
    int32_t bin;
} dead_end;

typedef struct {
    wf_bins *job;
    int32_t kinds, smallest;
    int64_t *sizes;
    int32_t *left; /* of each kind; one more kind ends every scan */
    pick *picks;
    int32_t depth;

    /* These two may still count items that were picked from `surveyed` on. */
    int32_t *next; /* the first kind from this one on that has items left */
    int64_t *rest; /* the size of all items from this kind on */
    int32_t surveyed;
    int64_t next_survey;

    uint64_t *digits, code; /* the items left, as one number in mixed radix */
    dead_end *dead_ends;    /* NULL where that number is too long */
    uint64_t slots;
} search;

static void survey(search *self, int32_t depth) {
    for (int32_t i = depth; i < self->depth; i++)
        self->left[self->picks[i].kind]++;
    for (int32_t kind = self->kinds - 1; kind >= 0; kind--) {
        self->next[kind] = self->left[kind] ? kind : self->next[kind + 1];
        self->rest[kind] = self->rest[kind + 1] + self->left[kind] * self->sizes[kind];
    }
    for (int32_t i = depth; i < self->depth; i++)
        self->left[self->picks[i].kind]--;
    self->surveyed = depth;
    self->job->steps.taken += self->kinds / 4;
    self->next_survey = self->job->steps.taken + self->kinds / 4;
}

/* The first kind from `kind` on that has items left and fits `room`; else `kinds`. */
static int32_t first_to_fit(search *self, int32_t kind, int64_t room) {
    for (int32_t span = self->sizes[kind] > room ? self->kinds - kind : 0; span > 0; span /= 2)
        kind += self->sizes[kind + (span - 1) / 2] > room ? (span + 1) / 2 : 0;
    for (kind = self->next[kind]; !self->left[kind]; kind = self->next[kind + 1])
        self->job->steps.taken++;
    self->job->steps.taken++;
    return kind;
}

/* The first kind from `kind` on that may lead to a bin which is full enough; else `kinds`. */
static int32_t candidate(search *self, int32_t kind, const pick *state) {
    int64_t needed = state->room - state->slack;
    kind = first_to_fit(self, kind, state->room);
    if (kind == self->kinds || self->sizes[kind] >= needed)
        return kind;
    kind = first_to_fit(self, kind, state->room - self->sizes[self->smallest]);
    return kind < self->kinds &&
                   self->left[kind] * self->sizes[kind] + self->rest[kind + 1] >= needed
               ? kind
               : self->kinds;
}

static bool has_item_between(search *self, int64_t least, int64_t most) {
    return least <= most && self->sizes[first_to_fit(self, 0, most)] >= least;
}

/* Whether an item that is left could take the place of a smaller one, or of two. */
static bool dominated(search *self, const pick *state) {
    bool pairs = self->depth - state->opening <= MOST_FOR_PAIRS;
    for (int32_t i = state->opening + 1; i < self->depth; i++) {
        int64_t size = self->sizes[self->picks[i].kind];
        if (has_item_between(self, size + 1, size + state->room))
            return true;
        for (int32_t other = i + 1; pairs && other < self->depth; other++) {
            int64_t both = size + self->sizes[self->picks[other].kind];
            if (has_item_between(self, both, both + state->room))
                return true;
        }
    }
    return false;
}

static dead_end *dead_end_of(const search *self) {
    return self->dead_ends ? self->dead_ends + (wf_hash(self->code) & (self->slots - 1)) : NULL;
}

/* Picks an item, and makes `state` the next pick; its kind is `kinds` where there is none. */
static void advance(search *self, pick *state) {
    self->picks[self->depth++] = *state;
    self->left[state->kind]--;
    self->code -= self->digits[state->kind];
    state->room -= self->sizes[state->kind];
    if (self->depth == self->job->items->count)
        return;
    int32_t smallest = self->smallest;
    while (!self->left[self->smallest])
        self->smallest--;
    self->job->steps.taken += (smallest - self->smallest) / 8;
    if (self->sizes[self->smallest] <= state->room) {
        state->kind = candidate(self, state->kind, state);
        return;
    }
    const dead_end *known = dead_end_of(self);
    if (state->room > state->slack ||
        (known && known->code == self->code && known->bin <= state->bin + 1) ||
        dominated(self, state)) {
        state->kind = self->kinds;
        return;
    }
    if (self->job->steps.taken >= self->next_survey)
        survey(self, self->depth);
    int64_t capacity = self->job->items->capacity;
    *state = (pick){first_to_fit(self, self->picks[state->opening].kind, capacity), state->bin + 1,
                    self->depth, capacity, state->slack - state->room};
}

/* Takes the last pick back, and makes `state` the next to try in its place. */
static void retreat(search *self, pick *state) {
    *state = self->picks[--self->depth];
    self->left[state->kind]++;
    self->code += self->digits[state->kind];
    self->smallest = WF_MAX(self->smallest, state->kind);
    if (state->opening == self->depth) {
        if (self->dead_ends)
            *dead_end_of(self) = (dead_end){self->code, state->bin};
        state->kind = self->kinds;
        return;
    }
    if (self->surveyed > state->opening)
        survey(self, state->opening);
    state->kind = candidate(self, state->kind + 1, state);
}

static bool prepare(search *self, wf_bins *job) {
    const wf_items *items = job->items;
    int32_t kinds = items->kinds;
    *self = (search){.job = job,
                     .kinds = kinds,
                     .smallest = kinds - 1,
                     .sizes = WF_ZEROED(job->arena, int64_t, kinds + 1),
                     .left = WF_NEW(job->arena, int32_t, kinds + 1),
                     .picks = WF_NEW(job->arena, pick, items->count),
                     .next = WF_NEW(job->arena, int32_t, kinds + 1),
                     .rest = WF_ZEROED(job->arena, int64_t, kinds + 1),
                     .digits = WF_NEW(job->arena, uint64_t, kinds),
                     .slots = 1};
    if (job->arena->failed)
        return false;
    uint64_t codes = 1;
    bool too_long = false;
    for (int32_t kind = 0; kind < kinds; kind++) {
        self->sizes[kind] = items->sizes[items->firsts[kind]];
        self->left[kind] = items->firsts[kind + 1] - items->firsts[kind];
        self->digits[kind] = codes;
        too_long |= __builtin_mul_overflow(codes, (uint64_t)self->left[kind] + 1, &codes);
    }
    self->code = codes - 1;
    self->left[kinds] = 1;
    self->next[kinds] = kinds;
    survey(self, 0);
    while (self->slots < MOST_DEAD_ENDS && self->slots < (uint64_t)job->steps.limit / 64)
        self->slots *= 2;
    self->dead_ends = too_long ? NULL : WF_ZEROED(job->arena, dead_end, self->slots);
    return !job->arena->failed;
}

wf_packing wf_pack_by_completion(wf_bins *job) {
    search self;
    if (!prepare(&self, job))
        return WF_PACKING_UNKNOWN;
    pick state = {.room = job->items->capacity, .slack = job->slack};
    while (self.depth < job->items->count) {
        if (wf_steps_over(&job->steps))
            return WF_PACKING_UNKNOWN;
        job->steps.taken++;
        if (state.kind < self.kinds)
            advance(&self, &state);
        else if (self.depth > 0)
            retreat(&self, &state);
        else
            return WF_UNPACKABLE;
    }
    for (int32_t i = 0; i < self.depth; i++) {
        int32_t kind = self.picks[i].kind;
        job->bin_of[job->items->firsts[kind] + self.left[kind]++] = self.picks[i].bin;
    }
    return WF_PACKED;
}
