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
    return notify(user, "(ddL)", progress->seconds, progress->cost,
                  (long long)progress->iterations);
}

bool notify(watch *watching, const char *format, ...) {
    /* Only the main thread handles signals, so no other need queue for the GIL. */
    if (watching->exception || (watching->callback == Py_None && gettid() != getpid()))
        return watching->exception != NULL;
    PyEval_RestoreThread(watching->thread);
    PyObject *answer = NULL;
    if (PyErr_CheckSignals() == 0 && watching->callback != Py_None) {
        va_list figures;
        va_start(figures, format);
        PyObject *arguments = Py_VaBuildValue(format, figures);
        va_end(figures);
        answer = arguments ? PyObject_CallObject(watching->callback, arguments) : NULL;
        Py_XDECREF(arguments);
    }
    bool cancelled = answer == Py_True;
    Py_XDECREF(answer);
    if (PyErr_Occurred())
        watching->exception = take_exception();
    watching->thread = PyEval_SaveThread();
    return cancelled || watching->exception;
}
