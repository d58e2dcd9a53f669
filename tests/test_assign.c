/* wf_assign against oracles: whatever the problem, its form, the method and the prediction, the
 * answer is optimal and its duals prove it. */
#include "assign_oracles.h"

#include <stdio.h>

/* A puzzle as the library gets it, with the oracle's answer. */
typedef struct {
    puzzle problem;
    void *storage;
    wf_costs *costs;
    const char *form;
    bool feasible;
    int32_t *best;
} exam;

static bool can_hold(const puzzle *problem, wf_number_type type) {
    static const double LIMITS[] = {
        [WF_FLOAT64] = DBL_MAX, [WF_FLOAT32] = FLT_MAX, [WF_INT64] = 1e18, [WF_INT32] = INT32_MAX};
    bool whole = type == WF_INT64 || type == WF_INT32;
    for (int32_t i = 0; i < problem->rows * problem->columns; i++) {
        double cost = problem->cells[i];
        if (isinf(cost) ? whole : fabs(cost) > LIMITS[type] || (whole && cost != floor(cost)))
            return false;
    }
    return true;
}

/* Stores a cost, and gives back what the type has kept of it. */
static double store(void *data, wf_number_type type, ptrdiff_t at, double cost) {
    switch (type) {
    case WF_FLOAT32:
        return ((float *)data)[at] = (float)cost;
    case WF_INT64:
        return (double)(((int64_t *)data)[at] = (int64_t)cost);
    case WF_INT32:
        return ((int32_t *)data)[at] = (int32_t)cost;
    default:
        return ((double *)data)[at] = cost;
    }
}

/* By rows or by columns, and with either of them spread out or reversed. */
static void hold_as_array(exam *self, wf_number_type type, bool plain) {
    static const char *const NAMES[] = {"float64", "float32", "int64", "int32"};
    static const ptrdiff_t STEPS[] = {1, 1, 1, 2, -1};
    puzzle *problem = &self->problem;
    bool by_rows = plain || pick(problem, 2);
    ptrdiff_t inner = plain ? 1 : STEPS[pick(problem, COUNT(STEPS))];
    ptrdiff_t outer = (plain ? 1 : STEPS[pick(problem, COUNT(STEPS))]) * labs(inner) *
                      (by_rows ? problem->columns : problem->rows);
    wf_array array = {NULL,
                      type,
                      problem->rows,
                      problem->columns,
                      by_rows ? outer : inner,
                      by_rows ? inner : outer};
    ptrdiff_t down = (problem->rows - 1) * array.row_stride;
    ptrdiff_t across = (problem->columns - 1) * array.column_stride;
    size_t size = type == WF_FLOAT32 || type == WF_INT32 ? 4 : 8;
    self->storage = calloc((size_t)(labs(down) + labs(across) + 1), size);
    char *data = (char *)self->storage - (WF_MIN(down, 0) + WF_MIN(across, 0)) * (ptrdiff_t)size;
    double forbidden = problem->objective.maximize && pick(problem, 2) ? -INFINITY : INFINITY;
    for (int32_t row = 0; row < problem->rows; row++)
        for (int32_t column = 0; column < problem->columns; column++) {
            double *cost = cell(problem, row, column);
            double kept = store(data, type, row * array.row_stride + column * array.column_stride,
                                isinf(*cost) ? forbidden : *cost);
            *cost = isinf(kept) ? INFINITY : kept;
        }
    array.data = data;
    assert_int_equal(wf_costs_from_array(&array, &self->costs, NULL), WF_OK);
    self->form = NAMES[type];
}

static exam begin_exam(puzzle problem) {
    exam self = {.problem = problem,
                 .form = "pairs",
                 .best = test_calloc((size_t)problem.rows + 1, sizeof(int32_t))};
    wf_number_type type = (wf_number_type)pick(&self.problem, 4);
    int32_t form = pick(&self.problem, 4);
    if (form == 0)
        self.costs = pairs_of(&self.problem);
    else
        hold_as_array(&self, form > 1 && can_hold(&problem, type) ? type : WF_FLOAT64, form == 1);
    oracle *solve = WF_MAX(problem.rows, problem.columns) <= TINY ? brute_force : shortest_paths;
    self.feasible = solve(&problem, self.best);
    return self;
}

static void end_exam(exam *self) {
    wf_costs_free(self->costs);
    free(self->storage);
    test_free(self->best);
    end_puzzle(&self->problem);
}

typedef enum {
    NONE,
    PERFECT,
    NOISY,
    USELESS,
    SHIFTED,
    FAR_TOO_LARGE,
    LARGEST,
    SOME_WILD,
    SOME_UNKNOWN,
    NEGATED,
    WRONG_AIM,
    WRONG_SIZE,
    GUESSES
} guess;

/* The fault in an answer, or NULL. */
static const char *fault_in(const exam *self, const wf_matching *found, wf_error *error) {
    wf_verdict verdict;
    if (wf_check_matching(self->costs, found, &verdict, error) != WF_OK)
        return error->message;
    if (!verdict.optimal || !as_good(&self->problem, found->column_of, self->best))
        return "the matching is not optimal";
    if (found->cost != verdict.cost)
        return "the cost is not that of the pairs";
    int32_t pairs = 0;
    for (int32_t row = 0; row < found->rows; row++)
        pairs += found->column_of[row] != WF_UNMATCHED;
    for (int32_t column = 0; column < found->columns; column++)
        if (found->row_of[column] != WF_UNMATCHED)
            pairs -= found->column_of[found->row_of[column]] == column ? 1 : found->rows + 1;
    return pairs ? "row_of is not the inverse of column_of" : NULL;
}

typedef struct {
    const char *name;
    wf_assign_method method;
    wf_repair repair;
} way;

static const way WAYS[] = {{"auto", WF_ASSIGN_AUTO, WF_REPAIR_REDUCE},
                           {"auto, peeled", WF_ASSIGN_AUTO, WF_REPAIR_PEEL},
                           {"Hungarian", WF_ASSIGN_HUNGARIAN, WF_REPAIR_REDUCE},
                           {"Hungarian, peeled", WF_ASSIGN_HUNGARIAN, WF_REPAIR_PEEL}};

static wf_assign_options options_for(wf_objective objective, const way *how) {
    wf_assign_options options = wf_assign_options_default();
    options.objective = objective;
    options.method = how->method;
    options.repair = how->repair;
    return options;
}

/* NULL where there is rightly no matching. */
static wf_matching *sit(const exam *self, const way *how, const wf_duals *duals, guess kind) {
    const puzzle *problem = &self->problem;
    wf_assign_options options = options_for(problem->objective, how);
    options.duals = duals;
    wf_matching *found = NULL;
    wf_error error = {"an infeasible problem was solved"};
    wf_status status = wf_assign(self->costs, &options, &found, &error);
    const char *fault = status != (self->feasible ? WF_OK : WF_ERR_INFEASIBLE) ? error.message
                        : found ? fault_in(self, found, &error)
                                : NULL;
    if (fault)
        fail_msg("seed %d, pattern %d, %d x %d as %s, %s, threshold %g, %s, guess %d: %s",
                 problem->seed, problem->kind, problem->rows, problem->columns, self->form,
                 problem->objective.maximize ? "most" : "least", problem->objective.threshold,
                 how->name, kind, fault);
    return found;
}

/* `size` is that of the costs, and `far` is from a hundred to 1e300 times as much. */
static double distort(puzzle *problem, guess kind, double dual, double size, double far) {
    static const double WILD[] = {INFINITY, -INFINITY, NAN, DBL_MAX, -DBL_MAX, 1e15, -1e15, 5e-324};
    double noise = 2 * unit(problem) - 1;
    switch (kind) {
    case NOISY:
        return dual + 0.02 * size * noise;
    case USELESS:
        return size * noise;
    case SHIFTED:
        return dual + far;
    case FAR_TOO_LARGE:
        return far * noise;
    case LARGEST:
        return DBL_MAX * noise;
    case SOME_WILD:
        return noise < 0.6 ? dual : WILD[pick(problem, COUNT(WILD))];
    case SOME_UNKNOWN:
        return noise < 0.3 ? dual : NAN;
    case NEGATED:
        return -dual;
    default:
        return dual;
    }
}

/* `truth` is NULL for an infeasible problem. */
static wf_duals *predict(puzzle *problem, const wf_matching *truth, guess kind) {
    double cost = problem->cells[pick(problem, problem->rows * problem->columns)];
    double size = isinf(cost) ? 1 : fabs(cost);
    double far = size * pow(10, 2 + pick(problem, pick(problem, 4) ? 16 : 299));
    int32_t counts[] = {problem->rows, problem->columns};
    double *values[2];
    for (wf_side side = WF_ROWS; side <= WF_COLUMNS; side++) {
        int32_t known = truth ? counts[side] : 0;
        if (kind == WRONG_SIZE)
            counts[side] = pick(problem, 2 * counts[side] + 1);
        values[side] = test_calloc((size_t)counts[side] + 1, sizeof(double));
        for (int32_t i = 0; i < counts[side]; i++) {
            double dual = i >= known        ? size
                          : side == WF_ROWS ? truth->row_duals[i]
                                            : truth->column_duals[i];
            values[side][i] = distort(problem, kind, dual, size, side == WF_ROWS ? far : -far);
        }
    }
    wf_duals *duals = NULL;
    assert_int_equal(wf_duals_from_values(values[0], counts[0], values[1], counts[1],
                                          problem->objective.maximize != (kind == WRONG_AIM),
                                          &duals, NULL),
                     WF_OK);
    test_free(values[0]);
    test_free(values[1]);
    return duals;
}

/* Solves cold by each method among the first `ways`, then from `guesses` predictions. */
static void examine(puzzle problem, int32_t ways, int32_t guesses) {
    exam self = begin_exam(problem);
    wf_matching *truth = sit(&self, &WAYS[0], NULL, NONE);
    if (ways > 2)
        wf_matching_free(sit(&self, &WAYS[2], NULL, NONE));
    for (int32_t i = 0; i < guesses; i++) {
        guess kind = (guess)(1 + pick(&self.problem, GUESSES - 1));
        wf_duals *duals = predict(&self.problem, truth, kind);
        wf_matching_free(sit(&self, &WAYS[i % ways], duals, kind));
        wf_duals_free(duals);
    }
    wf_matching_free(truth);
    end_exam(&self);
}

static void tiny_problems_match_brute_force(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 4000; seed++)
        examine(any_puzzle(seed, 1, seed % 5 ? 5 : TINY), COUNT(WAYS), 4);
}

static void small_problems_match_the_textbook(void **state) {
    (void)state;
    for (int32_t seed = 10000; seed < 10000 + 25 * PATTERNS; seed++)
        examine(any_puzzle(seed, TINY + 1, 48), COUNT(WAYS), 4);
}

/* The Hungarian method is the same at any size, and is left out for its time. */
static void larger_problems_match_the_textbook(void **state) {
    (void)state;
    for (int32_t seed = 20000; seed < 20000 + 3 * PATTERNS; seed++)
        examine(any_puzzle(seed, 60, seed % 3 ? 180 : 400), 2, 3);
}

/* These are what the auction is for. */
static void plain_squares_match_the_textbook(void **state) {
    (void)state;
    for (int32_t kind = 0; kind < PATTERNS; kind++) {
        wf_random random = round_random(kind);
        int32_t size = 130 + wf_random_below(&random, 130);
        examine(plain_puzzle(30000 + kind, (pattern)kind, size, size), 1, 3);
    }
}

static wf_status try_way(const wf_costs *costs, wf_objective objective, const way *how,
                         wf_error *error) {
    wf_assign_options options = options_for(objective, how);
    wf_matching *found = NULL;
    wf_status status = wf_assign(costs, &options, &found, error);
    assert_true((status == WF_OK) == (found != NULL));
    wf_matching_free(found);
    return status;
}

static const char *const LETTERS[] = {"abcdefg", "ABCDEFG"};

/* A bit for each row, or each column, that the message names. */
static uint32_t named(const wf_error *error, wf_side side) {
    uint32_t set = 0;
    for (int32_t i = 0; i < TINY; i++)
        if (strstr(error->message, (char[]){'\'', LETTERS[side][i], '\'', 0}))
            set |= 1U << i;
    return set;
}

static void assert_crowded(const puzzle *problem, wf_error *error) {
    /* The message may go on to name the only one that is outside the set. */
    wf_error whole = *error;
    char *hint = strstr(error->message, "as none may take");
    if (hint)
        *hint = 0;
    /* A square may blame either side; otherwise only the shorter must be matched. */
    bool turned = problem->rows == problem->columns ? __builtin_popcount(named(error, WF_COLUMNS)) >
                                                          __builtin_popcount(named(error, WF_ROWS))
                                                    : problem->rows > problem->columns;
    wf_side side = turned ? WF_COLUMNS : WF_ROWS;
    uint32_t crowd = named(error, side);
    uint32_t allowed = 0;
    for (int32_t i = 0; i < problem->rows * problem->columns; i++) {
        int32_t ends[] = {i / problem->columns, i % problem->columns};
        if (crowd >> ends[side] & 1 && isfinite(problem->cells[i]))
            allowed |= 1U << ends[!side];
    }
    assert_says(error, "(proven)");
    assert_int_equal(named(error, !side), allowed);
    if (hint)
        assert_int_equal(__builtin_popcount(named(&whole, !side)), problem->rows);
    assert_true(__builtin_popcount(allowed) < __builtin_popcount(crowd));
}

static void an_infeasible_problem_names_rows_with_too_few_columns(void **state) {
    (void)state;
    int32_t infeasible = 0;
    for (int32_t seed = 0; seed < 600; seed++) {
        puzzle problem = plain_puzzle(seed, FRACTIONS, 3 + seed % 4, 3 + seed / 4 % 4);
        close_pairs(&problem, 0.65, INFINITY, false);
        exam self = begin_exam(problem);
        for (wf_side side = WF_ROWS; side <= WF_COLUMNS; side++) {
            char letters[TINY + 1] = "";
            memcpy(letters, LETTERS[side], (size_t)wf_costs_size(self.costs, side));
            set_letters(self.costs, side, letters);
        }
        for (int32_t i = 0; !self.feasible && i < COUNT(WAYS); i++, infeasible++) {
            wf_error error;
            assert_int_equal(try_way(self.costs, problem.objective, &WAYS[i], &error),
                             WF_ERR_INFEASIBLE);
            assert_crowded(&problem, &error);
        }
        end_exam(&self);
    }
    assert_true(infeasible > 100);
}

/* A solver that skips cells, or stops early on an infeasible problem, could overlook one. */
static void a_bad_cell_is_refused_wherever_it_is(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 300; seed++) {
        puzzle problem = any_puzzle(seed, 1, seed % 10 ? 20 : 250);
        int32_t row = pick(&problem, problem.rows);
        int32_t column = pick(&problem, problem.columns);
        *cell(&problem, row, column) = problem.objective.maximize || pick(&problem, 2)
                                           ? copysign(NAN, seed % 2 - 1)
                                           : -INFINITY;
        wf_costs *costs = matrix_of(&problem);
        char place[40];
        snprintf(place, sizeof place, "row %d and column %d ", row + 1, column + 1);
        for (int32_t i = 0; i < COUNT(WAYS); i += 2) {
            wf_error error;
            if (try_way(costs, problem.objective, &WAYS[i], &error) != WF_ERR_INPUT)
                fail_msg("seed %d, %s: the cell was not refused", seed, WAYS[i].name);
            assert_says(&error, place);
        }
        wf_costs_free(costs);
        end_puzzle(&problem);
    }
}

static void an_empty_side_gives_an_empty_matching(void **state) {
    (void)state;
    static const int32_t SIZES[][2] = {{0, 0}, {0, 3}, {3, 0}, {0, 300}};
    for (int32_t seed = 0; seed < 40 * COUNT(SIZES); seed++) {
        const int32_t *sizes = SIZES[seed % COUNT(SIZES)];
        puzzle problem = plain_puzzle(seed, FRACTIONS, sizes[0], sizes[1]);
        problem.objective.maximize = pick(&problem, 2);
        problem.objective.threshold = pick(&problem, 2) ? NAN : 2.5;
        examine(problem, COUNT(WAYS), COUNT(WAYS));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiny_problems_match_brute_force),
        cmocka_unit_test(small_problems_match_the_textbook),
        cmocka_unit_test(larger_problems_match_the_textbook),
        cmocka_unit_test(plain_squares_match_the_textbook),
        cmocka_unit_test(an_infeasible_problem_names_rows_with_too_few_columns),
        cmocka_unit_test(a_bad_cell_is_refused_wherever_it_is),
        cmocka_unit_test(an_empty_side_gives_an_empty_matching),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
