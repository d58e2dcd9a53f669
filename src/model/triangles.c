#include "model/triangles.h"

#include "base/sort.h"
#include "base/status.h"

/* Distances between points in a line add up only to their last digits. */
#define TOLERANCE 1e-12

/* All their triangles take some hundredths of a second. */
enum { MOST_TESTED = 500 };

wf_status wf_require_symmetry(const wf_problem *problem, const char *user, wf_error *error) {
    for (int32_t from = 0; !problem->symmetric && from < problem->count; from++)
        for (int32_t to = from + 1; to < problem->count; to++) {
            double there = problem->matrix[(size_t)from * problem->count + to];
            double back = problem->matrix[(size_t)to * problem->count + from];
            if (there != back)
                return wf_fail(error, WF_ERR_INPUT,
                               "%s needs symmetric costs, but these are asymmetric: from %s to %s "
                               "costs %.15g, and back %.15g",
                               user, wf_name_stop(problem, from).text,
                               wf_name_stop(problem, to).text, there, back);
        }
    return WF_OK;
}

/* Two stops' costs to any third differ by no more than their own. */
static bool keeps_triangles(const double *one, const double *other, double between, int32_t count) {
    double broken = 0;
    for (int32_t third = 0; third < count; third++)
        broken = fabs(one[third] - other[third]) > between + TOLERANCE * (one[third] + other[third])
                     ? 1
                     : broken;
    return broken == 0;
}

bool wf_known_metric(const wf_problem *problem, wf_budget *budget, wf_arena *scratch) {
    bool rounds_down = problem->rounding != WF_ROUND_NONE && problem->rounding != WF_ROUND_UP;
    if (problem->metric != WF_METRIC_MATRIX && !rounds_down)
        return true;
    int32_t count = problem->count;
    const wf_block *mark = scratch->newest;
    double *costs = count <= MOST_TESTED ? WF_ZEROED(scratch, double, count *count) : NULL;
    bool metric = costs != NULL;
    for (int32_t from = 0; metric && from < count; from++)
        for (int32_t to = 0; to < from; to++) {
            double cost = wf_problem_cost(problem, from, to);
            costs[from * count + to] = costs[to * count + from] = cost;
            metric &= cost >= 0 && cost < INFINITY;
        }
    for (int32_t from = 0; metric && from < count; from++) {
        metric = !wf_budget_over(budget);
        for (int32_t to = 0; metric && to < from; to++)
            metric = keeps_triangles(costs + from * count, costs + to * count,
                                     costs[from * count + to], count);
    }
    wf_arena_release(scratch, mark);
    return metric;
}
