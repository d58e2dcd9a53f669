/* CVRPLIB's solutions: stops counted from 0, where a route that starts at 0 leaves it out. */
#include "io/formats.h"
#include "io/matcher.h"

void wf_write_sol(wf_writer *out, const void *subject) {
    const wf_result *result = subject;
    const wf_plan *plan = result->plan;
    wf_put(out, "Route #1:");
    for (int32_t i = plan->stops[0] == 0; i < plan->stop_count; i++) {
        wf_put_char(out, ' ');
        wf_put_integer(out, plan->stops[i]);
    }
    wf_print(out, "\nCost %s\n", wf_format_number(result->cost, WF_EXACT).text);
}

static wf_status read_route(wf_matcher *matcher, const char *list) {
    bool lists_depot = false;
    int64_t number = 0;
    for (const char *at = list; !wf_ends_line(*(at = wf_skip_blanks(at)));) {
        WF_TRY(wf_read_stop_number(matcher, &at, &number));
        lists_depot |= number == 0;
    }
    if (!lists_depot)
        WF_TRY(wf_match_number(matcher, 0, 0, list));
    for (const char *at = list; !wf_ends_line(*(at = wf_skip_blanks(at)));) {
        WF_TRY(wf_read_stop_number(matcher, &at, &number));
        WF_TRY(wf_match_number(matcher, number, 0, at));
    }
    return WF_OK;
}

wf_status wf_read_sol(wf_matcher *matcher) {
    for (const char *at = matcher->text->begin; *(at = wf_skip_space(at)); at = wf_line_end(at)) {
        if (!wf_skip_words(at, "ROUTE"))
            continue;
        const char *colon = at + strcspn(at, ":\r\n");
        if (*colon != ':')
            return wf_refuse(matcher->text, at, "expected a colon, as in 'Route #1: 3 1 2'");
        if (matcher->mentions)
            WF_TRY(wf_match_next_route(matcher));
        WF_TRY(read_route(matcher, colon + 1));
    }
    return WF_OK;
}
