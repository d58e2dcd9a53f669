/* The timing of a run of stops, in four numbers that join in constant time (after Vidal, Crainic,
 * Gendreau and Prins 2013). A vehicle that is late goes back in time, and that is counted. */
#ifndef WF_FLEET_SPAN_H
#define WF_FLEET_SPAN_H

#include "base/sort.h"

/* Begun at a time t no later than `latest_start`, it ends at max(t + busy, earliest_end). */
typedef struct {
    double busy, earliest_end, latest_start;
    double lateness; /* that no choice of t avoids */
} wf_span;

static inline double wf_excess(double amount, double limit) {
    return WF_MAX(amount - limit, 0);
}

static inline wf_span wf_join_spans(wf_span first, double travel, wf_span second) {
    double arrival = first.earliest_end + travel;
    double start = WF_MIN(arrival, second.latest_start);
    double leaving = WF_MAX(second.latest_start - travel, first.earliest_end);
    double late = arrival - start;
    return (wf_span){first.busy + (travel - late) + second.busy,
                     WF_MAX(start + second.busy, second.earliest_end),
                     WF_MIN(first.latest_start, leaving - first.busy),
                     first.lateness + second.lateness + late};
}

/* By how much time a whole route breaks its windows and its limit on duration. */
static inline double wf_overtime(wf_span route, double max_duration) {
    double duration = WF_MAX(route.busy, route.earliest_end - route.latest_start);
    return route.lateness + wf_excess(duration, max_duration);
}

#endif
