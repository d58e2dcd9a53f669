/* A sparse problem as a list under the headings row,col,cost. */
#include "base/grow.h"
#include "base/sort.h"
#include "io/cost_files.h"
#include "model/label_index.h"

#include <math.h>

static int32_t find_heading(const wf_csv *csv, const char *choices) {
    for (int32_t column = 0; column < csv->used; column++)
        if (wf_cell_is(csv->cells[column], choices))
            return column;
    return -1;
}

wf_status wf_find_pair_headings(const wf_text *text, wf_pair_headings *headings) {
    wf_dialects dialects = wf_csv_dialects(text);
    wf_csv csv = {0};
    *headings = (wf_pair_headings){0};
    for (const char *separator = dialects.separators; *separator && !headings->row; separator++) {
        csv.separator = *separator;
        for (int32_t rows = 0; !headings->row && wf_csv_next_sample(&csv, dialects.begin, &rows);) {
            if (*csv.row == '#') /* as NumPy writes headings */
                wf_csv_seek(&csv, csv.row + 1);
            int32_t row = find_heading(&csv, "ROW|");
            int32_t column = row < 0 ? -1 : find_heading(&csv, "COL|COLUMN|");
            if (column >= 0)
                *headings = (wf_pair_headings){
                    csv.row, *separator, {row, column}, find_heading(&csv, "COST|")};
        }
    }
    return wf_csv_close(&csv, text, WF_OK);
}

typedef struct {
    const wf_text *text;
    const wf_pair_headings *headings;
    wf_csv csv;
    int32_t width; /* of the headings */
    wf_numbers numbers;
    wf_costs named; /* holds only the labels */
    wf_label_index indexes[2];
    wf_pair *pairs;
    size_t count, room;
    wf_cell last_row; /* the id of the pair before */
} reader;

/* Rows and columns are numbered as they first appear. */
static wf_status read_id(reader *in, wf_side side, int32_t *index) {
    wf_cell cell = wf_csv_cell(&in->csv, in->headings->sides[side]);
    wf_labels *labels = &in->named.labels[side];
    if (!cell.length)
        return wf_refuse(in->text, in->csv.row,
                         "this pair has no %s; fill it in or delete the line", wf_side_word(side));
    if (!wf_labels_add_cell(labels, cell))
        return wf_out_of_memory(in->text->error);
    int32_t last = labels->count - 1;
    *index = wf_label_index_find(&in->indexes[side], wf_label(labels, last));
    if (*index != WF_NO_LABEL) {
        labels->length = labels->starts[--labels->count];
        return WF_OK;
    }
    *index = last;
    if (labels->count > WF_MAX_SIDE)
        return wf_refuse(in->text, in->csv.row, "this %s is beyond the limit of %d",
                         wf_side_word(side), WF_MAX_SIDE);
    return wf_label_index_update(&in->indexes[side]) ? WF_OK : wf_out_of_memory(in->text->error);
}

static wf_status read_pair(reader *in, wf_pair *pair) {
    const wf_csv *csv = &in->csv;
    if (csv->count <= in->headings->cost || csv->used > in->width)
        return wf_refuse(in->text, csv->row,
                         "this line has %d cell%s, but there are %d headings; each pair needs a "
                         "row, a column and a cost",
                         csv->used, csv->used == 1 ? "" : "s", in->width);
    /* Most lists keep a row's pairs together. */
    wf_cell row = wf_csv_cell(csv, in->headings->sides[WF_ROWS]);
    if (in->count && row.length == in->last_row.length && row.quoted == in->last_row.quoted &&
        memcmp(row.text, in->last_row.text, row.length) == 0)
        pair->row = pair[-1].row;
    else
        WF_TRY(read_id(in, WF_ROWS, &pair->row));
    in->last_row = row;
    WF_TRY(read_id(in, WF_COLUMNS, &pair->column));
    wf_cell cell = csv->cells[in->headings->cost];
    WF_TRY(wf_read_cost(&in->numbers, cell, &pair->cost));
    return isnan(pair->cost) ? wf_refuse_cell(in->text, &in->named, *pair, cell, "") : WF_OK;
}

static const char *line_of_pair(reader *in, int64_t place) {
    wf_csv_seek(&in->csv, in->headings->row);
    for (int64_t i = 0; i <= place; i++)
        wf_csv_next(&in->csv);
    return in->csv.row;
}

static wf_status refuse_repeat(reader *in, const int64_t places[2]) {
    wf_pair pair = in->pairs[places[0]];
    int32_t first = wf_line_number(in->text, line_of_pair(in, places[0]));
    return wf_refuse(in->text, line_of_pair(in, places[1]),
                     "the pair of %s and %s is also on line %d; keep one",
                     wf_name_side(&in->named, WF_ROWS, pair.row).text,
                     wf_name_side(&in->named, WF_COLUMNS, pair.column).text, first);
}

static wf_status read_list(reader *in, wf_costs **out) {
    wf_csv_seek(&in->csv, in->headings->row);
    in->width = in->csv.used;
    in->numbers = wf_costs_begin(in->text, &in->csv, in->headings->cost, in->headings->cost);
    for (; wf_csv_next(&in->csv); in->count++) {
        if (!WF_RESERVE(in->pairs, in->room, in->count + 1))
            return wf_out_of_memory(in->text->error);
        WF_TRY(read_pair(in, &in->pairs[in->count]));
    }
    WF_TRY(wf_numbers_end(&in->numbers));
    wf_labels *labels = in->named.labels;
    int32_t sizes[] = {labels[WF_ROWS].count, labels[WF_COLUMNS].count};
    int64_t repeat[2];
    wf_status status =
        wf_costs_sort_pairs(in->pairs, (int64_t)in->count, sizes, repeat, out, in->text->error);
    if (status != WF_OK)
        return repeat[0] < 0 ? status : refuse_repeat(in, repeat);
    memcpy((*out)->labels, labels, sizeof in->named.labels);
    memset(labels, 0, sizeof in->named.labels);
    (*out)->separator = in->csv.separator;
    return WF_OK;
}

wf_status wf_read_cost_list(const wf_text *text, const wf_pair_headings *headings, wf_costs **out,
                            char *mark) {
    reader in = {.text = text, .headings = headings, .csv = {.separator = headings->separator}};
    for (wf_side side = WF_ROWS; side <= WF_COLUMNS; side++)
        in.indexes[side].labels = &in.named.labels[side];
    wf_status status = read_list(&in, out);
    *mark = in.numbers.mark;
    for (wf_side side = WF_ROWS; side <= WF_COLUMNS; side++) {
        wf_label_index_free(&in.indexes[side]);
        wf_labels_free(&in.named.labels[side]);
    }
    free(in.pairs);
    return wf_csv_close(&in.csv, text, status);
}
