/* Telling from a few rows whether a prediction is worth starting from. A bad one would cost several
 * times a cold solve, which may itself be little more than one pass. */
#include "assign/solver.h"

enum { MOST_SAMPLED = 64 };

static void set_duals(wf_solver *self, const double *prediction) {
    memcpy(self->duals, prediction, (size_t)self->columns * sizeof *self->duals);
    double top = wf_top_dual(self);
    for (int32_t column = 0; column < self->columns; column++)
        self->duals[column] -= top;
}

/* Whether the ceiling is low enough for some rows to reach it. */
static bool is_ceiling_near(const wf_solver *self, const double *cheapest, int32_t sample) {
    double least = INFINITY;
    double most = -INFINITY;
    for (int32_t i = 0; i < sample; i++) {
        least = WF_MIN(least, cheapest[i]);
        most = WF_MAX(most, cheapest[i]);
    }
    return self->ceiling - least < 4 * (most - least);
}

/* In real duals, the columns that stay unmatched share the top, as do those taken at a ceiling. */
static bool has_plateau(const wf_solver *self, bool ceiling_near) {
    int32_t at_top = 0;
    for (int32_t column = 0; column < self->columns; column++)
        at_top += self->duals[column] == 0;
    return 2 * at_top >= self->columns - self->rows && (at_top > 1 || !ceiling_near);
}

/* From -1 for the lowest dual to 1 for the highest, among some of the columns. */
static double rank_of(const wf_solver *self, double dual, int32_t round) {
    int32_t stride = 1 + self->columns / 32;
    int32_t lead = 0;
    int32_t compared = 0;
    for (int32_t column = round % stride; column < self->columns; column += stride, compared++)
        lead += (dual > self->duals[column]) - (dual < self->duals[column]);
    return (double)lead / compared;
}

/* Good duals turn many rows away from their cheapest columns, since those collide. And they leave
 * the rows' best columns all different, so that these columns' duals are an even sample of all,
 * where bad ones draw rows to the highest. Ranks tell that whatever the scale and the outliers. */
static bool looks_good(wf_solver *self, const double *cheapest, int32_t sample) {
    int32_t turned = 0;
    double ranks = 0;
    for (int32_t i = 0; i < sample; i++) {
        double least = wf_sweep_row(self, wf_spread(i, sample, self->rows));
        if (!isfinite(least))
            return false;
        self->kernels->list_equal(&self->values, least, 0, 1, self->found);
        int32_t place = self->found[0];
        turned += self->row.costs[place] > cheapest[i];
        ranks +=
            rank_of(self, self->duals[self->row.columns ? self->row.columns[place] : place], i);
    }
    /* The matched columns of a wide table are those with the lowest duals. */
    double expected = -sample * (1 - (double)self->rows / self->columns);
    double deviation = sqrt(sample / 3.0);
    return turned > (self->rows < self->columns ? 0.35 : 0.2) * sample &&
           ranks < expected + 2.6 * deviation;
}

static double dual_bound(wf_solver *self) {
    double bound = 0;
    for (int32_t row = 0; row < self->rows; row++)
        bound += wf_sweep_row(self, row) + self->duals[row];
    return bound;
}

/* A small square is cheap to pass over, and gives too small a sample. */
static bool beats_column_reduction(wf_solver *self, const double *prediction) {
    double predicted = dual_bound(self);
    wf_reduce_columns(self, NULL, NULL, self->rows);
    if (!(predicted > dual_bound(self)))
        return false;
    set_duals(self, prediction);
    return true;
}

/* The bound that zeros give is very likely above this. */
static double low_estimate(const wf_solver *self, const double *cheapest, int32_t sample) {
    double mean = 0;
    double squares = 0;
    for (int32_t i = 0; i < sample; i++)
        mean += cheapest[i] / sample;
    for (int32_t i = 0; i < sample; i++)
        squares += (cheapest[i] - mean) * (cheapest[i] - mean);
    return self->rows * (mean - 2 * sqrt(squares) / sample);
}

static void flatten(wf_solver *self) {
    memset(self->duals, 0, (size_t)self->columns * sizeof *self->duals);
    self->flat = true;
    self->level = 0;
}

bool wf_start_warm(wf_solver *self, const double *prediction, wf_outcome *outcome) {
    if (wf_is_roomy(self))
        return false;
    int32_t sample = WF_MIN(WF_MIN(6 + self->rows / 16, MOST_SAMPLED), self->rows);
    double cheapest[MOST_SAMPLED];
    for (int32_t i = 0; i < sample; i++)
        cheapest[i] = wf_sweep_row(self, wf_spread(i, sample, self->rows));
    set_duals(self, prediction);
    self->flat = false;
    if (!has_plateau(self, is_ceiling_near(self, cheapest, sample)) ||
        !looks_good(self, cheapest, sample)) {
        flatten(self);
        return false;
    }
    if (self->small && self->rows == self->columns && !wf_has_ceiling(self) &&
        !beats_column_reduction(self, prediction))
        return false;
    *outcome = wf_match_greedily(self);
    if (*outcome != WF_SOLVED || !(self->first_bound < low_estimate(self, cheapest, sample)))
        return true;
    flatten(self);
    return false;
}
