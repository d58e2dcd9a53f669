/* Seeded problems for the tests of the solver, each with its own record of what was asked. */
#ifndef WF_TESTS_TRIALS_H
#define WF_TESTS_TRIALS_H

#include "base/random.h"
#include "model/problem.h"
#include "reading.h"

typedef enum {
    UNIFORM,
    CLUSTERS,
    FEW_PLACES,
    ONE_PLACE,
    LINE,
    LATTICE,
    OUTLIER,
    WHOLE_COSTS, /* matrices from here on */
    DECIMAL_COSTS,
    NEGATIVE_COSTS,
    EQUAL_COSTS,
    MOSTLY_ZEROS,
    STAND_INS,
    TINY_COSTS,
    HUGE_COSTS,
    FORBIDDEN_LEGS,
    FAMILIES
} family;

typedef enum { LOOP, LOOP_FROM, FREE_PATH, PATH_FROM, PATH_TO, PATH_BETWEEN, SHAPES } shape;

typedef struct {
    int32_t seed, count;
    wf_random random;
    wf_problem *problem;
    int32_t *witness; /* an order that keeps the ends and, unless a test adds more, the legs */
    bool open, symmetric;
    int32_t start, end;
    wf_leg *fixed;
    int32_t fixed_count;
} trial;

/* WAYFARE_TEST_ROUND=1, 2, ... runs every test on other problems. */
static inline wf_random round_random(int32_t seed) {
    const char *round = getenv("WAYFARE_TEST_ROUND");
    uint64_t shift = round ? strtoull(round, NULL, 10) << 32 : 0;
    return wf_random_seeded(shift + (uint64_t)seed);
}

static inline trial begin_trial(int32_t seed, int32_t count) {
    trial self = {.seed = seed,
                  .count = count,
                  .random = round_random(seed),
                  .witness = test_calloc((size_t)count, sizeof(int32_t)),
                  .symmetric = true,
                  .start = WF_NO_STOP,
                  .end = WF_NO_STOP,
                  .fixed = test_calloc((size_t)count + 8, sizeof(wf_leg))};
    wf_random_permutation(&self.random, self.witness, count);
    return self;
}

static inline void end_trial(trial *self) {
    wf_problem_free(self->problem);
    test_free(self->witness);
    test_free(self->fixed);
}

static inline int32_t below(trial *self, int32_t limit) {
    return wf_random_below(&self->random, limit);
}

static inline double fraction(trial *self) {
    return wf_random_unit(&self->random);
}

/* Within 60 of the origin, so that it will do for degrees. */
static inline double draw_coordinate(trial *self, family kind, int32_t stop, int32_t axis) {
    uint64_t group = (uint64_t)stop % (uint64_t)(kind == CLUSTERS ? 5 : 1 + self->count / 3);
    double centre = (double)(wf_hash(3 * (group + (uint64_t)self->seed) + axis) % 50000) / 1000;
    switch (kind) {
    case CLUSTERS:
        return centre + fraction(self);
    case FEW_PLACES:
        return centre;
    case ONE_PLACE:
        return 7.25;
    case LINE:
        return axis ? 3 : 50 * fraction(self);
    case LATTICE:
        return below(self, 2 + (int32_t)fmin(58, sqrt(self->count)));
    case OUTLIER:
        return stop == self->count / 2 ? -59 : 1e-4 * fraction(self);
    default:
        return 120 * fraction(self) - 60;
    }
}

static inline void make_points(trial *self, family kind, wf_metric metric, int32_t dimensions) {
    wf_problem *problem = self->problem = wf_problem_create();
    problem->count = self->count;
    problem->metric = metric;
    problem->dimensions = dimensions;
    problem->coordinates = calloc((size_t)self->count, (size_t)dimensions * sizeof(double));
    for (int32_t i = 0; i < self->count * dimensions; i++)
        problem->coordinates[i] = draw_coordinate(self, kind, i / dimensions, i % dimensions);
}

static inline double draw_cost(trial *self, family kind, double closed_share) {
    switch (kind) {
    case WHOLE_COSTS:
        return below(self, 100);
    case NEGATIVE_COSTS:
        return 100 * fraction(self) - 70;
    case EQUAL_COSTS:
        return 4.2;
    case MOSTLY_ZEROS:
        return below(self, 3) ? 0 : below(self, 3);
    case STAND_INS:
        return fraction(self) < closed_share ? 1e15 : below(self, 1000) / 100.0;
    case TINY_COSTS:
        return 1e-200 * fraction(self);
    case HUGE_COSTS:
        return 1e100 * fraction(self);
    case FORBIDDEN_LEGS:
        return fraction(self) < closed_share ? INFINITY : 20 * fraction(self);
    default:
        return 10 * fraction(self);
    }
}

/* Takes `costs` over. Legs have a direction only if the matrix turns out asymmetric. */
static inline void adopt_costs(trial *self, double *costs, bool mirror) {
    int32_t count = self->count;
    for (int32_t from = 0; from < count; from++)
        for (int32_t to = 0; to < from; to++) {
            if (mirror)
                costs[from * count + to] = costs[to * count + from];
            self->symmetric &= costs[from * count + to] == costs[to * count + from];
        }
    assert_int_equal(wf_problem_from_matrix(costs, count, &self->problem, NULL), WF_OK);
    test_free(costs);
}

/* Plants the witness as a loop of legs that cost `cost` each. */
static inline void plant_loop(const trial *self, double *costs, double cost, bool mirror) {
    for (int32_t i = 0; i < self->count; i++) {
        int32_t from = self->witness[i];
        int32_t to = self->witness[(i + 1) % self->count];
        costs[from * self->count + to] = cost;
        if (mirror)
            costs[to * self->count + from] = cost;
    }
}

static inline double *draw_costs(trial *self, family kind, double closed_share) {
    double *costs = test_calloc((size_t)self->count * (size_t)self->count, sizeof *costs);
    for (int32_t i = 0; i < self->count * self->count; i++)
        costs[i] = draw_cost(self, kind, closed_share);
    return costs;
}

static inline void set_shape(trial *self, shape form) {
    bool has_start = form == LOOP_FROM || form == PATH_FROM || form == PATH_BETWEEN;
    self->open = form >= FREE_PATH;
    self->start = has_start ? self->witness[0] : WF_NO_STOP;
    self->end = form >= PATH_TO ? self->witness[self->count - 1] : WF_NO_STOP;
    assert_int_equal(wf_problem_set_ends(self->problem, self->open, self->start, self->end, NULL),
                     WF_OK);
}

static inline void fix_leg(trial *self, int32_t from, int32_t to) {
    if (from == to)
        return;
    self->fixed[self->fixed_count++] = (wf_leg){from, to};
    assert_int_equal(wf_problem_fix_leg(self->problem, from, to, NULL), WF_OK);
}

/* Fixes a share of the witness's legs, which cannot contradict each other. */
static inline void fix_share(trial *self, double share) {
    for (int32_t i = 0; i < self->count - self->open; i++) {
        int32_t pair[] = {self->witness[i], self->witness[(i + 1) % self->count]};
        bool turned = self->symmetric && below(self, 2);
        if (fraction(self) < share)
            fix_leg(self, pair[turned], pair[!turned]);
    }
}

/* The seed picks the family; the metric, rounding and shape are drawn. Unless `feasible`,
 * forbidden legs may leave no plan. */
static inline trial any_trial(int32_t seed, int32_t count, bool feasible) {
    trial self = begin_trial(seed, count);
    family kind = (family)(seed % FAMILIES);
    if (kind < WHOLE_COSTS) {
        wf_metric metric = (wf_metric)below(&self, WF_METRIC_MATRIX);
        make_points(&self, kind, metric, metric < WF_METRIC_ATT ? 2 + below(&self, 2) : 2);
    } else {
        bool mirror = below(&self, 2);
        double *costs = draw_costs(&self, kind, fraction(&self) * (feasible ? 0.5 : 0.9));
        if (feasible && kind == FORBIDDEN_LEGS)
            plant_loop(&self, costs, 15, mirror);
        adopt_costs(&self, costs, mirror);
    }
    wf_rounding rounding = below(&self, 2) ? WF_ROUND_NONE : (wf_rounding)(1 + below(&self, 3));
    assert_int_equal(wf_problem_set_rounding(self.problem, rounding, NULL), WF_OK);
    set_shape(&self, (shape)below(&self, SHAPES));
    return self;
}

#endif
