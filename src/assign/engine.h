/* The fast exact solver for assignment. */
#ifndef WF_ASSIGN_ENGINE_H
#define WF_ASSIGN_ENGINE_H

#include "assign/table.h"

typedef struct {
    const double *prediction; /* finite duals for the columns; may be NULL */
    /* Start from zeros and use paths alone: slower, but no dual grows larger than it must. */
    bool careful;
    const wf_kernels *kernels; /* NULL means the fastest */
} wf_assign_hints;

/* Such a table is solved in less time than a prediction takes to look at. */
static inline bool wf_is_tiny(const wf_table *table) {
    return table->columns <= WF_TINY && table->rows_stay;
}

wf_outcome wf_match_table(const wf_table *table, wf_assign_hints hints, wf_budget *budget,
                          wf_arena *scratch, wf_solution *solution);

#endif
