/* Cutting a district out of the routes of a large network, and putting its new routes back. */
#ifndef WF_FLEET_REGION_H
#define WF_FLEET_REGION_H

#include "fleet/chains.h"
#include "fleet/district.h"

enum { WF_REGION_SIZE = 250 };

/* Some routes, which no other region has at the same time, and the stops of theirs that may move.
 * Each stretch of the others is kept as its two ends, with a tied leg between them. */
typedef struct {
    int32_t stamp;
    int32_t *routes; /* their first stops */
    int32_t route_count;
    int32_t *stops;
    int32_t stop_count;
    int32_t most_nodes; /* that its district can come to */
} wf_region;

/* The routes of the whole network, and the stamp of the last region to have each stop and route. */
typedef struct {
    const wf_network *network;
    wf_chains chains;
    int32_t *stop_stamps, *route_stamps, *seen_stamps;
    int32_t stamp;       /* the newest */
    int32_t first_stamp; /* of the regions that are being worked on */
} wf_territory;

bool wf_territory_create(const wf_network *network, const wf_routes *routes, wf_arena *arena,
                         wf_territory *out);
bool wf_region_create(wf_arena *arena, wf_region *out);

static inline bool wf_is_claimed(const wf_territory *territory, int32_t stop) {
    return territory->route_stamps[territory->chains.route[stop]] >= territory->first_stamp;
}

/* Claims about WF_REGION_SIZE stops around one that is not claimed. */
void wf_grow_region(wf_territory *territory, int32_t centre, wf_region *region);

/* A region's district, and its routes there. Regions may be cut out and put back at once. */
bool wf_cut_out(const wf_territory *territory, const wf_region *region, wf_arena *arena,
                wf_district *district, wf_routes *routes);
void wf_put_back(wf_territory *territory, const wf_district *district, const wf_routes *routes);

#endif
