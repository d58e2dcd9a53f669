#include "nn/optimiser.h"

#include "base/sort.h"

#include <math.h>

#define MEAN_DECAY 0.9
#define MOMENTUM ((wf_real)0.95)
enum { NEWTON_SCHULZ_STEPS = 5 };

void wf_adam_step(const wf_backend *backend, wf_trainee tensor, wf_update update) {
    double root = sqrt(1 - pow(update.square_decay, (double)update.number));
    wf_adam step = {
        .gradient_scale = (wf_real)update.gradient_scale,
        .mean_decay = (wf_real)MEAN_DECAY,
        .square_decay = (wf_real)update.square_decay,
        .shrink = (wf_real)(1 - update.rate * update.weight_decay),
        .rate = (wf_real)(update.rate * root / (1 - pow(MEAN_DECAY, (double)update.number))),
        .epsilon = (wf_real)(1e-8 * root)};
    backend->adam(tensor.weights.values, tensor.gradient, tensor.means, tensor.squares,
                  (size_t)wf_padded((int32_t)wf_cells(tensor.weights)), step);
}

/* X ← aX + (bA + cA²)X with A = XXᵀ, or the mirror image for a tall X, drives the singular values
 * of a matrix of norm 1 toward 1. The result is in one of `pair`. */
static wf_matrix orthogonalise(const wf_backend *backend, wf_matrix pair[2], wf_matrix gram,
                               wf_matrix factor) {
    const wf_real a = (wf_real)3.4445, b = (wf_real)-4.775, c = (wf_real)2.0315;
    bool tall = pair[0].rows > pair[0].columns;
    for (int step = 0; step < NEWTON_SCHULZ_STEPS; step++) {
        wf_matrix x = pair[step % 2], next = pair[1 - step % 2];
        wf_matrix wide = tall ? wf_transposed(x) : x;
        backend->multiply(gram, 1, wide, wf_transposed(wide), (wf_finish){0});
        backend->multiply(factor, c / b, gram, gram, (wf_finish){.addend = gram.values});
        backend->multiply(next, b, tall ? x : factor, tall ? factor : x, (wf_finish){0});
        backend->blend(next.values, 1, next.values, a, x.values, wf_cells(x));
    }
    return pair[NEWTON_SCHULZ_STEPS % 2];
}

void wf_muon_step(wf_workspace *workspace, wf_trainee tensor, wf_update update) {
    const wf_backend *backend = workspace->backend;
    int32_t rows = tensor.weights.rows, columns = tensor.weights.columns;
    int32_t side = WF_MIN(rows, columns);
    size_t count = wf_cells(tensor.weights);
    wf_matrix pair[2] = {wf_take_matrix(workspace, rows, columns),
                         wf_take_matrix(workspace, rows, columns)};
    wf_matrix gram = wf_take_matrix(workspace, side, side);
    wf_matrix factor = wf_take_matrix(workspace, side, side);
    wf_real *sum = wf_take_zeroed(workspace, 1, sizeof *sum), *x = pair[0].values;
    if (workspace->host.failed)
        return;
    wf_real scale = (wf_real)update.gradient_scale;
    backend->blend(tensor.means, MOMENTUM, tensor.means, scale, tensor.gradient, count);
    backend->blend(x, MOMENTUM, tensor.means, scale, tensor.gradient, count);
    backend->add_dot(sum, x, x, count);
    backend->divide_by_root(x, sum, count);
    /* This gives a step the size of Adam's, so that one rate serves both. */
    double rate = update.rate * 0.2 * sqrt(WF_MAX(rows, columns));
    backend->blend(tensor.weights.values, (wf_real)(1 - update.rate * update.weight_decay),
                   tensor.weights.values, (wf_real)-rate,
                   orthogonalise(backend, pair, gram, factor).values, count);
}
