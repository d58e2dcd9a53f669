#include "train/files.h"

#include "io/text.h"
#include "io/writer.h"
#include "policy/model_file.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
    char *bytes;
    size_t length;
} contents;

wf_file_path wf_path_in(const char *folder, const char *name) {
    wf_file_path path;
    bool alone = name[0] == '/' || !folder[0];
    if (snprintf(path.text, sizeof path.text, "%s%s%s", alone ? "" : folder, alone ? "" : "/",
                 name) >= (int)sizeof path.text)
        path.text[0] = '\0';
    return path;
}

const char *wf_shipped_name_in(const char *path) {
    static const char PREFIX[] = "shipped:";
    return path && strncmp(path, PREFIX, strlen(PREFIX)) == 0 ? path + strlen(PREFIX) : NULL;
}

static void put_contents(wf_writer *out, const void *subject) {
    const contents *file = subject;
    wf_put_bytes(out, file->bytes, file->length);
}

/* Frees the contents. */
static wf_status write_encoded(wf_status encoded, contents *file, wf_output *output,
                               wf_error *error) {
    wf_status status =
        encoded == WF_OK ? wf_write_output(output, put_contents, file, error) : encoded;
    free(file->bytes);
    return status;
}

wf_status wf_model_write(const wf_model *model, wf_output *output, wf_error *error) {
    contents file = {0};
    return write_encoded(wf_model_encode(model, &file.bytes, &file.length, error), &file, output,
                         error);
}

wf_status wf_model_read(const wf_input *input, wf_model **out, wf_error *error) {
    if (!input->data && !input->stream && wf_shipped_name_in(input->path))
        return wf_blame(input->path, wf_model_shipped(wf_shipped_name_in(input->path), out, error),
                        error);
    contents file = {0};
    *out = NULL;
    wf_status status = wf_read_bytes(input, &file.bytes, &file.length, error);
    if (status == WF_OK)
        status = wf_model_decode(file.bytes, file.length, out, error);
    free(file.bytes);
    return wf_blame(input->path, status, error);
}

wf_status wf_save_tensors(const char *path, const char *kind, json_t *settings,
                          const wf_stored_tensor *tensors, int32_t count, wf_error *error) {
    if (!settings)
        return wf_out_of_memory(error);
    contents file = {0};
    wf_status status =
        wf_safetensors_encode(kind, settings, tensors, count, &file.bytes, &file.length, error);
    json_decref(settings);
    return write_encoded(status, &file, &(wf_output){.path = path}, error);
}

static wf_status take_contents(contents file, const char *kind, wf_tensors_fn *take, void *context,
                               wf_error *error) {
    wf_safetensors tensors = {0};
    wf_status status = wf_safetensors_decode(&tensors, file.bytes, file.length, error);
    if (status == WF_OK)
        status = strcmp(tensors.kind, kind) == 0
                     ? take(&tensors, context, error)
                     : wf_fail(error, WF_ERR_INPUT, "it does not hold a run's %s", kind);
    wf_safetensors_free(&tensors);
    return status;
}

wf_status wf_load_if_saved(wf_ranks *ranks, const char *path, const char *kind, wf_tensors_fn *take,
                           void *context, wf_error *error) {
    contents file = {0};
    wf_status status = WF_OK;
    bool saved = wf_is_first(ranks) && (access(path, F_OK) == 0 || errno != ENOENT);
    WF_TRY(wf_any(ranks, &saved, error));
    if (!saved)
        return WF_OK;
    if (wf_is_first(ranks))
        status = wf_blame(
            path, wf_read_bytes(&(wf_input){.path = path}, &file.bytes, &file.length, error),
            error);
    if (status == WF_OK)
        status = wf_broadcast(ranks, &file.bytes, &file.length, error);
    if (status == WF_OK)
        status = wf_blame(path, take_contents(file, kind, take, context, error), error);
    free(file.bytes);
    return status;
}
