/* Subgradient ascent on 1-trees (Held and Karp 1971), in legs. A leg climbs on a sparse graph,
 * which is quick but proves nothing. Its best penalties are then priced on the complete graph,
 * which gives a bound, and the edges that the sparse graph lacks. */
#include "exact/held_karp.h"

#include "base/clock.h"
#include "exact/subsets.h"
#include "graph/clusters.h"
#include "graph/exact_one_tree.h"
#include "graph/neighbours.h"
#include "graph/one_tree.h"

/* Strides shrink geometrically as the allowance is used up. */
#define FIRST_STRIDE 0.3
#define LAST_STRIDE 0.001
/* A leg's work, as a multiple of its pricing's. */
#define CLIMB_PER_PRICING 5.0
/* The sparse graph misleads where pricing takes this much off its bound. */
#define MISLEADING_SHARE 0.01
/* For estimates of work. */
#define WORK_PER_POINT 100.0
#define WORK_PER_ENTRY 0.4
#define EDGES_PER_NODE 5.0
#define DIRECTED_EFFORT 3.0 /* such graphs start further from their bound */
enum {
    FEWEST_LEGS = 4, /* where the work allows, since the first often finds edges missing */
    PRICED_EDGES_PER_NODE = 8,
    MOST_FOR_ASCENT = 400000 /* nodes; the sparse graph would take more memory than the search */
};

typedef struct {
    wf_job *job;
    wf_held_karp *out;
    wf_allowance left;         /* for the ascent, once the last pricing is allowed for */
    double began, work_before; /* from which progress counts */
    double tree_work;
    const wf_kd_tree *cells;
    wf_edges edges, tree; /* the sparse graph, and the last complete 1-tree */
    int32_t room;         /* for edges */
    wf_cost *penalties;   /* the best of the last leg */
    double climbed;       /* their bound on the sparse graph, */
    wf_cost priced;       /* and on the complete one */
    wf_cost bound;        /* the best so far */
    wf_climber climber;
    wf_clusters clusters;
} ascent;

double wf_work_for_one_tree(const wf_graph *graph) {
    double count = graph->count;
    return graph->points ? WORK_PER_POINT * count : (WORK_PER_ENTRY * count / 2 + 4) * count;
}

double wf_work_for_full_ascent(const wf_graph *graph) {
    if (graph->count > MOST_FOR_ASCENT)
        return wf_work_for_one_tree(graph);
    double steps = 80 + 7 * sqrt(graph->count);
    double work = steps * EDGES_PER_NODE * graph->count + 8 * wf_work_for_one_tree(graph);
    return graph->space == WF_SPACE_DIRECTED ? DIRECTED_EFFORT * work : work;
}

static bool is_over(const ascent *self) {
    const wf_job *job = self->job;
    return job->bound >= WF_MIN(job->best.length, job->graph->forbidden) ||
           wf_budget_over(job->budget);
}

/* From 0 to 1. Where iterations are limited the work decides, unless time threatens to run out. */
static double progress(const ascent *self) {
    double time = (wf_now() - self->began) / fmax(self->left.seconds, 1e-9);
    if (self->job->budget->options->iterations > 0)
        time = 2 * time - 1;
    return fmax((self->out->work - self->work_before) / fmax(self->left.work, 1), time);
}

static bool price(ascent *self) {
    wf_job *job = self->job;
    const wf_graph *graph = job->graph;
    if (!wf_exact_one_tree(graph, self->cells, self->penalties, job->budget, job->arena,
                           &self->tree, &self->priced))
        return false;
    self->out->work += self->tree_work;
    if (self->priced > self->bound) {
        self->bound = self->priced;
        memcpy(self->out->penalties, self->penalties, (size_t)graph->count * sizeof(wf_cost));
        wf_job_raise_bound(job, self->bound);
    }
    return true;
}

static bool begin_climbing(ascent *self, const wf_edges *known) {
    wf_job *job = self->job;
    const wf_graph *graph = job->graph;
    int32_t spare = PRICED_EDGES_PER_NODE * graph->count;
    if (known) {
        self->edges =
            (wf_edges){WF_NEW(job->arena, wf_edge, (size_t)known->count + spare), known->count};
        if (!self->edges.items)
            return false;
        memcpy(self->edges.items, known->items, (size_t)known->count * sizeof(wf_edge));
    } else {
        wf_neighbours neighbours;
        wf_neighbourhood shape = {
            .nearest = graph->points ? 5 : 8, .per_quadrant = 1, .penalties = self->penalties};
        if (!wf_find_neighbours(graph, shape, job->budget, job->team, job->arena, &neighbours) ||
            !wf_neighbour_edges(graph, &neighbours, spare, job->budget, job->arena, &self->edges))
            return false;
        self->out->work += self->tree_work;
    }
    self->room = self->edges.count + spare;
    return wf_add_new_edges(&self->edges, self->room, &self->tree, job->arena) &&
           wf_climber_create(&self->climber, graph, &self->edges, self->penalties, job->arena) &&
           wf_find_clusters(&self->clusters, graph, &self->edges, self->climber.penalties,
                            job->arena);
}

/* While the sparse graph misleads, climbing far on it is wasted. */
static double leg_work(const ascent *self) {
    if (self->climbed - (double)self->priced > MISLEADING_SHARE * fabs(self->climbed))
        return self->tree_work;
    return fmin(CLIMB_PER_PRICING * self->tree_work,
                fmax(self->left.work / FEWEST_LEGS, 2 * self->tree_work));
}

static bool climb(ascent *self) {
    wf_job *job = self->job;
    const wf_graph *graph = job->graph;
    wf_climber *climber = &self->climber;
    const wf_block *mark = job->arena->newest;
    wf_one_tree *tree = wf_one_tree_create(graph, &self->edges, wf_special_node(graph), job->arena);
    if (!tree)
        return false;
    double end = self->out->work + leg_work(self);
    double most = (double)wf_most_penalty(graph);
    self->climbed = -INFINITY;
    while (progress(self) < 1 && self->out->work < end && !is_over(self)) {
        double bound = wf_minimum_one_tree(tree, climber->penalties, climber->excess);
        for (int32_t node = 0; bound > self->climbed && node < graph->count; node++)
            self->penalties[node] = (wf_cost)WF_MAX(WF_MIN(climber->penalties[node], most), -most);
        self->climbed = fmax(self->climbed, bound);
        double stride = FIRST_STRIDE * pow(LAST_STRIDE / FIRST_STRIDE, progress(self));
        wf_climb(climber, stride);
        wf_shift_clusters(&self->clusters, climber, stride);
        self->out->work += self->edges.count + graph->count;
    }
    wf_arena_release(job->arena, mark);
    return true;
}

static bool ascend(ascent *self, const wf_edges *known) {
    wf_job *job = self->job;
    if (!price(self))
        return false;
    self->left.work -= self->tree_work;
    self->left.seconds -= 1.5 * (wf_now() - self->began);
    /* Finding the sparse graph takes about as long as a tree. */
    if (progress(self) > (known ? 0.8 : 0.4) || is_over(self))
        return true;
    if (!begin_climbing(self, known))
        return false;
    /* The strides begin from here. */
    self->left.seconds -= wf_now() - self->began;
    self->began = wf_now();
    self->left.work -= self->work_before = self->out->work;
    while (progress(self) < 1 && !is_over(self))
        if (!climb(self) || !price(self) ||
            !wf_add_new_edges(&self->edges, self->room, &self->tree, job->arena))
            return false;
    return true;
}

bool wf_raise_held_karp(wf_job *job, wf_foothold start, wf_allowance allowance, wf_held_karp *out) {
    const wf_graph *graph = job->graph;
    *out = (wf_held_karp){.penalties = WF_ZEROED(job->arena, wf_cost, graph->count)};
    /* So few edges make no 1-tree, and are left with the bound of zero. */
    if (wf_free_edge_count(graph) < 3)
        return out->penalties != NULL;
    const wf_block *mark = job->arena->newest;
    ascent self = {
        .job = job,
        .out = out,
        .left = {fmin(allowance.work, wf_work_for_full_ascent(graph)), allowance.seconds},
        .began = wf_now(),
        .tree_work = wf_work_for_one_tree(graph),
        .tree = {WF_NEW(job->arena, wf_edge, graph->count)},
        .penalties = WF_ZEROED(job->arena, wf_cost, graph->count),
        .bound = -WF_NO_EDGE};
    if (graph->points)
        self.cells = wf_kd_tree_create(graph, job->budget, job->team, job->arena);
    if (job->arena->failed)
        return false;
    wf_cost most = wf_most_penalty(graph);
    for (int32_t node = 0; start.penalties && node < graph->count; node++)
        self.penalties[node] = WF_MAX(WF_MIN(start.penalties[node], most), -most);
    if (!ascend(&self, start.edges))
        return false;
    if (self.bound == -WF_NO_EDGE)
        out->penalties = NULL;
    wf_arena_release(job->arena, mark);
    return true;
}
