#include "outputs.h"

#include "io/text.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* "-" stands for the stream `standard`. */
static bool look_at(const char *path, int standard, struct stat *facts) {
    return path && (strcmp(path, "-") == 0 ? fstat(standard, facts) : stat(path, facts)) == 0;
}

static bool is_same_file(const char *output, const char *other, int standard, bool regular_only) {
    struct stat a;
    struct stat b;
    return look_at(output, STDOUT_FILENO, &a) && look_at(other, standard, &b) &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino && (!regular_only || S_ISREG(a.st_mode));
}

/* The plan of --initial is not guarded: replacing it by a better one is the point. */
static wf_status guard_inputs(const request *asked, const char *name, wf_error *error) {
    bool is_input = is_same_file(name, asked->matrix, STDIN_FILENO, true);
    for (int i = 0; asked->command != GENERATE && i < asked->operand_count; i++)
        is_input |= is_same_file(name, asked->operands[i], STDIN_FILENO, true);
    if (!is_input)
        return WF_OK;
    wf_describe(error, "writing it would overwrite an input; give -o another name");
    return wf_blame(name, WF_ERR_INPUT, error);
}

static wf_status choose_format(const request *asked, const char *name, bool standard,
                               wf_format *format, wf_error *error) {
    const char *slash = strrchr(name, '/');
    if (strchr(slash ? slash : name, '.') && wf_format_from_name(name, format, NULL) == WF_OK)
        return WF_OK;
    if (asked->format)
        return wf_format_from_name(asked->format, format, error);
    if (standard) {
        *format = asked->command == GENERATE ? WF_FORMAT_CSV
                  : asked->json              ? WF_FORMAT_JSON_LINE
                                             : WF_FORMAT_REPORT;
        return WF_OK;
    }
    wf_describe(error, "the extension names no format; use %s, or give --format",
                asked->command == GENERATE ? ".csv or .tsp"
                                           : ".csv, .json, .geojson, .svg, .tour, .sol or .txt");
    return wf_blame(name, WF_ERR_INPUT, error);
}

wf_status choose_destinations(const request *asked, destinations *out, wf_error *error) {
    const char *standard = NULL;
    bool format_is_used = false;
    out->count = 0;
    for (int i = 0; i < asked->outputs.count; i++) {
        const char *name = asked->outputs.names[i];
        WF_TRY(guard_inputs(asked, name, error));
        if (strcmp(name, "-") == 0 || is_same_file(name, "-", STDOUT_FILENO, false)) {
            if (standard)
                return wf_fail(error, WF_ERR_INPUT, "two outputs go to standard output; keep one");
            standard = name;
            continue;
        }
        destination *next = &out->items[out->count++];
        *next = (destination){.output.path = name};
        WF_TRY(wf_path_writable(name, error));
        WF_TRY(choose_format(asked, name, false, &next->format, error));
        format_is_used |= wf_format_from_name(name, &(wf_format){0}, NULL) != WF_OK;
    }
    if (asked->command == GENERATE && out->count && !standard && (format_is_used || !asked->format))
        return WF_OK;
    request shown = *asked;
    shown.format = standard || !format_is_used ? asked->format : NULL;
    destination *last = &out->items[out->count++];
    *last = (destination){.output = {.path = "standard output", .stream = stdout}};
    WF_TRY(choose_format(&shown, standard ? standard : "-", true, &last->format, error));
    if (asked->json && last->format != WF_FORMAT_JSON_LINE && last->format != WF_FORMAT_JSON)
        return wf_fail(error, WF_ERR_INPUT, "--json and another format both want standard output");
    return WF_OK;
}

wf_status check_formats(const destinations *to, const wf_problem *problem, wf_error *error) {
    for (int i = 0; i < to->count; i++)
        WF_TRY(wf_blame(to->items[i].output.path,
                        wf_format_fits(problem, to->items[i].format, error), error));
    return WF_OK;
}

double seconds_to_deliver(const destinations *to, const wf_problem *problem) {
    static const double NANOSECONDS_A_STOP[WF_FORMAT_TSPLIB + 1] = {
        [WF_FORMAT_REPORT] = 60, [WF_FORMAT_JSON_LINE] = 90, [WF_FORMAT_JSON] = 200,
        [WF_FORMAT_CSV] = 400,   [WF_FORMAT_GEOJSON] = 600,  [WF_FORMAT_SVG] = 150,
        [WF_FORMAT_TOUR] = 70,   [WF_FORMAT_SOL] = 70};
    double for_the_sphere = wf_problem_unit(problem) ? 100 : 0;
    double nanoseconds = 0;
    for (int i = 0; i < to->count; i++)
        nanoseconds += NANOSECONDS_A_STOP[to->items[i].format] + for_the_sphere;
    return 1e-9 * nanoseconds * wf_problem_size(problem);
}

wf_status deliver(destinations *to, const wf_problem *problem, const wf_plan *plan,
                  wf_error *error) {
    wf_status first_failure = WF_OK;
    for (int i = 0; i < to->count; i++) {
        wf_status status = wf_plan_write(problem, plan, to->items[i].format, &to->items[i].output,
                                         first_failure == WF_OK ? error : NULL);
        first_failure = first_failure == WF_OK ? status : first_failure;
    }
    return first_failure;
}
