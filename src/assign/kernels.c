#define KERNELS wf_baseline_kernels
#include "assign/kernel_loops.h"

int32_t wf_usable_kernels(const wf_kernels *usable[3]) {
    int32_t count = 0;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi")) {
#ifndef WF_NO_AVX512
        if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"))
            usable[count++] = &wf_avx512_kernels;
#endif
        usable[count++] = &wf_avx2_kernels;
    }
#endif
    usable[count++] = &wf_baseline_kernels;
    return count;
}
