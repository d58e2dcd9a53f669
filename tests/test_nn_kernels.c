/* Each back end's kernels against plain loops in doubles, at sizes that fill no vector or tile. */
#include "policies.h"

typedef struct {
    const wf_backend *backend;
    wf_workspace workspace;
    wf_random random;
} rig;

static void on_each_backend(void (*check)(rig *, int32_t), int32_t cases) {
    const wf_backend *backends[3];
    for (int32_t i = wf_cpu_backends(backends) - 1; i >= 0; i--)
        for (int32_t number = 0; number < cases; number++) {
            rig self = {backends[i], {.backend = backends[i]}, wf_random_seeded((uint64_t)number)};
            check(&self, number);
            wf_workspace_free(&self.workspace);
        }
}

/* Each has a block of its own, so that the sanitizer sees any overrun. */
static wf_matrix noise(rig *self, int32_t rows, int32_t columns, wf_real size) {
    wf_matrix matrix = wf_take_matrix(&self->workspace, rows, columns);
    for (size_t i = 0; i < wf_cells(matrix); i++)
        matrix.values[i] = size * signed_unit(&self->random);
    return matrix;
}

static wf_matrix copy_of(rig *self, wf_matrix matrix) {
    matrix.values = wf_take_copy(&self->workspace, matrix.values, wf_cells(matrix), sizeof(float));
    return matrix;
}

static double at(wf_matrix matrix, int32_t row, int32_t column) {
    return wf_row(matrix, row)[column * matrix.column_step];
}

static void assert_close(double found, double expected) {
    assert_near(found, expected, 1e-4 * (1 + fabs(expected)));
}

static wf_matrix factor(rig *self, int32_t rows, int32_t columns, bool transposed) {
    return transposed ? wf_transposed(noise(self, columns, rows, 1))
                      : noise(self, rows, columns, 1);
}

/* The bits of the number choose the finish. The result has a margin, which must stay as it is. */
static void check_multiply(rig *self, int32_t number) {
    static const int32_t COLUMNS[] = {1, 3, 7, 16, 47, 48, 115}, DEPTHS[] = {1, 5, 16, 33, 261};
    int32_t rows = 1 + wf_random_below(&self->random, 14), columns = COLUMNS[number % 7];
    wf_matrix left = factor(self, rows, DEPTHS[number % 5], wf_random_below(&self->random, 2));
    wf_matrix right = factor(self, left.columns, columns, wf_random_below(&self->random, 2));
    wf_matrix bias = noise(self, 1, columns, 1);
    wf_matrix before = noise(self, rows, columns + 1, 1), out = copy_of(self, before);
    wf_matrix gate = noise(self, rows, columns + 1, 1);
    for (size_t i = 0; i < wf_cells(gate); i++)
        gate.values[i] = fmaxf(gate.values[i], 0);
    wf_finish finish = {number & 1 ? bias.values : NULL, number & 2 ? out.values : NULL, number & 4,
                        number & 8 ? gate.values : NULL};
    self->backend->multiply(wf_columns(out, 0, columns), -0.5F, left, right, finish);
    for (int32_t row = 0; row < rows; row++) {
        for (int32_t column = 0; column < columns; column++) {
            double sum =
                (number & 1 ? at(bias, 0, column) : 0) + (number & 2 ? at(before, row, column) : 0);
            for (int32_t i = 0; i < left.columns; i++)
                sum -= 0.5 * at(left, row, i) * at(right, i, column);
            bool shut = (finish.rectify && sum < 0) || (finish.gate && at(gate, row, column) == 0);
            assert_close(at(out, row, column), shut ? 0 : sum);
        }
        assert_true(at(out, row, columns) == at(before, row, columns));
    }
}

/* To the nearest number with 8 significant bits. */
static double in_bfloat16(double value) {
    int exponent = 0;
    double fraction = frexp(value, &exponent);
    return ldexp(rint(256 * fraction), exponent - 8);
}

/* The first two bits of the number transpose the factors. An odd depth suits only some forms. */
static void products_in_bfloat16(void **state) {
    (void)state;
    wf_backend backend = wf_cpu_backend_in_bfloat16();
    for (int32_t number = 0; number < 8; number++) {
        rig self = {&backend, {.backend = &backend}, wf_random_seeded((uint64_t)number)};
        int32_t rows = number & 1 ? 48 : 35, depth = number & 4 ? 33 : 64, columns = 112;
        wf_matrix left = factor(&self, rows, depth, number & 1);
        wf_matrix right = factor(&self, depth, columns, number & 2);
        wf_matrix addend = noise(&self, rows, columns, 1), out = copy_of(&self, addend);
        backend.multiply(out, 2, left, right, (wf_finish){.addend = out.values});
        bool rounds = backend.multiply != wf_cpu_backend()->multiply && (number < 4 || number == 5);
        for (int32_t row = 0; row < rows; row++)
            for (int32_t column = row % 3; column < columns; column += 3) {
                double sum = at(addend, row, column);
                for (int32_t i = 0; i < depth; i++) {
                    double one = at(left, row, i), other = at(right, i, column);
                    sum += 2 * (rounds ? in_bfloat16(one) * in_bfloat16(other) : one * other);
                }
                assert_close(at(out, row, column), sum);
            }
        wf_workspace_free(&self.workspace);
    }
}

static void check_sums(rig *self, int32_t number) {
    int32_t count = 1 + 7 * number;
    wf_matrix x = noise(self, 1, count, 1), y = noise(self, 1, count, 1), out = copy_of(self, x);
    wf_real dot = 3;
    double expected = dot;
    self->backend->blend(out.values, 2, out.values, -3, y.values, (size_t)count);
    self->backend->add_dot(&dot, x.values, y.values, (size_t)count);
    for (int32_t i = 0; i < count; i++) {
        assert_close(at(out, 0, i), 2 * at(x, 0, i) - 3 * at(y, 0, i));
        expected += at(x, 0, i) * at(y, 0, i);
    }
    assert_close(dot, expected);
    wf_matrix rows = noise(self, count, 48, 1), sums = copy_of(self, wf_rows(rows, 0, 1));
    self->backend->add_rows(sums.values, rows);
    for (int32_t column = 0; column < rows.columns; column++) {
        expected = at(rows, 0, column);
        for (int32_t row = 0; row < count; row++)
            expected += at(rows, row, column);
        assert_close(at(sums, 0, column), expected);
    }
}

/* The cells that are standardised together with this one, as a row. */
static wf_matrix fellows(wf_matrix matrix, int32_t nodes, int32_t row, int32_t column) {
    return nodes ? wf_transposed(wf_columns(wf_rows(matrix, row - row % nodes, nodes), column, 1))
                 : wf_rows(matrix, row, 1);
}

static void check_normalise(rig *self, int32_t number) {
    int32_t nodes = number % 2 ? number : 0, rows = 2 * number + 2 * !nodes, width = 48;
    wf_matrix in = noise(self, rows, width, 3), out = noise(self, rows, width, 1);
    wf_norm norm = {nodes, noise(self, 1, width, 1).values, noise(self, 1, width, 1).values};
    self->backend->normalise(out, norm, in);
    for (int32_t row = 0; row < rows; row++)
        for (int32_t column = 0; column < width; column++) {
            wf_matrix group = fellows(in, nodes, row, column);
            double mean = 0, square = 0;
            for (int32_t i = 0; i < group.columns; i++) {
                mean += at(group, 0, i) / group.columns;
                square += at(group, 0, i) * at(group, 0, i) / group.columns;
            }
            double standard = (at(in, row, column) - mean) / sqrt(square - mean * mean + 1e-5);
            assert_close(at(out, row, column), standard * norm.scale[column] + norm.shift[column]);
        }
}

static void check_rotate(rig *self, int32_t number) {
    int32_t width = 16 * (1 + number), direction = number % 2 ? -1 : 1;
    wf_matrix before = noise(self, 3, 2 * width, 1), values = copy_of(self, before);
    wf_matrix turns = noise(self, 3, 2 * width, 1);
    self->backend->rotate(values, turns, (wf_real)direction);
    for (int32_t row = 0; row < 3; row++)
        for (int32_t i = 0; i < 2 * width; i++)
            assert_close(at(values, row, i), at(before, row, i) * at(turns, row, i % width) +
                                                 direction * at(before, row, i ^ 1) *
                                                     at(turns, row, width + i % width));
}

static void check_measure(rig *self, int32_t number) {
    int32_t nodes = 1 + 9 * number;
    wf_matrix points = noise(self, 2 * nodes, 2, 1);
    wf_matrix distances = noise(self, 2 * nodes, wf_padded(nodes), 1);
    wf_matrix nearness = copy_of(self, distances);
    self->backend->measure(distances, nearness, points, nodes);
    for (int32_t row = 0; row < 2 * nodes; row++)
        for (int32_t node = 0, to = row - row % nodes; node < nodes; node++, to++) {
            double distance = sqrt(nodes) * hypot(at(points, to, 0) - at(points, row, 0),
                                                  at(points, to, 1) - at(points, row, 1));
            assert_close(at(distances, row, node), distance);
            assert_close(at(nearness, row, node), -4 * log(distance + 0.001));
        }
}

enum { MOST_NODES = WF_QUERY_BLOCK + 3, WIDEST = 120 };

static const struct {
    int32_t instances, nodes, heads, head_width;
} SIZES[] = {{1, 3, 1, 16}, {2, 17, 3, 6}, {2, 5, 5, 24}, {1, MOST_NODES, 2, 8}};

static wf_attention random_attention(rig *self, int32_t number, bool distances, wf_real size) {
    int32_t rows = SIZES[number].instances * SIZES[number].nodes, heads = SIZES[number].heads;
    wf_matrix all = noise(self, rows, 3 * heads * SIZES[number].head_width, 1);
    wf_attention attention = {SIZES[number].instances,
                              heads,
                              noise(self, rows, all.columns / 3, size),
                              wf_stripe(all, 1, 3),
                              wf_stripe(all, 2, 3),
                              .log_slopes = noise(self, 1, heads, 1).values};
    if (distances)
        attention.distances = noise(self, rows, wf_padded(SIZES[number].nodes), 1);
    return attention;
}

/* The heads' means over some of an instance's nodes, for a query's row plus `extra`, if any. */
static void plain_attention(double *out, const wf_attention *attention, int32_t row,
                            const wf_real *extra, const int32_t *nodes, int32_t count) {
    int32_t width = attention->keys.columns / attention->heads;
    int32_t first = row - row % (attention->keys.rows / attention->instances);
    for (int32_t head = 0; head < attention->heads; head++) {
        double scores[MOST_NODES], greatest = -INFINITY, total = 0;
        for (int32_t i = 0; i < count; i++) {
            scores[i] = 0;
            for (int32_t c = head * width; c < (head + 1) * width; c++)
                scores[i] += (at(attention->queries, row, c) + (extra ? extra[c] : 0)) *
                             at(attention->keys, first + nodes[i], c) / sqrt(width);
            if (attention->distances.values)
                scores[i] -=
                    expf(attention->log_slopes[head]) * at(attention->distances, row, nodes[i]);
            greatest = fmax(greatest, scores[i]);
        }
        for (int32_t i = 0; i < count; i++)
            total += scores[i] = exp(scores[i] - greatest);
        for (int32_t c = head * width; c < (head + 1) * width; c++) {
            out[c] = 0;
            for (int32_t i = 0; i < count; i++)
                out[c] += scores[i] / total * at(attention->values, first + nodes[i], c);
        }
    }
}

static wf_real *take_scratch(rig *self, int32_t number) {
    return WF_TAKE(&self->workspace, wf_real,
                   wf_attention_scratch(SIZES[number].nodes, SIZES[number].head_width));
}

static void check_attend(rig *self, int32_t number) {
    wf_attention attention = random_attention(self, number / 2, number % 2, 3);
    int32_t nodes = SIZES[number / 2].nodes, all[MOST_NODES];
    wf_matrix out = copy_of(self, attention.queries);
    self->backend->attend(out, noise(self, out.rows, attention.heads, 1).values, &attention,
                          take_scratch(self, number / 2));
    wf_random_permutation(&self->random, all, nodes);
    for (int32_t row = 0; row < out.rows; row++) {
        double expected[WIDEST] = {0};
        plain_attention(expected, &attention, row, NULL, all, nodes);
        for (int32_t column = 0; column < out.columns; column++)
            assert_close(at(out, row, column), expected[column]);
    }
}

static wf_real *packed(rig *self, wf_matrix values, int32_t heads) {
    wf_matrix slabs = noise(self, values.rows, wf_slabs(values.columns, heads) * WF_SLAB, 1);
    self->backend->pack(slabs.values, values, heads);
    return slabs.values;
}

static wf_query_part tabulated(rig *self, wf_attention attention, int32_t number) {
    int32_t row = wf_head_groups(attention.heads) * WF_SLAB_HEADS * wf_padded(SIZES[number].nodes);
    wf_query_part part = {attention, WF_TAKE(&self->workspace, wf_real, attention.keys.rows * row),
                          NULL};
    self->backend->tabulate(&part, take_scratch(self, number));
    return part;
}

static void compare_scores(const wf_rollouts *rollouts, const wf_tables *tables, wf_matrix pointers,
                           double tolerance) {
    int32_t nodes = rollouts->instances->nodes;
    for (int32_t i = 0; i < rollouts->count; i++) {
        const wf_walker *walker = &rollouts->walkers[i];
        const int32_t *open = rollouts->open + i * wf_padded(nodes);
        double glimpse[WIDEST] = {0};
        plain_attention(glimpse, &tables->current.attention, i * nodes + walker->current,
                        wf_row(tables->context.attention.queries, i * nodes + walker->context),
                        open, walker->choices);
        for (int32_t slot = 0; slot < walker->choices; slot++) {
            double score = at(tables->biases, i * nodes + walker->current, open[slot]);
            for (int32_t c = 0; c < pointers.columns; c++)
                score += glimpse[c] * at(pointers, i * nodes + open[slot], c);
            assert_near(rollouts->scores[i * wf_padded(nodes) + slot], score, tolerance);
        }
    }
}

/* The plain decoder reads the open nodes alone. With great queries the tables' products underflow.
 */
static void check_decoder(rig *self, int32_t number) {
    int32_t size = number / 2, count = SIZES[size].instances, nodes = SIZES[size].nodes;
    wf_real greatness = number % 2 ? 300 : 1;
    wf_attention current = random_attention(self, size, size % 2, greatness), context = current;
    int32_t rows = current.keys.rows, width = current.keys.columns, heads = current.heads;
    context.queries = noise(self, rows, width, greatness);
    context.distances = (wf_matrix){0};
    wf_matrix pointers = noise(self, rows, width, 1);
    wf_tables tables = {tabulated(self, current, size),         tabulated(self, context, size),
                        packed(self, current.values, heads),    packed(self, pointers, heads),
                        noise(self, rows, wf_padded(nodes), 1), 0};
    wf_instances instances = random_instances(&self->workspace, false, count, nodes, 1);
    wf_squad squad = wf_take_squad(&self->workspace, &instances, count);
    wf_matrix glimpses = noise(self, count, wf_slabs(width, heads) * WF_SLAB, 1);
    for (int32_t i = 0; i < count; i++)
        wf_squad_start(&squad, i, 1 + i);
    memcpy(squad.rollouts.walkers, squad.walkers, (size_t)count * sizeof(wf_walker));
    bool needs_scores = false;
    int32_t steps = 0;
    for (self->backend->begin(&squad.rollouts, &needs_scores); needs_scores; steps++) {
        self->backend->glimpse(glimpses, &tables, &squad.rollouts);
        self->backend->point(&squad.rollouts, &tables, glimpses);
        compare_scores(&squad.rollouts, &tables, pointers, number % 2 ? 1e-3 : 1e-4);
        self->backend->choose(&squad.rollouts);
        self->backend->advance(&squad.rollouts, &needs_scores);
    }
    assert_int_equal(steps, nodes - 2);
}

/* Rollouts write the memory more often than it has room, and the last is replayed. */
static void take_gradient(wf_workspace *workspace, const wf_model *model, int32_t nodes,
                          wf_real *gradient) {
    const wf_backend *backend = workspace->backend;
    wf_instances instances =
        random_instances(workspace, model->settings.shape.vehicles, 1, nodes, 1);
    wf_policy policy =
        wf_attention_policy(&model->plain, (wf_net){backend, model->weights, gradient});
    wf_encoding *encoding = policy.kind->encode(&policy, &instances, WF_LEARN_ALL, workspace);
    wf_decoder *decoder = policy.kind->create_decoder(encoding, 1, workspace);
    wf_squad squad = wf_take_squad(workspace, &instances, 1);
    wf_memory memory =
        wf_take_memory(workspace, &squad, wf_memory_network_in(model, model->weights));
    wf_random random = wf_random_seeded(1);
    for (int32_t attempt = 0; attempt < WF_RING + 3; attempt++) {
        wf_squad_remember(&squad, &memory);
        const int16_t *label = random_label(&workspace->host, &instances, 0, &random);
        wf_squad_follow(&squad, 0, label, wf_label_size(label));
        wf_roll_out(&squad, decoder, 2, NULL, NULL);
        for (int32_t step = 1; step <= squad.walkers->step; step++)
            squad.rollouts.traces[step].log_probability = signed_unit(&random) - 2;
    }
    squad.walkers->weight = 1;
    wf_replay(&squad, decoder, 2, &memory, wf_memory_network_in(model, gradient), NULL);
    policy.kind->decoder_backward(decoder);
    policy.kind->encoder_backward(encoding);
}

/* test_nn_gradients.c holds the baseline's backward kernels to finite differences. */
static void wider_kernels_give_the_gradients_of_the_baseline(void **state) {
    (void)state;
    const wf_shape shapes[] = {{true, false, .width = 16, 2, 1, 16, 16},
                               {false, true, .width = 48, 2, 1, 16, 0}};
    const wf_backend *backends[3];
    int32_t count = wf_cpu_backends(backends);
    for (int32_t i = 0; i < COUNT(shapes); i++) {
        wf_model *model = random_model(shapes[i], WF_COMPASS_NONE, 1);
        wf_workspace workspace = {.backend = backends[0]};
        wf_real *gradients[3] = {NULL};
        for (int32_t backend = count - 1; backend >= 0; backend--) {
            workspace.backend = backends[backend];
            gradients[backend] = wf_take_zeroed(&workspace, model->layout.size, sizeof(wf_real));
            take_gradient(&workspace, model, i ? 19 : MOST_NODES, gradients[backend]);
            for (size_t cell = 0; cell < model->layout.size; cell++)
                assert_close(gradients[backend][cell], gradients[count - 1][cell]);
        }
        assert_true(wf_memory_network_in(model, gradients[0])->last[0] != 0);
        wf_workspace_free(&workspace);
        wf_model_free(model);
    }
}

static void products(void **state) {
    (void)state;
    on_each_backend(check_multiply, 140);
}

static void operations_on_rows(void **state) {
    (void)state;
    on_each_backend(check_sums, 6);
    on_each_backend(check_normalise, 6);
    on_each_backend(check_rotate, 3);
    on_each_backend(check_measure, 3);
}

static void attention_and_the_decoder(void **state) {
    (void)state;
    on_each_backend(check_attend, 2 * COUNT(SIZES));
    on_each_backend(check_decoder, 2 * COUNT(SIZES));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products),
        cmocka_unit_test(products_in_bfloat16),
        cmocka_unit_test(operations_on_rows),
        cmocka_unit_test(attention_and_the_decoder),
        cmocka_unit_test(wider_kernels_give_the_gradients_of_the_baseline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
