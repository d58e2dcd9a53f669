#include "fleet/network.h"

#include "base/cpu.h"
#include "base/random.h"
#include "base/select.h"
#include "fleet/nearest.h"
#include "graph/hilbert.h"
#include "graph/kd_tree.h"
#include "graph/space.h"

/* Loads keep this many bits below the capacity, so sums of up to eight vehicles' are exact. */
enum { LOAD_BITS = 50 };
/* The dearest leg costs about 2 to this power, which leaves a float room on both sides. */
enum { COST_BITS = 30 };
enum { BLOCK = 256, SAMPLED_DETOURS = 2000 };

/* Of the checker's tolerances, the engine takes a part. The rest covers its own rounding. */
#define TOLERANCE_SHARE 0.25
/* Stops count as at most this many times as far apart as is typical, or as close. */
#define MOST_SPACING 10.0F

/* ---- Trips ---- */

static void round_all(double *costs, int32_t count, wf_rounding rounding) {
    for (int32_t i = 0; i < count; i++)
        costs[i] = wf_round(costs[i], rounding);
}

/* The common metrics have the problem's own arithmetic here, in loops that vectorise. */
static void problem_costs(const wf_network *self, int32_t node, const int32_t *others,
                          int32_t count, double *costs) {
    const wf_problem *problem = self->problem;
    if (problem->metric != WF_METRIC_EUCLIDEAN && problem->metric != WF_METRIC_GREAT_CIRCLE) {
        for (int32_t i = 0; i < count; i++)
            costs[i] = wf_problem_cost(problem, self->stops[node], self->stops[others[i]]);
        return;
    }
    wf_point from = self->graph.points[node];
    for (int32_t i = 0; i < count; i++)
        costs[i] = wf_squared_distance(&from, &self->graph.points[others[i]]);
    for (int32_t i = 0; i < count; i++)
        costs[i] = sqrt(costs[i]);
    for (int32_t i = 0; problem->metric == WF_METRIC_GREAT_CIRCLE && i < count; i++)
        costs[i] = wf_arc(costs[i]) * WF_EARTH_RADIUS;
    if (problem->rounding == WF_ROUND_NEAREST)
        round_all(costs, count, WF_ROUND_NEAREST);
    else if (problem->rounding != WF_ROUND_NONE)
        round_all(costs, count, problem->rounding);
}

/* Writes the times, and makes a leg that takes for ever cost as much. */
static void time_trips(const wf_network *self, int32_t node, const int32_t *others, int32_t count,
                       double *costs, double *times) {
    const wf_problem *problem = self->problem;
    const wf_fleet *fleet = &problem->fleet;
    size_t row = (size_t)self->stops[node] * (size_t)problem->count;
    double pace = fleet->speed > 0 ? 60 / (1000 * fleet->speed) : 1;
    int32_t not_driven = problem->open ? WF_BACK : WF_NO_NODE;
    for (int32_t i = 0; i < count; i++) {
        double time =
            fleet->durations ? fleet->durations[row + self->stops[others[i]]] : costs[i] * pace;
        costs[i] = time < INFINITY ? costs[i] : INFINITY;
        times[i] =
            time < INFINITY && others[i] != not_driven ? WF_MIN(time, self->longest_trip) : 0;
    }
}

WF_FOR_EACH_CPU static void block_of_trips(const wf_network *self, int32_t node,
                                           const int32_t *others, int32_t count, float *costs,
                                           double *times) {
    double exact[BLOCK];
    double unwanted[BLOCK];
    problem_costs(self, node, others, count, exact);
    if (times || self->problem->fleet.durations_forbid)
        time_trips(self, node, others, count, exact, times ? times : unwanted);
    double least = self->least;
    double scale = self->scale;
    double forbidden = self->rules.forbidden;
    double dearest_return = self->problem->open ? 0 : forbidden;
    for (int32_t i = 0; i < count; i++) {
        double onward = WF_MIN((exact[i] - least) * scale, forbidden);
        double back = WF_MAX(WF_MIN(exact[i] * scale, dearest_return), -dearest_return);
        costs[i] = (float)(others[i] == WF_BACK ? back : onward);
    }
}

void wf_trips_from(const wf_network *network, int32_t node, const int32_t *others, int32_t count,
                   float *costs, double *times) {
    for (int32_t done = 0; done < count; done += BLOCK)
        block_of_trips(network, node, others + done, WF_MIN(count - done, BLOCK), costs + done,
                       times ? times + done : NULL);
}

/* ---- Neighbours ---- */

static bool neighbours_in_matrix(const wf_network *self, const int32_t *nodes, int32_t count,
                                 wf_budget *budget, wf_arena *arena, wf_neighbours *out) {
    out->width = WF_MAX_NEAREST;
    out->nodes = WF_NEW(arena, int32_t, (size_t)count * WF_MAX_NEAREST);
    float *costs = WF_NEW(arena, float, count);
    wf_shortlist shortlist;
    if (!wf_shortlist_create(&shortlist, count, arena))
        return false;
    for (int32_t i = 0; i < count; i++) {
        int32_t *row = wf_neighbours_of(out, i);
        int32_t found = 0;
        if (!wf_budget_over(budget)) {
            wf_trips_from(self, nodes[i], nodes, count, costs, NULL);
            found = wf_find_nearest(&shortlist, costs, 0, count, i, out->width, row);
        }
        for (; found < out->width; found++)
            row[found] = i;
    }
    return true;
}

bool wf_neighbours_among(const wf_network *network, const int32_t *nodes, int32_t count,
                         wf_budget *budget, wf_team *team, wf_arena *arena, wf_neighbours *out) {
    if (!network->graph.points)
        return neighbours_in_matrix(network, nodes, count, budget, arena, out);
    wf_graph part;
    wf_neighbourhood shape = {.nearest = WF_MAX_NEAREST};
    return wf_subgraph(&network->graph, nodes, count, arena, &part) &&
           wf_find_neighbours(&part, shape, budget, team, arena, out);
}

/* Stops are each other's neighbours; the depot is nobody's. */
static bool find_neighbours(wf_network *self, wf_budget *budget, wf_team *team, wf_arena *arena) {
    int32_t count = self->count - WF_FIRST_STOP;
    self->neighbours.width = WF_MAX_NEAREST;
    self->neighbours.nodes = WF_ZEROED(arena, int32_t, (size_t)self->count * WF_MAX_NEAREST);
    const wf_block *mark = arena->newest;
    int32_t *nodes = WF_NEW(arena, int32_t, count);
    if (arena->failed)
        return false;
    for (int32_t i = 0; i < count; i++)
        nodes[i] = WF_FIRST_STOP + i;
    wf_neighbours places;
    if (!wf_neighbours_among(self, nodes, count, budget, team, arena, &places))
        return false;
    for (int32_t i = 0; i < WF_MAX_NEAREST; i++)
        wf_neighbours_of(&self->neighbours, WF_BACK)[i] = WF_BACK;
    int32_t *rows = wf_neighbours_of(&self->neighbours, WF_FIRST_STOP);
    for (size_t i = 0; i < (size_t)count * WF_MAX_NEAREST; i++)
        rows[i] = nodes[places.nodes[i]];
    wf_arena_release(arena, mark);
    return true;
}

/* Dense and sparse parts of a map freeze at different temperatures. */
static bool weigh_spacings(wf_network *self, wf_arena *arena) {
    int32_t count = self->count - WF_FIRST_STOP;
    self->spacings = WF_ZEROED(arena, float, self->count);
    float *durations = WF_NEW(arena, float, count);
    if (arena->failed)
        return false;
    float *spacings = self->spacings + WF_FIRST_STOP;
    for (int32_t i = 0; i < count; i++) {
        const int32_t *row = wf_neighbours_of(&self->neighbours, WF_FIRST_STOP + i);
        float costs[2];
        double times[2];
        wf_trips_from(self, WF_FIRST_STOP + i, (int32_t[]){row[4], row[11]}, 2, costs, times);
        spacings[i] = costs[0] + costs[1];
        durations[i] = self->rules.timed ? (float)((times[0] + times[1]) / self->longest_trip) : 0;
    }
    double typical = wf_typical_size(spacings, count, arena);
    double duration = wf_typical_size(durations, count, arena) * self->longest_trip;
    self->cost_of_time = duration > 0 ? typical / duration : 0;
    for (int32_t i = 0; i < count; i++) {
        float ratio = typical > 0 ? (float)(spacings[i] / typical) : 1;
        spacings[i] = sqrtf(WF_MAX(1 / MOST_SPACING, WF_MIN(ratio, MOST_SPACING)));
    }
    return !arena->failed;
}

/* ---- Setting up ---- */

static bool number_nodes(wf_network *self, wf_arena *arena) {
    const wf_problem *problem = self->problem;
    bool has_points = problem->metric != WF_METRIC_MATRIX;
    self->stops = WF_NEW(arena, int32_t, self->count);
    self->graph = (wf_graph){.count = self->count,
                             .space = wf_space_of(problem),
                             .sites = self->stops,
                             .points = has_points ? WF_NEW(arena, wf_point, self->count) : NULL,
                             .hub = WF_NO_NODE};
    int32_t *order = WF_NEW(arena, int32_t, problem->count);
    if (arena->failed)
        return false;
    wf_point *points = self->graph.points;
    for (int32_t stop = 0; stop < problem->count; stop++) {
        order[stop] = stop;
        if (points)
            points[stop] = wf_point_of(problem, stop);
    }
    if (points && !wf_hilbert_order(points, problem->count, order, arena))
        return false;
    int32_t depot = self->stops[WF_OUT] = self->stops[WF_BACK] = wf_depot(problem);
    for (int32_t i = 0, node = WF_FIRST_STOP; i < problem->count; i++)
        if (order[i] != depot)
            self->stops[node++] = order[i];
    for (int32_t node = 0; points && node < self->count; node++)
        points[node] = wf_point_of(problem, self->stops[node]);
    return true;
}

static void scale_costs(wf_network *self) {
    const wf_problem *problem = self->problem;
    double most = wf_measure_costs(problem, &self->graph) * wf_stretch_of(problem->metric);
    self->least = self->graph.least;
    double span = most - self->least + (problem->rounding != WF_ROUND_NONE);
    self->scale = ldexp(1, span > 0 ? WF_MIN(COST_BITS - ilogb(span), 900) : 0);
    self->rules.forbidden = ldexpf(16.0F * (float)self->count, COST_BITS);
}

/* Rounding up means that a load which fits here fits in the problem. */
static void scale_loads(wf_network *self) {
    const wf_fleet *fleet = &self->problem->fleet;
    bool limited = fleet->demands && fleet->capacity < INFINITY;
    int shift = limited ? LOAD_BITS - 1 - ilogb(fleet->capacity) : 0;
    self->rules.capacity =
        limited
            ? floor(ldexp(fleet->capacity, shift) * (1 + 2 * TOLERANCE_SHARE * WF_LOAD_TOLERANCE))
            : ldexp(1, LOAD_BITS);
    for (int32_t node = WF_FIRST_STOP; limited && node < self->count; node++) {
        self->demands[node] =
            WF_MIN(ceil(ldexp(fleet->demands[self->stops[node]], shift)), self->rules.capacity);
        self->load += self->demands[node];
    }
}

static void list_spans(wf_network *self) {
    const wf_problem *problem = self->problem;
    const wf_fleet *fleet = &problem->fleet;
    double lenience = 1 + TOLERANCE_SHARE * WF_TIME_TOLERANCE;
    double opening = wf_earliest(fleet, self->stops[WF_OUT]);
    double closing = opening;
    self->rules.max_duration = fleet->max_duration * lenience + opening * (lenience - 1);
    for (int32_t node = 0; node < self->count; node++) {
        int32_t stop = self->stops[node];
        double service = node == WF_BACK ? 0 : wf_service(fleet, stop);
        double earliest = node == WF_BACK ? 0 : wf_earliest(fleet, stop);
        double latest = node == WF_BACK && problem->open ? INFINITY : wf_latest(fleet, stop);
        self->spans[node] = (wf_span){
            .busy = service, .earliest_end = earliest + service, .latest_start = latest * lenience};
        if (self->spans[node].latest_start < INFINITY)
            closing = WF_MAX(closing, self->spans[node].latest_start);
    }
    double horizon = fleet->max_duration < INFINITY ? self->rules.max_duration : closing - opening;
    self->longest_trip = horizon > 0 ? 2 * horizon : 1;
}

/* Road costs break the triangle inequality a little; other matrices may do so at will. */
static bool seems_metric(const wf_network *self) {
    wf_random random = wf_random_seeded(0);
    int32_t shortcuts = 0;
    for (int32_t sample = 0; sample < SAMPLED_DETOURS; sample++) {
        int32_t via = WF_FIRST_STOP + wf_random_below(&random, self->count - WF_FIRST_STOP);
        int32_t from = WF_FIRST_STOP + wf_random_below(&random, self->count - WF_FIRST_STOP);
        int32_t to = wf_neighbours_of(&self->neighbours, via)[sample % 4];
        float detour = wf_trip_between(self, from, via).cost + wf_trip_between(self, via, to).cost;
        shortcuts += detour < 0.8F * wf_trip_between(self, from, to).cost;
    }
    return shortcuts < SAMPLED_DETOURS / 100 && self->least == 0;
}

bool wf_network_create(const wf_problem *problem, wf_budget *budget, wf_team *team, wf_arena *arena,
                       wf_network *out) {
    const wf_fleet *fleet = &problem->fleet;
    int32_t stop_count = problem->count - 1;
    int32_t count = stop_count + WF_FIRST_STOP;
    bool timed = wf_limits_time(fleet);
    *out = (wf_network){
        .problem = problem,
        .rules = {.timed = timed, .symmetric = problem->symmetric && !fleet->durations_forbid},
        .count = count,
        .vehicles = fleet->vehicles > 0 ? WF_MIN(fleet->vehicles, stop_count) : stop_count,
        .demands = WF_ZEROED(arena, double, count),
        .spans = timed ? WF_NEW(arena, wf_span, count) : NULL};
    if (!number_nodes(out, arena))
        return false;
    scale_costs(out);
    scale_loads(out);
    if (timed)
        list_spans(out);
    if (!find_neighbours(out, budget, team, arena) || !weigh_spacings(out, arena))
        return false;
    out->rules.metric = (out->graph.points && !fleet->durations_forbid) || seems_metric(out);
    return true;
}
