#include "train/configuration.h"

#include "base/sort.h"
#include "io/text.h"
#include "policy/settings.h"

#include <libgen.h>

const char *const WF_LOSS_NAMES[] = {"imitation", "pomo",       "memento", "compass",
                                     "critic",    "supervised", NULL};

enum { MEASUREMENTS = 20, FEWEST_STOPS = 3, USUAL_STOPS = 50 };
enum { TOUR_LABEL_ITERATIONS = 16, VEHICLE_LABEL_ITERATIONS = 30000, HELD_OUT_EFFORT = 10 };

/* In the order of WF_VARIANT_NAMES. */
static const wf_shape USUAL_SHAPES[] = {
    {.width = 64, .heads = 4, .layers = 6, .hidden = 256},
    {.published = true, .width = 128, .heads = 8, .layers = 6, .hidden = 512},
    {.recurrent = WF_SEQ2SEQ, .width = 128},
    {.recurrent = WF_SEQ2SEQ_ATTENTION, .width = 128},
    {.recurrent = WF_POINTER, .width = 128},
    {.recurrent = WF_ACTOR, .shortcut = true, .width = 128}};

static const wf_stage USUAL[] = {
    [WF_LOSS_IMITATION] = {.batch = 16, .muon = true, .rate = 3e-3, .starts = 4, .labels = 10000},
    [WF_LOSS_POMO] = {.batch = 16, .muon = true, .rate = 3e-4, .starts = 32},
    [WF_LOSS_MEMENTO] = {.batch = 8, .rate = 1e-2, .starts = 16, .attempts = 50},
    [WF_LOSS_COMPASS] = {.batch = 8, .rate = 1e-4, .starts = 10, .latents = 16},
    [WF_LOSS_CRITIC] = {.batch = 128, .muon = true, .rate = 1e-3, .starts = 1},
    [WF_LOSS_SUPERVISED] = {.batch = 128, .muon = true, .rate = 1e-2, .starts = 1}};

static int64_t label_iterations(const wf_configuration *configuration) {
    return configuration->model.shape.vehicles ? VEHICLE_LABEL_ITERATIONS : TOUR_LABEL_ITERATIONS;
}

static wf_status read_range(json_t *range, wf_stage *stage, const char *place, wf_error *error) {
    const wf_setting members[] = {
        {"from", WF_COUNT32, &stage->fewest_stops, FEWEST_STOPS, WF_MAX_POLICY_STOPS - 1, NULL},
        {"to", WF_COUNT32, stage->stops, FEWEST_STOPS, WF_MAX_POLICY_STOPS - 1, NULL},
        {NULL}};
    WF_TRY(wf_read_settings(range, members, place, error));
    stage->size_count = 1;
    if (stage->loss == WF_LOSS_IMITATION)
        return wf_fail(error, WF_ERR_INPUT, "%simitation keeps labels for each size, so list them",
                       place);
    if (!stage->fewest_stops || stage->fewest_stops > stage->stops[0])
        return wf_fail(error, WF_ERR_INPUT, "%sa range of stops is as in {\"from\": 5, \"to\": 50}",
                       place);
    return WF_OK;
}

static wf_status read_sizes(json_t *sizes, wf_stage *stage, int32_t usual, const char *place,
                            wf_error *error) {
    if (json_is_object(sizes))
        return read_range(sizes, stage, place, error);
    bool listed = json_is_array(sizes);
    size_t count = listed ? json_array_size(sizes) : 1;
    bool valid = count >= 1 && count <= WF_MOST_SIZES;
    for (size_t i = 0; valid && i < count; i++) {
        double stops = sizes ? json_number_value(listed ? json_array_get(sizes, i) : sizes) : usual;
        valid = stops >= FEWEST_STOPS && stops < WF_MAX_POLICY_STOPS && stops == floor(stops);
        stage->stops[stage->size_count++] = valid ? (int32_t)stops : 0;
    }
    return valid ? WF_OK
                 : wf_fail(error, WF_ERR_INPUT,
                           "%sstops must be a whole number from %d to %d, or a list of up to %d",
                           place, FEWEST_STOPS, WF_MAX_POLICY_STOPS - 1, WF_MOST_SIZES);
}

/* Settings that a loss has no use for are refused like unknown ones. */
static wf_status read_members(json_t *object, wf_stage *stage, json_t **sizes, const char *place,
                              wf_error *error) {
    static const char *const OPTIMISERS[] = {"adamw", "muon", NULL};
    enum {
        IMITATION = 1,
        POMO = 2,
        MEMENTO = 4,
        COMPASS = 8,
        CRITIC = 16,
        SUPERVISED = 32,
        ALL = 63
    };
    const struct {
        int losses;
        wf_setting setting;
    } known[] = {{ALL, {"loss", WF_WORD, &stage->loss, .words = WF_LOSS_NAMES}},
                 {ALL, {"steps", WF_COUNT64, &stage->steps, 1, 1e12, NULL}},
                 {ALL, {"batch", WF_COUNT32, &stage->batch, 1, 1e6, NULL}},
                 {ALL, {"stops", WF_NESTED, .value = sizes}},
                 {ALL, {"optimiser", WF_WORD, &stage->muon, .words = OPTIMISERS}},
                 {ALL, {"rate", WF_NUMBER, &stage->rate, 1e-12, 1, NULL}},
                 {ALL, {"weight_decay", WF_NUMBER, &stage->weight_decay, 0, 1, NULL}},
                 {ALL, {"clip", WF_NUMBER, &stage->clip, 1e-9, 1e9, NULL}},
                 {ALL, {"warm_up", WF_NUMBER, &stage->warm_up, 0, 1, NULL}},
                 {ALL, {"cool_down", WF_NUMBER, &stage->cool_down, 0, 1, NULL}},
                 {ALL, {"measure_every", WF_COUNT64, &stage->measure_every, 1, 1e12, NULL}},
                 {ALL - SUPERVISED,
                  {"starts", WF_COUNT32, &stage->starts,
                   1 << stage->loss & (IMITATION | CRITIC) ? 1 : 2, WF_MAX_POLICY_STOPS, NULL}},
                 {IMITATION, {"labels", WF_COUNT32, &stage->labels, 1, 2e6, NULL}},
                 {IMITATION | SUPERVISED,
                  {"label_iterations", WF_COUNT64, &stage->label_iterations, 1, 1e12, NULL}},
                 {POMO | MEMENTO | COMPASS | CRITIC,
                  {"temperature", WF_NUMBER, &stage->temperature, 0.01, 100, NULL}},
                 {MEMENTO | COMPASS, {"network_rate", WF_NUMBER, &stage->network_rate, 0, 1, NULL}},
                 {MEMENTO, {"attempts", WF_COUNT32, &stage->attempts, 2, 1e5, NULL}},
                 {COMPASS, {"latents", WF_COUNT32, &stage->latents, 2, 1024, NULL}}};
    wf_setting members[WF_COUNT(known) + 1] = {{NULL}};
    for (size_t i = 0, count = 0; i < WF_COUNT(known); i++)
        if (known[i].losses >> stage->loss & 1)
            members[count++] = known[i].setting;
    return wf_read_settings(object, members, place, error);
}

static bool suits(wf_loss loss, wf_shape shape) {
    if (loss == WF_LOSS_SUPERVISED)
        return wf_is_speller(shape);
    if (loss == WF_LOSS_COMPASS || loss == WF_LOSS_CRITIC)
        return wf_is_policy(shape) &&
               (loss == WF_LOSS_COMPASS) == (shape.recurrent == WF_NOT_RECURRENT);
    return wf_is_policy(shape);
}

static wf_status check_stage(const wf_stage *stage, wf_shape shape, const char *place,
                             wf_error *error) {
    if (!suits(stage->loss, shape))
        return wf_fail(error, WF_ERR_INPUT, "%sthe %s loss cannot train the %s variant on %s",
                       place, WF_LOSS_NAMES[stage->loss],
                       WF_VARIANT_NAMES[wf_variant_number(shape)],
                       WF_PROBLEM_NAMES[wf_problem_number(shape)]);
    for (int32_t i = 0; i < stage->size_count; i++)
        WF_TRY(wf_check_stops(shape, stage->stops[i], error));
    return stage->fewest_stops ? wf_check_stops(shape, stage->fewest_stops, error) : WF_OK;
}

static wf_status read_stage(wf_configuration *configuration, json_t *object, wf_error *error) {
    wf_stage *stage = &configuration->stages[configuration->stage_count++];
    char place[32];
    snprintf(place, sizeof place, "stage %d: ", configuration->stage_count);
    const char *loss = json_string_value(json_object_get(object, "loss"));
    int32_t kind = 0;
    while (WF_LOSS_NAMES[kind] && !(loss && strcmp(loss, WF_LOSS_NAMES[kind]) == 0))
        kind++;
    /* The loss decides which other settings there are, so it is the first fault to name. */
    if (!WF_LOSS_NAMES[kind])
        return wf_fail(
            error, WF_ERR_INPUT,
            "%sit needs a loss, one of imitation, pomo, memento, compass, critic, supervised",
            place);
    *stage = USUAL[kind];
    stage->loss = kind;
    stage->clip = stage->temperature = 1;
    stage->warm_up = 0.03;
    stage->cool_down = 0.5;
    stage->label_iterations = label_iterations(configuration);
    json_t *sizes = NULL;
    WF_TRY(read_members(object, stage, &sizes, place, error));
    if (!stage->steps)
        return wf_fail(error, WF_ERR_INPUT, "%sit needs a number of steps", place);
    if (configuration->instances.text[0] && (sizes || json_object_get(object, "labels")))
        return wf_fail(
            error, WF_ERR_INPUT,
            "%sstops and labels describe generated instances, and do not go with a folder", place);
    if (!stage->measure_every)
        stage->measure_every = WF_MAX(stage->steps / MEASUREMENTS, 1);
    wf_shape shape = configuration->model.shape;
    WF_TRY(read_sizes(sizes, stage, shape.stops ? shape.stops : USUAL_STOPS, place, error));
    return check_stage(stage, shape, place, error);
}

static wf_status read_held_out(wf_configuration *configuration, json_t *object, wf_error *error) {
    configuration->held_out.count = 64;
    configuration->held_out.stops = configuration->stages[configuration->stage_count - 1].stops[0];
    configuration->held_out.iterations = HELD_OUT_EFFORT * label_iterations(configuration);
    const wf_setting members[] = {
        {"count", WF_COUNT32, &configuration->held_out.count, 1, 1e5, NULL},
        {"stops", WF_COUNT32, &configuration->held_out.stops, FEWEST_STOPS, WF_MAX_POLICY_STOPS - 1,
         NULL},
        {"iterations", WF_COUNT64, &configuration->held_out.iterations, 1, 1e12, NULL},
        {NULL}};
    WF_TRY(wf_read_settings(object, members, "held_out: ", error));
    return wf_check_stops(configuration->model.shape, configuration->held_out.stops, error);
}

static wf_status read_model(wf_configuration *configuration, const char *home, const char *initial,
                            wf_error *error) {
    json_t *problem = json_object_get(configuration->root, "problem");
    json_t *shape = json_object_get(configuration->root, "model");
    json_t *temperatures = json_object_get(configuration->root, "temperatures");
    wf_model_settings *settings = &configuration->model;
    if (!problem)
        return wf_fail(error, WF_ERR_INPUT, "it needs a problem: one of tsp, cvrp, hull, delaunay");
    if (initial && shape)
        return wf_fail(error, WF_ERR_INPUT, "give either model, for a new one, or initial");
    WF_TRY(wf_read_model_settings(problem, shape, NULL, settings, error));
    wf_shape asked = settings->shape;
    if (asked.task != WF_TASK_ROUTES && !json_object_get(shape, "variant"))
        asked.recurrent = WF_POINTER;
    settings->shape = USUAL_SHAPES[wf_variant_number(asked)];
    if (initial) {
        wf_file_path path = wf_path_in(wf_shipped_name_in(initial) ? "" : home, initial);
        WF_TRY(wf_model_read(&(wf_input){.path = path.text}, &configuration->initial, error));
        *settings = configuration->initial->settings;
        if (wf_problem_number(settings->shape) != wf_problem_number(asked))
            return wf_fail(error, WF_ERR_INPUT, "the initial model is not trained for %s",
                           json_string_value(problem));
    }
    WF_TRY(wf_read_model_settings(problem, shape, temperatures, settings, error));
    return wf_check_shape(settings->shape, error);
}

static wf_status read_root(wf_configuration *configuration, const char *home, const char *output,
                           wf_error *error) {
    const char *own_output = NULL, *instances = NULL, *initial = NULL;
    json_t *stages = NULL, *held_out = NULL, *read_later = NULL;
    const wf_setting members[] = {
        {"problem", WF_NESTED, .value = &read_later},
        {"model", WF_NESTED, .value = &read_later},
        {"initial", WF_STRING, .value = &initial},
        {"temperatures", WF_NESTED, .value = &read_later},
        {"output", WF_STRING, .value = &own_output},
        {"instances", WF_STRING, .value = &instances},
        {"capacity", WF_NUMBER, &configuration->capacity, 1e-100, 1e100, NULL},
        {"seed", WF_COUNT64, &configuration->seed, 0, 1e15, NULL},
        {"bfloat16", WF_FLAG, .value = &configuration->bfloat16},
        {"held_out", WF_NESTED, .value = &held_out},
        {"stages", WF_NESTED, .value = &stages},
        {NULL}};
    WF_TRY(wf_read_settings(configuration->root, members, "", error));
    WF_TRY(read_model(configuration, home, initial, error));
    if (instances && wf_is_speller(configuration->model.shape))
        return wf_fail(
            error, WF_ERR_INPUT,
            "the pointer and seq2seq variants learn from generated points, not from instances");
    if (instances)
        configuration->instances = wf_path_in(home, instances);
    if (configuration->capacity > 0 && !(instances && configuration->model.shape.vehicles))
        return wf_fail(error, WF_ERR_INPUT, "capacity goes with a folder of cvrp instances");
    if (json_array_size(stages) < 1 || json_array_size(stages) > WF_MOST_STAGES)
        return wf_fail(error, WF_ERR_INPUT, "stages must be a list of 1 to %d stages",
                       WF_MOST_STAGES);
    for (size_t i = 0; i < json_array_size(stages); i++)
        WF_TRY(read_stage(configuration, json_array_get(stages, i), error));
    WF_TRY(read_held_out(configuration, held_out, error));
    if (!output && !own_output)
        return wf_fail(error, WF_ERR_INPUT, "the run needs a folder: set output, or give -o");
    configuration->output = output ? wf_path_in("", output) : wf_path_in(home, own_output);
    return WF_OK;
}

wf_status wf_configuration_read(wf_configuration *configuration, const wf_input *input,
                                const char *output, wf_error *error) {
    *configuration = (wf_configuration){.seed = 1};
    wf_text text;
    WF_TRY(wf_text_load(&text, input, WF_TEXT_SETTINGS, error));
    json_error_t fault;
    configuration->root =
        json_loadb(text.begin, (size_t)(text.end - text.begin), JSON_REJECT_DUPLICATES, &fault);
    wf_text_free(&text);
    wf_file_path path = wf_path_in("", input->path ? input->path : "");
    wf_status status =
        configuration->root
            ? read_root(configuration, dirname(path.text), output, error)
            : wf_fail(error, WF_ERR_INPUT, "line %d: this is not JSON: %s", fault.line, fault.text);
    return wf_blame(input->path, status, error);
}

json_t *wf_recipe_of(const wf_configuration *configuration, int32_t stages) {
    json_t *recipe = json_deep_copy(configuration->root);
    json_object_del(recipe, "output");
    json_object_del(recipe, "held_out");
    /* The files that are not held out are the ones that are learned from. */
    if (configuration->instances.text[0])
        json_object_set_new(recipe, "held_out",
                            json_pack("{s:i}", "count", configuration->held_out.count));
    json_object_del(recipe, "temperatures");
    json_t *list = json_object_get(recipe, "stages");
    while (json_array_size(list) > (size_t)stages)
        json_array_remove(list, (size_t)stages);
    for (size_t i = 0; i < json_array_size(list); i++)
        json_object_del(json_array_get(list, i), "measure_every");
    return recipe;
}

void wf_configuration_free(wf_configuration *configuration) {
    json_decref(configuration->root);
    wf_model_free(configuration->initial);
}
