/* A plan as a plain list of ids: one on each line, or parted by commas or spaces. */
#include "io/csv.h"
#include "io/matcher.h"

#include <string.h>

/* An id may itself hold commas or spaces, so a line is split only where it is no id as it stands.
 */
static wf_status separator_of(wf_matcher *matcher, const char *line, bool alone, char *separator) {
    bool known = false;
    WF_TRY(wf_matcher_knows(matcher, line, &known));
    const char *mark = strpbrk(line, "\t;,");
    bool numbers = line[strspn(line, "0123456789- ")] == '\0';
    bool is_route = false;
    if (!known && matcher->depot != WF_NO_STOP)
        WF_TRY(wf_matcher_knows(matcher, wf_word_at(line).text, &is_route));
    *separator = '\n';
    if (!known && (mark || numbers || alone || is_route))
        *separator = (char)(mark ? *mark : ' ');
    return WF_OK;
}

static wf_status read_lines(wf_matcher *matcher, wf_labels *scratch) {
    const char *first = wf_skip_space(matcher->text->begin);
    bool alone = !*wf_skip_space(wf_line_end(first));
    for (const char *at = first; *at; at = wf_skip_space(at)) {
        wf_cell cell;
        char separator = '\n';
        wf_read_cell(at, separator, &cell);
        if (!wf_cell_text(scratch, cell))
            return wf_out_of_memory(matcher->text->error);
        WF_TRY(separator_of(matcher, scratch->text, alone, &separator));
        for (bool more = true; more; at += more) {
            at = wf_read_cell(at, separator, &cell);
            more = !wf_ends_line(*at);
            wf_mention mention = {.id = wf_cell_text(scratch, cell), .at = cell.text};
            if (!mention.id)
                return wf_out_of_memory(matcher->text->error);
            if (cell.length)
                WF_TRY(wf_match_stop(matcher, &mention));
        }
    }
    return WF_OK;
}

wf_status wf_read_id_list(wf_matcher *matcher) {
    wf_labels scratch = {0};
    wf_status status = read_lines(matcher, &scratch);
    wf_labels_free(&scratch);
    return status;
}
