/* What stops are called. */
#include "base/number.h"
#include "base/status.h"
#include "model/problem.h"

#include <string.h>

/* That of a UUID. */
enum { LONGEST_ID_SHOWN = 36 };

const char *wf_stop_label(const wf_problem *problem, int32_t stop) {
    const char *id = wf_label(&problem->ids, stop);
    return *id || problem->captioned ? id : wf_label(&problem->names, stop);
}

const char *wf_problem_id(const wf_problem *problem, int32_t stop, wf_id_buffer *buffer) {
    if (stop < 0 || stop >= problem->count)
        return NULL;
    const char *label = wf_stop_label(problem, stop);
    if (*label)
        return label;
    wf_digits number = wf_format_integer(stop + 1);
    memcpy(buffer->digits, number.text, sizeof buffer->digits);
    return buffer->digits;
}

static bool shares_its_name(const wf_problem *problem, int32_t stop) {
    const char *name = wf_label(&problem->names, stop);
    for (int32_t other = 0; *name && other < problem->names.count; other++)
        if (other != stop && strcmp(wf_label(&problem->names, other), name) == 0)
            return true;
    return false;
}

wf_stop_name wf_name_stop(const wf_problem *problem, int32_t stop) {
    wf_stop_name out;
    wf_id_buffer buffer;
    const char *name = wf_label(&problem->names, stop);
    const char *id = wf_label(&problem->ids, stop);
    const char *text = *name ? name : wf_problem_id(problem, stop, &buffer);
    wf_excerpt shown = wf_label_excerpt(text);
    if (problem->numbered || (!*name && !*wf_stop_label(problem, stop)))
        (void)snprintf(out.text, sizeof out.text, "stop %s", shown.text);
    else if (!shares_its_name(problem, stop))
        (void)snprintf(out.text, sizeof out.text, "'%s'", shown.text);
    else if (*id && strlen(id) <= LONGEST_ID_SHOWN)
        (void)snprintf(out.text, sizeof out.text, "'%s' (%.*s)", shown.text, LONGEST_ID_SHOWN,
                       wf_label_excerpt(id).text);
    else
        (void)snprintf(out.text, sizeof out.text, "'%s' (stop %d)", shown.text, stop + 1);
    return out;
}

/* Counts the first two stops that answer to `wanted`. */
static int32_t search(const wf_problem *problem, const char *wanted, bool by_name,
                      int32_t found[2]) {
    int32_t count = 0;
    wf_id_buffer buffer;
    for (int32_t stop = 0; stop < problem->count && count < 2 && *wanted; stop++) {
        const char *text =
            by_name ? wf_label(&problem->names, stop) : wf_problem_id(problem, stop, &buffer);
        if (strcmp(text, wanted) == 0)
            found[count++] = stop;
    }
    return count;
}

static wf_status refuse_unknown(const wf_problem *problem, const char *id, wf_error *error) {
    int32_t like = 0;
    while (like < problem->names.count && !strcasestr(wf_label(&problem->names, like), id))
        like++;
    bool similar = *id && like < problem->names.count;
    return wf_fail(error, WF_ERR_INPUT, "no stop has the id or name '%s'; %s %s",
                   wf_label_excerpt(id).text, similar ? "there is" : "the first is",
                   wf_name_stop(problem, similar ? like : 0).text);
}

wf_status wf_problem_find(const wf_problem *problem, const char *id, int32_t *stop,
                          wf_error *error) {
    int32_t found[2];
    int32_t count = search(problem, id, false, found);
    if (count == 0)
        count = search(problem, id, true, found);
    *stop = count == 1 ? found[0] : WF_NO_STOP;
    if (count == 0)
        return refuse_unknown(problem, id, error);
    if (count > 1)
        return wf_fail(error, WF_ERR_INPUT,
                       "stops %d and %d are both named '%s'; rename one, or tell them apart with "
                       "an id column",
                       found[0] + 1, found[1] + 1, wf_label_excerpt(id).text);
    return WF_OK;
}
