/* CMA-ES, as in Hansen's tutorial (2016), over a policy's latents. It seeks the least cost. */
#ifndef WF_POLICY_EVOLUTION_H
#define WF_POLICY_EVOLUTION_H

#include "base/random.h"
#include "policy/policy.h"

enum { WF_GENERATION = 16 };

typedef struct {
    double mean[WF_LATENT], spread;
    double covariance[WF_LATENT][WF_LATENT];
    double spread_path[WF_LATENT], covariance_path[WF_LATENT];
    /* Of the last generation: standard normal draws, and those times the covariance's root. */
    double draws[WF_GENERATION][WF_LATENT], steps[WF_GENERATION][WF_LATENT];
} wf_evolution;

void wf_evolution_begin(wf_evolution *evolution, const double mean[WF_LATENT]);
void wf_evolution_draw(wf_evolution *evolution, wf_random *random,
                       wf_real latents[WF_GENERATION][WF_LATENT]);
void wf_evolution_learn(wf_evolution *evolution, const double costs[WF_GENERATION]);

#endif
