/* Matchings as JSON. */
#include "io/duals_json.h"
#include "io/matching_files.h"

#include <jansson.h>
#include <math.h>

static void put_id(wf_writer *out, const wf_assignment *result, wf_side side, int32_t index) {
    wf_id_buffer buffer;
    wf_put_json_string(out, wf_costs_id(result->costs, side, index, &buffer));
}

static void put_pairs(wf_writer *out, const wf_assignment *result) {
    const wf_matching *matching = result->matching;
    wf_put(out, ", \"pairs\": [");
    for (int32_t row = 0, listed = 0; row < matching->rows; row++) {
        if (matching->column_of[row] == WF_UNMATCHED)
            continue;
        wf_put(out, listed++ ? ", [" : "[");
        put_id(out, result, WF_ROWS, row);
        wf_put(out, ", ");
        put_id(out, result, WF_COLUMNS, matching->column_of[row]);
        wf_put_char(out, ']');
    }
    wf_put_char(out, ']');
}

static void put_unmatched(wf_writer *out, const wf_assignment *result, wf_side side) {
    const int32_t *partners = wf_partners(result->matching, side);
    wf_put(out, side == WF_ROWS ? ", \"unmatched_rows\": [" : ", \"unmatched_cols\": [");
    for (int32_t i = 0, listed = 0; i < wf_costs_size(result->costs, side); i++)
        if (partners[i] == WF_UNMATCHED) {
            wf_put(out, listed++ ? ", " : "");
            put_id(out, result, side, i);
        }
    wf_put_char(out, ']');
}

static void write_object(wf_writer *out, const wf_assignment *result, bool stored) {
    const wf_matching *matching = result->matching;
    wf_print(out, "{\"status\": \"%s\"", result->verdict.optimal ? "optimal" : "feasible");
    wf_put_json_member(out, "cost", result->verdict.cost, WF_EXACT);
    put_pairs(out, result);
    put_unmatched(out, result, WF_ROWS);
    put_unmatched(out, result, WF_COLUMNS);
    wf_put_json_duals(out, WF_ROWS, matching->row_duals, matching->rows);
    wf_put_json_duals(out, WF_COLUMNS, matching->column_duals, matching->columns);
    wf_put_json_member(out, "seconds", round(matching->seconds * 1e9) / 1e9, 15);
    wf_print(out, ", \"iterations\": %s, \"warm_start\": %s, \"maximize\": %s",
             wf_format_integer(matching->iterations).text, matching->warm ? "true" : "false",
             matching->objective.maximize ? "true" : "false");
    wf_put_json_member(out, "threshold", matching->objective.threshold, WF_EXACT);
    wf_put_json_file(out, result->costs->source);
    wf_print(out, ", \"format_version\": %d", WF_FORMAT_VERSION);
    for (wf_side side = WF_ROWS; stored && side <= WF_COLUMNS; side++)
        wf_put_json_labels(out, side, &result->costs->labels[side]);
    wf_put(out, "}\n");
}

void wf_write_matching_line(wf_writer *out, const void *subject) {
    write_object(out, subject, false);
}

void wf_write_matching_json(wf_writer *out, const void *subject) {
    write_object(out, subject, true);
}

static wf_status read_pairs(wf_pairing *pairing, const json_t *pairs) {
    if (!json_is_array(pairs))
        return wf_fail(pairing->text->error, WF_ERR_INPUT,
                       "this JSON is not a matching; expected {\"pairs\": [[row, column], ...]}");
    for (size_t i = 0; i < json_array_size(pairs); i++) {
        const json_t *pair = json_array_get(pairs, i);
        int32_t found[2];
        for (wf_side side = WF_ROWS; side <= WF_COLUMNS; side++) {
            wf_digits digits;
            const char *id = wf_json_id(json_array_get(pair, side), &digits);
            if (!id || json_array_size(pair) != 2)
                return wf_fail(pairing->text->error, WF_ERR_INPUT,
                               "pair %zu is not two ids; give strings or whole numbers", i + 1);
            WF_TRY(wf_find_id(pairing, side, id, NULL, &found[side]));
        }
        WF_TRY(wf_add_pair(pairing, (wf_pair){found[WF_ROWS], found[WF_COLUMNS], NAN}, NULL));
    }
    return WF_OK;
}

/* Leaves `*value` as it is where the member is absent, and makes it NAN where it is null. */
static wf_status read_number(const json_t *root, const char *name, double *value, wf_error *error) {
    const json_t *member = json_object_get(root, name);
    if (member && !json_is_null(member) && !json_is_number(member))
        return wf_fail(error, WF_ERR_INPUT, "\"%s\" must be a number or null", name);
    if (member)
        *value = json_is_null(member) ? NAN : json_number_value(member);
    return WF_OK;
}

/* Duals follow their labels, so that a proof survives sorting the file. */
static wf_status place_duals(const wf_pairing *pairing, const json_t *root, wf_duals *stored) {
    wf_matching *matching = pairing->matching;
    wf_error *error = pairing->text->error;
    double *places[] = {matching->row_duals, matching->column_duals};
    for (wf_side side = WF_ROWS; side <= WF_COLUMNS; side++)
        WF_TRY(wf_read_json_duals(root, side, &stored->sides[side], error));
    if (!stored->sides[WF_ROWS].values && !stored->sides[WF_COLUMNS].values) {
        matching->row_duals = matching->column_duals = NULL;
        return WF_OK;
    }
    for (wf_side side = WF_ROWS; side <= WF_COLUMNS; side++) {
        int32_t count = wf_costs_size(pairing->costs, side);
        if (stored->sides[side].count != count)
            return wf_fail(error, WF_ERR_INFEASIBLE,
                           "the matching has duals for %d %ss, but the costs have %d",
                           stored->sides[side].count, wf_side_word(side), count);
        if (!wf_duals_align(stored, pairing->costs, side, places[side]))
            return wf_out_of_memory(error);
    }
    return WF_OK;
}

static wf_status read_tree(void *subject, const json_t *root) {
    wf_pairing *pairing = subject;
    wf_matching *matching = pairing->matching;
    wf_error *error = pairing->text->error;
    const json_t *maximize = wf_json_member(root, "maximize");
    if (maximize && !json_is_boolean(maximize))
        return wf_fail(error, WF_ERR_INPUT, "\"maximize\" must be true or false");
    if (maximize)
        matching->objective.maximize = json_is_true(maximize);
    WF_TRY(read_number(root, "threshold", &matching->objective.threshold, error));
    WF_TRY(read_number(root, "cost", &matching->cost, error));
    WF_TRY(read_pairs(pairing, json_is_array(root) ? root : json_object_get(root, "pairs")));
    wf_duals *stored = calloc(1, sizeof *stored);
    wf_status status = stored ? place_duals(pairing, root, stored) : wf_out_of_memory(error);
    wf_duals_free(stored);
    return status;
}

wf_status wf_read_matching_json(wf_pairing *pairing) {
    return wf_read_json(pairing->text, read_tree, pairing);
}

static wf_status look_for_pairs(void *kind, const json_t *root) {
    size_t pairs = 0;
    while (json_array_size(json_array_get(root, pairs)) == 2)
        pairs++;
    if (json_is_array(root) && pairs == json_array_size(root))
        *(wf_plan_kind *)kind = WF_HOLDS_PAIRS;
    if (json_object_get(root, "pairs"))
        *(wf_plan_kind *)kind = WF_HOLDS_MATCHING;
    return WF_OK;
}

wf_status wf_kind_of_json(const wf_text *text, wf_plan_kind *kind) {
    /* Spares a long tour from being parsed twice. */
    if (*wf_skip_space(text->begin) == '{' && !strstr(text->begin, "\"pairs\""))
        return WF_OK;
    return wf_read_json(text, look_for_pairs, kind);
}
