/* The commands. Each reports its own failures and returns the exit status. */
#ifndef WF_CLI_COMMANDS_H
#define WF_CLI_COMMANDS_H

#include "batch.h"
#include "options.h"
#include "outputs.h"

int run_solve(const request *asked);
int run_assign(const request *asked);
int run_learn(const request *asked);
int run_check(const request *asked);
int run_generate(const request *asked);
int run_eval(const request *asked);
int run_train(const request *asked);

/* Both predict, and eval of a figure. */
int run_figures(const request *asked);

/* WF_TASK_ROUTES where the first operand names none. */
wf_task figure_asked_for(const request *asked);

/* Prints a message on standard error. */
void complain(const wf_error *error);

/* Prints the message of a failure, and returns the exit status for any status. */
int conclude(wf_status status, const wf_error *error);

/* How the options say to read a problem, and a plan. */
wf_input input_for(const request *asked, const char *path);
wf_input plan_input_for(const request *asked, const char *path);

/* Reads a problem as the options describe it. */
wf_status load_problem(const request *asked, wf_input input, wf_problem **out, wf_error *error);

/* All but the model and the initial plan, which have to be read. */
wf_options options_for(const request *asked);

wf_objective objective_of(const request *asked);

/* Reads and solves the assignment in `path`. `duals` may be NULL, and outside a batch `file` is. */
wf_status assign_file(const request *asked, const char *path, const batch_file *file,
                      const wf_duals *duals, wf_costs **costs, wf_matching **matching,
                      wf_error *error);

/* Refuses a command line that reads standard input twice. */
wf_status check_standard_input(const request *asked, wf_error *error);

/* What messages call an input. */
const char *input_name(const char *path);

#endif
