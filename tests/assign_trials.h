/* Seeded assignment problems. */
#ifndef WF_TESTS_ASSIGN_TRIALS_H
#define WF_TESTS_ASSIGN_TRIALS_H

#include "base/sort.h"
#include "trials.h"

#include <float.h>

typedef enum {
    FRACTIONS,
    INTEGERS,
    FEW_VALUES,
    CONSTANT,
    SUMS,
    PRODUCTS,
    COLLINEAR,
    EUCLIDEAN,
    SIGNED,
    OFFSET,
    ONE_SCALE,
    ROW_SCALES,
    COLUMN_SCALES,
    SIGNED_SCALES,
    CELL_SCALES,
    LARGE_STAND_INS,
    LARGEST_STAND_INS,
    PATTERNS
} pattern;

typedef struct {
    int32_t seed, rows, columns;
    wf_random random;
    pattern kind;
    double *cells; /* row by row; INFINITY where forbidden */
    wf_objective objective;
} puzzle;

static inline int32_t pick(puzzle *self, int32_t limit) {
    return wf_random_below(&self->random, limit);
}

static inline double unit(puzzle *self) {
    return wf_random_unit(&self->random);
}

static inline double *cell(const puzzle *self, int32_t row, int32_t column) {
    return &self->cells[row * self->columns + column];
}

/* A number from 0 to 1 that belongs to one row or column. */
static inline double trait(uint64_t salt, wf_side side, int32_t index, int32_t axis) {
    wf_random random = wf_random_seeded(salt + (uint64_t)(4 * index + 2 * axis) + side);
    return wf_random_unit(&random);
}

static inline double scale_of(double share) {
    return pow(10, round(600 * share) - 300);
}

static inline double draw_cell(puzzle *self, uint64_t salt, int32_t row, int32_t column) {
    double own = trait(salt, WF_ROWS, row, 0);
    double other = trait(salt, WF_COLUMNS, column, 0);
    double common = trait(salt, WF_ROWS, -1, 0);
    switch (self->kind) {
    case INTEGERS:
        return 1 + pick(self, 100);
    case FEW_VALUES:
        return pick(self, 3);
    case CONSTANT:
        return common < 0.3 ? 0 : 4.2;
    case SUMS:
        return (row + column) * (common < 0.5 ? 1 : 0.1);
    case PRODUCTS:
        return (row + 1) * (column + 1) * (common < 0.5 ? 1 : 0.1);
    case COLLINEAR:
        return fabs(own - other);
    case EUCLIDEAN:
        return hypot(own - other,
                     trait(salt, WF_ROWS, row, 1) - trait(salt, WF_COLUMNS, column, 1));
    case SIGNED:
        return 100 * unit(self) - 70;
    case OFFSET:
        return 1e9 + pick(self, 50);
    case ONE_SCALE:
        return unit(self) * scale_of(common < 0.2 ? 0 : fmin(1, 2 * common - 0.4));
    case ROW_SCALES:
        return unit(self) * scale_of(own);
    case COLUMN_SCALES:
        return unit(self) * scale_of(other);
    case SIGNED_SCALES:
        return (unit(self) - 0.5) * pow(10, pick(self, 20));
    case CELL_SCALES:
        return scale_of(unit(self)) * (1 + common);
    default:
        return unit(self);
    }
}

/* Gives a share of the pairs this cost. With `spared`, the shorter side can do without them. */
static inline void close_pairs(puzzle *self, double share, double cost, bool spared) {
    int32_t longer = WF_MAX(self->rows, self->columns);
    int32_t *mates = test_calloc((size_t)longer + 1, sizeof *mates);
    wf_random_permutation(&self->random, mates, longer);
    for (int32_t row = 0; row < self->rows; row++)
        for (int32_t column = 0; column < self->columns; column++) {
            bool planted = self->rows < longer ? mates[row] == column : mates[column] == row;
            if (unit(self) < share && !(spared && planted))
                *cell(self, row, column) = cost;
        }
    test_free(mates);
}

/* Minimised, with no threshold and no forbidden pair. */
static inline puzzle plain_puzzle(int32_t seed, pattern kind, int32_t rows, int32_t columns) {
    puzzle self = {.seed = seed,
                   .rows = rows,
                   .columns = columns,
                   .random = round_random(seed),
                   .kind = kind,
                   .cells = test_calloc((size_t)rows * (size_t)columns + 1, sizeof(double)),
                   .objective = {.threshold = NAN}};
    uint64_t salt = wf_random_next(&self.random);
    for (int32_t row = 0; row < rows; row++)
        for (int32_t column = 0; column < columns; column++)
            *cell(&self, row, column) = draw_cell(&self, salt, row, column);
    if (kind >= LARGE_STAND_INS)
        close_pairs(&self, unit(&self), kind == LARGE_STAND_INS ? 1e15 : DBL_MAX,
                    kind == LARGEST_STAND_INS || pick(&self, 2));
    return self;
}

/* Mostly the best of a few costs, so that it binds; else so far off that all pairs beat it, or
 * none. */
static inline void draw_threshold(puzzle *self) {
    double sign = self->objective.maximize ? -1 : 1;
    double least = INFINITY;
    for (int32_t draws = 1 + pick(self, 1 + self->rows); draws > 0; draws--) {
        double cost = self->cells[pick(self, self->rows * self->columns)];
        least = fabs(cost) < DBL_MAX ? fmin(least, sign * cost) : least;
    }
    static const double FAR[] = {1e6, 1e15, 1e300, -1e15};
    if (!isfinite(least) || pick(self, 5) == 0)
        least = FAR[pick(self, COUNT(FAR))];
    self->objective.threshold = sign * least;
}

/* The seed picks the pattern. The shape, the objective and any forbidden pairs are drawn, and those
 * may leave no matching. The longer side has from `least` to `most`. */
static inline puzzle any_puzzle(int32_t seed, int32_t least, int32_t most) {
    wf_random random = round_random(-1 - seed);
    int32_t longer = least + wf_random_below(&random, most - least + 1);
    int32_t sizes[] = {longer, longer};
    int32_t cut = wf_random_below(&random, 2) ? longer : WF_MIN(longer, 4);
    if (wf_random_below(&random, 2))
        sizes[wf_random_below(&random, 2)] -= wf_random_below(&random, cut);
    puzzle self = plain_puzzle(seed, (pattern)(seed % PATTERNS), sizes[0], sizes[1]);
    self.objective.maximize = pick(&self, 3) == 0;
    /* Stand-ins and outliers stay undesirable. */
    for (int32_t i = 0; i < self.rows * self.columns; i++)
        self.cells[i] *= self.objective.maximize && self.kind >= CELL_SCALES ? -1 : 1;
    if (pick(&self, 3) == 0 && self.kind != LARGEST_STAND_INS) {
        double share = pick(&self, 2) ? unit(&self) : 1 - 10 * unit(&self) / (longer + 10);
        close_pairs(&self, share, INFINITY, pick(&self, 3));
    }
    if (pick(&self, 4) == 0)
        draw_threshold(&self);
    return self;
}

static inline wf_costs *matrix_of(const puzzle *self) {
    wf_costs *costs = NULL;
    assert_int_equal(wf_costs_from_matrix(self->cells, self->rows, self->columns, &costs, NULL),
                     WF_OK);
    return costs;
}

/* Lists the allowed pairs in random order. */
static inline wf_costs *pairs_of(puzzle *self) {
    int32_t cells = self->rows * self->columns;
    wf_pair *pairs = test_calloc((size_t)cells + 1, sizeof *pairs);
    int32_t count = 0;
    for (int32_t i = 0; i < cells; i++)
        if (isfinite(self->cells[i])) {
            int32_t place = pick(self, count + 1);
            pairs[count++] = pairs[place];
            pairs[place] = (wf_pair){i / self->columns, i % self->columns, self->cells[i]};
        }
    wf_costs *costs = NULL;
    assert_int_equal(wf_costs_from_pairs(pairs, count, self->rows, self->columns, &costs, NULL),
                     WF_OK);
    test_free(pairs);
    return costs;
}

enum { MOST_LETTERS = 26 };

/* A label of one letter for each row, or each column. */
static inline void set_letters(wf_costs *costs, wf_side side, const char *letters) {
    char texts[MOST_LETTERS][2] = {{0}};
    const char *labels[MOST_LETTERS] = {0};
    for (int32_t i = 0; letters[i]; i++) {
        texts[i][0] = letters[i];
        labels[i] = texts[i];
    }
    assert_int_equal(wf_costs_set_labels(costs, side, labels, NULL), WF_OK);
}

static inline void end_puzzle(puzzle *self) {
    test_free(self->cells);
}

#endif
