#include "solve/reduce.h"

#include "base/status.h"
#include "graph/hilbert.h"
#include "graph/space.h"
#include "tour/greedy.h"

/* An edge gets at most 44 bits, and a tour 57, which leaves room for penalties. */
#define LONGEST_EDGE 0x1p44
#define LONGEST_TOUR 0x1p57
/* Rounded costs are multiplied by up to this, so that penalties can be finer than they are. */
#define FINEST_UNIT 4096.0
/* Keeps a distance that is whole, but for its last digits, from rounding the wrong way. */
#define SLACK 1e-9
/* What floating point may lose: as a share of a sum of legs, or of an arc that is nearly half a
 * circle; and in radians, by taking an angle from unit vectors, or from its cosine as TSPLIB does.
 */
#define SUM_ERROR 1e-11
#define ANTIPODE_ERROR 3e-8
#define UNIT_VECTOR_ERROR 4e-15
#define ARC_COSINE_ERROR 5e-8

/* Rounding can make it pay to pass a place twice, so that many stops there keep a node. */
enum { ROUNDED_NODES_PER_PLACE = 3, SAMPLED_ROWS = 16 };

static void add_node(wf_reduction *self, int32_t stop) {
    wf_graph *graph = &self->graph;
    self->nodes[stop] = graph->count;
    graph->sites[graph->count++] = 2 * stop;
    if (graph->space == WF_SPACE_DIRECTED)
        graph->sites[graph->count++] = 2 * stop + 1;
}

/* Numbers the nodes along a space-filling curve. Stops at one place would crowd each other's
 * lists of neighbours, so all but the first become its twins, unless something ties them. */
static bool place_points(wf_reduction *self, int32_t nodes_per_place, wf_arena *arena) {
    const wf_problem *problem = self->problem;
    wf_graph *graph = &self->graph;
    graph->points = WF_ZEROED(arena, wf_point, problem->count + 1);
    self->twins = WF_NEW(arena, int32_t, problem->count);
    const wf_block *mark = arena->newest;
    int32_t *order = WF_NEW(arena, int32_t, problem->count);
    bool *tied = WF_ZEROED(arena, bool, problem->count + 1);
    wf_point *points = WF_NEW(arena, wf_point, problem->count);
    if (arena->failed)
        return false;
    for (int32_t stop = 0; stop < problem->count; stop++)
        points[stop] = wf_point_of(problem, stop);
    if (!wf_hilbert_order(points, problem->count, order, arena))
        return false;
    tied[problem->start != WF_NO_STOP ? problem->start : problem->open ? problem->count : 0] = true;
    tied[problem->end == WF_NO_STOP ? problem->count : problem->end] = true;
    for (int32_t i = 0; i < problem->fixed_count; i++)
        tied[problem->fixed[i].from] = tied[problem->fixed[i].to] = true;

    int32_t allowed = problem->rounding == WF_ROUND_NONE ? 1 : nodes_per_place;
    for (int32_t i = 0, kept = 0, last = 0; i < problem->count; i++) {
        int32_t stop = order[i];
        if (i > 0 && wf_squared_distance(&points[stop], &points[order[i - 1]]) > 0)
            kept = 0;
        self->twins[stop] = WF_NO_STOP;
        if (tied[stop] || kept < allowed) {
            graph->points[graph->count] = points[stop];
            add_node(self, stop);
        } else {
            self->nodes[stop] = WF_NO_NODE;
            self->twins[last] = stop;
        }
        kept += !tied[stop];
        last = tied[stop] ? last : stop;
    }
    wf_arena_release(arena, mark);
    return true;
}

/* ---- Fixed edges ---- */

static wf_stop_name name_of(const wf_reduction *self, int32_t stop) {
    return stop < self->problem->count ? wf_name_stop(self->problem, stop)
                                       : (wf_stop_name){"the end of the path"};
}

/* An edge that would close the whole tour is left free: it is the only one that can. */
static wf_status fix_leg(const wf_reduction *self, wf_paths *paths, int32_t from, int32_t to,
                         wf_error *error) {
    const wf_graph *graph = &self->graph;
    bool directed = graph->space == WF_SPACE_DIRECTED;
    int32_t a = self->nodes[from] + directed;
    int32_t b = self->nodes[to];
    bool is_leg = from < graph->stop_count && to < graph->stop_count;
    if (is_leg && isinf(wf_problem_cost(self->problem, from, to)))
        return wf_fail(error, WF_ERR_INFEASIBLE,
                       "no tour exists (proven): the leg from %s to %s is both fixed and forbidden",
                       name_of(self, from).text, name_of(self, to).text);
    if (wf_linked(&paths->links[a], b) || wf_join_paths(paths, a, b))
        return WF_OK;
    bool ends = wf_linked(&paths->links[a], WF_NO_NODE) && wf_linked(&paths->links[b], WF_NO_NODE);
    if (ends && paths->count == 1)
        return WF_OK;
    return wf_fail(error, WF_ERR_INFEASIBLE,
                   "no tour exists (proven): joining %s to %s, as the fixed legs and ends "
                   "require, %s",
                   name_of(self, from).text, name_of(self, to).text,
                   ends ? "closes a loop that leaves stops out" : "gives a stop too many legs");
}

static wf_status fix_edges(wf_reduction *self, wf_arena *arena, wf_error *error) {
    const wf_problem *problem = self->problem;
    wf_graph *graph = &self->graph;
    bool directed = graph->space == WF_SPACE_DIRECTED;
    bool has_start = problem->open && problem->start != WF_NO_STOP;
    bool has_end = problem->open && problem->end != WF_NO_STOP;
    if (!directed && !has_start && !has_end && problem->fixed_count == 0)
        return WF_OK;
    wf_paths paths;
    if (!wf_paths_create(&paths, graph, arena))
        return wf_out_of_memory(error);
    for (int32_t node = 0; directed && node < graph->count; node += 2)
        wf_join_paths(&paths, node, node + 1);
    if (has_start)
        WF_TRY(fix_leg(self, &paths, problem->count, problem->start, error));
    if (has_end)
        WF_TRY(fix_leg(self, &paths, problem->end, problem->count, error));
    for (int32_t i = 0; i < problem->fixed_count; i++)
        WF_TRY(fix_leg(self, &paths, problem->fixed[i].from, problem->fixed[i].to, error));
    graph->fixed = paths.links;
    return WF_OK;
}

/* ---- Costs ---- */

/* The cost of the legs that a tour's length leaves out, and of counting entries from `least`. */
static double constant_cost(const wf_reduction *self) {
    const wf_problem *problem = self->problem;
    const wf_graph *graph = &self->graph;
    double cost = graph->least * (problem->count - problem->open);
    for (int32_t stop = 0; self->twins && stop < problem->count; stop++)
        if (self->twins[stop] != WF_NO_STOP)
            cost += wf_problem_cost(problem, stop, self->twins[stop]);
    for (int32_t node = 0; graph->fixed && node < graph->count; node++)
        for (int side = 0; side < 2; side++) {
            int32_t other = graph->fixed[node].to[side];
            if (other == WF_NO_NODE ||
                (graph->space == WF_SPACE_DIRECTED ? !wf_is_exit(graph, node) : other < node))
                continue;
            int32_t from = graph->sites[node] / 2;
            int32_t to = graph->sites[other] / 2;
            if (from != to && from < problem->count && to < problem->count)
                cost += wf_problem_cost(problem, from, to) - graph->least;
        }
    return cost;
}

static bool has_whole_costs(const wf_problem *problem) {
    if (problem->rounding != WF_ROUND_NONE || problem->metric != WF_METRIC_MATRIX)
        return problem->rounding != WF_ROUND_NONE;
    for (size_t i = 0; i < (size_t)problem->count * (size_t)problem->count; i++) {
        double entry = problem->matrix[i];
        if (fabs(entry) < 0x1p53 && entry != (double)(int64_t)entry)
            return false;
    }
    return true;
}

/* A rounded cost is a whole number of steps. */
static double steps_per_cost(const wf_problem *problem) {
    return problem->rounding == WF_ROUND_TRUNCATE1 ? 10 : 1;
}

/* An edge is never longer than its leg, so that bounds hold, and is shorter only where the last
 * digits of a distance decide its rounding. */
static void follow_rounding(const wf_problem *problem, wf_graph *graph, double factor) {
    bool entries = graph->matrix && problem->rounding != WF_ROUND_NEAREST;
    graph->rounding = entries ? problem->rounding : WF_ROUND_NONE;
    graph->factor = factor;
    graph->bias = entries || problem->rounding == WF_ROUND_NEAREST ? 0.5
                  : problem->rounding == WF_ROUND_TRUNCATE1        ? 0
                  : problem->metric == WF_METRIC_GEO               ? 1
                                                                   : 1 - SLACK;
    /* In a long distance the slack would be rounded away, and a stretch has its own last digits. */
    if (graph->bias == 1 - SLACK || (graph->bias == 0 && wf_stretch_of(problem->metric) != 1))
        graph->factor *= 1 - 0x1p-50;
}

void wf_scale_costs(wf_reduction *reduction, double most) {
    const wf_problem *problem = reduction->problem;
    wf_graph *graph = &reduction->graph;
    double stretch = wf_stretch_of(problem->metric);
    bool rounded = problem->rounding != WF_ROUND_NONE;
    double span = (most - graph->least) * stretch + rounded;
    /* A forbidden leg outweighs a whole tour, and a tour may have many. */
    double legs = graph->matrix ? pow(graph->count + 2.0, 2) : graph->count;
    double longest = WF_MIN(LONGEST_EDGE, LONGEST_TOUR / legs);
    double scale = ldexp(1, span > 0 ? WF_MIN(ilogb(longest) - ilogb(span) - 1, 900) : 0);

    double steps = steps_per_cost(problem);
    reduction->exact = reduction->whole && scale >= steps;
    if (reduction->exact && rounded) {
        graph->unit = (wf_cost)WF_MIN(scale / steps, FINEST_UNIT);
        follow_rounding(problem, graph, stretch * steps);
        reduction->scale = steps * (double)graph->unit;
    } else {
        graph->unit = reduction->exact ? (wf_cost)scale : 1;
        graph->factor = stretch * scale / (double)graph->unit;
        graph->bias = 0.5;
        graph->rounding = WF_ROUND_NONE;
        reduction->scale = scale;
    }
    graph->most = most;
    graph->forbidden = (wf_cost)(span * reduction->scale + 1) * (graph->count + 1);
    reduction->offset = constant_cost(reduction);
}

bool wf_scale_may_be_coarse(const wf_reduction *reduction, double units) {
    const wf_graph *graph = &reduction->graph;
    if (!graph->matrix || reduction->exact)
        return false;
    /* A tour has about one of the cheap entries of each row; a few rows tell their size. */
    double typical = 0;
    int32_t stride = graph->stop_count / SAMPLED_ROWS + 1;
    for (int32_t row = 0; row < graph->stop_count; row += stride) {
        const double *entries = graph->matrix + (size_t)row * (size_t)graph->stop_count;
        double least = graph->most;
        for (int32_t column = 0; column < graph->stop_count; column++)
            if (column != row && entries[column] > graph->least)
                least = WF_MIN(least, entries[column]);
        typical = row == 0 ? least : WF_MIN(typical, least);
    }
    typical -= graph->least;
    bool outliers = graph->most - graph->least > 16 * typical * graph->stop_count;
    return typical > 0 && outliers && typical * reduction->scale < units;
}

wf_cost wf_length_of_cost(const wf_reduction *reduction, double cost) {
    const wf_graph *graph = &reduction->graph;
    double length = (cost - reduction->offset) * reduction->scale;
    length += reduction->exact ? fabs(cost) * reduction->scale * 1e-14 : 2 * sqrt(graph->count);
    return !(length >= 0) ? -1
                          : (wf_cost)WF_MIN(length, (double)graph->forbidden * (1 - SLACK) - 1);
}

/* The stops without a node, where that matters: rounding breaks the triangle inequality, so a plan
 * may gain by visiting one apart from its place's other stops. */
static int32_t rounded_twins(const wf_reduction *self) {
    const wf_problem *problem = self->problem;
    bool matters = self->twins && problem->rounding != WF_ROUND_NONE;
    return matters ? problem->count + problem->open - self->graph.count : 0;
}

/* How much less than its edge a leg may cost, where the graph is not exact. */
static double leg_error(const wf_reduction *self) {
    const wf_problem *problem = self->problem;
    double angle = problem->metric == WF_METRIC_GEO            ? ARC_COSINE_ERROR
                   : problem->metric == WF_METRIC_GREAT_CIRCLE ? UNIT_VECTOR_ERROR
                                                               : 0;
    return 1 / self->scale + angle * wf_stretch_of(problem->metric) +
           (problem->rounding != WF_ROUND_NONE);
}

double wf_cost_of_bound(const wf_reduction *reduction, wf_cost length) {
    const wf_problem *problem = reduction->problem;
    const wf_graph *graph = &reduction->graph;
    double steps = steps_per_cost(problem);
    double cost = (double)length / reduction->scale + reduction->offset;
    double size = fabs(cost) + fabs(reduction->offset) + fabs(graph->least) * problem->count;
    cost -= size * (graph->space == WF_SPACE_SPHERE ? ANTIPODE_ERROR : SUM_ERROR);
    cost -= rounded_twins(reduction) / steps;
    if (!reduction->exact)
        cost -= problem->count * leg_error(reduction);
    if (reduction->whole)
        cost = ceil(cost * steps) / steps;
    return graph->least == 0 && !(cost > 0) ? 0 : cost;
}

bool wf_proof_carries_over(const wf_reduction *reduction) {
    return rounded_twins(reduction) == 0;
}

static wf_status reduce(const wf_problem *problem, int32_t nodes_per_place, wf_arena *arena,
                        wf_reduction *out, wf_error *error) {
    wf_space space = wf_space_of(problem);
    int32_t room = (problem->count + 1) * (space == WF_SPACE_DIRECTED ? 2 : 1);
    bool has_matrix = problem->metric == WF_METRIC_MATRIX;
    *out = (wf_reduction){.problem = problem,
                          .graph = {.space = space,
                                    .sites = WF_NEW(arena, int32_t, room),
                                    .hub = WF_NO_NODE,
                                    .matrix = has_matrix ? problem->matrix : NULL,
                                    .stop_count = problem->count},
                          .nodes = WF_NEW(arena, int32_t, problem->count + 1)};
    if (arena->failed || (!has_matrix && !place_points(out, nodes_per_place, arena)))
        return wf_out_of_memory(error);
    for (int32_t stop = 0; has_matrix && stop < problem->count; stop++)
        add_node(out, stop);
    if (problem->open) {
        out->graph.hub = out->graph.count;
        add_node(out, problem->count);
    }
    WF_TRY(fix_edges(out, arena, error));
    out->whole = has_whole_costs(problem);
    wf_scale_costs(out, wf_measure_costs(problem, &out->graph));
    return WF_OK;
}

wf_status wf_reduce(const wf_problem *problem, wf_arena *arena, wf_reduction *out,
                    wf_error *error) {
    return reduce(problem, ROUNDED_NODES_PER_PLACE, arena, out, error);
}

wf_status wf_reduce_for_proof(const wf_problem *problem, wf_arena *arena, wf_reduction *out,
                              wf_error *error) {
    return reduce(problem, problem->count, arena, out, error);
}

/* ---- The way back ---- */

int32_t wf_nodes_of_stop(const wf_reduction *reduction, int32_t stop, int32_t *nodes) {
    if (reduction->nodes[stop] == WF_NO_NODE)
        return 0;
    nodes[0] = reduction->nodes[stop];
    if (reduction->graph.space != WF_SPACE_DIRECTED)
        return 1;
    nodes[1] = nodes[0] + 1;
    return 2;
}

/* Whether the plan runs against the order, leaving the node at `home`. */
static bool runs_backward(const wf_reduction *self, const int32_t *order, int32_t home) {
    const wf_problem *problem = self->problem;
    const wf_graph *graph = &self->graph;
    int32_t after = graph->sites[order[(home + 1) % graph->count]] / 2;
    int32_t before = graph->sites[order[(home + graph->count - 1) % graph->count]] / 2;
    if (graph->space == WF_SPACE_DIRECTED)
        return after != graph->sites[order[home]] / 2;
    if (problem->open && problem->start != WF_NO_STOP)
        return after != problem->start;
    if (problem->open && problem->end != WF_NO_STOP)
        return before != problem->end;
    return before < after;
}

void wf_restore_stops(const wf_reduction *reduction, const int32_t *order, int32_t *stops) {
    const wf_problem *problem = reduction->problem;
    const wf_graph *graph = &reduction->graph;
    int32_t first_stop = problem->open ? problem->count : WF_MAX(problem->start, 0);
    int32_t position = 0;
    while (order[position] != reduction->nodes[first_stop])
        position++;
    int32_t step = runs_backward(reduction, order, position) ? graph->count - 1 : 1;
    for (int32_t size = 0; size < problem->count; position = (position + step) % graph->count) {
        int32_t stop = graph->sites[order[position]] / 2;
        if (wf_is_exit(graph, order[position]) || stop == problem->count)
            continue;
        for (; stop != WF_NO_STOP; stop = reduction->twins ? reduction->twins[stop] : WF_NO_STOP)
            stops[size++] = stop;
    }
}
