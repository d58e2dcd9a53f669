/* Filling the library's structs from keyword arguments. */
#include "binding.h"

#include <math.h>

static bool refuse(const keyword *wanted, PyObject *value, const char *expected) {
    PyErr_Clear();
    PyErr_Format(PyExc_ValueError, "%s cannot be %R; it must be %s", wanted->name, value, expected);
    return false;
}

/* A float will do where it is whole, as in 1e6. */
static bool read_whole(PyObject *value, uint64_t *whole) {
    bool is_whole_float = PyFloat_Check(value) && fmod(PyFloat_AsDouble(value), 1) == 0;
    PyObject *integer = is_whole_float ? PyNumber_Long(value) : PyNumber_Index(value);
    *whole = integer ? PyLong_AsUnsignedLongLong(integer) : 0;
    Py_XDECREF(integer);
    return !PyErr_Occurred();
}

static bool take_count(const keyword *wanted, PyObject *value, void *field) {
    uint64_t whole = 0;
    if (!read_whole(value, &whole) || whole < 1 || whole > INT64_MAX)
        return refuse(wanted, value, "a whole number from 1");
    if (wanted->kind == KEY_COUNT)
        *(int32_t *)field = whole < INT32_MAX ? (int32_t)whole : INT32_MAX;
    else
        *(int64_t *)field = (int64_t)whole;
    return true;
}

static bool take_choice(const keyword *wanted, PyObject *value, int *place) {
    const char *word = PyUnicode_AsUTF8AndSize(value, NULL);
    const char *words = wanted->detail;
    for (*place = 0; word && *words; ++*place) {
        size_t length = strcspn(words, "|");
        if (strlen(word) == length && strncmp(words, word, length) == 0)
            return true;
        words += length + (words[length] == '|');
    }
    return refuse(wanted, value, wanted->detail);
}

static bool take_handle(const keyword *wanted, PyObject *value, void **pointer) {
    PyObject *capsule = PyObject_GetAttrString(value, "_handle");
    *pointer = capsule ? PyCapsule_GetPointer(capsule, wanted->detail) : NULL;
    Py_XDECREF(capsule);
    return *pointer || refuse(wanted, value, "Wayfare's own object");
}

bool take_keyword(const keyword *wanted, PyObject *value, void *target) {
    void *field = (char *)target + wanted->field;
    switch (wanted->kind) {
    case KEY_FLAG: {
        double number = PyFloat_AsDouble(value);
        *(bool *)field = number == 1;
        return number == 0 || number == 1 || refuse(wanted, value, "True or False");
    }
    case KEY_NUMBER:
    case KEY_POSITIVE: {
        double number = *(double *)field = PyFloat_AsDouble(value);
        bool positive = wanted->kind == KEY_POSITIVE;
        return (!PyErr_Occurred() && isfinite(number) && (number > 0 || !positive)) ||
               refuse(wanted, value, positive ? "a finite number above 0" : "a finite number");
    }
    case KEY_SEED:
        return read_whole(value, field) || refuse(wanted, value, "a whole number from 0");
    case KEY_CHOICE:
        return take_choice(wanted, value, field);
    case KEY_TEXT:
        *(const char **)field = PyUnicode_AsUTF8AndSize(value, NULL);
        return *(const char **)field || refuse(wanted, value, "a string");
    case KEY_HANDLE:
        return take_handle(wanted, value, field);
    default:
        return take_count(wanted, value, field);
    }
}

bool take_threads(PyObject *value, int32_t *threads) {
    return value == Py_None ||
           take_count(&(keyword){"threads", KEY_COUNT, 0, NULL}, value, threads);
}

bool take_keywords(PyObject *given, const keyword *table, void *target) {
    PyObject *name = NULL;
    PyObject *value = NULL;
    for (Py_ssize_t place = 0; PyDict_Next(given, &place, &name, &value);) {
        const keyword *wanted = table;
        while (wanted->name && PyUnicode_CompareWithASCIIString(name, wanted->name) != 0)
            wanted++;
        if (!wanted->name) {
            PyErr_Format(PyExc_TypeError, "got an unexpected keyword argument %R", name);
            return false;
        }
        if (value != Py_None && !take_keyword(wanted, value, target))
            return false;
    }
    return true;
}

int as_input(PyObject *source, void *input) {
    typedef struct {
        const char *encoding;
        int decimal, labels;
    } reading;
    static const keyword KEYWORDS[] = {
        {"encoding", KEY_TEXT, offsetof(reading, encoding), NULL},
        {"decimal", KEY_CHOICE, offsetof(reading, decimal), "auto|point|comma"},
        {"labels", KEY_CHOICE, offsetof(reading, labels), "auto|none|rows|columns|both"},
        {0}};
    wf_input *out = input;
    reading asked = {0};
    Py_ssize_t length = 0;
    PyObject *given = NULL;
    *out = (wf_input){0};
    if (source == Py_None)
        return true;
    if (!PyArg_ParseTuple(source, "yz#O", &out->path, &out->data, &length, &given) ||
        !take_keywords(given, KEYWORDS, &asked))
        return false;
    out->length = (size_t)length;
    out->encoding = asked.encoding;
    out->decimal_mark = "\0.,"[asked.decimal];
    out->labels = (wf_labelling)asked.labels;
    return true;
}

int as_output(PyObject *path, void *output) {
    wf_output *out = output;
    *out = (wf_output){0};
    return path == Py_None || PyArg_Parse(path, "y", &out->path);
}

int as_format(PyObject *name, void *format) {
    wf_error error;
    const char *text = NULL;
    if (!PyArg_Parse(name, "y", &text))
        return false;
    *(wf_format *)format = WF_FORMAT_JSON_LINE;
    wf_status status =
        strcmp(text, "json-line") == 0 ? WF_OK : wf_format_from_name(text, format, &error);
    return status == WF_OK || fail(status, &error);
}
