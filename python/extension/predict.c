/* Hulls and triangulations, by a pointer network and exactly. */
#include "binding.h"

#include "solve/words.h"

#define FIELD(name) offsetof(wf_predict_options, name)
static const keyword OPTIONS[] = {{"model", KEY_HANDLE, FIELD(model), "wayfare.model"},
                                  {"beam", KEY_COUNT, FIELD(beam), NULL},
                                  {"device", KEY_CHOICE, FIELD(device), WF_DEVICES},
                                  {0}};

static PyObject *stops_of(wf_figure figure) {
    return bytes_of(figure.stops, (size_t)figure.count, sizeof *figure.stops);
}

FUNCTION(predict) {
    wf_problem *problem = NULL;
    int task = 0;
    PyObject *given = NULL;
    wf_predict_options options = {0};
    if (!PyArg_ParseTuple(arguments, "O&iO", as_problem, &problem, &task, &given) ||
        !take_keywords(given, OPTIONS, &options))
        return NULL;
    wf_error error;
    wf_prediction *found = NULL;
    wf_status status = WF_OK;
    WITHOUT_GIL(status = wf_predict(problem, (wf_task)task, &options, &found, &error));
    if (status != WF_OK)
        return fail(status, &error);
    PyObject *record =
        Py_BuildValue("iNNNdd", task, stops_of(found->predicted), stops_of(found->exact),
                      PyBool_FromLong(found->correct), found->coverage, found->seconds);
    wf_prediction_free(found);
    return record;
}

/* Takes the record that predict gives. */
FUNCTION(prediction_write) {
    wf_problem *problem = NULL;
    wf_prediction prediction = {0};
    Py_ssize_t predicted = 0, exact = 0;
    int task = 0, correct = 0;
    wf_format format = WF_FORMAT_REPORT;
    wf_output output;
    if (!PyArg_ParseTuple(arguments, "O&(iy#y#pdd)O&O&", as_problem, &problem, &task,
                          &prediction.predicted.stops, &predicted, &prediction.exact.stops, &exact,
                          &correct, &prediction.coverage, &prediction.seconds, as_format, &format,
                          as_output, &output))
        return NULL;
    prediction.task = (wf_task)task;
    prediction.correct = correct;
    prediction.predicted.count = (int32_t)((size_t)predicted / sizeof(int32_t));
    prediction.exact.count = (int32_t)((size_t)exact / sizeof(int32_t));
    wf_error error;
    wf_status status = WF_OK;
    WITHOUT_GIL(status = wf_prediction_write(problem, &prediction, format, &output, &error));
    return written(status, &output, &error);
}

PyMethodDef predict_functions[] = {LISTED(predict), LISTED(prediction_write), {0}};
