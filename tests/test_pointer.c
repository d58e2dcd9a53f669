/* The recurrent networks: their answers' fixed forms, the beam, and what they learn. */
#include "graph/figures.h"
#include "nn/optimiser.h"
#include "policies.h"
#include "policy/beam.h"
#include "train/losses.h"

static double turn(const double *points, int32_t a, int32_t b, int32_t c) {
    const double *p = points + 2 * a, *q = points + 2 * b, *r = points + 2 * c;
    return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0]);
}

/* With `grid`, many points share a line, a circle or a place. The first three never share a line.
 */
static void draw_points(double *points, int32_t count, bool grid, wf_random *random) {
    for (int32_t i = 0; i < 2 * count; i++)
        points[i] = grid ? wf_random_below(random, 4) : wf_random_unit(random);
    if (grid)
        memcpy(points, (double[]){1, 1, 2, 1, 1, 2}, 6 * sizeof *points);
}

enum { MOST_POINTS = 30 };

static void no_point_is_to_the_right_of_a_hull(void **state) {
    (void)state;
    wf_random random = wf_random_seeded(1);
    for (int32_t round = 0; round < 200; round++) {
        double points[2 * MOST_POINTS];
        int32_t count = 3 + round % (MOST_POINTS - 2), hull[MOST_POINTS], size = 0;
        draw_points(points, count, round % 3 == 0, &random);
        assert_int_equal(wf_convex_hull(points, count, hull, &size, NULL), WF_OK);
        for (int32_t i = 0; i < size; i++) {
            assert_true(hull[i] >= hull[0]);
            assert_true(turn(points, hull[i], hull[(i + 1) % size], hull[(i + 2) % size]) > 0);
            for (int32_t point = 0; point < count; point++)
                assert_true(turn(points, hull[i], hull[(i + 1) % size], point) > -1e-12);
        }
    }
}

/* Above 0 where `d` lies inside the circle through the triangle. */
static double in_circle(const double *points, const int32_t *triangle, int32_t d) {
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        const double *own = points + 2 * triangle[i];
        sum += (pow(own[0] - points[2 * d], 2) + pow(own[1] - points[2 * d + 1], 2)) *
               turn(points, d, triangle[(i + 1) % 3], triangle[(i + 2) % 3]);
    }
    return sum * turn(points, triangle[0], triangle[1], triangle[2]);
}

static void triangles_have_empty_circles_and_fill_the_hull(void **state) {
    (void)state;
    wf_random random = wf_random_seeded(2);
    for (int32_t round = 0; round < 200; round++) {
        double points[2 * MOST_POINTS], uncovered = 0;
        int32_t count = 3 + round % (MOST_POINTS - 2), found[6 * MOST_POINTS], size = 0;
        draw_points(points, count, round % 3 == 0, &random);
        assert_int_equal(wf_convex_hull(points, count, found, &size, NULL), WF_OK);
        for (int32_t i = 1; i + 1 < size; i++)
            uncovered += turn(points, found[0], found[i], found[i + 1]);
        assert_int_equal(wf_delaunay(points, count, found, &size, NULL), WF_OK);
        for (const int32_t *triangle = found; triangle < found + size; triangle += 3) {
            assert_true(triangle[0] < triangle[1] && triangle[1] < triangle[2]);
            uncovered -= fabs(turn(points, triangle[0], triangle[1], triangle[2]));
            for (int32_t point = 0; point < count; point++)
                assert_true(in_circle(points, triangle, point) < 1e-12);
        }
        assert_near(uncovered, 0, 1e-9);
    }
}

/* The kite's triangles have their incentres at about x = 2.8 and x = 1.2. */
static void triangles_go_from_left_to_right_and_a_line_has_none(void **state) {
    (void)state;
    int32_t found[24], size = 0;
    assert_int_equal(wf_delaunay((double[]){5, 0, 2, 1, 2, -1, -1, 0}, 4, found, &size, NULL),
                     WF_OK);
    assert_int_equal(size, 6);
    assert_memory_equal(found, ((int32_t[]){1, 2, 3, 0, 1, 2}), 6 * sizeof *found);
    const double lines[][8] = {{0, 0, 1, 1, 2, 2, 3, 3}, {0, 1, 0, 2, 0, 3, 0, 4}, {0}};
    for (int32_t i = 0; i < 2 * COUNT(lines); i++) {
        wf_error error;
        assert_int_equal(
            (i % 2 ? wf_delaunay : wf_convex_hull)(lines[i / 2], 4, found, &size, &error),
            WF_ERR_INPUT);
        assert_says(&error, "one line");
    }
}

static void every_rotation_and_reversal_of_a_tour_gives_one_label(void **state) {
    (void)state;
    static const int32_t LABEL[] = {0, 2, 4, 1, 3};
    for (int32_t way = 0; way < 10; way++) {
        int32_t tour[5], fixed[5];
        for (int32_t i = 0; i < 5; i++)
            tour[i] = LABEL[(way / 2 + (way % 2 ? 5 - i : i)) % 5];
        wf_fix_tour(tour, 5, fixed);
        assert_memory_equal(fixed, LABEL, sizeof LABEL);
    }
}

static void marks_are_the_papers(void **state) {
    (void)state;
    static const double SQUARE[] = {0, 0, 2, 0, 2, 2, 0, 2, 1, 1};
    static const int32_t HULL[] = {0, 1, 2, 3}, FAN[] = {0, 3, 4, 0, 1, 4, 2, 3, 4, 1, 2, 4};
    static const struct {
        wf_task task;
        int32_t stops[15], count;
        bool correct;
        double coverage;
    } CASES[] = {{WF_TASK_HULL, {2, 1, 0, 3}, 4, true, 1},
                 {WF_TASK_HULL, {0, 1, 2}, 3, false, 0.5},
                 {WF_TASK_HULL, {0, 1, 2, 3, 4}, 5, false, 0.75},
                 {WF_TASK_HULL, {0, 2, 1, 3}, 4, false, NAN},
                 {WF_TASK_HULL, {0, 1, 2, 1, 3}, 5, false, NAN},
                 {WF_TASK_HULL, {0}, 0, false, NAN},
                 {WF_TASK_DELAUNAY, {4, 2, 1, 4, 3, 2, 1, 0, 4, 3, 4, 0}, 12, true, 1},
                 {WF_TASK_DELAUNAY, {4, 2, 1, 4, 3, 2, 1, 0, 4, 3, 4, 0, 0, 1, 2}, 15, false, 1},
                 {WF_TASK_DELAUNAY, {0, 1, 4, 0, 1, 4, 0, 1, 3}, 9, false, 0.25}};
    wf_arena arena = {0};
    for (int32_t i = 0; i < COUNT(CASES); i++) {
        wf_prediction marked = {CASES[i].task,
                                {CASES[i].stops, CASES[i].count},
                                .exact = CASES[i].task == WF_TASK_HULL ? (wf_figure){HULL, 4}
                                                                       : (wf_figure){FAN, 12}};
        assert_true(wf_mark_prediction(&marked, SQUARE, &arena));
        assert_int_equal(marked.correct, CASES[i].correct);
        assert_true(isnan(CASES[i].coverage) ? isnan(marked.coverage)
                                             : marked.coverage == CASES[i].coverage);
    }
    wf_arena_free(&arena);
}

/* −log of the answers' probability, whose gradient is added to `gradient`. */
static double teach(const wf_model *model, wf_instances instances, const wf_answer *answers,
                    wf_real *gradient) {
    wf_workspace workspace = {.backend = wf_cpu_backend()};
    wf_lesson lesson = {&(wf_stage){.loss = WF_LOSS_SUPERVISED}, model, .workspace = &workspace,
                        instances, .answers = answers};
    lesson.gradient = gradient;
    assert_true(wf_take_lesson(&lesson));
    wf_workspace_free(&workspace);
    return lesson.loss;
}

static wf_answer likeliest(const wf_model *model, wf_instances instance, int32_t width,
                           wf_workspace *workspace) {
    wf_spelled spelled;
    assert_true(wf_search_beam(&spelled, &model->recurrent, wf_take_net(workspace, model),
                               &instance, width, NULL, workspace));
    wf_answer answer = {WF_NEW(&workspace->host, int32_t, spelled.length + 1), spelled.length};
    for (int32_t i = 0; i < answer.count; i++)
        answer.nodes[i] = spelled.nodes[i];
    return answer;
}

/* A hull of three points has at most four in its answer, so there are 121 to try. */
static void a_wide_beam_finds_the_likeliest_of_all_answers(void **state) {
    (void)state;
    int32_t beaten = 0;
    for (int32_t round = 0; round < 12; round++) {
        wf_workspace workspace = {.backend = wf_cpu_backend()};
        wf_model *model = random_model(recurrent_shape(WF_SEQ2SEQ + round % 3, WF_TASK_HULL, 3),
                                       WF_COMPASS_NONE, (uint64_t)round);
        for (size_t i = 0; i < model->layout.size; i++)
            model->weights[i] *= 4;
        wf_instances instance = random_instances(&workspace, false, 1, 3, (uint64_t)round);
        wf_real *unread = wf_take_zeroed(&workspace, model->layout.size, sizeof *unread);
        double least = INFINITY;
        for (int32_t number = 0; number < 121; number++) {
            wf_answer answer = {(int32_t[4]){0}, 0};
            for (int32_t left = number; left > 0; left = (left - 1) / 3)
                answer.nodes[answer.count++] = (left - 1) % 3;
            least = fmin(least, teach(model, instance, &answer, unread));
        }
        wf_answer wide = likeliest(model, instance, 400, &workspace),
                  greedy = likeliest(model, instance, 1, &workspace);
        assert_near(teach(model, instance, &wide, unread), least, 1e-4);
        beaten += teach(model, instance, &greedy, unread) > least + 1e-3;
        wf_model_free(model);
        wf_workspace_free(&workspace);
    }
    assert_true(beaten > 0);
}

/* This fails where the teacher's inputs are a step off from the beam's. */
static void memorised_answers_are_spelled_without_help(void **state) {
    (void)state;
    for (wf_recurrent_kind kind = WF_SEQ2SEQ; kind <= WF_POINTER; kind++) {
        wf_workspace workspace = {.backend = wf_cpu_backend()};
        wf_model *model =
            untrained_model(recurrent_shape(kind, WF_TASK_DELAUNAY, 5), WF_COMPASS_NONE, 1);
        wf_instances instances = random_instances(&workspace, false, MOST_INSTANCES, 5, 1);
        wf_random random = wf_random_seeded(1);
        wf_answer answers[MOST_INSTANCES];
        for (int32_t i = 0; i < MOST_INSTANCES; i++)
            answers[i] = random_answer(&workspace.host, 5, 3 + i, &random);
        int32_t size = (int32_t)model->layout.size;
        wf_matrix state_of = wf_take_zeros(&workspace, 3, size);
        wf_trainee all = {wf_matrix_of(model->weights, 1, size), wf_row(state_of, 0),
                          wf_row(state_of, 1), wf_row(state_of, 2)};
        for (int64_t step = 1; teach(model, instances, answers, state_of.values) > 0.5; step++) {
            assert_in_range(step, 1, 400);
            wf_adam_step(workspace.backend, all, (wf_update){step, 0.02, 0, 0.99, 1});
            memset(state_of.values, 0, (size_t)size * sizeof(wf_real));
        }
        for (int32_t i = 0; i < MOST_INSTANCES; i++) {
            wf_instances one = {1, 5, .points = wf_band(instances.points, i, MOST_INSTANCES)};
            wf_answer spelled = likeliest(model, one, 3, &workspace);
            assert_int_equal(spelled.count, answers[i].count);
            assert_memory_equal(spelled.nodes, answers[i].nodes,
                                (size_t)spelled.count * sizeof(int32_t));
        }
        wf_model_free(model);
        wf_workspace_free(&workspace);
    }
}

static double cost_by(const wf_problem *problem, wf_policy_options policy) {
    wf_options options = wf_options_default();
    options.method = policy.model ? WF_METHOD_POLICY : WF_METHOD_AUTO;
    options.policy = policy;
    options.threads = 1;
    wf_plan *plan = NULL;
    assert_int_equal(wf_solve(problem, &options, &plan, NULL), WF_OK);
    double cost = wf_plan_summary(plan).cost;
    wf_plan_free(plan);
    return cost;
}

static void active_search_learns_from_random_weights_and_leaves_them_alone(void **state) {
    (void)state;
    wf_shape shape = recurrent_shape(WF_ACTOR, WF_TASK_ROUTES, 0);
    wf_model *model = untrained_model(shape, WF_COMPASS_NONE, 1),
             *twin = untrained_model(shape, WF_COMPASS_NONE, 1);
    wf_problem *problem = random_problem(false, 14, 1);
    double optimum = cost_by(problem, (wf_policy_options){0});
    double sampled =
        cost_by(problem, (wf_policy_options){model, WF_SEARCH_SAMPLE, .attempts = 150});
    double learned = cost_by(
        problem, (wf_policy_options){model, WF_SEARCH_ACTIVE, .attempts = 150, .rate = 0.01});
    assert_true(learned - optimum < (sampled - optimum) / 2);
    assert_memory_equal(model->weights, twin->weights, model->layout.size * sizeof(wf_real));
    wf_problem_free(problem);
    wf_model_free(model);
    wf_model_free(twin);
}

/* A new memory network corrects nothing. One that weighs each entry by -1000 forbids old moves. */
static void memento_steers_the_actor(void **state) {
    (void)state;
    wf_model *model =
        untrained_model(recurrent_shape(WF_ACTOR, WF_TASK_ROUTES, 0), WF_COMPASS_NONE, 1);
    wf_problem *problem = random_problem(false, 12, 1);
    wf_policy_options sample = {model, WF_SEARCH_SAMPLE, 6, 0.001, .starts = 1}, memento = sample;
    memento.search = WF_SEARCH_MEMENTO;
    assert_true(cost_by(problem, memento) == cost_by(problem, sample));
    wf_memory_network_in(model, model->weights)->last_bias = -1000;
    assert_true(cost_by(problem, memento) < cost_by(problem, sample));
    wf_problem_free(problem);
    wf_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_point_is_to_the_right_of_a_hull),
        cmocka_unit_test(triangles_have_empty_circles_and_fill_the_hull),
        cmocka_unit_test(triangles_go_from_left_to_right_and_a_line_has_none),
        cmocka_unit_test(every_rotation_and_reversal_of_a_tour_gives_one_label),
        cmocka_unit_test(marks_are_the_papers),
        cmocka_unit_test(a_wide_beam_finds_the_likeliest_of_all_answers),
        cmocka_unit_test(memorised_answers_are_spelled_without_help),
        cmocka_unit_test(active_search_learns_from_random_weights_and_leaves_them_alone),
        cmocka_unit_test(memento_steers_the_actor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
