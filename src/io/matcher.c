#include "io/matcher.h"

#include "base/grow.h"
#include "io/formats.h"

#include <math.h>

static bool has_id(const wf_mention *mention) {
    return mention->id && *mention->id;
}

/* The first stop with the key, or WF_NO_STOP. */
static wf_status look_up(wf_matcher *matcher, wf_key key, const wf_mention *mention,
                         int32_t *stop) {
    wf_index *index = &matcher->indexes[key];
    if (!index->slots)
        WF_TRY(wf_index_build(index, matcher->problem, key, matcher->text->error));
    *stop = key == WF_BY_POSITION ? wf_index_find_position(index, mention->position)
                                  : wf_index_find_id(index, mention->id);
    /* The apostrophe that keeps a CSV cell from running as a formula is no part of the id. */
    if (*stop == WF_NO_STOP && key != WF_BY_POSITION && *mention->id == '\'')
        *stop = wf_index_find_id(index, mention->id + 1);
    return WF_OK;
}

/* Where the id leads: to `*stop` and those that follow it under `*key`. */
static wf_status look_up_id(wf_matcher *matcher, const wf_mention *mention, wf_key *key,
                            int32_t *stop) {
    const wf_problem *problem = matcher->problem;
    *key = WF_BY_ID;
    *stop = WF_NO_STOP;
    if (!has_id(mention))
        return WF_OK;
    WF_TRY(look_up(matcher, WF_BY_ID, mention, stop));
    if (*stop != WF_NO_STOP || !problem->names.count)
        return WF_OK;
    *key = WF_BY_NAME;
    return look_up(matcher, WF_BY_NAME, mention, stop);
}

wf_status wf_matcher_knows(wf_matcher *matcher, const char *id, bool *known) {
    wf_key key = WF_BY_ID;
    int32_t stop = WF_NO_STOP;
    wf_status status = look_up_id(matcher, &(wf_mention){.id = id}, &key, &stop);
    *known = stop != WF_NO_STOP;
    return status;
}

static bool shares_key(const wf_problem *problem, wf_key key, int32_t a, int32_t b) {
    if (key != WF_BY_POSITION)
        return strcmp(wf_label(&problem->names, a), wf_label(&problem->names, b)) == 0;
    return wf_position(problem, a)[0] == wf_position(problem, b)[0] &&
           wf_position(problem, a)[1] == wf_position(problem, b)[1];
}

/* The stop that is expected next because a route begins, or WF_NO_STOP. */
static int32_t first_stop(const wf_matcher *matcher) {
    if (matcher->depot == WF_NO_STOP)
        return matcher->count == 0 ? matcher->problem->start : WF_NO_STOP;
    return matcher->expects_depot ? matcher->depot : WF_NO_STOP;
}

/* Of the stops that share a key: the one in the row mentioned, the start where a route begins,
 * or the next that is unused, saving the end for last. */
static int32_t choose(wf_matcher *matcher, wf_key key, int32_t first, int64_t row) {
    const wf_problem *problem = matcher->problem;
    int32_t *next = matcher->indexes[key].next;
    if (next[first] == WF_NO_STOP)
        return first;
    int32_t favourites[] = {row >= 1 && row <= problem->count ? (int32_t)row - 1 : WF_NO_STOP,
                            first_stop(matcher)};
    for (int32_t i = 0; i < 2; i++) {
        int32_t stop = favourites[i];
        if (stop != WF_NO_STOP && (!matcher->used[stop] || stop == matcher->depot) &&
            shares_key(problem, key, stop, first))
            return stop;
    }
    int32_t stop = first;
    while ((matcher->used[stop] || stop == problem->end) && next[stop] != WF_NO_STOP)
        stop = next[stop];
    if (stop != first)
        next[first] = stop; /* so that the chain is not walked again */
    if (!matcher->used[stop])
        return stop;
    int32_t last = matcher->depot != WF_NO_STOP ? matcher->depot : problem->end;
    bool is_left = last != WF_NO_STOP && (!matcher->used[last] || last == matcher->depot) &&
                   shares_key(problem, key, last, first);
    return is_left ? last : first;
}

/* Allows for a program that wrote the coordinates with fewer digits. */
static bool is_near(const wf_problem *problem, int32_t stop, const double *position) {
    const double *known = wf_position(problem, stop);
    double east = known[1] - position[1];
    return fabs(known[0] - position[0]) + fabs(problem->latlon ? remainder(east, 360) : east) <=
           1e-6 * (fabs(known[0]) + fabs(known[1]));
}

/* Whether the id settles the matter, or coordinates should be asked first. */
static bool is_decisive(const wf_matcher *matcher, const wf_mention *mention, wf_key key,
                        int32_t named) {
    const wf_problem *problem = matcher->problem;
    if (named == WF_NO_STOP)
        return matcher->match == WF_MATCH_STRICT && has_id(mention) && wf_has_lasting_ids(problem);
    return (problem->numbered || *wf_stop_label(problem, named)) &&
           matcher->indexes[key].next[named] == WF_NO_STOP;
}

static wf_status identify(wf_matcher *matcher, const wf_mention *mention, int32_t *stop) {
    const wf_problem *problem = matcher->problem;
    bool placed = mention->placed && problem->coordinates;
    wf_key key = WF_BY_ID;
    int32_t named = WF_NO_STOP;
    WF_TRY(look_up_id(matcher, mention, &key, &named));
    *stop = named;
    if (is_decisive(matcher, mention, key, named))
        return WF_OK;
    /* Without labels, an id is a row number. */
    int64_t row = mention->row || wf_has_labels(problem) ? mention->row : named + 1;
    if (placed)
        WF_TRY(look_up(matcher, WF_BY_POSITION, mention, stop));
    if (placed && *stop != WF_NO_STOP) {
        *stop = choose(matcher, WF_BY_POSITION, *stop, row);
        return WF_OK;
    }
    if (named != WF_NO_STOP)
        *stop = choose(matcher, key, named, row);
    else if (!has_id(mention) && row >= 1 && row <= problem->count)
        *stop = (int32_t)row - 1;
    if (*stop != WF_NO_STOP && placed && !is_near(problem, *stop, mention->position))
        *stop = WF_NO_STOP;
    return WF_OK;
}

static wf_status refuse_unknown(const wf_matcher *matcher, const wf_mention *mention) {
    char stop[200];
    if (has_id(mention) && (!mention->placed || wf_has_lasting_ids(matcher->problem)))
        (void)snprintf(stop, sizeof stop, "'%s'", wf_label_excerpt(mention->id).text);
    else if (mention->placed)
        (void)snprintf(stop, sizeof stop, "a stop at %s, %s",
                       wf_format_number(mention->position[0], 15).text,
                       wf_format_number(mention->position[1], 15).text);
    else
        (void)snprintf(stop, sizeof stop, "stop %s", wf_format_integer(mention->row).text);
    static const char MESSAGE[] = "the plan visits %s, which is not among the problem's stops";
    if (mention->at)
        wf_describe_at(matcher->text, mention->at, MESSAGE, stop);
    else
        wf_describe(matcher->text->error, MESSAGE, stop);
    return WF_ERR_INFEASIBLE;
}

static wf_status push(wf_matcher *matcher, int32_t stop) {
    if (!WF_RESERVE(matcher->stops, matcher->room, matcher->count + 1))
        return wf_out_of_memory(matcher->text->error);
    matcher->stops[matcher->count++] = stop;
    matcher->used[stop] = true;
    if (matcher->route_count)
        matcher->route_sizes[matcher->route_count - 1]++;
    return WF_OK;
}

wf_status wf_begin_route(wf_matcher *matcher) {
    if (!WF_RESERVE(matcher->route_sizes, matcher->routes_room, matcher->route_count + 1))
        return wf_out_of_memory(matcher->text->error);
    matcher->route_sizes[matcher->route_count++] = 0;
    matcher->route_ended = false;
    return push(matcher, matcher->depot);
}

static bool is_under_way(const wf_matcher *matcher) {
    return matcher->route_count && matcher->route_sizes[matcher->route_count - 1] > 1;
}

static wf_status append(wf_matcher *matcher, int32_t stop, const wf_mention *mention) {
    bool vehicles = matcher->depot != WF_NO_STOP;
    bool strict = matcher->match == WF_MATCH_STRICT;
    if (strict && !vehicles && matcher->route_announced && matcher->count)
        return wf_fail(matcher->text->error, WF_ERR_INFEASIBLE, WF_SEVERAL_ROUTES);
    matcher->route_announced = matcher->expects_depot = false;
    matcher->mentions++;
    if (vehicles && stop == matcher->depot) {
        matcher->depot_mentions++;
        matcher->depot_cut |= is_under_way(matcher);
        matcher->route_ended |= is_under_way(matcher);
        return WF_OK;
    }
    if (!strict && (stop == WF_NO_STOP || matcher->used[stop]))
        return WF_OK;
    if (stop == WF_NO_STOP)
        return refuse_unknown(matcher, mention);
    if (vehicles && (matcher->route_ended || !matcher->route_count))
        WF_TRY(wf_begin_route(matcher));
    return push(matcher, stop);
}

wf_status wf_match_stop(wf_matcher *matcher, const wf_mention *mention) {
    int32_t stop = WF_NO_STOP;
    WF_TRY(identify(matcher, mention, &stop));
    return append(matcher, stop, mention);
}

wf_status wf_match_number(wf_matcher *matcher, int64_t number, int32_t first, const char *at) {
    int64_t stop = number - first;
    bool exists = stop >= 0 && stop < matcher->problem->count;
    return append(matcher, exists ? (int32_t)stop : WF_NO_STOP,
                  &(wf_mention){.row = number, .at = at});
}

wf_status wf_match_new_route(wf_matcher *matcher) {
    matcher->announcements++;
    matcher->route_announced = matcher->route_ended = matcher->expects_depot = true;
    /* An empty route is kept for the checker, so that it numbers the routes as the plan does. */
    bool at_once = matcher->depot != WF_NO_STOP && matcher->match == WF_MATCH_STRICT;
    return at_once ? wf_begin_route(matcher) : WF_OK;
}
