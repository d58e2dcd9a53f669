/* Settings in JSON, as training configurations and weight files hold them. */
#ifndef WF_POLICY_SETTINGS_H
#define WF_POLICY_SETTINGS_H

#include "policy/model.h"

#include <jansson.h>

/* A member of an object. The type of `value` goes by the kind: bool, int32_t, int64_t, double,
 * const char *, an int32_t for the place among `words`, and json_t *. */
typedef struct {
    const char *name;
    enum { WF_FLAG, WF_COUNT32, WF_COUNT64, WF_NUMBER, WF_STRING, WF_WORD, WF_NESTED } kind;
    void *value;
    double least, most;
    const char *const *words; /* ends with NULL */
} wf_setting;

/* Fills in the settings that `object` has, and refuses any others. It may be NULL. `settings` ends
 * with one that has no name, and `place` begins each message. */
wf_status wf_read_settings(json_t *object, const wf_setting *settings, const char *place,
                           wf_error *error);

/* The members "problem", "model" and "temperatures", each of which may be NULL, and then leaves the
 * settings as they are. */
wf_status wf_read_model_settings(json_t *problem, json_t *shape, json_t *temperatures,
                                 wf_model_settings *settings, wf_error *error);

/* NULL without memory. */
json_t *wf_model_settings_to_json(const wf_model_settings *settings);
wf_status wf_model_settings_from_json(json_t *object, wf_model_settings *settings, wf_error *error);

#endif
