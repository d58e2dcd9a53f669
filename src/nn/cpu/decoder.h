/* The attention decoder's step, from tables and over the feasible nodes alone. Each operation goes
 * through all rollouts with one slab, which then stays in the first-level cache. */
#ifndef WF_NN_CPU_DECODER_H
#define WF_NN_CPU_DECODER_H

#include "nn/cpu/attention.h"
#include "nn/cpu/moves.h"

/* Chains of additions side by side, to hide their latency. */
enum { SLAB_VECTORS = WF_SLAB / LANES, CHAINS = SLAB_VECTORS < 8 ? 2 : 1 };

INLINE wf_real *slab_row(const wf_real *slabs, int32_t slab, int32_t rows, int32_t row) {
    return (wf_real *)slabs + ((ptrdiff_t)slab * rows + row) * WF_SLAB;
}

/* Keeps an address in a register of its own: loads with an index take longer to decode. */
INLINE const wf_real *held(const wf_real *address) {
    __asm__("" : "+r"(address));
    return address;
}

/* Moves numbers between a matrix and its slabs. */
INLINE void exchange_slabs(wf_real *slabs, wf_matrix values, int32_t heads, bool packing) {
    int32_t head_width = values.columns / heads;
    int32_t group_slabs = wf_padded(head_width) / WF_SLAB_CHANNELS;
    for (int32_t slab = 0; slab < wf_slabs(values.columns, heads); slab++) {
        int32_t head = slab / group_slabs * WF_SLAB_HEADS;
        int32_t channel = slab % group_slabs * WF_SLAB_CHANNELS;
        int32_t real_heads = WF_MIN(WF_SLAB_HEADS, heads - head);
        int32_t real_channels = WF_MIN(WF_SLAB_CHANNELS, head_width - channel);
        for (int32_t row = 0; row < values.rows; row++) {
            wf_real *restrict packed = slab_row(slabs, slab, values.rows, row);
            wf_real *restrict plain = wf_row(values, row) + head * head_width + channel;
            bool full = real_heads * real_channels == WF_SLAB;
            if (packing && !full)
                memset(packed, 0, WF_SLAB * sizeof *packed);
#define EXCHANGE(channel_count, head_count)                                                        \
    for (int c = 0; c < (channel_count); c++)                                                      \
        for (int h = 0; h < (head_count); h++)                                                     \
    packing ? (packed[c * WF_SLAB_HEADS + h] = plain[h * head_width + c])                          \
            : (plain[h * head_width + c] += packed[c * WF_SLAB_HEADS + h])
            if (full)
                EXCHANGE(WF_SLAB_CHANNELS, WF_SLAB_HEADS);
            else
                EXCHANGE(real_channels, real_heads);
#undef EXCHANGE
        }
    }
}

static void pack(wf_real *slabs, wf_matrix values, int32_t heads) {
    exchange_slabs(slabs, values, heads, true);
}

static void add_unpacked(wf_matrix values, const wf_real *slabs, int32_t heads) {
    exchange_slabs((wf_real *)slabs, values, heads, false);
}

/* One rollout's rows in one slab of the tables, or of their gradients. */
typedef struct {
    int32_t nodes, slab, group, count;
    int32_t first_node, current, context; /* numbered through the batch */
    const int32_t *open;
} standpoint;

/* Runs the statement that follows for each slab, and each rollout that has choices. */
#define FOR_EACH_STANDPOINT(at, index, tables, rollouts, width)                                    \
    for (standpoint at = {.nodes = (rollouts)->instances->nodes}; at.slab < (width) / WF_SLAB;     \
         at.slab++)                                                                                \
        for (int32_t index = 0; index < (rollouts)->count; index++)                                \
            if (stand(&at, tables, rollouts, index, width))

INLINE bool stand(standpoint *at, const wf_tables *tables, const wf_rollouts *rollouts,
                  int32_t index, int32_t width) {
    const wf_walker *walker = &rollouts->walkers[index];
    const wf_attention *context = &tables->context.attention;
    if (index == 0)
        at->group = at->slab * wf_head_groups(context->heads) / (width / WF_SLAB);
    int32_t instance = instance_of(rollouts, index);
    at->first_node = instance * at->nodes;
    at->current = at->first_node + walker->current;
    at->context =
        walker->context + (instance ? instance * (context->queries.rows / context->instances) : 0);
    at->open = rollouts->open + padded_row(rollouts, index);
    at->count = walker->choices;
    return at->count > 0;
}

/* Where both tables' products underflow: the roots of the weights, from the scores themselves. */
static __attribute__((noinline)) void exact_roots(wf_real *roots, const wf_tables *tables,
                                                  standpoint at) {
    const wf_attention *attention = &tables->current.attention;
    int32_t width = attention->keys.columns / attention->heads;
    for (int i = 0; i < WF_SLAB_HEADS; i++) {
        int32_t head = WF_MIN(at.group * WF_SLAB_HEADS + i, attention->heads - 1);
        const wf_real *current = wf_row(attention->queries, at.current) + head * width;
        const wf_real *context =
            wf_row(tables->context.attention.queries, at.context) + head * width;
        head_view view = view_head(attention, at.first_node / at.nodes, head);
        wf_real greatest = -INFINITY;
        for (int32_t slot = 0; slot < at.count; slot++) {
            int32_t node = at.open[slot];
            wf_real score = 0;
            for (int32_t channel = 0; channel < width; channel++)
                score += (current[channel] + context[channel]) * wf_row(view.keys, node)[channel];
            score *= view.scale;
            if (view.distances.values)
                score -= view.slope * wf_row(attention->distances, at.current)[node];
            roots[node * WF_SLAB_HEADS + i] = score;
            greatest = WF_MAX(greatest, score);
        }
        for (int32_t slot = 0; slot < at.count; slot++) {
            wf_real *root = &roots[at.open[slot] * WF_SLAB_HEADS + i];
            *root = (wf_real)exp((*root - greatest) / 2);
        }
    }
}

INLINE bool underflows(lanes totals) {
    return lanes_equal(greater(totals, everywhere(LEAST_TOTAL)), LEAST_TOTAL) != 0;
}

INLINE lanes add_value(lanes sums[SLAB_VECTORS], const wf_real *values, const wf_real *one,
                       const wf_real *other, ptrdiff_t node) {
    lanes weights =
        load_spread(one + node * WF_SLAB_HEADS) * load_spread(other + node * WF_SLAB_HEADS);
    const wf_real *value = held(values + node * WF_SLAB);
    UNROLLED
    for (int v = 0; v < SLAB_VECTORS; v++)
        sums[v] += weights * load(value + v * LANES);
    return weights;
}

/* Sums the values with the products of two rows as weights, and returns the weights' totals. */
INLINE lanes sum_values(lanes out[SLAB_VECTORS], const wf_real *values, const wf_real *one,
                        const wf_real *other, standpoint at) {
    lanes sums[CHAINS][SLAB_VECTORS] = {{{0}}}, totals[CHAINS] = {{0}};
    const int32_t *node = at.open, *end = at.open + at.count;
    for (; node + CHAINS <= end; node += CHAINS) {
        UNROLLED
        for (int chain = 0; chain < CHAINS; chain++)
            totals[chain] += add_value(sums[chain], values, one, other, node[chain]);
    }
    if (node < end)
        totals[0] += add_value(sums[0], values, one, other, *node);
    UNROLLED
    for (int v = 0; v < SLAB_VECTORS; v++)
        out[v] = CHAINS > 1 ? sums[0][v] + sums[CHAINS - 1][v] : sums[0][v];
    return CHAINS > 1 ? totals[0] + totals[CHAINS - 1] : totals[0];
}

INLINE wf_real *shortcut(const wf_query_part *part, int32_t slab, int32_t query) {
    return slab_row(part->shortcuts, slab, part->attention.queries.rows, query);
}

static void glimpse(wf_matrix out, const wf_tables *tables, const wf_rollouts *rollouts) {
    FLUSH_UNDERFLOW;
    wf_real roots[WF_MOST_NODES * WF_SLAB_HEADS];
    int32_t all_nodes = tables->current.attention.keys.rows;
    FOR_EACH_STANDPOINT(at, index, tables, rollouts, out.columns) {
        const wf_real *values = slab_row(tables->values, at.slab, all_nodes, at.first_node);
        lanes sums[SLAB_VECTORS];
        lanes totals =
            sum_values(sums, values, table_row(&tables->current, at.nodes, at.group, at.current),
                       table_row(&tables->context, at.nodes, at.group, at.context), at);
        if (underflows(totals)) {
            exact_roots(roots, tables, at);
            totals = sum_values(sums, values, roots, roots, at);
        }
        lanes shares = 1 / totals;
        UNROLLED
        for (int v = 0; v < SLAB_VECTORS; v++) {
            lanes mean = sums[v] * shares;
            if (tables->current.shortcuts)
                mean += load(shortcut(&tables->current, at.slab, at.current) + v * LANES);
            if (tables->context.shortcuts)
                mean += load(shortcut(&tables->context, at.slab, at.context) + v * LANES);
            store(wf_row(out, index) + at.slab * WF_SLAB + v * LANES, mean);
        }
    }
}

INLINE void load_slab(lanes out[SLAB_VECTORS], const wf_real *from) {
    UNROLLED
    for (int v = 0; v < SLAB_VECTORS; v++)
        out[v] = load(from + v * LANES);
}

INLINE void add_slab(wf_real *to, lanes factor, const lanes slab[SLAB_VECTORS]) {
    UNROLLED
    for (int v = 0; v < SLAB_VECTORS; v++)
        add_to(to + v * LANES, factor * slab[v]);
}

/* Lane by lane, so that the caller chooses how to add them up. */
INLINE lanes slab_products(const lanes slab[SLAB_VECTORS], const wf_real *other) {
    lanes sums = slab[0] * load(other);
    UNROLLED
    for (int v = 1; v < SLAB_VECTORS; v++)
        sums += slab[v] * load(other + v * LANES);
    return sums;
}

INLINE quad weigh_choices(quad *weights, const wf_real *one, const wf_real *other, standpoint at) {
    quad totals = {0};
    for (int32_t slot = 0; slot < at.count; slot++) {
        weights[slot] = ((const quad *)one)[at.open[slot]] * ((const quad *)other)[at.open[slot]];
        totals += weights[slot];
    }
    return totals;
}

static void glimpse_backward(const wf_tables *gradient, const wf_tables *tables,
                             const wf_rollouts *rollouts, wf_matrix d_out) {
    FLUSH_UNDERFLOW;
    wf_real roots[WF_MOST_NODES * WF_SLAB_HEADS];
    quad weights[WF_MOST_NODES], d_weights[WF_MOST_NODES];
    int32_t all_nodes = tables->current.attention.keys.rows;
    FOR_EACH_STANDPOINT(at, index, tables, rollouts, d_out.columns) {
        quad totals =
            weigh_choices(weights, table_row(&tables->current, at.nodes, at.group, at.current),
                          table_row(&tables->context, at.nodes, at.group, at.context), at);
        if (underflows(spread(totals))) {
            exact_roots(roots, tables, at);
            totals = weigh_choices(weights, roots, roots, at);
        }
        lanes d_mean[SLAB_VECTORS];
        load_slab(d_mean, wf_row(d_out, index) + at.slab * WF_SLAB);
        const wf_real *values = slab_row(tables->values, at.slab, all_nodes, at.first_node);
        wf_real *d_values = slab_row(gradient->values, at.slab, all_nodes, at.first_node);
        quad shares = 1 / totals, expected = {0};
        for (int32_t slot = 0; slot < at.count; slot++) {
            ptrdiff_t place = (ptrdiff_t)at.open[slot] * WF_SLAB;
            weights[slot] *= shares;
            d_weights[slot] = fold(slab_products(d_mean, values + place));
            expected += weights[slot] * d_weights[slot];
            add_slab(d_values + place, spread(weights[slot]), d_mean);
        }
        quad *d_current = (quad *)table_row(&gradient->current, at.nodes, at.group, at.current);
        quad *d_context = (quad *)table_row(&gradient->context, at.nodes, at.group, at.context);
        for (int32_t slot = 0; slot < at.count; slot++) {
            int32_t node = at.open[slot];
            quad d_scores = weights[slot] * (d_weights[slot] - expected);
            d_current[node] += d_scores;
            d_context[node] += d_scores;
        }
        if (tables->current.shortcuts)
            add_slab(shortcut(&gradient->current, at.slab, at.current), everywhere(1), d_mean);
        if (tables->context.shortcuts)
            add_slab(shortcut(&gradient->context, at.slab, at.context), everywhere(1), d_mean);
    }
}

INLINE wf_real *bias_row(const wf_tables *tables, standpoint at) {
    bool each_node = tables->biases.rows == tables->current.attention.keys.rows;
    return wf_row(tables->biases, each_node ? at.current : at.first_node / at.nodes);
}

/* Four nodes at a time. Slots beyond the last hold nodes too, whose scores nothing reads. */
static void point(const wf_rollouts *rollouts, const wf_tables *tables, wf_matrix glimpses) {
    int32_t all_nodes = tables->current.attention.keys.rows;
    FOR_EACH_STANDPOINT(at, index, tables, rollouts, glimpses.columns) {
        const wf_real *pointers = slab_row(tables->pointers, at.slab, all_nodes, at.first_node);
        const wf_real *biases = bias_row(tables, at);
        quad *scores = (quad *)(rollouts->scores + padded_row(rollouts, index));
        lanes query[SLAB_VECTORS];
        load_slab(query, wf_row(glimpses, index) + at.slab * WF_SLAB);
        for (const int32_t *nodes = at.open; nodes < at.open + at.count; nodes += 4, scores++) {
            lanes products[4];
            UNROLLED
            for (int i = 0; i < 4; i++)
                products[i] = slab_products(query, held(pointers + (ptrdiff_t)nodes[i] * WF_SLAB));
            *scores = sums_of(products) + (at.slab ? *scores
                                                   : (quad){biases[nodes[0]], biases[nodes[1]],
                                                            biases[nodes[2]], biases[nodes[3]]});
        }
    }
}

/* Most nodes are too unlikely to have a gradient, and are passed over. */
static void point_backward(wf_matrix d_glimpses, const wf_tables *gradient, const wf_tables *tables,
                           const wf_rollouts *rollouts, wf_matrix glimpses) {
    int32_t all_nodes = tables->current.attention.keys.rows;
    memset(d_glimpses.values, 0, wf_cells(d_glimpses) * sizeof(wf_real));
    FOR_EACH_STANDPOINT(at, index, tables, rollouts, glimpses.columns) {
        const wf_real *d_scores = rollouts->scores + padded_row(rollouts, index);
        wf_real *d_biases = bias_row(gradient, at);
        lanes query[SLAB_VECTORS], d_query[SLAB_VECTORS] = {{0}};
        load_slab(query, wf_row(glimpses, index) + at.slab * WF_SLAB);
        int32_t slots[WF_MOST_NODES], count = 0;
        for (int32_t slot = 0; slot < at.count; slot++) {
            slots[count] = slot;
            count += d_scores[slot] != 0;
        }
        for (int32_t i = 0; i < count; i++) {
            int32_t node = at.open[slots[i]], row = at.first_node + node;
            wf_real d_score = d_scores[slots[i]];
            UNROLLED
            for (int v = 0; v < SLAB_VECTORS; v++)
                d_query[v] +=
                    d_score * load(slab_row(tables->pointers, at.slab, all_nodes, row) + v * LANES);
            add_slab(slab_row(gradient->pointers, at.slab, all_nodes, row), everywhere(d_score),
                     query);
            if (at.slab == 0)
                d_biases[node] += d_score;
        }
        add_slab(wf_row(d_glimpses, index) + at.slab * WF_SLAB, everywhere(1), d_query);
    }
}

#endif
