#include "policy/model.h"

#include "base/status.h"
#include "policy/actor.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define COMPASS_PREFIX "compass."

static void lay_out_attention(wf_model *model) {
    wf_layout_of_weights *layout = &model->layout;
    wf_shape shape = model->plain.shape = model->settings.shape;
    layout->part = WF_PART_ENCODER;
    model->plain.encoder = wf_add_encoder(layout, "", shape);
    layout->part = WF_PART_DECODER;
    model->plain.decoder = wf_add_decoder(layout, "", shape, false);
    model->with_latents = model->plain;
    layout->part = WF_PART_COMPASS | WF_PART_ENCODER;
    if (model->settings.compass == WF_COMPASS_WHOLE)
        model->with_latents.encoder = wf_add_encoder(layout, COMPASS_PREFIX, shape);
    layout->part = WF_PART_COMPASS | WF_PART_DECODER;
    if (model->settings.compass != WF_COMPASS_NONE)
        model->with_latents.decoder = wf_add_decoder(layout, COMPASS_PREFIX, shape, true);
}

static void lay_out(wf_model *model) {
    wf_layout_of_weights *layout = &model->layout;
    wf_shape shape = model->settings.shape;
    if (shape.recurrent == WF_NOT_RECURRENT)
        lay_out_attention(model);
    else
        model->recurrent = wf_add_recurrent(layout, shape, WF_PART_ENCODER, WF_PART_DECODER);
    layout->part = WF_PART_CRITIC;
    if (model->settings.critic)
        model->critic = wf_add_critic(layout, shape.width);
    layout->part = WF_PART_MEMENTO;
    layout->prefix[0] = '\0';
    if (model->settings.memento)
        model->memory =
            wf_add_tensor(layout, "memento", "", 1, sizeof(wf_memory_network) / sizeof(wf_real),
                          (wf_start){.spread = 1 / sqrt(WF_MEMORY_WIDTH)});
}

wf_status wf_model_create(const wf_model_settings *settings, wf_model **out, wf_error *error) {
    *out = NULL;
    WF_TRY(wf_check_shape(settings->shape, error));
    if (settings->shape.recurrent != WF_NOT_RECURRENT && settings->compass != WF_COMPASS_NONE)
        return wf_fail(error, WF_ERR_INPUT, "a recurrent network has no compass part");
    wf_model *model = calloc(1, sizeof *model);
    if (!model)
        return wf_out_of_memory(error);
    model->settings = *settings;
    lay_out(model);
    size_t bytes = model->layout.size * sizeof(wf_real);
    model->weights = model->layout.failed ? NULL : aligned_alloc(64, bytes);
    if (!model->weights) {
        wf_model_free(model);
        return wf_out_of_memory(error);
    }
    memset(model->weights, 0, bytes);
    *out = model;
    return WF_OK;
}

static bool copy_tensor(wf_model *model, const wf_tensor_entry *tensor, const wf_model *source,
                        const char *name) {
    const wf_tensor_entry *original = source ? wf_find_tensor(&source->layout, name) : NULL;
    if (original)
        memcpy(model->weights + tensor->place.offset, source->weights + original->place.offset,
               wf_padded_size(tensor->place) * sizeof(wf_real));
    return original;
}

void wf_model_start(wf_model *model, const wf_model *source, uint64_t seed) {
    for (int32_t i = 0; i < model->layout.count; i++) {
        const wf_tensor_entry *tensor = &model->layout.tensors[i];
        if (copy_tensor(model, tensor, source, tensor->name) ||
            (tensor->part & WF_PART_COMPASS &&
             copy_tensor(model, tensor, model, tensor->name + strlen(COMPASS_PREFIX))))
            continue;
        wf_start_tensor(model->weights, tensor, seed);
        if (tensor->part == WF_PART_MEMENTO) {
            wf_memory_network *network =
                (wf_memory_network *)(model->weights + tensor->place.offset);
            memset(network->last, 0, sizeof network->last);
            network->last_bias = 0;
        }
    }
}

wf_policy wf_model_policy(const wf_model *model, bool latents, wf_real *gradient) {
    wf_net net = {.backend = wf_cpu_backend(), .weights = model->weights};
    net.gradient = gradient;
    if (model->settings.shape.recurrent != WF_NOT_RECURRENT)
        return wf_actor_policy(&model->recurrent, net);
    return wf_attention_policy(latents ? &model->with_latents : &model->plain, net);
}

wf_net wf_take_net(wf_workspace *workspace, const wf_model *model) {
    wf_net net = {workspace->backend, model->weights, NULL};
    if (net.backend->batch_rollouts)
        net.weights = wf_take_copy(workspace, model->weights, model->layout.size, sizeof(wf_real));
    return net;
}

/* A power of the size from 100 stops to 400, and level outside that. */
double wf_model_temperature(const wf_model *model, wf_search_kind search, int32_t stops) {
    const double *known = model->settings.temperatures[search];
    return known[0] ? known[0] * pow(known[1] / known[0], fmin(fmax(log2(stops / 100.0), 0), 2))
                    : 1;
}

wf_model_facts wf_model_describe(const wf_model *model) {
    wf_shape shape = model->settings.shape;
    wf_model_facts facts = {.problem = WF_PROBLEM_NAMES[wf_problem_number(shape)],
                            .variant = WF_VARIANT_NAMES[wf_variant_number(shape)],
                            .stops = shape.stops,
                            .width = shape.width,
                            .heads = shape.heads,
                            .layers = shape.layers,
                            .hidden = shape.hidden,
                            .memento = model->settings.memento,
                            .compass = model->settings.compass != WF_COMPASS_NONE};
    for (int32_t i = 0; i < model->layout.count; i++)
        facts.parameters +=
            (int64_t)model->layout.tensors[i].place.rows * model->layout.tensors[i].place.columns;
    return facts;
}

const char *wf_search_name(wf_search_kind search) {
    static const char *const NAMES[WF_SEARCHES] = {
        "auto",    "greedy",  "sample",          "sgbs",   "eas",
        "memento", "compass", "memento+compass", "active", "beam"};
    return (unsigned)search < WF_SEARCHES ? NAMES[search] : NULL;
}

void wf_model_free(wf_model *model) {
    if (!model)
        return;
    free(model->layout.tensors);
    free(model->weights);
    free(model);
}
