/* The one plan that engines return and writers print. */
#ifndef WF_MODEL_PLAN_H
#define WF_MODEL_PLAN_H

#include "wayfare.h"

struct wf_plan {
    int32_t *stops; /* the routes, one after another */
    int32_t stop_count;
    int32_t *route_starts; /* route_count + 1 offsets into `stops` */
    int32_t route_count;
    wf_summary summary;
};

#endif
