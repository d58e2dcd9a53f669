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
    WF_COLUMN_FLEET,     /* loads and times, which one vehicle's tour cannot honour */
    WF_COLUMN_SERVICE,   /* likewise if it holds times, but not if it says Express */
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

#endif
