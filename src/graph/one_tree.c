#include "graph/one_tree.h"

/* An edge between components. Its weight carries the edge's number in its last bits, so that one
 * minimum instruction compares both, and no two weights are equal. */
typedef struct {
    int32_t from, to;
    double weight;
} bridge;

typedef struct {
    const wf_graph *graph;
    const wf_edges *edges;
    uint64_t number_mask;
    int32_t special; /* the node outside the spanning tree */
    int32_t *chains; /* of each node: nodes tied by fixed edges share one */
    int32_t chain_count;
    int8_t *free_ends; /* of each node: the edges that a tour adds to its fixed ones */
    bridge *bridges;   /* one for each edge */
    double *lightest;  /* the rest are for each component */
    int32_t *parents, *renamed;
    int32_t *excess; /* of each node: its degree in the 1-tree, less 2 */
} forest;

static double tagged(double weight, int32_t number, uint64_t mask) {
    uint64_t bits = 0;
    memcpy(&bits, &weight, sizeof bits);
    bits = (bits & ~mask) | (uint32_t)number;
    memcpy(&weight, &bits, sizeof bits);
    return weight;
}

static int32_t tag_of(double weight, uint64_t mask) {
    uint64_t bits = 0;
    memcpy(&bits, &weight, sizeof bits);
    return (int32_t)(bits & mask);
}

static int32_t find_root(int32_t *parents, int32_t item) {
    while (parents[item] != item)
        item = parents[item] = parents[parents[item]];
    return item;
}

/* Numbers the sets of `parents` from 0 in `renamed`, and returns how many there are. */
static int32_t number_sets(int32_t *parents, int32_t count, int32_t *renamed) {
    int32_t sets = 0;
    for (int32_t item = 0; item < count; item++) {
        renamed[item] = sets;
        sets += parents[item] == item;
    }
    for (int32_t item = 0; item < count; item++)
        renamed[item] = renamed[find_root(parents, item)];
    return sets;
}

static double take_edge(forest *self, int32_t number) {
    const wf_edge *edge = &self->edges->items[number];
    self->excess[edge->from]++;
    self->excess[edge->to]++;
    return (double)edge->cost;
}

/* One round of Boruvka's algorithm: each component takes its lightest bridge. Returns the number
 * of components left. */
static int32_t join_components(forest *self, int32_t count, int32_t bridge_count, int32_t *ends,
                               double *length) {
    double *lightest = self->lightest;
    for (int32_t component = 0; component < count; component++)
        lightest[component] = INFINITY;
    for (int32_t i = 0; i < bridge_count; i++) {
        bridge next = self->bridges[i];
        lightest[next.from] = WF_MIN(lightest[next.from], next.weight);
        lightest[next.to] = WF_MIN(lightest[next.to], next.weight);
    }
    for (int32_t component = 0; component < count; component++) {
        self->parents[component] = component;
        if (lightest[component] == INFINITY)
            continue;
        int32_t number = tag_of(lightest[component], self->number_mask);
        const wf_edge *edge = &self->edges->items[number];
        int32_t other = ends[edge->from] ^ ends[edge->to] ^ component;
        /* Where two components choose each other, the lower one stays a root. */
        bool joins = (lightest[other] != lightest[component]) | (other < component);
        self->parents[component] = joins ? other : component;
        self->excess[edge->from] += joins;
        self->excess[edge->to] += joins;
        *length += (double)(edge->cost * joins);
    }
    int32_t left = number_sets(self->parents, count, self->renamed);
    for (int32_t node = 0; node < self->graph->count; node++)
        ends[node] = self->renamed[ends[node]];
    return left;
}

/* Gives the special node its lightest edges, and returns their length. */
static double attach_special(forest *self, const int32_t *numbers, int32_t count,
                             const double *penalties) {
    double best[2] = {INFINITY, INFINITY};
    for (int32_t i = 0; i < count; i++) {
        const wf_edge *edge = &self->edges->items[numbers[i]];
        double weight = tagged((double)edge->cost + penalties[edge->from] + penalties[edge->to],
                               numbers[i], self->number_mask);
        best[1] = WF_MIN(best[1], WF_MAX(best[0], weight));
        best[0] = WF_MIN(best[0], weight);
    }
    double length = 0;
    for (int i = 0; i < self->free_ends[self->special]; i++)
        length += take_edge(self, tag_of(best[i], self->number_mask));
    return length;
}

typedef struct {
    int32_t *inner, inner_count;     /* edges that the spanning tree may take */
    int32_t *special, special_count; /* edges at the special node */
    int32_t *components;             /* of each node */
} edge_groups;

/* Returns the Held-Karp bound of the sparse graph under the penalties, and fills `excess`. */
static double minimum_one_tree(forest *self, const edge_groups *groups, const double *penalties) {
    int32_t nodes = self->graph->count;
    for (int32_t node = 0; node < nodes; node++) {
        self->excess[node] = -self->free_ends[node];
        groups->components[node] = self->chains[node];
    }
    int32_t bridge_count = groups->inner_count;
    for (int32_t i = 0; i < bridge_count; i++) {
        const wf_edge *edge = &self->edges->items[groups->inner[i]];
        double weight = (double)edge->cost + penalties[edge->from] + penalties[edge->to];
        self->bridges[i] = (bridge){self->chains[edge->from], self->chains[edge->to],
                                    tagged(weight, groups->inner[i], self->number_mask)};
    }
    double length = attach_special(self, groups->special, groups->special_count, penalties);
    for (int32_t count = self->chain_count; bridge_count > 0;) {
        count = join_components(self, count, bridge_count, groups->components, &length);
        int32_t kept = 0;
        for (int32_t i = 0; i < bridge_count; i++) {
            bridge next = self->bridges[i];
            next.from = self->renamed[next.from];
            next.to = self->renamed[next.to];
            self->bridges[kept] = next;
            kept += next.from != next.to;
        }
        bridge_count = kept;
    }
    for (int32_t node = 0; node < nodes; node++)
        length += penalties[node] * self->excess[node];
    return length;
}

static void find_chains(forest *self) {
    const wf_graph *graph = self->graph;
    for (int32_t node = 0; node < graph->count; node++) {
        self->parents[node] = node;
        self->free_ends[node] = 2;
    }
    for (int32_t node = 0; graph->fixed && node < graph->count; node++)
        for (int side = 0; side < 2; side++) {
            int32_t other = graph->fixed[node].to[side];
            self->free_ends[node] -= other != WF_NO_NODE;
            if (other > node && node != self->special && other != self->special)
                self->parents[find_root(self->parents, other)] = find_root(self->parents, node);
        }
    self->chain_count = number_sets(self->parents, graph->count, self->chains);
}

static void group_edges(const forest *self, edge_groups *groups) {
    for (int32_t i = 0; i < self->edges->count; i++) {
        const wf_edge *edge = &self->edges->items[i];
        if (!self->free_ends[edge->from] || !self->free_ends[edge->to])
            continue;
        if (edge->from == self->special || edge->to == self->special)
            groups->special[groups->special_count++] = i;
        else if (self->chains[edge->from] != self->chains[edge->to])
            groups->inner[groups->inner_count++] = i;
    }
}

/* A length typical of each node's surroundings, so that steps suit town and country alike. */
static void find_spacings(const forest *self, const wf_cost *penalties, double *spacings,
                          double *least) {
    const wf_graph *graph = self->graph;
    int32_t *degrees = self->excess;
    for (int32_t node = 0; node < graph->count; node++) {
        spacings[node] = 0;
        degrees[node] = 0;
        least[node] = INFINITY;
    }
    for (int pass = 0; pass < 2; pass++)
        for (int32_t i = 0; i < self->edges->count; i++) {
            const wf_edge *edge = &self->edges->items[i];
            if (edge->from == graph->hub || edge->to == graph->hub ||
                edge->cost >= graph->forbidden)
                continue;
            double weight = (double)(edge->cost + penalties[edge->from] + penalties[edge->to]);
            int32_t ends[2] = {edge->from, edge->to};
            for (int side = 0; side < 2; side++) {
                if (pass == 0) {
                    least[ends[side]] = WF_MIN(least[ends[side]], weight);
                    continue;
                }
                spacings[ends[side]] += sqrt(weight - least[ends[side]]);
                degrees[ends[side]]++;
            }
        }
    double mean = 0;
    for (int32_t node = 0; node < graph->count; node++) {
        double root = spacings[node] / WF_MAX(degrees[node], 1);
        spacings[node] = root * root;
        mean += spacings[node] / graph->count;
    }
    double mix = 0.3;
    for (int32_t node = 0; node < graph->count; node++)
        spacings[node] = node == graph->hub ? 2 * mean : (1 - mix) * spacings[node] + mix * mean;
}

bool wf_ascend(const wf_graph *graph, const wf_edges *edges, int32_t steps, wf_budget *budget,
               wf_arena *scratch, wf_cost *penalties) {
    const wf_block *mark = scratch->newest;
    int32_t count = graph->count;
    forest self = {.graph = graph,
                   .edges = edges,
                   .number_mask = UINT32_MAX >> __builtin_clz((uint32_t)edges->count | 1),
                   .special = graph->hub == 0,
                   .chains = WF_NEW(scratch, int32_t, count),
                   .free_ends = WF_NEW(scratch, int8_t, count),
                   .bridges = WF_NEW(scratch, bridge, edges->count),
                   .lightest = WF_NEW(scratch, double, count),
                   .parents = WF_NEW(scratch, int32_t, count),
                   .renamed = WF_NEW(scratch, int32_t, count),
                   .excess = WF_NEW(scratch, int32_t, count)};
    edge_groups groups = {.inner = WF_NEW(scratch, int32_t, edges->count),
                          .special = WF_NEW(scratch, int32_t, count),
                          .components = WF_NEW(scratch, int32_t, count)};
    double *trial = WF_NEW(scratch, double, count);
    double *spacings = WF_NEW(scratch, double, count);
    double *direction = WF_ZEROED(scratch, double, count);
    if (scratch->failed)
        return false;
    find_chains(&self);
    group_edges(&self, &groups);
    find_spacings(&self, penalties, spacings, trial);
    for (int32_t node = 0; node < count; node++)
        trial[node] = (double)penalties[node];

    double best = -INFINITY;
    double stride = 1;
    double decay = pow(0.01 / stride, 1.0 / steps);
    double momentum = 0.5;
    for (int32_t step = 0; step < steps && !wf_budget_over(budget); step++) {
        double bound = minimum_one_tree(&self, &groups, trial);
        if (bound > best) {
            best = bound;
            for (int32_t node = 0; node < count; node++)
                penalties[node] = (wf_cost)trial[node];
        }
        for (int32_t node = 0; node < count; node++) {
            direction[node] =
                momentum * direction[node] + (1 - momentum) * WF_MIN(self.excess[node], 3);
            trial[node] += stride * spacings[node] * direction[node];
        }
        stride *= decay;
    }
    wf_arena_release(scratch, mark);
    return true;
}

/* Kruskal's algorithm. In order of weight, an edge inside a component is measured against the
 * edge that last joined its ends, found in a union-find forest that keeps its history. */
bool wf_alpha_nearness(const wf_graph *graph, const wf_edges *edges, const wf_cost *penalties,
                       wf_arena *scratch, float *alphas) {
    const wf_block *mark = scratch->newest;
    wf_keyed *order = WF_NEW(scratch, wf_keyed, edges->count);
    wf_keyed *spare = WF_NEW(scratch, wf_keyed, edges->count);
    int32_t *parents = WF_NEW(scratch, int32_t, graph->count);
    int32_t *sizes = WF_NEW(scratch, int32_t, graph->count);
    int32_t *joined = WF_NEW(scratch, int32_t, graph->count); /* when it got its parent */
    float *weights = WF_NEW(scratch, float, graph->count);    /* of the edge that did that */
    if (scratch->failed)
        return false;
    for (int32_t node = 0; node < graph->count; node++) {
        sizes[node] = 1;
        joined[node] = INT32_MAX;
    }
    for (int32_t i = 0; i < edges->count; i++) {
        const wf_edge *edge = &edges->items[i];
        alphas[i] = (float)(edge->cost + penalties[edge->from] + penalties[edge->to]);
        order[i] = wf_float_key(alphas[i], i);
    }
    wf_sort(order, spare, edges->count);

    int32_t clock = 0;
    int32_t fixed_slots = graph->fixed ? 2 * graph->count : 0;
    for (int32_t i = -fixed_slots; i < edges->count; i++) {
        int32_t a, b;
        float weight = -INFINITY;
        if (i < 0) {
            a = (-i - 1) / 2;
            b = graph->fixed[a].to[i & 1];
            if (b < a)
                continue;
        } else {
            const wf_edge *edge = &edges->items[wf_index_of(order[i])];
            a = edge->from, b = edge->to;
            weight = alphas[wf_index_of(order[i])];
        }
        float heaviest = weight;
        while (a != b && (joined[a] != INT32_MAX || joined[b] != INT32_MAX)) {
            int32_t earlier = joined[a] < joined[b] ? a : b;
            b = a ^ b ^ earlier;
            heaviest = weights[earlier];
            a = parents[earlier];
        }
        if (a != b) {
            int32_t small = sizes[a] < sizes[b] ? a : b;
            parents[small] = a ^ b ^ small;
            sizes[parents[small]] += sizes[small];
            joined[small] = clock++;
            heaviest = weights[small] = weight;
        }
        if (i >= 0)
            alphas[wf_index_of(order[i])] = weight - heaviest;
    }
    wf_arena_release(scratch, mark);
    return true;
}
