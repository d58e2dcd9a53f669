/* A route's costs, loads and times, stop by stop: what the checker judges and writers print. */
#ifndef WF_MODEL_SCHEDULE_H
#define WF_MODEL_SCHEDULE_H

#include "base/number.h"
#include "model/plan.h"

/* for (wf_drive drive = wf_drive_route(problem, plan, route); wf_drive_on(&drive);) */
typedef struct {
    const wf_problem *problem;
    const int32_t *stops;
    int32_t count;

    int32_t position; /* in the route; `count` on the return to its first stop */
    int32_t stop;
    double leg, onward; /* the costs of the legs to and from the stop; 0 where there is none */
    double travel;      /* the time of the leg to it */
    wf_visit visit;
    wf_route_summary so_far; /* the whole route's, once the drive is over */

    int32_t last; /* position */
    wf_sum cost, load;
    double leaving;
} wf_drive;

/* The route's stops must exist. */
wf_drive wf_drive_route(const wf_problem *problem, const wf_plan *plan, int32_t route);

/* Moves to the first stop, then to each next one, then back where the route returns. */
bool wf_drive_on(wf_drive *drive);

static inline bool wf_is_back(const wf_drive *drive) {
    return drive->position == drive->count;
}

wf_route_summary wf_summarise_route(const wf_problem *problem, const wf_plan *plan, int32_t route);

/* 08:05, or 25:10 on the next day. */
wf_digits wf_format_clock(double minutes, bool with_seconds);

/* For a message: as the input writes times, with digits enough to tell two apart. */
wf_digits wf_format_time(const wf_problem *problem, double time);

#endif
