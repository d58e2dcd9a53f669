/* What the JSON and GeoJSON forms share. */
#ifndef WF_IO_JSON_H
#define WF_IO_JSON_H

#include "io/formats.h"
#include "io/matcher.h"

struct json_t;

bool wf_is_utf8(const char *text);

void wf_put_json_string(wf_writer *out, const char *text);
void wf_put_json_pair(wf_writer *out, const double *pair);

/* A comma, then the member; null where the value is not finite. */
void wf_put_json_member(wf_writer *out, const char *name, double value, int32_t significant);

/* A route's members from "cost" to "duration", each after a comma. */
void wf_put_json_route(wf_writer *out, const wf_result *result, int32_t route);

/* The members from "status" to "rounding", without braces. */
void wf_put_json_summary(wf_writer *out, const wf_result *result);

/* Fills in a mention's id from a string or a whole number, which is kept in `digits`. */
void wf_mention_id(wf_mention *mention, const struct json_t *id, wf_digits *digits);

/* Fills in its position from an array, whose first two numbers are `swapped` in GeoJSON. */
void wf_mention_position(wf_mention *mention, const struct json_t *pair, bool swapped);

wf_status wf_read_geojson(wf_matcher *matcher, const struct json_t *root);

#endif
