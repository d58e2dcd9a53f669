/* Every loss's gradient against central differences. This test has its own build of the networks,
 * in doubles. */
#include "policies.h"
#include "train/losses.h"

#define STEP 1e-6
#define TOLERANCE 1e-5
/* What rounding leaves in a difference whose true value is 0, as a share of the loss's terms. */
#define NOISE 1e-9
enum { ATTEMPTS = 4 };

/* A loss is −Σ weight × log probability, with the moves and the memory held constant. The back end
 * below adds that up. The same seed gives the same moves, and it puts the same memory back. */
static struct {
    double loss, magnitude;
    bool first_pass;
    int32_t attempt;
    wf_real *rings[ATTEMPTS];
} spy;

static void judge_and_sum(const wf_rollouts *rollouts) {
    bool judged[64] = {false};
    assert_in_range(rollouts->count, 1, 64);
    for (int32_t i = 0; i < rollouts->count; i++)
        judged[i] = rollouts->walkers[i].choices > 0;
    wf_cpu_backend()->judge(rollouts);
    for (int32_t i = 0; i < rollouts->count; i++)
        if (judged[i]) {
            const wf_walker *walker = &rollouts->walkers[i];
            const wf_move *move = &rollouts->traces[i * rollouts->longest + walker->step + 1];
            spy.loss -= walker->weight * move->log_probability;
            spy.magnitude += fabs(walker->weight) * (1 - move->log_probability);
        }
}

static void remember_as_at_first(const wf_memory *memory, const wf_rollouts *rollouts) {
    size_t bytes = sizeof(wf_real) * (size_t)(rollouts->count * rollouts->instances->nodes *
                                              memory->fields * WF_RING);
    wf_cpu_backend()->remember(memory, rollouts);
    wf_real **kept = &spy.rings[spy.attempt++];
    if (spy.first_pass)
        *kept = memcpy(test_realloc(*kept, bytes), memory->rings, bytes);
    memcpy(memory->rings, *kept, bytes);
}

typedef struct {
    wf_shape shape;
    int32_t instances, nodes;
} setting;

typedef struct {
    setting size;
    wf_backend backend;
    wf_workspace lasting, workspace;
    wf_instances instances;
    const int16_t *labels[MOST_INSTANCES];
    wf_answer answers[MOST_INSTANCES];
    wf_model *model;
    wf_stage stage;
    wf_real *gradient, *unread;
    wf_random random;
    wf_squad squad; /* these two for EAS */
    wf_decoder *decoder;
} bench;

static void begin_bench(bench *self, setting size, wf_compass_part compass) {
    *self = (bench){.size = size, .backend = *wf_cpu_backend(), .random = wf_random_seeded(5)};
    self->backend.judge = judge_and_sum;
    self->backend.remember = remember_as_at_first;
    self->lasting.backend = self->workspace.backend = &self->backend;
    self->instances =
        random_instances(&self->lasting, size.shape.vehicles, size.instances, size.nodes, 3);
    for (int32_t i = 0; i < size.instances; i++)
        self->labels[i] = random_label(&self->lasting.host, &self->instances, i, &self->random);
    for (int32_t i = 0; i < size.instances; i++)
        self->answers[i] = random_answer(&self->lasting.host, size.nodes, 3 + 2 * i, &self->random);
    self->model = random_model(size.shape, compass, 7);
    self->gradient = wf_take_zeroed(&self->lasting, self->model->layout.size, sizeof(wf_real));
    self->unread = wf_take_zeroed(&self->lasting, self->model->layout.size, sizeof(wf_real));
}

static void end_bench(bench *self) {
    wf_workspace_free(&self->lasting);
    wf_workspace_free(&self->workspace);
    wf_model_free(self->model);
    for (int32_t i = 0; i < ATTEMPTS; i++)
        test_free(spy.rings[i]), spy.rings[i] = NULL;
}

static double lesson_loss(bench *self) {
    spy.loss = spy.magnitude = spy.attempt = 0;
    wf_workspace_reset(&self->workspace);
    wf_lesson lesson = {.stage = &self->stage,
                        .model = self->model,
                        .gradient = spy.first_pass ? self->gradient : self->unread,
                        .workspace = &self->workspace,
                        .instances = self->instances,
                        .labels = self->labels,
                        .answers = self->answers,
                        .random = wf_random_seeded(11)};
    assert_true(wf_take_lesson(&lesson));
    if (self->stage.loss == WF_LOSS_SUPERVISED)
        spy.loss = spy.magnitude = lesson.loss;
    return spy.loss;
}

/* Compares the slopes along one random direction. */
static void check_slope(bench *self, double (*loss)(bench *), const char *name, wf_matrix values,
                        const wf_real *gradient) {
    size_t count = wf_cells(values);
    wf_real *original =
        memcpy(test_calloc(count, sizeof(wf_real)), values.values, count * sizeof(wf_real));
    double step = strstr(name, "latent") ? STEP / 100 : STEP, slope = 0, difference = 0;
    uint64_t seed = wf_random_next(&self->random);
    for (int sign = -1; sign <= 1; sign += 2) {
        wf_random random = wf_random_seeded(seed);
        for (size_t cell = 0; cell < count; cell++) {
            double direction = signed_unit(&random) * step / STEP;
            values.values[cell] = original[cell] + sign * STEP * direction;
            slope += gradient[cell] * direction / 2;
        }
        difference += sign * loss(self) / (2 * STEP);
    }
    memcpy(values.values, original, count * sizeof(wf_real));
    test_free(original);
    wf_shape shape = self->size.shape;
    /* Normalising across the nodes takes away whatever is added to them all. */
    bool cancels = shape.published && strstr(name, "encoder") && !strstr(name, "expand") &&
                   (strstr(name, ".bias") || strstr(name, "norm.shift"));
    if (!(fabs(slope - difference) <= TOLERANCE * fabs(difference) + NOISE * spy.magnitude) ||
        (!cancels && fabs(difference) <= 10 * NOISE * spy.magnitude))
        fail_msg("%s (vehicles %d, published %d, width %d, heads %d): %.9g, differences %.9g", name,
                 shape.vehicles, shape.published, shape.width, shape.heads, slope, difference);
}

/* The tensors of these parts must learn, and the others get no gradient. */
static void check_lesson(setting size, wf_stage stage, int32_t parts) {
    bench self;
    bool compass = stage.loss == WF_LOSS_COMPASS;
    wf_compass_part copied = parts & WF_PART_ENCODER ? WF_COMPASS_WHOLE : WF_COMPASS_DECODER;
    begin_bench(&self, size, compass ? copied : WF_COMPASS_NONE);
    self.stage = stage;
    spy.first_pass = true;
    lesson_loss(&self);
    spy.first_pass = false;
    for (int32_t i = 0; i < self.model->layout.count; i++) {
        const wf_tensor_entry *tensor = &self.model->layout.tensors[i];
        wf_matrix values = wf_weights_at(self.model->weights, tensor->place);
        const wf_real *gradient = self.gradient + tensor->place.offset;
        bool learns = tensor->part & parts && compass == !!(tensor->part & WF_PART_COMPASS);
        /* The critic has a loss of its own, and a test. */
        if (stage.loss == WF_LOSS_CRITIC && tensor->part == WF_PART_CRITIC)
            continue;
        if (learns)
            check_slope(&self, lesson_loss, tensor->name, values, gradient);
        for (size_t cell = learns ? wf_cells(values) : 0; cell < wf_padded_size(tensor->place);
             cell++)
            assert_true(gradient[cell] == 0);
    }
    end_bench(&self);
}

enum { NETWORK = WF_PART_ENCODER | WF_PART_DECODER };

/* Each problem and variant, with and without the decoder's hidden layer. */
static setting small(int32_t number) {
    setting size = {tiny_shape(number & 1, number & 2), .instances = 2, .nodes = 7};
    size.shape.decoder_hidden = number & 4 ? 16 : 0;
    return size;
}

/* Half of those, in which each pair of the three choices still occurs. */
static setting some_small(int32_t number, int32_t half) {
    return small(number + 4 * ((number ^ number >> 1 ^ half) & 1));
}

static void imitation(void **state) {
    (void)state;
    for (int32_t number = 0; number < 4; number++) {
        setting size = some_small(number, 0);
        size.shape.layers = 2;
        check_lesson(size, (wf_stage){.loss = WF_LOSS_IMITATION, .starts = 2}, NETWORK);
    }
}

static void pomo(void **state) {
    (void)state;
    for (int32_t number = 0; number < 4; number++)
        check_lesson(some_small(number, 1),
                     (wf_stage){.loss = WF_LOSS_POMO, .starts = 3, .temperature = 1.5}, NETWORK);
}

static void memento(void **state) {
    (void)state;
    wf_stage stage = {.loss = WF_LOSS_MEMENTO, .starts = 2, .attempts = ATTEMPTS, .temperature = 3};
    for (int32_t number = 0; number < 4; number++) {
        stage.network_rate = 0;
        check_lesson(some_small(number, 1), stage, WF_PART_MEMENTO);
        stage.network_rate = 1;
        check_lesson(some_small(number, 0), stage, NETWORK | WF_PART_MEMENTO);
    }
}

static void compass(void **state) {
    (void)state;
    wf_stage stage = {.loss = WF_LOSS_COMPASS, .starts = 2, .latents = 3, .temperature = 3};
    for (int32_t number = 0; number < 4; number++) {
        stage.network_rate = 0;
        check_lesson(some_small(number, 0), stage, WF_PART_DECODER);
        stage.network_rate = 1;
        check_lesson(some_small(number, 1), stage, NETWORK);
    }
}

/* Heads narrower than a slab, as wide and wider, in groups that are not full. */
static void awkward_heads(void **state) {
    (void)state;
    const setting sizes[] = {{{.width = 32, 1, 1, 16, 0}, 2, 5},
                             {{true, .width = 48, 3, 1, 16, 16}, 1, 5},
                             {{true, true, .width = 48, 2, 1, 16, 0}, 1, 5},
                             {{.width = 48, 6, 1, 16, 16}, 3, 4}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        check_lesson(sizes[i], (wf_stage){.loss = WF_LOSS_IMITATION, .starts = 1}, NETWORK);
}

static void more_nodes_than_a_block(void **state) {
    (void)state;
    setting size = {tiny_shape(true, false), .instances = 1, .nodes = WF_QUERY_BLOCK + 3};
    check_lesson(size, (wf_stage){.loss = WF_LOSS_IMITATION, .starts = 1}, NETWORK);
}

static setting recurrent(wf_recurrent_kind kind, wf_task task) {
    return (setting){recurrent_shape(kind, task, 7), .instances = 3, .nodes = 7};
}

/* The answers differ in length, and name nodes twice. */
static void supervised(void **state) {
    (void)state;
    for (wf_recurrent_kind kind = WF_SEQ2SEQ; kind <= WF_POINTER; kind++)
        for (wf_task task = WF_TASK_ROUTES; task <= WF_TASK_HULL; task++)
            check_lesson(recurrent(kind, task), (wf_stage){.loss = WF_LOSS_SUPERVISED}, NETWORK);
}

static void recurrent_policies(void **state) {
    (void)state;
    wf_stage memory = {
        .loss = WF_LOSS_MEMENTO, .starts = 2, .attempts = ATTEMPTS, .temperature = 3};
    for (wf_recurrent_kind kind = WF_POINTER; kind <= WF_ACTOR; kind++) {
        setting size = recurrent(kind, WF_TASK_ROUTES);
        check_lesson(size, (wf_stage){.loss = WF_LOSS_IMITATION, .starts = 2}, NETWORK);
        check_lesson(size, (wf_stage){.loss = WF_LOSS_POMO, .starts = 3, .temperature = 2},
                     NETWORK);
        check_lesson(size, (wf_stage){.loss = WF_LOSS_CRITIC, .starts = 1, .temperature = 2},
                     NETWORK);
        memory.network_rate = 0;
        check_lesson(size, memory, WF_PART_MEMENTO);
        memory.network_rate = 1;
        check_lesson(size, memory, NETWORK | WF_PART_MEMENTO);
    }
}

static double critic_loss(bench *self) {
    static const double LENGTHS[MOST_INSTANCES] = {2, 4, 3.5};
    wf_workspace_reset(&self->workspace);
    wf_net net = {&self->backend, self->model->weights,
                  spy.first_pass ? self->gradient : self->unread};
    wf_critic critic;
    assert_true(
        wf_criticise(&critic, &self->model->critic, net, &self->instances, &self->workspace));
    spy.loss = 0;
    for (int32_t i = 0; i < COUNT(LENGTHS); i++)
        spy.loss += pow(critic.expected[i] - LENGTHS[i], 2);
    wf_critic_backward(&critic, LENGTHS);
    return spy.magnitude = spy.loss;
}

static void critic(void **state) {
    (void)state;
    bench self;
    begin_bench(&self, recurrent(WF_ACTOR, WF_TASK_ROUTES), WF_COMPASS_NONE);
    spy.first_pass = true;
    critic_loss(&self);
    spy.first_pass = false;
    int32_t checked = 0;
    for (int32_t i = 0; i < self.model->layout.count; i++) {
        const wf_tensor_entry *tensor = &self.model->layout.tensors[i];
        if (tensor->part == WF_PART_CRITIC && ++checked)
            check_slope(&self, critic_loss, tensor->name,
                        wf_weights_at(self.model->weights, tensor->place),
                        self.gradient + tensor->place.offset);
    }
    assert_int_equal(checked, 11);
    end_bench(&self);
}

static double tuned_loss(bench *self) {
    spy.loss = spy.magnitude = 0;
    const wf_policy_kind *kind = self->decoder->encoding->policy.kind;
    kind->retune(self->decoder->encoding);
    for (int32_t i = 0; i < self->size.instances; i++) {
        wf_squad_follow(&self->squad, i, self->labels[i], wf_label_size(self->labels[i]));
        self->squad.walkers[i].weight = i ? -0.5 : 1;
    }
    wf_replay(&self->squad, self->decoder, 1.5, NULL, NULL, NULL);
    kind->decoder_backward(self->decoder);
    return spy.loss;
}

/* The gradient is taken twice, since each must replace the last. */
static void eas(void **state) {
    (void)state;
    for (int32_t number = 0; number < 10; number++) {
        bench self;
        begin_bench(&self,
                    number < 8 ? small(number) : recurrent(WF_POINTER + number - 8, WF_TASK_ROUTES),
                    WF_COMPASS_NONE);
        wf_policy policy = wf_model_policy(self.model, false, NULL);
        wf_encoding *encoding =
            policy.kind->encode(&policy, &self.instances, WF_LEARN_TUNABLE, &self.workspace);
        self.squad = wf_take_squad(&self.workspace, &self.instances, self.size.instances);
        self.decoder = policy.kind->create_decoder(encoding, self.size.instances, &self.workspace);
        tuned_loss(&self);
        tuned_loss(&self);
        const wf_real *gradient = wf_take_copy(&self.workspace, self.decoder->d_tunable.values,
                                               wf_cells(encoding->tunable), sizeof(wf_real));
        check_slope(&self, tuned_loss, "keys", encoding->tunable, gradient);
        end_bench(&self);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(imitation),
        cmocka_unit_test(pomo),
        cmocka_unit_test(memento),
        cmocka_unit_test(compass),
        cmocka_unit_test(awkward_heads),
        cmocka_unit_test(more_nodes_than_a_block),
        cmocka_unit_test(eas),
        cmocka_unit_test(supervised),
        cmocka_unit_test(recurrent_policies),
        cmocka_unit_test(critic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
