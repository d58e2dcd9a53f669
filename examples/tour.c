/* Solves the file named on the command line, and prints its stops in visiting order.
 *
 *     cc tour.c $(pkg-config --cflags --libs wayfare) -o tour && ./tour stops.csv */
#include <wayfare.h>

#include <stdio.h>

static void print_plan(const wf_problem *problem, const wf_plan *plan) {
    int32_t count = 0;
    const int32_t *stops = wf_plan_route(plan, 0, &count);
    wf_id_buffer buffer;
    for (int32_t i = 0; i < count; i++)
        puts(wf_problem_id(problem, stops[i], &buffer));
    printf("cost %.1f\n", wf_plan_summary(plan).cost);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: tour FILE\n", stderr);
        return 2;
    }
    wf_error error;
    wf_problem *problem = NULL;
    wf_plan *plan = NULL;
    wf_status status = wf_problem_read(&(wf_input){.path = argv[1]}, &problem, &error);
    if (status == WF_OK) {
        wf_options options = wf_options_default();
        options.seed = 7;
        status = wf_solve(problem, &options, &plan, &error);
    }
    if (status == WF_OK)
        print_plan(problem, plan);
    else
        fprintf(stderr, "%s\n", error.message);
    wf_plan_free(plan);
    wf_problem_free(problem);
    return status != WF_OK;
}
