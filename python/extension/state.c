/* A problem as a dictionary of its fields, for pickles, copies and properties. Users store pickles,
 * so a field keeps its name, and one that a dictionary lacks keeps its default. */
#include "binding.h"

#include "model/problem.h"

typedef enum { BYTE, WHOLE, NUMBER, TEXT, LABELS, ARRAY } field_kind;
typedef enum { NO_LENGTH, STOPS, POSITIONS, SQUARE, FIXED_LEGS } field_length;

typedef struct {
    const char *name;
    size_t offset;
    field_kind kind;
    field_length length; /* of an array, whose items have `size` bytes */
    size_t size;
} field;

#define FIELD(name, kind)                                                                          \
    { #name, offsetof(wf_problem, name), kind, NO_LENGTH, 0 }
#define ARRAY_FIELD(name, length)                                                                  \
    { #name, offsetof(wf_problem, name), ARRAY, length, sizeof *((wf_problem *)0)->name }

/* Arrays come after the numbers that give their lengths. */
static const field FIELDS[] = {FIELD(count, WHOLE),
                               FIELD(metric, WHOLE),
                               FIELD(rounding, WHOLE),
                               FIELD(dimensions, WHOLE),
                               FIELD(symmetric, BYTE),
                               FIELD(negative_costs, BYTE),
                               FIELD(open, BYTE),
                               FIELD(start, WHOLE),
                               FIELD(end, WHOLE),
                               FIELD(fixed_count, WHOLE),
                               FIELD(fleet.capacity, NUMBER),
                               FIELD(fleet.vehicles, WHOLE),
                               FIELD(fleet.speed, NUMBER),
                               FIELD(fleet.max_duration, NUMBER),
                               FIELD(fleet.clock, BYTE),
                               FIELD(fleet.durations_forbid, BYTE),
                               FIELD(ids, LABELS),
                               FIELD(names, LABELS),
                               FIELD(captioned, BYTE),
                               FIELD(ids_repeat, BYTE),
                               FIELD(numbered, BYTE),
                               FIELD(latlon, BYTE),
                               FIELD(source, TEXT),
                               FIELD(sheet.text, TEXT),
                               FIELD(sheet.header, WHOLE),
                               FIELD(sheet.columns, WHOLE),
                               FIELD(sheet.separator, BYTE),
                               FIELD(sheet.decimal_comma, BYTE),
                               FIELD(sheet.byte_order_mark, BYTE),
                               ARRAY_FIELD(coordinates, POSITIONS),
                               ARRAY_FIELD(matrix, SQUARE),
                               ARRAY_FIELD(fixed, FIXED_LEGS),
                               ARRAY_FIELD(fleet.demands, STOPS),
                               ARRAY_FIELD(fleet.earliest, STOPS),
                               ARRAY_FIELD(fleet.latest, STOPS),
                               ARRAY_FIELD(fleet.service, STOPS),
                               ARRAY_FIELD(fleet.durations, SQUARE),
                               ARRAY_FIELD(sheet.rows, STOPS),
                               {0}};

_Static_assert(sizeof(void *) != 8 || sizeof(wf_problem) == 304,
               "a field that wf_problem gains belongs in FIELDS too");

static size_t items_in(const wf_problem *problem, field_length length) {
    size_t count = (size_t)problem->count;
    return length == FIXED_LEGS  ? (size_t)problem->fixed_count
           : length == POSITIONS ? count * (size_t)problem->dimensions
           : length == SQUARE    ? count * count
                                 : count;
}

static PyObject *get_field(const wf_problem *problem, const field *wanted) {
    const void *at = (const char *)problem + wanted->offset;
    switch (wanted->kind) {
    case BYTE:
        return PyLong_FromLong(*(const char *)at);
    case WHOLE:
        return PyLong_FromLong(*(const int32_t *)at);
    case NUMBER:
        return PyFloat_FromDouble(*(const double *)at);
    case TEXT:
        return Py_BuildValue("y", *(char *const *)at);
    case LABELS:
        return bytes_of_labels(at);
    default:
        return Py_BuildValue("y#", *(char *const *)at,
                             (Py_ssize_t)(items_in(problem, wanted->length) * wanted->size));
    }
}

static bool set_block(wf_problem *problem, const field *wanted, PyObject *value) {
    void *at = (char *)problem + wanted->offset;
    char *bytes = NULL;
    Py_ssize_t length = 0;
    if (PyBytes_AsStringAndSize(value, &bytes, &length) != 0 ||
        (wanted->kind == ARRAY && !holds(length, items_in(problem, wanted->length), wanted->size)))
        return false;
    bool copied = true;
    if (wanted->kind == LABELS) {
        for (char *label = bytes; copied && label < bytes + length; label += strlen(label) + 1)
            copied = wf_labels_add(at, label, strlen(label));
    } else {
        void *copy = *(void **)at = malloc((size_t)length + 1);
        copied = copy && memcpy(copy, bytes, (size_t)length + 1);
    }
    return copied || PyErr_NoMemory();
}

static bool set_field(wf_problem *problem, const field *wanted, PyObject *value) {
    void *at = (char *)problem + wanted->offset;
    switch (wanted->kind) {
    case BYTE:
        return PyArg_Parse(value, "b", at);
    case WHOLE:
        return PyArg_Parse(value, "i", at);
    case NUMBER:
        return PyArg_Parse(value, "d", at);
    default:
        return set_block(problem, wanted, value);
    }
}

PyObject *state_of(const wf_problem *problem) {
    PyObject *state = PyDict_New();
    for (const field *next = FIELDS; state && next->name; next++) {
        PyObject *value = get_field(problem, next);
        if (!value || PyDict_SetItemString(state, next->name, value) != 0)
            Py_CLEAR(state);
        Py_XDECREF(value);
    }
    return state;
}

FUNCTION(problem_state) {
    wf_problem *problem = NULL;
    return PyArg_ParseTuple(arguments, "O&", as_problem, &problem) ? state_of(problem) : NULL;
}

FUNCTION(problem_field) {
    wf_problem *problem = NULL;
    const char *name = NULL;
    if (!PyArg_ParseTuple(arguments, "O&s", as_problem, &problem, &name))
        return NULL;
    if (strcmp(name, "has_vehicles") == 0)
        return PyBool_FromLong(wf_has_vehicles(&problem->fleet));
    for (const field *next = FIELDS; next->name; next++)
        if (strcmp(next->name, name) == 0)
            return get_field(problem, next);
    return PyErr_Format(PyExc_KeyError, "%s", name);
}

FUNCTION(problem_restore) {
    PyObject *state = NULL;
    if (!PyArg_ParseTuple(arguments, "O!", &PyDict_Type, &state))
        return NULL;
    /* A problem of one stop, without the stop, has the library's defaults. */
    wf_error error;
    wf_problem *problem = NULL;
    wf_status status = wf_problem_from_points((double[]){0, 0}, 1, &problem, &error);
    if (status != WF_OK)
        return fail(status, &error);
    free(problem->coordinates);
    problem->coordinates = NULL;
    for (const field *next = FIELDS; status == WF_OK && next->name; next++) {
        PyObject *value = PyDict_GetItemString(state, next->name);
        if (value && value != Py_None && !set_field(problem, next, value))
            status = WF_ERR_INPUT;
    }
    problem->fixed_room = (size_t)problem->fixed_count;
    return handle_or_fail(&problem_handle, problem, status, &error);
}

PyMethodDef state_functions[] = {
    LISTED(problem_state), LISTED(problem_field), LISTED(problem_restore), {0}};
