/* Recognising the form of a problem's text, and handing it to its reader. */
#include "io/align.h"
#include "io/csv_stops.h"
#include "io/csv_table.h"
#include "io/solomon.h"
#include "io/tsplib.h"
#include "model/problem.h"

#include <string.h>

typedef struct {
    enum { WHOLE_PROBLEM, COSTS_OPTIONAL, STOPS_ONLY, COSTS_ONLY } kind;
    int32_t sheet_stops; /* for COSTS_ONLY */
} part;

static wf_status refuse_other_forms(const wf_text *text) {
    const char *at = wf_skip_space(text->begin);
    if (*at == '{' || (*at == '[' && strchr("[{", *wf_skip_space(at + 1))) ||
        wf_skip_words(at, "<?XML"))
        return wf_refuse(text, at,
                         "problems are not read from JSON or XML; supply TSPLIB, or a CSV with lat "
                         "and lon or x and y columns");
    return WF_OK;
}

/* A matrix may have stops called X and Y, but is square, and its rows begin with its headings. */
static wf_status heads_matrix(const wf_text *text, const wf_headings *headings, bool *matrix) {
    enum { ROWS_COMPARED = 3 };
    wf_csv top = {.at = headings->row, .separator = headings->separator};
    wf_csv_next(&top);
    wf_csv below = {.at = top.at, .separator = headings->separator};
    int32_t rows = 0;
    bool echoed = true;
    for (; echoed && rows < top.used && wf_csv_next(&below); rows++) {
        echoed = rows >= ROWS_COMPARED;
        for (int32_t column = 1; column < top.used && !echoed; column++)
            echoed = below.cells[0].length && wf_cells_match(top.cells[column], below.cells[0]);
    }
    *matrix = echoed && rows > 1 && rows == top.used - 1;
    return wf_csv_close(&top, text, wf_csv_close(&below, text, WF_OK));
}

/* Beside a matrix, any first row of two cells or more will do for headings. */
static wf_status take_any_headings(const wf_text *text, wf_headings *headings) {
    const char *begin = wf_csv_dialects(text).begin;
    wf_csv csv = {0};
    WF_TRY(wf_choose_separator(text, &csv.separator));
    int32_t rows = 0;
    while (wf_csv_next_sample(&csv, begin, &rows) && csv.used < 2)
        continue;
    if (csv.used < 2 && !wf_csv_seek(&csv, begin))
        return wf_csv_close(&csv, text, wf_check_size(0, false, text->error));
    *headings = wf_read_headings(&csv);
    return wf_csv_close(&csv, text, WF_OK);
}

static wf_status read_csv(wf_text *text, part wanted, wf_problem *problem) {
    if (wanted.kind == COSTS_ONLY)
        return wf_read_table(text, wanted.sheet_stops, problem);
    wf_headings headings;
    bool matrix = false;
    WF_TRY(wf_find_headings(text, &headings));
    bool sheet = headings.has_coordinates || (wanted.kind == COSTS_OPTIONAL && headings.row);
    if (sheet)
        WF_TRY(heads_matrix(text, &headings, &matrix));
    if (wanted.kind != STOPS_ONLY && (matrix || !sheet))
        return wf_read_table(text, 0, problem);
    if (!headings.row) {
        wf_problem *points = wf_problem_create();
        bool bare = points && wf_read_table(text, 0, points) == WF_OK && !points->matrix;
        wf_problem_free(points);
        if (bare)
            return wf_read_table(text, 0, problem);
        WF_TRY(take_any_headings(text, &headings));
    }
    WF_TRY(wf_read_stops(text, &headings,
                         wanted.kind == STOPS_ONLY ? WF_SHEET_WITH_MATRIX : WF_SHEET_PROBLEM,
                         problem));
    problem->sheet.text = text->bytes;
    text->bytes = NULL;
    return WF_OK;
}

static wf_status fill(wf_text *text, const char *name, part wanted, wf_problem *problem) {
    if (!problem || (name && !(problem->source = strdup(name))))
        return wf_out_of_memory(text->error);
    bool tsplib = wf_is_tsplib(text);
    if (tsplib || wf_is_solomon(text)) {
        if (wanted.kind == STOPS_ONLY)
            return wf_fail(text->error, WF_ERR_INPUT,
                           "a %s file has costs of its own; --matrix goes with a CSV of stops",
                           tsplib ? "TSPLIB" : "Solomon");
        return tsplib ? wf_read_tsplib(text, problem) : wf_read_solomon(text, problem);
    }
    WF_TRY(refuse_other_forms(text));
    return read_csv(text, wanted, problem);
}

static wf_status read_part(const wf_input *input, part wanted, wf_problem **out, wf_error *error) {
    wf_text text;
    *out = NULL;
    WF_TRY(wf_text_load(&text, input, WF_TEXT_STOPS, error));
    wf_problem *problem = wf_problem_create();
    wf_status status = fill(&text, input->path, wanted, problem);
    wf_text_free(&text);
    if (status == WF_OK)
        *out = problem;
    else
        wf_problem_free(problem);
    return wf_blame(input->path, status, error);
}

wf_status wf_problem_read(const wf_input *input, wf_problem **out, wf_error *error) {
    return read_part(input, (part){WHOLE_PROBLEM, 0}, out, error);
}

typedef wf_status align_fn(wf_problem *stops, wf_problem *table, wf_error *error);

/* Frees the table, and the problem too where anything has failed. */
static wf_status let_go(wf_problem *table, wf_status status, wf_problem **problem) {
    wf_problem_free(table);
    if (status != WF_OK) {
        wf_problem_free(*problem);
        *problem = NULL;
    }
    return status;
}

static wf_status attach(const wf_input *input, align_fn *align, wf_problem **problem,
                        wf_error *error) {
    wf_problem *table = NULL;
    wf_status status =
        read_part(input, (part){COSTS_ONLY, wf_problem_size(*problem)}, &table, error);
    if (status == WF_OK)
        status = wf_blame(input->path, align(*problem, table, error), error);
    return let_go(table, status, problem);
}

wf_status wf_problem_read_with_costs(const wf_input *stops, const double *costs, int32_t count,
                                     const wf_input *durations, wf_problem **out, wf_error *error) {
    WF_TRY(read_part(stops, (part){STOPS_ONLY, 0}, out, error));
    wf_problem *table = NULL;
    wf_status status = wf_problem_from_matrix(costs, count, &table, error);
    if (status == WF_OK)
        status = wf_align_matrix(*out, table, error);
    WF_TRY(let_go(table, status, out));
    return durations ? attach(durations, wf_align_durations, out, error) : WF_OK;
}

wf_status wf_problem_read_with_matrix(const wf_input *stops, const wf_input *matrix,
                                      wf_problem **out, wf_error *error) {
    WF_TRY(read_part(stops, (part){STOPS_ONLY, 0}, out, error));
    return attach(matrix, wf_align_matrix, out, error);
}

wf_status wf_problem_read_with_durations(const wf_input *stops, const wf_input *matrix,
                                         const wf_input *durations, wf_problem **out,
                                         wf_error *error) {
    WF_TRY(matrix ? wf_problem_read_with_matrix(stops, matrix, out, error)
                  : read_part(stops, (part){COSTS_OPTIONAL, 0}, out, error));
    return attach(durations, wf_align_durations, out, error);
}
