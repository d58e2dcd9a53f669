/* The one problem that readers fill and engines solve. */
#ifndef WF_MODEL_PROBLEM_H
#define WF_MODEL_PROBLEM_H

#include "model/fleet.h"
#include "model/labels.h"
#include "wayfare.h"

#define WF_EARTH_RADIUS 6371008.8       /* metres */
#define WF_TSPLIB_EARTH_RADIUS 6378.388 /* kilometres */
#define WF_MAX_MAGNITUDE 1e100 /* of a coordinate or cost, so that squares and sums stay finite */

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

/* The sheet that a problem was read from, kept so that its rows can be written out again. */
typedef struct {
    char *text;     /* NULL where there is no sheet */
    uint32_t *rows; /* where each stop's row begins */
    uint32_t header;
    int32_t columns;
    char separator;
    bool decimal_comma, byte_order_mark;
} wf_sheet;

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
    bool negative_costs;

    bool open;
    int32_t start, end; /* WF_NO_STOP where free */

    wf_leg *fixed; /* required legs between different stops; they may contradict each other */
    int32_t fixed_count;
    size_t fixed_room;

    wf_fleet fleet;

    wf_labels ids, names; /* either may be absent, and any label empty */
    bool captioned;       /* names come from some other column, and do not stand in for ids */
    bool ids_repeat;      /* names stand in for ids, and two are the same */
    bool numbered;        /* ids are TSPLIB node numbers */
    bool latlon;          /* the coordinates are decimal degrees, whatever the metric */
    char *source;         /* the input's name, or NULL */
    wf_sheet sheet;
};

/* A loop with exact costs and no stops yet; NULL without memory. */
wf_problem *wf_problem_create(void);

/* Refuses a number of stops beyond the limits. */
wf_status wf_check_size(int64_t count, bool matrix, wf_error *error);

/* Refuses pairs that are too large, or no latitude and longitude. */
wf_status wf_check_coordinates(const double *values, int32_t count, bool latlon, wf_error *error);

/* Takes a matrix's diagonal to 0, notes whether it is symmetric, and makes it the costs. */
void wf_problem_adopt_matrix(wf_problem *problem, double *matrix);

/* A stop's coordinates. */
static inline double *wf_position(const wf_problem *problem, int32_t stop) {
    return problem->coordinates + (size_t)stop * (size_t)problem->dimensions;
}

/* Whether stops are known by more than their place in the input. */
static inline bool wf_has_labels(const wf_problem *problem) {
    return problem->ids.count > 0 || (problem->names.count > 0 && !problem->captioned);
}

/* A stop's id cell, else its name; empty where it has only a number. */
const char *wf_stop_label(const wf_problem *problem, int32_t stop);

/* A cost under a rounding rule. */
static inline double wf_round(double cost, wf_rounding rounding) {
    switch (rounding) {
    case WF_ROUND_NEAREST:
        return fabs(cost) < 0x1p52 ? floor(cost + 0.5) : cost;
    case WF_ROUND_TRUNCATE1:
        return floor(cost * 10) / 10;
    case WF_ROUND_UP:
        return ceil(cost);
    default:
        return cost;
    }
}

/* A stop's latitude and longitude in radians, for the two metrics on a sphere. */
void wf_problem_radians(const wf_problem *problem, int32_t stop, double *latitude,
                        double *longitude);

/* How a message names a stop: 'Damson', or stop 7. A name that others share comes with the id or
 * the number, so this takes a pass over the names. */
typedef struct {
    char text[136];
} wf_stop_name;

wf_stop_name wf_name_stop(const wf_problem *problem, int32_t stop);

#endif
