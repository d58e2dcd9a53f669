/* The one plan that engines return and writers print. */
#ifndef WF_MODEL_PLAN_H
#define WF_MODEL_PLAN_H

#include "wayfare.h"

#include <math.h>

#define WF_SEVERAL_ROUTES "the plan has several routes, but the problem has one vehicle"

struct wf_plan {
    int32_t *stops; /* the routes, one after another */
    int32_t stop_count;
    int32_t *route_starts; /* route_count + 1 offsets into `stops` */
    int32_t route_count;
    wf_summary summary;
};

/* A plan of one route, with room for `count` stops and no summary; NULL without memory. */
wf_plan *wf_plan_create(int32_t count);

/* The routes that go anywhere. */
int32_t wf_vehicles_used(const wf_plan *plan);

/* How far a cost lies above a bound, as a share of it. NAN unless the bound is positive or met. */
static inline double wf_gap(double cost, double bound) {
    return cost == bound ? 0 : bound > 0 ? (cost - bound) / bound : NAN;
}

/* A sum that keeps the low bits of its terms (Neumaier 1974), so that order hardly matters. */
typedef struct {
    double high, low;
} wf_sum;

/* Returns the total so far. */
double wf_sum_add(wf_sum *sum, double term);

#endif
