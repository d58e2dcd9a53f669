/* How long the outputs will take, found by writing a few of the stops to memory. */
#include "base/clock.h"
#include "model/plan.h"
#include "model/problem.h"
#include "outputs.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

/* Beyond the size at which the picture has dots, and any matrix. Below it, writing takes no time.
 */
enum { SAMPLE = 4096, FEWEST_STOPS = WF_MAX_MATRIX_STOPS + 1, TAKES = 3 };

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

double seconds_to_deliver(const destinations *to, const wf_problem *problem) {
    wf_plan *plan = problem->count >= FEWEST_STOPS ? wf_plan_create(SAMPLE) : NULL;
    if (!plan)
        return 0;
    for (int32_t stop = 0; stop < SAMPLE; stop++)
        plan->stops[stop] = stop;
    wf_problem sample = *problem; /* a loop through the first stops, which owns nothing */
    sample.count = SAMPLE;
    sample.open = false;
    sample.start = sample.end = WF_NO_STOP;
    sample.fixed_count = 0;
    double seconds = 0;
    for (int i = 0; i < to->count; i++)
        seconds += rehearse(&to->items[i], &sample, plan);
    wf_plan_free(plan);
    return seconds * problem->count / SAMPLE;
}
