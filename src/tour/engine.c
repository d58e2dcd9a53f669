#include "tour/engine.h"

#include "tour/cycle_cover.h"
#include "tour/polish.h"
#include "tour/regions.h"
#include "tour/wander.h"

enum {
    FEWEST_FOR_REGIONS = 20000, /* nodes; from here the first descents go region by region */
    MOST_FOR_WHOLE = 150000,    /* above this all work does, which needs far less memory */
    REGION_SIZE = 5000,
    GREEDY_NEIGHBOURS = 5,
    /* Greedy's last edges span many regions, and no region could remove them. So it stops at one
     * path for this many nodes, and the space-filling curve joins the rest. */
    NODES_PER_LAST_PATH = 30
};

/* Passes with kicks begin with this many for each node, and grow. */
#define FIRST_KICKS_PER_NODE 0.02
#define MOST_KICKS_PER_NODE 2.0

static bool build(wf_job *job, wf_initial initial, int32_t enough, wf_neighbours *neighbours) {
    wf_neighbourhood shape = {.nearest = GREEDY_NEIGHBOURS};
    return wf_find_neighbours(job->graph, shape, job->budget, job->team, job->arena, neighbours) &&
           wf_start_tour(job, initial, neighbours, NULL, enough);
}

bool wf_build_tour(wf_job *job, wf_initial initial) {
    wf_neighbours neighbours;
    return build(job, initial, 1, &neighbours);
}

/* Spends the region's iterations: first on a descent, and what is left on kicks. */
static bool improve_region(wf_job *job, const void *effort, const wf_cost **penalties) {
    wf_candidates candidates;
    if (!wf_survey(job, WF_EFFORT_THOROUGH, NULL, &candidates) ||
        !wf_polish(job, *(const wf_effort *)effort, &candidates))
        return false;
    *penalties = candidates.penalties;
    return wf_wander(job, &candidates, INT64_MAX);
}

static bool pass(wf_search *self, wf_effort effort, double kicks_per_node) {
    wf_pass plan = {.region_size = REGION_SIZE,
                    .iterations_per_node = 1.0 / WF_NODES_PER_POLISHING_ITERATION + kicks_per_node,
                    .improve = improve_region,
                    .context = &effort,
                    .penalties = self->penalties};
    return wf_job_over(self->job, 0) || wf_pass_over_regions(self->job, &self->neighbours, &plan);
}

static bool begin_by_regions(wf_search *self, wf_initial initial) {
    wf_job *job = self->job;
    const wf_graph *graph = job->graph;
    int32_t enough = graph->points && initial.count == 0 ? graph->count / NODES_PER_LAST_PATH : 1;
    self->penalties = WF_ZEROED(job->arena, wf_cost, graph->count);
    if (!self->penalties || !build(job, initial, enough, &self->neighbours) ||
        !pass(self, WF_EFFORT_QUICK, 0) || !pass(self, WF_EFFORT_THOROUGH, 0))
        return false;
    return graph->count > MOST_FOR_WHOLE || wf_job_over(job, 0) ||
           (wf_survey(job, WF_EFFORT_THOROUGH, NULL, &self->candidates) &&
            wf_sharpen(job, WF_EFFORT_THOROUGH, &self->candidates));
}

static bool kick_by_regions(wf_search *self) {
    wf_job *job = self->job;
    double kicks = self->kicks_per_node;
    self->kicks_per_node = WF_MIN(1.5 * kicks, MOST_KICKS_PER_NODE);
    self->rounds.stalled = wf_budget_open_ended(job->budget) &&
                           wf_budget_outlook(job->budget) < kicks * job->graph->count;
    return self->rounds.stalled || pass(self, WF_EFFORT_THOROUGH, kicks);
}

static bool start_undirected(wf_job *job, wf_initial initial, wf_candidates *candidates) {
    return wf_survey(job, WF_EFFORT_THOROUGH, NULL, candidates) &&
           wf_start_tour(job, initial, &candidates->neighbours, &candidates->edges, 1);
}

/* The greedy tour comes first, in case the budget ends within the assignment. */
static bool start_directed(wf_job *job, wf_initial initial, wf_candidates *candidates) {
    wf_cycle_cover cover;
    return wf_build_tour(job, initial) && wf_find_cycle_cover(job, &cover) &&
           wf_survey(job, WF_EFFORT_THOROUGH, cover.penalties, candidates) &&
           (!cover.successors || wf_job_over(job, 0) ||
            wf_patch_cycle_cover(job, &cover, &candidates->neighbours));
}

bool wf_begin_search(wf_search *search, wf_job *job, wf_initial initial) {
    wf_candidates *candidates = &search->candidates;
    *search = (wf_search){.job = job,
                          .rounds = wf_plan_rounds(job, candidates),
                          .kicks_per_node = FIRST_KICKS_PER_NODE};
    bool directed = job->graph->space == WF_SPACE_DIRECTED;
    if (!directed && job->graph->count >= FEWEST_FOR_REGIONS)
        return begin_by_regions(search, initial);
    return (directed ? start_directed : start_undirected)(job, initial, candidates) &&
           wf_polish(job, WF_EFFORT_QUICK, candidates) &&
           wf_polish(job, WF_EFFORT_THOROUGH, candidates);
}

bool wf_search_on(wf_search *search, int32_t rounds) {
    for (; rounds > 0 && !wf_job_over(search->job, 0) && !search->rounds.stalled; rounds--)
        if (!(search->candidates.graph ? wf_intensify(&search->rounds) : kick_by_regions(search)))
            return false;
    return true;
}
