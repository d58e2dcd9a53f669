/* Learned policies: their weights, and training them. */
#include "binding.h"

#include "solve/words.h"

HANDLE(model)

FUNCTION(model_read) {
    wf_input input;
    if (!PyArg_ParseTuple(arguments, "O&", as_input, &input))
        return NULL;
    wf_error error;
    wf_model *model = NULL;
    wf_status status = WF_OK;
    WITHOUT_GIL(status = wf_model_read(&input, &model, &error));
    return handle_or_fail(&model_handle, model, status, &error);
}

FUNCTION(model_write) {
    wf_model *model = NULL;
    wf_output output;
    if (!PyArg_ParseTuple(arguments, "O&O&", as_model, &model, as_output, &output))
        return NULL;
    wf_error error;
    wf_status status = WF_OK;
    WITHOUT_GIL(status = wf_model_write(model, &output, &error));
    return written(status, &output, &error);
}

FUNCTION(model_describe) {
    wf_model *model = NULL;
    if (!PyArg_ParseTuple(arguments, "O&", as_model, &model))
        return NULL;
    wf_model_facts facts = wf_model_describe(model);
    return Py_BuildValue("ssiiiiiNNL", facts.problem, facts.variant, facts.width, facts.heads,
                         facts.layers, facts.hidden, facts.stops, PyBool_FromLong(facts.memento),
                         PyBool_FromLong(facts.compass), (long long)facts.parameters);
}

static bool take_tensor(PyObject *given, wf_tensor *tensor) {
    Py_ssize_t length = 0;
    return PyArg_ParseTuple(given, "siiy#", &tensor->name, &tensor->rows, &tensor->columns,
                            &tensor->values, &length) &&
           holds(length, (size_t)tensor->rows * (size_t)tensor->columns, sizeof(float));
}

/* Takes a list of (name, rows, columns, bytes). */
FUNCTION(model_from_pomo) {
    PyObject *list = NULL;
    PyObject *given = NULL;
    int32_t heads = 0;
    if (!PyArg_ParseTuple(arguments, "O!O", &PyList_Type, &list, &given) ||
        !take_keyword(&(keyword){"heads", KEY_COUNT, 0, NULL}, given, &heads))
        return NULL;
    int32_t count = (int32_t)PyList_Size(list);
    wf_tensor *tensors = PyMem_Calloc((size_t)count, sizeof *tensors);
    bool ready = tensors || PyErr_NoMemory();
    for (int32_t i = 0; tensors && ready && i < count; i++)
        ready = take_tensor(PyList_GetItem(list, i), &tensors[i]);
    wf_error error;
    wf_model *model = NULL;
    wf_status status =
        ready ? wf_model_from_pomo(tensors, count, heads, &model, &error) : WF_ERR_INPUT;
    PyMem_Free(tensors);
    return handle_or_fail(&model_handle, model, status, &error);
}

static int on_training(const wf_training_progress *now, void *watching) {
    return notify(watching, "(siiLLdddi)", now->activity, now->stage, now->stages,
                  (long long)now->done, (long long)now->total, now->seconds, now->loss, now->gap,
                  now->measured);
}

/* Gives None for a run that was stopped before its first step. */
FUNCTION(train) {
    wf_input configuration;
    wf_output folder;
    PyObject *threads = NULL;
    PyObject *device = NULL;
    PyObject *callback = NULL;
    wf_training training = {.on_progress = on_training};
    if (!PyArg_ParseTuple(arguments, "O&O&OOO", as_input, &configuration, as_output, &folder,
                          &threads, &device, &callback) ||
        !take_keyword(&(keyword){"device", KEY_CHOICE, 0, WF_DEVICES}, device, &training.device) ||
        !take_threads(threads, &training.threads))
        return NULL;
    wf_error error;
    wf_model *model = NULL;
    watch watching = begin_watch(callback);
    training.output = folder.path;
    training.user = &watching;
    wf_status status = wf_train(&configuration, &training, NULL, &model, &error);
    if (!end_watch(&watching))
        status = WF_ERR_INTERNAL;
    return status == WF_OK && !model ? Py_NewRef(Py_None)
                                     : handle_or_fail(&model_handle, model, status, &error);
}

PyMethodDef model_functions[] = {LISTED(model_read),     LISTED(model_write),
                                 LISTED(model_describe), LISTED(model_from_pomo),
                                 LISTED(train),          {0}};
