/* Matches a sparse graph of near neighbours, adds the pairs that violate its duals, and starts
 * again until there are none (Applegate and Cook 1993). */
#include "graph/matching_stops.h"

#include "base/grow.h"
#include "graph/matching.h"
#include "graph/matching_prices.h"
#include "graph/neighbours.h"

static const wf_neighbourhood NEIGHBOURHOOD = {.nearest = 8, .per_quadrant = 1};

typedef struct {
    const wf_pairing *task;
    wf_budget *budget;
    wf_arena *scratch;
    const wf_kd_tree *cells; /* NULL for a matrix */
    double forbidden;        /* stands in for an infinite cost */
    wf_link *links;
    size_t link_count, room;
} matcher;

static bool add_link(matcher *self, int32_t from, int32_t to, double cost) {
    if (!WF_RESERVE(self->links, self->room, self->link_count + 1))
        return false;
    self->links[self->link_count++] = (wf_link){from, to, isinf(cost) ? self->forbidden : cost};
    return true;
}

static bool add_pair(matcher *self, int32_t from, int32_t to) {
    return add_link(self, from, to, wf_pair_cost(self->task, from, to));
}

/* More than any two matchings of allowed legs differ by. */
static double cost_of_forbidden_leg(const wf_pairing *task, wf_budget *budget) {
    int32_t count = task->graph->count;
    if (!task->graph->matrix)
        return INFINITY;
    double largest = 0;
    for (int32_t from = 0; from < count && !wf_budget_over(budget); from++)
        for (int32_t to = 0; to < from; to++) {
            double size = fabs(wf_pair_cost(task, from, to));
            largest = size < INFINITY ? WF_MAX(largest, size) : largest;
        }
    return largest > 0 ? 4 * largest * count : 1;
}

static bool link_neighbours(matcher *self, wf_team *team) {
    const wf_graph *graph = self->task->graph;
    const wf_block *mark = self->scratch->newest;
    wf_neighbours neighbours;
    wf_edges edges = {0};
    bool fits =
        wf_find_neighbours(graph, NEIGHBOURHOOD, self->budget, team, self->scratch, &neighbours) &&
        wf_neighbour_edges(graph, &neighbours, 0, self->budget, self->scratch, &edges);
    for (int32_t i = 0; fits && i < edges.count && !wf_budget_over_at(self->budget, i); i++)
        fits = add_pair(self, edges.items[i].from, edges.items[i].to);
    /* Neighbours alone may have no perfect matching. */
    for (int32_t node = 1; fits && node < graph->count; node += 2)
        fits = add_pair(self, node - 1, node);
    wf_arena_release(self->scratch, mark);
    return fits;
}

/* A node stays single by being matched to an extra one, which is equally far from all: far enough
 * not to be anyone's nearest, which would spoil the greedy start. */
static bool link_spare_nodes(matcher *self) {
    int32_t count = self->task->graph->count;
    double *cheapest = WF_NEW(self->scratch, double, count);
    if (!cheapest)
        return false;
    for (int32_t node = 0; node < count; node++)
        cheapest[node] = INFINITY;
    for (size_t i = 0; i < self->link_count; i++) {
        wf_link link = self->links[i];
        cheapest[link.from] = WF_MIN(cheapest[link.from], link.cost);
        cheapest[link.to] = WF_MIN(cheapest[link.to], link.cost);
    }
    double cost = 0;
    for (int32_t node = 0; node < count; node++)
        cost = cheapest[node] < self->forbidden ? WF_MAX(cost, cheapest[node]) : cost;
    for (int32_t spare = count; spare < count + self->task->spare; spare++)
        for (int32_t node = 0; node < count; node++)
            if (!add_link(self, spare, node, cost))
                return false;
    return true;
}

/* Links each node to its rival, unless it has that link, and the violation is a rounding error. */
static bool link_rivals(matcher *self, int32_t *rivals) {
    int32_t count = self->task->graph->count;
    for (size_t i = 0; i < self->link_count; i++) {
        wf_link link = self->links[i];
        if (link.from < count && rivals[link.from] == link.to)
            rivals[link.from] = WF_NO_NODE;
        if (rivals[link.to] == link.from)
            rivals[link.to] = WF_NO_NODE;
    }
    for (int32_t node = 0; node < count; node++) {
        int32_t rival = rivals[node];
        bool is_new = rival != WF_NO_NODE && (rival > node || rivals[rival] != node);
        if (is_new && !add_pair(self, node, rival))
            return false;
    }
    return true;
}

static bool copy_mates(const matcher *self, wf_blossoms *nest, int32_t *mates) {
    int32_t count = self->task->graph->count;
    int32_t *all = WF_NEW(self->scratch, int32_t, nest->count);
    if (!all || !wf_list_mates(nest, all, self->scratch))
        return false;
    for (int32_t node = 0; node < count; node++)
        mates[node] = all[node] < count ? all[node] : WF_NO_NODE;
    return true;
}

static bool match_and_price(matcher *self, int32_t *mates, bool *finished) {
    const wf_pairing *task = self->task;
    const wf_block *mark = self->scratch->newest;
    int32_t *rivals = mates;
    while (!wf_budget_over(self->budget)) {
        wf_link_graph sparse = {self->links, (int64_t)self->link_count,
                                task->graph->count + task->spare};
        wf_blossoms nest;
        bool perfect = false;
        if (!wf_match_links(&sparse, self->budget, self->scratch, &nest, &perfect) ||
            (perfect &&
             !wf_price_pairs(task, self->cells, &nest, self->budget, self->scratch, rivals)))
            return false;
        if (!perfect || wf_budget_over(self->budget))
            break;
        if (!link_rivals(self, rivals))
            return false;
        *finished = (int64_t)self->link_count == sparse.link_count;
        if (*finished)
            return copy_mates(self, &nest, mates);
        wf_arena_release(self->scratch, mark);
    }
    return true;
}

bool wf_match_stops(const wf_pairing *task, wf_budget *budget, wf_team *team, wf_arena *scratch,
                    int32_t *mates, bool *finished) {
    *finished = task->graph->count == 0;
    if (*finished)
        return true;
    const wf_block *mark = scratch->newest;
    matcher self = {.task = task,
                    .budget = budget,
                    .scratch = scratch,
                    .forbidden = cost_of_forbidden_leg(task, budget)};
    if (task->graph->points)
        self.cells = wf_kd_tree_create(task->graph, budget, team, scratch);
    bool fits = !scratch->failed && link_neighbours(&self, team) &&
                (task->spare == 0 || link_spare_nodes(&self)) &&
                match_and_price(&self, mates, finished);
    free(self.links);
    wf_arena_release(scratch, mark);
    return fits;
}
