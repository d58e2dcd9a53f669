/* Writing an assignment's costs, so that they read back the same. */
#include "base/status.h"
#include "io/csv_writer.h"
#include "model/costs.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

static void put_cost(const wf_csv_writer *csv, double cost, bool last) {
    wf_put_figure(csv, wf_format_number(cost, WF_EXACT), last);
}

/* Costs that count from a bare 0 or 1 could be taken for labels. */
static bool begins_to_count(const wf_costs *costs) {
    double first = wf_costs_at(costs, 0, 0);
    return (first == 0 || first == 1) &&
           (wf_costs_at(costs, 0, 1) == first + 1 || wf_costs_at(costs, 1, 0) == first + 1);
}

static bool is_labelled(const wf_costs *costs) {
    return costs->labels[WF_ROWS].count || costs->labels[WF_COLUMNS].count;
}

static void write_matrix(const wf_csv_writer *csv, const wf_costs *costs) {
    int32_t columns = costs->array.columns;
    bool labelled = is_labelled(costs);
    if (labelled)
        wf_put(csv->out, "id,");
    for (int32_t column = 0; labelled && column < columns; column++)
        wf_put_id(csv, costs, WF_COLUMNS, column, column == columns - 1);
    for (int32_t row = 0; row < costs->array.rows && !csv->out->failure; row++) {
        if (labelled)
            wf_put_id(csv, costs, WF_ROWS, row, false);
        for (int32_t column = 0; column < columns; column++) {
            double cost = wf_costs_at(costs, row, column);
            if (!labelled && row == 0 && column == 0 && begins_to_count(costs))
                wf_put_cell(csv, wf_cell_of(cost == 0 ? "0.0" : "1.0"), columns == 1);
            else
                put_cost(csv, cost, column == columns - 1);
        }
    }
}

static void put_pair(const wf_csv_writer *csv, const wf_costs *costs, wf_pair pair) {
    wf_put_id(csv, costs, WF_ROWS, pair.row, false);
    wf_put_id(csv, costs, WF_COLUMNS, pair.column, false);
    put_cost(csv, pair.cost, true);
}

/* A row or column without pairs gets a forbidden one, so that it is not lost. */
static void write_list(const wf_csv_writer *csv, const wf_costs *costs) {
    static const wf_pair FORBIDDEN = {0, 0, INFINITY};
    bool *listed = calloc((size_t)costs->array.columns, sizeof *listed);
    if (!listed) {
        csv->out->failure = ENOMEM;
        return;
    }
    wf_put(csv->out, "row,col,cost\n");
    for (int32_t row = 0; row < costs->array.rows; row++) {
        wf_cost_row cells = wf_costs_row(costs, row, NULL);
        if (!cells.count)
            cells = (wf_cost_row){&FORBIDDEN.cost, &FORBIDDEN.column, 1};
        for (int32_t i = 0; i < cells.count; i++) {
            put_pair(csv, costs, (wf_pair){row, cells.columns[i], cells.values[i]});
            listed[cells.columns[i]] = true;
        }
    }
    for (int32_t column = 0; column < costs->array.columns; column++)
        if (!listed[column])
            put_pair(csv, costs, (wf_pair){0, column, INFINITY});
    free(listed);
}

static void write_costs(wf_writer *out, const void *subject) {
    const wf_costs *costs = subject;
    (costs->starts ? write_list : write_matrix)(&(wf_csv_writer){out, ',', false}, costs);
}

wf_status wf_costs_write(const wf_costs *costs, wf_output *output, wf_error *error) {
    if (costs->array.rows == 0 || costs->array.columns == 0)
        return wf_fail(error, WF_ERR_INPUT, "a file of costs needs at least one row and column");
    int32_t widest = WF_MAX_COLUMNS - is_labelled(costs);
    if (!costs->starts && costs->array.columns > widest)
        return wf_fail(
            error, WF_ERR_INPUT,
            "%d columns are beyond the limit of %d for a matrix in a file; swap the rows "
            "and columns, or list pairs with --sparse",
            costs->array.columns, widest);
    return wf_write_output(output, write_costs, costs, error);
}
