/* Memory, launches and faults, and what a warp's lanes do together. All work goes to the default
 * stream, so it runs in the order of the calls, whichever threads make them. */
#pragma once

#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <atomic>
#include <float.h>
#include <map>
#include <math.h>
#include <mutex>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define INLINE static __device__ __forceinline__
#define METHOD __device__ __forceinline__
#define scalar_logarithm logf

/* The library's small functions serve the kernels too. */
#pragma push_macro("inline")
#define inline __host__ __device__ inline
#include "nn/backend.h"
#include "nn/turns.h"
#pragma pop_macro("inline")

#include "base/sort.h"
#include "nn/rings.h"
#include "wayfare.h"

constexpr int WARP = 32, WARPS = 4, BLOCK = WARP * WARPS;
#define ALL_LANES 0xffffffffU
#define LOG2_E ((float)M_LOG2E)

/* The first fault stands, as it does in the driver, and no kernel is launched after it. */
static std::atomic<const char *> first_fault;

static void note_fault(const char *fault) {
    const char *none = nullptr;
    first_fault.compare_exchange_strong(none, fault);
}

static void check(cudaError_t status) {
    if (status != cudaSuccess)
        note_fault(cudaGetErrorString(status));
}

static const char *fault() {
    check(cudaStreamSynchronize(0));
    return first_fault;
}

/* What has been allocated. After a fault, the driver no longer says where an address lies. */
static struct {
    std::mutex lock;
    std::map<uintptr_t, size_t, std::greater<>> sizes;

    bool hold(const void *address) {
        std::lock_guard guard(lock);
        auto block = sizes.lower_bound((uintptr_t)address);
        return block != sizes.end() && (uintptr_t)address - block->first < block->second;
    }
} allocated;

static void *allocate(size_t bytes) {
    void *memory = nullptr;
    cudaError_t status = cudaMallocAsync(&memory, bytes, 0);
    if (status != cudaErrorMemoryAllocation)
        check(status);
    if (status != cudaSuccess)
        return nullptr;
    std::lock_guard guard(allocated.lock);
    allocated.sizes[(uintptr_t)memory] = bytes;
    return memory;
}

static void release(void *memory) {
    std::lock_guard guard(allocated.lock);
    if (allocated.sizes.erase((uintptr_t)memory))
        check(cudaFreeAsync(memory, 0));
}

/* Only a copy to the host waits. One from its pageable memory is staged before the call returns. */
static void copy(void *to, const void *from, size_t bytes) {
    bool to_host = !allocated.hold(to);
    if (!first_fault)
        check(to_host ? cudaMemcpy(to, from, bytes, cudaMemcpyDefault)
                      : cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, 0));
    if (first_fault && to_host)
        memset(to, 0, bytes);
}

static void clear(void *memory, size_t bytes) {
    if (!first_fault && bytes > 0)
        check(cudaMemsetAsync(memory, 0, bytes, 0));
}

/* Memory for one operation's kernels. The pool hands it out without waiting. */
template <class item> struct temporary {
    item *items;
    explicit temporary(size_t count) : items((item *)allocate((count + 1) * sizeof(item))) {
        if (!items)
            note_fault("out of memory");
    }
    temporary(const temporary &) = delete;
    ~temporary() {
        release(items);
    }
};

static size_t parts(size_t count, size_t size) {
    return (count + size - 1) / size;
}

/* Runs whole blocks, with at least this many threads. */
template <class... parameters, class... arguments>
static void launch(void (*kernel)(parameters...), size_t threads, arguments... given) {
    cudaLaunchConfig_t shape = {};
    shape.gridDim = dim3{(unsigned)parts(threads, BLOCK)};
    shape.blockDim = dim3{BLOCK};
    if (threads > 0 && !first_fault)
        check(cudaLaunchKernelEx(&shape, kernel, given...));
}

INLINE size_t thread_number() {
    return (size_t)blockIdx.x * BLOCK + threadIdx.x;
}

INLINE int32_t warp_number() {
    return (int32_t)(blockIdx.x * WARPS + threadIdx.x / WARP);
}

INLINE int32_t lane_number() {
    return (int32_t)(threadIdx.x % WARP);
}

/* Shares a loop among a warp's lanes, which must not wait for each other inside it. */
#define FOR_LANES(index, count) for (int32_t index = lane_number(); index < (count); index += WARP)

/* A number for each head of a slab. */
typedef float4 quad;

INLINE quad four(float value) {
    return {value, value, value, value};
}

INLINE quad operator+(quad a, quad b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

INLINE quad operator-(quad a, quad b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
}

INLINE quad operator*(quad a, quad b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w};
}

INLINE void add_atomically(quad *sum, quad value) {
#if __CUDA_ARCH__ >= 900
    atomicAdd(sum, value);
#else
    atomicAdd(&sum->x, value.x);
    atomicAdd(&sum->y, value.y);
    atomicAdd(&sum->z, value.z);
    atomicAdd(&sum->w, value.w);
#endif
}

template <class number> INLINE number across(number value, int distance) {
    return __shfl_xor_sync(ALL_LANES, value, distance);
}

INLINE quad across(quad value, int distance) {
    return {across(value.x, distance), across(value.y, distance), across(value.z, distance),
            across(value.w, distance)};
}

/* Over each group of `lanes` neighbours. All of the warp must take part, and all get the result. */
template <int lanes = WARP, class number> INLINE number warp_sum(number value) {
#pragma unroll
    for (int distance = lanes / 2; distance > 0; distance /= 2)
        value = value + across(value, distance);
    return value;
}

template <class number> INLINE number warp_greatest(number value) {
#pragma unroll
    for (int distance = WARP / 2; distance > 0; distance /= 2) {
        number other = across(value, distance);
        value = WF_MAX(value, other);
    }
    return value;
}

/* Rollouts as a kernel's argument, which must bring its instances along from the host. */
struct crowd {
    wf_rollouts rollouts;
    wf_instances instances;

    crowd(const wf_rollouts *from) : rollouts(*from), instances(*from->instances) {
    }
};

/* Stands for a pointer to them. It lies apart from the crowd, since a struct that points into
 * itself would be copied to each thread's stack. */
struct view {
    wf_rollouts rollouts;

    METHOD explicit view(const crowd &all) : rollouts(all.rollouts) {
        rollouts.instances = &all.instances;
    }

    METHOD operator const wf_rollouts *() const {
        return &rollouts;
    }

    METHOD const wf_rollouts *operator->() const {
        return &rollouts;
    }
};

/* 0 beyond the last rollout. */
INLINE int32_t choices_of(const wf_rollouts *rollouts, int32_t index) {
    return index < rollouts->count ? rollouts->walkers[index].choices : 0;
}
