/* Wayfare: shortest tours and paths.
 *
 * The library has no global state, never prints and never exits. A problem may be shared by
 * threads once it is set up. Stops are numbered from 0. Every `error` argument may be NULL, a
 * failed call leaves its `out` argument NULL, and every `_free` function accepts NULL. */
#ifndef WAYFARE_H
#define WAYFARE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define WF_VERSION "0.1.0"

/* ---- Errors ---- */

/* Did the call work? Running out of time with a plan in hand is no failure: see wf_stop. */
typedef enum {
    WF_OK = 0,
    WF_ERR_INPUT,      /* bad data or options */
    WF_ERR_INFEASIBLE, /* proven to have no answer; from wf_check, the plan breaks a rule */
    WF_ERR_NO_PLAN,    /* no feasible plan was found within the limits, though one may exist */
    WF_ERR_MEMORY,
    WF_ERR_IO,
    WF_ERR_INTERNAL /* a fault in Wayfare */
} wf_status;

/* Owned by the caller and filled on failure with the place, the cause and the remedy. */
typedef struct {
    char message[512];
} wf_error;

/* ---- Problems ---- */

typedef struct wf_problem wf_problem;

#define WF_NO_STOP (-1)

typedef enum {
    WF_ROUND_NONE,
    WF_ROUND_NEAREST,   /* halves go up */
    WF_ROUND_TRUNCATE1, /* down to one decimal */
    WF_ROUND_UP
} wf_rounding;

/* Copies `count` (x, y) pairs. Costs are exact Euclidean distances. */
wf_status wf_problem_from_points(const double *xy, int32_t count, wf_problem **out,
                                 wf_error *error);

/* Copies `count` (latitude, longitude) pairs in degrees. Costs are great-circle metres. */
wf_status wf_problem_from_latlon(const double *latlon, int32_t count, wf_problem **out,
                                 wf_error *error);

/* Copies a square matrix, row by row. INFINITY forbids a leg; the diagonal is ignored. */
wf_status wf_problem_from_matrix(const double *costs, int32_t count, wf_problem **out,
                                 wf_error *error);

/* Asks for a loop from `start`, or for an open path. WF_NO_STOP leaves an end of a path free,
 * and starts a loop at stop 0. A loop takes no `end`. */
wf_status wf_problem_set_ends(wf_problem *problem, bool open, int32_t start, int32_t end,
                              wf_error *error);

/* Requires the leg `from` -> `to`; either direction will do where costs are symmetric. */
wf_status wf_problem_fix_leg(wf_problem *problem, int32_t from, int32_t to, wf_error *error);

wf_status wf_problem_set_rounding(wf_problem *problem, wf_rounding rounding, wf_error *error);

int32_t wf_problem_size(const wf_problem *problem);

/* The cost of one leg after rounding; INFINITY where it is forbidden. */
double wf_problem_cost(const wf_problem *problem, int32_t from, int32_t to);

void wf_problem_free(wf_problem *problem);

/* ---- Plans ---- */

typedef struct wf_plan wf_plan;

/* Why the search ended. */
typedef enum {
    WF_STOP_FINISHED, /* the method ran to its end, or progress stalled */
    WF_STOP_OPTIMAL,  /* proven */
    WF_STOP_TIME,
    WF_STOP_ITERATIONS,
    WF_STOP_TARGET,
    WF_STOP_CANCELLED
} wf_stop;

typedef struct {
    double cost;  /* recomputed from the problem */
    double bound; /* no plan costs less; NAN where none is known */
    double seconds;
    int64_t iterations;
    wf_stop stop;
} wf_summary;

/* Copies one route, to be checked or to start a search from. */
wf_status wf_plan_from_stops(const int32_t *stops, int32_t count, wf_plan **out, wf_error *error);

int32_t wf_plan_route_count(const wf_plan *plan);

/* The stops of one route in visiting order; a loop does not repeat its start. */
const int32_t *wf_plan_route(const wf_plan *plan, int32_t route, int32_t *count);

wf_summary wf_plan_summary(const wf_plan *plan);

void wf_plan_free(wf_plan *plan);

/* Recomputes feasibility and cost from the problem alone, without solver code. */
wf_status wf_check(const wf_problem *problem, const wf_plan *plan, double *cost, wf_error *error);

/* ---- Solving ---- */

typedef enum { WF_METHOD_AUTO, WF_METHOD_GREEDY } wf_method;

typedef struct {
    double seconds; /* since the call began */
    double cost;    /* of the best plan so far; INFINITY before the first */
    int64_t iterations;
} wf_progress;

/* Runs on the calling thread about every 20 ms. Nonzero cancels, and the best plan is kept. */
typedef int wf_progress_fn(const wf_progress *progress, void *user);

/* With neither a time nor an iteration limit, the search ends by itself within a minute. */
typedef struct {
    size_t size;        /* set by wf_options_default; catches a zeroed or mismatched struct */
    double time;        /* wall-clock seconds; 0 means no limit */
    int64_t iterations; /* 0 means no limit; with the same seed and threads, a run repeats */
    double target;      /* stop at this cost or better; -INFINITY means none */
    uint64_t seed;
    int32_t threads; /* 0 means the cores that the process may use */
    wf_method method;
    const wf_plan *initial; /* may be NULL, and may leave out stops, which are then inserted */
    wf_progress_fn *on_progress;
    void *user;
} wf_options;

wf_options wf_options_default(void);

/* NULL options means the defaults. */
wf_status wf_solve(const wf_problem *problem, const wf_options *options, wf_plan **out,
                   wf_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
