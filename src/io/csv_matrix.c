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

static bool labels_agree(const wf_labels *a, const wf_labels *b) {
    for (int32_t i = 0; i < a->count; i++) {
        const char *texts[] = {wf_label(a, i), wf_label(b, i)};
        if (!wf_cells_match((wf_cell){texts[0], (uint32_t)strlen(texts[0]), false},
                            (wf_cell){texts[1], (uint32_t)strlen(texts[1]), false}))
            return false;
    }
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
            return wf_refuse(in->text, in->table->label_row,
                             "the column labelled '%s' has no row of its own with that label; give "
                             "rows and columns the same labels, or without labels put 0 in the "
                             "corner",
                             wf_label_excerpt(wf_label(&in->column_labels, unpaired)).text);
    }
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
    if (!cell.length || (!wf_is_digit(*cell.text) && wf_cell_is_infinite(cell))) {
        *cost = INFINITY;
        return WF_OK;
    }
    wf_status status = wf_read_number(numbers, cell, cost);
    if (status != WF_ERR_INPUT || wf_cell_is_number(cell))
        return status;
    return wf_refuse(in->text, cell.text,
                     "the cost from %s to %s is '%s', not a number; correct it, or leave the cell "
                     "empty to forbid the leg",
                     wf_name_stop(in->problem, leg.from).text,
                     wf_name_stop(in->problem, leg.to).text, wf_cell_excerpt(cell).text);
}

static wf_status read_costs(reader *in) {
    int32_t count = in->problem->count;
    int32_t first = in->table->row_labels;
    wf_csv *csv = &in->csv;
    csv->at = in->table->first_row;
    wf_numbers numbers = wf_numbers_begin(in->text, csv, first, -1);
    for (int32_t from = 0; from < count; from++) {
        wf_csv_next(csv);
        if (csv->count < first + count || csv->used > first + count)
            return wf_refuse(in->text, csv->row,
                             "this row has %d costs, but the matrix has %d rows; a matrix needs a "
                             "cell for each pair, and a sheet of stops needs the headings lat and "
                             "lon, or x and y",
                             csv->used - first, count);
        for (int32_t column = 0; column < count; column++)
            if (in->stop_of_column[column] != from)
                WF_TRY(read_cost(in, &numbers, csv->cells[first + column],
                                 (wf_leg){from, in->stop_of_column[column]}));
    }
    return wf_numbers_end(&numbers);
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
    wf_problem_adopt_matrix(problem, problem->matrix);
    int32_t pair[2];
    return wf_find_repeated_id(problem, pair, in->text->error);
}

wf_status wf_read_matrix(const wf_text *text, const wf_table *table, wf_problem *problem) {
    reader in = {.text = text,
                 .table = table,
                 .problem = problem,
                 .csv = {.separator = table->separator, .margin = table->margin}};
    wf_status status = read_matrix(&in);
    wf_labels_free(&in.column_labels);
    free(in.stop_of_column);
    return wf_csv_close(&in.csv, text, status);
}
