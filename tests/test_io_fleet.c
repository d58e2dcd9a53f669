/* Reading loads and times from VRPLIB, Solomon files and sheets. */
#include "model/problem.h"
#include "reading.h"

#define HEAD "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\n"
#define NODES HEAD "NODE_COORD_SECTION\n1 0 0\n2 3 4\n3 6 8\n"
#define DEMANDS "DEMAND_SECTION\n1 0\n2 1.5\n3 7\n"
#define WINDOWS "TIME_WINDOW_SECTION\n1 0 1000\n2 480 570\n3 750 810\n"
#define COLUMNS "CUST NO. XCOORD. YCOORD. DEMAND READY TIME DUE DATE SERVICE TIME\n"
#define SOLOMON "T3\n\nVEHICLE\nNUMBER CAPACITY\n 2 9\n\nCUSTOMER\n" COLUMNS
#define CUSTOMERS "0 0 0 0 0 1000 0\n1 3 4 1.5 480 570 5\n2 6 8 7 750 810 5\n"

static void assert_three(const double *found, double a, double b, double c) {
    assert_non_null(found);
    assert_memory_equal(found, ((double[]){a, b, c}), 3 * sizeof(double));
}

/* Every text here describes the same three stops. */
static wf_problem *read_orders(const char *text) {
    wf_problem *problem = must_read(text);
    assert_int_equal(wf_problem_size(problem), 3);
    assert_near(wf_problem_cost(problem, 0, 2), 10, 0);
    assert_three(problem->fleet.demands, 0, 1.5, 7);
    assert_three(problem->fleet.earliest, 0, 480, 750);
    assert_three(problem->fleet.latest, 1000, 570, 810);
    assert_three(problem->fleet.service, 0, 5, 5);
    return problem;
}

static void library_files_read_alike_in_every_spelling(void **state) {
    (void)state;
    static const char *const TEXTS[] = {
        "TYPE : VRPTW\nCAPACITY : 9\nVEHICLES : 2\nSERVICE_TIME : 5\n" NODES DEMANDS WINDOWS
        "DEPOT_SECTION\n 1\n -1\nEOF",
        "NAME: T-n3-k1\r\ntype:\tCVRPTW\t\r\n" NODES "DEPOT_SECTION :\r\n1\r\nCAPACITY 9.0\r\n"
        "DEMAND_SECTION:\n3 7\n2 1.5\n-1\nSERVICE_TIME_SECTION\n1 0\n2 5\n3 5\n" WINDOWS
        "NUM_VEHICLES: 2\nDISTANCE: 0",
        "CAPACITY: 9\nVEHICLES: 2\nSERVICE_TIME: 5\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\n"
        "EDGE_WEIGHT_FORMAT: LOWER_ROW\n" DEMANDS "EDGE_WEIGHT_SECTION\n5 10 5\n" WINDOWS,
        SOLOMON "\u00a0\r\n" CUSTOMERS "\r\n",
        "T3\nVEHICLE NUMBER 2\nCAPACITY 9\n" COLUMNS CUSTOMERS,
    };
    for (int32_t i = 0; i < COUNT(TEXTS); i++) {
        wf_problem *problem = read_orders(TEXTS[i]);
        assert_near(problem->fleet.capacity, 9, 0);
        assert_near(problem->fleet.max_duration, INFINITY, 0);
        assert_int_equal(problem->fleet.vehicles, 2);
        wf_problem_free(problem);
    }
}

static void types_and_depots_shape_the_problem(void **state) {
    (void)state;
    wf_problem *problem = must_read("TYPE: OVRP\nSERVICE_TIME: 2\nDISTANCE: 70.5\n" HEAD
                                    "NODE_COORD_SECTION\n7 0 0\n5 3 4\n0 6 8\nDEPOT_SECTION\n5 -1");
    assert_true(problem->open);
    assert_int_equal(wf_depot(problem), 1);
    assert_three(problem->fleet.service, 2, 0, 2);
    assert_near(problem->fleet.max_duration, 70.5, 0);
    wf_problem_free(problem);
    problem = must_read("TYPE: TSPTW\n" NODES WINDOWS);
    assert_int_equal(problem->fleet.vehicles, 1);
    wf_problem_free(problem);
    problem = must_read(SOLOMON "0 0 0 0 0 99 0\n1 2 2 1 0 99 0\n");
    assert_id(problem, 0, "0");
    assert_near(wf_problem_duration(problem, 0, 1), 2.8, 0);
    wf_problem_free(problem);
}

static void faults_in_library_files_are_named(void **state) {
    (void)state;
    static const refusal CASES[] = {
        {"TYPE: CVRP\n" NODES, "without the DEMAND_SECTION that TYPE CVRP needs"},
        {"TYPE: VRPTW\n" NODES DEMANDS, "without the TIME_WINDOW_SECTION"},
        {"TYPE: MDVRP\n" NODES,
         "line 1: TYPE MDVRP is not supported; Wayfare does not model several depots"},
        {NODES "DEPOT_SECTION\n1\n2\n-1", "line 9: DEPOT_SECTION must hold one node number"},
        {NODES "DEPOT_SECTION\n4\n-1", "line 8: DEPOT_SECTION names node 4"},
        {NODES "BACKHAUL_SECTION\n2 -1", "pickups"},
        {NODES "RELEASE_TIME_SECTION:\n1 0", "release times"},
        {NODES "PRIZE_SECTION\n1 0", "prizes"},
        {NODES "CAPACITY_SECTION\n1 5", "vehicles that differ"},
        {NODES "CAPACITY: 5 6", "one value too many"},
        {NODES "CAPACITY: 0", "line 7: CAPACITY must be above 0"},
        {NODES "CAPACITY:\n", "line 7: this line of CAPACITY ends before"},
        {NODES "VEHICLES: 2.5", "whole number"},
        {NODES DEMANDS DEMANDS, "line 11: DEMAND_SECTION is given twice"},
        {NODES "DEMAND_SECTION\n1 0\n2 1\n", "without a line for stop 3"},
        {NODES "DEMAND_SECTION\n1 0\n2 1\n2 1", "line 10: stop 2 appears twice"},
        {NODES "DEMAND_SECTION\n1 0\n2 -4\n3 1", "line 9: the demand is -4"},
        {NODES "DEMAND_SECTION\n1 0 0\n2 1 1\n3 1 1", "several kinds of load"},
        {NODES "TIME_WINDOW_SECTION\n1 0 9\n2 8 7\n3 0 9",
         "line 9: stop 2 has its earliest time, 8"},
        {NODES "SERVICE_TIME: 1\nSERVICE_TIME_SECTION\n1 0", "keep one"},
        {SOLOMON "0 0 0 0 0 9 0\n1 2 2 1 0",
         "line 10: this line of CUSTOMER ends before its latest"},
        {SOLOMON "0 0 0 0 0 9 0 0 1", "pickups"},
        {SOLOMON "0 0 0 0 0 9 0\n0 1 1 0 0 9 0", "customer 0 appears twice"},
        {SOLOMON, "no stops"},
        {"VEHICLE\nNUMBER CAPACITY\n25\n" COLUMNS CUSTOMERS, "line 1: VEHICLE needs"},
    };
    assert_refusals(CASES, COUNT(CASES));
}

#define SHEET "x,y,demand,earliest,latest,service\n"

static void sheets_read_alike_however_they_are_saved(void **state) {
    (void)state;
    static const char *const TEXTS[] = {
        "Cust\tx\ty\tdemand\tearliest\tlatest\tservice\tdepot\nA\t0\t0\t0\t0\t1000\t0\tA\n"
        "B\t3\t4\t1.5\t480\t570\t5\tA\nC\t6\t8\t7\t750\t810\t5\tA\n",
        SHEET "0,0,0,0,1000,0\n3,4,1.5,480,570,5\n6,8,7,750,810,5\n",
        SHEET "0,0,,,16:40,\n3,4,1.5,8:00,09:30,5\n6,8,7,12:30:00,13:30:00.000,0:05\n",
        SHEET "0,0,-,12:00 AM,4:40 pm\n3,4,1.5 kg,8 AM,9:30\u202fAM,5 min\n"
              "6,8,7 kg,12:30 PM,1:30:00 p.m.,00:05:00\n",
        "Service Time (min);Latest;Earliest;Demand (kg);X;Y\n;16h40;;;0;0\n5;9:30 "
        "Uhr;8:00;1,5;3;4\n"
        "5,0;13:30;12:30;7;6;8\nTotal;;;8,5;;\n",
        "x,y,demand_kg,time window,service\n0,0,0,-16:40,0\n3,4,1.5,08:00 - 09:30,5\n"
        "6,8,7,12:30\u201313:30,5\n",
        "CUST NO.,XCOORD.,YCOORD.,DEMAND,READY TIME,DUE DATE,SERVICE TIME\n1,0,0,0,0,1000,0\n"
        "2,3,4,1.5,480,570,5\n3,6,8,7,750,810,5\n",
        "CUST NO.\tXCOORD.\tYCOORD.\tDEMAND\tREADY TIME\tDUE DATE\tSERVICE "
        "TIME\n1\t0\t0\t0\t0\t1000\t0\n"
        "2\t3\t4\t1.5\t480\t570\t5\n3\t6\t8\t7\t750\t810\t5\n",
    };
    for (int32_t i = 0; i < COUNT(TEXTS); i++) {
        wf_problem *problem = read_orders(TEXTS[i]);
        assert_int_equal(problem->fleet.clock, strchr(TEXTS[i], ':') != NULL);
        wf_problem_free(problem);
    }
}

static void empty_cells_set_no_limit(void **state) {
    (void)state;
    wf_problem *problem = must_read("x,y,latest\n0,0,\n1,1,26:00\n2,2,inf\n");
    assert_three(problem->fleet.earliest, 0, 0, 0);
    assert_three(problem->fleet.latest, INFINITY, 26 * 60, INFINITY);
    wf_problem_free(problem);
    problem = must_read("lat,lon,earliest,latest,service,closes\n0,0,,,Express,17:00\n1,1,,,,\n");
    assert_false(wf_has_vehicles(&problem->fleet));
    assert_null(problem->fleet.service);
    wf_problem_free(problem);
}

static void a_load_settles_the_decimal_mark_of_the_coordinates(void **state) {
    (void)state;
    wf_problem *problem = must_read("x;y;demand\n0;0;0\n0;3.000;1.200\n0;0;2,5\n");
    assert_near(wf_problem_cost(problem, 0, 1), 3000, 0);
    assert_three(problem->fleet.demands, 0, 1200, 2.5);
    wf_problem_free(problem);
}

static void faults_in_sheets_are_named(void **state) {
    (void)state;
    static const refusal CASES[] = {
        {SHEET "0,0\n1,1,lots", "line 3: stop 2 has the demand 'lots'"},
        {SHEET "0,0\n1,1,-2", "write a number from 0"},
        {SHEET "0,0\n1,1,1,8:75", "line 3: stop 2 has the earliest time '8:75'; write HH:MM"},
        {SHEET "0,0\n1,1,1,13:00 PM", "'13:00 PM'"},
        {SHEET "0,0\n1,1,1,2026-03-01 08:00", "with no date"},
        {SHEET "0,0\n1,1,1,22:00,02:00",
         "line 3: stop 2 has its earliest time, 22:00, after its latest, 02:00"},
        {SHEET "0,0\n1,1,1,22:00,02:00", "26:00"},
        {SHEET "0,0\n1,1,1,8,9:30", "'8' could be hours or minutes"},
        {SHEET "0,0,,,,5\n1,1,,,,long", "line 3: 'long' is not a service time"},
        {SHEET "0,0,1 kg\n1,1,2 t", "one unit"},
        {SHEET "0,0,,,,1 h\n1,1,,,,20 min", "one unit"},
        {"lat,lon,service (h)\n0,0,0.5", "is not in minutes"},
        {"x,y,time window\n0,0,\"8:00-9:00, 14:00-15:00\"", "write one window"},
        {"x,y,time window\n0,0,1:00-3:00 PM", "write one window"},
        {"x,y,time window,latest\n0,0", "could each be the latest time"},
        {"x,y,demand (kg),demand (m3)\n0,0", "could each be the demand"},
        {"x,y,demand,demand_m3\n0,0", "could each be the demand"},
        {"x,y,demand,is_depot\n0,0,0,1\n1,1,1,0\n2,2,0,1",
         "line 4: the column 'is_depot' shows a second depot"},
        {"x,y,demand,Depot\n0,0,0,North\n1,1,1,South", "second depot"},
        {"x,y,demand,pickup\n0,0", "line 1: the column 'pickup' is not supported"},
        {"x,y,latest,latest 2\n0,0", "'latest 2' is not supported"},
        {"x,y,demand,Closes at\n0,0\n1,1,1,17:00", "'Closes at' holds times"},
        {"x,y,demand,Opening hours\n0,0\n1,1,1,9:00-17:00", "name it time window"},
    };
    assert_refusals(CASES, COUNT(CASES));
}

/* The sanitizers watch for a reader that runs past the end. */
static void a_file_cut_short_is_read_or_refused(void **state) {
    (void)state;
    static const char *const TEXTS[] = {"CAPACITY: 9\nSERVICE_TIME: 5\n" NODES DEMANDS WINDOWS
                                        "DEPOT_SECTION\n1\n-1\n",
                                        SOLOMON CUSTOMERS,
                                        "x,y,demand,service (h),time window\n0,0,,,\n3,4,\"1,5 "
                                        "kg\",0:05:30.5,8 AM \u2013 9:30 p.m.\n"};
    for (int32_t i = 0; i < COUNT(TEXTS); i++)
        for (size_t length = 0; length <= strlen(TEXTS[i]); length++) {
            wf_problem *problem = NULL;
            wf_status status =
                wf_problem_read(&(wf_input){.data = TEXTS[i], .length = length}, &problem, NULL);
            assert_int_equal(status, problem ? WF_OK : WF_ERR_INPUT);
            wf_problem_free(problem);
        }
}

static wf_status read_timed(const char *stops, const char *matrix, const char *durations,
                            wf_problem **out, wf_error *error) {
    wf_input inputs[] = {input_of(stops), input_of(matrix ? matrix : ""), input_of(durations)};
    inputs[2].path = "times.csv";
    return wf_problem_read_with_durations(&inputs[0], matrix ? &inputs[1] : NULL, &inputs[2], out,
                                          error);
}

static void durations_are_aligned_by_label(void **state) {
    (void)state;
    static const char TIMES[] = ",c,b,a\nc,0,1,2\nb,3,0,4\na,5,6,0\n";
    static const char COSTS[] = "id,b,a\nb,0,70\na,80,0\n";
    static const struct {
        const char *stops, *matrix;
        double cost;
    } CASES[] = {{"id,x,y\na,0,0\nb,3,4\n", NULL, 5},
                 {"id,demand\na,0\nb,1\n", COSTS, 80},
                 {"id,demand\na,0\nb,1\n", NULL, 6},
                 {"id,a,b\na,0,9\nb,8,0\n", NULL, 9}};
    wf_problem *problem = NULL;
    wf_error error;
    for (int32_t i = 0; i < COUNT(CASES); i++) {
        assert_int_equal(read_timed(CASES[i].stops, CASES[i].matrix, TIMES, &problem, &error),
                         WF_OK);
        assert_near(wf_problem_cost(problem, 0, 1), CASES[i].cost, 0);
        assert_near(wf_problem_duration(problem, 0, 1), 6, 0);
        assert_near(wf_problem_duration(problem, 1, 0), 4, 0);
        wf_problem_free(problem);
    }
    assert_int_equal(
        read_timed(CASES[0].stops, NULL, ";b;a\nb;0:00;1:05\na;00:07:30;0:00", &problem, &error),
        WF_OK);
    assert_near(wf_problem_duration(problem, 0, 1), 7.5, 0);
    assert_near(wf_problem_duration(problem, 1, 0), 65, 0);
    assert_true(problem->fleet.clock);
    wf_problem_free(problem);
    assert_int_equal(read_timed("id,x,y\na,0,0\nz,1,1\n", NULL, TIMES, &problem, &error),
                     WF_ERR_INPUT);
    assert_says(&error, "times.csv: 'z' needs exactly one row");
    assert_int_equal(read_timed(CASES[0].stops, NULL, "id,a,b\na,0,1\nb,-1,0", &problem, &error),
                     WF_ERR_INPUT);
    assert_says(&error, "the time from 'b' to 'a' is negative");
    assert_null(problem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(library_files_read_alike_in_every_spelling),
        cmocka_unit_test(types_and_depots_shape_the_problem),
        cmocka_unit_test(faults_in_library_files_are_named),
        cmocka_unit_test(sheets_read_alike_however_they_are_saved),
        cmocka_unit_test(empty_cells_set_no_limit),
        cmocka_unit_test(a_load_settles_the_decimal_mark_of_the_coordinates),
        cmocka_unit_test(faults_in_sheets_are_named),
        cmocka_unit_test(a_file_cut_short_is_read_or_refused),
        cmocka_unit_test(durations_are_aligned_by_label),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
