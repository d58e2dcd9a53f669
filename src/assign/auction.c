/* An auction with scaled bids (Bertsekas 1988), held on the shortlists only to find good duals. */
#include "assign/solver.h"
#include "base/select.h"

enum { SAMPLE = 15 };

/* How far a typical shortlist reaches, for each column on it. */
static double typical_gap(wf_solver *self, bool stale) {
    double gaps[SAMPLE];
    int32_t count = 0;
    for (int32_t i = 0; i < SAMPLE; i++) {
        int32_t row = (int32_t)((int64_t)(2 * i + 1) * self->rows / (2 * SAMPLE));
        if (stale)
            wf_refresh_row(self, row);
        const wf_shortlist *list = &self->lists[row];
        double least = INFINITY, most = -INFINITY;
        int32_t k = 0;
        for (; k < WF_SHORTLIST && list->costs[k] < INFINITY; k++) {
            double value = list->costs[k] - self->duals[list->columns[k]];
            least = WF_MIN(least, value);
            most = WF_MAX(most, value);
        }
        if (most > least) {
            double gap = (most - least) * 8 / (k - 1);
            int32_t place = count++;
            for (; place > 0 && gaps[place - 1] > gap; place--)
                gaps[place] = gaps[place - 1];
            gaps[place] = gap;
        }
    }
    return count ? gaps[count / 2] : 0;
}

/* Each free row bids once. Those that lose their columns are the next round's bidders. */
static void bid_round(wf_solver *self, double step, double most) {
    double slack = 1.0 * step;
    int32_t outbid = 0;
    double extra = self->last ? 0.0 * step : step;
    for (int32_t i = 0; i < self->free_count; i++) {
        int32_t row = self->free_rows[i];
        const wf_shortlist *list = &self->lists[row];
        wf_two_best choice = self->kernels->two_best(list, self->duals);
        if (choice.best > self->bounds[row] + slack) {
            wf_refresh_row(self, row);
            choice = self->kernels->two_best(list, self->duals);
        }
        int32_t column = list->columns[choice.place];
        double lead = WF_MIN(choice.second, self->bounds[row]) - choice.best;
        self->duals[column] -= WF_MAX(WF_MIN(lead, most) + extra, step);
        int32_t loser = self->free_rows[outbid] = self->row_of[column];
        outbid += loser != WF_FREE;
        wf_pair_up(self, row, column, list->costs[choice.place]);
    }
    self->work += self->free_count * WF_SHORTLIST;
    self->free_count = outbid;
}

static void release_loose(wf_solver *self, double step) {
    double slack = 1.0 * step;
    self->free_count = 0;
    for (int32_t row = 0; row < self->rows; row++) {
        int32_t column = self->column_of[row];
        if (column != WF_FREE && self->row_of[column] == row) {
            double best = self->kernels->two_best(&self->lists[row], self->duals).best;
            if (wf_own_value(self, row) <= WF_MIN(best, self->bounds[row] + slack) + step)
                continue;
            self->row_of[column] = WF_FREE;
        }
        self->column_of[row] = WF_FREE;
        self->free_rows[self->free_count++] = row;
    }
}

static bool run_phase(wf_solver *self, double step, double gap, double bids_per_row, int32_t few) {
    int64_t left = (int64_t)(bids_per_row * self->rows);
    while (self->free_count > few && left > 0) {
        left -= self->free_count;
        bid_round(self, step, 8.0 * WF_MAX(gap, step));
    }
    return self->free_count <= few;
}

void wf_hold_auction(wf_solver *self) {
    for (int32_t row = 0; row < self->rows; row++)
        if (self->bounds[row] == -INFINITY)
            wf_refresh_row(self, row);
    double gap = typical_gap(self, false);
    if (gap == 0)
        return;
    int32_t few = 1.0 + 0.004 * self->rows;
    double step = 0.08 * gap;
    int climbs = 0;
    for (; climbs < 20 && !run_phase(self, step, gap, 6.0, few); climbs++)
        step *= 4.0;
    for (int i = 0; i < 30; i++) {
        if (climbs > 1)
            gap = typical_gap(self, true);
        if (!(step > 0.02 * gap) || gap == 0)
            break;
        step /= 5.0;
        self->last = !(step > 0.02 * gap);
        release_loose(self, step);
        run_phase(self, step, gap, 20.0, self->last ? 0 : few);
    }
    release_loose(self, INFINITY);
}
