#include "graph/kd_tree.h"

#include "base/select.h"
#include "graph/kd_cells.h"

enum { LEAF_SIZE = 12, ANY_QUADRANT = -1, PARALLEL_LEVEL_SIZE = 4096 };

typedef struct {
    const wf_kd_tree *tree;
    int32_t rank;
    wf_point from;
    int quadrant;
    int32_t wanted;
    double distances[WF_MAX_NEAREST]; /* squared and rising; infinite where unfilled */
    int32_t ranks[WF_MAX_NEAREST];
} query;

typedef struct {
    wf_kd_tree *tree;
    const wf_point *points;
    int depth;
} level;

static void split_cell(void *context, int32_t place, int32_t worker) {
    (void)worker;
    const level *self = context;
    wf_kd_tree *tree = self->tree;
    int32_t first = wf_kd_first_rank(tree, self->depth, place);
    int32_t count = wf_kd_first_rank(tree, self->depth, place + 1) - first;
    wf_keyed *nodes = tree->nodes + first;
    wf_box box = wf_empty_box();
    for (int32_t i = 0; i < count; i++)
        wf_box_include(&box, &self->points[wf_index_of(nodes[i])]);
    tree->boxes[(1 << self->depth) + place] = box;

    if (self->depth == tree->depth) {
        for (int32_t i = 0; i < count; i++)
            tree->points[first + i] = self->points[wf_index_of(nodes[i])];
        return;
    }
    int axis = wf_widest_axis(&box, -1);
    for (int32_t i = 0; i < count; i++) {
        int32_t node = wf_index_of(nodes[i]);
        nodes[i] = wf_float_key((float)(self->points[node].at[axis] - box.low.at[axis]), node);
    }
    wf_select(nodes, count, wf_kd_first_rank(tree, self->depth + 1, 2 * place + 1) - first);
}

wf_kd_tree *wf_kd_tree_create(const wf_graph *graph, wf_budget *budget, wf_team *team,
                              wf_arena *arena) {
    int32_t size = graph->count - (graph->hub != WF_NO_NODE);
    int depth = 0;
    while (size >> depth > LEAF_SIZE)
        depth++;
    wf_kd_tree *tree = WF_NEW(arena, wf_kd_tree, 1);
    if (!tree)
        return NULL;
    *tree = (wf_kd_tree){.size = size,
                         .depth = depth,
                         .points = WF_NEW(arena, wf_point, size),
                         .nodes = WF_NEW(arena, wf_keyed, size),
                         .boxes = WF_ZEROED(arena, wf_box, 2 << depth)};
    if (arena->failed)
        return NULL;
    for (int32_t node = 0, rank = 0; node < graph->count; node++)
        if (node != graph->hub)
            tree->nodes[rank++] = wf_key(0, node);
    for (level next = {tree, graph->points, 0}; next.depth <= depth && !wf_budget_over(budget);
         next.depth++)
        wf_parallel_for(size > PARALLEL_LEVEL_SIZE ? team : NULL, 1 << next.depth, split_cell,
                        &next);
    tree->across = wf_widest_axis(&tree->boxes[1], -1);
    tree->up = wf_widest_axis(&tree->boxes[1], tree->across);
    return tree;
}

int32_t wf_kd_size(const wf_kd_tree *tree) {
    return tree->size;
}

int32_t wf_kd_node(const wf_kd_tree *tree, int32_t rank) {
    return wf_index_of(tree->nodes[rank]);
}

/* A bit for each quadrant that a box reaches into. Each quadrant owns one of its two borders, so
 * a point in a row of points still has two quadrants that lead off the row. */
static unsigned quadrants_reached(const query *self, const wf_point *low, const wf_point *high) {
    int across = self->tree->across;
    int up = self->tree->up;
    double left = low->at[across] - self->from.at[across];
    double right = high->at[across] - self->from.at[across];
    double bottom = low->at[up] - self->from.at[up];
    double top = high->at[up] - self->from.at[up];
    return (unsigned)(((right > 0) & (top >= 0)) | ((left <= 0) & (top > 0)) << 1 |
                      ((left < 0) & (bottom <= 0)) << 2 | ((right >= 0) & (bottom < 0)) << 3);
}

static bool in_reach(const query *self, const wf_point *low, const wf_point *high) {
    return self->quadrant == ANY_QUADRANT ||
           (quadrants_reached(self, low, high) >> self->quadrant & 1);
}

static double distance_to_cell(const query *self, int32_t cell) {
    const wf_box *box = &self->tree->boxes[cell];
    wf_point nearest = wf_box_nearest(box, &self->from);
    return in_reach(self, &box->low, &box->high) ? wf_squared_distance(&self->from, &nearest)
                                                 : INFINITY;
}

static double radius(const query *self) {
    return self->distances[self->wanted - 1];
}

static void search_leaf(query *self, int32_t place) {
    const wf_kd_tree *tree = self->tree;
    int32_t end = wf_kd_first_rank(tree, tree->depth, place + 1);
    for (int32_t rank = wf_kd_first_rank(tree, tree->depth, place); rank < end; rank++) {
        const wf_point *point = &tree->points[rank];
        double distance = wf_squared_distance(&self->from, point);
        if (distance >= radius(self) || rank == self->rank || !in_reach(self, point, point))
            continue;
        int32_t slot = self->wanted - 1;
        for (; slot > 0 && self->distances[slot - 1] > distance; slot--) {
            self->distances[slot] = self->distances[slot - 1];
            self->ranks[slot] = self->ranks[slot - 1];
        }
        self->distances[slot] = distance;
        self->ranks[slot] = rank;
    }
}

static void search_cell(query *self, int32_t cell) {
    int32_t first_leaf = 1 << self->tree->depth;
    if (cell >= first_leaf) {
        search_leaf(self, cell - first_leaf);
        return;
    }
    double distances[2] = {distance_to_cell(self, 2 * cell), distance_to_cell(self, 2 * cell + 1)};
    int nearer = distances[1] < distances[0];
    if (distances[nearer] < radius(self))
        search_cell(self, 2 * cell + nearer);
    if (distances[!nearer] < radius(self))
        search_cell(self, 2 * cell + !nearer);
}

/* Whether nothing outside the cell can be nearer than what is found. */
static bool settled_within(const query *self, int32_t cell) {
    const wf_box *box = &self->tree->boxes[cell];
    const wf_box *whole = &self->tree->boxes[1];
    double margin = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double at = self->from.at[axis];
        double inner = WF_MIN(at - box->low.at[axis], box->high.at[axis] - at);
        if (wf_box_width(whole, axis) > 0)
            margin = WF_MIN(margin, inner);
    }
    return margin * margin >= radius(self);
}

/* Searches outward from the point's own leaf, and returns how many points it found. */
static int32_t search(query *self, int quadrant, int32_t wanted) {
    const wf_kd_tree *tree = self->tree;
    self->quadrant = quadrant;
    self->wanted = wanted;
    for (int32_t i = 0; i < wanted; i++)
        self->distances[i] = INFINITY;
    int32_t place = wf_kd_leaf_of(tree, self->rank);
    search_leaf(self, place);
    for (int32_t cell = (1 << tree->depth) + place; cell > 1 && !settled_within(self, cell);
         cell /= 2)
        if (distance_to_cell(self, cell ^ 1) < radius(self))
            search_cell(self, cell ^ 1);
    while (wanted > 0 && self->distances[wanted - 1] == INFINITY)
        wanted--;
    return wanted;
}

int32_t wf_kd_nearest(const wf_kd_tree *tree, int32_t rank, int32_t wanted, int32_t per_quadrant,
                      int32_t *found) {
    query self = {.tree = tree, .rank = rank, .from = tree->points[rank]};
    int32_t count = search(&self, ANY_QUADRANT, wanted);
    unsigned filled = 0;
    for (int32_t i = 0; i < count; i++) {
        const wf_point *point = &tree->points[self.ranks[i]];
        found[i] = wf_kd_node(tree, self.ranks[i]);
        filled |= quadrants_reached(&self, point, point);
    }
    for (int quadrant = 0; per_quadrant > 0 && quadrant < WF_QUADRANTS; quadrant++) {
        int32_t more = filled >> quadrant & 1 ? 0 : search(&self, quadrant, per_quadrant);
        for (int32_t i = 0; i < more; i++)
            found[count++] = wf_kd_node(tree, self.ranks[i]);
    }
    return count;
}
