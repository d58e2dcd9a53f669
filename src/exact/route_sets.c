/* Dynamic programming over the sets that a path from the depot can visit (Held and Karp 1962). Of
 * the paths through one set to one customer, those are kept that no other beats in both cost and
 * time (Dumas, Desrosiers, Gelinas and Solomon 1995). */
#include "exact/route_sets.h"

#include "base/sort.h"

enum { MOST_PATHS = 1 << 20, STEPS_PER_PATH = 8 };
/* What a look-up costs, in and beyond the processor's cache. */
enum { NEAR_STEPS = 3, FAR_STEPS = 16, NEAR_SETS = 1 << 14 };

struct wf_path {
    double cost;
    double ready;         /* the end of its last service, after the earliest start */
    double busy;          /* its travel and service */
    double last_chance;   /* the latest start that keeps its windows */
    int32_t last;         /* a customer, or their number for the depot */
    int32_t before, next; /* the path without its last customer; another through the same set */
};

typedef struct {
    double cost, travel;
} leg;

typedef struct {
    double demand, earliest, latest, service;
} place;

typedef struct {
    const wf_problem *problem;
    int32_t count; /* of customers */
    place places[WF_MOST_CUSTOMERS + 1];
    leg *legs; /* to a place, from a place */
    bool timed, whole;
    double max_duration;
    wf_route_sets *out;
    int32_t path_count, most_paths, most_sets;
    wf_steps *steps;
    wf_arena *arena;
} lister;

static void read_problem(lister *self) {
    const wf_problem *problem = self->problem;
    const wf_fleet *fleet = &problem->fleet;
    int32_t count = self->count;
    for (int32_t to = 0; to <= count; to++) {
        int32_t stop = to < count ? wf_stop_of_customer(problem, to) : wf_depot(problem);
        self->places[to] = (place){wf_demand(fleet, stop), wf_earliest(fleet, stop),
                                   wf_latest(fleet, stop), wf_service(fleet, stop)};
        for (int32_t from = 0; from <= count; from++) {
            int32_t other = from < count ? wf_stop_of_customer(problem, from) : wf_depot(problem);
            double travel = wf_problem_duration(problem, other, stop);
            self->legs[to * (count + 1) + from] =
                (leg){isinf(travel) ? INFINITY : wf_problem_cost(problem, other, stop), travel};
        }
    }
}

static bool in_time(double time, double limit, double clock) {
    return time <= limit + WF_TIME_TOLERANCE * clock;
}

/* Drives a path on to a customer, or back to the depot. False where that breaks a limit. */
static inline bool drive(const lister *self, wf_path *path, int32_t to) {
    leg way = self->legs[to * (self->count + 1) + path->last];
    path->cost += way.cost;
    path->last = to;
    if (!self->timed || way.cost == INFINITY)
        return way.cost < INFINITY;
    const place *there = self->places + to;
    double service = to < self->count ? there->service : 0;
    double start = WF_MAX(path->ready + way.travel, there->earliest);
    path->ready = start + service;
    if (self->max_duration == INFINITY)
        return in_time(start, there->latest, start);
    path->busy += way.travel;
    double chance = WF_MAX(there->latest - path->busy, self->places[self->count].earliest);
    path->last_chance = WF_MIN(path->last_chance, chance);
    path->busy += service;
    double duration = WF_MAX(path->busy, path->ready - path->last_chance);
    return in_time(start, there->latest, start) &&
           in_time(duration, self->max_duration, path->ready);
}

static bool beats(const wf_path *a, const wf_path *b) {
    return a->cost <= b->cost && a->ready <= b->ready && a->busy <= b->busy &&
           a->last_chance >= b->last_chance;
}

/* Adds a path to those from `first` on, unless one beats it, and drops those that it beats. */
static void offer(lister *self, int32_t first, const wf_path *path) {
    wf_path *paths = self->out->paths;
    self->steps->taken += (self->path_count - first) / 2;
    for (int32_t i = self->path_count - 1; i >= first; i--) {
        if (beats(paths + i, path))
            return;
        if (beats(path, paths + i))
            paths[i] = paths[--self->path_count];
    }
    paths[self->path_count++] = *path;
}

/* Files the paths from `first` on under their set, and ends each as a route. */
static bool file_paths(lister *self, wf_set customers, double load, int32_t first) {
    wf_route_sets *out = self->out;
    int32_t number = wf_find_set(&out->index, customers, 0);
    if (number < 0) {
        if (out->index.count == self->most_sets ||
            (number = wf_add_set(&out->index, customers, 0, self->arena)) < 0)
            return false;
        out->sets[number] = (wf_route_set){customers, load, INFINITY, -1, -1};
    }
    self->steps->taken += out->index.count < NEAR_SETS ? NEAR_STEPS : FAR_STEPS;
    wf_route_set *set = out->sets + number;
    for (int32_t i = first; i < self->path_count; i++) {
        out->paths[i].next = set->paths;
        set->paths = i;
        wf_path route = out->paths[i];
        if ((self->problem->open || drive(self, &route, self->count)) && route.cost < set->cost) {
            set->cost = route.cost;
            set->best_path = i;
        }
    }
    return true;
}

/* The first closing time among the customers that the route must yet visit. */
static double deadline_after(const lister *self, wf_set customers) {
    double deadline = INFINITY;
    for (int32_t customer = 0; self->whole && self->timed && customer < self->count; customer++)
        if (!(customers >> customer & 1))
            deadline = WF_MIN(deadline, self->places[customer].latest);
    self->steps->taken += self->whole ? self->count / 8 : 0;
    return deadline;
}

static bool extend(lister *self, const wf_route_set *set, int32_t customer) {
    double load = set->load + self->places[customer].demand;
    self->steps->taken++;
    if (load > wf_load_limit(self->problem->fleet.capacity))
        return true;
    wf_set customers = set->customers | (wf_set)1 << customer;
    double deadline = deadline_after(self, customers);
    int32_t first = self->path_count;
    for (int32_t at = set->paths; at >= 0; at = self->out->paths[at].next) {
        if (self->path_count == self->most_paths)
            return false;
        wf_path path = self->out->paths[at];
        path.before = at;
        self->steps->taken++;
        if (drive(self, &path, customer) && in_time(path.ready, deadline, 2 * path.ready))
            offer(self, first, &path);
    }
    return first == self->path_count || file_paths(self, customers, load, first);
}

bool wf_list_route_sets(const wf_problem *problem, bool whole, wf_steps *steps, wf_arena *arena,
                        wf_route_sets *out) {
    int32_t count = problem->count - 1;
    int32_t most_paths = (int32_t)WF_MIN(MOST_PATHS, 1 + steps->limit / STEPS_PER_PATH);
    lister self = {.problem = problem,
                   .count = count,
                   .legs = WF_NEW(arena, leg, (count + 1) * (count + 1)),
                   .timed = wf_limits_time(&problem->fleet),
                   .whole = whole,
                   .max_duration = problem->fleet.max_duration,
                   .out = out,
                   .most_paths = most_paths,
                   .most_sets = WF_MIN(WF_MIN(WF_MOST_SETS, most_paths), 1 << WF_MIN(count, 30)),
                   .steps = steps,
                   .arena = arena};
    *out = (wf_route_sets){.sets = WF_NEW(arena, wf_route_set, self.most_sets),
                           .paths = WF_NEW(arena, wf_path, most_paths)};
    if (arena->failed || wf_add_set(&out->index, 0, 0, arena) < 0)
        return false;
    read_problem(&self);
    const place *depot = self.places + count;
    out->paths[self.path_count++] = (wf_path){
        0, depot->earliest + depot->service, depot->service, depot->latest, count, -1, -1};
    out->sets[0] = (wf_route_set){.cost = INFINITY};
    for (int32_t number = 0; number < out->index.count; number++) {
        const wf_route_set *set = out->sets + number;
        for (wf_set rest = (((wf_set)1 << count) - 1) ^ set->customers; rest; rest &= rest - 1)
            if (wf_steps_over(steps) || !extend(&self, set, __builtin_ctzll(rest)))
                return false;
    }
    return true;
}

int32_t wf_trace_route(const wf_problem *problem, const wf_route_sets *sets, int32_t number,
                       int32_t *stops) {
    int32_t count = 1 + __builtin_popcountll(sets->sets[number].customers);
    int32_t at = sets->sets[number].best_path;
    for (int32_t position = count - 1; position > 0; position--) {
        stops[position] = wf_stop_of_customer(problem, sets->paths[at].last);
        at = sets->paths[at].before;
    }
    stops[0] = wf_depot(problem);
    return count;
}
