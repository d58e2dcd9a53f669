#include "model/plan.h"

#include "base/status.h"
#include "model/problem.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static wf_plan *allocate(int32_t stop_count, int32_t route_count) {
    wf_plan *plan = malloc(sizeof *plan);
    if (!plan)
        return NULL;
    *plan = (wf_plan){.stops = malloc(((size_t)stop_count + 1) * sizeof *plan->stops),
                      .stop_count = stop_count,
                      .route_starts = calloc((size_t)route_count + 1, sizeof *plan->route_starts),
                      .route_count = route_count,
                      .summary = {.cost = NAN, .bound = NAN}};
    if (!plan->stops || !plan->route_starts) {
        wf_plan_free(plan);
        return NULL;
    }
    return plan;
}

wf_status wf_plan_from_routes(const int32_t *stops, const int32_t *route_sizes, int32_t route_count,
                              wf_plan **out, wf_error *error) {
    *out = NULL;
    bool sound = route_count == 0 || (route_count > 0 && route_sizes);
    int64_t count = 0;
    for (int32_t route = 0; sound && route < route_count; route++) {
        count += route_sizes[route];
        sound = route_sizes[route] >= 0 && count < INT32_MAX;
    }
    if (!sound || (count > 0 && !stops))
        return wf_fail(error, WF_ERR_INPUT,
                       "a plan needs an array of stops and their count in each route");
    wf_plan *plan = *out = allocate((int32_t)count, route_count);
    if (!plan)
        return wf_out_of_memory(error);
    if (count > 0)
        memcpy(plan->stops, stops, (size_t)count * sizeof *stops);
    for (int32_t route = 0; route < route_count; route++)
        plan->route_starts[route + 1] = plan->route_starts[route] + route_sizes[route];
    return WF_OK;
}

wf_status wf_plan_from_stops(const int32_t *stops, int32_t count, wf_plan **out, wf_error *error) {
    return wf_plan_from_routes(stops, &count, 1, out, error);
}

wf_plan *wf_plan_create(int32_t count) {
    wf_plan *plan = allocate(count, 1);
    if (plan)
        plan->route_starts[1] = count;
    return plan;
}

int32_t wf_vehicles_used(const wf_plan *plan) {
    int32_t used = 0;
    for (int32_t route = 0; route < plan->route_count; route++)
        used += plan->route_starts[route + 1] - plan->route_starts[route] > 1;
    return used;
}

int32_t wf_plan_route_count(const wf_plan *plan) {
    return plan->route_count;
}

const int32_t *wf_plan_route(const wf_plan *plan, int32_t route, int32_t *count) {
    bool exists = route >= 0 && route < plan->route_count;
    *count = exists ? plan->route_starts[route + 1] - plan->route_starts[route] : 0;
    return exists ? plan->stops + plan->route_starts[route] : NULL;
}

wf_summary wf_plan_summary(const wf_plan *plan) {
    return plan->summary;
}

void wf_plan_free(wf_plan *plan) {
    if (!plan)
        return;
    free(plan->stops);
    free(plan->route_starts);
    free(plan);
}

double wf_sum_add(wf_sum *sum, double term) {
    double total = sum->high + term;
    sum->low +=
        fabs(sum->high) >= fabs(term) ? (sum->high - total) + term : (term - total) + sum->high;
    sum->high = total;
    return isinf(total) ? total : total + sum->low;
}
