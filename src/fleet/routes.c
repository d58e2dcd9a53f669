#include "fleet/routes.h"

wf_journey wf_drive_to(const wf_network *network, wf_journey route, int32_t node) {
    wf_trip trip = wf_trip_between(network, route.last, node);
    route.last = node;
    route.cost += trip.cost;
    route.load += network->demands[node];
    if (network->spans)
        route.span = wf_join_spans(route.span, trip.time, network->spans[node]);
    return route;
}

bool wf_can_go_back(const wf_network *network, wf_journey route) {
    const wf_rules *rules = &network->rules;
    if (route.last != WF_BACK)
        route = wf_drive_to(network, route, WF_BACK);
    return route.load <= rules->capacity && route.cost < rules->forbidden / 2 &&
           (!rules->timed || wf_overtime(route.span, rules->max_duration) == 0);
}

void wf_assess_routes(const wf_network *network, wf_routes *routes) {
    routes->cost = 0;
    routes->feasible = true;
    wf_journey route = wf_set_out(network);
    for (int32_t i = 0; i < routes->size; i++) {
        route = wf_drive_to(network, route, routes->nodes[i]);
        if (route.last != WF_BACK)
            continue;
        routes->cost += route.cost;
        routes->feasible &= wf_can_go_back(network, route);
        route = wf_set_out(network);
    }
}

bool wf_is_feasible(const wf_network *network, const wf_routes *routes, int32_t first) {
    wf_routes route = {.nodes = routes->nodes + first,
                       .size = wf_route_end(routes, first) + 1 - first};
    wf_assess_routes(network, &route);
    return route.feasible;
}
