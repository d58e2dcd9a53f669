/* Progress and Ctrl-C while the GIL is released. */
#include "binding.h"

#include <unistd.h>

watch begin_watch(PyObject *callback) {
    return (watch){.callback = callback, .thread = PyEval_SaveThread()};
}

bool end_watch(watch *watching) {
    PyEval_RestoreThread(watching->thread);
    raise_exception(watching->exception);
    return !watching->exception;
}

int on_progress(const wf_progress *progress, void *user) {
    watch *watching = user;
    /* Only the main thread handles signals, so no other need queue for the GIL. */
    if (watching->exception || (watching->callback == Py_None && gettid() != getpid()))
        return watching->exception != NULL;
    PyEval_RestoreThread(watching->thread);
    PyObject *answer = NULL;
    if (PyErr_CheckSignals() == 0 && watching->callback != Py_None)
        answer = PyObject_CallFunction(watching->callback, "ddL", progress->seconds, progress->cost,
                                       (long long)progress->iterations);
    bool cancelled = answer == Py_True;
    Py_XDECREF(answer);
    if (PyErr_Occurred())
        watching->exception = take_exception();
    watching->thread = PyEval_SaveThread();
    return cancelled || watching->exception;
}
