/* Reads the rows of a matrix in place where it can, and otherwise through a few buffers. */
#include "assign/view.h"
#include "base/sort.h"

#include <math.h>

enum {
    BLOCK = 16,            /* rows that are gathered together where they lie across the memory */
    SLOTS = 128,           /* for such rows, which are slow to read again */
    CELLS_ALL_KEPT = 32768 /* a matrix up to this size is converted only once */
};

typedef struct {
    wf_array array; /* in the table's orientation */
    double factor, ceiling;
    double bottomless; /* what a cost of -INFINITY after the factor stands for */
    int32_t width, slot_mask, last_read;
    int32_t *held; /* the row in each slot */
    double *slots;
} matrix;

static inline double convert(const matrix *self, wf_number_type type, ptrdiff_t item) {
    const void *data = self->array.data;
    double cost = self->factor * (type == WF_FLOAT64   ? ((const double *)data)[item]
                                  : type == WF_FLOAT32 ? ((const float *)data)[item]
                                  : type == WF_INT64   ? (double)((const int64_t *)data)[item]
                                                       : ((const int32_t *)data)[item]);
    if (type == WF_FLOAT64 || type == WF_FLOAT32)
        cost = cost == -INFINITY ? self->bottomless : cost;
    return self->ceiling < cost ? self->ceiling : cost;
}

static double *slot_of(const matrix *self, int32_t row) {
    return self->slots + (size_t)(row & self->slot_mask) * (size_t)self->width;
}

static inline void fill_as(const matrix *given, wf_number_type type, int32_t row, int32_t count) {
    const matrix self = *given;
    double *restrict slot = slot_of(&self, row);
    ptrdiff_t first = row * self.array.row_stride;
    ptrdiff_t stride = self.array.column_stride;
    if (stride == 1) {
        for (int32_t column = 0; column < self.array.columns; column++)
            slot[column] = convert(&self, type, first + column);
    } else if (count == 1) {
        for (int32_t column = 0; column < self.array.columns; column++)
            slot[column] = convert(&self, type, first + column * stride);
    } else {
        for (int32_t column = 0; column < self.array.columns; column++)
            for (int32_t i = 0; i < BLOCK; i++)
                slot[(ptrdiff_t)i * self.width + column] =
                    convert(&self, type, first + column * stride + i);
    }
}

WF_FOR_EACH_CPU static void fill(const matrix *self, int32_t row, int32_t count) {
    switch (self->array.type) {
    case WF_FLOAT64:
        fill_as(self, WF_FLOAT64, row, count);
        break;
    case WF_FLOAT32:
        fill_as(self, WF_FLOAT32, row, count);
        break;
    case WF_INT64:
        fill_as(self, WF_INT64, row, count);
        break;
    case WF_INT32:
        fill_as(self, WF_INT32, row, count);
        break;
    }
}

static void bring_in(matrix *self, int32_t row) {
    bool in_order = row == self->last_read + 1 && row % BLOCK == 0;
    bool across = self->array.row_stride == 1 && self->array.column_stride != 1;
    int32_t count = in_order && across && row + BLOCK <= self->array.rows ? BLOCK : 1;
    fill(self, row, count);
    for (int32_t filled = row; filled < row + count; filled++) {
        if (self->held[filled & self->slot_mask] < 0)
            for (int32_t column = self->array.columns; column < self->width; column++)
                slot_of(self, filled)[column] = 0;
        self->held[filled & self->slot_mask] = filled;
    }
}

static wf_row read_row(const wf_table *table, int32_t row) {
    matrix *self = table->source;
    if (self->held[row & self->slot_mask] != row)
        bring_in(self, row);
    self->last_read = row;
    return (wf_row){slot_of(self, row), NULL, table->columns};
}

static double read_cell(const wf_table *table, int32_t row, int32_t column) {
    const matrix *self = table->source;
    return convert(self, self->array.type,
                   row * self->array.row_stride + column * self->array.column_stride);
}

/* A row's padding is the start of the rows after it, so the last rows need a buffer. */
static int32_t rows_in_place(const matrix *self) {
    const wf_array *array = &self->array;
    if (array->type != WF_FLOAT64 || array->column_stride != 1 ||
        array->row_stride != array->columns || self->factor != 1 || self->ceiling < INFINITY)
        return 0;
    return WF_MAX(array->rows - (self->width - 1) / WF_MAX(array->columns, 1), 0);
}

bool wf_view_matrix(const wf_array *array, wf_arena *arena, wf_view *view) {
    matrix *self = WF_NEW(arena, matrix, 1);
    if (!self)
        return false;
    bool turned = view->rows == WF_COLUMNS;
    *self = (matrix){.array = {array->data, array->type, view->table.rows, view->table.columns,
                               turned ? array->column_stride : array->row_stride,
                               turned ? array->row_stride : array->column_stride},
                     .factor = view->factor,
                     .ceiling = view->ceiling,
                     .bottomless = view->factor < 0 ? INFINITY : -INFINITY,
                     .width = wf_padded(view->table.columns),
                     .last_read = -1};
    view->table.in_place = rows_in_place(self);
    int32_t buffered = view->table.rows - view->table.in_place;
    if ((int64_t)buffered * self->width > CELLS_ALL_KEPT)
        buffered = self->array.column_stride == 1 ? 1 : WF_MIN(buffered, SLOTS);
    int32_t slots = 1;
    while (slots < buffered)
        slots *= 2;
    self->slot_mask = slots - 1;
    self->held = WF_NEW(arena, int32_t, slots);
    /* With fewer rows than slots, and none in place, the last slots are never used. */
    self->slots = WF_NEW(arena, double,
                         (size_t)(view->table.in_place ? slots : WF_MIN(slots, view->table.rows)) *
                             (size_t)self->width);
    if (arena->failed)
        return false;
    memset(self->held, -1, (size_t)slots * sizeof *self->held);
    view->table.cells = array->data;
    view->table.read = read_row;
    view->table.cell = read_cell;
    view->table.source = self;
    return true;
}
