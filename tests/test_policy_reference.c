/* The networks, MEMENTO's corrections, COMPASS's latents and the optimisers against PyTorch, on
 * each back end. scripts/policy_reference.py wrote the values, and has the same constants. */
#include "nn/optimiser.h"
#include "policies.h"

#include <jansson.h>

#define TOLERANCE 1e-4
#define TEMPERATURE 1.5
enum { INSTANCES = 2, STARTS = 2, ROLLOUTS = INSTANCES * STARTS, HEADS = 2 };
enum { WEIGHTS = 1, DIRECTION = 2, MOST_TENSORS = 48, COPIES = 7 };

static double number(const json_t *object, const char *name) {
    const json_t *value = json_object_get(object, name);
    assert_non_null(value);
    return json_is_boolean(value) ? json_is_true(value) : json_number_value(value);
}

static double item(const json_t *list, int32_t index) {
    assert_in_range(index, 0, json_array_size(list) - 1);
    return json_number_value(json_array_get(list, (size_t)index));
}

static void fill(float *values, size_t count, uint64_t seed, double centre, double spread) {
    for (size_t i = 0; i < count; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        values[i] = (float)(centre + spread * ((double)(seed >> 40) / (1 << 23) - 1));
    }
}

static void set_by_name(wf_model *model, const wf_tensor *tensors, int32_t count) {
    for (const wf_tensor *tensor = tensors; tensor < tensors + count && tensor->values; tensor++) {
        const wf_tensor_entry *entry = wf_find_tensor(&model->layout, tensor->name);
        assert_non_null(entry);
        assert_true(entry->place.rows == tensor->rows && entry->place.columns == tensor->columns);
        memcpy(model->weights + entry->place.offset, tensor->values,
               sizeof(float) * (size_t)(tensor->rows * tensor->columns));
    }
}

static wf_model *plain_model(const json_t *policy, const wf_tensor *tensors, int32_t count) {
    wf_model *model = NULL;
    if (number(policy, "published")) {
        assert_int_equal(wf_model_from_pomo(tensors, count, HEADS, &model, NULL), WF_OK);
        return model;
    }
    wf_shape shape = {number(policy, "vehicles"), false, 32, HEADS, 2, 48, 16};
    assert_int_equal(wf_model_create(&(wf_model_settings){.shape = shape}, &model, NULL), WF_OK);
    assert_int_equal(model->layout.count, count);
    set_by_name(model, tensors, count);
    return model;
}

/* The case's weights or, unless `only` is negative, zeros but for that tensor's direction. */
static wf_model *build_model(const json_t *policy, int32_t only) {
    wf_tensor tensors[MOST_TENSORS] = {{NULL}};
    wf_arena arena = {0};
    const json_t *list = json_object_get(policy, "tensors");
    int32_t count = (int32_t)json_array_size(list), own = (int32_t)number(policy, "own_tensors");
    for (int32_t i = 0; i < count; i++) {
        const json_t *tensor = json_array_get(list, (size_t)i);
        int32_t rows = (int32_t)number(tensor, "rows"),
                columns = (int32_t)number(tensor, "columns");
        float *values = WF_ZEROED(&arena, float, rows *columns);
        if (only < 0)
            fill(values, rows * columns, WEIGHTS + 2 * i, number(tensor, "centre"),
                 number(tensor, "spread"));
        else if (i == only)
            fill(values, rows * columns, DIRECTION + 2 * i, 0, 1);
        tensors[i] =
            (wf_tensor){json_string_value(json_object_get(tensor, "name")), rows, columns, values};
    }
    wf_model *plain = plain_model(policy, tensors, own), *model = NULL;
    wf_model_settings settings = {plain->settings.shape, true, .compass = WF_COMPASS_DECODER};
    assert_int_equal(wf_model_create(&settings, &model, NULL), WF_OK);
    wf_model_start(model, plain, 0);
    set_by_name(model, tensors + own, count - own);
    wf_model_free(plain);
    wf_arena_free(&arena);
    return model;
}

static wf_instances read_instances(const json_t *policy, wf_workspace *workspace) {
    const json_t *points = json_object_get(policy, "points");
    const json_t *demands = json_object_get(policy, "demands");
    int32_t rows = (int32_t)json_array_size(points) / 2, nodes = rows / INSTANCES;
    wf_instances instances = {INSTANCES, nodes, wf_take_matrix(workspace, rows, 2),
                              .costs = wf_take_matrix(workspace, rows, wf_padded(nodes))};
    if (json_array_size(demands)) {
        instances.demands = WF_TAKE(workspace, double, rows);
        instances.capacity = TEST_CAPACITY;
        instances.largest_demand = 9;
        instances.load_levels = TEST_CAPACITY + 1;
    }
    for (int32_t row = 0; row < rows; row++) {
        double x = item(points, 2 * row), y = item(points, 2 * row + 1);
        wf_row(instances.points, row)[0] = (float)x;
        wf_row(instances.points, row)[1] = (float)y;
        for (int32_t node = 0, to = row - row % nodes; node < nodes; node++, to++)
            wf_row(instances.costs, row)[node] =
                (float)hypot(item(points, 2 * to) - x, item(points, 2 * to + 1) - y);
        if (instances.demands)
            instances.demands[row] = item(demands, row);
    }
    return instances;
}

static struct {
    const wf_backend *backend;
    const json_t *paths;
} script;

/* The back end's own sampler draws again and again, until it makes PyTorch's moves. */
static void choose_as_scripted(const wf_rollouts *rollouts) {
    wf_real scores[ROLLOUTS * WF_PADDING];
    memcpy(scores, rollouts->scores, sizeof scores);
    for (int32_t tries = 0, wrong = 1; wrong; tries++) {
        assert_in_range(tries, 0, 100000);
        wf_walker before[ROLLOUTS];
        memcpy(before, rollouts->walkers, sizeof before);
        memcpy(rollouts->scores, scores, sizeof scores);
        script.backend->choose(rollouts);
        wrong = 0;
        for (int32_t i = 0; i < ROLLOUTS; i++) {
            int32_t step = before[i].step + 1;
            if (before[i].choices && rollouts->traces[i * rollouts->longest + step].node !=
                                         item(json_array_get(script.paths, (size_t)i), step))
                wrong++;
            else
                rollouts->walkers[i] = before[i];
        }
    }
}

/* Compares a rollout with PyTorch's, and gives its log-probability. */
static double check_rollout(wf_squad *squad, int32_t index, const json_t *attempt) {
    const json_t *path = json_array_get(script.paths, (size_t)index);
    const json_t *expected =
        json_array_get(json_object_get(attempt, "log_probabilities"), (size_t)index);
    int32_t count = wf_squad_read(squad, index, NULL), given = squad->walkers[index].given;
    assert_int_equal(count, json_array_size(path));
    double sum = 0;
    for (int32_t step = 1; step < count; step++) {
        bool chosen = step >= given && step < count - 1;
        assert_int_equal(squad->moves[step].node, item(path, step));
        assert_near(squad->moves[step].log_probability, chosen ? item(expected, step - given) : 0,
                    TOLERANCE);
        sum += squad->moves[step].log_probability;
    }
    return sum;
}

/* Leaves the weights of POMO's loss with the walkers. */
static void check_attempt(wf_squad *squad, wf_decoder *decoder, const wf_memory *memory,
                          const json_t *attempt) {
    script.paths = json_object_get(attempt, "paths");
    for (int32_t i = 0; i < ROLLOUTS; i++)
        wf_squad_start(squad, i,
                       (int32_t)item(json_array_get(script.paths, (size_t)i),
                                     wf_first_start(squad->rollouts.instances)));
    assert_true(wf_roll_out(squad, decoder, TEMPERATURE, memory, NULL));
    double loss = 0;
    for (int32_t i = 0; i < ROLLOUTS; i++) {
        double advantage = (squad->walkers[i ^ 1].length - squad->walkers[i].length) / 2;
        squad->walkers[i].weight = (float)(advantage / STARTS);
        loss -= advantage / STARTS * check_rollout(squad, i, attempt);
    }
    assert_near(loss, number(attempt, "loss"), TOLERANCE);
}

static void take_gradient(const json_t *reference, const wf_model *model, wf_net net) {
    wf_backend scripted = *(script.backend = net.backend);
    scripted.choose = choose_as_scripted;
    wf_workspace workspace = {.backend = &scripted};
    wf_instances instances = read_instances(reference, &workspace);
    wf_policy policy = wf_attention_policy(&model->with_latents, net);
    wf_encoding *encoding = policy.kind->encode(&policy, &instances, WF_LEARN_ALL, &workspace);
    wf_decoder *decoder = policy.kind->create_decoder(encoding, ROLLOUTS, &workspace);
    wf_squad squad = wf_take_squad(&workspace, &instances, ROLLOUTS);
    wf_memory memory = wf_take_memory(&workspace, &squad, wf_memory_network_in(model, net.weights));
    float latent[WF_LATENT];
    fill(latent, WF_LATENT, 0, 0, 1);
    policy.kind->condition(decoder, latent);
    const json_t *attempts = json_object_get(reference, "attempts");
    for (size_t i = 0; i < json_array_size(attempts); i++) {
        memory.budget_left = 1 - (float)i / (float)json_array_size(attempts);
        check_attempt(&squad, decoder, &memory, json_array_get(attempts, i));
        wf_replay(&squad, decoder, TEMPERATURE, &memory, wf_memory_network_in(model, net.gradient),
                  NULL);
        for (size_t copy = 0; copy <= COPIES * i; copy++)
            wf_squad_remember(&squad, &memory);
    }
    policy.kind->decoder_backward(decoder);
    policy.kind->encoder_backward(encoding);
    wf_workspace_free(&workspace);
}

/* A slope is the gradient's product with a direction, and its size the norm of those terms. */
static void check_slopes(const json_t *policy, float *const *gradients, int32_t count) {
    const json_t *tensors = json_object_get(policy, "tensors");
    for (size_t i = 0; i < json_array_size(tensors); i++) {
        const json_t *tensor = json_array_get(tensors, i);
        wf_model *direction = build_model(policy, (int32_t)i);
        for (int32_t backend = 0; backend < count; backend++) {
            double slope = 0, expected = number(tensor, "slope");
            for (size_t cell = 0; cell < direction->layout.size; cell++)
                slope += (double)direction->weights[cell] * gradients[backend][cell];
            if (!(fabs(slope - expected) <= TOLERANCE * fmax(1, number(tensor, "size"))))
                fail_msg("%s on back end %d: %g, not %g",
                         json_string_value(json_object_get(tensor, "name")), backend, slope,
                         expected);
        }
        wf_model_free(direction);
    }
}

static void policies(void **state) {
    const json_t *cases = json_object_get(*state, "policies");
    const wf_backend *backends[3];
    int32_t count = wf_cpu_backends(backends);
    assert_true(json_array_size(cases) > 0);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *policy = json_array_get(cases, i);
        wf_model *model = build_model(policy, -1);
        wf_workspace workspace = {.backend = backends[0]};
        float *gradients[3];
        for (int32_t backend = 0; backend < count; backend++) {
            gradients[backend] = wf_take_zeroed(&workspace, model->layout.size, sizeof(float));
            take_gradient(policy, model,
                          (wf_net){backends[backend], model->weights, gradients[backend]});
        }
        check_slopes(policy, gradients, count);
        wf_workspace_free(&workspace);
        wf_model_free(model);
    }
}

static void check_optimiser(const json_t *reference, const wf_backend *backend) {
    float weights[64] = {0}, gradient[64] = {0}, means[64] = {0}, squares[64] = {0};
    wf_trainee trainee = {wf_matrix_of(weights, (int32_t)number(reference, "rows"),
                                       (int32_t)number(reference, "columns")),
                          gradient, means, squares};
    size_t count = wf_cells(trainee.weights);
    wf_workspace workspace = {.backend = backend};
    fill(weights, count, WEIGHTS, 0, 1);
    for (int32_t step = 1; step <= 3; step++) {
        wf_update update = {step, 0.05, 0.1, .square_decay = 0.95, .gradient_scale = 0.5};
        fill(gradient, count, WEIGHTS + step, 0, 1);
        if (number(reference, "muon"))
            wf_muon_step(&workspace, trainee, update);
        else
            wf_adam_step(backend, trainee, update);
    }
    for (int32_t i = 0; i < (int32_t)count; i++)
        assert_near(weights[i], item(json_object_get(reference, "weights"), i), TOLERANCE / 10);
    wf_workspace_free(&workspace);
}

static void optimisers(void **state) {
    const json_t *cases = json_object_get(*state, "optimisers");
    const wf_backend *backends[3];
    assert_true(json_array_size(cases) > 0);
    for (int32_t backend = wf_cpu_backends(backends) - 1; backend >= 0; backend--)
        for (size_t i = 0; i < json_array_size(cases); i++)
            check_optimiser(json_array_get(cases, i), backends[backend]);
}

static int read_reference(void **state) {
    return !(*state = json_load_file("tests/policy_reference.json", 0, NULL));
}

static int free_reference(void **state) {
    json_decref(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(policies), cmocka_unit_test(optimisers)};
    return cmocka_run_group_tests(tests, read_reference, free_reference);
}
