/* Elementary functions on vectors, to about a float's precision. */
#ifndef WF_NN_CPU_FUNCTIONS_H
#define WF_NN_CPU_FUNCTIONS_H

#include "nn/cpu/lanes.h"

#define LOG2_E ((wf_real)M_LOG2E)

#ifdef WF_NN_DOUBLES
#define power_of_two(x) EACH(exp2, x)
#define logarithm(x) EACH(log, x)
#define scalar_logarithm log
#else
#define scalar_logarithm logf

/* 2 to a power from 0 to 1, by the polynomial of least relative error. */
INLINE lanes power_of_fraction(lanes x) {
    lanes high = 0.0557999139F + x * (0.00901702925F + x * 0.00186713057F);
    return 1 + x * (0.693151312F + x * (0.24016445F + x * high));
}

/* Exactly 0 far enough below 0, -INFINITY included. */
INLINE lanes power_of_two(lanes x) {
#if LANES == 16
    return _mm512_scalef_ps(power_of_fraction(_mm512_reduce_ps(x, _MM_FROUND_TO_NEG_INF)), x);
#else
    x = lesser(greater(x, everywhere(-127)), everywhere(127));
    lane_mask exponent = __builtin_convertvector(x + 127, lane_mask);
    lanes whole = __builtin_convertvector(exponent - 127, lanes);
    return power_of_fraction(x - whole) * (lanes)(exponent << 23);
#endif
}

/* For normal numbers above 0: the exponent, and the series of artanh for the rest. */
INLINE lanes logarithm(lanes x) {
    lane_mask exponent = ((lane_mask)x - (lane_mask)everywhere((float)M_SQRT1_2)) >> 23;
    lanes near_one = (lanes)((lane_mask)x - exponent * (1 << 23));
    lanes ratio = (near_one - 1) / (near_one + 1), square = ratio * ratio;
    return __builtin_convertvector(exponent, lanes) * (float)M_LN2 +
           ratio * (2 + square * (2.F / 3 + square * (2.F / 5 + square * (2.F / 7))));
}
#endif

INLINE lanes exponential(lanes x) {
    lanes power = x * LOG2_E;
    return power_of_two(power);
}

#endif
