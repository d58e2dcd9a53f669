#include "fleet/breed.h"

#include "fleet/anneal.h"
#include "fleet/island.h"

/* The points of a stint at which founding and breeding end. The rest anneals the best routes at
 * prices that keep them feasible, which is all that helps where no other packing is ever found. */
#define FOUNDED 0.55
#define BRED 0.97
#define STRICT_PRICE 1000.0
/* Founders stop cooling this many times above the last temperature; their children go on. */
#define FOUNDERS_WARMTH 2.0

#define FEASIBLE_SHARE 0.5
/* While no routes are feasible, this much steering raises a price ten thousand times in a stint. */
#define SEEKING_RISE 18.0
/* In a job's units: what a member gains by each leg in which it differs from any better one. */
#define DIVERSITY 0.1

enum { MOST_FOUNDERS = 64, MOST_STEPS_PER_ROUND = 50, TRIALS_PER_MIGRATION = 20000 };

typedef struct {
    wf_fleet_job *job;
    wf_district district;
    wf_island *islands; /* one for each thread */
    int32_t island_count;
    wf_routes *members;
    int32_t member_count;
    wf_climate climate;
} breeder;

/* Runs a task on each island, with so many iterations, and returns how many in all. */
static int64_t run_round(breeder *self, wf_task_fn *task, int64_t iterations) {
    wf_fleet_job *job = self->job;
    int64_t allowed = wf_budget_allow(job->budget, iterations * self->island_count);
    for (int32_t i = 0; i < self->island_count; i++)
        wf_budget_share(&self->islands[i].budget, job->budget, (allowed + i) / self->island_count);
    wf_parallel_for(job->team, self->island_count, task, self);
    return allowed;
}

/* Of the job's best routes, and of those that the islands are still annealing. */
static double least_cost(const breeder *self) {
    double cost = wf_feasible_cost(&self->job->best);
    for (int32_t i = 0; i < self->island_count; i++)
        if (self->islands[i].roster.kept_feasible)
            cost = WF_MIN(cost, self->islands[i].roster.kept_cost);
    return cost;
}

static void anneal_on_island(void *context, int32_t index, int32_t worker) {
    (void)worker;
    breeder *self = context;
    wf_island *island = &self->islands[index];
    while (wf_anneal_step(&island->roster, &self->climate, &island->budget))
        continue;
}

/* Anneals `start` on every island until the stint's progress reaches `until`, and adds the results
 * to the members. Says whether the job goes on. */
static bool anneal(breeder *self, const wf_routes *start, double hot, double cold, double until) {
    wf_fleet_job *job = self->job;
    double begun = wf_fleet_progress(job);
    double steps =
        WF_MAX((until - begun) * wf_fleet_iterations(job) / (WF_STEP * self->island_count), 1);
    self->climate.steering =
        WF_MIN(job->stint.until_feasible ? SEEKING_RISE / steps : 1 / sqrt(steps), 0.5);
    for (int32_t i = 0; i < self->island_count; i++) {
        wf_roster *roster = &self->islands[i].roster;
        roster->prices = self->climate.usual;
        wf_roster_load(roster, start);
        roster->withheld = start == &job->tight ? roster->idle_count : 0;
    }
    int64_t iterations = WF_STEP * (int64_t)WF_MIN(ceil(steps / 100), MOST_STEPS_PER_ROUND);
    bool going = true;
    for (double progress; going && (progress = wf_fleet_progress(job)) < until;) {
        self->climate.temperature = wf_cooled(hot, cold, (progress - begun) / (until - begun));
        int64_t done = run_round(self, anneal_on_island, iterations);
        going = !wf_fleet_over(job, least_cost(self), done);
    }
    for (int32_t i = 0; i < self->island_count; i++) {
        wf_routes *member = &self->members[self->member_count++];
        wf_roster_result(&self->islands[i].roster, member);
        wf_fleet_offer(job, member);
    }
    return going;
}

/* Every third wave keeps to fewer vehicles, where a start with fewer is known. */
static bool found(breeder *self, const wf_routes *start, int32_t waves) {
    const wf_fleet_job *job = self->job;
    bool going = true;
    for (int32_t wave = 1; going && wave <= waves; wave++)
        going = anneal(self, job->tight.feasible && wave % 3 == 2 ? &job->tight : start,
                       job->stint.hot, FOUNDERS_WARMTH * job->stint.cold, FOUNDED * wave / waves);
    return going;
}

static void swap_members(wf_routes *a, wf_routes *b) {
    wf_routes first = *a;
    *a = *b;
    *b = first;
}

static void drop_worst(breeder *self) {
    wf_routes *end = self->members + self->member_count;
    wf_routes *worst = self->members;
    double most = -INFINITY;
    for (wf_routes *member = self->members; member < end; member++) {
        int32_t least = self->district.count;
        for (const wf_routes *other = self->members; other < end; other++) {
            if (other == member || wf_routes_beat(member, other))
                continue;
            int32_t differences = wf_count_differences(&self->islands->exchange, member, other);
            least = WF_MIN(least, differences);
        }
        double badness =
            member->feasible ? member->cost - DIVERSITY * self->job->unit * least : INFINITY;
        worst = badness > most ? member : worst;
        most = WF_MAX(most, badness);
    }
    swap_members(worst, &self->members[--self->member_count]);
}

/* Deals the members out to the islands anew. */
static void migrate(breeder *self) {
    for (int32_t i = 1; i < self->member_count; i++)
        swap_members(&self->members[i], &self->members[wf_random_below(&self->job->random, i + 1)]);
    for (int32_t i = 0, first = 0; i < self->island_count; i++) {
        self->islands[i].members = self->members + first;
        first += self->islands[i].member_count = (self->member_count + i) / self->island_count;
    }
}

static void breed_on_island(void *context, int32_t index, int32_t worker) {
    (void)worker;
    breeder *self = context;
    wf_breed_island(self->job, &self->islands[index]);
}

/* The members dwindle to two on each island. Says whether the job goes on. */
static bool breed(breeder *self) {
    wf_fleet_job *job = self->job;
    double begun = wf_fleet_progress(job);
    double founders = self->member_count;
    int64_t trials = (int64_t)WF_MIN(TRIALS_PER_MIGRATION,
                                     2000 + wf_fleet_iterations(job) / (100 * self->island_count));
    for (double progress; (progress = wf_fleet_progress(job)) < BRED;) {
        double wanted =
            wf_cooled(founders, 2 * self->island_count - 0.5, (progress - begun) / (BRED - begun));
        while (self->member_count - 1 >= wanted)
            drop_worst(self);
        migrate(self);
        int64_t done = run_round(self, breed_on_island, trials);
        for (int32_t i = 0; i < self->member_count; i++)
            wf_fleet_offer(job, &self->members[i]);
        if (wf_fleet_over(job, wf_feasible_cost(&job->best), done))
            return false;
    }
    return true;
}

static bool set_up(breeder *self, int32_t members) {
    wf_fleet_job *job = self->job;
    const wf_network *network = job->network;
    wf_arena *arena = job->arena;
    self->islands = WF_NEW(arena, wf_island, self->island_count);
    self->members = WF_NEW(arena, wf_routes, members);
    if (!wf_district_create(network, network->count, arena, &self->district))
        return false;
    for (int32_t node = WF_FIRST_STOP; node < network->count; node++)
        wf_district_add(&self->district, network, node);
    wf_district_measure(&self->district, network);
    int32_t routes = wf_count_routes(&job->best);
    int32_t spare = WF_MIN(network->vehicles - routes, 16 + routes / 4);
    for (wf_island *island = self->islands; island < self->islands + self->island_count; island++) {
        island->child = wf_routes_create(network->count, arena);
        if (!wf_roster_create(&self->district, &job->best, spare, arena, &island->roster) ||
            !wf_exchange_create(network->count, arena, &island->exchange))
            return false;
        island->roster.random = wf_random_seeded(wf_random_next(&job->random));
    }
    for (int32_t i = 0; i < members; i++)
        self->members[i] = wf_routes_create(network->count, arena);
    return !arena->failed;
}

/* How many times each island anneals a founder: their number and their length both grow as the
 * root of the iterations. */
static int32_t count_waves(const breeder *self) {
    const wf_fleet_job *job = self->job;
    double founders = 1.3 * sqrt(wf_fleet_iterations(job)) / job->network->count;
    founders = WF_MIN(founders, MOST_FOUNDERS);
    return job->stint.until_feasible ? 1 : (int32_t)WF_MAX(round(founders / self->island_count), 1);
}

bool wf_breed_routes(wf_fleet_job *job) {
    const wf_stint *stint = &job->stint;
    breeder self = {.job = job,
                    .island_count = wf_team_size(job->team),
                    .climate = {.feasible_share = FEASIBLE_SHARE, .usual = job->prices}};
    int32_t waves = count_waves(&self);
    wf_routes start = wf_routes_create(job->network->count, job->arena);
    if (!set_up(&self, waves * self.island_count))
        return false;
    wf_copy_routes(&start, &job->best);
    if (!(waves == 1 ? anneal(&self, &start, stint->hot, stint->cold, BRED)
                     : found(&self, &start, waves) && breed(&self)))
        return true;
    self.member_count = 0;
    self.climate.usual =
        (wf_prices){STRICT_PRICE * job->prices.load, STRICT_PRICE * job->prices.time};
    anneal(&self, &job->best, 2 * stint->cold, stint->cold / 2, 1);
    return true;
}
