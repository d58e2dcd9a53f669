/* Points are spanned by Boruvka's algorithm (1926): in each round, every component takes its
 * lightest edge to another. A k-d tree finds those edges, passing over the cells that lie within
 * the component or too far from it. Points go by their ranks in that tree. */
#include "base/union_find.h"
#include "graph/kd_cells.h"
#include "graph/spanning_tree.h"

enum { MIXED = -1, LEAVES_PER_POLL = 1024 };

/* No edge from a point to another component is lighter than `weight`. That stays true as
 * components grow, and spares most points the search in later rounds. */
typedef struct {
    double weight;
    int32_t to; /* the end of an edge that has this weight, or WF_NO_NODE */
    int32_t component;
} outlook;

typedef struct {
    double weight;
    int32_t from, to;
} bridge;

typedef struct {
    const wf_spanning *task;
    const wf_kd_tree *cells;
    bool by_squares;          /* which order edges as their lengths do, without a root */
    double *penalties;        /* of each point; infinite where it takes no edge */
    outlook *outlooks;        /* of each point */
    double *cell_penalties;   /* the least in each cell */
    int32_t *cell_components; /* of each cell's points, or MIXED */
    bridge *bridges;          /* the lightest known of each component */
    int32_t *parents, *renamed;
} forest;

static inline double weigh(const forest *self, const wf_point *a, const wf_point *b) {
    if (self->by_squares)
        return wf_squared_distance(a, b);
    double distance = wf_point_distance(self->task->graph->space, a, b);
    return self->task->penalties ? (double)wf_cost_of_distance(self->task->graph, distance)
                                 : distance;
}

static void offer(forest *self, int32_t rank) {
    const outlook *own = &self->outlooks[rank];
    if (own->weight < self->bridges[own->component].weight)
        self->bridges[own->component] = (bridge){own->weight, rank, own->to};
}

static inline void search_leaf(forest *self, int32_t rank, int32_t place) {
    const wf_kd_tree *cells = self->cells;
    const wf_point from = cells->points[rank];
    outlook own = self->outlooks[rank];
    int32_t end = wf_kd_first_rank(cells, cells->depth, place + 1);
    for (int32_t other = wf_kd_first_rank(cells, cells->depth, place); other < end; other++) {
        double weight = weigh(self, &from, &cells->points[other]) + self->penalties[rank] +
                        self->penalties[other];
        bool lighter = (weight < own.weight) & (self->outlooks[other].component != own.component);
        own.to = lighter ? other : own.to;
        own.weight = lighter ? weight : own.weight;
    }
    self->outlooks[rank] = own;
    offer(self, rank);
}

/* No edge from the point into the cell, and out of its component, is lighter. */
static inline double weigh_cell(const forest *self, int32_t rank, int32_t cell) {
    if (self->cell_components[cell] == self->outlooks[rank].component)
        return INFINITY;
    const wf_point *from = &self->cells->points[rank];
    wf_point nearest = wf_box_nearest(&self->cells->boxes[cell], from);
    return weigh(self, from, &nearest) + self->penalties[rank] + self->cell_penalties[cell];
}

static inline void pass_over(outlook *own, double least) {
    own->to = least < own->weight ? WF_NO_NODE : own->to;
    own->weight = WF_MIN(own->weight, least);
}

static void search_cell(forest *self, int32_t rank, int32_t cell, double least) {
    outlook *own = &self->outlooks[rank];
    int32_t first_leaf = 1 << self->cells->depth;
    if (least >= self->bridges[own->component].weight) {
        pass_over(own, least);
    } else if (cell >= first_leaf) {
        search_leaf(self, rank, cell - first_leaf);
    } else {
        double weights[2] = {weigh_cell(self, rank, 2 * cell),
                             weigh_cell(self, rank, 2 * cell + 1)};
        int nearer = weights[1] < weights[0];
        search_cell(self, rank, 2 * cell + nearer, weights[nearer]);
        search_cell(self, rank, 2 * cell + !nearer, weights[!nearer]);
    }
}

static double weigh_between_cells(const forest *self, int32_t leaf, int32_t cell) {
    int32_t component = self->cell_components[leaf];
    if (component != MIXED && component == self->cell_components[cell])
        return INFINITY;
    const wf_box *boxes = self->cells->boxes;
    wf_point there = wf_box_nearest(&boxes[cell], &boxes[leaf].low);
    wf_point here = wf_box_nearest(&boxes[leaf], &there);
    return weigh(self, &here, &there) + self->cell_penalties[leaf] + self->cell_penalties[cell];
}

/* The points of a leaf that could give their components lighter bridges. */
typedef struct {
    int32_t leaf;
    int32_t *ranks, count;
    double width;  /* of the leaf */
    double reach;  /* the heaviest of those bridges */
    double passed; /* no edge is lighter into the cells that all have passed over */
} party;

static double width_of(const forest *self, int32_t cell) {
    const wf_box *box = &self->cells->boxes[cell];
    return wf_box_width(box, 0) + wf_box_width(box, 1) + wf_box_width(box, 2);
}

/* The party stays together while its leaf is small beside the cell, and can speak for it. */
static void search_together(forest *self, party *seekers, int32_t cell, double least) {
    if (least >= seekers->reach) {
        seekers->passed = WF_MIN(seekers->passed, least);
    } else if (cell < 1 << self->cells->depth && width_of(self, cell) > 2 * seekers->width) {
        double weights[2] = {weigh_between_cells(self, seekers->leaf, 2 * cell),
                             weigh_between_cells(self, seekers->leaf, 2 * cell + 1)};
        int nearer = weights[1] < weights[0];
        search_together(self, seekers, 2 * cell + nearer, weights[nearer]);
        search_together(self, seekers, 2 * cell + !nearer, weights[!nearer]);
    } else {
        seekers->reach = -INFINITY;
        for (int32_t i = 0; i < seekers->count; i++) {
            int32_t rank = seekers->ranks[i];
            search_cell(self, rank, cell, weigh_cell(self, rank, cell));
            seekers->reach =
                WF_MAX(seekers->reach, self->bridges[self->outlooks[rank].component].weight);
        }
    }
}

static void search_from_leaf(forest *self, int32_t place) {
    const wf_kd_tree *cells = self->cells;
    int32_t leaf = (1 << cells->depth) + place;
    party seekers = {leaf, self->renamed, 0, width_of(self, leaf), -INFINITY, INFINITY};
    int32_t end = wf_kd_first_rank(cells, cells->depth, place + 1);
    for (int32_t rank = wf_kd_first_rank(cells, cells->depth, place); rank < end; rank++) {
        outlook *own = &self->outlooks[rank];
        if (own->weight >= self->bridges[own->component].weight)
            continue;
        own->weight = INFINITY;
        if (self->cell_components[leaf] == MIXED)
            search_leaf(self, rank, place);
        seekers.ranks[seekers.count++] = rank;
        seekers.reach = WF_MAX(seekers.reach, self->bridges[own->component].weight);
    }
    for (int32_t cell = leaf; seekers.count > 0 && cell > 1; cell /= 2)
        search_together(self, &seekers, cell ^ 1, weigh_between_cells(self, leaf, cell ^ 1));
    for (int32_t i = 0; i < seekers.count; i++)
        pass_over(&self->outlooks[seekers.ranks[i]], seekers.passed);
}

static void describe_cells(forest *self) {
    const wf_kd_tree *cells = self->cells;
    int32_t first_leaf = 1 << cells->depth;
    int32_t *components = self->cell_components;
    for (int32_t place = 0, rank = 0; place < first_leaf; place++) {
        int32_t component = self->outlooks[rank].component;
        double least = INFINITY;
        for (int32_t end = wf_kd_first_rank(cells, cells->depth, place + 1); rank < end; rank++) {
            component = self->outlooks[rank].component == component ? component : MIXED;
            least = WF_MIN(least, self->penalties[rank]);
        }
        components[first_leaf + place] = component;
        self->cell_penalties[first_leaf + place] = least;
    }
    for (int32_t cell = first_leaf - 1, left = 2 * cell; cell > 0; cell--, left -= 2) {
        components[cell] = components[left] == components[left + 1] ? components[left] : MIXED;
        self->cell_penalties[cell] =
            WF_MIN(self->cell_penalties[left], self->cell_penalties[left + 1]);
    }
}

/* Makes components of the sets in `parents`, and returns how many there are. Each gets the
 * lightest bridge that earlier rounds know of. */
static int32_t contract(forest *self, int32_t count) {
    count = wf_number_sets(self->parents, count, self->renamed);
    wf_separate_all(self->parents, count);
    for (int32_t component = 0; component < count; component++)
        self->bridges[component].weight = INFINITY;
    outlook *outlooks = self->outlooks;
    for (int32_t rank = 0; rank < self->cells->size; rank++)
        outlooks[rank].component = self->renamed[outlooks[rank].component];
    for (int32_t rank = 0; rank < self->cells->size; rank++) {
        int32_t to = outlooks[rank].to;
        if (to != WF_NO_NODE && outlooks[to].component != outlooks[rank].component)
            offer(self, rank);
        else
            outlooks[rank].to = WF_NO_NODE;
    }
    describe_cells(self);
    return count;
}

/* Bridges that close a cycle all weigh the same, so any one of them may be left out. Returns
 * whether it took any. */
static bool take_bridges(forest *self, int32_t count, wf_edges *out) {
    int32_t before = out->count;
    for (int32_t component = 0; component < count; component++) {
        const bridge *best = &self->bridges[component];
        if (best->weight == INFINITY ||
            !wf_unite(self->parents, component, self->outlooks[best->to].component))
            continue;
        int32_t from = wf_kd_node(self->cells, best->from);
        int32_t to = wf_kd_node(self->cells, best->to);
        out->items[out->count++] = (wf_edge){from, to, wf_edge_cost(self->task->graph, from, to)};
    }
    return out->count > before;
}

static void plant(forest *self) {
    const wf_spanning *task = self->task;
    const wf_links *fixed = task->graph->fixed;
    int32_t *ranks = self->renamed;
    wf_separate_all(self->parents, self->cells->size);
    for (int32_t rank = 0; rank < self->cells->size; rank++) {
        int32_t node = wf_kd_node(self->cells, rank);
        bool is_free = wf_takes_free_edges(task, node);
        ranks[node] = rank;
        self->penalties[rank] = !is_free          ? INFINITY
                                : task->penalties ? (double)task->penalties[node]
                                                  : 0;
        self->outlooks[rank] = (outlook){is_free ? -INFINITY : INFINITY, WF_NO_NODE, rank};
    }
    for (int32_t node = 0; fixed && node < task->graph->count; node++)
        for (int side = 0; side < 2; side++)
            if (wf_is_spanned(task, node) && wf_is_spanned(task, fixed[node].to[side]))
                wf_unite(self->parents, ranks[node], ranks[fixed[node].to[side]]);
}

bool wf_span_points(const wf_spanning *task, wf_budget *budget, wf_arena *scratch, wf_edges *out) {
    const wf_kd_tree *cells = task->cells;
    wf_space space = task->graph->space;
    forest self = {.task = task,
                   .cells = cells,
                   .by_squares = !task->penalties &&
                                 (space == WF_SPACE_EUCLIDEAN || space == WF_SPACE_SPHERE),
                   .penalties = WF_NEW(scratch, double, cells->size),
                   .outlooks = WF_NEW(scratch, outlook, cells->size),
                   .cell_penalties = WF_NEW(scratch, double, 2 << cells->depth),
                   .cell_components = WF_NEW(scratch, int32_t, 2 << cells->depth),
                   .bridges = WF_NEW(scratch, bridge, cells->size),
                   .parents = WF_NEW(scratch, int32_t, cells->size),
                   .renamed = WF_NEW(scratch, int32_t, task->graph->count)};
    if (scratch->failed)
        return false;
    plant(&self);
    for (int32_t count = cells->size; count > 1 && (count = contract(&self, count)) > 1;) {
        for (int32_t place = 0; place < 1 << cells->depth; place++) {
            if (place % LEAVES_PER_POLL == 0 && wf_budget_over(budget))
                return true;
            search_from_leaf(&self, place);
        }
        if (!take_bridges(&self, count, out))
            break;
    }
    return true;
}
