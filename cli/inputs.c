/* Reading what the command line names. */
#include "commands.h"
#include "io/text.h"
#include "model/problem.h"

#include <string.h>

static bool is_standard(const char *path) {
    return path && strcmp(path, "-") == 0;
}

const char *input_name(const char *path) {
    return is_standard(path) ? "standard input" : path;
}

wf_status check_standard_input(const request *asked, wf_error *error) {
    int readers =
        is_standard(asked->matrix) + is_standard(asked->durations) + is_standard(asked->initial);
    bool shared = readers > 0 && asked->command == SOLVE && asked->operand_count > 1;
    readers += is_standard(asked->duals) + is_standard(asked->model);
    for (int i = 0; i < asked->operand_count; i++)
        readers += is_standard(asked->operands[i]);
    if (readers > 1 || shared)
        return wf_fail(error, WF_ERR_INPUT, "standard input (-) can be read only once");
    return WF_OK;
}

wf_input input_for(const request *asked, const char *path) {
    return (wf_input){.path = input_name(path),
                      .stream = is_standard(path) ? stdin : NULL,
                      .encoding = asked->encoding,
                      .labels = (wf_labelling)asked->labels,
                      .decimal_mark =
                          (char)(asked->decimal == NOT_GIVEN ? 0 : ".,"[asked->decimal])};
}

static wf_status find_end(const wf_problem *problem, const char *option, const char *id,
                          int32_t *stop, wf_error *error) {
    return id ? wf_blame(option, wf_problem_find(problem, id, stop, error), error) : WF_OK;
}

static wf_status apply_fleet(const request *asked, wf_problem *problem, wf_error *error) {
    if (asked->capacity > 0)
        WF_TRY(wf_problem_set_capacity(problem, asked->capacity, error));
    if (asked->vehicles > 0)
        WF_TRY(wf_problem_set_vehicles(problem, narrowed(asked->vehicles), error));
    if (asked->max_duration.length > 0)
        WF_TRY(wf_problem_set_max_duration(problem, asked->max_duration.length, error));
    if (asked->max_duration.clock)
        wf_problem_set_clock(problem, true);
    return wf_problem_set_speed(problem, asked->speed, error);
}

/* An option takes the place of what the file says. */
static wf_status apply_options(const request *asked, wf_problem *problem, wf_error *error) {
    int32_t start = problem->start;
    int32_t end = WF_NO_STOP;
    WF_TRY(find_end(problem, "--start", asked->start, &start, error));
    WF_TRY(find_end(problem, "--end", asked->end, &end, error));
    if (asked->rounding != NOT_GIVEN)
        WF_TRY(wf_problem_set_rounding(problem, (wf_rounding)asked->rounding, error));
    WF_TRY(apply_fleet(asked, problem, error));
    if (asked->end && wf_has_vehicles(&problem->fleet))
        start = WF_NO_STOP; /* so that an end at the depot is refused too, not taken for a loop */
    WF_TRY(wf_problem_set_ends(problem, problem->open || asked->open || asked->end, start, end,
                               error));
    return wf_check_fleet(problem, error);
}

wf_status load_problem(const request *asked, wf_input input, wf_problem **out, wf_error *error) {
    wf_input matrix = input_for(asked, asked->matrix);
    wf_input durations = input_for(asked, asked->durations);
    if (asked->durations)
        WF_TRY(wf_problem_read_with_durations(&input, asked->matrix ? &matrix : NULL, &durations,
                                              out, error));
    else
        WF_TRY(asked->matrix ? wf_problem_read_with_matrix(&input, &matrix, out, error)
                             : wf_problem_read(&input, out, error));
    return wf_blame(input.path, apply_options(asked, *out, error), error);
}

wf_input plan_input_for(const request *asked, const char *path) {
    wf_input input = input_for(asked, path);
    input.encoding = asked->plan_encoding;
    return input;
}

wf_objective objective_of(const request *asked) {
    return (wf_objective){asked->maximize, asked->threshold};
}
