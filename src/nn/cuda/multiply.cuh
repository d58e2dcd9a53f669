/* Matrix products: on cuBLAS's tensor cores, unless they are shallow or oddly laid out. */
#pragma once

#include "nn/cuda/runtime.cuh"

/* Products no deeper than this read coordinates and latents, whose digits all matter. */
constexpr int SHALLOW = 16;

static cublasHandle_t blas;
static std::mutex blas_lock;

static void check(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS)
        note_fault(cublasGetStatusString(status));
}

INLINE float finished(float value, wf_finish finish, ptrdiff_t place, int32_t column) {
    if (finish.bias)
        value += finish.bias[column];
    if (finish.addend)
        value += finish.addend[place];
    if (finish.rectify)
        value = fmaxf(value, 0);
    return finish.gate && finish.gate[place] == 0 ? 0 : value;
}

INLINE float product_at(wf_matrix left, wf_matrix right, int32_t row, int32_t column) {
    const float *along = wf_row(left, row), *down = right.values + column * right.column_step;
    float sum = 0;
    for (int32_t depth = 0; depth < left.columns; depth++)
        sum += along[depth * left.column_step] * down[depth * right.row_step];
    return sum;
}

struct cell {
    int32_t row, column;
};

/* This thread's, where each has one. Its row may be beyond the last. */
INLINE cell own_cell(int32_t columns) {
    return {(int32_t)(thread_number() / columns), (int32_t)(thread_number() % columns)};
}

static __global__ void multiply_kernel(wf_matrix out, float scale, wf_matrix left, wf_matrix right,
                                       wf_finish finish) {
    auto [row, column] = own_cell(out.columns);
    ptrdiff_t place = row * out.row_step + column;
    if (row < out.rows)
        out.values[place] =
            finished(scale * product_at(left, right, row, column), finish, place, column);
}

static __global__ void finish_kernel(wf_matrix out, wf_finish finish) {
    auto [row, column] = own_cell(out.columns);
    ptrdiff_t place = row * out.row_step + column;
    if (row < out.rows)
        out.values[place] = finished(out.values[place], finish, place, column);
}

/* cuBLAS reads columns, so it sees each matrix transposed. A `step` of 0 means it cannot. */
struct blas_operand {
    cublasOperation_t form;
    int step;
};

static blas_operand operand_of(wf_matrix matrix) {
    if (matrix.column_step == 1 && matrix.row_step >= matrix.columns)
        return {CUBLAS_OP_N, (int)matrix.row_step};
    bool transposed = matrix.row_step == 1 && matrix.column_step >= matrix.rows;
    return {CUBLAS_OP_T, transposed ? (int)matrix.column_step : 0};
}

template <cublasComputeType_t precision>
static void multiply(wf_matrix out, float scale, wf_matrix left, wf_matrix right,
                     wf_finish finish) {
    blas_operand first = operand_of(right), second = operand_of(left);
    if (first_fault || wf_cells(out) == 0)
        return;
    if (left.columns <= SHALLOW || !first.step || !second.step || finish.gate == out.values)
        return launch(multiply_kernel, wf_cells(out), out, scale, left, right, finish);
    float kept = finish.addend == out.values;
    if (kept != 0)
        finish.addend = nullptr;
    {
        std::lock_guard guard(blas_lock);
        check(cublasGemmEx(blas, first.form, second.form, out.columns, out.rows, left.columns,
                           &scale, right.values, CUDA_R_32F, first.step, left.values, CUDA_R_32F,
                           second.step, &kept, out.values, CUDA_R_32F, (int)out.row_step, precision,
                           CUBLAS_GEMM_DEFAULT));
    }
    if (finish.bias || finish.addend || finish.rectify || finish.gate)
        launch(finish_kernel, wf_cells(out), out, finish);
}

/* From one instance's rows to the next's, whichever way the matrix is seen. */
static long long instance_step(wf_matrix matrix) {
    return matrix.column_step == 1 ? matrix.rows * matrix.row_step
                                   : matrix.columns * matrix.column_step;
}

/* out = left × right + kept × out, given the first instance's share of each. */
static void multiply_instances(wf_matrix out, wf_matrix left, wf_matrix right, int32_t instances,
                               float kept, cublasComputeType_t precision) {
    blas_operand first = operand_of(right), second = operand_of(left);
    float scale = 1;
    std::lock_guard guard(blas_lock);
    if (!first_fault && wf_cells(out) > 0)
        check(cublasGemmStridedBatchedEx(
            blas, first.form, second.form, out.columns, out.rows, left.columns, &scale,
            right.values, CUDA_R_32F, first.step, instance_step(right), left.values, CUDA_R_32F,
            second.step, instance_step(left), &kept, out.values, CUDA_R_32F, (int)out.row_step,
            instance_step(out), instances, precision, CUBLAS_GEMM_DEFAULT));
}

static __global__ void multiply_each_kernel(wf_matrix out, float scale, wf_matrix left,
                                            wf_matrix right, wf_repeats repeats) {
    cell own = own_cell(out.columns);
    int32_t member = own.row / out.rows, row = own.row % out.rows;
    if (member >= repeats.count)
        return;
    left.values += member * repeats.left_step;
    right.values += member * repeats.right_step;
    float *result = wf_row(out, row) + member * repeats.out_step + own.column;
    float product = scale * product_at(left, right, row, own.column);
    if (repeats.add)
        atomicAdd(result, product);
    else
        *result = product;
}

static void multiply_each(wf_matrix out, float scale, wf_matrix left, wf_matrix right,
                          wf_repeats repeats) {
    launch(multiply_each_kernel, wf_cells(out) * repeats.count, out, scale, left, right, repeats);
}
