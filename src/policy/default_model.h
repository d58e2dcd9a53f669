/* Which shipped model a problem gets, where the user names none. */
#ifndef WF_POLICY_DEFAULT_MODEL_H
#define WF_POLICY_DEFAULT_MODEL_H

#include "wayfare.h"

const char *wf_default_model(bool vehicles, int32_t stops);

/* Reads each model at its first use. A zeroed cache is empty, and threads may share it. */
typedef struct {
    wf_model *_Atomic models[2][2];
} wf_model_cache;

/* NULL for want of memory, which wf_solve will then report. */
const wf_model *wf_cached_model(wf_model_cache *cache, bool vehicles, int32_t stops);

/* The model that the options give, or else the problem's default one if they ask for a policy. */
const wf_model *wf_model_for(wf_model_cache *cache, const wf_options *options,
                             const wf_problem *problem);

void wf_model_cache_free(wf_model_cache *cache);

#endif
