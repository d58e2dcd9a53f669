#include "assign/view.h"

#include <math.h>

bool wf_view_costs(const wf_costs *costs, wf_objective objective, double scale, wf_arena *arena,
                   wf_view *view) {
    const wf_array *array = &costs->array;
    bool optional = !isnan(objective.threshold);
    /* Either side of a plain square will do, so it is read in the order of its memory. */
    bool turned = array->rows != array->columns || optional || costs->starts
                      ? array->rows > array->columns
                      : array->row_stride == 1 && array->column_stride != 1;
    double factor = objective.maximize ? -scale : scale;
    *view = (wf_view){.table = {.rows = turned ? array->columns : array->rows,
                                .columns = turned ? array->rows : array->columns},
                      .rows = turned ? WF_COLUMNS : WF_ROWS,
                      .columns = turned ? WF_ROWS : WF_COLUMNS,
                      .factor = factor,
                      .ceiling = optional ? factor * objective.threshold : INFINITY};
    return costs->starts ? wf_view_pairs(costs, arena, view) : wf_view_matrix(array, arena, view);
}
