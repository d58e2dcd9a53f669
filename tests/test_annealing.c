/* Annealing, as a method and step by step, against exhaustive search and Boltzmann's law. */
#include "oracles.h"

static wf_options annealing_for(trial *self, int64_t generations) {
    wf_options options = options_for(self, generations);
    options.method = WF_METHOD_ANNEAL;
    return options;
}

static wf_annealer *must_create(const wf_problem *problem, const wf_options *options) {
    wf_annealer *annealer = NULL;
    wf_error error = {""};
    if (wf_annealer_create(problem, options, &annealer, &error) != WF_OK)
        fail_msg("%s", error.message);
    return annealer;
}

static void steer(wf_annealer *annealer, wf_annealing settings) {
    assert_int_equal(wf_annealer_set(annealer, settings, NULL), WF_OK);
}

static trial uniform_trial(int32_t seed, int32_t count) {
    trial self = begin_trial(seed * FAMILIES, count);
    make_points(&self, UNIFORM, WF_METRIC_EUCLIDEAN, 2);
    return self;
}

/* The costs that the annealer has added up move by move are those of its tours. */
static void require_true_costs(const trial *self, const wf_annealer *annealer) {
    wf_annealer_state now = wf_annealer_read(annealer);
    int32_t *stops = test_calloc((size_t)self->count, sizeof *stops);
    for (int best = 0; best < 2; best++) {
        double stated = best ? now.best_cost : now.cost;
        wf_annealer_tour(annealer, best, stops);
        double cost = price(self, stops);
        REQUIRE(self, stated == cost || fabs(stated - cost) <= 100 * slack(self, cost),
                "the tour costs %.17g, not %.17g", cost, stated);
    }
    REQUIRE(self, now.best_cost <= now.cost, "the best is worse than the current tour");
    test_free(stops);
}

static void every_mutation_keeps_the_rules_and_the_books(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 30 * FAMILIES; seed++) {
        if (seed % FAMILIES == STAND_INS)
            continue; /* a scale that holds 1e15 has no digits for the other costs */
        trial self = any_trial(seed, 1 + seed / FAMILIES * 2, true);
        /* The other rules turn on the last digits of a leg that is all but whole. */
        if (self.problem->rounding != WF_ROUND_NEAREST)
            self.problem->rounding = WF_ROUND_NONE;
        fix_share(&self, below(&self, 2) ? 0 : 0.3);
        wf_options options = annealing_for(&self, 0);
        wf_annealer *annealer = must_create(self.problem, &options);
        for (int32_t round = 0; round < 6; round++) {
            wf_annealing settings = wf_annealer_settings(annealer);
            settings.mutation = (wf_mutation)(round % 3);
            settings.temperature *= 3;
            steer(annealer, settings);
            wf_annealer_step(annealer, 3);
            require_true_costs(&self, annealer);
        }
        assert_int_equal(wf_annealer_shuffle(annealer, NULL), WF_OK);
        require_true_costs(&self, annealer);
        wf_annealer_free(annealer);
        end_trial(&self);
    }
}

/* Hot enough to wander over all the orders of a few stops, it must pass the best of them. */
static void a_hot_run_meets_the_optimum_of_a_few_stops(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 12 * FAMILIES; seed++) {
        family kind = (family)(seed % FAMILIES);
        if (kind == STAND_INS || kind == FORBIDDEN_LEGS)
            continue; /* which wall some orders off */
        trial self = any_trial(seed, 1 + seed / FAMILIES % 6, true);
        wf_options options = annealing_for(&self, 300);
        options.annealing = (wf_annealing){1e200, 1, 0, (wf_mutation)below(&self, 3), false};
        double optimum = optimum_by_orders(&self);
        wf_summary summary = summary_of(&self, &options);
        require_at_most(&self, summary.cost, optimum);
        end_trial(&self);
    }
}

static void plans_keep_fixed_and_forbidden_legs(void **state) {
    (void)state;
    int32_t solved = 0;
    for (int32_t seed = 0; seed < 6 * FAMILIES; seed++) {
        trial self = any_trial(seed, 12 + seed, true);
        fix_share(&self, 0.2);
        wf_options options = annealing_for(&self, 100);
        wf_plan *plan = NULL;
        wf_status status = wf_solve(self.problem, &options, &plan, NULL);
        REQUIRE(&self,
                status == WF_OK || (status == WF_ERR_NO_PLAN && seed % FAMILIES == FORBIDDEN_LEGS),
                "status %d", status);
        solved += plan && verify(&self, plan).cost < INFINITY;
        wf_plan_free(plan);
        end_trial(&self);
    }
    assert_true(solved > 6 * (FAMILIES - 1));
}

/* The corners of a unit square have one tour of length 4, and two that cross. */
static void a_held_temperature_gives_boltzmann_shares(void **state) {
    (void)state;
    enum { SAMPLES = 40000 };
    wf_problem *square = NULL;
    assert_int_equal(wf_problem_from_points((double[]){0, 0, 0, 1, 1, 1, 1, 0}, 4, &square, NULL),
                     WF_OK);
    for (wf_mutation mutation = WF_MUTATION_BOTH; mutation <= WF_MUTATION_REVERSE; mutation++) {
        wf_annealer *annealer = must_create(square, NULL);
        steer(annealer, (wf_annealing){0.5, 0.5, 20, mutation, .hold = true});
        double crossed = 0;
        for (int32_t sample = 0; sample < SAMPLES; sample++) {
            wf_annealer_step(annealer, 1);
            crossed += wf_annealer_read(annealer).cost > 4.1;
        }
        double odds = 2 * exp(-(2 * sqrt(2) - 2) / 0.5);
        /* Moves favour near neighbours, and so the short tour, a little. */
        assert_near(crossed / SAMPLES, odds / (1 + odds), 0.04);
        wf_annealer_free(annealer);
    }
    wf_problem_free(square);
}

static void the_temperature_follows_its_settings(void **state) {
    (void)state;
    trial self = uniform_trial(1, 60);
    wf_annealer *annealer = must_create(self.problem, NULL);
    wf_annealing usual = wf_annealer_settings(annealer);
    assert_true(usual.temperature > 0 && usual.cooling > 0.99 && usual.cooling < 1);

    steer(annealer, (wf_annealing){.temperature = 8e9, .cooling = 0.5, .flips = 70});
    wf_annealer_step(annealer, 3);
    wf_annealer_state hot = wf_annealer_read(annealer);
    assert_near(wf_annealer_settings(annealer).temperature, 1e9, 0);
    assert_true(hot.generations == 3 && hot.moves == 210 && hot.accepted > 0.99);

    steer(annealer, (wf_annealing){.temperature = 0});
    for (double last = hot.cost; wf_annealer_read(annealer).generations < 200;) {
        wf_annealer_step(annealer, 1);
        assert_true(wf_annealer_read(annealer).cost <= last);
        last = wf_annealer_read(annealer).cost;
    }
    assert_true(wf_annealer_read(annealer).accepted < 0.05);

    steer(annealer, (wf_annealing){.temperature = NAN, .hold = true});
    wf_annealer_step(annealer, 5);
    assert_near(wf_annealer_settings(annealer).temperature, usual.temperature, 0);
    assert_int_equal(wf_annealer_set(annealer, (wf_annealing){.cooling = 1.5}, NULL), WF_ERR_INPUT);
    assert_int_equal(wf_annealer_set(annealer, (wf_annealing){.temperature = -1}, NULL),
                     WF_ERR_INPUT);
    wf_annealer_free(annealer);
    end_trial(&self);
}

static void the_size_of_a_step_does_not_change_the_walk(void **state) {
    (void)state;
    trial self = uniform_trial(2, 300);
    wf_annealer *whole = must_create(self.problem, NULL);
    wf_annealer *parts = must_create(self.problem, NULL);
    wf_annealer_step(whole, 40);
    for (int32_t step = 0; step < 40; step++)
        wf_annealer_step(parts, 1);
    assert_near(wf_annealer_read(whole).cost, wf_annealer_read(parts).cost, 0);
    wf_annealer_free(whole);
    wf_annealer_free(parts);
    end_trial(&self);
}

/* Keeps its own list of the stops, on a coarse grid so that many coincide. */
static void edit_at_random(bool latlon) {
    enum { MOST = 14, EDITS = 400 };
    double at[MOST][2] = {{1, 2}};
    int32_t count = latlon;
    wf_random random = round_random(latlon);
    wf_problem *problem = NULL;
    if (latlon)
        assert_int_equal(wf_problem_from_latlon(at[0], 1, &problem, NULL), WF_OK);
    wf_annealer *annealer = must_create(problem, NULL);
    for (int32_t edit = 0; edit < EDITS; edit++) {
        double position[2] = {wf_random_below(&random, 4), wf_random_below(&random, 4)};
        int32_t stop = wf_random_below(&random, count);
        int32_t kind = count == 0 ? 0 : count == MOST ? 1 : wf_random_below(&random, 3);
        assert_int_equal(kind == 0   ? wf_annealer_add_stop(annealer, position, NULL)
                         : kind == 1 ? wf_annealer_remove_stop(annealer, stop, NULL)
                                     : wf_annealer_move_stop(annealer, stop, position, NULL),
                         WF_OK);
        if (kind == 1)
            memmove(at + stop, at + stop + 1, (size_t)(--count - stop) * sizeof *at);
        else
            memcpy(at[kind == 0 ? count++ : stop], position, sizeof position);
        wf_annealer_step(annealer, edit % 3);
        assert_int_equal(wf_annealer_read(annealer).stops, count);
        if (count == 0) {
            assert_near(wf_annealer_read(annealer).cost, 0, 0);
            continue;
        }
        trial self = begin_trial(0, count);
        assert_int_equal((latlon ? wf_problem_from_latlon
                                 : wf_problem_from_points)(at[0], count, &self.problem, NULL),
                         WF_OK);
        require_true_costs(&self, annealer);
        end_trial(&self);
    }
    assert_true(wf_annealer_settings(annealer).temperature > 0);
    wf_annealer_free(annealer);
    wf_problem_free(problem);
}

static void stops_come_go_and_move(void **state) {
    (void)state;
    edit_at_random(false);
    edit_at_random(true);
}

static void an_edit_keeps_the_order_and_the_rules_of_the_other_stops(void **state) {
    (void)state;
    wf_problem *line = NULL;
    assert_int_equal(
        wf_problem_from_points((double[]){0, 0, 1, 0, 2, 0, 3, 0, 4, 0}, 5, &line, NULL), WF_OK);
    assert_int_equal(wf_problem_set_ends(line, true, 2, 4, NULL), WF_OK);
    wf_options options = wf_options_default();
    wf_plan *initial = plan_in_order((int32_t[]){2, 0, 3, 1, 4}, 5);
    options.initial = initial;
    wf_annealer *annealer = must_create(line, &options);
    wf_plan_free(initial);
    wf_problem_free(line);
    int32_t stops[5];
    assert_int_equal(wf_annealer_remove_stop(annealer, 0, NULL), WF_OK);
    wf_annealer_tour(annealer, false, stops);
    assert_memory_equal(stops, ((int32_t[]){1, 2, 0, 3}), 4 * sizeof *stops);

    assert_int_equal(wf_annealer_remove_stop(annealer, 4, NULL), WF_ERR_INPUT);
    assert_int_equal(wf_annealer_add_stop(annealer, (double[]){NAN, 0}, NULL), WF_ERR_INPUT);
    assert_near(wf_annealer_read(annealer).cost, 6, 1e-9);
    wf_annealer_step(annealer, 50);
    assert_near(wf_annealer_read(annealer).best_cost, 4, 1e-9);
    wf_annealer_free(annealer);
}

/* Greedy tours of uniform points are some 15% above the optimum, and 2-opt's some 5%. */
static void the_defaults_come_close_to_the_engine(void **state) {
    (void)state;
    trial self = uniform_trial(3, 300);
    wf_options options = options_for(&self, 2000);
    double good = summary_of(&self, &options).cost;
    options = annealing_for(&self, 3000);
    wf_summary summary = summary_of(&self, &options);
    require_at_most(&self, summary.cost, 1.04 * good);
    assert_true(summary.stop == WF_STOP_ITERATIONS && summary.iterations == 3000);
    assert_true(summary.bound > 0.95 * good && summary.bound <= good);

    options.target = 1.08 * good;
    summary = summary_of(&self, &options);
    assert_true(summary.stop == WF_STOP_TARGET && summary.iterations < 3000);
    end_trial(&self);
}

static void a_run_without_limits_ends_whatever_the_schedule(void **state) {
    (void)state;
    const wf_annealing schedules[] = {{.temperature = NAN},  {.temperature = 0},
                                      {1e6, .cooling = 0.5}, {50, .cooling = 1},
                                      {NAN, .flips = 40000}, {NAN, .hold = true}};
    trial self = uniform_trial(4, 16);
    for (size_t i = 0; i < COUNT(schedules); i++) {
        wf_options options = annealing_for(&self, 0);
        options.annealing = schedules[i];
        wf_stop stop = summary_of(&self, &options).stop;
        assert_true(stop == WF_STOP_FINISHED || stop == WF_STOP_OPTIMAL);
    }
    end_trial(&self);
}

static void what_cannot_be_honoured_is_refused(void **state) {
    (void)state;
    wf_problem *problem = NULL;
    wf_annealer *annealer = NULL;
    wf_plan *plan = NULL;
    wf_error error;
    assert_int_equal(wf_generate_cvrp(5, WF_LAYOUT_UNIFORM, 0, 1, &problem, NULL), WF_OK);
    assert_int_equal(wf_annealer_create(problem, NULL, &annealer, &error), WF_ERR_INPUT);
    assert_true(!annealer && strstr(error.message, "vehicles"));
    wf_options options = wf_options_default();
    options.annealing.flips = 5;
    assert_int_equal(wf_solve(problem, &options, &plan, &error), WF_ERR_INPUT);
    assert_non_null(strstr(error.message, "anneal method only"));
    wf_problem_free(problem);

    assert_int_equal(wf_problem_from_matrix((double[]){0, 1, 2, 0}, 2, &problem, NULL), WF_OK);
    annealer = must_create(problem, NULL);
    assert_int_equal(wf_annealer_remove_stop(annealer, 0, NULL), WF_ERR_INPUT);
    wf_annealer_free(annealer);
    wf_problem_free(problem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mutation_keeps_the_rules_and_the_books),
        cmocka_unit_test(a_hot_run_meets_the_optimum_of_a_few_stops),
        cmocka_unit_test(plans_keep_fixed_and_forbidden_legs),
        cmocka_unit_test(a_held_temperature_gives_boltzmann_shares),
        cmocka_unit_test(the_temperature_follows_its_settings),
        cmocka_unit_test(the_size_of_a_step_does_not_change_the_walk),
        cmocka_unit_test(stops_come_go_and_move),
        cmocka_unit_test(an_edit_keeps_the_order_and_the_rules_of_the_other_stops),
        cmocka_unit_test(the_defaults_come_close_to_the_engine),
        cmocka_unit_test(a_run_without_limits_ends_whatever_the_schedule),
        cmocka_unit_test(what_cannot_be_honoured_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
