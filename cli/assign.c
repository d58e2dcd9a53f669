/* wayfare assign. Half a matching is of no use, so Ctrl-C simply ends the process. */
#include "commands.h"
#include "io/text.h"
#include "model/costs.h"

wf_status assign_file(const request *asked, const char *path, const batch_file *file,
                      const wf_duals *duals, wf_costs **costs, wf_matching **matching,
                      wf_error *error) {
    wf_input input = input_for(asked, path);
    wf_assign_options options = wf_assign_options_default();
    options.objective = objective_of(asked);
    options.duals = duals;
    if (asked->method != NOT_GIVEN)
        options.method = (wf_assign_method)asked->method;
    if (asked->repair != NOT_GIVEN)
        options.repair = (wf_repair)asked->repair;
    WF_TRY(wf_costs_read(&input, costs, error));
    if ((*costs)->doubt) {
        wf_error note;
        wf_describe(&note, "%s: %s", input.path, (*costs)->doubt);
        warn_in_turn(file, &note);
    }
    return wf_blame(input.path, wf_assign(*costs, &options, matching, error), error);
}

/* `user` points to the duals to start from, which --stream replaces by those of each answer. */
static wf_status answer(const request *asked, const batch_file *file, void *user, wf_error *error) {
    wf_duals **duals = user;
    wf_costs *costs = NULL;
    wf_matching *matching = NULL;
    wf_status status = assign_file(asked, file->path, file, *duals, &costs, &matching, error);
    if (status == WF_OK) {
        status = deliver(file->to, send_matching, costs, matching, error);
        if (status == WF_ERR_INFEASIBLE) /* the writers' checker turned down our own answer */
            status = wf_blame("a fault in Wayfare", WF_ERR_INTERNAL, error);
    }
    if (status == WF_OK && asked->stream) {
        wf_duals_free(*duals);
        status = wf_duals_from_matching(costs, matching, duals, error);
    }
    wf_matching_free(matching);
    wf_costs_free(costs);
    return status;
}

int run_assign(const request *asked) {
    wf_error error;
    wf_duals *duals = NULL;
    wf_input stored = input_for(asked, asked->duals);
    stored.encoding = NULL;
    wf_status status = check_standard_input(asked, &error);
    if (status == WF_OK && asked->duals)
        status = wf_duals_read(&stored, &duals, &error);
    if (status != WF_OK)
        return conclude(status, &error);
    int exit_status = run_batch(asked, answer, (void *)&duals);
    wf_duals_free(duals);
    return exit_status;
}
