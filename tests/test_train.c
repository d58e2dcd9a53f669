/* The losses' weights, that each loss learns, and that a run resumes exactly. */
#include "nn/optimiser.h"
#include "policies.h"
#include "train/losses.h"

#include <ftw.h>

enum { INSTANCES = 2, STARTS = 4, ROLLOUTS = INSTANCES * STARTS, MOST_WALKS = 24 };

/* The back end below notes the lengths of each sampled attempt, and the weights of each replay. */
static struct {
    double lengths[MOST_WALKS][ROLLOUTS], weights[MOST_WALKS][ROLLOUTS];
    int32_t attempts, replays;
} seen;

static bool advance_and_note(const wf_rollouts *rollouts, bool *needs_scores) {
    if (wf_cpu_backend()->advance(rollouts, needs_scores))
        return true;
    for (int32_t i = 0; i < ROLLOUTS; i++)
        if (rollouts->replay)
            seen.weights[seen.replays][i] = rollouts->walkers[i].weight;
        else
            seen.lengths[seen.attempts][i] = rollouts->walkers[i].length;
    ++*(rollouts->replay ? &seen.replays : &seen.attempts);
    return false;
}

typedef struct {
    wf_workspace lasting, workspace;
    wf_model *model;
    wf_stage stage;
    wf_instances instances;
    const int16_t *labels[INSTANCES];
    wf_real *gradient;
} school;

static void open_school(school *self, wf_shape shape, int32_t count, int32_t nodes,
                        wf_stage stage) {
    *self = (school){.lasting.backend = wf_cpu_backend(),
                     .workspace.backend = wf_cpu_backend(),
                     .model = untrained_model(shape, WF_COMPASS_DECODER, 1),
                     .stage = stage};
    self->instances = random_instances(&self->lasting, shape.vehicles, count, nodes, 1);
    self->gradient = WF_TAKE(&self->lasting, wf_real, self->model->layout.size);
    wf_random random = wf_random_seeded(1);
    for (int32_t i = 0; i < count; i++)
        self->labels[i] = random_label(&self->lasting.host, &self->instances, i, &random);
}

static void close_school(school *self) {
    wf_workspace_free(&self->lasting);
    wf_workspace_free(&self->workspace);
    wf_model_free(self->model);
}

static double take_lesson(school *self, uint64_t seed) {
    memset(self->gradient, 0, self->model->layout.size * sizeof(wf_real));
    wf_lesson lesson = {&self->stage,
                        self->model,
                        self->gradient,
                        &self->workspace,
                        self->instances,
                        self->labels,
                        .random = wf_random_seeded(seed)};
    assert_true(wf_take_lesson(&lesson));
    wf_workspace_reset(&self->workspace);
    return lesson.loss / self->instances.count;
}

static void watch_lesson(bool vehicles, int32_t nodes, wf_stage stage) {
    school self;
    wf_backend backend = *wf_cpu_backend();
    backend.advance = advance_and_note;
    stage.starts = STARTS;
    stage.temperature = 1;
    open_school(&self, tiny_shape(vehicles, true), INSTANCES, nodes, stage);
    self.workspace.backend = &backend;
    memset(&seen, 0, sizeof seen);
    take_lesson(&self, 1);
    close_school(&self);
}

/* How far a rollout's value is above the mean of its own instance, as a share of the starts. */
static double advantage(const double values[ROLLOUTS], int32_t rollout) {
    double mean = 0;
    for (int32_t i = 0; i < STARTS; i++)
        mean += values[rollout - rollout % STARTS + i] / STARTS;
    return (values[rollout] - mean) / STARTS;
}

static void pomo_weighs_a_rollout_against_its_own_instance(void **state) {
    (void)state;
    for (int vehicles = 0; vehicles < 2; vehicles++) {
        watch_lesson(vehicles, 9, (wf_stage){.loss = WF_LOSS_POMO});
        assert_true(seen.attempts == 1 && seen.replays == 1);
        for (int32_t i = 0; i < ROLLOUTS; i++)
            assert_near(seen.weights[0][i], -advantage(seen.lengths[0], i), 1e-6);
    }
}

/* The emphases, ln(attempt + 1), are scaled to sum to 1. An attempt with no gain has no replay. */
static void memento_weighs_the_gains_over_earlier_attempts(void **state) {
    (void)state;
    watch_lesson(true, 9, (wf_stage){.loss = WF_LOSS_MEMENTO, .attempts = 5});
    assert_int_equal(seen.attempts, 5);
    int32_t replays = 0;
    for (int32_t attempt = 1; attempt < seen.attempts; attempt++) {
        double gains[ROLLOUTS], *best = seen.lengths[0], all = 0;
        for (int32_t i = 0; i < ROLLOUTS; i++) {
            all += gains[i] = fmax(best[i] - seen.lengths[attempt][i], 0);
            best[i] -= gains[i];
        }
        for (int32_t i = 0; all > 0 && i < ROLLOUTS; i++)
            assert_near(seen.weights[replays][i],
                        advantage(gains, i) * log(attempt + 1) / log(2 * 3 * 4 * 5), 1e-6);
        replays += all > 0;
    }
    assert_true(replays == seen.replays && replays > 1);
}

static void compass_trains_only_a_latent_that_wins(void **state) {
    (void)state;
    watch_lesson(false, 9, (wf_stage){.loss = WF_LOSS_COMPASS, .latents = 3});
    assert_true(seen.attempts == 3 && seen.replays == 3);
    for (int32_t latent = 0; latent < 3; latent++)
        for (int32_t i = 0; i < ROLLOUTS; i++) {
            double others =
                fmin(seen.lengths[(latent + 1) % 3][i], seen.lengths[(latent + 2) % 3][i]);
            bool wins = seen.lengths[latent][i] < others;
            assert_near(seen.weights[latent][i], -advantage(seen.lengths[latent], i) * wins, 1e-6);
        }
    /* Four stops have three tours, so among so many latents the best is always a tie. */
    watch_lesson(false, 4, (wf_stage){.loss = WF_LOSS_COMPASS, .latents = MOST_WALKS});
    assert_true(seen.attempts == MOST_WALKS && seen.replays == 0);
}

/* Whatever their order and direction, the routes are the label's, and so are their ends. */
static bool begin_and_check_routes(const wf_rollouts *rollouts, bool *needs_scores) {
    static const bool ENDS[] = {false, true, false, true, true, true, true};
    assert_memory_equal(rollouts->ends, ENDS, sizeof ENDS);
    for (int32_t i = 0; i < rollouts->count; i++, seen.replays++) {
        char path[11] = "";
        for (int32_t step = 0; step < 10; step++)
            path[step] = (char)('0' + rollouts->traces[i * rollouts->longest + step].node);
        assert_true(strstr(path, "01230") || strstr(path, "03210"));
        assert_true((strstr(path, "0560") || strstr(path, "0650")) && strstr(path, "040"));
    }
    return wf_cpu_backend()->begin(rollouts, needs_scores);
}

static void imitation_follows_the_routes_of_the_label(void **state) {
    (void)state;
    school self;
    wf_backend backend = *wf_cpu_backend();
    backend.begin = begin_and_check_routes;
    open_school(&self, tiny_shape(true, false), 1, 7,
                (wf_stage){.loss = WF_LOSS_IMITATION, .starts = 6});
    for (int32_t node = 1; node < 7; node++)
        self.instances.demands[node] = 1;
    self.labels[0] = (const int16_t[]){0, 1, 2, 3, 0, 4, 0, 5, 6, 0, -1};
    self.workspace.backend = &backend;
    seen.replays = 0;
    take_lesson(&self, 1);
    assert_int_equal(seen.replays, 6);
    close_school(&self);
}

static double mean_loss(school *self) {
    double sum = 0;
    for (uint64_t seed = 0; seed < 8; seed++)
        sum += take_lesson(self, ~seed);
    return sum / 8;
}

/* The loss after these steps on the same instances, as a share of that before. */
static double learn(school *self, int32_t steps, double rate) {
    size_t size = self->model->layout.size;
    wf_trainee trainee = {wf_matrix_of(self->model->weights, 1, (int32_t)size), self->gradient,
                          wf_take_zeroed(&self->lasting, size, sizeof(wf_real)),
                          wf_take_zeroed(&self->lasting, size, sizeof(wf_real))};
    double before = mean_loss(self);
    for (int32_t step = 1; step <= steps; step++) {
        take_lesson(self, (uint64_t)step);
        wf_adam_step(wf_cpu_backend(), trainee, (wf_update){step, rate, 0, 0.99, 1});
    }
    return mean_loss(self) / before;
}

static void each_loss_learns(void **state) {
    (void)state;
    static const struct {
        wf_stage stage;
        double share;
    } LESSONS[] = {{{WF_LOSS_IMITATION, 60, .rate = 0.01, .starts = 2}, 0.5},
                   {{WF_LOSS_POMO, 40, .rate = 0.01, .starts = 6}, 0.9},
                   {{WF_LOSS_MEMENTO, 120, .rate = 0.05, .starts = 6, .attempts = 10}, 0.98},
                   {{WF_LOSS_COMPASS, 80, .rate = 0.0003, .starts = 9, .latents = 4}, 0.95}};
    for (int32_t i = 0; i < 2 * COUNT(LESSONS); i++) {
        school self;
        wf_stage stage = LESSONS[i / 2].stage;
        stage.temperature = 1;
        open_school(&self, tiny_shape(i % 2, stage.loss != WF_LOSS_IMITATION), 1, 10, stage);
        assert_true(learn(&self, (int32_t)stage.steps, stage.rate) < LESSONS[i / 2].share);
        close_school(&self);
    }
}

static double cost_of(const wf_problem *problem, wf_options options) {
    wf_plan *plan = NULL;
    options.threads = 1;
    assert_int_equal(wf_solve(problem, &options, &plan, NULL), WF_OK);
    double cost = wf_plan_summary(plan).cost;
    wf_plan_free(plan);
    return cost;
}

static void pomo_reaches_the_optimum_of_one_instance(void **state) {
    (void)state;
    school self;
    open_school(&self, tiny_shape(false, true), 1, 10,
                (wf_stage){.loss = WF_LOSS_POMO, .starts = 10, .temperature = 1});
    wf_problem *problem = random_problem(false, 10, 1);
    wf_options exact = wf_options_default(), greedy = exact;
    exact.exact = true;
    greedy.method = WF_METHOD_POLICY;
    greedy.policy.model = self.model;
    double optimum = cost_of(problem, exact);
    assert_true(cost_of(problem, greedy) > 1.1 * optimum);
    learn(&self, 200, 0.003);
    assert_near(cost_of(problem, greedy), optimum, 1e-9);
    wf_problem_free(problem);
    close_school(&self);
}

typedef struct {
    int32_t calls, last_call, measurements;
    double first_gap;
} audience;

static int attend(const wf_training_progress *progress, void *user) {
    audience *self = user;
    if (progress->measured && self->measurements++ == 0)
        self->first_gap = progress->gap;
    return strcmp(progress->activity, "labelling") != 0 && ++self->calls == self->last_call;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

/* Resumes until the run is finished; it is cancelled after every `steps`, unless that is 0. */
static wf_model *train(const char *text, int32_t threads, int32_t steps, double gaps[2]) {
    char folder[] = "/tmp/wayfare-test-XXXXXX";
    assert_non_null(mkdtemp(folder));
    wf_input input = input_of(text);
    wf_training_progress last = {0};
    wf_model *model = NULL;
    wf_error error;
    audience watching = {.last_call = steps};
    for (int32_t runs = 0; !last.finished; runs++, watching.calls = 0) {
        wf_model_free(model);
        wf_training training = {folder, threads, attend, &watching, NULL, WF_DEVICE_CPU};
        if (wf_train(&input, &training, &last, &model, &error) != WF_OK)
            fail_msg("%s", error.message);
        assert_in_range(runs, last.finished && steps, steps ? 20 : 0);
    }
    gaps[0] = watching.first_gap;
    gaps[1] = last.gap;
    assert_int_equal(nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
    return model;
}

/* Matrices of 32 rows are Muon's. Some runs end within a stage, and some at its end. */
static void a_cancelled_run_resumes_exactly(void **state) {
    (void)state;
    const char *text =
        "{\"problem\": \"cvrp\", \"held_out\": {\"count\": 2, \"iterations\": 5},"
        " \"model\": {\"width\": 32, \"heads\": 2, \"layers\": 1, \"hidden\": 16}, \"stages\": ["
        " {\"loss\": \"imitation\", \"steps\": 3, \"stops\": [6, 8], \"batch\": 3, \"labels\": 6,"
        "  \"label_iterations\": 5},"
        " {\"loss\": \"pomo\", \"steps\": 3, \"stops\": 6, \"batch\": 8},"
        " {\"loss\": \"compass\", \"steps\": 3, \"stops\": 6, \"batch\": 2, \"latents\": 2},"
        " {\"loss\": \"memento\", \"steps\": 3, \"stops\": 6, \"batch\": 2, \"attempts\": 3}]}";
    double gaps[2][2];
    wf_model *whole = train(text, 2, 0, gaps[0]), *pieced = train(text, 2, 2, gaps[1]);
    assert_true(wf_model_describe(pieced).memento && wf_model_describe(pieced).compass);
    assert_int_equal(pieced->layout.size, whole->layout.size);
    assert_memory_equal(pieced->weights, whole->weights, whole->layout.size * sizeof(wf_real));
    assert_memory_equal(gaps[0], gaps[1], sizeof *gaps);
    wf_model_free(whole);
    wf_model_free(pieced);
}

static void a_run_closes_the_gap_on_instances_that_it_never_saw(void **state) {
    (void)state;
    double gaps[2];
    wf_model_free(train(
        "{\"problem\": \"tsp\", \"held_out\": {\"count\": 12, \"iterations\": 5}, \"model\":"
        " {\"variant\": \"published\", \"width\": 32, \"heads\": 2, \"layers\": 1, \"hidden\": 32},"
        " \"stages\": [{\"loss\": \"imitation\", \"steps\": 40, \"stops\": 12, \"batch\": 4,"
        "  \"labels\": 40, \"label_iterations\": 5, \"warm_up\": 0.2, \"rate\": 0.01}]}",
        1, 0, gaps));
    assert_true(gaps[1] < gaps[0] / 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pomo_weighs_a_rollout_against_its_own_instance),
        cmocka_unit_test(memento_weighs_the_gains_over_earlier_attempts),
        cmocka_unit_test(compass_trains_only_a_latent_that_wins),
        cmocka_unit_test(imitation_follows_the_routes_of_the_label),
        cmocka_unit_test(each_loss_learns),
        cmocka_unit_test(pomo_reaches_the_optimum_of_one_instance),
        cmocka_unit_test(a_cancelled_run_resumes_exactly),
        cmocka_unit_test(a_run_closes_the_gap_on_instances_that_it_never_saw),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
