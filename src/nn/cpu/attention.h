/* Attention, a block of queries at a time, and the decoder's tables of its weights. */
#ifndef WF_NN_CPU_ATTENTION_H
#define WF_NN_CPU_ATTENTION_H

#include "nn/cpu/functions.h"
#include "nn/cpu/multiply.h"
#include "nn/routing.h"

/* One head's share of one instance's rows. */
INLINE wf_matrix head_of(const wf_attention *attention, wf_matrix matrix, int32_t instance,
                         int32_t head) {
    return wf_stripe(wf_band(matrix, instance, attention->instances), head, attention->heads);
}

/* Scores in this file are in bits, which saves a product for each exponential. */
typedef struct {
    wf_matrix queries, keys, distances;
    wf_matrix keys_across; /* transposed and padded */
    wf_real scale, slope;
} head_view;

static head_view view_head(const wf_attention *attention, int32_t instance, int32_t head) {
    head_view view = {.queries = head_of(attention, attention->queries, instance, head),
                      .keys = head_of(attention, attention->keys, instance, head)};
    view.scale = (wf_real)(1 / sqrt(view.keys.columns));
    if (attention->distances.values) {
        view.distances = wf_band(attention->distances, instance, attention->instances);
        view.slope = (wf_real)exp(attention->log_slopes[head]);
    }
    return view;
}

/* Takes its room from `*scratch`. */
static wf_matrix turn_across(wf_matrix matrix, wf_real **scratch) {
    wf_matrix across = wf_matrix_of(*scratch, matrix.columns, wf_padded(matrix.rows));
    *scratch += wf_cells(across);
    copy_padded(across, wf_transposed(matrix));
    return across;
}

/* The products q·k of the block of queries from `first`, in a padded row each. */
static wf_matrix match_block(const head_view *view, int32_t first, wf_real *room) {
    wf_matrix block = wf_matrix_of(room, WF_MIN(WF_QUERY_BLOCK, view->queries.rows - first),
                                   view->keys_across.columns);
    multiply(block, view->scale * LOG2_E, wf_rows(view->queries, first, block.rows),
             view->keys_across, (wf_finish){0});
    return block;
}

INLINE lanes score_at(const head_view *view, const wf_real *matches, int32_t query, int32_t key) {
    lanes scores = load(matches + key);
    if (view->distances.values)
        scores -= view->slope * LOG2_E * load(wf_row(view->distances, query) + key);
    return key + LANES > view->keys.rows ? leading(scores, view->keys.rows - key, -INFINITY)
                                         : scores;
}

/* Turns products into 2^(score − the row's greatest), in two sweeps so that rows overlap. */
static void weigh_block(head_view view, int32_t first, wf_matrix block, wf_real *greatest,
                        wf_real *totals) {
    for (int32_t row = 0; row < block.rows; row++) {
        lanes most = everywhere(-INFINITY);
        for (int32_t key = 0; key < block.columns; key += LANES) {
            lanes scores = score_at(&view, wf_row(block, row), first + row, key);
            store(wf_row(block, row) + key, scores);
            most = greater(most, scores);
        }
        greatest[row] = greatest_of(most);
    }
    for (int32_t row = 0; row < block.rows; row++) {
        lanes sums = {0}, most = everywhere(greatest[row]);
        for (int32_t key = 0; key < block.columns; key += LANES) {
            lanes below = load(wf_row(block, row) + key) - most, weights = power_of_two(below);
            store(wf_row(block, row) + key, weights);
            sums += weights;
        }
        totals[row] = sum_of(sums);
    }
}

static void attend_head(wf_matrix out, wf_real *log_totals, head_view view, wf_matrix values,
                        wf_real *scratch) {
    view.keys_across = turn_across(view.keys, &scratch);
    for (int32_t first = 0; first < out.rows; first += WF_QUERY_BLOCK) {
        wf_real greatest[WF_QUERY_BLOCK] = {0}, totals[WF_QUERY_BLOCK] = {0};
        wf_matrix block = match_block(&view, first, scratch);
        weigh_block(view, first, block, greatest, totals);
        multiply(wf_rows(out, first, block.rows), 1, wf_columns(block, 0, values.rows), values,
                 (wf_finish){0});
        for (int32_t row = 0; row < block.rows; row++) {
            wf_real share = 1 / totals[row], *mean = wf_row(out, first + row);
            for (int32_t channel = 0; channel < out.columns; channel++)
                mean[channel] *= share;
        }
        for (int32_t row = 0; row < block.rows; row += LANES) {
            lanes total = load(totals + row);
            store(greatest + row, load(greatest + row) + logarithm(total) * LOG2_E);
        }
        memcpy(log_totals + first, greatest, sizeof *greatest * (size_t)block.rows);
    }
}

static void attend(wf_matrix out, wf_real *log_totals, const wf_attention *attention,
                   wf_real *scratch) {
    FLUSH_UNDERFLOW;
    for (int32_t instance = 0; instance < attention->instances; instance++)
        for (int32_t head = 0; head < attention->heads; head++) {
            attend_head(head_of(attention, out, instance, head), log_totals,
                        view_head(attention, instance, head),
                        head_of(attention, attention->values, instance, head), scratch);
            log_totals += out.rows / attention->instances;
        }
}

/* Turns products into weights, and the weights' gradients into those of the scores. Returns the
 * gradient of the log slope. */
static wf_real weigh_block_backward(head_view view, int32_t first, wf_matrix block,
                                    wf_matrix d_block, const wf_real *log_totals) {
    wf_real means[WF_QUERY_BLOCK];
    for (int32_t row = 0; row < block.rows; row++) {
        lanes sums = {0}, log_total = everywhere(log_totals[first + row]);
        for (int32_t key = 0; key < block.columns; key += LANES) {
            lanes below = score_at(&view, wf_row(block, row), first + row, key) - log_total;
            lanes weights = power_of_two(below);
            store(wf_row(block, row) + key, weights);
            sums += weights * load(wf_row(d_block, row) + key);
        }
        means[row] = sum_of(sums);
    }
    lanes d_slope = {0};
    for (int32_t row = 0; row < block.rows; row++) {
        lanes sums = {0};
        for (int32_t key = 0; key < block.columns; key += LANES) {
            wf_real *at = wf_row(d_block, row) + key;
            lanes d_scores = load(wf_row(block, row) + key) * (load(at) - means[row]);
            store(at, d_scores);
            if (view.distances.values)
                sums += d_scores * load(wf_row(view.distances, first + row) + key);
        }
        d_slope -= sums;
    }
    return view.slope * sum_of(d_slope);
}

static void attend_head_backward(const wf_attention *gradient, const wf_attention *attention,
                                 int32_t instance, int32_t head, const wf_real *log_totals,
                                 wf_matrix d_out, wf_real *scratch) {
    head_view view = view_head(attention, instance, head);
    view.keys_across = turn_across(view.keys, &scratch);
    wf_matrix values_across =
        turn_across(head_of(attention, attention->values, instance, head), &scratch);
    wf_matrix d_queries = head_of(attention, gradient->queries, instance, head);
    wf_matrix d_keys = head_of(attention, gradient->keys, instance, head);
    wf_matrix d_values = head_of(attention, gradient->values, instance, head);
    for (int32_t first = 0; first < d_out.rows; first += WF_QUERY_BLOCK) {
        wf_matrix block = match_block(&view, first, scratch), d_block = block;
        wf_matrix d_means = wf_rows(d_out, first, block.rows);
        d_block.values += wf_cells(block);
        multiply(d_block, 1, d_means, values_across, (wf_finish){0});
        wf_real d_slope = weigh_block_backward(view, first, block, d_block, log_totals);
        if (view.distances.values)
            gradient->log_slopes[head] += d_slope;
        block.columns = d_block.columns = view.keys.rows;
        multiply(d_values, 1, wf_transposed(block), d_means,
                 (wf_finish){.addend = first ? d_values.values : NULL});
        multiply(d_keys, view.scale, wf_transposed(d_block),
                 wf_rows(view.queries, first, block.rows),
                 (wf_finish){.addend = first ? d_keys.values : NULL});
        multiply(wf_rows(d_queries, first, block.rows), view.scale, d_block, view.keys,
                 (wf_finish){0});
    }
}

static void attend_backward(const wf_attention *gradient, const wf_attention *attention,
                            const wf_real *log_totals, wf_matrix d_out, wf_real *scratch) {
    FLUSH_UNDERFLOW;
    for (int32_t instance = 0; instance < attention->instances; instance++)
        for (int32_t head = 0; head < attention->heads; head++) {
            attend_head_backward(gradient, attention, instance, head, log_totals,
                                 head_of(attention, d_out, instance, head), scratch);
            log_totals += d_out.rows / attention->instances;
        }
}

/* Where a query's row of a table begins. Queries are numbered through the batch. */
INLINE wf_real *table_row(const wf_query_part *part, int32_t nodes, int32_t group, int32_t query) {
    ptrdiff_t row = (ptrdiff_t)group * part->attention.queries.rows + query;
    return part->table + row * wf_padded(nodes) * WF_SLAB_HEADS;
}

/* Heads that fill up the last group repeat a real one, and have values of 0. */
static void tabulate_group(const wf_query_part *part, int32_t instance, int32_t group,
                           wf_real *scratch) {
    head_view views[WF_SLAB_HEADS];
    for (int i = 0; i < WF_SLAB_HEADS; i++) {
        int32_t head = WF_MIN(group * WF_SLAB_HEADS + i, part->attention.heads - 1);
        views[i] = view_head(&part->attention, instance, head);
        views[i].keys_across = turn_across(views[i].keys, &scratch);
    }
    int32_t queries = views[0].queries.rows, nodes = views[0].keys.rows;
    for (int32_t first = 0; first < queries; first += WF_QUERY_BLOCK) {
        wf_matrix blocks[WF_SLAB_HEADS];
        for (int i = 0; i < WF_SLAB_HEADS; i++) {
            wf_real greatest[WF_QUERY_BLOCK], totals[WF_QUERY_BLOCK];
            blocks[i] =
                match_block(&views[i], first, scratch + i * WF_QUERY_BLOCK * wf_padded(nodes));
            weigh_block(views[i], first, blocks[i], greatest, totals);
        }
        for (int32_t row = 0; row < blocks[0].rows; row++) {
            wf_real *out = table_row(part, nodes, group, instance * queries + first + row);
            for (int32_t key = 0; key < blocks[0].columns; key += LANES) {
                lanes four[WF_SLAB_HEADS];
                UNROLLED
                for (int i = 0; i < WF_SLAB_HEADS; i++)
                    four[i] = load(wf_row(blocks[i], row) + key);
                store_transposed(out + key * WF_SLAB_HEADS, WF_SLAB_HEADS, four);
            }
        }
    }
}

static void tabulate(const wf_query_part *part, wf_real *scratch) {
    FLUSH_UNDERFLOW;
    for (int32_t instance = 0; instance < part->attention.instances; instance++)
        for (int32_t group = 0; group < wf_head_groups(part->attention.heads); group++)
            tabulate_group(part, instance, group, scratch);
}

static wf_real weighted_distance(wf_matrix weights, wf_matrix distances) {
    lanes sums = {0};
    for (int32_t row = 0; row < weights.rows; row++)
        for (int32_t key = 0; key < distances.columns; key += LANES) {
            wf_real some[LANES];
            for (int lane = 0; lane < LANES; lane++)
                some[lane] = wf_row(weights, row)[(key + lane) * WF_SLAB_HEADS];
            sums += load(some) * load(wf_row(distances, row) + key);
        }
    return sum_of(sums);
}

static void tabulate_backward(const wf_query_part *gradient, const wf_query_part *part) {
    FLUSH_UNDERFLOW;
    const wf_attention *attention = &part->attention;
    for (int32_t instance = 0; instance < attention->instances; instance++)
        for (int32_t head = 0; head < attention->heads; head++) {
            head_view view = view_head(attention, instance, head);
            int32_t queries = view.queries.rows, nodes = view.keys.rows;
            wf_real *corner = table_row(gradient, nodes, head / WF_SLAB_HEADS, instance * queries);
            wf_matrix d_scores = {corner + head % WF_SLAB_HEADS, queries, nodes,
                                  wf_padded(nodes) * WF_SLAB_HEADS, WF_SLAB_HEADS};
            wf_matrix d_queries = head_of(attention, gradient->attention.queries, instance, head);
            wf_matrix d_keys = head_of(attention, gradient->attention.keys, instance, head);
            multiply(d_queries, view.scale, d_scores, view.keys,
                     (wf_finish){.addend = d_queries.values});
            multiply(d_keys, view.scale, wf_transposed(d_scores), view.queries,
                     (wf_finish){.addend = d_keys.values});
            if (view.distances.values)
                gradient->attention.log_slopes[head] -=
                    view.slope * weighted_distance(d_scores, view.distances);
        }
}

#endif
