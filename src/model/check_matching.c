/* The checker of matchings and their duals. It shares no code with the solvers. */
#include "base/number.h"
#include "base/sort.h"
#include "base/status.h"
#include "model/costs.h"
#include "model/matching.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#define NO_PROOF "the duals do not prove the matching optimal: "

static const double TOLERANCE = 1e-9;

typedef struct {
    const wf_costs *costs;
    const wf_matching *matching;
    const int32_t *partners[2]; /* of each wf_side */
    const double *duals[2];
    wf_side shorter;
    /* Turns each number into one to minimise, and is less than 1 where sums could overflow. */
    double factor;
    double tolerance;
    double *buffer; /* for a row */
    wf_error *error;
} inspection;

static wf_digits show(double value) {
    return wf_format_number(value, WF_EXACT);
}

/* Fills `row_of`, and sets the tolerance by the largest cost chosen. */
static wf_status check_pairs(inspection *check, int32_t *row_of) {
    const wf_costs *costs = check->costs;
    const wf_matching *matching = check->matching;
    memset(row_of, WF_UNMATCHED, (size_t)matching->columns * sizeof *row_of);
    for (int32_t row = 0; row < matching->rows; row++) {
        int32_t column = matching->column_of[row];
        if (column == WF_UNMATCHED)
            continue;
        if (column < 0 || column >= matching->columns)
            return wf_fail(check->error, WF_ERR_INFEASIBLE,
                           "%s is matched to %d, but columns run from 0 to %d",
                           wf_name_side(costs, WF_ROWS, row).text, column, matching->columns - 1);
        if (row_of[column] != WF_UNMATCHED)
            return wf_fail(check->error, WF_ERR_INFEASIBLE, "%s is matched twice, to %s and %s",
                           wf_name_side(costs, WF_COLUMNS, column).text,
                           wf_name_side(costs, WF_ROWS, row_of[column]).text,
                           wf_name_side(costs, WF_ROWS, row).text);
        row_of[column] = row;
        double cost = wf_costs_at(costs, row, column);
        if (isnan(cost) || (cost == -INFINITY && !matching->objective.maximize))
            return wf_refuse_cost(costs, (wf_pair){row, column, cost}, check->error);
        if (isinf(cost))
            return wf_fail(check->error, WF_ERR_INFEASIBLE,
                           "the matching holds the forbidden pair of %s and %s",
                           wf_name_side(costs, WF_ROWS, row).text,
                           wf_name_side(costs, WF_COLUMNS, column).text);
        check->tolerance = WF_MAX(check->tolerance, TOLERANCE * fabs(cost));
    }
    return WF_OK;
}

static wf_status check_coverage(inspection *check) {
    double threshold = check->matching->objective.threshold;
    int32_t count = wf_costs_size(check->costs, check->shorter);
    int32_t index = 0;
    while (index < count && check->partners[check->shorter][index] != WF_UNMATCHED)
        index++;
    if (index == count)
        return WF_OK;
    if (isnan(threshold))
        return wf_fail(check->error, WF_ERR_INFEASIBLE,
                       "%s is unmatched; without a threshold, all %d must be matched",
                       wf_name_side(check->costs, check->shorter, index).text, count);
    check->tolerance = WF_MAX(check->tolerance, TOLERANCE * fabs(threshold));
    return WF_OK;
}

/* cost - a - b, with the digits that a + b rounds away put back (Knuth's two-sum). */
static inline double slack_of(double cost, double a, double b) {
    double sum = a + b;
    double part = sum - a;
    return (cost - sum) - ((a - (sum - part)) + (b - part));
}

/* Also true of a cost that is not allowed at all. */
static inline bool is_exceeded(double cost, double a, double b, double factor, double tolerance) {
    return !(slack_of(factor * cost, factor * a, factor * b) >= -tolerance) & (cost != INFINITY);
}

/* The place in the row of the first cost that its duals exceed, or the row's count. */
WF_FOR_EACH_CPU static int32_t find_exceeded(wf_cost_row row, double row_dual, const double *duals,
                                             double factor, double tolerance) {
    if (!row.columns) {
        int64_t exceeded = 0;
        for (int32_t i = 0; i < row.count; i++)
            exceeded += is_exceeded(row.values[i], row_dual, duals[i], factor, tolerance) ? 1 : 0;
        if (!exceeded)
            return row.count;
    }
    int32_t i = 0;
    while (i < row.count &&
           !is_exceeded(row.values[i], row_dual, duals[row.columns ? row.columns[i] : i], factor,
                        tolerance))
        i++;
    return i;
}

static wf_status refuse_pair(const inspection *check, wf_pair pair, const char *fault) {
    if (!isfinite(pair.cost))
        return wf_refuse_cost(check->costs, pair, check->error);
    return wf_fail(check->error, WF_ERR_INFEASIBLE,
                   NO_PROOF "those of %s and %s are %s and %s, whose sum %s the pair's cost, %s",
                   wf_name_side(check->costs, WF_ROWS, pair.row).text,
                   wf_name_side(check->costs, WF_COLUMNS, pair.column).text,
                   show(check->duals[WF_ROWS][pair.row]).text,
                   show(check->duals[WF_COLUMNS][pair.column]).text, fault, show(pair.cost).text);
}

static wf_status check_row(const inspection *check, int32_t row, double tolerance) {
    double factor = check->factor;
    double dual = check->duals[WF_ROWS][row];
    const double *duals = check->duals[WF_COLUMNS];
    wf_cost_row cells = wf_costs_row(check->costs, row, check->buffer);
    int32_t at = find_exceeded(cells, dual, duals, factor, tolerance);
    if (at < cells.count)
        return refuse_pair(check,
                           (wf_pair){row, cells.columns ? cells.columns[at] : at, cells.values[at]},
                           factor > 0 ? "is above" : "is below");
    int32_t column = check->partners[WF_ROWS][row];
    if (column == WF_UNMATCHED)
        return WF_OK;
    double cost = wf_costs_at(check->costs, row, column);
    if (slack_of(factor * cost, factor * dual, factor * duals[column]) > tolerance)
        return refuse_pair(check, (wf_pair){row, column, cost}, "is not, though they are matched,");
    return WF_OK;
}

/* A side that need not be matched in full has duals held to `limit`. */
static wf_status check_limit(const inspection *check, wf_side side, double limit,
                             double tolerance) {
    for (int32_t i = 0, count = wf_costs_size(check->costs, side); i < count; i++) {
        double slack = check->factor * limit - check->factor * check->duals[side][i];
        bool unmatched = check->partners[side][i] == WF_UNMATCHED;
        const char *bound = check->factor > 0 ? "at most " : "at least ";
        if (slack < -tolerance || (unmatched && slack > tolerance))
            return wf_fail(
                check->error, WF_ERR_INFEASIBLE, NO_PROOF "that of %s%s is %s, but must be %s%s",
                unmatched ? "the unmatched " : "", wf_name_side(check->costs, side, i).text,
                show(check->duals[side][i]).text, unmatched ? "" : bound, show(limit).text);
    }
    return WF_OK;
}

static wf_status check_conditions(const inspection *check) {
    const wf_matching *matching = check->matching;
    double threshold = matching->objective.threshold;
    double tolerance = fabs(check->factor) * check->tolerance;
    if (!isnan(threshold))
        WF_TRY(check_limit(check, check->shorter, threshold, tolerance));
    if (!isnan(threshold) || matching->rows != matching->columns)
        WF_TRY(check_limit(check, check->shorter == WF_ROWS ? WF_COLUMNS : WF_ROWS, 0, tolerance));
    for (int32_t row = 0; row < matching->rows; row++)
        WF_TRY(check_row(check, row, tolerance));
    return WF_OK;
}

/* A very favourable cost that cannot be chosen forces duals of its own size, or a chain of such
 * costs that many times more, and these cannot hold the digits of the costs that are chosen. */
static double forced_rounding(const inspection *check) {
    double sign = copysign(1, check->factor);
    double best = 0;
    for (int32_t row = 0; row < check->matching->rows; row++) {
        wf_cost_row cells = wf_costs_row(check->costs, row, check->buffer);
        for (int32_t i = 0; i < cells.count; i++)
            if (isfinite(cells.values[i]))
                best = WF_MAX(best, -sign * cells.values[i]);
    }
    return 4 * DBL_EPSILON * wf_costs_size(check->costs, check->shorter) * best;
}

static wf_status check_duals(inspection *check) {
    double largest = 0;
    for (wf_side side = WF_ROWS; side <= WF_COLUMNS; side++)
        for (int32_t i = 0, count = wf_costs_size(check->costs, side); i < count; i++) {
            if (!isfinite(check->duals[side][i]))
                return wf_fail(check->error, WF_ERR_INFEASIBLE, NO_PROOF "that of %s is not finite",
                               wf_name_side(check->costs, side, i).text);
            largest = WF_MAX(largest, fabs(check->duals[side][i]));
        }
    check->factor =
        (check->matching->objective.maximize ? -1 : 1) * (largest > DBL_MAX / 4 ? 0.25 : 1);
    wf_status status = check_conditions(check);
    double wider = status == WF_ERR_INFEASIBLE ? forced_rounding(check) : 0;
    if (wider <= check->tolerance)
        return status;
    check->tolerance = wider;
    return check_conditions(check);
}

wf_status wf_check_matching(const wf_costs *costs, const wf_matching *matching, wf_verdict *verdict,
                            wf_error *error) {
    if (verdict)
        *verdict = (wf_verdict){NAN, false};
    WF_TRY(wf_check_objective(costs, matching->objective, error));
    int32_t rows = costs->array.rows;
    int32_t columns = costs->array.columns;
    if (matching->rows != rows || matching->columns != columns)
        return wf_fail(error, WF_ERR_INFEASIBLE,
                       "the matching is for %d rows and %d columns, but the costs have %d and %d",
                       matching->rows, matching->columns, rows, columns);
    double *buffer = malloc(((size_t)columns + 1) * (sizeof(double) + sizeof(int32_t)));
    if (!buffer)
        return wf_out_of_memory(error);
    int32_t *row_of = (int32_t *)(buffer + columns);
    inspection check = {.costs = costs,
                        .matching = matching,
                        .partners = {matching->column_of, row_of},
                        .duals = {matching->row_duals, matching->column_duals},
                        .shorter = rows <= columns ? WF_ROWS : WF_COLUMNS,
                        .buffer = buffer,
                        .error = error};
    bool has_duals = matching->row_duals && matching->column_duals;
    wf_status status = check_pairs(&check, row_of);
    if (status == WF_OK)
        status = check_coverage(&check);
    if (status == WF_OK && has_duals)
        status = check_duals(&check);
    free(buffer);
    if (status == WF_OK && verdict)
        *verdict = (wf_verdict){wf_matching_cost(costs, matching->column_of), has_duals};
    return status;
}
