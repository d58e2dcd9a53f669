/* Seeded instances. Only exact arithmetic is used, so a seed gives the same points everywhere. */
#include "base/random.h"
#include "base/status.h"
#include "model/problem.h"

#include <math.h>
#include <stdlib.h>

enum { STEPS = 1000000, STOPS_IN_CLUSTER = 100, LARGEST_DEMAND = 9 };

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

/* The sizes of the literature on learned solvers (Nazari et al. 2018, Kwon et al. 2020), joined by
 * straight lines. Beyond them, routes and their number both grow with the root of the size. */
static double usual_capacity(int32_t customers) {
    static const struct {
        double customers, capacity;
    } KNOWN[] = {{0, 30},   {20, 30},  {50, 40},  {100, 50},
                 {125, 55}, {150, 60}, {200, 70}, {500, 100}};
    for (size_t i = 1; i < sizeof KNOWN / sizeof *KNOWN; i++)
        if (customers <= KNOWN[i].customers) {
            double share = (customers - KNOWN[i - 1].customers) /
                           (KNOWN[i].customers - KNOWN[i - 1].customers);
            return round(KNOWN[i - 1].capacity +
                         share * (KNOWN[i].capacity - KNOWN[i - 1].capacity));
        }
    return round(100 * sqrt(customers / 500.0));
}

wf_status wf_generate_cvrp(int32_t customers, wf_layout layout, double capacity, uint64_t seed,
                           wf_problem **out, wf_error *error) {
    *out = NULL;
    WF_TRY(wf_check_size(customers, false, error));
    if (capacity != 0 && !(capacity >= LARGEST_DEMAND && capacity <= WF_MAX_MAGNITUDE))
        return wf_fail(error, WF_ERR_INPUT,
                       "the capacity must be from %d, the largest demand, to 1e100",
                       LARGEST_DEMAND);
    wf_problem *problem = NULL;
    WF_TRY(wf_generate_tsp(customers + 1, layout, seed, &problem, error));
    problem->fleet.capacity = capacity != 0 ? capacity : usual_capacity(customers);
    problem->fleet.demands = wf_filled((size_t)problem->count, 0);
    if (!problem->fleet.demands) {
        wf_problem_free(problem);
        return wf_out_of_memory(error);
    }
    wf_random random = wf_random_seeded(wf_hash(seed));
    for (int32_t stop = 1; stop < problem->count; stop++)
        problem->fleet.demands[stop] = 1 + wf_random_below(&random, LARGEST_DEMAND);
    *out = problem;
    return WF_OK;
}
