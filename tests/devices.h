/* Runs a scene on the CPU and on the CUDA back end, and compares what each leaves in its record. */
#ifndef WF_TESTS_DEVICES_H
#define WF_TESTS_DEVICES_H

#include "base/sort.h"
#include "nn/device.h"
#include "policies.h"

enum { MOST_NOTES = 256, SKIPPED = 77 };

typedef struct {
    char name[WF_NAME_BYTES];
    wf_real *values;
    size_t count;
} note;

typedef struct {
    const wf_backend *backend;
    wf_workspace workspace;
    wf_random random;
    note notes[MOST_NOTES];
    int32_t note_count;
    double least_scale; /* for notes that hold little but rounding errors */
} stage;

static inline wf_backend cuda_backend(wf_precision precision) {
    wf_backend backend;
    wf_error error;
    if (wf_open_device(WF_DEVICE_CUDA, precision, &backend, &error) != WF_OK)
        fail_msg("%s", error.message);
    return backend;
}

static inline void assert_working(const wf_backend *backend) {
    wf_error error;
    if (wf_check_device(backend, &error) != WF_OK)
        fail_msg("%s", error.message);
}

/* Uniform within `spread` of `centre`, on the stage's device. */
static inline wf_matrix drawn(stage *self, int32_t rows, int32_t columns, wf_real centre,
                              wf_real spread) {
    wf_matrix matrix =
        wf_matrix_of(WF_NEW(&self->workspace.host, wf_real, rows * columns), rows, columns);
    for (size_t i = 0; i < wf_cells(matrix); i++)
        matrix.values[i] = centre + spread * signed_unit(&self->random);
    matrix.values =
        wf_take_copy(&self->workspace, matrix.values, wf_cells(matrix), sizeof(wf_real));
    return matrix;
}

static inline wf_matrix noise(stage *self, int32_t rows, int32_t columns) {
    return drawn(self, rows, columns, 0, 1);
}

/* Room on the host for numbers that both back ends must agree on. */
static inline wf_real *new_note(stage *self, const char *name, size_t count) {
    assert_true(self->note_count < MOST_NOTES);
    note *next = &self->notes[self->note_count++];
    *next = (note){.values = WF_ZEROED(&self->workspace.host, wf_real, count), .count = count};
    (void)snprintf(next->name, sizeof next->name, "%s", name);
    return next->values;
}

/* For a matrix without gaps. */
static inline void record(stage *self, const char *name, wf_matrix matrix) {
    self->backend->copy(new_note(self, name, wf_cells(matrix)), matrix.values,
                        wf_cells(matrix) * sizeof(wf_real));
    assert_working(self->backend);
}

static inline double greatest_in(const note *some) {
    double greatest = 0;
    for (size_t i = 0; i < some->count; i++)
        greatest = fmax(greatest, fabsf(some->values[i]));
    return greatest;
}

/* Within a share of the note's greatest number. */
static inline bool notes_agree(const note *wanted, const note *found, double tolerance,
                               double least_scale) {
    double greatest = fmax(greatest_in(wanted), least_scale);
    for (size_t i = 0; i < wanted->count; i++)
        if (!(fabsf(found->values[i] - wanted->values[i]) <= tolerance * greatest)) {
            print_error("%s[%zu] is %g, and %g on the CPU\n", wanted->name, i, found->values[i],
                        wanted->values[i]);
            return false;
        }
    return true;
}

typedef void scene_fn(stage *self, const void *setting);

static inline void compare_on(wf_backend cuda, scene_fn *scene, const void *setting,
                              double tolerance) {
    stage stages[] = {{.backend = wf_cpu_backend()}, {.backend = &cuda}};
    for (stage *self = stages; self < stages + COUNT(stages); self++) {
        self->workspace.backend = self->backend;
        scene(self, setting);
        assert_false(self->workspace.host.failed);
        assert_working(self->backend);
    }
    bool agree = stages->note_count > 0;
    for (int32_t i = 0; i < stages->note_count; i++)
        agree &=
            notes_agree(&stages[0].notes[i], &stages[1].notes[i], tolerance, stages->least_scale);
    wf_workspace_free(&stages[0].workspace);
    wf_workspace_free(&stages[1].workspace);
    assert_true(agree);
}

/* Without the tensor cores' rounding, so that both make the same moves. */
static inline void compare(scene_fn *scene, const void *setting, double tolerance) {
    compare_on(cuda_backend(WF_ROUND_NOTHING), scene, setting, tolerance);
}

#endif
