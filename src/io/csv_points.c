/* Points in a CSV that has no headings for them. */
#include "base/number.h"
#include "io/cell_numbers.h"
#include "io/csv_table.h"
#include "model/problem.h"

#include <math.h>
#include <stdlib.h>

static bool has_decimals(wf_cell cell) {
    for (uint32_t i = 0; i < cell.length; i++)
        if (strchr(".,eE", cell.text[i]))
            return true;
    return false;
}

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
            real[axis] &= has_decimals(csv->cells[axis]);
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

enum { MOST_GUESSED_COLUMNS = 12 };

/* The first of two numbers side by side, with decimals if any have them; -1 where the row has none,
 * or so many numbers that it may be a matrix's. */
static int32_t find_pair(const wf_csv *csv) {
    int32_t numbers = 0;
    int32_t pair = -1;
    bool settled = false;
    for (int32_t column = 0; column < csv->used; column++) {
        wf_cell cell = csv->cells[column];
        wf_cell next = wf_csv_cell(csv, column + 1);
        numbers += wf_cell_is_number(cell);
        if (!settled && wf_cell_is_number(cell) && wf_cell_is_number(next)) {
            pair = column;
            settled = has_decimals(cell) && has_decimals(next);
        }
    }
    bool narrow = csv->used > 2 && csv->used <= MOST_GUESSED_COLUMNS;
    return narrow && numbers <= (settled ? 4 : 3) ? pair : -1;
}

typedef struct {
    char text[MOST_GUESSED_COLUMNS * sizeof "column12,"];
} heading_line;

static heading_line guess_headings(const wf_csv *csv, int32_t pair, const char *first_axis,
                                   const char *second_axis) {
    heading_line line;
    size_t length = 0;
    bool named = false;
    for (int32_t column = 0; column < csv->used; column++) {
        bool is_name = !named && !wf_cell_is_number(csv->cells[column]);
        const char *word = column == pair       ? first_axis
                           : column == pair + 1 ? second_axis
                           : is_name            ? "name"
                           : column == 0        ? "id"
                                                : NULL;
        named |= is_name;
        length +=
            (size_t)snprintf(line.text + length, sizeof line.text - length, "%s%s%c",
                             word ? word : "column", word ? "" : wf_format_integer(column + 1).text,
                             column + 1 < csv->used ? csv->separator : '\0');
    }
    return line;
}

wf_status wf_ask_for_headings(const wf_text *text, char separator) {
    const char *begin = wf_csv_dialects(text).begin;
    wf_csv csv = {.separator = separator};
    int32_t rows = 0;
    while (wf_csv_next_sample(&csv, begin, &rows) && csv.used < 3)
        continue;
    int32_t pair = find_pair(&csv);
    wf_status status = WF_OK;
    if (pair >= 0 && csv.cells[0].length)
        status = wf_refuse(text, csv.row,
                           "these stops have no headings; above them add the line '%s' for "
                           "degrees (in the order of the columns), or '%s' for a plane",
                           guess_headings(&csv, pair, "lat", "lon").text,
                           guess_headings(&csv, pair, "x", "y").text);
    return wf_csv_close(&csv, text, status);
}
