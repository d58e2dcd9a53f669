/* Matchings as CSV under the headings row,col,cost, and as a plain list of pairs. */
#include "io/cost_files.h"
#include "io/csv_writer.h"
#include "io/headings.h"
#include "io/matching_files.h"

#include <math.h>

static void put_line(const wf_csv_writer *csv, const wf_costs *costs, int32_t row, int32_t column) {
    bool matched = row != WF_UNMATCHED && column != WF_UNMATCHED;
    wf_put_id(csv, costs, WF_ROWS, row, false);
    wf_put_id(csv, costs, WF_COLUMNS, column, false);
    wf_put_figure(
        csv, matched ? wf_format_number(wf_costs_at(costs, row, column), WF_EXACT) : (wf_digits){0},
        true);
}

void wf_write_matching_csv(wf_writer *out, const void *subject) {
    const wf_assignment *result = subject;
    const wf_costs *costs = result->costs;
    const wf_matching *matching = result->matching;
    char separator = (char)(costs->separator && costs->separator != ' ' ? costs->separator : ',');
    wf_csv_writer csv = {out, separator, costs->decimal_comma};
    wf_print(out, "%srow%ccol%ccost\n", costs->byte_order_mark ? "\xef\xbb\xbf" : "", separator,
             separator);
    for (int32_t row = 0; row < matching->rows; row++)
        put_line(&csv, costs, row, matching->column_of[row]);
    for (int32_t column = 0; column < matching->columns; column++)
        if (matching->row_of[column] == WF_UNMATCHED)
            put_line(&csv, costs, WF_UNMATCHED, column);
}

/* The likeliest separator that parts each of the first rows in two, or 0. */
static wf_status find_plain_pairs(const wf_text *text, char *separator) {
    wf_dialects dialects = wf_csv_dialects(text);
    wf_csv csv = {0};
    *separator = '\0';
    for (const char *tried = dialects.separators; *tried && !*separator; tried++) {
        bool paired = true;
        csv.separator = *tried;
        for (int32_t rows = 0; paired && wf_csv_next_sample(&csv, dialects.begin, &rows);)
            paired = csv.used == 2;
        *separator = (char)(paired ? *tried : '\0');
    }
    return wf_csv_close(&csv, text, WF_OK);
}

/* Without a row of headings, the separator is that of a plain list, or 0. */
static wf_status find_columns(const wf_text *text, wf_pair_headings *headings) {
    WF_TRY(wf_find_pair_headings(text, headings));
    if (headings->row)
        return WF_OK;
    *headings = (wf_pair_headings){.sides = {0, 1}, .cost = -1};
    return find_plain_pairs(text, &headings->separator);
}

wf_status wf_kind_of_csv(const wf_text *text, wf_plan_kind *kind) {
    wf_pair_headings headings;
    WF_TRY(find_columns(text, &headings));
    /* A sheet of stops may have columns of these names too, and a plan made of it adds four. */
    wf_csv csv = {.separator = headings.separator};
    bool of_stops =
        headings.row && wf_csv_seek(&csv, headings.row) && wf_first_added_column(&csv) >= 0;
    if (headings.separator && !of_stops)
        *kind = headings.row ? WF_HOLDS_MATCHING : WF_HOLDS_PAIRS;
    return wf_csv_close(&csv, text, WF_OK);
}

typedef struct {
    wf_pairing *pairing;
    wf_pair_headings headings;
    wf_csv csv;
    wf_numbers numbers;
    wf_labels scratch;
} reader;

/* An empty cell says that the other is unmatched. */
static wf_status read_id(reader *in, wf_side side, int32_t *index) {
    wf_cell cell = wf_csv_cell(&in->csv, in->headings.sides[side]);
    *index = WF_UNMATCHED;
    if (!cell.length)
        return WF_OK;
    const char *id = wf_cell_text(&in->scratch, cell);
    return id ? wf_find_id(in->pairing, side, id, cell.text, index)
              : wf_out_of_memory(in->pairing->text->error);
}

static wf_status read_line(reader *in) {
    const wf_text *text = in->pairing->text;
    wf_pair pair = {.cost = NAN};
    if (!in->headings.row && in->csv.used != 2)
        return wf_refuse(text, in->csv.row, "this line is not a pair; give a row and a column");
    WF_TRY(read_id(in, WF_ROWS, &pair.row));
    WF_TRY(read_id(in, WF_COLUMNS, &pair.column));
    if (pair.row == WF_UNMATCHED || pair.column == WF_UNMATCHED)
        return WF_OK;
    wf_cell stated = wf_csv_cell(&in->csv, in->headings.cost);
    /* The few costs chosen may not show what 1,234 means, so the mark of all comes first. */
    char mark = in->pairing->costs->decimal_comma ? ',' : '.';
    if (stated.length &&
        wf_parse_number(stated.text, mark, &pair.cost) != stated.text + stated.length)
        WF_TRY(wf_read_cost(&in->numbers, stated, &pair.cost));
    return wf_add_pair(in->pairing, pair, in->csv.row);
}

static wf_status read_lines(reader *in) {
    const wf_text *text = in->pairing->text;
    const wf_pair_headings *headings = &in->headings;
    WF_TRY(find_columns(text, &in->headings));
    if (!headings->separator)
        return wf_fail(text->error, WF_ERR_INPUT,
                       "this is not a matching; give a row and a column on each line, or a CSV "
                       "with the headings row and col");
    in->csv = (wf_csv){.at = wf_csv_dialects(text).begin, .separator = headings->separator};
    if (headings->row)
        wf_csv_seek(&in->csv, headings->row);
    in->numbers = wf_costs_begin(text, &in->csv, headings->cost, headings->cost);
    while (wf_csv_next(&in->csv))
        WF_TRY(read_line(in));
    return WF_OK;
}

wf_status wf_read_matching_csv(wf_pairing *pairing) {
    reader in = {.pairing = pairing};
    pairing->matching->row_duals = pairing->matching->column_duals = NULL;
    wf_status status = read_lines(&in);
    wf_labels_free(&in.scratch);
    return wf_csv_close(&in.csv, pairing->text, status);
}
