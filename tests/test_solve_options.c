/* What each of the solver's options promises. */
#include "oracles.h"
#include "watcher.h"

#include <pthread.h>

static trial uniform_trial(int32_t seed, int32_t count) {
    trial self = begin_trial(seed, count);
    make_points(&self, UNIFORM, WF_METRIC_EUCLIDEAN, 2);
    set_shape(&self, (shape)(seed % SHAPES));
    return self;
}

/* The start is a good plan, so a search that ignored it would be worse. */
static void a_complete_initial_plan_is_never_made_worse(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 4 * FAMILIES; seed++) {
        trial self = any_trial(seed, 5 + seed, true);
        fix_share(&self, seed % 3 ? 0 : 0.2);
        wf_options options = options_for(&self, 300);
        wf_plan *good = must_solve(&self, &options);
        for (int32_t way = 0; way < 3; way++) {
            options = options_for(&self, way == 0);
            options.time = way == 1 ? 1e-9 : 0;
            options.method = way == 2 ? WF_METHOD_GREEDY : WF_METHOD_AUTO;
            options.initial = good;
            require_at_most(&self, summary_of(&self, &options).cost, wf_plan_summary(good).cost);
        }
        wf_plan_free(good);
        end_trial(&self);
    }
}

/* A shuffle of none, one, some or all of the stops heeds neither the ends nor the fixed legs. */
static void any_initial_plan_is_completed_and_mended(void **state) {
    (void)state;
    enum { MOST = 90 };
    for (int32_t seed = 0; seed < 5 * FAMILIES; seed++) {
        trial self = any_trial(seed, MOST - seed, true);
        fix_share(&self, seed % 3 * 0.2);
        int32_t order[MOST];
        wf_random_permutation(&self.random, order, self.count);
        int32_t lengths[] = {0, 1, self.count / 2, self.count - 1, self.count};
        wf_plan *initial = plan_in_order(order, lengths[seed % COUNT(lengths)]);
        wf_options options = options_for(&self, 100);
        options.initial = initial;
        require_at_most(&self, summary_of(&self, &options).cost, price(&self, self.witness));
        wf_plan_free(initial);
        end_trial(&self);
    }
}

static void require_refusal(const trial *self, wf_options options, const char *words) {
    wf_plan *plan = NULL;
    wf_error error;
    assert_int_equal(wf_solve(self->problem, &options, &plan, &error), WF_ERR_INPUT);
    assert_null(plan);
    assert_says(&error, words);
}

static void bad_options_are_refused_by_name(void **state) {
    (void)state;
    static const int32_t PLANS[][3] = {{0, 1, 20}, {0, -1, 2}, {3, 1, 3}};
    trial self = uniform_trial(0, 20);
    for (int32_t i = 0; i < COUNT(PLANS); i++) {
        wf_plan *initial = plan_in_order(PLANS[i], 3);
        wf_options options = wf_options_default();
        options.initial = initial;
        require_refusal(&self, options, "initial plan");
        wf_plan_free(initial);
    }
    size_t size = sizeof(wf_options);
    require_refusal(&self, (wf_options){0}, "wf_options_default");
    require_refusal(&self, (wf_options){.size = size, .time = -1}, "time");
    require_refusal(&self, (wf_options){.size = size, .time = NAN}, "time");
    require_refusal(&self, (wf_options){.size = size, .iterations = -1}, "iterations");
    require_refusal(&self, (wf_options){.size = size, .target = NAN}, "target");
    require_refusal(&self, (wf_options){.size = size, .threads = -1}, "threads");
    end_trial(&self);
}

/* On uniform points a greedy tour is some 15% to 25% above the optimum. */
static void greedy_builds_a_fair_tour_and_leaves_it(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < SHAPES; seed++) {
        trial self = uniform_trial(seed, 300);
        wf_options options = options_for(&self, 300);
        double searched = summary_of(&self, &options).cost;
        options.method = WF_METHOD_GREEDY;
        wf_summary greedy = summary_of(&self, &options);
        assert_int_equal(greedy.iterations, 0);
        assert_true(greedy.cost > 1.03 * searched && greedy.cost < 1.5 * searched);
        end_trial(&self);
    }
}

/* The targets are a cost that can be reached, and one just below it, which may be out of reach. */
static void a_target_is_reported_only_when_met(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 3 * FAMILIES; seed++) {
        trial self = any_trial(seed, 14 + seed, true);
        fix_share(&self, seed % 3 ? 0 : 0.2);
        wf_options options = options_for(&self, 100);
        double known = summary_of(&self, &options).cost;
        options.target = known + 1e3 * slack(&self, known); /* the search rounds its costs */
        wf_summary summary = summary_of(&self, &options);
        require_at_most(&self, summary.cost, options.target);
        REQUIRE(&self, summary.stop == WF_STOP_TARGET || summary.stop == WF_STOP_OPTIMAL,
                "stop %d with the target met", summary.stop);
        options.target = known - 1e-6 * fabs(known);
        summary = summary_of(&self, &options);
        if (summary.stop == WF_STOP_TARGET)
            require_at_most(&self, summary.cost, options.target);
        end_trial(&self);
    }
}

static void the_callback_cancels_and_the_best_plan_is_kept(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < SHAPES; seed++) {
        trial self = uniform_trial(seed, seed % 2 ? 400 : 8000);
        watcher seen = {pthread_self(), 0, 1 + 3 * seed, {.cost = INFINITY}, true};
        wf_options options = options_for(&self, INT64_MAX);
        options.threads = 1 + seed % 3;
        options.on_progress = watch;
        options.user = &seen;
        wf_summary summary = summary_of(&self, &options);
        assert_int_equal(summary.stop, WF_STOP_CANCELLED);
        assert_int_equal(seen.calls, seen.last_call);
        assert_true(seen.orderly);
        require_at_most(&self, summary.cost, seen.latest.cost);
        end_trial(&self);
    }
}

static void a_tiny_time_limit_still_gives_a_plan(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 4 * FAMILIES; seed++) {
        if (seed % FAMILIES == FORBIDDEN_LEGS) /* there a plan takes a search */
            continue;
        trial self = any_trial(seed, 3 + seed * (seed % FAMILIES < WHOLE_COSTS ? 40 : 3), true);
        fix_share(&self, seed % 3 * 0.2);
        wf_options options = options_for(&self, 0);
        options.time = pow(10, -2 - below(&self, 5));
        wf_stop stop = summary_of(&self, &options).stop;
        REQUIRE(&self, stop == WF_STOP_TIME || stop == WF_STOP_OPTIMAL || stop == WF_STOP_FINISHED,
                "stop %d", stop);
        end_trial(&self);
    }
}

static void a_run_repeats_on_any_number_of_threads(void **state) {
    (void)state;
    static const int32_t THREADS[] = {1, 2, 5};
    for (int32_t seed = 0; seed < FAMILIES + 2; seed++) {
        bool unlimited = seed >= FAMILIES;
        trial self = any_trial(seed, unlimited ? 50 : 120, true);
        wf_options options = options_for(&self, unlimited ? 0 : 1000);
        options.threads = THREADS[seed % COUNT(THREADS)];
        wf_plan *first = must_solve(&self, &options);
        wf_plan *second = must_solve(&self, &options);
        require_same_plans(&self, first, second);
        assert_int_equal(wf_plan_summary(first).iterations, wf_plan_summary(second).iterations);
        assert_true(unlimited || wf_plan_summary(first).iterations <= options.iterations);
        wf_plan_free(first);
        wf_plan_free(second);
        end_trial(&self);
    }
}

typedef struct {
    const wf_problem *problem;
    const wf_options *options;
    wf_plan *plan;
    pthread_t thread;
} errand;

static void *run_errand(void *argument) {
    errand *job = argument;
    (void)wf_solve(job->problem, job->options, &job->plan, NULL);
    return NULL;
}

static void threads_may_share_a_problem(void **state) {
    (void)state;
    static const family KINDS[] = {UNIFORM, DECIMAL_COSTS};
    for (int32_t kind = 0; kind < COUNT(KINDS); kind++) {
        trial self = any_trial((int32_t)KINDS[kind], 150, true);
        wf_options options = options_for(&self, 500);
        wf_plan *alone = must_solve(&self, &options);
        errand errands[4];
        for (int32_t i = 0; i < COUNT(errands); i++) {
            errands[i] = (errand){.problem = self.problem, .options = &options};
            assert_int_equal(pthread_create(&errands[i].thread, NULL, run_errand, &errands[i]), 0);
        }
        for (int32_t i = 0; i < COUNT(errands); i++) {
            assert_int_equal(pthread_join(errands[i].thread, NULL), 0);
            assert_non_null(errands[i].plan);
            require_same_plans(&self, alone, errands[i].plan);
            wf_plan_free(errands[i].plan);
        }
        wf_plan_free(alone);
        end_trial(&self);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_complete_initial_plan_is_never_made_worse),
        cmocka_unit_test(any_initial_plan_is_completed_and_mended),
        cmocka_unit_test(bad_options_are_refused_by_name),
        cmocka_unit_test(greedy_builds_a_fair_tour_and_leaves_it),
        cmocka_unit_test(a_target_is_reported_only_when_met),
        cmocka_unit_test(the_callback_cancels_and_the_best_plan_is_kept),
        cmocka_unit_test(a_tiny_time_limit_still_gives_a_plan),
        cmocka_unit_test(a_run_repeats_on_any_number_of_threads),
        cmocka_unit_test(threads_may_share_a_problem),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
