/* The CPU back end. Each of the files that include this compiles it for one instruction set, as
 * BACKEND. */
#include "base/pages.h"
#include "nn/backend.h"
#include "nn/cpu/cells.h"
#include "nn/cpu/choices.h"
#include "nn/cpu/decoder.h"
#include "nn/cpu/memory.h"
#include "nn/cpu/pointing.h"
#include "nn/cpu/rows.h"
#include "nn/turns.h"

static void copy(void *to, const void *from, size_t bytes) {
    memcpy(to, from, bytes);
}

static void clear(void *memory, size_t bytes) {
    memset(memory, 0, bytes);
}

static const char *fault(void) {
    return NULL;
}

static void multiply_each(wf_matrix out, wf_real scale, wf_matrix left, wf_matrix right,
                          wf_repeats repeats) {
    for (int32_t i = 0; i < repeats.count; i++) {
        multiply(out, scale, left, right, (wf_finish){.addend = repeats.add ? out.values : NULL});
        out.values += repeats.out_step;
        left.values += repeats.left_step;
        right.values += repeats.right_step;
    }
}

static void divide_by_root(wf_real *x, const wf_real *square, size_t count) {
    blend(x, (wf_real)(1 / (sqrt(*square) + 1e-12)), x, 0, x, count);
}

const wf_backend BACKEND = {
    .name = "cpu",
    .pass_nodes = 128,
    .fault = fault,
    .allocate = wf_allocate_pages,
    .release = free,
    .copy = copy,
    .clear = clear,
    .multiply = multiply,
    .multiply_each = multiply_each,
    .blend = blend,
    .add_dot = add_dot,
    .divide_by_root = divide_by_root,
    .add_rows = add_rows,
    .adam = adam,
    .normalise = normalise,
    .normalise_backward = normalise_backward,
    .rotate = rotate,
    .find_turns = wf_find_turns,
    .measure = measure,
    .attend = attend,
    .attend_backward = attend_backward,
    .pack = pack,
    .add_unpacked = add_unpacked,
    .tabulate = tabulate,
    .tabulate_backward = tabulate_backward,
    .glimpse = glimpse,
    .glimpse_backward = glimpse_backward,
    .point = point,
    .point_backward = point_backward,
    .begin = begin,
    .choose = choose,
    .judge = judge,
    .advance = advance,
    .recall = recall,
    .recall_backward = recall_backward,
    .remember = remember,
    .rearrange = copy_padded,
    .gather = gather,
    .gather_backward = gather_backward,
    .step_cells = step_cells,
    .step_cells_backward = step_cells_backward,
    .exponentiate = exponentiate,
    .match = match,
    .match_backward = match_backward,
    .average = average,
    .average_backward = average_backward,
    .cross_entropy = cross_entropy,
};
