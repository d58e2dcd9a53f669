/* Nodes are merged into clusters, first where that is safe (Padberg and Rinaldi 1990), and then as
 * the least-cut algorithm of Stoer and Wagner (1997) does. Every set met on the way is noted. */
#include "exact/tight_sets.h"

#include "base/union_find.h"

#define MOST_SLACK 0.45

enum { SETS_PER_NODE = 6, PHASES_BETWEEN_MERGES = 4 };

typedef struct {
    wf_tight_sets *sets;
    int32_t count, stride;
    double *between; /* each two clusters */
    double *crossings;
    uint64_t *members;
    int32_t *sizes;
    int32_t *alive; /* the first `count` are the clusters */
    double *attached;
    uint64_t *grown;
} clusters;

static bool is_repeat(wf_tight_sets *sets, const uint64_t *members) {
    uint64_t hash = 0;
    for (int32_t word = 0; word < sets->words; word++)
        hash = wf_hash(hash ^ members[word]) + 1;
    uint32_t slot = (uint32_t)hash & sets->hash_mask;
    while (sets->hashes[slot] && sets->hashes[slot] != hash)
        slot = (slot + 1) & sets->hash_mask;
    bool known = sets->hashes[slot];
    sets->hashes[slot] = hash;
    return known;
}

/* Half of the room is kept for violated sets. */
static void note(wf_tight_sets *sets, const uint64_t *members, int32_t size, double crossings) {
    double slack = crossings / 2 - 1;
    bool large = 2 * size > sets->node_count;
    size = large ? sets->node_count - size : size;
    if (slack > MOST_SLACK || size < 3 ||
        sets->count >= (slack < -WF_WHOLE ? sets->room : sets->room / 2))
        return;
    uint64_t *own = sets->members + (size_t)sets->count * (size_t)sets->words;
    for (int32_t word = 0; word < sets->words; word++)
        own[word] = large ? ~members[word] : members[word];
    own[sets->words - 1] &= UINT64_MAX >> (-sets->node_count & 63);
    if (is_repeat(sets, own))
        return;
    sets->sizes[sets->count] = size;
    sets->slacks[sets->count++] = slack;
}

int32_t wf_list_members(const wf_tight_sets *sets, int32_t set, int32_t *nodes) {
    int32_t count = 0;
    for (int32_t word = 0; word < sets->words; word++)
        for (uint64_t bits = wf_members_of(sets, set)[word]; bits; bits &= bits - 1)
            nodes[count++] = 64 * word + __builtin_ctzll(bits);
    return count;
}

static uint64_t *members_of(const clusters *self, int32_t cluster) {
    return self->members + (size_t)cluster * (size_t)self->sets->words;
}

static double *row_of(const clusters *self, int32_t cluster) {
    return self->between + (size_t)cluster * (size_t)self->stride;
}

static void add_members(const clusters *self, uint64_t *to, int32_t cluster) {
    for (int32_t word = 0; word < self->sets->words; word++)
        to[word] |= members_of(self, cluster)[word];
}

/* The clusters begin as the paths of whole edges. */
static bool shrink_paths(clusters *self, const wf_support *support, wf_arena *arena) {
    const wf_survivors *graph = &support->graph;
    int32_t *parents = WF_NEW(arena, int32_t, graph->node_count);
    int32_t *cluster_of = WF_NEW(arena, int32_t, graph->node_count);
    if (arena->failed)
        return false;
    wf_separate_all(parents, graph->node_count);
    for (int32_t i = 0; i < graph->count; i++)
        if (support->shares[i] > 1 - WF_WHOLE)
            wf_unite(parents, graph->edges[i].from, graph->edges[i].to);
    int32_t count = self->stride = self->count =
        wf_number_sets(parents, graph->node_count, cluster_of);
    self->between = WF_ZEROED(arena, double, (size_t)count *(size_t)count);
    self->crossings = WF_ZEROED(arena, double, count);
    self->members = WF_ZEROED(arena, uint64_t, (size_t)count * (size_t)self->sets->words);
    self->sizes = WF_ZEROED(arena, int32_t, count);
    self->alive = WF_NEW(arena, int32_t, count);
    self->attached = WF_NEW(arena, double, count);
    self->grown = WF_NEW(arena, uint64_t, self->sets->words);
    if (arena->failed)
        return false;
    for (int32_t node = 0; node < graph->node_count; node++) {
        wf_flip_bit(members_of(self, cluster_of[node]), node);
        self->sizes[cluster_of[node]]++;
        for (int32_t k = graph->starts[node]; k < graph->starts[node + 1]; k++) {
            int32_t other = cluster_of[wf_far_end(&graph->edges[graph->incident[k]], node)];
            double share = other == cluster_of[node] ? 0 : support->shares[graph->incident[k]];
            row_of(self, cluster_of[node])[other] += share;
            self->crossings[cluster_of[node]] += share;
        }
    }
    for (int32_t cluster = 0; cluster < count; cluster++) {
        self->alive[cluster] = cluster;
        note(self->sets, members_of(self, cluster), self->sizes[cluster], self->crossings[cluster]);
    }
    return true;
}

/* The two are places in `alive`, and the second's is given to the last. */
static void merge(clusters *self, int32_t first, int32_t second) {
    int32_t into = self->alive[first];
    int32_t gone = self->alive[second];
    self->alive[second] = self->alive[--self->count];
    self->crossings[into] += self->crossings[gone] - 2 * row_of(self, into)[gone];
    self->sizes[into] += self->sizes[gone];
    add_members(self, members_of(self, into), gone);
    for (int32_t i = 0; i < self->count; i++) {
        int32_t other = self->alive[i];
        row_of(self, other)[into] = row_of(self, into)[other] += row_of(self, gone)[other];
    }
    note(self->sets, members_of(self, into), self->sizes[into], self->crossings[into]);
}

/* Where half of a cluster's crossings lead to one other, some least cut keeps the two together. */
static void merge_safely(clusters *self) {
    for (bool merged = true; merged;) {
        merged = false;
        for (int32_t first = 0; first < self->count; first++)
            for (int32_t second = first + 1; second < self->count; second++) {
                int32_t a = self->alive[first];
                int32_t b = self->alive[second];
                double least = WF_MIN(self->crossings[a], self->crossings[b]);
                if (row_of(self, a)[b] > WF_MAX(least / 2 - WF_WHOLE, WF_WHOLE)) {
                    merge(self, first, second);
                    merged = true;
                }
            }
    }
}

/* Grows a set by the cluster most attached to it. No cut between the last two to join is less than
 * the last one's crossings. */
static void merge_last_two(clusters *self, int32_t start) {
    int32_t *alive = self->alive;
    memset(self->grown, 0, (size_t)self->sets->words * sizeof *self->grown);
    memset(self->attached, 0, (size_t)self->stride * sizeof *self->attached);
    double crossings = 0;
    for (int32_t done = 0, next = start, size = 0; done < self->count - 1; done++) {
        int32_t cluster = alive[next];
        alive[next] = alive[done];
        alive[done] = cluster;
        crossings += self->crossings[cluster] - 2 * self->attached[cluster];
        size += self->sizes[cluster];
        add_members(self, self->grown, cluster);
        note(self->sets, self->grown, size, crossings);
        double most = -1;
        for (int32_t i = done + 1; i < self->count; i++) {
            double attached = self->attached[alive[i]] += row_of(self, cluster)[alive[i]];
            next = attached > most ? i : next;
            most = WF_MAX(attached, most);
        }
    }
    merge(self, self->count - 2, self->count - 1);
}

bool wf_find_tight_sets(const wf_support *support, wf_budget *budget, wf_arena *arena,
                        wf_tight_sets *out) {
    int32_t nodes = support->graph.node_count;
    int32_t words = (nodes + 63) / 64;
    int32_t room = SETS_PER_NODE * nodes;
    uint32_t slots = 4U << (31 - __builtin_clz((uint32_t)room));
    *out = (wf_tight_sets){.node_count = nodes,
                           .words = words,
                           .room = room,
                           .members = WF_NEW(arena, uint64_t, (size_t)room * (size_t)words),
                           .sizes = WF_NEW(arena, int32_t, room),
                           .slacks = WF_NEW(arena, double, room),
                           .hashes = WF_ZEROED(arena, uint64_t, slots),
                           .hash_mask = slots - 1};
    clusters self = {.sets = out};
    if (!shrink_paths(&self, support, arena))
        return false;
    merge_safely(&self);
    for (int32_t phase = 0; self.count > 2 && !wf_budget_over(budget); phase++) {
        merge_last_two(&self, phase % self.count);
        if (phase % PHASES_BETWEEN_MERGES == 0)
            merge_safely(&self);
    }
    return true;
}
