/* What the tests against PyTorch share. scripts/reference.py is its other half. */
#ifndef WF_TESTS_REFERENCE_H
#define WF_TESTS_REFERENCE_H

#include "policies.h"

#include <jansson.h>

#define TOLERANCE 1e-4
enum { INSTANCES = 2, MOST_ROLLOUTS = 16, WEIGHTS = 1, DIRECTION = 2, MOST_TENSORS = 48 };

static inline double number(const json_t *object, const char *name) {
    const json_t *value = json_object_get(object, name);
    assert_non_null(value);
    return json_is_boolean(value) ? json_is_true(value) : json_number_value(value);
}

static inline double item(const json_t *list, int32_t index) {
    assert_true(index >= 0 && (size_t)index < json_array_size(list));
    return json_number_value(json_array_get(list, (size_t)index));
}

static inline void fill(float *values, size_t count, uint64_t seed, double centre, double spread) {
    for (size_t i = 0; i < count; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        values[i] = (float)(centre + spread * ((double)(seed >> 40) / (1 << 23) - 1));
    }
}

static inline void set_by_name(wf_model *model, const wf_tensor *tensors, int32_t count) {
    for (const wf_tensor *tensor = tensors; tensor < tensors + count && tensor->values; tensor++) {
        const wf_tensor_entry *entry = wf_find_tensor(&model->layout, tensor->name);
        assert_non_null(entry);
        assert_true(entry->place.rows == tensor->rows && entry->place.columns == tensor->columns);
        memcpy(model->weights + entry->place.offset, tensor->values,
               sizeof(float) * (size_t)(tensor->rows * tensor->columns));
    }
}

/* The case's weights or, unless `only` is negative, zeros but for that tensor's direction. Returns
 * how many tensors there are. */
static inline int32_t read_tensors(const json_t *policy, int32_t only, wf_tensor *tensors,
                                   wf_arena *arena) {
    const json_t *list = json_object_get(policy, "tensors");
    int32_t count = (int32_t)json_array_size(list);
    for (int32_t i = 0; i < count; i++) {
        const json_t *tensor = json_array_get(list, (size_t)i);
        int32_t rows = (int32_t)number(tensor, "rows"),
                columns = (int32_t)number(tensor, "columns");
        float *values = WF_ZEROED(arena, float, rows *columns);
        if (only < 0)
            fill(values, rows * columns, WEIGHTS + 2 * i, number(tensor, "centre"),
                 number(tensor, "spread"));
        else if (i == only)
            fill(values, rows * columns, DIRECTION + 2 * i, 0, 1);
        tensors[i] =
            (wf_tensor){json_string_value(json_object_get(tensor, "name")), rows, columns, values};
    }
    return count;
}

static inline wf_instances read_instances(const json_t *policy, wf_workspace *workspace) {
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

/* PyTorch's path on a rollout's instance, from the same start. */
static inline const json_t *scripted_path(const wf_rollouts *rollouts, int32_t index) {
    int32_t starts = rollouts->count / INSTANCES, step = wf_first_start(rollouts->instances);
    size_t place = (size_t)(index - index % starts);
    while (item(json_array_get(script.paths, place), step) !=
           rollouts->traces[index * rollouts->longest + step].node)
        place++;
    return json_array_get(script.paths, place);
}

/* The back end's own sampler draws again and again, until it makes PyTorch's moves. */
static inline void choose_as_scripted(const wf_rollouts *rollouts) {
    wf_real scores[MOST_ROLLOUTS * WF_PADDING];
    size_t count = (size_t)rollouts->count;
    assert_in_range(count, 1, MOST_ROLLOUTS);
    memcpy(scores, rollouts->scores, count * WF_PADDING * sizeof *scores);
    for (int32_t tries = 0, wrong = 1; wrong; tries++) {
        assert_in_range(tries, 0, 100000);
        wf_walker before[MOST_ROLLOUTS];
        memcpy(before, rollouts->walkers, count * sizeof *before);
        memcpy(rollouts->scores, scores, count * WF_PADDING * sizeof *scores);
        script.backend->choose(rollouts);
        wrong = 0;
        for (int32_t i = 0; i < rollouts->count; i++) {
            int32_t step = before[i].step + 1;
            if (before[i].choices && rollouts->traces[i * rollouts->longest + step].node !=
                                         item(scripted_path(rollouts, i), step))
                wrong++;
            else
                rollouts->walkers[i] = before[i];
        }
    }
}

/* Set `script.paths` before it rolls out. */
static inline wf_backend scripted_backend(const wf_backend *backend) {
    wf_backend scripted = *(script.backend = backend);
    scripted.choose = choose_as_scripted;
    return scripted;
}

/* Its arguments are those of read_tensors. */
typedef wf_model *model_builder(const json_t *policy, int32_t only);

/* A slope is the gradient's product with a direction, and its size the norm of those terms. */
static inline void check_slopes(const json_t *policy, model_builder *build_model,
                                float *const *gradients, int32_t count) {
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

/* Each case on each back end. */
static inline void check_gradients(const json_t *cases, model_builder *build_model,
                                   void (*take_gradient)(const json_t *, const wf_model *,
                                                         wf_net)) {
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
        check_slopes(policy, build_model, gradients, count);
        wf_workspace_free(&workspace);
        wf_model_free(model);
    }
}

static inline int free_reference(void **state) {
    json_decref(*state);
    return 0;
}

#endif
