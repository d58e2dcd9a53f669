/* wayfare generate. */
#include "commands.h"
#include "io/text.h"
#include "model/costs.h"
#include "model/problem.h"
#include "outputs.h"

static wf_status generate_stops(const request *asked, wf_problem **problem, wf_error *error) {
    destinations to;
    bool cvrp = generates(asked, "cvrp");
    if (!cvrp && !generates(asked, "tsp"))
        return wf_fail(error, WF_ERR_INPUT,
                       "generate %s is not supported; the kinds are tsp, cvrp and assignment",
                       wf_label_excerpt(asked->operands[0]).text);
    if (asked->for_assignments)
        return wf_fail(error, WF_ERR_INPUT, "--%s goes with generate assignment",
                       asked->for_assignments);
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

static wf_status generate_costs(const request *asked, wf_costs **costs, wf_error *error) {
    destinations to;
    int64_t columns = asked->columns ? asked->columns : asked->stops;
    if (asked->for_routes)
        return wf_fail(error, WF_ERR_INPUT, "generate assignment does not take --%s",
                       asked->for_routes);
    WF_TRY(wf_check_sides(asked->stops, columns, error));
    WF_TRY(choose_destinations(asked, &to, error));
    for (int i = 0; i < to.count; i++)
        if (to.items[i].format != WF_FORMAT_CSV)
            return wf_blame(to.items[i].output.path,
                            wf_fail(error, WF_ERR_INPUT, "generate assignment writes .csv"), error);
    wf_cost_recipe recipe = {.rows = (int32_t)asked->stops,
                             .columns = (int32_t)columns,
                             .family = (wf_cost_family)asked->family,
                             .seed = asked->seed,
                             .pairs_per_row =
                                 asked->sparse < INT32_MAX ? (int32_t)asked->sparse : INT32_MAX,
                             .noise = asked->noise,
                             .noise_seed = asked->noise_seed};
    WF_TRY(wf_generate_assignment(&recipe, costs, error));
    for (int i = 0; i < to.count; i++)
        WF_TRY(wf_costs_write(*costs, &to.items[i].output, error));
    return WF_OK;
}

int run_generate(const request *asked) {
    wf_error error;
    wf_problem *problem = NULL;
    wf_costs *costs = NULL;
    wf_status status = WF_ERR_INPUT;
    if (asked->operand_count != 1)
        wf_describe(&error, "generate needs one kind, as in: wayfare generate tsp -n 100");
    else if (generates(asked, "assignment"))
        status = generate_costs(asked, &costs, &error);
    else
        status = generate_stops(asked, &problem, &error);
    wf_problem_free(problem);
    wf_costs_free(costs);
    return conclude(status, &error);
}
