/* Additive attention, and what follows from its scores. With k = exp(2 × key) and q = exp(2 ×
 * query), tanh(key + query) = 1 − 2 / (1 + k q): a pair costs a division, and no exponential. */
#ifndef WF_NN_CPU_POINTING_H
#define WF_NN_CPU_POINTING_H

#include "nn/cpu/functions.h"
#include "nn/moves.h"
#include "nn/sequences.h"

enum { MOST_CLASSES = WF_MOST_NODES + WF_PADDING, MOST_CHANNELS = 1024 };

INLINE lanes doubled_exponential(lanes x) {
    x = lesser(greater(x, everywhere(-WF_GREATEST_KEY)), everywhere(WF_GREATEST_KEY));
    return exponential(2 * x);
}

static void exponentiate(wf_matrix out, wf_matrix keys) {
    for (int32_t row = 0; row < out.rows; row++)
        for (int32_t at = 0; at < out.columns; at += LANES)
            store(wf_row(out, row) + at, doubled_exponential(load(wf_row(keys, row) + at)));
}

static void match(const wf_pointing *pointing) {
    FLUSH_UNDERFLOW;
    int32_t width = pointing->keys.columns;
    wf_real powers[MOST_CHANNELS];
    lanes all = {0};
    for (int32_t at = 0; at < width; at += LANES)
        all += load(pointing->weights + at);
    wf_real total = sum_of(all);
    for (int32_t row = 0; row < pointing->queries.rows; row++) {
        int32_t count = wf_scored_count(pointing, row);
        if (count)
            exponentiate(wf_matrix_of(powers, 1, width), wf_rows(pointing->queries, row, 1));
        for (int32_t slot = 0; slot < count; slot += 4) {
            const wf_real *keys[4];
            lanes sums[4] = {{0}};
            UNROLLED
            for (int i = 0; i < 4; i++)
                keys[i] = wf_row(pointing->keys,
                                 wf_scored_row(pointing, row, WF_MIN(slot + i, count - 1)));
            for (int32_t at = 0; at < width; at += LANES) {
                UNROLLED
                for (int i = 0; i < 4; i++)
                    sums[i] +=
                        load(pointing->weights + at) / (1 + load(keys[i] + at) * load(powers + at));
            }
            *(quad *)(wf_row(pointing->scores, row) + slot) =
                pointing->scale * (total - 2 * sums_of(sums));
        }
    }
}

/* The slots of a row whose factor is not 0, which in a trained network are few. */
typedef struct {
    int32_t count;
    int32_t slots[MOST_CLASSES], rows[MOST_CLASSES];
    wf_real factors[MOST_CLASSES];
} shortlist;

INLINE void list_slots(shortlist *list, const wf_pointing *pointing, int32_t row,
                       const wf_real *factors) {
    int32_t count = 0;
    for (int32_t slot = 0, scored = wf_scored_count(pointing, row); slot < scored; slot++) {
        list->slots[count] = slot;
        count += factors[slot] != 0;
    }
    list->count = count;
    for (int32_t i = 0; i < count; i++) {
        list->rows[i] = (int32_t)wf_scored_row(pointing, row, list->slots[i]);
        list->factors[i] = factors[list->slots[i]];
    }
}

static void match_backward(const wf_pointing *gradient, const wf_pointing *pointing) {
    FLUSH_UNDERFLOW;
    shortlist list;
    wf_matrix keys = pointing->keys, d_keys = gradient->keys;
    for (int32_t row = 0; row < pointing->queries.rows; row++) {
        list_slots(&list, pointing, row, wf_row(gradient->scores, row));
        for (int32_t at = 0; at < keys.columns; at += LANES) {
            lanes power = doubled_exponential(load(wf_row(pointing->queries, row) + at));
            lanes weights = pointing->scale * load(pointing->weights + at);
            lanes d_query = {0}, d_weights = {0};
            for (int32_t i = 0; i < list.count; i++) {
                lanes tangent = 1 - 2 / (1 + load(wf_row(keys, list.rows[i]) + at) * power);
                lanes slope = list.factors[i] * weights * (1 - tangent * tangent);
                add_to(wf_row(d_keys, list.rows[i]) + at, slope);
                d_query += slope;
                d_weights += list.factors[i] * tangent;
            }
            store(wf_row(gradient->queries, row) + at, d_query);
            if (gradient->weights)
                add_to(gradient->weights + at, pointing->scale * d_weights);
        }
    }
}

/* Softmax in place, with negligible shares as 0. Returns the log of the sum of the exponentials. */
INLINE wf_real share_out(wf_real *scores, int32_t count) {
    lanes most = everywhere(-INFINITY), sums = {0};
    for (int32_t slot = 0; slot < count; slot += LANES)
        most = greater(leading(load(scores + slot), count - slot, -INFINITY), most);
    wf_real greatest = greatest_of(most);
    for (int32_t slot = 0; slot < count; slot += LANES) {
        lanes powers =
            exponential(leading(load(scores + slot) - greatest, count - slot, -INFINITY));
        store(scores + slot, powers);
        sums += powers;
    }
    wf_real total = sum_of(sums);
    for (int32_t slot = 0; slot < count; slot += LANES) {
        lanes shares = load(scores + slot) * (1 / total);
        store(scores + slot, pick(shares > NEGLIGIBLE, shares, everywhere(0)));
    }
    return greatest + scalar_logarithm(total);
}

/* Enough sums at once to keep the adders busy. */
INLINE void average_channels(wf_real *out, const shortlist *list, wf_matrix states, int vectors) {
    lanes sums[4] = {{0}};
    for (int32_t i = 0; i < list->count; i++) {
        UNROLLED
        for (int v = 0; v < vectors; v++)
            sums[v] += list->factors[i] * load(wf_row(states, list->rows[i]) + v * LANES);
    }
    UNROLLED
    for (int v = 0; v < vectors; v++)
        store(out + v * LANES, sums[v]);
}

static void average(wf_matrix out, const wf_pointing *pointing) {
    FLUSH_UNDERFLOW;
    shortlist list;
    for (int32_t row = 0; row < out.rows; row++) {
        if (wf_scored_count(pointing, row))
            share_out(wf_row(pointing->scores, row), wf_scored_count(pointing, row));
        list_slots(&list, pointing, row, wf_row(pointing->scores, row));
        int32_t at = 0;
        for (; at + 4 * LANES <= out.columns; at += 4 * LANES)
            average_channels(wf_row(out, row) + at, &list, wf_columns(pointing->states, at, 1), 4);
        for (; at < out.columns; at += LANES)
            average_channels(wf_row(out, row) + at, &list, wf_columns(pointing->states, at, 1), 1);
    }
}

static void average_backward(const wf_pointing *gradient, const wf_pointing *pointing,
                             wf_matrix d_out) {
    FLUSH_UNDERFLOW;
    shortlist list;
    for (int32_t row = 0; row < d_out.rows; row++) {
        wf_real *d_scores = wf_row(gradient->scores, row), mean = 0;
        list_slots(&list, pointing, row, wf_row(pointing->scores, row));
        memset(d_scores, 0, (size_t)wf_scored_count(pointing, row) * sizeof *d_scores);
        for (int32_t i = 0; i < list.count; i++) {
            const wf_real *state = wf_row(pointing->states, list.rows[i]);
            wf_real *d_state = wf_row(gradient->states, list.rows[i]), share = list.factors[i];
            lanes products = {0};
            for (int32_t at = 0; at < d_out.columns; at += LANES) {
                lanes slope = load(wf_row(d_out, row) + at);
                products += slope * load(state + at);
                add_to(d_state + at, share * slope);
            }
            mean += d_scores[list.slots[i]] = share * sum_of(products);
        }
        for (int32_t i = 0; i < list.count; i++)
            d_scores[list.slots[i]] -= list.factors[i] * mean;
    }
}

static void cross_entropy(wf_real *losses, wf_matrix scores, const int32_t *targets) {
    FLUSH_UNDERFLOW;
    for (int32_t row = 0; row < scores.rows; row++) {
        wf_real *own = wf_row(scores, row);
        if (targets[row] < 0) {
            memset(own, 0, (size_t)scores.columns * sizeof *own);
            continue;
        }
        wf_real wanted = own[targets[row]];
        losses[row] += share_out(own, scores.columns) - wanted;
        own[targets[row]] -= 1;
    }
}

#endif
