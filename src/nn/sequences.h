/* What the operations of recurrent and pointer layers work on. Each sequence of a batch has a row.
 */
#ifndef WF_NN_SEQUENCES_H
#define WF_NN_SEQUENCES_H

#include "nn/routing.h"

/* Which row of a source goes to each row of a result. The result's rows come in groups. */
typedef struct {
    const int32_t *items; /* one for each row; NULL stands for its place in its group */
    int32_t item_step;
    int32_t group;
    int32_t inner, outer; /* rows of the source for each item, and for each group */
} wf_picks;

static inline ptrdiff_t wf_picked(wf_picks picks, int32_t row) {
    int32_t item = picks.items ? picks.items[(ptrdiff_t)row * picks.item_step] : row % picks.group;
    return (ptrdiff_t)item * picks.inner + (ptrdiff_t)(row / picks.group) * picks.outer;
}

/* A step of an LSTM. The gates lie side by side: input, forget, output and candidate. Each pass
 * overwrites them, first with their activations and then with their gradients. */
typedef struct {
    wf_matrix gates, cells_before, cells, hidden;
} wf_cells_step;

/* tanh(key + query) is found from exp(2 × key) × exp(2 × query). Each is limited to this size,
 * which keeps its power among the floats. */
#define WF_GREATEST_KEY ((wf_real)43)

/* Additive attention (Bahdanau et al. 2015): a class scores scale × weights · tanh(key + query).
 * Class 0 is the end of a sequence, and class 1 + j is node j. The same type holds the gradients;
 * those of the keys are with respect to their values before `exponentiate`. */
typedef struct {
    int32_t classes, group; /* of an instance: its rows of keys and states, and its queries */
    wf_matrix keys, states, queries;
    wf_real *weights, scale;
    wf_matrix scores; /* with padded rows */
    /* With rollouts, only their choices are scored, in the order of `open`. Else both are NULL. */
    const wf_walker *walkers;
    const int32_t *open;
} wf_pointing;

static inline int32_t wf_scored_count(const wf_pointing *pointing, int32_t row) {
    return pointing->walkers ? pointing->walkers[row].choices : pointing->classes;
}

/* The row of keys and of states that a slot of scores belongs to. */
static inline ptrdiff_t wf_scored_row(const wf_pointing *pointing, int32_t row, int32_t slot) {
    return (ptrdiff_t)(row / pointing->group) * pointing->classes +
           (pointing->open ? 1 + pointing->open[row * pointing->scores.row_step + slot] : slot);
}

#endif
