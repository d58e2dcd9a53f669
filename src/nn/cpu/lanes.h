/* A vector of reals, as wide as the instruction set that the including file is compiled for, with
 * the operations that compilers do not find by themselves. */
#ifndef WF_NN_CPU_LANES_H
#define WF_NN_CPU_LANES_H

#include "base/sort.h"
#include "nn/matrix.h"

#include <math.h>
#include <string.h>

#if defined(WF_NN_DOUBLES) || !defined(__SSE2__)
#define LANES 4
#elif defined(__AVX512F__)
#define LANES 16
#define X86(name) _mm512_##name##_ps
#elif defined(__AVX2__)
#define LANES 8
#define X86(name) _mm256_##name##_ps
#else
#define LANES 4
#define X86(name) _mm_##name##_ps
#endif

#if LANES > 4
#include <immintrin.h>
#elif defined(X86)
#include <xmmintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")
#define VECTOR(count) __attribute__((vector_size(sizeof(wf_real) * (count)), aligned(4), may_alias))

typedef wf_real lanes __attribute__((vector_size(sizeof(wf_real) * LANES)));
/* These two load from and store to any array of reals. */
typedef wf_real loose_lanes VECTOR(LANES);
typedef wf_real quad VECTOR(4);
typedef __typeof__((lanes){0} < 0) lane_mask;

INLINE lanes load(const wf_real *from) {
    return *(const loose_lanes *)from;
}

INLINE void store(wf_real *to, lanes values) {
    *(loose_lanes *)to = values;
}

INLINE void add_to(wf_real *to, lanes values) {
    *(loose_lanes *)to += values;
}

INLINE lanes everywhere(wf_real value) {
    return value - (lanes){0};
}

/* `first`, `first` + 1 and so on. */
INLINE lanes counting(int32_t first) {
    static const wf_real NUMBERS[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load(NUMBERS) + (wf_real)first;
}

INLINE lanes pick(lane_mask mask, lanes chosen, lanes otherwise) {
    return (lanes)((mask & (lane_mask)chosen) | (~mask & (lane_mask)otherwise));
}

/* The first `count` lanes, which may be all or none, and `rest` in the others. */
INLINE lanes leading(lanes values, int32_t count, wf_real rest) {
    return pick(counting(0) < (wf_real)count, values, everywhere(rest));
}

#ifdef X86
#define greater X86(max)
#define lesser X86(min)
#define square_root X86(sqrt)
/* Within each four lanes: a0 b0 a1 b1, a2 b2 a3 b3, a0 a1 b0 b1, a2 a3 b2 b3 and a1 a0 a3 a2. */
#define low_singles X86(unpacklo)
#define high_singles X86(unpackhi)
#define low_pairs(a, b) X86(shuffle)(a, b, 0x44)
#define high_pairs(a, b) X86(shuffle)(a, b, 0xee)
#define swap_neighbours(a) X86(shuffle)(a, a, 0xb1)
#else
#define greater(a, b) pick((a) > (b), a, b)
#define lesser(a, b) pick((a) < (b), a, b)
#define EACH(function, a)                                                                          \
    ((lanes){function((a)[0]), function((a)[1]), function((a)[2]), function((a)[3])})
#define square_root(a) EACH(sqrt, a)
#define low_singles(a, b) ((lanes){(a)[0], (b)[0], (a)[1], (b)[1]})
#define high_singles(a, b) ((lanes){(a)[2], (b)[2], (a)[3], (b)[3]})
#define low_pairs(a, b) ((lanes){(a)[0], (a)[1], (b)[0], (b)[1]})
#define high_pairs(a, b) ((lanes){(a)[2], (a)[3], (b)[2], (b)[3]})
#define swap_neighbours(a) ((lanes){(a)[1], (a)[0], (a)[3], (a)[2]})
#endif

/* Four numbers in every four lanes. */
INLINE lanes spread(quad values) {
#if LANES == 16
    return _mm512_broadcast_f32x4(values);
#elif LANES == 8
    return _mm256_set_m128(values, values);
#else
    return values;
#endif
}

INLINE lanes load_spread(const wf_real *from) {
#if LANES == 8
    return _mm256_broadcast_ps((const __m128 *)from);
#else
    return spread(*(const quad *)from);
#endif
}

/* The sum of a vector's quads. */
INLINE quad fold(lanes values) {
#if LANES == 16
    __m256 half = _mm512_castps512_ps256(values) + _mm512_extractf32x8_ps(values, 1);
    return _mm256_castps256_ps128(half) + _mm256_extractf128_ps(half, 1);
#elif LANES == 8
    return _mm256_castps256_ps128(values) + _mm256_extractf128_ps(values, 1);
#else
    return values;
#endif
}

INLINE wf_real sum_of(lanes values) {
    quad folded = fold(values);
    folded += (quad){folded[2], folded[3], folded[0], folded[1]};
    return folded[0] + folded[1];
}

/* Four sums for little more than the price of one. */
INLINE quad sums_of(const lanes four[4]) {
    lanes first = low_singles(four[0], four[1]) + high_singles(four[0], four[1]);
    lanes second = low_singles(four[2], four[3]) + high_singles(four[2], four[3]);
    return fold(low_pairs(first, second) + high_pairs(first, second));
}

INLINE wf_real greatest_of(lanes values) {
#if LANES == 16
    values = greater(values, _mm512_shuffle_f32x4(values, values, 0x4e));
    values = greater(values, _mm512_shuffle_f32x4(values, values, 0xb1));
#elif LANES == 8
    values = greater(values, _mm256_permute2f128_ps(values, values, 1));
#endif
    values = greater(values, high_pairs(values, values));
    return greater(values, swap_neighbours(values))[0];
}

/* A bit for each lane that equals `value`. */
INLINE uint32_t lanes_equal(lanes values, wf_real value) {
#if LANES == 16
    return _mm512_cmp_ps_mask(values, everywhere(value), _CMP_EQ_OQ);
#elif defined(X86)
    return (uint32_t)X86(movemask)((lanes)(values == value));
#else
    lane_mask equal = values == value;
    return (uint32_t)((equal[0] & 1) | (equal[1] & 2) | (equal[2] & 4) | (equal[3] & 8));
#endif
}

/* Lane i of the four vectors goes to the four places from `out` + i × `step`. */
INLINE void store_transposed(wf_real *out, ptrdiff_t step, const lanes four[4]) {
    lanes low[2] = {low_singles(four[0], four[1]), low_singles(four[2], four[3])};
    lanes high[2] = {high_singles(four[0], four[1]), high_singles(four[2], four[3])};
    lanes turned[4] = {low_pairs(low[0], low[1]), high_pairs(low[0], low[1]),
                       low_pairs(high[0], high[1]), high_pairs(high[0], high[1])};
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        *(quad *)(out + lane * step) = ((const quad *)&turned[lane % 4])[lane / 4];
}

/* Products of tiny weights underflow, which some processors take a hundred cycles over. This
 * makes them 0 until the end of the block. */
#ifdef X86
INLINE void restore_control(const unsigned *control) {
    _mm_setcsr(*control);
}
#define FLUSH_UNDERFLOW                                                                            \
    unsigned control __attribute__((cleanup(restore_control))) = _mm_getcsr();                     \
    _mm_setcsr(control | 0x8040)
#else
#define FLUSH_UNDERFLOW (void)0
#endif

#endif
