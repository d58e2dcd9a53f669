/* How long the outputs will take, found by writing a few of the stops to memory. */
#include "base/clock.h"
#include "model/problem.h"
#include "outputs.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

/* Beyond the size at which the picture has dots, and any matrix. Below it, writing takes no time.
 */
enum { SAMPLE = 4096, FEWEST_STOPS = WF_MAX_MATRIX_STOPS + 1, TAKES = 3, USUAL_ROUTE = 10 };

/* What a rehearsal in the cache does not show. Replacing a file makes the system flush it. */
#define SLOWDOWN 1.3
#define SECONDS_A_JUMP 40e-9
#define SECONDS_A_BYTE 1e-9
#define SECONDS_A_REPLACING_BYTE 3e-9

static double rehearse(const destination *to, const wf_problem *sample, const wf_plan *plan) {
    double quickest = INFINITY;
    size_t bytes = 0;
    for (int take = 0; take < TAKES; take++) {
        wf_output memory = {0};
        double began = wf_now();
        (void)wf_plan_write(sample, plan, to->format, &memory, NULL);
        quickest = fmin(quickest, wf_now() - began);
        bytes = memory.length;
        free(memory.text);
    }
    bool replaces = !to->output.stream && access(to->output.path, F_OK) == 0;
    return SLOWDOWN * quickest + SAMPLE * SECONDS_A_JUMP +
           (double)bytes * (replaces ? SECONDS_A_REPLACING_BYTE : SECONDS_A_BYTE);
}

/* The first stops of a problem, under limits that any plan keeps to. It owns nothing. */
typedef struct {
    wf_problem problem;
    double demands[SAMPLE], latest[SAMPLE];
    int32_t stops[2 * SAMPLE], route_sizes[SAMPLE];
} excerpt;

static void relax_fleet(excerpt *sample) {
    wf_fleet *fleet = &sample->problem.fleet;
    for (int32_t stop = 0; stop < SAMPLE; stop++) {
        sample->demands[stop] = fleet->demands && stop > 0 ? fleet->demands[stop] : 0;
        sample->latest[stop] = INFINITY;
    }
    fleet->demands = fleet->demands ? sample->demands : NULL;
    fleet->latest = fleet->latest ? sample->latest : NULL;
    fleet->capacity = fleet->demands ? DBL_MAX : INFINITY;
    fleet->max_duration = fleet->max_duration < INFINITY ? DBL_MAX : INFINITY;
    fleet->vehicles = fleet->vehicles ? SAMPLE : 0;
}

/* Routes cost time to write too, so they are as short as the loads will make them, or shorter. */
static int32_t stops_in_route(const wf_problem *problem) {
    const wf_fleet *fleet = &problem->fleet;
    double load = 0;
    for (int32_t stop = 0; fleet->demands && stop < SAMPLE; stop++)
        load += fleet->demands[stop];
    double fitting = load > 0 ? fleet->capacity * SAMPLE / load : INFINITY;
    return wf_has_vehicles(fleet) ? (int32_t)fmax(1, fmin(USUAL_ROUTE, fitting)) : SAMPLE;
}

static wf_plan *plan_excerpt(const wf_problem *problem, excerpt *sample) {
    sample->problem = *problem;
    sample->problem.count = SAMPLE;
    sample->problem.open = false;
    sample->problem.start = sample->problem.end = WF_NO_STOP;
    sample->problem.fixed_count = 0;
    relax_fleet(sample);
    int32_t length = stops_in_route(problem);
    int32_t routes = 0;
    for (int32_t stop = 1, count = 0; stop < SAMPLE; stop++) {
        if ((stop - 1) % length == 0) {
            sample->stops[count++] = 0;
            sample->route_sizes[routes++] = 1;
        }
        sample->stops[count++] = stop;
        sample->route_sizes[routes - 1]++;
    }
    wf_plan *plan = NULL;
    (void)wf_plan_from_routes(sample->stops, sample->route_sizes, routes, &plan, NULL);
    return plan;
}

double seconds_to_deliver(const destinations *to, const wf_problem *problem) {
    excerpt *sample = problem->count >= FEWEST_STOPS ? malloc(sizeof *sample) : NULL;
    wf_plan *plan = sample ? plan_excerpt(problem, sample) : NULL;
    double seconds = 0;
    for (int i = 0; plan && i < to->count; i++)
        seconds += rehearse(&to->items[i], &sample->problem, plan);
    wf_plan_free(plan);
    free(sample);
    return seconds * problem->count / SAMPLE;
}
