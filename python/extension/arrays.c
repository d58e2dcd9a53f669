/* The one use of NumPy's C API. The buffer protocol would take as long as a small assignment. */
#include "binding.h"

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include <numpy/arrayobject.h>

bool import_numpy(void) {
    return _import_array() == 0;
}

bool view_matrices(PyObject *given, matrices *view) {
    PyArrayObject *array = (PyArrayObject *)given;
    if (!PyArray_CheckExact(given) || PyArray_NDIM(array) < 2 || !PyArray_ISBEHAVED_RO(array))
        return false;
    int type = PyArray_TYPE(array) == NPY_LONGLONG ? NPY_INT64 : PyArray_TYPE(array);
    if (type != NPY_FLOAT64 && type != NPY_FLOAT32 && type != NPY_INT64 && type != NPY_INT32)
        return false;
    int axes = PyArray_NDIM(array) - 2;
    const npy_intp *shape = PyArray_DIMS(array);
    const npy_intp *strides = PyArray_STRIDES(array);
    int shift = type == NPY_FLOAT64 || type == NPY_INT64 ? 3 : 2;
    *view = (matrices){.first = {.data = PyArray_DATA(array),
                                 .type = type == NPY_FLOAT64   ? WF_FLOAT64
                                         : type == NPY_FLOAT32 ? WF_FLOAT32
                                         : type == NPY_INT64   ? WF_INT64
                                                               : WF_INT32,
                                 .rows = (int32_t)Py_MIN(shape[axes], INT32_MAX),
                                 .columns = (int32_t)Py_MIN(shape[axes + 1], INT32_MAX),
                                 .row_stride = strides[axes] >> shift,
                                 .column_stride = strides[axes + 1] >> shift},
                       .axes = axes,
                       .shape = shape,
                       .strides = strides};
    return true;
}

PyObject *new_indices(const matrices *view, Py_ssize_t each, Py_ssize_t **data) {
    npy_intp shape[NPY_MAXDIMS];
    for (int axis = 0; axis < view->axes; axis++)
        shape[axis] = view->shape[axis];
    shape[view->axes] = each;
    PyObject *array = PyArray_SimpleNew(view->axes + 1, shape, NPY_INTP);
    *data = array ? PyArray_DATA((PyArrayObject *)array) : NULL;
    return array;
}
