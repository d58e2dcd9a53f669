/* The checker that every plan leaves through. It shares no code with the engines. */
#include "base/status.h"
#include "model/plan.h"
#include "model/problem.h"

#include <math.h>
#include <stdlib.h>

/* Fills `places`, which starts zeroed, with each stop's position from 1. */
static wf_status check_visits(const wf_problem *problem, const wf_plan *plan, int32_t *places,
                              wf_error *error) {
    for (int32_t i = 0; i < plan->stop_count; i++) {
        int32_t stop = plan->stops[i];
        if (stop < 0 || stop >= problem->count)
            return wf_fail(error, WF_ERR_INFEASIBLE,
                           "position %d of the plan holds %d, but stops run from 0 to %d", i + 1,
                           stop, problem->count - 1);
        if (places[stop])
            return wf_fail(error, WF_ERR_INFEASIBLE,
                           "the plan visits %s twice, at positions %d and %d",
                           wf_name_stop(problem, stop).text, places[stop], i + 1);
        places[stop] = i + 1;
    }
    for (int32_t stop = 0; stop < problem->count; stop++)
        if (!places[stop])
            return wf_fail(error, WF_ERR_INFEASIBLE, "the plan misses %s; it visits %d of %d stops",
                           wf_name_stop(problem, stop).text, plan->stop_count, problem->count);
    return WF_OK;
}

static wf_status check_end(const wf_problem *problem, int32_t wanted, int32_t found,
                           const char *verb, wf_error *error) {
    if (!problem->open || wanted == WF_NO_STOP || wanted == found)
        return WF_OK;
    return wf_fail(error, WF_ERR_INFEASIBLE, "the plan must %s at %s, not at %s", verb,
                   wf_name_stop(problem, wanted).text, wf_name_stop(problem, found).text);
}

static bool follows(const wf_problem *problem, int32_t place, int32_t next) {
    return next == place + 1 || (!problem->open && place == problem->count && next == 1);
}

static wf_status check_order(const wf_problem *problem, const wf_plan *plan, int32_t *places,
                             wf_error *error) {
    WF_TRY(check_visits(problem, plan, places, error));
    WF_TRY(check_end(problem, problem->start, plan->stops[0], "start", error));
    WF_TRY(check_end(problem, problem->end, plan->stops[plan->stop_count - 1], "end", error));
    for (int32_t i = 0; i < problem->fixed_count; i++) {
        wf_leg leg = problem->fixed[i];
        if (!follows(problem, places[leg.from], places[leg.to]) &&
            !(problem->symmetric && follows(problem, places[leg.to], places[leg.from])))
            return wf_fail(error, WF_ERR_INFEASIBLE, "the plan lacks the fixed leg from %s to %s",
                           wf_name_stop(problem, leg.from).text,
                           wf_name_stop(problem, leg.to).text);
    }
    return WF_OK;
}

wf_status wf_check(const wf_problem *problem, const wf_plan *plan, double *cost, wf_error *error) {
    if (cost)
        *cost = NAN;
    int32_t *places = calloc((size_t)problem->count, sizeof *places);
    if (!places)
        return wf_out_of_memory(error);
    wf_status status = check_order(problem, plan, places, error);
    free(places);
    WF_TRY(status);
    wf_sum sum = {0};
    double total = 0;
    for (int32_t i = 0; i < plan->stop_count; i++) {
        double leg = wf_onward_cost(problem, plan, i);
        if (isinf(leg))
            return wf_fail(error, WF_ERR_INFEASIBLE,
                           "the plan takes the forbidden leg from %s to %s",
                           wf_name_stop(problem, plan->stops[i]).text,
                           wf_name_stop(problem, plan->stops[(i + 1) % plan->stop_count]).text);
        total = wf_sum_add(&sum, leg);
    }
    if (cost)
        *cost = total;
    return WF_OK;
}
