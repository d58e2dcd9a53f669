/* Solving problems, one or several to a release of the GIL. */
#include "binding.h"

#define FIELD(name) offsetof(wf_options, name)

/* Each has its type in SearchOptions, in wayfare/_options.py. */
static const keyword OPTIONS[] = {
    {"time", KEY_POSITIVE, FIELD(time), NULL},
    {"iterations", KEY_LONG_COUNT, FIELD(iterations), NULL},
    {"target", KEY_NUMBER, FIELD(target), NULL},
    {"seed", KEY_SEED, FIELD(seed), NULL},
    {"threads", KEY_COUNT, FIELD(threads), NULL},
    {"method", KEY_CHOICE, FIELD(method), "auto|greedy|double-tree|christofides|anneal"},
    {"exact", KEY_FLAG, FIELD(exact), NULL},
    {"temperature", KEY_NUMBER, FIELD(annealing.temperature), NULL},
    {"cooling", KEY_POSITIVE, FIELD(annealing.cooling), NULL},
    {"flips", KEY_LONG_COUNT, FIELD(annealing.flips), NULL},
    {"mutation", KEY_CHOICE, FIELD(annealing.mutation), "both|move|reverse"},
    {"hold", KEY_FLAG, FIELD(annealing.hold), NULL},
    {0}};

int as_options(PyObject *given, void *options) {
    return take_keywords(given, OPTIONS, options);
}

typedef struct {
    wf_problem *problem;
    wf_plan *initial, *plan;
    wf_status status;
    wf_error error;
} job;

static void run_jobs(job *jobs, Py_ssize_t count, wf_options options, watch *watching) {
    options.on_progress = on_progress;
    options.user = watching;
    for (job *next = jobs; next < jobs + count; next++) {
        options.initial = next->initial;
        next->status = watching->exception
                           ? WF_ERR_NO_PLAN
                           : wf_solve(next->problem, &options, &next->plan, &next->error);
    }
}

static PyObject *collect(job *jobs, Py_ssize_t count) {
    PyObject *answers = PyList_New(0);
    for (job *next = jobs; answers && next < jobs + count; next++) {
        append(&answers,
               next->plan ? plan_to_record(next->plan) : failure(next->status, &next->error));
        next->plan = NULL;
    }
    return answers;
}

/* Takes a list of (problem, initial plan or None). Gives a plan or an exception for each, and what
 * the callback or a signal raised, so that the best plan so far is not lost with it. */
FUNCTION(solve) {
    PyObject *list = NULL;
    PyObject *callback = NULL;
    wf_options options = wf_options_default();
    if (!PyArg_ParseTuple(arguments, "O!O&O", &PyList_Type, &list, as_options, &options, &callback))
        return NULL;
    Py_ssize_t count = PyList_Size(list);
    job *jobs = PyMem_Calloc((size_t)count, sizeof *jobs);
    if (!jobs)
        return PyErr_NoMemory();
    bool ready = true;
    for (Py_ssize_t i = 0; ready && i < count; i++) {
        PyObject *initial = NULL;
        ready = PyArg_ParseTuple(PyList_GetItem(list, i), "O&O", as_problem, &jobs[i].problem,
                                 &initial) &&
                plan_from_record(initial, &jobs[i].initial);
    }
    PyObject *result = NULL;
    if (ready) {
        watch watching = begin_watch(callback);
        run_jobs(jobs, count, options, &watching);
        PyObject *raised = end_watch(&watching) ? Py_NewRef(Py_None) : take_exception();
        result = Py_BuildValue("NN", collect(jobs, count), raised);
    }
    for (Py_ssize_t i = 0; i < count; i++) {
        wf_plan_free(jobs[i].initial);
        wf_plan_free(jobs[i].plan);
    }
    PyMem_Free(jobs);
    return result;
}

PyMethodDef solve_functions[] = {LISTED(solve), {0}};
