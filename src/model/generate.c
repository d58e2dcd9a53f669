/* Seeded instances. Only exact arithmetic is used, so a seed gives the same points everywhere. */
#include "base/random.h"
#include "base/status.h"
#include "model/problem.h"

#include <math.h>
#include <stdlib.h>

enum { STEPS = 1000000, STOPS_IN_CLUSTER = 100 };

/* Twelve uniform numbers add up to nearly a normal one with deviation 1. */
static double bell(wf_random *random) {
    double sum = -6;
    for (int32_t i = 0; i < 12; i++)
        sum += wf_random_unit(random);
    return sum;
}

/* After the DIMACS TSP Challenge: a centre for every 100 stops, and deviation 1 / sqrt(count). */
static void place_in_cluster(wf_random *random, int32_t count, uint64_t seed, double *point) {
    int32_t clusters = count < 4 * STOPS_IN_CLUSTER ? 4 : count / STOPS_IN_CLUSTER;
    double deviation = 0.1 / sqrt(clusters);
    uint64_t cluster = (uint64_t)wf_random_below(random, clusters);
    wf_random centres = wf_random_seeded(wf_hash(seed) + cluster + 1);
    for (int32_t axis = 0; axis < 2; axis++) {
        double centre = wf_random_unit(&centres);
        do
            point[axis] = centre + deviation * bell(random);
        while (point[axis] < 0 || point[axis] >= 1);
    }
}

wf_status wf_generate_tsp(int32_t count, wf_layout layout, uint64_t seed, wf_problem **out,
                          wf_error *error) {
    *out = NULL;
    WF_TRY(wf_check_size(count, false, error));
    if ((unsigned)layout > WF_LAYOUT_CLUSTERED)
        return wf_fail(error, WF_ERR_INPUT, "%d is not a layout", (int)layout);
    wf_problem *problem = wf_problem_create();
    if (problem)
        problem->coordinates = calloc((size_t)count, 2 * sizeof(double));
    if (!problem || !problem->coordinates) {
        wf_problem_free(problem);
        return wf_out_of_memory(error);
    }
    problem->count = count;
    wf_random random = wf_random_seeded(seed);
    for (int32_t stop = 0; stop < count; stop++) {
        double *point = wf_position(problem, stop);
        if (layout == WF_LAYOUT_CLUSTERED)
            place_in_cluster(&random, count, seed, point);
        for (int32_t axis = 0; axis < 2; axis++) {
            double exact = layout == WF_LAYOUT_CLUSTERED ? point[axis] : wf_random_unit(&random);
            point[axis] = floor(exact * STEPS) / STEPS;
        }
    }
    *out = problem;
    return WF_OK;
}
