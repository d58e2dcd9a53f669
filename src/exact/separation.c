#include "exact/separation.h"

#include "base/select.h"
#include "exact/parity_cuts.h"

static bool find_support(wf_relaxation *self, wf_support *support) {
    wf_arena *arena = &self->arena;
    int32_t room = self->column_count;
    *support = (wf_support){.graph = {self->graph.node_count, 0, WF_NEW(arena, wf_edge, room),
                                      WF_NEW(arena, int32_t, self->graph.node_count + 1),
                                      WF_NEW(arena, int32_t, 2 * room)},
                            .shares = WF_NEW(arena, double, room),
                            .numbers = WF_NEW(arena, int32_t, room)};
    if (arena->failed)
        return false;
    for (int32_t column = 0; column < room; column++) {
        int32_t edge = self->edge_of[column];
        int32_t place = support->graph.count;
        support->graph.edges[place] = self->graph.edges[edge];
        support->shares[place] = self->shares[edge];
        support->numbers[place] = edge;
        support->graph.count += self->shares[edge] > WF_WHOLE;
    }
    wf_index_survivors(&support->graph);
    return true;
}

/* Does nothing unless the support is one cycle. */
static bool offer_tour(wf_relaxation *self, const wf_survivors *support) {
    wf_tour tour;
    if (!wf_tour_create(&tour, support->node_count, &self->arena))
        return false;
    for (int32_t size = 0, node = 0, edge = -1; size < tour.count; size++) {
        const int32_t *incident = support->incident + support->starts[node];
        if (support->starts[node + 1] - support->starts[node] != 2 || (node == 0 && size > 0))
            return true;
        tour.order[size] = node;
        edge = incident[incident[0] == edge];
        node = wf_far_end(&support->edges[edge], node);
    }
    wf_tour_follow_order(&tour, self->job->graph);
    wf_job_offer(self->job, &tour);
    return true;
}

/* Small sets go first. `*worst` is the least slack. */
static bool add_subtour_cuts(wf_relaxation *self, const wf_tight_sets *sets, double *worst) {
    wf_keyed *violated = WF_NEW(&self->arena, wf_keyed, sets->count);
    int32_t *nodes = WF_NEW(&self->arena, int32_t, sets->node_count);
    if (self->arena.failed)
        return false;
    int32_t count = 0;
    *worst = 0;
    for (int32_t set = 0; set < sets->count; set++) {
        *worst = WF_MIN(*worst, sets->slacks[set]);
        if (sets->slacks[set] < -1e-4)
            violated[count++] =
                wf_float_key((float)(sets->slacks[set] / sqrt(sets->sizes[set])), set);
    }
    int32_t most = 10 + sets->node_count / 5;
    wf_select(violated, count, most);
    size_t before = self->cuts.term_count;
    for (int32_t i = 0;
         i < WF_MIN(count, most) && !wf_batch_is_full(&self->cuts, before, self->job->budget); i++)
        wf_add_subtour_cut(&self->cuts, nodes,
                           wf_list_members(sets, wf_index_of(violated[i]), nodes));
    return true;
}

static bool find_cuts(wf_relaxation *self, wf_random *random) {
    wf_job *job = self->job;
    wf_support support;
    wf_tight_sets sets;
    double worst = 0;
    if (!find_support(self, &support) ||
        (support.graph.count == support.graph.node_count && !offer_tour(self, &support.graph)) ||
        !wf_find_tight_sets(&support, job->budget, &self->arena, &sets) ||
        !add_subtour_cuts(self, &sets, &worst) ||
        !wf_find_parity_cuts(&support, NULL, random, job->budget, &self->arena, &self->cuts))
        return false;
    self->work += 1000.0 * support.graph.count + 2.0 * sets.count * support.graph.count;
    /* Combs are for when the subtours are nearly gone. */
    return (worst < -0.3 ||
            wf_find_parity_cuts(&support, &sets, random, job->budget, &self->arena, &self->cuts)) &&
           !self->cuts.failed;
}

bool wf_separate(wf_relaxation *relaxation, wf_random *random, int32_t *count) {
    const wf_block *mark = relaxation->arena.newest;
    bool done = find_cuts(relaxation, random);
    wf_arena_release(&relaxation->arena, mark);
    return done && wf_activate_cuts(relaxation, count);
}
