/* The binary files of models and training runs. */
#ifndef WF_TRAIN_FILES_H
#define WF_TRAIN_FILES_H

#include "nn/safetensors.h"
#include "train/ranks.h"

#include <limits.h>

typedef struct {
    char text[PATH_MAX];
} wf_file_path;

/* `name` itself where it is absolute or the folder is empty; empty where it would be too long. */
wf_file_path wf_path_in(const char *folder, const char *name);

/* What follows "shipped:" in a path, or NULL where it is a file's. */
const char *wf_shipped_name_in(const char *path);

/* Takes over `settings`, which is NULL where memory ran out. The file appears whole or not at all.
 */
wf_status wf_save_tensors(const char *path, const char *kind, json_t *settings,
                          const wf_stored_tensor *tensors, int32_t count, wf_error *error);

typedef wf_status wf_tensors_fn(const wf_safetensors *file, void *context, wf_error *error);

/* Hands the file to `take` on every rank, if the first has one at `path`. */
wf_status wf_load_if_saved(wf_ranks *ranks, const char *path, const char *kind, wf_tensors_fn *take,
                           void *context, wf_error *error);

#endif
