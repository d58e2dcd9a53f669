/* A batch that goes through the network in several passes has the gradient of one large pass. */
#include "policies.h"
#include "train/losses.h"

enum { NODES = 12, SEED = 3 };

/* Passes go on with one stream of random numbers, so that both ways draw the same rollouts. */
static double take_batch(const wf_model *model, wf_loss loss, int32_t pass_size,
                         wf_real *gradient) {
    wf_workspace workspace = {.backend = wf_cpu_backend()};
    wf_stage stage = {.loss = (int32_t)loss, .starts = 5, .temperature = 1};
    const int16_t *labels[MOST_INSTANCES];
    wf_random for_labels = wf_random_seeded(1);
    wf_lesson lesson = {&stage, model, .workspace = &workspace, .labels = labels,
                        .random = wf_random_seeded(2)};
    lesson.gradient = gradient;
    for (int32_t first = 0; first < MOST_INSTANCES; first += pass_size) {
        lesson.instances = random_instances(&workspace, model->settings.shape.vehicles, pass_size,
                                            NODES, SEED + (uint64_t)first);
        for (int32_t i = 0; i < pass_size; i++)
            labels[i] = random_label(&workspace.host, &lesson.instances, i, &for_labels);
        assert_true(wf_take_lesson(&lesson));
        wf_workspace_reset(&workspace);
    }
    wf_workspace_free(&workspace);
    return lesson.loss;
}

static void compare_passes(wf_shape shape, wf_loss loss) {
    wf_model *model = random_model(shape, WF_COMPASS_NONE, 7);
    wf_workspace lasting = {.backend = wf_cpu_backend()};
    wf_real *whole = wf_take_zeroed(&lasting, model->layout.size, sizeof *whole);
    wf_real *parts = wf_take_zeroed(&lasting, model->layout.size, sizeof *parts);
    double difference =
        take_batch(model, loss, MOST_INSTANCES, whole) - take_batch(model, loss, 1, parts);
    assert_true(fabs(difference) < 1e-4);
    double largest = 0, worst = 0;
    for (size_t i = 0; i < model->layout.size; i++) {
        assert_true(isfinite(whole[i] - parts[i]));
        largest = fmax(largest, fabs((double)whole[i]));
        worst = fmax(worst, fabs((double)whole[i] - parts[i]));
    }
    assert_true(largest > 0.01 && worst < 1e-5 * largest);
    wf_workspace_free(&lasting);
    wf_model_free(model);
}

static void passes_add_up_to_the_large_batch(void **state) {
    (void)state;
    for (int kind = 0; kind < 4; kind++) {
        compare_passes(tiny_shape(kind & 1, kind & 2), WF_LOSS_IMITATION);
        compare_passes(tiny_shape(kind & 1, kind & 2), WF_LOSS_POMO);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(passes_add_up_to_the_large_batch)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
