/* What the JSON forms share. */
#ifndef WF_IO_JSON_H
#define WF_IO_JSON_H

#include "io/formats.h"
#include "io/matcher.h"

struct json_t;

bool wf_is_utf8(const char *text);

void wf_put_json_string(wf_writer *out, const char *text);
void wf_put_json_pair(wf_writer *out, const double *pair);

/* null where the value is not finite. */
void wf_put_json_number(wf_writer *out, double value, int32_t significant);

/* A comma, then the member; null where the value is not finite. */
void wf_put_json_member(wf_writer *out, const char *name, double value, int32_t significant);

/* A comma, then the member "file"; `name` may be NULL. */
void wf_put_json_file(wf_writer *out, const char *name);

/* A route's members from "cost" to "duration", each after a comma. */
void wf_put_json_route(wf_writer *out, const wf_result *result, int32_t route);

/* The members from "status" to "rounding", without braces. */
void wf_put_json_summary(wf_writer *out, const wf_result *result);

typedef wf_status wf_json_fn(void *subject, const struct json_t *root);

/* Parses the text, refuses a newer format version, and hands the tree to `read`. */
wf_status wf_read_json(const wf_text *text, wf_json_fn *read, void *subject);

/* NULL where the member is absent or null. */
const struct json_t *wf_json_member(const struct json_t *object, const char *name);

/* A string, or a whole number, which is kept in `digits`; NULL for anything else. */
const char *wf_json_id(const struct json_t *id, wf_digits *digits);

/* Fills in a mention's position from an array, whose first two numbers are `swapped` in GeoJSON. */
void wf_mention_position(wf_mention *mention, const struct json_t *pair, bool swapped);

wf_status wf_read_geojson(wf_matcher *matcher, const struct json_t *root);

#endif
