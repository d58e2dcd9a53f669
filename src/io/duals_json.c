/* Duals as JSON. */
#include "io/duals_json.h"

#include <jansson.h>
#include <math.h>

static const char *const DUALS[] = {"row_duals", "col_duals"};
static const char *const IDS[] = {"row_ids", "col_ids"};

void wf_put_json_duals(wf_writer *out, wf_side side, const double *values, int32_t count) {
    wf_print(out, ", \"%s\": %s", DUALS[side], values ? "[" : "null");
    for (int32_t i = 0; values && i < count; i++) {
        wf_put(out, i ? ", " : "");
        wf_put(out, isfinite(values[i]) ? wf_format_number(values[i], WF_EXACT).text : "null");
    }
    wf_put(out, values ? "]" : "");
}

void wf_put_json_labels(wf_writer *out, wf_side side, const wf_labels *labels) {
    wf_print(out, ", \"%s\": %s", IDS[side], labels->count ? "[" : "null");
    for (int32_t i = 0; i < labels->count; i++) {
        wf_put_json_string(out, wf_label(labels, i));
        wf_put(out, i + 1 < labels->count ? ", " : "]");
    }
}

static void write_duals(wf_writer *out, const void *subject) {
    const wf_duals *duals = subject;
    wf_print(out, "{\"format_version\": %d, \"maximize\": %s, \"instances\": %d", WF_FORMAT_VERSION,
             duals->maximize ? "true" : "false", duals->instances);
    for (wf_side side = WF_ROWS; side <= WF_COLUMNS; side++) {
        wf_put_json_labels(out, side, &duals->sides[side].labels);
        wf_put_json_duals(out, side, duals->sides[side].values, duals->sides[side].count);
    }
    wf_put(out, "}\n");
}

wf_status wf_duals_write(const wf_duals *duals, wf_output *output, wf_error *error) {
    return wf_write_output(output, write_duals, duals, error);
}

static wf_status read_ids(const json_t *ids, wf_side side, wf_dual_side *duals, wf_error *error) {
    if (json_array_size(ids) != (size_t)duals->count)
        return wf_fail(error, WF_ERR_INPUT, "\"%s\" must list an id for each of the %d \"%s\"",
                       IDS[side], duals->count, DUALS[side]);
    for (int32_t i = 0; i < duals->count; i++) {
        wf_digits digits;
        const char *id = wf_json_id(json_array_get(ids, (size_t)i), &digits);
        if (!id)
            return wf_fail(error, WF_ERR_INPUT, "item %d of \"%s\" is not an id; give a string",
                           i + 1, IDS[side]);
        if (!wf_labels_add(&duals->labels, id, strlen(id)))
            return wf_out_of_memory(error);
    }
    return WF_OK;
}

wf_status wf_read_json_duals(const json_t *root, wf_side side, wf_dual_side *duals,
                             wf_error *error) {
    const json_t *values = wf_json_member(root, DUALS[side]);
    const json_t *ids = wf_json_member(root, IDS[side]);
    if (!values)
        return WF_OK;
    if (!json_is_array(values) || json_array_size(values) > WF_MAX_SIDE)
        return wf_fail(error, WF_ERR_INPUT, "\"%s\" must be a list of at most %d numbers",
                       DUALS[side], WF_MAX_SIDE);
    if (!wf_dual_side_fill(duals, NULL, (int32_t)json_array_size(values), &(wf_labels){0}))
        return wf_out_of_memory(error);
    for (int32_t i = 0; i < duals->count; i++) {
        const json_t *value = json_array_get(values, (size_t)i);
        if (json_is_number(value))
            duals->values[i] = json_number_value(value);
        else if (!json_is_null(value))
            return wf_fail(error, WF_ERR_INPUT, "item %d of \"%s\" is not a number or null", i + 1,
                           DUALS[side]);
    }
    return ids ? read_ids(ids, side, duals, error) : WF_OK;
}

typedef struct {
    wf_duals *duals;
    wf_error *error;
} reader;

#define DUALS_ADVICE "give a file from wayfare learn, or the JSON of wayfare assign"

static wf_status read_tree(void *subject, const json_t *root) {
    const reader *in = subject;
    for (wf_side side = WF_ROWS; side <= WF_COLUMNS; side++) {
        WF_TRY(wf_read_json_duals(root, side, &in->duals->sides[side], in->error));
        if (!in->duals->sides[side].values)
            return wf_fail(in->error, WF_ERR_INPUT, "it has no \"%s\"; " DUALS_ADVICE, DUALS[side]);
    }
    json_int_t instances = json_integer_value(json_object_get(root, "instances"));
    in->duals->instances = instances >= 1 && instances <= INT32_MAX ? (int32_t)instances : 1;
    in->duals->maximize = json_is_true(json_object_get(root, "maximize"));
    return WF_OK;
}

wf_status wf_duals_read(const wf_input *input, wf_duals **out, wf_error *error) {
    wf_text text;
    *out = NULL;
    WF_TRY(wf_text_load(&text, input, WF_TEXT_DUALS, error));
    reader in = {calloc(1, sizeof *in.duals), error};
    wf_status status = WF_OK;
    if (*wf_skip_space(text.begin) != '{')
        status = wf_fail(error, WF_ERR_INPUT, "these are not stored duals; " DUALS_ADVICE);
    else
        status = in.duals ? wf_read_json(&text, read_tree, &in) : wf_out_of_memory(error);
    wf_text_free(&text);
    if (status == WF_OK)
        *out = in.duals;
    else
        wf_duals_free(in.duals);
    return wf_blame(input->path, status, error);
}
