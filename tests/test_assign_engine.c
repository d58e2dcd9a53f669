/* The fast solver's own ways: each instruction set, sizes beyond the oracles, and its judgement of
 * predictions. Duals that the independent checker accepts prove a matching optimal. */
#include "assign/engine.h"
#include "assign/view.h"
#include "assign_trials.h"

static wf_outcome match_with(const wf_costs *costs, wf_objective objective,
                             const wf_kernels *kernels, wf_arena *arena, wf_solution *solution) {
    wf_options options = wf_options_default();
    wf_budget budget;
    wf_budget_begin(&budget, &options);
    wf_view view;
    assert_true(wf_view_costs(costs, objective, 1, arena, &view));
    assert_true(wf_solution_create(&view.table, arena, solution));
    return wf_match_table(&view.table, (wf_assign_hints){.kernels = kernels}, &budget, arena,
                          solution);
}

/* Ties are broken alike, so an answer does not depend on the processor. */
static void every_instruction_set_gives_the_same_answer(void **state) {
    (void)state;
    const wf_kernels *usable[3];
    int32_t count = wf_usable_kernels(usable);
    for (int32_t seed = 0; seed < 12 * PATTERNS; seed++) {
        puzzle problem = seed % 4 ? any_puzzle(seed, 1, 70) : any_puzzle(seed, 170, 300);
        wf_costs *costs = seed % 3 ? matrix_of(&problem) : pairs_of(&problem);
        wf_arena arena = {0};
        wf_solution plain;
        wf_outcome outcome =
            match_with(costs, problem.objective, &wf_baseline_kernels, &arena, &plain);
        size_t rows = (size_t)WF_MIN(problem.rows, problem.columns);
        for (int32_t i = 0; i < count; i++) {
            wf_solution wide;
            assert_int_equal(match_with(costs, problem.objective, usable[i], &arena, &wide),
                             outcome);
            if (outcome != WF_SOLVED)
                continue;
            assert_memory_equal(wide.column_of, plain.column_of, rows * sizeof(int32_t));
            for (size_t row = 0; row < rows; row++)
                assert_true(wide.row_duals[row] == plain.row_duals[row]);
        }
        wf_arena_free(&arena);
        wf_costs_free(costs);
        end_puzzle(&problem);
    }
}

static wf_matching *certified(const wf_costs *costs, const wf_duals *duals) {
    wf_assign_options options = wf_assign_options_default();
    options.duals = duals;
    wf_matching *found = NULL;
    assert_int_equal(wf_assign(costs, &options, &found, NULL), WF_OK);
    wf_verdict verdict;
    assert_int_equal(wf_check_matching(costs, found, &verdict, NULL), WF_OK);
    assert_true(verdict.optimal);
    return found;
}

/* These reach the coarse problem that is not copied, and the buffers of a tall matrix. */
static void large_matrices_are_certified(void **state) {
    (void)state;
    static const int32_t SIZES[][2] = {{1100, 1100}, {900, 400}, {640, 610}, {500, 700}};
    static const pattern KINDS[] = {PRODUCTS, COLLINEAR, EUCLIDEAN};
    for (int32_t seed = 0; seed < COUNT(SIZES) * COUNT(KINDS); seed++) {
        const int32_t *size = SIZES[seed % COUNT(SIZES)];
        puzzle problem = plain_puzzle(seed, KINDS[seed % COUNT(KINDS)], size[0], size[1]);
        wf_costs *costs = matrix_of(&problem);
        wf_matching_free(certified(costs, NULL));
        wf_costs_free(costs);
        end_puzzle(&problem);
    }
}

/* All of a row's best columns fall into one class, so the classes give no limit for its list. */
static void periodic_costs_are_certified(void **state) {
    (void)state;
    puzzle problem = plain_puzzle(1, FRACTIONS, 400, 400);
    for (int32_t row = 0; row < problem.rows; row++)
        for (int32_t column = 0; column < problem.columns; column++)
            *cell(&problem, row, column) += (row + column) % WF_CLASSES;
    wf_costs *costs = matrix_of(&problem);
    wf_matching_free(certified(costs, NULL));
    wf_costs_free(costs);
    end_puzzle(&problem);
}

static double total_of(const puzzle *problem, const wf_matching *found, double offset) {
    double total = 0;
    for (int32_t row = 0; row < problem->rows; row++)
        if (found->column_of[row] != WF_UNMATCHED)
            total += *cell(problem, row, found->column_of[row]) - offset;
    return total;
}

/* Adding one number to every cost changes no choice, though it leaves no digit for a sum. */
static void whole_costs_stay_exact_up_to_the_last_digit(void **state) {
    (void)state;
    static const int32_t SIZES[][2] = {{9, 9}, {20, 25}, {90, 70}, {200, 200}, {190, 194}};
    static const double OFFSETS[] = {0x1p52, 0x1p53 - 0x1p16, -0x1p53};
    for (int32_t seed = 0; seed < 2 * COUNT(SIZES) * COUNT(OFFSETS); seed++) {
        const int32_t *size = SIZES[seed % COUNT(SIZES)];
        puzzle problem = plain_puzzle(seed, seed % 4 ? EUCLIDEAN : COLLINEAR, size[0], size[1]);
        double totals[2];
        for (int32_t pass = 0; pass < 2; pass++) {
            double offset = pass * OFFSETS[seed % COUNT(OFFSETS)];
            for (int32_t i = 0; i < problem.rows * problem.columns; i++)
                problem.cells[i] = pass ? problem.cells[i] + offset : round(999 * problem.cells[i]);
            wf_costs *costs = seed % 2 ? matrix_of(&problem) : pairs_of(&problem);
            wf_matching *found = certified(costs, NULL);
            totals[pass] = total_of(&problem, found, offset);
            wf_matching_free(found);
            wf_costs_free(costs);
        }
        assert_near(totals[1], totals[0], 0);
        end_puzzle(&problem);
    }
}

/* Most cells of a gated matrix are at its ceiling, and some rows must take one. */
static void gated_costs_are_certified(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 6; seed++) {
        puzzle problem = plain_puzzle(seed, EUCLIDEAN, 300, 300 + seed % 2 * 30);
        for (int32_t i = 0; i < problem.rows * problem.columns; i++)
            problem.cells[i] = problem.cells[i] < 0.02 * (1 + seed) ? problem.cells[i] : 1e5;
        wf_costs *costs = matrix_of(&problem);
        wf_matching_free(certified(costs, NULL));
        wf_costs_free(costs);
        end_puzzle(&problem);
    }
}

static bool starts_warm(const wf_costs *costs, const wf_matching *from) {
    wf_duals *duals = NULL;
    assert_int_equal(wf_duals_from_matching(costs, from, &duals, NULL), WF_OK);
    wf_matching *found = certified(costs, duals);
    bool warm = found->warm;
    wf_matching_free(found);
    wf_duals_free(duals);
    return warm;
}

/* The judgement goes by a sample of rows, so it may err now and then. */
static void true_duals_are_used_and_noise_is_not(void **state) {
    (void)state;
    int32_t used = 0;
    int32_t fooled = 0;
    for (int32_t seed = 0; seed < 12; seed++) {
        puzzle problem = plain_puzzle(seed, EUCLIDEAN, 250, 250);
        wf_costs *costs = matrix_of(&problem);
        wf_matching *truth = certified(costs, NULL);
        used += starts_warm(costs, truth);
        for (int32_t column = 0; column < problem.columns; column++)
            truth->column_duals[column] = (seed % 2 ? 1e6 : 1e-9) * unit(&problem);
        fooled += starts_warm(costs, truth);
        wf_matching_free(truth);
        wf_costs_free(costs);
        end_puzzle(&problem);
    }
    assert_in_range(used, 10, 12);
    assert_in_range(fooled, 0, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_set_gives_the_same_answer),
        cmocka_unit_test(large_matrices_are_certified),
        cmocka_unit_test(periodic_costs_are_certified),
        cmocka_unit_test(whole_costs_stay_exact_up_to_the_last_digit),
        cmocka_unit_test(gated_costs_are_certified),
        cmocka_unit_test(true_duals_are_used_and_noise_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
