/* Finding a sheet's heading row, and what its columns mean. */
#ifndef WF_IO_HEADINGS_H
#define WF_IO_HEADINGS_H

#include "io/csv.h"

typedef enum {
    WF_COLUMN_X,
    WF_COLUMN_Y,
    WF_COLUMN_LATITUDE,
    WF_COLUMN_LONGITUDE,
    WF_COLUMN_ID,
    WF_COLUMN_NAME,
    WF_COLUMN_INPUT_ROW, /* in a plan that Wayfare wrote */
    WF_COLUMN_ROUTE,     /* in anybody's plan */
    WF_COLUMN_DEMAND,
    WF_COLUMN_EARLIEST,
    WF_COLUMN_LATEST,
    WF_COLUMN_SERVICE,
    WF_COLUMN_WINDOW, /* both times in one cell */
    WF_COLUMN_DUE,    /* the latest time, but only beside an earliest one */
    WF_COLUMN_OPENS,  /* these three are not read, and may have been meant to be */
    WF_COLUMN_CLOSES,
    WF_COLUMN_DEPOT,
    WF_COLUMN_UNMODELLED,
    WF_COLUMN_KINDS
} wf_column;

typedef struct {
    const char *row; /* NULL where no row names a column that Wayfare knows */
    char separator;
    int32_t columns[WF_COLUMN_KINDS]; /* -1 where absent */
    int32_t rivals[WF_COLUMN_KINDS];  /* a second column with as good a claim, or -1 */
    int32_t strengths[WF_COLUMN_KINDS];
    bool has_coordinates, latlon;
} wf_headings;

/* Of the first rows, under each separator, takes the one that names the most. */
wf_status wf_find_headings(const wf_text *text, wf_headings *headings);

/* Headings for the row last read, whatever it holds. */
wf_headings wf_read_headings(const wf_csv *csv);

/* The columns that a plan adds to a sheet, in their order. Those from the load on are optional. */
typedef enum {
    WF_ADDED_ROUTE,
    WF_ADDED_POSITION,
    WF_ADDED_LEG,
    WF_ADDED_TOTAL,
    WF_ADDED_LOAD,
    WF_ADDED_ARRIVAL,
    WF_ADDED_START,
    WF_ADDED_INPUT_ROW,
    WF_ADDED_COUNT
} wf_added;

#define WF_ADDED_PREFIX "wayfare_" /* for an added column whose name the sheet already uses */

const char *wf_added_heading(wf_added added);

/* Where those columns begin in the heading row last read; -1 where the sheet is no such plan. */
int32_t wf_first_added_column(const wf_csv *csv);

#endif
