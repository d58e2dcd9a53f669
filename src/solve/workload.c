/* Service and travel take so long in all, and one vehicle has only so much time. */
#include "solve/fleet_size.h"

#include "base/sort.h"
#include "base/status.h"
#include "model/schedule.h"

enum { MOST_FOR_TREE = 400, OPENINGS = 24, STOPS_FOR_OPENINGS = 200000 };
/* Sums and quotients may come out a little high. */
#define MARGIN 1e-9

/* Whether that many vehicles' worth of work raises the need. No plan has more routes than stops. */
static bool raises(const wf_roads *roads, double work, wf_need *need) {
    double vehicles = WF_MIN(ceil(work * (1 - MARGIN)), roads->problem->count - 1);
    if (!(vehicles > need->vehicles) || isnan(work))
        return false;
    need->vehicles = (int32_t)vehicles;
    return true;
}

/* The routes, without their returns, form a spanning tree (Prim 1957). */
static double weigh_tree(const wf_roads *roads, double *least) {
    const wf_problem *problem = roads->problem;
    bool symmetric = problem->symmetric && !roads->fleet->durations;
    int32_t *waiting = roads->waiting;
    for (int32_t stop = 0; stop < problem->count; stop++) {
        waiting[stop] = stop;
        least[stop] = INFINITY;
    }
    double total = 0;
    for (int32_t count = problem->count - 1, from = count; count > 0; count--) {
        int32_t nearest = 0;
        for (int32_t i = 0; i < count; i++) {
            double there = wf_problem_duration(problem, from, waiting[i]);
            double back = symmetric ? there : wf_problem_duration(problem, waiting[i], from);
            least[i] = WF_MIN(least[i], WF_MIN(there, back));
            nearest = least[i] < least[nearest] ? i : nearest;
        }
        total += least[nearest];
        from = waiting[nearest];
        waiting[nearest] = waiting[count - 1];
        least[nearest] = least[count - 1];
    }
    return total;
}

/* Each customer is reached by some leg. This is weaker than the tree, but reads row by row, and
 * gives up as soon as the total is `harmless`. */
static double weigh_arrivals(const wf_roads *roads, double harmless, double *least) {
    int32_t count = roads->problem->count;
    for (int32_t to = 0; to < count; to++)
        least[to] = to == roads->depot ? 0 : INFINITY;
    double total = INFINITY;
    for (int32_t from = 0; from < count; from++) {
        total = 0;
        for (int32_t to = 0; to < count; to++) {
            double travel = wf_problem_duration(roads->problem, from, to);
            least[to] = to != from && travel < least[to] ? travel : least[to];
            total += least[to];
        }
        if (total <= harmless || wf_budget_over(roads->budget))
            return 0;
    }
    return total;
}

/* A route's time from leaving the depot: to its end, and to the end of its last service. */
typedef struct {
    double whole, serving;
    double grace; /* by which the checker may let either be passed */
} shift;

static shift longest_shift(const wf_roads *roads) {
    const wf_fleet *fleet = roads->fleet;
    double opening = wf_earliest(fleet, roads->depot);
    double closing = roads->problem->open ? INFINITY : wf_latest(fleet, roads->depot);
    double last = opening;
    for (int32_t stop = 0; stop < roads->problem->count; stop++)
        if (stop != roads->depot)
            last = WF_MAX(last, wf_latest(fleet, stop) + wf_service(fleet, stop));
    double loading = wf_service(fleet, roads->depot);
    double whole = WF_MIN(fleet->max_duration, closing - opening);
    double longest = whole < INFINITY ? whole : last - opening;
    return (shift){whole - loading, last - opening - loading, roads->noise + WF_SURELY * longest};
}

static double way_back(const wf_roads *roads, int32_t stop) {
    return roads->problem->open ? 0 : wf_problem_duration(roads->problem, stop, roads->depot);
}

static void weigh_totals(const wf_roads *roads, shift most, double *spare, wf_need *need) {
    const wf_problem *problem = roads->problem;
    double service = 0;
    double star = 0;
    double least_back = INFINITY;
    for (int32_t stop = 0; stop < problem->count; stop++) {
        if (stop == roads->depot)
            continue;
        double back = way_back(roads, stop);
        service += wf_service(roads->fleet, stop);
        star += wf_problem_duration(problem, roads->depot, stop);
        least_back = WF_MIN(least_back, back);
    }
    double room = WF_MIN(most.whole - least_back, most.serving);
    double harmless = need->vehicles * (room + most.grace) - service;
    if (!(room > 0) || star <= harmless)
        return;
    double travel = problem->count <= MOST_FOR_TREE ? weigh_tree(roads, spare)
                    : isinf(roads->leg_loss)        ? weigh_arrivals(roads, harmless, spare)
                                                    : 0;
    if (raises(roads, (service + travel) / (room + most.grace), need))
        wf_describe(
            &need->reason,
            "service takes %s in all and travel to the stops at least %s, and one route has "
            "at most %s for both",
            wf_format_time(problem, service).text, wf_format_time(problem, travel).text,
            wf_format_time(problem, room).text);
}

/* With coordinates, a route that serves a far stop has that much less time for service. Each leg
 * may be quicker than its distance, which is charged to the service that follows it. */
static void weigh_distant_service(const wf_roads *roads, shift most, wf_need *need) {
    const wf_problem *problem = roads->problem;
    double loss = roads->leg_loss;
    double work = 0;
    for (int32_t stop = 0; stop < problem->count; stop++) {
        if (stop == roads->depot)
            continue;
        double service = wf_service(roads->fleet, stop) - loss;
        if (service < 0)
            return;
        double out = wf_problem_duration(problem, roads->depot, stop);
        double room = WF_MIN(most.whole - (problem->open ? 0 : out), most.serving) - out;
        room += most.grace + 3 * loss;
        work += room > service ? service / room : service > 0;
    }
    if (raises(roads, work, need))
        wf_describe(&need->reason,
                    "service at the stops, with the way to them, fills that many routes' time");
}

/* Stops whose service must all be over by `end`. */
typedef struct {
    int32_t stops, last;
    double service, end;
} rush;

/* The service that must be done within a stretch of time (Baptiste, Le Pape and Nuijten 1999). */
static void weigh_stretches(const wf_roads *roads, int64_t *keys, wf_keyed *order, wf_need *need) {
    const wf_problem *problem = roads->problem;
    const wf_fleet *fleet = roads->fleet;
    int32_t count = problem->count;
    for (int32_t stop = 0; stop < count; stop++)
        keys[stop] = wf_wide_key(fleet->latest[stop] + fleet->service[stop]);
    wf_sort_wide(keys, order, order + count, count);
    int32_t openings = WF_MIN(WF_MIN(OPENINGS, count), 2 + STOPS_FOR_OPENINGS / count);
    for (int32_t i = 0; i < openings; i++) {
        double begin = fleet->earliest[wf_index_of(order[(int64_t)i * count / openings])];
        double service = 0;
        rush busiest = {0};
        for (int32_t rank = 0, stops = 0; rank < count; rank++) {
            int32_t stop = wf_index_of(order[rank]);
            if (stop == roads->depot || fleet->earliest[stop] < begin)
                continue;
            double end = fleet->latest[stop] + fleet->service[stop];
            double room = end - begin + WF_SURELY * end;
            service += fleet->service[stop];
            stops++;
            if (service > need->vehicles * room && raises(roads, service / room, need))
                busiest = (rush){stops, stop, service, end};
        }
        if (busiest.stops > 0)
            wf_describe(
                &need->reason, "%d stops, %s among them, take %s of service between %s and %s",
                busiest.stops, wf_name_stop(problem, busiest.last).text,
                wf_format_time(problem, busiest.service).text, wf_format_time(problem, begin).text,
                wf_format_time(problem, busiest.end).text);
    }
}

bool wf_need_for_work(const wf_roads *roads, wf_arena *scratch, wf_need *need) {
    const wf_fleet *fleet = roads->fleet;
    int32_t count = roads->problem->count;
    double *spare = WF_NEW(scratch, double, count);
    int64_t *keys = WF_NEW(scratch, int64_t, count);
    wf_keyed *order = WF_NEW(scratch, wf_keyed, 2 * count);
    if (scratch->failed)
        return false;
    shift most = longest_shift(roads);
    weigh_totals(roads, most, spare, need);
    weigh_distant_service(roads, most, need);
    if (fleet->latest && fleet->service)
        weigh_stretches(roads, keys, order, need);
    return true;
}
