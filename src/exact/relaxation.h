/* The linear relaxation of a tour: a share from 0 to 1 for each edge, two at each node, and cuts.
 *
 * The linear program has only some of the edges and cuts, and is solved in floating point. Nothing
 * rests on that: its duals are only multipliers, from which the bound is worked out in integers,
 * over all the surviving edges. */
#ifndef WF_EXACT_RELAXATION_H
#define WF_EXACT_RELAXATION_H

#include "exact/cuts.h"
#include "exact/lp.h"

typedef enum { WF_EDGE_FREE, WF_EDGE_OUT, WF_EDGE_IN } wf_edge_state;

typedef struct {
    wf_job *job;
    wf_arena arena;
    wf_lp *lp;
    wf_survivors graph;
    wf_cuts cuts;
    uint8_t *states; /* of each edge */
    double *shares;

    int32_t *column_of; /* of each edge, or -1 */
    int32_t *edge_of, column_count;
    wf_cut **rows; /* those after the nodes' */
    size_t row_count, row_room;
    double lp_unit; /* the length that costs 1 in the program */

    bool solved;     /* to an optimum, so that the shares mean something */
    double value;    /* of the program, as a length */
    wf_cost bound;   /* on the tours that obey the states */
    double fineness; /* of these two, in parts to a unit of length: */
    int64_t fine_bound, *reduced_costs;
    double work; /* in about nanoseconds, counted so that runs repeat */
} wf_relaxation;

/* How many times larger the best tour's length is than its cost, within limits. Every edge counts
 * from the least entry, so one that is very negative calls for that much more precision. */
double wf_sharpness(const wf_job *job);

/* There is no use in a tour, or a bound, of this length. */
wf_cost wf_cutoff(const wf_job *job);

/* No edge need cost more, since it would be far past the cutoff already. */
static inline wf_cost wf_highest_price(const wf_job *job) {
    return 4 * WF_MAX(WF_MIN(job->best.length, job->graph->forbidden), 1);
}

/* These all fail only for want of memory. */

/* `lp` stays NULL where there is no solver, too many edges survive, or the budget ends. */
bool wf_relaxation_create(wf_relaxation *self, wf_job *job, const wf_cost *penalties);
void wf_relaxation_free(wf_relaxation *self);

void wf_set_edge_state(wf_relaxation *self, int32_t edge, wf_edge_state state);

/* Pivots on the program as it is, and sets its value. */
wf_lp_status wf_run_simplex(wf_relaxation *self, int32_t most_pivots, bool to_cutoff);

/* Solves, and brings in edges until none would lower the bound, or that reaches the cutoff. */
bool wf_solve_relaxation(wf_relaxation *self);

/* Drops for good the edges whose reduced costs would lift the bound to the cutoff. It comes right
 * after a solve in which only fixed edges had states. */
bool wf_eliminate_edges(wf_relaxation *self);

/* ---- cut_rows.c ---- */

/* Makes rows of the known cuts that the shares violate most, and says how many. */
bool wf_activate_cuts(wf_relaxation *self, int32_t *count);

/* Takes out the rows that have been slack for a while. It comes right after a solve. */
bool wf_retire_cuts(wf_relaxation *self);

/* ---- safe_bound.c ---- */

/* Sets the bound and the reduced costs from a multiplier for each row, in the program's units. */
void wf_bound_safely(wf_relaxation *self, const double *multipliers);

/* The bound on the tours that also have this free edge. */
wf_cost wf_bound_with_edge(const wf_relaxation *self, int32_t edge);

#endif
