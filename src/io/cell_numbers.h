/* Numbers as spreadsheets show them: 1 234,5  1,234.50  (12.5)  $7  52°11'41"N. */
#ifndef WF_IO_CELL_NUMBERS_H
#define WF_IO_CELL_NUMBERS_H

#include "io/csv.h"

/* How one file writes its numbers, learned as they are read. */
typedef struct {
    const wf_text *text;
    const char *first_row; /* the cells that can settle what 1,234 means: these rows, */
    char separator;
    const bool *kept;
    int32_t columns[2];   /* and these columns; a second of -1 means all from the first on */
    int32_t witnesses[2]; /* other columns that may show the mark, or -1 */
    double limit;         /* on the size of a number */

    char mark;         /* the decimal mark; WF_UNKNOWN_MARK until a cell shows it */
    wf_cell bare[2];   /* for each axis, a number other than 0 without a unit */
    bool has_units[2]; /* and whether any has one */
    wf_cell labeled;   /* the first with a unit */
    char unit[8];
} wf_numbers;

#define WF_UNKNOWN_MARK '\1'

/* For the rows from `csv->at` on. */
wf_numbers wf_numbers_begin(const wf_text *text, const wf_csv *csv, int32_t first_column,
                            int32_t second_column);

/* Reads a finite number, or refuses the cell and says why. A matrix has only axis 0. */
wf_status wf_read_number(wf_numbers *numbers, wf_cell cell, int32_t axis, double *value);

/* Also reads hemispheres, which are "NS" or "EW", and minutes and seconds. */
wf_status wf_read_degrees(wf_numbers *numbers, wf_cell cell, const char *hemispheres,
                          double *value);

/* Refuses a file in which only some numbers of an axis have a unit. */
wf_status wf_numbers_end(const wf_numbers *numbers);

/* Whether the cell is a time such as 8:00, 08:00:00, 26:15, 8h30 or 9:30 PM, and if so which. */
bool wf_cell_is_clock(wf_cell cell, double *minutes);

/* Whether some decimal mark would make the cell a number. */
bool wf_cell_is_number(wf_cell cell);

/* Whether a number is written with a decimal mark or an exponent. */
bool wf_cell_has_decimals(wf_cell cell);

bool wf_cell_is_infinite(wf_cell cell);

/* Whether the cell is a number, or stands where one was meant to: 0:25, inf, NaN, #N/A. */
bool wf_cell_is_numeric(wf_cell cell);

#endif
