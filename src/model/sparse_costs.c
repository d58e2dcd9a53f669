/* Sorting a list of pairs into rows, by counting. */
#include "base/pages.h"
#include "base/sort.h"
#include "base/status.h"
#include "model/costs.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Counts each row's pairs, and leaves where row i begins in starts[i + 1]. */
static wf_status count_rows(wf_costs *costs, const wf_pair *pairs, int64_t count, int64_t *longest,
                            wf_error *error) {
    const wf_array size = costs->array;
    int64_t *next = costs->starts + 1;
    for (int64_t i = 0; i < count; i++) {
        wf_pair pair = pairs[i];
        if (pair.row < 0 || pair.row >= size.rows || pair.column < 0 || pair.column >= size.columns)
            return wf_fail(error, WF_ERR_INPUT,
                           "the pair at index %" PRId64 " is (%d, %d), outside the %d rows and %d "
                           "columns, which count from 0",
                           i, pair.row, pair.column, size.rows, size.columns);
        if (isnan(pair.cost))
            return wf_fail(error, WF_ERR_INPUT,
                           "the pair at index %" PRId64 ", (%d, %d), costs NaN; give a number, or "
                           "leave the pair out to forbid it",
                           i, pair.row, pair.column);
        next[pair.row]++;
    }
    int64_t start = 0;
    for (int32_t row = 0; row < size.rows; row++) {
        int64_t length = next[row];
        *longest = WF_MAX(*longest, length);
        next[row] = start;
        start += length;
    }
    return WF_OK;
}

static bool rises(const int32_t *columns, int32_t count) {
    int32_t falls = 0;
    for (int32_t i = 1; i < count; i++)
        falls |= columns[i] <= columns[i - 1];
    return !falls;
}

/* Sorts a row by column, and returns a column that it lists twice, or -1. `order` has room for
 * twice the row. */
WF_FOR_EACH_CPU static int32_t sort_row(int32_t *columns, double *values, int32_t count,
                                        wf_keyed *order) {
    enum { FEW = 64 };
    if (count > FEW) {
        for (int32_t i = 0; i < count; i++)
            order[i] = wf_key((uint32_t)columns[i], i);
        wf_sort(order, order + count, count);
    } else {
        /* A column fits in 26 bits, so with its place it makes a key that no other has. */
        int32_t keys[FEW + 2 * WF_LANES] = {0};
        int32_t sorted[FEW] = {0};
        for (int32_t i = 0; i < count; i++)
            keys[i] = (columns[i] - WF_MAX_SIDE / 2) * FEW + i;
        wf_sort_few(keys, count, sorted);
        for (int32_t i = 0; i < count; i++)
            order[i] = wf_key((uint32_t)columns[sorted[i] & (FEW - 1)], sorted[i] & (FEW - 1));
    }
    for (int32_t i = 0; i < count; i++) {
        columns[i] = (int32_t)wf_key_of(order[i]);
        if (i > 0 && columns[i] == columns[i - 1])
            return columns[i];
        memcpy(&order[i], &values[wf_index_of(order[i])], sizeof *values);
    }
    memcpy(values, order, (size_t)count * sizeof *values);
    return -1;
}

static wf_status refuse_repeat(const wf_pair *pairs, int32_t row, int32_t column, int64_t repeat[2],
                               wf_error *error) {
    for (int64_t i = 0, found = 0; found < 2; i++)
        if (pairs[i].row == row && pairs[i].column == column)
            repeat[found++] = i;
    return wf_fail(error, WF_ERR_INPUT,
                   "the pair (%d, %d) is listed twice, at indices %" PRId64 " and %" PRId64, row,
                   column, repeat[0], repeat[1]);
}

static wf_status sort_rows(wf_costs *costs, const wf_pair *pairs, int64_t longest,
                           int64_t repeat[2], wf_error *error) {
    /* One pair more than there are columns is enough to hold a repeat. */
    longest = WF_MIN(longest, costs->array.columns + 1);
    wf_keyed *order = malloc(2 * ((size_t)longest + 1) * sizeof *order);
    if (!order)
        return wf_out_of_memory(error);
    int32_t twice = -1;
    int32_t row = 0;
    for (; row < costs->array.rows && twice < 0; row++) {
        int64_t start = costs->starts[row];
        int32_t count = (int32_t)WF_MIN(costs->starts[row + 1] - start, longest);
        if (!rises(costs->columns + start, count))
            twice = sort_row(costs->columns + start, costs->values + start, count, order);
    }
    free(order);
    return twice < 0 ? WF_OK : refuse_repeat(pairs, row - 1, twice, repeat, error);
}

static void drop_forbidden(wf_costs *costs) {
    int64_t kept = 0;
    int64_t at = 0;
    for (int32_t row = 0; row < costs->array.rows; row++) {
        for (; at < costs->starts[row + 1]; at++) {
            double value = costs->values[at];
            if (value == -INFINITY && costs->bottomless.cost == 0)
                costs->bottomless = (wf_pair){row, costs->columns[at], value};
            costs->columns[kept] = costs->columns[at];
            costs->values[kept] = value;
            kept += !isinf(value);
        }
        costs->starts[row + 1] = kept;
    }
}

static wf_status fill(wf_costs *costs, const wf_pair *pairs, int64_t count, int64_t repeat[2],
                      wf_error *error) {
    int64_t *starts = costs->starts = calloc((size_t)costs->array.rows + 1, sizeof *starts);
    int32_t *columns = costs->columns =
        reallocarray(NULL, (size_t)count + WF_SPARE_PAIRS, sizeof *columns);
    double *values = costs->values =
        reallocarray(NULL, (size_t)count + WF_SPARE_PAIRS, sizeof *values);
    if (!starts || !columns || !values)
        return wf_out_of_memory(error);
    wf_ask_for_huge_pages(columns, (size_t)count * sizeof *columns);
    wf_ask_for_huge_pages(values, (size_t)count * sizeof *values);
    int64_t longest = 0;
    WF_TRY(count_rows(costs, pairs, count, &longest, error));
    bool forbidden = false;
    for (int64_t i = 0; i < count; i++) {
        int64_t at = starts[pairs[i].row + 1]++;
        columns[at] = pairs[i].column;
        values[at] = pairs[i].cost;
        forbidden |= fabs(pairs[i].cost) == INFINITY;
    }
    WF_TRY(sort_rows(costs, pairs, longest, repeat, error));
    if (forbidden)
        drop_forbidden(costs);
    memset(columns + starts[costs->array.rows], 0, WF_SPARE_PAIRS * sizeof *columns);
    memset(values + starts[costs->array.rows], 0, WF_SPARE_PAIRS * sizeof *values);
    return WF_OK;
}

wf_status wf_costs_sort_pairs(const wf_pair *pairs, int64_t count, const int32_t sizes[2],
                              int64_t repeat[2], wf_costs **out, wf_error *error) {
    *out = NULL;
    repeat[0] = repeat[1] = -1;
    WF_TRY(wf_check_sides(sizes[WF_ROWS], sizes[WF_COLUMNS], error));
    if (count < 0 || (count > 0 && !pairs))
        return wf_fail(error, WF_ERR_INPUT, "the pairs are NULL, or their count is negative");
    wf_costs *costs = calloc(1, sizeof *costs);
    if (!costs)
        return wf_out_of_memory(error);
    costs->array = (wf_array){.rows = sizes[WF_ROWS], .columns = sizes[WF_COLUMNS]};
    wf_status status = fill(costs, pairs, count, repeat, error);
    if (status == WF_OK)
        *out = costs;
    else
        wf_costs_free(costs);
    return status;
}

wf_status wf_costs_from_pairs(const wf_pair *pairs, int64_t count, int32_t rows, int32_t columns,
                              wf_costs **out, wf_error *error) {
    int64_t repeat[2];
    return wf_costs_sort_pairs(pairs, count, (int32_t[]){rows, columns}, repeat, out, error);
}
