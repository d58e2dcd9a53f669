/* Seeded models and instances for the tests of the learned policies. */
#ifndef WF_TESTS_POLICIES_H
#define WF_TESTS_POLICIES_H

#include "policy/model.h"
#include "policy/sketch.h"
#include "policy/squad.h"
#include "reading.h"
#include "solve/answers.h"
#include "train/corpus.h"

enum { MOST_INSTANCES = 3, TEST_CAPACITY = 16 };

static inline wf_real signed_unit(wf_random *random) {
    return (wf_real)(2 * wf_random_unit(random) - 1);
}

static inline wf_shape tiny_shape(bool vehicles, bool published) {
    return (wf_shape){vehicles, published, .width = 16, .heads = 2, .layers = 1, .hidden = 16};
}

/* `stops` is for those that need it. */
static inline wf_shape recurrent_shape(wf_recurrent_kind kind, wf_task task, int32_t stops) {
    wf_shape shape = {.width = 16, .recurrent = kind, .task = task};
    shape.shortcut = kind == WF_ACTOR;
    shape.stops = wf_has_fixed_outputs(shape) ? stops : 0;
    return shape;
}

/* Has every part, as training would begin them. */
static inline wf_model *untrained_model(wf_shape shape, wf_compass_part compass, uint64_t seed) {
    wf_model *model = NULL;
    wf_model_settings settings = {.shape = shape,
                                  .memento = true,
                                  .compass = shape.recurrent == WF_NOT_RECURRENT ? compass
                                                                                 : WF_COMPASS_NONE,
                                  .critic = shape.recurrent >= WF_POINTER};
    assert_int_equal(wf_model_create(&settings, &model, NULL), WF_OK);
    wf_model_start(model, NULL, seed);
    return model;
}

/* No weight is left at 0 or 1, where it could hide a fault. */
static inline wf_model *random_model(wf_shape shape, wf_compass_part compass, uint64_t seed) {
    wf_model *model = untrained_model(shape, compass, seed);
    wf_random random = wf_random_seeded(seed);
    for (int32_t i = 0; i < model->layout.count; i++) {
        const wf_tensor_entry *tensor = &model->layout.tensors[i];
        wf_matrix values = wf_matrix_of(model->weights + tensor->place.offset, tensor->place.rows,
                                        tensor->place.columns);
        double spread = strstr(tensor->name, "latent") ? 0.002 : values.rows == 1 ? 0.3 : 0.05;
        spread = shape.recurrent == WF_NOT_RECURRENT ? spread : 0.3;
        for (size_t cell = 0; cell < wf_cells(values); cell++)
            values.values[cell] += (wf_real)spread * signed_unit(&random);
    }
    return model;
}

static inline wf_problem *random_problem(bool vehicles, int32_t nodes, uint64_t seed) {
    wf_problem *problem = NULL;
    assert_int_equal(vehicles ? wf_generate_cvrp(nodes - 1, WF_LAYOUT_UNIFORM, TEST_CAPACITY, seed,
                                                 &problem, NULL)
                              : wf_generate_tsp(nodes, WF_LAYOUT_UNIFORM, seed, &problem, NULL),
                     WF_OK);
    return problem;
}

/* Instance i is random_problem(`seed` + i). */
static inline wf_instances random_instances(wf_workspace *workspace, bool vehicles, int32_t count,
                                            int32_t nodes, uint64_t seed) {
    wf_problem *problems[MOST_INSTANCES];
    wf_sketch sketches[MOST_INSTANCES] = {{0}};
    for (int32_t i = 0; i < count; i++) {
        problems[i] = random_problem(vehicles, nodes, seed + (uint64_t)i);
        sketches[i] = wf_sketch_of(problems[i], &workspace->host);
    }
    wf_instances instances = wf_take_instances(workspace, sketches, count);
    instances.points = wf_take_points(workspace, sketches, (int32_t[MOST_INSTANCES]){0}, count);
    for (int32_t i = 0; i < count; i++)
        wf_problem_free(problems[i]);
    return instances;
}

/* A closed path in a random order, and then -1. A vehicle goes back when it must. */
static inline int16_t *random_label(wf_arena *arena, const wf_instances *instances,
                                    int32_t instance, wf_random *random) {
    int32_t nodes = instances->nodes, size = 1, *order = WF_NEW(arena, int32_t, nodes);
    int16_t *label = WF_ZEROED(arena, int16_t, 2 * nodes + 1);
    double load = 0;
    wf_random_permutation(random, order, nodes - 1);
    for (int32_t i = 0; i < nodes - 1; i++) {
        int32_t node = order[i] + 1;
        double demand = instances->demands ? instances->demands[instance * nodes + node] : 0;
        if ((load += demand) > instances->capacity)
            size++, load = demand;
        label[size++] = (int16_t)node;
    }
    label[size + 1] = -1;
    return label;
}

/* Any nodes at all. */
static inline wf_answer random_answer(wf_arena *arena, int32_t nodes, int32_t count,
                                      wf_random *random) {
    wf_answer answer = {WF_NEW(arena, int32_t, count), count};
    for (int32_t i = 0; i < count; i++)
        answer.nodes[i] = wf_random_below(random, nodes);
    return answer;
}

#endif
