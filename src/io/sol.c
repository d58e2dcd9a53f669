/* CVRPLIB's solutions: stops counted from 0, and a depot that is left out. */
#include "io/formats.h"
#include "io/matcher.h"

/* A single tour has no depot, but leaves out a start at 0 all the same. */
static int32_t unlisted_stop(const wf_problem *problem) {
    return wf_has_vehicles(&problem->fleet) ? wf_depot(problem) : 0;
}

void wf_write_sol(wf_writer *out, const void *subject) {
    const wf_result *result = subject;
    for (int32_t route = 0; route < result->plan->route_count; route++) {
        int32_t count = 0;
        const int32_t *stops = wf_plan_route(result->plan, route, &count);
        wf_print(out, "Route #%d:", route + 1);
        for (int32_t i = stops[0] == unlisted_stop(result->problem); i < count; i++) {
            wf_put_char(out, ' ');
            wf_put_integer(out, stops[i]);
        }
        wf_put_char(out, '\n');
    }
    wf_print(out, "Cost %s\n", wf_format_number(result->cost, WF_EXACT).text);
}

/* Moves `*at` to the numbers of the next route, or to the end of the text. */
static wf_status find_route(const wf_matcher *matcher, const char **at, bool *found) {
    while (*(*at = wf_skip_space(*at)) && !wf_skip_words(*at, "ROUTE"))
        *at = wf_line_end(*at);
    *found = **at != '\0';
    const char *colon = *at + strcspn(*at, ":\r\n");
    if (*found && *colon != ':')
        return wf_refuse(matcher->text, *at, "expected a colon, as in 'Route #1: 3 1 2'");
    *at = colon + *found;
    return WF_OK;
}

static wf_status lists_number(const wf_matcher *matcher, int64_t wanted, bool *listed) {
    const char *at = matcher->text->begin;
    for (bool found = true; found;) {
        WF_TRY(find_route(matcher, &at, &found));
        for (int64_t number = 0; !wf_ends_line(*(at = wf_skip_blanks(at)));) {
            WF_TRY(wf_read_stop_number(matcher, &at, &number));
            *listed |= number == wanted;
        }
    }
    return WF_OK;
}

wf_status wf_read_sol(wf_matcher *matcher) {
    int32_t depot = unlisted_stop(matcher->problem);
    bool lists_zero = false;
    bool lists_depot = false;
    WF_TRY(lists_number(matcher, 0, &lists_zero));
    WF_TRY(lists_number(matcher, depot, &lists_depot));
    /* Some programs call the depot 0 wherever it is, and count the customers from 1. */
    bool by_rank = lists_depot && !lists_zero;
    const char *at = matcher->text->begin;
    for (bool found = true, first = true;; first = false) {
        WF_TRY(find_route(matcher, &at, &found));
        if (!found)
            return WF_OK;
        WF_TRY(wf_match_new_route(matcher));
        if (first && !lists_depot)
            WF_TRY(wf_match_number(matcher, depot, 0, at));
        for (int64_t number = 0; !wf_ends_line(*(at = wf_skip_blanks(at)));) {
            WF_TRY(wf_read_stop_number(matcher, &at, &number));
            WF_TRY(wf_match_number(matcher, number, by_rank && number <= depot, at));
        }
    }
}
