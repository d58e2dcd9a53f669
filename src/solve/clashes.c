/* Stops of which no two can share a route need a vehicle each (Kontoravdis and Bard 1995). */
#include "solve/fleet_size.h"

#include <float.h>

#include "base/sort.h"
#include "base/status.h"
#include "model/schedule.h"

enum { MOMENTS = 8, MOST_FOR_MOMENTS = 1000, PAIRS_PER_MOMENT = 20000 };
enum { MOST_MEMBERS = 200, LEGS_TO_CONFIRM = 20000000 };

typedef struct {
    const wf_roads *roads;
    wf_timing *best;
    int64_t *keys;
    wf_keyed *order;
    int32_t members[MOST_MEMBERS], count; /* of the largest clique so far */
} finder;

/* Each stop is being served from its latest start to its earliest end. Returns the most that are
 * at once, and sets the moment. */
static int32_t find_peak(finder *self, double *moment) {
    const wf_roads *roads = self->roads;
    int32_t events = 0;
    for (int32_t stop = 0; stop < roads->problem->count; stop++) {
        double start = roads->searches ? roads->fleet->earliest[stop] : self->best[stop].start;
        double end = (start + wf_service(roads->fleet, stop)) * (1 - WF_SURELY);
        double begin = roads->fleet->latest[stop];
        if (stop == roads->depot || begin >= end)
            continue;
        self->keys[events++] = wf_wide_key(begin);
        self->keys[events++] = wf_wide_key(end);
    }
    wf_sort_wide(self->keys, self->order, self->order + events, events);
    int32_t most = 0;
    for (int32_t i = 0, busy = 0; i < events; i++) {
        int32_t event = wf_index_of(self->order[i]);
        busy += event % 2 ? -1 : 1;
        if (busy > most) {
            most = busy;
            memcpy(moment, self->keys + event, sizeof *moment);
        }
    }
    return most;
}

/* Whether a route can serve `to` at least `span` after it starts to serve `from`. */
static bool can_follow(const finder *self, int32_t from, int32_t to, double span) {
    const wf_roads *roads = self->roads;
    const wf_fleet *fleet = roads->fleet;
    double between = WF_MAX(span, self->best[to].start - wf_latest(fleet, from));
    wf_timing timing = {WF_MAX(self->best[from].start + span, self->best[to].start),
                        self->best[from].out + between, self->best[to].back};
    return wf_demand(fleet, from) + wf_demand(fleet, to) <= wf_load_limit(fleet->capacity) &&
           wf_judge_timing(roads, to, timing) == WF_IN_TIME;
}

/* Goes by the direct leg, which is only a guess where `roads` searches. */
static bool seem_to_clash(const finder *self, int32_t a, int32_t b) {
    return !can_follow(self, a, b, wf_direct_span(self->roads, a, b)) &&
           !can_follow(self, b, a, wf_direct_span(self->roads, b, a));
}

/* Gathers stops greedily, first those that are most tied to a moment or, without windows, those
 * that take longest. */
static void gather(finder *self, double moment) {
    const wf_roads *roads = self->roads;
    const wf_fleet *fleet = roads->fleet;
    int32_t stops = roads->problem->count;
    for (int32_t stop = 0; stop < stops; stop++) {
        double end = self->best[stop].start + wf_service(fleet, stop);
        double freedom = isfinite(moment) ? WF_MAX(wf_latest(fleet, stop) - moment, moment - end)
                                          : -self->best[stop].out - self->best[stop].back;
        self->order[stop] = wf_float_key((float)WF_MAX(-FLT_MAX, WF_MIN(freedom, FLT_MAX)), stop);
    }
    wf_sort(self->order, self->order + stops, stops);
    int32_t members[MOST_MEMBERS];
    int32_t count = 0;
    for (int32_t i = 0, pairs = 0; i < stops && count < MOST_MEMBERS && pairs < PAIRS_PER_MOMENT;
         i++) {
        int32_t stop = wf_index_of(self->order[i]);
        int32_t clashes = 0;
        while (clashes < count && seem_to_clash(self, members[clashes], stop))
            clashes++;
        pairs += clashes + 1;
        if (clashes == count && stop != roads->depot)
            members[count++] = stop;
    }
    if (count > self->count) {
        self->count = count;
        memcpy(self->members, members, (size_t)count * sizeof *members);
    }
}

/* Drops the members that a detour joins to another. False without memory. */
static bool confirm(finder *self, wf_arena *scratch) {
    double *spans = WF_NEW(scratch, double, self->roads->problem->count);
    if (!spans || !wf_take_detours(self->roads, scratch, self->best))
        return false;
    for (int32_t i = 0; i < self->count;) {
        int32_t from = self->members[i];
        wf_least_spans(self->roads, from, spans);
        bool joined = false;
        for (int32_t other = 0; other < self->count; other++) {
            int32_t to = self->members[other];
            joined |= to != from && can_follow(self, from, to, spans[to]);
        }
        if (joined)
            self->members[i] = self->members[--self->count];
        else
            i++;
    }
    return true;
}

bool wf_need_for_clashes(const wf_roads *roads, wf_arena *scratch, wf_need *need) {
    const wf_problem *problem = roads->problem;
    const wf_fleet *fleet = roads->fleet;
    int32_t stops = problem->count;
    finder self = {.roads = roads,
                   .best = wf_time_directly(roads, scratch),
                   .keys = WF_NEW(scratch, int64_t, 2 * stops),
                   .order = WF_NEW(scratch, wf_keyed, 4 * stops)};

    if (scratch->failed)
        return false;
    double moment = INFINITY;
    int32_t peak = fleet->latest ? find_peak(&self, &moment) : 0;
    if (peak > need->vehicles) {
        need->vehicles = peak;
        wf_describe(&need->reason, "the windows have %d stops being served at once, at %s", peak,
                    wf_format_time(problem, moment).text);
    }
    int64_t affordable = roads->searches ? LEGS_TO_CONFIRM / stops / stops : MOST_MEMBERS;
    if (need->vehicles >= WF_MIN(affordable, MOST_MEMBERS))
        return true;
    gather(&self, moment);
    for (int32_t i = 0; i < MOMENTS && fleet->latest && stops <= MOST_FOR_MOMENTS; i++)
        gather(&self, fleet->latest[(i + 1) * (stops - 1) / MOMENTS]);
    self.count = (int32_t)WF_MIN(self.count, affordable);
    if (self.count > need->vehicles && roads->searches && !confirm(&self, scratch))
        return false;
    if (self.count > need->vehicles) {
        need->vehicles = self.count;
        wf_describe(&need->reason, "of %d stops, among them %s and %s, no two can share a route",
                    self.count, wf_name_stop(problem, self.members[0]).text,
                    wf_name_stop(problem, self.members[1]).text);
    }
    return true;
}
