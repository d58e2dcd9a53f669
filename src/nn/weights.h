/* A model's weights lie in one block, and its gradient and the optimiser's state in others of the
 * same layout. */
#ifndef WF_NN_WEIGHTS_H
#define WF_NN_WEIGHTS_H

#include "nn/matrix.h"

/* A matrix has a row for each input. One of no rows is absent. */
typedef struct {
    size_t offset;
    int32_t rows, columns;
} wf_parameter;

static inline wf_matrix wf_weights_at(wf_real *block, wf_parameter parameter) {
    return wf_matrix_of(block && parameter.rows ? block + parameter.offset : NULL, parameter.rows,
                        parameter.columns);
}

/* Untrained values are uniform within `spread` of `centre`, which moves by `drift` from the first
 * column to the last. */
typedef struct {
    double centre, spread, drift;
} wf_start;

enum { WF_NAME_BYTES = 64 };

typedef struct {
    char name[WF_NAME_BYTES];
    wf_parameter place;
    wf_start start;
    bool hidden;  /* a matrix between hidden layers, which suits Muon */
    int32_t part; /* the model's own grouping */
} wf_tensor_entry;

/* A zeroed layout is empty. `prefix` and `part` apply to the tensors added next. */
typedef struct {
    wf_tensor_entry *tensors;
    int32_t count;
    size_t room;
    size_t size; /* of a block, in which each tensor is padded */
    char prefix[WF_NAME_BYTES / 2];
    int32_t part;
    bool failed;
} wf_layout_of_weights;

wf_parameter wf_add_tensor(wf_layout_of_weights *layout, const char *name, const char *suffix,
                           int32_t rows, int32_t columns, wf_start start);

/* NULL where there is none. */
const wf_tensor_entry *wf_find_tensor(const wf_layout_of_weights *layout, const char *name);

/* A tensor's values depend on the seed and its name alone. */
void wf_start_tensor(wf_real *block, const wf_tensor_entry *tensor, uint64_t seed);

static inline size_t wf_padded_size(wf_parameter parameter) {
    return (size_t)wf_padded(parameter.rows * parameter.columns);
}

#endif
