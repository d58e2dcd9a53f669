/* Spanning trees and perfect matchings, of a problem's stops or of a list of links. */
#include "binding.h"

typedef struct {
    wf_problem *problem;
    const wf_link *links;
    int64_t link_count;
    int32_t count;
} graph;

/* The arguments are a problem, or links and the number of nodes. */
static bool take_graph(PyObject *arguments, graph *out) {
    Py_ssize_t length = 0;
    *out = (graph){0};
    if (PyTuple_Size(arguments) == 1
            ? !PyArg_ParseTuple(arguments, "O&", as_problem, &out->problem)
            : !PyArg_ParseTuple(arguments, "y#i", &out->links, &length, &out->count))
        return false;
    out->link_count = length / (Py_ssize_t)sizeof(wf_link);
    if (out->problem)
        out->count = wf_problem_size(out->problem);
    return true;
}

FUNCTION(spanning_tree) {
    graph given;
    PyObject *bytes = take_graph(arguments, &given)
                          ? bytes_of(NULL, (size_t)Py_MAX(given.count, 1) - 1, sizeof(wf_link))
                          : NULL;
    if (!bytes)
        return NULL;
    wf_link *tree = (wf_link *)PyBytes_AsString(bytes);
    wf_error error;
    wf_status status = WF_OK;
    WITHOUT_GIL(status = given.problem ? wf_spanning_tree(given.problem, tree, &error)
                                       : wf_graph_spanning_tree(given.links, given.link_count,
                                                                given.count, tree, &error));
    if (status == WF_OK)
        return bytes;
    Py_DECREF(bytes);
    return fail(status, &error);
}

FUNCTION(perfect_matching) {
    graph given;
    PyObject *bytes = take_graph(arguments, &given)
                          ? bytes_of(NULL, (size_t)Py_MAX(given.count, 0), sizeof(int32_t))
                          : NULL;
    if (!bytes)
        return NULL;
    int32_t *mates = (int32_t *)PyBytes_AsString(bytes);
    double cost = 0;
    wf_error error;
    wf_status status = WF_OK;
    WITHOUT_GIL(status = given.problem
                             ? wf_perfect_matching(given.problem, mates, &cost, &error)
                             : wf_graph_perfect_matching(given.links, given.link_count, given.count,
                                                         mates, &cost, &error));
    if (status == WF_OK)
        return Py_BuildValue("Nd", bytes, cost);
    Py_DECREF(bytes);
    return fail(status, &error);
}

PyMethodDef graph_functions[] = {LISTED(spanning_tree), LISTED(perfect_matching), {0}};
