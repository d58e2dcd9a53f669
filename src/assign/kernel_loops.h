/* The one source of the kernels. The including file names its copy with KERNELS. */
#include "assign/kernels.h"
#include "assign/lanes.h"
#include "assign/tiny_loops.h"
#include "base/sort.h"

#include <math.h>
#include <stddef.h>

/* In doubles: a cache line, and how far ahead a row is fetched. */
enum { LINE = 8, AHEAD = 512 };
enum { CHUNK = 4 * LANES, GROUP = 32 * CHUNK, CLASS_VECTORS = WF_CLASSES / LANES };

INLINE lanes value_at(const wf_values *values, int64_t place) {
    return load(values->costs + place) - load(values->duals + place);
}

INLINE lanes least_of_four(const lanes *four) {
    return lesser(lesser(four[0], four[1]), lesser(four[2], four[3]));
}

INLINE double sweep_values(const wf_values *given, bool by_class, double *classes) {
    const wf_values values = {given->costs, given->duals, given->width, given->minima};
    lanes least[CLASS_VECTORS];
    for (int i = 0; i < CLASS_VECTORS; i++)
        least[i] = everywhere(INFINITY);
    lane_flags not_numbers = {0};
    double *minima = values.minima;
    for (int64_t first = 0; first < values.width; first += WF_PADDING)
        for (int chunk = 0; chunk < WF_PADDING / CHUNK; chunk++, minima += LANES) {
            lanes four[4];
            for (int i = 0; i < 4; i++) {
                int vector = 4 * chunk + i;
                four[i] = value_at(&values, first + vector * LANES);
                if (by_class)
                    least[vector % CLASS_VECTORS] = lesser(least[vector % CLASS_VECTORS], four[i]);
            }
            for (int i = 0; i < CHUNK; i += LINE)
                __builtin_prefetch(values.costs + first + chunk * CHUNK + i + AHEAD);
            store(minima, least_of_four(four));
            if (!by_class)
                least[0] = lesser(least[0], least_of_four(four));
            not_numbers |= unordered(four[0], four[1]) | unordered(four[2], four[3]);
        }
    lanes all = least[0];
    for (int i = 0; by_class && i < CLASS_VECTORS; i++) {
        store(classes + i * LANES, least[i]);
        all = lesser(all, least[i]);
    }
    return any(not_numbers) ? NAN : least_everywhere(all)[0];
}

static double sweep(const wf_values *values, double *classes) {
    return classes ? sweep_values(values, true, classes) : sweep_values(values, false, NULL);
}

static double class_at_rank(const double *classes, int32_t rank) {
    lanes least = everywhere(INFINITY);
    for (int i = 0; i < CLASS_VECTORS; i++) {
        lanes own = load(classes + i * LANES);
        int_lanes at_or_below = {0};
        for (int other = 0; other < WF_CLASSES; other++)
            at_or_below -= classes[other] <= own;
        int_lanes enough = at_or_below > rank;
        least = lesser(least, (lanes)((enough & (int_lanes)own) |
                                      (~enough & (int_lanes)everywhere(INFINITY))));
    }
    return least_everywhere(least)[0];
}

/* Most chunks have one or two bits, which are written without a branch. */
INLINE int32_t list_bits(uint32_t bits, int32_t first, int32_t *places) {
    int32_t count = __builtin_popcount(bits);
    uint64_t left = bits | (uint64_t)3 << 32;
    for (int i = 0; i < 2; i++, left &= left - 1)
        places[i] = first + __builtin_ctzll(left);
    for (int i = 2; i < count; i++, left &= left - 1)
        places[i] = first + __builtin_ctzll(left);
    return count;
}

/* A bit for each chunk of a group that has a value below the limit, or perhaps at it. */
INLINE uint32_t chunks_up_to(const wf_values values, int32_t group, int32_t size, lanes limits,
                             bool inclusive) {
    int32_t end = group + size;
    uint32_t chunks = 0;
    const double *first = values.minima + (uint32_t)group / 4;
    for (const double *at = values.minima + (uint32_t)end / 4; at != first;)
        for (int i = 0; i < WF_PADDING / CHUNK; i++) {
            lanes minima = load(at -= LANES);
            uint32_t hits = inclusive ? at_most(minima, limits) : below(minima, limits);
            chunks = 2 * chunks + ((hits + (1U << LANES) - 1) >> LANES);
        }
    return chunks;
}

/* Without duals, the costs are the values, and those at the limit are listed too. */
INLINE int32_t list_up_to(const wf_values values, double limit, int32_t *places) {
    lanes limits = everywhere(limit);
    int32_t count = 0;
    for (int32_t group = 0; group < values.width; group += GROUP) {
        for (uint32_t chunks = chunks_up_to(values, group, WF_MIN(GROUP, values.width - group),
                                            limits, !values.duals);
             chunks; chunks &= chunks - 1) {
            int32_t first = group + CHUNK * __builtin_ctz(chunks);
            uint32_t bits = 0;
            for (int i = 0; i < 4; i++)
                bits |= (values.duals ? below(value_at(&values, first + i * LANES), limits)
                                      : at_most(load(values.costs + first + i * LANES), limits))
                        << i * LANES;
            count += list_bits(bits, first, places + count);
        }
    }
    return count;
}

static int32_t list_below(const wf_values *values, double limit, int32_t *places) {
    if (!values->duals)
        __builtin_unreachable();
    return list_up_to((wf_values){values->costs, values->duals, values->width, values->minima},
                      limit, places);
}

static int32_t list_nearest(const double *distances, const double *minima, int32_t width,
                            double level, int32_t *places) {
    return list_up_to((wf_values){distances, NULL, width, (double *)minima}, level, places);
}

static int32_t list_equal(const wf_values *given, double level, int32_t start, int32_t wanted,
                          int32_t *places) {
    const wf_values values = {given->costs, given->duals, given->width, given->minima};
    lanes levels = everywhere(level);
    int32_t count = 0;
    /* A short row is looked through from its start, in one go. */
    int32_t group = values.width > 128 || wanted > 1 ? start - start % WF_PADDING : 0;
    for (int32_t left = values.width, size = 0; left > 0;
         left -= size, group = group + size < values.width ? group + size : 0) {
        size = WF_MIN(WF_MIN(GROUP, left), values.width - group);
        for (uint32_t chunks = chunks_up_to(values, group, size, levels, true); chunks;
             chunks &= chunks - 1) {
            int32_t first = group + CHUNK * __builtin_ctz(chunks);
            uint32_t bits = 0;
            for (int i = 0; i < 4; i++)
                bits |= equal(value_at(&values, first + i * LANES), levels) << i * LANES;
            for (; bits; bits &= bits - 1) {
                places[count++] = first + __builtin_ctz(bits);
                if (count == wanted)
                    return count;
            }
        }
    }
    return count;
}

INLINE double relax_rows(const wf_batch *batch, int count, bool first_pass, const double *duals,
                         int32_t width, double *distances, double *minima) {
    const double *costs[WF_BATCH];
    lanes offsets[WF_BATCH];
    for (int row = 0; row < count; row++) {
        costs[row] = batch->costs[row];
        offsets[row] = everywhere(batch->offsets[row]);
    }
    lanes least = everywhere(INFINITY);
    for (int64_t first = 0; first < width; first += CHUNK, minima += LANES) {
        lanes four[4];
        for (int i = 0; i < 4; i++) {
            int64_t place = first + i * LANES;
            lanes sum = load(costs[0] + place) + offsets[0];
            for (int row = 1; row < count; row++)
                sum = lesser(sum, load(costs[row] + place) + offsets[row]);
            four[i] = lesser(sum - load(duals + place),
                             first_pass ? everywhere(INFINITY) : load(distances + place));
            store(distances + place, four[i]);
        }
        store(minima, least_of_four(four));
        least = lesser(least, least_of_four(four));
    }
    return least_everywhere(least)[0];
}

static double relax(const wf_batch *batch, const double *duals, int32_t width, double *distances,
                    double *minima) {
    if (batch->first)
        return relax_rows(batch, 1, true, duals, width, distances, minima);
    if (batch->count == 1)
        return relax_rows(batch, 1, false, duals, width, distances, minima);
    if (batch->count == 2)
        return relax_rows(batch, 2, false, duals, width, distances, minima);
    if (batch->count == 3)
        return relax_rows(batch, 3, false, duals, width, distances, minima);
    return relax_rows(batch, 4, false, duals, width, distances, minima);
}

/* Places past the count are read, but have the value INFINITY. */
INLINE lanes listed_value(const double *costs, const int32_t *columns, int32_t count,
                          const double *duals, int32_t first) {
    static const double blanks[] = {0,        0,        0,        0,        0,
                                    0,        0,        0,        INFINITY, INFINITY,
                                    INFINITY, INFINITY, INFINITY, INFINITY, INFINITY};
    lanes values = load(costs + first) - gather(duals, columns + first);
    if (first + LANES > count)
        values += load(blanks + 8 - (count - first));
    return values;
}

INLINE wf_two_best two_best_of(const double *costs, const int32_t *columns, int32_t count,
                               const double *duals) {
    lanes values[WF_LONGEST_LIST / LANES];
    lanes best = everywhere(INFINITY);
    lanes second = best;
    for (int32_t first = 0; first < count; first += LANES) {
        lanes value = values[first / LANES] = listed_value(costs, columns, count, duals, first);
        second = first ? lesser(second, greater(best, value)) : second;
        best = first ? lesser(best, value) : value;
    }
    for (int distance = 1; distance < LANES; distance *= 2) {
        lanes other = swap_lanes(best, distance);
        second = lesser(lesser(second, swap_lanes(second, distance)), greater(best, other));
        best = lesser(best, other);
    }
    uint64_t bits = 0;
    for (int32_t first = 0; first < count; first += LANES)
        bits |= (uint64_t)equal(values[first / LANES], best) << first;
    return (wf_two_best){best[0], second[0], bits ? __builtin_ctzll(bits) : 0};
}

static wf_two_best two_best(const double *costs, const int32_t *columns, int32_t count,
                            const double *duals) {
    return count == WF_SHORTLIST ? two_best_of(costs, columns, WF_SHORTLIST, duals)
                                 : two_best_of(costs, columns, count, duals);
}

INLINE uint64_t improvements_of(const double *costs, const int32_t *columns, int32_t count,
                                const double *duals, double offset, double limit,
                                const double *distances, double *sums) {
    uint64_t bits = 0;
    for (int32_t first = 0; first < count; first += LANES) {
        lanes sum = listed_value(costs, columns, count, duals, first) + offset;
        store(sums + first, sum);
        lanes bound = lesser(gather(distances, columns + first), everywhere(limit));
        bits |= (uint64_t)below(sum, bound) << first;
    }
    return bits;
}

static uint64_t improvements(const double *costs, const int32_t *columns, int32_t count,
                             const double *duals, double offset, double limit,
                             const double *distances, double *sums) {
    return count == WF_SHORTLIST
               ? improvements_of(costs, columns, WF_SHORTLIST, duals, offset, limit, distances,
                                 sums)
               : improvements_of(costs, columns, count, duals, offset, limit, distances, sums);
}

const wf_kernels KERNELS = {sweep,        class_at_rank, list_below,   list_equal, relax,
                            list_nearest, two_best,      improvements, match_tiny};
