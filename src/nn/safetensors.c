#include "nn/safetensors.h"

#include "base/random.h"
#include "base/status.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "safetensors are little-endian");

#define METADATA "__metadata__"
#define VERSION "1"
enum { LONGEST_HEADER = 1 << 22, HEADER_ALIGNMENT = 64 };

static const struct {
    const char *name;
    size_t size;
} TYPES[] = {
    [WF_STORED_F32] = {"F32", 4}, [WF_STORED_F64] = {"F64", 8}, [WF_STORED_I16] = {"I16", 2}};

static size_t bytes_of(const wf_stored_tensor *tensor) {
    return (size_t)tensor->rows * (size_t)tensor->columns * TYPES[tensor->type].size;
}

/* Fletcher's two running sums, over words of 64 bits. */
static uint64_t checksum(const char *bytes, size_t length) {
    uint64_t sum = length, sum_of_sums = 0, word = 0;
    size_t at = 0;
    for (; at + sizeof word <= length; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        sum_of_sums += sum += word;
    }
    for (; at < length; at++)
        sum_of_sums += sum += (unsigned char)bytes[at];
    return wf_hash(sum) ^ sum_of_sums;
}

typedef struct {
    char digits[17];
} seal;

static seal seal_of(const char *settings, const char *data, size_t length) {
    seal made;
    snprintf(made.digits, sizeof made.digits, "%016" PRIx64,
             wf_hash(checksum(settings, strlen(settings))) ^ checksum(data, length));
    return made;
}

/* Puts the tensors one after another in `data`, and describes them. NULL without memory. */
static json_t *lay_out(const wf_stored_tensor *tensors, int32_t count, char *data) {
    json_t *header = json_object();
    size_t offset = 0;
    for (const wf_stored_tensor *tensor = tensors; header && tensor < tensors + count; tensor++) {
        size_t end = offset + bytes_of(tensor);
        json_t *entry = json_pack("{s:s, s:[II], s:[II]}", "dtype", TYPES[tensor->type].name,
                                  "shape", (json_int_t)tensor->rows, (json_int_t)tensor->columns,
                                  "data_offsets", (json_int_t)offset, (json_int_t)end);
        if (end > offset)
            memcpy(data + offset, tensor->data, end - offset);
        offset = end;
        if (json_object_set_new(header, tensor->name, entry) != 0) {
            json_decref(header);
            header = NULL;
        }
    }
    return header;
}

static char *describe(const char *kind, const json_t *settings, const wf_stored_tensor *tensors,
                      int32_t count, char *data, size_t length) {
    char *settings_text = json_dumps(settings, JSON_COMPACT), *text = NULL;
    json_t *header = settings_text ? lay_out(tensors, count, data) : NULL;
    if (header && json_object_set_new(header, METADATA,
                                      json_pack("{s:s, s:s, s:s, s:s}", "wayfare", kind, "version",
                                                VERSION, "settings", settings_text, "checksum",
                                                seal_of(settings_text, data, length).digits)) == 0)
        text = json_dumps(header, JSON_COMPACT);
    json_decref(header);
    free(settings_text);
    return text;
}

wf_status wf_safetensors_encode(const char *kind, const json_t *settings,
                                const wf_stored_tensor *tensors, int32_t count, char **bytes,
                                size_t *length, wf_error *error) {
    size_t data_length = 0;
    for (int32_t i = 0; i < count; i++)
        data_length += bytes_of(&tensors[i]);
    char *data = malloc(data_length + 1);
    char *header = data ? describe(kind, settings, tensors, count, data, data_length) : NULL;
    uint64_t header_length = 0;
    size_t written = header ? strlen(header) : 0;
    size_t start = ((sizeof header_length + written) / HEADER_ALIGNMENT + 1) * HEADER_ALIGNMENT;
    *length = start + data_length;
    *bytes = header ? realloc(data, *length) : NULL;
    if (*bytes) {
        header_length = start - sizeof header_length;
        memmove(*bytes + start, *bytes, data_length);
        memset(*bytes, ' ', start);
        memcpy(*bytes, &header_length, sizeof header_length);
        memcpy(*bytes + sizeof header_length, header, written);
    } else {
        free(data);
    }
    free(header);
    return *bytes ? WF_OK : wf_out_of_memory(error);
}

static wf_status damaged(wf_error *error, const char *how) {
    return wf_fail(error, WF_ERR_INPUT, "the file is damaged: %s; copy it again", how);
}

static wf_status read_header(wf_safetensors *file, const char *bytes, size_t length,
                             wf_error *error) {
    uint64_t header_length = 0;
    if (length >= 2 && (memcmp(bytes, "PK", 2) == 0 || memcmp(bytes, "\x80\x02", 2) == 0) &&
        (length <= sizeof header_length || bytes[sizeof header_length] != '{'))
        return wf_fail(error, WF_ERR_INPUT,
                       "this looks like a PyTorch checkpoint; convert it in Python, with "
                       "wayfare.import_pomo(file).save(new_file)");
    if (length <= sizeof header_length || bytes[sizeof header_length] != '{')
        return wf_fail(error, WF_ERR_INPUT, "this is not a safetensors file of weights");
    memcpy(&header_length, bytes, sizeof header_length);
    if (header_length > LONGEST_HEADER || header_length > length - sizeof header_length)
        return damaged(error, "its header is cut short, or claims too great a length");
    file->header =
        json_loadb(bytes + sizeof header_length, header_length, JSON_REJECT_DUPLICATES, NULL);
    file->data = bytes + sizeof header_length + header_length;
    file->length = length - sizeof header_length - header_length;
    return file->header ? WF_OK : damaged(error, "its header is not JSON");
}

wf_status wf_safetensors_decode(wf_safetensors *file, const char *bytes, size_t length,
                                wf_error *error) {
    *file = (wf_safetensors){0};
    WF_TRY(read_header(file, bytes, length, error));
    const char *version = NULL, *settings = NULL, *sealed = NULL;
    json_t *metadata = json_object_get(file->header, METADATA);
    if (json_unpack(metadata, "{s:s, s:s}", "wayfare", &file->kind, "version", &version) != 0)
        return wf_fail(error, WF_ERR_INPUT,
                       "these weights are not Wayfare's; POMO's can be converted in Python, with "
                       "wayfare.import_pomo");
    if (strcmp(version, VERSION) != 0)
        return wf_fail(error, WF_ERR_INPUT,
                       "it has format version %.20s, and this Wayfare reads " VERSION
                       "; upgrade Wayfare",
                       version);
    if (json_unpack(metadata, "{s:s, s:s}", "settings", &settings, "checksum", &sealed) != 0 ||
        strcmp(sealed, seal_of(settings, file->data, file->length).digits) != 0)
        return damaged(error, "it is cut short or altered, and its checksum does not match");
    file->tensor_count = (int32_t)json_object_size(file->header) - 1;
    file->settings = json_loads(settings, JSON_REJECT_DUPLICATES, NULL);
    return file->settings ? WF_OK : damaged(error, "its settings are not JSON");
}

wf_status wf_safetensors_find(const wf_safetensors *file, wf_stored_tensor *tensor,
                              wf_error *error) {
    const char *type = NULL;
    json_int_t rows = 0, columns = 0, begin = 0, end = 0;
    if (json_unpack(json_object_get(file->header, tensor->name), "{s:s, s:[II!], s:[II!]}", "dtype",
                    &type, "shape", &rows, &columns, "data_offsets", &begin, &end) != 0)
        return wf_fail(error, WF_ERR_INPUT, "the matrix %s is missing", tensor->name);
    if (tensor->rows < 0 && rows >= 0 && (uint64_t)rows <= file->length)
        tensor->rows = rows;
    if (strcmp(type, TYPES[tensor->type].name) != 0 || rows != tensor->rows ||
        columns != tensor->columns)
        return wf_fail(error, WF_ERR_INPUT,
                       "the tensor %s is %lld x %lld of %.8s, where the settings call for %" PRId64
                       " x %" PRId64 " of %s",
                       tensor->name, rows, columns, type, tensor->rows, tensor->columns,
                       TYPES[tensor->type].name);
    if (begin < 0 || end < begin || (uint64_t)end > file->length ||
        (size_t)(end - begin) != bytes_of(tensor))
        return damaged(error, "a tensor's place does not fit its size or the file");
    tensor->data = file->data + begin;
    return WF_OK;
}

void wf_safetensors_free(wf_safetensors *file) {
    json_decref(file->header);
    json_decref(file->settings);
    *file = (wf_safetensors){0};
}
