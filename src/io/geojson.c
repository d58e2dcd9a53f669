/* Plans as GeoJSON (RFC 7946): each route as a line, then a point for each stop. */
#include "io/colours.h"
#include "io/json.h"

#include <jansson.h>
#include <math.h>

/* The place of the line's vertex `vertex`, which for a loop comes round to the start. */
static void vertex_at(const wf_result *result, int32_t route, int32_t vertex, double place[2]) {
    const int32_t *bounds = result->plan->route_starts + route;
    int32_t position = bounds[0] + vertex % (bounds[1] - bounds[0]);
    wf_map_position(result->problem, wf_stop_at(result, position), place);
}

static bool crosses_date_line(const wf_problem *problem, const double *from, const double *to) {
    return wf_is_on_globe(problem) && fabs(to[0] - from[0]) > 180;
}

/* Ends the line at longitude 180 and begins another on the far side, as the RFC asks. */
static void put_cut(wf_writer *out, const double *from, const double *to) {
    double edge = copysign(180, from[0]);
    double span = to[0] + 2 * edge - from[0];
    double share = span != 0 ? (edge - from[0]) / span : 0;
    double latitude = from[1] + share * (to[1] - from[1]);
    wf_put_json_pair(out, (double[]){edge, latitude});
    wf_put(out, "], [");
    wf_put_json_pair(out, (double[]){-edge, latitude});
    wf_put(out, ", ");
}

static void put_line(wf_writer *out, const wf_result *result, int32_t route) {
    int32_t count = 0;
    wf_plan_route(result->plan, route, &count);
    int32_t legs = result->problem->open && count > 1 ? count - 1 : count;
    double places[2][2];
    bool cut = false;
    vertex_at(result, route, 0, places[0]);
    for (int32_t leg = 1; leg <= legs && !cut && wf_is_on_globe(result->problem); leg++) {
        vertex_at(result, route, leg, places[leg % 2]);
        cut = crosses_date_line(result->problem, places[0], places[1]);
    }
    wf_print(out, "{\"type\": \"%sLineString\", \"coordinates\": [%s", cut ? "Multi" : "",
             cut ? "[" : "");
    for (int32_t vertex = 0; vertex <= legs; vertex++) {
        double *place = places[vertex % 2];
        const double *before = places[1 - vertex % 2];
        vertex_at(result, route, vertex, place);
        if (vertex > 0)
            wf_put(out, ", ");
        if (vertex > 0 && crosses_date_line(result->problem, before, place))
            put_cut(out, before, place);
        wf_put_json_pair(out, place);
    }
    wf_put(out, cut ? "]]}" : "]}");
}

static void put_route(wf_writer *out, const wf_result *result, int32_t route) {
    wf_print(out, "%s\n{\"type\": \"Feature\", \"properties\": {\"route\": %d", route ? "," : "",
             route + 1);
    if (wf_has_vehicles(&result->problem->fleet)) {
        wf_put_json_route(out, result, route);
        wf_print(out, ", \"stroke\": \"%s\"", wf_route_colour(route).text);
    } else {
        wf_put(out, ", ");
        wf_put_json_summary(out, result);
    }
    wf_put(out, "}, \"geometry\": ");
    put_line(out, result, route);
    wf_put_char(out, '}');
}

static void put_time(wf_writer *out, const wf_problem *problem, const char *name, double time) {
    wf_put_json_member(out, name, time, WF_SUM_DIGITS);
    if (problem->fleet.clock)
        wf_print(out, ", \"%s_clock\": \"%s\"", name, wf_format_clock(time, false).text);
}

static void put_visit(wf_writer *out, const wf_drive *drive, int32_t route, bool timed) {
    const wf_problem *problem = drive->problem;
    wf_put(out, ", \"route\": ");
    wf_put_integer(out, route + 1);
    wf_put(out, ", \"position\": ");
    wf_put_integer(out, drive->position + 1);
    if (problem->fleet.demands)
        wf_put_json_member(out, "load", drive->visit.load, WF_SUM_DIGITS);
    if (timed)
        put_time(out, problem, "arrival", drive->visit.arrival);
    if (problem->fleet.earliest)
        put_time(out, problem, "start", drive->visit.start);
}

static void put_stop(wf_writer *out, const wf_result *result, const wf_drive *drive,
                     int32_t route) {
    const wf_problem *problem = result->problem;
    int32_t stop = wf_stop_at(result, result->plan->route_starts[route] + drive->position);
    const char *name = wf_label(&problem->names, stop);
    wf_id_buffer buffer;
    double place[2];
    wf_put(out, ",\n{\"type\": \"Feature\", \"properties\": {\"id\": ");
    wf_put_json_string(out, wf_problem_id(problem, stop, &buffer));
    if (*name) {
        wf_put(out, ", \"name\": ");
        wf_put_json_string(out, name);
    }
    if (problem->ids_repeat) {
        wf_put(out, ", \"input_row\": ");
        wf_put_integer(out, stop + 1);
    }
    if (drive->position == 0 && wf_has_vehicles(&problem->fleet))
        wf_put(out, ", \"depot\": true, \"position\": 1");
    else
        put_visit(out, drive, route, wf_has_times(problem));
    wf_put(out, "}, \"geometry\": {\"type\": \"Point\", \"coordinates\": ");
    wf_map_position(problem, stop, place);
    wf_put_json_pair(out, place);
    wf_put(out, "}}");
}

void wf_write_geojson(wf_writer *out, const void *subject) {
    const wf_result *result = subject;
    const wf_plan *plan = result->plan;
    wf_print(out, "{\"type\": \"FeatureCollection\", \"format_version\": %d, \"plan\": {",
             WF_FORMAT_VERSION);
    wf_put_json_summary(out, result);
    wf_put(out, "}, \"features\": [");
    for (int32_t route = 0; route < plan->route_count; route++)
        put_route(out, result, route);
    for (int32_t route = 0; route < plan->route_count; route++) {
        wf_drive drive = wf_drive_route(result->problem, plan, route);
        while (wf_drive_on(&drive) && !wf_is_back(&drive))
            if (drive.position > 0 || route == 0)
                put_stop(out, result, &drive, route);
    }
    wf_put(out, "\n]}\n");
}

/* The coordinates of a feature or bare geometry of this type, or NULL. */
static const json_t *shape_of(const json_t *feature, const char *type) {
    const json_t *geometry = json_object_get(feature, "geometry");
    geometry = geometry ? geometry : feature;
    const char *found = json_string_value(json_object_get(geometry, "type"));
    return found && strcmp(found, type) == 0 ? json_object_get(geometry, "coordinates") : NULL;
}

static wf_status read_place(wf_matcher *matcher, const json_t *place, const json_t *properties) {
    wf_digits digits;
    wf_mention mention = {.row = json_integer_value(json_object_get(properties, "input_row"))};
    const json_t *id = json_object_get(properties, "id");
    mention.id = wf_json_id(id ? id : json_object_get(properties, "name"), &digits);
    wf_mention_position(&mention, place, wf_is_on_globe(matcher->problem));
    if (!mention.placed)
        return wf_fail(matcher->text->error, WF_ERR_INPUT, "a position is not a pair of numbers");
    return wf_match_stop(matcher, &mention);
}

static wf_status read_line(wf_matcher *matcher, const json_t *feature) {
    const json_t *line = shape_of(feature, "LineString");
    /* For a single tour, further lines are taken to be something else on the map. */
    if (!line || (matcher->mentions && matcher->depot == WF_NO_STOP))
        return WF_OK;
    WF_TRY(wf_match_new_route(matcher));
    for (size_t i = 0; i < json_array_size(line); i++)
        WF_TRY(read_place(matcher, json_array_get(line, i), NULL));
    return WF_OK;
}

static wf_status read_points(wf_matcher *matcher, const json_t *features) {
    const json_t *last_route = NULL;
    for (size_t i = 0; i < json_array_size(features); i++) {
        const json_t *point = shape_of(json_array_get(features, i), "Point");
        const json_t *properties = json_object_get(json_array_get(features, i), "properties");
        const json_t *route = json_object_get(properties, "route");
        if (!point)
            continue;
        if (route && last_route && !json_equal(route, last_route) && matcher->depot != WF_NO_STOP)
            WF_TRY(wf_match_new_route(matcher));
        last_route = route ? route : last_route;
        matcher->expects_depot = json_is_true(json_object_get(properties, "depot"));
        WF_TRY(read_place(matcher, point, properties));
    }
    return WF_OK;
}

/* Points that carry a position give the order; else lines do; else any points. */
wf_status wf_read_geojson(wf_matcher *matcher, const json_t *root) {
    const json_t *features = json_object_get(root, "features");
    bool ordered = false;
    for (size_t i = 0; i < json_array_size(features) && !ordered; i++)
        ordered = json_object_get(json_object_get(json_array_get(features, i), "properties"),
                                  "position") != NULL;
    WF_TRY(read_line(matcher, root));
    for (size_t i = 0; !ordered && i < json_array_size(features); i++)
        WF_TRY(read_line(matcher, json_array_get(features, i)));
    if (!matcher->mentions)
        WF_TRY(read_points(matcher, features));
    if (!matcher->mentions)
        return wf_fail(matcher->text->error, WF_ERR_INPUT,
                       "this GeoJSON has no Point or LineString, so it is not a plan");
    return WF_OK;
}
