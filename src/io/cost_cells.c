/* A cost in a cell, of a matrix or a list. */
#include "base/number.h"
#include "io/cost_files.h"

#include <float.h>
#include <math.h>

wf_numbers wf_costs_begin(const wf_text *text, const wf_csv *csv, int32_t first_column,
                          int32_t second_column) {
    wf_numbers numbers = wf_numbers_begin(text, csv, first_column, second_column);
    numbers.limit = DBL_MAX;
    return numbers;
}

wf_status wf_read_cost(wf_numbers *numbers, wf_cell cell, double *cost) {
    /* The first number without a unit goes the long way, to be noted in case others have one. */
    if (wf_parse_number(cell.text, numbers->mark, cost) == cell.text + cell.length &&
        isfinite(*cost) && numbers->bare[0].length)
        return WF_OK;
    if (!cell.length || wf_cell_is_infinite(cell))
        *cost = INFINITY;
    else if (wf_cell_is(cell, "-INF|-INFINITY|-∞|−INF|−∞|"))
        *cost = -INFINITY;
    else if (wf_cell_is_number(cell))
        return wf_read_number(numbers, cell, 0, cost);
    else if (!wf_cell_is_clock(cell, cost))
        *cost = NAN;
    return WF_OK;
}

wf_status wf_refuse_cell(const wf_text *text, const wf_costs *costs, wf_pair pair, wf_cell cell,
                         const char *advice) {
    return wf_refuse(text, cell.text,
                     "the cost of %s and %s is '%s', not a number; correct it, or leave the cell "
                     "empty to forbid the pair%s",
                     wf_name_side(costs, WF_ROWS, pair.row).text,
                     wf_name_side(costs, WF_COLUMNS, pair.column).text, wf_cell_excerpt(cell).text,
                     advice);
}
