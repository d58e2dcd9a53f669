/* Ruin and recreate under simulated annealing. */
#ifndef WF_FLEET_ANNEAL_H
#define WF_FLEET_ANNEAL_H

#include "fleet/roster.h"

/* Trials between two looks at the prices, the temperature and the budget. */
enum { WF_STEP = 100 };

typedef struct {
    double temperature;
    double feasible_share;  /* of the trials, that each price is steered toward */
    double steering;        /* the share by which a step may move a price */
    wf_prices usual;        /* prices stay within a wide range around these */
    const int32_t *centres; /* the stops around which to ruin; NULL means all */
    int32_t centre_count;
    bool keeps_latest; /* of the feasible routes that it passes, rather than the cheapest */
} wf_climate;

/* The value at some point from 0 to 1 of an exponential fall. */
static inline double wf_cooled(double hot, double cold, double progress) {
    return hot * pow(cold / hot, progress);
}

/* Makes a step's trials, keeps feasible routes, and steers the prices. False where the budget,
 * which is the calling task's share, allows none. */
bool wf_anneal_step(wf_roster *roster, const wf_climate *climate, wf_budget *budget);

#endif
