/* CSV without headings for coordinates: two columns of points, or a matrix. */
#ifndef WF_IO_CSV_TABLE_H
#define WF_IO_CSV_TABLE_H

#include "io/csv.h"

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

/* Fills a problem fresh from wf_problem_create. `sheet_stops` is the size of the sheet whose costs
 * these are, which makes even 2 x 2 a matrix, or 0 where the table stands alone. */
wf_status wf_read_table(const wf_text *text, int32_t sheet_stops, wf_problem *problem);

/* The separator that parts the most of the first rows into numbers, or failing that at all. */
wf_status wf_choose_separator(const wf_text *text, char *separator);

/* Whether a cell is neither empty nor where a number was meant to be. */
bool wf_is_text(wf_cell cell);

/* These three are about the row last read. */
bool wf_is_mostly_numbers(const wf_csv *csv);
int32_t wf_leading_empty_cells(const wf_csv *csv);

/* A row such as "Stops:,7" above the table; without the colon, a blank row must set it apart. */
bool wf_is_remark(wf_csv *csv);

wf_status wf_read_points(const wf_text *text, wf_csv *csv, const wf_table *table,
                         wf_problem *problem);

/* Refuses a table that is a small step from one that can be read, and names the step. */
wf_status wf_advise(const wf_text *text, char separator);

typedef enum { WF_BORDER_LABELS, WF_BORDER_COSTS, WF_BORDER_UNCLEAR } wf_border;

/* What the first row and column hold, in a table laid out as labelled for its empty corner. */
wf_status wf_judge_border(const wf_text *text, const wf_table *table, wf_border *border);

wf_status wf_read_matrix(const wf_text *text, const wf_table *table, wf_problem *problem);

/* Whether labels only count, from 0 or from 1, as a data frame's do. */
bool wf_labels_count_up(const wf_labels *labels);

#endif
