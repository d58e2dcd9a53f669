/* The cells and labels of an assignment's matrix, in one pass over its text. */
#include "base/grow.h"
#include "base/number.h"
#include "base/sort.h"
#include "io/cost_files.h"
#include "io/csv_table.h"
#include "model/label_index.h"

#include <math.h>

#define WRITE_INF "delete it, or write inf in its cells if all its pairs are forbidden"

typedef struct {
    const wf_text *text;
    wf_matrix_layout layout;
    wf_csv csv;
    wf_numbers numbers;
    wf_costs *costs; /* gathers the labels and the cells */
    size_t room;
    int32_t rows;
    int32_t width;   /* the cells of costs in a row of the text, */
    bool *spacers;   /* among which these have no label */
    int32_t columns; /* and these many are kept */
    int32_t used;    /* the columns up to the last with a cell that is not empty */
    bool first_used;
    const char *empty_row; /* a row of empty cells since the last with costs, or NULL */
    const char **lines;    /* of each labelled row */
    size_t lines_room;
} reader;

/* NumPy writes headings as a comment. */
static wf_cell without_comment_mark(wf_cell cell) {
    bool marked = !cell.quoted && cell.length > 2 && cell.text[0] == '#' && cell.text[1] == ' ';
    return marked ? (wf_cell){cell.text + 2, cell.length - 2, false} : cell;
}

static wf_status read_headings(reader *in) {
    const wf_matrix_layout *layout = &in->layout;
    wf_csv *csv = &in->csv;
    wf_csv_seek(csv, layout->label_row ? layout->label_row : layout->first_row);
    int32_t cells = layout->label_row || layout->separator == ' ' ? csv->used : csv->count;
    in->width =
        cells - (layout->label_row ? layout->first_label : layout->margin + layout->row_labels);
    if (in->width < 1)
        return wf_refuse(in->text, csv->row, "there are no costs beside the labels");
    in->spacers = calloc((size_t)in->width, sizeof *in->spacers);
    if (!in->spacers)
        return wf_out_of_memory(in->text->error);
    for (int32_t i = 0; i < in->width; i++) {
        wf_cell label = wf_csv_cell(csv, layout->first_label + i);
        if (i == 0 && !layout->row_labels)
            label = without_comment_mark(label);
        in->spacers[i] = layout->label_row && !label.length;
        in->columns += !in->spacers[i];
        if (layout->label_row && label.length &&
            !wf_labels_add_cell(&in->costs->labels[WF_COLUMNS], label))
            return wf_out_of_memory(in->text->error);
    }
    return WF_OK;
}

static wf_status refuse_ragged(reader *in, const char *row) {
    wf_csv_seek(&in->csv, row);
    int32_t before = in->layout.margin + in->layout.row_labels;
    int32_t cells = (in->layout.separator == ' ' ? in->csv.used : in->csv.count) - before;
    return wf_refuse(
        in->text, row,
        "%s has %d cell%s of costs, but %s %d; a matrix needs a cell for each pair, "
        "which is left empty to forbid it",
        wf_name_side(in->costs, WF_ROWS, in->rows).text, WF_MAX(cells, 0), cells == 1 ? "" : "s",
        in->layout.label_row ? "the headings call for" : "the first row has", in->width);
}

static const char *advice_for(const reader *in, wf_cell cell, int32_t column) {
    if (column > 0 || !wf_is_text(cell))
        return "";
    return in->layout.row_labels ? "; a list of pairs needs the headings row,col,cost"
                                 : "; if the rows have labels, say so with --labels";
}

/* Reads the cell at `*at`, and moves to its end. */
static wf_status read_any_cell(reader *in, const char **at, int32_t place, int32_t column,
                               double *cost) {
    wf_cell cell;
    *at = wf_read_cell(*at, in->layout.separator, &cell);
    if (in->spacers[place] && cell.length)
        return wf_refuse(in->text, cell.text,
                         "'%s' is in a column that has no label; give it one, or delete it",
                         wf_cell_excerpt(cell).text);
    WF_TRY(wf_read_cost(&in->numbers, cell, cost));
    if (isnan(*cost))
        return wf_refuse_cell(in->text, in->costs, (wf_pair){in->rows, column, 0}, cell,
                              advice_for(in, cell, column));
    if (cell.length) {
        in->used = WF_MAX(in->used, column + 1);
        in->first_used |= column == 0;
    }
    return WF_OK;
}

/* Nearly all cells are plain numbers, which are read here without a first look for their end. */
static int32_t read_plain_cells(const reader *in, const char **at, int32_t count, double *costs) {
    const wf_numbers *numbers = &in->numbers;
    char separator = in->layout.separator;
    if (in->columns != in->width || !numbers->bare[0].length)
        return 0;
    char mark = (char)(numbers->mark == separator ? WF_UNKNOWN_MARK : numbers->mark);
    return wf_parse_numbers(at, in->text->end, mark, separator, costs, count);
}

/* Leaves `*at` at the end of the row's last cell of costs. */
static wf_status read_costs(reader *in, const char *row, const char **at, double *costs) {
    for (int32_t place = 0, column = 0;; ++*at) {
        int32_t plain = read_plain_cells(in, at, in->width - 1 - place, costs + column);
        in->first_used |= plain > 0 && column == 0;
        place += plain;
        column += plain;
        in->used = WF_MAX(in->used, plain ? column : 0);
        if (in->layout.separator == ' ' && wf_ends_line(*wf_skip_blanks(*at)))
            return refuse_ragged(in, row);
        WF_TRY(read_any_cell(in, at, place, column, &costs[column]));
        column += !in->spacers[place];
        if (++place == in->width)
            return WF_OK;
        if (wf_ends_line(**at))
            return refuse_ragged(in, row);
    }
}

static wf_status read_label(reader *in, const char *row, const char **at) {
    for (int32_t i = 0; i < in->layout.margin + in->layout.row_labels; i++, ++*at) {
        wf_cell cell;
        bool label = i == in->layout.margin;
        *at = wf_read_cell(*at, in->layout.separator, &cell);
        if (label && !cell.length)
            return wf_refuse(in->text, row,
                             "this row has no label; give it one or, if the rows have none, say "
                             "so with --labels");
        if (!label && cell.length)
            return wf_refuse(in->text, row, "'%s' is to the left of the table; delete it",
                             wf_cell_excerpt(cell).text);
        if (label && (!WF_RESERVE(in->lines, in->lines_room, in->rows + 1) ||
                      !wf_labels_add_cell(&in->costs->labels[WF_ROWS], cell)))
            return wf_out_of_memory(in->text->error);
        if (label)
            in->lines[in->rows] = row;
        if (wf_ends_line(**at))
            return refuse_ragged(in, row);
    }
    return WF_OK;
}

/* Returns the end of a row whose cells from `at` on are all empty, else NULL. */
static const char *skip_empty_cells(const char *at, char separator, int32_t *count) {
    for (*count = 1;; at++, ++*count) {
        wf_cell cell;
        at = wf_read_cell(at, separator, &cell);
        if (cell.length || wf_ends_line(*at))
            return cell.length ? NULL : at;
    }
}

/* Without labels, a row of empty cells may be blank, or have all its pairs forbidden. */
static wf_status refuse_empty_row(const reader *in) {
    return wf_refuse(in->text, in->empty_row, "this row is empty; " WRITE_INF);
}

static wf_status read_row(reader *in, const char **at) {
    const char *row = *at;
    char separator = in->layout.separator;
    int32_t count = 0;
    const char *end = skip_empty_cells(row, separator, &count);
    if (end) {
        if (!in->layout.row_labels && !in->empty_row && count >= in->layout.margin + in->width)
            in->empty_row = row;
        *at = end;
        return WF_OK;
    }
    if (in->empty_row)
        return refuse_empty_row(in);
    WF_TRY(wf_check_sides(in->rows + 1, in->columns, in->text->error));
    size_t filled = (size_t)in->rows * (size_t)in->columns;
    if (!WF_RESERVE(in->costs->owned, in->room, filled + (size_t)in->columns))
        return wf_out_of_memory(in->text->error);
    WF_TRY(read_label(in, row, at));
    WF_TRY(read_costs(in, row, at, in->costs->owned + filled));
    bool may_trail = in->layout.label_row || separator == ' ';
    if (!wf_ends_line(**at) && !(may_trail && (*at = skip_empty_cells(*at + 1, separator, &count))))
        return refuse_ragged(in, row);
    in->rows++;
    return WF_OK;
}

/* Empty rows and columns at the end go, where they could only have been left unmatched. */
static wf_status trim_empty_edges(reader *in) {
    const wf_matrix_layout *layout = &in->layout;
    int32_t used = layout->label_row ? in->columns : in->used;
    if (!in->rows || !used)
        return wf_refuse(in->text, layout->label_row ? layout->label_row : layout->first_row,
                         "there are no costs below the headings");
    if (in->empty_row && (in->rows < used || used < in->columns))
        return refuse_empty_row(in);
    if (!layout->label_row && !layout->row_labels && !in->first_used)
        return wf_refuse(in->text, layout->first_row, "the first column is empty; " WRITE_INF);
    if (used < in->columns && used < in->rows)
        return wf_refuse(in->text, layout->first_row, "the last column is empty; " WRITE_INF);
    double *cells = in->costs->owned;
    for (size_t row = 1; used < in->columns && row < (size_t)in->rows; row++)
        memmove(cells + row * (size_t)used, cells + row * (size_t)in->columns,
                (size_t)used * sizeof *cells);
    in->columns = used;
    return WF_OK;
}

static wf_status check_labels(const reader *in, wf_side side, bool guessed) {
    const wf_labels *labels = &in->costs->labels[side];
    int32_t places[2];
    if (!labels->count)
        return WF_OK;
    if (!wf_find_repeated_label(labels, places))
        return wf_out_of_memory(in->text->error);
    bool repeated = places[0] != WF_NO_LABEL;
    int32_t place = repeated ? places[1] : labels->count - 1;
    const char *line = side == WF_ROWS ? in->lines[place] : in->layout.label_row;
    wf_cell label = wf_cell_of(wf_label(labels, place));
    if (repeated)
        return wf_refuse(in->text, line, "%ss %d and %d are both labelled '%s'; rename one",
                         wf_side_word(side), places[0] + 1, places[1] + 1,
                         wf_cell_excerpt(label).text);
    if (guessed && wf_cell_is(label, "TOTAL|TOTALS|TOTAL:|GRAND TOTAL|SUM|"))
        return wf_refuse(in->text, line,
                         "the last %s, '%s', seems to hold totals; delete it, or keep it by giving "
                         "--labels",
                         wf_side_word(side), wf_cell_excerpt(label).text);
    return WF_OK;
}

static wf_status read_matrix(reader *in, wf_labelling labels) {
    WF_TRY(wf_find_layout(in->text, labels, &in->layout));
    const wf_matrix_layout *layout = &in->layout;
    in->csv.separator = layout->separator;
    WF_TRY(read_headings(in));
    in->csv.at = layout->first_row;
    in->numbers = wf_costs_begin(in->text, &in->csv, layout->margin + layout->row_labels, -1);
    for (const char *at = layout->first_row; *at; at = wf_next_line(at))
        WF_TRY(read_row(in, &at));
    WF_TRY(wf_numbers_end(&in->numbers));
    WF_TRY(trim_empty_edges(in));
    WF_TRY(check_labels(in, WF_ROWS, labels == WF_LABELS_AUTO));
    WF_TRY(check_labels(in, WF_COLUMNS, labels == WF_LABELS_AUTO));
    in->costs->array =
        (wf_array){in->costs->owned, WF_FLOAT64, in->rows, in->columns, in->columns, 1};
    in->costs->separator = layout->separator;
    in->costs->doubt = *layout->doubt.text ? strdup(layout->doubt.text) : NULL;
    return *layout->doubt.text && !in->costs->doubt ? wf_out_of_memory(in->text->error) : WF_OK;
}

wf_status wf_read_cost_matrix(const wf_text *text, wf_labelling labels, wf_costs **out,
                              char *mark) {
    reader in = {.text = text};
    WF_TRY(wf_costs_from_matrix(NULL, 0, 0, out, text->error));
    in.costs = *out;
    wf_status status = read_matrix(&in, labels);
    *mark = in.numbers.mark;
    free(in.spacers);
    free((void *)in.lines);
    return wf_csv_close(&in.csv, text, status);
}
