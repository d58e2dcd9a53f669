/* The CUDA back end on an emulated device, for tests. The device is a child process that takes its
 * work from a queue, so it runs behind the host and neither can see the other's memory. Blocks run
 * one after another, and a block's threads are fibres that take turns at barriers and shuffles. */
#include "nn/cuda/backend.cu"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <ucontext.h>
#include <unistd.h>

enum halt { AT_WARP, AT_BLOCK, DONE };
enum { STACK = 1 << 16, PAGE = 4096 };

struct command {
    void (*run)(const void *);
    size_t bytes;
    cudaLaunchConfig_t shape;
};

/* ---- The device ---- */

static command current;
alignas(16) static char current_data[4096];
static void *scheduler[5], *fibres[BLOCK][5];
static halt halts[BLOCK];
static int queue = -1;

/* swapcontext makes a system call each time, so it only starts the fibres. */
static __attribute__((noinline)) void jump(void **to) {
    __builtin_longjmp(to, 1);
}

static __attribute__((noinline)) void hand_over(void **from, void **to) {
    if (!__builtin_setjmp(from))
        jump(to);
}

static void stop_at(halt reason) {
    halts[threadIdx.x] = reason;
    hand_over(fibres[threadIdx.x], scheduler);
}

void __syncthreads() {
    stop_at(AT_BLOCK);
}

void __syncwarp() {
    stop_at(AT_WARP);
}

/* A lane may be one exchange ahead of another, but never two. */
const uint32_t *exchange(uint32_t word) {
    static uint32_t words[2][BLOCK], turns[BLOCK];
    uint32_t *all = words[turns[threadIdx.x]++ % 2];
    all[threadIdx.x] = word;
    stop_at(AT_WARP);
    return all + threadIdx.x / WARP * WARP;
}

static void live() {
    for (;; current.run(current_data))
        stop_at(DONE);
}

static __attribute__((noinline)) void start_fibre() {
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = {
        mmap(nullptr, STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 0, STACK};
    makecontext(&context, live, 0);
    if (!__builtin_setjmp(scheduler))
        setcontext(&context);
}

static void expect_together(const halt *first, int count) {
    for (int i = 1; i < count; i++)
        if (first[i] != first[0]) {
            fprintf(stderr, "the threads of block %u part ways at a barrier\n", blockIdx.x);
            _exit(1);
        }
}

/* The order of the threads is turned round in every other block, to show up a missing barrier. */
static void run_block() {
    unsigned flip = blockIdx.x % 2 ? BLOCK - 1 : 0;
    do {
        for (unsigned first = 0; first < BLOCK; first += WARP)
            do {
                for (unsigned thread = first; thread < first + WARP; thread++)
                    hand_over(scheduler, fibres[threadIdx.x = thread ^ flip]);
                expect_together(halts + threadIdx.x / WARP * WARP, WARP);
            } while (halts[threadIdx.x] == AT_WARP);
        expect_together(halts, BLOCK);
    } while (halts[0] != DONE);
}

static bool receive(void *to, size_t bytes) {
    ssize_t got = 0;
    for (char *next = (char *)to; bytes > 0; next += got, bytes -= got)
        if ((got = read(queue, next, bytes)) <= 0)
            return false;
    return true;
}

static bool transmit(const void *from, size_t bytes) {
    return send(queue, from, bytes, MSG_NOSIGNAL) == (ssize_t)bytes;
}

static void stop_on_stray_access(int) {
    fputs("the emulated device touched memory that is not its own\n", stderr);
    _exit(1);
}

static void serve_queue() {
    signal(SIGSEGV, stop_on_stray_access);
    for (threadIdx.x = 0; threadIdx.x < BLOCK; threadIdx.x++)
        start_fibre();
    while (receive(&current, sizeof current) && receive(current_data, current.bytes)) {
        gridDim = current.shape.gridDim;
        if (gridDim.x == 0)
            current.run(current_data);
        for (blockIdx.x = 0; blockIdx.x < gridDim.x; blockIdx.x++)
            run_block();
    }
    _exit(0);
}

/* ---- The host ---- */

/* Addresses are never used twice, and the host never maps them. */
static const size_t ADDRESSES = (size_t)1 << 38, LARGEST_BLOCK = (size_t)1 << 30;
static char *lowest, *unused;
static std::recursive_mutex queue_lock;
static std::map<void *, size_t> pages_of;

/* How often the host has waited for the device. */
extern "C" {
__attribute__((visibility("default"))) int wf_emulated_waits;
}

static cudaError_t outcome(bool worked) {
    return worked ? cudaSuccess : cudaErrorLaunchFailure;
}

cudaError_t cudaGetDeviceCount(int *count) {
    int ends[2];
    lowest = unused =
        (char *)mmap(nullptr, ADDRESSES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (lowest == MAP_FAILED || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return outcome(false);
    bool device = fork() == 0;
    queue = ends[device];
    close(ends[!device]);
    if (device)
        serve_queue();
    *count = 1;
    return cudaSuccess;
}

cudaError_t submit(void (*run)(const void *), const void *data, size_t bytes,
                   cudaLaunchConfig_t shape) {
    std::lock_guard guard(queue_lock);
    command next = {run, bytes, shape};
    return outcome(transmit(&next, sizeof next) && transmit(data, bytes));
}

/* A block begins full of NaNs, and ends at a page that is not mapped. */
cudaError_t cudaMallocAsync(void **memory, size_t bytes, int) {
    std::lock_guard guard(queue_lock);
    if (bytes > LARGEST_BLOCK)
        return cudaErrorMemoryAllocation;
    char *first = unused;
    size_t size = parts(bytes, PAGE) * PAGE;
    unused += size + PAGE;
    *memory = first + (size - bytes) / sizeof(float4) * sizeof(float4);
    pages_of[*memory] = size;
    return submit([=] {
        mprotect(first, size, PROT_READ | PROT_WRITE);
        memset(first, 0xff, size);
    });
}

cudaError_t cudaFreeAsync(void *memory, int) {
    std::lock_guard guard(queue_lock);
    return submit(
        [first = (uintptr_t)memory / PAGE * PAGE, size = pages_of.extract(memory).mapped()] {
            mmap((void *)first, size, PROT_NONE, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        });
}

/* Only ever to the device. */
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, int, int) {
    std::lock_guard guard(queue_lock);
    if (from >= lowest && from < unused)
        return submit([=] { memcpy(to, from, bytes); });
    submit([=] { receive(to, bytes) ? (void)0 : _exit(1); });
    return outcome(transmit(from, bytes));
}

/* Only ever to the host. */
cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, int) {
    std::lock_guard guard(queue_lock);
    wf_emulated_waits++;
    submit([=] { transmit(from, bytes) ? (void)0 : _exit(1); });
    return outcome(receive(to, bytes));
}

cudaError_t cudaStreamSynchronize(int) {
    char byte = 0;
    return cudaMemcpy(&byte, current_data, sizeof byte, cudaMemcpyDefault);
}
