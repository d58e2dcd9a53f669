/* Making predicted duals feasible. */
#ifndef WF_ASSIGN_REPAIR_H
#define WF_ASSIGN_REPAIR_H

#include "assign/table.h"

/* Lowers finite duals until no pair's two exceed its cost, by at most twice the least total that
 * would do. False without memory. */
bool wf_peel_duals(const wf_table *table, wf_arena *scratch, double *row_duals,
                   double *column_duals);

#endif
