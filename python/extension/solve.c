/* Solving problems, one or several to a release of the GIL. */
#include "binding.h"

#include "policy/default_model.h"
#include "solve/words.h"

typedef struct {
    wf_options options;
    const char *search;
} choices;

#define FIELD(name) offsetof(choices, options.name)

/* Each has its type in SearchOptions, in wayfare/_options.py. */
static const keyword OPTIONS[] = {
    {"time", KEY_POSITIVE, FIELD(time), NULL},
    {"iterations", KEY_LONG_COUNT, FIELD(iterations), NULL},
    {"target", KEY_NUMBER, FIELD(target), NULL},
    {"seed", KEY_SEED, FIELD(seed), NULL},
    {"threads", KEY_COUNT, FIELD(threads), NULL},
    {"method", KEY_CHOICE, FIELD(method), "auto|greedy|double-tree|christofides|anneal|policy"},
    {"exact", KEY_FLAG, FIELD(exact), NULL},
    {"temperature", KEY_NUMBER, FIELD(annealing.temperature), NULL},
    {"cooling", KEY_POSITIVE, FIELD(annealing.cooling), NULL},
    {"flips", KEY_LONG_COUNT, FIELD(annealing.flips), NULL},
    {"mutation", KEY_CHOICE, FIELD(annealing.mutation), "both|move|reverse"},
    {"hold", KEY_FLAG, FIELD(annealing.hold), NULL},
    {"model", KEY_HANDLE, FIELD(policy.model), "wayfare.model"},
    {"search", KEY_TEXT, offsetof(choices, search), NULL},
    {"attempts", KEY_LONG_COUNT, FIELD(policy.attempts), NULL},
    {"starts", KEY_COUNT, FIELD(policy.starts), NULL},
    {"augment", KEY_FLAG, FIELD(policy.augment), NULL},
    {"beam", KEY_COUNT, FIELD(policy.beam), NULL},
    {"expansion", KEY_COUNT, FIELD(policy.expansion), NULL},
    {"rate", KEY_POSITIVE, FIELD(policy.rate), NULL},
    {"memory_from", KEY_POSITIVE, FIELD(policy.memory_from), NULL},
    {"device", KEY_CHOICE, FIELD(policy.device), WF_DEVICES},
    {0}};

int as_options(PyObject *given, void *options) {
    wf_options *out = options;
    choices asked = {.options = *out};
    if (!take_keywords(given, OPTIONS, &asked))
        return false;
    if (asked.options.method == WF_METHOD_POLICY && asked.options.annealing.temperature == 0) {
        PyErr_SetString(PyExc_ValueError, WF_NO_ZERO_TEMPERATURE);
        return false;
    }
    *out = asked.options;
    if (out->method == WF_METHOD_POLICY && !isnan(out->annealing.temperature)) {
        out->policy.temperature = out->annealing.temperature;
        out->annealing.temperature = NAN;
    }
    return !asked.search ||
           take_keyword(&(keyword){"search", KEY_CHOICE, 0, wf_list_searches().text},
                        PyDict_GetItemString(given, "search"), &out->policy.search);
}

typedef struct {
    wf_problem *problem;
    const wf_model *model;
    wf_plan *initial, *plan;
    wf_status status;
    wf_error error;
} job;

/* Kept as long as the process. */
static wf_model_cache shipped_models;

static void run_jobs(job *jobs, Py_ssize_t count, wf_options options, watch *watching) {
    options.on_progress = on_progress;
    options.user = watching;
    for (job *next = jobs; next < jobs + count; next++) {
        options.initial = next->initial;
        options.policy.model = next->model;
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
        jobs[i].model = ready ? wf_model_for(&shipped_models, &options, jobs[i].problem) : NULL;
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
