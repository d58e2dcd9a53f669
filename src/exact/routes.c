/* Set partitioning (Balinski and Quandt 1964) over every feasible route, by dynamic programming:
 * the first customer that is left takes each of its routes in turn. */
#include "exact/routes.h"

#include "base/sort.h"
#include "base/status.h"
#include "exact/route_sets.h"
#include "model/proof.h"

/* Beyond this size only tight limits let the method finish, which is worth a large effort only. */
enum { FEW_CUSTOMERS = 13, LARGE_EFFORT = 16 * WF_ROUTES_QUICK };
enum { ANY_NUMBER = 0 };

/* The cheapest way to serve some customers with some vehicles. */
typedef struct {
    double cost;
    int32_t route; /* of the first customer */
} share;

typedef struct {
    const wf_problem *problem;
    int32_t count;
    wf_set all;
    double load, load_limit;
    wf_route_sets sets;

    /* The sets that have a route, by their first customer. */
    int32_t firsts[WF_MOST_CUSTOMERS + 2];
    wf_set *routes;
    int32_t *numbers;

    wf_set_index index;
    share *shares;
    int32_t most_shares;
    wf_steps steps;
    bool cut_short;
    wf_arena *arena;
} partition;

static bool sort_routes(partition *self) {
    const wf_route_set *sets = self->sets.sets;
    int32_t count = self->sets.index.count;
    self->routes = WF_NEW(self->arena, wf_set, count);
    self->numbers = WF_NEW(self->arena, int32_t, count);
    self->most_shares = (int32_t)WF_MIN(WF_MOST_SETS, self->steps.limit / 8);
    self->shares = WF_NEW(self->arena, share, self->most_shares);
    if (self->arena->failed)
        return false;
    for (int32_t number = 1; number < count; number++)
        self->firsts[__builtin_ctzll(sets[number].customers)] += sets[number].cost < INFINITY;
    for (int32_t customer = 0; customer < self->count; customer++)
        self->firsts[customer + 1] += self->firsts[customer];
    for (int32_t number = 1; number < count; number++) {
        if (sets[number].cost == INFINITY)
            continue;
        int32_t at = --self->firsts[__builtin_ctzll(sets[number].customers)];
        self->routes[at] = sets[number].customers;
        self->numbers[at] = number;
    }
    return true;
}

static share serve(partition *self, wf_set customers, double load, int32_t vehicles);

static int32_t one_fewer(int32_t vehicles) {
    return vehicles == ANY_NUMBER ? ANY_NUMBER : vehicles - 1;
}

static void try_route(partition *self, wf_set customers, double load, int32_t vehicles,
                      int32_t number, share *best) {
    const wf_route_set *route = self->sets.sets + number;
    double cost = route->cost;
    if (cost < INFINITY && route->customers != customers)
        cost +=
            serve(self, customers ^ route->customers, load - route->load, one_fewer(vehicles)).cost;
    if (cost < best->cost)
        *best = (share){cost, number};
}

/* Goes through the first customer's routes, or the subsets of the others where those are fewer. */
static share try_routes(partition *self, wf_set customers, double load, int32_t vehicles) {
    int32_t first = __builtin_ctzll(customers);
    wf_set others = customers & (customers - 1);
    int32_t routes = self->firsts[first + 1] - self->firsts[first];
    share best = {INFINITY, -1};
    if ((wf_set)routes / 4 >> __builtin_popcountll(others) == 0) {
        self->steps.taken += routes / 4;
        for (int32_t at = self->firsts[first]; at < self->firsts[first + 1]; at++)
            if (!(self->routes[at] & ~customers))
                try_route(self, customers, load, vehicles, self->numbers[at], &best);
        return best;
    }
    wf_set rest = 0;
    do {
        int32_t number = wf_find_set(&self->sets.index, customers ^ rest, 0);
        self->steps.taken++;
        if (number >= 0)
            try_route(self, customers, load, vehicles, number, &best);
        rest = (rest - others) & others;
    } while (rest);
    return best;
}

static share serve(partition *self, wf_set customers, double load, int32_t vehicles) {
    share none = {INFINITY, -1};
    self->steps.taken++;
    if (vehicles == 1) {
        int32_t number = wf_find_set(&self->sets.index, customers, 0);
        return number < 0 ? none : (share){self->sets.sets[number].cost, number};
    }
    /* The tolerance is granted twice, as `load` carries the rounding of many subtractions. */
    if (vehicles != ANY_NUMBER && load > vehicles * wf_load_limit(self->load_limit))
        return none;
    if (vehicles != ANY_NUMBER && vehicles >= __builtin_popcountll(customers))
        vehicles = ANY_NUMBER;
    int32_t known = wf_find_set(&self->index, customers, vehicles);
    if (known >= 0)
        return self->shares[known];
    self->cut_short |= wf_steps_over(&self->steps);
    share best = self->cut_short ? none : try_routes(self, customers, load, vehicles);
    self->cut_short = self->cut_short || self->index.count == self->most_shares ||
                      (known = wf_add_set(&self->index, customers, vehicles, self->arena)) < 0;
    if (self->cut_short)
        return none;
    return self->shares[known] = best;
}

static bool has_plan(partition *self, int32_t vehicles) {
    return serve(self, self->all, self->load, vehicles).cost < INFINITY;
}

static wf_status make_plan(partition *self, int32_t vehicles, wf_plan **out, wf_error *error) {
    int32_t stops[2 * WF_MOST_CUSTOMERS] = {wf_depot(self->problem)};
    int32_t sizes[WF_MOST_CUSTOMERS] = {1};
    int32_t routes = 0;
    int32_t *next = stops;
    for (wf_set customers = self->all; customers; vehicles = one_fewer(vehicles)) {
        int32_t number = serve(self, customers, 0, vehicles).route;
        sizes[routes] = wf_trace_route(self->problem, &self->sets, number, next);
        next += sizes[routes++];
        customers ^= self->sets.sets[number].customers;
    }
    return wf_plan_from_routes(stops, sizes, WF_MAX(routes, 1), out, error);
}

static wf_status explain(partition *self, wf_error *error) {
    const wf_problem *problem = self->problem;
    int32_t vehicles = problem->fleet.vehicles;
    wf_set stranded = self->all;
    for (int32_t at = 0; at < self->firsts[self->count]; at++)
        stranded &= ~self->routes[at];
    if (stranded)
        return wf_disprove(
            error, "every route that visits %s breaks a limit; relax %s, or take the stop out",
            wf_name_stop(problem, wf_stop_of_customer(problem, __builtin_ctzll(stranded))).text,
            wf_name_limits(problem).text);
    if (vehicles == ANY_NUMBER || (!has_plan(self, ANY_NUMBER) && !self->cut_short))
        return wf_disprove(
            error,
            "each stop lies on some feasible route, but no set of those visits every "
            "stop once, however many vehicles there are; relax %s",
            wf_name_limits(problem).text);
    int32_t needed = vehicles + 1;
    while (!has_plan(self, needed) && !self->cut_short)
        needed++;
    return wf_too_few_vehicles(problem, needed, error, "every plan with fewer breaks a limit");
}

static wf_status solve(partition *self, wf_plan **out, wf_error *error) {
    const wf_problem *problem = self->problem;
    int32_t vehicles = problem->fleet.vehicles;
    /* One vehicle's paths are far fewer, but say less about why there is no plan. */
    bool whole = vehicles == 1 && self->count > FEW_CUSTOMERS;
    if (!wf_list_route_sets(problem, whole, &self->steps, self->arena, &self->sets) ||
        !sort_routes(self))
        return WF_ERR_NO_PLAN;
    for (int32_t stop = 0; stop < problem->count; stop++)
        self->load += wf_demand(&problem->fleet, stop);
    if (self->count == 0 || has_plan(self, vehicles))
        return make_plan(self, vehicles, out, error);
    if (self->cut_short)
        return WF_ERR_NO_PLAN;
    return whole ? wf_too_few_vehicles(problem, 2, error,
                                       "every route through all the stops breaks a limit")
                 : explain(self, error);
}

wf_status wf_solve_routes_exactly(const wf_problem *problem, int64_t effort, wf_budget *budget,
                                  wf_arena *scratch, wf_plan **out, wf_error *error) {
    *out = NULL;
    const wf_block *mark = scratch->newest;
    int32_t count = problem->count - 1;
    wf_status status = WF_ERR_NO_PLAN;
    if (count <= (effort < LARGE_EFFORT ? FEW_CUSTOMERS : WF_MOST_CUSTOMERS)) {
        partition self = {.problem = problem,
                          .count = count,
                          .all = ((wf_set)1 << count) - 1,
                          .load_limit = wf_load_limit(problem->fleet.capacity),
                          .steps = {.budget = budget, .limit = effort},
                          .arena = scratch};
        status = solve(&self, out, error);
    }
    wf_arena_release(scratch, mark);
    if (status != WF_ERR_NO_PLAN)
        return status;
    return scratch->failed ? wf_out_of_memory(error)
                           : wf_fail(error, status, "the problem is too large to try every plan");
}
