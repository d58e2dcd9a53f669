/* Finding a matrix of any shape below its titles. */
#include "base/number.h"
#include "base/sort.h"
#include "io/cost_files.h"
#include "io/csv_table.h"

enum { MOST_TITLE_ROWS = 99, SAMPLE_ROWS = 24 };

typedef struct {
    const wf_text *text;
    wf_csv csv;
    const char *begin;
    const char *numbers; /* the first row that is mostly numbers, or should be */
    const char *above;   /* the row before it, or NULL */
    bool above_is_apart;
    int32_t margin, used; /* the least and the most among the first rows from `numbers` on */
    int32_t cells;        /* of that row */
    const char *headings; /* a row of text over the columns, or NULL */
} finder;

/* A table whose pairs are all forbidden by empty cells has labels and no number at all. */
static bool find_bare_labels(finder *found) {
    wf_csv *csv = &found->csv;
    if (!wf_csv_seek(csv, found->begin) || csv->used < 2 || csv->used < csv->count)
        return false;
    found->above = csv->row;
    found->above_is_apart = false;
    found->used = csv->used;
    while (wf_csv_next(csv)) {
        if (csv->used != 1 || csv->count != found->used)
            return false;
        found->numbers = found->numbers ? found->numbers : csv->row;
    }
    return found->numbers != NULL;
}

static wf_status find_numbers(finder *found) {
    wf_csv *csv = &found->csv;
    csv->at = found->begin;
    for (int32_t row = 0; row <= MOST_TITLE_ROWS && !found->numbers && wf_csv_next(csv); row++) {
        found->above_is_apart = csv->after_blank;
        *(wf_is_mostly_numbers(csv) && !wf_is_remark(csv) ? &found->numbers : &found->above) =
            csv->row;
    }
    if (!found->numbers && !find_bare_labels(found))
        return wf_refuse(found->text, wf_skip_space(found->begin),
                         "found no costs; give a matrix of numbers, or a list under the headings "
                         "row,col,cost");
    return WF_OK;
}

/* Files for programming contests give the size on a line of its own. */
static void skip_size(finder *found) {
    wf_csv *csv = &found->csv;
    wf_csv_seek(csv, found->numbers);
    wf_cell size = csv->cells[0];
    if (csv->count != 1 || !wf_csv_next(csv) || csv->used < 2)
        return;
    const char *second = csv->row;
    int32_t rows = 1;
    while (wf_csv_next(csv))
        rows++;
    if (wf_cells_match(size, wf_cell_of(wf_format_integer(rows).text)))
        found->numbers = second;
}

static void measure(finder *found) {
    wf_csv *csv = &found->csv;
    wf_csv_seek(csv, found->numbers);
    found->cells = csv->count;
    found->margin = csv->used;
    for (int32_t row = 0; row < SAMPLE_ROWS && csv->used; row++, wf_csv_next(csv)) {
        found->margin = WF_MIN(found->margin, wf_leading_empty_cells(csv));
        found->used = WF_MAX(found->used, csv->used);
    }
}

/* Whether the row last read spans the table, which a title does not. */
static bool spans_table(finder *found) {
    wf_csv *csv = &found->csv;
    int32_t first = wf_leading_empty_cells(csv);
    if (csv->separator == ' ' && *csv->cells[first].text == '#') /* a comment */
        return false;
    if (csv->used - first > 1)
        return csv->used >= found->used - 1 && !wf_is_mostly_numbers(csv) &&
               csv->cells[first].text[csv->cells[first].length - 1] != ':';
    /* One heading does for one column of costs, with or without labels before it. */
    return csv->used == found->used && found->used - found->margin <= 2 &&
           (first > found->margin || (csv->row == found->above && !found->above_is_apart));
}

/* Rows between the headings and the first numbers have all their pairs forbidden, or a fault. */
static void find_headings(finder *found) {
    wf_csv *csv = &found->csv;
    int32_t used = 0;
    for (csv->at = found->begin; wf_csv_next(csv) && csv->row != found->numbers;)
        if (spans_table(found) && (csv->used > used || (csv->used == used && csv->after_blank))) {
            found->headings = csv->row;
            used = csv->used;
        }
    /* Headings that are numbers have only a title above them. */
    if (found->headings && wf_csv_seek(csv, found->headings) && used < found->used &&
        found->above_is_apart && csv->count != found->cells - 1)
        found->headings = NULL;
}

/* A row that was passed over as a title must not have been part of the table. */
static wf_status check_title(finder *found, wf_labelling labels) {
    wf_csv *csv = &found->csv;
    if (found->headings || !found->above || !wf_csv_seek(csv, found->above))
        return WF_OK;
    int32_t first = wf_leading_empty_cells(csv);
    wf_cell key = csv->cells[first];
    if (key.text[key.length - 1] == ':' || *key.text == '#' ||
        (labels != WF_LABELS_ROWS && labels != WF_LABELS_NONE))
        return WF_OK;
    bool is_row = csv->count == found->cells && first == found->margin &&
                  (!found->above_is_apart || wf_is_mostly_numbers(csv));
    if (labels == WF_LABELS_ROWS && is_row)
        return wf_refuse(found->text, csv->row,
                         "'%s' could be a title or a row's label; delete a title, or write inf "
                         "where the row's pairs are forbidden",
                         wf_cell_excerpt(key).text);
    if (csv->count == found->cells && csv->used - first > 1 && !found->above_is_apart)
        return wf_refuse(found->text, csv->row,
                         "this row has neither costs nor a label for each column; complete it or "
                         "delete it");
    return WF_OK;
}

/* A list under other headings would pass for a matrix of three columns. */
static wf_status refuse_list(finder *found) {
    wf_csv *csv = &found->csv;
    wf_csv_seek(csv, found->headings);
    if (csv->used - wf_leading_empty_cells(csv) == 3 &&
        wf_cell_is(csv->cells[csv->used - 1], "COST|WEIGHT|SCORE|VALUE|DISTANCE|DATA|"))
        return wf_refuse(found->text, csv->row,
                         "this looks like a list of pairs, which needs the headings row,col,cost; "
                         "for a matrix, give --labels columns or --labels both");
    return WF_OK;
}

/* R leaves out the corner, so that its headings are one cell short. */
static bool lacks_corner(finder *found) {
    wf_csv *csv = &found->csv;
    wf_csv_seek(csv, found->headings);
    bool short_row = csv->used == csv->count && csv->count == found->cells - 1 &&
                     found->used == found->cells && csv->cells[0].length;
    wf_csv_seek(csv, found->numbers);
    return short_row && (wf_is_text(csv->cells[0]) || csv->cells[0].quoted);
}

static wf_status find_layout(finder *found, wf_labelling labels, wf_matrix_layout *layout) {
    wf_csv *csv = &found->csv;
    WF_TRY(find_numbers(found));
    skip_size(found);
    measure(found);
    if (labels != WF_LABELS_NONE && labels != WF_LABELS_ROWS)
        find_headings(found);
    wf_table_corner corner = {found->numbers, found->margin, found->headings != NULL};
    bool cornerless = corner.headed && labels != WF_LABELS_COLUMNS && lacks_corner(found);
    if (corner.headed && wf_csv_seek(csv, found->headings))
        corner =
            (wf_table_corner){csv->row, WF_MIN(corner.margin, wf_leading_empty_cells(csv)), true};
    if (labels == WF_LABELS_AUTO && corner.headed)
        WF_TRY(refuse_list(found));
    if (cornerless)
        labels = WF_LABELS_BOTH;
    wf_doubt doubt = {""};
    if (labels == WF_LABELS_AUTO)
        WF_TRY(wf_judge_labels(found->text, csv, corner, &labels, &doubt));
    WF_TRY(check_title(found, labels));
    *layout = (wf_matrix_layout){.separator = csv->separator,
                                 .first_row = corner.row,
                                 .margin = labels == WF_LABELS_NONE ? 0 : corner.margin,
                                 .row_labels = labels == WF_LABELS_ROWS || labels == WF_LABELS_BOTH,
                                 .doubt = doubt};
    if (labels == WF_LABELS_COLUMNS || labels == WF_LABELS_BOTH) {
        wf_csv_seek(csv, corner.row);
        layout->label_row = corner.row;
        layout->first_label = corner.margin + (layout->row_labels && !cornerless);
        layout->first_row = csv->at;
    } else if (!found->above && found->cells > 1) {
        /* Rows of empty cells at the very top are no title, so the reader must see them. */
        wf_csv_seek(csv, found->begin);
        layout->first_row = csv->row == corner.row ? found->begin : corner.row;
    }
    return WF_OK;
}

wf_status wf_find_layout(const wf_text *text, wf_labelling labels, wf_matrix_layout *layout) {
    finder found = {.text = text, .begin = wf_csv_dialects(text).begin};
    WF_TRY(wf_choose_separator(text, &found.csv.separator));
    return wf_csv_close(&found.csv, text, find_layout(&found, labels, layout));
}
