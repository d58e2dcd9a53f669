/* Simulation-guided beam search (Choo et al. 2022). An entry of the beam is kept with its greedy
 * completion, which is therefore also that of its likeliest child. */
#include "base/sort.h"
#include "policy/search.h"

#include <stdlib.h>

enum { TOUR_EXPANSION = 10, VEHICLE_EXPANSION = 4, WIDEST_BEAM = 1024, FIRST_TIMED_STEP = 4 };

typedef struct {
    wf_path path;
    int32_t birth; /* breaks ties */
} entry;

typedef struct {
    wf_policy_search *search;
    int32_t image, width, expansion;
    int64_t allowance; /* rollouts in all */
    entry *entries;    /* the beam, and then room for its children */
    int32_t count, parents;
    int32_t given;       /* nodes that a child takes from its parent */
    int32_t first_child; /* of those that the crews are completing */
    int32_t children;
} beam_search;

static int by_length(const void *a, const void *b) {
    const entry *one = a, *other = b;
    if (one->path.length != other->path.length)
        return one->path.length < other->path.length ? -1 : 1;
    return one->birth - other->birth;
}

static void keep_best(beam_search *self) {
    for (int32_t i = 0; i < self->count; i++)
        self->entries[i].birth = i;
    qsort(self->entries, (size_t)self->count, sizeof(entry), by_length);
    self->count = WF_MIN(self->count, self->width);
}

static void adopt_rollouts(beam_search *self) {
    const wf_policy_search *search = self->search;
    for (wf_crew *crew = search->crews; crew < search->crews + search->crew_count; crew++)
        for (int32_t i = 0; i < crew->squad.rollouts.count; i++) {
            wf_path *path = &self->entries[self->count].path;
            path->length = crew->squad.walkers[i].length;
            path->count = wf_squad_read(&crew->squad, i, path->nodes);
            self->count += path->length < INFINITY;
        }
}

/* The crews share the children evenly, and in order. */
static void complete_crew(void *context, int32_t index, int32_t worker) {
    (void)worker;
    beam_search *self = context;
    wf_crew *crew = &self->search->crews[index];
    int32_t starts = self->search->options.starts;
    int32_t first = crew->first * self->children / starts;
    crew->squad.rollouts.count = (crew->first + crew->count) * self->children / starts - first;
    for (int32_t i = 0; i < crew->squad.rollouts.count; i++) {
        int32_t child = self->first_child + first + i;
        const wf_path *parent = &self->entries[child % self->parents].path;
        /* A parent that is already complete gives its last step, which has no second choice. */
        wf_squad_follow(&crew->squad, i, parent->nodes, WF_MIN(self->given, parent->count - 1));
        crew->squad.walkers[i].rank = 1 + child / self->parents;
    }
    crew->finished =
        wf_roll_out(&crew->squad, crew->decoders[self->image], 0, NULL, self->search->budget);
}

/* Rollouts are spent as attempts, a full set of starts at a time. */
static void spend(const beam_search *self) {
    wf_policy_search *search = self->search;
    wf_budget_spend(search->budget,
                    search->rollouts / search->options.starts - search->budget->iterations);
}

static bool expand(beam_search *self) {
    wf_policy_search *search = self->search;
    self->parents = self->count;
    int32_t total = self->parents * (self->expansion - 1);
    for (self->first_child = 0; self->first_child < total; self->first_child += self->children) {
        int64_t allowed = WF_MIN(search->options.starts, self->allowance - search->rollouts);
        self->children = (int32_t)WF_MIN(total - self->first_child, allowed);
        if (self->children <= 0 || wf_budget_over(search->budget))
            return false;
        wf_parallel_for(search->team, search->crew_count, complete_crew, self);
        if (isnan(wf_gather_rollouts(search)))
            return false;
        adopt_rollouts(self);
        spend(self);
    }
    return true;
}

static bool any_unfinished(const beam_search *self) {
    for (int32_t i = 0; i < self->count; i++)
        if (self->given < self->entries[i].path.count - 1)
            return true;
    return false;
}

/* The widths that the options give, or else those that spend about `per_step` rollouts a step. */
static void choose_widths(beam_search *self, double per_step) {
    const wf_policy_options *options = &self->search->options;
    int32_t usual = self->search->instances->demands ? VEHICLE_EXPANSION : TOUR_EXPANSION;
    self->expansion =
        options->expansion ? options->expansion : (int32_t)fmin(usual, 1 + fmax(1, sqrt(per_step)));
    double width = options->beam ? options->beam : per_step / WF_MAX(self->expansion - 1, 1);
    self->width = (int32_t)fmax(1, fmin(width, WIDEST_BEAM));
}

static bool make_room(beam_search *self, wf_arena *arena) {
    int32_t room = WF_MAX(self->width * self->expansion, self->search->options.starts) + 1;
    size_t longest = (size_t)wf_longest_path(self->search->instances);
    int16_t *nodes = WF_NEW(arena, int16_t, (size_t)room * longest);
    self->entries = WF_NEW(arena, entry, room);
    for (int32_t i = 0; !arena->failed && i < room; i++)
        self->entries[i].path.nodes = nodes + (size_t)i * longest;
    self->count = 0;
    return !arena->failed;
}

/* `per_step` is 0 where the attempts are limited. Fails only for want of memory. */
static bool search_image(beam_search *self, double per_step) {
    wf_policy_search *search = self->search;
    if (self->allowance - search->rollouts < search->options.starts ||
        !wf_make_attempt(search, &(wf_attempt){.image = self->image}))
        return true;
    spend(self);
    double left = (double)(self->allowance - search->rollouts) / (search->images - self->image);
    choose_widths(self, per_step > 0 ? per_step : left / search->best.count);
    wf_arena arena = {0};
    bool has_room = make_room(self, &arena);
    if (has_room) {
        adopt_rollouts(self);
        keep_best(self);
        self->given = 1 + wf_first_start(search->instances);
        for (; any_unfinished(self) && expand(self); self->given++)
            keep_best(self);
    }
    wf_arena_free(&arena);
    return has_room;
}

/* Where only time is limited, the search is repeated ever wider. */
bool wf_search_sgbs(wf_policy_search *search) {
    int64_t attempts = search->budget->iteration_limit, starts = search->options.starts;
    beam_search self = {.search = search,
                        .allowance = attempts < INT64_MAX / starts ? attempts * starts : INT64_MAX};
    bool timed = attempts == INT64_MAX && !search->options.beam;
    double per_step = timed ? FIRST_TIMED_STEP : 0;
    do {
        for (self.image = 0; self.image < search->images; self.image++)
            if (!search_image(&self, per_step))
                return false;
        per_step *= 3;
    } while (timed && self.width < WIDEST_BEAM && !wf_budget_over(search->budget));
    return true;
}
