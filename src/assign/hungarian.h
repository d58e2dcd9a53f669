/* The Hungarian method, started from any feasible duals. */
#ifndef WF_ASSIGN_HUNGARIAN_H
#define WF_ASSIGN_HUNGARIAN_H

#include "assign/table.h"

/* The solution's duals must be finite, with no pair's two above its cost, to rounding. The table
 * has no bad cost. Slacks are rounded in proportion to the rows' duals too, so `largest_dual` is
 * raised to cover those that it starts from. */
wf_outcome wf_hungarian(const wf_table *table, wf_budget *budget, wf_arena *scratch,
                        wf_solution *solution);

#endif
