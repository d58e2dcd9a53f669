/* Reliability branching (Achterberg, Koch and Martin 2005): a few pivots try both sides of each
 * promising edge, until that edge's record can stand in for the trial. */
#include "exact/branching.h"

#include "exact/tight_sets.h"

enum {
    TRIAL_PIVOTS = 25,
    RELIABLE_TRIALS = 2,
    LOOK_AHEAD = 4 /* edges that are no better, before the search for one ends */
};

/* Both sides should gain, and gaining past the cutoff is worth no more. */
static double merit(const double gains[2], double gap) {
    double least = 1e-3 * gap;
    return (WF_MIN(gains[0], gap) + least) * (WF_MIN(gains[1], gap) + least);
}

static wf_split estimate(const wf_relaxation *self, const wf_track_record *record, int32_t edge) {
    double share = self->shares[edge];
    return (wf_split){edge,
                      {record->gains[0] / record->trials * share,
                       record->gains[1] / record->trials * (1 - share)}};
}

static wf_split try_edge(wf_relaxation *self, int32_t edge, const uint8_t *basis, double gap,
                         wf_track_record *record) {
    double value = self->value;
    wf_split split = {.edge = edge};
    for (int side = 0; side < 2; side++) {
        wf_set_edge_state(self, edge, side ? WF_EDGE_IN : WF_EDGE_OUT);
        wf_lp_status status = wf_run_simplex(self, TRIAL_PIVOTS, true);
        split.gains[side] =
            status == WF_LP_INFEASIBLE ? gap : WF_MAX(WF_MIN(self->value - value, gap), 0);
        record->gains[side] +=
            split.gains[side] / (side ? 1 - self->shares[edge] : self->shares[edge]);
        wf_lp_restore_basis(self->lp, basis);
    }
    record->trials++;
    wf_set_edge_state(self, edge, WF_EDGE_FREE);
    self->value = value;
    return split;
}

/* An edge without a record is taken to gain what the others do, and more if it is long. */
static int32_t rank_edges(const wf_relaxation *self, const wf_track_record *records, double gap,
                          wf_keyed *order) {
    wf_track_record usual = {{gap / 4, gap / 4}, 1};
    for (int32_t column = 0; column < self->column_count; column++) {
        const wf_track_record *record = &records[self->edge_of[column]];
        for (int side = 0; record->trials > 0 && side < 2; side++)
            usual.gains[side] += record->gains[side] / record->trials;
        usual.trials += record->trials > 0;
    }
    int32_t count = 0;
    for (int32_t column = 0; column < self->column_count; column++) {
        int32_t edge = self->edge_of[column];
        if (self->states[edge] != WF_EDGE_FREE || fabs(self->shares[edge] - 0.5) > 0.5 - WF_WHOLE)
            continue;
        bool known = records[edge].trials > 0;
        double length = (double)self->graph.edges[edge].cost * self->graph.node_count /
                        (double)wf_cutoff(self->job);
        double score = merit(estimate(self, known ? &records[edge] : &usual, edge).gains, gap);
        score *= known ? 1 : 0.1 + length;
        order[count++] = wf_float_key((float)(-score / gap / gap), edge);
    }
    wf_sort(order, order + count, count);
    return count;
}

/* Where rounding has kept a whole solution from closing its problem, any split makes progress. */
static int32_t any_free_edge(const wf_relaxation *self) {
    int32_t best = -1;
    for (int32_t edge = 0; edge < self->graph.count; edge++)
        if (self->states[edge] == WF_EDGE_FREE &&
            (best < 0 || self->shares[edge] > self->shares[best]))
            best = edge;
    return best;
}

bool wf_choose_split(wf_relaxation *self, wf_track_record *records, wf_split *split) {
    const wf_block *mark = self->arena.newest;
    wf_keyed *order = WF_NEW(&self->arena, wf_keyed, 2 * self->column_count);
    uint8_t *basis =
        WF_NEW(&self->arena, uint8_t,
               (size_t)self->graph.node_count + self->row_count + (size_t)self->column_count);
    if (self->arena.failed)
        return false;
    double gap = WF_MAX((double)wf_cutoff(self->job) - self->value, 1);
    int32_t count = rank_edges(self, records, gap, order);
    *split = (wf_split){.edge = count > 0 ? wf_index_of(order[0]) : any_free_edge(self)};
    wf_lp_save_basis(self->lp, basis);
    double best = 0;
    for (int32_t i = 0, since_best = 0;
         i < count && since_best < LOOK_AHEAD && !wf_budget_over(self->job->budget); i++) {
        int32_t edge = wf_index_of(order[i]);
        wf_split next = records[edge].trials >= RELIABLE_TRIALS
                            ? estimate(self, &records[edge], edge)
                            : try_edge(self, edge, basis, gap, &records[edge]);
        since_best++;
        if (merit(next.gains, gap) > best) {
            best = merit(next.gains, gap);
            *split = next;
            since_best = 0;
        }
        if (WF_MIN(split->gains[0], split->gains[1]) >= gap / 2)
            break;
    }
    wf_arena_release(&self->arena, mark);
    return true;
}
