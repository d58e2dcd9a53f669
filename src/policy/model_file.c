#include "policy/model_file.h"

#include "base/sort.h"
#include "base/status.h"
#include "policy/settings.h"

#include <math.h>
#include <string.h>

#define KIND "model"

static wf_stored_tensor describe(const wf_tensor_entry *tensor, const char *prefix,
                                 wf_stored_name name) {
    snprintf(name, sizeof(wf_stored_name), "%s%s", prefix, tensor->name);
    return (wf_stored_tensor){name, sizeof(wf_real) == 4 ? WF_STORED_F32 : WF_STORED_F64,
                              tensor->place.rows, tensor->place.columns, NULL};
}

void wf_list_tensors(const wf_model *model, const wf_real *block, const char *prefix,
                     wf_stored_tensor *tensors, wf_stored_name *names) {
    for (int32_t i = 0; i < model->layout.count; i++) {
        tensors[i] = describe(&model->layout.tensors[i], prefix, names[i]);
        tensors[i].data = block + model->layout.tensors[i].place.offset;
    }
}

wf_status wf_load_tensors(const wf_model *model, wf_real *block, const char *prefix,
                          const wf_safetensors *file, wf_error *error) {
    for (int32_t i = 0; i < model->layout.count; i++) {
        wf_stored_name name;
        wf_stored_tensor stored = describe(&model->layout.tensors[i], prefix, name);
        wf_parameter place = model->layout.tensors[i].place;
        wf_matrix values = wf_matrix_of(block + place.offset, place.rows, place.columns);
        WF_TRY(wf_safetensors_find(file, &stored, error));
        memcpy(values.values, stored.data, wf_cells(values) * sizeof(wf_real));
        int32_t strays = 0;
        for (size_t cell = 0, count = wf_cells(values); cell < count; cell++)
            strays += !isfinite(values.values[cell]);
        if (strays)
            return wf_fail(error, WF_ERR_INPUT, "the tensor %s holds numbers that are not finite",
                           name);
    }
    return WF_OK;
}

wf_status wf_load_model(json_t *settings, const wf_safetensors *file, wf_model **out,
                        wf_error *error) {
    wf_model_settings read;
    WF_TRY(wf_model_settings_from_json(settings, &read, error));
    wf_shape shape = read.shape;
    if ((double)WF_MAX(shape.layers, 1) * shape.width * (shape.width + shape.hidden) >
        (double)file->length)
        return wf_fail(error, WF_ERR_INPUT, "its settings call for more weights than it holds");
    WF_TRY(wf_model_create(&read, out, error));
    return wf_load_tensors(*out, (*out)->weights, "", file, error);
}

wf_status wf_model_encode(const wf_model *model, char **bytes, size_t *length, wf_error *error) {
    int32_t count = model->layout.count;
    wf_arena arena = {0};
    wf_stored_tensor *tensors = WF_NEW(&arena, wf_stored_tensor, count);
    wf_stored_name *names = WF_NEW(&arena, wf_stored_name, count);
    json_t *settings = arena.failed ? NULL : wf_model_settings_to_json(&model->settings);
    if (settings)
        wf_list_tensors(model, model->weights, "", tensors, names);
    wf_status status =
        settings ? wf_safetensors_encode(KIND, settings, tensors, count, bytes, length, error)
                 : wf_out_of_memory(error);
    json_decref(settings);
    wf_arena_free(&arena);
    return status;
}

static wf_status decode(wf_safetensors *file, const char *bytes, size_t length, wf_model **out,
                        wf_error *error) {
    WF_TRY(wf_safetensors_decode(file, bytes, length, error));
    if (strcmp(file->kind, KIND) != 0)
        return wf_fail(
            error, WF_ERR_INPUT,
            "this is a training run's %.20s; its weights are model.safetensors, beside it",
            file->kind);
    WF_TRY(wf_load_model(file->settings, file, out, error));
    if (file->tensor_count != (*out)->layout.count)
        return wf_fail(error, WF_ERR_INPUT, "it has %d tensors, where its settings call for %d",
                       file->tensor_count, (*out)->layout.count);
    return WF_OK;
}

wf_status wf_model_decode(const char *bytes, size_t length, wf_model **out, wf_error *error) {
    wf_safetensors file;
    *out = NULL;
    wf_status status = decode(&file, bytes, length, out, error);
    wf_safetensors_free(&file);
    if (status != WF_OK) {
        wf_model_free(*out);
        *out = NULL;
    }
    return status;
}
