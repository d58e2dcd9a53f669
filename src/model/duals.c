#include "model/duals.h"

#include "base/status.h"
#include "model/label_index.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool wf_dual_side_fill(wf_dual_side *side, const double *values, int32_t count,
                       const wf_labels *labels) {
    side->values = malloc(((size_t)count + 1) * sizeof *side->values);
    if (!side->values)
        return false;
    side->count = count;
    for (int32_t i = 0; i < count; i++)
        side->values[i] = values ? values[i] : NAN;
    for (int32_t i = 0; i < labels->count; i++)
        if (!wf_labels_add(&side->labels, wf_label(labels, i), strlen(wf_label(labels, i))))
            return false;
    return true;
}

static wf_status copy_duals(const double *const values[2], const int32_t counts[2],
                            const wf_labels labels[2], bool maximize, wf_duals **out,
                            wf_error *error) {
    wf_duals *duals = calloc(1, sizeof *duals);
    bool copied = duals != NULL;
    for (wf_side side = WF_ROWS; copied && side <= WF_COLUMNS; side++)
        copied = wf_dual_side_fill(&duals->sides[side], values[side], counts[side], &labels[side]);
    if (!copied) {
        wf_duals_free(duals);
        return wf_out_of_memory(error);
    }
    duals->maximize = maximize;
    duals->instances = 1;
    *out = duals;
    return WF_OK;
}

wf_status wf_require_duals(const wf_costs *costs, const wf_matching *matching, wf_error *error) {
    if (matching->rows != costs->array.rows || matching->columns != costs->array.columns)
        return wf_fail(error, WF_ERR_INPUT, "the matching is %d by %d, but the costs are %d by %d",
                       matching->rows, matching->columns, costs->array.rows, costs->array.columns);
    if (!matching->row_duals || !matching->column_duals)
        return wf_fail(error, WF_ERR_INPUT,
                       "the matching has no duals; solve the instance to get them");
    return WF_OK;
}

wf_status wf_duals_from_matching(const wf_costs *costs, const wf_matching *matching, wf_duals **out,
                                 wf_error *error) {
    *out = NULL;
    WF_TRY(wf_require_duals(costs, matching, error));
    const double *values[] = {matching->row_duals, matching->column_duals};
    int32_t counts[] = {matching->rows, matching->columns};
    return copy_duals(values, counts, costs->labels, matching->objective.maximize, out, error);
}

wf_status wf_duals_from_values(const double *row_duals, int32_t rows, const double *column_duals,
                               int32_t columns, bool maximize, wf_duals **out, wf_error *error) {
    *out = NULL;
    if (rows < 0 || rows > WF_MAX_SIDE || columns < 0 || columns > WF_MAX_SIDE)
        return wf_fail(error, WF_ERR_INPUT,
                       "there are duals for %d rows and %d columns; each must number from 0 to %d",
                       rows, columns, WF_MAX_SIDE);
    const double *values[] = {row_duals, column_duals};
    int32_t counts[] = {rows, columns};
    wf_labels none[2] = {{0}};
    return copy_duals(values, counts, none, maximize, out, error);
}

void wf_duals_free(wf_duals *duals) {
    if (!duals)
        return;
    for (wf_side side = WF_ROWS; side <= WF_COLUMNS; side++) {
        free(duals->sides[side].values);
        wf_labels_free(&duals->sides[side].labels);
    }
    free(duals);
}

/* Each label ends in a zero byte, so equal blocks of text are equal lists. */
static bool same_labels(const wf_labels *a, const wf_labels *b) {
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

bool wf_duals_align(const wf_duals *duals, const wf_costs *costs, wf_side side, double *values) {
    const wf_dual_side *known = &duals->sides[side];
    const wf_labels *wanted = &costs->labels[side];
    int32_t count = side == WF_ROWS ? costs->array.rows : costs->array.columns;
    if (!known->labels.count || !wanted->count || same_labels(&known->labels, wanted)) {
        for (int32_t i = 0; i < count; i++)
            values[i] = i < known->count ? known->values[i] : NAN;
        return true;
    }
    wf_label_index index = {.labels = &known->labels};
    if (!wf_label_index_update(&index))
        return false;
    for (int32_t i = 0; i < count; i++) {
        int32_t place = wf_label_index_find(&index, wf_label(wanted, i));
        values[i] = place == WF_NO_LABEL ? NAN : known->values[place];
    }
    wf_label_index_free(&index);
    return true;
}
