#include "fleet/start.h"

#include "fleet/insertion.h"
#include "fleet/repack.h"
#include "fleet/savings.h"

/* Routes with windows that must be this long are built anew in the order of time, which savings
 * know too little of. */
enum { LONG_ROUTE = 100 };
/* A smaller fleet is tried where it could save this share of the cost, with so many packing steps
 * for each stop. */
#define WORTHWHILE 0.002
enum { PACKING_STEPS_PER_STOP = 300 };
/* Of the vehicles beyond those that the total load needs; to drop them all is often too hard. */
#define SHARE_DROPPED 0.95
#define FAR_SHARE 0.75

/* Copies routes, but of one that breaks a rule only the stops that it can take in turn. */
static void keep_what_fits(const wf_network *network, const wf_routes *routes, wf_routes *out) {
    out->size = 0;
    for (int32_t first = 0, end = 0; first < routes->size; first = end + 1) {
        end = wf_route_end(routes, first);
        bool feasible = wf_is_feasible(network, routes, first);
        wf_journey route = wf_set_out(network);
        for (int32_t i = first; i < end; i++) {
            wf_journey longer = wf_drive_to(network, route, routes->nodes[i]);
            if (feasible || wf_can_go_back(network, longer)) {
                route = longer;
                out->nodes[out->size++] = route.last;
            }
        }
        if (route.last != WF_OUT)
            out->nodes[out->size++] = WF_BACK;
    }
}

/* Drops the routes with the least load, or else the fewest stops, until there are few enough. */
static bool drop_surplus(wf_fleet_job *job, int32_t vehicles, wf_routes *routes) {
    const wf_network *network = job->network;
    int32_t count = wf_count_routes(routes);
    if (count <= vehicles)
        return true;
    const wf_block *mark = job->arena->newest;
    wf_keyed *sizes = WF_NEW(job->arena, wf_keyed, 2 * count);
    if (!sizes)
        return false;
    for (int32_t i = 0, first = 0; i < count; i++) {
        int32_t end = wf_route_end(routes, first);
        double size = end - first;
        for (int32_t j = first; j < end; j++)
            size += network->demands[routes->nodes[j]];
        sizes[i] = wf_float_key((float)size, first);
        first = end + 1;
    }
    wf_sort(sizes, sizes + count, count);
    for (int32_t i = 0; i < count - vehicles; i++) {
        int32_t first = wf_index_of(sizes[i]);
        for (int32_t j = wf_route_end(routes, first); j >= first; j--)
            routes->nodes[j] = WF_NO_NODE;
    }
    int32_t size = 0;
    for (int32_t i = 0; i < routes->size; i++)
        if (routes->nodes[i] != WF_NO_NODE)
            routes->nodes[size++] = routes->nodes[i];
    routes->size = size;
    wf_arena_release(job->arena, mark);
    return true;
}

/* Gives routes all the stops and no more than the vehicles, and assesses them. */
static bool complete(wf_fleet_job *job, int32_t vehicles, wf_routes *routes) {
    if (!drop_surplus(job, vehicles, routes))
        return false;
    bool whole = routes->size - wf_count_routes(routes) == job->network->count - WF_FIRST_STOP;
    if (!whole && !wf_insert_missing(job, vehicles, routes))
        return false;
    wf_assess_routes(job->network, routes);
    return true;
}

/* Room for a few more vehicles' loads may lie spread over all the routes, too thinly for any local
 * change to gather it. Where the depot is far, it pays to pack tighter at the price of detours. */
static bool try_fewer_vehicles(wf_fleet_job *job) {
    const wf_network *network = job->network;
    int32_t used = wf_count_routes(&job->best);
    int32_t surplus = used - (int32_t)ceil(network->load / network->rules.capacity);
    if (surplus < WORTHWHILE * used || network->load == 0)
        return true;
    wf_routes *tight = &job->tight;
    *tight = wf_routes_create(network->count, job->arena);
    int32_t vehicles = used - (int32_t)ceil(SHARE_DROPPED * surplus);
    if (!tight->nodes)
        return false;
    wf_copy_routes(tight, &job->best);
    if (!complete(job, vehicles, tight))
        return false;
    if (!tight->feasible)
        wf_repack_routes(job, vehicles, PACKING_STEPS_PER_STOP * (int64_t)network->count, tight);
    wf_fleet_offer(job, tight);
    return !job->arena->failed;
}

/* Whether the trips to and from the depot are most of the cost. */
static bool depot_is_far(const wf_fleet_job *job) {
    const wf_routes *routes = &job->best;
    double trips = 0;
    for (int32_t first = 0, end = 0; first < routes->size; first = end + 1) {
        end = wf_route_end(routes, first);
        trips += wf_trip_between(job->network, WF_OUT, routes->nodes[first]).cost;
        trips += wf_trip_between(job->network, routes->nodes[end - 1], WF_BACK).cost;
    }
    return trips > FAR_SHARE * routes->cost;
}

bool wf_start_routes(wf_fleet_job *job, const wf_routes *initial) {
    const wf_network *network = job->network;
    wf_routes *routes = &job->best;
    /* Savings also give the scale where an initial plan is too poor or too short for that. */
    if (!wf_build_by_savings(job, routes) || !wf_fleet_gauge(job, routes))
        return false;
    double cost_to_beat = -INFINITY;
    if (initial) {
        wf_assess_routes(network, routes);
        cost_to_beat = routes->cost;
        keep_what_fits(network, initial, routes);
    } else if (network->problem->fleet.latest && wf_count_routes(routes) > network->vehicles &&
               network->count / network->vehicles > LONG_ROUTE) {
        routes->size = 0;
    }
    if (!complete(job, network->vehicles, routes))
        return false;
    job->warm = routes->feasible && routes->cost < cost_to_beat;
    bool roomy =
        !initial && routes->feasible && !network->rules.timed && !wf_budget_over(job->budget);
    return !(roomy && depot_is_far(job)) || try_fewer_vehicles(job);
}
