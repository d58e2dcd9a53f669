/* What the files of wayfare._core share. Its callers in the package check shapes and types, and
 * pass arrays as contiguous bytes. A function that fails leaves a Python exception set. */
#ifndef WF_PYTHON_BINDING_H
#define WF_PYTHON_BINDING_H

#define Py_LIMITED_API 0x030b0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "model/labels.h"
#include "wayfare.h"

#include <stdlib.h>
#include <string.h>

/* Defines a function of the module, and lists one in a file's table. */
#define FUNCTION(name) static PyObject *name(PyObject *Py_UNUSED(module), PyObject *arguments)
#define LISTED(name)                                                                               \
    { #name, name, METH_VARARGS, NULL }

extern PyMethodDef annealer_functions[], assign_functions[], costs_functions[],
    evaluate_functions[], graph_functions[], linear_sum_functions[], model_functions[],
    predict_functions[], plan_functions[], problem_functions[], solve_functions[],
    state_functions[];

/* ---- Values (values.c) ---- */

/* The exception that stands for a failure, not yet raised. */
PyObject *failure(wf_status status, const wf_error *error);

/* Raises it, unless a callback has raised already, and returns NULL. */
PyObject *fail(wf_status status, const wf_error *error);
PyObject *none_or_fail(wf_status status, const wf_error *error);

/* Takes the exception that is set, with its traceback. */
PyObject *take_exception(void);
void raise_exception(PyObject *exception);

/* NULL data leaves the bytes to be filled. */
PyObject *bytes_of(const void *data, size_t count, size_t size);
bool holds(Py_ssize_t length, size_t count, size_t size);

/* Each label with its zero byte. Their own block may have gaps. */
PyObject *bytes_of_labels(const wf_labels *labels);

/* Gives `item` to the list. Where it is NULL, or that fails, the list is cleared. */
void append(PyObject **list, PyObject *item);

/* What a writer left in memory, which is freed; empty where it wrote a file. */
PyObject *written(wf_status status, wf_output *output, const wf_error *error);

/* An object of the library travels as a capsule that owns it. */
typedef struct {
    const char *name;
    void (*release)(void *pointer);
} handle_type;

/* Defines NAME_handle, and as_NAME for "O&", for a wf_NAME that wf_NAME_free releases. */
#define HANDLE(name)                                                                               \
    static void release_##name(void *pointer) {                                                    \
        wf_##name##_free(pointer);                                                                 \
    }                                                                                              \
    const handle_type name##_handle = {"wayfare." #name, release_##name};                          \
    int as_##name(PyObject *capsule, void *out) {                                                  \
        return (*(wf_##name **)out = PyCapsule_GetPointer(capsule, "wayfare." #name)) != NULL;     \
    }
#define SHARED_HANDLE(name)                                                                        \
    extern const handle_type name##_handle;                                                        \
    int as_##name(PyObject *capsule, void *out)

SHARED_HANDLE(problem);
SHARED_HANDLE(costs);
SHARED_HANDLE(duals);
SHARED_HANDLE(model);

PyObject *handle_or_fail(const handle_type *type, void *pointer, wf_status status,
                         const wf_error *error);

/* ---- Keywords (keywords.c) ---- */

typedef enum {
    KEY_FLAG,
    KEY_NUMBER,
    KEY_POSITIVE,
    KEY_COUNT,      /* int32_t, from 1 */
    KEY_LONG_COUNT, /* int64_t, from 1 */
    KEY_SEED,
    KEY_CHOICE, /* `detail` has the words in the order of their enum, as in "one|two" */
    KEY_TEXT,
    KEY_HANDLE /* an object with a capsule as its _handle; `detail` is the capsule's name */
} keyword_kind;

typedef struct {
    const char *name;
    keyword_kind kind;
    size_t field;
    const char *detail;
} keyword;

/* Fills a struct from a dictionary, which must outlive it. None keeps a field's default. The
 * table ends in a keyword without a name. */
bool take_keywords(PyObject *given, const keyword *table, void *target);
bool take_keyword(const keyword *wanted, PyObject *value, void *target);
bool take_threads(PyObject *value, int32_t *threads);

/* For "O&". An input is None, which leaves it zeroed, or (name, data or None, keywords). */
int as_input(PyObject *source, void *input);
int as_output(PyObject *path, void *output);
int as_format(PyObject *name, void *format);

/* For "O&", over what the struct holds already (solve.c, problem.c). */
int as_options(PyObject *given, void *options);
int as_test_set(PyObject *given, void *set);

/* ---- Long calls (watch.c) ---- */

typedef struct {
    PyObject *callback;  /* None, or takes the figures of the progress and says whether to stop */
    PyObject *exception; /* that it or a signal handler raised */
    PyThreadState *thread;
} watch;

/* Between these two the GIL is released. The second is false where it raises `exception`. */
watch begin_watch(PyObject *callback);
bool end_watch(watch *watching);

/* Its `user` is the watch, and it runs on the thread that began that. */
wf_progress_fn on_progress;

/* Checks for signals, and gives the callback the tuple that `format` builds. True cancels. */
bool notify(watch *watching, const char *format, ...);

/* For a call that has no progress to report. */
#define WITHOUT_GIL(statement)                                                                     \
    do {                                                                                           \
        PyThreadState *saved = PyEval_SaveThread();                                                \
        statement;                                                                                 \
        PyEval_RestoreThread(saved);                                                               \
    } while (0)

/* ---- Problems and plans ---- */

/* Every field by name (state.c). */
PyObject *state_of(const wf_problem *problem);

/* Python keeps a plan as a tuple: stops, route sizes and the summary. The first of these frees the
 * plan; the second leaves NULL for None (plan.c). */
PyObject *plan_to_record(wf_plan *plan);
bool plan_from_record(PyObject *record, wf_plan **out);

/* ---- NumPy (arrays.c) ---- */

/* The matrices in an array's last two axes, which `axes` more come before. */
typedef struct {
    wf_array first;
    int axes;
    const Py_ssize_t *shape, *strides;
} matrices;

bool import_numpy(void);

/* False, with no exception, unless it is a plain array that the library reads in place. A subclass
 * is not, since it may have a mask. */
bool view_matrices(PyObject *given, matrices *view);

/* An array with room for `each` indices for every matrix. */
PyObject *new_indices(const matrices *view, Py_ssize_t each, Py_ssize_t **data);

#endif
