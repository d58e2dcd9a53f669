/* The front door for assignment: views the costs as a table, has it solved, and solves it again
 * with more care where that answer's digits cannot be trusted. */
#include "assign/engine.h"
#include "assign/hungarian.h"
#include "assign/prediction.h"
#include "assign/repair.h"
#include "assign/units.h"
#include "base/clock.h"
#include "base/sort.h"
#include "base/status.h"
#include "model/matching.h"
#include "solve/crowding.h"

#include <math.h>

/* Duals this many times the chosen costs still leave those eleven digits. */
#define TRUSTED_RATIO 1e4
/* Sums along a path of costs above the first could overflow, but not once scaled by the second. */
#define LARGE_COST 1e290
#define SMALL_SCALE 0x1p-64

typedef struct {
    const wf_costs *costs;
    const wf_assign_options *options;
    wf_budget budget;
    wf_arena arena;
    wf_matching *matching;
    wf_view view;
    wf_solution solution;
    double largest_cost;   /* of the table's finite ones, once they have been inspected */
    double largest_chosen; /* in size, on the table's scale, once the matching is filled */
} request;

wf_assign_options wf_assign_options_default(void) {
    return (wf_assign_options){.size = sizeof(wf_assign_options), .objective = {false, NAN}};
}

static wf_status check_options(const wf_assign_options *options, wf_error *error) {
    const char *fault =
        options->size != sizeof *options ? "options must come from wf_assign_options_default()"
        : options->method != WF_ASSIGN_AUTO && options->method != WF_ASSIGN_HUNGARIAN
            ? "method is not one that this version has"
        : options->repair != WF_REPAIR_REDUCE && options->repair != WF_REPAIR_PEEL
            ? "repair is not one that this version has"
            : NULL;
    return fault ? wf_fail(error, WF_ERR_INPUT, "%s", fault) : WF_OK;
}

/* The fast solver notices a bad cost on its way, so this pass is made only where it must be. */
static wf_status inspect_costs(request *self, wf_error *error) {
    const wf_costs *costs = self->costs;
    double *buffer = WF_NEW(&self->arena, double, costs->array.columns);
    if (!buffer)
        return wf_out_of_memory(error);
    wf_objective objective = self->options->objective;
    double largest = isnan(objective.threshold) ? 0 : fabs(objective.threshold);
    for (int32_t row = 0; row < costs->array.rows; row++) {
        wf_cost_row cells = wf_costs_row(costs, row, buffer);
        for (int32_t i = 0; i < cells.count; i++) {
            double cost = cells.values[i];
            if (isfinite(cost))
                largest = WF_MAX(largest, fabs(cost));
            else if (isnan(cost) || (cost < 0 && !objective.maximize))
                return wf_refuse_cost(costs, (wf_pair){row, i, cost}, error);
        }
    }
    self->largest_cost = largest;
    return WF_OK;
}

static wf_outcome run_hungarian(request *self, bool warm) {
    const wf_table *table = &self->view.table;
    wf_solution *solution = &self->solution;
    if (!warm)
        memset(solution->column_duals, 0, (size_t)table->columns * sizeof(double));
    wf_reduce_rows(table, true, solution);
    solution->warm = warm;
    solution->largest_dual = wf_largest_size(solution->column_duals, table->columns, 0);
    wf_outcome outcome = wf_hungarian(table, &self->budget, &self->arena, solution);
    solution->largest_dual =
        wf_largest_size(solution->column_duals, table->columns, solution->largest_dual);
    return outcome;
}

static wf_outcome attempt(request *self, double scale, bool careful) {
    const wf_assign_options *options = self->options;
    const wf_table *table = &self->view.table;
    wf_arena *arena = &self->arena;
    wf_solution *solution = &self->solution;
    if (!wf_view_costs(self->costs, options->objective, scale, arena, &self->view) ||
        !wf_solution_create(table, arena, solution))
        return WF_NO_MEMORY;
    bool can_warm = !careful && (options->method == WF_ASSIGN_HUNGARIAN || !wf_is_tiny(table));
    bool warm = options->duals && can_warm &&
                wf_predict_duals(options->duals, self->costs, &self->view, arena, solution);
    if (warm && options->repair == WF_REPAIR_PEEL) {
        wf_reduce_rows(table, false, solution);
        wf_peel_duals(table, arena, solution->row_duals, solution->column_duals);
        warm = wf_largest_size(solution->row_duals, table->rows, 0) < LARGE_COST &&
               wf_largest_size(solution->column_duals, table->columns, 0) < LARGE_COST;
    }
    if (arena->failed)
        return WF_NO_MEMORY;
    if (options->method == WF_ASSIGN_HUNGARIAN)
        return run_hungarian(self, warm);
    wf_assign_hints hints = {.prediction = warm ? solution->column_duals : NULL,
                             .careful = careful};
    return wf_match_table(table, hints, &self->budget, arena, solution);
}

/* Turns the table's answer into the problem's. */
static void fill_matching(request *self) {
    const wf_view *view = &self->view;
    const wf_solution *solution = &self->solution;
    wf_matching *matching = self->matching;
    int32_t *partners[2] = {matching->column_of, matching->row_of};
    double *duals[2] = {matching->row_duals, matching->column_duals};
    int32_t columns = wf_costs_size(self->costs, view->columns);
    /* A square's duals are free to shift, but under a threshold the highest must be 0. */
    double top = view->ceiling < INFINITY ? -INFINITY : 0;
    for (int32_t column = 0; view->ceiling < INFINITY && column < view->table.columns; column++)
        top = WF_MAX(top, solution->column_duals[column]);
    for (int32_t column = 0; column < columns; column++) {
        partners[view->columns][column] = WF_UNMATCHED;
        duals[view->columns][column] = 0;
    }
    double largest = 0;
    for (int32_t row = 0; row < view->table.rows; row++) {
        int32_t column = solution->column_of[row];
        double cost = column >= columns       ? INFINITY
                      : view->rows == WF_ROWS ? wf_costs_at(self->costs, row, column)
                                              : wf_costs_at(self->costs, column, row);
        bool matched = isfinite(cost) && view->factor * cost < view->ceiling;
        partners[view->rows][row] = matched ? column : WF_UNMATCHED;
        duals[view->rows][row] = matching->objective.threshold;
        if (matched) {
            /* Adding zero turns -0 into 0. */
            double dual = (solution->column_duals[column] - top) / view->factor + 0.0;
            partners[view->columns][column] = row;
            duals[view->columns][column] = dual;
            duals[view->rows][row] = cost - dual;
        }
        largest = WF_MAX(largest, fabs(matched ? view->factor * cost : view->ceiling));
    }
    self->largest_chosen = largest;
}

static bool was_interrupted(wf_outcome outcome) {
    return outcome == WF_STOPPED || outcome == WF_NO_MEMORY;
}

/* Whether nothing came near overflow, and the duals were at most `ratio` times the chosen costs. */
static bool is_trusted(request *self, wf_outcome outcome, double ratio) {
    double largest_dual = self->solution.largest_dual;
    if (outcome != WF_SOLVED || largest_dual >= LARGE_COST)
        return false;
    fill_matching(self);
    double chosen = self->largest_chosen;
    return chosen < LARGE_COST && !(largest_dual > ratio * chosen);
}

static wf_outcome attempt_carefully(request *self, wf_outcome first) {
    bool large = self->largest_cost >= LARGE_COST;
    if (first == WF_STUCK && !large && self->solution.largest_dual < LARGE_COST)
        return first;
    wf_outcome outcome = attempt(self, 1, true);
    if (!large || was_interrupted(outcome) || is_trusted(self, outcome, INFINITY))
        return outcome;
    return attempt(self, SMALL_SCALE, true);
}

/* For a matching that has been filled. */
static bool has_units_at_risk(const request *self) {
    return fabs(self->view.factor) == 1 &&
           wf_units_at_risk(&self->view.table, &self->solution, self->largest_chosen);
}

static wf_status solve(request *self, wf_error *error) {
    bool inspected = self->options->method == WF_ASSIGN_HUNGARIAN;
    if (inspected)
        WF_TRY(inspect_costs(self, error));
    wf_outcome outcome = attempt(self, 1, false);
    bool trusted = is_trusted(self, outcome, TRUSTED_RATIO);
    if (trusted && !has_units_at_risk(self))
        return WF_OK;
    if (!trusted && !was_interrupted(outcome)) {
        if (!inspected)
            WF_TRY(inspect_costs(self, error));
        outcome = attempt_carefully(self, outcome);
        if (outcome == WF_SOLVED)
            fill_matching(self);
    }
    if (outcome == WF_SOLVED && has_units_at_risk(self))
        outcome = wf_settle_units(&self->view.table, &self->budget, &self->arena, &self->solution);
    if (outcome == WF_STUCK)
        return wf_name_crowd(self->costs, &self->view, &self->solution, &self->arena, error);
    if (outcome == WF_STOPPED)
        return wf_fail(error, WF_ERR_NO_PLAN, "cancelled before a matching was found");
    if (outcome != WF_SOLVED)
        return wf_out_of_memory(error);
    fill_matching(self);
    const wf_matching *matching = self->matching;
    if (wf_largest_size(matching->row_duals, matching->rows, 0) == INFINITY ||
        wf_largest_size(matching->column_duals, matching->columns, 0) == INFINITY)
        return wf_fail(error, WF_ERR_INPUT,
                       "the costs are so large that their duals overflow; scale them down");
    return WF_OK;
}

wf_status wf_assign(const wf_costs *costs, const wf_assign_options *options, wf_matching **out,
                    wf_error *error) {
    if (out)
        *out = NULL;
    if (!costs || !out)
        return wf_fail(error, WF_ERR_INPUT, "costs and out must not be NULL");
    wf_assign_options defaults = wf_assign_options_default();
    /* For a small problem, allocating would take as long as solving. */
    max_align_t room[256];
    request self = {.costs = costs,
                    .options = options ? options : &defaults,
                    .arena = {.lent = (char *)room, .lent_size = sizeof room}};
    WF_TRY(check_options(self.options, error));
    WF_TRY(wf_check_objective(costs, self.options->objective, error));
    /* An exact answer takes as long as it takes. */
    wf_options limits = {.iterations = INT64_MAX,
                         .on_progress = self.options->on_progress,
                         .user = self.options->user};
    wf_budget_begin(&self.budget, &limits);
    wf_matching *matching = self.matching =
        wf_matching_create(costs->array.rows, costs->array.columns, self.options->objective);
    wf_status status = matching ? solve(&self, error) : wf_out_of_memory(error);
    wf_arena_free(&self.arena);
    if (status != WF_OK) {
        wf_matching_free(matching);
        return status;
    }
    matching->cost = wf_matching_cost(costs, matching->column_of);
    matching->iterations = self.solution.iterations;
    matching->warm = self.solution.warm;
    matching->seconds = wf_now() - self.budget.began;
    *out = matching;
    return WF_OK;
}
