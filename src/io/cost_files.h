/* What the readers of an assignment's costs share. */
#ifndef WF_IO_COST_FILES_H
#define WF_IO_COST_FILES_H

#include "io/cell_numbers.h"
#include "model/costs.h"

/* The heading row of a list of pairs. */
typedef struct {
    const char *row; /* NULL where there is none */
    char separator;
    int32_t sides[2]; /* the column with the ids of each wf_side */
    int32_t cost;     /* -1 where there is no such column */
} wf_pair_headings;

wf_status wf_find_pair_headings(const wf_text *text, wf_pair_headings *headings);

/* What to tell the user about a guess at the labels; empty where none was made. */
typedef struct {
    char text[96];
} wf_doubt;

/* Where a matrix lies in its text. */
typedef struct {
    char separator;
    const char *label_row; /* the columns' labels, or NULL */
    int32_t first_label;   /* the cell of that row where they begin */
    const char *first_row;
    int32_t margin;  /* the empty cells that each row begins with */
    bool row_labels; /* a label follows them */
    wf_doubt doubt;
} wf_matrix_layout;

/* The first row and column of a table, either of which may hold labels or costs. */
typedef struct {
    const char *row;
    int32_t margin;
    bool headed; /* that row is known to hold labels */
} wf_table_corner;

wf_status wf_find_layout(const wf_text *text, wf_labelling labels, wf_matrix_layout *layout);

/* Decides which of the two hold labels, and refuses a table where neither reading is likelier. */
wf_status wf_judge_labels(const wf_text *text, wf_csv *csv, wf_table_corner corner,
                          wf_labelling *labels, wf_doubt *doubt);

/* Both also give the decimal mark that the file uses. */
wf_status wf_read_cost_matrix(const wf_text *text, wf_labelling labels, wf_costs **out, char *mark);
wf_status wf_read_cost_list(const wf_text *text, const wf_pair_headings *headings, wf_costs **out,
                            char *mark);

/* For the cells of costs, as wf_numbers_begin. */
wf_numbers wf_costs_begin(const wf_text *text, const wf_csv *csv, int32_t first_column,
                          int32_t second_column);

/* An empty cell is INFINITY. One that holds no number is NAN, for the caller to refuse. */
wf_status wf_read_cost(wf_numbers *numbers, wf_cell cell, double *cost);

/* Refuses that cell. */
wf_status wf_refuse_cell(const wf_text *text, const wf_costs *costs, wf_pair pair, wf_cell cell,
                         const char *advice);

#endif
