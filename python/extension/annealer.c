/* Annealing step by step. Python holds a lock around each call. */
#include "binding.h"

#include <math.h>

HANDLE(annealer)

FUNCTION(annealer_create) {
    PyObject *capsule = NULL;
    PyObject *record = NULL;
    wf_problem *problem = NULL;
    wf_plan *initial = NULL;
    wf_options options = wf_options_default();
    if (!PyArg_ParseTuple(arguments, "OO&O", &capsule, as_options, &options, &record) ||
        (capsule != Py_None && !as_problem(capsule, &problem)) ||
        !plan_from_record(record, &initial))
        return NULL;
    options.initial = initial;
    wf_error error;
    wf_annealer *annealer = NULL;
    wf_status status = WF_OK;
    WITHOUT_GIL(status = wf_annealer_create(problem, &options, &annealer, &error));
    wf_plan_free(initial);
    return handle_or_fail(&annealer_handle, annealer, status, &error);
}

FUNCTION(annealer_step) {
    wf_annealer *annealer = NULL;
    long long generations = 0;
    if (!PyArg_ParseTuple(arguments, "O&L", as_annealer, &annealer, &generations))
        return NULL;
    WITHOUT_GIL(wf_annealer_step(annealer, generations));
    Py_RETURN_NONE;
}

FUNCTION(annealer_read) {
    wf_annealer *annealer = NULL;
    if (!PyArg_ParseTuple(arguments, "O&", as_annealer, &annealer))
        return NULL;
    wf_annealer_state state = wf_annealer_read(annealer);
    wf_annealing settings = wf_annealer_settings(annealer);
    static const char *const MUTATIONS[] = {"both", "move", "reverse"};
    return Py_BuildValue("idddLLddLsN", state.stops, state.cost, state.best_cost, state.accepted,
                         (long long)state.generations, (long long)state.moves, settings.temperature,
                         settings.cooling, (long long)settings.flips, MUTATIONS[settings.mutation],
                         PyBool_FromLong(settings.hold));
}

FUNCTION(annealer_set) {
    wf_annealer *annealer = NULL;
    PyObject *given = NULL;
    int reheat = 0;
    if (!PyArg_ParseTuple(arguments, "O&Op", as_annealer, &annealer, &given, &reheat))
        return NULL;
    wf_options options = {.annealing = wf_annealer_settings(annealer)};
    if (!as_options(given, &options))
        return NULL;
    if (reheat)
        options.annealing.temperature = NAN;
    wf_error error;
    return none_or_fail(wf_annealer_set(annealer, options.annealing, &error), &error);
}

FUNCTION(annealer_tour) {
    wf_annealer *annealer = NULL;
    int best = 0;
    if (!PyArg_ParseTuple(arguments, "O&p", as_annealer, &annealer, &best))
        return NULL;
    PyObject *stops = bytes_of(NULL, (size_t)wf_annealer_read(annealer).stops, sizeof(int32_t));
    if (stops)
        wf_annealer_tour(annealer, best, (int32_t *)PyBytes_AsString(stops));
    return stops;
}

FUNCTION(annealer_edit) {
    wf_annealer *annealer = NULL;
    const char *edit = NULL;
    int stop = 0;
    double position[2] = {0};
    if (!PyArg_ParseTuple(arguments, "O&s|i(dd)", as_annealer, &annealer, &edit, &stop,
                          &position[0], &position[1]))
        return NULL;
    wf_error error;
    wf_status status =
        strcmp(edit, "add") == 0      ? wf_annealer_add_stop(annealer, position, &error)
        : strcmp(edit, "move") == 0   ? wf_annealer_move_stop(annealer, stop, position, &error)
        : strcmp(edit, "remove") == 0 ? wf_annealer_remove_stop(annealer, stop, &error)
                                      : wf_annealer_shuffle(annealer, &error);
    return none_or_fail(status, &error);
}

PyMethodDef annealer_functions[] = {LISTED(annealer_create),
                                    LISTED(annealer_step),
                                    LISTED(annealer_read),
                                    LISTED(annealer_set),
                                    LISTED(annealer_tour),
                                    LISTED(annealer_edit),
                                    {0}};
