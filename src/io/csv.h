/* Rows and cells of delimited text (RFC 4180, read leniently). Cells point into the text. */
#ifndef WF_IO_CSV_H
#define WF_IO_CSV_H

#include "io/text.h"

#include <string.h>

enum { WF_MAX_COLUMNS = 1 << 16 };

/* Without its quotes or the spaces around it. Quotes inside a quoted cell are still doubled. */
typedef struct {
    const char *text;
    uint32_t length;
    bool quoted;
} wf_cell;

/* Returns the separator or line end after the cell. */
const char *wf_read_cell(const char *at, char separator, wf_cell *cell);

/* Set `at` and `separator`, and zero the rest. A space stands for any run of blanks. */
typedef struct {
    const char *at; /* the next row */
    char separator;
    const bool *kept; /* the columns to read, WF_MAX_COLUMNS flags; NULL for all */

    const char *row; /* the row last read, whose cells follow */
    wf_cell *cells;
    int32_t count;
    int32_t used;     /* up to the last cell that is not empty */
    bool after_blank; /* blank rows came before it */

    size_t room;
    wf_status status; /* why reading stopped before the end */
} wf_csv;

/* Reads the next row that is not blank; false at the end, and once `status` is set. */
bool wf_csv_next(wf_csv *csv);

/* Reads the row that begins at `row`. */
bool wf_csv_seek(wf_csv *csv, const char *row);

/* Empty outside the row. */
static inline wf_cell wf_csv_cell(const wf_csv *csv, int32_t column) {
    return column >= 0 && column < csv->count ? csv->cells[column] : (wf_cell){.text = csv->row};
}

/* Frees the cells. A failure of the reader's own outranks `status`, which it will have caused. */
wf_status wf_csv_close(wf_csv *csv, const wf_text *text, wf_status status);

/* The separators worth trying on a text, the likeliest first, and where its rows begin. */
typedef struct {
    const char *begin;
    char separators[8];
} wf_dialects;

wf_dialects wf_csv_dialects(const wf_text *text);

/* Reads on among the first rows only, where titles and headings are looked for. */
bool wf_csv_next_sample(wf_csv *csv, const char *begin, int32_t *rows_read);

static inline wf_cell wf_cell_of(const char *text) {
    return (wf_cell){text, (uint32_t)strlen(text), false};
}

static inline bool wf_cell_is(wf_cell cell, const char *choices) {
    return wf_is_one_of(cell.text, cell.length, choices);
}

static inline wf_excerpt wf_cell_excerpt(wf_cell cell) {
    return wf_excerpt_of(cell.text, cell.length);
}

/* Whether two cells hold the same text, ignoring the case of ASCII letters. */
bool wf_cells_match(wf_cell a, wf_cell b);

/* Appends the cell's text; false without memory. */
bool wf_labels_add_cell(wf_labels *labels, wf_cell cell);

/* The cell's text, valid until `scratch` is used again; NULL without memory. */
const char *wf_cell_text(wf_labels *scratch, wf_cell cell);

#endif
