#include "tour/cycle_cover.h"

#include "assign/engine.h"
#include "tour/patch.h"

/* The rows are the exit nodes that no fixed leg takes up, and the columns are such entries. */
typedef struct {
    wf_job *job;
    int32_t *exits, *entries;
    wf_cost *costs; /* of one row, */
    double *buffer; /* and as the solver reads them */
    wf_table table;
    wf_solution solution;
} relaxation;

static double cell_of(const wf_graph *graph, wf_cost cost) {
    return cost < graph->forbidden ? (double)cost : INFINITY;
}

static wf_row read_row(const wf_table *table, int32_t row) {
    const relaxation *self = table->source;
    const wf_graph *graph = self->job->graph;
    wf_edge_costs(graph, self->exits[row], self->entries, table->columns, self->costs);
    for (int32_t column = 0; column < table->columns; column++)
        self->buffer[column] = cell_of(graph, self->costs[column]);
    return (wf_row){self->buffer, NULL, table->columns};
}

static double read_cell(const wf_table *table, int32_t row, int32_t column) {
    const relaxation *self = table->source;
    const wf_graph *graph = self->job->graph;
    return cell_of(graph, wf_edge_cost(graph, self->exits[row], self->entries[column]));
}

static bool relax(relaxation *self, wf_job *job) {
    const wf_graph *graph = job->graph;
    wf_arena *arena = job->arena;
    int32_t room = graph->count / 2;
    *self = (relaxation){
        .job = job,
        .exits = WF_NEW(arena, int32_t, room),
        .entries = WF_NEW(arena, int32_t, room),
        .costs = WF_NEW(arena, wf_cost, room),
        .buffer = WF_ZEROED(arena, double, room + WF_PADDING),
        .table = {.slow_rows = true, .read = read_row, .cell = read_cell, .source = self},
        .solution = {.column_of = WF_NEW(arena, int32_t, room),
                     .row_of = WF_NEW(arena, int32_t, room),
                     .row_duals = WF_NEW(arena, double, room),
                     .column_duals = WF_NEW(arena, double, room)}};
    for (int32_t node = 0; node < graph->count && !arena->failed; node++) {
        if (!wf_linked(&graph->fixed[node], WF_NO_NODE))
            continue;
        if (wf_is_exit(graph, node))
            self->exits[self->table.rows++] = node;
        else
            self->entries[self->table.columns++] = node;
    }
    return !arena->failed;
}

/* Any duals of the columns give a bound, with each row's least reduced cost. So the solver's are
 * made whole, and the rest is exact. Says whether the bound equals the cover's length. */
static bool certify(relaxation *self, wf_cycle_cover *cover) {
    wf_job *job = self->job;
    const wf_graph *graph = job->graph;
    int32_t size = self->table.rows;
    double *duals = self->solution.column_duals;
    double limit = 2 * (double)graph->forbidden; /* no sum overflows */
    wf_cost bound = 0;
    wf_cost length = 0;
    for (int32_t column = 0; column < size; column++) {
        /* Optimal duals of whole costs stay so when all are rounded alike. An odd threshold keeps
         * clear of halves and wholes, where the last digit would decide. */
        duals[column] = floor(fmin(fmax(duals[column], -limit), limit) + 0.3819);
        cover->penalties[self->entries[column]] = -(wf_cost)duals[column];
        bound += (wf_cost)duals[column];
    }
    for (int32_t row = 0; row < size; row++) {
        if (row % 64 == 63 && wf_budget_over(job->budget))
            return true;
        wf_edge_costs(graph, self->exits[row], self->entries, size, self->costs);
        wf_cost least = WF_NO_EDGE;
        for (int32_t column = 0; column < size; column++)
            if (self->costs[column] < graph->forbidden)
                least = WF_MIN(least, self->costs[column] - (wf_cost)duals[column]);
        cover->penalties[self->exits[row]] = -least;
        cover->successors[self->exits[row]] = self->entries[self->solution.column_of[row]];
        length += self->costs[self->solution.column_of[row]];
        bound += least;
    }
    wf_job_raise_bound(job, bound);
    return bound == length;
}

bool wf_find_cycle_cover(wf_job *job, wf_cycle_cover *cover) {
    const wf_graph *graph = job->graph;
    *cover = (wf_cycle_cover){WF_ZEROED(job->arena, wf_cost, graph->count),
                              WF_NEW(job->arena, int32_t, graph->count)};
    const wf_block *mark = job->arena->newest;
    relaxation self;
    if (!relax(&self, job))
        return false;
    for (int32_t node = 0; node < graph->count; node++)
        cover->successors[node] = WF_NO_NODE;
    wf_assign_hints hints = {0};
    wf_outcome outcome = WF_STOPPED;
    while (!wf_budget_over(job->budget)) {
        outcome = wf_match_table(&self.table, hints, job->budget, job->arena, &self.solution);
        if (outcome != WF_SOLVED || certify(&self, cover) || hints.careful)
            break;
        /* Rounding errors left a gap. From whole duals, paths alone make none. */
        hints = (wf_assign_hints){.prediction = self.solution.column_duals, .careful = true};
    }
    if (outcome == WF_STUCK)
        wf_job_raise_bound(job, graph->forbidden);
    if (outcome != WF_SOLVED || wf_budget_over(job->budget))
        *cover = (wf_cycle_cover){NULL, NULL};
    wf_arena_release(job->arena, mark);
    return outcome != WF_NO_MEMORY;
}

/* A node of a directed graph has at most one link that is not fixed. */
static void set_free_link(wf_editor *editor, const wf_graph *graph, int32_t node, int32_t other) {
    int32_t old = wf_other_link(&editor->tour->links[node], graph->fixed[node].to[0]);
    wf_relink(editor, node, old, other);
}

bool wf_patch_cycle_cover(wf_job *job, const wf_cycle_cover *cover,
                          const wf_neighbours *neighbours) {
    const wf_graph *graph = job->graph;
    const wf_block *mark = job->arena->newest;
    wf_tour tour;
    wf_editor editor;
    wf_patcher patcher;
    if (!wf_tour_create(&tour, graph->count, job->arena) ||
        !wf_editor_create(&editor, graph->count, job->arena) ||
        !wf_patcher_create(&patcher, graph, neighbours, job->arena))
        return false;
    wf_tour_copy(&tour, &job->best);
    wf_edit(&editor, &tour);
    for (int32_t node = 0; node < graph->count; node++)
        if (cover->successors[node] != WF_NO_NODE) {
            set_free_link(&editor, graph, node, cover->successors[node]);
            set_free_link(&editor, graph, cover->successors[node], node);
        }
    if (wf_patch(&patcher, &editor, WF_NO_EDGE / 2) != WF_NO_EDGE) {
        wf_settle(&editor);
        wf_tour_follow_order(&tour, graph);
        wf_job_offer(job, &tour);
    }
    wf_arena_release(job->arena, mark);
    return true;
}
