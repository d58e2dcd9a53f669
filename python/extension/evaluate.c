/* Comparing methods, the user's own among them. */
#include "binding.h"

#include "base/status.h"

/* Calls a Python function with the problem's state, from any thread. It gives a plan, None for no
 * plan, or False after keeping an exception for the caller of `evaluate`. */
static wf_status solve_in_python(const wf_problem *problem, const wf_options *options,
                                 void *function, wf_plan **out, wf_error *error) {
    (void)options;
    PyGILState_STATE held = PyGILState_Ensure();
    PyObject *record = PyObject_CallFunction(function, "N", state_of(problem));
    bool worked = record && record != Py_False && plan_from_record(record, out);
    if (PyErr_Occurred())
        PyErr_WriteUnraisable(function);
    Py_XDECREF(record);
    PyGILState_Release(held);
    if (!worked)
        return wf_fail(error, WF_ERR_INPUT, "the method raised an exception");
    return *out ? WF_OK : WF_ERR_NO_PLAN;
}

/* Each is (name, options, function or None). */
static bool take_entrants(PyObject *list, wf_entrant *entrants) {
    for (Py_ssize_t i = 0; i < PyList_Size(list); i++) {
        wf_entrant *next = &entrants[i];
        next->options = wf_options_default();
        if (!PyArg_ParseTuple(PyList_GetItem(list, i), "sO&O", &next->name, as_options,
                              &next->options, &next->user))
            return false;
        next->solve = next->user == Py_None ? NULL : solve_in_python;
    }
    return true;
}

/* An empty list leaves the instances to be generated. */
static bool take_problems(PyObject *list, const wf_problem **problems, wf_comparison *comparison) {
    Py_ssize_t count = PyList_Size(list);
    bool ready = true;
    for (Py_ssize_t i = 0; ready && i < count; i++)
        ready = as_problem(PyList_GetItem(list, i), (void *)&problems[i]);
    if (count > 0)
        comparison->set = (wf_test_set){.problems = problems, .count = (int32_t)count};
    return ready;
}

static PyObject *render(const wf_evaluation *evaluation, wf_format format) {
    wf_error error;
    wf_output output = {0};
    return written(wf_evaluation_write(evaluation, format, &output, &error), &output, &error);
}

static PyObject *export_score(const wf_score *score, size_t count) {
    const wf_estimate estimates[] = {score->cost,           score->gap,      score->seconds,
                                     score->difference,     score->attempts, score->rollouts,
                                     score->attempt_seconds};
    return Py_BuildValue("sNiiN", score->name,
                         bytes_of(score->outcomes, count, sizeof *score->outcomes), score->solved,
                         score->optimal, bytes_of(estimates, 1, sizeof estimates));
}

/* Gives the size, the references, each method's score, and the report, JSON and SVG. */
static PyObject *export_evaluation(const wf_evaluation *evaluation) {
    size_t count = (size_t)evaluation->compared;
    PyObject *scores = PyList_New(0);
    for (int32_t i = 0; scores && i < evaluation->method_count; i++)
        append(&scores, export_score(&evaluation->methods[i], count));
    PyObject *texts = scores ? PyList_New(0) : NULL;
    const wf_format formats[] = {WF_FORMAT_REPORT, WF_FORMAT_JSON, WF_FORMAT_SVG};
    for (size_t i = 0; texts && i < sizeof formats / sizeof *formats; i++)
        append(&texts, render(evaluation, formats[i]));
    return Py_BuildValue("iNiNN", evaluation->set.stops,
                         bytes_of(evaluation->references, count, sizeof(double)),
                         evaluation->proven, scores, texts);
}

/* The whole, then each generated size by itself. */
static PyObject *export_sizes(const wf_evaluation *first) {
    PyObject *all = PyList_New(0);
    if (all)
        append(&all, export_evaluation(first));
    for (const wf_evaluation *size = first; all && size && !size->files; size = size->next) {
        wf_evaluation alone = *size;
        alone.next = NULL;
        append(&all, export_evaluation(&alone));
    }
    return all;
}

enum { MOST_COUNTS = 32 };

/* Fills `values`, whose items are as wide as `kind` says. */
static bool take_counts(const char *name, keyword_kind kind, PyObject *list, void *values,
                        int32_t *count) {
    if (PyList_Size(list) > MOST_COUNTS)
        return PyErr_Format(PyExc_ValueError, "%s may list at most %d numbers", name, MOST_COUNTS);
    size_t size = kind == KEY_COUNT ? sizeof(int32_t) : sizeof(int64_t);
    for (*count = 0; *count < PyList_Size(list); ++*count)
        if (!take_keyword(&(keyword){name, kind, size * (size_t)*count, NULL},
                          PyList_GetItem(list, *count), values))
            return false;
    return true;
}

FUNCTION(evaluate) {
    PyObject *instances = NULL;
    PyObject *threads = NULL;
    PyObject *methods = NULL;
    PyObject *callback = NULL;
    PyObject *stops = NULL;
    PyObject *limits = NULL;
    int trace = 0;
    int32_t sizes[MOST_COUNTS];
    int64_t attempts[MOST_COUNTS];
    wf_comparison comparison = wf_comparison_default();
    comparison.sizes = sizes;
    comparison.attempts = attempts;
    if (!PyArg_ParseTuple(arguments, "O!O&OO!(O!O!zzp)O", &PyList_Type, &instances, as_test_set,
                          &comparison.set, &threads, &PyList_Type, &methods, &PyList_Type, &stops,
                          &PyList_Type, &limits, &comparison.reference, &comparison.baseline,
                          &trace, &callback) ||
        !take_threads(threads, &comparison.threads) ||
        !take_counts("stops", KEY_COUNT, stops, sizes, &comparison.size_count) ||
        !take_counts("attempts", KEY_LONG_COUNT, limits, attempts, &comparison.attempt_count))
        return NULL;
    const wf_problem **problems = PyMem_Calloc((size_t)PyList_Size(instances), sizeof(void *));
    wf_entrant *entrants = PyMem_Calloc((size_t)PyList_Size(methods), sizeof *entrants);
    PyObject *result = NULL;
    if (!problems || !entrants) {
        PyErr_NoMemory();
    } else if (take_problems(instances, problems, &comparison) &&
               take_entrants(methods, entrants)) {
        wf_error error;
        wf_evaluation *evaluation = NULL;
        comparison.trace = trace;
        comparison.entrants = entrants;
        comparison.entrant_count = (int32_t)PyList_Size(methods);
        comparison.on_progress = on_progress;
        watch watching = begin_watch(callback);
        comparison.user = &watching;
        wf_status status = wf_evaluate(&comparison, &evaluation, &error);
        bool finished = end_watch(&watching) && status == WF_OK;
        result = finished ? export_sizes(evaluation) : fail(status, &error);
        wf_evaluation_free(evaluation);
    }
    PyMem_Free((void *)problems);
    PyMem_Free(entrants);
    return result;
}

PyMethodDef evaluate_functions[] = {LISTED(evaluate), {0}};
