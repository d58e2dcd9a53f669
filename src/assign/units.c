/* Near 2^53 a cost has no digit to spare for a dual's fraction, or for a sum. Taking each row's
 * chosen cost from all of its costs changes no comparison of matchings, and leaves the costs that
 * matter small. From zero duals, paths alone then add only whole numbers. */
#include "assign/units.h"

#include "assign/engine.h"
#include "model/costs.h"

typedef struct {
    const wf_table *table;
    double *paid; /* the cost of each row's pair */
    double *buffer;
} lowering;

static double cost_of_pair(const wf_table *table, int32_t row, int32_t column) {
    if (!table->starts)
        return wf_table_cell(table, row, column);
    wf_row pairs = wf_sparse_row(table, row);
    int32_t place = 0;
    while (pairs.columns[place] != column)
        place++;
    return pairs.costs[place];
}

/* Costs are compared with costs and duals with duals, since those differences are exact. */
static bool is_proven(const lowering *self, const int32_t *column_of, const double *whole_duals) {
    for (int32_t row = 0; row < self->table->rows; row++) {
        wf_row pairs = wf_table_row(self->table, row);
        double own = whole_duals[column_of[row]];
        for (int32_t i = 0; i < pairs.count; i++)
            if (pairs.costs[i] - self->paid[row] <
                whole_duals[pairs.columns ? pairs.columns[i] : i] - own)
                return false;
    }
    return true;
}

static void lower_row(const lowering *self, int32_t row, double *to) {
    wf_row pairs = wf_table_row(self->table, row);
    for (int32_t i = 0; i < pairs.count; i++)
        to[i] = pairs.costs[i] - self->paid[row];
}

static wf_row read_row(const wf_table *table, int32_t row) {
    const lowering *self = table->source;
    lower_row(self, row, self->buffer);
    return (wf_row){self->buffer, NULL, table->columns};
}

static double read_cell(const wf_table *table, int32_t row, int32_t column) {
    const lowering *self = table->source;
    return wf_table_cell(self->table, row, column) - self->paid[row];
}

/* A sparse table is copied, and a matrix read through the original. False without memory. */
static bool lower_table(lowering *self, wf_arena *scratch, wf_table *lowered) {
    const wf_table *table = self->table;
    int64_t size =
        table->starts ? table->starts[table->rows] + WF_SPARE_PAIRS : wf_padded(table->columns);
    self->buffer = WF_ZEROED(scratch, double, size);
    if (!self->buffer)
        return false;
    *lowered = (wf_table){.rows = table->rows,
                          .columns = table->columns,
                          .cells = self->buffer,
                          .cell_columns = table->cell_columns,
                          .starts = table->starts,
                          .slow_rows = table->slow_rows,
                          .read = read_row,
                          .cell = read_cell,
                          .source = self};
    for (int32_t row = 0; table->starts && row < table->rows; row++)
        lower_row(self, row, self->buffer + table->starts[row]);
    return true;
}

wf_outcome wf_settle_units(const wf_table *table, wf_budget *budget, wf_arena *scratch,
                           wf_solution *solution) {
    lowering self = {.table = table, .paid = WF_NEW(scratch, double, table->rows)};
    double *whole_duals = WF_NEW(scratch, double, table->columns);
    if (!self.paid || !whole_duals)
        return WF_NO_MEMORY;
    for (int32_t row = 0; row < table->rows; row++) {
        self.paid[row] = cost_of_pair(table, row, solution->column_of[row]);
        if (self.paid[row] != floor(self.paid[row]))
            return WF_SOLVED;
    }
    for (int32_t column = 0; column < table->columns; column++)
        whole_duals[column] = floor(solution->column_duals[column]);
    if (is_proven(&self, solution->column_of, whole_duals))
        return WF_SOLVED;
    wf_table lowered;
    wf_solution exact;
    if (!lower_table(&self, scratch, &lowered) || !wf_solution_create(table, scratch, &exact))
        return WF_NO_MEMORY;
    wf_outcome outcome =
        wf_match_table(&lowered, (wf_assign_hints){.careful = true}, budget, scratch, &exact);
    if (outcome == WF_STOPPED || outcome == WF_NO_MEMORY)
        return outcome;
    /* Where other costs force duals beyond all units, the first answer is as good. */
    if (outcome != WF_SOLVED || exact.largest_dual > 0x1p55)
        return WF_SOLVED;
    for (int32_t row = 0; row < table->rows; row++)
        exact.row_duals[row] += self.paid[row];
    exact.iterations = solution->iterations;
    exact.warm = solution->warm;
    *solution = exact;
    return WF_SOLVED;
}
