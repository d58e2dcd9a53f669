/* Obstacles to vehicle routes: each is found and explained, and none is found where a plan exists.
 */
#include "fleet_oracles.h"
#include "solve/fleet_obstacles.h"
#include "unlimited.h"

static wf_status find_obstacle(const wf_problem *problem, bool cancelled, wf_error *error) {
    means with;
    begin_means(&with);
    if (cancelled)
        wf_budget_stop(&with.budget, WF_STOP_CANCELLED);
    wf_status status = wf_find_fleet_obstacle(problem, &with.budget, &with.arena, error);
    assert_null(with.arena.newest);
    return status;
}

static void every_obstacle_is_real(void **state) {
    (void)state;
    int32_t found = 0;
    for (int32_t seed = 0; seed < 300 * FAMILIES; seed++) {
        fleet_trial *self = small_fleet(seed);
        wf_error error = {""};
        if (find_obstacle(self->base.problem, false, &error) != WF_OK) {
            verify_proof(self, &error);
            found++;
        }
        end_fleet(self);
    }
    assert_true(found > 20 * FAMILIES);
}

/* A search that is cut short must err on the side of a plan. */
static void a_planted_plan_has_no_obstacle(void **state) {
    (void)state;
    for (int32_t seed = 0; seed < 30 * FAMILIES; seed++) {
        int32_t count = seed % 15 ? 10 + seed % 50 : 130;
        fleet_trial *self = plant_fleet(seed, count, 1 + seed % 9 * count / 12, 0);
        EXPECT(self, price_routes(self, &self->planted, STRICT) < INFINITY, "a faulty trial");
        wf_error error = {""};
        EXPECT(self, find_obstacle(self->base.problem, seed % 2, &error) == WF_OK, "%s",
               error.message);
        end_fleet(self);
    }
}

/* NULL `words` means that there is no obstacle. */
static void require_words(const wf_problem *problem, const char *words) {
    wf_error error = {""};
    wf_status status = find_obstacle(problem, false, &error);
    assert_says(&error, words ? words : "");
    if (status != (words ? WF_ERR_INFEASIBLE : WF_OK))
        fail_msg("status %d: %s", status, error.message);
}

static void each_obstacle_is_explained(void **state) {
    (void)state;
    static const struct {
        const char *text;
        double capacity, max_duration;
        int32_t vehicles;
        const char *words;
    } CASES[] = {
        {"name,x,y,demand\nD,0,0,0\nA,1,0,11\nB,2,0,12.5\nC,3,0,10\n", 10, 0, 0,
         "'B' has a demand of 12.5, but the capacity is 10 (1 more stop has"},
        {"x,y,demand\n0,0,0\n1,0,7\n2,0,7\n3,0,7\n", 10, 0, 2,
         "at least 3 vehicles are needed, but the limit is 2: the total demand is 21 and the fleet "
         "holds 20;"},
        {"x,y,demand,latest\n0,0,0,99\n1,0,7,99\n2,0,7,99\n", 10, 50, 1,
         "holds 10; raise --vehicles or --capacity"},
        {"id,name,x,y,demand\n7,D,0,0,0\n8,Inn,1,0,1\n9,Inn,2,0,11\n", 10, 0, 0,
         "'Inn' (9) has a demand"},
        {"name,x,y,demand\nD,0,0,0\nInn,1,0,1\nInn,2,0,11\n", 10, 0, 0,
         "'Inn' (stop 3) has a demand"},
        {"x,y,demand\n0,0,0\n1,0,6\n2,0,6\n3,0,6\n", 10, 0, 2, "20, but whole orders do not pack"},
        {"x,y,demand\n0,0,0\n1,0,1.1\n2,0,2.2\n3,0,3.3\n", 3.3, 0, 2, NULL},
        {"name,x,y,earliest,latest\nD,0,0,2,99\nA,3,4,0,6\n", 0, 0, 0,
         "reach 'A' before 7, but its latest time is 6"},
        {"name,x,y,earliest,latest,service\nD,0,0,0,20,0\nA,3,4,14,16,2\n", 0, 0, 0,
         "'A' can be back before 21, but the depot closes at 20"},
        {"name,x,y,service\nD,0,0,1\nA,3,4,2\n", 0, 12, 0,
         "'A' takes at least 13, but the limit on duration is 12"},
        {"x,y,earliest,latest,service\n0,0,0,99,0\n1,0,10,14,5\n1,0,14,14.5,1\n", 0, 0, 1,
         "2 stops being served at once, at 14.5;"},
        {"x,y,earliest,latest\n0,0,0,99\n9,0,10,12\n0,9,10,12\n-9,0,10,12\n", 0, 0, 2,
         "of 3 stops, among them"},
        {"x,y,earliest,latest,service\n0,0,0,99,0\n1,0,10,20,6\n1,0,10,20,6\n1,0,10,20,6\n"
         "1,0,0,90,6\n",
         0, 0, 1, "take 18 of service between 10 and 26"},
        {"x,y,service\n0,0,0\n1,0,5\n2,0,5\n3,0,5\n", 0, 18.5, 1,
         "service takes 15 in all and travel to the stops at least 3"},
        {"x,y,service\n0,0,0\n1,0,0\n9,0,4\n9,0,4\n9,0,4\n9,0,4\n9,0,4\n", 0, 26, 2,
         "at least 3 vehicles"},
        {"0,1,inf\n1,0,inf\n1,1,0\n", 0, 0, 2,
         "no chain of allowed legs leads from stop 1 to stop 3"},
        {"0,1,1\n1,0,1\ninf,inf,0\n", 0, 0, 2,
         "no chain of allowed legs leads from stop 3 to stop 1"},
        {"0,1,inf\n1,0,1\ninf,1,0\n", 0, 0, 2, "only one other stop to stop 3"},
        {"0,1,1\n1,0,inf\n1,inf,0\n", 0, 0, 1, "stop 2 and 1 more must each begin a route"},
        {"0,1,50\n50,0,1\n1,50,0\n", 0, 3, 0, NULL},
        {"0,1,50\n50,0,1\n1,50,0\n", 0, 2.5, 0, "takes at least 3"},
    };
    for (int32_t i = 0; i < COUNT(CASES); i++) {
        wf_problem *problem = must_read(CASES[i].text);
        problem->fleet.capacity = CASES[i].capacity ? CASES[i].capacity : INFINITY;
        problem->fleet.max_duration = CASES[i].max_duration ? CASES[i].max_duration : INFINITY;
        problem->fleet.vehicles = CASES[i].vehicles;
        require_words(problem, CASES[i].words);
        wf_problem_free(problem);
    }
}

/* A degree of latitude is 111.2 km. */
static void times_are_shown_as_the_input_has_them(void **state) {
    (void)state;
    wf_problem *problem =
        must_read("name,lat,lon,earliest,latest\nD,50,8,08:00,18:00\nA,51,8,08:00,09:30\n");
    assert_int_equal(wf_problem_set_speed(problem, 60, NULL), WF_OK);
    require_words(problem, "'A' before 09:51:12, but its latest time is 09:30");
    wf_problem_free(problem);
}

/* Steps of 1.4 along a line are rounded to 1, so the last stop is reached soonest through all the
 * others. The larger line is bounded without a search. */
static void rounding_makes_a_detour_quicker(void **state) {
    (void)state;
    for (int32_t count = 20; count <= 2000; count *= 100) {
        double *xy = test_calloc(2 * (size_t)count, sizeof *xy);
        double *latest = test_calloc((size_t)count, sizeof *latest);
        for (int32_t stop = 0; stop < count; stop++) {
            xy[2 * stop] = 1.4 * stop;
            latest[stop] = stop ? stop : INFINITY;
        }
        wf_problem *problem = NULL;
        assert_int_equal(wf_problem_from_points(xy, count, &problem, NULL), WF_OK);
        assert_int_equal(wf_problem_set_rounding(problem, WF_ROUND_NEAREST, NULL), WF_OK);
        assert_int_equal(wf_problem_set_vehicles(problem, 1, NULL), WF_OK);
        assert_int_equal(wf_problem_set_windows(problem, NULL, latest, NULL), WF_OK);
        require_words(problem, NULL);
        problem->fleet.latest[count - 1] /= 2;
        require_words(problem, "no vehicle can reach");
        wf_problem_free(problem);
        test_free(xy);
        test_free(latest);
    }
}

/* Every leg takes 1, so a route of duration 51 serves 50 of the 500 customers. */
static void travel_in_a_large_matrix_calls_for_vehicles(void **state) {
    (void)state;
    enum { STOPS = 501 };
    trial self = begin_trial(0, STOPS);
    double *costs = test_calloc((size_t)STOPS * STOPS, sizeof *costs);
    for (int32_t leg = 0; leg < STOPS * STOPS; leg++)
        costs[leg] = 1;
    adopt_costs(&self, costs, false);
    self.problem->fleet.max_duration = 51;
    self.problem->fleet.vehicles = 10;
    require_words(self.problem, NULL);
    self.problem->fleet.vehicles = 9;
    require_words(self.problem, "at least 10 vehicles");
    end_trial(&self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_obstacle_is_real),
        cmocka_unit_test(a_planted_plan_has_no_obstacle),
        cmocka_unit_test(each_obstacle_is_explained),
        cmocka_unit_test(times_are_shown_as_the_input_has_them),
        cmocka_unit_test(rounding_makes_a_detour_quicker),
        cmocka_unit_test(travel_in_a_large_matrix_calls_for_vehicles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
