/* The CUDA back end against the CPU's, on whichever libwayfare_cuda.so is found: the real one, or
 * the emulation. Without a GPU the tests are skipped, unless the argument is --required. */
#include "devices.h"
#include "nn/optimiser.h"
#include "policy/search.h"
#include "train/losses.h"

#include <dlfcn.h>
#include <ftw.h>

#define CLOSE 2e-5
#define AFTER_A_NETWORK 1e-3

static wf_matrix laid_out(stage *self, int32_t rows, int32_t columns, bool transposed) {
    return transposed ? wf_transposed(noise(self, columns, rows)) : noise(self, rows, columns);
}

static void multiplying(stage *self, const void *setting) {
    (void)setting;
    enum { ROWS = 21, COLUMNS = 32 };
    for (int form = 0; form < 32; form++) {
        int32_t depth = form & 4 ? 3 : 40;
        wf_matrix left = laid_out(self, ROWS, depth, form & 1);
        wf_matrix right = laid_out(self, depth, COLUMNS, form & 2);
        wf_matrix whole = noise(self, ROWS, 2 * COLUMNS), other = noise(self, ROWS, 2 * COLUMNS);
        wf_matrix out = wf_stripe(whole, 1, 2), gate = noise(self, ROWS, 2 * COLUMNS);
        self->backend->clear(gate.values, wf_cells(gate) / 2 * sizeof(wf_real));
        wf_real *bias = noise(self, 1, COLUMNS).values;
        wf_finish finishes[] = {{0},
                                {bias, out.values, true, NULL},
                                {NULL, other.values, false, gate.values},
                                {.addend = out.values}};
        if (form / 8 == 3)
            left.row_step = 0;
        self->backend->multiply(out, 0.5F, left, right, finishes[form / 8]);
        record(self, "multiply", whole);
    }
}

static void products_agree_at_each_precision(void **state) {
    (void)state;
    compare(multiplying, NULL, CLOSE);
    compare_on(cuda_backend(WF_ROUND_TO_TF32), multiplying, NULL, 3e-3);
    compare_on(cuda_backend(WF_ROUND_TO_BFLOAT16), multiplying, NULL, 2e-2);
}

static void working_on_rows(stage *self, const void *setting) {
    (void)setting;
    enum { NODES = 37, ROWS = 3 * NODES, WIDTH = 80 };
    const wf_backend *backend = self->backend;
    wf_matrix x = noise(self, ROWS, WIDTH), y = drawn(self, ROWS, WIDTH, 1, 1);
    wf_matrix out = noise(self, ROWS, WIDTH), sums = noise(self, 2, WIDTH),
              total = noise(self, 1, 1);
    backend->blend(out.values, 2, x.values, -3, y.values, wf_cells(x) - 5);
    record(self, "blend", out);
    backend->add_dot(total.values, y.values, y.values, wf_cells(x) - 5);
    record(self, "add_dot", total);
    backend->divide_by_root(out.values, total.values, wf_cells(out));
    record(self, "divide_by_root", out);
    backend->add_rows(sums.values, x);
    record(self, "add_rows", sums);
    backend->multiply_each(wf_rows(sums, 0, 1), 2, wf_columns(wf_rows(x, 0, 1), 0, NODES),
                           wf_band(y, 0, 3), (wf_repeats){3, 0, WIDTH, NODES * WIDTH, true});
    record(self, "multiply_each", sums);
    for (int32_t nodes = 0; nodes <= NODES; nodes += NODES) {
        wf_norm norm = {nodes, noise(self, 1, WIDTH).values, noise(self, 1, WIDTH).values};
        backend->normalise(out, norm, y);
        record(self, "normalise", out);
        backend->normalise_backward(out, (wf_norm){nodes, sums.values, wf_row(sums, 1)}, norm, y, x,
                                    nodes ? NULL : out.values);
        record(self, "normalise_backward", out);
        record(self, "normalise_backward's weights", sums);
    }
    wf_trainee trainee = {out, x.values, noise(self, ROWS, WIDTH).values, y.values};
    wf_update update = {3, 0.5, 0.1, 0.95, 2};
    wf_adam_step(backend, trainee, update);
    record(self, "adam", out);
    record(self, "adam's squares", y);
    trainee.weights = wf_matrix_of(out.values, 48, 32);
    wf_muon_step(&self->workspace, trainee, update);
    record(self, "muon", trainee.weights);
}

static void operations_on_rows_agree(void **state) {
    (void)state;
    compare(working_on_rows, NULL, CLOSE);
}

typedef struct {
    int32_t instances, nodes, heads, head_width;
    bool distances;
} attention_size;

static wf_attention attention_over(wf_matrix projected, wf_real *log_slopes, attention_size size) {
    return (wf_attention){size.instances,
                          size.heads,
                          wf_stripe(projected, 0, 3),
                          wf_stripe(projected, 1, 3),
                          wf_stripe(projected, 2, 3),
                          {0},
                          log_slopes};
}

static void attending(stage *self, const void *setting) {
    const wf_backend *backend = self->backend;
    attention_size size = *(const attention_size *)setting;
    int32_t rows = size.instances * size.nodes, width = size.heads * size.head_width;
    wf_matrix points = drawn(self, rows, 2, 0.5F, 0.5F), turns = noise(self, rows, 2 * width);
    wf_matrix distances = noise(self, rows, wf_padded(size.nodes));
    wf_matrix nearness = noise(self, rows, wf_padded(size.nodes));
    backend->measure(distances, nearness, points, size.nodes);
    record(self, "measure", distances);
    record(self, "measure's nearness", nearness);
    wf_wave *waves = WF_NEW(&self->workspace.host, wf_wave, width / 2);
    for (int32_t i = 0; i < width / 2; i++)
        waves[i] = (wf_wave){i, 3 - i};
    backend->find_turns(turns, wf_take_copy(&self->workspace, waves, width / 2, sizeof *waves),
                        points);
    record(self, "find_turns", turns);
    wf_matrix projected = drawn(self, rows, 3 * width, 0, 2), out = noise(self, rows, width);
    backend->rotate(projected, turns, -1);
    record(self, "rotate", projected);

    wf_attention attention = attention_over(projected, noise(self, 1, size.heads).values, size);
    attention.distances = size.distances ? distances : (wf_matrix){0};
    wf_matrix log_totals = noise(self, rows, size.heads), d_slopes = noise(self, 1, size.heads);
    wf_real *scratch =
        WF_TAKE(&self->workspace, wf_real, wf_attention_scratch(size.nodes, size.head_width));
    backend->attend(out, log_totals.values, &attention, scratch);
    record(self, "attend", out);
    record(self, "attend's totals", log_totals);
    wf_matrix d_projected = noise(self, rows, 3 * width);
    wf_attention gradient = attention_over(d_projected, d_slopes.values, size);
    backend->attend_backward(&gradient, &attention, log_totals.values, noise(self, rows, width),
                             scratch);
    record(self, "attend_backward", d_projected);
    record(self, "attend_backward's slopes", d_slopes);

    wf_query_part part = {attention, NULL, NULL}, d_part = {gradient, NULL, NULL};
    wf_matrix table =
        noise(self, wf_head_groups(size.heads) * rows, distances.columns * WF_SLAB_HEADS);
    d_part.table = part.table = table.values;
    backend->tabulate(&part, scratch);
    record(self, "tabulate", table);
    backend->tabulate_backward(&d_part, &part);
    record(self, "tabulate_backward", d_projected);
    record(self, "tabulate_backward's slopes", d_slopes);
    wf_matrix slabs = noise(self, wf_slabs(width, size.heads) * rows, WF_SLAB);
    backend->pack(slabs.values, attention.keys, size.heads);
    backend->add_unpacked(out, slabs.values, size.heads);
    record(self, "pack and add_unpacked", out);
}

/* More nodes than a tile and than a block, and heads narrower and wider than a thread's share. */
static void attention_and_tables_agree(void **state) {
    (void)state;
    static const attention_size SIZES[] = {
        {2, 9, 6, 8, true}, {1, 211, 1, 16, true}, {3, 20, 2, 24, false}, {2, 7, 2, 40, true}};
    for (int32_t i = 0; i < COUNT(SIZES); i++)
        compare(attending, &SIZES[i], 1e-4);
}

/* A copy of the model whose weights are the stage's device's. */
static wf_model placed(stage *self, const wf_model *model) {
    wf_model resident = *model;
    resident.weights =
        wf_take_copy(&self->workspace, model->weights, model->layout.size, sizeof(wf_real));
    return resident;
}

typedef struct {
    wf_shape shape;
    wf_stage stage;
    int32_t instances, nodes;
    wf_real sharpness; /* of the decoder's queries, to make its tables underflow */
} course;

static void sharpen(wf_model *model, wf_real factor) {
    for (int i = 0; i < 2; i++) {
        wf_linear layer = i ? model->plain.decoder.current : model->plain.decoder.context;
        for (size_t cell = 0; cell < wf_padded_size(layer.weight); cell++)
            model->weights[layer.weight.offset + cell] *= factor;
    }
}

static void learning(stage *self, const void *setting) {
    const course *asked = setting;
    bool vehicles = asked->shape.vehicles;
    wf_model *model = random_model(asked->shape, WF_COMPASS_WHOLE, 3);
    sharpen(model, asked->sharpness);
    wf_workspace on_host = {.backend = wf_cpu_backend()};
    wf_instances readable = random_instances(&on_host, vehicles, asked->instances, asked->nodes, 1);
    const int16_t *labels[MOST_INSTANCES];
    wf_answer answers[MOST_INSTANCES];
    for (int32_t i = 0; i < asked->instances; i++) {
        labels[i] = random_label(&on_host.host, &readable, i, &self->random);
        answers[i] = random_answer(&on_host.host, asked->nodes, 4 + i, &self->random);
    }
    wf_model resident = placed(self, model);
    wf_lesson lesson = {
        .stage = &asked->stage,
        .model = &resident,
        .gradient = wf_take_zeroed(&self->workspace, model->layout.size, sizeof(wf_real)),
        .workspace = &self->workspace,
        .instances =
            random_instances(&self->workspace, vehicles, asked->instances, asked->nodes, 1),
        .labels = labels,
        .answers = answers,
        .random = wf_random_seeded(5)};
    assert_true(wf_take_lesson(&lesson));
    *new_note(self, "the loss", 1) = (wf_real)lesson.loss;
    for (int32_t i = 0; i < model->layout.count; i++)
        record(self, model->layout.tensors[i].name,
               wf_weights_at(lesson.gradient, model->layout.tensors[i].place));
    /* A bias before a normalisation has a gradient of 0. */
    for (int32_t i = 1; i < self->note_count; i++)
        self->least_scale = fmax(self->least_scale, 0.05 * greatest_in(&self->notes[i]));
    assert_true(self->least_scale > 0);
    wf_workspace_free(&on_host);
    wf_model_free(model);
}

static wf_stage stage_for(wf_loss loss) {
    return (wf_stage){.loss = loss,
                      .starts = 3,
                      .attempts = 8,
                      .latents = 3,
                      .temperature = 0.8,
                      .network_rate = 1};
}

static void each_loss_has_the_same_gradient(void **state) {
    (void)state;
    for (int form = 0; form < 16; form++) {
        course asked = {tiny_shape(form & 1, form & 2), stage_for((wf_loss)(form / 4)), 2, 9, 1};
        asked.shape.decoder_hidden = form % 4 == 1 ? 32 : 0;
        compare(learning, &asked, AFTER_A_NETWORK);
    }
}

/* More nodes and rollouts than a warp has lanes, two slabs and three, a ring that wraps, and tables
 * that underflow. */
static void gradients_agree_at_the_kernels_edges(void **state) {
    (void)state;
    course courses[] = {
        {{false, true, .width = 128, 8, 1, 16, 0}, stage_for(WF_LOSS_POMO), 1, 35, 1},
        {{true, false, .width = 48, 1, 2, 16, 0}, stage_for(WF_LOSS_IMITATION), 2, 35, 1},
        {tiny_shape(true, false), stage_for(WF_LOSS_POMO), 1, 35, 1},
        {tiny_shape(true, true), stage_for(WF_LOSS_MEMENTO), 1, 12, 1},
        {tiny_shape(false, false), stage_for(WF_LOSS_IMITATION), 2, 9, 300}};
    courses[2].stage.starts = 34;
    courses[3].stage.attempts = 2 * WF_RING + 5;
    for (int32_t i = 0; i < COUNT(courses); i++)
        compare(learning, &courses[i], AFTER_A_NETWORK);
}

/* The last has more classes and channels than a warp has lanes. */
static void recurrent_networks_have_the_same_gradient(void **state) {
    (void)state;
    course courses[] = {
        {recurrent_shape(WF_SEQ2SEQ, WF_TASK_ROUTES, 6), stage_for(WF_LOSS_SUPERVISED), 2, 6, 1},
        {recurrent_shape(WF_SEQ2SEQ_ATTENTION, WF_TASK_HULL, 6), stage_for(WF_LOSS_SUPERVISED), 2,
         6, 1},
        {recurrent_shape(WF_ACTOR, WF_TASK_ROUTES, 0), stage_for(WF_LOSS_CRITIC), 2, 6, 1},
        {recurrent_shape(WF_ACTOR, WF_TASK_ROUTES, 0), stage_for(WF_LOSS_MEMENTO), 1, 6, 1},
        {recurrent_shape(WF_SEQ2SEQ_ATTENTION, WF_TASK_HULL, 34), stage_for(WF_LOSS_SUPERVISED), 1,
         34, 1}};
    courses[4].shape.width = 48;
    for (int32_t i = 0; i < COUNT(courses); i++)
        compare(learning, &courses[i], AFTER_A_NETWORK);
}

typedef struct {
    wf_shape shape;
    int32_t nodes;
    wf_policy_options policy;
    double target;
} quest;

/* What the last start's corrections were, in the entries that every search below has written. */
static void record_rings(stage *self, const wf_policy_search *search) {
    const wf_memory *memory = &search->crews->memory;
    int32_t nodes = search->sketch.nodes, last = search->options.starts - 1;
    for (int32_t node = 1; node < nodes; node++) {
        wf_real *ring = memory->rings + (last * nodes + node) * memory->fields * WF_RING;
        record(self, "a ring", wf_matrix_of(ring + WF_FIELD_MEMORY * WF_RING, 1, 32));
    }
}

static void searching(stage *self, const void *setting) {
    const quest *asked = setting;
    wf_search_kind kind = asked->policy.search;
    wf_model *model = random_model(asked->shape, WF_COMPASS_DECODER, 3),
             resident = placed(self, model);
    wf_problem *problem = random_problem(asked->shape.vehicles, asked->nodes, 2);
    wf_options options = wf_options_default();
    options.iterations = asked->policy.attempts;
    options.target = asked->target;
    wf_budget budget;
    wf_budget_begin(&budget, &options);
    wf_policy_search search = {
        .policy = wf_model_policy(
            &resident, kind == WF_SEARCH_COMPASS || kind == WF_SEARCH_MEMENTO_COMPASS, NULL),
        .weight_count = model->layout.size,
        .options = asked->policy,
        .sketch = wf_sketch_of(problem, &self->workspace.host),
        .budget = &budget};
    search.policy.net.backend = search.workspaces->backend = self->backend;
    if (kind == WF_SEARCH_MEMENTO || kind == WF_SEARCH_MEMENTO_COMPASS)
        search.memory_network = wf_memory_network_in(model, resident.weights);
    assert_true(wf_run_search(&search));
    wf_real *path = new_note(self, wf_search_name(kind), 2 * (size_t)asked->nodes);
    for (int32_t i = 0; i < search.best.count; i++)
        path[i] = search.best.nodes[i];
    *new_note(self, "the length", 1) = (wf_real)search.best.length;
    *new_note(self, "the rollouts", 1) = (wf_real)search.rollouts;
    *new_note(self, "the attempts", 1) = (wf_real)budget.iterations;
    if (search.memory_network)
        record_rings(self, &search);
    if (kind == WF_SEARCH_EAS)
        record(self, "the tuned embeddings", search.encodings[0]->tunable);
    wf_policy_search_free(&search);
    wf_problem_free(problem);
    wf_model_free(model);
}

/* The limits end part of the way through a batch and through a generation. */
static void each_search_finds_the_same_path(void **state) {
    (void)state;
    static const int64_t ATTEMPTS[WF_SEARCHES] = {0, 8, 37, 30, 5, 33, 21, 37, 3};
    wf_backend cuda = cuda_backend(WF_ROUND_NOTHING);
    cuda.batch_rollouts = 7;
    for (wf_search_kind kind = WF_SEARCH_GREEDY; kind < WF_SEARCH_BEAM; kind++)
        for (int vehicles = 0; vehicles < 2; vehicles++) {
            quest asked = {tiny_shape(vehicles, (kind + vehicles) % 2),
                           12,
                           {.search = kind,
                            .attempts = ATTEMPTS[kind],
                            .temperature = 1,
                            .starts = 3,
                            .augment = vehicles,
                            .memory_from = 0.3},
                           0};
            compare_on(cuda, searching, &asked, 1e-4);
        }
}

static void recurrent_searches_find_the_same_path(void **state) {
    (void)state;
    static const wf_search_kind KINDS[] = {WF_SEARCH_SAMPLE, WF_SEARCH_EAS, WF_SEARCH_ACTIVE,
                                           WF_SEARCH_BEAM};
    for (int32_t i = 0; i < COUNT(KINDS); i++) {
        wf_recurrent_kind network = KINDS[i] == WF_SEARCH_BEAM ? WF_SEQ2SEQ_ATTENTION : WF_ACTOR;
        quest asked = {
            recurrent_shape(network, WF_TASK_ROUTES, 7),
            7,
            {.search = KINDS[i], .attempts = 3, .temperature = 1, .starts = 2, .beam = 3},
            0};
        compare(searching, &asked, 1e-4);
    }
}

static void a_batch_ends_at_the_attempt_that_meets_the_target(void **state) {
    (void)state;
    quest asked = {tiny_shape(false, false),
                   12,
                   {.search = WF_SEARCH_SAMPLE, .attempts = 20, .temperature = 1, .starts = 2},
                   100};
    compare(searching, &asked, 1e-4);
}

static wf_summary solve_on(wf_device device, const wf_model *model, int32_t nodes,
                           wf_options options) {
    wf_problem *problem = random_problem(model->settings.shape.vehicles, nodes, 4);
    options.method = WF_METHOD_POLICY;
    options.policy.model = model;
    options.policy.device = device;
    wf_plan *plan = NULL;
    wf_error error;
    if (wf_solve(problem, &options, &plan, &error) != WF_OK)
        fail_msg("%s", error.message);
    wf_summary summary = wf_plan_summary(plan);
    wf_plan_free(plan);
    wf_problem_free(problem);
    return summary;
}

/* These round their products, so a move may differ. */
static void the_option_solves_the_smallest_problems_and_keeps_a_time_limit(void **state) {
    (void)state;
    for (int vehicles = 0; vehicles < 2; vehicles++) {
        wf_model *model =
            random_model((wf_shape){vehicles, false, .width = 32, 2, 1, 32, 0}, WF_COMPASS_NONE, 1);
        wf_options options = wf_options_default();
        for (int32_t nodes = 2; nodes < 20; nodes += nodes < 4 ? 1 : 10) {
            double cost = solve_on(WF_DEVICE_CPU, model, nodes, options).cost;
            assert_near(solve_on(WF_DEVICE_CUDA, model, nodes, options).cost, cost, 0.1 * cost);
        }
        options.policy.search = WF_SEARCH_SAMPLE;
        options.time = 0.05;
        assert_int_equal(solve_on(WF_DEVICE_CUDA, model, 6, options).stop, WF_STOP_TIME);
        wf_model_free(model);
    }
}

/* How often the host has waited for the device; NULL on a real one. */
static const int *emulated_waits(void) {
    void *module = dlopen("libwayfare_cuda.so", RTLD_NOW);
    const int *waits = dlsym(module, "wf_emulated_waits");
    dlclose(module);
    return waits;
}

static void the_host_does_not_wait_for_each_step_or_rollout(void **state) {
    (void)state;
    const int *waits = emulated_waits();
    for (int vehicles = 0; waits && vehicles < 2; vehicles++) {
        wf_model *model = random_model(tiny_shape(vehicles, false), WF_COMPASS_NONE, 1);
        wf_options options = wf_options_default();
        options.policy =
            (wf_policy_options){.search = WF_SEARCH_SAMPLE, .attempts = 5, .starts = 3};
        int before = *waits;
        solve_on(WF_DEVICE_CUDA, model, 40, options);
        assert_in_range(*waits - before, 1, vehicles ? 10 : 4);
        wf_model_free(model);
    }
    if (!waits)
        skip();
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk) {
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

static int stop_in_each_stage(const wf_training_progress *progress, void *user) {
    (void)user;
    return strcmp(progress->activity, "labelling") != 0 && progress->done == 1;
}

/* With `broken`, every stage is stopped after one step, and resumed from its checkpoint. */
static wf_model *train_on(wf_device device, bool broken) {
    wf_input configuration =
        input_of("{\"problem\": \"cvrp\", \"model\": {\"width\": 32, \"heads\": 2, \"layers\": 1, "
                 "\"hidden\": 32},"
                 " \"held_out\": {\"count\": 2, \"stops\": 4, \"iterations\": 50}, \"stages\": ["
                 "{\"loss\": \"imitation\", \"steps\": 2, \"batch\": 1, \"stops\": 8, \"labels\": "
                 "2, \"label_iterations\": 50},"
                 "{\"loss\": \"pomo\", \"steps\": 2, \"batch\": 1, \"stops\": 8, \"starts\": 3},"
                 "{\"loss\": \"memento\", \"steps\": 2, \"batch\": 1, \"stops\": 8, \"starts\": 3, "
                 "\"attempts\": 4},"
                 "{\"loss\": \"compass\", \"steps\": 2, \"batch\": 1, \"stops\": 8, \"starts\": 3, "
                 "\"latents\": 2}]}");
    char folder[] = "/tmp/wayfare-cuda-XXXXXX";
    assert_non_null(mkdtemp(folder));
    wf_training training = {.output = folder,
                            .threads = 2,
                            .on_progress = broken ? stop_in_each_stage : NULL,
                            .device = device};
    wf_model *model = NULL;
    wf_error error;
    for (wf_training_progress last = {0}; !last.finished;) {
        wf_model_free(model);
        if (wf_train(&configuration, &training, &last, &model, &error) != WF_OK)
            fail_msg("%s", error.message);
    }
    assert_int_equal(nftw(folder, remove_entry, 2, FTW_DEPTH | FTW_PHYS), 0);
    return model;
}

/* Adam's first steps have the gradient's sign alone, so rounding turns a few of them round. */
static void a_resumed_run_of_every_loss_moves_the_weights_as_the_cpu_does(void **state) {
    (void)state;
    wf_model *wanted = train_on(WF_DEVICE_CPU, false), *found = train_on(WF_DEVICE_CUDA, true);
    wf_model *begun = untrained_model(wanted->settings.shape, WF_COMPASS_DECODER, 1);
    for (int32_t part = WF_PART_ENCODER; part <= WF_PART_COMPASS; part *= 2) {
        double moved = 0, apart = 0;
        for (int32_t i = 0; i < begun->layout.count; i++) {
            const wf_tensor_entry *tensor = &begun->layout.tensors[i];
            size_t at = tensor->place.offset, end = at + wf_padded_size(tensor->place);
            for (; tensor->part & part && at < end; at++) {
                moved += fabsf(wanted->weights[at] - begun->weights[at]);
                apart += fabsf(wanted->weights[at] - found->weights[at]);
            }
        }
        assert_true(moved > 0);
        assert_near(apart / moved, 0, 0.05);
    }
    wf_model_free(wanted);
    wf_model_free(found);
    wf_model_free(begun);
}

static void a_block_that_is_too_large_is_refused_without_harm(void **state) {
    (void)state;
    wf_backend cuda = cuda_backend(WF_ROUND_NOTHING);
    assert_null(cuda.allocate((size_t)1 << 40));
    compare(working_on_rows, NULL, CLOSE);
}

static int break_device(const wf_progress *progress, void *backend) {
    (void)progress;
    ((const wf_backend *)backend)->blend(NULL, 1, NULL, 1, NULL, 1);
    return 0;
}

/* The last test, since a fault lasts. A real GPU is spared it. */
static void a_fault_in_a_search_is_an_error_and_not_a_plan(void **state) {
    (void)state;
    if (!emulated_waits())
        skip();
    wf_backend cuda = cuda_backend(WF_ROUND_NOTHING);
    wf_model *model = random_model(tiny_shape(true, false), WF_COMPASS_DECODER, 1);
    wf_problem *problem = random_problem(true, 9, 1);
    wf_options options = wf_options_default();
    options.method = WF_METHOD_POLICY;
    options.policy = (wf_policy_options){.model = model,
                                         .search = WF_SEARCH_MEMENTO_COMPASS,
                                         .attempts = 100000,
                                         .device = WF_DEVICE_CUDA};
    options.on_progress = break_device;
    options.user = &cuda;
    wf_plan *plan = NULL;
    wf_error error;
    assert_int_equal(wf_solve(problem, &options, &plan, &error), WF_ERR_INTERNAL);
    assert_says(&error, "the GPU failed");
    assert_null(plan);
    assert_int_equal(wf_solve(problem, &options, &plan, &error), WF_ERR_INPUT);
    assert_says(&error, "cannot use CUDA");
    wf_problem_free(problem);
    wf_model_free(model);
}

int main(int count, char **arguments) {
    wf_backend backend;
    wf_error error;
    if (wf_open_device(WF_DEVICE_CUDA, WF_ROUND_NOTHING, &backend, &error) != WF_OK) {
        printf("The CUDA back end is not tested: %s\n", error.message);
        return count > 1 && strcmp(arguments[1], "--required") == 0 ? EXIT_FAILURE : SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_agree_at_each_precision),
        cmocka_unit_test(operations_on_rows_agree),
        cmocka_unit_test(attention_and_tables_agree),
        cmocka_unit_test(each_loss_has_the_same_gradient),
        cmocka_unit_test(gradients_agree_at_the_kernels_edges),
        cmocka_unit_test(recurrent_networks_have_the_same_gradient),
        cmocka_unit_test(each_search_finds_the_same_path),
        cmocka_unit_test(recurrent_searches_find_the_same_path),
        cmocka_unit_test(a_batch_ends_at_the_attempt_that_meets_the_target),
        cmocka_unit_test(the_option_solves_the_smallest_problems_and_keeps_a_time_limit),
        cmocka_unit_test(the_host_does_not_wait_for_each_step_or_rollout),
        cmocka_unit_test(a_resumed_run_of_every_loss_moves_the_weights_as_the_cpu_does),
        cmocka_unit_test(a_block_that_is_too_large_is_refused_without_harm),
        cmocka_unit_test(a_fault_in_a_search_is_an_error_and_not_a_plan)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
