/* Plans as JSON. They are written as a stream, since a tree would outweigh a large problem. */
#include "io/json.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>

static bool is_plain(const char *text) {
    while ((signed char)*text >= ' ' && *text != '"' && *text != '\\' && *text != 0x7f)
        text++;
    return !*text;
}

bool wf_is_utf8(const char *text) {
    if (is_plain(text))
        return true;
    json_t *string = json_string(text);
    bool valid = string != NULL;
    json_decref(string);
    return valid;
}

static int put_chunk(const char *text, size_t length, void *out) {
    wf_put_bytes(out, text, length);
    return 0;
}

void wf_put_json_string(wf_writer *out, const char *text) {
    json_t *string = is_plain(text) ? NULL : json_string(text);
    if (string) {
        if (json_dump_callback(string, put_chunk, out, JSON_ENCODE_ANY) != 0)
            out->failure = ENOMEM;
        json_decref(string);
        return;
    }
    /* Plain ASCII, or a path that is not UTF-8, whose other bytes JSON cannot hold. */
    wf_put_char(out, '"');
    for (; *text; text++)
        wf_put_char(
            out, (char)((signed char)*text < ' ' || *text == '"' || *text == '\\' ? '?' : *text));
    wf_put_char(out, '"');
}

void wf_put_json_number(wf_writer *out, double value, int32_t significant) {
    wf_put(out, isfinite(value) ? wf_format_number(value, significant).text : "null");
}

void wf_put_json_member(wf_writer *out, const char *name, double value, int32_t significant) {
    wf_put(out, ", \"");
    wf_put(out, name);
    wf_put(out, "\": ");
    wf_put_json_number(out, value, significant);
}

void wf_put_json_summary(wf_writer *out, const wf_result *result) {
    const wf_problem *problem = result->problem;
    wf_summary summary = result->plan->summary;
    bool optimal = summary.stop == WF_STOP_OPTIMAL;
    double bound = optimal ? result->cost : summary.bound;
    wf_print(out, "\"status\": \"%s\"", optimal ? "optimal" : "feasible");
    wf_put_json_member(out, "cost", result->cost, WF_EXACT);
    wf_put_json_member(out, "bound", bound, WF_EXACT);
    wf_put_json_member(out, "gap", wf_gap(result->cost, bound), 15);
    wf_print(out, ", \"unit\": %s, \"open\": %s, \"rounding\": \"%s\"",
             wf_problem_unit(problem) ? "\"m\"" : "null", problem->open ? "true" : "false",
             wf_rounding_name(problem->rounding));
}

void wf_put_json_file(wf_writer *out, const char *name) {
    wf_put(out, ", \"file\": ");
    if (name)
        wf_put_json_string(out, name);
    else
        wf_put(out, "null");
}

typedef enum { IDS, ROWS, COORDINATES } list;

static void put_list(wf_writer *out, const wf_result *result, int32_t route, list kind) {
    static const char *const OPENINGS[] = {"\"stops\": [", ", \"rows\": [", ", \"coordinates\": ["};
    const wf_problem *problem = result->problem;
    wf_id_buffer buffer;
    wf_put(out, OPENINGS[kind]);
    const int32_t *bounds = result->plan->route_starts + route;
    for (int32_t i = bounds[0]; i < bounds[1]; i++) {
        int32_t stop = wf_stop_at(result, i);
        if (i > bounds[0])
            wf_put(out, ", ");
        if (kind == IDS) {
            wf_put_json_string(out, wf_problem_id(problem, stop, &buffer));
        } else if (kind == ROWS) {
            wf_put_integer(out, stop + 1);
        } else {
            wf_put_json_pair(out, wf_position(problem, stop));
        }
    }
    wf_put_char(out, ']');
}

void wf_put_json_pair(wf_writer *out, const double *pair) {
    wf_put_char(out, '[');
    wf_put_exact(out, pair[0]);
    wf_put(out, ", ");
    wf_put_exact(out, pair[1]);
    wf_put_char(out, ']');
}

void wf_put_json_route(wf_writer *out, const wf_result *result, int32_t route) {
    wf_route_summary whole = {.cost = result->cost};
    bool timed = wf_has_times(result->problem);
    if (timed || wf_has_vehicles(&result->problem->fleet))
        whole = wf_summarise_route(result->problem, result->plan, route);
    wf_put_json_member(out, "cost", whole.cost, WF_EXACT);
    wf_put_json_member(out, "load", whole.load, WF_SUM_DIGITS);
    if (timed) {
        wf_put_json_member(out, "departure", whole.departure, WF_SUM_DIGITS);
        wf_put_json_member(out, "duration", whole.duration, WF_SUM_DIGITS);
    }
}

static void put_times(wf_writer *out, const wf_result *result, int32_t route, bool starts) {
    wf_put(out, starts ? ", \"starts\": [" : ", \"arrivals\": [");
    wf_drive drive = wf_drive_route(result->problem, result->plan, route);
    while (wf_drive_on(&drive) && !wf_is_back(&drive)) {
        wf_put(out, drive.position ? ", " : "");
        wf_put_digits(
            out, wf_format_number(starts ? drive.visit.start : drive.visit.arrival, WF_SUM_DIGITS));
    }
    wf_put_char(out, ']');
}

static void put_route(wf_writer *out, const wf_result *result, int32_t route, bool stored) {
    const wf_problem *problem = result->problem;
    wf_put(out, route ? ", {" : "{");
    put_list(out, result, route, IDS);
    wf_put_json_route(out, result, route);
    if (wf_has_times(problem))
        put_times(out, result, route, false);
    if (problem->fleet.earliest)
        put_times(out, result, route, true);
    if (problem->ids_repeat)
        put_list(out, result, route, ROWS);
    if (stored && problem->coordinates && !wf_has_lasting_ids(problem))
        put_list(out, result, route, COORDINATES);
    wf_put_char(out, '}');
}

static void write_object(wf_writer *out, const wf_result *result, bool stored) {
    static const char *const ENDINGS[] = {
        [WF_STOP_FINISHED] = "finished", [WF_STOP_OPTIMAL] = "optimal",
        [WF_STOP_TIME] = "time",         [WF_STOP_ITERATIONS] = "iterations",
        [WF_STOP_TARGET] = "target",     [WF_STOP_CANCELLED] = "cancelled"};
    const wf_problem *problem = result->problem;
    wf_summary summary = result->plan->summary;
    wf_put_char(out, '{');
    wf_put_json_summary(out, result);
    wf_put_json_member(out, "seconds", round(summary.seconds * 1e6) / 1e6, 15);
    wf_put_json_member(out, "guarantee", summary.guarantee > 0 ? summary.guarantee : NAN, 15);
    if (!isnan(summary.cost))
        wf_print(out, ", \"iterations\": %s, \"stopped\": \"%s\"",
                 wf_format_integer(summary.iterations).text, ENDINGS[summary.stop]);
    if (summary.rollouts > 0)
        wf_print(out, ", \"attempts\": %s, \"rollouts\": %s",
                 wf_format_integer(summary.iterations).text,
                 wf_format_integer(summary.rollouts).text);
    wf_put_json_file(out, problem->source);
    wf_print(out, ", \"format_version\": %d, \"routes\": [", WF_FORMAT_VERSION);
    for (int32_t route = 0; route < result->plan->route_count; route++)
        put_route(out, result, route, stored);
    wf_put(out, "]}\n");
}

void wf_write_json_line(wf_writer *out, const void *subject) {
    write_object(out, subject, false);
}

void wf_write_json(wf_writer *out, const void *subject) {
    write_object(out, subject, true);
}

typedef struct {
    const char *name, *message;
    wf_status status;
} failure;

static void write_failure(wf_writer *out, const void *subject) {
    const failure *failed = subject;
    wf_print(out, "{\"status\": \"%s\", \"cost\": null, \"error\": ",
             failed->status == WF_ERR_INFEASIBLE ? "infeasible"
             : failed->status == WF_ERR_NO_PLAN  ? "no_plan"
                                                 : "error");
    wf_put_json_string(out, failed->message);
    wf_put_json_file(out, failed->name);
    wf_put(out, "}\n");
}

wf_status wf_failure_write(const char *name, wf_status status, const char *message,
                           wf_output *output, wf_error *error) {
    return wf_write_output(output, write_failure, &(failure){name, message, status}, error);
}

const json_t *wf_json_member(const json_t *object, const char *name) {
    const json_t *member = json_object_get(object, name);
    return json_is_null(member) ? NULL : member;
}

const char *wf_json_id(const json_t *id, wf_digits *digits) {
    *digits = wf_format_integer(json_integer_value(id));
    return json_is_integer(id) ? digits->text : json_string_value(id);
}

void wf_mention_position(wf_mention *mention, const json_t *pair, bool swapped) {
    const json_t *first = json_array_get(pair, swapped);
    const json_t *second = json_array_get(pair, !swapped);
    mention->placed = json_is_number(first) && json_is_number(second);
    mention->position[0] = json_number_value(first);
    mention->position[1] = json_number_value(second);
}

/* A route is an object with "stops", or the bare list. */
static wf_status read_route(wf_matcher *matcher, const json_t *route) {
    const json_t *stops = json_is_array(route) ? route : json_object_get(route, "stops");
    const json_t *rows = json_object_get(route, "rows");
    const json_t *coordinates = json_object_get(route, "coordinates");
    if (!json_is_array(stops))
        return wf_fail(matcher->text->error, WF_ERR_INPUT,
                       "this JSON is not a plan; expected {\"routes\": [{\"stops\": [...]}]}");
    WF_TRY(wf_match_new_route(matcher));
    for (size_t i = 0; i < json_array_size(stops); i++) {
        wf_digits digits;
        wf_mention mention = {.row = json_integer_value(json_array_get(rows, i))};
        mention.id = wf_json_id(json_array_get(stops, i), &digits);
        wf_mention_position(&mention, json_array_get(coordinates, i), false);
        if (!mention.id)
            return wf_fail(matcher->text->error, WF_ERR_INPUT,
                           "stop %zu of the route is not an id; give a string or a whole number",
                           i + 1);
        WF_TRY(wf_match_stop(matcher, &mention));
    }
    return WF_OK;
}

static wf_status read_tree(void *subject, const json_t *root) {
    wf_matcher *matcher = subject;
    const json_t *routes =
        json_is_array(json_array_get(root, 0)) ? root : json_object_get(root, "routes");
    if (!routes && json_object_get(root, "type"))
        return wf_read_geojson(matcher, root);
    if (!json_is_array(routes))
        return read_route(matcher, root);
    for (size_t i = 0; i < json_array_size(routes); i++)
        WF_TRY(read_route(matcher, json_array_get(routes, i)));
    return WF_OK;
}

wf_status wf_read_json(const wf_text *text, wf_json_fn *read, void *subject) {
    json_error_t fault;
    json_t *root = json_loadb(text->begin, (size_t)(text->end - text->begin), 0, &fault);
    if (!root)
        return wf_fail(text->error, WF_ERR_INPUT, "line %d: this is not valid JSON: %s", fault.line,
                       wf_label_excerpt(fault.text).text);
    wf_status status =
        wf_check_version(json_number_value(json_object_get(root, "format_version")), text->error);
    if (status == WF_OK)
        status = read(subject, root);
    json_decref(root);
    return status;
}

wf_status wf_read_json_plan(wf_matcher *matcher) {
    return wf_read_json(matcher->text, read_tree, matcher);
}
