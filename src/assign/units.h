/* Keeps whole costs exact where they are so large that rounding could cost a matching a unit. */
#ifndef WF_ASSIGN_UNITS_H
#define WF_ASSIGN_UNITS_H

#include "assign/table.h"

/* `chosen` is the size of the largest cost chosen. Beyond 2^53, doubles hold no units to keep. */
static inline bool wf_units_at_risk(const wf_table *table, const wf_solution *solution,
                                    double chosen) {
    return chosen <= 0x1p53 && (chosen + solution->largest_dual) * table->rows > 0x1p48;
}

/* Solves the table again where the chosen costs are whole, unless whole duals prove the solution.
 */
wf_outcome wf_settle_units(const wf_table *table, wf_budget *budget, wf_arena *scratch,
                           wf_solution *solution);

#endif
