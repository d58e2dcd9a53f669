#include "fleet/repack.h"

/* In all, the stops that move look at no more gaps than this. */
#define MOST_GAPS 2e7

/* Moves the last of `count` stops to where it adds least. */
static void slide_last(const wf_network *network, int32_t *stops, int32_t count, int32_t reach) {
    int32_t stop = stops[count - 1];
    int32_t best = count - 1;
    double least = INFINITY;
    for (int32_t i = count - 1; i >= WF_MAX(count - reach, 0); i--) {
        int32_t from = i > 0 ? stops[i - 1] : WF_OUT;
        int32_t to = i < count - 1 ? stops[i] : WF_BACK;
        double detour = (double)wf_trip_between(network, from, stop).cost +
                        wf_trip_between(network, stop, to).cost -
                        wf_trip_between(network, from, to).cost;
        best = detour < least ? i : best;
        least = WF_MIN(least, detour);
    }
    memmove(stops + best + 1, stops + best, (size_t)(count - 1 - best) * sizeof *stops);
    stops[best] = stop;
}

/* Each bin's route has the stops that stay in their order, and then takes the newcomers. */
static void route_bins(const wf_network *network, const int32_t *bins, wf_keyed *stops,
                       wf_routes *routes) {
    int32_t count = 0;
    int32_t movers = 0;
    for (int32_t i = 0, route = 0; i < routes->size; i++) {
        int32_t node = routes->nodes[i];
        route += node == WF_BACK;
        if (node == WF_BACK)
            continue;
        int32_t bin = bins[node - WF_FIRST_STOP];
        stops[count++] = wf_key(2 * (uint32_t)bin + (bin != route), node);
        movers += bin != route;
    }
    wf_sort(stops, stops + count, count);
    routes->size = 0;
    for (int32_t i = 0, first = 0; i < count; i++) {
        routes->nodes[routes->size++] = wf_index_of(stops[i]);
        if (wf_key_of(stops[i]) % 2)
            slide_last(network, routes->nodes + first, routes->size - first,
                       (int32_t)(MOST_GAPS / movers));
        if (i + 1 == count || wf_key_of(stops[i + 1]) / 2 != wf_key_of(stops[i]) / 2) {
            routes->nodes[routes->size++] = WF_BACK;
            first = routes->size;
        }
    }
}

wf_packing wf_repack_routes(wf_fleet_job *job, int32_t vehicles, int64_t effort,
                            wf_routes *routes) {
    const wf_network *network = job->network;
    const wf_fleet *fleet = &network->problem->fleet;
    wf_arena *arena = job->arena;
    const wf_block *mark = arena->newest;
    int32_t count = network->count - WF_FIRST_STOP;
    double *demands = WF_NEW(arena, double, count);
    int32_t *bins = WF_NEW(arena, int32_t, count);
    wf_keyed *stops = WF_NEW(arena, wf_keyed, 2 * count);
    if (arena->failed)
        return WF_PACKING_UNKNOWN;
    for (int32_t i = 0, route = 0; i < routes->size; i++) {
        int32_t node = routes->nodes[i];
        route += node == WF_BACK;
        if (node != WF_BACK) {
            demands[node - WF_FIRST_STOP] = fleet->demands[network->stops[node]];
            bins[node - WF_FIRST_STOP] = route;
        }
    }
    wf_packing packing = wf_pack(demands, count, fleet->capacity, vehicles, bins, effort,
                                 &job->random, job->budget, arena);
    if (packing == WF_PACKED) {
        route_bins(network, bins, stops, routes);
        wf_assess_routes(network, routes);
    }
    wf_arena_release(arena, mark);
    return packing;
}
