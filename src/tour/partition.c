/* A range is split by which of two distant nodes is the nearer. That needs only costs, so it
 * serves matrices as well as points. */
#include "tour/partition.h"

#include "base/select.h"

enum { POLE_SAMPLES = 4, MAX_TASKS = 16 };

typedef struct {
    int32_t first, end; /* regions */
    wf_random random;
} range;

typedef struct {
    const wf_graph *graph;
    int32_t regions;
    wf_keyed *nodes;
    range tasks[MAX_TASKS];
    int32_t task_count;
} partition;

static int32_t far_from(const wf_graph *graph, int32_t pole, const wf_keyed *nodes, int32_t count,
                        wf_random *random) {
    int32_t farthest = pole;
    wf_cost most = -1;
    for (int sample = 0; sample < POLE_SAMPLES; sample++) {
        int32_t node = wf_index_of(nodes[wf_random_below(random, count)]);
        wf_cost cost = wf_edge_cost(graph, pole, node);
        if (cost > most) {
            most = cost;
            farthest = node;
        }
    }
    return farthest;
}

/* Leaves one part in `whole` and returns the other. */
static range split(const partition *self, range *whole) {
    const wf_graph *graph = self->graph;
    wf_random *random = &whole->random;
    int32_t start = wf_region_start(graph, self->regions, whole->first);
    int32_t count = wf_region_start(graph, self->regions, whole->end) - start;
    wf_keyed *nodes = self->nodes + start;
    int32_t north = wf_index_of(nodes[wf_random_below(random, count)]);
    north = far_from(graph, north, nodes, count, random);
    int32_t south = far_from(graph, north, nodes, count, random);
    for (int32_t i = 0; i < count; i++) {
        int32_t node = wf_index_of(nodes[i]);
        wf_cost lead = wf_edge_cost(graph, node, north) - wf_edge_cost(graph, node, south);
        nodes[i] = wf_float_key((float)lead, node);
    }
    int32_t span = whole->end - whole->first;
    int32_t least = (span + 2) / 3;
    int32_t middle = whole->first + least + wf_random_below(random, span - 2 * least + 1);
    wf_select(nodes, count, wf_region_start(graph, self->regions, middle) - start);
    range rest = {middle, whole->end, wf_random_seeded(wf_random_next(random))};
    whole->end = middle;
    return rest;
}

static void split_fully(const partition *self, range whole) {
    while (whole.end - whole.first > 1)
        split_fully(self, split(self, &whole));
}

static void split_task(void *context, int32_t task, int32_t worker) {
    (void)worker;
    partition *self = context;
    range *whole = &self->tasks[task];
    if (self->task_count == MAX_TASKS)
        split_fully(self, *whole);
    else if (whole->end - whole->first > 1)
        self->tasks[self->task_count + task] = split(self, whole);
}

void wf_partition(const wf_graph *graph, int32_t regions, wf_team *team, wf_random *random,
                  wf_keyed *nodes) {
    for (int32_t node = 0; node < graph->count; node++)
        nodes[node] = wf_key(0, node);
    partition self = {.graph = graph, .regions = regions, .nodes = nodes};
    self.tasks[0] = (range){0, regions, wf_random_seeded(wf_random_next(random))};
    for (self.task_count = 1; self.task_count <= MAX_TASKS; self.task_count *= 2)
        wf_parallel_for(team, self.task_count, split_task, &self);
}
