/* An auction with a scaled step (Bertsekas 1988), held on the shortlists only to find good duals.
 *
 * A free row takes its best column from whoever holds it, and lowers that column's dual until its
 * second best is as good. The step first climbs until nearly all rows find a column, and then falls
 * in phases. Nothing here needs to be exact, so shortlists are used well past their bounds. */
#include "assign/solver.h"

/* The first and last steps, in gaps. */
#define FIRST_STEP 0.09
#define LAST_STEP 0.003
#define LAST_WHOLE_STEP 0.08 /* where costs are whole numbers, and the duals will be too */
#define CLIMB 2.0
#define FALL 6.5
/* A lead over a stand-in for "forbidden" would take the dual's digits. In gaps or steps. */
#define LONGEST_LEAD 12.0

enum {
    SAMPLE = 15,       /* rows by which the costs are judged */
    MOST_TIED = 11,    /* of those; with more, a matrix has ties beyond its shortlists */
    FEW_FOR_PATHS = 8, /* rows that are cheaper to match by paths than by climbing further */
    MOST_SPELLS = 100
};

typedef struct {
    wf_solver *solver;
    double gap;  /* between a typical row's best value and its ninth */
    double step; /* the least by which a bid lowers a dual */
    bool last;   /* phase */
    bool whole_numbers;
    int32_t tied; /* sampled rows with two best columns */
    int32_t hard; /* rows that may stay free, to be matched by paths */
} auction;

/* 0 where the row's list is all ties. */
static double gap_of_row(auction *sale, int32_t row) {
    const wf_solver *self = sale->solver;
    wf_row listed = wf_listed(self, row);
    wf_two_best choice = wf_choose(self, listed);
    double worst = choice.best;
    int32_t count = 0;
    for (; count < listed.count && listed.costs[count] < INFINITY; count++) {
        worst = WF_MAX(worst, listed.costs[count] - self->duals[listed.columns[count]]);
        sale->whole_numbers &= listed.costs[count] == floor(listed.costs[count]);
    }
    double rounding = 0x1p-44 * (fabs(choice.best) + fabs(listed.costs[choice.place]));
    double lead = choice.second - choice.best;
    sale->tied += lead <= rounding;
    if (!(worst - choice.best > rounding))
        return 0;
    double gap = (worst - choice.best) * 8 / (count - 1);
    /* The list may end with stand-ins for "forbidden". */
    return lead > rounding ? WF_MIN(gap, 64 * lead) : gap;
}

static void measure(auction *sale, bool afresh) {
    wf_solver *self = sale->solver;
    double gaps[SAMPLE]; /* in order */
    int32_t count = 0;
    for (int32_t i = 0; i < SAMPLE; i++) {
        int32_t row = wf_spread(i, SAMPLE, self->rows);
        if (self->bounds[row] == -INFINITY || (afresh && self->bounds[row] < INFINITY))
            wf_refresh_row(self, row);
        double gap = gap_of_row(sale, row);
        if (!(gap > 0))
            continue;
        int32_t place = count++;
        for (; place > 0 && gaps[place - 1] > gap; place--)
            gaps[place] = gaps[place - 1];
        gaps[place] = gap;
    }
    sale->gap = count > 0 ? gaps[count / 2] : 0;
}

/* How far past its bound a shortlist is trusted. Duals fall everywhere at once, so the columns off
 * the list have mostly grown dearer too. */
static double leeway(const auction *sale) {
    return sale->last ? sale->step + 0.01 * sale->gap : 3 * sale->step + 0.35 * sale->gap;
}

/* Each free row bids once. Those that lose their columns are the next round's bidders. */
static void bid_round(const auction *sale) {
    wf_solver *self = sale->solver;
    double step = sale->step;
    double trust = leeway(sale);
    double longest = LONGEST_LEAD * WF_MAX(sale->gap, step);
    /* Bidding over the lead settles matters sooner; bidding just the lead leaves pairs tight. */
    double extra = sale->last ? 0 : 0.4 * step;
    int32_t outbid = 0;
    for (int32_t i = 0, bidders = self->free_count; i < bidders; i++) {
        int32_t row = self->free_rows[i];
        wf_row listed = wf_listed(self, row);
        wf_two_best choice = wf_choose(self, listed);
        if (choice.best > self->bounds[row] + trust) {
            wf_refresh_row(self, row);
            choice = wf_choose(self, listed);
        }
        int32_t column = listed.columns[choice.place];
        double lead = WF_MIN(choice.second, self->bounds[row] + trust) - choice.best;
        self->duals[column] -= WF_MAX(WF_MIN(lead, longest) + extra, step);
        int32_t loser = self->free_rows[outbid] = self->row_of[column];
        outbid += loser != WF_FREE;
        wf_pair_up(self, row, column, listed.costs[choice.place]);
    }
    self->work += (int64_t)self->free_count * WF_SHORTLIST;
    self->free_count = outbid;
}

/* A spell of about two bids for each row, unless no more than `enough` rows are free before. */
static void bid_for_a_spell(const auction *sale, int32_t enough) {
    wf_solver *self = sale->solver;
    for (int64_t left = 2 * (int64_t)self->rows; left > 0 && self->free_count > enough;) {
        left -= self->free_count;
        bid_round(sale);
    }
    for (int32_t i = 0; i < self->free_count; i++)
        self->column_of[self->free_rows[i]] = WF_FREE;
}

/* Frees the rows whose column is worse than their best by more than `tolerance`. */
static void release_loose_rows(wf_solver *self, double tolerance, double trust) {
    for (int32_t row = 0; row < self->rows; row++) {
        int32_t column = self->column_of[row];
        if (column == WF_FREE)
            continue;
        double own = wf_own_value(self, row);
        own -= tolerance + 0x1p-52 * (fabs(own) + fabs(self->duals[column]));
        if (own > wf_choose(self, wf_listed(self, row)).best ||
            (own > self->bounds[row] + trust && own > wf_refresh_row(self, row)))
            wf_release(self, row);
    }
}

static bool climb(auction *sale, bool patient) {
    wf_solver *self = sale->solver;
    int32_t enough = 1 + self->rows / 1000;
    /* A sparse row has little beyond its gap, so a higher step would only hide its costs. */
    double highest = (self->table->starts ? 4 : 0x1p20) * sale->gap;
    sale->step = FIRST_STEP * sale->gap;
    for (int spell = 0; self->free_count > enough && !wf_solver_stopped(self); spell++) {
        int32_t before = self->free_count;
        bid_for_a_spell(sale, enough);
        int32_t left = self->free_count;
        if (left <= WF_MAX(enough, before / 5) && spell < MOST_SPELLS)
            continue;
        if (!patient && left > 26 + self->rows / 15)
            return false;
        bool stalled = (left >= before && sale->step == highest) || spell >= MOST_SPELLS;
        if (stalled || left <= FEW_FOR_PATHS) {
            sale->hard = left + WF_MIN(left, FEW_FOR_PATHS) / 2;
            break;
        }
        sale->step = WF_MIN(sale->step * CLIMB, highest);
    }
    return true;
}

static void fall(auction *sale) {
    wf_solver *self = sale->solver;
    int32_t enough = WF_MAX(sale->hard, self->rows / 5000);
    double first_gap = sale->gap;
    while (!sale->last && !wf_solver_stopped(self)) {
        /* Gaps narrow as the duals near their end. */
        if (sale->step > sale->gap / 4) {
            measure(sale, true);
            sale->gap = WF_MAX(WF_MIN(sale->gap, first_gap), first_gap / 16);
        }
        double least = WF_MAX(LAST_STEP * sale->gap, sale->whole_numbers ? LAST_WHOLE_STEP : 0);
        sale->last = !(sale->step / FALL > 1.5 * least);
        sale->step = sale->last ? WF_MIN(least, sale->step) : sale->step / FALL;
        release_loose_rows(self, 0.3 * sale->step, 0.4 * leeway(sale));
        for (int spell = 0; self->free_count > enough && !wf_solver_stopped(self) &&
                            spell < WF_MIN(8 + self->free_count / 2, MOST_SPELLS);
             spell++) {
            bid_for_a_spell(sale, enough);
            wf_set_level(self);
        }
    }
}

bool wf_hold_auction(wf_solver *self, bool patient) {
    auction sale = {.solver = self, .whole_numbers = true};
    measure(&sale, false);
    if (!(sale.gap > 0 && sale.gap < 1e280) || (sale.tied > MOST_TIED && !self->table->starts))
        return true;
    for (int32_t row = 0; row < self->rows; row++)
        if (self->bounds[row] == -INFINITY)
            wf_refresh_row(self, row);
    wf_set_level(self);
    if (!climb(&sale, patient))
        return false;
    fall(&sale);
    for (int32_t column = 0; sale.whole_numbers && column < self->columns; column++)
        self->duals[column] = floor(self->duals[column]);
    release_loose_rows(self, 0, 0);
    wf_set_level(self);
    for (int32_t column = 0; column < self->columns; column++)
        self->free_duals[column] =
            self->row_of[column] == WF_FREE ? self->duals[column] : -INFINITY;
    return true;
}
