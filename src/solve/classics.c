#include "solve/classics.h"

#include "base/status.h"
#include "model/triangles.h"
#include "solve/obstacles.h"
#include "solve/trees.h"
#include "tour/euler.h"

/* A bound gives up this share of its legs' sizes, and a little more for each leg, against the
 * rounding errors in finding them. */
#define BOUND_MARGIN 1e-10
#define MARGIN_PER_LEG 2e-13

/* Kept back for the walk, its shortcuts and the bound, which are not interrupted. */
#define WALKING_SECONDS_PER_STOP 3e-7

typedef struct {
    wf_request *request;
    const wf_problem *problem;
    wf_reduction reduction;
    wf_course course;
    wf_edges edges; /* the tree's, then those that mend its degrees */
    int32_t tree_size;
    bool spanned, matched; /* within the budget */
} solver;

static const char *name_of(wf_method method) {
    return method == WF_METHOD_CHRISTOFIDES ? "the christofides method" : "the double-tree method";
}

static wf_status check_request(const wf_options *options, const wf_problem *problem,
                               wf_error *error) {
    const char *fault = wf_has_vehicles(&problem->fleet) ? "makes one tour, not routes for vehicles"
                        : problem->fixed_count > 0       ? "cannot keep fixed legs"
                        : options->initial               ? "cannot start from an initial plan"
                                                         : NULL;
    if (fault)
        return wf_fail(error, WF_ERR_INPUT, "%s %s; use the auto method", name_of(options->method),
                       fault);
    return wf_require_symmetry(problem, name_of(options->method), error);
}

static wf_course course_of(const wf_reduction *reduction) {
    const wf_problem *problem = reduction->problem;
    wf_course course = {&reduction->graph, WF_NO_NODE, WF_NO_NODE};
    if (problem->open && problem->start != WF_NO_STOP)
        course.first = reduction->nodes[problem->start];
    if (problem->open && problem->end != WF_NO_STOP)
        *(course.first == WF_NO_NODE ? &course.first : &course.last) =
            reduction->nodes[problem->end];
    return course;
}

/* ---- The tour ---- */

/* The nodes as they are numbered, which for points is along a space-filling curve. */
static void order_hastily(const wf_course *course, int32_t *order) {
    const wf_graph *graph = course->graph;
    int32_t count = 0;
    if (course->last != WF_NO_NODE)
        order[count++] = course->last;
    if (graph->hub != WF_NO_NODE)
        order[count++] = graph->hub;
    if (course->first != WF_NO_NODE)
        order[count++] = course->first;
    for (int32_t node = 0; node < graph->count; node++)
        if (node != course->first && node != course->last && node != graph->hub)
            order[count++] = node;
}

static bool order_nodes(solver *self, int32_t *order) {
    wf_request *request = self->request;
    wf_arena *arena = &request->arena;
    const wf_course *course = &self->course;
    wf_edges *edges = &self->edges;
    if (!wf_span_reduction(&self->reduction, &request->budget, request->team, arena, edges))
        return false;
    self->tree_size = edges->count;
    self->spanned = edges->count == course->graph->count - 1 - self->problem->open;
    if (!self->spanned) {
        order_hastily(course, order);
        return true;
    }
    if (request->options->method == WF_METHOD_CHRISTOFIDES &&
        !wf_match_degrees(course, self->problem, &request->budget, request->team, arena, edges,
                          &self->matched))
        return false;
    if (!self->matched && !wf_double_edges(course, arena, edges))
        return false;
    int32_t *walk = WF_NEW(arena, int32_t, edges->count + 1);
    return walk && wf_euler_walk(course, edges, arena, walk) &&
           wf_shortcut(course, walk, edges->count + 1, arena, order);
}

static wf_status check_legs(const solver *self, wf_error *error) {
    const wf_problem *problem = self->problem;
    const int32_t *stops = self->request->plan->stops;
    for (int32_t i = 0; problem->matrix && i < problem->count - problem->open; i++) {
        int32_t next = stops[(i + 1) % problem->count];
        if (isinf(wf_problem_cost(problem, stops[i], next)))
            return wf_fail(error, WF_ERR_NO_PLAN,
                           "%s takes the forbidden leg from %s to %s, though a tour without one "
                           "may exist; the auto method searches for one",
                           name_of(self->request->options->method),
                           wf_name_stop(problem, stops[i]).text, wf_name_stop(problem, next).text);
    }
    return WF_OK;
}

/* ---- What is known of the optimum ---- */

/* Less the margin, which whole costs do not need. */
static double safe_total(const solver *self, const wf_link *links, int32_t count) {
    wf_sum sum = {0};
    double total = 0;
    double size = 0;
    for (int32_t i = 0; i < count; i++) {
        total = wf_sum_add(&sum, links[i].cost);
        size += fabs(links[i].cost);
    }
    wf_rounding rounding = self->problem->rounding;
    bool whole = (rounding == WF_ROUND_NEAREST || rounding == WF_ROUND_UP) && size < 0x1p52;
    return whole ? total : total - (BOUND_MARGIN + MARGIN_PER_LEG * count) * size;
}

/* A path is a spanning tree. A loop is one more leg, as long as the tree's longest, since some leg
 * of it crosses the same gap. */
static double bound_by_tree(const solver *self, wf_link *links) {
    int32_t count = self->problem->count - 1;
    wf_list_tree_links(&self->reduction, &(wf_edges){self->edges.items, self->tree_size}, links);
    if (!self->problem->open && count > 0) {
        links[count] = links[0];
        for (int32_t i = 1; i < count; i++)
            links[count] = links[i].cost > links[count].cost ? links[i] : links[count];
        count++;
    }
    return safe_total(self, links, count);
}

/* With metric costs, a tour that does not have two fixed ends holds two such matchings. */
static double bound_by_matching(const solver *self, wf_link *links) {
    int32_t count = self->edges.count - self->tree_size;
    for (int32_t i = 0; i < count; i++)
        links[i] = wf_link_of_edge(&self->reduction, self->edges.items[self->tree_size + i]);
    return 2 * safe_total(self, links, count);
}

static bool state_bounds(const solver *self) {
    wf_request *request = self->request;
    wf_link *links = WF_NEW(&request->arena, wf_link, self->problem->count);
    if (!links)
        return false;
    request->bound = fmax(request->bound, bound_by_tree(self, links));
    bool doubles = request->options->method == WF_METHOD_DOUBLE_TREE;
    if (!(doubles || self->matched) ||
        !wf_known_metric(self->problem, &request->budget, &request->arena))
        return !request->arena.failed;
    if (doubles) {
        request->guarantee = 2;
    } else if (self->course.last != WF_NO_NODE) {
        request->guarantee = 5.0 / 3;
    } else {
        request->guarantee = 1.5;
        request->bound = fmax(request->bound, bound_by_matching(self, links));
    }
    return true;
}

wf_status wf_solve_classically(wf_request *request, const wf_problem *problem, wf_error *error) {
    solver self = {.request = request, .problem = problem};
    WF_TRY(check_request(request->options, problem, error));
    wf_budget_reserve(&request->budget, WALKING_SECONDS_PER_STOP * problem->count);
    WF_TRY(wf_find_obstacle(problem, &request->arena, error));
    WF_TRY(wf_reduce(problem, &request->arena, &self.reduction, error));
    self.course = course_of(&self.reduction);
    int32_t *order = WF_NEW(&request->arena, int32_t, self.reduction.graph.count);
    request->plan = wf_plan_create(problem->count);
    if (!order || !request->plan || !order_nodes(&self, order))
        return wf_out_of_memory(error);
    wf_restore_stops(&self.reduction, order, request->plan->stops);
    WF_TRY(check_legs(&self, error));
    return !self.spanned || state_bounds(&self) ? WF_OK : wf_out_of_memory(error);
}
