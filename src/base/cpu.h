/* Choosing vector code at run time. */
#ifndef WF_BASE_CPU_H
#define WF_BASE_CPU_H

#include <stdint.h>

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
    return __builtin_ia32_minps(a, b);
#else
    wf_int_quad less = a < b;
    return (wf_float_quad)((less & (wf_int_quad)a) | (~less & (wf_int_quad)b));
#endif
}

#endif
