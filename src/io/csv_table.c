#include "io/csv_table.h"

#include "base/number.h"
#include "io/cell_numbers.h"
#include "model/problem.h"

#include <stdlib.h>

/* What a first pass learns about the rows from the first that holds mostly numbers. */
typedef struct {
    const char *above; /* the row of text before them, or NULL */
    bool above_is_apart;
    const char *first, *second;
    int32_t rows;
    int32_t columns; /* that are not empty throughout */
    bool *kept;      /* which they are */
} shape;

bool wf_is_mostly_numbers(const wf_csv *csv) {
    enum { ENOUGH = 16 };
    int32_t numbers = 0;
    int32_t filled = 0;
    for (int32_t column = 0; column < csv->used && filled < ENOUGH; column++) {
        filled += csv->cells[column].length > 0;
        numbers += wf_cell_is_numeric(csv->cells[column]);
    }
    return 2 * numbers >= filled;
}

/* Titles and labels hold spaces too, so spaces must win by far, and only with numbers. */
static int32_t score_row(const wf_csv *csv) {
    enum { SPACED_NUMBERS = 100, NUMBERS = 200 };
    if (csv->count < 2)
        return 0;
    if (csv->separator != ' ')
        return wf_is_mostly_numbers(csv) ? NUMBERS : 1;
    bool numeric = wf_cell_is_numeric(csv->cells[csv->used > 2]) &&
                   wf_cell_is_numeric(csv->cells[csv->used - 1]);
    return csv->used > 1 && numeric ? SPACED_NUMBERS : 0;
}

wf_status wf_choose_separator(const wf_text *text, char *separator) {
    wf_dialects dialects = wf_csv_dialects(text);
    wf_csv csv = {0};
    int32_t best = 0;
    *separator = ',';
    for (const char *tried = dialects.separators; *tried; tried++) {
        int32_t score = 0;
        csv.separator = *tried;
        for (int32_t rows = 0; wf_csv_next_sample(&csv, dialects.begin, &rows);)
            score += score_row(&csv);
        if (score > best) {
            best = score;
            *separator = *tried;
        }
    }
    return wf_csv_close(&csv, text, WF_OK);
}

int32_t wf_leading_empty_cells(const wf_csv *csv) {
    int32_t column = 0;
    while (column < csv->used && !csv->cells[column].length)
        column++;
    return column;
}

bool wf_is_text(wf_cell cell) {
    return cell.length && !wf_cell_is_numeric(cell);
}

bool wf_is_remark(wf_csv *csv) {
    const char *row = csv->row;
    int32_t margin = wf_leading_empty_cells(csv);
    wf_cell key = wf_csv_cell(csv, margin);
    if (!wf_is_text(key) || (*key.text != '#' && csv->used > margin + 2))
        return false;
    if ((*key.text == '#' && csv->separator == ' ') || key.text[key.length - 1] == ':')
        return true;
    while (wf_csv_next(csv) && !csv->after_blank && csv->used <= margin + 2 &&
           wf_is_text(wf_csv_cell(csv, margin)))
        continue;
    bool apart = csv->after_blank && csv->used;
    wf_csv_seek(csv, row);
    return apart;
}

/* A stop with no way out has only its label in its row, which looks like a title. */
static bool echoes_label(wf_csv *csv, const char *above) {
    const char *row = csv->row;
    wf_cell label = csv->cells[csv->used - 1];
    bool echoes = false;
    if (!above || wf_leading_empty_cells(csv) != csv->used - 1)
        return false;
    wf_csv_seek(csv, above);
    for (int32_t column = 1; column < csv->used; column++)
        echoes |= wf_cells_match(csv->cells[column], label);
    wf_csv_seek(csv, row);
    return echoes;
}

static void keep_filled_columns(const wf_csv *csv, int32_t first, shape *found) {
    for (int32_t column = first; column < csv->used; column++)
        if (csv->cells[column].length && !found->kept[column]) {
            found->kept[column] = true;
            found->columns++;
        }
}

/* Files for programming contests give the number of rows on a line of its own. */
static void skip_row_count(wf_csv *csv, shape *found) {
    if (found->rows < 3 || !wf_csv_seek(csv, found->first) || csv->count != 1 ||
        !wf_cells_match(csv->cells[0], wf_cell_of(wf_format_integer(found->rows - 1).text)))
        return;
    found->rows--;
    found->first = found->second;
    wf_csv_seek(csv, found->first);
    found->second = csv->at;
}

static void measure(wf_csv *csv, shape *found) {
    enum { MOST_TITLE_ROWS = 100 };
    for (int32_t titles = 0; wf_csv_next(csv); titles++) {
        found->above_is_apart = csv->after_blank;
        if (titles == MOST_TITLE_ROWS)
            return;
        if (wf_is_mostly_numbers(csv) ? !wf_is_remark(csv) : echoes_label(csv, found->above))
            break;
        found->above = csv->row;
    }
    for (bool more = csv->used; more && found->rows <= WF_MAX_STOPS; more = wf_csv_next(csv)) {
        if (found->rows < 2)
            *(found->rows ? &found->second : &found->first) = csv->row;
        found->rows++;
        keep_filled_columns(csv, 0, found);
    }
    skip_row_count(csv, found);
    /* A column of closed legs has only its label to show for itself. */
    if (found->rows && found->above && wf_csv_seek(csv, found->above) && csv->used > found->rows) {
        int32_t first = 0;
        while (!found->kept[first])
            first++;
        keep_filled_columns(csv, first, found);
    }
    csv->kept = found->kept;
}

/* How many cells the row above has over the table's columns. */
static int32_t width_above(wf_csv *csv, const shape *found) {
    bool filled = found->above && wf_csv_seek(csv, found->above) && csv->row == found->above;
    return filled ? csv->used : 0;
}

static bool row_counts_up(const wf_csv *csv, int32_t first) {
    int32_t from = wf_cell_is(wf_csv_cell(csv, first), "1|");
    for (int32_t column = first; column < csv->used; column++) {
        wf_digits number = wf_format_integer(from + column - first);
        if (!wf_cells_match(csv->cells[column], wf_cell_of(number.text)))
            return false;
    }
    return true;
}

static wf_table whole_table(const wf_csv *csv, const shape *found) {
    return (wf_table){.separator = csv->separator,
                      .kept = found->kept,
                      .first_row = found->first,
                      .rows = found->rows};
}

static bool fit_matrix(wf_csv *csv, const shape *found, wf_table *table) {
    int32_t rows = found->rows;
    int32_t labels = width_above(csv, found);
    bool has_corner = labels == rows + 1;
    bool lacks_corner = labels == rows && wf_csv_cell(csv, 0).length;
    wf_csv_seek(csv, found->first);
    wf_cell corner = wf_csv_cell(csv, 0);
    if (labels > 1 && (has_corner || lacks_corner)) {
        table->label_row = found->above;
        table->first_label = has_corner;
        table->row_labels = has_corner || found->columns > rows || wf_is_text(corner);
        return true;
    }
    bool labeled = rows > 1 && !wf_cell_is_numeric(corner) && csv->used == rows &&
                   found->columns == rows &&
                   (labels < 2 || found->above_is_apart || labels != found->columns);
    if (labeled || (rows > 3 && csv->used == rows - 1 && row_counts_up(csv, 0))) {
        table->label_row = found->first;
        table->first_label = table->row_labels = labeled;
        table->first_row = found->second;
        table->rows--;
        return true;
    }
    table->row_labels = wf_is_text(corner);
    /* Text right above a table as wide as itself is its headings, which are not to be ignored. */
    return found->columns == rows + table->row_labels &&
           (labels != found->columns || labels < 2 || found->above_is_apart);
}

static bool fit_points(wf_csv *csv, const shape *found, wf_table *table) {
    bool headed = width_above(csv, found) >= 2 && !found->above_is_apart && csv->separator != ' ';
    wf_csv_seek(csv, found->first);
    /* A data frame without names: the heading row ",0,1", and an index before each point. */
    if (found->columns == 3 && found->rows > 3 && csv->used == 3 && !csv->cells[0].length &&
        row_counts_up(csv, 1)) {
        table->first_row = found->second;
        table->rows--;
        table->row_labels = true;
        return true;
    }
    return found->columns == 2 && !headed &&
           (found->rows > 2 || wf_cell_is_numeric(wf_csv_cell(csv, 0)));
}

/* Takes back the labels that an empty corner suggested, where they are the first stop's costs. */
static wf_status settle_corner(const wf_text *text, wf_csv *csv, const shape *found,
                               int32_t sheet_stops, wf_table *table) {
    if (table->label_row != found->first || !wf_csv_seek(csv, found->first) || csv->cells[0].length)
        return WF_OK;
    wf_border border = WF_BORDER_LABELS;
    WF_TRY(wf_judge_border(text, table, &border));
    if (border == WF_BORDER_UNCLEAR && !sheet_stops)
        return wf_refuse(text, found->first,
                         "the first row and column could be labels or costs; in the empty corner "
                         "put a word such as id if they are labels, or 0 if they are costs");
    if (border == WF_BORDER_COSTS || (border == WF_BORDER_UNCLEAR && sheet_stops == found->rows))
        *table = whole_table(csv, found);
    return WF_OK;
}

/* Three rows of id,x,y are square, but a matrix has the same all along its diagonal. */
static bool is_three_stops(wf_csv *csv, const shape *found) {
    wf_cell diagonal[3];
    bool listed = true;
    if (found->rows != 3 || found->columns != 3 || width_above(csv, found) > 1)
        return false;
    wf_csv_seek(csv, found->first);
    int32_t from = wf_cell_is(csv->cells[0], "1|");
    for (int32_t row = 0; row < 3; row++, wf_csv_next(csv)) {
        wf_cell key = wf_csv_cell(csv, 0);
        listed &=
            wf_is_text(key) || wf_cells_match(key, wf_cell_of(wf_format_integer(from + row).text));
        diagonal[row] = wf_csv_cell(csv, row);
    }
    return listed && !wf_cells_match(diagonal[1], diagonal[2]);
}

#define MATRIX_ADVICE "a matrix needs a row and a column for each stop"

static wf_status refuse_shape(const wf_text *text, wf_csv *csv, const shape *found,
                              bool matrix_only) {
    const char *advice = matrix_only ? MATRIX_ADVICE : WF_SHEET_ADVICE "; " MATRIX_ADVICE;
    const char *row = found->rows ? found->above : wf_skip_space(text->begin);
    if (!found->rows && matrix_only)
        return wf_refuse(text, row, "found no costs; %s", advice);
    /* Among two columns of points, a longer row is only a slip. */
    bool two_columns = found->rows && wf_csv_seek(csv, found->first) && csv->used == 2 &&
                       wf_cell_is_number(csv->cells[1]);
    if (!matrix_only && !two_columns)
        WF_TRY(wf_advise(text, csv->separator));
    if (!found->rows || (!matrix_only && width_above(csv, found) > 1 && csv->cells[0].length))
        return wf_refuse(text, row,
                         "found no coordinate columns in '%s'; %s. Wayfare does not look up "
                         "addresses: supply coordinates, or the costs between stops with --matrix",
                         wf_excerpt_of(row, (size_t)(wf_line_end(row) - row)).text, advice);
    int32_t width = wf_csv_seek(csv, found->first) ? csv->used : 0;
    while (wf_csv_next(csv))
        if (csv->used > width && (width == 2 || width == found->rows))
            return wf_refuse(text, csv->row, "this row has %d cells, but the first has %d; %s",
                             csv->used, width, advice);
    return wf_refuse(text, found->first, "the table from here has %d rows and %d columns; %s",
                     found->rows, found->columns, advice);
}

static wf_status read_table(const wf_text *text, wf_csv *csv, shape *found, int32_t sheet_stops,
                            wf_problem *problem) {
    bool matrix_only = sheet_stops > 0;
    measure(csv, found);
    wf_table table = whole_table(csv, found);
    if (found->rows && !matrix_only && fit_points(csv, found, &table))
        return wf_read_points(text, csv, &table, problem);
    if (!matrix_only && is_three_stops(csv, found))
        WF_TRY(wf_advise(text, csv->separator));
    if (found->rows && fit_matrix(csv, found, &table)) {
        WF_TRY(settle_corner(text, csv, found, sheet_stops, &table));
        if (matrix_only || table.rows != 2 || (table.label_row && table.row_labels))
            return wf_read_matrix(text, &table, problem);
    }
    return refuse_shape(text, csv, found, matrix_only);
}

wf_status wf_read_table(const wf_text *text, int32_t sheet_stops, wf_problem *problem) {
    wf_csv csv = {.at = wf_csv_dialects(text).begin};
    WF_TRY(wf_choose_separator(text, &csv.separator));
    shape found = {.kept = calloc(WF_MAX_COLUMNS, sizeof(bool))};
    if (!found.kept)
        return wf_out_of_memory(text->error);
    wf_status status = read_table(text, &csv, &found, sheet_stops, problem);
    free(found.kept);
    return wf_csv_close(&csv, text, status);
}
