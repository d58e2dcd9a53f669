/* Hands each long route to the tour engine, which orders hundreds of stops better than strings of
 * a few can. */
#include "base/status.h"
#include "model/problem.h"
#include "solve/request.h"

#include <string.h>

enum { FEWEST_STOPS = 50, STOPS_PER_KICK = 8 };
/* An iteration of the tour engine is as much work as this many of the fleet engine. */
enum { ITERATIONS_PER_KICK = 300 };

typedef struct {
    wf_request *request;
    const wf_problem *problem;
    int64_t kicks_per_group; /* for every STOPS_PER_KICK stops */
    atomic_bool failed;
} polisher;

/* The problem of one route's stops alone. */
static bool cut_problem(const wf_problem *whole, const int32_t *stops, int32_t count,
                        wf_arena *arena, wf_problem *out) {
    size_t width = whole->matrix ? (size_t)count : (size_t)whole->dimensions;
    double *rows = WF_NEW(arena, double, (size_t)count *width);
    if (!rows)
        return false;
    for (int32_t i = 0; i < count; i++)
        for (size_t j = 0; j < width; j++)
            rows[i * width + j] = whole->matrix
                                      ? whole->matrix[(size_t)stops[i] * whole->count + stops[j]]
                                      : wf_position(whole, stops[i])[j];
    *out = (wf_problem){.count = count,
                        .metric = whole->metric,
                        .rounding = whole->rounding,
                        .coordinates = whole->matrix ? NULL : rows,
                        .dimensions = whole->dimensions,
                        .matrix = whole->matrix ? rows : NULL,
                        .symmetric = whole->symmetric,
                        .open = whole->open,
                        .start = 0,
                        .end = WF_NO_STOP,
                        .fleet = {.capacity = INFINITY, .max_duration = INFINITY}};
    return true;
}

static wf_status shorten(polisher *self, wf_request *part, wf_plan *order, int32_t *stops) {
    int32_t count = order->stop_count;
    wf_problem problem;
    if (!cut_problem(self->problem, stops, count, &part->arena, &problem))
        return WF_ERR_MEMORY;
    for (int32_t i = 0; i < count; i++)
        order->stops[i] = i;
    double before = 0;
    double after = 0;
    WF_TRY(wf_solve_tour(part, &problem, NULL));
    WF_TRY(wf_check(&problem, order, &before, NULL));
    WF_TRY(wf_check(&problem, part->plan, &after, NULL));
    memcpy(order->stops, stops, (size_t)count * sizeof *stops);
    for (int32_t i = 0; after < before && i < count; i++)
        stops[i] = order->stops[part->plan->stops[i]];
    return WF_OK;
}

static void polish_route(void *context, int32_t route, int32_t worker) {
    (void)worker;
    polisher *self = context;
    wf_request *request = self->request;
    const int32_t *starts = request->plan->route_starts;
    int32_t count = starts[route + 1] - starts[route];
    if (count < FEWEST_STOPS || wf_budget_over(&request->budget))
        return;
    wf_plan *order = wf_plan_create(count);
    wf_options options = wf_options_default();
    options.seed = request->options->seed + (uint64_t)self->kicks_per_group;
    options.iterations = self->kicks_per_group * (count / STOPS_PER_KICK);
    options.initial = order;
    wf_request part = {.options = &options};
    wf_budget_share(&part.budget, &request->budget, options.iterations);
    part.budget.options = &options;
    if (!order ||
        shorten(self, &part, order, request->plan->stops + starts[route]) == WF_ERR_MEMORY)
        self->failed = true;
    wf_plan_free(order);
    wf_plan_free(part.plan);
    wf_arena_free(&part.arena);
}

wf_status wf_polish_long_routes(wf_request *request, const wf_problem *problem, wf_error *error) {
    wf_budget *budget = &request->budget;
    polisher self = {.request = request, .problem = problem, .kicks_per_group = 1};
    do {
        wf_parallel_for(request->team, request->plan->route_count, polish_route, &self);
        if (self.failed)
            return wf_out_of_memory(error);
        int64_t work = self.kicks_per_group * ITERATIONS_PER_KICK * problem->count / STOPS_PER_KICK;
        if (!wf_budget_over(budget))
            wf_budget_spend(budget, wf_budget_allow(budget, work));
        self.kicks_per_group *= 2;
    } while (!wf_budget_open_ended(budget) && !wf_budget_over(budget) &&
             self.kicks_per_group < INT32_MAX);
    return WF_OK;
}
