/* The messages that say why no set of routes exists. */
#ifndef WF_MODEL_PROOF_H
#define WF_MODEL_PROOF_H

#include "base/status.h"
#include "model/problem.h"

#define wf_disprove(error, ...)                                                                    \
    wf_fail((error), WF_ERR_INFEASIBLE, "no plan exists (proven): " __VA_ARGS__)

/* What can rule a route out: "the capacity or the time windows". */
typedef struct {
    char text[112];
} wf_limit_names;

wf_limit_names wf_name_limits(const wf_problem *problem);

/* WF_ERR_INFEASIBLE, with the number of vehicles needed, the reason and a remedy. */
wf_status wf_too_few_vehicles(const wf_problem *problem, int32_t needed, wf_error *error,
                              const char *reason, ...) __attribute__((format(printf, 4, 5)));

/* The same where the loads alone are the reason, so that no other limit is worth relaxing. */
wf_status wf_too_small_a_fleet(const wf_problem *problem, int32_t needed, wf_error *error,
                               const char *reason);

#endif
