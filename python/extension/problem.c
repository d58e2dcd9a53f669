/* Making problems. Python sets one up before anybody else sees it, and never changes it after. */
#include "binding.h"

HANDLE(problem)

FUNCTION(problem_from_array) {
    const char *kind = NULL;
    const double *values = NULL;
    Py_ssize_t length = 0;
    int count = 0;
    if (!PyArg_ParseTuple(arguments, "sy#i", &kind, &values, &length, &count))
        return NULL;
    bool matrix = strcmp(kind, "matrix") == 0;
    if (!holds(length, (size_t)count * (size_t)(matrix ? count : 2), sizeof *values))
        return NULL;
    __typeof__(wf_problem_from_points) *create = matrix ? wf_problem_from_matrix
                                                 : strcmp(kind, "latlon") == 0
                                                     ? wf_problem_from_latlon
                                                     : wf_problem_from_points;
    wf_error error;
    wf_problem *problem = NULL;
    wf_status status = WF_OK;
    /* Handing the GIL over takes longer than copying a small array. */
    if (length < 1 << 16)
        status = create(values, count, &problem, &error);
    else
        WITHOUT_GIL(status = create(values, count, &problem, &error));
    return handle_or_fail(&problem_handle, problem, status, &error);
}

FUNCTION(problem_read) {
    wf_input stops;
    wf_input matrix;
    wf_input durations;
    const double *costs = NULL;
    Py_ssize_t length = 0;
    int count = 0;
    if (!PyArg_ParseTuple(arguments, "O&O&O&z#i", as_input, &stops, as_input, &matrix, as_input,
                          &durations, &costs, &length, &count) ||
        !holds(length, (size_t)count * (size_t)count, sizeof *costs))
        return NULL;
    wf_error error;
    wf_problem *problem = NULL;
    wf_status status = WF_OK;
    PyThreadState *thread = PyEval_SaveThread();
    if (costs)
        status = wf_problem_read_with_costs(&stops, costs, count,
                                            durations.path ? &durations : NULL, &problem, &error);
    else if (durations.path)
        status = wf_problem_read_with_durations(&stops, matrix.path ? &matrix : NULL, &durations,
                                                &problem, &error);
    else if (matrix.path)
        status = wf_problem_read_with_matrix(&stops, &matrix, &problem, &error);
    else
        status = wf_problem_read(&stops, &problem, &error);
    PyEval_RestoreThread(thread);
    return handle_or_fail(&problem_handle, problem, status, &error);
}

int as_test_set(PyObject *given, void *set) {
    static const keyword KEYWORDS[] = {
        {"count", KEY_COUNT, offsetof(wf_test_set, count), NULL},
        {"stops", KEY_COUNT, offsetof(wf_test_set, stops), NULL},
        {"vehicles", KEY_FLAG, offsetof(wf_test_set, vehicles), NULL},
        {"layout", KEY_CHOICE, offsetof(wf_test_set, layout), "uniform|clustered"},
        {"capacity", KEY_POSITIVE, offsetof(wf_test_set, capacity), NULL},
        {"seed", KEY_SEED, offsetof(wf_test_set, seed), NULL},
        {0}};
    return take_keywords(given, KEYWORDS, set);
}

FUNCTION(problem_generate) {
    wf_test_set set = wf_comparison_default().set;
    if (!PyArg_ParseTuple(arguments, "O&", as_test_set, &set))
        return NULL;
    wf_error error;
    wf_problem *problem = NULL;
    wf_status status = WF_OK;
    WITHOUT_GIL(status = wf_test_instance(&set, 0, &problem, &error));
    return handle_or_fail(&problem_handle, problem, status, &error);
}

typedef struct {
    double capacity, max_duration, speed;
    int32_t vehicles;
    int rounding;
    bool clock;
} limits;

/* What is left at 0 keeps the problem's own setting. */
FUNCTION(problem_set_limits) {
    static const keyword KEYWORDS[] = {
        {"capacity", KEY_POSITIVE, offsetof(limits, capacity), NULL},
        {"max_duration", KEY_POSITIVE, offsetof(limits, max_duration), NULL},
        {"speed", KEY_POSITIVE, offsetof(limits, speed), NULL},
        {"vehicles", KEY_COUNT, offsetof(limits, vehicles), NULL},
        {"rounding", KEY_CHOICE, offsetof(limits, rounding), "none|nearest|truncate1|up"},
        {"clock", KEY_FLAG, offsetof(limits, clock), NULL},
        {0}};
    wf_problem *problem = NULL;
    PyObject *given = NULL;
    limits asked = {.rounding = -1};
    if (!PyArg_ParseTuple(arguments, "O&O", as_problem, &problem, &given) ||
        !take_keywords(given, KEYWORDS, &asked))
        return NULL;
    wf_error error;
    wf_status status = WF_OK;
    if (PyDict_GetItemString(given, "clock"))
        wf_problem_set_clock(problem, asked.clock);
    if (asked.capacity > 0)
        status = wf_problem_set_capacity(problem, asked.capacity, &error);
    if (status == WF_OK && asked.max_duration > 0)
        status = wf_problem_set_max_duration(problem, asked.max_duration, &error);
    if (status == WF_OK && asked.speed > 0)
        status = wf_problem_set_speed(problem, asked.speed, &error);
    if (status == WF_OK && asked.vehicles > 0)
        status = wf_problem_set_vehicles(problem, asked.vehicles, &error);
    if (status == WF_OK && asked.rounding >= 0)
        status = wf_problem_set_rounding(problem, (wf_rounding)asked.rounding, &error);
    return none_or_fail(status, &error);
}

FUNCTION(problem_set_array) {
    wf_problem *problem = NULL;
    const char *name = NULL;
    const double *values = NULL;
    Py_ssize_t length = 0;
    if (!PyArg_ParseTuple(arguments, "O&sy#", as_problem, &problem, &name, &values, &length))
        return NULL;
    size_t count = (size_t)wf_problem_size(problem);
    bool square = strcmp(name, "durations") == 0;
    bool windows = strcmp(name, "windows") == 0;
    if (!holds(length, count * (square ? count : windows ? 2 : 1), sizeof *values))
        return NULL;
    wf_error error;
    wf_status status = square    ? wf_problem_set_durations(problem, values, &error)
                       : windows ? wf_problem_set_windows(problem, values, values + count, &error)
                       : strcmp(name, "demands") == 0
                           ? wf_problem_set_demands(problem, values, &error)
                           : wf_problem_set_service(problem, values, &error);
    return none_or_fail(status, &error);
}

FUNCTION(problem_set_ends) {
    wf_problem *problem = NULL;
    int open = 0;
    int start = 0;
    int end = 0;
    wf_error error;
    if (!PyArg_ParseTuple(arguments, "O&pii", as_problem, &problem, &open, &start, &end))
        return NULL;
    return none_or_fail(wf_problem_set_ends(problem, open, start, end, &error), &error);
}

FUNCTION(problem_fix_leg) {
    wf_problem *problem = NULL;
    int from = 0;
    int to = 0;
    wf_error error;
    if (!PyArg_ParseTuple(arguments, "O&ii", as_problem, &problem, &from, &to))
        return NULL;
    return none_or_fail(wf_problem_fix_leg(problem, from, to, &error), &error);
}

FUNCTION(problem_leg) {
    wf_problem *problem = NULL;
    int from = 0;
    int to = 0;
    if (!PyArg_ParseTuple(arguments, "O&ii", as_problem, &problem, &from, &to))
        return NULL;
    return Py_BuildValue("dd", wf_problem_cost(problem, from, to),
                         wf_problem_duration(problem, from, to));
}

FUNCTION(problem_find) {
    wf_problem *problem = NULL;
    const char *id = NULL;
    if (!PyArg_ParseTuple(arguments, "O&s", as_problem, &problem, &id))
        return NULL;
    wf_error error;
    int32_t stop = 0;
    wf_status status = wf_problem_find(problem, id, &stop, &error);
    return status == WF_OK ? PyLong_FromLong(stop) : fail(status, &error);
}

FUNCTION(problem_ids) {
    wf_problem *problem = NULL;
    if (!PyArg_ParseTuple(arguments, "O&", as_problem, &problem))
        return NULL;
    wf_id_buffer buffer;
    PyObject *ids = PyList_New(0);
    for (int32_t stop = 0; ids && stop < wf_problem_size(problem); stop++)
        append(&ids, PyUnicode_FromString(wf_problem_id(problem, stop, &buffer)));
    return ids;
}

FUNCTION(problem_unit) {
    wf_problem *problem = NULL;
    if (!PyArg_ParseTuple(arguments, "O&", as_problem, &problem))
        return NULL;
    return Py_BuildValue("z", wf_problem_unit(problem));
}

FUNCTION(problem_write) {
    wf_problem *problem = NULL;
    double scale = 0;
    wf_format format = WF_FORMAT_CSV;
    wf_output output;
    if (!PyArg_ParseTuple(arguments, "O&dO&O&", as_problem, &problem, &scale, as_format, &format,
                          as_output, &output))
        return NULL;
    wf_error error;
    wf_status status = WF_OK;
    WITHOUT_GIL(status = wf_points_write(problem, scale, format, &output, &error));
    return written(status, &output, &error);
}

PyMethodDef problem_functions[] = {LISTED(problem_from_array),
                                   LISTED(problem_read),
                                   LISTED(problem_generate),
                                   LISTED(problem_set_limits),
                                   LISTED(problem_set_array),
                                   LISTED(problem_set_ends),
                                   LISTED(problem_fix_leg),
                                   LISTED(problem_leg),
                                   LISTED(problem_find),
                                   LISTED(problem_ids),
                                   LISTED(problem_unit),
                                   LISTED(problem_write),
                                   {0}};
