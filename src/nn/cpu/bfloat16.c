/* Products of numbers rounded to bfloat16, which AVX-512 multiplies two pairs at a time and sums in
 * floats. A pair takes the place of one float, so the tiles are those of the exact product. */
#ifdef __AVX512BF16__
#include "nn/cpu/lanes.h"

/* With the intrinsic, GCC 12 copies every sum at every step, and loses all of the gain. */
INLINE lanes add_pair_products(lanes sums, wf_real left, lanes right) {
    __asm__("vdpbf16ps %2, %1, %0" : "+v"(sums) : "v"(_mm512_set1_ps(left)), "v"(right));
    return sums;
}
#define ADD_PRODUCT add_pair_products

#include "nn/backend.h"
#include "nn/cpu/multiply.h"

extern const wf_backend wf_avx512_backend;

/* Smaller products do not repay the rounding, and larger ones do not fit the stack. */
enum { LEAST_SIDE = 32, MOST_PAIRS = 1 << 16 };

INLINE __m512i rounded(lanes low, lanes high) {
    return (__m512i)_mm512_cvtne2ps_pbh(high, low);
}

static bool can_pair(wf_matrix in) {
    return in.rows >= LEAST_SIDE && in.columns >= LEAST_SIDE &&
           (in.column_step == 1 ? in.columns % (2 * LANES) == 0
                                : in.row_step == 1 && in.rows % LANES == 0);
}

/* Joins neighbouring columns, in a matrix that lies in `room` the same way round as `in` does. */
static wf_matrix pair_columns(wf_matrix in, wf_real *room) {
    int32_t pairs = (in.columns + 1) / 2;
    if (in.column_step == 1) {
        for (int32_t row = 0; row < in.rows; row++)
            for (int32_t pair = 0; pair < pairs; pair += LANES) {
                const wf_real *from = wf_row(in, row) + 2 * pair;
                store(room + row * pairs + pair, (lanes)rounded(load(from), load(from + LANES)));
            }
        return wf_matrix_of(room, in.rows, pairs);
    }
    __m512i lane = _mm512_cvtps_epi32(counting(0));
    __m512i order = _mm512_add_epi32(_mm512_mullo_epi32(lane, _mm512_set1_epi32(0x10001)),
                                     _mm512_set1_epi32(LANES << 16));
    for (int32_t pair = 0; pair < pairs; pair++) {
        const wf_real *from = in.values + 2 * pair * in.column_step;
        for (int32_t row = 0; row < in.rows; row += LANES) {
            lanes second = {0};
            if (2 * pair + 1 < in.columns)
                second = load(from + in.column_step + row);
            store(room + pair * in.rows + row,
                  (lanes)_mm512_permutexvar_epi16(order, rounded(load(from + row), second)));
        }
    }
    return wf_transposed(wf_matrix_of(room, pairs, in.rows));
}

void wf_multiply_bfloat16(wf_matrix out, wf_real scale, wf_matrix left, wf_matrix right,
                          wf_finish finish) {
    size_t pairs = ((size_t)left.columns + 1) / 2, left_pairs = pairs * (size_t)left.rows;
    if (!can_pair(left) || !can_pair(wf_transposed(right)) ||
        left_pairs + pairs * (size_t)right.columns > MOST_PAIRS) {
        wf_avx512_backend.multiply(out, scale, left, right, finish);
        return;
    }
    _Alignas(64) wf_real room[MOST_PAIRS];
    multiply(out, scale, pair_columns(left, room),
             wf_transposed(pair_columns(wf_transposed(right), room + left_pairs)), finish);
}
#endif
