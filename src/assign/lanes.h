/* A vector of doubles, as wide as the instruction set that the including file is compiled for,
 * with the operations that compilers do not find by themselves. */
#ifndef WF_ASSIGN_LANES_H
#define WF_ASSIGN_LANES_H

#include <stdbool.h>
#include <stdint.h>
#ifdef __SSE2__
#include <immintrin.h>
#endif

#if defined(__AVX512F__)
#define LANES 8
#define X86(name) _mm512_##name##_pd
#elif defined(__AVX2__)
#define LANES 4
#define X86(name) _mm256_##name##_pd
#else
#define LANES 2
#ifdef __SSE2__
#define X86(name) _mm_##name##_pd
#endif
#endif

#define INLINE static inline __attribute__((always_inline))

/* Loads from and stores to any array of doubles. */
typedef double lanes __attribute__((vector_size(8 * LANES), aligned(8), may_alias));
typedef int64_t int_lanes __attribute__((vector_size(8 * LANES), aligned(8), may_alias));

static inline lanes load(const double *from) {
    return *(const lanes *)from;
}

static inline void store(double *to, lanes values) {
    *(lanes *)to = values;
}

static inline lanes everywhere(double value) {
    return value - (lanes){0};
}

/* Lane by lane, since gather instructions are slower on most processors. */
static inline lanes gather(const double *from, const int32_t *places) {
#define AT(lane) from[places[lane]]
#if LANES == 8
    return (lanes){AT(0), AT(1), AT(2), AT(3), AT(4), AT(5), AT(6), AT(7)};
#elif LANES == 4
    return (lanes){AT(0), AT(1), AT(2), AT(3)};
#else
    return (lanes){AT(0), AT(1)};
#endif
#undef AT
}

/* These two take `b` where `a` is not a number. */
static inline lanes lesser(lanes a, lanes b) {
#ifdef X86
    return X86(min)(a, b);
#else
    int_lanes less = a < b;
    return (lanes)((less & (int_lanes)a) | (~less & (int_lanes)b));
#endif
}

static inline lanes greater(lanes a, lanes b) {
#ifdef X86
    return X86(max)(a, b);
#else
    return -lesser(-a, -b);
#endif
}

/* A bit for each lane in which the comparison holds. */
#if LANES == 8
#define BITS_WHERE(a, operator, b, predicate) ((uint32_t)_mm512_cmp_pd_mask(a, b, predicate))
#elif defined(X86)
#define BITS_WHERE(a, operator, b, predicate) ((uint32_t)X86(movemask)((lanes)((a) operator(b))))
#else
#define BITS_WHERE(a, operator, b, predicate)                                                      \
    ((uint32_t)((a)[0] operator(b)[0]) | (uint32_t)((a)[1] operator(b)[1]) << 1)
#endif

static inline uint32_t below(lanes a, lanes b) {
    return BITS_WHERE(a, <, b, _CMP_LT_OQ);
}

static inline uint32_t at_most(lanes a, lanes b) {
    return BITS_WHERE(a, <=, b, _CMP_LE_OQ);
}

static inline uint32_t equal(lanes a, lanes b) {
    return BITS_WHERE(a, ==, b, _CMP_EQ_OQ);
}

/* Marks the lanes in which either is not a number, in the form that is cheapest to combine. */
#if LANES == 8
typedef __mmask8 lane_flags;
#else
typedef int_lanes lane_flags;
#endif

static inline lane_flags unordered(lanes a, lanes b) {
#if LANES == 8
    return _mm512_cmp_pd_mask(a, b, _CMP_UNORD_Q);
#elif LANES == 4
    return (lane_flags)_mm256_cmp_pd(a, b, _CMP_UNORD_Q);
#else
    return (a != a) | (b != b); // NOLINT(misc-redundant-expression)
#endif
}

static inline bool any(lane_flags flags) {
#if LANES == 8
    return flags;
#elif LANES == 4
    return _mm256_movemask_pd((lanes)flags);
#else
    return flags[0] | flags[1];
#endif
}

/* Each lane changes places with the one whose number differs by the bit `distance`. */
static inline lanes swap_lanes(lanes values, int distance) {
#if LANES == 8
    return distance == 4   ? __builtin_shufflevector(values, values, 4, 5, 6, 7, 0, 1, 2, 3)
           : distance == 2 ? __builtin_shufflevector(values, values, 2, 3, 0, 1, 6, 7, 4, 5)
                           : __builtin_shufflevector(values, values, 1, 0, 3, 2, 5, 4, 7, 6);
#elif LANES == 4
    return distance == 2 ? __builtin_shufflevector(values, values, 2, 3, 0, 1)
                         : __builtin_shufflevector(values, values, 1, 0, 3, 2);
#else
    (void)distance;
    return __builtin_shufflevector(values, values, 1, 0);
#endif
}

static inline lanes least_everywhere(lanes values) {
    for (int distance = 1; distance < LANES; distance *= 2)
        values = lesser(values, swap_lanes(values, distance));
    return values;
}

#endif
