/* wayfare generate. */
#include "commands.h"
#include "io/text.h"
#include "model/problem.h"
#include "outputs.h"

#include <string.h>

static wf_status generate(const request *asked, wf_problem **problem, wf_error *error) {
    destinations to;
    if (asked->operand_count != 1)
        return wf_fail(error, WF_ERR_INPUT,
                       "generate needs one kind, as in: wayfare generate tsp -n 100");
    bool cvrp = generates_cvrp(asked);
    if (!cvrp && strcmp(asked->operands[0], "tsp") != 0)
        return wf_fail(error, WF_ERR_INPUT,
                       "generate %s is not supported; the kinds are tsp and cvrp",
                       wf_label_excerpt(asked->operands[0]).text);
    if (!cvrp && asked->capacity > 0)
        return wf_fail(error, WF_ERR_INPUT, "--capacity goes with generate cvrp");
    WF_TRY(wf_check_size(asked->stops, false, error));
    WF_TRY(choose_destinations(asked, &to, error));
    for (int i = 0; i < to.count; i++)
        if (to.items[i].format != WF_FORMAT_CSV && to.items[i].format != WF_FORMAT_TSPLIB)
            return wf_blame(to.items[i].output.path,
                            wf_fail(error, WF_ERR_INPUT, "generate writes .csv, .tsp or .vrp"),
                            error);
    wf_layout layout = asked->clustered ? WF_LAYOUT_CLUSTERED : WF_LAYOUT_UNIFORM;
    int32_t count = (int32_t)asked->stops;
    WF_TRY(cvrp ? wf_generate_cvrp(count, layout, asked->capacity, asked->seed, problem, error)
                : wf_generate_tsp(count, layout, asked->seed, problem, error));
    for (int i = 0; i < to.count; i++) {
        double usual = to.items[i].format == WF_FORMAT_TSPLIB ? 1e6 : 1;
        WF_TRY(wf_points_write(*problem, asked->scale > 0 ? asked->scale : usual,
                               to.items[i].format, &to.items[i].output, error));
    }
    return WF_OK;
}

int run_generate(const request *asked) {
    wf_error error;
    wf_problem *problem = NULL;
    wf_status status = generate(asked, &problem, &error);
    wf_problem_free(problem);
    return conclude(status, &error);
}
