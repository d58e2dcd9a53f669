/* Forcing an edge into a least 1-tree pushes out the heaviest free edge on the tree's path between
 * its ends (Volgenant and Jonker 1983). */
#include "exact/survivors.h"

#include "base/grow.h"
#include "graph/exact_one_tree.h"

typedef struct {
    wf_job *job;
    const wf_cost *penalties;
    wf_cost room; /* between the tree and the best tour */
    int32_t special;
    wf_cost special_weight; /* of the heavier free edge of the special node */
    /* The tree without that node, with parents before their children. */
    int32_t *order, *parents;
    wf_cost *weights;  /* of the edge to the parent */
    wf_cost *heaviest; /* on the path from the node at hand */
    wf_cost *costs;
    int32_t *marks;
    wf_edge *kept;
    wf_cost *promise;
    size_t count, kept_room, promise_room;
} sieve;

void wf_index_survivors(wf_survivors *self) {
    int32_t *starts = self->starts;
    memset(starts, 0, ((size_t)self->node_count + 1) * sizeof *starts);
    for (int32_t i = 0; i < self->count; i++) {
        starts[self->edges[i].from]++;
        starts[self->edges[i].to]++;
    }
    for (int32_t node = 0; node < self->node_count; node++)
        starts[node + 1] += starts[node];
    for (int32_t i = self->count - 1; i >= 0; i--) {
        self->incident[--starts[self->edges[i].from]] = i;
        self->incident[--starts[self->edges[i].to]] = i;
    }
}

/* `tree` has the free edges, and room for the fixed ones. */
static void hang_tree(sieve *self, wf_survivors *tree) {
    const wf_graph *graph = self->job->graph;
    int32_t free_count = tree->count;
    for (int32_t node = 0; graph->fixed && node < graph->count; node++)
        for (int side = 0; side < 2; side++)
            if (graph->fixed[node].to[side] > node)
                tree->edges[tree->count++] = (wf_edge){node, graph->fixed[node].to[side], 0};
    wf_index_survivors(tree);
    self->special_weight = -WF_NO_EDGE;
    self->order[0] = self->parents[self->special == 0] = self->special == 0;
    for (int32_t next = 0, count = 1; next < count; next++) {
        int32_t node = self->order[next];
        for (int32_t k = tree->starts[node]; k < tree->starts[node + 1]; k++) {
            const wf_edge *edge = &tree->edges[tree->incident[k]];
            int32_t other = wf_far_end(edge, node);
            wf_cost weight = tree->incident[k] < free_count ? wf_edge_weight(edge, self->penalties)
                                                            : -WF_NO_EDGE;
            if (other == self->special) {
                self->special_weight = WF_MAX(self->special_weight, weight);
            } else if (other != self->parents[node]) {
                self->order[count++] = other;
                self->parents[other] = node;
                self->weights[other] = weight;
            }
        }
    }
}

/* Up from the node to the root, and then down to all the others. */
static void weigh_paths(sieve *self, int32_t from) {
    wf_cost *heaviest = self->heaviest;
    int32_t count = self->job->graph->count;
    if (from == self->special) {
        for (int32_t node = 0; node < count; node++)
            heaviest[node] = self->special_weight;
        return;
    }
    heaviest[self->special] = self->special_weight;
    heaviest[from] = -WF_NO_EDGE;
    self->marks[from] = from + 1;
    for (int32_t node = from; node != self->order[0]; node = self->parents[node]) {
        heaviest[self->parents[node]] = WF_MAX(heaviest[node], self->weights[node]);
        self->marks[self->parents[node]] = from + 1;
    }
    for (int32_t i = 1; i < count - 1; i++) {
        int32_t node = self->order[i];
        if (self->marks[node] != from + 1)
            heaviest[node] = WF_MAX(heaviest[self->parents[node]], self->weights[node]);
    }
}

static bool sift_edges(sieve *self, int32_t from) {
    const wf_graph *graph = self->job->graph;
    weigh_paths(self, from);
    wf_edge_costs(graph, from, NULL, from, self->costs);
    for (int32_t to = 0; to < from; to++) {
        wf_edge edge = {from, to, self->costs[to]};
        wf_cost rise = wf_edge_weight(&edge, self->penalties) - self->heaviest[to];
        bool in_tour = wf_linked(&self->job->best.links[from], to);
        if (rise > self->room && !in_tour)
            continue;
        if (wf_is_fixed(graph, from, to))
            edge.cost = 0;
        else if (edge.cost >= graph->forbidden || !wf_free_ends(graph, from) ||
                 !wf_free_ends(graph, to))
            continue;
        if (!WF_RESERVE(self->kept, self->kept_room, self->count + 1) ||
            !WF_RESERVE(self->promise, self->promise_room, self->count + 1))
            return false;
        self->kept[self->count] = edge;
        self->promise[self->count++] = in_tour ? 0 : WF_MAX(rise, 0);
    }
    return true;
}

static bool plant_tree(sieve *self, wf_arena *scratch) {
    wf_job *job = self->job;
    const wf_graph *graph = job->graph;
    int32_t count = graph->count;
    wf_kd_tree *cells = graph->points ? wf_kd_tree_create(graph, job->budget, NULL, scratch) : NULL;
    wf_edges edges = {WF_NEW(scratch, wf_edge, 2 * count), 0};
    wf_survivors tree = {count, 0, edges.items, WF_NEW(scratch, int32_t, count + 1),
                         WF_NEW(scratch, int32_t, 4 * count)};
    self->order = WF_NEW(scratch, int32_t, count);
    self->parents = WF_NEW(scratch, int32_t, count);
    self->marks = WF_ZEROED(scratch, int32_t, count);
    self->weights = WF_NEW(scratch, wf_cost, count);
    self->heaviest = WF_NEW(scratch, wf_cost, count);
    self->costs = WF_NEW(scratch, wf_cost, count);
    self->penalties = self->penalties ? self->penalties : WF_ZEROED(scratch, wf_cost, count);
    wf_cost bound = -WF_NO_EDGE;
    if (scratch->failed ||
        (!wf_budget_over(job->budget) &&
         !wf_exact_one_tree(graph, cells, self->penalties, job->budget, scratch, &edges, &bound)))
        return false;
    if (bound == -WF_NO_EDGE)
        return true;
    wf_job_raise_bound(job, bound);
    self->room = WF_MIN(job->best.length, graph->forbidden) - 1 - bound;
    tree.count = edges.count;
    hang_tree(self, &tree);
    return true;
}

bool wf_find_survivors(wf_job *job, const wf_cost *penalties, int32_t most, wf_arena *arena,
                       wf_survivors *out, wf_cost **promise) {
    int32_t node_count = job->graph->count;
    wf_arena scratch = {0};
    sieve self = {.job = job, .penalties = penalties, .special = wf_special_node(job->graph)};
    bool done = plant_tree(&self, &scratch);
    int32_t from = 0;
    for (; done && from < node_count && self.count <= (size_t)most && !wf_budget_over(job->budget);
         from++)
        done = sift_edges(&self, from);
    int32_t count = from == node_count ? (int32_t)self.count : 0;
    *out =
        (wf_survivors){node_count, count, WF_NEW(arena, wf_edge, count),
                       WF_NEW(arena, int32_t, node_count + 1), WF_NEW(arena, int32_t, 2 * count)};
    *promise = WF_NEW(arena, wf_cost, count);
    done &= !arena->failed;
    if (done && count > 0) {
        memcpy(out->edges, self.kept, (size_t)count * sizeof *self.kept);
        memcpy(*promise, self.promise, (size_t)count * sizeof *self.promise);
        wf_index_survivors(out);
    }
    free(self.kept);
    free(self.promise);
    wf_arena_free(&scratch);
    return done;
}
