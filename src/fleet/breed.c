#include "fleet/breed.h"

#include "fleet/anneal.h"
#include "fleet/exchange.h"
#include "fleet/recreate.h"

enum { STEPS_PER_ROUND = 10 };

/* What one task of a parallel loop works with. */
typedef struct {
    wf_roster roster;
    wf_exchange exchange;
    wf_routes result, best;
    wf_budget budget;
    int32_t base, donor;
} bench;

typedef struct {
    wf_fleet_job *job;
    wf_district district;
    bench *benches;
    int32_t bench_count;
    wf_routes *members;
    int32_t member_count;
    wf_climate climate;
    double progress;
} breeder;

static bool step(bench *own, const wf_climate *climate) {
    int32_t trials = (int32_t)wf_budget_allow(&own->budget, WF_STEP);
    if (trials <= 0 || wf_budget_over(&own->budget))
        return false;
    wf_anneal(&own->roster, climate, trials);
    wf_budget_spend(&own->budget, trials);
    return true;
}

/* Runs a task on each bench, with so many iterations, and says whether the job goes on. */
static bool run_round(breeder *self, wf_task_fn *task, int64_t iterations) {
    wf_fleet_job *job = self->job;
    int64_t allowed = wf_budget_allow(job->budget, iterations * self->bench_count);
    for (int32_t i = 0; i < self->bench_count; i++)
        wf_budget_share(&self->benches[i].budget, job->budget, (allowed + i) / self->bench_count);
    wf_parallel_for(job->team, self->bench_count, task, self);
    double cost = INFINITY;
    for (const bench *own = self->benches; own < self->benches + self->bench_count; own++)
        cost = own->roster.kept_feasible ? WF_MIN(cost, own->roster.kept_cost) : cost;
    return !wf_fleet_over(job, cost, allowed);
}

static const wf_routes *collect(breeder *self, bench *own) {
    if (!own->roster.kept_feasible)
        wf_roster_keep(&own->roster);
    wf_roster_kept(&own->roster, &own->result);
    wf_fleet_offer(self->job, &own->result);
    return &own->result;
}

static void anneal_on(void *context, int32_t index, int32_t worker) {
    (void)worker;
    breeder *self = context;
    while (step(&self->benches[index], &self->climate))
        continue;
}

/* Anneals `start` on every bench, until the job's progress reaches `until`. */
static bool cool(breeder *self, const wf_routes *start, double hot, double cold, double until) {
    wf_fleet_job *job = self->job;
    double begun = wf_fleet_progress(job);
    double steps =
        WF_MAX((until - begun) * wf_fleet_iterations(job) / (WF_STEP * self->bench_count), 1);
    self->climate.steering = WF_MIN(1.2 / sqrt(steps), 0.5);
    for (int32_t i = 0; i < self->bench_count; i++) {
        self->benches[i].roster.prices = self->climate.usual;
        wf_roster_load(&self->benches[i].roster, start);
    }
    int64_t iterations = WF_STEP * (int64_t)WF_MIN(ceil(steps / 100), STEPS_PER_ROUND * 5);
    for (double progress = begun; progress < until; progress = wf_fleet_progress(job)) {
        self->climate.temperature =
            job->unit * wf_cooled(hot, cold, (progress - begun) / (until - begun));
        if (!run_round(self, anneal_on, iterations))
            return false;
    }
    return true;
}

static void insert_missing(wf_roster *roster, const int32_t *missing, int32_t count, bool *ok) {
    for (int32_t done = 0; done < count && *ok; done += roster->removed_count) {
        roster->removed_count = WF_MIN(WF_MAX_DRAFTS, count - done);
        memcpy(roster->removed, missing + done, (size_t)roster->removed_count * sizeof *missing);
        *ok = wf_recreate(roster, INFINITY);
        (*ok ? wf_roster_commit : wf_roster_discard)(roster);
    }
}

static int dist(const wf_routes *a, const wf_routes *b) {
    int na[5000], pa[5000];
    for (int i = 0; i < a->size; i++) {
        na[a->nodes[i]] = i + 1 < a->size ? a->nodes[i + 1] : 1;
        pa[a->nodes[i]] = i ? a->nodes[i - 1] : 1;
    }
    int d = 0;
    for (int i = 0; i + 1 < b->size; i++) {
        int n = b->nodes[i], m = b->nodes[i + 1];
        d += n != 1 && na[n] != m && pa[n] != m;
    }
    return d;
}

static double priced(const wf_roster *roster) {
    double cost = 0;
    for (int32_t r = 0; r < roster->route_count; r++)
        cost += wf_priced_cost(roster, &roster->routes[r]);
    return cost;
}

static void make_child(const breeder *self, bench *own, wf_routes *base, wf_routes *donor) {
    wf_roster *roster = &own->roster;
    wf_exchange *exchange = &own->exchange;
    int32_t work = 0;
    bool crossed =
        wf_random_below(&roster->random, 100) >= 10 &&
        (wf_random_below(&roster->random, 100) < 0
             ? wf_assemble_edges(exchange, &self->district, base, donor, roster->prices.load * 0.3,
                                 self->job->unit, &roster->random, &work)
             : wf_exchange_routes(exchange, base, donor, &roster->random)) &&
        wf_count_routes(&exchange->child) <= roster->route_count;
    for (int32_t first = 0, end = 0; crossed && first < exchange->child.size; first = end + 1) {
        end = wf_route_end(&exchange->child, first);
        crossed = end - first + 2 <= roster->longest;
    }
    if (crossed) {
        wf_roster_load(roster, &exchange->child);
        insert_missing(roster, exchange->missing, exchange->missing_count, &crossed);
        wf_roster_keep(roster);
    }
    if (!crossed) {
        wf_roster_load(roster, base);
        const uint16_t *nearby = wf_nearby(
            &self->district,
            WF_FIRST_STOP + wf_random_below(&roster->random, self->district.count - WF_FIRST_STOP));
        for (exchange->changed_count = 0; exchange->changed_count < self->district.width;
             exchange->changed_count++)
            exchange->changed[exchange->changed_count] = nearby[exchange->changed_count];
    }
    wf_budget_spend(&own->budget, self->district.count / 32 + work);
    wf_climate climate = self->climate;
    climate.centres = exchange->changed;
    climate.centre_count = exchange->changed_count;
    int32_t steps = (int32_t)((900 + 6.0 * exchange->changed_count) / WF_STEP);
    for (int32_t i = 0; i < steps; i++) {
        climate.temperature =
            self->job->unit * wf_cooled(0.11 * (crossed ? 1 : 2.0), 0.02, (double)i / steps);
        if (!step(own, &climate))
            break;
        if (crossed && base->feasible &&
            priced(roster) - base->cost > self->job->unit * 1000.0 * (steps - i) / steps)
            break;
    }
    if (!roster->kept_feasible)
        wf_roster_keep(roster);
    wf_routes *child = &own->result;
    wf_roster_kept(roster, child);
    if (child->feasible && child->cost < own->best.cost)
        wf_copy_routes(&own->best, child);
    double slack = 0.0 * self->job->unit * (1 - self->progress);
    if (child->feasible && base->feasible && child->cost > slack + WF_MAX(base->cost, donor->cost))
        return;
    wf_routes *rival = dist(child, donor) < dist(child, base) ? donor : base;
    if (wf_routes_beat(child, rival) || (child->feasible && child->cost < rival->cost + slack))
        wf_copy_routes(rival, child);
}

static void breed_island(void *context, int32_t index, int32_t worker) {
    (void)worker;
    const breeder *self = context;
    bench *own = &self->benches[index];
    int32_t first = self->member_count * index / self->bench_count;
    int32_t count = self->member_count * (index + 1) / self->bench_count - first;
    wf_routes *members = self->members + first;
    while (!wf_budget_over(&own->budget)) {
        int32_t base = wf_random_below(&own->roster.random, count);
        int32_t donor = (base + 1 + wf_random_below(&own->roster.random, count - 1)) % count;
        if (wf_random_below(&own->roster.random, 100) < 0 &&
            members[donor].cost < members[base].cost) {
            int32_t t = base;
            base = donor;
            donor = t;
        }
        make_child(self, own, &members[base], &members[donor]);
    }
}

static void drop_worst(breeder *self) {
    wf_routes *worst = self->members;
    double most = -INFINITY;
    for (wf_routes *member = self->members; member < self->members + self->member_count; member++) {
        int32_t least = 1000;
        for (wf_routes *other = self->members; other < self->members + self->member_count; other++)
            if (other != member && other->cost <= member->cost)
                least = WF_MIN(least, dist(member, other));
        double badness = member->cost - 0.07 * self->job->unit * least;
        if (badness > most) {
            most = badness;
            worst = member;
        }
    }
    *worst = self->members[--self->member_count];
}

static bool breed(breeder *self, double until) {
    wf_fleet_job *job = self->job;
    double begun = wf_fleet_progress(job);
    double founders = self->member_count;
    self->climate.steering = 0.02;
    self->climate.feas = 0.7;
    bool going = true;
    int rep = 0;
    for (double progress = begun; going && progress < until; progress = wf_fleet_progress(job)) {
        while (self->member_count > ceil(wf_cooled(founders, 2 * self->bench_count - 0.5,
                                                   pow((progress - begun) / (until - begun), 1.0))))
            drop_worst(self);
        for (int32_t i = 1; i < self->member_count; i++) {
            wf_routes *other = &self->members[wf_random_below(&job->random, i + 1)];
            wf_routes member = self->members[i];
            self->members[i] = *other;
            *other = member;
        }
        self->progress = (progress - begun) / (until - begun);
        going = run_round(self, breed_island, 20000);
        if (self->benches->best.feasible)
            wf_fleet_offer(job, &self->benches->best);
        for (int32_t i = 0; i < self->member_count; i++)
            wf_fleet_offer(job, &self->members[i]);
        if (progress * 20 > rep) {
            rep = progress * 20 + 1;
            double m = 0;
            for (int i = 0; i < self->member_count; i++)
                m += self->members[i].cost / self->member_count;
        }
    }
    return going;
}

static bool set_up(breeder *self, int32_t members) {
    wf_fleet_job *job = self->job;
    const wf_network *network = job->network;
    wf_arena *arena = job->arena;
    self->benches = WF_NEW(arena, bench, self->bench_count);
    self->members = WF_NEW(arena, wf_routes, members + 1);
    if (!wf_district_create(network, network->count, arena, &self->district))
        return false;
    for (int32_t node = WF_FIRST_STOP; node < network->count; node++)
        wf_district_add(&self->district, network, node);
    wf_district_measure(&self->district, network);
    int32_t routes = wf_count_routes(&job->best);
    int32_t spare = WF_MIN(network->vehicles - routes, 16 + routes / 4);
    for (bench *own = self->benches; own < self->benches + self->bench_count; own++) {
        own->best = wf_routes_create(network->count, arena);
        own->result = wf_routes_create(network->count, arena);
        if (!wf_roster_create(&self->district, &job->best, spare, arena, &own->roster) ||
            !wf_exchange_create(network->count, arena, &own->exchange))
            return false;
        own->roster.random = wf_random_seeded(wf_random_next(&job->random));
    }
    for (int32_t i = 0; i <= members; i++)
        self->members[i] = wf_routes_create(network->count, arena);
    return !arena->failed;
}

bool wf_breed_routes(wf_fleet_job *job, double hot, double cold) {
    breeder self = {
        .job = job, .bench_count = wf_team_size(job->team), .climate = {.usual = job->prices}};
    int32_t waves =
        WF_MAX((1 + self.bench_count - 1) / self.bench_count, self.bench_count > 1 ? 2 : 1);
    if (!set_up(&self, waves * self.bench_count))
        return false;
    wf_routes *start = &self.members[waves * self.bench_count];
    wf_copy_routes(start, &job->best);
    double end = 0.97;
    double founding = waves * self.bench_count > 1 ? 0.6 : end;
    bool going = true;
    for (int32_t wave = 1; going && wave <= waves; wave++) {
        self.benches->roster.fee = wave % 2 ? 0 : 0.0 * job->unit * wf_random_unit(&job->random);
        self.climate.feas = 0.6 + 0.0 * (2 * wf_random_unit(&job->random) - 1);
        going = cool(&self, start, hot, waves > 1 ? 0.09 : cold, founding * wave / waves);
        for (bench *own = self.benches; own < self.benches + self.bench_count; own++)
            wf_copy_routes(&self.members[self.member_count++], collect(&self, own));
    }
    self.benches->roster.fee = 0;
    if (!going || (self.member_count > 1 && !breed(&self, end)))
        return true;
    self.climate.usual = (wf_prices){1000 * job->prices.load, 1000 * job->prices.time};
    cool(&self, &job->best, 2 * cold, cold / 2, 1);
    for (bench *own = self.benches; own < self.benches + self.bench_count; own++)
        collect(&self, own);
    return true;
}
