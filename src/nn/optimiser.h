/* AdamW, and Muon (Jordan et al. 2024), which steps along the momentum made orthogonal. */
#ifndef WF_NN_OPTIMISER_H
#define WF_NN_OPTIMISER_H

#include "nn/workspace.h"

typedef struct {
    int64_t number; /* from 1 */
    double rate, weight_decay;
    double square_decay;   /* Adam's β₂ */
    double gradient_scale; /* for averaging and clipping */
} wf_update;

/* One tensor, with its gradient and the optimiser's state laid out as it is. */
typedef struct {
    wf_matrix weights;
    const wf_real *gradient;
    wf_real *means, *squares;
} wf_trainee;

void wf_adam_step(const wf_backend *backend, wf_trainee tensor, wf_update update);

/* Does nothing where the workspace fails. */
void wf_muon_step(wf_workspace *workspace, wf_trainee tensor, wf_update update);

#endif
