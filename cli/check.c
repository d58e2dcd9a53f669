/* wayfare check. */
#include "commands.h"
#include "io/text.h"
#include "outputs.h"

static wf_status check_plan(const request *asked, wf_problem **problem, wf_plan **plan,
                            wf_error *error) {
    destinations to;
    if (asked->operand_count != 2)
        return wf_fail(error, WF_ERR_INPUT,
                       "check needs a problem and a plan: wayfare check FILE PLAN");
    const char *path = asked->operands[1];
    WF_TRY(check_standard_input(asked, error));
    WF_TRY(choose_destinations(asked, &to, error));
    WF_TRY(load_problem(asked, asked->operands[0], problem, error));
    WF_TRY(check_formats(&to, *problem, error));
    WF_TRY(load_plan(asked, path, *problem, WF_MATCH_STRICT, plan, error));
    WF_TRY(wf_blame(input_name(path), wf_check(*problem, *plan, NULL, error), error));
    return deliver(&to, *problem, *plan, error);
}

int run_check(const request *asked) {
    wf_error error;
    wf_problem *problem = NULL;
    wf_plan *plan = NULL;
    wf_status status = check_plan(asked, &problem, &plan, &error);
    if (status == WF_ERR_INFEASIBLE && asked->json)
        wf_failure_write(input_name(asked->operands[0]), status, error.message,
                         &(wf_output){.stream = stdout}, NULL);
    wf_plan_free(plan);
    wf_problem_free(problem);
    return conclude(status, &error);
}
