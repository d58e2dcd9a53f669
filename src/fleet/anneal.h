/* Ruin and recreate under simulated annealing. */
#ifndef WF_FLEET_ANNEAL_H
#define WF_FLEET_ANNEAL_H

#include "fleet/roster.h"

/* Iterations between two looks at the prices, the temperature and the budget. */
enum { WF_STEP = 100 };

typedef struct {
    double temperature;
    double feas;
    double steering;        /* the share by which a step may move a price */
    wf_prices usual;        /* prices stay within a wide range around these */
    const int32_t *centres; /* the stops around which to ruin; NULL means all */
    int32_t centre_count;
    bool keeps_latest; /* of the feasible routes that it passes, rather than the cheapest */
} wf_climate;

/* The temperature, in a job's units, at some point from 0 to 1 of cooling from hot to cold. */
static inline double wf_cooled(double hot, double cold, double progress) {
    return hot * pow(cold / hot, progress);
}

/* Makes up to WF_STEP trials, keeps feasible routes, and steers the prices. */
void wf_anneal(wf_roster *roster, const wf_climate *climate, int32_t trials);

#endif
