/* The one problem that readers fill and engines solve. */
#ifndef WF_MODEL_PROBLEM_H
#define WF_MODEL_PROBLEM_H

#include "wayfare.h"

#define WF_EARTH_RADIUS 6371008.8       /* metres */
#define WF_TSPLIB_EARTH_RADIUS 6378.388 /* kilometres */

typedef enum {
    WF_METRIC_EUCLIDEAN,
    WF_METRIC_MANHATTAN,
    WF_METRIC_MAXIMUM,
    WF_METRIC_ATT,          /* TSPLIB: Euclidean over the root of 10, rounded up by default */
    WF_METRIC_GEO,          /* TSPLIB: kilometres on its sphere; by default the whole part + 1 */
    WF_METRIC_GREAT_CIRCLE, /* metres */
    WF_METRIC_MATRIX
} wf_metric;

typedef struct {
    int32_t from, to;
} wf_leg;

struct wf_problem {
    int32_t count;
    wf_metric metric;
    wf_rounding rounding;

    /* `dimensions` (2 or 3) finite numbers a stop; latitude then longitude on a sphere. With a
     * matrix they only draw the plan, and may be NULL. */
    double *coordinates;
    int32_t dimensions;

    double *matrix; /* count x count, before rounding; INFINITY forbids; the diagonal is 0 */
    bool symmetric; /* always true for coordinates */

    bool open;
    int32_t start, end; /* WF_NO_STOP where free */

    wf_leg *fixed; /* required legs between different stops; they may contradict each other */
    int32_t fixed_count;
};

/* A cost under a rounding rule. */
double wf_round(double cost, wf_rounding rounding);

/* A stop's latitude and longitude in radians, for the two metrics on a sphere. */
void wf_problem_radians(const wf_problem *problem, int32_t stop, double *latitude,
                        double *longitude);

/* How a message names a stop: 'Damson', or stop 7. */
typedef struct {
    char text[96];
} wf_stop_name;

wf_stop_name wf_name_stop(const wf_problem *problem, int32_t stop);

#endif
