/* Failures, bytes and handles on their way to Python. */
#include "binding.h"

PyObject *failure(wf_status status, const wf_error *error) {
    PyObject *errors = PyImport_ImportModule("wayfare._errors");
    if (!errors)
        return NULL;
    PyObject *exception = PyObject_CallMethod(errors, "failure", "iy", status, error->message);
    Py_DECREF(errors);
    return exception;
}

PyObject *take_exception(void) {
    PyObject *type = NULL;
    PyObject *exception = NULL;
    PyObject *traceback = NULL;
    PyErr_Fetch(&type, &exception, &traceback);
    PyErr_NormalizeException(&type, &exception, &traceback);
    if (traceback)
        PyException_SetTraceback(exception, traceback);
    Py_XDECREF(type);
    Py_XDECREF(traceback);
    return exception;
}

void raise_exception(PyObject *exception) {
    if (exception)
        PyErr_Restore(PyObject_Type(exception), exception, PyException_GetTraceback(exception));
}

PyObject *fail(wf_status status, const wf_error *error) {
    if (!PyErr_Occurred())
        raise_exception(failure(status, error));
    return NULL;
}

PyObject *none_or_fail(wf_status status, const wf_error *error) {
    return status == WF_OK ? Py_NewRef(Py_None) : fail(status, error);
}

PyObject *bytes_of(const void *data, size_t count, size_t size) {
    return PyBytes_FromStringAndSize(data, (Py_ssize_t)(count * size));
}

PyObject *bytes_of_labels(const wf_labels *labels) {
    size_t length = 0;
    for (int32_t i = 0; i < labels->count; i++)
        length += strlen(wf_label(labels, i)) + 1;
    PyObject *bytes = bytes_of(NULL, length, 1);
    char *next = bytes ? PyBytes_AsString(bytes) : NULL;
    for (int32_t i = 0; next && i < labels->count; i++)
        next = stpcpy(next, wf_label(labels, i)) + 1;
    return bytes;
}

bool holds(Py_ssize_t length, size_t count, size_t size) {
    if ((size_t)length == count * size)
        return true;
    PyErr_Format(PyExc_ValueError, "expected %zu items, but got %zu", count, (size_t)length / size);
    return false;
}

void append(PyObject **list, PyObject *item) {
    if (!item || PyList_Append(*list, item) != 0)
        Py_CLEAR(*list);
    Py_XDECREF(item);
}

PyObject *written(wf_status status, wf_output *output, const wf_error *error) {
    if (status != WF_OK)
        return fail(status, error);
    PyObject *text = bytes_of(output->text, output->text ? output->length : 0, 1);
    free(output->text);
    return text;
}

static void release_handle(PyObject *capsule) {
    const handle_type *type = PyCapsule_GetContext(capsule);
    type->release(PyCapsule_GetPointer(capsule, type->name));
}

PyObject *handle_or_fail(const handle_type *type, void *pointer, wf_status status,
                         const wf_error *error) {
    PyObject *capsule =
        status == WF_OK ? PyCapsule_New(pointer, type->name, release_handle) : fail(status, error);
    if (capsule)
        PyCapsule_SetContext(capsule, (void *)type);
    else
        type->release(pointer);
    return capsule;
}
