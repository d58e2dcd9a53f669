/* What the operations of a network's layers work on. A batch is one instance's rows after
 * another's. */
#ifndef WF_NN_OPERANDS_H
#define WF_NN_OPERANDS_H

#include "nn/matrix.h"

/* What follows a product, in this order. Each pointer may be NULL. */
typedef struct {
    const wf_real *bias;   /* a row, added to each */
    const wf_real *addend; /* laid out as the result, which it may be */
    bool rectify;
    const wf_real *gate; /* likewise; the result is 0 wherever this is */
} wf_finish;

/* Products of one shape, whose operands lie this far apart. */
typedef struct {
    int32_t count;
    ptrdiff_t out_step, left_step, right_step;
    bool add; /* to the results, which may then be one */
} wf_repeats;

/* Crosses the unit square, with so many radians for each unit along an axis. */
typedef struct {
    double across, up;
} wf_wave;

/* Standardises each row, or with `nodes` each channel across the rows of an instance. */
typedef struct {
    int32_t nodes;
    wf_real *scale, *shift;
} wf_norm;

/* A head's score is q·k / √(head width) − exp(its log slope) × distance. The same type holds the
 * gradients, without distances. */
typedef struct {
    int32_t instances, heads;
    wf_matrix queries, keys, values;
    wf_matrix distances; /* symmetric, with a padded row for each query; may be absent */
    wf_real *log_slopes;
} wf_attention;

/* Attention is computed for this many queries and up to four heads at a time, in this much scratch
 * memory. */
enum { WF_QUERY_BLOCK = 48 };

static inline size_t wf_attention_scratch(int32_t nodes, int32_t head_width) {
    return (size_t)wf_padded(nodes) * 4 * (size_t)(WF_QUERY_BLOCK + head_width);
}

/* One step of AdamW (Loshchilov and Hutter 2019). */
typedef struct {
    wf_real gradient_scale;
    wf_real mean_decay, square_decay;
    wf_real shrink, rate, epsilon; /* the last two include the corrections for bias */
} wf_adam;

#endif
