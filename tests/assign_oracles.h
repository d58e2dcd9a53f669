/* Best matchings found in plain ways, in long doubles, with none of the library's code. */
#ifndef WF_TESTS_ASSIGN_ORACLES_H
#define WF_TESTS_ASSIGN_ORACLES_H

#include "assign_trials.h"

/* An oracle fills `column_of`, and says whether there is a matching. */
typedef bool oracle(const puzzle *self, int32_t *column_of);

static inline bool is_optional(const puzzle *self) {
    return !isnan(self->objective.threshold);
}

/* To be minimised. A row without a column pays the threshold. */
static inline long double loss_of(const puzzle *self, int32_t row, int32_t column) {
    double cost = column != WF_UNMATCHED ? *cell(self, row, column)
                  : is_optional(self)    ? self->objective.threshold
                                         : 0;
    return self->objective.maximize && isfinite(cost) ? -cost : cost;
}

enum { TINY = 7 };

typedef struct {
    const puzzle *problem;
    int32_t column_of[TINY];
    int32_t *best;
    long double least;
} enumeration;

static inline void enumerate(enumeration *self, int32_t row, uint32_t taken, int32_t skips,
                             long double loss) {
    if (row == self->problem->rows) {
        if (loss < self->least) {
            self->least = loss;
            memcpy(self->best, self->column_of, (size_t)row * sizeof *self->best);
        }
        return;
    }
    for (int32_t column = skips > 0 ? WF_UNMATCHED : 0; column < self->problem->columns; column++) {
        uint32_t bit = column == WF_UNMATCHED ? 0 : 1U << column;
        if (taken & bit || isinf(bit ? *cell(self->problem, row, column) : 0))
            continue;
        self->column_of[row] = column;
        enumerate(self, row + 1, taken | bit, skips - !bit,
                  loss + loss_of(self->problem, row, column));
    }
}

static inline bool brute_force(const puzzle *self, int32_t *column_of) {
    enumeration search = {.problem = self, .least = INFINITY};
    search.best = column_of;
    enumerate(&search, 0, 0, is_optional(self) ? self->rows : self->rows - self->columns, 0);
    return search.least < INFINITY;
}

/* The textbook's shortest augmenting paths give each `chooser` a `choice`: the shorter side's
 * choose, or with a threshold the rows do, and have a spare choice each. */
typedef struct {
    long double dual, distance;
    int32_t chooser, before;
    bool seen;
} choice;

static inline long double choice_loss(const puzzle *self, bool turned, int32_t chooser,
                                      int32_t chosen) {
    return turned ? loss_of(self, chosen, chooser)
                  : loss_of(self, chooser, chosen < self->columns ? chosen : WF_UNMATCHED);
}

/* choices[count] holds the newcomer. */
static inline bool place_newcomer(const puzzle *self, bool turned, choice *choices, int32_t count) {
    int32_t at = count;
    for (int32_t i = 0; i <= count; i++)
        choices[i] = (choice){choices[i].dual, i < count ? DBL_MAX * 1e9L : 0, choices[i].chooser,
                              WF_UNMATCHED, false};
    while (choices[at].chooser != WF_UNMATCHED) {
        int32_t chooser = choices[at].chooser;
        long double held = at < count ? choice_loss(self, turned, chooser, at) : 0;
        long double base = choices[at].distance - (held - choices[at].dual);
        int32_t next = WF_UNMATCHED;
        choices[at].seen = true;
        for (int32_t i = 0; i < count; i++) {
            if (choices[i].seen)
                continue;
            long double loss = choice_loss(self, turned, chooser, i);
            if (loss <= DBL_MAX && base + (loss - choices[i].dual) < choices[i].distance) {
                choices[i].distance = base + (loss - choices[i].dual);
                choices[i].before = at;
            }
            if (choices[i].before != WF_UNMATCHED &&
                (next == WF_UNMATCHED || choices[i].distance < choices[next].distance))
                next = i;
        }
        if ((at = next) == WF_UNMATCHED)
            return false;
    }
    for (int32_t i = 0; i < count; i++)
        choices[i].dual -= choices[i].seen ? choices[at].distance - choices[i].distance : 0;
    for (; at != count; at = choices[at].before)
        choices[at].chooser = choices[choices[at].before].chooser;
    return true;
}

static inline bool shortest_paths(const puzzle *self, int32_t *column_of) {
    bool turned = !is_optional(self) && self->rows > self->columns;
    int32_t count = turned ? self->rows : self->columns + is_optional(self) * self->rows;
    choice *choices = test_calloc((size_t)count + 1, sizeof *choices);
    for (int32_t i = 0; i < count; i++)
        choices[i].chooser = WF_UNMATCHED;
    bool placed = true;
    for (int32_t i = 0; placed && i < (turned ? self->columns : self->rows); i++) {
        choices[count].chooser = i;
        placed = place_newcomer(self, turned, choices, count);
    }
    for (int32_t row = 0; row < self->rows; row++)
        column_of[row] = turned ? choices[row].chooser : WF_UNMATCHED;
    for (int32_t column = 0; !turned && column < self->columns; column++)
        if (choices[column].chooser != WF_UNMATCHED)
            column_of[choices[column].chooser] = column;
    test_free(choices);
    return placed;
}

/* Whether two matchings are equally good, to a part in 10^11 of the best one's largest term. */
static inline bool as_good(const puzzle *self, const int32_t *found, const int32_t *best) {
    long double excess = 0;
    long double largest = 0;
    for (int32_t row = 0; row < self->rows; row++) {
        excess += loss_of(self, row, found[row]) - loss_of(self, row, best[row]);
        largest = fmaxl(largest, fabsl(loss_of(self, row, best[row])));
    }
    return fabsl(excess) <= 1e-11L * largest;
}

#endif
