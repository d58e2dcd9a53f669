#include "fleet/sweep.h"

#include "fleet/anneal.h"
#include "fleet/region.h"

enum { SPARE_VEHICLES = 4, MOST_TASKS_PER_THREAD = 4, DRAWS_FOR_CENTRE = 20 };

#define FEASIBLE_SHARE 0.65
/* Until here a region hands back its latest feasible routes, and after it its best. */
#define QUENCHING 0.8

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
    wf_routes routes;  /* as of the last sweep */
    wf_prices *prices; /* last found around each stop */
    int32_t route_count;
    int64_t trials; /* in each region */
    wf_climate climate;
    task *tasks;
    int32_t most_tasks;
    int32_t *centres; /* the stops that this sweep has yet to reach */
    int32_t centre_count;
    int32_t sweep_stamp; /* a stop with an older one has not had its turn */
} sweeper;

static wf_prices mean_prices(const sweeper *self, const wf_region *region) {
    wf_prices sum = {0};
    for (int32_t i = 0; i < region->stop_count; i++) {
        sum.load += self->prices[region->stops[i]].load;
        sum.time += self->prices[region->stops[i]].time;
    }
    return (wf_prices){sum.load / region->stop_count, sum.time / region->stop_count};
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
    while (!(self->job->stint.until_feasible && roster.kept_feasible) &&
           wf_anneal_step(&roster, &self->climate, &own->budget))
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

/* A stop that is not claimed and has not had its turn. Once there is none, any will do to keep a
 * thread busy beside the others; else WF_NO_NODE. */
static int32_t next_centre(sweeper *self, bool beside_others) {
    wf_fleet_job *job = self->job;
    while (self->centre_count > 0) {
        int32_t *drawn = &self->centres[wf_random_below(&job->random, self->centre_count)];
        int32_t stop = *drawn;
        *drawn = self->centres[--self->centre_count];
        if (self->territory.stop_stamps[stop] < self->sweep_stamp &&
            !wf_is_claimed(&self->territory, stop))
            return stop;
    }
    for (int32_t draws = 0; beside_others && draws < DRAWS_FOR_CENTRE; draws++) {
        int32_t stop =
            WF_FIRST_STOP + wf_random_below(&job->random, job->network->count - WF_FIRST_STOP);
        if (!wf_is_claimed(&self->territory, stop))
            return stop;
    }
    return WF_NO_NODE;
}

/* Claims regions, and shares the iterations and the idle vehicles among them. */
static int32_t plan_tasks(sweeper *self) {
    wf_fleet_job *job = self->job;
    int32_t spare = job->network->vehicles - self->route_count;
    int64_t allowed = wf_budget_allow(job->budget, self->trials * self->most_tasks);
    self->territory.first_stamp = self->territory.stamp + 1;
    int32_t count = 0;
    for (; count < self->most_tasks && allowed > 0; count++) {
        int32_t centre = next_centre(self, count > 0);
        if (centre == WF_NO_NODE)
            break;
        task *next = &self->tasks[count];
        wf_grow_region(&self->territory, centre, &next->region);
        int32_t sharing = self->most_tasks - count;
        spare -= next->spare = WF_MIN(SPARE_VEHICLES, (spare + sharing - 1) / sharing);
        next->random = wf_random_seeded(wf_random_next(&job->random));
        int64_t trials =
            self->trials * WF_MIN(next->region.most_nodes, WF_REGION_SIZE) / WF_REGION_SIZE;
        wf_budget_share(&next->budget, job->budget, WF_MIN(allowed, trials));
        allowed -= next->budget.iteration_limit;
    }
    return count;
}

/* Every stop or, in a search for feasible routes, those of the routes that are not. */
static void list_centres(sweeper *self) {
    const wf_routes *routes = &self->routes;
    self->centre_count = 0;
    for (int32_t first = 0, end = 0; first < routes->size; first = end + 1) {
        end = wf_route_end(routes, first);
        if (self->job->stint.until_feasible && wf_is_feasible(self->job->network, routes, first))
            continue;
        for (int32_t i = first; i < end; i++)
            self->centres[self->centre_count++] = routes->nodes[i];
    }
    self->sweep_stamp = self->territory.stamp + 1;
}

static bool sweep(sweeper *self) {
    wf_fleet_job *job = self->job;
    list_centres(self);
    for (int32_t count; !wf_fleet_over(job, INFINITY, 0) && (count = plan_tasks(self)) > 0;) {
        double progress = wf_fleet_progress(job);
        self->climate.temperature = wf_cooled(job->stint.hot, job->stint.cold, progress);
        self->climate.keeps_latest = progress < QUENCHING;
        wf_parallel_for(job->team, count, run_task, self);
        for (const task *done = self->tasks; done < self->tasks + count; done++) {
            if (done->failed)
                return false;
            self->route_count += done->spare;
            /* Cutting a region out counts too, or one that needs no trials would be free. */
            wf_budget_spend(
                job->budget,
                wf_budget_allow(job->budget, WF_MAX(done->budget.iterations, WF_REGION_SIZE)));
        }
    }
    wf_list_chains(&self->territory.chains, &self->routes);
    wf_assess_routes(job->network, &self->routes);
    wf_fleet_offer(job, &self->routes);
    return true;
}

bool wf_anneal_by_regions(wf_fleet_job *job) {
    const wf_network *network = job->network;
    wf_arena *arena = job->arena;
    int32_t threads = wf_team_size(job->team);
    /* The sweeps and a stop's trials in each both grow as the root of its trials in all. */
    double trials = WF_REGION_SIZE *
                    WF_MIN(WF_MAX(0.45 * sqrt(wf_fleet_iterations(job) / network->count), 3), 100);
    int32_t tasks_per_thread =
        WF_MIN(network->count / (2 * WF_REGION_SIZE * threads), MOST_TASKS_PER_THREAD);
    sweeper self = {.job = job,
                    .routes = wf_routes_create(network->count, arena),
                    .prices = WF_NEW(arena, wf_prices, network->count),
                    .route_count = wf_count_routes(&job->best),
                    .trials = (int64_t)trials,
                    .climate = {.feasible_share = FEASIBLE_SHARE,
                                .steering = 0.3 / sqrt(trials / WF_STEP),
                                .usual = job->prices},
                    .most_tasks = threads == 1 ? 1 : threads * WF_MAX(tasks_per_thread, 1),
                    .centres = WF_NEW(arena, int32_t, network->count)};
    self.tasks = WF_ZEROED(arena, task, self.most_tasks);
    for (int32_t i = 0; self.tasks && i < self.most_tasks; i++)
        wf_region_create(arena, &self.tasks[i].region);
    if (!wf_territory_create(network, &job->best, arena, &self.territory))
        return false;
    wf_copy_routes(&self.routes, &job->best);
    for (int32_t node = 0; node < network->count; node++)
        self.prices[node] = job->prices;
    do {
        if (!sweep(&self))
            return false;
    } while (!wf_fleet_over(job, wf_feasible_cost(&self.routes), 0));
    return true;
}
