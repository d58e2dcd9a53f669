/* The cheapest feasible route through each set of customers that has one. */
#ifndef WF_EXACT_ROUTE_SETS_H
#define WF_EXACT_ROUTE_SETS_H

#include "exact/set_index.h"
#include "exact/steps.h"
#include "model/problem.h"

enum { WF_MOST_CUSTOMERS = 63, WF_MOST_SETS = 1 << 19 };

/* Customers are the stops other than the depot, numbered from 0. */
static inline int32_t wf_stop_of_customer(const wf_problem *problem, int32_t customer) {
    return customer + (customer >= wf_depot(problem));
}

typedef struct wf_path wf_path;

typedef struct {
    wf_set customers;
    double load;
    double cost;       /* INFINITY where paths lead through the set, but no route ends with it */
    int32_t paths;     /* the first of them */
    int32_t best_path; /* the route */
} wf_route_set;

typedef struct {
    wf_route_set *sets; /* smaller sets first, from the empty one */
    wf_set_index index;
    wf_path *paths;
} wf_route_sets;

/* With `whole`, only the route through all customers is wanted. False where the effort or the
 * memory runs out. */
bool wf_list_route_sets(const wf_problem *problem, bool whole, wf_steps *steps, wf_arena *arena,
                        wf_route_sets *out);

/* Writes a set's route, the depot first, and returns its number of stops. */
int32_t wf_trace_route(const wf_problem *problem, const wf_route_sets *sets, int32_t number,
                       int32_t *stops);

#endif
