/* Recognising the form of a matching's text, and finding its rows and columns. */
#include "io/formats.h"
#include "io/matching_files.h"
#include "model/matching.h"

#include <math.h>
#include <stdlib.h>

/* Passes on the message in the text's error as a broken rule, with its line where it has one. */
static wf_status refuse_at(const wf_text *text, const char *at) {
    if (at && text->error)
        wf_describe_at(text, at, "%s", text->error->message);
    return WF_ERR_INFEASIBLE;
}

static int32_t index_of(const wf_pairing *pairing, wf_side side, const char *id) {
    if (pairing->costs->labels[side].count) {
        int32_t index = wf_label_index_find(&pairing->indexes[side], id);
        /* An apostrophe kept it from being run as a formula. */
        bool guarded = index == WF_NO_LABEL && *id == '\'';
        return guarded ? wf_label_index_find(&pairing->indexes[side], id + 1) : index;
    }
    double number = 0;
    const char *end = wf_parse_number(id, '.', &number);
    bool known = end && !*end && number >= 1 && number <= wf_costs_size(pairing->costs, side) &&
                 number == floor(number);
    return known ? (int32_t)number - 1 : WF_NO_LABEL;
}

wf_status wf_find_id(const wf_pairing *pairing, wf_side side, const char *id, const char *at,
                     int32_t *index) {
    const wf_labels *labels = &pairing->costs->labels[side];
    *index = index_of(pairing, side, id);
    if (*index != WF_NO_LABEL)
        return WF_OK;
    if (labels->count)
        wf_describe(pairing->text->error, "the costs have no %s '%s'; their first is '%s'",
                    wf_side_word(side), wf_label_excerpt(id).text,
                    wf_label_excerpt(wf_label(labels, 0)).text);
    else
        wf_describe(pairing->text->error, "the costs have no %s '%s'; theirs count from 1 to %d",
                    wf_side_word(side), wf_label_excerpt(id).text,
                    wf_costs_size(pairing->costs, side));
    return refuse_at(pairing->text, at);
}

wf_status wf_add_pair(wf_pairing *pairing, wf_pair pair, const char *at) {
    /* A spreadsheet saves only the digits that it shows. */
    static const double SHOWN = 1e-6;
    const wf_costs *costs = pairing->costs;
    wf_matching *matching = pairing->matching;
    int32_t earlier = matching->column_of[pair.row];
    double cost = wf_costs_at(costs, pair.row, pair.column);
    if (earlier != WF_UNMATCHED) {
        wf_describe(pairing->text->error, "%s is matched twice, to %s and %s",
                    wf_name_side(costs, WF_ROWS, pair.row).text,
                    wf_name_side(costs, WF_COLUMNS, earlier).text,
                    wf_name_side(costs, WF_COLUMNS, pair.column).text);
        return refuse_at(pairing->text, at);
    }
    if (fabs(pair.cost - cost) > SHOWN * fabs(cost)) {
        wf_describe(pairing->text->error, "the pair of %s and %s is said to cost %s, but costs %s",
                    wf_name_side(costs, WF_ROWS, pair.row).text,
                    wf_name_side(costs, WF_COLUMNS, pair.column).text,
                    wf_format_number(pair.cost, WF_EXACT).text,
                    wf_format_number(cost, WF_EXACT).text);
        return refuse_at(pairing->text, at);
    }
    matching->column_of[pair.row] = pair.column;
    matching->row_of[pair.column] = pair.row;
    return WF_OK;
}

static wf_status check_stated_cost(const wf_pairing *pairing) {
    wf_matching *matching = pairing->matching;
    double stated = matching->cost;
    double tolerance = 0;
    for (int32_t row = 0; row < matching->rows; row++)
        if (matching->column_of[row] != WF_UNMATCHED)
            tolerance += 1e-9 * fabs(wf_costs_at(pairing->costs, row, matching->column_of[row]));
    matching->cost = wf_matching_cost(pairing->costs, matching->column_of);
    if (!(fabs(stated - matching->cost) > tolerance))
        return WF_OK;
    /* A broken rule is the likelier cause, and the better message. */
    wf_matching pairs = *matching;
    pairs.row_duals = NULL;
    WF_TRY(wf_check_matching(pairing->costs, &pairs, NULL, pairing->text->error));
    return wf_fail(pairing->text->error, WF_ERR_INFEASIBLE,
                   "the matching is said to cost %s, but its pairs cost %s",
                   wf_format_number(stated, WF_EXACT).text,
                   wf_format_number(matching->cost, WF_EXACT).text);
}

static bool is_json(const wf_text *text) {
    const char *first = wf_skip_space(text->begin);
    return *first == '{' || (*first == '[' && strchr("[]", *wf_skip_space(first + 1)));
}

wf_status wf_kind_of_plan(const wf_text *text, wf_plan_kind *kind) {
    *kind = WF_HOLDS_ROUTES;
    return is_json(text) ? wf_kind_of_json(text, kind) : wf_kind_of_csv(text, kind);
}

static wf_status read_matching(wf_pairing *pairing) {
    if (!pairing->matching || !wf_label_index_update(&pairing->indexes[WF_ROWS]) ||
        !wf_label_index_update(&pairing->indexes[WF_COLUMNS]))
        return wf_out_of_memory(pairing->text->error);
    pairing->matching->cost = NAN;
    WF_TRY(is_json(pairing->text) ? wf_read_matching_json(pairing) : wf_read_matching_csv(pairing));
    return check_stated_cost(pairing);
}

wf_status wf_matching_read(const wf_costs *costs, const wf_input *input, wf_objective objective,
                           wf_matching **out, wf_error *error) {
    wf_text text;
    *out = NULL;
    WF_TRY(wf_text_load(&text, input, WF_TEXT_PLAN, error));
    wf_pairing pairing = {
        .text = &text,
        .costs = costs,
        .matching = wf_matching_create(costs->array.rows, costs->array.columns, objective),
        .indexes = {{.labels = &costs->labels[WF_ROWS]}, {.labels = &costs->labels[WF_COLUMNS]}}};
    wf_status status = read_matching(&pairing);
    wf_label_index_free(&pairing.indexes[WF_ROWS]);
    wf_label_index_free(&pairing.indexes[WF_COLUMNS]);
    wf_text_free(&text);
    if (status == WF_OK)
        *out = pairing.matching;
    else
        wf_matching_free(pairing.matching);
    return wf_blame(input->path, status, error);
}
