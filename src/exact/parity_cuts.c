/* A cut is a choice of handle nodes and teeth, and which edges it makes odd is linear in that
 * choice modulo 2. An odd edge with a share x adds x to the left side, or 1 - x if it is made a
 * tooth. So a violated cut is a light, odd sum of the rows of a bit matrix with a column for each
 * fractional edge and each slack. Gaussian elimination clears the heaviest columns first (Koster,
 * Zymolka and Kutschka 2009), and each row that comes out light is tried. */
#include "exact/parity_cuts.h"

#include "base/union_find.h"

#define HEAVIEST 0.85 /* left side of a cut that is worth having */
/* Shakes the order of near ties, so that a later round finds other cuts. */
#define NOISE 0.1

enum { MOST_TEETH = 30 }; /* that are sets */

typedef struct {
    const wf_support *support;
    const wf_tight_sets *sets;
    int32_t *fractional, fractional_count; /* edges of the support, which are the first columns */
    /* A row begins as one source, a node or a set, and has a column of its own that records it. */
    int32_t *sources, node_sources, row_count;
    int32_t parity_column, words;
    uint64_t *bits;
    uint64_t *weighty; /* the columns with a weight */
    double *weights;
    int32_t *nodes, *parents, *runs; /* scratch, for each node */
    uint8_t *sides;
} matrix;

static uint64_t *row_at(const matrix *self, int32_t row) {
    return self->bits + (size_t)row * (size_t)self->words;
}

static bool is_whole(const wf_support *support, int32_t edge) {
    return support->shares[edge] > 1 - WF_WHOLE;
}

static int32_t degree_of(const wf_support *support, int32_t node) {
    return support->graph.starts[node + 1] - support->graph.starts[node];
}

/* An odd edge with over half a share is taken to be a tooth, which changes the parity. */
static bool fill_node_row(const matrix *self, const int32_t *column_of, int32_t node,
                          uint64_t *row) {
    const wf_survivors *graph = &self->support->graph;
    bool odd = false;
    for (int32_t k = graph->starts[node]; k < graph->starts[node + 1]; k++) {
        int32_t edge = graph->incident[k];
        odd ^= self->support->shares[edge] > 0.5;
        if (column_of[edge] >= 0)
            wf_flip_bit(row, column_of[edge]);
    }
    return odd;
}

static bool fill_set_row(const matrix *self, const int32_t *column_of, int32_t set, uint64_t *row) {
    const wf_survivors *graph = &self->support->graph;
    const uint64_t *members = wf_members_of(self->sets, set);
    int32_t size = wf_list_members(self->sets, set, self->nodes);
    bool odd = size % 2 == 0;
    for (int32_t i = 0; i < size; i++)
        for (int32_t k = graph->starts[self->nodes[i]]; k < graph->starts[self->nodes[i] + 1];
             k++) {
            int32_t edge = graph->incident[k];
            if (graph->edges[edge].from != self->nodes[i] ||
                !wf_has_bit(members, graph->edges[edge].to))
                continue;
            odd ^= self->support->shares[edge] > 0.5;
            if (column_of[edge] >= 0)
                wf_flip_bit(row, column_of[edge]);
        }
    return odd;
}

/* Small sets come first, so that they are the pivots and the cuts stay simple. */
static bool list_sources(matrix *self, wf_arena *scratch) {
    int32_t node_count = self->support->graph.node_count;
    int32_t set_count = self->sets ? self->sets->count : 0;
    self->sources = WF_NEW(scratch, int32_t, node_count + set_count);
    wf_keyed *order = WF_NEW(scratch, wf_keyed, 2 * set_count);
    if (scratch->failed)
        return false;
    for (int32_t node = 0; node < node_count; node++)
        if (degree_of(self->support, node) > 2)
            self->sources[self->row_count++] = node;
    self->node_sources = self->row_count;
    for (int32_t set = 0; set < set_count; set++)
        order[set] = wf_key((uint32_t)self->sets->sizes[set], set);
    wf_sort(order, order + set_count, set_count);
    for (int32_t i = 0; i < set_count; i++)
        self->sources[self->row_count++] = wf_index_of(order[i]);
    return true;
}

static bool build(matrix *self, wf_arena *scratch) {
    const wf_support *support = self->support;
    int32_t *column_of = WF_NEW(scratch, int32_t, support->graph.count);
    self->fractional = WF_NEW(scratch, int32_t, support->graph.count);
    if (!list_sources(self, scratch))
        return false;
    for (int32_t edge = 0; edge < support->graph.count; edge++) {
        column_of[edge] = is_whole(support, edge) ? -1 : self->fractional_count;
        self->fractional[self->fractional_count] = edge;
        self->fractional_count += !is_whole(support, edge);
    }
    self->parity_column = self->fractional_count + self->row_count;
    self->words = self->parity_column / 64 + 1;
    self->bits = WF_ZEROED(scratch, uint64_t, (size_t)self->row_count * (size_t)self->words);
    self->weighty = WF_ZEROED(scratch, uint64_t, self->words);
    self->weights = WF_ZEROED(scratch, double, self->parity_column);
    if (scratch->failed)
        return false;
    for (int32_t column = 0; column < self->fractional_count; column++)
        self->weights[column] = 0.5 - fabs(support->shares[self->fractional[column]] - 0.5);
    for (int32_t row = 0; row < self->row_count; row++) {
        int32_t source = self->sources[row];
        bool is_node = row < self->node_sources;
        if ((is_node ? fill_node_row : fill_set_row)(self, column_of, source, row_at(self, row)))
            wf_flip_bit(row_at(self, row), self->parity_column);
        wf_flip_bit(row_at(self, row), self->fractional_count + row);
        self->weights[self->fractional_count + row] = is_node ? 0 : self->sets->slacks[source];
    }
    for (int32_t column = 0; column < self->parity_column; column++)
        if (self->weights[column] > WF_WHOLE)
            wf_flip_bit(self->weighty, column);
    return true;
}

static bool eliminate(matrix *self, wf_random *random, wf_budget *budget, wf_arena *scratch) {
    wf_keyed *order = WF_NEW(scratch, wf_keyed, 2 * self->parity_column);
    bool *is_pivot = WF_ZEROED(scratch, bool, self->row_count);
    if (scratch->failed)
        return false;
    int32_t count = 0;
    for (int32_t column = 0; column < self->parity_column; column++)
        if (wf_has_bit(self->weighty, column))
            order[count++] = wf_float_key(
                (float)(-self->weights[column] * (1 + NOISE * wf_random_unit(random))), column);
    wf_sort(order, order + count, count);
    for (int32_t i = 0; i < count && (i % 64 != 63 || !wf_budget_over(budget)); i++) {
        int32_t column = wf_index_of(order[i]);
        int32_t pivot = 0;
        while (pivot < self->row_count &&
               (is_pivot[pivot] || !wf_has_bit(row_at(self, pivot), column)))
            pivot++;
        if (pivot == self->row_count)
            continue;
        is_pivot[pivot] = true;
        const uint64_t *from = row_at(self, pivot);
        for (int32_t row = 0; row < self->row_count; row++) {
            uint64_t *to = row_at(self, row);
            if (row != pivot && wf_has_bit(to, column))
                for (int32_t word = 0, words = self->words; word < words; word++)
                    to[word] ^= from[word];
        }
    }
    return true;
}

/* The left side of the row's cut. Where its parity is even, `*turned` is the odd edge that costs
 * least to treat the other way; else it is -1. */
static double weigh(const matrix *self, const uint64_t *row, int32_t *turned) {
    bool odd = wf_has_bit(row, self->parity_column);
    double weight = 0;
    double turning = odd ? 0 : 1;
    *turned = -1;
    for (int32_t word = 0; word < self->words && weight < HEAVIEST; word++)
        for (uint64_t bits = row[word] & self->weighty[word]; bits; bits &= bits - 1) {
            int32_t column = 64 * word + __builtin_ctzll(bits);
            weight += self->weights[column];
            if (!odd && column < self->fractional_count &&
                1 - 2 * self->weights[column] < turning) {
                turning = 1 - 2 * self->weights[column];
                *turned = self->fractional[column];
            }
        }
    return weight + turning;
}

/* The inner nodes of a path of whole edges go with the end from which they are reached. */
static int32_t list_handle(const matrix *self, const uint64_t *row) {
    enum { UNKNOWN, OUTSIDE, INSIDE };
    const wf_survivors *graph = &self->support->graph;
    memset(self->sides, UNKNOWN, (size_t)graph->node_count);
    for (int32_t i = 0; i < self->node_sources; i++)
        self->sides[self->sources[i]] =
            wf_has_bit(row, self->fractional_count + i) ? INSIDE : OUTSIDE;
    int32_t count = 0;
    for (int32_t i = 0; i < self->node_sources; i++)
        if (self->sides[self->sources[i]] == INSIDE)
            self->nodes[count++] = self->sources[i];
    for (int32_t next = 0; next < count; next++)
        for (int32_t node = self->nodes[next], k = graph->starts[node]; k < graph->starts[node + 1];
             k++) {
            int32_t other = wf_far_end(&graph->edges[graph->incident[k]], node);
            if (self->sides[other] == UNKNOWN) {
                self->sides[other] = INSIDE;
                self->nodes[count++] = other;
            }
        }
    return count;
}

/* A path of whole odd edges is one tooth: as tight as its edges, and it gives a stronger cut. */
static void write_edge_teeth(const matrix *self, int32_t turned, wf_cuts *cuts) {
    const wf_support *support = self->support;
    const wf_survivors *graph = &support->graph;
    wf_separate_all(self->parents, graph->node_count);
    for (int32_t i = 0; i < graph->count; i++) {
        if ((support->shares[i] > 0.5) == (i == turned) ||
            !wf_is_odd_edge(cuts, support->numbers[i]))
            continue;
        if (is_whole(support, i))
            wf_unite(self->parents, graph->edges[i].from, graph->edges[i].to);
        else
            wf_write_tooth(cuts, (int32_t[]){graph->edges[i].from, graph->edges[i].to}, 2);
    }
    /* A root is its set's lowest node, and `runs` chains the others to it. */
    for (int32_t node = 0; node < graph->node_count; node++) {
        int32_t root = wf_find_root(self->parents, node);
        self->runs[node] = root == node ? WF_NO_NODE : self->runs[root];
        self->runs[root] = root == node ? WF_NO_NODE : node;
    }
    for (int32_t root = 0; root < graph->node_count; root++) {
        if (self->parents[root] != root || self->runs[root] == WF_NO_NODE)
            continue;
        int32_t count = 0;
        for (int32_t node = root; node != WF_NO_NODE; node = self->runs[node])
            self->nodes[count++] = node;
        wf_write_tooth(cuts, self->nodes, count);
    }
}

static void write_cut(const matrix *self, const uint64_t *row, int32_t turned, wf_cuts *cuts) {
    wf_write_handle(cuts, self->nodes, list_handle(self, row));
    for (int32_t i = self->node_sources; i < self->row_count; i++)
        if (wf_has_bit(row, self->fractional_count + i))
            wf_write_tooth(cuts, self->nodes,
                           wf_list_members(self->sets, self->sources[i], self->nodes));
    write_edge_teeth(self, turned, cuts);
    wf_finish_parity_cut(cuts);
}

/* The most violated come first, and among equals those of few teeth. */
static bool write_best(const matrix *self, wf_budget *budget, wf_arena *scratch, wf_cuts *cuts) {
    wf_keyed *order = WF_NEW(scratch, wf_keyed, 2 * self->row_count);
    if (!order)
        return false;
    int32_t count = 0;
    int32_t turned = 0;
    for (int32_t row = 0; row < self->row_count && (row % 64 != 63 || !wf_budget_over(budget));
         row++) {
        double weight = weigh(self, row_at(self, row), &turned);
        int32_t teeth = 0;
        for (int32_t i = self->node_sources; weight < HEAVIEST && i < self->row_count; i++)
            teeth += wf_has_bit(row_at(self, row), self->fractional_count + i);
        if (weight < HEAVIEST && (teeth > 0 || !self->sets) && teeth <= MOST_TEETH)
            order[count++] = wf_float_key((float)((weight - 1) / (4 + teeth)), row);
    }
    wf_sort(order, order + count, count);
    int32_t most = 10 + self->support->graph.node_count / 10;
    size_t before = cuts->term_count;
    for (int32_t i = 0; i < WF_MIN(count, most) && !wf_batch_is_full(cuts, before, budget); i++) {
        const uint64_t *row = row_at(self, wf_index_of(order[i]));
        weigh(self, row, &turned);
        write_cut(self, row, turned, cuts);
    }
    return true;
}

bool wf_find_parity_cuts(const wf_support *support, const wf_tight_sets *sets, wf_random *random,
                         wf_budget *budget, wf_arena *scratch, wf_cuts *cuts) {
    const wf_block *mark = scratch->newest;
    int32_t node_count = support->graph.node_count;
    matrix self = {.support = support,
                   .sets = sets,
                   .nodes = WF_NEW(scratch, int32_t, node_count),
                   .parents = WF_NEW(scratch, int32_t, node_count),
                   .runs = WF_NEW(scratch, int32_t, node_count),
                   .sides = WF_NEW(scratch, uint8_t, node_count)};
    bool done = build(&self, scratch) && eliminate(&self, random, budget, scratch) &&
                write_best(&self, budget, scratch, cuts);
    wf_arena_release(scratch, mark);
    return done;
}
