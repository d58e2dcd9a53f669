/* The CUDA back end, on the first GPU that the process can see. */
#include "nn/cuda/choices.cuh"
#include "nn/cuda/decoder.cuh"
#include "nn/cuda/memory.cuh"
#include "nn/cuda/moves.cuh"
#include "nn/cuda/rows.cuh"
#include "nn/cuda/sequences.cuh"

/* The pool keeps what is released, since asking the driver again would stop the stream. */
static const char *start() {
    int devices = 0;
    cudaError_t status = cudaGetDeviceCount(&devices);
    if (status == cudaErrorInsufficientDriver)
        return "NVIDIA's driver is missing, or older than this build's CUDA";
    cudaMemPool_t pool = nullptr;
    uint64_t kept = UINT64_MAX;
    cudaFuncAttributes attributes;
    if (status != cudaSuccess ||
        (status = cudaFuncGetAttributes(&attributes, blend_kernel)) != cudaSuccess ||
        (status = cudaDeviceGetDefaultMemPool(&pool, 0)) != cudaSuccess ||
        (status = cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept)) !=
            cudaSuccess)
        return cudaGetErrorString(status);
    cublasStatus_t created = cublasCreate(&blas);
    return created == CUBLAS_STATUS_SUCCESS ? nullptr : cublasGetStatusString(created);
}

extern "C" __attribute__((visibility("default"))) wf_cuda_open_fn wf_cuda_open;

const char *wf_cuda_open(const char *version, size_t size, wf_precision precision,
                         wf_backend *out) {
    if (strcmp(version, WF_VERSION) != 0 || size != sizeof *out)
        return "libwayfare_cuda.so belongs to another version of Wayfare";
    static const char *const refusal = start();
    if (refusal)
        return refusal;
    static decltype(out->multiply)
        const PRODUCTS[] = {multiply<CUBLAS_COMPUTE_32F>, multiply<CUBLAS_COMPUTE_32F_FAST_TF32>,
                            multiply<CUBLAS_COMPUTE_32F_FAST_16BF>};
    bool rounds = precision != WF_ROUND_NOTHING; /* scores need more digits than bfloat16 has */
    *out = {
        .name = "cuda",
        .pass_nodes = 128 * 100,
        .batch_rollouts = 1 << 15,
        .fault = fault,
        .allocate = allocate,
        .release = release,
        .copy = copy,
        .clear = clear,
        .multiply = PRODUCTS[precision],
        .multiply_each = multiply_each,
        .blend = blend,
        .add_dot = add_dot,
        .divide_by_root = divide_by_root,
        .add_rows = add_rows,
        .adam = adam,
        .normalise = normalise,
        .normalise_backward = normalise_backward,
        .rotate = rotate,
        .find_turns = find_turns,
        .measure = measure,
        .attend = attend,
        .attend_backward = attend_backward,
        .pack = pack,
        .add_unpacked = add_unpacked,
        .tabulate = tabulate,
        .tabulate_backward = tabulate_backward,
        .glimpse = glimpse,
        .glimpse_backward = glimpse_backward,
        .point = rounds ? point<CUBLAS_COMPUTE_32F_FAST_TF32> : point<CUBLAS_COMPUTE_32F>,
        .point_backward = rounds ? point_backward<CUBLAS_COMPUTE_32F_FAST_TF32>
                                 : point_backward<CUBLAS_COMPUTE_32F>,
        .begin = begin,
        .choose = choose,
        .judge = judge,
        .advance = advance,
        .follow = follow,
        .recall = recall,
        .recall_backward = recall_backward,
        .remember = remember,
        .rearrange = rearrange,
        .gather = gather,
        .gather_backward = gather_backward,
        .step_cells = step_cells,
        .step_cells_backward = step_cells_backward,
        .exponentiate = exponentiate,
        .match = match,
        .match_backward = match_backward,
        .average = average,
        .average_backward = average_backward,
        .cross_entropy = cross_entropy,
    };
    return first_fault;
}
