/* The costs of assignments. Python keeps their array, and a handle that borrows it. */
#include "binding.h"

#include "base/pages.h"

#include "model/costs.h"

HANDLE(costs)

/* The caller keeps the array for as long as the handle. */
FUNCTION(costs_from_array) {
    PyObject *matrix = NULL;
    matrices view;
    if (!PyArg_ParseTuple(arguments, "O", &matrix))
        return NULL;
    if (!view_matrices(matrix, &view) || view.axes > 0)
        return PyErr_Format(PyExc_TypeError, "expected an aligned matrix of native numbers");
    wf_error error;
    wf_costs *costs = NULL;
    wf_status status = wf_costs_from_array(&view.first, &costs, &error);
    return handle_or_fail(&costs_handle, costs, status, &error);
}

FUNCTION(costs_from_pairs) {
    const wf_pair *pairs = NULL;
    Py_ssize_t length = 0;
    int rows = 0;
    int columns = 0;
    if (!PyArg_ParseTuple(arguments, "y#ii", &pairs, &length, &rows, &columns))
        return NULL;
    wf_error error;
    wf_costs *costs = NULL;
    wf_status status = WF_OK;
    int64_t count = length / (Py_ssize_t)sizeof *pairs;
    WITHOUT_GIL(status = wf_costs_from_pairs(pairs, count, rows, columns, &costs, &error));
    return handle_or_fail(&costs_handle, costs, status, &error);
}

/* `starts` has one item more than there are rows. */
static void list_pairs(const int64_t *starts, size_t rows, const int32_t *columns,
                       const double *values, wf_pair *pairs) {
    for (size_t row = 0; row < rows; row++)
        for (int64_t at = starts[row]; at < starts[row + 1]; at++)
            pairs[at] = (wf_pair){(int32_t)row, columns[at], values[at]};
}

/* From the three arrays of compressed sparse rows. */
FUNCTION(pairs_from_rows) {
    const int64_t *starts = NULL;
    const int32_t *columns = NULL;
    const double *values = NULL;
    Py_ssize_t lengths[3];
    if (!PyArg_ParseTuple(arguments, "y#y#y#", &starts, &lengths[0], &columns, &lengths[1], &values,
                          &lengths[2]))
        return NULL;
    size_t bounds = (size_t)lengths[0] / sizeof *starts;
    bool rising = bounds > 0 && starts[0] == 0;
    for (size_t row = 1; row < bounds; row++)
        rising &= starts[row - 1] <= starts[row];
    if (!rising)
        return PyErr_Format(PyExc_ValueError, "the sparse matrix's indptr does not rise from 0");
    size_t count = (size_t)starts[bounds - 1];
    if (!holds(lengths[1], count, sizeof *columns) || !holds(lengths[2], count, sizeof *values))
        return NULL;
    PyObject *bytes = bytes_of(NULL, count, sizeof(wf_pair));
    if (!bytes)
        return NULL;
    wf_pair *pairs = (wf_pair *)PyBytes_AsString(bytes);
    wf_ask_for_huge_pages(pairs, count * sizeof *pairs);
    list_pairs(starts, bounds - 1, columns, values, pairs);
    return bytes;
}

FUNCTION(costs_set_labels) {
    wf_costs *costs = NULL;
    int side = 0;
    PyObject *labels = NULL;
    if (!PyArg_ParseTuple(arguments, "O&pO!", as_costs, &costs, &side, &PyTuple_Type, &labels))
        return NULL;
    size_t count = (size_t)wf_costs_size(costs, (wf_side)side);
    if (!holds(PyTuple_Size(labels), count, 1))
        return NULL;
    const char **texts = PyMem_Calloc(count, sizeof *texts);
    if (!texts)
        return PyErr_NoMemory();
    bool ready = true;
    for (size_t i = 0; ready && i < count; i++)
        ready = PyArg_Parse(PyTuple_GetItem(labels, (Py_ssize_t)i), "s", &texts[i]);
    wf_error error;
    wf_status status =
        ready ? wf_costs_set_labels(costs, (wf_side)side, texts, &error) : WF_ERR_INPUT;
    PyMem_Free((void *)texts);
    return none_or_fail(status, &error);
}

FUNCTION(costs_set_origin) {
    wf_costs *costs = NULL;
    const char *source = NULL;
    PyObject *origin = NULL;
    if (!PyArg_ParseTuple(arguments, "O&O", as_costs, &costs, &origin) ||
        !PyArg_ParseTuple(origin, "ybbb", &source, &costs->separator, &costs->decimal_comma,
                          &costs->byte_order_mark))
        return NULL;
    free(costs->source);
    costs->source = strdup(source);
    return costs->source ? Py_NewRef(Py_None) : PyErr_NoMemory();
}

static PyObject *values_of(const wf_costs *costs) {
    size_t rows = (size_t)costs->array.rows;
    if (!costs->starts)
        return bytes_of(costs->owned, rows * (size_t)costs->array.columns, sizeof(double));
    size_t count = (size_t)costs->starts[rows];
    bool bottomless = costs->bottomless.cost != 0;
    PyObject *bytes = bytes_of(NULL, count + bottomless, sizeof(wf_pair));
    wf_pair *pairs = bytes ? (wf_pair *)PyBytes_AsString(bytes) : NULL;
    if (pairs)
        list_pairs(costs->starts, rows, costs->columns, costs->values, pairs);
    if (pairs && bottomless)
        pairs[count] = costs->bottomless;
    return bytes;
}

/* Hands over all that costs of the library's own making hold, and frees them. */
static PyObject *export_costs(wf_costs *costs, wf_status status, const wf_error *error) {
    if (status != WF_OK)
        return fail(status, error);
    const wf_labels *labels = costs->labels;
    PyObject *record =
        Py_BuildValue("Ni(ii)(NN)(yiii)y", values_of(costs), costs->starts != NULL,
                      costs->array.rows, costs->array.columns, bytes_of_labels(&labels[0]),
                      bytes_of_labels(&labels[1]), costs->source, costs->separator,
                      costs->decimal_comma, costs->byte_order_mark, costs->doubt);
    wf_costs_free(costs);
    return record;
}

FUNCTION(costs_read) {
    wf_input input;
    if (!PyArg_ParseTuple(arguments, "O&", as_input, &input))
        return NULL;
    wf_error error;
    wf_costs *costs = NULL;
    wf_status status = WF_OK;
    WITHOUT_GIL(status = wf_costs_read(&input, &costs, &error));
    return export_costs(costs, status, &error);
}

FUNCTION(costs_generate) {
#define FIELD(name) offsetof(wf_cost_recipe, name)
    static const keyword KEYWORDS[] = {
        {"rows", KEY_COUNT, FIELD(rows), NULL},
        {"columns", KEY_COUNT, FIELD(columns), NULL},
        {"family", KEY_CHOICE, FIELD(family), "uniform|integers|euclidean|product"},
        {"seed", KEY_SEED, FIELD(seed), NULL},
        {"sparse", KEY_COUNT, FIELD(pairs_per_row), NULL},
        {"noise", KEY_NUMBER, FIELD(noise), NULL},
        {"noise_seed", KEY_SEED, FIELD(noise_seed), NULL},
        {0}};
    PyObject *given = NULL;
    wf_cost_recipe recipe = {0};
    if (!PyArg_ParseTuple(arguments, "O", &given) || !take_keywords(given, KEYWORDS, &recipe))
        return NULL;
    wf_error error;
    wf_costs *costs = NULL;
    wf_status status = WF_OK;
    WITHOUT_GIL(status = wf_generate_assignment(&recipe, &costs, &error));
    return export_costs(costs, status, &error);
}

FUNCTION(costs_write) {
    wf_costs *costs = NULL;
    wf_output output;
    if (!PyArg_ParseTuple(arguments, "O&O&", as_costs, &costs, as_output, &output))
        return NULL;
    wf_error error;
    wf_status status = WF_OK;
    WITHOUT_GIL(status = wf_costs_write(costs, &output, &error));
    return written(status, &output, &error);
}

PyMethodDef costs_functions[] = {
    LISTED(costs_from_array), LISTED(costs_from_pairs), LISTED(pairs_from_rows),
    LISTED(costs_set_labels), LISTED(costs_set_origin), LISTED(costs_read),
    LISTED(costs_generate),   LISTED(costs_write),      {0}};
