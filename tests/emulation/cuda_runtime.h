/* As much of CUDA as src/nn/cuda uses, for a C++ compiler. device.cpp says how it runs. */
#pragma once

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <type_traits>

#define __host__
#define __device__
#define __global__
#define __launch_bounds__(...)
#define __forceinline__ inline
#define __shared__ static /* blocks take turns */

struct alignas(16) float4 {
    float x, y, z, w;
};

struct dim3 {
    unsigned x = 1;
};

static dim3 gridDim, blockIdx, threadIdx;

void __syncthreads();
void __syncwarp();

/* Every lane's word, once all have given theirs. */
const uint32_t *exchange(uint32_t word);

template <class number> number __shfl_sync(unsigned, number value, int lane) {
    static_assert(sizeof value == sizeof(uint32_t));
    return __builtin_bit_cast(number, exchange(__builtin_bit_cast(uint32_t, value))[lane]);
}

template <class number> number __shfl_xor_sync(unsigned lanes, number value, int distance) {
    return __shfl_sync(lanes, value, (int)threadIdx.x % 32 ^ distance);
}

template <class number> number __shfl_up_sync(unsigned lanes, number value, int distance) {
    int lane = (int)threadIdx.x % 32;
    return __shfl_sync(lanes, value, lane >= distance ? lane - distance : lane);
}

inline unsigned __ballot_sync(unsigned, bool vote) {
    const uint32_t *votes = exchange(vote);
    unsigned all = 0;
    for (int lane = 0; lane < 32; lane++)
        all |= votes[lane] << lane;
    return all;
}

#define __popc __builtin_popcount
#define __ffs __builtin_ffs

inline void atomicAdd(float *sum, float value) {
    *sum += value;
}

inline void atomicMax(int32_t *most, int32_t value) {
    *most = value > *most ? value : *most;
}

enum cudaError_t {
    cudaSuccess,
    cudaErrorMemoryAllocation,
    cudaErrorInsufficientDriver,
    cudaErrorLaunchFailure
};
enum { cudaMemcpyDefault, cudaMemPoolAttrReleaseThreshold };
typedef void *cudaMemPool_t;
struct cudaFuncAttributes {};

struct cudaLaunchConfig_t {
    dim3 gridDim, blockDim;
};

/* Queues `run` for the device, with a copy of its data: for each thread of `shape`, or just once.
 */
cudaError_t submit(void (*run)(const void *), const void *data, size_t bytes,
                   cudaLaunchConfig_t shape);

template <class task> cudaError_t submit(task work, cudaLaunchConfig_t shape = {{0}, {0}}) {
    static_assert(std::is_trivially_copyable_v<task> && sizeof work <= 4096);
    return submit([](const void *data) { (*(const task *)data)(); }, &work, sizeof work, shape);
}

template <class... parameters, class... arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *shape, void (*kernel)(parameters...),
                               arguments... given) {
    return submit([=] { kernel(given...); }, *shape);
}

inline cudaError_t cudaMemsetAsync(void *memory, int byte, size_t bytes, int) {
    return submit([=] { memset(memory, byte, bytes); });
}

cudaError_t cudaGetDeviceCount(int *count);
cudaError_t cudaMallocAsync(void **memory, size_t bytes, int stream);
cudaError_t cudaFreeAsync(void *memory, int stream);
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, int kind, int stream);
cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, int kind);
cudaError_t cudaStreamSynchronize(int stream);

inline const char *cudaGetErrorString(cudaError_t) {
    return "the emulated device has stopped";
}

#define cudaFuncGetAttributes(attributes, kernel) ((void)(attributes), cudaSuccess)
#define cudaDeviceGetDefaultMemPool(pool, device) ((void)(pool), cudaSuccess)
#define cudaMemPoolSetAttribute(pool, attribute, value) ((void)(value), cudaSuccess)
