/* A checker and an exhaustive search for vehicle routes. Only the cost of a single leg comes from
 * the library. */
#ifndef WF_TESTS_FLEET_ORACLES_H
#define WF_TESTS_FLEET_ORACLES_H

#include "fleet_trials.h"

/* Shares of the clock by which a time may pass its limit. Between the two, either verdict will do.
 */
#define STRICT 1e-13
#define LENIENT 3e-11

/* The time at the route's end, or INFINITY where it is late. */
static inline double drive_from(const fleet_trial *self, const int32_t *stops, int32_t size,
                                double time, double tolerance) {
    for (int32_t i = 0; i < size + !self->base.open; i++) {
        int32_t stop = stops[i % size];
        time = fmax(time + (i ? leg_time(self, stops[i - 1], stop) : 0), self->earliest[stop]);
        if (time > self->latest[stop] + tolerance * time)
            return INFINITY;
        time += i < size ? self->service[stop] : 0;
    }
    return time;
}

/* The later a route sets out the less it waits, and it waits nowhere once every stop is open. */
static inline bool keeps_times(const fleet_trial *self, const int32_t *stops, int32_t size,
                               double tolerance) {
    double start = self->base.open ? INFINITY : self->latest[self->depot];
    double all_open = 0;
    for (int32_t i = size - 1; i >= 0; i--) {
        if (i < size - self->base.open)
            start -= leg_time(self, stops[i], stops[(i + 1) % size]) + self->service[stops[i]];
        start = fmin(start, self->latest[stops[i]]);
        all_open = fmax(all_open, self->earliest[stops[i]]);
    }
    start = fmax(self->earliest[self->depot], fmin(start, all_open));
    double end = drive_from(self, stops, size, start, tolerance);
    return end < INFINITY && end - start <= self->max_duration + tolerance * end;
}

/* INFINITY where the route breaks a limit. */
static inline double price_route(const fleet_trial *self, const int32_t *stops, int32_t size,
                                 double tolerance) {
    double cost = 0;
    double load = 0;
    for (int32_t i = 0; i < size; i++) {
        load += self->demands[stops[i]];
        if (size > 1 && i < size - self->base.open)
            cost += leg_cost(self, stops[i], stops[(i + 1) % size]);
    }
    bool timed = size > 1 && self->limits & (WINDOWS | SHIFTS);
    return cost < INFINITY && load <= self->capacity * (1 + 1e-12) &&
                   (!timed || keeps_times(self, stops, size, tolerance))
               ? cost
               : INFINITY;
}

static inline double price_routes(const fleet_trial *self, const route_list *plan,
                                  double tolerance) {
    double cost = 0;
    const int32_t *stops = plan->stops;
    for (int32_t route = 0; route < plan->count; stops += plan->sizes[route++])
        cost += price_route(self, stops, plan->sizes[route], tolerance);
    return cost;
}

enum { MOST_TRIED = 9 };

/* Fills in the cheapest route through each set of stops; the depot's bit is never set. */
static inline void try_routes(const fleet_trial *self, int32_t *stops, int32_t size, int32_t set,
                              double tolerance, double *costs) {
    for (int32_t stop = 0; stop < self->count; stop++) {
        if (stop == self->depot || set >> stop & 1)
            continue;
        stops[size] = stop;
        int32_t larger = set | 1 << stop;
        costs[larger] = fmin(costs[larger], price_route(self, stops, size + 1, tolerance));
        try_routes(self, stops, size + 1, larger, tolerance, costs);
    }
}

typedef struct {
    double cost;    /* INFINITY without a plan */
    int32_t fewest; /* vehicles of any plan, whatever their limit; INT32_MAX without one */
} fleet_optimum;

static inline fleet_optimum try_all_plans(const fleet_trial *self, double tolerance) {
    int32_t all = ((1 << self->count) - 1) ^ 1 << self->depot;
    double routes[1 << MOST_TRIED];
    double plans[1 << MOST_TRIED];
    for (int32_t set = 0; set < 1 << MOST_TRIED; set++)
        routes[set] = plans[set] = set ? INFINITY : 0;
    try_routes(self, (int32_t[MOST_TRIED]){self->depot}, 1, 0, tolerance, routes);
    fleet_optimum best = {plans[all], all ? INT32_MAX : 0};
    for (int32_t vehicles = 1; vehicles < self->count; vehicles++) {
        for (int32_t set = all; set; set = (set - 1) & all)
            for (int32_t part = set; part; part = (part - 1) & set)
                plans[set] = fmin(plans[set], plans[set ^ part] + routes[part]);
        if (self->vehicles == 0 || vehicles <= self->vehicles)
            best.cost = plans[all];
        if (plans[all] < INFINITY && vehicles < best.fewest)
            best.fewest = vehicles;
    }
    return best;
}

static inline route_list routes_of(const wf_plan *plan) {
    route_list list = {.count = wf_plan_route_count(plan)};
    int32_t *next = list.stops;
    for (int32_t route = 0; route < list.count; next += list.sizes[route++]) {
        const int32_t *stops = wf_plan_route(plan, route, list.sizes + route);
        memcpy(next, stops, (size_t)list.sizes[route] * sizeof *stops);
    }
    return list;
}

/* Fails unless the plan keeps every rule. Returns its cost. */
static inline double verify_routes(const fleet_trial *self, const wf_plan *plan) {
    route_list list = routes_of(plan);
    EXPECT(self, self->vehicles == 0 || list.count <= self->vehicles, "%d routes", list.count);
    int32_t visits[MOST_STOPS] = {0};
    const int32_t *stops = list.stops;
    for (int32_t route = 0; route < list.count; stops += list.sizes[route++]) {
        EXPECT(self, list.sizes[route] > (self->count > 1) && stops[0] == self->depot,
               "route %d is empty or lacks the depot", route);
        for (int32_t i = 1; i < list.sizes[route]; i++)
            visits[stops[i]]++;
    }
    for (int32_t stop = 0; stop < self->count; stop++)
        EXPECT(self, visits[stop] == (stop != self->depot), "%d visits to %d", visits[stop], stop);
    double cost = price_routes(self, &list, LENIENT);
    EXPECT(self, cost < INFINITY, "a route breaks a limit");
    return cost;
}

static inline void expect_at_most(const fleet_trial *self, double cost, double most) {
    EXPECT(self, cost <= most + slack(&self->base, most), "%.17g is above %.17g", cost, most);
}

/* The number that a message says are needed, or 0. */
static inline int32_t vehicles_called_for(const wf_error *error) {
    static const char OPENING[] = "(proven): at least ";
    const char *words = strstr(error->message, OPENING);
    return words ? (int32_t)strtol(words + strlen(OPENING), NULL, 10) : 0;
}

/* A proof must say so, be true, and call for no more vehicles than will do. */
static inline void verify_proof(const fleet_trial *self, const wf_error *error) {
    fleet_optimum best = try_all_plans(self, STRICT);
    EXPECT(self, best.cost == INFINITY && vehicles_called_for(error) <= best.fewest,
           "%d vehicles will do, yet: %s", best.fewest, error->message);
    assert_says(error, "(proven)");
}

/* The answer must be the optimum, or a proof that there is none. Frees the plan. */
static inline void verify_answer(const fleet_trial *self, wf_status status, wf_plan *plan,
                                 const wf_error *error) {
    if (status == WF_ERR_INFEASIBLE) {
        assert_null(plan);
        verify_proof(self, error);
        return;
    }
    EXPECT(self, status == WF_OK, "status %d: %s", status, error->message);
    expect_at_most(self, verify_routes(self, plan), try_all_plans(self, STRICT).cost);
    wf_error fault = {""};
    EXPECT(self, wf_check(self->base.problem, plan, NULL, &fault) == WF_OK, "%s", fault.message);
    wf_plan_free(plan);
}

static inline wf_plan *must_route(const fleet_trial *self, const wf_options *options) {
    wf_plan *plan = NULL;
    wf_error error = {""};
    EXPECT(self, wf_solve(self->base.problem, options, &plan, &error) == WF_OK, "%s",
           error.message);
    double cost = verify_routes(self, plan);
    wf_summary summary = wf_plan_summary(plan);
    EXPECT(self,
           fabs(summary.cost - cost) <= slack(&self->base, cost) && !(summary.bound > summary.cost),
           "the plan costs %.17g, not %.17g with a bound of %.17g", cost, summary.cost,
           summary.bound);
    return plan;
}

static inline wf_summary routed(const fleet_trial *self, const wf_options *options) {
    wf_plan *plan = must_route(self, options);
    wf_summary summary = wf_plan_summary(plan);
    wf_plan_free(plan);
    return summary;
}

/* From one stop to MOST_TRIED, mostly four to seven; two in three are squeezed. */
static inline fleet_trial *small_fleet(int32_t seed) {
    int32_t turn = seed / FAMILIES;
    int32_t count = turn < MOST_TRIED - 1 ? 1 + turn : seed % 401 == 0 ? MOST_TRIED : 4 + turn % 4;
    fleet_trial *self = plant_fleet(seed, count, 1 + turn / 4 % 4, 0);
    if (seed % 3)
        squeeze(self);
    return self;
}

#endif
