/* Points in a CSV that has no headings for them. */
#include "io/cell_numbers.h"
#include "io/csv_table.h"
#include "model/problem.h"

#include <math.h>
#include <stdlib.h>

/* Whether the first point is further from the others than twice their own width. */
static bool first_stands_apart(const wf_problem *problem) {
    double gap = 0;
    double width = 0;
    for (int32_t axis = 0; axis < 2; axis++) {
        double least = INFINITY;
        double most = -INFINITY;
        for (int32_t stop = 1; stop < problem->count; stop++) {
            least = fmin(least, wf_position(problem, stop)[axis]);
            most = fmax(most, wf_position(problem, stop)[axis]);
        }
        double first = wf_position(problem, 0)[axis];
        gap = fmax(gap, fmax(least - first, first - most));
        width = fmax(width, most - least);
    }
    return gap > 2 * width;
}

/* A data frame heads its unnamed columns 0 and 1, and writes every real number with decimals, even
 * 2.0. Such a column below a bare 0,1 shows that row to be headings. */
static wf_status drop_counted_headings(const wf_text *text, wf_csv *csv, const wf_table *table,
                                       wf_problem *problem) {
    enum { ENOUGH_TO_DOUBT = 3, ENOUGH_TO_KNOW = 6 };
    wf_csv_seek(csv, table->first_row);
    if (table->row_labels || !wf_cell_is(csv->cells[0], "0|") || !wf_cell_is(csv->cells[1], "1|"))
        return WF_OK;
    bool real[] = {true, true};
    while ((real[0] || real[1]) && wf_csv_next(csv))
        for (int32_t axis = 0; axis < 2; axis++)
            real[axis] &= wf_cell_has_decimals(csv->cells[axis]);
    int32_t others = problem->count - 1;
    int32_t witnesses = others * (real[0] + real[1]);
    if (witnesses >= ENOUGH_TO_KNOW) {
        problem->count = others;
        memmove(problem->coordinates, wf_position(problem, 1), (size_t)others * sizeof(double[2]));
        return WF_OK;
    }
    if (witnesses < ENOUGH_TO_DOUBT && (others < ENOUGH_TO_DOUBT || !first_stands_apart(problem)))
        return WF_OK;
    return wf_refuse(text, table->first_row,
                     "0 and 1 are unlike the points below, and may be a data frame's headings; put "
                     "the line 'x%cy' in their place or, if they are a point, above them",
                     table->separator);
}

wf_status wf_read_points(const wf_text *text, wf_csv *csv, const wf_table *table,
                         wf_problem *problem) {
    WF_TRY(wf_check_size(table->rows, false, text->error));
    problem->count = table->rows;
    problem->coordinates = calloc((size_t)table->rows, 2 * sizeof(double));
    if (!problem->coordinates)
        return wf_out_of_memory(text->error);
    csv->at = table->first_row;
    int32_t first = table->row_labels;
    wf_numbers numbers = wf_numbers_begin(text, csv, first, first + 1);
    for (int32_t stop = 0; stop < table->rows; stop++) {
        wf_csv_next(csv);
        for (int32_t axis = 0; axis < 2; axis++) {
            wf_cell cell = wf_csv_cell(csv, first + axis);
            if (!cell.length)
                return wf_refuse(text, csv->row, "stop %d has no %c; fill it in or delete the row",
                                 stop + 1, "xy"[axis]);
            WF_TRY(wf_read_number(&numbers, cell, axis, wf_position(problem, stop) + axis));
        }
    }
    WF_TRY(wf_numbers_end(&numbers));
    return drop_counted_headings(text, csv, table, problem);
}
