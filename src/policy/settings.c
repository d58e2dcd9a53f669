#include "policy/settings.h"

#include "base/number.h"
#include "base/sort.h"
#include "base/status.h"

#include <math.h>
#include <string.h>

static const char *const COMPASS_PARTS[] = {"none", "decoder", "whole", NULL};

typedef struct {
    char text[300];
} word_list;

static void list_word(word_list *list, const char *word) {
    size_t used = strlen(list->text);
    snprintf(list->text + used, sizeof list->text - used, "%s%s", used ? ", " : "", word);
}

static wf_status read_word(const wf_setting *setting, const char *word, const char *place,
                           wf_error *error) {
    word_list known = {""};
    for (int32_t i = 0; setting->words[i]; i++) {
        if (word && strcmp(word, setting->words[i]) == 0) {
            *(int32_t *)setting->value = i;
            return WF_OK;
        }
        list_word(&known, setting->words[i]);
    }
    return wf_fail(error, WF_ERR_INPUT, "%s%s must be one of %s", place, setting->name, known.text);
}

static wf_status read_number(const wf_setting *setting, const json_t *value, const char *place,
                             wf_error *error) {
    double number = json_is_number(value) ? json_number_value(value) : NAN;
    bool whole = setting->kind != WF_NUMBER;
    if (!(number >= setting->least && number <= setting->most) ||
        (whole && number != floor(number)))
        return wf_fail(error, WF_ERR_INPUT, "%s%s must be a %snumber from %s to %s", place,
                       setting->name, whole ? "whole " : "",
                       wf_format_number(setting->least, 6).text,
                       wf_format_number(setting->most, 6).text);
    if (setting->kind == WF_COUNT32)
        *(int32_t *)setting->value = (int32_t)number;
    else if (setting->kind == WF_COUNT64)
        *(int64_t *)setting->value = (int64_t)number;
    else
        *(double *)setting->value = number;
    return WF_OK;
}

static wf_status read_setting(const wf_setting *setting, json_t *value, const char *place,
                              wf_error *error) {
    switch (setting->kind) {
    case WF_FLAG:
        *(bool *)setting->value = json_is_true(value);
        return json_is_boolean(value) ? WF_OK
                                      : wf_fail(error, WF_ERR_INPUT, "%s%s must be true or false",
                                                place, setting->name);
    case WF_STRING:
        *(const char **)setting->value = json_string_value(value);
        return json_string_length(value) > 0
                   ? WF_OK
                   : wf_fail(error, WF_ERR_INPUT, "%s%s must be text in quotes", place,
                             setting->name);
    case WF_WORD:
        return read_word(setting, json_string_value(value), place, error);
    case WF_NESTED:
        *(json_t **)setting->value = value;
        return WF_OK;
    default:
        return read_number(setting, value, place, error);
    }
}

wf_status wf_read_settings(json_t *object, const wf_setting *settings, const char *place,
                           wf_error *error) {
    if (object && !json_is_object(object))
        return wf_fail(error, WF_ERR_INPUT, "%sexpected settings within { and }", place);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(object, name, value) {
        const wf_setting *setting = settings;
        word_list known = {""};
        for (; setting->name && strcmp(setting->name, name) != 0; setting++)
            list_word(&known, setting->name);
        if (!setting->name)
            return wf_fail(error, WF_ERR_INPUT, "%s\"%.40s\" is not a setting; these are: %s",
                           place, name, known.text);
        WF_TRY(read_setting(setting, value, place, error));
    }
    return WF_OK;
}

static wf_status read_temperatures(json_t *object, wf_model_settings *settings, wf_error *error) {
    json_t *pairs[WF_SEARCHES] = {NULL};
    wf_setting members[WF_SEARCHES + 1] = {{NULL}};
    for (int search = 0, count = 0; search < WF_SEARCHES; search++)
        if (wf_samples(search))
            members[count++] =
                (wf_setting){.name = wf_search_name(search), WF_NESTED, .value = &pairs[search]};
    WF_TRY(wf_read_settings(object, members, "temperatures: ", error));
    for (int search = 0; search < WF_SEARCHES; search++) {
        double *pair = settings->temperatures[search];
        if (pairs[search] && (json_unpack(pairs[search], "[FF!]", &pair[0], &pair[1]) != 0 ||
                              fmin(pair[0], pair[1]) < 0.01 || fmax(pair[0], pair[1]) > 100))
            return wf_fail(error, WF_ERR_INPUT,
                           "temperatures: %s must be two numbers from 0.01 to 100, for 100 and for "
                           "200 stops, such as [1, 0.5]",
                           wf_search_name(search));
    }
    return WF_OK;
}

wf_status wf_read_model_settings(json_t *problem, json_t *shape, json_t *temperatures,
                                 wf_model_settings *settings, wf_error *error) {
    wf_shape *sizes = &settings->shape;
    int32_t number = wf_problem_number(*sizes), variant = wf_variant_number(*sizes);
    const wf_setting kind = {"problem", WF_WORD, &number, .words = WF_PROBLEM_NAMES};
    const wf_setting members[] = {
        {"variant", WF_WORD, &variant, .words = WF_VARIANT_NAMES},
        {"width", WF_COUNT32, &sizes->width, .least = 1, .most = 1e6},
        {"heads", WF_COUNT32, &sizes->heads, .least = 0, .most = 1e6},
        {"layers", WF_COUNT32, &sizes->layers, .least = 0, .most = 1e6},
        {"hidden", WF_COUNT32, &sizes->hidden, .least = 0, .most = 1e6},
        {"decoder_hidden", WF_COUNT32, &sizes->decoder_hidden, .least = 0, .most = 1e6},
        {"shortcut", WF_FLAG, .value = &sizes->shortcut},
        {"stops", WF_COUNT32, &sizes->stops, .least = 0, .most = 1e6},
        {NULL}};
    if (problem)
        WF_TRY(read_setting(&kind, problem, "", error));
    WF_TRY(wf_read_settings(shape, members, "model: ", error));
    sizes->vehicles = number == 1;
    sizes->task = (wf_task)WF_MAX(number - 1, 0);
    sizes->published = variant == 1;
    sizes->recurrent = (wf_recurrent_kind)WF_MAX(variant - 1, 0);
    return read_temperatures(temperatures, settings, error);
}

json_t *wf_model_settings_to_json(const wf_model_settings *settings) {
    json_t *temperatures = json_object();
    for (int search = 0; temperatures && search < WF_SEARCHES; search++) {
        const double *pair = settings->temperatures[search];
        if (pair[0] && json_object_set_new(temperatures, wf_search_name(search),
                                           json_pack("[ff]", pair[0], pair[1])) != 0) {
            json_decref(temperatures);
            temperatures = NULL;
        }
    }
    wf_shape shape = settings->shape;
    return json_pack("{s:s, s:{s:s, s:i, s:i, s:i, s:i, s:i, s:i, s:b}, s:b, s:b, s:s, s:o}",
                     "problem", WF_PROBLEM_NAMES[wf_problem_number(shape)], "model", "variant",
                     WF_VARIANT_NAMES[wf_variant_number(shape)], "width", shape.width, "heads",
                     shape.heads, "layers", shape.layers, "hidden", shape.hidden, "decoder_hidden",
                     shape.decoder_hidden, "stops", shape.stops, "shortcut", shape.shortcut,
                     "memento", settings->memento, "critic", settings->critic, "compass",
                     COMPASS_PARTS[settings->compass], "temperatures", temperatures);
}

wf_status wf_model_settings_from_json(json_t *object, wf_model_settings *settings,
                                      wf_error *error) {
    json_t *problem = NULL, *shape = NULL, *temperatures = NULL;
    int32_t compass = WF_COMPASS_NONE;
    *settings = (wf_model_settings){0};
    const wf_setting members[] = {{"problem", WF_NESTED, .value = &problem},
                                  {"model", WF_NESTED, .value = &shape},
                                  {"memento", WF_FLAG, .value = &settings->memento},
                                  {"critic", WF_FLAG, .value = &settings->critic},
                                  {"compass", WF_WORD, &compass, .words = COMPASS_PARTS},
                                  {"temperatures", WF_NESTED, .value = &temperatures},
                                  {NULL}};
    WF_TRY(wf_read_settings(object, members, "", error));
    settings->compass = (wf_compass_part)compass;
    return wf_read_model_settings(problem, shape, temperatures, settings, error);
}
