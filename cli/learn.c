/* wayfare learn. */
#include "commands.h"
#include "io/text.h"
#include "model/duals.h"

static wf_status learn_file(const request *asked, const char *path, wf_learner *learner,
                            wf_error *error) {
    wf_costs *costs = NULL;
    wf_matching *matching = NULL;
    wf_status status = assign_file(asked, path, NULL, NULL, &costs, &matching, error);
    if (status == WF_OK)
        status = wf_blame(input_name(path), wf_learner_add(learner, costs, matching, error), error);
    wf_matching_free(matching);
    wf_costs_free(costs);
    return status;
}

static wf_status send_duals(destination *to, const void *problem, const void *duals,
                            wf_error *error) {
    (void)problem;
    return wf_duals_write(duals, &to->output, error);
}

static wf_status learn(const request *asked, wf_learner **learner, wf_duals **duals,
                       wf_error *error) {
    destinations to;
    if (asked->operand_count == 0 || asked->outputs.count == 0)
        return wf_fail(error, WF_ERR_INPUT,
                       "learn needs files of costs and a name for the model, as in: wayfare learn "
                       "week*.csv -o model.json");
    WF_TRY(check_standard_input(asked, error));
    WF_TRY(choose_destinations(asked, &to, error));
    WF_TRY(wf_learner_create(learner, error));
    for (int i = 0; i < asked->operand_count; i++)
        WF_TRY(learn_file(asked, asked->operands[i], *learner, error));
    WF_TRY(wf_learner_duals(*learner, duals, error));
    WF_TRY(deliver(&to, send_duals, NULL, *duals, error));
    if (!to.items[to.count - 1].output.stream)
        printf("Learned the duals of %d x %d costs from %d file%s.\n",
               (*duals)->sides[WF_ROWS].count, (*duals)->sides[WF_COLUMNS].count,
               asked->operand_count, asked->operand_count == 1 ? "" : "s");
    return WF_OK;
}

int run_learn(const request *asked) {
    wf_error error;
    wf_learner *learner = NULL;
    wf_duals *duals = NULL;
    wf_status status = learn(asked, &learner, &duals, &error);
    wf_duals_free(duals);
    wf_learner_free(learner);
    return conclude(status, &error);
}
