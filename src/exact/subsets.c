/* Nodes tied by fixed edges form a chain, which a tour enters at one end and leaves at the other.
 * A "way" is a chain with a direction. Tours begin with the last chain's first way. */
#include "exact/subsets.h"

#include "tour/greedy.h"

enum { MAX_WAYS = 2 * WF_SUBSETS_MOST };

typedef struct {
    int32_t entry, exit;
    uint32_t chain; /* as a set of one */
} way;

typedef struct {
    way ways[MAX_WAYS];
    int32_t count;                     /* apart from the starting way, which follows them */
    wf_cost steps[MAX_WAYS][MAX_WAYS]; /* to a way, from a way */
    wf_cost *lengths; /* of the shortest path through a set of chains that ends with a way */
} table;

int32_t wf_free_edge_count(const wf_graph *graph) {
    int32_t free_ends = 0;
    for (int32_t node = 0; graph->fixed && node < graph->count; node++)
        free_ends +=
            (graph->fixed[node].to[0] == WF_NO_NODE) + (graph->fixed[node].to[1] == WF_NO_NODE);
    return graph->fixed ? free_ends / 2 : graph->count;
}

static void list_ways(const wf_paths *paths, table *self) {
    const wf_graph *graph = paths->graph;
    bool directed = graph->space == WF_SPACE_DIRECTED;
    for (int32_t node = 0, chains = 0; node < graph->count; node++) {
        if (!wf_begins_path(paths, node))
            continue;
        int32_t end = paths->far_ends[node];
        uint32_t chain = 1U << chains++;
        self->ways[self->count++] = (way){node, end, chain};
        if (!directed && end != node && chains < paths->count)
            self->ways[self->count++] = (way){end, node, chain};
    }
    for (int32_t to = 0; to < self->count; to++)
        for (int32_t from = 0; from < self->count; from++)
            self->steps[to][from] =
                wf_edge_cost(graph, self->ways[from].exit, self->ways[to].entry);
    self->count--;
}

/* The shortest path from the start through `set` and on to a way. */
static wf_cost arrival(const table *self, uint32_t set, int32_t to) {
    if (set == 0)
        return self->steps[to][self->count];
    const wf_cost *lengths = self->lengths + (size_t)set * (size_t)self->count;
    wf_cost least = WF_NO_EDGE;
    for (int32_t from = 0; from < self->count; from++)
        least = WF_MIN(least, lengths[from] + self->steps[to][from]);
    return least;
}

static void trace_back(const table *self, uint32_t set, wf_paths *paths) {
    for (int32_t to = self->count; set != 0;) {
        const wf_cost *lengths = self->lengths + (size_t)set * (size_t)self->count;
        wf_cost least = arrival(self, set, to);
        int32_t from = 0;
        while (lengths[from] + self->steps[to][from] != least)
            from++;
        wf_join_paths(paths, self->ways[from].exit, self->ways[to].entry);
        set ^= self->ways[from].chain;
        to = from;
    }
}

bool wf_solve_by_subsets(wf_job *job) {
    const wf_block *mark = job->arena->newest;
    wf_paths paths;
    table self = {0};
    if (!wf_paths_create(&paths, job->graph, job->arena))
        return false;
    list_ways(&paths, &self);
    uint32_t sets = self.ways[self.count].chain;
    self.lengths = WF_NEW(job->arena, wf_cost, (size_t)sets * (size_t)self.count);
    if (!self.lengths)
        return false;
    for (uint32_t set = 1; set < sets; set++)
        for (int32_t last = 0; last < self.count; last++) {
            uint32_t chain = self.ways[last].chain;
            self.lengths[(size_t)set * (size_t)self.count + (size_t)last] =
                set & chain ? arrival(&self, set ^ chain, last) : WF_NO_EDGE;
        }
    trace_back(&self, sets - 1, &paths);
    wf_close_paths(&paths, &job->best);
    job->bound = job->best.length;
    wf_arena_release(job->arena, mark);
    return true;
}
