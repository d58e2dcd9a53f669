#include "fleet/island.h"

#include "fleet/anneal.h"
#include "fleet/recreate.h"

/* A child is annealed around its seams, between these multiples of the job's last temperature. */
#define HOT 2.3
#define COLD 0.45
#define FEASIBLE_SHARE 0.78
#define STEERING 0.02

enum { TRIALS = 1000, TRIALS_PER_SEAM = 6, MUTANT_ONE_IN = 10 };
/* Setting a child up is as much work as one trial for this many stops. */
enum { STOPS_PER_TRIAL = 32 };

static bool cross(wf_island *self, const wf_routes *base, const wf_routes *donor) {
    wf_roster *roster = &self->roster;
    wf_exchange *exchange = &self->exchange;
    if (!wf_exchange_routes(exchange, base, donor, &roster->random) ||
        wf_count_routes(&exchange->child) > roster->route_count)
        return false;
    wf_roster_load(roster, &exchange->child);
    if (!wf_insert_stops(roster, exchange->missing, exchange->missing_count))
        return false;
    wf_roster_keep(roster);
    return true;
}

/* A copy of one parent, which gets more heat around one stop. */
static void mutate(wf_island *self, const wf_routes *base) {
    const wf_district *district = self->roster.district;
    const uint16_t *nearby = wf_nearby(district, wf_any_stop(&self->roster));
    wf_roster_load(&self->roster, base);
    self->exchange.seam_count = district->width;
    for (int32_t i = 0; i < district->width; i++)
        self->exchange.seams[i] = nearby[i];
}

static void make_child(const wf_fleet_job *job, wf_island *self, const wf_routes *base,
                       const wf_routes *donor) {
    bool crossed =
        wf_random_below(&self->roster.random, MUTANT_ONE_IN) > 0 && cross(self, base, donor);
    if (!crossed)
        mutate(self, base);
    wf_budget_spend(&self->budget, job->network->count / STOPS_PER_TRIAL);
    wf_climate climate = {.feasible_share = FEASIBLE_SHARE,
                          .steering = STEERING,
                          .usual = job->prices,
                          .centres = self->exchange.seams,
                          .centre_count = self->exchange.seam_count};
    int32_t steps = (1000 + TRIALS_PER_SEAM * climate.centre_count) / WF_STEP;
    for (int32_t step = 0; step < steps; step++) {
        climate.temperature =
            job->stint.cold * wf_cooled(crossed ? HOT : 2 * HOT, COLD, (double)step / steps);
        wf_anneal_step(&self->roster, &climate, &self->budget);
    }
    wf_roster_result(&self->roster, &self->child);
}

void wf_breed_island(const wf_fleet_job *job, wf_island *island) {
    wf_random *random = &island->roster.random;
    const wf_routes *child = &island->child;
    while (!wf_budget_over(&island->budget)) {
        int32_t first = wf_random_below(random, island->member_count);
        int32_t second = first + 1 + wf_random_below(random, island->member_count - 1);
        wf_routes *base = &island->members[first];
        wf_routes *donor = &island->members[second % island->member_count];
        make_child(job, island, base, donor);
        if (!wf_routes_beat(child, base) && !wf_routes_beat(child, donor))
            continue;
        int32_t from_base = wf_count_differences(&island->exchange, child, base);
        wf_routes *rival =
            wf_count_differences(&island->exchange, child, donor) < from_base ? donor : base;
        if (wf_routes_beat(child, rival))
            wf_copy_routes(rival, child);
    }
}
