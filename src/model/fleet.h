/* The vehicles of a problem, and the loads and times that their routes must keep to. */
#ifndef WF_MODEL_FLEET_H
#define WF_MODEL_FLEET_H

#include "wayfare.h"

#include <math.h>

/* Decimals that add up to a limit exactly must fit, so a sum may pass it by this share of it. */
#define WF_LOAD_TOLERANCE 1e-12
#define WF_TIME_TOLERANCE 1e-11

/* Each array has a number for every stop, or is NULL. No number is negative or NaN. */
typedef struct {
    double *demands;
    double capacity;  /* above 0; INFINITY where there is no limit */
    int32_t vehicles; /* 0 for as many as needed */

    double *earliest,
        *latest; /* of the start of service; both or neither; `latest` may be INFINITY */
    double *service;
    double *durations;   /* count x count travel times; INFINITY forbids; the diagonal is 0 */
    double speed;        /* km/h, where costs in metres stand for minutes; else 0 */
    double max_duration; /* INFINITY where there is no limit */

    bool clock;            /* times are minutes from midnight, and are shown as HH:MM */
    bool durations_forbid; /* some leg that the costs allow */
} wf_fleet;

void wf_fleet_free(wf_fleet *fleet);

/* An array for a fleet; NULL without memory. */
double *wf_filled(size_t count, double value);

/* Takes a matrix's diagonal to 0 and makes it the travel times. The costs must be in place. */
void wf_problem_adopt_durations(wf_problem *problem, double *durations);

/* Whether time can rule a route out. */
static inline bool wf_limits_time(const wf_fleet *fleet) {
    return fleet->latest || fleet->max_duration < INFINITY;
}

/* Whether plans are routes from a depot, rather than one tour or path. */
static inline bool wf_has_vehicles(const wf_fleet *fleet) {
    return fleet->demands || fleet->capacity < INFINITY || fleet->vehicles > 0 ||
           wf_limits_time(fleet);
}

/* A stop's figures, with the defaults for arrays that are NULL. */
static inline double wf_demand(const wf_fleet *fleet, int32_t stop) {
    return fleet->demands ? fleet->demands[stop] : 0;
}

static inline double wf_service(const wf_fleet *fleet, int32_t stop) {
    return fleet->service ? fleet->service[stop] : 0;
}

static inline double wf_earliest(const wf_fleet *fleet, int32_t stop) {
    return fleet->earliest ? fleet->earliest[stop] : 0;
}

static inline double wf_latest(const wf_fleet *fleet, int32_t stop) {
    return fleet->latest ? fleet->latest[stop] : INFINITY;
}

/* The most that a vehicle carries. */
static inline double wf_load_limit(double capacity) {
    return capacity * (1 + WF_LOAD_TOLERANCE);
}

int32_t wf_depot(const wf_problem *problem);

/* False where times are minutes and the costs are not, or where costs are negative. */
bool wf_knows_travel_times(const wf_problem *problem);

/* Whether a plan's times are known, and say more than its costs do. */
bool wf_has_times(const wf_problem *problem);

/* Refuses a window that closes before it opens. */
wf_status wf_check_window(const wf_problem *problem, int32_t stop, double earliest, double latest,
                          wf_error *error);

/* Refuses settings that are incomplete or contradict each other. */
wf_status wf_check_fleet(const wf_problem *problem, wf_error *error);

#endif
