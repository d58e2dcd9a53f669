#include "fleet/start.h"

#include "exact/packing.h"
#include "fleet/insertion.h"
#include "fleet/savings.h"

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
static bool drop_surplus(wf_fleet_job *job, wf_routes *routes) {
    const wf_network *network = job->network;
    int32_t count = wf_count_routes(routes);
    if (count <= network->vehicles)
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
    for (int32_t i = 0; i < count - network->vehicles; i++) {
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

bool wf_start_routes(wf_fleet_job *job, const wf_routes *initial) {
    const wf_network *network = job->network;
    wf_routes *routes = &job->best;
    /* Savings also give the scale where an initial plan is too poor or too short for that. */
    if (!wf_build_by_savings(job, routes) || !wf_fleet_gauge(job, routes))
        return false;
    wf_assess_routes(network, routes);
    double savings_cost = routes->cost;
    if (initial)
        keep_what_fits(network, initial, routes);
    if (!drop_surplus(job, routes))
        return false;
    bool complete = routes->size - wf_count_routes(routes) == network->count - WF_FIRST_STOP;
    if (!complete && !wf_insert_missing(job, routes))
        return false;
    wf_assess_routes(network, routes);
    job->warm = initial && routes->feasible && routes->cost < savings_cost;
    return true;
}

/* Lists the routes that a packing stands for, with the stops in the order that they had. */
static void route_bins(const wf_routes *old, const int32_t *bins, wf_keyed *stops, wf_routes *out) {
    int32_t count = 0;
    for (int32_t i = 0; i < old->size; i++)
        if (old->nodes[i] != WF_BACK)
            stops[count++] = wf_key((uint32_t)bins[old->nodes[i] - WF_FIRST_STOP], old->nodes[i]);
    wf_sort(stops, stops + count, count);
    out->size = 0;
    for (int32_t i = 0; i < count; i++) {
        out->nodes[out->size++] = wf_index_of(stops[i]);
        if (i + 1 == count || wf_key_of(stops[i + 1]) != wf_key_of(stops[i]))
            out->nodes[out->size++] = WF_BACK;
    }
}

bool wf_repack_routes(wf_fleet_job *job, int64_t effort, bool *impossible) {
    const wf_network *network = job->network;
    const wf_fleet *fleet = &network->problem->fleet;
    if (job->best.feasible || !fleet->demands)
        return true;
    wf_arena *arena = job->arena;
    const wf_block *mark = arena->newest;
    int32_t count = network->count - WF_FIRST_STOP;
    double *demands = WF_NEW(arena, double, count);
    int32_t *bins = WF_NEW(arena, int32_t, count);
    wf_keyed *stops = WF_NEW(arena, wf_keyed, 2 * count);
    wf_routes packed = wf_routes_create(network->count, arena);
    if (arena->failed)
        return false;
    for (int32_t i = 0, route = 0; i < job->best.size; i++) {
        int32_t node = job->best.nodes[i];
        route += node == WF_BACK;
        if (node != WF_BACK) {
            demands[node - WF_FIRST_STOP] = fleet->demands[network->stops[node]];
            bins[node - WF_FIRST_STOP] = route;
        }
    }
    wf_packing packing = wf_pack(demands, count, fleet->capacity, network->vehicles, bins, effort,
                                 &job->random, job->budget, arena);
    *impossible = packing == WF_UNPACKABLE;
    if (packing == WF_PACKED) {
        route_bins(&job->best, bins, stops, &packed);
        wf_assess_routes(network, &packed);
        wf_fleet_offer(job, &packed);
    }
    wf_arena_release(arena, mark);
    return !arena->failed;
}
