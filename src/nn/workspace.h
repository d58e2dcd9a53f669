/* A back end's memory for one pass through a network. The next pass asks for much the same blocks
 * in the same order, and gets them without going to the system. Not for sharing between threads. */
#ifndef WF_NN_WORKSPACE_H
#define WF_NN_WORKSPACE_H

#include "base/arena.h"
#include "nn/backend.h"

typedef struct {
    void *memory;
    size_t bytes;
} wf_device_block;

/* Set `backend` and zero the rest. */
typedef struct {
    const wf_backend *backend;
    wf_arena host; /* for what describes the blocks; `failed` there stands for both */
    wf_device_block *blocks;
    size_t taken, count, room;
} wf_workspace;

/* Not cleared; NULL, with `host.failed` set, where there is no room. */
void *wf_take(wf_workspace *workspace, size_t count, size_t size);
void *wf_take_zeroed(wf_workspace *workspace, size_t count, size_t size);

/* A copy of the host's `items` on the device. */
void *wf_take_copy(wf_workspace *workspace, const void *items, size_t count, size_t size);

#define WF_TAKE(workspace, type, count) ((type *)wf_take(workspace, (size_t)(count), sizeof(type)))

static inline wf_matrix wf_take_matrix(wf_workspace *workspace, int32_t rows, int32_t columns) {
    return wf_matrix_of(WF_TAKE(workspace, wf_real, (size_t)rows * (size_t)columns), rows, columns);
}

static inline wf_matrix wf_take_zeros(wf_workspace *workspace, int32_t rows, int32_t columns) {
    return wf_matrix_of(wf_take_zeroed(workspace, (size_t)rows * (size_t)columns, sizeof(wf_real)),
                        rows, columns);
}

/* With each row as long as whole vectors. */
static inline wf_matrix wf_take_padded(wf_workspace *workspace, int32_t rows, int32_t columns) {
    return wf_columns(wf_take_zeros(workspace, rows, wf_padded(columns)), 0, columns);
}

/* Gives back all that was taken. */
void wf_workspace_reset(wf_workspace *workspace);
void wf_workspace_free(wf_workspace *workspace);

#endif
