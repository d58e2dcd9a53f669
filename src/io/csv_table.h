/* CSV without headings for coordinates: two columns of points, or a matrix. */
#ifndef WF_IO_CSV_TABLE_H
#define WF_IO_CSV_TABLE_H

#include "io/text.h"

/* Where a table of numbers lies in its text. */
typedef struct {
    char separator;
    const bool *kept;      /* the columns that are not empty throughout */
    const char *label_row; /* the columns' labels, or NULL */
    int32_t first_label;   /* the column of that row where they begin */
    const char *first_row;
    bool row_labels; /* each row begins with a label */
    int32_t rows;
} wf_table;

#define WF_SHEET_ADVICE "a sheet of stops needs the headings lat and lon, or x and y"

/* Fills a problem fresh from wf_problem_create. `matrix_only` reads even 2 x 2 as a matrix. */
wf_status wf_read_table(const wf_text *text, bool matrix_only, wf_problem *problem);

/* The separator that parts the most of the first rows into numbers, or failing that at all. */
wf_status wf_choose_separator(const wf_text *text, char *separator);

wf_status wf_read_matrix(const wf_text *text, const wf_table *table, wf_problem *problem);

/* Whether labels only count, from 0 or from 1, as a data frame's do. */
bool wf_labels_count_up(const wf_labels *labels);

#endif
