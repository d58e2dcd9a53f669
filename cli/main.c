#include "base/clock.h"
#include "base/number.h"
#include "wayfare.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    static const struct option OPTIONS[] = {{"json", 0, 0, 'j'},       {"time", 1, 0, 't'},
                                            {"iterations", 1, 0, 'i'}, {"target", 1, 0, 'g'},
                                            {"seed", 1, 0, 's'},       {"threads", 1, 0, 'p'},
                                            {"method", 1, 0, 'm'},     {0}};
    double began = wf_now();
    wf_options options = wf_options_default();
    const char *tour = NULL;
    for (int code; (code = getopt_long(argc, argv, "o:", OPTIONS, NULL)) != -1;) {
        if (code == '?')
            return 2;
        tour = code == 'o' ? optarg : tour;
        options.time = code == 't' ? atof(optarg) : options.time;
        options.iterations = code == 'i' ? atoll(optarg) : options.iterations;
        options.target = code == 'g' ? atof(optarg) : options.target;
        options.seed = code == 's' ? (uint64_t)atoll(optarg) : options.seed;
        options.threads = code == 'p' ? atoi(optarg) : options.threads;
        options.method = code == 'm' && *optarg == 'g' ? WF_METHOD_GREEDY : options.method;
    }
    if (optind + 2 != argc)
        return 2;
    wf_error error;
    wf_problem *problem = NULL;
    wf_plan *plan = NULL;
    wf_status status = wf_problem_read(&(wf_input){.path = argv[optind + 1]}, &problem, &error);
    if (options.time > 0)
        options.time = fmax(1e-6, options.time - (wf_now() - began));
    if (status == WF_OK)
        status = wf_solve(problem, &options, &plan, &error);
    if (status != WF_OK) {
        fprintf(stderr, "wayfare: %s\n", error.message);
        return status == WF_ERR_INPUT ? 2 : status <= WF_ERR_NO_PLAN ? 3 : 1;
    }
    wf_summary summary = wf_plan_summary(plan);
    int32_t count = 0;
    const int32_t *stops = wf_plan_route(plan, 0, &count);
    printf("{\"status\": \"%s\", \"cost\": %.17g, \"seconds\": %.6f, \"iterations\": %lld, "
           "\"routes\": [{\"stops\": [",
           summary.stop == WF_STOP_OPTIMAL ? "optimal" : "feasible", summary.cost, wf_now() - began,
           (long long)summary.iterations);
    for (int32_t i = 0; i < count; i++) {
        fputs_unlocked(i ? "\", \"" : "\"", stdout);
        fputs_unlocked(wf_format_integer(stops[i] + 1).text, stdout);
    }
    puts("\"]}]}");
    FILE *file = tour ? fopen(tour, "w") : NULL;
    if (file) {
        fprintf(file, "TYPE : TOUR\nDIMENSION : %d\nTOUR_SECTION\n", count);
        for (int32_t i = 0; i < count; i++)
            fprintf(file, "%d\n", stops[i] + 1);
        fputs("-1\nEOF\n", file);
        fclose(file);
    }
    wf_plan_free(plan);
    wf_problem_free(problem);
    return 0;
}
