/* Seeded vehicle problems, each built around a plan that keeps its limits. */
#ifndef WF_TESTS_FLEET_TRIALS_H
#define WF_TESTS_FLEET_TRIALS_H

#include "oracles.h"

enum { MOST_STOPS = 320 };

typedef enum {
    LOADS = 1,
    WINDOWS = 2,
    SHIFTS = 4, /* a limit on duration */
    FEW_VEHICLES = 8,
    MIXES = 16
} mix;

typedef struct {
    int32_t stops[2 * MOST_STOPS]; /* each route begins with the depot */
    int32_t sizes[MOST_STOPS], count;
} route_list;

typedef struct {
    trial base;
    family kind;
    int32_t limits; /* a mix */
    int32_t count, depot, vehicles;
    double capacity, max_duration, speed;
    double demands[MOST_STOPS], service[MOST_STOPS], earliest[MOST_STOPS], latest[MOST_STOPS];
    double *durations; /* may be NULL */
    route_list planted;
} fleet_trial;

#define EXPECT(self, condition, ...)                                                               \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            print_error("family %d, mix %d, %d vehicles, durations %d: ", (int)(self)->kind,       \
                        (self)->limits, (self)->vehicles, (self)->durations != NULL);              \
            describe(&(self)->base);                                                               \
            fail_msg(__VA_ARGS__);                                                                 \
        }                                                                                          \
    } while (0)

static inline double leg_cost(const fleet_trial *self, int32_t from, int32_t to) {
    return self->durations && isinf(self->durations[from * self->count + to])
               ? INFINITY
               : wf_problem_cost(self->base.problem, from, to);
}

static inline double leg_time(const fleet_trial *self, int32_t from, int32_t to) {
    return self->durations ? self->durations[from * self->count + to]
           : self->speed   ? leg_cost(self, from, to) / 1000 / self->speed * 60
                           : leg_cost(self, from, to);
}

/* Cuts the witness, whose first stop is the depot, into routes of about equal length. */
static inline void cut_routes(fleet_trial *self, int32_t routes) {
    route_list *plan = &self->planted;
    int32_t *next = plan->stops;
    *plan = (route_list){.count = routes};
    for (int32_t route = 0, at = 1; route < routes; route++) {
        int32_t left = self->count - at;
        int32_t after = routes - route - 1;
        int32_t size = left / (after + 1) + below(&self->base, 3) - 1;
        size = after == 0 ? left : (int32_t)fmax(1, fmin(size, left - after));
        *next++ = self->depot;
        for (plan->sizes[route] = 1; size > 0; size--, plan->sizes[route]++)
            *next++ = self->base.witness[at++];
    }
}

/* Gives each planted leg that a matrix closes a value below `scale`. */
static inline void open_planted_legs(fleet_trial *self, double *matrix, double scale, bool mirror) {
    const int32_t *stops = self->planted.stops;
    for (int32_t route = 0; route < self->planted.count; stops += self->planted.sizes[route++])
        for (int32_t i = 0, size = self->planted.sizes[route]; i < size; i++) {
            int32_t from = stops[i];
            int32_t to = stops[(i + 1) % size];
            double *leg =
                matrix + (mirror && from > to ? to * self->count + from : from * self->count + to);
            if (*leg == 1e15 || isinf(*leg))
                *leg = scale * fraction(&self->base);
        }
}

/* Planted routes that go to near stops make limits that random routes would break. */
static inline void order_by_nearness(fleet_trial *self) {
    int32_t *order = self->base.witness;
    for (int32_t i = 1; i < self->count; i++)
        for (int32_t other = i + 1; other < self->count; other++)
            if (leg_cost(self, order[i - 1], order[other]) <
                leg_cost(self, order[i - 1], order[i])) {
                int32_t nearer = order[other];
                order[other] = order[i];
                order[i] = nearer;
            }
}

static inline void draw_places(fleet_trial *self) {
    trial *base = &self->base;
    wf_metric metric = (wf_metric)below(base, WF_METRIC_MATRIX + 2);
    make_points(base, self->kind, metric < WF_METRIC_MATRIX ? metric : WF_METRIC_EUCLIDEAN, 2);
    if (metric == WF_METRIC_GREAT_CIRCLE) {
        wf_problem *drawn = base->problem;
        assert_int_equal(
            wf_problem_from_latlon(drawn->coordinates, self->count, &base->problem, NULL), WF_OK);
        wf_problem_free(drawn);
        self->speed = 10 + below(base, 80);
    }
    if (below(base, 4))
        order_by_nearness(self);
}

static inline void draw_legs(fleet_trial *self, int32_t routes) {
    trial *base = &self->base;
    if (self->kind < WHOLE_COSTS)
        draw_places(self);
    cut_routes(self, routes);
    if (self->kind >= WHOLE_COSTS) {
        bool mirror = below(base, 2);
        double *costs = draw_costs(base, self->kind, 0.7 * fraction(base));
        open_planted_legs(self, costs, 10, mirror);
        adopt_costs(base, costs, mirror);
    }
    wf_rounding rounding = below(base, 2) ? WF_ROUND_NONE : (wf_rounding)(1 + below(base, 3));
    assert_int_equal(wf_problem_set_rounding(base->problem, rounding, NULL), WF_OK);
    bool untimely = self->kind == NEGATIVE_COSTS || self->kind == HUGE_COSTS;
    if (below(base, 5) == 0 || (untimely && self->limits & (WINDOWS | SHIFTS))) {
        static const family KINDS[] = {WHOLE_COSTS, DECIMAL_COSTS, FORBIDDEN_LEGS, STAND_INS};
        self->durations = draw_costs(base, KINDS[below(base, COUNT(KINDS))], 0.2);
        open_planted_legs(self, self->durations, 10, false);
        self->speed = 0;
    }
}

/* The planted routes fill up to `fill` of a vehicle; with 1, all do so to the last unit. */
static inline void draw_loads(fleet_trial *self, double fill) {
    static const double UNITS[] = {1, 1, 0.1, 0.01, 1e-9, 1e12, M_PI};
    static const int32_t SIZES[] = {10, 33, 100, 1000};
    trial *base = &self->base;
    double unit = UNITS[below(base, COUNT(UNITS))];
    int32_t units = SIZES[below(base, COUNT(SIZES))];
    self->capacity = units * unit;
    const int32_t *stops = self->planted.stops;
    for (int32_t route = 0; route < self->planted.count; stops += self->planted.sizes[route++]) {
        int32_t size = self->planted.sizes[route];
        int32_t left = (int32_t)(units * (fill + (1 - fill) * fraction(base)));
        for (int32_t i = 1; i < size; i++) {
            int32_t taken = i == size - 1 ? left : below(base, 2 * left / (size - i) + 1);
            self->demands[stops[i]] = taken * unit;
            left -= taken;
        }
    }
}

static inline double typical_time(const fleet_trial *self) {
    double total = 0;
    for (int32_t i = 1; i < self->planted.count + self->count - 1; i++)
        if (self->planted.stops[i] != self->depot)
            total += leg_time(self, self->planted.stops[i - 1], self->planted.stops[i]);
    return total > 0 ? total / (self->count - 1) : 1;
}

/* Drives a planted route, now and then with a wait, and lays a window around each visit. Returns
 * the time at its end. */
static inline double lay_windows(fleet_trial *self, const int32_t *stops, int32_t size, double time,
                                 double width) {
    trial *base = &self->base;
    time += self->service[self->depot];
    for (int32_t i = 1; i < size; i++) {
        int32_t stop = stops[i];
        time += leg_time(self, stops[i - 1], stop);
        if (self->limits & WINDOWS && below(base, 8)) {
            bool waits = below(base, 4) == 0;
            time += waits ? width * fraction(base) : 0;
            self->earliest[stop] = fmax(0, time - (waits ? 0 : width * fraction(base)));
            self->latest[stop] = time + (below(base, 8) ? width * fraction(base) : 0);
        }
        time += self->service[stop];
    }
    return time + (base->open ? 0 : leg_time(self, stops[size - 1], self->depot));
}

/* Windows are about `width` legs wide, and limits pass the planted routes by the share `spare`. */
static inline void draw_times(fleet_trial *self, double width, double spare) {
    static const double OPENINGS[] = {0, 0, 480, 1.7e9};
    trial *base = &self->base;
    double typical = typical_time(self);
    double service = below(base, 3) * typical;
    bool even = below(base, 2);
    for (int32_t stop = 0; stop < self->count; stop++)
        self->service[stop] = service * (even ? stop != self->depot : fraction(base));
    bool windows = self->limits & WINDOWS;
    double opening = windows && typical > 0.1 ? OPENINGS[below(base, COUNT(OPENINGS))] : 0;
    double stagger = windows ? 4 * typical * below(base, 2) : 0;
    double longest = 0;
    double closing = opening;
    const int32_t *stops = self->planted.stops;
    for (int32_t route = 0; route < self->planted.count; stops += self->planted.sizes[route++]) {
        double start = opening + stagger * fraction(base);
        double end = lay_windows(self, stops, self->planted.sizes[route], start, width * typical);
        longest = fmax(longest, end - start);
        closing = fmax(closing, base->open ? start : end);
    }
    self->earliest[self->depot] = opening;
    if (windows && below(base, 4))
        self->latest[self->depot] = closing + spare * longest;
    if (self->limits & SHIFTS)
        self->max_duration = longest > 0 ? longest * (1 + spare) : typical;
}

/* Hands the trial's figures to its problem, also after they have been changed. */
static inline void apply_limits(const fleet_trial *self) {
    wf_problem *problem = self->base.problem;
    bool windows = self->limits & WINDOWS;
    wf_error error = {""};
    if (wf_problem_set_ends(problem, self->base.open, self->base.start, WF_NO_STOP, &error) ||
        wf_problem_set_demands(problem, self->limits & LOADS ? self->demands : NULL, &error) ||
        wf_problem_set_capacity(problem, self->capacity, &error) ||
        wf_problem_set_vehicles(problem, self->vehicles, &error) ||
        wf_problem_set_windows(problem, windows ? self->earliest : NULL,
                               windows ? self->latest : NULL, &error) ||
        wf_problem_set_service(problem, self->service, &error) ||
        wf_problem_set_durations(problem, self->durations, &error) ||
        wf_problem_set_speed(problem, self->speed, &error) ||
        wf_problem_set_max_duration(problem, self->max_duration, &error))
        fail_msg("seed %d: %s", self->base.seed, error.message);
}

/* The seed picks the family. `limits` is a mix, or 0 to draw one. */
static inline fleet_trial *plant_fleet(int32_t seed, int32_t count, int32_t routes,
                                       int32_t limits) {
    static const double FILLS[] = {1, 1, 0.9, 0.5};
    static const double WIDTHS[] = {0.5, 2, 6, 20};
    static const double SPARES[] = {0, 0.05, 0.3};
    fleet_trial *self = test_calloc(1, sizeof *self);
    trial *base = &self->base;
    *base = begin_trial(seed, count);
    self->kind = (family)(seed % FAMILIES);
    self->limits = limits ? limits : 1 + below(base, MIXES - 1);
    self->count = count;
    self->depot = base->witness[0];
    base->start = self->depot == 0 ? WF_NO_STOP : self->depot;
    base->open = below(base, 3) == 0;
    self->capacity = self->max_duration = INFINITY;
    for (int32_t stop = 0; stop < count; stop++)
        self->latest[stop] = INFINITY;
    draw_legs(self, (int32_t)fmin(routes, count - 1));
    if (self->limits & LOADS)
        draw_loads(self, FILLS[below(base, COUNT(FILLS))]);
    if (self->limits & (WINDOWS | SHIFTS)) {
        double width = WIDTHS[below(base, COUNT(WIDTHS))];
        draw_times(self, width, SPARES[below(base, COUNT(SPARES))]);
    }
    self->vehicles = self->limits & FEW_VEHICLES ? routes : 0;
    apply_limits(self);
    return self;
}

/* Tightens some limits, so that there may be no plan. */
static inline void squeeze(fleet_trial *self) {
    trial *base = &self->base;
    double share = 1 - 0.5 * fraction(base) * fraction(base);
    int32_t stop = below(base, self->count);
    if (below(base, 3) == 0 && self->vehicles > 1)
        self->vehicles--;
    if (below(base, 4) == 0)
        self->capacity *= share;
    if (below(base, 3) == 0)
        self->max_duration *= share;
    if (below(base, 3) == 0 && self->limits & WINDOWS) {
        double opening = self->earliest[self->depot];
        self->latest[stop] = opening + share * fmax(0, self->latest[stop] - opening);
        self->earliest[stop] = fmin(self->earliest[stop], self->latest[stop]);
    }
    for (int32_t i = below(base, 2) * self->count; self->durations && i > 0; i--) {
        int32_t from = below(base, self->count);
        self->durations[from * self->count + below(base, self->count)] = INFINITY;
    }
    apply_limits(self);
}

static inline void end_fleet(fleet_trial *self) {
    end_trial(&self->base);
    if (self->durations)
        test_free(self->durations);
    test_free(self);
}

#endif
