/* Line charts, two to a row on one page. */
#ifndef WF_IO_CHART_H
#define WF_IO_CHART_H

#include "io/formats.h"

/* A point that is not finite is left out. */
typedef struct {
    double x, y;
    double error; /* of y, drawn each way where it is above 0 */
} wf_chart_point;

typedef struct {
    const char *name;
    int32_t colour;               /* as a route's number */
    const wf_chart_point *points; /* in the order that the line takes */
    int32_t count;
} wf_series;

typedef enum { WF_UNIT_COUNT, WF_UNIT_SHARE, WF_UNIT_SECONDS } wf_unit;

typedef struct {
    const char *label;
    wf_unit unit;
    bool logarithmic; /* granted where the values are positive and span a factor of 8 */
} wf_axis;

typedef struct {
    wf_phrase title;
    wf_axis x, y;
    const wf_series *series;
    int32_t series_count;
    const double *marks; /* values of x that get a dashed rule */
    int32_t mark_count;
} wf_chart;

/* Writes a whole picture. `heading` is not escaped: no user's text. */
void wf_put_charts(wf_writer *out, const char *heading, const char *subheading,
                   const wf_chart *charts, int32_t count);

#endif
