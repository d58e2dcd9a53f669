/* Recognising the form of an assignment's text, and handing it to its reader. */
#include "io/cost_files.h"
#include "io/tsplib.h"

static wf_status read_form(const wf_text *text, const wf_input *input, wf_costs **out) {
    const char *first = wf_skip_space(text->begin);
    if ((unsigned)input->labels > WF_LABELS_BOTH)
        return wf_fail(text->error, WF_ERR_INPUT, "%d is not a labelling", (int)input->labels);
    if (*first == '{' || strncmp(first, "[[", 2) == 0 || wf_is_tsplib(text))
        return wf_refuse(text, first,
                         "costs are not read from JSON or TSPLIB; supply a CSV matrix, or a list "
                         "under the headings row,col,cost");
    wf_pair_headings headings;
    char mark = '\0';
    WF_TRY(wf_find_pair_headings(text, &headings));
    if (headings.row && headings.cost < 0 && input->labels == WF_LABELS_AUTO)
        return wf_refuse(text, headings.row, "a list of pairs needs the heading cost as well");
    WF_TRY(headings.row && headings.cost >= 0
               ? wf_read_cost_list(text, &headings, out, &mark)
               : wf_read_cost_matrix(text, input->labels, out, &mark));
    wf_costs *costs = *out;
    costs->decimal_comma = mark == ',' || (mark != '.' && costs->separator == ';');
    costs->byte_order_mark = text->byte_order_mark;
    costs->source = input->path ? strdup(input->path) : NULL;
    return input->path && !costs->source ? wf_out_of_memory(text->error) : WF_OK;
}

wf_status wf_costs_read(const wf_input *input, wf_costs **out, wf_error *error) {
    wf_text text;
    *out = NULL;
    WF_TRY(wf_text_load(&text, input, WF_TEXT_COSTS, error));
    wf_status status = read_form(&text, input, out);
    wf_text_free(&text);
    if (status != WF_OK) {
        wf_costs_free(*out);
        *out = NULL;
    }
    return wf_blame(input->path, status, error);
}
