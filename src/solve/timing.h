/* How soon a vehicle can be at each stop, by any chain of legs. A detour may be the quickest way,
 * since neither matrices nor rounded distances obey the triangle inequality. */
#ifndef WF_SOLVE_TIMING_H
#define WF_SOLVE_TIMING_H

#include "base/arena.h"
#include "base/budget.h"
#include "model/problem.h"

/* A time is surely past a limit where it passes it by this share. */
#define WF_SURELY (4 * WF_TIME_TOLERANCE)

typedef struct {
    const wf_problem *problem;
    const wf_fleet *fleet;
    int32_t depot;
    wf_budget *budget;
    double noise;     /* in a route's duration, which tolerance and rounding may forgive */
    double leg_loss;  /* how much quicker a leg may be than the metric says; INFINITY without one */
    double saving;    /* the most that any detour saves; 0 where they are searched for */
    bool searches;    /* for detours */
    int32_t *waiting; /* scratch, with room for every stop */
} wf_roads;

/* False without memory. */
bool wf_survey_roads(wf_roads *roads, const wf_problem *problem, wf_budget *budget,
                     wf_arena *arena);

/* The best that any route can do for one stop. */
typedef struct {
    double start;     /* of its service, by the clock */
    double out, back; /* from the route's start to that, and from that to the route's end */
} wf_timing;

typedef enum { WF_IN_TIME, WF_LATE_THERE, WF_LATE_BACK, WF_TOO_LONG } wf_timeliness;

/* A limit counts as broken only by more than the checker could forgive. */
wf_timeliness wf_judge_timing(const wf_roads *roads, int32_t stop, wf_timing timing);

double wf_least_duration(const wf_roads *roads, wf_timing timing);

/* These two go by direct legs. That gives a bound, unless `roads` searches: then it is a guess. */

/* The time from the start of one service to the start of another, without waiting. */
double wf_direct_span(const wf_roads *roads, int32_t from, int32_t to);

/* The timing of every stop; NULL without memory. */
wf_timing *wf_time_directly(const wf_roads *roads, wf_arena *arena);

/* And these two turn the guesses into bounds. */

/* The least span from `root` to each customer. */
void wf_least_spans(const wf_roads *roads, int32_t root, double *spans);

/* False without memory. */
bool wf_take_detours(const wf_roads *roads, wf_arena *scratch, wf_timing *timings);

#endif
