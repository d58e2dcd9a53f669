/* Several files, answered one after another. */
#include "base/status.h"
#include "commands.h"
#include "io/matching_files.h"

static wf_status prepare(const request *asked, destinations *to, wf_error *error) {
    bool assigns = asked->command == ASSIGN;
    if (asked->operand_count == 0)
        return wf_fail(error, WF_ERR_INPUT,
                       assigns ? "assign needs a file of costs; see wayfare assign --help"
                               : "solve needs a file of stops; see wayfare solve --help");
    if (asked->operand_count > 1 && asked->outputs.count)
        return wf_fail(
            error, WF_ERR_INPUT,
            "-o holds one %s, but there are %d files; use --json, or solve them one by one",
            assigns ? "matching" : "plan", asked->operand_count);
    WF_TRY(check_standard_input(asked, error));
    WF_TRY(choose_destinations(asked, to, error));
    return assigns ? check_each_format(to, wf_format_holds_matching, error) : WF_OK;
}

int run_batch(const request *asked, answer_fn *answer, void *user) {
    wf_error error;
    destinations to;
    wf_status status = prepare(asked, &to, &error);
    if (status != WF_OK)
        return conclude(status, &error);
    int gravest = 0; /* 1, then 2, then 3 */
    for (int index = 0; index < asked->operand_count; index++) {
        if (index > 0 && !asked->json && !asked->format)
            putchar('\n');
        status = answer(asked, index, &to, user, &error);
        int exit_status = conclude(status, &error);
        if (exit_status && (!gravest || exit_status < gravest))
            gravest = exit_status;
        if (exit_status && asked->json && asked->operand_count > 1)
            wf_failure_write(input_name(asked->operands[index]), status, error.message,
                             &(wf_output){.stream = stdout}, NULL);
    }
    return gravest;
}
