/* The recurrent networks' losses, gradients and beam searches against PyTorch, on each back end.
 * scripts/pointer_reference.py wrote the values, and has the same constants. */
#include "policy/beam.h"
#include "policy/settings.h"
#include "reference.h"
#include "train/losses.h"

#define BEAM_GAIN 2.5F

static wf_model *build_model(const json_t *network, int32_t only) {
    wf_tensor tensors[MOST_TENSORS] = {{NULL}};
    wf_arena arena = {0};
    wf_model_settings settings;
    wf_model *model = NULL;
    int32_t count = read_tensors(network, only, tensors, &arena);
    assert_int_equal(
        wf_model_settings_from_json(json_object_get(network, "settings"), &settings, NULL), WF_OK);
    assert_int_equal(wf_model_create(&settings, &model, NULL), WF_OK);
    assert_int_equal(model->layout.count, count);
    set_by_name(model, tensors, count);
    wf_arena_free(&arena);
    return model;
}

static wf_answer read_answer(const json_t *owner, int32_t instance, wf_arena *arena) {
    const json_t *nodes = json_array_get(json_object_get(owner, "answers"), (size_t)instance);
    int32_t count = (int32_t)json_array_size(nodes);
    wf_answer answer = {WF_NEW(arena, int32_t, count + 1), count};
    for (int32_t i = 0; i < count; i++)
        answer.nodes[i] = (int32_t)item(nodes, i);
    return answer;
}

static void check_beam(const json_t *beam, const wf_lesson *lesson, wf_net net, int32_t index) {
    wf_instances instance = {1, lesson->instances.nodes,
                             .points = wf_band(lesson->instances.points, index, INSTANCES)};
    wf_answer expected = read_answer(beam, index, &lesson->workspace->host);
    wf_spelled spelled;
    assert_true(wf_search_beam(&spelled, &lesson->model->recurrent, net, &instance,
                               (int32_t)number(beam, "width"), NULL, lesson->workspace));
    assert_int_equal(spelled.length, expected.count);
    for (int32_t i = 0; i < expected.count; i++)
        assert_int_equal(spelled.nodes[i], expected.nodes[i]);
}

static void check_beams(const json_t *beams, const wf_lesson *lesson, wf_net net) {
    size_t size = lesson->model->layout.size;
    net.weights = wf_take_copy(lesson->workspace, net.weights, size, sizeof *net.weights);
    for (size_t i = 0; i < size; i++)
        net.weights[i] *= BEAM_GAIN;
    for (size_t i = 0; i < json_array_size(beams); i++)
        for (int32_t instance = 0; instance < INSTANCES; instance++)
            check_beam(json_array_get(beams, i), lesson, net, instance);
}

/* An actor samples from every start, against its critic. The others are taught answers. */
static void take_gradient(const json_t *network, const wf_model *model, wf_net net) {
    wf_backend scripted = scripted_backend(net.backend);
    wf_workspace workspace = {.backend = &scripted};
    wf_instances instances = read_instances(network, &workspace);
    script.paths = json_object_get(network, "paths");
    wf_stage stage = {.loss = script.paths ? WF_LOSS_CRITIC : WF_LOSS_SUPERVISED,
                      .starts = instances.nodes,
                      .temperature = 1};
    wf_answer answers[INSTANCES];
    for (int32_t i = 0; i < INSTANCES; i++)
        answers[i] = read_answer(network, i, &workspace.host);
    wf_lesson lesson = {&stage,
                        model,
                        net.gradient,
                        &workspace,
                        instances,
                        .answers = answers,
                        .random = wf_random_seeded(1)};
    assert_true(wf_take_lesson(&lesson));
    assert_near(lesson.loss, number(network, "loss"), TOLERANCE);
    check_beams(json_object_get(network, "beams"), &lesson, net);
    wf_workspace_free(&workspace);
}

static void networks(void **state) {
    check_gradients(json_object_get(*state, "networks"), build_model, take_gradient);
}

static int read_reference(void **state) {
    return !(*state = json_load_file("tests/pointer_reference.json", 0, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(networks)};
    return cmocka_run_group_tests(tests, read_reference, free_reference);
}
