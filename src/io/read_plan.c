/* Recognising the form of a plan's text, and handing it to its reader. */
#include "base/number.h"
#include "io/matcher.h"
#include "io/tsplib.h"

#include <stdlib.h>
#include <string.h>

static const char *find_line(const wf_text *text, const char *words) {
    const char *at = wf_skip_space(text->begin);
    for (int32_t line = 0; line < 200 && *at; line++, at = wf_skip_space(wf_line_end(at)))
        if (wf_skip_words(at, words))
            return wf_skip_words(at, words);
    return NULL;
}

/* "Route #1:", or "Route 1 :" as SINTEF's solutions have it. */
static bool is_sol(const wf_text *text) {
    const char *at = find_line(text, "ROUTE");
    if (!at)
        return false;
    at = wf_skip_blanks(at);
    return *at == '#' ? wf_is_digit(*wf_skip_blanks(at + 1))
                      : wf_is_digit(*at) && at[strspn(at, "0123456789 \t")] == ':';
}

static wf_status read_form(wf_matcher *matcher) {
    const wf_text *text = matcher->text;
    bool is_list = false;
    WF_TRY(wf_read_number_list(matcher, &is_list));
    if (is_list)
        return WF_OK;
    char opening = *wf_skip_space(text->begin);
    if (opening == '{' || opening == '[')
        return wf_read_json_plan(matcher);
    const char *section = find_line(text, "TOUR_SECTION");
    if (section)
        return wf_read_tour(matcher, section);
    if (is_sol(text))
        return wf_read_sol(matcher);
    if (wf_is_tsplib(text))
        return wf_fail(text->error, WF_ERR_INPUT,
                       "this TSPLIB file has no TOUR_SECTION, so it is not a plan");
    bool is_sheet = false;
    WF_TRY(wf_read_csv_plan(matcher, &is_sheet));
    return is_sheet ? WF_OK : wf_read_id_list(matcher);
}

static void reverse(int32_t *stops, int32_t count) {
    for (int32_t low = 0, high = count - 1; low < high; low++, high--) {
        int32_t held = stops[low];
        stops[low] = stops[high];
        stops[high] = held;
    }
}

/* One loop that passes the depot once, on its way, is one route: D a b, D c d is D c d a b. */
static void rejoin_loop(wf_matcher *matcher) {
    if (matcher->problem->open || !matcher->depot_cut || matcher->announcements > 1 ||
        matcher->depot_mentions != 1 || matcher->route_count != 2)
        return;
    int32_t head = matcher->route_sizes[0];
    reverse(matcher->stops, head);
    reverse(matcher->stops + head, matcher->count - head);
    reverse(matcher->stops, matcher->count);
    int32_t *seam = matcher->stops + matcher->route_sizes[1];
    memmove(seam, seam + 1, (size_t)(head - 1) * sizeof *seam);
    matcher->route_sizes[0] = --matcher->count;
    matcher->route_count = 1;
}

static wf_status make_routes(wf_matcher *matcher, wf_plan **out) {
    if (!matcher->route_count)
        WF_TRY(wf_begin_route(matcher));
    rejoin_loop(matcher);
    return wf_plan_from_routes(matcher->stops, matcher->route_sizes, matcher->route_count, out,
                               matcher->text->error);
}

static wf_status read_plan(wf_matcher *matcher, wf_plan **out) {
    const wf_problem *problem = matcher->problem;
    wf_error *error = matcher->text->error;
    if (!matcher->used)
        return wf_out_of_memory(error);
    if (wf_has_vehicles(&problem->fleet)) {
        matcher->depot = wf_depot(problem);
        matcher->used[matcher->depot] = matcher->expects_depot = true;
    }
    WF_TRY(read_form(matcher));
    int32_t count = matcher->count;
    if (count == 0 && matcher->mentions > 0 && !matcher->depot_mentions)
        return wf_fail(error, WF_ERR_INPUT,
                       "none of the plan's stops is in the problem; their ids, or without ids "
                       "their coordinates, must be the same in both");
    if (matcher->depot != WF_NO_STOP)
        return make_routes(matcher, out);
    /* Other programs close a loop by repeating its start. */
    if (count > 1 && !problem->open && matcher->stops[0] == matcher->stops[count - 1])
        count--;
    return wf_plan_from_stops(matcher->stops, count, out, error);
}

wf_status wf_plan_read(const wf_problem *problem, const wf_input *input, wf_match match,
                       wf_plan **out, wf_error *error) {
    wf_text text;
    *out = NULL;
    WF_TRY(wf_text_load(&text, input, WF_TEXT_PLAN, error));
    wf_matcher matcher = {.problem = problem,
                          .text = &text,
                          .match = match,
                          .depot = WF_NO_STOP,
                          .used = calloc((size_t)problem->count, sizeof(bool))};
    wf_status status = read_plan(&matcher, out);
    for (size_t key = 0; key < WF_COUNT(matcher.indexes); key++)
        wf_index_free(&matcher.indexes[key]);
    free(matcher.used);
    free(matcher.stops);
    free(matcher.route_sizes);
    wf_text_free(&text);
    return wf_blame(input->path, status, error);
}
