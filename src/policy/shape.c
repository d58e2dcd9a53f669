#include "policy/shape.h"

#include "base/status.h"
#include "nn/matrix.h"

const char *const WF_PROBLEM_NAMES[] = {"tsp", "cvrp", "hull", "delaunay", NULL};
const char *const WF_VARIANT_NAMES[] = {"distance", "published", "seq2seq", "seq2seq+attention",
                                        "pointer",  "actor",     NULL};

const char *wf_task_name(wf_task task) {
    return task == WF_TASK_HULL || task == WF_TASK_DELAUNAY
               ? WF_PROBLEM_NAMES[wf_problem_number((wf_shape){.task = task})]
               : NULL;
}

enum { WIDEST = 1024, MOST_HIDDEN = 4096 };

static bool is_padded(int32_t size, int32_t most) {
    return size >= 0 && size <= most && size % WF_PADDING == 0;
}

static wf_status check_recurrent(wf_shape shape, wf_error *error) {
    const char *variant = WF_VARIANT_NAMES[wf_variant_number(shape)];
    if (shape.heads || shape.layers || shape.hidden || shape.decoder_hidden)
        return wf_fail(error, WF_ERR_INPUT,
                       "the %s variant has a width, but no heads, layers or hidden sizes", variant);
    if (shape.vehicles || (shape.recurrent == WF_ACTOR && shape.task != WF_TASK_ROUTES))
        return wf_fail(error, WF_ERR_INPUT, "the %s variant cannot learn %s", variant,
                       WF_PROBLEM_NAMES[wf_problem_number(shape)]);
    if (wf_has_fixed_outputs(shape) && (shape.stops < 3 || shape.stops > WF_MAX_POLICY_STOPS))
        return wf_fail(error, WF_ERR_INPUT,
                       "the %s variant needs its number of stops, from 3 to %d", variant,
                       WF_MAX_POLICY_STOPS);
    return WF_OK;
}

wf_status wf_check_shape(wf_shape shape, wf_error *error) {
    if (!shape.width || !is_padded(shape.width, WIDEST))
        return wf_fail(error, WF_ERR_INPUT, "width must be a multiple of %d, up to %d", WF_PADDING,
                       WIDEST);
    if (shape.stops && !wf_has_fixed_outputs(shape))
        return wf_fail(error, WF_ERR_INPUT, "only the seq2seq variants have a number of stops");
    if (shape.shortcut && shape.recurrent != WF_ACTOR)
        return wf_fail(error, WF_ERR_INPUT, "only the actor variant has a shortcut");
    if (shape.recurrent != WF_NOT_RECURRENT)
        return check_recurrent(shape, error);
    if (shape.task != WF_TASK_ROUTES)
        return wf_fail(error, WF_ERR_INPUT, "%s needs the pointer variant, or a seq2seq one",
                       WF_PROBLEM_NAMES[wf_problem_number(shape)]);
    if (shape.heads < 1 || shape.heads > shape.width || shape.width % (2 * shape.heads) != 0)
        return wf_fail(error, WF_ERR_INPUT,
                       "heads must divide the width, %d, into parts of an even size", shape.width);
    if (shape.layers < 1 || shape.layers > WF_MOST_LAYERS)
        return wf_fail(error, WF_ERR_INPUT, "layers must be from 1 to %d", WF_MOST_LAYERS);
    if (!shape.hidden || !is_padded(shape.hidden, MOST_HIDDEN) ||
        !is_padded(shape.decoder_hidden, MOST_HIDDEN))
        return wf_fail(error, WF_ERR_INPUT,
                       "hidden and decoder_hidden must be multiples of %d, up to %d", WF_PADDING,
                       MOST_HIDDEN);
    return WF_OK;
}

wf_status wf_check_stops(wf_shape shape, int32_t stops, wf_error *error) {
    if (!wf_has_fixed_outputs(shape) || stops == shape.stops)
        return WF_OK;
    return wf_fail(error, WF_ERR_INPUT,
                   "this %s model has an output for each of %d stops, and cannot take %d; a "
                   "pointer model takes any number",
                   WF_VARIANT_NAMES[wf_variant_number(shape)], shape.stops, stops);
}
