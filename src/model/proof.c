#include "model/proof.h"

#include <stdarg.h>
#include <string.h>

static bool forbids_legs(const wf_problem *problem) {
    size_t legs = problem->matrix ? (size_t)problem->count * (size_t)problem->count : 0;
    for (size_t leg = 0; leg < legs; leg++)
        if (isinf(problem->matrix[leg]))
            return true;
    return problem->fleet.durations_forbid;
}

wf_limit_names wf_name_limits(const wf_problem *problem) {
    static const char *const NAMES[] = {"the capacity", "the time windows", "the limit on duration",
                                        "the forbidden legs"};
    const wf_fleet *fleet = &problem->fleet;
    bool present[] = {fleet->capacity < INFINITY, fleet->latest != NULL,
                      fleet->max_duration < INFINITY, forbids_legs(problem)};
    int left = present[0] + present[1] + present[2] + present[3];
    wf_limit_names out = {""};
    for (int i = 0; left > 0; i++) {
        if (!present[i])
            continue;
        size_t length = strlen(out.text);
        left--;
        (void)snprintf(out.text + length, sizeof out.text - length, "%s%s",
                       length == 0 ? ""
                       : left > 0  ? ", "
                                   : " or ",
                       NAMES[i]);
    }
    return out;
}

static wf_status call_for_vehicles(const wf_problem *problem, int32_t needed, const char *reason,
                                   const char *link, const char *remedy, wf_error *error) {
    return wf_disprove(
        error, "at least %d vehicles are needed, but the limit is %d: %.320s; raise --vehicles%s%s",
        needed, problem->fleet.vehicles, reason, link, remedy);
}

wf_status wf_too_small_a_fleet(const wf_problem *problem, int32_t needed, wf_error *error,
                               const char *reason) {
    return call_for_vehicles(problem, needed, reason, " or ", "--capacity", error);
}

wf_status wf_too_few_vehicles(const wf_problem *problem, int32_t needed, wf_error *error,
                              const char *reason, ...) {
    char why[320];
    va_list arguments;
    va_start(arguments, reason);
    (void)vsnprintf(why, sizeof why, reason, arguments);
    va_end(arguments);
    return call_for_vehicles(problem, needed, why, ", or relax ", wf_name_limits(problem).text,
                             error);
}
