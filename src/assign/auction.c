/* An auction with scaled bids (Bertsekas 1988), held on the shortlists only to find good duals. */
#include "assign/solver.h"

enum { SAMPLE = 15 };

typedef struct {
    wf_solver *solver;
    double gap;  /* between a typical row's best column and its ninth */
    double step; /* the least raise */
    bool whole_numbers, last;
    int32_t tied;
} auction;

static void measure(auction *sale, bool stale) {
    wf_solver *self = sale->solver;
    double gaps[SAMPLE];
    int32_t count = 0;
    sale->whole_numbers = true;
    sale->tied = 0;
    for (int32_t i = 0; i < SAMPLE; i++) {
        int32_t row = wf_sample_row(self, i, SAMPLE);
        if (stale || self->bounds[row] == -INFINITY)
            wf_refresh_row(self, row);
        const wf_shortlist *list = &self->lists[row];
        wf_two_best choice = self->kernels->two_best(list, self->duals);
        double most = choice.best;
        int32_t k = 0;
        for (; k < WF_SHORTLIST && list->costs[k] < INFINITY; k++) {
            most = WF_MAX(most, list->costs[k] - self->duals[list->columns[k]]);
            sale->whole_numbers &= list->costs[k] == floor(list->costs[k]);
        }
        double noise = 0x1p-44 * (fabs(choice.best) + fabs(list->costs[choice.place]));
        sale->tied += choice.second - choice.best <= noise;
        if (most - choice.best > noise) {
            double gap = (most - choice.best) * 8 / (k - 1);
            if (choice.second - choice.best > noise)
                gap = WF_MIN(gap, 50.0 * (choice.second - choice.best));
            int32_t place = count++;
            for (; place > 0 && gaps[place - 1] > gap; place--)
                gaps[place] = gaps[place - 1];
            gaps[place] = gap;
        }
    }
    sale->gap = count ? gaps[count / 2] : 0;
}

static double leeway(const auction *sale) {
    return sale->last ? 1.0 * sale->step + 0.01 * sale->gap : 1.0 * sale->step + 0.1 * sale->gap;
}

/* Each free row bids once. Those that lose their columns are the next round's bidders. */
static void bid_round(const auction *sale) {
    wf_solver *self = sale->solver;
    double step = sale->step;
    double slack = leeway(sale);
    double extra = sale->last ? 0 : 1.0 * step;
    double most = 8.0 * WF_MAX(sale->gap, step);
    int32_t outbid = 0;
    for (int32_t i = 0; i < self->free_count; i++) {
        int32_t row = self->free_rows[i];
        const wf_shortlist *list = &self->lists[row];
        wf_two_best choice = self->kernels->two_best(list, self->duals);
        if (choice.best > self->bounds[row] + slack) {
            wf_refresh_row(self, row);
            choice = self->kernels->two_best(list, self->duals);
        }
        int32_t column = list->columns[choice.place];
        double lead = WF_MIN(choice.second, self->bounds[row] + slack) - choice.best;
        self->duals[column] -= WF_MAX(WF_MIN(lead, most) + extra, step);
        int32_t loser = self->free_rows[outbid] = self->row_of[column];
        outbid += loser != WF_FREE;
        wf_pair_up(self, row, column, list->costs[choice.place]);
    }
    self->work += self->free_count * WF_SHORTLIST;
    self->free_count = outbid;
}

static void forget_losers(wf_solver *self) {
    for (int32_t i = 0; i < self->free_count; i++)
        self->column_of[self->free_rows[i]] = WF_FREE;
}

/* Frees the rows whose column is worse than their best by more than `tolerance`. */
static void release_loose(wf_solver *self, double tolerance, double slack) {
    for (int32_t row = 0; row < self->rows; row++) {
        int32_t column = self->column_of[row];
        if (column == WF_FREE)
            continue;
        double own = wf_own_value(self, row);
        own -= tolerance + 0x1p-52 * (fabs(own) + fabs(self->duals[column]));
        if (own > self->kernels->two_best(&self->lists[row], self->duals).best ||
            (own > self->bounds[row] + slack && own > wf_refresh_row(self, row)))
            wf_release(self, row);
    }
}

/* Returns whether the number of free rows has fallen well. */
static bool bid_for_a_while(const auction *sale, int32_t few, double window) {
    wf_solver *self = sale->solver;
    int32_t before = self->free_count;
    for (int64_t left = (int64_t)(window * self->rows); left > 0 && self->free_count > few;) {
        left -= self->free_count;
        int64_t work = self->work;
        bid_round(sale);
        left -= (int64_t)((self->work - work) / self->width * 2.0);
    }
    forget_losers(self);
    bool fell = self->free_count <= few || self->free_count <= 0.7 * before;
    wf_set_level(self);
    return fell;
}

static void finish_tail(const auction *sale) {
    wf_solver *self = sale->solver;
    if (self->rows != self->columns || !0)
        return;
    wf_prepare_paths(self);
    self->leeway = 1.0 * sale->gap;
    while (self->free_count > 0 &&
           wf_search_shortlists(self, self->free_rows[self->free_count - 1]) == WF_PATH_FOUND)
        self->free_count--;
    self->leeway = 0;
}

bool wf_hold_auction(wf_solver *self, bool patient) {
    auction sale = {.solver = self};
    measure(&sale, false);
    if (sale.gap == 0 || sale.tied > 8)
        return true;
    for (int32_t row = 0; row < self->rows; row++)
        if (self->bounds[row] == -INFINITY)
            wf_refresh_row(self, row);
    wf_set_level(self);
    int32_t few = (int32_t)(1.0 + 0.002 * self->rows);
    double first = sale.step = 0.08 * sale.gap;
    for (int windows = 0; windows < 200 && self->free_count > few && !wf_solver_stopped(self);
         windows++) {
        if (bid_for_a_while(&sale, few, 1.5))
            continue;
        if (!patient && self->free_count > 10.0 + 0.08 * self->rows) {
            return false;
        }
        sale.step *= 2.0;
        if (sale.step > 0x1p30 * first)
            break;
    }
    for (int phases = 0; phases < 30 && !sale.last && !wf_solver_stopped(self); phases++) {
        if (phases == 0 || 0 > 1)
            finish_tail(&sale);
        if (sale.step > 0.5 * sale.gap) {
            double gap = sale.gap;
            measure(&sale, true);
            if (sale.gap < 0.05 * first / 0.08)
                sale.gap = WF_MIN(gap, 0.05 * first / 0.08);
        }
        sale.step /= 4.0;
        sale.last = sale.step <= WF_MAX(0.008 * sale.gap, sale.whole_numbers ? 0.1 : 0);
        release_loose(self, sale.step * 1.0, leeway(&sale) * 1.0);
        int32_t enough = sale.last ? 0 : (int32_t)(few * 1.0);
        for (int stalls = 0, windows = 0; self->free_count > enough && stalls < 3 && windows < 50;
             windows++)
            stalls += !bid_for_a_while(&sale, enough, 1.5);
    }
    for (int32_t column = 0; sale.whole_numbers && column < self->columns; column++)
        self->duals[column] = floor(self->duals[column]);
    release_loose(self, 0, 0);
    wf_prepare_paths(self);
    return true;
}
