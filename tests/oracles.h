/* What a trial's plans and optimum cost. Only the cost of a single leg comes from the library. */
#ifndef WF_TESTS_ORACLES_H
#define WF_TESTS_ORACLES_H

#include "trials.h"

static inline void describe(const trial *self) {
    print_error("seed %d: %d stops, metric %d, rounding %d, symmetric %d, open %d, from %d to %d, "
                "%d fixed legs\n",
                self->seed, self->count, (int)self->problem->metric, (int)self->problem->rounding,
                self->symmetric, self->open, self->start, self->end, self->fixed_count);
}

#define REQUIRE(self, condition, ...)                                                              \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            describe(self);                                                                        \
            fail_msg(__VA_ARGS__);                                                                 \
        }                                                                                          \
    } while (0)

/* Of an order of all the stops; INFINITY where it breaks a rule. `next` is scratch. */
static inline double price_with(const trial *self, const int32_t *order, int32_t *next) {
    int32_t last = order[self->count - 1];
    if (self->open && ((self->start != WF_NO_STOP && order[0] != self->start) ||
                       (self->end != WF_NO_STOP && last != self->end)))
        return INFINITY;
    double total = 0;
    next[last] = WF_NO_STOP;
    for (int32_t i = 0; i < self->count - self->open; i++) {
        next[order[i]] = order[(i + 1) % self->count];
        total += wf_problem_cost(self->problem, order[i], next[order[i]]);
    }
    for (int32_t i = 0; i < self->fixed_count; i++) {
        wf_leg leg = self->fixed[i];
        if (next[leg.from] != leg.to && !(self->symmetric && next[leg.to] == leg.from))
            return INFINITY;
    }
    return total;
}

static inline double price(const trial *self, const int32_t *order) {
    int32_t *next = test_calloc((size_t)self->count, sizeof *next);
    double total = price_with(self, order, next);
    test_free(next);
    return total;
}

/* How far two costs may differ and count as equal. Negative legs can cancel in a total. */
static inline double slack(const trial *self, double cost) {
    return 1e-9 * (fabs(cost) + (self->seed % FAMILIES == NEGATIVE_COSTS ? 100 : 0));
}

enum { MOST_FOR_ORDERS = 8, MOST_FOR_SUBSETS = 15 };

static inline double try_orders(const trial *self, int32_t *order, int32_t placed) {
    int32_t next[MOST_FOR_ORDERS];
    if (placed == self->count)
        return price_with(self, order, next);
    double best = INFINITY;
    int32_t first = order[placed];
    for (int32_t i = placed; i < self->count; i++) {
        order[placed] = order[i];
        order[i] = first;
        best = fmin(best, try_orders(self, order, placed + 1));
        order[i] = order[placed];
        order[placed] = first;
    }
    return best;
}

static inline double optimum_by_orders(const trial *self) {
    int32_t order[MOST_FOR_ORDERS] = {0, 1, 2, 3, 4, 5, 6, 7};
    return try_orders(self, order, !self->open);
}

/* A path is better for keeping more fixed legs, and then for costing less. */
typedef struct {
    int32_t kept;
    double cost;
} merit;

static inline void offer(merit *best, merit path, merit leg) {
    merit longer = {path.kept + leg.kept, path.cost + leg.cost};
    if (longer.cost < INFINITY &&
        (longer.kept > best->kept || (longer.kept == best->kept && longer.cost < best->cost)))
        *best = longer;
}

/* Returns how many different legs are fixed. */
static inline int32_t list_legs(const trial *self, merit legs[][MOST_FOR_SUBSETS]) {
    int32_t required = 0;
    for (int32_t from = 0; from < self->count; from++)
        for (int32_t to = 0; to < self->count; to++)
            legs[from][to] = (merit){0, wf_problem_cost(self->problem, from, to)};
    for (int32_t i = 0; i < self->fixed_count; i++) {
        wf_leg leg = self->fixed[i];
        required += !legs[leg.from][leg.to].kept;
        legs[leg.from][leg.to].kept = 1;
        legs[leg.to][leg.from].kept |= self->symmetric;
    }
    return required;
}

/* Held and Karp (1962), from three stops. */
static inline double optimum_by_subsets(const trial *self) {
    static const merit NONE = {0, INFINITY};
    merit legs[MOST_FOR_SUBSETS][MOST_FOR_SUBSETS] = {0};
    int32_t required = list_legs(self, legs);
    int32_t count = self->count;
    int32_t all = (1 << count) - 1;
    int32_t start = self->open ? self->start : 0;
    merit *paths = test_calloc((size_t)(all + 1) * (size_t)count, sizeof *paths);
    merit best = NONE;
    for (int32_t set = 1; set <= all; set++)
        for (int32_t last = 0; last < count; last++) {
            int32_t rest = set & ~(1 << last);
            merit path = NONE;
            if (!rest && (start == WF_NO_STOP || start == last))
                path.cost = 0;
            for (int32_t before = 0; rest != set && before < count; before++)
                if (rest >> before & 1)
                    offer(&path, paths[rest * count + before], legs[before][last]);
            paths[set * count + last] = path;
            if (set == all && (self->end == WF_NO_STOP || self->end == last))
                offer(&best, path, self->open ? (merit){0, 0} : legs[last][0]);
        }
    test_free(paths);
    return best.kept == required ? best.cost : INFINITY;
}

/* Fails unless the plan keeps every rule, and its summary is true. */
static inline wf_summary verify(const trial *self, const wf_plan *plan) {
    int32_t count = 0;
    const int32_t *stops = wf_plan_route(plan, 0, &count);
    REQUIRE(self, wf_plan_route_count(plan) == 1 && count == self->count, "%d stops", count);
    bool *seen = test_calloc((size_t)count, sizeof *seen);
    for (int32_t i = 0; i < count; i++) {
        REQUIRE(self, stops[i] >= 0 && stops[i] < count && !seen[stops[i]], "stop %d", stops[i]);
        seen[stops[i]] = true;
    }
    test_free(seen);
    REQUIRE(self, self->open || stops[0] == (self->start == WF_NO_STOP ? 0 : self->start),
            "the loop starts at %d", stops[0]);
    wf_summary summary = wf_plan_summary(plan);
    double cost = price(self, stops);
    REQUIRE(self, cost < INFINITY && fabs(summary.cost - cost) <= slack(self, cost),
            "the plan costs %.17g, not %.17g", cost, summary.cost);
    REQUIRE(self, !(summary.bound > summary.cost), "the bound is above the cost");
    return summary;
}

/* Few threads and a seed of the trial's own, whatever the machine. */
static inline wf_options options_for(trial *self, int64_t iterations) {
    wf_options options = wf_options_default();
    options.threads = 1 + (below(self, 4) == 0);
    options.seed = wf_random_next(&self->random);
    options.iterations = iterations;
    return options;
}

static inline wf_plan *must_solve(const trial *self, const wf_options *options) {
    wf_plan *plan = NULL;
    wf_error error = {""};
    REQUIRE(self, wf_solve(self->problem, options, &plan, &error) == WF_OK, "%s", error.message);
    verify(self, plan);
    return plan;
}

static inline wf_summary summary_of(const trial *self, const wf_options *options) {
    wf_plan *plan = must_solve(self, options);
    wf_summary summary = wf_plan_summary(plan);
    wf_plan_free(plan);
    return summary;
}

static inline void require_at_most(const trial *self, double cost, double most) {
    REQUIRE(self, cost <= most + slack(self, most), "%.17g is worse than %.17g", cost, most);
}

static inline void require_same_plans(const trial *self, const wf_plan *a, const wf_plan *b) {
    int32_t count = 0;
    const int32_t *stops = wf_plan_route(a, 0, &count);
    REQUIRE(self, memcmp(stops, wf_plan_route(b, 0, &count), (size_t)count * sizeof *stops) == 0,
            "two runs differ, at costs of %.17g and %.17g", wf_plan_summary(a).cost,
            wf_plan_summary(b).cost);
}

static inline wf_plan *plan_in_order(const int32_t *stops, int32_t count) {
    wf_plan *plan = NULL;
    assert_int_equal(wf_plan_from_stops(stops, count, &plan, NULL), WF_OK);
    return plan;
}

#endif
