/* A matrix is spanned by Prim's algorithm (1957), which reads each row once. */
#include "graph/spanning_tree.h"

#define UNREACHED INT64_MAX
#define FIXED INT64_MIN

typedef struct {
    const wf_spanning *task;
    int32_t count;    /* of the nodes outside the tree; the arrays follow their order */
    int32_t *outside; /* the nodes themselves */
    int32_t *nearest; /* in the tree */
    int64_t *weights; /* of the edge to that node */
    int64_t *row;
} fringe;

/* Weights, or keys that sort as the entries do, from a node to all that are outside. */
static void weigh_row(const fringe *self, int32_t node) {
    const wf_graph *graph = self->task->graph;
    const wf_cost *penalties = self->task->penalties;
    if (penalties || graph->space == WF_SPACE_DIRECTED) {
        wf_edge_costs(graph, node, self->outside, self->count, self->row);
        for (int32_t i = 0; penalties && i < self->count; i++)
            self->row[i] += penalties[node] + penalties[self->outside[i]];
        return;
    }
    const double *entries = graph->matrix + (size_t)(graph->sites[node] / 2) * graph->stop_count;
    for (int32_t i = 0; i < self->count; i++)
        self->row[i] = wf_signed_key(entries[graph->sites[self->outside[i]] / 2]);
}

/* Offers the edges of a node that has joined, and returns the place of the next to join. */
static int32_t reach_out(fringe *self, int32_t node) {
    const wf_spanning *task = self->task;
    bool is_free = wf_takes_free_edges(task, node);
    weigh_row(self, node);
    for (int32_t i = 0; task->graph->fixed && i < self->count; i++)
        if (wf_is_fixed(task->graph, node, self->outside[i]))
            self->row[i] = FIXED;
        else if (!is_free || !wf_takes_free_edges(task, self->outside[i]))
            self->row[i] = UNREACHED;
    int32_t next = 0;
    int64_t least = UNREACHED;
    for (int32_t i = 0; i < self->count; i++) {
        if (self->row[i] < self->weights[i]) {
            self->weights[i] = self->row[i];
            self->nearest[i] = node;
        }
        if (self->weights[i] < least) {
            least = self->weights[i];
            next = i;
        }
    }
    return next;
}

static bool span_matrix(const wf_spanning *task, wf_budget *budget, wf_arena *scratch,
                        wf_edges *out) {
    const wf_graph *graph = task->graph;
    fringe self = {.task = task,
                   .outside = WF_ZEROED(scratch, int32_t, graph->count),
                   .nearest = WF_NEW(scratch, int32_t, graph->count),
                   .weights = WF_NEW(scratch, int64_t, graph->count),
                   .row = WF_NEW(scratch, int64_t, graph->count)};
    if (scratch->failed)
        return false;
    for (int32_t node = 0; node < graph->count; node++) {
        self.weights[node] = UNREACHED;
        if (wf_is_spanned(task, node))
            self.outside[self.count++] = node;
    }
    for (int32_t next = 0; self.count > 0 && !wf_budget_over(budget);) {
        int32_t node = self.outside[next];
        if (self.weights[next] != UNREACHED && self.weights[next] != FIXED)
            out->items[out->count++] = (wf_edge){self.nearest[next], node,
                                                 wf_any_edge_cost(graph, self.nearest[next], node)};
        self.count--;
        self.outside[next] = self.outside[self.count];
        self.nearest[next] = self.nearest[self.count];
        self.weights[next] = self.weights[self.count];
        next = reach_out(&self, node);
    }
    return true;
}

bool wf_minimum_spanning_tree(const wf_spanning *task, wf_budget *budget, wf_arena *scratch,
                              wf_edges *out) {
    out->count = 0;
    if (wf_budget_over(budget))
        return true;
    const wf_block *mark = scratch->newest;
    bool done = (task->graph->points ? wf_span_points : span_matrix)(task, budget, scratch, out);
    wf_arena_release(scratch, mark);
    return done;
}
