/* The cells and labels of a square table. */
#include "base/number.h"
#include "io/cell_numbers.h"
#include "io/csv_table.h"
#include "io/index.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const wf_text *text;
    const wf_table *table;
    wf_problem *problem;
    wf_csv csv;
    wf_labels column_labels;
    int32_t *stop_of_column;
    bool doubtful;    /* the labels would fit a small sheet of stops just as well */
    size_t vacant[2]; /* empty cells and zeros, below and above the diagonal */
} reader;

bool wf_labels_count_up(const wf_labels *labels) {
    int32_t from = strcmp(wf_label(labels, 0), "1") == 0;
    for (int32_t i = 0; i < labels->count; i++)
        if (strcmp(wf_label(labels, i), wf_format_integer(from + i).text) != 0)
            return false;
    return true;
}

static wf_status read_labels(reader *in) {
    const wf_table *table = in->table;
    bool stored = true;
    if (table->label_row && wf_csv_seek(&in->csv, table->label_row))
        for (int32_t i = 0; i < table->rows; i++)
            stored &= wf_labels_add_cell(&in->column_labels,
                                         wf_csv_cell(&in->csv, table->first_label + i));
    in->csv.at = table->first_row;
    while (table->row_labels && wf_csv_next(&in->csv))
        stored &= wf_labels_add_cell(&in->problem->names, wf_csv_cell(&in->csv, 0));
    return stored ? WF_OK : wf_out_of_memory(in->text->error);
}

/* A data frame may write 1 on one side and 1.0 on the other. */
static bool cells_agree(wf_cell a, wf_cell b) {
    double values[2];
    return wf_cells_match(a, b) || (wf_parse_number(a.text, '.', &values[0]) == a.text + a.length &&
                                    wf_parse_number(b.text, '.', &values[1]) == b.text + b.length &&
                                    values[0] == values[1] && fabs(values[0]) < 1e15);
}

static bool labels_agree(const wf_labels *a, const wf_labels *b) {
    for (int32_t i = 0; i < a->count; i++)
        if (!cells_agree(wf_cell_of(wf_label(a, i)), wf_cell_of(wf_label(b, i))))
            return false;
    return true;
}

/* Gives the first column whose label no row is left for, or -1. */
static wf_status pair_labels(reader *in, int32_t *unpaired) {
    wf_index index;
    WF_TRY(wf_index_build(&index, in->problem, WF_BY_NAME, in->text->error));
    *unpaired = -1;
    for (int32_t column = 0; column < in->table->rows && *unpaired < 0; column++) {
        int32_t stop = wf_index_find_id(&index, wf_label(&in->column_labels, column));
        if (stop == WF_NO_STOP || index.next[stop] != WF_NO_STOP)
            *unpaired = column;
        else
            index.next[stop] = stop; /* a second column with this label must fail */
        in->stop_of_column[column] = stop;
    }
    wf_index_free(&index);
    return WF_OK;
}

/* Columns may come in another order than rows. Labels that only count say nothing of order. */
static wf_status align_columns(reader *in) {
    wf_labels *names = &in->problem->names;
    int32_t unpaired = -1;
    if (in->column_labels.count && names->count && !labels_agree(names, &in->column_labels)) {
        WF_TRY(pair_labels(in, &unpaired));
        if (unpaired < 0)
            return WF_OK;
        if (!wf_labels_count_up(names) && !wf_labels_count_up(&in->column_labels))
            return wf_refuse(
                in->text, in->table->label_row,
                "the column labelled '%s' has no row of its own (the row in its place is '%s'); "
                "a matrix needs the same labels on both sides, or none and 0 in its "
                "corner; " WF_SHEET_ADVICE,
                wf_label_excerpt(wf_label(&in->column_labels, unpaired)).text,
                wf_label_excerpt(wf_label(names, unpaired)).text);
    }
    in->doubtful = in->column_labels.count && (unpaired >= 0 || !names->count);
    if (in->column_labels.count && wf_labels_count_up(names)) {
        wf_labels_free(names);
        *names = in->column_labels;
        in->column_labels = (wf_labels){0};
    }
    for (int32_t column = 0; column < in->table->rows; column++)
        in->stop_of_column[column] = column;
    return WF_OK;
}

static wf_status read_cost(reader *in, wf_numbers *numbers, wf_cell cell, wf_leg leg) {
    double *cost = &in->problem->matrix[leg.from * in->problem->count + leg.to];
    size_t *vacant = &in->vacant[leg.from < leg.to];
    *vacant += !cell.length;
    if (!cell.length || (!wf_is_digit(*cell.text) && wf_cell_is_infinite(cell))) {
        *cost = INFINITY;
        return WF_OK;
    }
    wf_status status = wf_read_number(numbers, cell, 0, cost);
    *vacant += status == WF_OK && *cost == 0;
    if (status != WF_ERR_INPUT || wf_cell_is_number(cell))
        return status;
    if (wf_cell_is_clock(cell, cost)) {
        in->problem->fleet.clock = true;
        return WF_OK;
    }
    return wf_refuse(in->text, cell.text,
                     "the cost from %s to %s is '%s', not a number; correct it, or leave the cell "
                     "empty to forbid the leg",
                     wf_name_stop(in->problem, leg.from).text,
                     wf_name_stop(in->problem, leg.to).text, wf_cell_excerpt(cell).text);
}

static wf_status check_row(const reader *in, int32_t from, wf_cell *diagonal) {
    const wf_csv *csv = &in->csv;
    int32_t count = in->problem->count;
    int32_t first = in->table->row_labels;
    if (csv->count < first + count || csv->used > first + count)
        return wf_refuse(in->text, csv->row,
                         "this row has %d costs, but the matrix has %d rows; a matrix needs a "
                         "cell for each pair; " WF_SHEET_ADVICE,
                         csv->used - first, count);
    if (from == 0)
        *diagonal = csv->cells[first];
    if (in->doubtful && !cells_agree(*diagonal, csv->cells[first + from]))
        return wf_refuse(in->text, in->table->label_row,
                         "found no coordinate columns; " WF_SHEET_ADVICE
                         "; a matrix needs the same labels on rows and columns");
    if (first && in->table->label_row &&
        (!csv->cells[0].length || wf_cell_is_infinite(csv->cells[0])))
        return wf_refuse(in->text, csv->row,
                         "this row has no label; give it one or, if the matrix has no labels, put "
                         "0 in its empty corner");
    return WF_OK;
}

static wf_status read_costs(reader *in) {
    int32_t count = in->problem->count;
    int32_t first = in->table->row_labels;
    wf_csv *csv = &in->csv;
    wf_cell diagonal = {0};
    csv->at = in->table->first_row;
    wf_numbers numbers = wf_numbers_begin(in->text, csv, first, -1);
    for (int32_t from = 0; from < count; from++) {
        wf_csv_next(csv);
        WF_TRY(check_row(in, from, &diagonal));
        for (int32_t column = 0; column < count; column++)
            if (in->stop_of_column[column] != from)
                WF_TRY(read_cost(in, &numbers, csv->cells[first + column],
                                 (wf_leg){from, in->stop_of_column[column]}));
    }
    return wf_numbers_end(&numbers);
}

/* A chart gives each distance once. To the letter, its other half would be closed or free. */
static wf_status refuse_triangle(const reader *in) {
    enum { FEWEST_STOPS = 4 };
    size_t count = (size_t)in->problem->count;
    size_t half = count * (count - 1) / 2;
    for (int32_t upper = 0; upper < 2 && count >= FEWEST_STOPS; upper++)
        if (in->vacant[upper] == half && in->vacant[!upper] < half / 4)
            return wf_refuse(in->text, in->table->first_row,
                             "the matrix has no costs %s its diagonal; fill in both directions, "
                             "with inf where a leg is forbidden",
                             upper ? "above" : "below");
    return WF_OK;
}

static wf_status read_matrix(reader *in) {
    wf_problem *problem = in->problem;
    size_t count = (size_t)in->table->rows;
    WF_TRY(wf_check_size(in->table->rows, true, in->text->error));
    problem->count = in->table->rows;
    if (count * count > (size_t)(in->text->end - in->table->first_row) + 1)
        return wf_refuse(in->text, in->table->first_row,
                         "the %zu rows from here are too short for a square matrix", count);
    problem->matrix = calloc(count * count, sizeof(double));
    in->stop_of_column = calloc(count, sizeof(int32_t));
    if (!problem->matrix || !in->stop_of_column)
        return wf_out_of_memory(in->text->error);
    WF_TRY(read_labels(in));
    WF_TRY(align_columns(in));
    WF_TRY(read_costs(in));
    WF_TRY(refuse_triangle(in));
    wf_problem_adopt_matrix(problem, problem->matrix);
    int32_t pair[2];
    return wf_find_repeated_id(problem, pair, in->text->error);
}

wf_status wf_read_matrix(const wf_text *text, const wf_table *table, wf_problem *problem) {
    reader in = {.text = text,
                 .table = table,
                 .problem = problem,
                 .csv = {.separator = table->separator, .kept = table->kept}};
    wf_status status = read_matrix(&in);
    wf_labels_free(&in.column_labels);
    free(in.stop_of_column);
    return wf_csv_close(&in.csv, text, status);
}
