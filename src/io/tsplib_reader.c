#include "io/tsplib_reader.h"

bool wf_take_keyword(wf_tsplib_reader *in, const char *keyword) {
    const char *end = wf_skip_words(in->at, keyword);
    if (!end)
        return false;
    end = wf_skip_blanks(end);
    in->at = wf_skip_blanks(end + (*end == ':'));
    in->keyword = keyword;
    return true;
}

wf_status wf_take_number(wf_tsplib_reader *in, double *value) {
    const char *end = wf_parse_number(in->at, '.', value);
    if (!end || !wf_ends_word(*end))
        return wf_refuse(in->text, in->at, "'%s' is not a number", wf_word_at(in->at).text);
    if (fabs(*value) > WF_MAX_MAGNITUDE)
        return wf_refuse(in->text, in->at, "%s is beyond the limit of 1e100",
                         wf_word_at(in->at).text);
    in->at = end;
    return WF_OK;
}

wf_status wf_take_whole_number(wf_tsplib_reader *in, int64_t *number) {
    const char *start = in->at;
    double value = 0;
    WF_TRY(wf_take_number(in, &value));
    if (fabs(value) > 1e15 || value != (double)(int64_t)value)
        return wf_refuse(in->text, start, "expected a whole number below 1e15 in %s, not %s",
                         in->keyword, wf_word_at(start).text);
    *number = (int64_t)value;
    return WF_OK;
}

wf_status wf_take_node(wf_tsplib_reader *in, int32_t *stop) {
    const wf_problem *problem = in->problem;
    int64_t number = 0;
    WF_TRY(wf_take_whole_number(in, &number));
    if (problem->ids.count && !in->nodes.slots)
        WF_TRY(wf_index_build(&in->nodes, problem, WF_BY_ID, in->text->error));
    if (problem->ids.count)
        *stop = wf_index_find_id(&in->nodes, wf_format_integer(number).text);
    else
        *stop = number >= 1 && number <= problem->count ? (int32_t)number - 1 : WF_NO_STOP;
    if (*stop == WF_NO_STOP)
        return wf_refuse(in->text, in->at, "%s names node %s, which does not exist", in->keyword,
                         wf_format_integer(number).text);
    return WF_OK;
}

wf_status wf_take_amount(wf_tsplib_reader *in, const char *name, double *value) {
    const char *start = in->at = wf_skip_blanks(in->at);
    if (wf_ends_word(*start))
        return wf_refuse(in->text, start, "this line of %s ends before its %s", in->keyword, name);
    WF_TRY(wf_take_number(in, value));
    if (*value < 0)
        return wf_refuse(in->text, start, "the %s is %s; it must not be negative", name,
                         wf_word_at(start).text);
    return WF_OK;
}

wf_status wf_take_window(wf_tsplib_reader *in, int32_t stop) {
    wf_fleet *fleet = &in->problem->fleet;
    wf_error cause;
    WF_TRY(wf_take_amount(in, "earliest time", &fleet->earliest[stop]));
    const char *unlimited = wf_skip_words(wf_skip_blanks(in->at), "INF");
    fleet->latest[stop] = INFINITY;
    if (unlimited)
        in->at = unlimited;
    else
        WF_TRY(wf_take_amount(in, "latest time", &fleet->latest[stop]));
    if (wf_check_window(in->problem, stop, fleet->earliest[stop], fleet->latest[stop], &cause))
        return wf_refuse(in->text, in->at, "%s", cause.message);
    return WF_OK;
}

wf_status wf_end_line(wf_tsplib_reader *in) {
    in->at = wf_skip_blanks(in->at);
    if (wf_ends_word(*in->at))
        return WF_OK;
    return wf_refuse(in->text, in->at,
                     "'%s' is one value too many for %s; several kinds of load or vehicle, and "
                     "several windows for a stop, are not supported",
                     wf_word_at(in->at).text, in->keyword);
}

bool wf_has_entry(wf_tsplib_reader *in) {
    in->at = wf_skip_space(in->at);
    return wf_starts_number(*in->at) && !wf_skip_words(in->at, "-1");
}

wf_status wf_pass_line(wf_tsplib_reader *in) {
    in->at = wf_line_end(in->at);
    return WF_OK;
}

wf_status wf_pass_numbers(wf_tsplib_reader *in) {
    while (wf_starts_number(*(in->at = wf_skip_space(in->at))))
        in->at = wf_line_end(in->at);
    return WF_OK;
}

wf_status wf_put_off(wf_tsplib_reader *in, wf_part part) {
    if (in->parts[part].at)
        return wf_refuse(in->text, in->at, "%s is given twice", in->keyword);
    in->parts[part].keyword = in->keyword;
    in->parts[part].at = in->at;
    in->at = wf_line_end(in->at);
    return wf_pass_numbers(in);
}

bool wf_resume(wf_tsplib_reader *in, wf_part part) {
    if (!in->parts[part].at)
        return false;
    in->keyword = in->parts[part].keyword;
    in->at = in->parts[part].at;
    return true;
}
