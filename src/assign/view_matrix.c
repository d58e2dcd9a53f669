/* Reads the rows of a matrix in place where it can, and otherwise through a few buffers. */
#include "assign/view.h"
#include "base/sort.h"

#include <math.h>

enum {
    BLOCK = 32,            /* rows that are gathered together where they lie across the memory */
    SLOTS = 64,            /* for such rows, which are slow to read again */
    CELLS_ALL_KEPT = 65536 /* a matrix up to this size is converted only once */
};

typedef struct {
    wf_array array; /* in the table's orientation */
    double factor, ceiling;
    double bottomless; /* what a cost of -INFINITY after the factor stands for */
    int32_t width, stride, slot_mask, last_read;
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
    return self->slots + (size_t)(row & self->slot_mask) * (size_t)self->stride;
}

typedef double quad __attribute__((vector_size(32), aligned(8), may_alias));

/* Writes four lines of four numbers as four columns. */
static inline void turn(const double *from, ptrdiff_t from_stride, double *to,
                        ptrdiff_t to_stride) {
    quad lines[4];
    for (int i = 0; i < 4; i++)
        lines[i] = *(const quad *)(from + i * from_stride);
    quad even[2], odd[2];
    for (int i = 0; i < 2; i++) {
        even[i] = __builtin_shufflevector(lines[2 * i], lines[2 * i + 1], 0, 4, 2, 6);
        odd[i] = __builtin_shufflevector(lines[2 * i], lines[2 * i + 1], 1, 5, 3, 7);
    }
    *(quad *)to = __builtin_shufflevector(even[0], even[1], 0, 1, 4, 5);
    *(quad *)(to + to_stride) = __builtin_shufflevector(odd[0], odd[1], 0, 1, 4, 5);
    *(quad *)(to + 2 * to_stride) = __builtin_shufflevector(even[0], even[1], 2, 3, 6, 7);
    *(quad *)(to + 3 * to_stride) = __builtin_shufflevector(odd[0], odd[1], 2, 3, 6, 7);
}

/* BLOCK rows that lie across the memory. The last column stands in for the padding. */
static inline void fill_block(const matrix *self, wf_number_type type, int32_t row) {
    double *slot = slot_of(self, row);
    ptrdiff_t stride = self->array.column_stride;
    ptrdiff_t size = type == WF_FLOAT32 || type == WF_INT32 ? 4 : 8;
    bool unchanged = type == WF_FLOAT64 && self->factor == 1 && self->ceiling == INFINITY;
    for (int32_t begin = 0; begin < self->array.columns; begin += 4) {
        ptrdiff_t first = row + begin * stride;
        for (int k = 0; k < 4; k++)
            for (ptrdiff_t byte = 0; byte <= BLOCK * size; byte += 64)
                __builtin_prefetch((const char *)self->array.data +
                                   (first + (k + 16) * stride) * size + byte);
        double tile[4][BLOCK];
        bool direct = unchanged && begin + 4 <= self->array.columns;
        for (int k = 0; !direct && k < 4; k++)
            for (int i = 0; i < BLOCK; i++)
                tile[k][i] = convert(self, type,
                                     row + WF_MIN(begin + k, self->array.columns - 1) * stride + i);
        const double *from = direct ? (const double *)self->array.data + first : tile[0];
        for (int i = 0; i < BLOCK; i += 4)
            turn(from + i, direct ? stride : BLOCK, slot + (ptrdiff_t)i * self->stride + begin,
                 self->stride);
    }
}

static inline void fill_as(const matrix *given, wf_number_type type, int32_t row, int32_t count) {
    const matrix self = *given;
    double *restrict slot = slot_of(&self, row);
    ptrdiff_t first = row * self.array.row_stride;
    ptrdiff_t stride = self.array.column_stride;
    if (count == BLOCK)
        fill_block(&self, type, row);
    else if (stride == 1)
        for (int32_t column = 0; column < self.array.columns; column++)
            slot[column] = convert(&self, type, first + column);
    else
        for (int32_t column = 0; column < self.array.columns; column++)
            slot[column] = convert(&self, type, first + column * stride);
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
                     .stride = wf_padded(view->table.columns) + 8,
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
                             (size_t)self->stride);
    if (arena->failed)
        return false;
    memset(self->held, -1, (size_t)slots * sizeof *self->held);
    view->table.cells = array->data;
    view->table.slow_rows = self->array.column_stride != 1 && slots < view->table.rows;
    view->table.rows_stay = slots >= view->table.rows - view->table.in_place;
    view->table.read = read_row;
    view->table.cell = read_cell;
    view->table.source = self;
    return true;
}
