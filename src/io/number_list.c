/* A plan as bare stop numbers, the way other solvers and array libraries print one. */
#include "base/number.h"
#include "io/matcher.h"

#include <stdlib.h>
#include <string.h>

#define GAPS " \t\r\n,;"

typedef struct {
    const char *begin;
    int64_t count, first_line; /* how many numbers there are in all, and on the first line */
} list;

/* Returns the next number's first digit, or what ends the list. */
static const char *skip_gap(const char *at) {
    at += strspn(at, GAPS);
    return strncmp(at, "->", 2) == 0 ? wf_skip_space(at + 2) : at;
}

static int64_t take_number(const char **at) {
    char *end = NULL;
    int64_t number = strtoll(*at, &end, 10);
    *at = skip_gap(end);
    return number;
}

/* False where the text holds anything else. */
static bool measure(const wf_text *text, list *found) {
    const char *at = wf_skip_space(text->begin);
    at = found->begin = wf_skip_space(at + (*at == '['));
    for (const char *line_end = wf_line_end(at); wf_is_digit(*at); take_number(&at)) {
        found->count++;
        found->first_line += at < line_end;
    }
    at += *at == ']' ? 1 : strncmp(at, "-1", 2) == 0 ? 2 : 0;
    return found->count > 0 && !*wf_skip_space(at);
}

int32_t wf_first_number(const wf_matcher *matcher, const char *at, int32_t stride) {
    bool has_zero = false;
    bool has_last = false;
    at = skip_gap(at);
    for (int64_t i = 0; wf_is_digit(*at); i++) {
        int64_t number = take_number(&at);
        has_zero |= i % stride == 0 && number == 0;
        has_last |= i % stride == 0 && number == matcher->problem->count;
    }
    /* An old plan may have more stops than the problem, but then 0 is still none of 1, 2, 3. */
    return has_zero && (!has_last || matcher->match == WF_MATCH_LENIENT) ? 0 : 1;
}

/* Passes a first line of the size, perhaps with a cost or a second size. Returns how many numbers
 * there are for each stop: Concorde's linkern follows "n n" with lines of "from to cost". */
static int32_t skip_size_line(const wf_matcher *matcher, list *found) {
    const char *at = found->begin;
    int64_t size = take_number(&at);
    int64_t rest = found->count - found->first_line;
    bool legs = found->first_line == 2 && take_number(&at) == size && rest == 3 * size;
    if (found->first_line > 2 || size != matcher->problem->count || (rest != size && !legs))
        return 1;
    found->begin = at;
    return legs ? 3 : 1;
}

wf_status wf_read_number_list(wf_matcher *matcher, bool *is_list) {
    list found = {0};
    /* A number that is no stop's id may be a stop that has gone, so it never stands for a row. */
    *is_list = !wf_has_labels(matcher->problem) && measure(matcher->text, &found);
    if (!*is_list)
        return WF_OK;
    int32_t stride = skip_size_line(matcher, &found);
    int32_t first = wf_first_number(matcher, found.begin, stride);
    const char *at = found.begin;
    for (int64_t i = 0; wf_is_digit(*at); i++) {
        const char *place = at;
        int64_t number = take_number(&at);
        if (i % stride == 0)
            WF_TRY(wf_match_number(matcher, number, first, place));
    }
    return WF_OK;
}
