/* Every search of a policy through wf_solve: its plans, its counts, its limits and what it refuses.
 */
#include "policies.h"
#include "watcher.h"

#define EACH_SEARCH(search)                                                                        \
    for (wf_search_kind search = WF_SEARCH_GREEDY; (search) < WF_SEARCH_BEAM; (search)++)

enum { NODES = 12, MOST_NODES = 20, MODELS = 4 };

/* For tours and for vehicles, with distance terms and then as published. */
static wf_model *models[MODELS];

static wf_options searching(int32_t model, wf_search_kind search, int64_t attempts) {
    wf_options options = wf_options_default();
    options.method = WF_METHOD_POLICY;
    options.threads = 1;
    options.policy =
        (wf_policy_options){.model = models[model], .search = search, .attempts = attempts};
    return options;
}

typedef struct {
    wf_summary summary;
    int32_t routes, stops[2 * MOST_NODES];
} outcome;

static outcome solve(const wf_problem *problem, wf_options options) {
    wf_plan *plan = NULL;
    wf_error error;
    double cost = 0;
    if (wf_solve(problem, &options, &plan, &error) != WF_OK ||
        wf_check(problem, plan, &cost, &error) != WF_OK)
        fail_msg("%s: %s", wf_search_name(options.policy.search), error.message);
    outcome found = {wf_plan_summary(plan), wf_plan_route_count(plan), {0}};
    assert_near(found.summary.cost, cost, 1e-12 * cost);
    for (int32_t route = 0, size = 0, count = 0; route < found.routes; route++, size += count) {
        const int32_t *stops = wf_plan_route(plan, route, &count);
        memcpy(found.stops + size, stops, (size_t)count * sizeof *stops);
    }
    wf_plan_free(plan);
    return found;
}

static void assert_same(outcome one, outcome other) {
    assert_memory_equal(one.stops, other.stops, sizeof one.stops);
    assert_int_equal(one.summary.rollouts, other.summary.rollouts);
}

typedef enum { SPREAD, ONE_PLACE, LINE, VAST, MINUTE, DATE_LINE, POLE, ROUNDED, LAYOUTS } layout;

static wf_problem *awkward_points(layout kind, int32_t count, wf_random *random) {
    double xy[2 * MOST_NODES];
    for (int32_t i = 0; i < 2 * count; i++) {
        double u = signed_unit(random);
        const double values[LAYOUTS] = {u,
                                        7,
                                        i % 2 ? 3 : floor(4 * u),
                                        1e14 * (2 + u),
                                        1e-200 * u,
                                        i % 2 ? copysign(180, u) - u : 60 + u,
                                        i % 2 ? 180 * u : 90 - fabs(u),
                                        pow(10, count % 4 - 1) * u};
        xy[i] = values[kind];
    }
    wf_problem *problem = NULL;
    assert_int_equal((kind == DATE_LINE || kind == POLE
                          ? wf_problem_from_latlon
                          : wf_problem_from_points)(xy, count, &problem, NULL),
                     WF_OK);
    if (kind == ROUNDED)
        assert_int_equal(wf_problem_set_rounding(problem, 1 + wf_random_below(random, 3), NULL),
                         WF_OK);
    return problem;
}

/* Demands are whole numbers of a unit, and may all be 0; the capacity may be just the greatest. */
static void add_awkward_loads(wf_problem *problem, int32_t depot, wf_random *random) {
    static const double UNITS[] = {1, 0.1, 0, 1e9, 1e-9}, ROOMS[] = {3, 7, 20, 1000, 1e12};
    double demands[MOST_NODES], unit = UNITS[wf_random_below(random, COUNT(UNITS))];
    for (int32_t stop = 0; stop < wf_problem_size(problem); stop++)
        demands[stop] = stop == depot ? 0 : unit * wf_random_below(random, 4);
    double capacity = ROOMS[wf_random_below(random, COUNT(ROOMS))] * (unit ? unit : 1);
    assert_int_equal(wf_problem_set_demands(problem, demands, NULL), WF_OK);
    assert_int_equal(wf_problem_set_capacity(problem, capacity, NULL), WF_OK);
}

/* Each variant with each search that it takes. */
static void search_recurrently(const wf_problem *problem, int32_t depot, wf_random *random) {
    static const wf_search_kind KINDS[] = {WF_SEARCH_GREEDY,  WF_SEARCH_SGBS,   WF_SEARCH_EAS,
                                           WF_SEARCH_MEMENTO, WF_SEARCH_ACTIVE, WF_SEARCH_BEAM};
    for (int32_t i = 0; i < COUNT(KINDS); i++) {
        bool actor = KINDS[i] != WF_SEARCH_BEAM && wf_random_below(random, 2);
        wf_model *model = random_model(
            recurrent_shape(actor ? WF_ACTOR : WF_POINTER, WF_TASK_ROUTES, 0), WF_COMPASS_NONE, 1);
        wf_options options = searching(0, KINDS[i], 3);
        options.policy.model = model;
        options.threads = 1 + (wf_random_below(random, 8) == 0);
        assert_int_equal(solve(problem, options).stops[0], depot);
        wf_model_free(model);
    }
}

static void awkward_problems_get_checked_plans(void **state) {
    (void)state;
    static const int32_t COUNTS[] = {1, 2, 3, 4, 9};
    for (int32_t seed = 0; seed < 2 * LAYOUTS * COUNT(COUNTS); seed++) {
        wf_random random = wf_random_seeded((uint64_t)seed);
        int32_t count = COUNTS[seed / 2 % COUNT(COUNTS)], depot = wf_random_below(&random, count);
        wf_problem *problem = awkward_points(seed / 2 % LAYOUTS, count, &random);
        assert_int_equal(wf_problem_set_ends(problem, false, depot, WF_NO_STOP, NULL), WF_OK);
        if (seed % 2)
            add_awkward_loads(problem, depot, &random);
        else
            search_recurrently(problem, depot, &random);
        EACH_SEARCH(search) {
            int32_t model = seed % 2 + 2 * wf_random_below(&random, 2);
            bool both = search == WF_SEARCH_MEMENTO_COMPASS;
            wf_options options = searching(model, search, both ? 18 : 3);
            options.policy.augment = wf_random_below(&random, 4) == 0;
            options.policy.starts = both ? 2 : wf_random_below(&random, 5);
            options.threads = 1 + (wf_random_below(&random, 8) == 0);
            outcome found = solve(problem, options);
            assert_true(found.routes == 0 || found.stops[0] == depot);
        }
        wf_problem_free(problem);
    }
}

/* The customers lie together, far from the depot; 0.1 + 0.2 + 0.3 is above 0.6 in doubles. */
static void demands_that_fill_a_vehicle_exactly_share_it(void **state) {
    (void)state;
    const double xy[] = {0, 0, 9, 9, 9, 8, 8, 9, 8, 8};
    const double loads[][6] = {{0, 0.1, 0.2, 0.3, 0, 0.6}, {0, 3, 7, 9, 1, 20}};
    for (int32_t i = 0; i < 2 * COUNT(loads); i++) {
        wf_problem *problem = NULL;
        assert_int_equal(wf_problem_from_points(xy, 5, &problem, NULL), WF_OK);
        assert_int_equal(wf_problem_set_demands(problem, loads[i / 2], NULL), WF_OK);
        double capacity = loads[i / 2][5] * (i % 2 ? 1 - 1e-6 : 1);
        assert_int_equal(wf_problem_set_capacity(problem, capacity, NULL), WF_OK);
        wf_options options = searching(1, WF_SEARCH_SAMPLE, 50);
        options.policy.temperature = 100;
        assert_int_equal(solve(problem, options).routes, 1 + i % 2);
        wf_problem_free(problem);
    }
}

static wf_problem *moved(const wf_problem *problem, double scale, double shift) {
    double xy[2 * NODES];
    for (int32_t i = 0; i < 2 * NODES; i++)
        xy[i] = scale * problem->coordinates[i] + (i % 2 ? shift : -shift);
    wf_problem *copy = NULL;
    assert_int_equal(wf_problem_from_points(xy, NODES, &copy, NULL), WF_OK);
    if (problem->fleet.demands) {
        assert_int_equal(wf_problem_set_demands(copy, problem->fleet.demands, NULL), WF_OK);
        assert_int_equal(wf_problem_set_capacity(copy, TEST_CAPACITY, NULL), WF_OK);
    }
    return copy;
}

/* EAS sums its gradient by threads, and may differ by rounding. */
static void units_threads_and_earlier_searches_change_nothing(void **state) {
    (void)state;
    for (int32_t model = 0; model < MODELS; model += 3) {
        wf_problem *problem = random_problem(model & 1, NODES, 1);
        wf_problem *elsewhere = moved(problem, 1234.5, 1e6);
        size_t bytes = models[model]->layout.size * sizeof(wf_real);
        wf_real *weights = memcpy(test_malloc(bytes), models[model]->weights, bytes);
        EACH_SEARCH(search) {
            wf_options options = searching(model, search, 36);
            options.policy.starts = 5;
            options.policy.augment = search % 2;
            outcome expected = solve(problem, options);
            assert_same(solve(elsewhere, options), expected);
            options.threads = search == WF_SEARCH_EAS ? 1 : 3;
            assert_same(solve(problem, options), expected);
        }
        assert_memory_equal(models[model]->weights, weights, bytes);
        test_free(weights);
        wf_problem_free(problem);
        wf_problem_free(elsewhere);
    }
}

static void rollouts_are_counted_alike(void **state) {
    (void)state;
    enum { ATTEMPTS = 19 };
    for (int32_t vehicles = 0; vehicles < 2; vehicles++) {
        wf_problem *problem = random_problem(vehicles, NODES, 1);
        int64_t starts = NODES - vehicles;
        EACH_SEARCH(search) {
            wf_options options = searching(vehicles, search, ATTEMPTS);
            options.policy.augment = vehicles;
            options.threads = 1 + vehicles;
            wf_summary summary = solve(problem, options).summary;
            if (search == WF_SEARCH_SGBS) {
                assert_in_range(summary.rollouts, starts + 1, ATTEMPTS * starts);
                continue;
            }
            int64_t attempts = search != WF_SEARCH_GREEDY ? ATTEMPTS : vehicles ? WF_IMAGES : 1;
            assert_int_equal(summary.iterations, attempts);
            assert_int_equal(summary.rollouts, attempts * (starts + (search == WF_SEARCH_EAS)));
            assert_int_equal(summary.stop,
                             search == WF_SEARCH_GREEDY ? WF_STOP_FINISHED : WF_STOP_ITERATIONS);
        }
        wf_problem_free(problem);
    }
}

static void sgbs_begins_from_the_greedy_attempt(void **state) {
    (void)state;
    int32_t gains = 0;
    for (int32_t model = 0; model < MODELS; model++) {
        wf_problem *problem = random_problem(model & 1, NODES, (uint64_t)model);
        outcome greedy = solve(problem, searching(model, WF_SEARCH_GREEDY, 0));
        wf_options options = searching(model, WF_SEARCH_SGBS, 0);
        options.policy.beam = options.policy.expansion = 1;
        assert_same(solve(problem, options), greedy);
        for (int32_t widths = 0; widths < 4; widths++) {
            options.policy.beam = widths & 1 ? NODES + 2 : 1;
            options.policy.expansion = widths & 2 ? NODES + 2 : 2;
            double cost = solve(problem, options).summary.cost;
            assert_true(cost <= greedy.summary.cost + 1e-9);
            gains += cost < greedy.summary.cost - 1e-9;
        }
        wf_problem_free(problem);
    }
    assert_in_range(gains, 8, 16);
}

static bool differ(const wf_problem *problem, wf_options one, wf_options other) {
    return solve(problem, one).summary.cost != solve(problem, other).summary.cost;
}

/* The published network is far from the optimum untrained, so other draws give other costs. */
static void a_silent_memory_changes_nothing(void **state) {
    (void)state;
    for (int32_t model = 2; model < MODELS; model++) {
        wf_problem *problem = random_problem(model & 1, MOST_NODES, 1);
        wf_memory_network *network = wf_memory_network_in(models[model], models[model]->weights);
        wf_memory_network kept = *network;
        wf_options plain = searching(model, WF_SEARCH_COMPASS, 64);
        plain.policy.starts = 3;
        wf_options both = plain;
        both.policy.search = WF_SEARCH_MEMENTO_COMPASS;
        network->last_bias = 3;
        both.policy.memory_from = 0.76;
        assert_same(solve(problem, both), solve(problem, plain));
        both.policy.memory_from = 0.1;
        assert_true(differ(problem, both, plain));
        plain.policy.search = WF_SEARCH_SAMPLE;
        both = plain;
        both.policy.search = WF_SEARCH_MEMENTO;
        assert_true(differ(problem, both, plain));
        *network = (wf_memory_network){0};
        assert_same(solve(problem, both), solve(problem, plain));
        *network = kept;
        wf_problem_free(problem);
    }
}

static void eas_beats_sampling_with_an_untrained_network(void **state) {
    (void)state;
    for (int32_t model = 2; model < MODELS; model++) {
        wf_problem *problem = random_problem(model & 1, MOST_NODES, 1);
        assert_true(solve(problem, searching(model, WF_SEARCH_EAS, 200)).summary.cost <
                    solve(problem, searching(model, WF_SEARCH_SAMPLE, 200)).summary.cost);
        wf_problem_free(problem);
    }
}

static void a_search_ends_at_its_time_its_target_or_when_cancelled(void **state) {
    (void)state;
    EACH_SEARCH(search) {
        int32_t model = search % 2;
        wf_problem *problem = random_problem(model, MOST_NODES, 1);
        wf_options options = searching(model, search, 0);
        options.policy.augment = true;
        options.time = 1e-9;
        assert_int_equal(solve(problem, options).summary.stop, WF_STOP_TIME);
        options = searching(model, search, 5);
        options.target = solve(problem, options).summary.cost;
        wf_summary reached = solve(problem, options).summary;
        assert_true(reached.stop == WF_STOP_TARGET && reached.cost <= options.target);
        options = searching(model, search, 1000000000);
        watcher seen = {pthread_self(), .last_call = 2, .latest.cost = INFINITY, .orderly = true};
        options.on_progress = watch;
        options.user = &seen;
        options.threads = 2;
        if (search != WF_SEARCH_GREEDY)
            assert_int_equal(solve(problem, options).summary.stop, WF_STOP_CANCELLED);
        assert_true(seen.orderly);
        wf_problem_free(problem);
    }
}

static void assert_refused(wf_problem *problem, wf_options options, const char *words) {
    wf_plan *plan = NULL;
    wf_error error;
    assert_int_equal(wf_solve(problem, &options, &plan, &error), WF_ERR_INPUT);
    assert_says(&error, words);
    wf_problem_free(problem);
}

static void what_a_policy_cannot_do_is_refused(void **state) {
    (void)state;
    wf_options options = searching(0, WF_SEARCH_GREEDY, 0);
    wf_problem *problem = NULL;
    assert_int_equal(wf_problem_from_matrix((double[]){0, 1, 1, 0}, 2, &problem, NULL), WF_OK);
    assert_refused(problem, options, "matrix");
    assert_refused(random_problem(true, 5, 1), options, "trained for tours");
    assert_refused(random_problem(false, WF_MAX_POLICY_STOPS + 1, 1), options, "at most 2048");
    problem = random_problem(true, 2, 1);
    assert_int_equal(wf_problem_set_windows(problem, NULL, (double[]){9, 9}, NULL), WF_OK);
    assert_refused(problem, searching(1, WF_SEARCH_GREEDY, 0), "time windows");
    options.policy.temperature = 1;
    assert_refused(random_problem(false, 5, 1), options, "temperature goes with");
    wf_model *plain = random_model(tiny_shape(false, false), WF_COMPASS_NONE, 1);
    options.policy = (wf_policy_options){.model = plain, .search = WF_SEARCH_COMPASS};
    assert_refused(random_problem(false, 5, 1), options, "no compass part");
    wf_model_free(plain);
}

/* Finite weights may still overflow, and the scores are then not numbers. */
static void weights_that_overflow_still_give_a_plan(void **state) {
    (void)state;
    for (int32_t kind = 0; kind < 4; kind++) {
        wf_model *model = random_model(tiny_shape(kind & 1, kind & 2), WF_COMPASS_DECODER, 1);
        for (size_t i = 0; i < model->layout.size; i++)
            model->weights[i] *= 1e30F;
        wf_problem *problem = random_problem(kind & 1, 6, 1);
        EACH_SEARCH(search) {
            wf_options options = searching(kind, search, 18);
            options.policy.model = model;
            assert_true(solve(problem, options).summary.cost > 0);
        }
        wf_problem_free(problem);
        wf_model_free(model);
    }
}

static int make_models(void **state) {
    (void)state;
    for (int32_t i = 0; i < MODELS; i++) {
        wf_shape shape = tiny_shape(i & 1, i & 2);
        shape.decoder_hidden = i % 3 ? 16 : 0;
        models[i] = random_model(shape, WF_COMPASS_DECODER, 1);
    }
    return 0;
}

static int free_models(void **state) {
    (void)state;
    for (int32_t i = 0; i < MODELS; i++)
        wf_model_free(models[i]);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(demands_that_fill_a_vehicle_exactly_share_it),
        cmocka_unit_test(units_threads_and_earlier_searches_change_nothing),
        cmocka_unit_test(rollouts_are_counted_alike),
        cmocka_unit_test(sgbs_begins_from_the_greedy_attempt),
        cmocka_unit_test(a_silent_memory_changes_nothing),
        cmocka_unit_test(eas_beats_sampling_with_an_untrained_network),
        cmocka_unit_test(a_search_ends_at_its_time_its_target_or_when_cancelled),
        cmocka_unit_test(what_a_policy_cannot_do_is_refused),
        cmocka_unit_test(awkward_problems_get_checked_plans),
        cmocka_unit_test(weights_that_overflow_still_give_a_plan),
    };
    return cmocka_run_group_tests(tests, make_models, free_models);
}
