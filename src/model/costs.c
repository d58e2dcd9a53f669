#include "model/costs.h"

#include "base/number.h"
#include "base/status.h"
#include "model/label_index.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

wf_status wf_check_sides(int64_t rows, int64_t columns, wf_error *error) {
    if (rows < 0 || columns < 0 || rows > WF_MAX_SIDE || columns > WF_MAX_SIDE)
        return wf_fail(error, WF_ERR_INPUT,
                       "there are %" PRId64 " rows and %" PRId64
                       " columns; each side must have from 0 to %d",
                       rows, columns, WF_MAX_SIDE);
    return WF_OK;
}

wf_status wf_costs_from_array(const wf_array *array, wf_costs **out, wf_error *error) {
    *out = NULL;
    WF_TRY(wf_check_sides(array->rows, array->columns, error));
    if ((unsigned)array->type > WF_INT32)
        return wf_fail(error, WF_ERR_INPUT, "%d is not a type of number", (int)array->type);
    if (!array->data && array->rows > 0 && array->columns > 0)
        return wf_fail(error, WF_ERR_INPUT, "the matrix is NULL");
    *out = malloc(sizeof **out);
    if (!*out)
        return wf_out_of_memory(error);
    **out = (wf_costs){.array = *array};
    return WF_OK;
}

wf_status wf_costs_from_matrix(const double *values, int32_t rows, int32_t columns, wf_costs **out,
                               wf_error *error) {
    wf_array array = {values, WF_FLOAT64, rows, columns, columns, 1};
    return wf_costs_from_array(&array, out, error);
}

wf_status wf_costs_adopt(double *values, int32_t rows, int32_t columns, wf_costs **out,
                         wf_error *error) {
    wf_status status = wf_costs_from_matrix(values, rows, columns, out, error);
    if (status == WF_OK)
        (*out)->owned = values;
    else
        free(values);
    return status;
}

void wf_costs_free(wf_costs *costs) {
    if (!costs)
        return;
    free(costs->owned);
    free(costs->source);
    free(costs->doubt);
    free(costs->starts);
    free(costs->columns);
    free(costs->values);
    wf_labels_free(&costs->labels[WF_ROWS]);
    wf_labels_free(&costs->labels[WF_COLUMNS]);
    free(costs);
}

int32_t wf_costs_size(const wf_costs *costs, wf_side side) {
    return side == WF_ROWS ? costs->array.rows : costs->array.columns;
}

static double cell_of(const wf_array *array, int32_t row, int32_t column) {
    ptrdiff_t at = row * array->row_stride + column * array->column_stride;
    switch (array->type) {
    case WF_FLOAT32:
        return ((const float *)array->data)[at];
    case WF_INT64:
        return (double)((const int64_t *)array->data)[at];
    case WF_INT32:
        return ((const int32_t *)array->data)[at];
    default:
        return ((const double *)array->data)[at];
    }
}

double wf_costs_at(const wf_costs *costs, int32_t row, int32_t column) {
    if (row < 0 || row >= costs->array.rows || column < 0 || column >= costs->array.columns)
        return NAN;
    if (!costs->starts)
        return cell_of(&costs->array, row, column);
    int64_t low = costs->starts[row];
    int64_t end = costs->starts[row + 1];
    for (int64_t high = end; low < high;) {
        int64_t middle = (low + high) / 2;
        if (costs->columns[middle] < column)
            low = middle + 1;
        else
            high = middle;
    }
    return low < end && costs->columns[low] == column ? costs->values[low] : INFINITY;
}

wf_cost_row wf_costs_row(const wf_costs *costs, int32_t row, double *buffer) {
    const wf_array array = costs->array;
    if (costs->starts) {
        int64_t start = costs->starts[row];
        return (wf_cost_row){costs->values + start, costs->columns + start,
                             (int32_t)(costs->starts[row + 1] - start)};
    }
    if (array.type == WF_FLOAT64 && array.column_stride == 1 && array.columns > 0)
        return (wf_cost_row){(const double *)array.data + row * array.row_stride, NULL,
                             array.columns};
    for (int32_t column = 0; column < array.columns; column++)
        buffer[column] = cell_of(&array, row, column);
    return (wf_cost_row){buffer, NULL, array.columns};
}

static wf_status copy_labels(const char *const *labels, int32_t count, wf_side side,
                             wf_labels *copy, wf_error *error) {
    for (int32_t i = 0; i < count; i++) {
        if (!labels[i] || !*labels[i])
            return wf_fail(error, WF_ERR_INPUT, "the %s at index %d has no label",
                           wf_side_word(side), i);
        if (!wf_labels_add(copy, labels[i], strlen(labels[i])))
            return wf_out_of_memory(error);
    }
    int32_t places[] = {WF_NO_LABEL, WF_NO_LABEL};
    if (count > 0 && !wf_find_repeated_label(copy, places))
        return wf_out_of_memory(error);
    if (places[0] != WF_NO_LABEL)
        return wf_fail(
            error, WF_ERR_INPUT, "the %ss at indices %d and %d are both labelled '%s'; rename one",
            wf_side_word(side), places[0], places[1], wf_label_excerpt(labels[places[0]]).text);
    return WF_OK;
}

wf_status wf_costs_set_labels(wf_costs *costs, wf_side side, const char *const *labels,
                              wf_error *error) {
    if ((unsigned)side > WF_COLUMNS)
        return wf_fail(error, WF_ERR_INPUT, "%d is not a side", (int)side);
    wf_labels copy = {0};
    wf_status status =
        copy_labels(labels, labels ? wf_costs_size(costs, side) : 0, side, &copy, error);
    wf_labels_free(status == WF_OK ? &costs->labels[side] : &copy);
    if (status == WF_OK)
        costs->labels[side] = copy;
    return status;
}

const char *wf_costs_id(const wf_costs *costs, wf_side side, int32_t index, wf_id_buffer *buffer) {
    if ((unsigned)side > WF_COLUMNS || index < 0 || index >= wf_costs_size(costs, side))
        return NULL;
    if (costs->labels[side].count > 0)
        return wf_label(&costs->labels[side], index);
    memcpy(buffer->digits, wf_format_integer(index + 1).text, sizeof buffer->digits);
    return buffer->digits;
}

wf_side_name wf_name_side(const wf_costs *costs, wf_side side, int32_t index) {
    wf_side_name out;
    const char *label = wf_label(&costs->labels[side], index);
    if (*label)
        (void)snprintf(out.text, sizeof out.text, "%s '%s'", wf_side_word(side),
                       wf_label_excerpt(label).text);
    else
        (void)snprintf(out.text, sizeof out.text, "%s %d", wf_side_word(side), index + 1);
    return out;
}

wf_status wf_refuse_cost(const wf_costs *costs, wf_pair cell, wf_error *error) {
    return wf_fail(error, WF_ERR_INPUT,
                   "the cost of %s and %s is %s; give a number, or inf to "
                   "forbid the pair",
                   wf_name_side(costs, WF_ROWS, cell.row).text,
                   wf_name_side(costs, WF_COLUMNS, cell.column).text,
                   isnan(cell.cost) ? "NaN" : "-inf, which only maximising allows");
}

wf_status wf_check_objective(const wf_costs *costs, wf_objective objective, wf_error *error) {
    if (isinf(objective.threshold))
        return wf_fail(error, WF_ERR_INPUT, "the threshold must be finite, or NAN for none");
    if (!objective.maximize && isinf(costs->bottomless.cost))
        return wf_refuse_cost(costs, costs->bottomless, error);
    return WF_OK;
}
