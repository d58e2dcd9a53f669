/* An edge's slack is its cost, less the potentials of its ends, plus twice the duals of the
 * blossoms that hold both. A cell of the k-d tree bounds all three, so few edges are looked at. */
#include "graph/matching_prices.h"

#include "graph/kd_cells.h"
#include "graph/space.h"

/* Of the largest potential: a violation below this is a rounding error. */
#define TOLERANCE 0x1p-44
/* A distance between points may differ from the problem's own in its last digits. */
#define DISTANCE_ERROR 0x1p-48
/* A second violation must be this much worse than the first, or the search would chase ties. */
#define WORSE 1.25

enum { NODES_PER_POLL = 64 };

/* Nodes are given places, so that each blossom's are a run. */
typedef struct {
    int32_t first, last;
} run;

/* A blossom, or the root that holds the outermost ones. */
typedef struct {
    run places;
    int32_t parent, depth;
    int32_t jump; /* an ancestor; any is reached in a logarithmic number of steps (Myers 1983) */
    double dual;  /* with those of its ancestors */
} layer;

typedef struct {
    run places;
    double potential; /* the greatest */
} summary;

typedef struct {
    const wf_pairing *task;
    const wf_kd_tree *cells;
    const wf_blossoms *nest;
    layer *layers;
    summary *summaries; /* of each cell */
    double stretch;

    int32_t node, rival; /* the search under way */
    double slack;        /* what another edge's must be below */
} pricer;

/* ---- Blossoms in common ---- */

static void add_layer(pricer *self, int32_t blossom, int32_t parent, int32_t first) {
    layer *all = self->layers;
    const wf_blossom *own = &self->nest->blossoms[blossom];
    int32_t jump = all[parent].jump;
    bool doubles =
        all[parent].depth - all[jump].depth == all[jump].depth - all[all[jump].jump].depth;
    all[blossom] = (layer){.places = {first, first + own->size - 1},
                           .parent = parent,
                           .depth = all[parent].depth + 1,
                           .jump = doubles ? all[jump].jump : parent,
                           .dual = all[parent].dual + own->dual};
}

/* `queue` has room for all blossoms. */
static void list_layers(pricer *self, int32_t *queue) {
    const wf_blossoms *nest = self->nest;
    int32_t root = wf_blossom_room(nest->count);
    self->layers[root] = (layer){.places = {0, nest->count - 1}, .parent = root, .jump = root};
    int32_t count = 0;
    for (int32_t node = 0, place = 0; node < nest->count; node++)
        if (nest->nodes[node].group == node) {
            add_layer(self, queue[count++] = nest->owners[node], root, place);
            place += nest->blossoms[nest->owners[node]].size;
        }
    for (int32_t i = 0; i < count; i++) {
        int32_t parent = queue[i];
        run places = self->layers[parent].places;
        for (int32_t child = nest->blossoms[parent].child;
             parent >= nest->count && places.first <= places.last;
             child = nest->blossoms[child].sibling) {
            add_layer(self, queue[count++] = child, parent, places.first);
            places.first += nest->blossoms[child].size;
        }
    }
}

static bool holds(const layer *outer, run places) {
    return outer->places.first <= places.first && places.last <= outer->places.last;
}

/* Climbs from a layer to the first that holds the places as well. */
static const layer *climb(const pricer *self, const layer *from, run places) {
    while (!holds(from, places)) {
        const layer *far = &self->layers[from->jump];
        from = holds(far, places) ? &self->layers[from->parent] : far;
    }
    return from;
}

/* ---- The search ---- */

static summary summary_of_node(const pricer *self, int32_t node) {
    return (summary){self->layers[node].places, self->nest->nodes[node].potential};
}

/* A bound on the slack of edges to these nodes, which cost at least `cost`. It is only made sharp
 * where that could matter. */
static double least_slack(const pricer *self, double cost, summary others) {
    double slack = cost - (self->nest->nodes[self->node].potential + others.potential);
    if (slack >= self->slack)
        return slack;
    const layer *around = &self->layers[self->layers[self->node].parent];
    return slack + 2 * climb(self, around, others.places)->dual;
}

static void price_edge(pricer *self, int32_t other) {
    double cost = wf_pair_cost(self->task, self->node, other);
    double slack = least_slack(self, cost, summary_of_node(self, other));
    if (slack < self->slack && other != self->node) {
        self->slack = WORSE * slack;
        self->rival = other;
    }
}

static double least_cost(const pricer *self, const wf_point *to) {
    const wf_graph *graph = self->task->graph;
    const wf_problem *problem = self->task->problem;
    double distance = wf_point_distance(graph->space, &graph->points[self->node], to);
    distance -= DISTANCE_ERROR * (graph->space == WF_SPACE_SPHERE ? 1 : distance);
    double cost = wf_round(WF_MAX(distance, 0) * self->stretch, problem->rounding);
    /* There, even stops at one place are 1 apart. */
    return problem->metric == WF_METRIC_GEO && problem->rounding == WF_ROUND_UP ? WF_MAX(cost, 1)
                                                                                : cost;
}

static double price_cell(const pricer *self, int32_t cell) {
    wf_point nearest =
        wf_box_nearest(&self->cells->boxes[cell], &self->task->graph->points[self->node]);
    return least_slack(self, least_cost(self, &nearest), self->summaries[cell]);
}

static void search_cell(pricer *self, int32_t cell) {
    const wf_kd_tree *cells = self->cells;
    int32_t place = cell - (1 << cells->depth);
    if (place < 0) {
        double slacks[2] = {price_cell(self, 2 * cell), price_cell(self, 2 * cell + 1)};
        int first = slacks[1] < slacks[0];
        if (slacks[first] < self->slack)
            search_cell(self, 2 * cell + first);
        if (slacks[!first] < self->slack)
            search_cell(self, 2 * cell + !first);
        return;
    }
    int32_t end = wf_kd_first_rank(cells, cells->depth, place + 1);
    for (int32_t rank = wf_kd_first_rank(cells, cells->depth, place); rank < end; rank++) {
        int32_t other = wf_kd_node(cells, rank);
        double cost = least_cost(self, &cells->points[rank]);
        if (least_slack(self, cost, summary_of_node(self, other)) < self->slack)
            price_edge(self, other);
    }
}

static summary merge(summary a, summary b) {
    return (summary){{WF_MIN(a.places.first, b.places.first), WF_MAX(a.places.last, b.places.last)},
                     WF_MAX(a.potential, b.potential)};
}

static void summarise_cells(pricer *self) {
    const wf_kd_tree *cells = self->cells;
    int32_t first_leaf = 1 << cells->depth;
    for (int32_t place = 0, rank = 0; place < first_leaf; place++) {
        summary leaf = summary_of_node(self, wf_kd_node(cells, rank));
        for (int32_t end = wf_kd_first_rank(cells, cells->depth, place + 1); rank < end; rank++)
            leaf = merge(leaf, summary_of_node(self, wf_kd_node(cells, rank)));
        self->summaries[first_leaf + place] = leaf;
    }
    for (int32_t cell = first_leaf - 1, left = 2 * cell; cell > 0; cell--, left -= 2)
        self->summaries[cell] = merge(self->summaries[left], self->summaries[left + 1]);
}

static double tolerance_of(const pricer *self) {
    double largest = 0;
    for (int32_t node = 0; node < self->nest->count; node++)
        largest = WF_MAX(largest, fabs(self->nest->nodes[node].potential));
    /* On a sphere, distances are only as exact as the radius. */
    bool on_sphere = self->task->graph->space == WF_SPACE_SPHERE;
    return TOLERANCE * largest + (on_sphere ? 2 * DISTANCE_ERROR * self->stretch : 0);
}

bool wf_price_pairs(const wf_pairing *task, const wf_kd_tree *cells, const wf_blossoms *nest,
                    wf_budget *budget, wf_arena *scratch, int32_t *rivals) {
    int32_t count = task->graph->count;
    pricer self = {.task = task,
                   .cells = cells,
                   .nest = nest,
                   .layers = WF_NEW(scratch, layer, wf_blossom_room(nest->count) + 1),
                   .summaries = cells ? WF_NEW(scratch, summary, 2 << cells->depth) : NULL,
                   .stretch = wf_stretch_of(task->problem->metric)};
    int32_t *queue = WF_NEW(scratch, int32_t, wf_blossom_room(nest->count));
    if (scratch->failed)
        return false;
    list_layers(&self, queue);
    if (cells)
        summarise_cells(&self);
    double tolerance = tolerance_of(&self);
    for (self.node = 0; self.node < count; self.node++) {
        if (self.node % NODES_PER_POLL == 0 && wf_budget_over(budget))
            break;
        self.rival = WF_NO_NODE;
        self.slack = -tolerance;
        if (cells)
            search_cell(&self, 1);
        for (int32_t other = 0; !cells && other < count; other++)
            price_edge(&self, other);
        rivals[self.node] = self.rival;
    }
    return true;
}
