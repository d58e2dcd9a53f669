/* POMO's checkpoints (Kwon et al. 2020). Their matrices have a row for each output, where Wayfare's
 * have one for each input. */
#include "base/status.h"
#include "policy/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LAYER "encoder.layers.%d."

/* The rows of the embedding, in the order of the features. */
enum { POSITION_ROW = 0, BIAS_ROW = 2, DEMAND_ROW = 3, DEPOT_ROW = 4, DEPOT_BIAS_ROW = 6 };

typedef struct {
    const wf_tensor *tensors;
    int32_t count;
    bool *used;
    wf_model *model;
    char prefix[WF_NAME_BYTES / 2]; /* of the names that are looked up next */
    wf_error *error;
} importer;

static wf_status find(const importer *self, const char *name, const char *suffix,
                      const wf_tensor **out) {
    char whole[2 * WF_NAME_BYTES];
    snprintf(whole, sizeof whole, "%s%s%s", self->prefix, name, suffix);
    for (*out = self->tensors; *out < self->tensors + self->count; ++*out)
        if (strcmp((*out)->name, whole) == 0)
            return WF_OK;
    return wf_fail(self->error, WF_ERR_INPUT, "the tensor %s is missing", whole);
}

/* `to` is a view with the shape that the checkpoint's tensor must have. */
static wf_status import(importer *self, const char *name, const char *suffix, wf_matrix to) {
    const wf_tensor *tensor = NULL;
    WF_TRY(find(self, name, suffix, &tensor));
    if (tensor->rows != to.rows || tensor->columns != to.columns)
        return wf_fail(self->error, WF_ERR_INPUT,
                       "the tensor %s is %d x %d, where the others call for %d x %d", tensor->name,
                       tensor->rows, tensor->columns, to.rows, to.columns);
    const float *value = tensor->values;
    for (int32_t row = 0; row < to.rows; row++)
        for (int32_t column = 0; column < to.columns; column++, value++) {
            if (!isfinite(*value))
                return wf_fail(self->error, WF_ERR_INPUT,
                               "the tensor %s holds numbers that are not finite", tensor->name);
            wf_row(to, row)[column * to.column_step] = *value;
        }
    self->used[tensor - self->tensors] = true;
    return WF_OK;
}

static wf_matrix at(const importer *self, wf_parameter parameter) {
    return wf_weights_at(self->model->weights, parameter);
}

/* `bias` may be absent. */
static wf_status import_affine(importer *self, const char *name, wf_matrix weight, wf_matrix bias) {
    WF_TRY(import(self, name, ".weight", wf_transposed(weight)));
    return bias.values ? import(self, name, ".bias", bias) : WF_OK;
}

static wf_status import_linear(importer *self, const char *name, wf_linear layer) {
    return import_affine(self, name, at(self, layer.weight), at(self, layer.bias));
}

static wf_status import_embedding(importer *self) {
    wf_matrix rows = at(self, self->model->plain.encoder.embedding.weight);
    snprintf(self->prefix, sizeof self->prefix, "encoder.");
    if (!self->model->settings.shape.vehicles)
        return import_affine(self, "embedding", wf_rows(rows, POSITION_ROW, 2),
                             wf_rows(rows, BIAS_ROW, 1));
    /* The demand's weights arrive in the bias's row, so the two then change places. */
    wf_matrix demand = wf_rows(rows, DEMAND_ROW, 1), bias = wf_rows(rows, BIAS_ROW, 1);
    WF_TRY(import_affine(self, "embedding_node", wf_rows(rows, POSITION_ROW, 3), demand));
    for (int32_t column = 0; column < rows.columns; column++) {
        wf_real weight = bias.values[column];
        bias.values[column] = demand.values[column];
        demand.values[column] = weight;
    }
    return import_affine(self, "embedding_depot", wf_rows(rows, DEPOT_ROW, 2),
                         wf_rows(rows, DEPOT_BIAS_ROW, 1));
}

/* The two problems' programs spell these differently. */
static const struct {
    const char *expand, *contract, *norms[2];
} SPELLINGS[] = {{"feedForward.W1",
                  "feedForward.W2",
                  {"addAndNormalization1.norm", "addAndNormalization2.norm"}},
                 {"feed_forward.W1",
                  "feed_forward.W2",
                  {"add_n_normalization_1.norm", "add_n_normalization_2.norm"}}};

static wf_status import_layer(importer *self, int32_t number) {
    static const char *const PROJECTIONS[] = {"Wq", "Wk", "Wv"};
    const wf_encoder_layer *layer = &self->model->plain.encoder.layers[number];
    bool vehicles = self->model->settings.shape.vehicles;
    snprintf(self->prefix, sizeof self->prefix, LAYER, number);
    for (int32_t i = 0; i < 3; i++)
        WF_TRY(import_affine(self, PROJECTIONS[i], wf_stripe(at(self, layer->project.weight), i, 3),
                             (wf_matrix){0}));
    WF_TRY(import_linear(self, "multi_head_combine", layer->combine));
    for (int32_t i = 0; i < 2; i++) {
        const char *name = SPELLINGS[vehicles].norms[i];
        WF_TRY(import(self, name, ".weight", at(self, layer->norms[i].scale)));
        WF_TRY(import(self, name, ".bias", at(self, layer->norms[i].shift)));
    }
    WF_TRY(import_linear(self, SPELLINGS[vehicles].expand, layer->feed.expand));
    return import_linear(self, SPELLINGS[vehicles].contract, layer->feed.contract);
}

static wf_status import_decoder(importer *self) {
    const wf_decoder_weights *decoder = &self->model->plain.decoder;
    wf_matrix last = at(self, decoder->current.weight);
    snprintf(self->prefix, sizeof self->prefix, "decoder.");
    /* The load's row lies right after the current node's rows, as its column does in theirs. */
    if (self->model->settings.shape.vehicles)
        last.rows++;
    else
        WF_TRY(import_linear(self, "Wq_first", decoder->context));
    WF_TRY(import_affine(self, "Wq_last", last, (wf_matrix){0}));
    WF_TRY(import_linear(self, "Wk", decoder->keys));
    WF_TRY(import_linear(self, "Wv", decoder->values));
    return import_linear(self, "multi_head_combine", decoder->output);
}

static wf_status check_list(const importer *self) {
    for (int32_t i = 0; i < self->count; i++) {
        const wf_tensor *tensor = &self->tensors[i];
        if (!tensor->name || !tensor->values)
            return wf_fail(self->error, WF_ERR_INPUT, "tensors[%d] has no name or no values", i);
        for (int32_t earlier = 0; earlier < i; earlier++)
            if (strcmp(self->tensors[earlier].name, tensor->name) == 0)
                return wf_fail(self->error, WF_ERR_INPUT, "the tensor %.100s is given twice",
                               tensor->name);
    }
    return WF_OK;
}

static bool has_prefix(const importer *self, const char *prefix) {
    for (int32_t i = 0; i < self->count; i++)
        if (strncmp(self->tensors[i].name, prefix, strlen(prefix)) == 0)
            return true;
    return false;
}

static wf_status read_shape(importer *self, wf_shape *shape) {
    shape->vehicles = has_prefix(self, "encoder.embedding_");
    for (int32_t number = 0; number <= WF_MOST_LAYERS; number++) {
        snprintf(self->prefix, sizeof self->prefix, LAYER, number);
        shape->layers = has_prefix(self, self->prefix) ? number + 1 : shape->layers;
    }
    const wf_tensor *expand = NULL;
    snprintf(self->prefix, sizeof self->prefix, LAYER, 0);
    WF_TRY(find(self, SPELLINGS[shape->vehicles].expand, ".weight", &expand));
    shape->hidden = expand->rows;
    shape->width = expand->columns;
    wf_error fault;
    if (wf_check_shape(*shape, &fault) != WF_OK)
        return wf_fail(self->error, WF_ERR_INPUT,
                       "the tensor %s makes hidden %d and width %d, with %d heads: %.200s",
                       expand->name, shape->hidden, shape->width, shape->heads, fault.message);
    return WF_OK;
}

static wf_status import_model(importer *self, int32_t heads) {
    wf_model_settings settings = {.shape = {.published = true, .heads = heads}};
    WF_TRY(check_list(self));
    WF_TRY(read_shape(self, &settings.shape));
    WF_TRY(wf_model_create(&settings, &self->model, self->error));
    WF_TRY(import_embedding(self));
    for (int32_t number = 0; number < settings.shape.layers; number++)
        WF_TRY(import_layer(self, number));
    WF_TRY(import_decoder(self));
    for (int32_t i = 0; i < self->count; i++)
        if (!self->used[i])
            return wf_fail(self->error, WF_ERR_INPUT,
                           "the tensor %.100s is not part of POMO's network",
                           self->tensors[i].name);
    return WF_OK;
}

wf_status wf_model_from_pomo(const wf_tensor *tensors, int32_t count, int32_t heads, wf_model **out,
                             wf_error *error) {
    *out = NULL;
    if (!tensors || count < 1)
        return wf_fail(error, WF_ERR_INPUT, "the checkpoint has no tensors");
    importer self = {tensors, count, calloc((size_t)count, sizeof(bool)), .error = error};
    wf_status status = self.used ? import_model(&self, heads) : wf_out_of_memory(error);
    free(self.used);
    if (status == WF_OK)
        *out = self.model;
    else
        wf_model_free(self.model);
    return status;
}
