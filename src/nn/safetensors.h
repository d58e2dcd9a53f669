/* The safetensors format: the length of a JSON header, the header, and the tensors' bytes. Wayfare
 * keeps a format version, a checksum and its own settings among the header's metadata. */
#ifndef WF_NN_SAFETENSORS_H
#define WF_NN_SAFETENSORS_H

#include "wayfare.h"

#include <jansson.h>

typedef enum { WF_STORED_F32, WF_STORED_F64, WF_STORED_I16 } wf_stored_type;

typedef struct {
    const char *name;
    wf_stored_type type;
    int64_t rows, columns;
    const void *data;
} wf_stored_tensor;

/* `kind` says what the file holds, such as "model". `*bytes` is the caller's to free. */
wf_status wf_safetensors_encode(const char *kind, const json_t *settings,
                                const wf_stored_tensor *tensors, int32_t count, char **bytes,
                                size_t *length, wf_error *error);

typedef struct {
    json_t *header, *settings;
    const char *kind;
    int32_t tensor_count;
    const char *data; /* borrowed */
    size_t length;
} wf_safetensors;

/* Refuses a file that is foreign, too new or damaged. Free it whatever the outcome. */
wf_status wf_safetensors_decode(wf_safetensors *file, const char *bytes, size_t length,
                                wf_error *error);

/* Fills in the data, which may not be aligned, of a tensor that must have this name, type and
 * shape. Negative `rows` take the file's. */
wf_status wf_safetensors_find(const wf_safetensors *file, wf_stored_tensor *tensor,
                              wf_error *error);

void wf_safetensors_free(wf_safetensors *file);

#endif
