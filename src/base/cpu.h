/* Choosing vector code at run time. */
#ifndef WF_BASE_CPU_H
#define WF_BASE_CPU_H

#include <stdint.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

/* Compiles a function, with all that it calls in its own file, once for each instruction set; the
 * loader picks one. It must be static, or its clones are exported. ThreadSanitizer cannot run the
 * loader's part. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) &&                            \
    !defined(__SANITIZE_THREAD__)
#define WF_FOR_EACH_CPU __attribute__((flatten, target_clones("avx2", "default")))
#else
#define WF_FOR_EACH_CPU
#endif

enum { WF_LANES = 8 };

/* Loads from and stores to any array of int32_t. */
typedef int32_t wf_int_lanes __attribute__((vector_size(4 * WF_LANES), aligned(4), may_alias));

/* Four lanes, for data that arrives one number at a time. */
typedef float wf_float_quad __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t wf_int_quad __attribute__((vector_size(16), aligned(4), may_alias));

/* Takes `b` where `a` is not a number. Compilers do not find the one instruction by themselves. */
static inline wf_float_quad wf_lesser(wf_float_quad a, wf_float_quad b) {
#ifdef __SSE__
    return _mm_min_ps(a, b);
#else
    wf_int_quad less = a < b;
    return (wf_float_quad)((less & (wf_int_quad)a) | (~less & (wf_int_quad)b));
#endif
}

static inline wf_float_quad wf_least_everywhere(wf_float_quad a) {
    a = wf_lesser(a, (wf_float_quad){a[2], a[3], a[0], a[1]});
    return wf_lesser(a, (wf_float_quad){a[1], a[0], a[3], a[2]});
}

/* The last lane of `a`, and then the first three of `b`. */
static inline wf_float_quad wf_shift_in(wf_float_quad a, wf_float_quad b) {
#ifdef __SSE__
    return _mm_shuffle_ps(_mm_shuffle_ps(a, b, _MM_SHUFFLE(0, 0, 3, 3)), b,
                          _MM_SHUFFLE(2, 1, 2, 0));
#else
    return (wf_float_quad){a[3], b[0], b[1], b[2]};
#endif
}

#endif
