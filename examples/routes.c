/* Sends vans from a yard to six orders with loads and opening hours, and prints their timetable.
 *
 *     cc routes.c $(pkg-config --cflags --libs wayfare) -o routes && ./routes */
#include <wayfare.h>

#include <math.h>
#include <stdio.h>

enum { STOPS = 7 };

static const double XY[2 * STOPS] = {0, 0, 12, 5, 15, -8, 6, -8, -9, 12, -20, 0, -5, -12};
static const double DEMANDS[STOPS] = {0, 4, 3, 2, 5, 3, 2};
static const double EARLIEST[STOPS] = {0, 0, 40, 0, 30, 0, 0};
static const double LATEST[STOPS] = {200, 20, 60, INFINITY, 90, INFINITY, 25};
static const double SERVICE[STOPS] = {0, 5, 5, 5, 5, 5, 5};

static wf_status describe(wf_problem **problem, wf_error *error) {
    wf_status status = wf_problem_from_points(XY, STOPS, problem, error);
    if (status == WF_OK)
        status = wf_problem_set_demands(*problem, DEMANDS, error);
    if (status == WF_OK)
        status = wf_problem_set_capacity(*problem, 10, error);
    if (status == WF_OK)
        status = wf_problem_set_windows(*problem, EARLIEST, LATEST, error);
    if (status == WF_OK)
        status = wf_problem_set_service(*problem, SERVICE, error);
    return status;
}

static wf_status print_route(const wf_problem *problem, const wf_plan *plan, int32_t route,
                             wf_error *error) {
    wf_route_summary whole;
    wf_visit visits[STOPS];
    wf_status status = wf_plan_schedule(problem, plan, route, &whole, visits, error);
    if (status != WF_OK)
        return status;
    int32_t count = 0;
    const int32_t *stops = wf_plan_route(plan, route, &count);
    printf("van %d leaves at %.1f with a load of %g\n", route + 1, whole.departure, whole.load);
    for (int32_t i = 1; i < count; i++)
        printf("  order %d at %.1f\n", stops[i], visits[i].start);
    return WF_OK;
}

int main(void) {
    wf_error error;
    wf_problem *problem = NULL;
    wf_plan *plan = NULL;
    wf_status status = describe(&problem, &error);
    if (status == WF_OK)
        status = wf_solve(problem, NULL, &plan, &error);
    for (int32_t route = 0; status == WF_OK && route < wf_plan_route_count(plan); route++)
        status = print_route(problem, plan, route, &error);
    if (status == WF_OK)
        printf("cost %.1f\n", wf_plan_summary(plan).cost);
    else
        fprintf(stderr, "%s\n", error.message);
    wf_plan_free(plan);
    wf_problem_free(problem);
    return status != WF_OK;
}
