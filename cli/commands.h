/* The commands. Each reports its own failures and returns the exit status. */
#ifndef WF_CLI_COMMANDS_H
#define WF_CLI_COMMANDS_H

#include "options.h"

int run_solve(const request *asked);
int run_check(const request *asked);
int run_generate(const request *asked);

/* Prints the message of a failure, and returns the exit status for any status. */
int conclude(wf_status status, const wf_error *error);

/* Reads the problem in `path` as the options describe it. */
wf_status load_problem(const request *asked, const char *path, wf_problem **out, wf_error *error);

wf_status load_plan(const request *asked, const char *path, const wf_problem *problem,
                    wf_match match, wf_plan **out, wf_error *error);

/* Refuses a command line that reads standard input twice. */
wf_status check_standard_input(const request *asked, wf_error *error);

/* What messages call an input. */
const char *input_name(const char *path);

#endif
