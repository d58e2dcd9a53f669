#include "outputs.h"

#include "io/text.h"

#include <signal.h>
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

/* The files of --initial and --duals are not guarded: replacing them by newer ones is the point. */
static wf_status guard_inputs(const request *asked, const char *name, wf_error *error) {
    bool is_input = is_same_file(name, asked->matrix, STDIN_FILENO, true) ||
                    is_same_file(name, asked->model, STDIN_FILENO, true) ||
                    is_same_file(name, asked->durations, STDIN_FILENO, true);
    for (int i = 0; asked->command != GENERATE && i < asked->operand_count; i++)
        is_input |= is_same_file(name, asked->operands[i], STDIN_FILENO, true);
    for (int i = 0; i < asked->models.count; i++)
        is_input |= is_same_file(name, asked->models.names[i], STDIN_FILENO, true);
    if (!is_input)
        return WF_OK;
    wf_describe(error, "writing it would overwrite an input; give -o another name");
    return wf_blame(name, WF_ERR_INPUT, error);
}

static bool has_format(const char *name, wf_format *format) {
    return strchr(name, '.') && wf_format_from_name(name, format, NULL) == WF_OK;
}

/* Takes `*spare`, the name given to --format, where the extension says nothing. */
static wf_status add_file(const request *asked, const char *name, const char **spare,
                          destinations *out, wf_error *error) {
    destination *next = &out->items[out->count++];
    *next = (destination){.output.path = name};
    WF_TRY(wf_path_writable(name, error));
    if (asked->command == LEARN || has_format(name, &next->format))
        return WF_OK;
    *spare = NULL;
    if (asked->format)
        return wf_format_from_name(asked->format, &next->format, error);
    wf_describe(error, "the extension names no format; use %s, or give --format",
                asked->command == GENERATE          ? ".csv, .tsp or .vrp"
                : asked->command & (EVAL | PREDICT) ? ".json, .svg or .txt"
                : asked->command == ASSIGN          ? ".csv, .json or .txt"
                                           : ".csv, .json, .geojson, .svg, .tour, .sol or .txt");
    return wf_blame(name, WF_ERR_INPUT, error);
}

/* `name` is what -o called it, and `format` what --format asks of it; either may be NULL. */
static wf_status add_standard_output(const request *asked, const char *name, const char *format,
                                     destinations *out, wf_error *error) {
    destination *last = &out->items[out->count++];
    wf_format usual = asked->json ? WF_FORMAT_JSON_LINE : WF_FORMAT_REPORT;
    if (asked->command == GENERATE) /* a CSV has no place for the capacity */
        usual = generates(asked, "cvrp") ? WF_FORMAT_TSPLIB : WF_FORMAT_CSV;
    *last = (destination){.output = {.path = "standard output", .stream = stdout}, .format = usual};
    if (!(name && has_format(name, &last->format)) && format)
        WF_TRY(wf_format_from_name(format, &last->format, error));
    if (asked->json && last->format != WF_FORMAT_JSON_LINE && last->format != WF_FORMAT_JSON)
        return wf_fail(error, WF_ERR_INPUT, "--json and another format both want standard output");
    return WF_OK;
}

wf_status choose_destinations(const request *asked, destinations *out, wf_error *error) {
    const char *standard = NULL;
    const char *spare = asked->format;
    out->count = 0;
    for (int i = 0; i < asked->outputs.count; i++) {
        const char *name = asked->outputs.names[i];
        WF_TRY(guard_inputs(asked, name, error));
        if (strcmp(name, "-") != 0 && !is_same_file(name, "-", STDOUT_FILENO, false))
            WF_TRY(add_file(asked, name, &spare, out, error));
        else if (standard)
            return wf_fail(error, WF_ERR_INPUT, "two outputs go to standard output; keep one");
        else
            standard = name;
    }
    if ((asked->command & (GENERATE | LEARN)) && out->count && !standard && !spare)
        return WF_OK;
    return add_standard_output(asked, standard, standard ? asked->format : spare, out, error);
}

wf_status check_formats(const destinations *to, const wf_problem *problem, wf_error *error) {
    for (int i = 0; i < to->count; i++)
        WF_TRY(wf_blame(to->items[i].output.path,
                        wf_format_fits(problem, to->items[i].format, error), error));
    return WF_OK;
}

wf_status check_each_format(const destinations *to, wf_status (*holds)(wf_format, wf_error *),
                            wf_error *error) {
    for (int i = 0; i < to->count; i++)
        WF_TRY(wf_blame(to->items[i].output.path, holds(to->items[i].format, error), error));
    return WF_OK;
}

/* Ctrl-C waits until a regular file is in place, or it would leave the temporary one behind. */
static wf_status send_whole(destination *to, send_fn *send, const void *problem, const void *answer,
                            wf_error *error) {
    struct stat facts;
    sigset_t held;
    sigset_t before;
    sigemptyset(&held);
    if (!to->output.stream && (stat(to->output.path, &facts) != 0 || S_ISREG(facts.st_mode)))
        sigaddset(&held, SIGINT);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    wf_status status = send(to, problem, answer, error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return status;
}

wf_status deliver(destinations *to, send_fn *send, const void *problem, const void *answer,
                  wf_error *error) {
    wf_status first_failure = WF_OK;
    for (int i = 0; i < to->count; i++) {
        wf_status status =
            send_whole(&to->items[i], send, problem, answer, first_failure == WF_OK ? error : NULL);
        first_failure = first_failure == WF_OK ? status : first_failure;
    }
    return first_failure;
}

wf_status send_plan(destination *to, const void *problem, const void *plan, wf_error *error) {
    return wf_plan_write(problem, plan, to->format, &to->output, error);
}

wf_status send_matching(destination *to, const void *costs, const void *matching, wf_error *error) {
    return wf_matching_write(costs, matching, to->format, &to->output, error);
}
