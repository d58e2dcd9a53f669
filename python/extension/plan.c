/* Reading, checking, timing and writing plans. */
#include "binding.h"

#include "model/plan.h"

PyObject *plan_to_record(wf_plan *plan) {
    PyObject *sizes = bytes_of(NULL, (size_t)plan->route_count, sizeof(int32_t));
    for (int32_t route = 0; sizes && route < plan->route_count; route++)
        wf_plan_route(plan, route, (int32_t *)PyBytes_AsString(sizes) + route);
    wf_summary summary = plan->summary;
    PyObject *record = Py_BuildValue(
        "NNddddLiiL", bytes_of(plan->stops, (size_t)plan->stop_count, sizeof(int32_t)), sizes,
        summary.cost, summary.bound, summary.guarantee, summary.seconds,
        (long long)summary.iterations, summary.stop, summary.exact, (long long)summary.rollouts);
    wf_plan_free(plan);
    return record;
}

bool plan_from_record(PyObject *record, wf_plan **out) {
    const int32_t *stops = NULL;
    const int32_t *sizes = NULL;
    Py_ssize_t lengths[2];
    wf_summary summary = {0};
    long long iterations = 0;
    long long rollouts = 0;
    *out = NULL;
    if (record == Py_None)
        return true;
    if (!PyArg_ParseTuple(record, "y#y#ddddLibL", &stops, &lengths[0], &sizes, &lengths[1],
                          &summary.cost, &summary.bound, &summary.guarantee, &summary.seconds,
                          &iterations, &summary.stop, &summary.exact, &rollouts))
        return false;
    int32_t routes = (int32_t)((size_t)lengths[1] / sizeof *sizes);
    size_t count = 0;
    for (int32_t route = 0; route < routes; route++)
        count += (size_t)sizes[route];
    if (!holds(lengths[0], count, sizeof *stops))
        return false;
    wf_error error;
    wf_status status = wf_plan_from_routes(stops, sizes, routes, out, &error);
    if (status != WF_OK)
        return fail(status, &error);
    summary.iterations = iterations;
    summary.rollouts = rollouts;
    (*out)->summary = summary;
    return true;
}

FUNCTION(plan_read) {
    wf_problem *problem = NULL;
    wf_input input;
    int strict = 0;
    if (!PyArg_ParseTuple(arguments, "O&O&p", as_problem, &problem, as_input, &input, &strict))
        return NULL;
    wf_error error;
    wf_plan *plan = NULL;
    wf_status status = WF_OK;
    wf_match match = strict ? WF_MATCH_STRICT : WF_MATCH_LENIENT;
    WITHOUT_GIL(status = wf_plan_read(problem, &input, match, &plan, &error));
    return status == WF_OK ? plan_to_record(plan) : fail(status, &error);
}

FUNCTION(plan_check) {
    wf_problem *problem = NULL;
    PyObject *record = NULL;
    wf_plan *plan = NULL;
    if (!PyArg_ParseTuple(arguments, "O&O!", as_problem, &problem, &PyTuple_Type, &record) ||
        !plan_from_record(record, &plan))
        return NULL;
    wf_error error;
    wf_status status = WF_OK;
    double cost = 0;
    WITHOUT_GIL(status = wf_check(problem, plan, &cost, &error));
    wf_plan_free(plan);
    return status == WF_OK ? PyFloat_FromDouble(cost) : fail(status, &error);
}

/* Gives a wf_route_summary for each route and a wf_visit for each stop. */
FUNCTION(plan_schedule) {
    wf_problem *problem = NULL;
    PyObject *record = NULL;
    wf_plan *plan = NULL;
    if (!PyArg_ParseTuple(arguments, "O&O!", as_problem, &problem, &PyTuple_Type, &record) ||
        !plan_from_record(record, &plan) || !plan)
        return NULL;
    PyObject *routes = bytes_of(NULL, (size_t)plan->route_count, sizeof(wf_route_summary));
    PyObject *visits = routes ? bytes_of(NULL, (size_t)plan->stop_count, sizeof(wf_visit)) : NULL;
    wf_error error;
    wf_status status = visits ? WF_OK : WF_ERR_MEMORY;
    for (int32_t route = 0; status == WF_OK && route < plan->route_count; route++)
        status = wf_plan_schedule(
            problem, plan, route, (wf_route_summary *)PyBytes_AsString(routes) + route,
            (wf_visit *)PyBytes_AsString(visits) + plan->route_starts[route], &error);
    PyObject *both = status == WF_OK ? PyTuple_Pack(2, routes, visits) : fail(status, &error);
    Py_XDECREF(routes);
    Py_XDECREF(visits);
    wf_plan_free(plan);
    return both;
}

FUNCTION(plan_write) {
    wf_problem *problem = NULL;
    PyObject *record = NULL;
    wf_plan *plan = NULL;
    wf_format format = WF_FORMAT_REPORT;
    wf_output output;
    if (!PyArg_ParseTuple(arguments, "O&O!O&O&", as_problem, &problem, &PyTuple_Type, &record,
                          as_format, &format, as_output, &output) ||
        !plan_from_record(record, &plan))
        return NULL;
    wf_error error;
    wf_status status = WF_OK;
    WITHOUT_GIL(status = wf_plan_write(problem, plan, format, &output, &error));
    wf_plan_free(plan);
    return written(status, &output, &error);
}

PyMethodDef plan_functions[] = {
    LISTED(plan_read), LISTED(plan_check), LISTED(plan_schedule), LISTED(plan_write), {0}};
