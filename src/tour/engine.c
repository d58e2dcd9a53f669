#include "tour/engine.h"

#include "tour/cycle_cover.h"
#include "tour/evolve.h"
#include "tour/local_search.h"
#include "tour/regions.h"
#include "tour/wander.h"

typedef struct {
    int32_t ascent_steps, width;
    wf_reach reach;
} polish;

static bool descend(wf_job *job, wf_candidates *candidates, polish effort) {
    if (wf_job_over(job, 0))
        return true;
    const wf_block *mark = job->arena->newest;
    wf_local_search search;
    if (!wf_choose_candidates(candidates, effort.ascent_steps, effort.width, job->budget,
                              job->arena) ||
        !wf_local_search_create(&search, candidates, job->budget, job->arena))
        return false;
    wf_search_tour(&search, &job->best, effort.reach);
    wf_descend(&search, wf_job_goal(job), &job->random);
    wf_arena_release(job->arena, mark);
    return true;
}
#define QUICK                                                                                      \
    (polish) {                                                                                     \
        10, 8, {                                                                                   \
            12, 5                                                                                  \
        }                                                                                          \
    }
#define THOROUGH                                                                                   \
    (polish) {                                                                                     \
        50, 8, {                                                                                   \
            50, 10                                                                                 \
        }                                                                                          \
    }

static bool improve_region(wf_job *job, const void *context) {
    const int *level = context;
    wf_candidates candidates;
    if (!wf_candidates_create(&candidates, job->graph, NULL, job->budget, NULL, job->arena))
        return false;
    wf_candidates_add_tour(&candidates, &job->best);
    if (!descend(job, &candidates, *level ? THOROUGH : QUICK))
        return false;
    wf_cost found;
    if (*level >= 100)
        return wf_evolve(job, &candidates, 10, &found);
    return wf_budget_allow(job->budget, 1) < 1 || wf_wander(job, &candidates, INT64_MAX, INT64_MAX);
}

static bool build(wf_job *job, wf_initial initial, wf_neighbours *neighbours) {
    wf_neighbourhood shape = {.nearest = 5};
    return wf_find_neighbours(job->graph, shape, job->budget, job->team, job->arena, neighbours) &&
           wf_start_tour(job, initial, neighbours, NULL);
}

bool wf_build_tour(wf_job *job, wf_initial initial) {
    wf_neighbours neighbours;
    return build(job, initial, &neighbours);
}

bool wf_search_tours(wf_job *job, wf_initial initial) {
    const wf_graph *graph = job->graph;
    wf_arena *arena = job->arena;
    int32_t n = graph->count;
    wf_candidates candidates;
    bool directed = graph->space == WF_SPACE_DIRECTED;
    if (n >= 20000 && !directed) {
        wf_neighbours neighbours;
        build(job, initial, &neighbours);
        double kicks = 0.05;
        for (int level = 0; level < 1000 && !wf_job_over(job, 0); level++) {
            wf_pass pass = {level ? 3000 : 3000,
                            level >= 100 ? 1000
                            : level >= 1 ? kicks
                                         : 0,
                            improve_region, &level};
            if (level >= 1)
                kicks *= 1.5;
            wf_pass_over_regions(job, &neighbours, &pass);
        }
        if (wf_job_over(job, 0))
            return true;
        wf_candidates_create(&candidates, graph, NULL, job->budget, job->team, arena);
        wf_candidates_add_tour(&candidates, &job->best);
    } else {
        wf_cycle_cover cover = {0};
        if (directed)
            wf_find_cycle_cover(job, &cover);
        wf_candidates_create(&candidates, graph, cover.penalties, job->budget, job->team, arena);
        wf_start_tour(job, initial, &candidates.neighbours, &candidates.edges);
        if (cover.successors)
            wf_patch_cycle_cover(job, &cover, &candidates.neighbours);
        wf_candidates_add_tour(&candidates, &job->best);
        descend(job, &candidates, QUICK);
    }
    descend(job, &candidates, THOROUGH);
    wf_cost found;
    double size = 16;
    for (int round = 0; round < (wf_budget_open_ended(job->budget) ? 3 : 100) && !wf_job_over(job, 0); round++, size *= 1.5) {
        wf_wander(job, &candidates, INT64_MAX, n * (round ? 0.3 : 0.5) + 50);
        if (!wf_job_over(job, 0))
            wf_evolve(job, &candidates, (int)size & ~1, &found);
    }
    return true;
}
