/* Plans as CSV: the user's own rows in visiting order, with the plan's columns added. */
#include "io/cell_numbers.h"
#include "io/csv_stops.h"
#include "io/formats.h"
#include "io/matcher.h"

#include <errno.h>
#include <stdlib.h>

#define PREFIX "wayfare_" /* for an added column whose name the sheet already uses */

enum { ROUTE, POSITION, LEG, TOTAL, INPUT_ROW, ADDED_COLUMNS };
static const char *const ADDED[ADDED_COLUMNS] = {"route", "position", "leg_to_next",
                                                 "running_total", "input_row"};

typedef struct {
    wf_writer *out;
    const wf_problem *problem;
    char separator;
    int32_t kept;  /* columns of the sheet */
    int32_t added; /* all but INPUT_ROW, unless nothing else tells the stops apart */
    bool decimal_comma;
} sheet_writer;

/* Writes a cell and the separator after it. A leading apostrophe keeps a formula as text. */
static void put_cell(const sheet_writer *sheet, wf_cell cell) {
    wf_writer *out = sheet->out;
    char separator = sheet->separator;
    char first = (char)(cell.length ? *cell.text : ' ');
    bool formula = first == '=' || first == '@' ||
                   ((first == '-' || first == '+') && cell.length > 1 && !wf_cell_is_number(cell));
    /* A spreadsheet may split at a separator other than ours, which would bare a formula. */
    bool quoted = cell.quoted;
    for (uint32_t i = 0; i < cell.length && !quoted; i++) {
        char c = cell.text[i];
        quoted = c == separator || c == '"' || c == ';' || (unsigned char)c < ' ' ||
                 (c == ',' && !wf_is_digit(cell.text[i + 1]));
    }
    if (quoted)
        wf_put_char(out, '"');
    if (formula)
        wf_put_char(out, '\'');
    if (!quoted || cell.quoted)
        wf_put_bytes(out, cell.text, cell.length);
    else
        for (uint32_t i = 0; i < cell.length; i++)
            wf_put_bytes(out, cell.text[i] == '"' ? "\"\"" : &cell.text[i],
                         1 + (cell.text[i] == '"'));
    if (quoted)
        wf_put_char(out, '"');
    wf_put_char(out, separator);
}

static void put_figure(const sheet_writer *sheet, wf_digits digits, bool last) {
    char *point = sheet->decimal_comma ? strchr(digits.text, '.') : NULL;
    bool quoted = point && sheet->separator == ',';
    if (point)
        *point = ',';
    if (quoted)
        wf_put_char(sheet->out, '"');
    wf_put_digits(sheet->out, digits);
    if (quoted)
        wf_put_char(sheet->out, '"');
    wf_put_char(sheet->out, (char)(last ? '\n' : sheet->separator));
}

/* Reads with the input's separator, which is ours too unless it was blanks. */
static void put_own_row(sheet_writer *sheet, uint32_t offset) {
    const wf_sheet *source = &sheet->problem->sheet;
    const char *at = source->text + offset;
    for (int32_t column = 0; column < sheet->kept; column++) {
        wf_cell cell;
        at = wf_read_cell(at, source->separator, &cell);
        at += !wf_ends_line(*at);
        put_cell(sheet, cell);
    }
}

static bool is_added_heading(wf_cell cell, int32_t added) {
    uint32_t prefix =
        cell.length && strncmp(cell.text, PREFIX, strlen(PREFIX)) == 0 ? strlen(PREFIX) : 0;
    return wf_cells_match((wf_cell){cell.text + prefix, cell.length - prefix, false},
                          wf_cell_of(ADDED[added]));
}

/* A sheet that is itself a plan gets new columns in place of its old ones. */
static int32_t columns_to_keep(const wf_csv *headings) {
    for (int32_t added = ADDED_COLUMNS; added >= INPUT_ROW; added--) {
        int32_t first = headings->used - added;
        int32_t same = 0;
        while (same < added && is_added_heading(wf_csv_cell(headings, first + same), same))
            same++;
        if (same == added)
            return first;
    }
    return headings->count;
}

static void put_headings(sheet_writer *sheet) {
    const wf_problem *problem = sheet->problem;
    const wf_sheet *source = &problem->sheet;
    wf_csv headings = {.separator = source->separator};
    if (source->text) {
        if (!wf_csv_seek(&headings, source->text + source->header))
            sheet->out->failure = ENOMEM;
        sheet->kept = columns_to_keep(&headings);
        wf_put(sheet->out, source->byte_order_mark ? "\xef\xbb\xbf" : "");
        put_own_row(sheet, source->header);
    } else {
        wf_put(sheet->out, problem->ids_repeat ? "name," : "id,");
        if (problem->coordinates)
            wf_put(sheet->out, problem->latlon            ? "lat,lon,"
                               : problem->dimensions == 3 ? "x,y,z,"
                                                          : "x,y,");
    }
    for (int32_t added = 0; added < sheet->added; added++) {
        bool taken = false;
        for (int32_t column = 0; column < sheet->kept; column++)
            taken |= wf_cells_match(wf_csv_cell(&headings, column), wf_cell_of(ADDED[added]));
        wf_print(sheet->out, "%s%s%c", taken ? PREFIX : "", ADDED[added],
                 added + 1 < sheet->added ? sheet->separator : '\n');
    }
    free(headings.cells);
}

static void put_stop(sheet_writer *sheet, int32_t stop) {
    const wf_problem *problem = sheet->problem;
    if (problem->sheet.text) {
        put_own_row(sheet, problem->sheet.rows[stop]);
        return;
    }
    wf_id_buffer buffer;
    put_cell(sheet, wf_cell_of(wf_problem_id(problem, stop, &buffer)));
    for (int32_t axis = 0; problem->coordinates && axis < problem->dimensions; axis++)
        put_figure(sheet, wf_format_number(wf_position(problem, stop)[axis], WF_EXACT), false);
}

void wf_write_csv(wf_writer *out, const void *subject) {
    enum { SPREADSHEET_DIGITS = 15 };
    const wf_result *result = subject;
    const wf_problem *problem = result->problem;
    const wf_sheet *source = &problem->sheet;
    bool numbered =
        problem->matrix && (problem->ids_repeat || (source->text && !wf_has_labels(problem)));
    sheet_writer sheet = {
        .out = out,
        .problem = problem,
        .separator = (char)(source->text && source->separator != ' ' ? source->separator : ','),
        .added = numbered ? ADDED_COLUMNS : INPUT_ROW,
        .decimal_comma = source->decimal_comma};
    put_headings(&sheet);
    wf_sum sum = {0};
    for (int32_t position = 0; position < result->plan->stop_count; position++) {
        int32_t stop = wf_stop_at(result, position);
        double leg = wf_onward_cost(problem, result->plan, position);
        put_stop(&sheet, stop);
        put_figure(&sheet, (wf_digits){"1", 1}, false);
        put_figure(&sheet, wf_format_integer(position + 1), false);
        put_figure(&sheet, wf_format_number(leg, SPREADSHEET_DIGITS), false);
        put_figure(&sheet, wf_format_number(wf_sum_add(&sum, leg), SPREADSHEET_DIGITS), !numbered);
        if (numbered)
            put_figure(&sheet, wf_format_integer(stop + 1), true);
    }
}

static wf_status match_rows(wf_matcher *matcher, const wf_problem *rows, wf_csv *csv,
                            int32_t row_column) {
    for (int32_t stop = 0; stop < rows->count; stop++) {
        wf_mention mention = {.id = wf_stop_label(rows, stop),
                              .placed = rows->coordinates != NULL,
                              .at = matcher->text->bytes + rows->sheet.rows[stop]};
        if (mention.placed)
            memcpy(mention.position, wf_position(rows, stop), sizeof mention.position);
        if (row_column >= 0 && wf_csv_seek(csv, mention.at))
            mention.row = strtoll(wf_csv_cell(csv, row_column).text, NULL, 10);
        WF_TRY(wf_match_stop(matcher, &mention));
    }
    return WF_OK;
}

/* In a bare list of ids, ID may be Idaho and no heading at all. */
static wf_status is_heading(wf_matcher *matcher, const wf_headings *headings, bool *heading) {
    *heading = headings->row != NULL;
    if (!headings->row || headings->has_coordinates)
        return WF_OK;
    wf_csv csv = {.at = headings->row, .separator = headings->separator};
    int32_t id = headings->columns[WF_COLUMN_ID];
    bool known = false;
    wf_csv_next(&csv);
    wf_excerpt word =
        wf_cell_excerpt(wf_csv_cell(&csv, id < 0 ? headings->columns[WF_COLUMN_NAME] : id));
    wf_status status = wf_matcher_knows(matcher, word.text, &known);
    *heading = !known || columns_to_keep(&csv) < csv.used;
    return wf_csv_close(&csv, matcher->text, status);
}

wf_status wf_read_csv_plan(wf_matcher *matcher, bool *found) {
    wf_headings headings;
    WF_TRY(wf_find_headings(matcher->text, &headings));
    WF_TRY(is_heading(matcher, &headings, found));
    if (!*found)
        return WF_OK;
    wf_problem *rows = wf_problem_create();
    if (!rows)
        return wf_out_of_memory(matcher->text->error);
    wf_csv csv = {.separator = headings.separator};
    wf_status status = wf_read_stops(matcher->text, &headings, WF_SHEET_PLAN, rows);
    if (status == WF_OK)
        status = match_rows(matcher, rows, &csv, headings.columns[WF_COLUMN_INPUT_ROW]);
    wf_problem_free(rows);
    return wf_csv_close(&csv, matcher->text, status);
}
