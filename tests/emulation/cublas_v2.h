/* cuBLAS's product as a plain loop, with its rules for the arguments. */
#pragma once

#include <cuda_runtime.h>

enum cublasStatus_t { CUBLAS_STATUS_SUCCESS, CUBLAS_STATUS_INVALID_VALUE };
enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T };
enum { CUDA_R_32F, CUBLAS_GEMM_DEFAULT };
typedef void *cublasHandle_t;

/* Each stands for the bits that it rounds away. */
enum cublasComputeType_t {
    CUBLAS_COMPUTE_32F = 0,
    CUBLAS_COMPUTE_32F_FAST_TF32 = 13,
    CUBLAS_COMPUTE_32F_FAST_16BF = 16
};

#define cublasCreate(handle) CUBLAS_STATUS_SUCCESS
#define cublasGetStatusString(status) "cuBLAS would refuse these arguments"

inline float rounded(float value, int bits) {
    uint32_t word = __builtin_bit_cast(uint32_t, value) + (1U << bits >> 1);
    return isnan(value) ? value : __builtin_bit_cast(float, word >> bits << bits);
}

inline cublasStatus_t cublasGemmEx(cublasHandle_t, cublasOperation_t a_form,
                                   cublasOperation_t b_form, int m, int n, int k,
                                   const float *scale, const float *a, int, int a_step,
                                   const float *b, int, int b_step, const float *kept, float *c,
                                   int, int c_step, cublasComputeType_t bits, int) {
    if (a_step < (a_form ? k : m) || b_step < (b_form ? n : k) || c_step < m)
        return CUBLAS_STATUS_INVALID_VALUE;
    submit([=, alpha = *scale, beta = *kept] {
        for (ptrdiff_t j = 0; j < n; j++)
            for (ptrdiff_t i = 0; i < m; i++) {
                float sum = 0, *out = c + i + j * c_step;
                for (ptrdiff_t l = 0; l < k; l++)
                    sum += rounded(a[a_form ? l + i * a_step : i + l * a_step], bits) *
                           rounded(b[b_form ? j + l * b_step : l + j * b_step], bits);
                *out = alpha * sum + (beta != 0 ? beta * *out : 0);
            }
    });
    return CUBLAS_STATUS_SUCCESS;
}

inline cublasStatus_t cublasGemmStridedBatchedEx(
    cublasHandle_t handle, cublasOperation_t a_form, cublasOperation_t b_form, int m, int n, int k,
    const float *scale, const float *a, int type, int a_step, long long next_a, const float *b, int,
    int b_step, long long next_b, const float *kept, float *c, int, int c_step, long long next_c,
    int count, cublasComputeType_t bits, int algorithm) {
    cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
    for (int i = 0; i < count; i++)
        status = cublasGemmEx(handle, a_form, b_form, m, n, k, scale, a + i * next_a, type, a_step,
                              b + i * next_b, type, b_step, kept, c + i * next_c, type, c_step,
                              bits, algorithm);
    return status;
}
