/* SciPy's linear_sum_assignment. A small matrix takes a microsecond, so no Python runs for it. */
#include "binding.h"

#include "base/clock.h"
#include "base/parallel.h"

#include <math.h>
#include <stdatomic.h>

/* Below the first, releasing the GIL costs too much; the second is worth a thread's turn. */
enum { CELLS_WITH_GIL = 1024, CELLS_PER_TASK = 16384 };
#define SECONDS_BETWEEN_POLLS 0.02

/* The matrices of one call; a lone matrix is a stack of one. */
typedef struct {
    matrices view;
    bool maximize;
    Py_ssize_t count, per_task, pairs;
    Py_ssize_t *rows, *columns;
    watch *watching; /* NULL while the GIL is held */
    double next_poll;
    atomic_bool cancelled;
    _Atomic Py_ssize_t first_failed;
} stack;

static wf_array matrix_at(const stack *self, Py_ssize_t index) {
    wf_array matrix = self->view.first;
    for (int axis = self->view.axes - 1; axis >= 0; index /= self->view.shape[axis--])
        matrix.data =
            (const char *)matrix.data + index % self->view.shape[axis] * self->view.strides[axis];
    return matrix;
}

/* Counting in the cells' own type lets the loop vectorise. */
#define FIND_INVALID(type)                                                                         \
    for (int32_t line = 0; line < lines; line++) {                                                 \
        const type *cells = (const type *)matrix->data + line * between;                           \
        type seen = 0;                                                                             \
        for (int32_t i = 0; i < length; i++)                                                       \
            seen = (type)sign * cells[i * step] < INFINITY ? seen : 1;                             \
        if (seen != 0)                                                                             \
            return true;                                                                           \
    }

/* SciPy refuses NaN and the infinity that would win, where the library forbids inf either way. */
static bool has_invalid_entry(const wf_array *matrix, bool maximize) {
    bool by_rows = labs(matrix->column_stride) <= labs(matrix->row_stride);
    int32_t lines = by_rows ? matrix->rows : matrix->columns;
    int32_t length = by_rows ? matrix->columns : matrix->rows;
    ptrdiff_t between = by_rows ? matrix->row_stride : matrix->column_stride;
    ptrdiff_t step = by_rows ? matrix->column_stride : matrix->row_stride;
    int sign = maximize ? 1 : -1;
    if (matrix->type == WF_FLOAT64)
        FIND_INVALID(double)
    if (matrix->type == WF_FLOAT32)
        FIND_INVALID(float)
    return false;
}

static int poll_signals(const wf_progress *progress, void *context) {
    stack *self = context;
    if (on_progress(progress, self->watching))
        self->cancelled = true;
    return self->cancelled;
}

static int poll_flag(const wf_progress *progress, void *context) {
    (void)progress;
    return ((stack *)context)->cancelled;
}

/* Where each pair costs just what its place on the diagonal does, as in a constant matrix, the
 * diagonal is optimal too, and is what SciPy's users expect. */
static void prefer_diagonal(const wf_costs *costs, Py_ssize_t *rows, Py_ssize_t *columns,
                            int32_t count) {
    for (int32_t i = 0; i < count; i++)
        if (wf_costs_at(costs, i, i) != wf_costs_at(costs, (int32_t)rows[i], (int32_t)columns[i]))
            return;
    for (int32_t i = 0; i < count; i++)
        rows[i] = columns[i] = i;
}

static wf_status solve_matrix(stack *self, Py_ssize_t index, bool polls, wf_error *error) {
    wf_array matrix = matrix_at(self, index);
    if (self->maximize && has_invalid_entry(&matrix, true))
        return WF_ERR_INPUT;
    wf_assign_options options = wf_assign_options_default();
    options.objective.maximize = self->maximize;
    options.on_progress = !self->watching ? NULL : polls ? poll_signals : poll_flag;
    options.user = self;
    wf_costs *costs = NULL;
    wf_matching *matching = NULL;
    wf_status status = wf_costs_from_array(&matrix, &costs, error);
    if (status == WF_OK)
        status = wf_assign(costs, &options, &matching, error);
    Py_ssize_t *rows = self->rows + index * self->pairs;
    Py_ssize_t *columns = self->columns + index * self->pairs;
    for (int32_t row = 0, at = 0; status == WF_OK && row < matrix.rows; row++)
        if (matching->column_of[row] != WF_UNMATCHED) {
            rows[at] = row;
            columns[at++] = matching->column_of[row];
        }
    if (status == WF_OK)
        prefer_diagonal(costs, rows, columns, (int32_t)self->pairs);
    wf_matching_free(matching);
    wf_costs_free(costs);
    return status;
}

static void solve_some(void *context, int32_t task, int32_t worker) {
    stack *self = context;
    Py_ssize_t end = Py_MIN((task + 1) * self->per_task, self->count);
    for (Py_ssize_t i = task * self->per_task; i < end && i < self->first_failed; i++) {
        if (self->cancelled || solve_matrix(self, i, worker == 0, NULL) == WF_OK)
            continue;
        Py_ssize_t known = self->first_failed;
        while (i < known && !atomic_compare_exchange_weak(&self->first_failed, &known, i))
            continue;
    }
    if (worker == 0 && wf_now() > self->next_poll) {
        poll_signals(&(wf_progress){0}, self);
        self->next_poll = wf_now() + SECONDS_BETWEEN_POLLS;
    }
}

/* Leaves `first_failed` at the matrix whose status is returned. */
static wf_status solve_stack(stack *self, Py_ssize_t cells, wf_error *error) {
    self->per_task = Py_MAX(1 + CELLS_PER_TASK / cells, 1 + self->count / (INT32_MAX / 2));
    self->first_failed = self->count;
    int32_t tasks = (int32_t)((self->count + self->per_task - 1) / self->per_task);
    wf_team *team = wf_team_create(Py_MIN(tasks, wf_core_count()));
    wf_parallel_for(team, tasks, solve_some, self);
    wf_team_free(team);
    if (self->cancelled || self->first_failed == self->count)
        return WF_OK;
    /* Solving it again for its message spares the threads a lock. Memory may have come back. */
    wf_status status = solve_matrix(self, self->first_failed, true, error);
    return status == WF_OK ? WF_ERR_MEMORY : status;
}

static bool refuse(stack *self, wf_status status, const wf_error *error) {
    wf_array matrix = matrix_at(self, self->first_failed);
    const char *lead = has_invalid_entry(&matrix, self->maximize)
                           ? "matrix contains invalid numeric entries"
                       : status == WF_ERR_INFEASIBLE ? "cost matrix is infeasible"
                                                     : error->message;
    wf_error worded;
    (void)snprintf(worded.message, sizeof worded.message,
                   self->view.axes > 0 ? "%.400s (matrix %zd of the stack, from 0)" : "%.400s",
                   lead, (Py_ssize_t)self->first_failed);
    return fail(status, &worded);
}

static bool solve_all(stack *self) {
    Py_ssize_t cells = (Py_ssize_t)self->view.first.rows * self->view.first.columns;
    wf_error error;
    wf_status status = WF_OK;
    strcpy(error.message, "out of memory");
    if (cells == 0 || self->count == 0)
        return true;
    if (self->count == 1 && cells <= CELLS_WITH_GIL) {
        status = solve_matrix(self, 0, false, &error);
    } else {
        watch watching = begin_watch(Py_None);
        self->watching = &watching;
        status = self->count == 1 ? solve_matrix(self, 0, true, &error)
                                  : solve_stack(self, cells, &error);
        self->watching = NULL;
        if (!end_watch(&watching))
            return false;
    }
    return status == WF_OK || refuse(self, status, &error);
}

/* Gives the array that `view` borrows: the one given, or a copy that the library can read. */
static PyObject *readable_array(PyObject *given, bool maximize, matrices *view) {
    if (view_matrices(given, view))
        return Py_NewRef(given);
    PyObject *arrays = PyImport_ImportModule("wayfare._arrays");
    PyObject *copy =
        arrays ? PyObject_CallMethod(arrays, "as_scipy_would", "Oi", given, maximize) : NULL;
    Py_XDECREF(arrays);
    if (copy && !view_matrices(copy, view)) {
        Py_CLEAR(copy);
        PyErr_SetString(PyExc_TypeError, "expected an aligned matrix of native numbers");
    }
    return copy;
}

static PyObject *linear_sum_assignment(PyObject *Py_UNUSED(module), PyObject *arguments,
                                       PyObject *keywords) {
    static char *names[] = {"cost_matrix", "maximize", NULL};
    PyObject *given = NULL;
    int maximize = 0;
    if (!keywords && Py_SIZE(arguments) == 1)
        given = PyTuple_GetItem(arguments, 0);
    else if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O|p:linear_sum_assignment", names,
                                          &given, &maximize))
        return NULL;
    stack self = {.maximize = maximize, .count = 1};
    PyObject *array = readable_array(given, maximize, &self.view);
    if (!array)
        return NULL;
    for (int axis = 0; axis < self.view.axes; axis++)
        self.count *= self.view.shape[axis];
    self.pairs = Py_MIN(self.view.first.rows, self.view.first.columns);
    PyObject *rows = new_indices(&self.view, self.pairs, &self.rows);
    PyObject *columns = rows ? new_indices(&self.view, self.pairs, &self.columns) : NULL;
    PyObject *answer = columns && solve_all(&self) ? PyTuple_Pack(2, rows, columns) : NULL;
    Py_XDECREF(rows);
    Py_XDECREF(columns);
    Py_DECREF(array);
    return answer;
}

PyMethodDef linear_sum_functions[] = {
    {"linear_sum_assignment", (PyCFunction)(void (*)(void))linear_sum_assignment,
     METH_VARARGS | METH_KEYWORDS,
     "linear_sum_assignment(cost_matrix, maximize=False)\n--\n\n"
     "The row and column indices of a cheapest matching, as SciPy returns them.\n\n"
     "Matrices stacked as (..., n, m) are solved on all cores, and give indices of shape\n"
     "(..., min(n, m)). Masked cells are forbidden pairs."},
    {0}};
