/* One set of routes being improved, with the limits and threads that the engine's stages share. */
#ifndef WF_FLEET_JOB_H
#define WF_FLEET_JOB_H

#include "base/random.h"
#include "fleet/routes.h"

/* Of a unit of overload, and of overtime. */
typedef struct {
    double load, time;
} wf_prices;

/* One search: it runs between two points of the budget, and for `iterations` at most. */
typedef struct {
    double used_before, used_after;
    int64_t iterations_before;
    double iterations;
    double weight; /* of an iteration, against a plain one on short routes */
    bool until_feasible;
    double hot, cold; /* its first and last temperature */
} wf_stint;

typedef struct {
    const wf_network *network;
    wf_budget *budget;
    wf_team *team;
    wf_arena *arena;
    wf_random random;
    double unit;      /* the size of a change in cost that matters */
    wf_prices prices; /* the usual ones, which a search begins with */
    bool warm;        /* the first routes are too good, or too hard won, to melt lightly */
    wf_stint stint;
    wf_routes best;
    wf_routes tight; /* feasible with fewer vehicles than the first best, where such were found */
} wf_fleet_job;

/* Sets the unit and the prices, from the legs of these routes. */
bool wf_fleet_gauge(wf_fleet_job *job, const wf_routes *routes);

/* Keeps a copy of the routes where they are the best so far. */
void wf_fleet_offer(wf_fleet_job *job, const wf_routes *routes);

/* Tells the budget of a feasible plan's cost, or INFINITY, and of iterations done. Says whether
 * the stint is over. */
bool wf_fleet_over(wf_fleet_job *job, double cost, int64_t iterations);

/* How much of the stint is done, from 0 to 1. */
double wf_fleet_progress(const wf_fleet_job *job);

/* About how many iterations the whole stint has. */
double wf_fleet_iterations(const wf_fleet_job *job);

#endif
