/* Assignment costs, and the checker of matchings. */
#include "reading.h"

#include "base/random.h"

#include <float.h>

static const wf_objective CHEAPEST = {false, NAN};

static wf_costs *matrix(const double *values, int32_t rows, int32_t columns) {
    wf_costs *costs = NULL;
    assert_int_equal(wf_costs_from_matrix(values, rows, columns, &costs, NULL), WF_OK);
    return costs;
}

static void arrays_of_any_layout_give_the_same_cells(void **state) {
    (void)state;
    const float by_column[] = {1, 4, 2, 5, 3, 6};
    const int64_t backward[] = {6, 5, 4, 3, 2, 1};
    const int32_t spaced[] = {1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6};
    const wf_array arrays[] = {{by_column, WF_FLOAT32, 2, 3, 1, 2},
                               {backward + 5, WF_INT64, 2, 3, -3, -1},
                               {spaced, WF_INT32, 2, 3, 6, 2}};
    for (int32_t i = 0; i < COUNT(arrays); i++) {
        wf_costs *costs = NULL;
        assert_int_equal(wf_costs_from_array(&arrays[i], &costs, NULL), WF_OK);
        for (int32_t cell = 0; cell < 6; cell++)
            assert_near(wf_costs_at(costs, cell / 3, cell % 3), cell + 1, 0);
        assert_true(isnan(wf_costs_at(costs, 2, 0)));
        wf_matching matching = {2,
                                3,
                                (int32_t[]){0, 1},
                                .row_duals = (double[]){2, 5},
                                .column_duals = (double[]){-1, 0, 0},
                                .objective = CHEAPEST};
        wf_verdict verdict;
        assert_int_equal(wf_check_matching(costs, &matching, &verdict, NULL), WF_OK);
        assert_near(verdict.cost, 6, 0);
        wf_costs_free(costs);
    }
}

/* Short and long rows are sorted in different ways, and the last columns test the keys' range. */
static void pairs_in_any_order_are_found_again(void **state) {
    (void)state;
    enum { ROWS = 100, PAIRS = ROWS * (ROWS - 1) / 2, STEP = WF_MAX_SIDE / (ROWS - 1) };
    static wf_pair pairs[PAIRS];
    static int32_t order[PAIRS];
    wf_random random = wf_random_seeded(1);
    wf_random_permutation(&random, order, PAIRS);
    for (int32_t row = 0, at = 0; row < ROWS; row++)
        for (int32_t i = 0; i < row; i++, at++)
            pairs[order[at]] = (wf_pair){row, i % 2 ? i * STEP : WF_MAX_SIDE - 1 - i,
                                         at % 7 ? (double)at : INFINITY};
    wf_costs *costs = NULL;
    assert_int_equal(wf_costs_from_pairs(pairs, PAIRS, ROWS, WF_MAX_SIDE, &costs, NULL), WF_OK);
    for (int32_t i = 0; i < PAIRS; i++)
        assert_near(wf_costs_at(costs, pairs[i].row, pairs[i].column), pairs[i].cost, 0);
    assert_near(wf_costs_at(costs, 50, 1), INFINITY, 0);
    wf_costs_free(costs);
}

static void bad_pairs_are_refused_by_place(void **state) {
    (void)state;
    const struct {
        wf_pair last;
        const char *words;
    } cases[] = {{{2, 0, 1}, "index 3 is (2, 0), outside"},
                 {{0, -1, 1}, "index 3 is (0, -1), outside"},
                 {{1, 1, NAN}, "(1, 1), costs NaN"},
                 {{0, 1, INFINITY}, "(0, 1) is listed twice, at indices 0 and 3"}};
    for (int32_t i = 0; i < COUNT(cases); i++) {
        wf_pair pairs[] = {{0, 1, 5}, {1, 0, 5}, {0, 0, 5}, cases[i].last};
        wf_costs *costs = NULL;
        wf_error error;
        assert_int_equal(wf_costs_from_pairs(pairs, 4, 2, 2, &costs, &error), WF_ERR_INPUT);
        assert_null(costs);
        assert_says(&error, cases[i].words);
    }
}

static void minus_infinity_forbids_a_pair_only_when_maximising(void **state) {
    (void)state;
    const wf_pair pairs[] = {{0, 0, 3}, {0, 1, -INFINITY}};
    wf_costs *forms[2] = {matrix((double[]){3, -INFINITY}, 1, 2)};
    assert_int_equal(wf_costs_from_pairs(pairs, 2, 1, 2, &forms[1], NULL), WF_OK);
    for (int32_t i = 0; i < 2; i++) {
        wf_error error;
        wf_matching matching = {1,
                                2,
                                (int32_t[]){0},
                                .row_duals = (double[]){3},
                                .column_duals = (double[]){0, 0},
                                .objective = {true, NAN}};
        assert_int_equal(wf_check_matching(forms[i], &matching, NULL, NULL), WF_OK);
        matching.objective.maximize = false;
        assert_int_equal(wf_check_matching(forms[i], &matching, NULL, &error), WF_ERR_INPUT);
        assert_says(&error, "row 1 and column 2 is -inf");
        wf_costs_free(forms[i]);
    }
}

static void labels_must_differ(void **state) {
    (void)state;
    wf_costs *costs = matrix((double[]){1, 2, 3}, 1, 3);
    wf_id_buffer buffer;
    wf_error error;
    const char *labels[] = {"a", "b", "c"};
    assert_int_equal(wf_costs_set_labels(costs, WF_COLUMNS, labels, NULL), WF_OK);
    labels[2] = "a";
    assert_int_equal(wf_costs_set_labels(costs, WF_COLUMNS, labels, &error), WF_ERR_INPUT);
    assert_says(&error, "indices 0 and 2 are both labelled 'a'");
    assert_string_equal(wf_costs_id(costs, WF_COLUMNS, 2, &buffer), "c");
    assert_int_equal(wf_costs_set_labels(costs, WF_COLUMNS, NULL, NULL), WF_OK);
    assert_string_equal(wf_costs_id(costs, WF_COLUMNS, 2, &buffer), "3");
    wf_costs_free(costs);
}

typedef struct {
    int32_t rows, columns;
    double values[9];
    int32_t column_of[3];
    double row_duals[3], column_duals[3];
    double threshold;
    double cost;
    const char *words; /* of the refusal; NULL where the duals are a proof */
} claim;

/* Negating every number turns a claim about the cheapest matching into one about the dearest. */
static void assert_judged(claim made, double sign) {
    for (int32_t i = 0; i < 9; i++)
        made.values[i] *= isinf(made.values[i]) ? 1 : sign;
    for (int32_t i = 0; i < 3; i++) {
        made.row_duals[i] *= sign;
        made.column_duals[i] *= sign;
    }
    wf_costs *costs = matrix(made.values, made.rows, made.columns);
    wf_matching matching = {made.rows,
                            made.columns,
                            made.column_of,
                            .row_duals = made.row_duals,
                            .column_duals = made.column_duals,
                            .objective = {sign < 0, sign * made.threshold}};
    wf_verdict verdict;
    wf_error error = {"accepted"};
    wf_status status = wf_check_matching(costs, &matching, &verdict, &error);
    wf_costs_free(costs);
    if (status != WF_OK || made.words)
        assert_says(&error, made.words ? made.words : "accepted");
    assert_int_equal(status, made.words ? WF_ERR_INFEASIBLE : WF_OK);
    assert_int_equal(verdict.optimal, !made.words);
    if (!made.words)
        assert_near(verdict.cost, sign * made.cost, 0);
}

static void assert_all_judged(const claim *claims, int32_t count) {
    for (int32_t i = 0; i < 2 * count; i++)
        assert_judged(claims[i / 2], i % 2 ? -1 : 1);
}

static void broken_rules_are_named(void **state) {
    (void)state;
    const claim claims[] = {
        {2, 2, {1, 2, 3, 4}, {1, 1}, {0}, {0}, NAN, 0, "column 2 is matched twice"},
        {2, 2, {1, 2, 3, 4}, {0, 2}, {0}, {0}, NAN, 0, "columns run from 0 to 1"},
        {2, 2, {1, 2, 3, 4}, {0, -1}, {0}, {0}, NAN, 0, "row 2 is unmatched"},
        {2, 1, {1, 2}, {-1, -1}, {0}, {0}, NAN, 0, "column 1 is unmatched"},
        {1, 2, {1, INFINITY}, {1}, {0}, {0}, NAN, 0, "forbidden pair of row 1 and column 2"}};
    assert_all_judged(claims, COUNT(claims));
}

static void each_condition_on_the_duals_is_needed(void **state) {
    (void)state;
    const claim claims[] = {
        {0, 3, {0}, {0}, {0}, {0}, NAN, 0, NULL},
        {2, 2, {1, 5, 5, 2}, {0, 1}, {-6, -5}, {7, 7}, NAN, 3, NULL},
        {2, 2, {1, 5, 5, 2}, {1, 0}, {5, 5}, {0, 0}, NAN, 0, "row 1 and column 1"},
        {2, 2, {1, 5, 5, 2}, {1, 0}, {1, 2}, {0, 0}, NAN, 0, "though they are matched"},
        {2, 2, {1, 5, 5, 2}, {0, 1}, {1, NAN}, {0, 0}, NAN, 0, "row 2 is not finite"},
        {1, 2, {1, 5}, {1}, {1}, {0, 4}, NAN, 0, "that of column 2"},
        {1, 2, {1, 5}, {1}, {5}, {-4, 0}, NAN, 0, "the unmatched column 1"},
        {2, 1, {1, 5}, {0, -1}, {0, 0}, {1}, NAN, 1, NULL},
        {2, 1, {1, 5}, {-1, 0}, {-4, 0}, {5}, NAN, 0, "the unmatched row 1"},
        {2, 2, {1, 9, 9, 5}, {0, -1}, {1, 3}, {0, 0}, 3, 1, NULL},
        {2, 2, {1, 9, 9, 5}, {0, 1}, {1, 5}, {0, 0}, 3, 0, "that of row 2"},
        {2, 2, {1, 9, 9, 5}, {0, 1}, {1, 3}, {0, 2}, 3, 0, "that of column 2"},
        {2, 2, {1, 9, 9, 2}, {0, -1}, {1, 2}, {0, 0}, 3, 0, "the unmatched row 2"},
        {1, 1, {1}, {0}, {1 + 9e-10}, {0}, NAN, 1, NULL},
        {1, 1, {1}, {0}, {1 + 2e-9}, {0}, NAN, 0, "do not prove"}};
    assert_all_judged(claims, COUNT(claims));
}

/* Near 1e15, doubles lie 0.125 apart, so cost - u - v would round each slack here to 0. */
static void huge_numbers_neither_fool_nor_overflow(void **state) {
    (void)state;
    const double most = DBL_MAX;
    const claim claims[] = {
        {2, 2, {1.01, 1, 1, 1.01}, {0, 1}, {1e15, 1e15}, {1 - 1e15, 1 - 1e15}, NAN, 0, "matched"},
        {2, 3, {1.01, 1, 1e15, 1, 1.01, 1e15}, {0, 1}, {1, 1}, {0}, NAN, 0, "matched"},
        {2, 2, {0.1, -1e15, INFINITY, 0.1}, {0, 1}, {-1e15, 0.1}, {1e15, 0}, NAN, 0.2, NULL},
        {3,
         3,
         {most, most, most, most, most, most, -most, -most, -most},
         {0, 1, 2},
         {most, most, -most},
         {0},
         NAN,
         most,
         NULL},
        {2, 2, {0, most, most, 0}, {0, 1}, {most, -most}, {-most, most}, NAN, 0, "do not prove"}};
    assert_all_judged(claims, COUNT(claims));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_of_any_layout_give_the_same_cells),
        cmocka_unit_test(pairs_in_any_order_are_found_again),
        cmocka_unit_test(bad_pairs_are_refused_by_place),
        cmocka_unit_test(minus_infinity_forbids_a_pair_only_when_maximising),
        cmocka_unit_test(labels_must_differ),
        cmocka_unit_test(broken_rules_are_named),
        cmocka_unit_test(each_condition_on_the_duals_is_needed),
        cmocka_unit_test(huge_numbers_neither_fool_nor_overflow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
