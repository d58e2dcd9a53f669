/* Wayfare: shortest tours, paths, vehicle routes and cheapest assignments.
 *
 * The library has no global state, never prints and never exits. A problem may be shared by
 * threads once it is set up. Stops are numbered from 0. Every `error` argument may be NULL, a
 * failed call leaves its `out` argument NULL, and every `_free` function accepts NULL. */
#ifndef WAYFARE_H
#define WAYFARE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define WF_VERSION "0.1.0"

/* ---- Errors ---- */

/* Did the call work? Running out of time with a plan in hand is no failure: see wf_stop. */
typedef enum {
    WF_OK = 0,
    WF_ERR_INPUT,      /* bad data or options */
    WF_ERR_INFEASIBLE, /* proven to have no answer; from wf_check, the plan breaks a rule */
    WF_ERR_NO_PLAN,    /* no feasible plan was found within the limits, though one may exist */
    WF_ERR_MEMORY,
    WF_ERR_IO,
    WF_ERR_INTERNAL /* a fault in Wayfare */
} wf_status;

/* Owned by the caller and filled on failure with the place, the cause and the remedy. */
typedef struct {
    char message[512];
} wf_error;

/* ---- Problems ---- */

typedef struct wf_problem wf_problem;

#define WF_NO_STOP (-1)
#define WF_MAX_STOPS 50000000
#define WF_MAX_MATRIX_STOPS 20000

typedef enum {
    WF_ROUND_NONE,
    WF_ROUND_NEAREST,   /* halves go up */
    WF_ROUND_TRUNCATE1, /* down to one decimal */
    WF_ROUND_UP
} wf_rounding;

/* Copies `count` (x, y) pairs. Costs are exact Euclidean distances. */
wf_status wf_problem_from_points(const double *xy, int32_t count, wf_problem **out,
                                 wf_error *error);

/* Copies `count` (latitude, longitude) pairs in degrees. Costs are great-circle metres. */
wf_status wf_problem_from_latlon(const double *latlon, int32_t count, wf_problem **out,
                                 wf_error *error);

/* Copies a square matrix, row by row. INFINITY forbids a leg; the diagonal is ignored. */
wf_status wf_problem_from_matrix(const double *costs, int32_t count, wf_problem **out,
                                 wf_error *error);

/* Asks for a loop from `start`, or for an open path. WF_NO_STOP leaves an end of a path free,
 * and starts a loop at stop 0. A loop takes no `end`; a path that ends at its start is a loop. */
wf_status wf_problem_set_ends(wf_problem *problem, bool open, int32_t start, int32_t end,
                              wf_error *error);

/* Requires the leg `from` -> `to`; either direction will do where costs are symmetric. */
wf_status wf_problem_fix_leg(wf_problem *problem, int32_t from, int32_t to, wf_error *error);

wf_status wf_problem_set_rounding(wf_problem *problem, wf_rounding rounding, wf_error *error);

int32_t wf_problem_size(const wf_problem *problem);

/* The cost of one leg after rounding; INFINITY where it is forbidden. */
double wf_problem_cost(const wf_problem *problem, int32_t from, int32_t to);

/* "m" for latitudes and longitudes; NULL where the unit is not known. */
const char *wf_problem_unit(const wf_problem *problem);

/* `dimensions` numbers a stop, owned by the problem; NULL for a bare matrix. */
const double *wf_problem_coordinates(const wf_problem *problem, int32_t *dimensions);

typedef struct {
    char digits[12];
} wf_id_buffer;

/* A stop's id cell, else its name or label, else its number from 1, written into `buffer`. */
const char *wf_problem_id(const wf_problem *problem, int32_t stop, wf_id_buffer *buffer);

/* Finds the one stop with this id or, failing that, this name. */
wf_status wf_problem_find(const wf_problem *problem, const char *id, int32_t *stop,
                          wf_error *error);

void wf_problem_free(wf_problem *problem);

typedef enum { WF_LAYOUT_UNIFORM, WF_LAYOUT_CLUSTERED } wf_layout;

/* Seeded points in the unit square, to six decimals. */
wf_status wf_generate_tsp(int32_t count, wf_layout layout, uint64_t seed, wf_problem **out,
                          wf_error *error);

/* A depot and `customers` more such points, with whole demands from 1 to 9. A `capacity` of 0
 * takes the usual one for the size: 30 for 20 customers, 50 for 100, 100 for 500. */
wf_status wf_generate_cvrp(int32_t customers, wf_layout layout, double capacity, uint64_t seed,
                           wf_problem **out, wf_error *error);

/* ---- Vehicles ----
 *
 * Loads, time windows, a limit on duration or a number of vehicles make a problem one of vehicle
 * routes. All vehicles are alike and leave from the depot, which is the start (stop 0 by default);
 * in an open problem they do not return. Arrays hold a number for each stop and are copied; NULL
 * takes them away. Settings that contradict each other are refused by wf_solve and wf_check. */

wf_status wf_problem_set_demands(wf_problem *problem, const double *demands, wf_error *error);

/* INFINITY means no limit. */
wf_status wf_problem_set_capacity(wf_problem *problem, double capacity, wf_error *error);

/* At most this many routes; 0 means as many as needed. */
wf_status wf_problem_set_vehicles(wf_problem *problem, int32_t vehicles, wf_error *error);

/* Service starts from `earliest` (default 0) to `latest` (default INFINITY), and a vehicle that
 * is early waits. The depot's window bounds leaving and returning. */
wf_status wf_problem_set_windows(wf_problem *problem, const double *earliest, const double *latest,
                                 wf_error *error);

/* The time spent at each stop. The depot's is spent once, before leaving. */
wf_status wf_problem_set_service(wf_problem *problem, const double *service, wf_error *error);

/* A square matrix of travel times, row by row. INFINITY forbids a leg. */
wf_status wf_problem_set_durations(wf_problem *problem, const double *durations, wf_error *error);

/* Turns costs in metres into travel times in minutes; 0 means that a leg takes as long as it
 * costs. */
wf_status wf_problem_set_speed(wf_problem *problem, double kilometres_per_hour, wf_error *error);

/* Limits each route's travel, service and waiting. A vehicle may set out late to wait less.
 * INFINITY means no limit. */
wf_status wf_problem_set_max_duration(wf_problem *problem, double duration, wf_error *error);

/* Says that times are minutes from midnight. Outputs then show them as HH:MM, and travel times
 * must come from a speed or from durations, as they must for latitudes and longitudes. */
void wf_problem_set_clock(wf_problem *problem, bool clock);

/* The travel time of one leg; INFINITY where it is forbidden. */
double wf_problem_duration(const wf_problem *problem, int32_t from, int32_t to);

/* ---- Plans ---- */

typedef struct wf_plan wf_plan;

/* Why the search ended. */
typedef enum {
    WF_STOP_FINISHED, /* the method ran to its end, or progress stalled */
    WF_STOP_OPTIMAL,  /* proven */
    WF_STOP_TIME,
    WF_STOP_ITERATIONS,
    WF_STOP_TARGET,
    WF_STOP_CANCELLED
} wf_stop;

typedef struct {
    double cost;      /* recomputed from the problem */
    double bound;     /* no plan costs less; NAN where none is known */
    double guarantee; /* the method proves the cost at most this times the least; else 0 */
    double seconds;
    int64_t iterations;
    int64_t rollouts; /* the solutions that a policy built or replayed; else 0 */
    wf_stop stop;
    bool exact; /* a proof was asked for; `stop` says whether it came */
} wf_summary;

/* Copies one route, to be checked or to start a search from. */
wf_status wf_plan_from_stops(const int32_t *stops, int32_t count, wf_plan **out, wf_error *error);

/* Copies routes that lie one after another in `stops`, each beginning with the depot. */
wf_status wf_plan_from_routes(const int32_t *stops, const int32_t *route_sizes, int32_t route_count,
                              wf_plan **out, wf_error *error);

int32_t wf_plan_route_count(const wf_plan *plan);

/* The stops of one route in visiting order; a loop does not repeat its start. */
const int32_t *wf_plan_route(const wf_plan *plan, int32_t route, int32_t *count);

wf_summary wf_plan_summary(const wf_plan *plan);

void wf_plan_free(wf_plan *plan);

/* Recomputes feasibility and cost from the problem alone, without solver code. */
wf_status wf_check(const wf_problem *problem, const wf_plan *plan, double *cost, wf_error *error);

/* Times are NAN where the problem has no way to turn its costs into them. */
typedef struct {
    double load, cost;
    double departure; /* when the route begins; the depot's service time comes after it */
    double duration;  /* until the return, or in an open problem the end of the last service */
} wf_route_summary;

typedef struct {
    double arrival;
    double start; /* of service, after any wait */
    double load;  /* the demands of the route so far, with this stop's */
} wf_visit;

/* The figures of one route, feasible or not. `visits` has room for each of its stops; it or
 * `summary` may be NULL. The route begins as early as it can without waiting at its first stop,
 * and later only as far as the limit on duration needs. */
wf_status wf_plan_schedule(const wf_problem *problem, const wf_plan *plan, int32_t route,
                           wf_route_summary *summary, wf_visit *visits, wf_error *error);

/* ---- Learned policies ---- */

#define WF_MAX_POLICY_STOPS 2048

/* A trained network for tours, vehicle routes or a figure. Searches never change it, and threads
 * may share it. */
typedef struct wf_model wf_model;

/* A model that comes with the library: "tsp" and "cvrp", for 300 stops and more "tsp500" and
 * "cvrp500", and the recurrent "hull", "delaunay" and "actor". wf_model_read gives the same for a
 * path such as "shipped:tsp". */
wf_status wf_model_shipped(const char *name, wf_model **out, wf_error *error);

/* Row by row. A vector has one row. */
typedef struct {
    const char *name;
    int32_t rows, columns;
    const float *values;
} wf_tensor;

/* Copies the `model_state_dict` of a POMO checkpoint (Kwon et al. 2020), which does not say how
 * many heads it has: the published ones have 8. */
wf_status wf_model_from_pomo(const wf_tensor *tensors, int32_t count, int32_t heads, wf_model **out,
                             wf_error *error);

typedef struct {
    const char *problem, *variant; /* as a training configuration names them */
    int32_t width, heads, layers, hidden;
    int32_t stops;         /* the only size that a seq2seq model takes; else 0 */
    bool memento, compass; /* whether it has the parts that those searches need */
    int64_t parameters;
} wf_model_facts;

wf_model_facts wf_model_describe(const wf_model *model);

void wf_model_free(wf_model *model);

typedef enum {
    WF_SEARCH_AUTO, /* greedy without limits, and else SGBS; with a temperature, MEMENTO or sampling
                     */
    WF_SEARCH_GREEDY,
    WF_SEARCH_SAMPLE,
    WF_SEARCH_SGBS,
    WF_SEARCH_EAS,
    WF_SEARCH_MEMENTO,
    WF_SEARCH_COMPASS,
    WF_SEARCH_MEMENTO_COMPASS,
    WF_SEARCH_ACTIVE,
    WF_SEARCH_BEAM /* for the pointer and seq2seq variants, whose default it is */
} wf_search_kind;

/* Such as "memento+compass"; NULL past the last. */
const char *wf_search_name(wf_search_kind search);

/* Where a policy runs. CUDA needs an NVIDIA GPU, and a build with WAYFARE_CUDA. */
typedef enum { WF_DEVICE_CPU, WF_DEVICE_CUDA } wf_device;

/* An attempt is one rollout from each start. Zero the fields that are left to the defaults. */
typedef struct {
    const wf_model *model; /* NULL means the shipped one for the problem */
    wf_search_kind search;
    int64_t attempts;        /* a limit, as `iterations` is */
    double temperature;      /* of the searches that sample; the default comes with the model */
    int32_t starts;          /* by default every stop; 200 at most, unless the search is greedy */
    bool augment;            /* attempts take turns on the 8 mirror images of the stops */
    int32_t beam, expansion; /* of SGBS, by default as wide as the limits allow; `beam` is 8 for
                                that search */
    double rate;             /* at which EAS and the active search learn */
    double memory_from; /* the share of the limits after which MEMENTO joins COMPASS; default 0.5 */
    wf_device device;
} wf_policy_options;

/* ---- Figures, as pointer networks predict them ---- */

typedef enum { WF_TASK_ROUTES, WF_TASK_HULL, WF_TASK_DELAUNAY } wf_task;

/* "hull" or "delaunay"; else NULL. */
const char *wf_task_name(wf_task task);

/* Zero the fields that are left to the defaults. */
typedef struct {
    const wf_model *model; /* NULL means the shipped one for the task */
    int32_t beam;          /* default 8 */
    wf_device device;
} wf_predict_options;

/* A hull is its corners, counter-clockwise from the lowest stop, and a triangulation is three stops
 * for each triangle. */
typedef struct {
    const int32_t *stops;
    int32_t count;
} wf_figure;

typedef struct {
    wf_task task;
    wf_figure predicted, exact; /* the first is what the network spelled, however wrong */
    bool correct;               /* the same polygon, or the same set of triangles */
    /* The hull's area over the true one, or NAN where it is no simple polygon; or the share of the
     * true triangles that were found. */
    double coverage;
    double seconds; /* that the network took */
} wf_prediction;

/* The convex hull or the Delaunay triangulation of a problem's coordinates, by a network and
 * exactly. Latitudes and longitudes are projected about their centre. NULL options means the
 * defaults. */
wf_status wf_predict(const wf_problem *problem, wf_task task, const wf_predict_options *options,
                     wf_prediction **out, wf_error *error);

void wf_prediction_free(wf_prediction *prediction);

/* ---- Solving ---- */

typedef enum {
    WF_METHOD_AUTO,
    WF_METHOD_GREEDY,
    WF_METHOD_DOUBLE_TREE,
    WF_METHOD_CHRISTOFIDES,
    WF_METHOD_ANNEAL,
    WF_METHOD_POLICY
} wf_method;

typedef enum {
    WF_MUTATION_BOTH,   /* either, at random */
    WF_MUTATION_MOVE,   /* one stop goes elsewhere */
    WF_MUTATION_REVERSE /* a segment is turned round */
} wf_mutation;

/* A move that lengthens the tour by d is accepted with probability exp(-d / temperature). */
typedef struct {
    double temperature; /* in the unit of the costs; NAN takes it from their scale */
    double cooling;     /* its factor after each generation, up to 1; 0 fits it to the limits */
    int64_t flips;      /* moves tried in a generation; 0 means one for each stop, at least 100 */
    wf_mutation mutation;
    bool hold; /* switches the cooling off */
} wf_annealing;

typedef struct {
    double seconds; /* since the call began */
    double cost;    /* of the best plan so far; INFINITY before the first */
    int64_t iterations;
} wf_progress;

/* Runs on the calling thread about every 20 ms. Nonzero cancels, and the best plan is kept. */
typedef int wf_progress_fn(const wf_progress *progress, void *user);

/* With neither a time nor an iteration limit, the search ends by itself within a minute, or with
 * `exact` when it has a proof. */
typedef struct {
    size_t size;        /* set by wf_options_default; catches a zeroed or mismatched struct */
    double time;        /* wall-clock seconds; 0 means no limit */
    int64_t iterations; /* 0 means no limit; with the same seed and threads, a run repeats */
    double target;      /* stop at this cost or better; -INFINITY means none */
    uint64_t seed;
    int32_t threads; /* 0 means the cores that the process may use */
    wf_method method;
    bool exact;               /* go on until the plan is proven optimal, or a limit is reached */
    wf_annealing annealing;   /* for WF_METHOD_ANNEAL, whose iterations are generations */
    wf_policy_options policy; /* for WF_METHOD_POLICY, whose iterations are attempts */
    const wf_plan *initial;   /* may be NULL, and may leave out stops, which are then inserted */
    wf_progress_fn *on_progress;
    void *user;
    bool report_attempts; /* a policy also calls `on_progress` after each attempt */
} wf_options;

wf_options wf_options_default(void);

/* NULL options means the defaults. */
wf_status wf_solve(const wf_problem *problem, const wf_options *options, wf_plan **out,
                   wf_error *error);

/* ---- Annealing, step by step ----
 *
 * The code of WF_METHOD_ANNEAL, on the calling thread. An annealer is for one thread at a time. */

typedef struct wf_annealer wf_annealer;

/* Copies the problem; NULL stands for an empty plane. Of the options, which may be NULL, it takes
 * `seed`, `annealing` and `initial`; without the last it starts from a greedy tour. */
wf_status wf_annealer_create(const wf_problem *problem, const wf_options *options,
                             wf_annealer **out, wf_error *error);

/* Does nothing while there are too few places for a choice of tours. */
void wf_annealer_step(wf_annealer *annealer, int64_t generations);

/* The settings in force, with the temperature as it is now. What was left open is filled in as soon
 * as there is a choice of tours, so setting the temperature to NAN reheats. */
wf_annealing wf_annealer_settings(const wf_annealer *annealer);
wf_status wf_annealer_set(wf_annealer *annealer, wf_annealing settings, wf_error *error);

typedef struct {
    int32_t stops;
    double cost, best_cost; /* INFINITY with a forbidden leg */
    double accepted;        /* the share of the moves judged in the last step */
    int64_t generations, moves;
} wf_annealer_state;

wf_annealer_state wf_annealer_read(const wf_annealer *annealer);

/* Writes every stop, in the order of the current tour or of the best. */
void wf_annealer_tour(const wf_annealer *annealer, bool best, int32_t *stops);

/* These four keep the settings and forget the best tour; one that fails changes nothing. A position
 * is (x, y) or (latitude, longitude), as in the problem. A new stop gets the next number, and the
 * stops after a removed one count down by one. The tour keeps its order otherwise. */
wf_status wf_annealer_shuffle(wf_annealer *annealer, wf_error *error);
wf_status wf_annealer_add_stop(wf_annealer *annealer, const double position[2], wf_error *error);
wf_status wf_annealer_move_stop(wf_annealer *annealer, int32_t stop, const double position[2],
                                wf_error *error);
wf_status wf_annealer_remove_stop(wf_annealer *annealer, int32_t stop, wf_error *error);

void wf_annealer_free(wf_annealer *annealer);

/* ---- Comparing methods ---- */

#define WF_MAX_INSTANCES 10000000

/* The caller's `problems`, or where that is NULL, instances generated from the other fields. */
typedef struct {
    const wf_problem *const *problems;
    int32_t count;
    int32_t stops; /* with vehicles, besides the depot */
    bool vehicles;
    wf_layout layout;
    double capacity; /* as for wf_generate_cvrp */
    uint64_t seed;   /* of the first instance; each further one has the next */
} wf_test_set;

/* Generates one instance of a test set. */
wf_status wf_test_instance(const wf_test_set *set, int32_t index, wf_problem **out,
                           wf_error *error);

/* A method of the caller's own. It may be called on several threads at once. */
typedef wf_status wf_solver_fn(const wf_problem *problem, const wf_options *options, void *user,
                               wf_plan **out, wf_error *error);

typedef struct {
    const char *name;
    wf_options options;  /* for each instance; 0 threads means 1, and the callback is replaced */
    wf_solver_fn *solve; /* NULL means wf_solve */
    void *user;
} wf_entrant;

typedef struct {
    size_t size; /* set by wf_comparison_default */
    wf_test_set set;
    const wf_entrant *entrants;
    int32_t entrant_count;
    const int32_t *sizes; /* rising; a generated set of each size, in place of `set.stops` */
    int32_t size_count;
    const int64_t *attempts; /* rising; a policy runs once with each of these limits, unless it is
                                greedy, the reference, or has attempts or iterations of its own */
    int32_t attempt_count;
    const int32_t *starts; /* rising; the same for a policy without starts of its own */
    int32_t start_count;
    bool trace;            /* keep each policy's best gap as its attempts go by */
    const char *reference; /* the entrant whose costs the gaps are to; NULL means the least cost */
    const char *baseline;  /* the entrant that differences are from; may be NULL */
    int32_t threads;       /* for the instances, whose costs it never changes; 0 means all */
    wf_progress_fn *on_progress; /* its `iterations` are the instances finished */
    void *user;
} wf_comparison;

/* 1,000 uniform instances of 100 stops, and no methods yet. */
wf_comparison wf_comparison_default(void);

typedef struct {
    double cost; /* recomputed from the problem; NAN where the method found no plan */
    double seconds;
    bool optimal;               /* proven by the method */
    int64_t attempts, rollouts; /* that a policy made; else 0 */
} wf_eval_outcome;

typedef struct {
    double mean, error; /* the standard error of the mean; each NAN with too few values */
} wf_estimate;

typedef struct {
    int64_t attempts;
    wf_estimate gap; /* of the best plan after that many */
} wf_trace_point;

typedef struct {
    const char *name; /* the entrant's; with several limits, followed by such as ":attempts=100" */
    const char *entrant; /* with several numbers of starts, followed by such as ":starts=20" */
    const char *search;  /* that a policy was asked for; else NULL */
    int64_t attempt_limit, parameters; /* of a policy and its model; else 0 */
    const wf_eval_outcome *outcomes;   /* of each instance */
    int32_t solved, optimal;
    wf_estimate cost, gap; /* over the instances solved; a gap is cost / reference - 1 */
    wf_estimate seconds;
    wf_estimate difference; /* gap less the baseline's at the same limit, or else at its largest */
    wf_estimate attempts, rollouts, attempt_seconds; /* of a policy */
    int32_t start_limit;                             /* that a policy was given; else 0 */
    const wf_trace_point *trace; /* evenly spaced, up to the fewest attempts of any instance */
    int32_t trace_count;
} wf_score;

typedef struct wf_evaluation {
    wf_test_set set;    /* without its problems */
    const char **files; /* the names of those; NULL for a generated set */
    double *references; /* of each instance, or NAN */
    int32_t compared;   /* instances; fewer than all only after cancelling */
    int32_t answered;   /* those of them that have a reference */
    int32_t proven;     /* those whose reference is proven optimal */
    wf_score *methods;
    int32_t method_count;
    const char *reference, *baseline; /* as in the comparison */
    struct wf_evaluation *next; /* that of the next size, which is written and freed with this */
} wf_evaluation;

/* Runs every method on every instance. Cancelling keeps the instances that are finished. */
wf_status wf_evaluate(const wf_comparison *comparison, wf_evaluation **out, wf_error *error);

void wf_evaluation_free(wf_evaluation *evaluation);

/* ---- Trees and matchings ---- */

typedef struct {
    int32_t from, to;
    double cost;
} wf_link;

/* A minimum spanning tree of the stops, whose costs must be symmetric. `tree` has room for one link
 * fewer than there are stops, and is filled cheapest first. */
wf_status wf_spanning_tree(const wf_problem *problem, wf_link *tree, wf_error *error);

/* The same for any graph of `count` nodes; WF_ERR_INFEASIBLE where it is not connected. */
wf_status wf_graph_spanning_tree(const wf_link *links, int64_t link_count, int32_t count,
                                 wf_link *tree, wf_error *error);

/* Pairs up an even number of stops at the least total cost. `mates` gets each stop's partner. */
wf_status wf_perfect_matching(const wf_problem *problem, int32_t *mates, double *cost,
                              wf_error *error);

/* The same for any graph of `count` nodes; WF_ERR_INFEASIBLE where it has no perfect matching. */
wf_status wf_graph_perfect_matching(const wf_link *links, int64_t link_count, int32_t count,
                                    int32_t *mates, double *cost, wf_error *error);

/* ---- Assignment ----
 *
 * Matches rows to columns, each at most once. Rows and columns are numbered from 0. INFINITY
 * forbids a pair, as -INFINITY also does when maximising; NAN is refused by wf_assign. */

typedef struct wf_costs wf_costs;

#define WF_UNMATCHED (-1)
#define WF_MAX_SIDE 50000000 /* rows, and columns */

/* Borrows a matrix, row by row, which must outlive the costs. It may be rewritten between calls. */
wf_status wf_costs_from_matrix(const double *values, int32_t rows, int32_t columns, wf_costs **out,
                               wf_error *error);

typedef enum { WF_FLOAT64, WF_FLOAT32, WF_INT64, WF_INT32 } wf_number_type;

/* Cell (i, j) is item i * row_stride + j * column_stride of `data`. Integers are read as doubles.
 */
typedef struct {
    const void *data;
    wf_number_type type;
    int32_t rows, columns;
    ptrdiff_t row_stride, column_stride;
} wf_array;

/* Borrows the data of a matrix of another type or layout. */
wf_status wf_costs_from_array(const wf_array *array, wf_costs **out, wf_error *error);

typedef struct {
    int32_t row, column;
    double cost;
} wf_pair;

/* Copies a sparse problem: pairs that are not listed are forbidden, and none is listed twice. NAN
 * is refused here. */
wf_status wf_costs_from_pairs(const wf_pair *pairs, int64_t count, int32_t rows, int32_t columns,
                              wf_costs **out, wf_error *error);

typedef enum { WF_ROWS, WF_COLUMNS } wf_side;

/* Copies a label for each row, or each column. They must differ. NULL takes them away. */
wf_status wf_costs_set_labels(wf_costs *costs, wf_side side, const char *const *labels,
                              wf_error *error);

int32_t wf_costs_size(const wf_costs *costs, wf_side side);

/* INFINITY where a sparse problem does not list the pair; NAN outside the rows and columns. */
double wf_costs_at(const wf_costs *costs, int32_t row, int32_t column);

/* The label of a row or column, else its number from 1, written into `buffer`. */
const char *wf_costs_id(const wf_costs *costs, wf_side side, int32_t index, wf_id_buffer *buffer);

void wf_costs_free(wf_costs *costs);

typedef enum {
    WF_COSTS_UNIFORM,   /* from 0 to 1 */
    WF_COSTS_INTEGERS,  /* from 1 to 100 */
    WF_COSTS_EUCLIDEAN, /* between two sets of points in the unit square */
    WF_COSTS_PRODUCT    /* row number times column number (Machol and Wien) */
} wf_cost_family;

typedef struct {
    int32_t rows, columns;
    wf_cost_family family;
    uint64_t seed;
    int32_t pairs_per_row; /* 0 gives a matrix; a sparse problem always has a full matching */
    /* Instances of one seed that differ by this much, from 0 to 1, are there to learn from. */
    double noise;
    uint64_t noise_seed;
} wf_cost_recipe;

wf_status wf_generate_assignment(const wf_cost_recipe *recipe, wf_costs **out, wf_error *error);

/* What counts as the best matching. Without a threshold, the shorter side is matched in full. */
typedef struct {
    bool maximize;
    double threshold; /* matching is optional, and a pair counts by how far it beats this; or NAN */
} wf_objective;

/* When minimising, the duals prove a matching optimal like this; when maximising, each "at most"
 * reads "at least". A pair's two duals add up to at most its cost, and to just that where it is
 * matched. Unless all rows and columns must be matched, duals of the longer side (the columns of a
 * square) are at most 0, and 0 where unmatched. Those of the other side are likewise held to the
 * threshold, where there is one. */
typedef struct {
    int32_t rows, columns;
    int32_t *column_of, *row_of;      /* of each row, and of each column; or WF_UNMATCHED */
    double *row_duals, *column_duals; /* NULL in a matching that was read without them */
    wf_objective objective;
    double cost; /* the sum over the matched pairs */
    double seconds;
    int64_t iterations; /* the Hungarian method's dual updates; else searches for a path */
    bool warm;          /* whether the solve began from the duals that it was given */
} wf_matching;

/* For matchings that the library returned. */
void wf_matching_free(wf_matching *matching);

/* A prediction of duals, attached to labels where there are any and otherwise to positions. */
typedef struct wf_duals wf_duals;

typedef enum {
    WF_ASSIGN_AUTO,
    WF_ASSIGN_HUNGARIAN /* the primal-dual method, as Dinitz et al. (2021) count its iterations */
} wf_assign_method;

/* How a prediction is made feasible. */
typedef enum {
    WF_REPAIR_REDUCE, /* keep one side's duals, and derive the other's from the costs */
    WF_REPAIR_PEEL    /* lower both sides by at most twice the least total (Dinitz et al.) */
} wf_repair;

typedef struct {
    size_t size; /* set by wf_assign_options_default */
    wf_objective objective;
    const wf_duals *duals; /* may be NULL; whatever they are, the answer is optimal */
    wf_assign_method method;
    wf_repair repair;
    wf_progress_fn *on_progress; /* cancelling gives WF_ERR_NO_PLAN */
    void *user;
} wf_assign_options;

wf_assign_options wf_assign_options_default(void);

/* Finds an optimal matching, on the calling thread. NULL options means the defaults. */
wf_status wf_assign(const wf_costs *costs, const wf_assign_options *options, wf_matching **out,
                    wf_error *error);

typedef struct {
    double cost;
    bool optimal; /* the matching has duals, and they prove it */
} wf_verdict;

/* Recomputes feasibility and cost from `column_of` and `objective`, without solver code, and
 * verifies any duals to 1e-9 of the largest cost chosen. Duals that prove nothing are, like a
 * broken rule, WF_ERR_INFEASIBLE. */
wf_status wf_check_matching(const wf_costs *costs, const wf_matching *matching, wf_verdict *verdict,
                            wf_error *error);

/* Copies a matching's duals, with the labels of its costs, to start the next instance from. */
wf_status wf_duals_from_matching(const wf_costs *costs, const wf_matching *matching, wf_duals **out,
                                 wf_error *error);

/* Copies a prediction of one's own, by position. NAN stands for a dual that is not known. */
wf_status wf_duals_from_values(const double *row_duals, int32_t rows, const double *column_duals,
                               int32_t columns, bool maximize, wf_duals **out, wf_error *error);

void wf_duals_free(wf_duals *duals);

/* Learns the duals with the least L1 loss over solved instances, which it need not keep. */
typedef struct wf_learner wf_learner;

wf_status wf_learner_create(wf_learner **out, wf_error *error);
wf_status wf_learner_add(wf_learner *learner, const wf_costs *costs, const wf_matching *matching,
                         wf_error *error);
wf_status wf_learner_duals(const wf_learner *learner, wf_duals **out, wf_error *error);
void wf_learner_free(wf_learner *learner);

/* ---- Reading ---- */

#define WF_MAX_INPUT_BYTES 2000000000

/* Which sides of an assignment's matrix have labels. */
typedef enum {
    WF_LABELS_AUTO, /* as the file shows; refused where neither of two readings is likelier */
    WF_LABELS_NONE,
    WF_LABELS_ROWS,
    WF_LABELS_COLUMNS,
    WF_LABELS_BOTH
} wf_labelling;

/* Where to read: `data` where it is set, else `stream`, else the file at `path`. The form is
 * recognised from the text. Zero the fields that are not used. */
typedef struct {
    const char *path; /* also names the input in messages */
    FILE *stream;
    const char *data;
    size_t length;        /* of `data` */
    const char *encoding; /* a name that iconv knows; NULL means UTF-8 */
    char decimal_mark;   /* '.' or ',' settles what 1,234 means in a CSV; 0 leaves it to the file */
    wf_labelling labels; /* for wf_costs_read */
} wf_input;

/* Reads TSPLIB, VRPLIB, a Solomon file, a CSV of stops or a CSV matrix. */
wf_status wf_problem_read(const wf_input *input, wf_problem **out, wf_error *error);

/* Reads a CSV of stops, whose coordinates become optional, and the costs between them. */
wf_status wf_problem_read_with_matrix(const wf_input *stops, const wf_input *matrix,
                                      wf_problem **out, wf_error *error);

/* Either of those, where `matrix` may be NULL, with a matrix of travel times. They are also the
 * costs where the stops have neither coordinates nor a matrix. */
wf_status wf_problem_read_with_durations(const wf_input *stops, const wf_input *matrix,
                                         const wf_input *durations, wf_problem **out,
                                         wf_error *error);

/* The same for costs in memory, as wf_problem_from_matrix takes them, in the order of the sheet's
 * rows. `durations` may be NULL. */
wf_status wf_problem_read_with_costs(const wf_input *stops, const double *costs, int32_t count,
                                     const wf_input *durations, wf_problem **out, wf_error *error);

typedef enum {
    WF_MATCH_STRICT, /* for wf_check: a stop that the problem lacks is WF_ERR_INFEASIBLE */
    WF_MATCH_LENIENT /* for an initial plan: unknown and repeated stops are dropped */
} wf_match;

/* Reads a plan in any form that Wayfare stores, or a plain list of ids. Set the problem up first:
 * with vehicles, each route is given the depot, and a visit to the depot begins a new route. */
wf_status wf_plan_read(const wf_problem *problem, const wf_input *input, wf_match match,
                       wf_plan **out, wf_error *error);

/* Reads a CSV matrix of any shape, or a list under the header row,col,cost. */
wf_status wf_costs_read(const wf_input *input, wf_costs **out, wf_error *error);

/* Reads a matching in any form that Wayfare stores, or a plain list of pairs. It gets `objective`
 * unless it stores its own. An unknown or repeated id, or a stated cost that is wrong, is
 * WF_ERR_INFEASIBLE. */
wf_status wf_matching_read(const wf_costs *costs, const wf_input *input, wf_objective objective,
                           wf_matching **out, wf_error *error);

/* Reads stored duals, or those of a stored matching. */
wf_status wf_duals_read(const wf_input *input, wf_duals **out, wf_error *error);

/* Reads a model's weights, from safetensors. */
wf_status wf_model_read(const wf_input *input, wf_model **out, wf_error *error);

/* ---- Writing ---- */

typedef enum {
    WF_FORMAT_REPORT,    /* plain text for a person */
    WF_FORMAT_JSON_LINE, /* the result alone */
    WF_FORMAT_JSON,      /* the result, and what is needed to find its stops in a changed file */
    WF_FORMAT_CSV,
    WF_FORMAT_GEOJSON,
    WF_FORMAT_SVG,
    WF_FORMAT_TOUR,
    WF_FORMAT_SOL,
    WF_FORMAT_TSPLIB /* problems only; VRPLIB where they have demands */
} wf_format;

/* Where to write: `stream` where it is set, else the file at `path`, which appears whole or not
 * at all, else memory: `text` is then set, ends in a zero byte, and is the caller's to free(). */
typedef struct {
    const char *path;
    FILE *stream;
    char *text;
    size_t length; /* of `text` */
} wf_output;

/* The format that a name such as "csv", or a file name's extension, stands for. */
wf_status wf_format_from_name(const char *name, wf_format *format, wf_error *error);

/* Says ahead of a search whether a file could be written, and leaves nothing behind. */
wf_status wf_path_writable(const char *path, wf_error *error);

/* Says ahead of a search whether a format can hold this problem's plans. */
wf_status wf_format_fits(const wf_problem *problem, wf_format format, wf_error *error);

/* Checks a plan and writes it. */
wf_status wf_plan_write(const wf_problem *problem, const wf_plan *plan, wf_format format,
                        wf_output *output, wf_error *error);

/* Writes the JSON line that stands for an input without a plan. `name` may be NULL. */
wf_status wf_failure_write(const char *name, wf_status status, const char *message,
                           wf_output *output, wf_error *error);

/* Writes points in the plane, and any demands, as WF_FORMAT_CSV or WF_FORMAT_TSPLIB; only the
 * latter holds the capacity, the vehicles and the depot. TSPLIB rounds distances to whole numbers,
 * so the caller gives a `scale` by which coordinates are multiplied. */
wf_status wf_points_write(const wf_problem *problem, double scale, wf_format format,
                          wf_output *output, wf_error *error);

/* Checks a matching, and writes it as WF_FORMAT_REPORT, WF_FORMAT_JSON_LINE, WF_FORMAT_JSON or
 * WF_FORMAT_CSV. */
wf_status wf_matching_write(const wf_costs *costs, const wf_matching *matching, wf_format format,
                            wf_output *output, wf_error *error);

/* As WF_FORMAT_REPORT, WF_FORMAT_JSON_LINE, WF_FORMAT_JSON or WF_FORMAT_SVG. */
wf_status wf_evaluation_write(const wf_evaluation *evaluation, wf_format format, wf_output *output,
                              wf_error *error);

/* As WF_FORMAT_REPORT, WF_FORMAT_JSON_LINE, WF_FORMAT_JSON or WF_FORMAT_SVG. */
wf_status wf_prediction_write(const wf_problem *problem, const wf_prediction *prediction,
                              wf_format format, wf_output *output, wf_error *error);

/* As CSV: a matrix, or a list where the costs are sparse. Labels on one side give the other its
 * numbers. */
wf_status wf_costs_write(const wf_costs *costs, wf_output *output, wf_error *error);

/* As JSON. */
wf_status wf_duals_write(const wf_duals *duals, wf_output *output, wf_error *error);

/* As safetensors. */
wf_status wf_model_write(const wf_model *model, wf_output *output, wf_error *error);

/* ---- Training ---- */

typedef struct {
    const char *activity;  /* "labelling", or the stage's loss */
    int32_t stage, stages; /* from 1 */
    int64_t done, total;   /* the stage's steps, or its labels */
    double seconds;        /* of training, in this run and those that it resumes */
    double loss, gap;      /* at the last measurement, the gap on held-out instances; or NAN */
    bool measured;         /* just now */
    bool finished;         /* every stage */
} wf_training_progress;

/* Runs on the calling thread after each step. Nonzero ends the run at a checkpoint. */
typedef int wf_training_fn(const wf_training_progress *progress, void *user);

/* Processes that share a run, as MPI's do. Both calls are collective, and come from the thread that
 * called wf_train. Rank r's part of an array is the items from edges[r] up to edges[r + 1]. */
typedef struct {
    int32_t rank, size;
    /* Copies each rank's part to all the others. */
    void (*share)(void *items, size_t item_size, const size_t *edges, void *user);
    /* Leaves in each rank's own part that part's sum over all ranks. It may spoil the others. */
    void (*sum)(float *values, const size_t *edges, void *user);
    void *user;
} wf_communicator;

/* Zero the fields that are not used. */
typedef struct {
    const char *output; /* the run's folder, in place of the configuration's */
    int32_t threads;    /* 0 means all; with the same number, a run repeats exactly */
    wf_training_fn *on_progress;
    void *user;
    /* Every rank calls wf_train with the same configuration, and gets the same model or failure.
     * Only rank 0 uses the folder. Any rank's callback may end the run. */
    const wf_communicator *communicator;
    wf_device device; /* a run on a GPU does not repeat exactly */
} wf_training;

/* Trains a model as a JSON configuration says, or goes on from the checkpoint in its folder. The
 * paths in a configuration start from its own folder. `training`, `last` and `out` may be NULL. */
wf_status wf_train(const wf_input *configuration, const wf_training *training,
                   wf_training_progress *last, wf_model **out, wf_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
