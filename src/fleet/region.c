#include "fleet/region.h"

#include "graph/kd_tree.h"

/* A stop brings this many on either side of it in its route, and so the whole of a short one. */
enum { REACH = 25 };
enum { SPARE = 2 * REACH, QUEUE_ROOM = 4 * WF_REGION_SIZE };

bool wf_territory_create(const wf_network *network, const wf_routes *routes, wf_arena *arena,
                         wf_territory *out) {
    *out = (wf_territory){.network = network,
                          .stop_stamps = WF_ZEROED(arena, int32_t, network->count),
                          .route_stamps = WF_ZEROED(arena, int32_t, network->count),
                          .seen_stamps = WF_ZEROED(arena, int32_t, network->count),
                          .first_stamp = 1};
    return wf_chains_create(routes, network->count, arena, &out->chains);
}

bool wf_region_create(wf_arena *arena, wf_region *out) {
    *out = (wf_region){.routes = WF_NEW(arena, int32_t, WF_REGION_SIZE),
                       .stops = WF_NEW(arena, int32_t, WF_REGION_SIZE + SPARE)};
    return !arena->failed;
}

static void take_along(wf_territory *territory, const int32_t *onward, int32_t stop,
                       wf_region *region) {
    for (int32_t step = 0; step < REACH && stop >= WF_FIRST_STOP; step++, stop = onward[stop]) {
        if (territory->stop_stamps[stop] == region->stamp)
            return;
        territory->stop_stamps[stop] = region->stamp;
        region->stops[region->stop_count++] = stop;
        region->most_nodes++;
    }
    region->most_nodes += 2 * (stop >= WF_FIRST_STOP);
}

static void take(wf_territory *territory, int32_t stop, wf_region *region) {
    const wf_chains *chains = &territory->chains;
    int32_t *claim = &territory->route_stamps[chains->route[stop]];
    if (*claim < territory->first_stamp) {
        *claim = region->stamp;
        region->routes[region->route_count++] = chains->route[stop];
    }
    if (*claim != region->stamp || territory->stop_stamps[stop] == region->stamp)
        return;
    take_along(territory, chains->next, stop, region);
    take_along(territory, chains->previous, chains->previous[stop], region);
}

/* Where the neighbours lead no further: another stop of the region, or the next along the curve. */
static int32_t leap(const wf_territory *territory, const wf_region *region, int32_t last) {
    for (int32_t i = 0; i < region->stop_count; i++)
        if (territory->seen_stamps[region->stops[i]] != region->stamp)
            return region->stops[i];
    return last + 1 < territory->network->count ? last + 1 : WF_FIRST_STOP;
}

void wf_grow_region(wf_territory *territory, int32_t centre, wf_region *region) {
    *region = (wf_region){++territory->stamp, region->routes, 0, region->stops, 0, WF_FIRST_STOP};
    int32_t *seen = territory->seen_stamps;
    int32_t queue[QUEUE_ROOM];
    int32_t queued = 0;
    for (int32_t next = 0; next < QUEUE_ROOM && region->most_nodes < WF_REGION_SIZE; next++) {
        if (next == queued)
            queue[queued++] = next == 0 ? centre : leap(territory, region, queue[next - 1]);
        int32_t stop = queue[next];
        seen[stop] = region->stamp;
        take(territory, stop, region);
        if (territory->stop_stamps[stop] != region->stamp)
            continue;
        const int32_t *nearby = wf_neighbours_of(&territory->network->neighbours, stop);
        for (int32_t i = 0; i < WF_MAX_NEAREST && queued < QUEUE_ROOM; i++)
            if (seen[nearby[i]] != region->stamp)
                seen[queue[queued++] = nearby[i]] = region->stamp;
    }
}

/* Adds the stretch that begins at `first` as its two ends, and returns its last stop. */
static int32_t add_stretch(const wf_territory *territory, const wf_region *region, int32_t first,
                           wf_district *district) {
    const wf_network *network = territory->network;
    const int32_t *next = territory->chains.next;
    int32_t node = wf_district_add(district, network, first);
    int32_t last = first;
    for (; next[last] != WF_BACK && territory->stop_stamps[next[last]] != region->stamp;
         last = next[last]) {
        district->demands[node] += network->demands[next[last]];
        if (district->spans)
            district->spans[node] = wf_join_spans(district->spans[node],
                                                  wf_trip_between(network, last, next[last]).time,
                                                  network->spans[next[last]]);
    }
    if (last != first) {
        node = wf_district_add(district, network, last);
        district->demands[node] = 0;
        if (district->spans)
            district->spans[node] = (wf_span){.latest_start = INFINITY};
    }
    return last;
}

bool wf_cut_out(const wf_territory *territory, const wf_region *region, wf_arena *arena,
                wf_district *district, wf_routes *routes) {
    *routes = wf_routes_create(region->most_nodes, arena);
    int32_t *tied = WF_NEW(arena, int32_t, region->most_nodes);
    int32_t tied_count = 0;
    if (!wf_district_create(territory->network, region->most_nodes, arena, district))
        return false;
    for (int32_t i = 0; i < region->route_count; i++) {
        int32_t first_node = district->count;
        for (int32_t stop = region->routes[i]; stop != WF_BACK;
             stop = territory->chains.next[stop]) {
            if (territory->stop_stamps[stop] == region->stamp) {
                wf_district_add(district, territory->network, stop);
                continue;
            }
            int32_t node = tied[tied_count] = district->count;
            stop = add_stretch(territory, region, stop, district);
            tied_count += district->count == node + 2;
        }
        for (int32_t node = first_node; node < district->count; node++)
            routes->nodes[routes->size++] = node;
        routes->nodes[routes->size++] = WF_BACK;
    }
    wf_district_measure(district, territory->network);
    for (int32_t i = 0; i < tied_count; i++)
        wf_district_tie(district, tied[i], tied[i] + 1);
    return true;
}

/* Turns round the stretch from `first` to `last`. */
static void reverse_stretch(wf_chains *chains, int32_t first, int32_t last) {
    for (int32_t stop = first, ahead = chains->next[first]; stop != last;) {
        int32_t beyond = chains->next[ahead];
        wf_chain(chains, ahead, stop);
        stop = ahead;
        ahead = beyond;
    }
}

void wf_put_back(wf_territory *territory, const wf_district *district, const wf_routes *routes) {
    wf_chains *chains = &territory->chains;
    const int32_t *sources = district->sources;
    for (int32_t i = 1; i < routes->size; i++) {
        int32_t from = routes->nodes[i - 1];
        int32_t to = routes->nodes[i];
        if (to == from - 1 && wf_leg_cost(district, from, to) == WF_TIED)
            reverse_stretch(chains, sources[to], sources[from]);
    }
    for (int32_t i = 0, from = WF_OUT, first = 0; i < routes->size; i++) {
        int32_t to = routes->nodes[i];
        first = from == WF_OUT ? to : first;
        if (wf_leg_cost(district, from, to) != WF_TIED)
            wf_chain(chains, sources[from], sources[to]);
        if (to == WF_BACK)
            wf_name_route(chains, sources[first]);
        from = to == WF_BACK ? WF_OUT : to;
    }
}
