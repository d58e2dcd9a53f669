/* wayfare check. */
#include "commands.h"
#include "io/csv.h"
#include "io/matching_files.h"
#include "model/problem.h"

#include <math.h>

/* Everything that a check holds. */
typedef struct {
    const request *asked;
    destinations to;
    wf_input file, answer;
    wf_text file_text, answer_text; /* kept where an input is read twice */
    wf_problem *problem;
    wf_plan *plan;
    wf_costs *costs;
    wf_matching *matching;
} job;

/* Makes `input` read from memory from now on. */
static wf_status keep_text(wf_input *input, wf_content content, wf_text *text, wf_error *error) {
    WF_TRY(wf_text_load(text, input, content, error));
    input->data = text->bytes;
    input->length = (size_t)(text->end - text->bytes);
    input->encoding = NULL;
    return WF_OK;
}

static wf_status check_routes(job *held, wf_error *error) {
    if (!held->problem)
        WF_TRY(load_problem(held->asked, held->file, &held->problem, error));
    WF_TRY(check_formats(&held->to, held->problem, error));
    WF_TRY(wf_plan_read(held->problem, &held->answer, WF_MATCH_STRICT, &held->plan, error));
    WF_TRY(wf_blame(held->answer.path, wf_check(held->problem, held->plan, NULL, error), error));
    return deliver(&held->to, send_plan, held->problem, held->plan, error);
}

static wf_status check_objective(const request *asked, wf_objective stored, wf_error *error) {
    bool flipped = asked->maximize && !stored.maximize;
    if (!flipped && (isnan(asked->threshold) || asked->threshold == stored.threshold))
        return WF_OK;
    return wf_fail(error, WF_ERR_INPUT,
                   "the matching stores another objective than --%s gives; leave the option out",
                   flipped ? "maximize" : "threshold");
}

static wf_status check_matching(job *held, wf_error *error) {
    const request *asked = held->asked;
    const char *name = held->answer.path;
    if (asked->for_routes)
        return wf_blame(name,
                        wf_fail(error, WF_ERR_INPUT, "this is a matching, and --%s is for routes",
                                asked->for_routes),
                        error);
    WF_TRY(check_each_format(&held->to, wf_format_holds_matching, error));
    WF_TRY(wf_costs_read(&held->file, &held->costs, error));
    WF_TRY(
        wf_matching_read(held->costs, &held->answer, objective_of(asked), &held->matching, error));
    WF_TRY(wf_blame(name, check_objective(asked, held->matching->objective, error), error));
    wf_status status = wf_check_matching(held->costs, held->matching, NULL, error);
    WF_TRY(wf_blame(status == WF_ERR_INPUT ? held->file.path : name, status, error));
    return deliver(&held->to, send_matching, held->costs, held->matching, error);
}

/* Bare pairs of ids are a matching, unless the file can only be stops, or they are stops' names. */
static wf_status pairs_are_routes(job *held, bool *routes, wf_error *error) {
    if (held->file.stream)
        WF_TRY(keep_text(&held->file, WF_TEXT_COSTS, &held->file_text, error));
    *routes = false;
    if (load_problem(held->asked, held->file, &held->problem, NULL) == WF_OK) {
        const wf_problem *problem = held->problem;
        const char *line = wf_skip_space(held->answer_text.begin);
        wf_cell whole;
        wf_labels scratch = {0};
        const char *rest = wf_skip_space(wf_read_cell(line, '\n', &whole));
        const char *name = wf_cell_text(&scratch, whole);
        int32_t stop = WF_NO_STOP;
        *routes = problem->sheet.text || problem->numbered ||
                  (problem->count == 2 && !*rest && !strstr(line, "],")) ||
                  (name && wf_problem_find(problem, name, &stop, NULL) == WF_OK);
        wf_labels_free(&scratch);
    }
    if (!*routes) {
        wf_problem_free(held->problem);
        held->problem = NULL;
    }
    return WF_OK;
}

static wf_status check(job *held, wf_error *error) {
    const request *asked = held->asked;
    if (asked->operand_count != 2)
        return wf_fail(error, WF_ERR_INPUT,
                       "check needs a problem and a plan: wayfare check FILE PLAN");
    held->file = input_for(asked, asked->operands[0]);
    held->answer = plan_input_for(asked, asked->operands[1]);
    WF_TRY(check_standard_input(asked, error));
    WF_TRY(choose_destinations(asked, &held->to, error));
    WF_TRY(keep_text(&held->answer, WF_TEXT_PLAN, &held->answer_text, error));
    wf_plan_kind kind = WF_HOLDS_ROUTES;
    WF_TRY(wf_blame(held->answer.path, wf_kind_of_plan(&held->answer_text, &kind), error));
    bool routes = kind != WF_HOLDS_MATCHING && !asked->for_assignments;
    if (routes && kind == WF_HOLDS_PAIRS && !asked->for_routes)
        WF_TRY(pairs_are_routes(held, &routes, error));
    return routes ? check_routes(held, error) : check_matching(held, error);
}

int run_check(const request *asked) {
    wf_error error;
    job held = {.asked = asked};
    wf_status status = check(&held, &error);
    if (status == WF_ERR_INFEASIBLE && asked->json)
        wf_failure_write(held.file.path, status, error.message, &(wf_output){.stream = stdout},
                         NULL);
    wf_matching_free(held.matching);
    wf_costs_free(held.costs);
    wf_plan_free(held.plan);
    wf_problem_free(held.problem);
    wf_text_free(&held.answer_text);
    wf_text_free(&held.file_text);
    return conclude(status, &error);
}
