/* The one reduction of an assignment problem to a table. It negates costs that are maximised, turns
 * a tall problem on its side, and makes a threshold a cost: a ceiling on a matrix's cells, or in a
 * sparse problem a column more for each row. */
#ifndef WF_ASSIGN_VIEW_H
#define WF_ASSIGN_VIEW_H

#include "assign/table.h"
#include "model/costs.h"

typedef struct {
    wf_table table;
    wf_side rows, columns; /* the sides of the costs that are the table's rows, and its columns */
    double factor;         /* by which costs are multiplied */
    double ceiling;        /* the threshold, times the factor; else INFINITY */
} wf_view;

/* `scale` is a power of two. False without memory. */
bool wf_view_costs(const wf_costs *costs, wf_objective objective, double scale, wf_arena *arena,
                   wf_view *view);

/* The two halves of that, for a view whose other fields are set. */
bool wf_view_matrix(const wf_array *array, wf_arena *arena, wf_view *view);
bool wf_view_pairs(const wf_costs *costs, wf_arena *arena, wf_view *view);

#endif
