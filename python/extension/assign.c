/* Matchings and duals. Python keeps a matching as a tuple of its fields. */
#include "binding.h"

HANDLE(duals)
HANDLE(learner)

static int as_assign_options(PyObject *given, void *options) {
#define FIELD(name) offsetof(wf_assign_options, name)
    static const keyword KEYWORDS[] = {{"maximize", KEY_FLAG, FIELD(objective.maximize), NULL},
                                       {"threshold", KEY_NUMBER, FIELD(objective.threshold), NULL},
                                       {"duals", KEY_HANDLE, FIELD(duals), "wayfare.duals"},
                                       {"method", KEY_CHOICE, FIELD(method), "auto|hungarian"},
                                       {"repair", KEY_CHOICE, FIELD(repair), "reduce|peel"},
                                       {0}};
    *(wf_assign_options *)options = wf_assign_options_default();
    return take_keywords(given, KEYWORDS, options);
}

/* Frees the matching. */
static PyObject *matching_or_fail(wf_matching *matching, wf_status status, const wf_error *error) {
    PyObject *record = NULL;
    if (status == WF_OK && !PyErr_Occurred()) {
        Py_ssize_t rows = matching->rows;
        Py_ssize_t columns = matching->columns;
        record = Py_BuildValue("y#y#y#y#idddLi", matching->column_of, rows * 4, matching->row_of,
                               columns * 4, matching->row_duals, rows * 8, matching->column_duals,
                               columns * 8, matching->objective.maximize,
                               matching->objective.threshold, matching->cost, matching->seconds,
                               (long long)matching->iterations, matching->warm);
    }
    wf_matching_free(matching);
    return record ? record : fail(status, error);
}

/* For "O&". The matching borrows the record's bytes. */
static int as_matching(PyObject *record, void *out) {
    wf_matching *matching = out;
    Py_ssize_t lengths[4];
    long long iterations = 0;
    if (!PyArg_ParseTuple(record, "y#y#z#z#bdddLb", &matching->column_of, &lengths[0],
                          &matching->row_of, &lengths[1], &matching->row_duals, &lengths[2],
                          &matching->column_duals, &lengths[3], &matching->objective.maximize,
                          &matching->objective.threshold, &matching->cost, &matching->seconds,
                          &iterations, &matching->warm))
        return false;
    matching->rows = (int32_t)(lengths[0] / 4);
    matching->columns = (int32_t)(lengths[1] / 4);
    matching->iterations = iterations;
    return (!matching->row_duals || holds(lengths[2], (size_t)matching->rows, sizeof(double))) &&
           (!matching->column_duals ||
            holds(lengths[3], (size_t)matching->columns, sizeof(double)));
}

FUNCTION(assign) {
    wf_costs *costs = NULL;
    wf_assign_options options;
    PyObject *callback = NULL;
    if (!PyArg_ParseTuple(arguments, "O&O&O", as_costs, &costs, as_assign_options, &options,
                          &callback))
        return NULL;
    wf_error error;
    wf_matching *matching = NULL;
    watch watching = begin_watch(callback);
    options.on_progress = on_progress;
    options.user = &watching;
    wf_status status = wf_assign(costs, &options, &matching, &error);
    end_watch(&watching);
    return matching_or_fail(matching, status, &error);
}

/* Takes each row's column, and gives the matched rows or their columns as an array. */
FUNCTION(matched) {
    const int32_t *column_of = NULL;
    Py_ssize_t length = 0;
    int columns = 0;
    if (!PyArg_ParseTuple(arguments, "y#p", &column_of, &length, &columns))
        return NULL;
    Py_ssize_t rows = length / 4;
    Py_ssize_t count = 0;
    for (Py_ssize_t row = 0; row < rows; row++)
        count += column_of[row] != WF_UNMATCHED;
    Py_ssize_t *indices = NULL;
    PyObject *array = new_indices(&(matrices){0}, count, &indices);
    for (Py_ssize_t row = 0; array && row < rows; row++)
        if (column_of[row] != WF_UNMATCHED)
            *indices++ = columns ? column_of[row] : row;
    return array;
}

FUNCTION(matching_read) {
    wf_costs *costs = NULL;
    wf_input input;
    wf_assign_options options;
    if (!PyArg_ParseTuple(arguments, "O&O&O&", as_costs, &costs, as_input, &input,
                          as_assign_options, &options))
        return NULL;
    wf_error error;
    wf_matching *matching = NULL;
    wf_status status = WF_OK;
    WITHOUT_GIL(status = wf_matching_read(costs, &input, options.objective, &matching, &error));
    return matching_or_fail(matching, status, &error);
}

FUNCTION(matching_check) {
    wf_costs *costs = NULL;
    wf_matching matching;
    if (!PyArg_ParseTuple(arguments, "O&O&", as_costs, &costs, as_matching, &matching))
        return NULL;
    wf_error error;
    wf_verdict verdict;
    wf_status status = WF_OK;
    WITHOUT_GIL(status = wf_check_matching(costs, &matching, &verdict, &error));
    return status == WF_OK ? PyFloat_FromDouble(verdict.cost) : fail(status, &error);
}

FUNCTION(matching_write) {
    wf_costs *costs = NULL;
    wf_matching matching;
    wf_format format = WF_FORMAT_REPORT;
    wf_output output;
    if (!PyArg_ParseTuple(arguments, "O&O&O&O&", as_costs, &costs, as_matching, &matching,
                          as_format, &format, as_output, &output))
        return NULL;
    wf_error error;
    wf_status status = WF_OK;
    WITHOUT_GIL(status = wf_matching_write(costs, &matching, format, &output, &error));
    return written(status, &output, &error);
}

FUNCTION(duals_from_matching) {
    wf_costs *costs = NULL;
    wf_matching matching;
    if (!PyArg_ParseTuple(arguments, "O&O&", as_costs, &costs, as_matching, &matching))
        return NULL;
    wf_error error;
    wf_duals *duals = NULL;
    wf_status status = wf_duals_from_matching(costs, &matching, &duals, &error);
    return handle_or_fail(&duals_handle, duals, status, &error);
}

FUNCTION(duals_from_values) {
    const double *values[2];
    Py_ssize_t lengths[2];
    int maximize = 0;
    if (!PyArg_ParseTuple(arguments, "y#y#p", &values[0], &lengths[0], &values[1], &lengths[1],
                          &maximize))
        return NULL;
    wf_error error;
    wf_duals *duals = NULL;
    wf_status status = wf_duals_from_values(values[0], (int32_t)(lengths[0] / 8), values[1],
                                            (int32_t)(lengths[1] / 8), maximize, &duals, &error);
    return handle_or_fail(&duals_handle, duals, status, &error);
}

FUNCTION(duals_read) {
    wf_input input;
    if (!PyArg_ParseTuple(arguments, "O&", as_input, &input))
        return NULL;
    wf_error error;
    wf_duals *duals = NULL;
    wf_status status = WF_OK;
    WITHOUT_GIL(status = wf_duals_read(&input, &duals, &error));
    return handle_or_fail(&duals_handle, duals, status, &error);
}

FUNCTION(duals_write) {
    wf_duals *duals = NULL;
    wf_output output;
    if (!PyArg_ParseTuple(arguments, "O&O&", as_duals, &duals, as_output, &output))
        return NULL;
    wf_error error;
    wf_status status = WF_OK;
    WITHOUT_GIL(status = wf_duals_write(duals, &output, &error));
    return written(status, &output, &error);
}

FUNCTION(learner_create) {
    if (!PyArg_ParseTuple(arguments, ""))
        return NULL;
    wf_error error;
    wf_learner *learner = NULL;
    wf_status status = wf_learner_create(&learner, &error);
    return handle_or_fail(&learner_handle, learner, status, &error);
}

FUNCTION(learner_add) {
    wf_learner *learner = NULL;
    wf_costs *costs = NULL;
    wf_matching matching;
    wf_error error;
    if (!PyArg_ParseTuple(arguments, "O&O&O&", as_learner, &learner, as_costs, &costs, as_matching,
                          &matching))
        return NULL;
    return none_or_fail(wf_learner_add(learner, costs, &matching, &error), &error);
}

FUNCTION(learner_duals) {
    wf_learner *learner = NULL;
    if (!PyArg_ParseTuple(arguments, "O&", as_learner, &learner))
        return NULL;
    wf_error error;
    wf_duals *duals = NULL;
    wf_status status = WF_OK;
    WITHOUT_GIL(status = wf_learner_duals(learner, &duals, &error));
    return handle_or_fail(&duals_handle, duals, status, &error);
}

PyMethodDef assign_functions[] = {LISTED(assign),
                                  LISTED(matched),
                                  LISTED(matching_read),
                                  LISTED(matching_check),
                                  LISTED(matching_write),
                                  LISTED(duals_from_matching),
                                  LISTED(duals_from_values),
                                  LISTED(duals_read),
                                  LISTED(duals_write),
                                  LISTED(learner_create),
                                  LISTED(learner_add),
                                  LISTED(learner_duals),
                                  {0}};
