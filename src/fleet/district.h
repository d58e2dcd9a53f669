/* Some nodes of a network, few enough for tables of all their trips. The search works on nothing
 * else, so it stays in the cache and has one way to look a cost up. */
#ifndef WF_FLEET_DISTRICT_H
#define WF_FLEET_DISTRICT_H

#include "fleet/nearest.h"
#include "fleet/network.h"

/* The cost of a leg that stands for a stretch of route outside the district. No stop can be
 * inserted there, and it counts as nothing. */
#define WF_TIED (-1e30F)

enum { WF_DISTRICT_NEIGHBOURS = 32, WF_MAX_DISTRICT = 4096, WF_RANKS = 256 };

/* The orders in which removed stops go back. */
typedef enum {
    WF_BY_CHANCE,
    WF_LARGEST_FIRST,
    WF_FARTHEST_FIRST,
    WF_NEAREST_FIRST,
    WF_NARROWEST_FIRST,
    WF_LATEST_FIRST,
    WF_ORDER_COUNT
} wf_order;

typedef struct {
    wf_rules rules;
    int32_t count, stride;
    int32_t *sources; /* each node's number in the network; the depot's are the same */
    double *demands;
    wf_span *spans;
    float *spacings;
    float *costs, *arrivals; /* a row from each node, and a row into each */
    double *times;           /* NULL unless timed */
    int32_t width;           /* of the rows of neighbours, which begin with the node itself */
    uint16_t *neighbours;
    uint8_t *ranks[WF_ORDER_COUNT];
    wf_shortlist shortlist;
} wf_district;

/* Empty but for the depot, with room for `most` nodes. */
bool wf_district_create(const wf_network *network, int32_t most, wf_arena *arena, wf_district *out);

/* Adds a node of the network, and returns its number here. */
int32_t wf_district_add(wf_district *district, const wf_network *network, int32_t source);

/* Fills the tables, once all nodes are in. */
void wf_district_measure(wf_district *district, const wf_network *network);

/* Makes the leg between two nodes a tied one. */
void wf_district_tie(wf_district *district, int32_t from, int32_t to);

static inline float wf_leg_cost(const wf_district *district, int32_t from, int32_t to) {
    return district->costs[from * district->stride + to];
}

static inline double wf_leg_time(const wf_district *district, int32_t from, int32_t to) {
    return district->times[from * district->stride + to];
}

static inline const uint16_t *wf_nearby(const wf_district *district, int32_t node) {
    return district->neighbours + node * WF_DISTRICT_NEIGHBOURS;
}

#endif
