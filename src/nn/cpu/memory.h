/* MEMENTO's memory. A vector holds one field of several entries of a ring. */
#ifndef WF_NN_CPU_MEMORY_H
#define WF_NN_CPU_MEMORY_H

#include "nn/cpu/functions.h"
#include "nn/cpu/moves.h"

enum { MOST_ENTRY_VECTORS = WF_MOST_ENTRIES / LANES };

/* GELU in its tanh form is x times the logistic function of x × (LINEAR + CUBIC × x²). */
#define GELU_LINEAR ((wf_real)(2 * M_2_SQRTPI * M_SQRT1_2))
#define GELU_CUBIC ((wf_real)0.044715 * GELU_LINEAR)

INLINE lanes gelu_divisor(lanes x) {
    lanes power = x * (-LOG2_E * GELU_LINEAR - LOG2_E * GELU_CUBIC * (x * x));
    return 1 + power_of_two(power);
}

INLINE lanes gelu_slope(lanes x) {
    lanes gate = 1 / gelu_divisor(x);
    return gate * (1 + x * (1 - gate) * (GELU_LINEAR + 3 * GELU_CUBIC * x * x));
}

INLINE ptrdiff_t ring_number(const wf_rollouts *rollouts, int32_t index, int32_t node) {
    return (ptrdiff_t)index * rollouts->instances->nodes + node;
}

INLINE wf_matrix ring_at(const wf_memory *memory, ptrdiff_t number) {
    int32_t room = wf_padded(memory->capacity);
    return wf_matrix_of(memory->rings + number * memory->fields * room, memory->fields, room);
}

/* The entries that a rollout reads at its node, as the network's inputs. */
typedef struct {
    int32_t filled, vectors;
    lanes actions[MOST_ENTRY_VECTORS]; /* -1 where there is no entry */
    lanes features[MOST_ENTRY_VECTORS][WF_FIELDS];
} recollection;

/* Each field is measured from its first entry, so that equal entries give exactly 0. */
INLINE void recollect(recollection *out, const wf_rollouts *rollouts, const wf_memory *memory,
                      int32_t index, int fields) {
    ptrdiff_t number = ring_number(rollouts, index, rollouts->walkers[index].current);
    wf_matrix ring = ring_at(memory, number);
    out->filled = WF_MIN(memory->written[number], memory->capacity);
    out->vectors = (out->filled + LANES - 1) / LANES;
    if (!out->filled)
        return;
    lanes sums[WF_FIELDS] = {{0}}, squares[WF_FIELDS] = {{0}};
    wf_real room = next_move(rollouts, index)->room;
    for (int32_t v = 0; v < out->vectors; v++) {
        int32_t left = out->filled - v * LANES;
        out->actions[v] = leading(load(wf_row(ring, WF_FIELD_ACTION) + v * LANES), left, -1);
        UNROLLED
        for (int field = 1; field < fields; field++) {
            lanes values = load(wf_row(ring, field) + v * LANES);
            lanes origin = everywhere(*wf_row(ring, field));
            if (field == WF_FIELD_ROOM) {
                values = greater(values - room, room - values);
                origin = greater(origin - room, room - origin);
            }
            values = out->features[v][field] = leading(values - origin, left, 0);
            sums[field] += values;
            squares[field] += values * values;
        }
    }
    wf_real means[WF_FIELDS], scales[WF_FIELDS], share = 1 / (wf_real)out->filled;
    UNROLLED
    for (int field = 0; field < WF_FIELDS; field += 4) {
        quad mean = sums_of(sums + field) * share;
        lanes variance = spread(sums_of(squares + field) * share - mean * mean);
        variance = greater(variance, everywhere(0));
        lanes scale = 1 / (square_root(variance) + (wf_real)1e-5);
        *(quad *)(means + field) = mean;
        *(quad *)(scales + field) = *(const quad *)&scale;
    }
    for (int32_t v = 0; v < out->vectors; v++) {
        out->features[v][0] = everywhere(memory->budget_left);
        UNROLLED
        for (int field = 1; field < fields; field++)
            out->features[v][field] = (out->features[v][field] - means[field]) * scales[field];
    }
}

typedef struct {
    lanes before[WF_MEMORY_WIDTH], after[WF_MEMORY_WIDTH]; /* the activation */
} hidden_layer;

INLINE void apply_layer(hidden_layer *out, const lanes *in, int inputs,
                        const wf_real (*weights)[WF_MEMORY_WIDTH], const wf_real *biases) {
    UNROLLED
    for (int unit = 0; unit < WF_MEMORY_WIDTH; unit++)
        out->before[unit] = everywhere(biases[unit]);
    UNROLLED
    for (int input = 0; input < inputs; input++) {
        UNROLLED
        for (int unit = 0; unit < WF_MEMORY_WIDTH; unit++)
            out->before[unit] += weights[input][unit] * in[input];
    }
    UNROLLED
    for (int unit = 0; unit < WF_MEMORY_WIDTH; unit++)
        out->after[unit] = out->before[unit] / gelu_divisor(out->before[unit]);
}

INLINE lanes weigh_entries(hidden_layer hidden[2], const wf_memory_network *network,
                           const lanes *features, int fields) {
    apply_layer(&hidden[0], features, fields, network->first, network->first_bias);
    apply_layer(&hidden[1], hidden[0].after, WF_MEMORY_WIDTH, network->second,
                network->second_bias);
    lanes sums[2] = {everywhere(network->last_bias), {0}};
    UNROLLED
    for (int unit = 0; unit < WF_MEMORY_WIDTH; unit++)
        sums[unit % 2] += network->last[unit] * hidden[1].after[unit];
    return sums[0] + sums[1];
}

/* log Σ exp(δ / T) over all nodes, of which `count` have a correction. */
INLINE wf_real log_total_of(const wf_real *corrections, int32_t count,
                            const wf_rollouts *rollouts) {
    int32_t others = rollouts->instances->nodes - count;
    wf_real greatest = 0, coldness = 1 / rollouts->temperature;
    for (int32_t i = 0; i < count; i++)
        greatest = WF_MAX(greatest, corrections[i]);
    lanes sums = {0};
    for (int32_t i = 0; i <= count; i += LANES) {
        lanes some = leading(load(corrections + i), count - i, 0);
        lanes times = pick(counting(i) == (wf_real)count, everywhere((wf_real)others),
                           leading(everywhere(1), count - i, 0));
        sums += times * exponential((some - greatest) * coldness);
    }
    return greatest * coldness + scalar_logarithm(sum_of(sums));
}

/* A ring holds few different actions, so each is summed over whole vectors. */
INLINE void correct_scores(const wf_rollouts *rollouts, int32_t index, const recollection *read,
                           const lanes *weights, wf_real share) {
    ptrdiff_t row = padded_row(rollouts, index);
    wf_real corrections[WF_MOST_ENTRIES + LANES];
    int32_t count = 0;
    enum { WORD_VECTORS = 64 / LANES };
    uint64_t waiting[WF_MOST_ENTRIES / 64];
    for (int32_t word = 0; word < WF_MOST_ENTRIES / 64; word++) {
        int32_t left = WF_MAX(read->filled - 64 * word, 0);
        waiting[word] = left < 64 ? ((uint64_t)1 << left) - 1 : UINT64_MAX;
    }
    for (int32_t word = 0; word < WF_MOST_ENTRIES / 64; word++)
        while (waiting[word]) {
            int32_t entry = 64 * word + __builtin_ctzll(waiting[word]);
            wf_real action = ((const wf_real *)read->actions)[entry];
            lanes sums = {0};
            for (int32_t v = 0; v < read->vectors; v++) {
                sums += pick(read->actions[v] == action, weights[v], everywhere(0));
                waiting[v / WORD_VECTORS] &= ~((uint64_t)lanes_equal(read->actions[v], action)
                                               << (v % WORD_VECTORS * LANES));
            }
            wf_real correction = corrections[count++] = share * sum_of(sums);
            /* The slots of nodes that are not feasible are never read. */
            int32_t slot = rollouts->places[row + (int32_t)action];
            rollouts->corrections[row + slot] = correction;
            rollouts->scores[row + slot] += WF_CORRECTION_GAIN * correction;
        }
    next_move(rollouts, index)->log_total = log_total_of(corrections, count, rollouts);
}

INLINE void recall_fields(const wf_rollouts *rollouts, const wf_memory *memory, int fields) {
    for (int32_t index = 0; index < rollouts->count; index++) {
        const wf_walker *walker = &rollouts->walkers[index];
        if (index + 1 < rollouts->count) {
            wf_matrix ahead = ring_at(memory, ring_number(rollouts, index + 1, walker[1].current));
            for (size_t cell = 0; cell < wf_cells(ahead); cell += 16)
                __builtin_prefetch(ahead.values + cell);
        }
        if (!walker->choices)
            continue;
        for (int32_t slot = 0; slot < walker->choices; slot += LANES)
            store(rollouts->corrections + padded_row(rollouts, index) + slot, everywhere(0));
        recollection read;
        recollect(&read, rollouts, memory, index, fields);
        lanes weights[MOST_ENTRY_VECTORS];
        for (int32_t v = 0; v < read.vectors; v++) {
            hidden_layer hidden[2];
            weights[v] = weigh_entries(hidden, memory->network, read.features[v], fields);
        }
        correct_scores(rollouts, index, &read, weights, 1 / (wf_real)memory->capacity);
    }
}

static void recall(const wf_rollouts *rollouts, const wf_memory *memory) {
    FLUSH_UNDERFLOW;
    if (memory->fields == WF_FIELDS)
        recall_fields(rollouts, memory, WF_FIELDS);
    else
        recall_fields(rollouts, memory, WF_FIELDS - 1);
}

/* `sums` has a vector for each number of the network. */
#define SUMS_FOR(member) (sums + offsetof(wf_memory_network, member) / sizeof(wf_real))

static void weigh_entries_backward(lanes *sums, const wf_memory *memory, const lanes *features,
                                   lanes d_weights) {
    const wf_memory_network *network = memory->network;
    hidden_layer hidden[2];
    weigh_entries(hidden, network, features, memory->fields);
    lanes d_second[WF_MEMORY_WIDTH];
    *SUMS_FOR(last_bias) += d_weights;
    for (int unit = 0; unit < WF_MEMORY_WIDTH; unit++) {
        SUMS_FOR(last)[unit] += d_weights * hidden[1].after[unit];
        d_second[unit] = d_weights * network->last[unit] * gelu_slope(hidden[1].before[unit]);
        SUMS_FOR(second_bias)[unit] += d_second[unit];
    }
    for (int unit = 0; unit < WF_MEMORY_WIDTH; unit++) {
        lanes d_first = {0};
        for (int next = 0; next < WF_MEMORY_WIDTH; next++) {
            SUMS_FOR(second)
            [unit * WF_MEMORY_WIDTH + next] += d_second[next] * hidden[0].after[unit];
            d_first += d_second[next] * network->second[unit][next];
        }
        d_first *= gelu_slope(hidden[0].before[unit]);
        SUMS_FOR(first_bias)[unit] += d_first;
        for (int field = 0; field < memory->fields; field++)
            SUMS_FOR(first)[field * WF_MEMORY_WIDTH + unit] += d_first * features[field];
    }
}

static void recall_backward(wf_memory_network *gradient, const wf_rollouts *rollouts,
                            const wf_memory *memory) {
    FLUSH_UNDERFLOW;
    enum { NUMBERS = sizeof *gradient / sizeof(wf_real) };
    lanes sums[NUMBERS] = {{0}};
    for (int32_t index = 0; index < rollouts->count; index++) {
        int32_t choices = rollouts->walkers[index].choices;
        if (!choices)
            continue;
        ptrdiff_t row = padded_row(rollouts, index);
        recollection read;
        recollect(&read, rollouts, memory, index, memory->fields);
        for (int32_t v = 0; v < read.vectors; v++) {
            wf_real d_corrections[LANES];
            for (int lane = 0; lane < LANES; lane++) {
                int32_t action = (int32_t)read.actions[v][lane];
                int32_t slot = action < 0 ? choices : rollouts->places[row + action];
                d_corrections[lane] = slot < choices ? rollouts->scores[row + slot] : 0;
            }
            weigh_entries_backward(sums, memory, read.features[v], load(d_corrections));
        }
    }
    for (int i = 0; i < NUMBERS; i++)
        ((wf_real *)gradient)[i] +=
            sum_of(sums[i]) * WF_CORRECTION_GAIN / (wf_real)memory->capacity;
}

static void remember_rollout(const wf_memory *memory, const wf_rollouts *rollouts, int32_t index) {
    const wf_walker *walker = &rollouts->walkers[index];
    const wf_move *trace = trace_of(rollouts, index);
    bool vehicles = rollouts->instances->demands, left_depot = false;
    int32_t nodes = rollouts->instances->nodes, horizon = vehicles ? 2 * (nodes - 1) : nodes;
    wf_real uniform = scalar_logarithm((wf_real)nodes);
    double total = 0;
    for (int32_t step = 1; step <= walker->step; step++)
        total += trace[step].log_probability;
    double tail = total;
    for (int32_t step = vehicles ? 2 : 1; step <= walker->step; step++) {
        const wf_move *move = &trace[step];
        tail -= move->log_probability;
        if (vehicles && move[-1].node == 0 && left_depot)
            continue;
        left_depot |= move[-1].node == 0;
        wf_real entry[WF_FIELDS] = {
            [WF_FIELD_ACTION] = (wf_real)move->node,
            [WF_FIELD_LOG_PROBABILITY] = move->log_probability,
            [WF_FIELD_RETURN] = (wf_real)-walker->length,
            [WF_FIELD_AGE] = memory->budget_left,
            [WF_FIELD_MEMORY] = isnan(move->log_total)
                                    ? -uniform
                                    : move->correction / rollouts->temperature - move->log_total,
            [WF_FIELD_TRAJECTORY] = (wf_real)(total - move->log_probability),
            [WF_FIELD_TAIL] = (wf_real)(tail / (horizon - step + 1)),
            [WF_FIELD_ROOM] = move->room};
        ptrdiff_t number = ring_number(rollouts, index, move[-1].node);
        wf_matrix ring = ring_at(memory, number);
        int32_t slot = memory->written[number]++ % memory->capacity;
        if (memory->written[number] == 2 * memory->capacity)
            memory->written[number] = memory->capacity;
        for (int32_t field = 0; field < memory->fields; field++)
            wf_row(ring, field)[slot] = entry[field];
    }
}

static void remember(const wf_memory *memory, const wf_rollouts *rollouts) {
    for (int32_t index = 0; index < rollouts->count; index++)
        remember_rollout(memory, rollouts, index);
}

#endif
