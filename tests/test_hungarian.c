/* The Hungarian method's count of iterations, and what learned duals do to it. */
#include "assign/hungarian.h"
#include "assign/view.h"
#include "assign_trials.h"
#include "unlimited.h"

enum { MOST = 24 };

/* The paper's algorithm word for word, on a square of whole costs. */
typedef struct {
    const puzzle *problem;
    double row_duals[MOST], column_duals[MOST];
    int32_t row_of[MOST];
    bool row_seen[MOST], column_seen[MOST];
} paper;

static double slack(const paper *self, int32_t row, int32_t column) {
    return *cell(self->problem, row, column) - self->row_duals[row] - self->column_duals[column];
}

static bool find_tight_path(paper *self, int32_t row) {
    self->row_seen[row] = true;
    for (int32_t column = 0; column < self->problem->columns; column++) {
        if (self->column_seen[column] || slack(self, row, column) > 0)
            continue;
        self->column_seen[column] = true;
        if (self->row_of[column] == WF_UNMATCHED || find_tight_path(self, self->row_of[column])) {
            self->row_of[column] = row;
            return true;
        }
    }
    return false;
}

static void forget_seen(paper *self) {
    memset(self->row_seen, 0, sizeof self->row_seen);
    memset(self->column_seen, 0, sizeof self->column_seen);
}

/* Whether the tight pairs match every row. If not, the rows seen violate Hall's condition. */
static bool match_tight_pairs(paper *self) {
    int32_t free_rows[MOST];
    int32_t count = 0;
    memset(self->row_of, WF_UNMATCHED, sizeof self->row_of);
    for (int32_t row = 0; row < self->problem->rows; row++) {
        forget_seen(self);
        if (!find_tight_path(self, row))
            free_rows[count++] = row;
    }
    forget_seen(self);
    for (int32_t i = 0; i < count; i++)
        assert_false(find_tight_path(self, free_rows[i]));
    return count == 0;
}

static int64_t iterations_in_the_paper(const puzzle *problem) {
    paper self = {.problem = problem};
    int32_t size = problem->rows;
    for (int32_t row = 0; row < size; row++) {
        self.row_duals[row] = INFINITY;
        for (int32_t column = 0; column < size; column++)
            self.row_duals[row] = fmin(self.row_duals[row], *cell(problem, row, column));
    }
    int64_t iterations = 0;
    for (; !match_tight_pairs(&self); iterations++) {
        double step = INFINITY;
        for (int32_t i = 0; i < size * size; i++)
            if (self.row_seen[i / size] && !self.column_seen[i % size])
                step = fmin(step, slack(&self, i / size, i % size));
        for (int32_t i = 0; i < size; i++) {
            self.row_duals[i] += step * self.row_seen[i];
            self.column_duals[i] -= step * self.column_seen[i];
        }
    }
    return iterations;
}

static wf_matching *solve(const wf_costs *costs, const wf_duals *duals, wf_repair repair) {
    wf_assign_options options = wf_assign_options_default();
    options.method = WF_ASSIGN_HUNGARIAN;
    options.duals = duals;
    options.repair = repair;
    wf_matching *matching = NULL;
    assert_int_equal(wf_assign(costs, &options, &matching, NULL), WF_OK);
    assert_int_equal(matching->warm, duals != NULL);
    return matching;
}

static int64_t iterations(const puzzle *problem, const wf_duals *duals, wf_repair repair) {
    wf_costs *costs = matrix_of(problem);
    wf_matching *matching = solve(costs, duals, repair);
    int64_t count = matching->iterations;
    wf_matching_free(matching);
    wf_costs_free(costs);
    return count;
}

/* The rows that the free ones reach are the same under every maximum matching, and so is the count.
 * In tenths, rounding splits the ties, which must not add to it. */
static void iterations_are_counted_as_in_the_paper(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 500; seed++) {
        int32_t size = 1 + seed % MOST;
        puzzle problem = plain_puzzle(seed, seed % 5 ? INTEGERS : FEW_VALUES, size, size);
        close_pairs(&problem, unit(&problem) - 0.5, INFINITY, true);
        int64_t expected = iterations_in_the_paper(&problem);
        assert_int_equal(iterations(&problem, NULL, WF_REPAIR_REDUCE), expected);
        for (int32_t i = 0; i < size * size; i++)
            problem.cells[i] *= 0.1;
        assert_int_equal(iterations(&problem, NULL, WF_REPAIR_REDUCE), expected);
        end_puzzle(&problem);
    }
}

static void learn_from(wf_learner *learner, const puzzle *problem) {
    wf_costs *costs = matrix_of(problem);
    wf_matching *matching = solve(costs, NULL, WF_REPAIR_REDUCE);
    assert_int_equal(wf_learner_add(learner, costs, matching, NULL), WF_OK);
    wf_matching_free(matching);
    wf_costs_free(costs);
}

/* Costs in thousandths, each moved by up to `noise` of them. */
static puzzle variant(int32_t seed, int32_t size, int32_t number, int32_t noise) {
    puzzle problem = plain_puzzle(seed, EUCLIDEAN, size, size);
    problem.random = round_random(1000 + number);
    for (int32_t i = 0; i < size * size; i++)
        problem.cells[i] = floor(1000 * problem.cells[i]) + pick(&problem, noise + 1);
    return problem;
}

/* Learns from `count` variants, and solves one more. */
static void assert_gain(int32_t seed, int32_t count, int32_t noise, double share) {
    enum { SIZE = 60 };
    wf_learner *learner = NULL;
    assert_int_equal(wf_learner_create(&learner, NULL), WF_OK);
    for (int32_t number = 0; number < count; number++) {
        puzzle past = variant(seed, SIZE, number, noise);
        learn_from(learner, &past);
        end_puzzle(&past);
    }
    wf_duals *duals = NULL;
    assert_int_equal(wf_learner_duals(learner, &duals, NULL), WF_OK);
    puzzle next = variant(seed, SIZE, count, noise);
    int64_t most = (int64_t)(share * (double)iterations(&next, NULL, WF_REPAIR_REDUCE));
    assert_in_range(iterations(&next, duals, WF_REPAIR_REDUCE), 0, most);
    assert_in_range(iterations(&next, duals, WF_REPAIR_PEEL), 0, most);
    end_puzzle(&next);
    wf_duals_free(duals);
    wf_learner_free(learner);
}

static void perfect_duals_need_no_iteration(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 10; seed++)
        assert_gain(seed, 1, 0, 0);
}

static void learned_duals_halve_the_iterations_on_like_instances(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 5; seed++)
        assert_gain(seed, 7, 5, 0.5);
}

static void a_cancelled_budget_stops_the_method(void **state) {
    (void)state;
    enum { SIZE = 300 };
    puzzle problem = plain_puzzle(0, PRODUCTS, SIZE, SIZE);
    wf_costs *costs = matrix_of(&problem);
    means with;
    begin_means(&with);
    wf_view view;
    assert_true(wf_view_costs(costs, problem.objective, 1, &with.arena, &view));
    wf_solution solution = {.column_of = (int32_t[SIZE]){0},
                            .row_of = (int32_t[SIZE]){0},
                            .row_duals = (double[SIZE]){0},
                            .column_duals = (double[SIZE]){0}};
    wf_budget_stop(&with.budget, WF_STOP_CANCELLED);
    assert_int_equal(wf_hungarian(&view.table, &with.budget, &with.arena, &solution), WF_STOPPED);
    assert_in_range(solution.iterations, 0, SIZE / 2);
    wf_arena_free(&with.arena);
    wf_costs_free(costs);
    end_puzzle(&problem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(iterations_are_counted_as_in_the_paper),
        cmocka_unit_test(perfect_duals_need_no_iteration),
        cmocka_unit_test(learned_duals_halve_the_iterations_on_like_instances),
        cmocka_unit_test(a_cancelled_budget_stops_the_method),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
