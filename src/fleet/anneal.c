#include "fleet/anneal.h"

#include "fleet/recreate.h"
#include "fleet/ruin.h"

/* The range of a price, in usual ones. */
#define CHEAPEST 0.02
#define DEAREST 1e9

enum { DRAWS_FOR_BROKEN = 8 };

/* Raises a price while its rule is broken too often, and lowers it otherwise. */
static double steered(const wf_climate *climate, double price, double usual,
                      double feasible_share) {
    price *= 1 + climate->steering * (climate->feasible_share - feasible_share);
    return WF_MAX(CHEAPEST * usual, WF_MIN(price, DEAREST * usual));
}

/* Until some routes are feasible, most trials go where a rule is broken. */
static int32_t draw_centre(wf_roster *roster, const wf_climate *climate) {
    if (climate->centres)
        return climate->centres[wf_random_below(&roster->random, climate->centre_count)];
    int32_t centre = wf_any_stop(roster);
    for (int32_t draws = 1; !roster->kept_feasible && draws < DRAWS_FOR_BROKEN; draws++) {
        const wf_route *route = &roster->routes[roster->places[centre].route];
        if (wf_priced_cost(roster, route) >
            WF_MIN(route->cost, roster->district->rules.forbidden / 2))
            break;
        centre = wf_any_stop(roster);
    }
    return centre;
}

static bool worth_keeping(const wf_roster *roster, const wf_climate *climate) {
    return wf_roster_feasible(roster) &&
           (climate->keeps_latest || !roster->kept_feasible || roster->cost < roster->kept_cost);
}

/* Many trials only put back what they took out. */
static bool rebuilt_alike(const wf_roster *roster) {
    bool alike = true;
    for (const wf_route *draft = roster->drafts; draft < roster->drafts + roster->draft_count;
         draft++) {
        const wf_route *route = &roster->routes[draft->number];
        alike &= (draft->load == route->load) & (draft->size == route->size);
    }
    return alike && roster->kept_feasible;
}

static void make_trial(wf_roster *roster, const wf_climate *climate) {
    int32_t centre = draw_centre(roster, climate);
    double temperature = climate->temperature * roster->district->spacings[centre];
    /* Drawn first, so that a rebuild which passes it can be given up at once. */
    double allowance = -temperature * logf((float)(1 - wf_random_unit(&roster->random)));
    double change = wf_ruin(roster, centre);
    change = wf_recreate(roster, allowance - change) ? wf_drafted_change(roster) : INFINITY;
    if (change >= allowance || (change == 0 && rebuilt_alike(roster))) {
        wf_roster_discard(roster);
        return;
    }
    wf_roster_commit(roster);
    if (worth_keeping(roster, climate))
        wf_roster_keep(roster);
}

bool wf_anneal_step(wf_roster *roster, const wf_climate *climate, wf_budget *budget) {
    int64_t trials = wf_budget_allow(budget, WF_STEP);
    if (trials <= 0 || wf_budget_over(budget))
        return false;
    int32_t within_capacity = 0;
    int32_t on_time = 0;
    for (int64_t trial = 0; trial < trials; trial++) {
        make_trial(roster, climate);
        within_capacity += roster->overloaded == 0;
        on_time += roster->late == 0;
    }
    wf_prices *prices = &roster->prices;
    prices->load =
        steered(climate, prices->load, climate->usual.load, within_capacity / (double)trials);
    prices->time = steered(climate, prices->time, climate->usual.time, on_time / (double)trials);
    wf_budget_spend(budget, trials);
    return true;
}
