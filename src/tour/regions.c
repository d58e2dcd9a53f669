#include "tour/regions.h"

#include "tour/partition.h"
#include "tour/patch.h"

/* Putting a batch back takes time in proportion to the whole tour, so there are only so many. */
enum { NODES_PER_BATCHED_REGION = 30000 };

typedef struct {
    int32_t number;
    int64_t allowance, iterations;
    uint64_t seed;
    int32_t *nodes;  /* in the order of the tour, as it was */
    wf_links *links; /* after improvement, by index into `nodes` */
    int32_t count;
    wf_cost gain;
    bool failed;
} region;

typedef struct {
    wf_job *job;
    const wf_pass *pass;
    int32_t region_count;
    wf_keyed *partition;
    region *batch;
    wf_editor editor;
    wf_patcher patcher;
} sweep;

/* Lists each run of the region's nodes along the tour, with the node that follows it. */
static bool cut_out(const sweep *self, region *part, wf_arena *arena, wf_graph *out) {
    const wf_graph *graph = self->job->graph;
    const wf_tour *tour = &self->job->best;
    int32_t start = wf_region_start(graph, self->region_count, part->number);
    int32_t size = wf_region_start(graph, self->region_count, part->number + 1) - start;
    wf_keyed *owned = WF_NEW(arena, wf_keyed, size);
    wf_keyed *spare = WF_NEW(arena, wf_keyed, size);
    bool *ends_run = WF_ZEROED(arena, bool, 2 * size);
    if (arena->failed)
        return false;
    for (int32_t i = 0; i < size; i++) {
        int32_t node = wf_index_of(self->partition[start + i]);
        owned[i] = wf_key((uint32_t)tour->positions[node], node);
    }
    wf_sort(owned, spare, size);
    part->count = 0;
    for (int32_t i = 0; i < size; i++) {
        int32_t node = part->nodes[part->count++] = wf_index_of(owned[i]);
        if (wf_next_node(tour, node) != wf_index_of(owned[(i + 1) % size])) {
            ends_run[part->count] = true;
            part->nodes[part->count++] = wf_next_node(tour, node);
        }
    }

    if (!wf_subgraph(graph, part->nodes, part->count, arena, out) ||
        !(out->fixed = wf_links_create(arena, part->count)))
        return false;
    for (int32_t i = 0; i < part->count; i++) {
        int32_t next = (i + 1) % part->count;
        if (ends_run[i] || wf_is_fixed(graph, part->nodes[i], part->nodes[next])) {
            wf_replace_link(&out->fixed[i], WF_NO_NODE, next);
            wf_replace_link(&out->fixed[next], WF_NO_NODE, i);
        }
    }
    return true;
}

static bool solve_region(const sweep *self, region *part, wf_arena *arena) {
    const wf_job *whole = self->job;
    wf_graph graph;
    wf_budget budget;
    wf_budget_share(&budget, whole->budget, part->allowance);
    wf_job job = {.graph = &graph,
                  .budget = &budget,
                  .arena = arena,
                  .random = wf_random_seeded(part->seed),
                  .scale = whole->scale};
    if (!cut_out(self, part, arena, &graph) || !wf_tour_create(&job.best, graph.count, arena))
        return false;
    for (int32_t i = 0; i < graph.count; i++)
        job.best.order[i] = i;
    wf_tour_follow_order(&job.best, &graph);
    wf_cost before = job.best.length;
    job.goal = before - (whole->best.length - wf_job_goal(whole));
    const wf_cost *penalties = NULL;
    if (!self->pass->improve(&job, self->pass->context, &penalties))
        return false;
    /* A node at the border has a fixed edge that the whole graph lacks, and may be shared. */
    for (int32_t i = 0; i < graph.count; i++)
        if (wf_free_ends(&graph, i) == wf_free_ends(whole->graph, part->nodes[i]))
            self->pass->penalties[part->nodes[i]] = penalties[i];
    part->gain = before - job.best.length;
    part->iterations = budget.iterations;
    memcpy(part->links, job.best.links, (size_t)graph.count * sizeof *part->links);
    return true;
}

static void region_task(void *context, int32_t index, int32_t worker) {
    (void)worker;
    const sweep *self = context;
    region *part = &self->batch[index];
    wf_arena arena = {0};
    part->gain = part->iterations = 0;
    part->failed = !wf_budget_over(self->job->budget) && !solve_region(self, part, &arena);
    wf_arena_free(&arena);
}

static wf_links old_links(const region *part, int32_t i) {
    return (wf_links){{(i > 0 ? i : part->count) - 1, i + 1 < part->count ? i + 1 : 0}};
}

/* Two regions may both put in the edge between two nodes that they share. That is one more
 * subtour. */
static void put_back(const region *part, wf_editor *editor) {
    for (int32_t i = 0; i < part->count; i++) {
        wf_links old = old_links(part, i);
        wf_links new = part->links[i];
        bool crossed = old.to[0] == new.to[1] || old.to[1] == new.to[0];
        for (int side = 0; side < 2; side++)
            if (old.to[side] != new.to[side ^ crossed])
                wf_relink(editor, part->nodes[i], part->nodes[old.to[side]],
                          part->nodes[new.to[side ^ crossed]]);
    }
}

static void merge_batch(sweep *self, int32_t size) {
    wf_tour *tour = &self->job->best;
    wf_cost gain = 0;
    wf_edit(&self->editor, tour);
    for (const region *part = self->batch; part < self->batch + size; part++)
        if (part->gain > 0) {
            put_back(part, &self->editor);
            gain += part->gain;
        }
    wf_cost added = wf_patch(&self->patcher, &self->editor, gain);
    if (added == WF_NO_EDGE) {
        wf_undo(&self->editor, 0);
    } else {
        wf_settle(&self->editor);
        tour->length -= gain - added;
    }
}

/* A batch takes regions whose numbers are far apart, which seldom disturb each other. */
static bool run_batch(sweep *self, int32_t first, int32_t size, int32_t stride) {
    wf_job *job = self->job;
    double per_region = self->pass->iterations_per_node * job->graph->count / self->region_count;
    int64_t allowance = wf_budget_allow(job->budget, (int64_t)per_region * size);
    for (int32_t i = 0; i < size; i++) {
        self->batch[i].number = first + i * stride;
        self->batch[i].allowance = (allowance + i) / size;
        self->batch[i].seed = wf_random_next(&job->random);
    }
    wf_parallel_for(job->team, size, region_task, self);
    for (int32_t i = 0; i < size; i++) {
        if (self->batch[i].failed)
            return false;
        wf_budget_spend(job->budget, self->batch[i].iterations);
    }
    merge_batch(self, size);
    return true;
}

bool wf_pass_over_regions(wf_job *job, const wf_neighbours *neighbours, const wf_pass *pass) {
    wf_arena *arena = job->arena;
    const wf_block *mark = arena->newest;
    int32_t count = job->graph->count;
    int32_t wanted = WF_MAX(2, (count + pass->region_size / 2) / pass->region_size);
    int32_t threads = WF_MIN(wf_team_size(job->team), 2 * wanted);
    int32_t batch_size = threads * (1 + count / NODES_PER_BATCHED_REGION / threads);
    int32_t batches = WF_MAX((wanted + batch_size / 2) / batch_size, batch_size > 1 ? 1 : 2);
    sweep self = {.job = job,
                  .pass = pass,
                  .region_count = batches * batch_size,
                  .partition = WF_NEW(arena, wf_keyed, count),
                  .batch = WF_NEW(arena, region, batch_size)};
    int32_t room = 2 * (count / self.region_count + 1);
    for (int32_t i = 0; i < batch_size && !arena->failed; i++)
        self.batch[i] =
            (region){.nodes = WF_NEW(arena, int32_t, room), .links = WF_NEW(arena, wf_links, room)};
    if (!wf_editor_create(&self.editor, count, arena) ||
        !wf_patcher_create(&self.patcher, job->graph, neighbours, arena))
        return false;

    wf_partition(job->graph, self.region_count, job->team, &job->random, self.partition);
    for (int32_t batch = 0; !wf_job_over(job, 0) && batch < batches; batch++)
        if (!run_batch(&self, batch, batch_size, batches))
            return false;
    wf_arena_release(arena, mark);
    return true;
}
