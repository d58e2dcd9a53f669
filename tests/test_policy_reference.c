/* The networks, MEMENTO's corrections, COMPASS's latents and the optimisers against PyTorch, on
 * each back end. scripts/policy_reference.py wrote the values, and has the same constants. */
#include "nn/optimiser.h"
#include "reference.h"

#define TEMPERATURE 1.5
enum { STARTS = 2, ROLLOUTS = INSTANCES * STARTS, HEADS = 2, COPIES = 7 };

static wf_model *plain_model(const json_t *policy, const wf_tensor *tensors, int32_t count) {
    wf_model *model = NULL;
    if (number(policy, "published")) {
        assert_int_equal(wf_model_from_pomo(tensors, count, HEADS, &model, NULL), WF_OK);
        return model;
    }
    wf_shape shape = {number(policy, "vehicles"), .width = 32, HEADS, 2, 48, .decoder_hidden = 16};
    assert_int_equal(wf_model_create(&(wf_model_settings){.shape = shape}, &model, NULL), WF_OK);
    assert_int_equal(model->layout.count, count);
    set_by_name(model, tensors, count);
    return model;
}

static wf_model *build_model(const json_t *policy, int32_t only) {
    wf_tensor tensors[MOST_TENSORS] = {{NULL}};
    wf_arena arena = {0};
    int32_t count = read_tensors(policy, only, tensors, &arena);
    int32_t own = (int32_t)number(policy, "own_tensors");
    wf_model *plain = plain_model(policy, tensors, own), *model = NULL;
    wf_model_settings settings = {plain->settings.shape, true, .compass = WF_COMPASS_DECODER};
    assert_int_equal(wf_model_create(&settings, &model, NULL), WF_OK);
    wf_model_start(model, plain, 0);
    set_by_name(model, tensors + own, count - own);
    wf_model_free(plain);
    wf_arena_free(&arena);
    return model;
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
    wf_backend scripted = scripted_backend(net.backend);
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

static void policies(void **state) {
    check_gradients(json_object_get(*state, "policies"), build_model, take_gradient);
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

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(policies), cmocka_unit_test(optimisers)};
    return cmocka_run_group_tests(tests, read_reference, free_reference);
}
