/* wayfare._core: gathers the functions of the other files. */
#include "binding.h"

PyMODINIT_FUNC PyInit__core(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "wayfare._core",
                                     .m_size = -1};
    PyMethodDef *tables[] = {annealer_functions,
                             assign_functions,
                             costs_functions,
                             evaluate_functions,
                             graph_functions,
                             linear_sum_functions,
                             model_functions,
                             predict_functions,
                             plan_functions,
                             problem_functions,
                             solve_functions,
                             state_functions,
                             NULL};
    PyObject *module = PyModule_Create(&definition);
    bool ready =
        module && PyModule_AddStringConstant(module, "VERSION", WF_VERSION) == 0 && import_numpy();
    for (PyMethodDef **table = tables; ready && *table; table++)
        ready = PyModule_AddFunctions(module, *table) == 0;
    if (!ready)
        Py_CLEAR(module);
    return module;
}
