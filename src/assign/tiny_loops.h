/* Shortest augmenting paths for a table so narrow that a search's distances stay in registers. At
 * this size the time goes to waiting for one step to choose the next, not to arithmetic. */
#include "assign/kernels.h"
#include "assign/lanes.h"

#include <math.h>

enum { MOST_VECTORS = WF_TINY / LANES };

typedef struct {
    double cells[WF_TINY][WF_TINY];
    double duals[WF_TINY], own_values[WF_TINY]; /* of each column; the second is its row's dual */
    uint32_t free;                              /* a bit for each column */
    /* Of each step of a search: the row, the columns that it improved, and then the nearest. */
    int32_t rows[WF_TINY + 1], nearest[WF_TINY + 1];
    uint32_t improved[WF_TINY + 1];
    double lengths[WF_TINY + 1];
} tiny_state;

INLINE int_lanes columns_of(int vector) {
    static const int64_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return *(const int_lanes *)numbers + vector * LANES;
}

/* INFINITY in the chosen lanes, and 0 in the others. */
INLINE lanes infinite_where(int_lanes chosen) {
    return (lanes)(chosen & (int_lanes)everywhere(INFINITY));
}

/* Returns the number of steps, or 0 where there is no path. */
INLINE int32_t tiny_search(tiny_state *self, const int32_t *row_of, int32_t root, int vectors) {
    lanes distances[MOST_VECTORS];
    lanes hidden[MOST_VECTORS]; /* the duals, but -INFINITY where settled */
    for (int i = 0; i < vectors; i++) {
        hidden[i] = load(self->duals + i * LANES);
        distances[i] = load(self->cells[root] + i * LANES) - hidden[i];
    }
    self->rows[0] = root;
    self->improved[0] = UINT32_MAX;
    for (int32_t step = 0;; step++) {
        lanes least = distances[0];
        for (int i = 1; i < vectors; i++)
            least = lesser(least, distances[i]);
        least = least_everywhere(least);
        uint32_t nearest = 0;
        for (int i = 0; i < vectors; i++)
            nearest |= equal(distances[i], least) << i * LANES;
        if (!nearest || !isfinite(least[0]))
            return 0;
        self->lengths[step] = least[0];
        if (nearest & self->free) {
            self->nearest[step] = __builtin_ctz(nearest & self->free);
            return step + 1;
        }
        int32_t column = self->nearest[step] = __builtin_ctz(nearest);
        int32_t row = self->rows[step + 1] = row_of[column];
        lanes offset = least - self->own_values[column];
        uint32_t improved = 0;
        for (int i = 0; i < vectors; i++) {
            lanes settled = infinite_where(columns_of(i) == column);
            hidden[i] -= settled;
            lanes through = load(self->cells[row] + i * LANES) - hidden[i] + offset;
            improved |= below(through, distances[i]) << i * LANES;
            distances[i] = lesser(through, distances[i] + settled);
        }
        self->improved[step + 1] = improved;
    }
}

INLINE void tiny_augment(tiny_state *self, wf_tiny *table, int32_t steps) {
    int32_t step = steps - 1;
    for (int32_t i = 0; i < step; i++) {
        double fall = self->lengths[step] - self->lengths[i];
        self->duals[self->nearest[i]] -= fall;
        self->own_values[self->nearest[i]] += fall;
    }
    self->free &= ~(1U << self->nearest[step]);
    for (; step >= 0; step--) {
        int32_t column = self->nearest[step];
        while (!(self->improved[step] >> column & 1))
            step--;
        int32_t row = table->row_of[column] = self->rows[step];
        table->column_of[row] = column;
        self->own_values[column] = self->cells[row][column] - self->duals[column];
    }
}

INLINE bool tiny_copy(tiny_state *self, const wf_tiny *table, int vectors) {
    lanes least[MOST_VECTORS];
    lane_flags not_numbers = {0};
    for (int i = 0; i < vectors; i++)
        least[i] = everywhere(INFINITY);
    for (int32_t row = 0; row < table->rows; row++)
        for (int i = 0; i < vectors; i++) {
            lanes costs = load(table->costs[row] + i * LANES) +
                          infinite_where(columns_of(i) >= table->columns);
            store(self->cells[row] + i * LANES, costs);
            least[i] = lesser(least[i], costs);
            /* The sum also turns -INFINITY into NAN. */
            not_numbers |= unordered(costs, costs + INFINITY);
        }
    for (int i = 0; i < vectors; i++) {
        int_lanes reduced = (least[i] < INFINITY) & -(int64_t)table->reduce_columns;
        store(self->duals + i * LANES, (lanes)(reduced & (int_lanes)least[i]));
    }
    return !any(not_numbers);
}

INLINE bool match_tiny_as(wf_tiny *table, int vectors) {
    tiny_state self __attribute__((aligned(64)));
    if (!tiny_copy(&self, table, vectors))
        return false;
    self.free = UINT32_MAX;
    for (int32_t column = 0; column < table->columns; column++)
        table->row_of[column] = -1;
    /* Out of order, since sorted rows would each search through all that came before. */
    int32_t stride = table->rows % 3 ? 3 : table->rows % 5 ? 5 : 7;
    for (int32_t done = 0, row = 0; done < table->rows; done++, row += stride) {
        while (row >= table->rows)
            row -= table->rows;
        int32_t steps = tiny_search(&self, table->row_of, row, vectors);
        if (steps == 0)
            return false;
        tiny_augment(&self, table, steps);
    }
    for (int32_t column = 0; column < table->columns; column++)
        table->column_duals[column] = self.duals[column];
    for (int32_t row = 0; row < table->rows; row++)
        table->row_duals[row] = self.own_values[table->column_of[row]];
    return true;
}

static bool match_tiny(wf_tiny *table) {
    return table->columns <= 8    ? match_tiny_as(table, 8 / LANES)
           : table->columns <= 16 ? match_tiny_as(table, 16 / LANES)
                                  : match_tiny_as(table, WF_TINY / LANES);
}
