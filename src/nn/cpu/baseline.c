#define BACKEND wf_baseline_backend
#include "nn/cpu/operations.h"

extern const wf_backend wf_avx2_backend, wf_avx512_backend;
void wf_multiply_bfloat16(wf_matrix out, wf_real scale, wf_matrix left, wf_matrix right,
                          wf_finish finish);

int32_t wf_cpu_backends(const wf_backend *usable[3]) {
    int32_t count = 0;
#if defined(__x86_64__) && !defined(WF_NN_DOUBLES)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
#ifndef WF_NO_AVX512
        if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
            usable[count++] = &wf_avx512_backend;
#endif
        usable[count++] = &wf_avx2_backend;
    }
#endif
    usable[count++] = &wf_baseline_backend;
    return count;
}

const wf_backend *wf_cpu_backend(void) {
    const wf_backend *usable[3];
    wf_cpu_backends(usable);
    return usable[0];
}

wf_backend wf_cpu_backend_in_bfloat16(void) {
    wf_backend backend = *wf_cpu_backend();
#if defined(__x86_64__) && !defined(WF_NN_DOUBLES)
    if (wf_cpu_backend() == &wf_avx512_backend && __builtin_cpu_supports("avx512bf16"))
        backend.multiply = wf_multiply_bfloat16;
#endif
    return backend;
}
