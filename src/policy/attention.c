/* The attention policy's decoder. Whatever depends on one node or on a pair of them goes into
 * tables, once for each instance; a step only combines their rows. */
#include "policy/attention.h"

#include "base/sort.h"
#include "policy/encoder.h"

#include <math.h>
#include <stdio.h>

/* COMPASS stretches its latents by this much. */
#define LATENT_SCALE ((wf_real)100)
enum { PUBLISHED_CLIP = 10, WIDE_CLIP = 50 };

/* The vectors that the tables are made from, or their gradients. */
typedef struct {
    wf_matrix current, context, keys, values, pointers;
} vectors;

typedef struct {
    wf_encoding base;
    wf_encoder encoder;
    vectors vectors;
    wf_tables tables;
} encoding;

typedef struct {
    wf_decoder base;
    wf_tables tables, d_tables; /* a latent gives the first a context of its own */
    wf_matrix glimpses, hidden, refined, d_glimpses, d_hidden, d_refined;
    vectors d_vectors;
    wf_query_part conditioned;
    wf_matrix latent; /* the same row for each context */
    wf_matrix shortcuts;
    wf_real *scratch;
} decoder;

wf_decoder_weights wf_add_decoder(wf_layout_of_weights *layout, const char *prefix, wf_shape shape,
                                  bool latents) {
    int32_t width = shape.width;
    snprintf(layout->prefix, sizeof layout->prefix, "%sdecoder.", prefix);
    wf_decoder_weights weights = {.current = wf_add_linear(layout, "current", width, width, false)};
    weights.context = wf_add_linear(
        layout, "context", shape.vehicles ? wf_load_feature_count(shape) : width, width, false);
    weights.keys = wf_add_linear(layout, "keys", width, width, false);
    weights.values = wf_add_linear(layout, "values", width, width, false);
    weights.output = wf_add_linear(layout, "output", width, width, shape.published);
    weights.log_slopes = wf_add_slopes(layout, shape);
    if (!shape.published)
        weights.pull = wf_add_tensor(layout, "pull", "", 1, 1, (wf_start){.centre = 1});
    if (shape.decoder_hidden)
        weights.feed = wf_add_feed_forward(layout, wf_slabs(width, shape.heads) * WF_SLAB,
                                           shape.decoder_hidden);
    if (latents) {
        wf_start zero = {0};
        weights.latent_queries =
            wf_add_tensor(layout, "latent_queries", "", WF_LATENT, width, zero);
        weights.latent_values = wf_add_tensor(layout, "latent_values", "", WF_LATENT, width, zero);
    }
    return weights;
}

static wf_shape shape_of(const encoding *self) {
    return self->encoder.network->shape;
}

static const wf_decoder_weights *weights_of(const encoding *self) {
    return &self->encoder.network->decoder;
}

static wf_matrix context_inputs(const encoding *self) {
    return shape_of(self).vehicles ? self->encoder.features.loads : self->encoder.out;
}

static wf_real pointer_scale(wf_shape shape) {
    return (wf_real)((shape.published ? PUBLISHED_CLIP : 1) / sqrt(shape.width));
}

static size_t packed_size(wf_shape shape, int32_t rows) {
    return (size_t)wf_slabs(shape.width, shape.heads) * WF_SLAB * (size_t)rows;
}

static size_t table_size(const encoding *self, int32_t rows) {
    return (size_t)wf_head_groups(shape_of(self).heads) * WF_SLAB_HEADS * (size_t)rows *
           (size_t)wf_padded(self->base.instances->nodes);
}

static vectors take_vectors(const encoding *self, wf_workspace *workspace) {
    int32_t rows = self->encoder.out.rows, width = shape_of(self).width;
    vectors taken = {.current = wf_take_matrix(workspace, rows, width)};
    taken.context = wf_take_matrix(workspace, context_inputs(self).rows, width);
    taken.keys = wf_take_matrix(workspace, rows, width);
    taken.values = wf_take_matrix(workspace, rows, width);
    taken.pointers = wf_take_matrix(workspace, rows, width);
    return taken;
}

static wf_query_part take_part(const encoding *self, wf_matrix queries, wf_matrix keys,
                               bool shortcuts, wf_workspace *workspace) {
    wf_query_part part = {.attention = {.instances = self->base.instances->count,
                                        .heads = shape_of(self).heads,
                                        .queries = queries,
                                        .keys = keys},
                          .table = WF_TAKE(workspace, wf_real, table_size(self, queries.rows))};
    if (shortcuts)
        part.shortcuts = WF_TAKE(workspace, wf_real, packed_size(shape_of(self), queries.rows));
    return part;
}

/* With distance terms, the query itself joins the glimpse by a shortcut. */
static wf_tables take_tables(const encoding *self, vectors from, wf_real *block, bool latents,
                             wf_workspace *workspace) {
    wf_shape shape = shape_of(self);
    const wf_instances *instances = self->base.instances;
    wf_tables tables = {.current =
                            take_part(self, from.current, from.keys, !shape.published, workspace)};
    tables.context =
        take_part(self, from.context, from.keys, !shape.published || latents, workspace);
    tables.current.attention.distances = self->encoder.features.distances;
    tables.current.attention.log_slopes = wf_weights_at(block, weights_of(self)->log_slopes).values;
    tables.values = WF_TAKE(workspace, wf_real, packed_size(shape, from.keys.rows));
    tables.pointers = WF_TAKE(workspace, wf_real, packed_size(shape, from.keys.rows));
    tables.biases = wf_take_matrix(workspace, shape.published ? instances->count : from.keys.rows,
                                   wf_padded(instances->nodes));
    return tables;
}

/* The first instance's row of biases, as far as it has nodes. */
static wf_matrix bias_row(const encoding *self, wf_matrix biases) {
    return wf_columns(wf_rows(biases, 0, 1), 0, self->base.instances->nodes);
}

/* The output layer is folded into the nodes' side of the score, so that no step applies it. */
static void fold_output(wf_encoding *base) {
    encoding *self = (encoding *)base;
    wf_net net = base->policy.net;
    wf_shape shape = shape_of(self);
    wf_linear output = weights_of(self)->output;
    net.backend->multiply(self->vectors.pointers, pointer_scale(shape), base->tunable,
                          wf_transposed(wf_weights_at(net.weights, output.weight)), (wf_finish){0});
    wf_turn(&self->encoder, self->vectors.pointers, 1);
    net.backend->pack(self->tables.pointers, self->vectors.pointers, shape.heads);
    if (!shape.published)
        return;
    int32_t count = base->instances->count;
    wf_matrix biases = self->tables.biases, nodes = wf_band(base->tunable, 0, count);
    net.backend->multiply_each(
        bias_row(self, biases), pointer_scale(shape), wf_weights_at(net.weights, output.bias),
        wf_transposed(nodes),
        (wf_repeats){count, biases.row_step, 0, (ptrdiff_t)wf_cells(nodes), false});
}

static void project(const encoding *self, wf_linear layer, wf_matrix out, wf_matrix in) {
    wf_linear_forward(self->base.policy.net, layer, out, in, (wf_finish){0});
    if (in.values == self->encoder.out.values)
        wf_turn(&self->encoder, out, 1);
}

static wf_matrix as_row(wf_matrix matrix) {
    return wf_matrix_of(matrix.values, 1, (int32_t)wf_cells(matrix));
}

static void fill_tables(encoding *self) {
    wf_net net = self->base.policy.net;
    const wf_decoder_weights *weights = weights_of(self);
    int32_t heads = shape_of(self).heads;
    project(self, weights->current, self->vectors.current, self->encoder.out);
    project(self, weights->context, self->vectors.context, context_inputs(self));
    project(self, weights->keys, self->vectors.keys, self->encoder.out);
    project(self, weights->values, self->vectors.values, self->encoder.out);
    net.backend->tabulate(&self->tables.current, self->encoder.scratch);
    net.backend->tabulate(&self->tables.context, self->encoder.scratch);
    net.backend->pack(self->tables.values, self->vectors.values, heads);
    if (!shape_of(self).published) {
        net.backend->pack(self->tables.current.shortcuts, self->vectors.current, heads);
        net.backend->pack(self->tables.context.shortcuts, self->vectors.context, heads);
        net.backend->multiply(as_row(self->tables.biases), 1,
                              wf_weights_at(net.weights, weights->pull),
                              as_row(self->encoder.features.nearness), (wf_finish){0});
    }
    fold_output(&self->base);
}

static wf_encoding *encode(const wf_policy *policy, const wf_instances *instances,
                           wf_learning learning, wf_workspace *workspace) {
    encoding *self = WF_ZEROED(&workspace->host, encoding, 1);
    if (!self)
        return NULL;
    self->base = (wf_encoding){.policy = *policy, .instances = instances, .learning = learning};
    self->encoder.network = policy->network;
    self->encoder.net = policy->net;
    self->encoder.instances = instances;
    if (!wf_encoder_forward(&self->encoder, learning == WF_LEARN_ALL, workspace))
        return NULL;
    wf_matrix *tunable = &self->base.tunable;
    *tunable = self->encoder.out;
    if (learning == WF_LEARN_TUNABLE)
        tunable->values =
            wf_take_copy(workspace, tunable->values, wf_cells(*tunable), sizeof(wf_real));
    self->vectors = take_vectors(self, workspace);
    self->tables = take_tables(self, self->vectors, policy->net.weights, false, workspace);
    if (workspace->host.failed)
        return NULL;
    fill_tables(self);
    return &self->base;
}

static void clear(const wf_backend *backend, wf_real *values, size_t count) {
    if (values)
        backend->clear(values, count * sizeof *values);
}

static void clear_table_gradients(decoder *self) {
    const encoding *source = (const encoding *)self->base.encoding;
    const wf_backend *backend = source->base.policy.net.backend;
    wf_tables *d = &self->d_tables;
    size_t packed = packed_size(shape_of(source), source->encoder.out.rows);
    clear(backend, d->pointers, packed);
    clear(backend, d->biases.values, wf_cells(d->biases));
    if (source->base.learning == WF_LEARN_TUNABLE)
        return;
    clear(backend, d->values, packed);
    for (int i = 0; i < 2; i++) {
        const wf_query_part *part = i ? &d->context : &d->current;
        int32_t rows = part->attention.queries.rows;
        clear(backend, part->table, table_size(source, rows));
        clear(backend, part->shortcuts, packed_size(shape_of(source), rows));
    }
}

static void take_latent_room(decoder *self, const encoding *source, wf_workspace *workspace) {
    wf_shape shape = shape_of(source);
    int32_t latents = WF_MAX(self->tables.latents, 1), contexts = source->vectors.context.rows;
    int32_t rows = latents * contexts;
    self->conditioned = take_part(source, wf_take_matrix(workspace, rows, shape.width),
                                  source->vectors.keys, true, workspace);
    self->shortcuts = wf_take_matrix(workspace, rows, shape.width);
    self->latent =
        (wf_matrix){WF_TAKE(workspace, wf_real, latents * WF_LATENT), contexts, WF_LATENT, 0, 1};
    self->scratch =
        WF_TAKE(workspace, wf_real,
                wf_attention_scratch(source->base.instances->nodes, shape.width / shape.heads));
}

static void widen(wf_decoder *base, int32_t latents, wf_workspace *workspace) {
    decoder *self = (decoder *)base;
    self->tables.latents = latents;
    take_latent_room(self, (const encoding *)base->encoding, workspace);
}

static wf_decoder *create_decoder(wf_encoding *base, int32_t rollouts, wf_workspace *workspace) {
    const encoding *source = (const encoding *)base;
    wf_shape shape = shape_of(source);
    decoder *self = WF_ZEROED(&workspace->host, decoder, 1);
    if (!self)
        return NULL;
    *self = (decoder){.base.encoding = base, .tables = source->tables};
    int32_t width = (int32_t)packed_size(shape, 1);
    bool latents = weights_of(source)->latent_queries.rows > 0;
    /* Rows of rollouts that need no scores go through the feed-forward layer too. */
    self->refined = self->glimpses = wf_take_zeros(workspace, rollouts, width);
    self->d_refined = self->d_glimpses = wf_take_matrix(workspace, rollouts, width);
    if (shape.decoder_hidden) {
        self->hidden = wf_take_matrix(workspace, rollouts, shape.decoder_hidden);
        self->d_hidden = wf_take_matrix(workspace, rollouts, shape.decoder_hidden);
        self->refined = wf_take_matrix(workspace, rollouts, width);
        self->d_refined = wf_take_matrix(workspace, rollouts, width);
    }
    if (latents)
        take_latent_room(self, source, workspace);
    if (base->learning != WF_LEARN_NOTHING) {
        self->d_vectors = take_vectors(source, workspace);
        self->d_tables =
            take_tables(source, self->d_vectors, base->policy.net.gradient, latents, workspace);
        self->base.d_tunable = base->learning == WF_LEARN_TUNABLE
                                   ? wf_take_matrix(workspace, base->tunable.rows, shape.width)
                                   : source->encoder.d_out;
    }
    if (workspace->host.failed)
        return NULL;
    if (base->learning != WF_LEARN_NOTHING)
        clear_table_gradients(self);
    return &self->base;
}

/* A latent's part in the keys cancels in the softmax, and its part in the values passes through the
 * mean. What is left are shifts of the query and of the glimpse. */
static void condition(wf_decoder *base, const wf_real *latents) {
    decoder *self = (decoder *)base;
    const encoding *source = (const encoding *)base->encoding;
    wf_net net = source->base.policy.net;
    int32_t count = WF_MAX(self->tables.latents, 1);
    wf_matrix latent = self->latent;
    net.backend->copy(latent.values, latents, (size_t)count * WF_LATENT * sizeof *latents);
    for (int32_t i = 0; i < count; i++, latent.values += WF_LATENT) {
        wf_matrix queries = wf_band(self->conditioned.attention.queries, i, count);
        net.backend->multiply(queries, LATENT_SCALE, latent,
                              wf_weights_at(net.weights, weights_of(source)->latent_queries),
                              (wf_finish){.addend = source->vectors.context.values});
        net.backend->multiply(
            wf_band(self->shortcuts, i, count), LATENT_SCALE, latent,
            wf_weights_at(net.weights, weights_of(source)->latent_values),
            (wf_finish){.addend = shape_of(source).published ? NULL : queries.values});
    }
    net.backend->pack(self->conditioned.shortcuts, self->shortcuts, shape_of(source).heads);
    net.backend->tabulate(&self->conditioned, self->scratch);
    self->tables.context = self->conditioned;
}

static void score(wf_decoder *base, const wf_rollouts *rollouts) {
    decoder *self = (decoder *)base;
    const encoding *source = (const encoding *)base->encoding;
    wf_net net = source->base.policy.net;
    self->glimpses.rows = self->hidden.rows = self->refined.rows = rollouts->count;
    net.backend->glimpse(self->glimpses, &self->tables, rollouts);
    if (self->hidden.values)
        wf_feed_forward_forward(net, weights_of(source)->feed, self->refined, self->hidden,
                                self->glimpses, self->glimpses.values);
    net.backend->point(rollouts, &self->tables, self->refined);
}

static void score_backward(wf_decoder *base, const wf_rollouts *rollouts) {
    decoder *self = (decoder *)base;
    const encoding *source = (const encoding *)base->encoding;
    wf_net net = source->base.policy.net;
    self->d_glimpses.rows = self->d_hidden.rows = self->d_refined.rows = rollouts->count;
    net.backend->point_backward(self->d_refined, &self->d_tables, &self->tables, rollouts,
                                self->refined);
    if (source->base.learning == WF_LEARN_TUNABLE)
        return;
    if (self->hidden.values)
        wf_feed_forward_backward(net, weights_of(source)->feed, self->d_glimpses, self->d_hidden,
                                 self->hidden, self->glimpses, self->d_refined,
                                 self->d_refined.values);
    net.backend->glimpse_backward(&self->d_tables, &self->tables, rollouts, self->d_glimpses);
}

/* `slabs` may be NULL, for zeros. */
static void unpack(const encoding *source, wf_matrix out, const wf_real *slabs) {
    const wf_backend *backend = source->base.policy.net.backend;
    clear(backend, out.values, wf_cells(out));
    if (slabs)
        backend->add_unpacked(out, slabs, shape_of(source).heads);
}

/* Does nothing where `sum` is absent. */
static void add_product(const wf_backend *backend, wf_matrix sum, wf_real scale, wf_matrix left,
                        wf_matrix right) {
    if (sum.values)
        backend->multiply(sum, scale, left, right, (wf_finish){.addend = sum.values});
}

static void fold_output_backward(decoder *self, const encoding *source) {
    wf_net net = source->base.policy.net;
    wf_linear output = weights_of(source)->output;
    wf_real scale = pointer_scale(shape_of(source));
    wf_matrix d_pointers = self->d_vectors.pointers, d_tunable = self->base.d_tunable;
    unpack(source, d_pointers, self->d_tables.pointers);
    wf_turn(&source->encoder, d_pointers, -1);
    add_product(net.backend, d_tunable, scale, d_pointers,
                wf_weights_at(net.weights, output.weight));
    add_product(net.backend, wf_weights_at(net.gradient, output.weight), scale,
                wf_transposed(d_pointers), source->base.tunable);
    if (!output.bias.rows)
        return;
    int32_t count = source->base.instances->count;
    wf_matrix d_biases = bias_row(source, self->d_tables.biases);
    wf_matrix nodes = wf_band(source->base.tunable, 0, count);
    ptrdiff_t band = (ptrdiff_t)wf_cells(nodes);
    if (d_tunable.values)
        net.backend->multiply_each(wf_band(d_tunable, 0, count), scale, wf_transposed(d_biases),
                                   wf_weights_at(net.weights, output.bias),
                                   (wf_repeats){count, band, d_biases.row_step, 0, true});
    if (net.gradient)
        net.backend->multiply_each(wf_weights_at(net.gradient, output.bias), scale, d_biases, nodes,
                                   (wf_repeats){count, 0, d_biases.row_step, band, true});
}

static void project_backward(const encoding *source, wf_linear layer, wf_matrix in,
                             wf_matrix d_out) {
    bool of_nodes = in.values == source->encoder.out.values;
    wf_matrix d_in = of_nodes ? source->encoder.d_out : (wf_matrix){0};
    if (of_nodes)
        wf_turn(&source->encoder, d_out, -1);
    wf_linear_backward(source->base.policy.net, layer, d_in, in, d_out,
                       (wf_finish){.addend = d_in.values});
}

static void fill_tables_backward(decoder *self, const encoding *source) {
    wf_net net = source->base.policy.net;
    const wf_decoder_weights *weights = weights_of(source);
    const vectors *d = &self->d_vectors;
    bool conditioned = self->tables.context.table == self->conditioned.table;
    unpack(source, d->current, self->d_tables.current.shortcuts);
    unpack(source, d->context, self->d_tables.context.shortcuts);
    unpack(source, d->values, self->d_tables.values);
    unpack(source, d->keys, NULL);
    if (conditioned)
        add_product(net.backend, wf_weights_at(net.gradient, weights->latent_values), LATENT_SCALE,
                    wf_transposed(self->latent), d->context);
    if (shape_of(source).published)
        unpack(source, d->context, NULL);
    else
        net.backend->add_dot(net.gradient + weights->pull.offset, self->d_tables.biases.values,
                             source->encoder.features.nearness.values,
                             wf_cells(self->d_tables.biases));
    net.backend->tabulate_backward(&self->d_tables.current, &self->tables.current);
    net.backend->tabulate_backward(&self->d_tables.context, &self->tables.context);
    if (conditioned)
        add_product(net.backend, wf_weights_at(net.gradient, weights->latent_queries), LATENT_SCALE,
                    wf_transposed(self->latent), d->context);
    project_backward(source, weights->current, source->encoder.out, d->current);
    project_backward(source, weights->context, context_inputs(source), d->context);
    project_backward(source, weights->keys, source->encoder.out, d->keys);
    project_backward(source, weights->values, source->encoder.out, d->values);
}

static void decoder_backward(wf_decoder *base) {
    decoder *self = (decoder *)base;
    const encoding *source = (const encoding *)base->encoding;
    if (source->base.learning == WF_LEARN_TUNABLE)
        unpack(source, base->d_tunable, NULL);
    else
        fill_tables_backward(self, source);
    fold_output_backward(self, source);
    clear_table_gradients(self);
}

static void encoder_backward(wf_encoding *base) {
    wf_encoder_backward(&((encoding *)base)->encoder);
}

wf_policy wf_attention_policy(const wf_attention_network *network, wf_net net) {
    static const wf_policy_kind KIND = {.encode = encode,
                                        .create_decoder = create_decoder,
                                        .retune = fold_output,
                                        .condition = condition,
                                        .widen = widen,
                                        .score = score,
                                        .score_backward = score_backward,
                                        .decoder_backward = decoder_backward,
                                        .encoder_backward = encoder_backward};
    return (wf_policy){&KIND, network, net, network->shape.published ? PUBLISHED_CLIP : WIDE_CLIP};
}
