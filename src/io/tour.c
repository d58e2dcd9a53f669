/* TSPLIB's tours: node numbers, which for a CSV are its rows from 1. Several routes are a
 * collection of tours: each ends in -1, and another -1 ends them all. */
#include "io/formats.h"
#include "io/matcher.h"

#define VERSION_COMMENT "COMMENT : Wayfare format version "

void wf_write_tour(wf_writer *out, const void *subject) {
    const wf_result *result = subject;
    const wf_problem *problem = result->problem;
    const char *source = wf_source_name(problem->source);
    const char *extension = strrchr(source, '.');
    wf_excerpt name =
        wf_excerpt_of(source, extension ? (size_t)(extension - source) : strlen(source));
    wf_print(out, "NAME : %s.tour\nCOMMENT : Length = %s\n" VERSION_COMMENT "%d\n",
             *name.text ? name.text : "wayfare", wf_format_number(result->cost, WF_EXACT).text,
             WF_FORMAT_VERSION);
    wf_print(out, "TYPE : TOUR\nDIMENSION : %d\nTOUR_SECTION\n", problem->count);
    for (int32_t i = 0; i < result->plan->stop_count; i++) {
        int32_t stop = result->plan->stops[i];
        if (i > 0 && stop == result->plan->stops[0])
            wf_put(out, "-1\n");
        if (problem->numbered && problem->ids.count)
            wf_put(out, wf_label(&problem->ids, stop));
        else
            wf_put_integer(out, stop + 1);
        wf_put_char(out, '\n');
    }
    wf_put(out, result->plan->route_count > 1 ? "-1\n-1\nEOF\n" : "-1\nEOF\n");
}

wf_status wf_read_stop_number(const wf_matcher *matcher, const char **at, int64_t *number) {
    double value = 0;
    const char *end = wf_parse_number(*at, '.', &value);
    if (!end || (unsigned char)*end > ' ' || !(value > -1e15 && value < 1e15) ||
        value != (double)(int64_t)value)
        return wf_refuse(matcher->text, *at, "'%s' is not a stop's number", wf_word_at(*at).text);
    *number = (int64_t)value;
    *at = end;
    return WF_OK;
}

wf_status wf_read_tour(wf_matcher *matcher, const char *section) {
    const wf_problem *problem = matcher->problem;
    const char *begin = matcher->text->begin;
    const char *comment =
        memmem(begin, (size_t)(section - begin), VERSION_COMMENT, strlen(VERSION_COMMENT));
    double version = 0;
    if (comment && wf_parse_number(comment + strlen(VERSION_COMMENT), '.', &version))
        WF_TRY(wf_check_version(version, matcher->text->error));
    const char *at = section + strspn(section, " \t:");
    int32_t first = wf_first_number(matcher, at, 1);
    WF_TRY(wf_match_new_route(matcher));
    while (*(at = wf_skip_space(at)) && !wf_skip_words(at, "EOF")) {
        int64_t number = 0;
        WF_TRY(wf_read_stop_number(matcher, &at, &number));
        if (number == -1 && (matcher->depot == WF_NO_STOP || !wf_is_digit(*wf_skip_space(at))))
            break;
        if (number == -1) {
            WF_TRY(wf_match_new_route(matcher));
            continue;
        }
        wf_digits id = wf_format_integer(number);
        WF_TRY(problem->numbered && problem->ids.count
                   ? wf_match_stop(matcher, &(wf_mention){.id = id.text, .at = at})
                   : wf_match_number(matcher, number, first, at));
    }
    return WF_OK;
}
