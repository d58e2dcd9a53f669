/* Bringing predicted duals to a table. */
#ifndef WF_ASSIGN_PREDICTION_H
#define WF_ASSIGN_PREDICTION_H

#include "assign/view.h"
#include "model/duals.h"

/* Fills the solution's duals with finite predictions, but for INFINITY in rows that have none.
 * False where too little is predicted to be of use, or memory runs out. */
bool wf_predict_duals(const wf_duals *duals, const wf_costs *costs, const wf_view *view,
                      wf_arena *scratch, wf_solution *solution);

/* Gives the rows without a dual, or all rows, the highest that the columns' duals allow. */
void wf_reduce_rows(const wf_table *table, bool all, wf_solution *solution);

#endif
