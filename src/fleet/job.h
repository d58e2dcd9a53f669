/* One set of routes being improved, with the limits and threads that the engine's stages share. */
#ifndef WF_FLEET_JOB_H
#define WF_FLEET_JOB_H

#include "base/random.h"
#include "fleet/routes.h"

typedef struct {
    double load, time;
} wf_prices;

typedef struct {
    const wf_network *network;
    wf_budget *budget;
    wf_team *team;
    wf_arena *arena;
    wf_random random;
    double unit;      /* the size of a change in cost that matters; temperatures are in these */
    wf_prices prices; /* to begin with, of a unit of overload and of overtime */
    wf_routes best;
    bool warm; /* the first routes came from a good earlier plan */

    /* A search runs from one point of the budget, for some iterations or else to its end. */
    double used_before, stint;
    int64_t iterations_before;
    bool until_feasible;
} wf_fleet_job;

/* Keeps a copy of the routes where they are the best so far, and says whether they are. */
bool wf_fleet_offer(wf_fleet_job *job, const wf_routes *routes);

/* Tells the budget of a feasible plan's cost, or INFINITY, and of iterations done. Says whether
 * the job is over. */
bool wf_fleet_over(wf_fleet_job *job, double cost, int64_t iterations);

/* How much of the search is done, from 0 to 1. */
double wf_fleet_progress(const wf_fleet_job *job);

/* About how many iterations the whole search has. */
double wf_fleet_iterations(const wf_fleet_job *job);

/* Sets the unit and the prices, from the legs of these routes. */
bool wf_fleet_gauge(wf_fleet_job *job, const wf_routes *routes);

#endif
