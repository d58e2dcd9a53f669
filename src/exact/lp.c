/* CLP brings the C++ and Fortran run-time libraries with it, and loading those takes longer than
 * most small solves. So it is loaded only once a proof needs it. */
#include "exact/lp.h"

#include <coin/Clp_C_Interface.h>
#include <dlfcn.h>
#include <string.h>

#ifndef WF_CLP_LIBRARY
#define WF_CLP_LIBRARY "libClp.so.1"
#endif

// clang-format off
#define CALLS(X)                                                                                   \
    X(newModel) X(deleteModel) X(setLogLevel) X(scaling)                    X(loadProblem)         \
    X(addRows) X(addColumns) X(deleteRows) X(deleteColumns) X(columnLower) X(columnUpper)          \
    X(setMaximumIterations) X(setDualObjectiveLimit) X(dual) X(status) X(numberIterations)         \
    X(objectiveValue) X(getColSolution) X(getRowPrice) X(getRowStatus) X(numberRows)               \
    X(numberColumns) X(statusArray) X(objective)
// clang-format on

enum { CLP_OPTIMAL = 0, CLP_INFEASIBLE = 1, CLP_STOPPED = 3, CLP_BASIC = 1 };

struct wf_lp {
    void *library;
    Clp_Simplex *model;
#define DECLARE(name) __typeof__(Clp_##name) *name; // NOLINT(bugprone-macro-parentheses)
    CALLS(DECLARE)
};

bool wf_lines_create(wf_lines *lines, int32_t count, size_t entries, wf_arena *arena) {
    *lines = (wf_lines){.count = count,
                        .starts = WF_ZEROED(arena, int32_t, count + 2),
                        .places = WF_NEW(arena, int32_t, entries),
                        .values = WF_NEW(arena, double, entries),
                        .lower = WF_NEW(arena, double, count),
                        .upper = WF_NEW(arena, double, count),
                        .costs = WF_NEW(arena, double, count)};
    return !arena->failed;
}

static void *load(void) {
    return dlopen(WF_CLP_LIBRARY, RTLD_LAZY | RTLD_NODELETE);
}

bool wf_lp_is_installed(void) {
    void *library = load();
    return library && dlclose(library) == 0;
}

wf_lp *wf_lp_create(wf_arena *arena) {
    wf_lp *lp = WF_ZEROED(arena, wf_lp, 1);
    if (!lp || !(lp->library = load()))
        return NULL;
    bool found = true;
#define FIND(name) found &= (*(void **)&lp->name = dlsym(lp->library, "Clp_" #name)) != NULL;
    CALLS(FIND)
    if (!found) {
        dlclose(lp->library);
        return NULL;
    }
    lp->model = lp->newModel();
    lp->setLogLevel(lp->model, 0);
    lp->loadProblem(lp->model, 0, 0, (const int[]){0}, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
    /* The entries are small whole numbers already. */
    lp->scaling(lp->model, 0);
    return lp;
}

void wf_lp_free(wf_lp *lp) {
    if (!lp)
        return;
    lp->deleteModel(lp->model);
    dlclose(lp->library);
}

void wf_lp_add_rows(wf_lp *lp, const wf_lines *rows) {
    lp->addRows(lp->model, rows->count, rows->lower, rows->upper, rows->starts, rows->places,
                rows->values);
}

void wf_lp_add_columns(wf_lp *lp, const wf_lines *columns) {
    lp->addColumns(lp->model, columns->count, columns->lower, columns->upper, columns->costs,
                   columns->starts, columns->places, columns->values);
}

void wf_lp_delete_rows(wf_lp *lp, const int32_t *rows, int32_t count) {
    if (count > 0)
        lp->deleteRows(lp->model, count, rows);
}

void wf_lp_delete_columns(wf_lp *lp, const int32_t *columns, int32_t count) {
    if (count > 0)
        lp->deleteColumns(lp->model, count, columns);
}

void wf_lp_set_cost(wf_lp *lp, int32_t column, double cost) {
    lp->objective(lp->model)[column] = cost;
}

void wf_lp_set_limits(wf_lp *lp, int32_t column, double lower, double upper) {
    lp->columnLower(lp->model)[column] = lower;
    lp->columnUpper(lp->model)[column] = upper;
}

wf_lp_status wf_lp_solve(wf_lp *lp, int32_t most_pivots, double enough, int32_t *pivots) {
    lp->setMaximumIterations(lp->model, most_pivots);
    lp->setDualObjectiveLimit(lp->model, enough);
    lp->dual(lp->model, 0);
    *pivots = lp->numberIterations(lp->model);
    int status = lp->status(lp->model);
    return status == CLP_OPTIMAL      ? WF_LP_OPTIMAL
           : status == CLP_INFEASIBLE ? WF_LP_INFEASIBLE
           : status == CLP_STOPPED    ? WF_LP_UNFINISHED
                                      : WF_LP_FAILED;
}

double wf_lp_value(const wf_lp *lp) {
    return lp->objectiveValue(lp->model);
}

const double *wf_lp_primal(const wf_lp *lp) {
    return lp->getColSolution(lp->model);
}

const double *wf_lp_duals(const wf_lp *lp) {
    return lp->getRowPrice(lp->model);
}

bool wf_lp_row_is_slack(const wf_lp *lp, int32_t row) {
    return lp->getRowStatus(lp->model, row) == CLP_BASIC;
}

static size_t basis_size(const wf_lp *lp) {
    return (size_t)lp->numberRows(lp->model) + (size_t)lp->numberColumns(lp->model);
}

void wf_lp_save_basis(const wf_lp *lp, uint8_t *basis) {
    memcpy(basis, lp->statusArray(lp->model), basis_size(lp));
}

void wf_lp_restore_basis(wf_lp *lp, const uint8_t *basis) {
    memcpy(lp->statusArray(lp->model), basis, basis_size(lp));
}
