/* Predicted duals: aligning them, learning them and repairing them. */
#include "assign/repair.h"
#include "assign/view.h"
#include "assign_oracles.h"
#include "model/duals.h"

static const double ZEROS[MOST_LETTERS * MOST_LETTERS];

/* Each character of a side is a label, unless the side begins with '.'. */
static wf_costs *costs_with(const char *rows, const char *columns) {
    wf_costs *costs = NULL;
    assert_int_equal(
        wf_costs_from_matrix(ZEROS, (int32_t)strlen(rows), (int32_t)strlen(columns), &costs, NULL),
        WF_OK);
    if (*rows != '.')
        set_letters(costs, WF_ROWS, rows);
    if (*columns != '.')
        set_letters(costs, WF_COLUMNS, columns);
    return costs;
}

typedef struct {
    const char *rows, *columns;
    double row_duals[5], column_duals[5];
    bool maximize, optional;
} solved;

static wf_matching matching_of(solved *past) {
    return (wf_matching){.rows = (int32_t)strlen(past->rows),
                         .columns = (int32_t)strlen(past->columns),
                         .row_duals = past->row_duals,
                         .column_duals = past->column_duals,
                         .objective = {past->maximize, past->optional ? 100 : NAN}};
}

static wf_duals *duals_of(solved past) {
    wf_costs *costs = costs_with(past.rows, past.columns);
    wf_matching matching = matching_of(&past);
    wf_duals *duals = NULL;
    assert_int_equal(wf_duals_from_matching(costs, &matching, &duals, NULL), WF_OK);
    wf_costs_free(costs);
    return duals;
}

static void assert_predicts(const wf_duals *duals, wf_side side, const char *letters,
                            const double *expected) {
    wf_costs *costs = side == WF_ROWS ? costs_with(letters, ".") : costs_with(".", letters);
    double found[MOST_LETTERS];
    assert_true(wf_duals_align(duals, costs, side, found));
    for (int32_t i = 0; letters[i]; i++)
        if (!isnan(found[i]) || !isnan(expected[i]))
            assert_near(found[i], expected[i], 0);
    wf_costs_free(costs);
}

static void duals_follow_their_labels(void **state) {
    (void)state;
    wf_duals *duals = duals_of((solved){"abc", "ab", {1, 2, 3}, {4, 5}, .maximize = true});
    assert_true(duals->maximize);
    assert_predicts(duals, WF_ROWS, "abc", (double[]){1, 2, 3});
    assert_predicts(duals, WF_ROWS, "cab", (double[]){3, 1, 2});
    assert_predicts(duals, WF_ROWS, "xcya", (double[]){NAN, 3, NAN, 1});
    assert_predicts(duals, WF_COLUMNS, "cb", (double[]){NAN, 5});
    wf_duals_free(duals);
}

static void without_labels_on_both_they_go_by_position(void **state) {
    (void)state;
    wf_duals *duals = duals_of((solved){"cab", "..", {1, 2, 3}, {4, 5}, .maximize = false});
    assert_predicts(duals, WF_ROWS, "..", (double[]){1, 2});
    assert_predicts(duals, WF_COLUMNS, "zyx", (double[]){4, 5, NAN});
    wf_duals_free(duals);
    assert_int_equal(wf_duals_from_values(NULL, 2, (double[]){NAN, 7}, 2, false, &duals, NULL),
                     WF_OK);
    assert_predicts(duals, WF_ROWS, "..", (double[]){NAN, NAN});
    assert_predicts(duals, WF_COLUMNS, "...", (double[]){NAN, 7, NAN});
    wf_duals_free(duals);
}

static void duals_need_a_matching_that_has_them_and_fits(void **state) {
    (void)state;
    solved past = {.rows = "..", .columns = ".."};
    wf_matching matching = matching_of(&past);
    wf_costs *costs = costs_with("..", "...");
    wf_duals *duals = NULL;
    wf_error error;
    assert_int_equal(wf_duals_from_matching(costs, &matching, &duals, &error), WF_ERR_INPUT);
    assert_says(&error, "the matching is 2 by 2, but the costs are 2 by 3");
    matching = (wf_matching){.rows = 2, .columns = 3};
    assert_int_equal(wf_duals_from_matching(costs, &matching, &duals, &error), WF_ERR_INPUT);
    assert_says(&error, "has no duals");
    assert_int_equal(wf_duals_from_values(ZEROS, -1, ZEROS, 1, false, &duals, &error),
                     WF_ERR_INPUT);
    assert_null(duals);
    wf_costs_free(costs);
}

/* NULL where the learner refuses. */
static wf_duals *learn(solved *past, int32_t count, wf_error *error) {
    wf_learner *learner = NULL;
    wf_status status = wf_learner_create(&learner, error);
    for (int32_t i = 0; i < count && status == WF_OK; i++) {
        wf_costs *costs = costs_with(past[i].rows, past[i].columns);
        wf_matching matching = matching_of(&past[i]);
        status = wf_learner_add(learner, costs, &matching, error);
        wf_costs_free(costs);
    }
    wf_duals *duals = NULL;
    if (status == WF_OK)
        status = wf_learner_duals(learner, &duals, error);
    assert_int_equal(status, duals ? WF_OK : WF_ERR_INPUT);
    wf_learner_free(learner);
    return duals;
}

static double l1_loss(const solved *past, int32_t count, int32_t column, double prediction) {
    double loss = 0;
    for (int32_t i = 0; i < count; i++)
        loss += fabs(past[i].column_duals[column] - prediction);
    return loss;
}

/* With a threshold nothing shifts, and whole duals have a whole best prediction to compare with. */
static void the_prediction_is_whole_and_has_the_least_l1_loss(void **state) {
    (void)state;
    enum { MOST = 8, RANGE = 30 };
    for (int32_t seed = 0; seed < 200; seed++) {
        wf_random random = round_random(seed);
        int32_t count = 1 + seed % MOST;
        solved past[MOST];
        for (int32_t i = 0; i < count; i++) {
            past[i] = (solved){.rows = "...", .columns = "...", .optional = true};
            for (int32_t column = 0; column < 3; column++)
                past[i].column_duals[column] = -wf_random_below(&random, RANGE);
        }
        wf_duals *duals = learn(past, count, NULL);
        assert_int_equal(duals->instances, count);
        for (int32_t column = 0; column < 3; column++) {
            double found = duals->sides[WF_COLUMNS].values[column];
            assert_true(found == floor(found));
            for (int32_t other = -RANGE; other <= 0; other++)
                assert_true(l1_loss(past, count, column, found) <=
                            l1_loss(past, count, column, other));
        }
        wf_duals_free(duals);
    }
}

/* The instances are one but for their shifts, and for a wild dual in each. */
static void shifts_and_outliers_do_not_blur_the_prediction(void **state) {
    (void)state;
    solved past[] = {{"...", "...", {1, 2, 3}, {10, 20, -900}, .maximize = false},
                     {"...", "...", {101, 102, 103}, {-90, 500, -70}, .maximize = false},
                     {"...", "...", {700, -48, -47}, {60, 70, 80}, .maximize = false}};
    wf_duals *duals = learn(past, COUNT(past), NULL);
    assert_predicts(duals, WF_ROWS, "...", (double[]){1, 2, 3});
    assert_predicts(duals, WF_COLUMNS, "...", (double[]){10, 20, 30});
    wf_duals_free(duals);
}

/* Centring each instance would tear these apart, as their labels slide along a slope. */
static void shared_labels_fix_the_shift(void **state) {
    (void)state;
    solved past[] = {{"abc", "xyz", {1, 2, 3}, {10, 20, 30}, .maximize = false},
                     {"dc", "wz", {104, 103}, {-60, -70}, .maximize = false},
                     {"edf", "vwu", {-2, -3, -1}, {57, 47, 67}, .maximize = false}};
    wf_duals *duals = learn(past, COUNT(past), NULL);
    assert_predicts(duals, WF_ROWS, "abcdefg", (double[]){1, 2, 3, 4, 5, 6, NAN});
    assert_predicts(duals, WF_COLUMNS, "xyzwvu", (double[]){10, 20, 30, 40, 50, 60});
    wf_duals_free(duals);
}

static void square_instances_shift_to_a_rectangular_one(void **state) {
    (void)state;
    solved past[] = {{"ab", "xy", {51, 52}, {-53, -54}, .maximize = false},
                     {"ba", "xy", {12, 11}, {-13, -14}, .maximize = false},
                     {"ab", "xyz", {1, 2}, {-3, -4, 0}, .maximize = false}};
    wf_duals *duals = learn(past, COUNT(past), NULL);
    assert_predicts(duals, WF_ROWS, "ab", (double[]){1, 2});
    assert_predicts(duals, WF_COLUMNS, "xyz", (double[]){-3, -4, 0});
    wf_duals_free(duals);
}

static void duals_that_are_not_finite_teach_nothing(void **state) {
    (void)state;
    solved past[] = {{"..", "..", {NAN, -INFINITY}, {3, 4}, .maximize = true},
                     {"..", "..", {INFINITY, 2}, {3, NAN}, .maximize = true}};
    wf_duals *duals = learn(past, COUNT(past), NULL);
    assert_true(duals->maximize);
    assert_predicts(duals, WF_ROWS, "..", (double[]){NAN, 2});
    assert_predicts(duals, WF_COLUMNS, "..", (double[]){3, 4});
    wf_duals_free(duals);
}

static void the_learner_refuses_instances_that_do_not_belong_together(void **state) {
    (void)state;
    static const struct {
        solved second;
        const char *words;
    } CASES[] = {
        {{"ab", "..", .maximize = true}, "was maximised, but the earlier ones were minimised"},
        {{"ab", "...", .maximize = false}, "has 3 columns, but the earlier ones have 2"},
        {{"..", "..", .maximize = false}, "has no row labels, but the earlier ones have them"},
        {{"ab", "xy", .maximize = false}, "has column labels, but the earlier ones have none"},
    };
    wf_error error;
    for (int32_t i = 0; i < COUNT(CASES); i++) {
        assert_null(learn((solved[]){{.rows = "ab", .columns = ".."}, CASES[i].second}, 2, &error));
        assert_says(&error, CASES[i].words);
    }
    assert_null(learn(NULL, 0, &error));
    assert_says(&error, "nothing to learn from");
}

/* Repairs the duals, checks that they only fell and are feasible, and gives their total fall. */
static double repair(puzzle *problem, bool sparse, double duals[2][TINY]) {
    wf_costs *costs = sparse ? pairs_of(problem) : matrix_of(problem);
    wf_arena arena = {0};
    wf_view view;
    assert_true(wf_view_costs(costs, problem->objective, 1, &arena, &view));
    double after[2][TINY];
    memcpy(after, duals, sizeof after);
    assert_true(wf_peel_duals(&view.table, &arena, after[WF_ROWS], after[WF_COLUMNS]));
    wf_arena_free(&arena);
    wf_costs_free(costs);
    double fall = 0;
    for (int32_t i = 0; i < 2 * TINY; i++) {
        assert_true(after[i / TINY][i % TINY] <= duals[i / TINY][i % TINY]);
        fall += duals[i / TINY][i % TINY] - after[i / TINY][i % TINY];
    }
    for (int32_t row = 0; row < problem->rows; row++)
        for (int32_t column = 0; column < problem->columns; column++)
            assert_true(after[WF_ROWS][row] + after[WF_COLUMNS][column] <=
                        *cell(problem, row, column));
    return fall;
}

/* By duality, the least repair is the heaviest matching of the violations. */
static double least_repair(const puzzle *problem, double duals[2][TINY]) {
    double cells[TINY * TINY] = {0};
    puzzle violations = *problem;
    violations.cells = cells;
    violations.objective = (wf_objective){.maximize = true, .threshold = 0};
    for (int32_t row = 0; row < problem->rows; row++)
        for (int32_t column = 0; column < problem->columns; column++)
            *cell(&violations, row, column) = fmax(
                0, duals[WF_ROWS][row] + duals[WF_COLUMNS][column] - *cell(problem, row, column));
    int32_t column_of[TINY] = {0};
    assert_true(brute_force(&violations, column_of));
    double total = 0;
    for (int32_t row = 0; row < problem->rows; row++)
        total -= (double)loss_of(&violations, row, column_of[row]);
    return total;
}

static void repair_costs_at_most_twice_the_least(void **state) {
    (void)state;
    int32_t above_least = 0;
    for (int32_t seed = 0; seed < 3000; seed++) {
        int32_t rows = 1 + seed % 5;
        puzzle problem = plain_puzzle(seed, INTEGERS, rows, rows + seed / 5 % 2);
        close_pairs(&problem, unit(&problem) - 0.3, INFINITY, false);
        double duals[2][TINY];
        int32_t range = 1 + pick(&problem, 150);
        for (int32_t i = 0; i < 2 * TINY; i++)
            duals[i / TINY][i % TINY] = pick(&problem, range) - 10;
        double least = least_repair(&problem, duals);
        double fall = repair(&problem, false, duals);
        assert_true(fall <= 2 * least);
        assert_near(repair(&problem, true, duals), fall, 0);
        above_least += fall > least;
        end_puzzle(&problem);
    }
    assert_true(above_least > 0);
}

/* Lowering only the rows would pay for the bad column once in each of them. */
static void one_bad_column_is_paid_for_at_most_twice(void **state) {
    (void)state;
    puzzle problem = {.rows = TINY,
                      .columns = TINY,
                      .cells = (double[TINY * TINY]){0},
                      .objective = {.threshold = NAN}};
    assert_near(repair(&problem, false, (double[2][TINY]){{0}, {0, 0, 9}}), 18, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(duals_follow_their_labels),
        cmocka_unit_test(without_labels_on_both_they_go_by_position),
        cmocka_unit_test(duals_need_a_matching_that_has_them_and_fits),
        cmocka_unit_test(the_prediction_is_whole_and_has_the_least_l1_loss),
        cmocka_unit_test(shifts_and_outliers_do_not_blur_the_prediction),
        cmocka_unit_test(shared_labels_fix_the_shift),
        cmocka_unit_test(square_instances_shift_to_a_rectangular_one),
        cmocka_unit_test(duals_that_are_not_finite_teach_nothing),
        cmocka_unit_test(the_learner_refuses_instances_that_do_not_belong_together),
        cmocka_unit_test(repair_costs_at_most_twice_the_least),
        cmocka_unit_test(one_bad_column_is_paid_for_at_most_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
