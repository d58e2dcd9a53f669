#include "fleet/anneal.h"

#include "fleet/recreate.h"
#include "fleet/ruin.h"

#define CHEAPEST 0.02
#define DEAREST 1e9

/* Raises a price while its rule is broken too often, and lowers it otherwise. */
static double steered(double price, double usual, double steering, double share_kept) {
    price *= 1 + steering * share_kept;
    return WF_MAX(CHEAPEST * usual, WF_MIN(price, DEAREST * usual));
}

static int32_t draw_centre(wf_roster *roster, const wf_climate *climate) {
    if (climate->centres)
        return climate->centres[wf_random_below(&roster->random, climate->centre_count)];
    return WF_FIRST_STOP +
           wf_random_below(&roster->random, roster->district->count - WF_FIRST_STOP);
}

static bool worth_keeping(const wf_roster *roster, const wf_climate *climate) {
    return wf_roster_feasible(roster) &&
           (climate->keeps_latest || !roster->kept_feasible || roster->cost < roster->kept_cost);
}

void wf_anneal(wf_roster *roster, const wf_climate *climate, int32_t trials) {
    int32_t within_capacity = 0;
    int32_t on_time = 0;
    for (int32_t trial = 0; trial < trials; trial++) {
        int32_t centre = draw_centre(roster, climate);
        double temperature = climate->temperature * roster->district->spacings[centre];
        double allowance = -temperature * logf((float)(1 - wf_random_unit(&roster->random)));
        double change = wf_ruin(roster, centre);
        change = wf_recreate(roster, allowance - change) ? wf_drafted_change(roster) : INFINITY;
        /* No change in cost is nearly always no change in the routes. */
        if (change < allowance && change != 0) {
            wf_roster_commit(roster);
            if (worth_keeping(roster, climate))
                wf_roster_keep(roster);
        } else {
            wf_roster_discard(roster);
        }
        within_capacity += roster->overloaded == 0;
        on_time += roster->late == 0;
    }
    wf_prices *prices = &roster->prices;
    prices->load =
        steered(prices->load, climate->usual.load, climate->steering,
                (climate->feas ? climate->feas : 0.6) - (double)within_capacity / trials);
    prices->time = steered(prices->time, climate->usual.time, climate->steering,
                           (climate->feas ? climate->feas : 0.6) - (double)on_time / trials);
}
