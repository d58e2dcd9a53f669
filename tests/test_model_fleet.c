/* Vehicles in the model: the setters, the checker and the schedule. */
#include "base/random.h"
#include "reading.h"

enum { LINE = 5 };

/* A depot at 0 and stops at 10, 20, 30 and 40 on a line. */
static wf_problem *line_problem(void) {
    static const double XY[2 * LINE] = {0, 0, 10, 0, 20, 0, 30, 0, 40, 0};
    wf_problem *problem = NULL;
    assert_int_equal(wf_problem_from_points(XY, LINE, &problem, NULL), WF_OK);
    return problem;
}

/* Returns the cost where `words` is NULL and the plan must pass. */
static double judge(const wf_problem *problem, const char *routes, const char *words) {
    wf_plan *plan = plan_of(routes);
    wf_error error = {""};
    double cost = 0;
    wf_status status = wf_check(problem, plan, &cost, &error);
    wf_plan_free(plan);
    if (status != (words ? WF_ERR_INFEASIBLE : WF_OK))
        fail_msg("%s gave status %d: %s", routes, status, error.message);
    if (words)
        assert_says(&error, words);
    return cost;
}

static void assert_contradiction(wf_problem *problem, const char *words) {
    wf_plan *plan = plan_of("01234");
    wf_error error;
    assert_int_equal(wf_check(problem, plan, NULL, &error), WF_ERR_INPUT);
    assert_says(&error, words);
    wf_plan_free(plan);
    wf_problem_free(problem);
}

static void routes_begin_at_the_depot_and_share_the_stops(void **state) {
    (void)state;
    wf_problem *problem = line_problem();
    judge(problem, "012 034", "several routes");
    wf_problem_set_vehicles(problem, 2, NULL);
    assert_near(judge(problem, "012 0 034", NULL), 40 + 80, 0);
    judge(problem, "01 02 034", "uses 3 vehicles, but the limit is 2");
    judge(problem, "012 304", "route 2 must begin at the depot");
    judge(problem, "0120 034", "route 1 visits the depot, stop 1, again at position 4");
    judge(problem, "012 0324", "stop 3 twice, at position 3 of route 1 and position 3 of route 2");
    judge(problem, "012 04", "misses stop 4; it visits 4 of 5");
    judge(problem, "012 0349", "position 4 of route 2 holds 9");
    wf_problem_set_ends(problem, true, 2, WF_NO_STOP, NULL);
    assert_near(judge(problem, "210 234", NULL), 20 + 20, 0);
    wf_problem_free(problem);
}

/* In binary, 1.1 + 2.2 is a little more than 3.3. */
static void decimal_loads_fit_exactly_and_no_more(void **state) {
    (void)state;
    wf_problem *problem = line_problem();
    wf_problem_set_demands(problem, (double[]){0, 1.1, 2.2, 3.3, 1e-9}, NULL);
    wf_problem_set_capacity(problem, 3.3, NULL);
    judge(problem, "012 03 04", NULL);
    judge(problem, "012 034", "route 2 has a load of 3.300000001, but the capacity is 3.3");
    judge(problem, "0132 04", "exceeded at stop 4");
    wf_problem_free(problem);
}

static void lateness_names_the_route_the_stop_and_the_times(void **state) {
    (void)state;
    wf_problem *problem = line_problem();
    wf_problem_set_windows(problem, NULL, (double[]){85, 10, 25, 99, 99}, NULL);
    wf_problem_set_service(problem, (double[]){0, 5, 5, 5, 5}, NULL);
    judge(problem, "012 03 04", NULL);
    judge(problem, "03 021 04",
          "route 2 is late: it reaches stop 2 at 35, but the latest time there is 10");
    judge(problem, "012 034", "route 2 is late: it returns to stop 1 at 90");
    wf_problem_set_ends(problem, true, 0, WF_NO_STOP, NULL);
    wf_problem_set_windows(problem, NULL, (double[]){0, 10, 25, 99, 99}, NULL);
    judge(problem, "01234", NULL);
    wf_problem_set_max_duration(problem, 59, NULL);
    judge(problem, "01234", "duration of 60, but the limit is 59");
    wf_problem_free(problem);
}

static void travel_time_comes_from_durations_then_speed_then_cost(void **state) {
    (void)state;
    double durations[LINE * LINE];
    for (int32_t leg = 0; leg < LINE * LINE; leg++)
        durations[leg] = leg == 1 * LINE + 2 ? INFINITY : leg + 0.25;
    wf_problem *problem = line_problem();
    assert_near(wf_problem_duration(problem, 0, 3), 30, 0);
    wf_problem_set_speed(problem, 0.6, NULL); /* ten metres a minute */
    assert_near(wf_problem_duration(problem, 0, 3), 3, 1e-15);
    wf_problem_set_speed(problem, 0, NULL);
    wf_problem_set_rounding(problem, WF_ROUND_NEAREST, NULL);
    wf_problem_set_durations(problem, durations, NULL);
    assert_near(wf_problem_duration(problem, 0, 3), 3.25, 0);
    assert_near(wf_problem_duration(problem, 3, 3), 0, 0);
    assert_true(isnan(wf_problem_duration(problem, 0, LINE)));
    wf_problem_set_vehicles(problem, 1, NULL);
    judge(problem, "01234", "route 1 takes the forbidden leg from stop 2 to stop 3");
    judge(problem, "04321", NULL);
    wf_plan *plan = plan_of("01234");
    wf_route_summary whole;
    assert_int_equal(wf_plan_schedule(problem, plan, 0, &whole, NULL, NULL), WF_OK);
    assert_near(whole.duration, INFINITY, 0);
    wf_plan_free(plan);
    wf_problem_set_vehicles(problem, 0, NULL);
    assert_contradiction(problem, "--vehicles 1");
}

static void settings_that_contradict_each_other_are_refused(void **state) {
    (void)state;
    wf_problem *problem = line_problem();
    wf_problem_set_demands(problem, (double[]){0, 1, 1, 1, 1}, NULL);
    assert_contradiction(problem, "give --capacity");
    wf_problem_set_capacity(problem = line_problem(), 9, NULL);
    assert_contradiction(problem, "no demands");
    wf_problem_set_capacity(problem = line_problem(), 9, NULL);
    wf_problem_set_demands(problem, (double[]){1, 1, 1, 1, 0}, NULL);
    assert_contradiction(problem, "--start");
    wf_problem_set_vehicles(problem = line_problem(), 2, NULL);
    wf_problem_set_ends(problem, true, 0, 4, NULL);
    assert_contradiction(problem, "--end");
    wf_problem_set_vehicles(problem = line_problem(), 2, NULL);
    wf_problem_fix_leg(problem, 1, 2, NULL);
    assert_contradiction(problem, "fixed legs");
    wf_problem_set_max_duration(problem = line_problem(), 500, NULL);
    wf_problem_set_clock(problem, true);
    assert_contradiction(problem, "give --speed");
    wf_problem_set_speed(problem = line_problem(), 30, NULL);
    wf_problem_set_durations(problem, (double[LINE * LINE]){0}, NULL);
    assert_contradiction(problem, "keep one");
    wf_problem_from_matrix((double[LINE *LINE]){0, -1}, LINE, &problem, NULL);
    wf_problem_set_max_duration(problem, 500, NULL);
    assert_contradiction(problem, "negative");
}

static void bad_values_are_refused_and_change_nothing(void **state) {
    (void)state;
    wf_problem *problem = line_problem();
    wf_plan *plan = NULL;
    wf_error error;
    const wf_status statuses[] = {
        wf_problem_set_demands(problem, (double[LINE]){0, NAN}, NULL),
        wf_problem_set_service(problem, (double[LINE]){0, -1}, NULL),
        wf_problem_set_windows(problem, (double[LINE]){INFINITY}, NULL, NULL),
        wf_problem_set_durations(problem, (double[LINE * LINE]){0, -1}, NULL),
        wf_problem_set_capacity(problem, 0, NULL),
        wf_problem_set_max_duration(problem, NAN, NULL),
        wf_problem_set_speed(problem, -5, NULL),
        wf_problem_set_vehicles(problem, -1, NULL),
        wf_plan_from_routes((int32_t[]){0}, (int32_t[]){2, -1}, 2, &plan, NULL),
        wf_problem_set_windows(problem, (double[LINE]){0, 0, 7}, (double[LINE]){9, 9, 6}, &error)};
    for (int32_t i = 0; i < COUNT(statuses); i++)
        assert_int_equal(statuses[i], WF_ERR_INPUT);
    assert_says(&error, "stop 3 has its earliest time, 7, after its latest, 6");
    assert_near(judge(problem, "23401", NULL), 80, 0); /* still one loop, from anywhere */
    wf_problem_free(problem);
}

typedef struct {
    double earliest[LINE], latest[LINE], service[LINE], limit;
    bool open;
} timetable;

/* Drives 0 1 2 3 4 from a given start, and says whether every rule is kept. */
static bool simulate(const timetable *rules, double start, wf_visit *visits, double *duration) {
    double now = start;
    bool kept = true;
    for (int32_t stop = 0; stop < LINE; stop++) {
        visits[stop].arrival = now += stop ? 10 : 0;
        visits[stop].start = now = fmax(now, rules->earliest[stop]);
        kept &= now <= rules->latest[stop];
        now += rules->service[stop];
    }
    now += rules->open ? 0 : 40;
    *duration = now - start;
    return kept && (rules->open || now <= rules->latest[0]) && *duration <= rules->limit;
}

static timetable random_timetable(wf_random *random) {
    timetable rules = {.open = wf_random_below(random, 2),
                       .limit = 60 + wf_random_below(random, 120)};
    for (int32_t stop = 0; stop < LINE; stop++) {
        rules.earliest[stop] = wf_random_below(random, 20 + 40 * stop);
        rules.latest[stop] = rules.earliest[stop] + wf_random_below(random, stop ? 200 : 500);
        rules.service[stop] = wf_random_below(random, 6);
    }
    return rules;
}

/* The first start that keeps the rules without a wait at the first stop, else the last that keeps
 * them; -1 where none does. With whole numbers for data, only whole starts need trying. */
static int32_t best_start(const timetable *rules) {
    wf_visit visits[LINE];
    double duration = 0;
    int32_t best = -1;
    for (int32_t start = (int32_t)rules->earliest[0]; start <= rules->latest[0]; start++)
        if (simulate(rules, start, visits, &duration)) {
            best = start;
            if (visits[1].start == visits[1].arrival)
                break;
        }
    return best;
}

static void the_schedule_agrees_with_trying_every_start(void **state) {
    (void)state;
    enum { TRIALS = 4000 };
    wf_random random = wf_random_seeded(1);
    wf_problem *problem = line_problem();
    wf_plan *plan = plan_of("01234");
    int32_t feasible = 0;
    for (int32_t trial = 0; trial < TRIALS; trial++) {
        timetable rules = random_timetable(&random);
        wf_problem_set_windows(problem, rules.earliest, rules.latest, NULL);
        wf_problem_set_service(problem, rules.service, NULL);
        wf_problem_set_max_duration(problem, rules.limit, NULL);
        wf_problem_set_ends(problem, rules.open, 0, WF_NO_STOP, NULL);
        int32_t start = best_start(&rules);
        assert_int_equal(wf_check(problem, plan, NULL, NULL),
                         start < 0 ? WF_ERR_INFEASIBLE : WF_OK);
        if (start < 0)
            continue;
        feasible++;
        wf_visit expected[LINE];
        wf_visit found[LINE];
        wf_route_summary whole;
        double duration = 0;
        simulate(&rules, start, expected, &duration);
        assert_int_equal(wf_plan_schedule(problem, plan, 0, &whole, found, NULL), WF_OK);
        assert_near(whole.departure, start, 0);
        assert_near(whole.duration, duration, 0);
        for (int32_t stop = 0; stop < LINE; stop++) {
            assert_near(found[stop].arrival, expected[stop].arrival, 0);
            assert_near(found[stop].start, expected[stop].start, 0);
        }
    }
    assert_in_range(feasible, TRIALS / 10, TRIALS * 9 / 10);
    assert_int_equal(wf_plan_schedule(problem, plan, 1, NULL, NULL, NULL), WF_ERR_INPUT);
    wf_plan_free(plan);
    wf_problem_free(problem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(routes_begin_at_the_depot_and_share_the_stops),
        cmocka_unit_test(decimal_loads_fit_exactly_and_no_more),
        cmocka_unit_test(lateness_names_the_route_the_stop_and_the_times),
        cmocka_unit_test(travel_time_comes_from_durations_then_speed_then_cost),
        cmocka_unit_test(settings_that_contradict_each_other_are_refused),
        cmocka_unit_test(bad_values_are_refused_and_change_nothing),
        cmocka_unit_test(the_schedule_agrees_with_trying_every_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
