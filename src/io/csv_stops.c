#include "io/csv_stops.h"

#include "base/grow.h"
#include "base/number.h"
#include "io/cell_numbers.h"
#include "io/csv_fleet.h"
#include "io/index.h"

#include <math.h>

#define TOTAL_WORDS "TOTAL|TOTALS|TOTAL:|GRAND TOTAL|SUM|SUMME|GESAMT|"
#define UNIT_WORDS                                                                                 \
    "DEG|DEGREES|DECIMAL DEGREES|°|°N|°E|M|METRES|METERS|KM|CM|MM|MI|FT|IN|UNIT|UNITS|"         \
    "KG|LB|PCS|MIN|MINUTES|HH:MM|"

typedef struct {
    const wf_text *text;
    wf_problem *problem;
    wf_sheet_use use;
    wf_csv csv;
    wf_numbers numbers;
    int32_t axes[2], id, name, position; /* columns, or -1 */
    bool has_depot;                      /* a row at position 1 has been read */
    size_t coordinates_room, rows_room;
} reader;

static const char *const AXIS_NAMES[2][2] = {{"x", "y"}, {"latitude", "longitude"}};

static wf_status check_headings(reader *in, const wf_headings *headings) {
    const wf_csv *csv = &in->csv;
    wf_column axis = headings->latlon ? WF_COLUMN_LATITUDE : WF_COLUMN_X;
    const wf_column needed[] = {WF_COLUMN_ID, axis, axis + 1};
    for (int32_t i = 0; i < (headings->has_coordinates ? 3 : 1); i++) {
        int32_t first = headings->columns[needed[i]];
        int32_t second = headings->rivals[needed[i]];
        if (second >= 0)
            return wf_refuse(in->text, csv->row,
                             "columns %d ('%s') and %d ('%s') could each be the %s; rename the one "
                             "that is not meant",
                             first + 1, wf_cell_excerpt(wf_csv_cell(csv, first)).text, second + 1,
                             wf_cell_excerpt(wf_csv_cell(csv, second)).text,
                             i ? AXIS_NAMES[headings->latlon][i - 1] : "id");
    }
    return WF_OK;
}

static bool is_unit(wf_cell cell) {
    bool bracketed = cell.length > 2 && (*cell.text == '(' || *cell.text == '[') &&
                     (cell.text[cell.length - 1] == ')' || cell.text[cell.length - 1] == ']');
    return wf_is_one_of(cell.text + bracketed, cell.length - 2 * bracketed, UNIT_WORDS);
}

static bool is_unit_row(const reader *in) {
    bool only_dashes = in->csv.used > 1;
    for (int32_t column = 0; column < in->csv.used; column++)
        only_dashes &= wf_cell_is(in->csv.cells[column], "|-|") || is_unit(in->csv.cells[column]);
    return only_dashes || (is_unit(wf_csv_cell(&in->csv, in->axes[0])) &&
                           is_unit(wf_csv_cell(&in->csv, in->axes[1])));
}

/* Without a name column, the first column of text tells people which stop is which. */
static void choose_caption(reader *in, const wf_headings *headings) {
    for (int32_t column = 0; column < in->csv.used && in->name < 0; column++) {
        wf_cell cell = in->csv.cells[column];
        bool taken = column == in->id || column == in->axes[0] || column == in->axes[1];
        for (int32_t kind = WF_COLUMN_DEMAND; kind <= WF_COLUMN_DUE; kind++)
            taken |= column == headings->columns[kind];
        bool wordy = cell.length && (wf_is_letter(cell.text[cell.length - 1]) ||
                                     wf_is_letter(*cell.text) || (*cell.text & 0x80));
        if (!taken && wordy && !wf_cell_is_numeric(cell)) {
            in->name = column;
            in->problem->captioned = true;
        }
    }
}

static wf_status read_axis(reader *in, int32_t axis, double *value) {
    wf_cell cell = wf_csv_cell(&in->csv, in->axes[axis]);
    return in->problem->latlon ? wf_read_degrees(&in->numbers, cell, axis ? "EW" : "NS", value)
                               : wf_read_number(&in->numbers, cell, axis, value);
}

static bool sums_column(reader *in, int32_t axis) {
    wf_cell cell = wf_csv_cell(&in->csv, in->axes[axis]);
    if (!wf_cell_is_number(cell))
        return true;
    wf_numbers numbers = in->numbers;
    double stated = 0;
    double sum = 0;
    for (int32_t stop = 0; stop < in->problem->count; stop++)
        sum += wf_position(in->problem, stop)[axis];
    return wf_read_number(&numbers, cell, axis, &stated) == WF_OK &&
           fabs(stated - sum) <= 0.01 + 1e-6 * fabs(sum);
}

/* A stop may be called Total, so the row must also be the last, and hold sums or nothing. */
static bool is_total_row(reader *in) {
    const char *rest = in->csv.at;
    while (*rest && (*rest == in->csv.separator || *rest == '"' || (unsigned char)*rest <= ' '))
        rest++;
    if (*rest || in->problem->count < 2 || in->axes[0] < 0)
        return false;
    bool named = false;
    for (int32_t column = 0; column < in->csv.used; column++)
        named |= wf_cell_is(in->csv.cells[column], TOTAL_WORDS);
    return named && sums_column(in, 0) && sums_column(in, 1);
}

static wf_status check_degrees(const reader *in, int32_t stop) {
    const double *position = wf_position(in->problem, stop);
    int32_t axis = fabs(position[0]) <= 90;
    if (axis == 1 && fabs(position[1]) <= 360)
        return WF_OK;
    bool swapped = fabs(position[0]) <= 180 && fabs(position[1]) <= 90;
    return wf_refuse(in->text, in->csv.row, "%s has the %s %s, which is beyond %d degrees; %s",
                     wf_name_stop(in->problem, stop).text, AXIS_NAMES[1][axis],
                     wf_cell_excerpt(wf_csv_cell(&in->csv, in->axes[axis])).text, axis ? 360 : 90,
                     swapped ? "latitude and longitude look swapped"
                             : "look for a lost decimal mark, or name the columns x and y");
}

static wf_status read_position(reader *in, int32_t stop) {
    wf_problem *problem = in->problem;
    if (!WF_RESERVE(problem->coordinates, in->coordinates_room, 2 * (stop + 1)))
        return wf_out_of_memory(in->text->error);
    for (int32_t axis = 0; axis < 2; axis++) {
        if (wf_csv_cell(&in->csv, in->axes[axis]).length) {
            WF_TRY(read_axis(in, axis, wf_position(problem, stop) + axis));
            continue;
        }
        if (in->use == WF_SHEET_PROBLEM)
            return wf_refuse(in->text, in->csv.row, "%s has no %s; fill it in or delete the row",
                             wf_name_stop(problem, stop).text, AXIS_NAMES[problem->latlon][axis]);
        free(problem->coordinates);
        problem->coordinates = NULL;
        in->axes[0] = in->axes[1] = -1;
        return WF_OK;
    }
    return problem->latlon ? check_degrees(in, stop) : WF_OK;
}

static wf_status read_stop(reader *in) {
    wf_problem *problem = in->problem;
    const wf_csv *csv = &in->csv;
    if (csv->used > problem->sheet.columns)
        return wf_refuse(in->text, csv->row,
                         "this row has %d cells but the heading row has %d; put quotes around "
                         "cells that hold a '%c', or give each column a heading",
                         csv->used, problem->sheet.columns, csv->separator);
    /* In a sheet that is itself a plan, every route begins with the same depot. */
    bool begins_route = wf_cell_is(wf_csv_cell(csv, in->position), "1|");
    if (begins_route && in->has_depot)
        return WF_OK;
    in->has_depot |= begins_route;
    int32_t stop = problem->count++;
    if (stop == WF_MAX_STOPS)
        return wf_check_size(problem->count, false, in->text->error);
    if (!WF_RESERVE(problem->sheet.rows, in->rows_room, problem->count) ||
        (in->id >= 0 && !wf_labels_add_cell(&problem->ids, wf_csv_cell(csv, in->id))) ||
        (in->name >= 0 && !wf_labels_add_cell(&problem->names, wf_csv_cell(csv, in->name))))
        return wf_out_of_memory(in->text->error);
    problem->sheet.rows[stop] = (uint32_t)(csv->row - in->text->bytes);
    return in->axes[0] >= 0 ? read_position(in, stop) : WF_OK;
}

static wf_status check_ids(const reader *in) {
    const wf_sheet *sheet = &in->problem->sheet;
    int32_t pair[2];
    WF_TRY(wf_find_repeated_id(in->problem, pair, in->text->error));
    if (pair[0] == WF_NO_STOP)
        return WF_OK;
    return wf_refuse(in->text, in->text->bytes + sheet->rows[pair[1]],
                     "the id '%s' is repeated from line %d; give each stop an id of its own",
                     wf_label_excerpt(wf_label(&in->problem->ids, pair[0])).text,
                     wf_line_number(in->text, in->text->bytes + sheet->rows[pair[0]]));
}

static wf_status read_rows(reader *in, const wf_headings *headings) {
    wf_csv *csv = &in->csv;
    wf_csv_seek(csv, headings->row);

    in->problem->sheet = (wf_sheet){.header = (uint32_t)(headings->row - in->text->bytes),
                                    .columns = csv->count,
                                    .separator = csv->separator,
                                    .byte_order_mark = in->text->byte_order_mark};
    WF_TRY(check_headings(in, headings));
    int32_t added = in->use == WF_SHEET_PLAN ? -1 : wf_first_added_column(csv);
    in->position = added < 0 ? -1 : added + WF_ADDED_POSITION;
    in->numbers = wf_numbers_begin(in->text, csv, in->axes[0], in->axes[1]);
    in->numbers.witnesses[0] = headings->columns[WF_COLUMN_DEMAND];
    in->numbers.witnesses[1] = headings->columns[WF_COLUMN_SERVICE];
    bool more = wf_csv_next(csv);
    if (is_unit_row(in))
        more = wf_csv_next(csv);
    if (!more)
        return wf_refuse(in->text, headings->row, "there are no stops below the headings");
    choose_caption(in, headings);
    for (; more && !is_total_row(in); more = wf_csv_next(csv))
        WF_TRY(read_stop(in));
    WF_TRY(wf_numbers_end(&in->numbers));
    char mark = in->numbers.mark;
    if (in->use != WF_SHEET_PLAN)
        WF_TRY(wf_read_fleet_columns(in->text, headings, &mark, in->problem));
    in->problem->sheet.decimal_comma = mark == ',' || (mark != '.' && csv->separator == ';');
    return in->use == WF_SHEET_PLAN ? WF_OK : check_ids(in);
}

wf_status wf_read_stops(const wf_text *text, const wf_headings *headings, wf_sheet_use use,
                        wf_problem *problem) {
    const int32_t *axes = headings->columns + (headings->latlon ? WF_COLUMN_LATITUDE : WF_COLUMN_X);
    bool placed = headings->has_coordinates;
    reader in = {.text = text,
                 .problem = problem,
                 .use = use,
                 .csv = {.separator = headings->separator},
                 .axes = {placed ? axes[0] : -1, placed ? axes[1] : -1},
                 .id = headings->columns[WF_COLUMN_ID],
                 .name = headings->columns[WF_COLUMN_NAME]};
    problem->latlon = headings->latlon;
    problem->metric = headings->latlon ? WF_METRIC_GREAT_CIRCLE : WF_METRIC_EUCLIDEAN;
    return wf_csv_close(&in.csv, text, read_rows(&in, headings));
}
