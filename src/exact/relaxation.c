#include "exact/relaxation.h"

#include "base/select.h"

/* Costs of this size keep the solver's tolerances ten digits below them. */
#define TYPICAL_COST 1000.0
#define WORTH_PRICING 1e-7 /* in those units */
/* For each row and column. */
#define WORK_PER_SOLVE 400.0
#define WORK_PER_PIVOT 25.0

enum { MOST_SURVIVORS = 3000000, PIVOTS_BETWEEN_POLLS = 300, MOST_SPELLS = 300 };

static double cost_in_program(const wf_relaxation *self, int32_t edge) {
    return (double)WF_MIN(self->graph.edges[edge].cost, wf_highest_price(self->job)) /
           self->lp_unit;
}

/* The first tour may be far too long to give the scale, or have a forbidden leg. */
static void keep_to_scale(wf_relaxation *self) {
    double typical = (double)wf_highest_price(self->job) / 4 / self->graph.node_count;
    double unit = typical / (TYPICAL_COST * wf_sharpness(self->job));
    if (unit > self->lp_unit / 8)
        return;
    self->lp_unit = unit;
    for (int32_t column = 0; column < self->column_count; column++)
        wf_lp_set_cost(self->lp, column, cost_in_program(self, self->edge_of[column]));
}

/* Counts the entries of the columns from `first` on or, given room, puts them in place. */
static void deal_entries(const wf_relaxation *self, int32_t first, int32_t *ends, wf_lines *lines) {
    for (size_t row = 0; row < self->row_count; row++) {
        const wf_cut *cut = self->rows[row];
        for (const wf_term *term = cut->terms; term < cut->terms + cut->count; term++) {
            if (self->column_of[term->edge] < first)
                continue;
            int32_t place = ends[self->column_of[term->edge] - first]++;
            if (lines) {
                lines->places[place] = self->graph.node_count + (int32_t)row;
                lines->values[place] = term->factor;
            }
        }
    }
}

/* Makes columns of the edges with the `most` least keys. */
static bool add_columns(wf_relaxation *self, wf_keyed *edges, int32_t count, int32_t most) {
    wf_select(edges, count, most);
    count = WF_MIN(count, most);
    int32_t first = self->column_count;
    int32_t *ends = WF_ZEROED(&self->arena, int32_t, count);
    if (!ends)
        return false;
    for (int32_t i = 0; i < count; i++) {
        self->column_of[wf_index_of(edges[i])] = self->column_count;
        self->edge_of[self->column_count++] = wf_index_of(edges[i]);
    }
    deal_entries(self, first, ends, NULL);
    size_t entries = 0;
    for (int32_t i = 0; i < count; i++)
        entries += 2 + (size_t)ends[i];
    wf_lines lines;
    if (!wf_lines_create(&lines, count, entries, &self->arena))
        return false;
    for (int32_t i = 0; i < count; i++) {
        int32_t number = self->edge_of[first + i];
        const wf_edge *edge = &self->graph.edges[number];
        int32_t start = lines.starts[i];
        lines.starts[i + 1] = start + 2 + ends[i];
        ends[i] = start + 2;
        lines.places[start] = edge->from;
        lines.places[start + 1] = edge->to;
        lines.values[start] = lines.values[start + 1] = 1;
        lines.costs[i] = cost_in_program(self, number);
        lines.lower[i] = self->states[number] == WF_EDGE_IN;
        lines.upper[i] = self->states[number] != WF_EDGE_OUT;
    }
    deal_entries(self, first, ends, &lines);
    wf_lp_add_columns(self->lp, &lines);
    return true;
}

static bool load_program(wf_relaxation *self, const wf_cost *promise) {
    const wf_survivors *graph = &self->graph;
    const wf_job *job = self->job;
    wf_keyed *edges = WF_NEW(&self->arena, wf_keyed, graph->count);
    wf_lines nodes;
    if (!wf_lines_create(&nodes, graph->node_count, 1, &self->arena))
        return false;
    for (int32_t node = 0; node < graph->node_count; node++)
        nodes.lower[node] = nodes.upper[node] = 2;
    wf_lp_add_rows(self->lp, &nodes);
    for (int32_t i = 0; i < graph->count; i++) {
        const wf_edge *edge = &graph->edges[i];
        self->column_of[i] = -1;
        self->states[i] = wf_is_fixed(job->graph, edge->from, edge->to) ? WF_EDGE_IN : WF_EDGE_FREE;
        bool in_tour = wf_linked(&job->best.links[edge->from], edge->to);
        edges[i] = wf_float_key(in_tour ? -1 : (float)promise[i], i);
    }
    return add_columns(self, edges, graph->count, 5 * graph->node_count / 2);
}

bool wf_relaxation_create(wf_relaxation *self, wf_job *job, const wf_cost *penalties) {
    *self = (wf_relaxation){.job = job};
    wf_arena *arena = &self->arena;
    wf_cost *promise = NULL;
    if (!wf_find_survivors(job, penalties, MOST_SURVIVORS, arena, &self->graph, &promise))
        return false;
    int32_t count = self->graph.count;
    if (count == 0 || wf_job_over(job, 0) || !(self->lp = wf_lp_create(arena)))
        return !arena->failed;
    self->lp_unit = INFINITY;
    keep_to_scale(self);
    self->states = WF_NEW(arena, uint8_t, count);
    self->shares = WF_ZEROED(arena, double, count);
    self->column_of = WF_NEW(arena, int32_t, count);
    self->edge_of = WF_NEW(arena, int32_t, count);
    self->reduced_costs = WF_NEW(arena, int64_t, count);
    self->work = 5.0 * job->graph->count * job->graph->count;
    if (!wf_cuts_create(&self->cuts, &self->graph, arena))
        return false;
    const wf_block *mark = arena->newest;
    bool done = load_program(self, promise);
    wf_arena_release(arena, mark);
    return done;
}

void wf_relaxation_free(wf_relaxation *self) {
    wf_lp_free(self->lp);
    wf_cuts_free(&self->cuts);
    free(self->rows);
    wf_arena_free(&self->arena);
}

void wf_set_edge_state(wf_relaxation *self, int32_t edge, wf_edge_state state) {
    self->states[edge] = (uint8_t)state;
    if (self->column_of[edge] >= 0)
        wf_lp_set_limits(self->lp, self->column_of[edge], state == WF_EDGE_IN,
                         state != WF_EDGE_OUT);
}

wf_lp_status wf_run_simplex(wf_relaxation *self, int32_t most_pivots, bool to_cutoff) {
    double enough = to_cutoff ? (double)wf_cutoff(self->job) / self->lp_unit * (1 + 1e-8) : 1e100;
    int32_t pivots = 0;
    wf_lp_status status = wf_lp_solve(self->lp, most_pivots, enough, &pivots);
    double size = (double)self->row_count + self->graph.node_count + self->column_count;
    self->work += size * (WORK_PER_SOLVE + WORK_PER_PIVOT * pivots);
    self->value = wf_lp_value(self->lp) * self->lp_unit;
    return status;
}

static wf_lp_status solve_and_bound(wf_relaxation *self, bool to_cutoff) {
    wf_lp_status status = WF_LP_UNFINISHED;
    /* The spells grow, in case short ones go round in a circle. */
    for (int32_t spell = 0; status == WF_LP_UNFINISHED && spell < MOST_SPELLS; spell++) {
        status = wf_run_simplex(self, PIVOTS_BETWEEN_POLLS + spell * spell, to_cutoff);
        if (wf_budget_over(self->job->budget))
            break;
    }
    const double *shares = wf_lp_primal(self->lp);
    for (int32_t column = 0; column < self->column_count; column++)
        self->shares[self->edge_of[column]] = shares[column];
    wf_bound_safely(self, wf_lp_duals(self->lp));
    return status;
}

/* An infeasible program has no duals, and CLP's rays often prove nothing. So each row may be broken
 * for a while, at a high price. The duals then lift the bound past the cutoff, or give a negative
 * reduced cost to an edge that would mend the program. */
static bool solve_elastically(wf_relaxation *self) {
    int32_t nodes = self->graph.node_count;
    int32_t count = 2 * nodes + (int32_t)self->row_count;
    wf_lines lines;
    if (!wf_lines_create(&lines, count, (size_t)count, &self->arena))
        return false;
    for (int32_t i = 0; i < count; i++) {
        lines.starts[i + 1] = i + 1;
        lines.places[i] = i < nodes ? i : i - nodes;
        lines.values[i] = i < nodes ? -1 : 1;
        lines.costs[i] = (double)wf_highest_price(self->job) / self->lp_unit;
        lines.lower[i] = 0;
        lines.upper[i] = INFINITY;
    }
    wf_lp_add_columns(self->lp, &lines);
    solve_and_bound(self, false);
    for (int32_t i = 0; i < count; i++)
        lines.places[i] = self->column_count + i;
    wf_lp_delete_columns(self->lp, lines.places, count);
    return true;
}

static bool solve_program(wf_relaxation *self, bool to_cutoff) {
    wf_lp_status status = solve_and_bound(self, to_cutoff);
    self->solved = status == WF_LP_OPTIMAL;
    wf_cost cutoff = wf_cutoff(self->job);
    bool stopped_early = to_cutoff && self->value > (double)cutoff;
    return status != WF_LP_INFEASIBLE || stopped_early || self->bound >= cutoff ||
           solve_elastically(self);
}

static bool price_edges(wf_relaxation *self, int32_t *count) {
    *count = 0;
    wf_keyed *edges = WF_NEW(&self->arena, wf_keyed, self->graph.count - self->column_count);
    if (!edges)
        return false;
    double limit = -WORTH_PRICING * self->lp_unit * self->fineness;
    for (int32_t edge = 0; edge < self->graph.count; edge++) {
        double reduced =
            self->states[edge] == WF_EDGE_IN ? -INFINITY : (double)self->reduced_costs[edge];
        if (self->column_of[edge] < 0 && self->states[edge] != WF_EDGE_OUT && reduced < limit)
            edges[(*count)++] = wf_float_key((float)reduced, edge);
    }
    return *count == 0 || add_columns(self, edges, *count, 20 + self->graph.node_count / 2);
}

bool wf_solve_relaxation(wf_relaxation *self) {
    const wf_block *mark = self->arena.newest;
    keep_to_scale(self);
    /* Stopping at the cutoff saves pivots, but is useless where the safe bound falls short. */
    for (bool to_cutoff = true;;) {
        int32_t added = 0;
        if (!solve_program(self, to_cutoff))
            return false;
        bool over = self->bound >= wf_cutoff(self->job) || wf_budget_over(self->job->budget);
        if (!over && !price_edges(self, &added))
            return false;
        wf_arena_release(&self->arena, mark);
        if (added == 0 && (over || self->solved || !to_cutoff))
            return true;
        to_cutoff &= added > 0;
    }
}

bool wf_eliminate_edges(wf_relaxation *self) {
    wf_survivors *graph = &self->graph;
    const wf_block *mark = self->arena.newest;
    int32_t *numbers = WF_NEW(&self->arena, int32_t, graph->count);
    int32_t *dropped = WF_NEW(&self->arena, int32_t, self->column_count);
    if (self->arena.failed)
        return false;
    wf_cost cutoff = wf_cutoff(self->job);
    int32_t kept = 0;
    for (int32_t edge = 0; edge < graph->count; edge++) {
        bool needed = self->states[edge] == WF_EDGE_IN || wf_bound_with_edge(self, edge) < cutoff;
        numbers[edge] = needed ? kept++ : -1;
    }
    for (int32_t edge = 0; edge < graph->count; edge++) {
        self->column_of[edge] = -1;
        if (numbers[edge] >= 0) {
            graph->edges[numbers[edge]] = graph->edges[edge];
            self->states[numbers[edge]] = self->states[edge];
            self->shares[numbers[edge]] = self->shares[edge];
        }
    }
    graph->count = kept;
    wf_index_survivors(graph);
    wf_renumber_cuts(&self->cuts, numbers);
    int32_t dropped_count = 0;
    for (int32_t column = 0; column < self->column_count; column++) {
        int32_t edge = numbers[self->edge_of[column]];
        if (edge < 0)
            dropped[dropped_count++] = column;
        else
            self->edge_of[self->column_of[edge] = column - dropped_count] = edge;
    }
    self->column_count -= dropped_count;
    wf_lp_delete_columns(self->lp, dropped, dropped_count);
    wf_arena_release(&self->arena, mark);
    return true;
}
