/* MEMENTO's memory. A vector holds one field of several entries of a ring. */
#ifndef WF_NN_CPU_MEMORY_H
#define WF_NN_CPU_MEMORY_H

#include "nn/cpu/functions.h"
#include "nn/cpu/moves.h"
#include "nn/cpu/multiply.h"
#include "nn/rings.h"

enum { RING_VECTORS = (WF_RING + LANES - 1) / LANES };

/* Each stage is a long chain, so a few rollouts go through it before any begins the next. Their
 * entries lie end to end, and fill whole tiles of the network. */
enum { RECALLED_TOGETHER = 12, NETWORK_TILE = LANES == 16 ? 3 : 1 };
enum { MOST_RECALLED = RECALLED_TOGETHER * WF_RING + WF_PADDING };

INLINE lanes gelu_divisor(lanes x) {
    lanes power = x * (-LOG2_E * GELU_LINEAR - LOG2_E * GELU_CUBIC * (x * x));
    return 1 + power_of_two(power);
}

INLINE lanes gelu_slope(lanes x) {
    lanes gate = 1 / gelu_divisor(x);
    return gate * (1 + x * (1 - gate) * (GELU_LINEAR + 3 * GELU_CUBIC * x * x));
}

/* The ring that a rollout reads where it stands. */
typedef struct {
    int32_t index, filled;
    const wf_real *ring;
    ptrdiff_t row; /* of its scores */
} reading;

INLINE reading reading_of(const wf_rollouts *rollouts, const wf_memory *memory, int32_t index) {
    ptrdiff_t number = ring_number(rollouts, index, rollouts->walkers[index].current);
    return (reading){index, WF_MIN(memory->written[number], WF_RING), ring_at(memory, number),
                     padded_row(rollouts, index)};
}

/* Measured from the first entry, so that equal entries give exactly 0. */
INLINE lanes field_in(reading read, int field, int vector, wf_real room) {
    lanes values = load(read.ring + field * WF_RING + vector * LANES);
    lanes origin = everywhere(read.ring[field * WF_RING]);
    if (field == WF_FIELD_ROOM) {
        values = greater(values - room, room - values);
        origin = greater(origin - room, room - origin);
    }
    return leading(values - origin, read.filled - vector * LANES, 0);
}

/* Writes a ring's standardised fields from column `first` of `features`, and a little past them. */
INLINE void recollect(wf_real features[][MOST_RECALLED], int32_t first, reading read, wf_real room,
                      int fields) {
    lanes values[WF_FIELDS][RING_VECTORS] = {{{0}}}, sums[WF_FIELDS] = {{0}},
          squares[WF_FIELDS] = {{0}};
    UNROLLED
    for (int field = 1; field < fields; field++) {
        UNROLLED
        for (int v = 0; v < RING_VECTORS; v++) {
            values[field][v] = field_in(read, field, v, room);
            sums[field] += values[field][v];
            squares[field] += values[field][v] * values[field][v];
        }
    }
    wf_real means[WF_FIELDS], scales[WF_FIELDS], share = 1 / (wf_real)WF_MAX(read.filled, 1);
    UNROLLED
    for (int field = 0; field < WF_FIELDS; field += 4) {
        quad mean = sums_of(sums + field) * share;
        lanes variance = spread(sums_of(squares + field) * share - mean * mean);
        variance = greater(variance, everywhere(0));
        lanes scale = 1 / (square_root(variance) + (wf_real)1e-5);
        *(quad *)(means + field) = mean;
        *(quad *)(scales + field) = *(const quad *)&scale;
    }
    UNROLLED
    for (int field = 1; field < fields; field++) {
        UNROLLED
        for (int v = 0; v < RING_VECTORS; v++)
            store(features[field] + first + v * LANES,
                  (values[field][v] - means[field]) * scales[field]);
    }
}

/* The budget left is the same for all entries, so it joins the first layer's bias. */
static wf_memory_network with_budget(const wf_memory *memory) {
    wf_memory_network network = *memory->network;
    for (int unit = 0; unit < WF_MEMORY_WIDTH; unit++)
        network.first_bias[unit] += memory->budget_left * network.first[0][unit];
    return network;
}

typedef struct {
    lanes before[WF_MEMORY_WIDTH][NETWORK_TILE], after[WF_MEMORY_WIDTH][NETWORK_TILE];
} hidden_layer;

/* Input i begins at `in` + i × `step`. */
INLINE void apply_layer(hidden_layer *out, const wf_real *in, ptrdiff_t step, int inputs,
                        const wf_real (*weights)[WF_MEMORY_WIDTH], const wf_real *biases) {
    const tile_shape shape = {WF_MEMORY_WIDTH, NETWORK_TILE, LANES};
    lanes sums[WF_MEMORY_WIDTH][NETWORK_TILE];
    FOR_EACH_IN_TILE(unit, v, shape)
    sums[unit][v] = everywhere(biases[unit]);
    _Pragma("GCC unroll 1") for (int input = 0; input < inputs; input++) {
        FOR_EACH_IN_TILE(unit, v, shape)
        sums[unit][v] += weights[input][unit] * load(in + input * step + v * LANES);
    }
    FOR_EACH_IN_TILE(unit, v, shape) {
        out->before[unit][v] = sums[unit][v];
        out->after[unit][v] = sums[unit][v] / gelu_divisor(sums[unit][v]);
    }
}

/* The weights of a tile of entries, whose first field is at `features`. */
INLINE void weigh_entries(wf_real *weights, hidden_layer hidden[2],
                          const wf_memory_network *network, const wf_real *features, int fields) {
    apply_layer(&hidden[0], features, MOST_RECALLED, fields - 1, network->first + 1,
                network->first_bias);
    apply_layer(&hidden[1], (const wf_real *)hidden[0].after, NETWORK_TILE * LANES, WF_MEMORY_WIDTH,
                network->second, network->second_bias);
    UNROLLED
    for (int v = 0; v < NETWORK_TILE; v++) {
        lanes sums = everywhere(network->last_bias);
        UNROLLED
        for (int unit = 0; unit < WF_MEMORY_WIDTH; unit++)
            sums += network->last[unit] * hidden[1].after[unit][v];
        store(weights + v * LANES, sums);
    }
}

INLINE int32_t slot_of_entry(const wf_rollouts *rollouts, reading read, int32_t entry) {
    return rollouts->places[read.row + (int32_t)read.ring[WF_FIELD_ACTION * WF_RING + entry]];
}

/* A trained policy's ring is mostly of one or two actions, which are summed over whole vectors. */
INLINE void sum_by_action(const wf_rollouts *rollouts, reading read, const wf_real *weights) {
    wf_real *sums = rollouts->corrections + read.row;
    for (int32_t slot = 0; slot < rollouts->instances->nodes; slot += LANES)
        store(sums + slot, everywhere(0));
    uint64_t waiting = ((uint64_t)1 << read.filled) - 1;
    for (int round = 0; round < 2 && waiting; round++) {
        int32_t entry = __builtin_ctzll(waiting);
        wf_real action = read.ring[WF_FIELD_ACTION * WF_RING + entry];
        lanes sum = {0};
        UNROLLED
        for (int v = 0; v < RING_VECTORS; v++) {
            lanes actions = leading(load(read.ring + WF_FIELD_ACTION * WF_RING + v * LANES),
                                    read.filled - v * LANES, -1);
            sum += pick(actions == action, load(weights + v * LANES), everywhere(0));
            waiting &= ~((uint64_t)lanes_equal(actions, action) << (v * LANES));
        }
        sums[slot_of_entry(rollouts, read, entry)] = sum_of(sum);
    }
    for (; waiting; waiting &= waiting - 1) {
        int32_t entry = __builtin_ctzll(waiting);
        sums[slot_of_entry(rollouts, read, entry)] += weights[entry];
    }
}

/* Adds the corrections to the scores, and returns the greatest. Slots of nodes that are not
 * feasible take part, though nothing reads their scores. */
INLINE wf_real correct_scores(const wf_rollouts *rollouts, reading read) {
    wf_real *corrections = rollouts->corrections + read.row, *scores = rollouts->scores + read.row;
    int32_t nodes = rollouts->instances->nodes, choices = rollouts->walkers[read.index].choices;
    lanes most = everywhere(-INFINITY);
    for (int32_t slot = 0; slot < nodes; slot += LANES) {
        lanes some = load(corrections + slot) * ((wf_real)1 / WF_RING);
        store(corrections + slot, some);
        if (slot < choices)
            add_to(scores + slot, WF_CORRECTION_GAIN * some);
        most = greater(most, leading(some, nodes - slot, -INFINITY));
    }
    return greatest_of(most);
}

/* Σ exp((δ − greatest) / T) over all nodes. */
INLINE wf_real total_of(const wf_rollouts *rollouts, reading read, wf_real greatest) {
    int32_t nodes = rollouts->instances->nodes;
    wf_real coldness = LOG2_E / rollouts->temperature;
    lanes sums = {0};
    for (int32_t slot = 0; slot < nodes; slot += LANES) {
        lanes power = (load(rollouts->corrections + read.row + slot) - greatest) * coldness;
        sums += leading(power_of_two(power), nodes - slot, 0);
    }
    return sum_of(sums);
}

INLINE void apply_weights(const wf_rollouts *rollouts, const reading *reads, int32_t count,
                          const wf_real *weights) {
    wf_real greatest[WF_PADDING] = {0}, totals[WF_PADDING] = {0};
    for (int32_t i = 0; i < count; i++)
        sum_by_action(rollouts, reads[i], weights + i * WF_RING);
    for (int32_t i = 0; i < count; i++)
        greatest[i] = correct_scores(rollouts, reads[i]);
    for (int32_t i = 0; i < count; i++)
        totals[i] = total_of(rollouts, reads[i], greatest[i]);
    for (int32_t i = 0; i < count; i += LANES)
        store(totals + i, load(greatest + i) / rollouts->temperature + logarithm(load(totals + i)));
    for (int32_t i = 0; i < count; i++)
        next_move(rollouts, reads[i].index)->log_total = totals[i];
}

/* Takes the next rollouts that have choices, from `*index` on. */
INLINE int32_t next_readings(reading *reads, const wf_rollouts *rollouts, const wf_memory *memory,
                             int32_t *index) {
    int32_t count = 0;
    for (; count < RECALLED_TOGETHER && *index < rollouts->count; ++*index)
        if (rollouts->walkers[*index].choices)
            reads[count++] = reading_of(rollouts, memory, *index);
    return count;
}

INLINE void fetch_ring(reading read, int fields) {
    UNROLLED
    for (int cell = 0; cell <= fields * WF_RING; cell += 16)
        __builtin_prefetch(read.ring + cell);
}

INLINE void recall_fields(const wf_rollouts *rollouts, const wf_memory *memory, int fields) {
    const wf_memory_network network = with_budget(memory);
    _Alignas(64) wf_real features[WF_FIELDS][MOST_RECALLED] = {{0}}, weights[MOST_RECALLED] = {0};
    reading reads[RECALLED_TOGETHER], ahead[RECALLED_TOGETHER];
    int32_t index = 0, coming = next_readings(ahead, rollouts, memory, &index);
    for (int32_t count = 0; (count = coming) > 0;) {
        memcpy(reads, ahead, sizeof reads);
        coming = next_readings(ahead, rollouts, memory, &index);
        for (int32_t i = 0; i < count; i++)
            recollect(features, i * WF_RING, reads[i], next_move(rollouts, reads[i].index)->room,
                      fields);
        for (int32_t first = 0, fetched = 0; first < count * WF_RING;
             first += NETWORK_TILE * LANES) {
            for (; fetched < coming && fetched * WF_RING < first + NETWORK_TILE * LANES; fetched++)
                fetch_ring(ahead[fetched], fields);
            hidden_layer hidden[2];
            weigh_entries(weights + first, hidden, &network, features[1] + first, fields);
        }
        apply_weights(rollouts, reads, count, weights);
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

static void weigh_entries_backward(lanes *sums, const wf_memory_network *network,
                                   const hidden_layer hidden[2], int v, const wf_real *features,
                                   int fields, lanes d_weights) {
    lanes d_second[WF_MEMORY_WIDTH];
    *SUMS_FOR(last_bias) += d_weights;
    for (int unit = 0; unit < WF_MEMORY_WIDTH; unit++) {
        SUMS_FOR(last)[unit] += d_weights * hidden[1].after[unit][v];
        d_second[unit] = d_weights * network->last[unit] * gelu_slope(hidden[1].before[unit][v]);
        SUMS_FOR(second_bias)[unit] += d_second[unit];
    }
    for (int unit = 0; unit < WF_MEMORY_WIDTH; unit++) {
        lanes d_first = {0};
        for (int next = 0; next < WF_MEMORY_WIDTH; next++) {
            SUMS_FOR(second)
            [unit * WF_MEMORY_WIDTH + next] += d_second[next] * hidden[0].after[unit][v];
            d_first += d_second[next] * network->second[unit][next];
        }
        d_first *= gelu_slope(hidden[0].before[unit][v]);
        SUMS_FOR(first_bias)[unit] += d_first;
        for (int field = 1; field < fields; field++)
            SUMS_FOR(first)
        [field * WF_MEMORY_WIDTH + unit] += d_first * load(features + (field - 1) * MOST_RECALLED);
    }
}

static void recall_backward(wf_memory_network *gradient, const wf_rollouts *rollouts,
                            const wf_memory *memory) {
    FLUSH_UNDERFLOW;
    enum { NUMBERS = sizeof *gradient / sizeof(wf_real) };
    const wf_memory_network network = with_budget(memory);
    wf_real features[WF_FIELDS][MOST_RECALLED] = {{0}}, weights[NETWORK_TILE * LANES];
    lanes sums[NUMBERS] = {{0}};
    reading reads[RECALLED_TOGETHER];
    for (int32_t index = 0, count = 0; (count = next_readings(reads, rollouts, memory, &index));) {
        wf_real d_weights[MOST_RECALLED] = {0};
        for (int32_t i = 0; i < count; i++) {
            reading read = reads[i];
            recollect(features, i * WF_RING, read, next_move(rollouts, read.index)->room,
                      memory->fields);
            for (int32_t entry = 0; entry < read.filled; entry++) {
                int32_t slot = slot_of_entry(rollouts, read, entry);
                if (slot < rollouts->walkers[read.index].choices)
                    d_weights[i * WF_RING + entry] = rollouts->scores[read.row + slot];
            }
        }
        for (int32_t first = 0; first < count * WF_RING; first += NETWORK_TILE * LANES) {
            hidden_layer hidden[2];
            weigh_entries(weights, hidden, &network, features[1] + first, memory->fields);
            for (int v = 0, at = first; v < NETWORK_TILE; v++, at += LANES)
                weigh_entries_backward(sums, &network, hidden, v, features[1] + at, memory->fields,
                                       load(d_weights + at));
        }
    }
    for (int unit = 0; unit < WF_MEMORY_WIDTH; unit++)
        SUMS_FOR(first)[unit] = SUMS_FOR(first_bias)[unit] * memory->budget_left;
    for (int i = 0; i < NUMBERS; i++)
        ((wf_real *)gradient)[i] += sum_of(sums[i]) * WF_CORRECTION_GAIN / WF_RING;
}

static void remember(const wf_memory *memory, const wf_rollouts *rollouts) {
    for (int32_t index = 0; index < rollouts->count; index++)
        remember_rollout(memory, rollouts, index);
}

#endif
