/* A model as safetensors. */
#ifndef WF_POLICY_MODEL_FILE_H
#define WF_POLICY_MODEL_FILE_H

#include "nn/safetensors.h"
#include "policy/model.h"

/* Describes each tensor of a block that is laid out as the model's weights. `names` has room for as
 * many names, which get `prefix`. */
typedef char wf_stored_name[2 * WF_NAME_BYTES];
void wf_list_tensors(const wf_model *model, const wf_real *block, const char *prefix,
                     wf_stored_tensor *tensors, wf_stored_name *names);

/* The reverse. Refuses numbers that are not finite. */
wf_status wf_load_tensors(const wf_model *model, wf_real *block, const char *prefix,
                          const wf_safetensors *file, wf_error *error);

/* The model that `settings` describe, with its weights from the file. */
wf_status wf_load_model(json_t *settings, const wf_safetensors *file, wf_model **out,
                        wf_error *error);

wf_status wf_model_encode(const wf_model *model, char **bytes, size_t *length, wf_error *error);
wf_status wf_model_decode(const char *bytes, size_t length, wf_model **out, wf_error *error);

#endif
