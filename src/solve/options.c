#include "solve/options.h"

#include "base/status.h"
#include "model/plan.h"
#include "model/problem.h"
#include "solve/learned.h"

wf_options wf_options_default(void) {
    return (wf_options){
        .size = sizeof(wf_options), .target = -INFINITY, .seed = 1, .annealing.temperature = NAN};
}

static wf_status refuse(bool faulty, const char *message, wf_error *error) {
    return faulty ? wf_fail(error, WF_ERR_INPUT, "%s", message) : WF_OK;
}

wf_status wf_check_annealing(wf_annealing settings, wf_error *error) {
    WF_TRY(refuse(settings.temperature < 0 || isinf(settings.temperature),
                  "temperature must be a number from 0", error));
    WF_TRY(refuse(!(settings.cooling >= 0 && settings.cooling <= 1),
                  "cooling must be above 0 and at most 1, such as 0.999: it multiplies the "
                  "temperature after each generation",
                  error));
    WF_TRY(refuse(settings.flips < 0, "flips must not be negative", error));
    return refuse((unsigned)settings.mutation > WF_MUTATION_REVERSE,
                  "mutation is not one that this version has", error);
}

static bool is_given(wf_annealing settings) {
    return !isnan(settings.temperature) || settings.cooling != 0 || settings.flips != 0 ||
           settings.mutation != WF_MUTATION_BOTH || settings.hold;
}

wf_status wf_check_options_size(const wf_options *options, wf_error *error) {
    return refuse(options->size != sizeof *options, "options must come from wf_options_default()",
                  error);
}

wf_status wf_check_options(const wf_options *options, wf_error *error) {
    WF_TRY(wf_check_options_size(options, error));
    WF_TRY(refuse(!(options->time >= 0 && options->time < INFINITY),
                  "time must be a number of seconds, or 0 for no limit", error));
    WF_TRY(refuse(options->iterations < 0, "iterations must not be negative", error));
    WF_TRY(refuse(isnan(options->target), "target must be a number", error));
    WF_TRY(refuse(options->threads < 0, "threads must not be negative", error));
    WF_TRY(refuse((unsigned)options->method > WF_METHOD_POLICY,
                  "method is not one that this version has", error));
    WF_TRY(refuse(options->exact && options->method != WF_METHOD_AUTO,
                  "exact goes with the auto method only, since no other seeks a proof", error));
    WF_TRY(refuse(is_given(options->annealing) && options->method != WF_METHOD_ANNEAL,
                  "temperature, cooling, flips and mutation go with the anneal method only",
                  error));
    WF_TRY(wf_check_policy_options(options, error));
    return wf_check_annealing(options->annealing, error);
}

/* Only the depot may come more than once. */
static wf_status check_initial(const wf_problem *problem, const wf_plan *plan, wf_arena *scratch,
                               wf_error *error) {
    bool *seen = WF_ZEROED(scratch, bool, problem->count);
    if (!seen)
        return wf_out_of_memory(error);
    for (int32_t i = 0; i < plan->stop_count; i++) {
        int32_t stop = plan->stops[i];
        if (stop < 0 || stop >= problem->count || seen[stop])
            return wf_fail(
                error, WF_ERR_INPUT, "the initial plan's entry %d (stop number %d) %s", i, stop,
                stop < 0 || stop >= problem->count ? "is not in the problem" : "is a repeat");
        seen[stop] = !(wf_has_vehicles(&problem->fleet) && stop == wf_depot(problem));
    }
    return WF_OK;
}

wf_status wf_check_request(const wf_problem *problem, const wf_options *options, wf_arena *scratch,
                           wf_error *error) {
    WF_TRY(wf_check_fleet(problem, error));
    WF_TRY(refuse(
        options->method == WF_METHOD_ANNEAL && wf_has_vehicles(&problem->fleet),
        "the anneal method makes one tour, and cannot honour vehicles, loads or times; use auto",
        error));
    return options->initial ? check_initial(problem, options->initial, scratch, error) : WF_OK;
}
