/* The wayfare command. */
#include "base/clock.h"
#include "base/status.h"
#include "commands.h"
#include "model/labels.h"

#include <signal.h>

void complain(const wf_error *error) {
    /* File names reach a message unfiltered, and must not steer the terminal. */
    wf_error shown = *error;
    for (char *at = shown.message; *at; at++)
        for (size_t length = wf_control_length(at); length > 0; length--)
            at[length - 1] = '?';
    (void)fprintf(stderr, "wayfare: %s\n", shown.message);
}

int conclude(wf_status status, const wf_error *error) {
    if (status == WF_OK)
        return 0;
    complain(error);
    if (status == WF_ERR_INPUT)
        return 2;
    return status == WF_ERR_INFEASIBLE || status == WF_ERR_NO_PLAN ? 3 : 1;
}

int main(int argc, char **argv) {
    double began = wf_now();
    request asked;
    wf_error error;
    wf_status status = parse_request(argc, argv, &asked, &error);
    asked.began = began;
    if (status != WF_OK)
        return conclude(status, &error);
    if (asked.help || asked.version) {
        if (asked.help)
            print_help(asked.command);
        else
            puts("wayfare " WF_VERSION);
        return fflush(stdout) != 0;
    }
    /* A limit on file size then fails the write, which removes its temporary file. */
    (void)signal(SIGXFSZ, SIG_IGN);
    switch (asked.command) {
    case SOLVE:
        return run_solve(&asked);
    case ASSIGN:
        return run_assign(&asked);
    case LEARN:
        return run_learn(&asked);
    case CHECK:
        return run_check(&asked);
    case GENERATE:
        return run_generate(&asked);
    case EVAL:
        return figure_asked_for(&asked) == WF_TASK_ROUTES ? run_eval(&asked) : run_figures(&asked);
    case PREDICT:
        return run_figures(&asked);
    case TRAIN:
        return run_train(&asked);
    default:
        wf_describe(&error, "give a command, as in: wayfare solve stops.csv; see wayfare --help");
        return conclude(WF_ERR_INPUT, &error);
    }
}
