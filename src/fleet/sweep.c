#include "fleet/sweep.h"

#include "fleet/anneal.h"
#include "fleet/region.h"

enum { SPARE_VEHICLES = 4 };

typedef struct {
    wf_region region;
    int32_t spare; /* vehicles that it may add; afterwards, that it has added */
    wf_random random;
    wf_budget budget;
    bool failed;
} task;

typedef struct {
    wf_fleet_job *job;
    wf_territory territory;
    wf_prices *prices; /* last found around each stop */
    int32_t route_count;
    int32_t region_size;
    int64_t trials; /* in each region */
    wf_climate climate;
    task *tasks;
    int32_t most_tasks;
    int32_t *centres;
    int32_t next_centre;
    int32_t sweep_stamp; /* stops with an older one have not moved in this sweep */
} sweeper;

static wf_prices mean_prices(const sweeper *self, const wf_region *region) {
    wf_prices mean = {0};
    for (int32_t i = 0; i < region->stop_count; i++) {
        mean.load += self->prices[region->stops[i]].load / region->stop_count;
        mean.time += self->prices[region->stops[i]].time / region->stop_count;
    }
    return mean;
}

static bool anneal_region(sweeper *self, task *own, wf_arena *arena) {
    const wf_region *region = &own->region;
    wf_district district;
    wf_routes routes;
    wf_roster roster;
    if (!wf_cut_out(&self->territory, region, arena, &district, &routes) ||
        !wf_roster_create(&district, &routes, own->spare, arena, &roster))
        return false;
    roster.random = own->random;
    roster.prices = mean_prices(self, region);
    wf_roster_load(&roster, &routes);
    while (wf_anneal_step(&roster, &self->climate, &own->budget))
        continue;
    wf_roster_result(&roster, &routes);
    wf_put_back(&self->territory, &district, &routes);
    for (int32_t i = 0; i < region->stop_count; i++)
        self->prices[region->stops[i]] = roster.prices;
    own->spare = wf_count_routes(&routes) - region->route_count;
    return true;
}

static void run_task(void *context, int32_t index, int32_t worker) {
    (void)worker;
    sweeper *self = context;
    wf_arena arena = {0};
    self->tasks[index].failed = !anneal_region(self, &self->tasks[index], &arena);
    wf_arena_free(&arena);
}

/* The next centre that is not claimed and has not moved in this sweep, or WF_NO_NODE. */
static int32_t next_centre(sweeper *self) {
    int32_t count = self->job->network->count - WF_FIRST_STOP;
    while (self->next_centre < count) {
        int32_t stop = WF_FIRST_STOP + self->centres[self->next_centre++];
        if (self->territory.stop_stamps[stop] < self->sweep_stamp &&
            !wf_is_claimed(&self->territory, stop))
            return stop;
    }
    for (int32_t tries = 0; self->territory.stamp >= self->territory.first_stamp && tries < 20;
         tries++) {
        int32_t stop = WF_FIRST_STOP + wf_random_below(&self->job->random, count);
        if (!wf_is_claimed(&self->territory, stop))
            return stop;
    }
    return WF_NO_NODE;
}

static int32_t plan_tasks(sweeper *self) {
    wf_fleet_job *job = self->job;
    int32_t spare = job->network->vehicles - self->route_count;
    int64_t allowed = wf_budget_allow(job->budget, self->trials * self->most_tasks);
    self->territory.first_stamp = self->territory.stamp + 1;
    int32_t count = 0;
    for (int32_t centre;
         count < self->most_tasks && allowed > 0 && (centre = next_centre(self)) != WF_NO_NODE;) {
        task *next = &self->tasks[count++];
        wf_grow_region(&self->territory, centre, self->region_size, &next->region);
        next->spare = WF_MIN(SPARE_VEHICLES,
                             (spare + self->most_tasks - count) / (self->most_tasks - count + 1));
        spare -= next->spare;
        next->random = wf_random_seeded(wf_random_next(&job->random));
        int64_t trials =
            WF_MIN(allowed, self->trials * WF_MIN(next->region.most_nodes, self->region_size) /
                                self->region_size);
        wf_budget_share(&next->budget, job->budget, trials);
        allowed -= trials;
    }
    return count;
}

/* Gives every stop a turn. */
static bool sweep(sweeper *self) {
    wf_fleet_job *job = self->job;
    wf_random_permutation(&job->random, self->centres, job->network->count - WF_FIRST_STOP);
    self->next_centre = 0;
    self->sweep_stamp = self->territory.stamp + 1;
    for (int32_t count; !wf_fleet_over(job, INFINITY, 0) && (count = plan_tasks(self)) > 0;) {
        double progress = wf_fleet_progress(job);
        self->climate.temperature = wf_cooled(job->stint.hot, job->stint.cold, progress);
        self->climate.keeps_latest = progress < 0.8;
        wf_parallel_for(job->team, count, run_task, self);
        for (const task *done = self->tasks; done < self->tasks + count; done++) {
            if (done->failed)
                return false;
            self->route_count += done->spare;
            wf_budget_spend(job->budget, done->budget.iterations);
        }
    }
    return true;
}

bool wf_anneal_by_regions(wf_fleet_job *job) {
    const wf_network *network = job->network;
    wf_arena *arena = job->arena;
    int32_t threads = wf_team_size(job->team);
    int32_t size = 250;
    double per_stop = wf_fleet_iterations(job) / network->count;
    double trials = size * WF_MIN(WF_MAX(0.6 * sqrt(per_stop), 2), 200);
    sweeper self = {.job = job,
                    .prices = WF_NEW(arena, wf_prices, network->count),
                    .route_count = wf_count_routes(&job->best),
                    .region_size = size,
                    .trials = (int64_t)trials,
                    .climate = {.feasible_share = 0.65,
                                .steering = WF_MIN(0.3 / sqrt(trials / WF_STEP), 0.2),
                                .usual = job->prices},
                    .most_tasks =
                        threads == 1
                            ? 1
                            : threads * WF_MAX(1, WF_MIN(network->count / (2 * size * threads), 4)),
                    .centres = WF_NEW(arena, int32_t, network->count)};
    self.tasks = WF_ZEROED(arena, task, self.most_tasks);
    wf_routes routes = wf_routes_create(network->count, arena);
    for (int32_t i = 0; self.tasks && i < self.most_tasks; i++)
        wf_region_create(size, arena, &self.tasks[i].region);
    if (!wf_territory_create(network, &job->best, arena, &self.territory))
        return false;
    for (int32_t node = 0; node < network->count; node++)
        self.prices[node] = job->prices;
    do {
        if (!sweep(&self))
            return false;
        wf_list_chains(&self.territory.chains, &routes);
        wf_assess_routes(network, &routes);
        wf_fleet_offer(job, &routes);
    } while (!wf_fleet_over(job, routes.feasible ? routes.cost : INFINITY, 0));
    return true;
}
